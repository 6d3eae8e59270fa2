<?php

// Random changes to one array: its keys, its next index and its internal pointer all show.

mt_srand(3);
foreach (['list' => 7, 'map' => 11] as $kind => $last) {
    foreach ([2, 100] as $count) {
        $array = range(1, $count);
        $log = '';
        for ($step = 0; $step < 3000; $step++) {
            $result = match (mt_rand(0, $last)) {
                0 => array_shift($array),
                1 => array_pop($array),
                2 => array_unshift($array, $step, "u$step"),
                3 => array_push($array, $step),
                4 => array_splice($array, mt_rand(-4, 4), mt_rand(0, 3), array_fill(0, mt_rand(0, 3), $step)),
                5 => [next($array), next($array), prev($array)],
                6 => array_slice($array, mt_rand(-5, 5), mt_rand(-2, 4), $step % 2 === 0),
                7 => $array = array_merge($array, $step % 9 ? [] : [$step]),
                8 => $array['k' . mt_rand(0, 20)] = $step,
                9 => $array[mt_rand(0, 150)] = $step,
                10 => $array = array_filter($array, fn (): bool => mt_rand(0, 30) > 0),
                11 => end($array),
            };
            $log .= crc32(json_encode([$result, $array, key($array)]));
            $result = null;
        }
        echo "$kind $count ", crc32($log), "\n";
    }
}

// A long list moves its start instead of its elements.
$queue = range(0, 20000);
for ($i = 0; $i < 20000; $i++) {
    $queue[] = array_shift($queue);
}
for ($i = 0; $i < 500; $i++) {
    array_unshift($queue, array_pop($queue));
}
echo $queue[0], ' ', count($queue), "\n";

$changes = [
    fn (array &$array): mixed => array_shift($array),
    fn (array &$array): int => array_unshift($array, 'a', 'b'),
    function (array &$array): void {
        array_splice($array, 1, 2, ['c']);
    },
];
foreach ($changes as $change) {
    $array = range(0, 7);
    foreach ($array as $key => &$value) {
        echo "$key=$value ";
        if ($value === 4) {
            $change($array);
        }
    }
    echo "\n";
}
