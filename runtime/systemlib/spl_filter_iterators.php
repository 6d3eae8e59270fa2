<?php

// Iterators that skip some elements of another.

abstract class FilterIterator extends IteratorIterator
{
    #[Tentative]
    abstract public function accept(): bool;

    public function __construct(Iterator $iterator)
    {
        self::wrap($iterator, self::class);
    }

    #[Tentative]
    public function rewind(): void
    {
        self::forget()->rewind();
        self::fetchAccepted();
    }

    #[Tentative]
    public function next(): void
    {
        self::forget()->next();
        self::fetchAccepted();
    }

    #[Hidden]
    private function fetchAccepted(): void
    {
        while (self::fetchIfValid() && !$this->accept()) {
            self::forget()->next();
        }
    }
}

abstract class RecursiveFilterIterator extends FilterIterator implements RecursiveIterator
{
    public function __construct(RecursiveIterator $iterator)
    {
        self::wrap($iterator, self::class);
    }

    #[Tentative]
    public function hasChildren(): bool
    {
        return (bool) self::checkedInner()->hasChildren();
    }

    #[Tentative]
    public function getChildren(): ?RecursiveFilterIterator
    {
        $children = self::checkedInner()->getChildren();
        return new static($children);
    }
}

class ParentIterator extends RecursiveFilterIterator
{
    public function __construct(RecursiveIterator $iterator)
    {
        self::wrap($iterator, self::class);
    }

    #[Tentative]
    public function accept(): bool
    {
        return parent::hasChildren();
    }
}

class CallbackFilterIterator extends FilterIterator
{
    /** @var ?callable */
    #[Hidden] protected mixed $callback = null;

    public function __construct(Iterator $iterator, callable $callback)
    {
        self::wrap($iterator, self::class);
        $this->callback = spl_keep_callback($callback);
    }

    #[Tentative]
    public function accept(): bool
    {
        return ($this->hasElement || parent::valid())
            && call_user_func($this->callback, $this->element, $this->elementKey, $this->inner);
    }
}

class RecursiveCallbackFilterIterator extends CallbackFilterIterator implements RecursiveIterator
{
    public function __construct(RecursiveIterator $iterator, callable $callback)
    {
        self::wrap($iterator, self::class);
        $this->callback = spl_keep_callback($callback);
    }

    #[Tentative]
    public function hasChildren(): bool
    {
        return (bool) self::checkedInner()->hasChildren();
    }

    #[Tentative]
    public function getChildren(): RecursiveCallbackFilterIterator
    {
        $children = self::checkedInner()->getChildren();
        return new static($children, $this->callback);
    }
}

/** A method may be private to the code that named it, so it is resolved at once. */
#[Hidden]
function spl_keep_callback(mixed $callback): mixed
{
    $isMethod = is_array($callback) || (is_string($callback) && str_contains($callback, '::'));
    return $isMethod ? Closure::fromCallable($callback) : $callback;
}

class RegexIterator extends FilterIterator
{
    public const int USE_KEY = 1;
    public const int INVERT_MATCH = 2;
    public const int MATCH = 0;
    public const int GET_MATCH = 1;
    public const int ALL_MATCHES = 2;
    public const int SPLIT = 3;
    public const int REPLACE = 4;

    public ?string $replacement = null;

    #[Hidden] protected string $pattern = '';
    #[Hidden] protected int $mode = 0;
    #[Hidden] protected int $flags = 0;
    #[Hidden] protected int $pregFlags = 0;

    public function __construct(
        Iterator $iterator,
        string $pattern,
        int $mode = RegexIterator::MATCH,
        int $flags = 0,
        int $pregFlags = 0,
    ) {
        self::configure(self::class, $iterator, $pattern, $mode, $flags, $pregFlags);
    }

    #[Tentative]
    public function accept(): bool
    {
        $usesKey = $this->flags & self::USE_KEY;
        if (!parent::valid() || (!$usesKey && is_array($this->element))) {
            return false;
        }
        $matches = self::apply((string) ($usesKey ? $this->elementKey : $this->element));
        return $matches !== (bool) ($this->flags & self::INVERT_MATCH);
    }

    #[Tentative]
    public function getMode(): int
    {
        self::checkedInner();
        return $this->mode;
    }

    #[Tentative]
    public function setMode(int $mode): void
    {
        self::checkMode(0, $mode);
        self::checkedInner();
        $this->mode = $mode;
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
        self::checkedInner();
        $this->flags = $flags;
    }

    #[Tentative]
    public function getRegex(): string
    {
        self::checkedInner();
        return $this->pattern;
    }

    #[Tentative]
    public function getPregFlags(): int
    {
        self::checkedInner();
        return $this->pregFlags;
    }

    #[Tentative]
    public function setPregFlags(int $pregFlags): void
    {
        self::checkedInner();
        $this->pregFlags = $pregFlags;
    }

    #[Hidden]
    protected function configure(
        string $class,
        Iterator $inner,
        string $pattern,
        int $mode,
        int $flags,
        int $pregFlags,
    ): void {
        self::checkMode(2, $mode);
        spl_call_strictly(InvalidArgumentException::class, 'preg_grep', $pattern, []);
        self::wrap($inner, $class);
        $this->pattern = $pattern;
        $this->mode = $mode;
        $this->flags = $flags;
        $this->pregFlags = $pregFlags;
    }

    #[Hidden]
    private static function checkMode(int $index, int $mode): void
    {
        if ($mode < self::MATCH || $mode > self::REPLACE) {
            spl_refuse_argument($index, 'must be RegexIterator::MATCH, RegexIterator::GET_MATCH, '
                . 'RegexIterator::ALL_MATCHES, RegexIterator::SPLIT, or RegexIterator::REPLACE');
        }
    }

    /** Whether the pattern matches. Most modes put their result in the element's place. */
    #[Hidden]
    private function apply(string $subject): bool
    {
        switch ($this->mode) {
            case self::MATCH:
                return preg_match($this->pattern, $subject) > 0;
            case self::GET_MATCH:
                $count = preg_match($this->pattern, $subject, $result, $this->pregFlags);
                break;
            case self::ALL_MATCHES:
                $count = preg_match_all($this->pattern, $subject, $result, $this->pregFlags);
                break;
            case self::SPLIT:
                $result = preg_split($this->pattern, $subject, -1, $this->pregFlags);
                $count = count($result ?: []) - 1;
                break;
            default:
                $result = preg_replace($this->pattern, (string) $this->replacement, $subject, -1, $count);
                if ($this->flags & self::USE_KEY) {
                    $this->elementKey = $result;
                    return $count > 0;
                }
        }
        $this->element = $result;
        return $count > 0;
    }
}

class RecursiveRegexIterator extends RegexIterator implements RecursiveIterator
{
    public function __construct(
        RecursiveIterator $iterator,
        string $pattern,
        int $mode = RecursiveRegexIterator::MATCH,
        int $flags = 0,
        int $pregFlags = 0,
    ) {
        self::configure(self::class, $iterator, $pattern, $mode, $flags, $pregFlags);
    }

    #[Tentative]
    public function accept(): bool
    {
        return is_array($this->element) ? $this->element !== [] : parent::accept();
    }

    #[Tentative]
    public function hasChildren(): bool
    {
        return (bool) self::checkedInner()->hasChildren();
    }

    #[Tentative]
    public function getChildren(): RecursiveRegexIterator
    {
        $children = self::checkedInner()->getChildren();
        return new static($children, $this->pattern, $this->mode, $this->flags, $this->pregFlags);
    }
}
