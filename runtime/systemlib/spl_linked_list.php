<?php

// Linked lists, queues and stacks.

#[Native]
class SplDoublyLinkedList implements Iterator, Countable, ArrayAccess, Serializable
{
    public const int IT_MODE_LIFO = 2;
    public const int IT_MODE_FIFO = 0;
    public const int IT_MODE_DELETE = 1;
    public const int IT_MODE_KEEP = 0;

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public function add(int $index, mixed $value): void {}

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public function pop(): mixed {}

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public function shift(): mixed {}

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public function push(mixed $value): void {}

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public function unshift(mixed $value): void {}

    #[Native('reads_vm'), Tentative]
    public function top(): mixed {}

    #[Native('reads_vm'), Tentative]
    public function bottom(): mixed {}

    #[Native('reads_vm'), Tentative]
    public function __debugInfo(): array {}

    #[Native('reads_vm'), Tentative]
    public function count(): int {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function isEmpty(): bool {}

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public function setIteratorMode(int $mode): int {}

    #[Native('reads_vm'), Tentative]
    public function getIteratorMode(): int {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function offsetExists($index): bool {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function offsetGet($index): mixed {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function offsetSet($index, mixed $value): void {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function offsetUnset($index): void {}

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public function rewind(): void {}

    #[Native('reads_vm'), Tentative]
    public function current(): mixed {}

    #[Native('reads_vm'), Tentative]
    public function key(): int {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function prev(): void {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function next(): void {}

    #[Native('reads_vm'), Tentative]
    public function valid(): bool {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function unserialize(string $data): void {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function serialize(): string {}

    #[Native('reads_vm'), Tentative]
    public function __serialize(): array {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function __unserialize(array $data): void {}
}

class SplQueue extends SplDoublyLinkedList
{
    #[Native('reads_vm', 'writes_vm', as: 'SplDoublyLinkedList::push'), Tentative]
    public function enqueue(mixed $value): void {}

    #[Native('reads_vm', 'writes_vm', as: 'SplDoublyLinkedList::shift'), Tentative]
    public function dequeue(): mixed {}
}

class SplStack extends SplDoublyLinkedList {}
