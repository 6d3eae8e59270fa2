<?php

// The reflection of classes.

#[Native, NotSerializable, NotCloneable]
class ReflectionClass implements Reflector
{
    public const int IS_IMPLICIT_ABSTRACT = 16;
    public const int IS_EXPLICIT_ABSTRACT = 64;
    public const int IS_FINAL = 32;
    public const int IS_READONLY = 65536;
    public const int SKIP_INITIALIZATION_ON_SERIALIZE = 8;
    public const int SKIP_DESTRUCTOR = 16;

    public string $name;

    #[Native('reads_vm', as: 'Reflector::__clone')]
    private function __clone(): void {}

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function __construct(object|string $objectOrClass) {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'Reflector::__toString')]
    public function __toString(): string {}

    #[Native('reads_vm', as: 'Reflector::getName'), Tentative]
    public function getName(): string {}

    #[Native('reads_vm', as: 'Reflector::isInternal'), Tentative]
    public function isInternal(): bool {}

    #[Native('reads_vm', as: 'Reflector::isUserDefined'), Tentative]
    public function isUserDefined(): bool {}

    #[Native('reads_vm'), Tentative]
    public function isAnonymous(): bool {}

    #[Native('reads_vm'), Tentative]
    public function isInstantiable(): bool {}

    #[Native('reads_vm'), Tentative]
    public function isCloneable(): bool {}

    #[Native('reads_vm', as: 'Reflector::getFileName'), Tentative]
    public function getFileName(): string|false {}

    #[Native('reads_vm', as: 'Reflector::getStartLine'), Tentative]
    public function getStartLine(): int|false {}

    #[Native('reads_vm', as: 'Reflector::getEndLine'), Tentative]
    public function getEndLine(): int|false {}

    #[Native('reads_vm', as: 'Reflector::getDocComment'), Tentative]
    public function getDocComment(): string|false {}

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public function getConstructor(): ?ReflectionMethod {}

    #[Native('reads_vm'), Tentative]
    public function hasMethod(string $name): bool {}

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public function getMethod(string $name): ReflectionMethod {}

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public function getMethods(?int $filter = null): array {}

    #[Native('reads_vm', 'calls_back'), Tentative]
    public function hasProperty(string $name): bool {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function getProperty(string $name): ReflectionProperty {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function getProperties(?int $filter = null): array {}

    #[Native('reads_vm'), Tentative]
    public function hasConstant(string $name): bool {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function getConstants(?int $filter = null): array {}

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public function getReflectionConstants(?int $filter = null): array {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function getConstant(string $name): mixed {}

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public function getReflectionConstant(string $name): ReflectionClassConstant|false {}

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public function getInterfaces(): array {}

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public function getInterfaceNames(): array {}

    #[Native('reads_vm'), Tentative]
    public function isInterface(): bool {}

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public function getTraits(): array {}

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public function getTraitNames(): array {}

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public function getTraitAliases(): array {}

    #[Native('reads_vm'), Tentative]
    public function isTrait(): bool {}

    #[Native('reads_vm')]
    public function isEnum(): bool {}

    #[Native('reads_vm'), Tentative]
    public function isAbstract(): bool {}

    #[Native('reads_vm', as: 'Reflector::isFinal'), Tentative]
    public function isFinal(): bool {}

    #[Native('reads_vm', as: 'Reflector::isReadOnly')]
    public function isReadOnly(): bool {}

    #[Native('reads_vm', as: 'Reflector::getModifiers'), Tentative]
    public function getModifiers(): int {}

    #[Native('reads_vm'), Tentative]
    public function isInstance(object $object): bool {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function newInstance(mixed ...$args): object {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function newInstanceWithoutConstructor(): object {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function newInstanceArgs(array $args = []): ?object {}

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function newLazyGhost(#[Unchecked] callable $initializer, int $options = 0): object {}

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function newLazyProxy(#[Unchecked] callable $factory, int $options = 0): object {}

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function resetAsLazyGhost(object $object, #[Unchecked] callable $initializer, int $options = 0): void {}

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function resetAsLazyProxy(object $object, #[Unchecked] callable $factory, int $options = 0): void {}

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function initializeLazyObject(object $object): object {}

    #[Native('reads_vm')]
    public function isUninitializedLazyObject(object $object): bool {}

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function markLazyObjectAsInitialized(object $object): object {}

    #[Native('reads_vm')]
    public function getLazyInitializer(object $object): ?callable {}

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public function getParentClass(): ReflectionClass|false {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function isSubclassOf(ReflectionClass|string $class): bool {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function getStaticProperties(): array {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function getStaticPropertyValue(string $name, #[NoDefault] mixed $default = null): mixed {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function setStaticPropertyValue(string $name, mixed $value): void {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function getDefaultProperties(): array {}

    #[Native('reads_vm'), Tentative]
    public function isIterable(): bool {}

    #[Native('reads_vm', as: 'ReflectionClass::isIterable'), Tentative]
    public function isIterateable(): bool {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function implementsInterface(ReflectionClass|string $interface): bool {}

    #[Native('reads_vm', 'writes_vm', as: 'Reflector::getExtension'), Tentative]
    public function getExtension(): ?ReflectionExtension {}

    #[Native('reads_vm', as: 'Reflector::getExtensionName'), Tentative]
    public function getExtensionName(): string|false {}

    #[Native('reads_vm', as: 'Reflector::inNamespace'), Tentative]
    public function inNamespace(): bool {}

    #[Native('reads_vm', as: 'Reflector::getNamespaceName'), Tentative]
    public function getNamespaceName(): string {}

    #[Native('reads_vm', as: 'Reflector::getShortName'), Tentative]
    public function getShortName(): string {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'Reflector::getAttributes')]
    public function getAttributes(?string $name = null, int $flags = 0): array {}
}

class ReflectionObject extends ReflectionClass
{
    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function __construct(object $object) {}
}

class ReflectionEnum extends ReflectionClass
{
    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function __construct(object|string $objectOrClass) {}

    #[Native('reads_vm')]
    public function hasCase(string $name): bool {}

    #[Native('reads_vm', 'writes_vm')]
    public function getCase(string $name): ReflectionEnumUnitCase {}

    #[Native('reads_vm', 'writes_vm')]
    public function getCases(): array {}

    #[Native('reads_vm')]
    public function isBacked(): bool {}

    #[Native('reads_vm', 'writes_vm')]
    public function getBackingType(): ?ReflectionNamedType {}
}
