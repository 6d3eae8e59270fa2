<?php
require __DIR__ . '/attempt.inc';

function filled(string $class = SplDoublyLinkedList::class, int $mode = -1): SplDoublyLinkedList
{
    $list = new $class();
    foreach (['a', 'b', 'c', 'd'] as $item) {
        $list[] = $item;
    }
    if ($mode >= 0) {
        $list->setIteratorMode($mode);
    }
    return $list;
}

function walked(SplDoublyLinkedList $list, Closure $change): string
{
    $seen = '';
    foreach ($list as $key => $item) {
        $seen .= "$key$item ";
        $change($list, $item);
    }
    return $seen . count($list);
}

attempt(
    fn() => (new SplQueue())->dequeue(),
    fn() => (new SplStack())->pop(),
    fn() => (new SplStack())->bottom(),
    fn() => filled()[4],
    fn() => filled()[null],
    fn() => filled()->offsetSet(7, 1),
    fn() => filled()->offsetSet('x', 1),
    fn() => filled()->offsetUnset(-1),
    fn() => filled()->offsetExists('x'),
    fn() => filled()->add(5, 1),
    fn() => filled(SplStack::class)[0],
    fn() => filled(SplQueue::class, 2),
    fn() => filled(SplStack::class)->setIteratorMode(3),
    fn() => filled()->setIteratorMode(255),
    fn() => walked(filled(mode: 1), fn() => 0),
    fn() => walked(filled(mode: 3), fn() => 0),
    fn() => walked(filled(), fn($list) => $list->shift()),
    fn() => walked(filled(), fn($list) => $list->pop()),
    fn() => walked(filled(), fn($list, $item) => $item === 'b' ? $list->offsetUnset(1) : 0),
    fn() => walked(filled(SplStack::class), fn($list, $item) => $item === 'c' ? $list->add(2, 'x') : 0),
    fn() => (clone filled(SplStack::class))->__debugInfo(),
    fn() => (clone filled())->current(),
    fn() => filled()->__serialize(),
    fn() => filled()->__unserialize([1]),
    fn() => filled()->__unserialize([1, 2, 3]),
    function () {
        $list = filled();
        foreach ($list as &$item) {
        }
    },
    function () {
        $list = filled();
        $list->rewind();
        $list->next();
        $list->next();
        $list->prev();
        $seen = [$list->key(), $list->current()];
        unset($list[1]);
        return [...$seen, $list->valid(), $list->current()];
    },
);
