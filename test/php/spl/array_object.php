<?php
require __DIR__ . '/attempt.inc';

final class Record
{
    public int $open = 1;
    protected int $closed = 2;
}

function wrapped(int $flags = 0): ArrayObject
{
    return new ArrayObject(['b' => 2, 'a' => [1], 'n' => null], $flags);
}

attempt(
    fn() => wrapped()['x'],
    fn() => wrapped()[null],
    fn() => wrapped()[1.5],
    fn() => wrapped()[[]] ?? 1,
    fn() => wrapped()[new stdClass()] = 1,
    fn() => wrapped()['x']++,
    fn() => wrapped()['x'] .= 'y',
    fn() => wrapped()[][] = 1,
    fn() => [isset(wrapped()['n']), wrapped()->offsetExists('n'), wrapped(2)->b, isset(wrapped(2)->a)],
    fn() => [wrapped(), wrapped(1), (array) wrapped(1), wrapped()->__debugInfo(), wrapped()->__serialize()],
    fn() => wrapped()->getIterator()->__serialize(),
    fn() => wrapped()->getIterator()->__debugInfo(),
    fn() => wrapped()->getIterator()->seek(3),
    fn() => wrapped()->setIteratorClass('stdClass'),
    fn() => new ArrayObject([], 0, 'Missing'),
    fn() => new ArrayObject(1),
    fn() => wrapped()->__unserialize([]),
    fn() => wrapped()->__unserialize([0, 1, []]),
    fn() => wrapped()->__unserialize([0, [], [], 'Missing']),
    fn() => wrapped()->__unserialize([0, [], [], 'stdClass']),
    fn() => [wrapped() == wrapped(), wrapped() == new ArrayObject()],
    fn() => [...new ArrayObject(new Record())],
    fn() => (new ArrayObject(new Record()))->getArrayCopy(),
    fn() => (new ArrayObject(new Record()))->append(1),
    fn() => (new ArrayObject(new Record()))["\0*\0closed"],
    fn() => new ArrayObject(wrapped(2)),
    fn() => (new RecursiveArrayIterator([1]))->getChildren(),
    fn() => (new RecursiveArrayIterator([new Record()]))->getChildren(),
    function () {
        $record = new Record();
        $object = new ArrayObject($record);
        $object[] = 1;
        $object[5] = 2;
        $object['open'] = 3;
        return get_object_vars($record);
    },
    function () {
        $object = wrapped(ArrayObject::ARRAY_AS_PROPS);
        $object['a'][] = 2;
        $object->a[] = 3;
        $object->c = 4;
        $alias = &$object['b'];
        $alias++;
        unset($object->n, $object['missing'], $object['missing']['too']);
        return $object->getArrayCopy();
    },
    function () {
        $object = wrapped();
        $value = 1;
        $object['b'] = &$value;
    },
    function () {
        $seen = '';
        foreach ($object = new ArrayObject(range(0, 5)) as $key => $value) {
            $seen .= $value;
            unset($object[$key]);
        }
        return $seen;
    },
    function () {
        foreach ($object = new ArrayObject([1, 2]) as &$value) {
            $value *= 2;
        }
        $iterator = $object->getIterator();
        $iterator->next();
        $object[] = 6;
        $copy = clone $iterator;
        $seen = [$iterator->current(), $copy->current()];
        $object->exchangeArray([7, 8, 9]);
        return [...$seen, $iterator->current()];
    },
    function () {
        $object = new ArrayObject(array_flip(range('a', 'h')));
        $iterators = [$object->getIterator(), $object->getIterator()];
        foreach ($iterators as $index => $iterator) {
            $iterator->seek(5 + $index);
        }
        $before = $object->getArrayCopy();
        unset($object['a'], $object['b'], $object['c'], $object['d'], $object['g']);
        for ($count = 0; $count < 40; $count++) {
            $object[] = $count;
        }
        return [count($before), ...array_map(fn(Iterator $iterator) => $iterator->key(), $iterators)];
    },
    function () {
        $object = wrapped();
        $object->ksort();
        $object->uasort(fn() => $object['x'] = 1);
    },
);
