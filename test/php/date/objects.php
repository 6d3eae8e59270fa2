<?php
// Dumping, serializing and cloning date objects, their properties, and their errors.
class Deadline extends DateTimeImmutable
{
    private int $warnings = 1;
    protected string $owner = 'Ada';

    public function __clone()
    {
        echo "cloned\n";
    }
}

class Unfinished extends DateTime
{
    public function __construct() {}
}

$deadline = (new Deadline('2030-05-06 07:08:09.1 Europe/Oslo'))->modify('+1 day');
$interval = new DateInterval('P1Y2M3DT4H');
$period = new DatePeriod(new DateTime('2030-01-01 +02:00'), $interval, 1);
foreach ([$deadline, new DateTimeZone('EST'), $interval, DateInterval::createFromDateString('next friday'), $period] as $object) {
    echo strtr(serialize($object), "\0", '~'), "\n";
    print_r(unserialize(serialize(clone $object)));
    echo json_encode(get_object_vars($object)), "\n";
}
var_export(DateTime::__set_state(['date' => '2001-02-03 04:05:06.7', 'timezone_type' => 2, 'timezone' => 'EDT']));

$interval->d += 10;
$interval->h++;
$interval->f = 0.25;
$interval->m = '7';
foreach ($interval as $name => $value) {
    echo " $name=", var_export($value, true);
}
var_dump(isset($interval->i), empty($interval->i), property_exists($interval, 'days'), $period->start !== $period->start);

$failures = [
    fn () => new DateTime('next blue moon'),
    fn () => $deadline->modify(''),
    fn () => new DateTimeZone('Nowhere'),
    fn () => new DateInterval('P1D1Y'),
    fn () => DateInterval::createFromDateString('noon'),
    fn () => $deadline->sub(DateInterval::createFromDateString('2 weekdays')),
    fn () => $deadline->setMicrosecond(1000000),
    fn () => DateTime::createFromTimestamp(INF),
    fn () => (new Unfinished())->getTimestamp(),
    fn () => new Unfinished() < $deadline,
    fn () => new DatePeriod($deadline, $interval, 0),
    fn () => DatePeriod::createFromISO8601String('R4'),
    fn () => $period->recurrences++,
    function () use ($period): void {
        unset($period->start);
    },
    fn () => unserialize('O:8:"DateTime":0:{}'),
    fn () => DatePeriod::__set_state(['start' => null]),
];
foreach ($failures as $failure) {
    try {
        $failure();
    } catch (Throwable $error) {
        echo $error::class, ': ', $error->getMessage(), "\n";
    }
}
