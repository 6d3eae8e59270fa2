<?php
// A cycle is collected though it passes through a generator whose `yield from` waits for a suspended iterator.
final class Owner
{
    public Fiber $fiber;

    public function __destruct()
    {
        echo "owner freed\n";
    }
}

final class Pausing extends ArrayIterator
{
    public function next(): void
    {
        gc_collect_cycles();
        Fiber::suspend();
    }
}

function items(Owner $owner): Generator
{
    try {
        yield from new Pausing([1, 2]);
    } finally {
        echo "generator closed\n";
    }
}

function abandon(): void
{
    $owner = new Owner();
    $items = items($owner);
    $owner->fiber = new Fiber(function () use ($items): void {
        $items->next();
    });
    $owner->fiber->start();
    gc_collect_cycles();
    echo "still held\n";
}

abandon();
ob_start();
gc_collect_cycles();
$lines = explode("\n", trim(ob_get_clean()));
sort($lines);
echo implode(', ', $lines), "\nend\n";
