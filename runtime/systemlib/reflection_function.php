<?php

// The reflection of functions, methods and their parameters.

#[Native, NotSerializable, NotCloneable]
abstract class ReflectionFunctionAbstract implements Reflector
{
    public string $name;

    #[Native('reads_vm', as: 'Reflector::__clone')]
    private function __clone(): void {}

    #[Native('reads_vm', as: 'Reflector::inNamespace'), Tentative]
    public function inNamespace(): bool {}

    #[Native('reads_vm'), Tentative]
    public function isClosure(): bool {}

    #[Native('reads_vm', as: 'Reflector::isDeprecated'), Tentative]
    public function isDeprecated(): bool {}

    #[Native('reads_vm', as: 'Reflector::isInternal'), Tentative]
    public function isInternal(): bool {}

    #[Native('reads_vm', as: 'Reflector::isUserDefined'), Tentative]
    public function isUserDefined(): bool {}

    #[Native('reads_vm'), Tentative]
    public function isGenerator(): bool {}

    #[Native('reads_vm'), Tentative]
    public function isVariadic(): bool {}

    #[Native('reads_vm', as: 'Reflector::isStatic'), Tentative]
    public function isStatic(): bool {}

    #[Native('reads_vm'), Tentative]
    public function getClosureThis(): ?object {}

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public function getClosureScopeClass(): ?ReflectionClass {}

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public function getClosureCalledClass(): ?ReflectionClass {}

    #[Native('reads_vm', 'writes_vm')]
    public function getClosureUsedVariables(): array {}

    #[Native('reads_vm', as: 'Reflector::getDocComment'), Tentative]
    public function getDocComment(): string|false {}

    #[Native('reads_vm', as: 'Reflector::getEndLine'), Tentative]
    public function getEndLine(): int|false {}

    #[Native('reads_vm', 'writes_vm', as: 'Reflector::getExtension'), Tentative]
    public function getExtension(): ?ReflectionExtension {}

    #[Native('reads_vm', as: 'Reflector::getExtensionName'), Tentative]
    public function getExtensionName(): string|false {}

    #[Native('reads_vm', as: 'Reflector::getFileName'), Tentative]
    public function getFileName(): string|false {}

    #[Native('reads_vm', as: 'Reflector::getName'), Tentative]
    public function getName(): string {}

    #[Native('reads_vm', as: 'Reflector::getNamespaceName'), Tentative]
    public function getNamespaceName(): string {}

    #[Native('reads_vm'), Tentative]
    public function getNumberOfParameters(): int {}

    #[Native('reads_vm'), Tentative]
    public function getNumberOfRequiredParameters(): int {}

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public function getParameters(): array {}

    #[Native('reads_vm', as: 'Reflector::getShortName'), Tentative]
    public function getShortName(): string {}

    #[Native('reads_vm', as: 'Reflector::getStartLine'), Tentative]
    public function getStartLine(): int|false {}

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public function getStaticVariables(): array {}

    #[Native('reads_vm'), Tentative]
    public function returnsReference(): bool {}

    #[Native('reads_vm', as: 'Reflector::hasType'), Tentative]
    public function hasReturnType(): bool {}

    #[Native('reads_vm', 'writes_vm', as: 'Reflector::getType'), Tentative]
    public function getReturnType(): ?ReflectionType {}

    #[Native('reads_vm')]
    public function hasTentativeReturnType(): bool {}

    #[Native('reads_vm', 'writes_vm')]
    public function getTentativeReturnType(): ?ReflectionType {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'Reflector::getAttributes')]
    public function getAttributes(?string $name = null, int $flags = 0): array {}
}

class ReflectionFunction extends ReflectionFunctionAbstract
{
    public const int IS_DEPRECATED = 2048;

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function __construct(Closure|string $function) {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'Reflector::__toString')]
    public function __toString(): string {}

    #[Native('reads_vm')]
    public function isAnonymous(): bool {}

    #[Native('reads_vm'), Tentative]
    #[Deprecated(since: '8.0', message: 'as ReflectionFunction can no longer be constructed for disabled functions')]
    public function isDisabled(): bool {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function invoke(mixed ...$args): mixed {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function invokeArgs(array $args): mixed {}

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public function getClosure(): Closure {}
}

class ReflectionMethod extends ReflectionFunctionAbstract
{
    public const int IS_STATIC = 16;
    public const int IS_PUBLIC = 1;
    public const int IS_PROTECTED = 2;
    public const int IS_PRIVATE = 4;
    public const int IS_ABSTRACT = 64;
    public const int IS_FINAL = 32;

    public string $class;

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function __construct(object|string $objectOrMethod, ?string $method = null) {}

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public static function createFromMethodName(string $method): static {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'Reflector::__toString')]
    public function __toString(): string {}

    #[Native('reads_vm', as: 'Reflector::isPublic'), Tentative]
    public function isPublic(): bool {}

    #[Native('reads_vm', as: 'Reflector::isPrivate'), Tentative]
    public function isPrivate(): bool {}

    #[Native('reads_vm', as: 'Reflector::isProtected'), Tentative]
    public function isProtected(): bool {}

    #[Native('reads_vm', as: 'Reflector::isAbstract'), Tentative]
    public function isAbstract(): bool {}

    #[Native('reads_vm', as: 'Reflector::isFinal'), Tentative]
    public function isFinal(): bool {}

    #[Native('reads_vm'), Tentative]
    public function isConstructor(): bool {}

    #[Native('reads_vm'), Tentative]
    public function isDestructor(): bool {}

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public function getClosure(?object $object = null): Closure {}

    #[Native('reads_vm', as: 'Reflector::getModifiers'), Tentative]
    public function getModifiers(): int {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function invoke(#[Unchecked] ?object $object, mixed ...$args): mixed {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function invokeArgs(?object $object, array $args): mixed {}

    #[Native('reads_vm', 'writes_vm', as: 'Reflector::getDeclaringClass'), Tentative]
    public function getDeclaringClass(): ReflectionClass {}

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public function getPrototype(): ReflectionMethod {}

    #[Native('reads_vm')]
    public function hasPrototype(): bool {}

    #[Native('reads_vm', as: 'Reflector::setAccessible'), Tentative]
    #[Deprecated(since: '8.5', message: 'as it has no effect since PHP 8.1')]
    public function setAccessible(bool $accessible): void {}
}

#[Native, NotSerializable, NotCloneable]
class ReflectionParameter implements Reflector
{
    public string $name;

    #[Native('reads_vm', as: 'Reflector::__clone')]
    private function __clone(): void {}

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function __construct($function, string|int $param) {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'Reflector::__toString')]
    public function __toString(): string {}

    #[Native('reads_vm', as: 'Reflector::getName'), Tentative]
    public function getName(): string {}

    #[Native('reads_vm'), Tentative]
    public function isPassedByReference(): bool {}

    #[Native('reads_vm'), Tentative]
    public function canBePassedByValue(): bool {}

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public function getDeclaringFunction(): ReflectionFunctionAbstract {}

    #[Native('reads_vm', 'writes_vm', as: 'Reflector::getDeclaringClass'), Tentative]
    public function getDeclaringClass(): ?ReflectionClass {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    #[Deprecated(since: '8.0', message: 'use ReflectionParameter::getType() instead')]
    public function getClass(): ?ReflectionClass {}

    #[Native('reads_vm', as: 'Reflector::hasType'), Tentative]
    public function hasType(): bool {}

    #[Native('reads_vm', 'writes_vm', as: 'Reflector::getType'), Tentative]
    public function getType(): ?ReflectionType {}

    #[Native('reads_vm'), Tentative]
    #[Deprecated(since: '8.0', message: 'use ReflectionParameter::getType() instead')]
    public function isArray(): bool {}

    #[Native('reads_vm'), Tentative]
    #[Deprecated(since: '8.0', message: 'use ReflectionParameter::getType() instead')]
    public function isCallable(): bool {}

    #[Native('reads_vm'), Tentative]
    public function allowsNull(): bool {}

    #[Native('reads_vm'), Tentative]
    public function getPosition(): int {}

    #[Native('reads_vm'), Tentative]
    public function isOptional(): bool {}

    #[Native('reads_vm'), Tentative]
    public function isDefaultValueAvailable(): bool {}

    #[Native('reads_vm', 'writes_vm', 'calls_back'), Tentative]
    public function getDefaultValue(): mixed {}

    #[Native('reads_vm'), Tentative]
    public function isDefaultValueConstant(): bool {}

    #[Native('reads_vm'), Tentative]
    public function getDefaultValueConstantName(): ?string {}

    #[Native('reads_vm'), Tentative]
    public function isVariadic(): bool {}

    #[Native('reads_vm', as: 'Reflector::isPromoted')]
    public function isPromoted(): bool {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'Reflector::getAttributes')]
    public function getAttributes(?string $name = null, int $flags = 0): array {}
}
