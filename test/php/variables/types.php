<?php

$tests = ['is_null', 'is_bool', 'is_long', 'is_double', 'is_string', 'is_array', 'is_object', 'is_scalar', 'is_numeric',
    'is_iterable', 'is_countable', 'is_resource'];
foreach ([null, true, 1, 1.5, ' 1e3 ', '1x', [], new WeakMap(), new class () extends stdClass {}] as $value) {
    echo gettype($value), ' ', get_debug_type($value), ':';
    foreach ($tests as $test) {
        echo $test($value) ? " $test" : '';
    }
    echo "\n";
}

foreach ([['0x1f', 16], ['0x1f', 0], ['017', 0], ['0o17', 0], [' -0b11', 0], ['0b11', 2], ['0b11', 16], ['zz', 36], ['1e3', 10], [42.9, 8]] as [$text, $base]) {
    var_dump(intval($text, $base));
}
var_dump(floatval('1.5kg'), strval(2.0), boolval('0'));

foreach (['INT', 'float', 'bool', 'array', 'null', 'resource', 'other'] as $type) {
    $value = '12.5';
    try {
        settype($value, $type);
        var_dump($value);
    } catch (ValueError $error) {
        echo $error->getMessage(), "\n";
    }
}
