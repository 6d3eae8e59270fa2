<?php

mt_srand(2);
foreach (RoundingMode::cases() as $mode) {
    $results = [];
    for ($i = 0; $i < 3000; $i++) {
        $number = (mt_rand(PHP_INT_MIN, PHP_INT_MAX) >> mt_rand(0, 62)) / 10 ** mt_rand(0, 8) * ($i % 50 ? 1 : 1e-25);
        $results[] = round($number, $i % 10 ? mt_rand(-5, 9) : mt_rand(-40, 40), $mode);
    }
    echo $mode->name, ' ', round(-2.5, 0, $mode), ' ', round(1.005, 2, $mode), ' ', crc32(serialize($results)), "\n";
}
var_dump(round(PHP_INT_MAX, -1), round(5, PHP_INT_MIN), round(1.5, PHP_INT_MAX), floor(-0.5), ceil(-0.5), abs(PHP_INT_MIN));
var_dump(number_format(9223372036854774784.0, -1), number_format(1e19 + 4096, -5));
var_dump(hexdec(' 0xFF '), @bindec('1x1'), octdec('0o17'), hexdec('ffffffffffffffffff'), dechex(-1));
var_dump(base_convert('zzzzzzzzzzzzzzzzzz', 36, 7), log(8, 2), log(2, 1), fmod(-7, 2), fdiv(-1, 0), intdiv(-7, 2));
