<?php
require __DIR__ . '/attempt.inc';

/** @return list<object> */
function samples(): array
{
    $shared = new stdClass();
    $list = new SplQueue();
    $list[] = $shared;
    $list[] = $shared;
    $storage = new SplObjectStorage();
    $storage[$shared] = [1];
    $storage[new stdClass()] = $shared;
    return [$list, $storage, new SplObjectStorage(), new ArrayObject([$shared, $shared], 2)];
}

function read(object $target, string $text): string
{
    $target->unserialize($text);
    return $target->serialize();
}

$queue = new SplPriorityQueue();
$queue->insert('a', 1);
foreach ([...samples(), $queue, SplFixedArray::fromArray([1, 'b'])] as $sample) {
    echo serialize(unserialize(serialize($sample))), "\n";
}
foreach (samples() as $sample) {
    echo read(new $sample(), $sample->serialize()), "\n";
}
attempt(
    fn() => read(new SplQueue(), 'i:4;:i:1;x'),
    fn() => read(samples()[0], 'i:4;:i:1;'),
    fn() => read(new SplQueue(), 'N;'),
    fn() => read(new ArrayObject(), 'x:i:0;i:1;'),
    fn() => read(new ArrayObject(), 'x:i:0;a:0:{};m:i:1;'),
    fn() => read(new ArrayObject(), 'x:i:16777216;m:a:0:{}'),
    fn() => read(new ArrayIterator([1]), ''),
    fn() => read(new SplObjectStorage(), 'x:i:-1;'),
    fn() => read(new SplObjectStorage(), 'x:i:2;O:8:"stdClass":0:{};m:a:0:{}'),
    fn() => read(new SplObjectStorage(), 'x:i:1;O:8:"stdClass":0:{};m:a:0:{}'),
);
