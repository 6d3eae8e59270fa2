<?php

#[Native, NotSerializable, NotCloneable, NoDynamicProperties]
final class Generator implements Iterator
{
    #[Native('calls_back')]
    public function rewind(): void {}

    #[Native('calls_back')]
    public function valid(): bool {}

    #[Native('calls_back')]
    public function current(): mixed {}

    #[Native('calls_back')]
    public function key(): mixed {}

    #[Native('calls_back')]
    public function next(): void {}

    #[Native('calls_back')]
    public function send(mixed $value): mixed {}

    #[Native('calls_back')]
    public function throw(Throwable $exception): mixed {}

    #[Native('calls_back')]
    public function getReturn(): mixed {}

    #[Native('reads_vm')]
    public function __debugInfo(): array {}
}

class ClosedGeneratorException extends Exception {}
