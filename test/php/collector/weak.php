<?php

$target = new stdClass();
$reference = WeakReference::create($target);
var_dump($reference === WeakReference::create($target), $reference);
unset($target);
var_dump($reference->get());

$map = new WeakMap();
[$a, $b, $c] = [new stdClass(), new stdClass(), new stdClass()];
$map[$a] = [1];
$map[$a][] = 2;
$map[$b] = null;
$map[$c] = 5;
$map[$c]++;
var_dump(isset($map[$a]), isset($map[$b]), count($map));
$copy = clone $map;
unset($b, $copy[$a]);
var_dump($map, count($copy));
foreach ($copy as &$entry) {
    $entry *= 2;
}
unset($entry);
var_dump($copy[$c]);

foreach ([fn () => $map['key'], fn () => $copy[$a], fn () => new WeakReference(), fn () => $map[] = 1] as $action) {
    try {
        $action();
    } catch (Error $error) {
        echo $error->getMessage(), "\n";
    }
}

// An entry lives only while its key does, even when its value leads back to the key.
$chain = new WeakMap();
[$x, $y] = [new stdClass(), new stdClass()];
$chain[$x] = $y;
$chain[$y] = [$x];
unset($y);
gc_collect_cycles();
var_dump(count($chain));
unset($x);
gc_collect_cycles();
var_dump(count($chain));
