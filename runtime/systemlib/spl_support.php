<?php

// The list of the SPL's classes, and what those that are written in PHP share.

/** @return array<string, string> */
function spl_classes(): array
{
    $names = [
        'AppendIterator', 'ArrayIterator', 'ArrayObject', 'BadFunctionCallException', 'BadMethodCallException',
        'CachingIterator', 'CallbackFilterIterator', 'DirectoryIterator', 'DomainException', 'EmptyIterator',
        'FilesystemIterator', 'FilterIterator', 'GlobIterator', 'InfiniteIterator', 'InvalidArgumentException',
        'IteratorIterator', 'LengthException', 'LimitIterator', 'LogicException', 'MultipleIterator',
        'NoRewindIterator', 'OuterIterator', 'OutOfBoundsException', 'OutOfRangeException', 'OverflowException',
        'ParentIterator', 'RangeException', 'RecursiveArrayIterator', 'RecursiveCachingIterator',
        'RecursiveCallbackFilterIterator', 'RecursiveDirectoryIterator', 'RecursiveFilterIterator',
        'RecursiveIterator', 'RecursiveIteratorIterator', 'RecursiveRegexIterator', 'RecursiveTreeIterator',
        'RegexIterator', 'RuntimeException', 'SeekableIterator', 'SplDoublyLinkedList', 'SplFileInfo',
        'SplFileObject', 'SplFixedArray', 'SplHeap', 'SplMinHeap', 'SplMaxHeap', 'SplObjectStorage', 'SplObserver',
        'SplPriorityQueue', 'SplQueue', 'SplStack', 'SplSubject', 'SplTempFileObject', 'UnderflowException',
        'UnexpectedValueException',
    ];
    return array_combine($names, $names);
}

/** Throws `Class::method(): Argument #N ($name) PROBLEM` for the calling method. `$index` counts from 0. */
#[Native('reads_vm', 'writes_vm'), Hidden]
function spl_refuse_argument(int $index, string $problem, string $class = ValueError::class): never {}

/** Checks and coerces the calling method's first argument, whose parameter declares no type. */
#[Native('reads_vm', 'writes_vm', 'calls_back'), Hidden]
function spl_string_argument(mixed $value): string {}

/** Calls a builtin function, and throws its first warning instead. */
#[Hidden]
function spl_call_strictly(string $class, string $function, mixed ...$arguments): mixed
{
    $warning = null;
    set_error_handler(static function (int $level, string $message, mixed ...$place) use (&$warning): void {
        $warning ??= $message;
    }, E_WARNING);
    try {
        $result = $function(...$arguments);
    } finally {
        restore_error_handler();
    }
    if ($warning !== null) {
        throw new $class($warning);
    }
    return $result;
}

#[Hidden]
function spl_refuse_unconstructed(): never
{
    throw new Error('The object is in an invalid state as the parent constructor was not called');
}

/** Follows getIterator until it gives an Iterator. */
#[Hidden]
function spl_iterator_of(Traversable $source): Iterator
{
    while ($source instanceof IteratorAggregate) {
        $inner = $source->getIterator();
        if (!$inner instanceof Traversable || $inner === $source) {
            throw new LogicException(
                $source::class . '::getIterator() must return an object that implements Traversable',
            );
        }
        $source = $inner;
    }
    return $source;
}

/** A method that an outer iterator lacks is looked for in the inner one. */
#[Hidden]
function spl_forward_call(object $outer, ?object $inner, string $name, array $arguments): mixed
{
    while (!is_callable([$inner, $name])) {
        if (!$inner instanceof IteratorIterator && !$inner instanceof RecursiveIteratorIterator) {
            throw new Error('Call to undefined method ' . $outer::class . "::$name()");
        }
        $inner = $inner->getInnerIterator();
    }
    return $inner->$name(...$arguments);
}

/** Whether the object's method of that name is a user's. */
#[Native('reads_vm'), Hidden]
function spl_overrides(object $object, string $method): bool {}

#[Native('reads_vm', 'writes_vm', 'calls_back'), Hidden]
function spl_deprecate(string $message): void {}
