<?php

// An iterator that steps several others together.

class MultipleIterator implements Iterator
{
    public const int MIT_NEED_ANY = 0;
    public const int MIT_NEED_ALL = 1;
    public const int MIT_KEYS_NUMERIC = 0;
    public const int MIT_KEYS_ASSOC = 2;

    /** @var array<int, array{obj: Iterator, inf: string|int|null}> by object id */
    #[Hidden] private array $members = [];
    #[Hidden] private int $flags = 0;

    public function __construct(int $flags = MultipleIterator::MIT_NEED_ALL | MultipleIterator::MIT_KEYS_NUMERIC)
    {
        $this->flags = $flags;
    }

    #[Tentative]
    public function getFlags(): int
    {
        return $this->flags;
    }

    #[Tentative]
    public function setFlags(int $flags): void
    {
        $this->flags = $flags;
    }

    #[Tentative]
    public function attachIterator(Iterator $iterator, string|int|null $info = null): void
    {
        foreach ($info === null ? [] : $this->members as $member) {
            if ($member['inf'] === $info) {
                throw new InvalidArgumentException('Key duplication error');
            }
        }
        $this->members[spl_object_id($iterator)] = ['obj' => $iterator, 'inf' => $info];
    }

    #[Tentative]
    public function detachIterator(Iterator $iterator): void
    {
        unset($this->members[spl_object_id($iterator)]);
    }

    #[Tentative]
    public function containsIterator(Iterator $iterator): bool
    {
        return isset($this->members[spl_object_id($iterator)]);
    }

    #[Tentative]
    public function countIterators(): int
    {
        return count($this->members);
    }

    #[Tentative]
    public function rewind(): void
    {
        foreach ($this->members as $member) {
            $member['obj']->rewind();
        }
    }

    #[Tentative]
    public function valid(): bool
    {
        $needsAll = (bool) ($this->flags & self::MIT_NEED_ALL);
        foreach ($this->members as $member) {
            if (($member['obj']->valid() === true) !== $needsAll) {
                return !$needsAll;
            }
        }
        return $needsAll && $this->members;
    }

    #[Tentative]
    public function key(): array
    {
        return self::gather('key');
    }

    #[Tentative]
    public function current(): array
    {
        return self::gather('current');
    }

    #[Tentative]
    public function next(): void
    {
        foreach ($this->members as $member) {
            $member['obj']->next();
        }
    }

    #[Tentative]
    public function __debugInfo(): array
    {
        return get_mangled_object_vars($this) + ["\0SplObjectStorage\0storage" => [...$this->members]];
    }

    /** What each iterator's method of that name gives. */
    #[Hidden]
    private function gather(string $method): array
    {
        if (!$this->members) {
            throw new RuntimeException("Called $method() on an invalid iterator");
        }
        $results = [];
        foreach ($this->members as ['obj' => $iterator, 'inf' => $info]) {
            $isValid = $iterator->valid() === true;
            if (!$isValid && ($this->flags & self::MIT_NEED_ALL)) {
                throw new RuntimeException("Called $method() with non valid sub iterator");
            }
            $result = $isValid ? $iterator->$method() : null;
            if ($this->flags & self::MIT_KEYS_ASSOC) {
                $results[$info ?? throw new InvalidArgumentException('Sub-Iterator is associated with NULL')] = $result;
            } else {
                $results[] = $result;
            }
        }
        return $results;
    }
}
