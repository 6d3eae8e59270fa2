<?php

// Heaps and priority queues.

#[Native]
abstract class SplHeap implements Iterator, Countable
{
    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function extract(): mixed {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function insert(mixed $value): true {}

    #[Native('reads_vm'), Tentative]
    public function top(): mixed {}

    #[Native('reads_vm'), Tentative]
    public function count(): int {}

    #[Native('reads_vm'), Tentative]
    public function isEmpty(): bool {}

    #[Tentative]
    public function rewind(): void {}

    #[Native('reads_vm'), Tentative]
    public function current(): mixed {}

    #[Native('reads_vm'), Tentative]
    public function key(): int {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function next(): void {}

    #[Native('reads_vm'), Tentative]
    public function valid(): bool {}

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public function recoverFromCorruption(): true {}

    #[Tentative]
    abstract protected function compare(mixed $value1, mixed $value2): int;

    #[Native('reads_vm'), Tentative]
    public function isCorrupted(): bool {}

    #[Native('reads_vm'), Tentative]
    public function __debugInfo(): array {}

    #[Native('reads_vm'), Tentative]
    public function __serialize(): array {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function __unserialize(array $data): void {}
}

class SplMinHeap extends SplHeap
{
    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    protected function compare(mixed $value1, mixed $value2): int {}
}

class SplMaxHeap extends SplHeap
{
    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    protected function compare(mixed $value1, mixed $value2): int {}
}

#[Native]
class SplPriorityQueue implements Iterator, Countable
{
    public const int EXTR_BOTH = 3;
    public const int EXTR_PRIORITY = 2;
    public const int EXTR_DATA = 1;

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'SplMaxHeap::compare'), Tentative]
    public function compare(mixed $priority1, mixed $priority2): int {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function insert(mixed $value, mixed $priority): true {}

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public function setExtractFlags(int $flags): int {}

    #[Native('reads_vm', as: 'SplHeap::top'), Tentative]
    public function top(): mixed {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'SplHeap::extract'), Tentative]
    public function extract(): mixed {}

    #[Native('reads_vm', as: 'SplHeap::count'), Tentative]
    public function count(): int {}

    #[Native('reads_vm', as: 'SplHeap::isEmpty'), Tentative]
    public function isEmpty(): bool {}

    #[Tentative]
    public function rewind(): void {}

    #[Native('reads_vm', as: 'SplHeap::current'), Tentative]
    public function current(): mixed {}

    #[Native('reads_vm', as: 'SplHeap::key'), Tentative]
    public function key(): int {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'SplHeap::next'), Tentative]
    public function next(): void {}

    #[Native('reads_vm', as: 'SplHeap::valid'), Tentative]
    public function valid(): bool {}

    #[Native('reads_vm', 'writes_vm', as: 'SplHeap::recoverFromCorruption'), Tentative]
    public function recoverFromCorruption(): true {}

    #[Native('reads_vm', as: 'SplHeap::isCorrupted'), Tentative]
    public function isCorrupted(): bool {}

    #[Native('reads_vm'), Tentative]
    public function getExtractFlags(): int {}

    #[Native('reads_vm', as: 'SplHeap::__debugInfo'), Tentative]
    public function __debugInfo(): array {}

    #[Native('reads_vm', as: 'SplHeap::__serialize'), Tentative]
    public function __serialize(): array {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'SplHeap::__unserialize'), Tentative]
    public function __unserialize(array $data): void {}
}
