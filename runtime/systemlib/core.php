<?php

// The interfaces and attributes that the language itself refers to.

#[AllowDynamicProperties]
class stdClass {}

interface Traversable {}

interface IteratorAggregate extends Traversable
{
    #[Tentative]
    public function getIterator(): Traversable;
}

interface Iterator extends Traversable
{
    #[Tentative]
    public function current(): mixed;

    #[Tentative]
    public function next(): void;

    #[Tentative]
    public function key(): mixed;

    #[Tentative]
    public function valid(): bool;

    #[Tentative]
    public function rewind(): void;
}

interface ArrayAccess
{
    #[Tentative]
    public function offsetExists(mixed $offset): bool;

    #[Tentative]
    public function offsetGet(mixed $offset): mixed;

    #[Tentative]
    public function offsetSet(mixed $offset, mixed $value): void;

    #[Tentative]
    public function offsetUnset(mixed $offset): void;
}

interface Countable
{
    #[Tentative]
    public function count(): int;
}

interface Stringable
{
    public function __toString(): string;
}

interface Serializable
{
    /** @return string|null */
    public function serialize();

    /** @return void */
    public function unserialize(string $data);
}

interface UnitEnum
{
    public static function cases(): array;
}

interface BackedEnum extends UnitEnum
{
    public static function from(int|string $value): static;

    public static function tryFrom(int|string $value): ?static;
}

// The linker adds these three to enums.

#[Hidden]
trait UnitEnumMembers
{
    public readonly string $name;

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public static function cases(): array {}
}

#[Hidden]
trait IntEnumMembers
{
    public readonly int $value;

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public static function from(#[Unchecked] int|string $value): static {}

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public static function tryFrom(#[Unchecked] int|string $value): ?static {}
}

#[Hidden]
trait StringEnumMembers
{
    public readonly string $value;

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'IntEnumMembers::from')]
    public static function from(#[Unchecked] int|string $value): static {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'IntEnumMembers::tryFrom')]
    public static function tryFrom(#[Unchecked] int|string $value): ?static {}
}

#[Attribute(Attribute::TARGET_CLASS), NoDynamicProperties]
final class Attribute
{
    public const int TARGET_CLASS = 1;
    public const int TARGET_FUNCTION = 2;
    public const int TARGET_METHOD = 4;
    public const int TARGET_PROPERTY = 8;
    public const int TARGET_CLASS_CONSTANT = 16;
    public const int TARGET_PARAMETER = 32;
    public const int TARGET_CONSTANT = 64;
    public const int TARGET_ALL = 127;
    public const int IS_REPEATABLE = 128;

    public int $flags;

    public function __construct(int $flags = Attribute::TARGET_ALL)
    {
        $this->flags = $flags;
    }
}

#[Attribute(Attribute::TARGET_METHOD)]
final class ReturnTypeWillChange
{
    public function __construct() {}
}

#[Attribute(Attribute::TARGET_CLASS)]
final class AllowDynamicProperties
{
    public function __construct() {}
}

#[Attribute(Attribute::TARGET_PARAMETER), NoDynamicProperties]
final class SensitiveParameter
{
    public function __construct() {}
}

#[Attribute(Attribute::TARGET_METHOD | Attribute::TARGET_PROPERTY), NoDynamicProperties]
final class Override
{
    public function __construct() {}
}

#[Attribute(Attribute::TARGET_METHOD | Attribute::TARGET_FUNCTION | Attribute::TARGET_CLASS_CONSTANT
    | Attribute::TARGET_CONSTANT | Attribute::TARGET_CLASS), NoDynamicProperties]
final class Deprecated
{
    public readonly ?string $message;
    public readonly ?string $since;

    public function __construct(?string $message = null, ?string $since = null)
    {
        $this->message = $message;
        $this->since = $since;
    }
}

#[Attribute(Attribute::TARGET_METHOD | Attribute::TARGET_FUNCTION), NoDynamicProperties]
final class NoDiscard
{
    public readonly ?string $message;

    public function __construct(?string $message = null)
    {
        $this->message = $message;
    }
}

#[Attribute(Attribute::TARGET_ALL), NoDynamicProperties]
final class DelayedTargetValidation {}
