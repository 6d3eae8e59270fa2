<?php

// What all of reflection shares, and the reflection of types, attributes and running code.

interface Reflector extends Stringable {}

class ReflectionException extends Exception {}

class Reflection
{
    #[Native('reads_vm', 'writes_vm'), Tentative]
    public static function getModifierNames(int $modifiers): array {}
}

#[Native, NotSerializable, NotCloneable]
abstract class ReflectionType implements Stringable
{
    #[Native('reads_vm', as: 'Reflector::__clone')]
    private function __clone(): void {}

    #[Native('reads_vm'), Tentative]
    public function allowsNull(): bool {}

    #[Native('reads_vm')]
    public function __toString(): string {}
}

class ReflectionNamedType extends ReflectionType
{
    #[Native('reads_vm'), Tentative]
    public function getName(): string {}

    #[Native('reads_vm'), Tentative]
    public function isBuiltin(): bool {}
}

class ReflectionUnionType extends ReflectionType
{
    #[Native('reads_vm', 'writes_vm')]
    public function getTypes(): array {}
}

class ReflectionIntersectionType extends ReflectionType
{
    #[Native('reads_vm', 'writes_vm')]
    public function getTypes(): array {}
}

#[Native, NotSerializable, NotCloneable, NoDynamicProperties]
class ReflectionAttribute implements Reflector
{
    public const int IS_INSTANCEOF = 2;

    public string $name;

    #[Native('reads_vm', as: 'Reflector::getName')]
    public function getName(): string {}

    #[Native('reads_vm')]
    public function getTarget(): int {}

    #[Native('reads_vm')]
    public function isRepeated(): bool {}

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function getArguments(): array {}

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function newInstance(): object {}

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function __toString(): string {}

    #[Native('reads_vm', as: 'Reflector::__clone')]
    private function __clone(): void {}

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    private function __construct() {}
}

#[Native, NotSerializable, NotCloneable, NoDynamicProperties]
final class ReflectionReference
{
    #[Native('reads_vm', 'writes_vm')]
    public static function fromArrayElement(array $array, string|int $key): ?ReflectionReference {}

    #[Native('reads_vm')]
    public function getId(): string {}

    #[Native('reads_vm', as: 'Reflector::__clone')]
    private function __clone(): void {}

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    private function __construct() {}
}

#[Native, NotSerializable, NotCloneable, NoDynamicProperties]
final class ReflectionGenerator
{
    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function __construct(Generator $generator) {}

    #[Native('reads_vm')]
    public function getExecutingLine(): int {}

    #[Native('reads_vm')]
    public function getExecutingFile(): string {}

    #[Native('reads_vm', 'writes_vm')]
    public function getTrace(int $options = DEBUG_BACKTRACE_PROVIDE_OBJECT): array {}

    #[Native('reads_vm', 'writes_vm')]
    public function getFunction(): ReflectionFunctionAbstract {}

    #[Native('reads_vm')]
    public function getThis(): ?object {}

    #[Native('reads_vm')]
    public function getExecutingGenerator(): Generator {}

    #[Native('reads_vm')]
    public function isClosed(): bool {}
}

#[Native, NotSerializable, NotCloneable, NoDynamicProperties]
final class ReflectionFiber
{
    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function __construct(Fiber $fiber) {}

    #[Native('reads_vm')]
    public function getFiber(): Fiber {}

    #[Native('reads_vm')]
    public function getExecutingFile(): ?string {}

    #[Native('reads_vm')]
    public function getExecutingLine(): ?int {}

    #[Native('reads_vm')]
    public function getCallable(): callable {}

    #[Native('reads_vm', 'writes_vm')]
    public function getTrace(int $options = DEBUG_BACKTRACE_PROVIDE_OBJECT): array {}
}

#[Native, NotSerializable, NotCloneable]
class ReflectionExtension
{
    public string $name;

    #[Native('reads_vm', as: 'Reflector::__clone')]
    private function __clone(): void {}

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function __construct(string $name) {}

    #[Native('reads_vm', as: 'Reflector::getName'), Tentative]
    public function getName(): string {}

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public function getFunctions(): array {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function getConstants(): array {}

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public function getClasses(): array {}

    #[Tentative]
    public function getClassNames(): array
    {
        return array_keys(self::getClasses());
    }

    #[Tentative]
    public function getVersion(): ?string
    {
        return phpversion(self::getName());
    }

    #[Tentative]
    public function isPersistent(): bool
    {
        return true;
    }

    #[Tentative]
    public function isTemporary(): bool
    {
        return false;
    }
}
