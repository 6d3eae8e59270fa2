<?php

// Through a repo these arrays are stored at build time. array_rand draws positions, so it shows where the holes are.

$list = [1, 2, 3, 4, 5, 6];
$map = ['a' => 1, 'b' => [2], 7 => new stdClass(), 'd' => 4, 'e' => 5, 'f' => 6];
next($list);
next($map);
unset($list[1], $list[3], $map['a'], $map['d']);
$nested = ['inner' => $map];

echo key($list), ' ', key($map), "\n";
mt_srand(3);
foreach ([$list, $map, $nested['inner']] as $array) {
    for ($i = 0; $i < 12; $i++) {
        echo array_rand($array), ' ';
    }
    $array[] = 'last';
    $array['d'] = 'again';
    echo json_encode($array), "\n";
}
