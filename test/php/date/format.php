<?php
// Every letter of date()'s format, in each kind of zone and in far years.
$letters = 'd D j l N S w z W F m M n t L o X x Y y a A B g G h H i s u v e I O P p T Z c r U \Y';
foreach (['UTC', 'Europe/Oslo', 'EDT', '-03:30', '+00:00:30'] as $zone) {
    foreach (['2021-01-03 00:05:09.000250', '2096-07-22 12:00', '-0044-03-15 23:59:59', '+12345-12-31'] as $text) {
        echo (new DateTimeImmutable($text, new DateTimeZone($zone)))->format($letters), "\n";
    }
}
echo gmdate('e T p', 0), ' ', gmdate('c', PHP_INT_MAX), ' ', gmdate('c', PHP_INT_MIN), "\n";

date_default_timezone_set('australia/sydney');
echo date_default_timezone_get(), ' ', date('c', 1700000000), ' ', idate('z', 1700000000), "\n";
echo json_encode([getdate(1700000000), localtime(1700000000, true)]), "\n";
echo mktime(25, -1, 0, 14, 0, 99), ' ', gmmktime(0, 0, 0, 1, 1, 100), "\n";
echo @strftime('%A %e %B %Y %H:%M %z %Z', 1700000000), "\n";
var_dump(checkdate(2, 29, 2100), checkdate(2, 29, 2000), idate('ab'), date_default_timezone_set('../etc/passwd'));
var_dump(ini_set('date.timezone', 'Nowhere'), ini_set('date.timezone', 'Asia/Tokyo'), date('T', 0));
echo implode(' ', array_keys(gettimeofday())), ' ', gettimeofday()['minuteswest'], "\n";
echo json_encode([date_sun_info(1687305600, 59.9, 10.7), @date_sunset(1687305600, SUNFUNCS_RET_STRING, 35.7, 139.7)]), "\n";
