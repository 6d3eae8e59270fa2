<?php
// Times one row, and prints its name, the nanoseconds of one turn of its loop, and a digest of its result.

declare(strict_types=1);

const SAMPLES = 2;

function processor_nanoseconds(bool $children = false): float
{
    $usage = getrusage((int) $children);
    return ($usage['ru_utime.tv_sec'] + $usage['ru_stime.tv_sec']) * 1e9 + ($usage['ru_utime.tv_usec'] + $usage['ru_stime.tv_usec']) * 1e3;
}

/** @param array<string, mixed> $inputs */
function time_turns(Closure $row, int $times, array $inputs): float
{
    $start = processor_nanoseconds();
    $row($times, $inputs);
    return processor_nanoseconds() - $start;
}

function time_row(string $name, Closure $row, int $size): void
{
    static $inputs_by_size = [];

    // No optimizer knows what comes out of unserialize(), and the result is printed, so none can fold the row away.
    $inputs = $inputs_by_size[$size] ??= unserialize(serialize(fixed_inputs($_SERVER['argv'][1]) + sized_inputs($size)));
    $digest = md5(print_r($row(2, $inputs), true));
    $least = (float) (getenv('MILLISECONDS') ?: 4) * 1e6;
    for ($times = 1; ($best = time_turns($row, $times, $inputs)) < $least;) {
        $times = (int) ceil($times * min(10, 1.2 * $least / max($best, 1)));
    }
    for ($sample = 1; $sample < SAMPLES; $sample++) {
        $best = min($best, time_turns($row, $times, $inputs));
    }
    echo $name, "\t", $best / $times, "\t", $digest, "\n";
    gc_collect_cycles();
}
