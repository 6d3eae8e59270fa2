<?php

// Iterators that stay one element behind the one that they wrap.

class CachingIterator extends IteratorIterator implements Stringable, ArrayAccess, Countable
{
    public const int CALL_TOSTRING = 1;
    public const int CATCH_GET_CHILD = 16;
    public const int TOSTRING_USE_KEY = 2;
    public const int TOSTRING_USE_CURRENT = 4;
    public const int TOSTRING_USE_INNER = 8;
    public const int FULL_CACHE = 256;

    #[Hidden] private int $flags = 0;
    #[Hidden] private string $text = '';
    #[Hidden] private array $cache = [];
    #[Hidden] protected ?RecursiveCachingIterator $children = null;

    public function __construct(Iterator $iterator, int $flags = CachingIterator::CALL_TOSTRING)
    {
        self::configure(self::class, $iterator, $flags);
    }

    #[Tentative]
    public function rewind(): void
    {
        self::forget()->rewind();
        $this->cache = [];
        self::next();
    }

    #[Tentative]
    public function valid(): bool
    {
        return parent::valid();
    }

    #[Tentative]
    public function next(): void
    {
        $inner = self::forget();
        $this->text = '';
        $this->children = null;
        if (!self::fetchIfValid()) {
            return;
        }
        if ($this->flags & self::FULL_CACHE) {
            $this->cache[$this->elementKey] = $this->element;
        }
        if ($this instanceof RecursiveCachingIterator) {
            self::fetchChildren();
        }
        if ($this->flags & (self::CALL_TOSTRING | self::TOSTRING_USE_INNER)) {
            $this->text = (string) ($this->flags & self::CALL_TOSTRING ? $this->element : $inner);
        }
        $inner->next();
    }

    #[Tentative]
    public function hasNext(): bool
    {
        return (bool) self::checkedInner()->valid();
    }

    public function __toString(): string
    {
        return match (self::textFlags(self::getFlags())) {
            0 => self::refuse('does not fetch string value'),
            self::TOSTRING_USE_KEY => (string) $this->elementKey,
            self::TOSTRING_USE_CURRENT => (string) $this->element,
            default => $this->text,
        };
    }

    #[Tentative]
    public function getFlags(): int
    {
        self::checkedInner();
        return $this->flags;
    }

    #[Tentative]
    public function setFlags(int $flags): void
    {
        $dropped = self::getFlags() & ~self::checkedFlags(0, $flags);
        if ($dropped & self::CALL_TOSTRING) {
            throw new InvalidArgumentException('Unsetting flag CALL_TO_STRING is not possible');
        }
        if ($dropped & self::TOSTRING_USE_INNER) {
            throw new InvalidArgumentException('Unsetting flag TOSTRING_USE_INNER is not possible');
        }
        if ($flags & ~$this->flags & self::FULL_CACHE) {
            $this->cache = [];
        }
        $this->flags = self::checkedFlags(0, $flags);
    }

    #[Tentative]
    public function offsetGet($key): mixed
    {
        $key = spl_string_argument($key);
        $cache = self::getCache();
        // The warning for a missing key quotes it even if it is a number.
        return array_key_exists($key, $cache) ? $cache[$key] : spl_warn_undefined_key($key);
    }

    #[Tentative]
    public function offsetSet($key, mixed $value): void
    {
        $key = spl_string_argument($key);
        self::getCache();
        $this->cache[$key] = $value;
    }

    #[Tentative]
    public function offsetUnset($key): void
    {
        $key = spl_string_argument($key);
        self::getCache();
        unset($this->cache[$key]);
    }

    #[Tentative]
    public function offsetExists($key): bool
    {
        $key = spl_string_argument($key);
        return isset(self::getCache()[$key]);
    }

    #[Tentative]
    public function getCache(): array
    {
        if (!(self::getFlags() & self::FULL_CACHE)) {
            self::refuse('does not use a full cache');
        }
        return $this->cache;
    }

    #[Tentative]
    public function count(): int
    {
        return count(self::getCache());
    }

    #[Hidden]
    protected function configure(string $class, Iterator $inner, int $flags): void
    {
        $flags = self::checkedFlags(1, $flags);
        self::wrap($inner, $class);
        $this->flags = $flags;
    }

    #[Hidden]
    private function refuse(string $problem): never
    {
        throw new BadMethodCallException(static::class . " $problem (see CachingIterator::__construct)");
    }

    #[Hidden]
    private static function textFlags(int $flags): int
    {
        return $flags
            & (self::CALL_TOSTRING | self::TOSTRING_USE_KEY | self::TOSTRING_USE_CURRENT | self::TOSTRING_USE_INNER);
    }

    #[Hidden]
    private static function checkedFlags(int $index, int $flags): int
    {
        $text = self::textFlags($flags);
        if ($text & ($text - 1)) {
            spl_refuse_argument($index, 'must contain only one of CachingIterator::CALL_TOSTRING, '
                . 'CachingIterator::TOSTRING_USE_KEY, CachingIterator::TOSTRING_USE_CURRENT, '
                . 'or CachingIterator::TOSTRING_USE_INNER');
        }
        return $flags & 0xffff;
    }

    #[Hidden]
    private function fetchChildren(): void
    {
        try {
            if (!$this->inner->hasChildren()) {
                return;
            }
            $children = $this->inner->getChildren();
        } catch (Throwable $error) {
            if ($this->flags & self::CATCH_GET_CHILD) {
                return;
            }
            throw $error;
        }
        $this->children = new RecursiveCachingIterator($children, $this->flags);
    }
}

class RecursiveCachingIterator extends CachingIterator implements RecursiveIterator
{
    public function __construct(Iterator $iterator, int $flags = RecursiveCachingIterator::CALL_TOSTRING)
    {
        if (!$iterator instanceof RecursiveIterator) {
            $type = get_debug_type($iterator);
            spl_refuse_argument(0, "must be of type RecursiveIterator, $type given", TypeError::class);
        }
        self::configure(self::class, $iterator, $flags);
    }

    #[Tentative]
    public function hasChildren(): bool
    {
        return self::getChildren() !== null;
    }

    #[Tentative]
    public function getChildren(): ?RecursiveCachingIterator
    {
        self::checkedInner();
        return $this->children;
    }
}

#[Native('reads_vm', 'writes_vm', 'calls_back'), Hidden]
function spl_warn_undefined_key(string $key): null {}
