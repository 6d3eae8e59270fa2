<?php

// The reflection of properties and constants.

enum PropertyHookType: string
{
    case Get = 'get';
    case Set = 'set';
}

#[Native, NotSerializable, NotCloneable]
class ReflectionProperty implements Reflector
{
    public const int IS_STATIC = 16;
    public const int IS_READONLY = 128;
    public const int IS_PUBLIC = 1;
    public const int IS_PROTECTED = 2;
    public const int IS_PRIVATE = 4;
    public const int IS_ABSTRACT = 64;
    public const int IS_PROTECTED_SET = 2048;
    public const int IS_PRIVATE_SET = 4096;
    public const int IS_VIRTUAL = 512;
    public const int IS_FINAL = 32;

    public string $name;
    public string $class;

    #[Native('reads_vm', as: 'Reflector::__clone')]
    private function __clone(): void {}

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function __construct(object|string $class, string $property) {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'Reflector::__toString')]
    public function __toString(): string {}

    #[Native('reads_vm', as: 'Reflector::getName'), Tentative]
    public function getName(): string {}

    #[Native('reads_vm')]
    public function getMangledName(): string {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function getValue(?object $object = null): mixed {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function setValue(mixed $objectOrValue, #[NoDefault] mixed $value = null): void {}

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function getRawValue(object $object): mixed {}

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function setRawValue(object $object, mixed $value): void {}

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function setRawValueWithoutLazyInitialization(object $object, mixed $value): void {}

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function skipLazyInitialization(object $object): void {}

    #[Native('reads_vm')]
    public function isLazy(object $object): bool {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function isInitialized(?object $object = null): bool {}

    #[Native('reads_vm', as: 'Reflector::isPublic'), Tentative]
    public function isPublic(): bool {}

    #[Native('reads_vm', as: 'Reflector::isPrivate'), Tentative]
    public function isPrivate(): bool {}

    #[Native('reads_vm', as: 'Reflector::isProtected'), Tentative]
    public function isProtected(): bool {}

    #[Native('reads_vm', as: 'Reflector::isPrivateSet')]
    public function isPrivateSet(): bool {}

    #[Native('reads_vm', as: 'Reflector::isProtectedSet')]
    public function isProtectedSet(): bool {}

    #[Native('reads_vm', as: 'Reflector::isStatic'), Tentative]
    public function isStatic(): bool {}

    #[Native('reads_vm', as: 'Reflector::isReadOnly')]
    public function isReadOnly(): bool {}

    #[Native('reads_vm'), Tentative]
    public function isDefault(): bool {}

    #[Native('reads_vm')]
    public function isDynamic(): bool {}

    #[Native('reads_vm', as: 'Reflector::isAbstract')]
    public function isAbstract(): bool {}

    #[Native('reads_vm', as: 'Reflector::isVirtual')]
    public function isVirtual(): bool {}

    #[Native('reads_vm', as: 'Reflector::isPromoted')]
    public function isPromoted(): bool {}

    #[Native('reads_vm', as: 'Reflector::getModifiers'), Tentative]
    public function getModifiers(): int {}

    #[Native('reads_vm', 'writes_vm', as: 'Reflector::getDeclaringClass'), Tentative]
    public function getDeclaringClass(): ReflectionClass {}

    #[Native('reads_vm', as: 'Reflector::getDocComment'), Tentative]
    public function getDocComment(): string|false {}

    #[Native('reads_vm', as: 'Reflector::setAccessible'), Tentative]
    #[Deprecated(since: '8.5', message: 'as it has no effect since PHP 8.1')]
    public function setAccessible(bool $accessible): void {}

    #[Native('reads_vm', 'writes_vm', as: 'Reflector::getType'), Tentative]
    public function getType(): ?ReflectionType {}

    #[Native('reads_vm', 'writes_vm')]
    public function getSettableType(): ?ReflectionType {}

    #[Native('reads_vm', as: 'Reflector::hasType'), Tentative]
    public function hasType(): bool {}

    #[Native('reads_vm')]
    public function hasDefaultValue(): bool {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function getDefaultValue(): mixed {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'Reflector::getAttributes')]
    public function getAttributes(?string $name = null, int $flags = 0): array {}

    #[Native('reads_vm')]
    public function hasHooks(): bool {}

    #[Native('reads_vm', 'writes_vm')]
    public function getHooks(): array {}

    #[Native('reads_vm')]
    public function hasHook(PropertyHookType $type): bool {}

    #[Native('reads_vm', 'writes_vm')]
    public function getHook(PropertyHookType $type): ?ReflectionMethod {}

    #[Native('reads_vm', as: 'Reflector::isFinal')]
    public function isFinal(): bool {}
}

#[Native, NotSerializable, NotCloneable]
class ReflectionClassConstant implements Reflector
{
    public const int IS_PUBLIC = 1;
    public const int IS_PROTECTED = 2;
    public const int IS_PRIVATE = 4;
    public const int IS_FINAL = 32;

    public string $name;
    public string $class;

    #[Native('reads_vm', as: 'Reflector::__clone')]
    private function __clone(): void {}

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function __construct(object|string $class, string $constant) {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'Reflector::__toString')]
    public function __toString(): string {}

    #[Native('reads_vm', as: 'Reflector::getName'), Tentative]
    public function getName(): string {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function getValue(): mixed {}

    #[Native('reads_vm', as: 'Reflector::isPublic'), Tentative]
    public function isPublic(): bool {}

    #[Native('reads_vm', as: 'Reflector::isPrivate'), Tentative]
    public function isPrivate(): bool {}

    #[Native('reads_vm', as: 'Reflector::isProtected'), Tentative]
    public function isProtected(): bool {}

    #[Native('reads_vm', as: 'Reflector::isFinal')]
    public function isFinal(): bool {}

    #[Native('reads_vm', as: 'Reflector::getModifiers'), Tentative]
    public function getModifiers(): int {}

    #[Native('reads_vm', 'writes_vm', as: 'Reflector::getDeclaringClass'), Tentative]
    public function getDeclaringClass(): ReflectionClass {}

    #[Native('reads_vm', as: 'Reflector::getDocComment'), Tentative]
    public function getDocComment(): string|false {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'Reflector::getAttributes')]
    public function getAttributes(?string $name = null, int $flags = 0): array {}

    #[Native('reads_vm', as: 'Reflector::isEnumCase')]
    public function isEnumCase(): bool {}

    #[Native('reads_vm', as: 'Reflector::isDeprecated')]
    public function isDeprecated(): bool {}

    #[Native('reads_vm', as: 'Reflector::hasType')]
    public function hasType(): bool {}

    #[Native('reads_vm', 'writes_vm', as: 'Reflector::getType')]
    public function getType(): ?ReflectionType {}
}

class ReflectionEnumUnitCase extends ReflectionClassConstant
{
    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function __construct(object|string $class, string $constant) {}

    #[Native('reads_vm', 'writes_vm', as: 'Reflector::getDeclaringClass')]
    public function getEnum(): ReflectionEnum {}

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function getValue(): UnitEnum {}
}

class ReflectionEnumBackedCase extends ReflectionEnumUnitCase
{
    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function __construct(object|string $class, string $constant) {}

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function getBackingValue(): string|int {}
}

#[Native, NotSerializable, NotCloneable, NoDynamicProperties]
class ReflectionConstant implements Reflector
{
    public string $name;

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function __construct(string $name) {}

    #[Native('reads_vm', as: 'Reflector::getName')]
    public function getName(): string {}

    #[Native('reads_vm', as: 'Reflector::getNamespaceName')]
    public function getNamespaceName(): string {}

    #[Native('reads_vm', as: 'Reflector::getShortName')]
    public function getShortName(): string {}

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function getValue(): mixed {}

    #[Native('reads_vm', as: 'Reflector::isDeprecated')]
    public function isDeprecated(): bool {}

    #[Native('reads_vm', as: 'Reflector::getFileName')]
    public function getFileName(): string|false {}

    #[Native('reads_vm', 'writes_vm', as: 'Reflector::getExtension')]
    public function getExtension(): ?ReflectionExtension {}

    #[Native('reads_vm', as: 'Reflector::getExtensionName')]
    public function getExtensionName(): string|false {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'Reflector::__toString')]
    public function __toString(): string {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'Reflector::getAttributes')]
    public function getAttributes(?string $name = null, int $flags = 0): array {}
}
