<?php
// Time zones of each kind, and the years that only the rule at the end of a zone's file covers.
foreach (['utc', 'UTC', 'cest', '+2', '-0130', 'GMT+01:02:03', 'europe/oslo', 'Mars/Base', '+99:60', 'posix/Europe/Oslo'] as $name) {
    echo json_encode(timezone_open($name)), "\n";
}
foreach (['Europe/Oslo', 'Australia/Lord_Howe', 'Asia/Tokyo'] as $name) {
    $zone = new DateTimeZone($name);
    echo json_encode($zone->getTransitions(1609459200, 1640995200)), "\n";
    foreach (['1850-01-01', '2100-01-15', '2100-07-15', '2400-03-26 00:59:59', '2400-03-26 01:00'] as $text) {
        echo $zone->getOffset(new DateTime("$text UTC")), ' ';
    }
    echo "\n";
}
echo json_encode((new DateTimeZone('Europe/Oslo'))->getTransitions(338950800, 370400400)), "\n";
echo json_encode((new DateTimeZone('Europe/Oslo'))->getLocation()), "\n";
echo implode(' ', DateTimeZone::listIdentifiers(DateTimeZone::PER_COUNTRY, 'NZ')), "\n";
echo implode(' ', DateTimeZone::listIdentifiers(DateTimeZone::ARCTIC | DateTimeZone::UTC)), "\n";
echo json_encode([DateTimeZone::listAbbreviations()['cest'][0], DateTimeZone::listAbbreviations()['z']]), "\n";
var_dump(timezone_name_from_abbr('CET'), timezone_name_from_abbr('', 3600, 1), timezone_name_from_abbr('nope'));
var_dump(new DateTimeZone('+1') == new DateTimeZone('+01:00'), new DateTimeZone('CET') == new DateTimeZone('MET'));
