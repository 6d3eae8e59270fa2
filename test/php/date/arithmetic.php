<?php
// Changing dates, and their differences, across changes of offset and the ends of months.
function at(string $text, string $zone = 'America/New_York'): DateTimeImmutable
{
    return (new DateTimeImmutable($text))->setTimezone(new DateTimeZone($zone));
}

$starts = [at('2021-03-14 01:30 EST'), at('2021-11-07 01:30 EDT'), at('2021-11-07 01:30 EST'), at('2020-01-31 12:00:00.75 EST')];
foreach ($starts as $start) {
    foreach (['PT1H', 'P1D', 'P1M', 'P1WT90M'] as $text) {
        $interval = new DateInterval($text);
        echo $start->add($interval)->format('c '), $start->sub($interval)->format('c ');
    }
    echo $start->modify('+2 hours')->format('c '), $start->setTime(1, 15)->format('c '),
        $start->add(DateInterval::createFromDateString('3 weekdays'))->format('c '),
        $start->setISODate(2020, 53, 7)->format('c '), $start->setDate(2021, 14, 0)->format('c'), "\n";
    foreach ([...$starts, at('2000-02-29 UTC', '+05:30')] as $end) {
        echo $start->diff($end)->format('%R%y-%M-%D %H:%I:%S.%F %a %% %q'), ' ', $start <=> $end, "\n";
    }
}

$date = new DateTime('2001-01-01 UTC');
var_dump($date->modify('@86400') === $date, $date->format('c e'));
echo DateTime::createFromTimestamp(-1.25)->format('c u'), "\n";

$period = new DatePeriod(at('2021-03-13 12:00 EST'), new DateInterval('P1D'), 2, DatePeriod::EXCLUDE_START_DATE);
$until = new DatePeriod(at('2021-01-01 EST'), new DateInterval('P1M'), at('2021-03-01 EST'), DatePeriod::INCLUDE_END_DATE);
foreach ([$period, $until, DatePeriod::createFromISO8601String('R2/2012-07-01T00:00:00Z/P7D')] as $dates) {
    foreach ($dates as $key => $date) {
        echo $key, ' ', $date::class, ' ', $date->format('c'), "\n";
    }
    var_dump($dates->getRecurrences(), $dates->recurrences);
}
