<?php

// What the getIterator methods of builtin classes return.

#[Native, NotSerializable, NotCloneable]
final class InternalIterator implements Iterator
{
    #[Native('pure')]
    private function __construct() {}

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function current(): mixed {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Hidden]
    public function &currentByReference(): mixed {}

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function key(): mixed {}

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function next(): void {}

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function valid(): bool {}

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function rewind(): void {}
}
