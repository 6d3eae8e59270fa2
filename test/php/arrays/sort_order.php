<?php

// Callbacks see every comparison, so each sort must make the same ones as PHP.

function trace(callable $run): string
{
    $calls = '';
    $result = $run(function (mixed $a, mixed $b) use (&$calls): int {
        $calls .= "$a,$b;";
        return $a <=> $b;
    });
    return $calls . json_encode($result);
}

function numbers(int $count, int $greatest): array
{
    return array_map(fn (): int => mt_rand(0, $greatest), array_fill(0, $count, 0));
}

mt_srand(5);
foreach (['usort', 'uasort', 'uksort'] as $sort) {
    foreach ([2, 3, 4, 5, 6, 7, 8, 16, 17, 40, 1100] as $count) {
        $all = '';
        for ($round = 0; $round < ($count > 100 ? 1 : 20); $round++) {
            $array = array_reverse(numbers($count, $count), true);
            $all .= trace(fn (callable $compare): array => [$sort($array, $compare), $array]);
        }
        echo "$sort $count ", crc32($all), "\n";
    }
}

foreach (['diff', 'intersect'] as $kind) {
    foreach (['u%s' => 1, '%s_ukey' => 1, 'u%s_assoc' => 1, '%s_uassoc' => 1, 'u%s_uassoc' => 2] as $form => $callbacks) {
        $name = sprintf("array_$form", $kind);
        $all = '';
        for ($round = 0; $round < 60; $round++) {
            $arrays = [];
            for ($i = 0; $i <= $round % 3; $i++) {
                $count = mt_rand(0, $round % 2 ? 6 : 24);
                $arrays[] = array_combine(numbers($count, $count + 3), numbers($count, 4));
            }
            $all .= trace(fn (callable $compare): array => $name(...$arrays, ...array_fill(0, $callbacks, $compare)));
        }
        echo "$name ", crc32($all), "\n";
    }
}

$array = [3, 1, 2, 1];
usort($array, fn (int $a, int $b): bool => $a > $b);
echo json_encode($array), "\n";
usort($array, function (int $a, int $b) use (&$array): int {
    $array = 'gone';
    return $b <=> $a;
});
echo json_encode($array), "\n";
