<?php

function attempt(string $what, callable $action): void
{
    try {
        $result = json_encode($action());
    } catch (Throwable $error) {
        $result = $error::class . " {$error->getCode()}: {$error->getMessage()}";
    }
    echo "$what: $result\n";
}

function shape(?ReflectionType $type): mixed
{
    if ($type instanceof ReflectionNamedType) {
        return [(string) $type, $type->getName(), $type->isBuiltin(), $type->allowsNull()];
    }
    return $type === null ? null : [$type::class, $type->allowsNull(), array_map(shape(...), $type->getTypes())];
}

function typed(?iterable $a, (Countable&Traversable)|int|null $b, mixed $c, ?stdClass $d, iterable|bool $e, $f): void {}

foreach ((new ReflectionFunction('typed'))->getParameters() as $parameter) {
    attempt($parameter->name, fn (): mixed => shape($parameter->getType()));
}

interface Runs
{
    public function run(int $by): int;
}

class Base
{
    protected const LIMIT = 2;
    public static int $count = 0;
    private string $hidden = 'base';

    public function run(int $by = self::LIMIT): int
    {
        static $total = 0;
        return $total += $by;
    }

    private static function who(): string { return static::class; }
}

class Child extends Base implements Runs
{
    public int $level = 1 { set => $value * 10; }
    public readonly int $id;

    public function __construct(public int $first = 0, protected string $second = 'b') {}
}

$class = new ReflectionClass(Child::class);
$child = $class->newInstance(second: 'z');
$run = $class->getMethod('RUN');
$level = $class->getProperty('level');

attempt('methods', fn (): array => $class->getMethods());
attempt('properties', fn (): array => $class->getProperties(ReflectionProperty::IS_PUBLIC));
attempt('defaults', fn (): array => $class->getDefaultProperties());
attempt('constants', fn (): array => $class->getConstants());
attempt('prototype', fn (): object => $run->getPrototype());
attempt('invoke', fn (): array => [$run->invoke($child), $run->invokeArgs($child, ['by' => 5]), $run->getStaticVariables()]);
attempt('default', fn (): array => [$run->getParameters()[0]->getDefaultValueConstantName(), $run->getParameters()[0]->getDefaultValue()]);
attempt('called class', fn (): string => (new ReflectionMethod(Child::class, 'who'))->invoke(null));
attempt('protected', fn (): string => $class->getProperty('second')->getValue($child));
attempt('qualified', fn (): string => $class->getProperty('Base::hidden')->getValue($child));
attempt('hooked', fn (): array => [$level->setValue($child, 2), $child->level, $level->setRawValue($child, 3), $child->level]);
attempt('hooks', fn (): array => $level->getHooks());
attempt('modifiers', fn (): array => Reflection::getModifierNames($class->getProperty('id')->getModifiers()));
attempt('initialized', fn (): bool => $class->getProperty('id')->isInitialized($child));
attempt('static', fn (): array => [$class->setStaticPropertyValue('count', '7'), Base::$count]);
attempt('static type', fn (): mixed => $class->setStaticPropertyValue('count', []));
attempt('no class', fn (): object => new ReflectionClass('Missing'));
attempt('private of parent', fn (): object => $class->getProperty('hidden'));
attempt('wrong object', fn (): mixed => $run->invoke(new stdClass()));
attempt('rename', fn (): string => $class->name = 'Other');
attempt('unconstructed', fn (): string => (new ReflectionClass(ReflectionClass::class))->newInstanceWithoutConstructor()->getName());
attempt('hidden builtins', fn (): array => [(new ReflectionClass(Fiber::class))->hasMethod('run'), (new ReflectionEnum(PropertyHookType::class))->getTraitNames()]);
attempt('extension', fn (): array => [(new ReflectionFunction('preg_match'))->getExtensionName(), (new ReflectionExtension('JSON'))->getClassNames()]);

$shared = 1;
$list = [&$shared, &$shared, 1];
$id = fn (int $key): ?string => ReflectionReference::fromArrayElement($list, $key)?->getId();
attempt('references', fn (): array => [$id(0) === $id(1), $id(2)]);

function inner(): Generator { yield 1; }
function outer(): Generator { yield from inner(); }

$generator = outer();
$generator->current();
$reflector = new ReflectionGenerator($generator);
attempt('generator', fn (): array => [array_column($reflector->getTrace(), 'function'), $reflector->getExecutingLine()]);
$generator->next();
attempt('closed', fn (): int => $reflector->getExecutingLine());
