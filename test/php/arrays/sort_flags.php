<?php

// Each flag on each kind of element, at sizes on both sides of the quick ways to sort.

$makers = [
    'small ints' => fn (): int => mt_rand(-20, 20),
    'wide ints' => fn (): int => mt_rand(PHP_INT_MIN, PHP_INT_MAX) >> mt_rand(0, 60),
    'floats' => fn (): int|float => [mt_rand(-99, 99) / 7, -0.0, 0, INF, mt_rand() * 1e-300][mt_rand(0, 4)],
    'with NAN' => fn (): float => mt_rand(0, 9) ? mt_rand(0, 50) / 4 : NAN,
    'words' => fn (): string => str_repeat('ab', mt_rand(0, 9)) . ['', "\0", 'Z', "\xff", 'a10', 'a9'][mt_rand(0, 5)],
    'digits' => fn (): string => mt_rand(0, 120) . ['', '.0', 'e1', 'x'][mt_rand(0, 3)],
    'mixed' => fn (): mixed => [null, true, false, mt_rand(0, 9), 'b', (string) mt_rand(0, 12), 2.5][mt_rand(0, 6)],
];
$flags = [SORT_REGULAR, SORT_NUMERIC, SORT_STRING, SORT_STRING | SORT_FLAG_CASE, SORT_NATURAL];

error_reporting(0);
mt_srand(9);
foreach ($makers as $kind => $make) {
    foreach ([3, 30, 300, 2500] as $count) {
        $array = array_map($make, range(1, $count));
        echo "$kind $count:";
        foreach ($count > 1000 ? [SORT_REGULAR] : $flags as $flag) {
            $results = [array_unique($array, $flag)];
            foreach (['sort', 'rsort', 'asort', 'arsort', 'ksort', 'krsort'] as $sort) {
                $copy = $sort[0] === 'k' ? array_fill_keys($array, 1) : $array;
                $sort($copy, $flag);
                $results[] = $copy;
            }
            [$first, $second] = [$array, range($count, 1)];
            array_multisort($first, SORT_DESC, $flag, $second);
            echo ' ', crc32(serialize([$results, $first, $second]));
        }
        echo "\n";
    }
}
