<?php

// Iterators that flatten a tree of RecursiveIterators.

#[NotCloneable]
class RecursiveIteratorIterator implements OuterIterator
{
    public const int LEAVES_ONLY = 0;
    public const int SELF_FIRST = 1;
    public const int CHILD_FIRST = 2;
    public const int CATCH_GET_CHILD = 16;

    // What is to be done next at a depth.
    #[Hidden] private const int MOVE_ON = 0;
    #[Hidden] private const int EXAMINE = 1;
    #[Hidden] private const int GIVE_PARENT = 2;
    #[Hidden] private const int DESCEND = 3;

    /** @var list<RecursiveIterator> from the root to the current depth */
    #[Hidden] protected array $path = [];
    /** The last of those. */
    #[Hidden] private ?RecursiveIterator $top = null;
    /** @var array<int, int> by depth */
    #[Hidden] private array $tasks = [];
    #[Hidden] protected int $depth = 0;
    #[Hidden] private int $maxDepth = -1;
    #[Hidden] private int $mode = 0;
    #[Hidden] protected int $flags = 0;
    #[Hidden] private bool $isIterating = false;
    /** Only a subclass can give the methods that are called along the way something to do. */
    #[Hidden] private bool $hasHooks = true;

    public function __construct(
        Traversable $iterator,
        int $mode = RecursiveIteratorIterator::LEAVES_ONLY,
        int $flags = 0,
    ) {
        self::configure(spl_iterator_of($iterator), $mode, $flags);
    }

    #[Tentative]
    public function rewind(): void
    {
        if (!$this->path) {
            static::class === self::class ? throw new Error('Object is not initialized') : spl_refuse_unconstructed();
        }
        while ($this->depth > 0) {
            self::ascend();
            $this->endChildren();
        }
        $this->tasks[0] = self::EXAMINE;
        $this->path[0]->rewind();
        if (!$this->isIterating) {
            $this->beginIteration();
        }
        $this->isIterating = true;
        self::next();
    }

    #[Tentative]
    public function valid(): bool
    {
        if (($this->top ?? self::getInnerIterator())->valid()) {
            return true;
        }
        for ($depth = $this->depth - 1; $depth >= 0; $depth--) {
            if (($this->path[$depth] ?? null)?->valid()) {
                return true;
            }
        }
        if ($this->isIterating) {
            $this->endIteration();
        }
        return $this->isIterating = false;
    }

    #[Tentative]
    public function key(): mixed
    {
        return ($this->top ?? self::getInnerIterator())->key();
    }

    #[Tentative]
    public function current(): mixed
    {
        return ($this->top ?? self::getInnerIterator())->current();
    }

    #[Tentative]
    public function next(): void
    {
        while (true) {
            $iterator = $this->top ?? self::getInnerIterator();
            $task = $this->tasks[$this->depth];
            if ($task === self::GIVE_PARENT) {
                $this->nextElement();
                $this->tasks[$this->depth] = $this->mode === self::SELF_FIRST ? self::DESCEND : self::MOVE_ON;
                return;
            }
            if ($task === self::DESCEND) {
                self::descend();
                continue;
            }
            if ($task === self::MOVE_ON) {
                try {
                    $iterator->next();
                } catch (Throwable $error) {
                    self::tolerate($error);
                }
            }
            if ($iterator->valid() ? self::examine() : !self::leave()) {
                return;
            }
        }
    }

    #[Tentative]
    public function getDepth(): int
    {
        self::getInnerIterator();
        return $this->depth;
    }

    #[Tentative]
    public function getSubIterator(?int $level = null): ?RecursiveIterator
    {
        self::getInnerIterator();
        return $this->path[$level ?? $this->depth] ?? null;
    }

    #[Tentative]
    public function getInnerIterator(): RecursiveIterator
    {
        return $this->top ?? throw new Error('The ' . static::class . " instance wasn't initialized properly");
    }

    #[Tentative]
    public function beginIteration(): void {}

    #[Tentative]
    public function endIteration(): void {}

    #[Tentative]
    public function callHasChildren(): bool
    {
        return (bool) $this->top?->hasChildren();
    }

    #[Tentative]
    public function callGetChildren(): ?RecursiveIterator
    {
        $children = self::getInnerIterator()->getChildren();
        return $children instanceof RecursiveIterator ? $children : null;
    }

    #[Tentative]
    public function beginChildren(): void {}

    #[Tentative]
    public function endChildren(): void {}

    #[Tentative]
    public function nextElement(): void {}

    #[Tentative]
    public function setMaxDepth(int $maxDepth = -1): void
    {
        if ($maxDepth < -1) {
            spl_refuse_argument(0, 'must be greater than or equal to -1');
        }
        $this->maxDepth = min($maxDepth, 0x7fffffff);
    }

    #[Tentative]
    public function getMaxDepth(): int|false
    {
        return $this->maxDepth === -1 ? false : $this->maxDepth;
    }

    #[Hidden]
    public function __forward(string $name, array $arguments): mixed
    {
        return spl_forward_call($this, self::getInnerIterator(), $name, $arguments);
    }

    #[Hidden]
    protected function configure(Iterator $root, int $mode, int $flags): void
    {
        if (!$root instanceof RecursiveIterator) {
            throw new InvalidArgumentException(
                'An instance of RecursiveIterator or IteratorAggregate creating it is required',
            );
        }
        $this->depth = 0;
        $this->tasks = [self::EXAMINE];
        $this->path = [$this->top = $root];
        $this->maxDepth = -1;
        $this->mode = $mode;
        $this->flags = $flags;
        $this->isIterating = false;
        $this->hasHooks = static::class !== self::class;
    }

    #[Hidden]
    private function tolerate(Throwable $error): void
    {
        if (!($this->flags & self::CATCH_GET_CHILD)) {
            throw $error;
        }
    }

    /** Decides what to do with the element at the current depth. True if it is the next one to give. */
    #[Hidden]
    private function examine(): bool
    {
        $this->tasks[$this->depth] = self::MOVE_ON;
        try {
            $hasChildren = $this->hasHooks ? $this->callHasChildren() : $this->top->hasChildren();
        } catch (Throwable $error) {
            self::tolerate($error);
            $hasChildren = false;
        }
        if ($hasChildren && $this->mode >= self::LEAVES_ONLY && $this->mode <= self::CHILD_FIRST) {
            if ($this->maxDepth === -1 || $this->depth < $this->maxDepth) {
                $this->tasks[$this->depth] = $this->mode === self::SELF_FIRST ? self::GIVE_PARENT : self::DESCEND;
                return false;
            }
            if ($this->mode === self::LEAVES_ONLY) {
                return false;
            }
        }
        try {
            $this->hasHooks && $this->nextElement();
        } catch (Throwable $error) {
            self::tolerate($error);
        }
        return true;
    }

    #[Hidden]
    private function descend(): void
    {
        try {
            $children = $this->hasHooks ? $this->callGetChildren() : $this->top->getChildren();
        } catch (Throwable $error) {
            self::tolerate($error);
            $this->tasks[$this->depth] = self::MOVE_ON;
            return;
        }
        if (!$children instanceof RecursiveIterator) {
            throw new UnexpectedValueException(
                'Objects returned by RecursiveIterator::getChildren() must implement RecursiveIterator',
            );
        }
        $this->tasks[$this->depth] = $this->mode === self::CHILD_FIRST ? self::GIVE_PARENT : self::MOVE_ON;
        $this->path[++$this->depth] = $this->top = $children;
        $this->tasks[$this->depth] = self::EXAMINE;
        $children->rewind();
        try {
            $this->hasHooks && $this->beginChildren();
        } catch (Throwable $error) {
            self::tolerate($error);
        }
    }

    /** Ends the current depth. False at the root. */
    #[Hidden]
    private function leave(): bool
    {
        if ($this->depth === 0) {
            return false;
        }
        try {
            $this->hasHooks && $this->endChildren();
        } catch (Throwable $error) {
            self::tolerate($error);
        }
        // endChildren may have rewound.
        if ($this->depth > 0) {
            self::ascend();
        }
        return true;
    }

    #[Hidden]
    private function ascend(): void
    {
        $this->top = $this->path[--$this->depth];
        array_pop($this->path);
    }
}

class RecursiveTreeIterator extends RecursiveIteratorIterator
{
    public const int BYPASS_CURRENT = 4;
    public const int BYPASS_KEY = 8;
    public const int PREFIX_LEFT = 0;
    public const int PREFIX_MID_HAS_NEXT = 1;
    public const int PREFIX_MID_LAST = 2;
    public const int PREFIX_END_HAS_NEXT = 3;
    public const int PREFIX_END_LAST = 4;
    public const int PREFIX_RIGHT = 5;

    /** @var list<string> */
    #[Hidden] private array $prefixParts = ['', '| ', '  ', '|-', '\-', ''];
    #[Hidden] private string $postfix = '';

    public function __construct(
        #[Unchecked] RecursiveIterator|IteratorAggregate $iterator,
        int $flags = RecursiveTreeIterator::BYPASS_KEY,
        int $cachingIteratorFlags = CachingIterator::CATCH_GET_CHILD,
        int $mode = RecursiveTreeIterator::SELF_FIRST,
    ) {
        $root = $iterator instanceof IteratorAggregate ? spl_iterator_of($iterator) : $iterator;
        self::configure(new RecursiveCachingIterator($root, $cachingIteratorFlags), $mode, $flags);
    }

    #[Tentative]
    public function key(): mixed
    {
        $key = parent::key();
        return $this->flags & self::BYPASS_KEY ? $key : self::decorate((string) $key);
    }

    #[Tentative]
    public function current(): mixed
    {
        return $this->flags & self::BYPASS_CURRENT ? parent::current() : self::decorate(self::getEntry());
    }

    #[Tentative]
    public function getPrefix(): string
    {
        $prefix = $this->prefixParts[self::PREFIX_LEFT];
        for ($depth = 0, $last = parent::getDepth(); $depth <= $last; $depth++) {
            $part = $depth < $last ? self::PREFIX_MID_HAS_NEXT : self::PREFIX_END_HAS_NEXT;
            $prefix .= $this->prefixParts[$this->path[$depth]->hasNext() === true ? $part : $part + 1];
        }
        return $prefix . $this->prefixParts[self::PREFIX_RIGHT];
    }

    #[Tentative]
    public function setPostfix(string $postfix): void
    {
        $this->postfix = $postfix;
    }

    #[Tentative]
    public function setPrefixPart(int $part, string $value): void
    {
        if (!isset($this->prefixParts[$part])) {
            spl_refuse_argument(0, 'must be a RecursiveTreeIterator::PREFIX_* constant');
        }
        $this->prefixParts[$part] = $value;
    }

    #[Tentative]
    public function getEntry(): string
    {
        $entry = parent::current();
        return is_array($entry) ? 'Array' : (string) $entry;
    }

    #[Tentative]
    public function getPostfix(): string
    {
        parent::getInnerIterator();
        return $this->postfix;
    }

    #[Hidden]
    private function decorate(string $text): string
    {
        return self::getPrefix() . $text . $this->postfix;
    }
}
