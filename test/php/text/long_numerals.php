<?php
// Numerals of every length, read and written, and builtins with many or omitted arguments.
mt_srand(5);
$read = '';
for ($length = 1; $length < 330; $length += $length < 45 ? 1 : 19) {
    for ($i = 0; $i < 60; $i++) {
        for ($digits = ''; strlen($digits) < $length;) {
            $digits .= mt_rand(0, 9);
        }
        $point = mt_rand(0, $length);
        $spoiled = substr_replace($digits, "/:a \xb5"[$i % 5], min($point, $length - 1), 1);
        $read .= serialize([$digits + 0, "-$digits" + 0, (float) substr_replace($digits, '.', $point, 0),
            (float) ($digits . 'e' . mt_rand(-340, 300)), is_numeric($spoiled), (float) $spoiled]);
    }
}
echo md5($read), "\n";

// Just below, on and just above the middle between two doubles.
foreach (['9007199254740992.999999999999999', '9007199254740993', '9007199254740993.0', '9007199254740993.00000000000001',
    '1.7976931348623158e308', '1.797693134862315808e308', '4.9406564584124654e-324', '0.00000000000000000000'] as $text) {
    var_dump($text + 0);
}
for ($power = 1; $power < 1e18; $power *= 10) {
    echo $power - 1, ' ', -$power, ' ', $power + 1, "\n";
}
echo PHP_INT_MAX, ' ', PHP_INT_MIN, "\n";

$versions = ['', '1', '1.', '.1', '1..2', '1.2', '1.10', '1.2-dev', '1.2RC1', '#1', '1.99999999999999999999', "1\0.5"];
foreach ($versions as $a) {
    foreach ($versions as $b) {
        echo version_compare($a, $b) + 1, (int) version_compare($a, $b, '<'), (int) version_compare($a, $b, 'ne'), ' ';
    }
    echo "\n";
}

function padded(mixed $text, mixed $length, mixed $fill, mixed $side): string { return str_pad($text, $length, $fill, $side); }
function matched(mixed $offset): string { return preg_match('/\d/', 'a1b2', $found, 0, $offset) . implode($found); }
for ($i = 0; $i < 300; $i++) {
    $parts = explode(',', "a,$i");
}
echo implode('|', $parts), padded('a', 3, '-', STR_PAD_LEFT), padded(1, '3', 0, true), matched(0), matched('2'), "\n";
foreach ([fn() => padded('a', 3, '-', []), fn() => matched([])] as $body) {
    try {
        $body();
    } catch (TypeError $error) {
        echo $error->getMessage(), "\n";
    }
}
