<?php

// The interfaces of the SPL.

interface RecursiveIterator extends Iterator
{
    #[Tentative]
    public function hasChildren(): bool;

    #[Tentative]
    public function getChildren(): ?RecursiveIterator;
}

interface OuterIterator extends Iterator
{
    #[Tentative]
    public function getInnerIterator(): ?Iterator;
}

interface SeekableIterator extends Iterator
{
    #[Tentative]
    public function seek(int $offset): void;
}

interface SplObserver
{
    #[Tentative]
    public function update(SplSubject $subject): void;
}

interface SplSubject
{
    #[Tentative]
    public function attach(SplObserver $observer): void;

    #[Tentative]
    public function detach(SplObserver $observer): void;

    #[Tentative]
    public function notify(): void;
}
