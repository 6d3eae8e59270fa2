<?php

// Arrays of a set size.

#[Native]
class SplFixedArray implements IteratorAggregate, ArrayAccess, Countable, JsonSerializable
{
    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function __construct(int $size = 0) {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    #[\Deprecated(
        since: '8.4',
        message: 'this method is obsolete, as serialization hooks are provided by __unserialize() and __serialize()',
    )]
    public function __wakeup(): void {}

    #[Native('reads_vm')]
    public function __serialize(): array {}

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function __unserialize(array $data): void {}

    #[Native('reads_vm'), Tentative]
    public function count(): int {}

    #[Native('reads_vm'), Tentative]
    public function toArray(): array {}

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public static function fromArray(array $array, bool $preserveKeys = true): SplFixedArray {}

    #[Native('reads_vm', as: 'SplFixedArray::count'), Tentative]
    public function getSize(): int {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function setSize(int $size): true {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function offsetExists($index): bool {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function offsetGet($index): mixed {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function offsetSet($index, mixed $value): void {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function offsetUnset($index): void {}

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function getIterator(): Iterator {}

    #[Native('reads_vm', as: 'SplFixedArray::toArray')]
    public function jsonSerialize(): array {}
}
