<?php
// Keys that all have the same hash. With plain chains, each map here would take about a minute to fill.
ini_set("memory_limit", "-1");

const COUNT = 150000;

/** Multiples of the inverse of Kiln's multiplier, modulo 2^64. */
function colliding_ints(): Generator
{
    for ($i = 0, $high = 0, $low = 0; $i < COUNT; $i++) {
        $low += 0x9937733d;
        $high = ($high + 0xf1de83e1 + ($low >> 32)) & 0xffffffff;
        $low &= 0xffffffff;
        yield $high << 32 | $low;
    }
}

/** XXH3 multiplies the second eight bytes by zero when the first eight are those of its secret. */
function colliding_strings(): Generator
{
    for ($i = 0; $i < COUNT; $i++) {
        yield "\xb8\xfe\x6c\x39\x23\xa4\x4b\xbe" . sprintf('%08d', $i) . 'the same 16 more';
    }
}

function exercise(array $keys): array
{
    $map = ['first' => 'kept'];
    foreach ($keys as $i => $key) {
        $map[$key] = $i;
    }
    $map['last'] = 'too';
    $copy = $map;
    $copy['extra'] = 1;
    $found = 0;
    foreach ($keys as $i => $key) {
        $found += (int) ($map[$key] === $i);
        if ($i % 3) {
            unset($map[$key]);
        }
    }
    echo $found, ' ', count($map), ' ', count(array_intersect_key($copy, $map)), " $copy[first] $copy[last] ";
    echo json_encode([isset($map['extra']), isset($map[$keys[1]]), $map[$keys[3]], $copy[$keys[COUNT - 1]]]), "\n";
    return $copy;
}

$ints = exercise(iterator_to_array(colliding_ints()));
$strings = exercise(iterator_to_array(colliding_strings()));
var_dump(json_decode(json_encode($ints), true) === $ints, unserialize(serialize($strings)) === $strings);
var_dump(count(array_unique(array_keys($strings))));
