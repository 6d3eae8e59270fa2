<?php
require __DIR__ . '/attempt.inc';

final class ByName extends SplObjectStorage
{
    #[ReturnTypeWillChange]
    public function getHash(object $object): mixed
    {
        return $object->name;
    }
}

function stored(string $class = SplObjectStorage::class, array $names = ['a', 'b', 'c', 'a']): SplObjectStorage
{
    $storage = new $class();
    foreach ($names as $index => $name) {
        $storage[(object) ['name' => $name]] = [$index];
    }
    return $storage;
}

attempt(
    fn() => stored()[new stdClass()],
    fn() => stored()[1],
    fn() => isset(stored()[1]),
    fn() => stored()[] = 1,
    fn() => (new SplObjectStorage())->current(),
    fn() => stored()->seek(4),
    fn() => stored()->count(COUNT_RECURSIVE),
    fn() => stored(ByName::class)->__debugInfo(),
    fn() => stored(ByName::class, [1]),
    fn() => stored(names: ['a'])->__serialize(),
    fn() => stored()->__unserialize([]),
    fn() => stored()->__unserialize([[1], []]),
    fn() => stored()->__unserialize([[1, 2], []]),
    fn() => stored(ByName::class)->removeAllExcept(stored(ByName::class, ['b'])),
    fn() => stored(ByName::class)->removeAll(stored(names: ['b'])),
    fn() => stored(ByName::class)->addAll(stored(names: ['b', 'z'])),
    fn() => [stored() == stored(), ($same = stored()) == clone $same],
    function () {
        $storage = new SplObjectStorage();
        $storage[$key = new stdClass()] = null;
        $storage[$key][] = 1;
        return [isset($storage[$key]), empty($storage[$key]), $storage->offsetExists($key)];
    },
    function () {
        $seen = '';
        foreach ($storage = stored() as $key => $object) {
            $seen .= $key . $object->name;
            unset($storage[$object]);
        }
        return $seen;
    },
    function () {
        $storage = stored();
        $storage->seek(2);
        $storage->setInfo('x');
        $storage->seek(1);
        $storage->next();
        return [$storage->key(), $storage->getInfo()];
    },
);
