<?php

// Objects that stand for an array.

#[Native]
class ArrayObject implements IteratorAggregate, ArrayAccess, Serializable, Countable
{
    public const int STD_PROP_LIST = 1;
    public const int ARRAY_AS_PROPS = 2;

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function __construct(
        #[Unchecked] array|object $array = [],
        int $flags = 0,
        #[Unchecked] string $iteratorClass = ArrayIterator::class,
    ) {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function offsetExists(mixed $key): bool {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function offsetGet(mixed $key): mixed {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function offsetSet(mixed $key, mixed $value): void {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function offsetUnset(mixed $key): void {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function append(mixed $value): void {}

    #[Native('reads_vm'), Tentative]
    public function getArrayCopy(): array {}

    #[Native('reads_vm'), Tentative]
    public function count(): int {}

    #[Native('reads_vm'), Tentative]
    public function getFlags(): int {}

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public function setFlags(int $flags): void {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function asort(int $flags = SORT_REGULAR): true {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'ArrayObject::asort'), Tentative]
    public function ksort(int $flags = SORT_REGULAR): true {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'ArrayObject::asort'), Tentative]
    public function uasort(callable $callback): true {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'ArrayObject::asort'), Tentative]
    public function uksort(callable $callback): true {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'ArrayObject::asort'), Tentative]
    public function natsort(): true {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'ArrayObject::asort'), Tentative]
    public function natcasesort(): true {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function unserialize(string $data): void {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function serialize(): string {}

    #[Native('reads_vm'), Tentative]
    public function __serialize(): array {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function __unserialize(array $data): void {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function getIterator(): Iterator {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function exchangeArray(#[Unchecked] array|object $array): array {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function setIteratorClass(#[Unchecked] string $iteratorClass): void {}

    #[Native('reads_vm'), Tentative]
    public function getIteratorClass(): string {}

    #[Native('reads_vm'), Tentative]
    public function __debugInfo(): array {}
}

#[Native]
class ArrayIterator implements SeekableIterator, ArrayAccess, Serializable, Countable
{
    public const int STD_PROP_LIST = 1;
    public const int ARRAY_AS_PROPS = 2;

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'ArrayObject::__construct')]
    public function __construct(#[Unchecked] array|object $array = [], int $flags = 0) {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'ArrayObject::offsetExists'), Tentative]
    public function offsetExists(mixed $key): bool {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'ArrayObject::offsetGet'), Tentative]
    public function offsetGet(mixed $key): mixed {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'ArrayObject::offsetSet'), Tentative]
    public function offsetSet(mixed $key, mixed $value): void {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'ArrayObject::offsetUnset'), Tentative]
    public function offsetUnset(mixed $key): void {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'ArrayObject::append'), Tentative]
    public function append(mixed $value): void {}

    #[Native('reads_vm', as: 'ArrayObject::getArrayCopy'), Tentative]
    public function getArrayCopy(): array {}

    #[Native('reads_vm', as: 'ArrayObject::count'), Tentative]
    public function count(): int {}

    #[Native('reads_vm', as: 'ArrayObject::getFlags'), Tentative]
    public function getFlags(): int {}

    #[Native('reads_vm', 'writes_vm', as: 'ArrayObject::setFlags'), Tentative]
    public function setFlags(int $flags): void {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'ArrayObject::asort'), Tentative]
    public function asort(int $flags = SORT_REGULAR): true {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'ArrayObject::asort'), Tentative]
    public function ksort(int $flags = SORT_REGULAR): true {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'ArrayObject::asort'), Tentative]
    public function uasort(callable $callback): true {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'ArrayObject::asort'), Tentative]
    public function uksort(callable $callback): true {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'ArrayObject::asort'), Tentative]
    public function natsort(): true {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'ArrayObject::asort'), Tentative]
    public function natcasesort(): true {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'ArrayObject::unserialize'), Tentative]
    public function unserialize(string $data): void {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'ArrayObject::serialize'), Tentative]
    public function serialize(): string {}

    #[Native('reads_vm', as: 'ArrayObject::__serialize'), Tentative]
    public function __serialize(): array {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'ArrayObject::__unserialize'), Tentative]
    public function __unserialize(array $data): void {}

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public function rewind(): void {}

    #[Native('reads_vm'), Tentative]
    public function current(): mixed {}

    #[Native('reads_vm', 'writes_vm'), Hidden]
    public function &currentByReference(): mixed {}

    #[Native('reads_vm'), Tentative]
    public function key(): string|int|null {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function next(): void {}

    #[Native('reads_vm'), Tentative]
    public function valid(): bool {}

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public function seek(int $offset): void {}

    #[Native('reads_vm', as: 'ArrayObject::__debugInfo'), Tentative]
    public function __debugInfo(): array {}
}

class RecursiveArrayIterator extends ArrayIterator implements RecursiveIterator
{
    public const int CHILD_ARRAYS_ONLY = 4;

    #[Native('reads_vm'), Tentative]
    public function hasChildren(): bool {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function getChildren(): ?RecursiveArrayIterator {}
}
