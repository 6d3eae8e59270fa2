<?php

// References and map keys that do not keep an object alive.

#[Native, NotSerializable, NotCloneable, NoDynamicProperties]
final class WeakReference
{
    #[Native('pure')]
    public function __construct() {}

    #[Native('reads_vm', 'writes_vm')]
    public static function create(object $object): WeakReference {}

    #[Native('reads_vm')]
    public function get(): ?object {}
}

#[Native, NotSerializable, NoDynamicProperties]
final class WeakMap implements ArrayAccess, IteratorAggregate, Countable
{
    #[Native('reads_vm')]
    public function offsetGet($object): mixed {}

    #[Native('writes_vm', 'calls_back')]
    public function offsetSet($object, mixed $value): void {}

    #[Native('reads_vm')]
    public function offsetExists($object): bool {}

    #[Native('writes_vm', 'calls_back')]
    public function offsetUnset($object): void {}

    #[Native('reads_vm')]
    public function count(): int {}

    #[Native('writes_vm')]
    public function getIterator(): Iterator {}
}
