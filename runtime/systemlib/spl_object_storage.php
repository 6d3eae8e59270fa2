<?php

// Sets of objects, with data for each.

#[Native]
class SplObjectStorage implements Countable, SeekableIterator, Serializable, ArrayAccess
{
    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'SplObjectStorage::offsetSet'), Tentative]
    #[\Deprecated(since: '8.5', message: 'use method SplObjectStorage::offsetSet() instead')]
    public function attach(object $object, mixed $info = null): void {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'SplObjectStorage::offsetUnset'), Tentative]
    #[\Deprecated(since: '8.5', message: 'use method SplObjectStorage::offsetUnset() instead')]
    public function detach(object $object): void {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'SplObjectStorage::offsetExists'), Tentative]
    #[\Deprecated(since: '8.5', message: 'use method SplObjectStorage::offsetExists() instead')]
    public function contains(object $object): bool {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function addAll(SplObjectStorage $storage): int {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function removeAll(SplObjectStorage $storage): int {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function removeAllExcept(SplObjectStorage $storage): int {}

    #[Native('reads_vm'), Tentative]
    public function getInfo(): mixed {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function setInfo(mixed $info): void {}

    #[Native('reads_vm'), Tentative]
    public function count(int $mode = COUNT_NORMAL): int {}

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public function rewind(): void {}

    #[Native('reads_vm'), Tentative]
    public function valid(): bool {}

    #[Native('reads_vm'), Tentative]
    public function key(): int {}

    #[Native('reads_vm'), Tentative]
    public function current(): object {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function next(): void {}

    #[Native('reads_vm', 'writes_vm')]
    public function seek(int $offset): void {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function unserialize(string $data): void {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function serialize(): string {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function offsetExists($object): bool {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function offsetGet($object): mixed {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function offsetSet($object, mixed $info = null): void {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function offsetUnset($object): void {}

    #[Native('reads_vm', as: 'spl_object_hash'), Tentative]
    public function getHash(object $object): string {}

    #[Native('reads_vm'), Tentative]
    public function __serialize(): array {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function __unserialize(array $data): void {}

    #[Native('reads_vm'), Tentative]
    public function __debugInfo(): array {}
}
