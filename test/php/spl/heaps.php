<?php
require __DIR__ . '/attempt.inc';

final class Meddler extends SplMinHeap
{
    public ?Closure $action = null;

    protected function compare(mixed $a, mixed $b): int
    {
        $this->action?->__invoke($this);
        return parent::compare($a, $b);
    }
}

function meddled(Closure $action, ?Closure $after = null): mixed
{
    $heap = new Meddler();
    $heap->insert(2);
    $heap->action = $action;
    try {
        $heap->insert(1);
    } catch (LogicException) {
    }
    $heap->action = null;
    return $after ? $after($heap) : count($heap);
}

function queue(int $flags): SplPriorityQueue
{
    $queue = new SplPriorityQueue();
    foreach (str_split('abcdefghijklmno') as $index => $letter) {
        $queue->insert($letter, $index * 7 % 4);
    }
    $queue->setExtractFlags($flags);
    return $queue;
}

$fail = fn() => throw new LogicException();
attempt(
    fn() => (new SplMinHeap())->top(),
    fn() => (new SplPriorityQueue())->extract(),
    fn() => (new SplMinHeap())->key(),
    fn() => queue(0),
    fn() => implode(iterator_to_array(queue(1))),
    fn() => implode(array_keys(iterator_to_array(queue(2)))),
    fn() => queue(7)->top(),
    fn() => meddled(fn($heap) => $heap->insert(3)),
    fn() => meddled(fn($heap) => $heap->extract()),
    fn() => meddled(fn($heap) => $heap->next()),
    fn() => meddled(fn($heap) => $heap->__serialize()),
    fn() => meddled(fn($heap) => $heap->__unserialize([])),
    fn() => meddled($fail, fn($heap) => $heap->top()),
    fn() => meddled($fail, fn($heap) => $heap->current()),
    fn() => meddled($fail, fn($heap) => $heap->next()),
    fn() => meddled($fail, fn($heap) => [...$heap]),
    fn() => meddled($fail, fn($heap) => $heap->__serialize()),
    fn() => meddled($fail, fn($heap) => $heap->__debugInfo()),
    fn() => meddled($fail, fn($heap) => [$heap->recoverFromCorruption(), $heap->__serialize()]),
    fn() => (new SplPriorityQueue())->__debugInfo(),
    fn() => (new SplPriorityQueue())->__serialize(),
    fn() => (new SplMinHeap())->__unserialize([[], ['flags' => 1, 'heap_elements' => []]]),
    function () {
        $heap = new SplMaxHeap();
        foreach ($heap as &$item) {
        }
    },
);
