<?php

// Iterators that wrap another. Each keeps the element that it last fetched from the inner one.
// Hidden methods are called through `self`, so that no method of a user's subclass can stand in their way.

#[NotCloneable]
class IteratorIterator implements OuterIterator
{
    #[Hidden] protected ?Iterator $inner = null;
    #[Hidden] protected bool $isConstructed = false;
    #[Hidden] protected bool $hasElement = false;
    #[Hidden] protected mixed $element = null;
    #[Hidden] protected mixed $elementKey = null;

    public function __construct(Traversable $iterator, ?string $class = null)
    {
        $downcasts = $class !== null && !$iterator instanceof Iterator;
        if ($downcasts && !($iterator instanceof $class && class_exists($class))) {
            throw new LogicException(
                'Class to downcast to not found or not base class or does not implement Traversable',
            );
        }
        self::wrap(spl_iterator_of($iterator), self::class);
    }

    #[Tentative]
    public function getInnerIterator(): ?Iterator
    {
        return $this->isConstructed ? $this->inner : spl_refuse_unconstructed();
    }

    #[Tentative]
    public function rewind(): void
    {
        self::forget()?->rewind();
        self::fetchIfValid();
    }

    #[Tentative]
    public function valid(): bool
    {
        return $this->isConstructed ? $this->hasElement : spl_refuse_unconstructed();
    }

    #[Tentative]
    public function key(): mixed
    {
        return $this->isConstructed ? $this->elementKey : spl_refuse_unconstructed();
    }

    #[Tentative]
    public function current(): mixed
    {
        return $this->isConstructed ? $this->element : spl_refuse_unconstructed();
    }

    #[Tentative]
    public function next(): void
    {
        self::forget()?->next();
        self::fetchIfValid();
    }

    #[Hidden]
    protected function wrap(?Iterator $inner, string $class): void
    {
        if ($this->isConstructed) {
            throw new BadMethodCallException("$class::getIterator() must be called exactly once per instance");
        }
        $this->inner = $inner;
        $this->isConstructed = true;
    }

    #[Hidden]
    protected function checkedInner(): Iterator
    {
        return $this->inner ?? spl_refuse_unconstructed();
    }

    /** Drops the element, and gives the inner iterator. */
    #[Hidden]
    protected function forget(): ?Iterator
    {
        $this->hasElement = false;
        $this->element = null;
        $this->elementKey = null;
        return $this->isConstructed ? $this->inner : spl_refuse_unconstructed();
    }

    #[Hidden]
    protected function fetchIfValid(): bool
    {
        if (!$this->inner?->valid()) {
            return false;
        }
        $this->element = $this->inner->current();
        $this->hasElement = true;
        $this->elementKey = $this->inner->key();
        return true;
    }

    #[Hidden]
    public function __forward(string $name, array $arguments): mixed
    {
        return spl_forward_call($this, $this->inner, $name, $arguments);
    }
}

class LimitIterator extends IteratorIterator
{
    #[Hidden] private int $offset = 0;
    #[Hidden] private int $limit = -1;
    #[Hidden] private int $position = 0;

    public function __construct(Iterator $iterator, int $offset = 0, int $limit = -1)
    {
        if ($offset < 0) {
            spl_refuse_argument(1, 'must be greater than or equal to 0');
        }
        if ($limit < -1) {
            spl_refuse_argument(2, 'must be greater than or equal to -1');
        }
        self::wrap($iterator, self::class);
        $this->offset = $offset;
        $this->limit = $limit;
    }

    #[Tentative]
    public function rewind(): void
    {
        $this->position = 0;
        self::forget()->rewind();
        self::seek($this->offset);
    }

    #[Tentative]
    public function valid(): bool
    {
        if (!$this->hasElement) {
            return parent::valid();
        }
        return $this->limit === -1 || self::isWithinLimit($this->position);
    }

    #[Tentative]
    public function next(): void
    {
        self::forget()->next();
        $this->position++;
        if ($this->limit === -1 || self::isWithinLimit($this->position)) {
            self::fetchIfValid();
        }
    }

    #[Tentative]
    public function seek(int $offset): int
    {
        $inner = self::forget();
        if ($offset < $this->offset) {
            throw new OutOfBoundsException("Cannot seek to $offset which is below the offset $this->offset");
        }
        if (!self::isWithinLimit($offset)) {
            throw new OutOfBoundsException(
                "Cannot seek to $offset which is behind offset $this->offset plus count $this->limit",
            );
        }
        if ($offset !== $this->position && $inner instanceof SeekableIterator) {
            $inner->seek($offset);
            $this->position = $offset;
            self::fetchIfValid();
            return $offset;
        }
        if ($offset < $this->position) {
            $this->position = 0;
            $inner->rewind();
        }
        for (; $this->position < $offset && $inner->valid(); $this->position++) {
            $inner->next();
        }
        if ($inner->valid()) {
            self::fetchIfValid();
        }
        return $this->position;
    }

    #[Tentative]
    public function getPosition(): int
    {
        return $this->isConstructed ? $this->position : spl_refuse_unconstructed();
    }

    #[Hidden]
    private function isWithinLimit(int $position): bool
    {
        return $this->limit === -1 || $position - $this->offset < $this->limit;
    }
}

class NoRewindIterator extends IteratorIterator
{
    public function __construct(Iterator $iterator)
    {
        self::wrap($iterator, self::class);
    }

    #[Tentative]
    public function rewind(): void {}

    #[Tentative]
    public function valid(): bool
    {
        return (bool) self::checkedInner()->valid();
    }

    #[Tentative]
    public function key(): mixed
    {
        return self::checkedInner()->key();
    }

    #[Tentative]
    public function current(): mixed
    {
        if (!$this->hasElement) {
            $this->element = self::checkedInner()->current();
            // PHP asks a user's current() only once for each step.
            $this->hasElement = spl_overrides($this->inner, 'current');
        }
        return $this->element;
    }

    #[Tentative]
    public function next(): void
    {
        self::forget()->next();
    }
}

class AppendIterator extends IteratorIterator
{
    #[Hidden] private ?ArrayIterator $iterators = null;

    public function __construct()
    {
        self::wrap(null, self::class);
        $this->iterators = new ArrayIterator();
    }

    #[Tentative]
    public function append(Iterator $iterator): void
    {
        $iterators = self::getArrayIterator();
        $isSpent = $iterators->valid() && !$this->inner?->valid();
        $iterators->append($iterator);
        if ($isSpent) {
            $iterators->next();
        }
        if (!$this->inner?->valid()) {
            if (!$iterators->valid()) {
                $iterators->rewind();
            }
            self::enterIterator();
            self::fetchFromAny();
        }
    }

    #[Tentative]
    public function rewind(): void
    {
        self::getArrayIterator()->rewind();
        if (self::enterIterator()) {
            self::fetchFromAny();
        }
    }

    #[Tentative]
    public function valid(): bool
    {
        return parent::valid();
    }

    #[Tentative]
    public function current(): mixed
    {
        self::forget();
        self::fetchIfValid();
        return $this->element;
    }

    #[Tentative]
    public function next(): void
    {
        if (parent::getInnerIterator()?->valid()) {
            self::forget()->next();
        }
        self::fetchFromAny();
    }

    #[Tentative]
    public function getIteratorIndex(): ?int
    {
        return self::getArrayIterator()->key();
    }

    #[Tentative]
    public function getArrayIterator(): ArrayIterator
    {
        return $this->iterators ?? spl_refuse_unconstructed();
    }

    /** Starts on the iterator at which the list stands. False at the end of the list. */
    #[Hidden]
    private function enterIterator(): bool
    {
        self::forget();
        $this->inner = $this->iterators->current();
        $this->inner?->rewind();
        return $this->inner !== null;
    }

    #[Hidden]
    private function fetchFromAny(): void
    {
        while (!self::fetchIfValid()) {
            $this->iterators->next();
            if (!self::enterIterator()) {
                return;
            }
        }
    }
}

class InfiniteIterator extends IteratorIterator
{
    public function __construct(Iterator $iterator)
    {
        self::wrap($iterator, self::class);
    }

    #[Tentative]
    public function next(): void
    {
        self::forget()->next();
        if (!self::fetchIfValid()) {
            parent::rewind();
        }
    }
}

class EmptyIterator implements Iterator
{
    #[Tentative]
    public function current(): never
    {
        throw new BadMethodCallException('Accessing the value of an EmptyIterator');
    }

    #[Tentative]
    public function next(): void {}

    #[Tentative]
    public function key(): never
    {
        throw new BadMethodCallException('Accessing the key of an EmptyIterator');
    }

    #[Tentative]
    public function valid(): false
    {
        return false;
    }

    #[Tentative]
    public function rewind(): void {}
}
