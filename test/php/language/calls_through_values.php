<?php
// Each site is run several times, so that whatever it remembers from one callee meets the next.

declare(strict_types=1);

class Base
{
    public static function name(int ...$numbers): string { return static::class . array_sum($numbers); }
    public static function bump(int &$number): int { return ++$number; }
    protected static function guarded(): string { return 'guarded'; }
    public function own(): string { return 'own'; }
    public function __invoke(int $number): string { return "invoked $number"; }
    public static function viaClosure(): Closure { return static fn(): string => self::name(1) . static::guarded(); }
}

final class Derived extends Base {}

final class Facade
{
    public function __call(string $name, array $arguments): string { return "instance $name"; }
    public static function __callStatic(string $name, array $arguments): string { return $name . json_encode($arguments); }
    public function fromInside(): string { return Facade::missing(); }
}

final class Fleeting
{
    public function __invoke(): string { return 'called'; }
    public static function name(): string { return 'named'; }
    public function __destruct() { echo 'gone '; }
}

function attempt(Closure $body): void
{
    try {
        echo json_encode($body()), "\n";
    } catch (Error $error) {
        echo $error->getMessage(), "\n";
    }
}

function gaps(int $a, float $b = 2, array $c = [3], ?int $d = null): array { return func_get_args(); }
function double(int &$number): int { return $number *= 2; }
function everything(): array { return func_get_args(); }

for ($round = 0; $round < 3; $round++) {
    foreach (['Base', 'derived', new Derived(), 'Facade', 'Nothing', 7] as $class) {
        attempt(fn(): mixed => $class::name($round, 2));
    }
    foreach (['Base', 'Derived'] as $class) {
        attempt(fn(): mixed => [$class::bump($round), $round, $class::viaClosure()()]);
    }
    attempt(fn(): mixed => $class::guarded());
    attempt(fn(): mixed => $class::own());
    attempt(fn(): mixed => [Facade::missing($round, key: 1), new Facade()->fromInside()]);
    attempt(fn(): mixed => [new Fleeting()(), new Fleeting()::name()]);
}

foreach ([1, 2] as $round) {
    $callables = ['abs', '\\ABS', abs(...), new Base(), [new Derived(), 'name'], ['Base', 'name'], 'double', [new Base(), 'guarded'], 'nothing'];
    foreach ($callables as $callable) {
        attempt(function () use ($callable): array { $number = -3; return [$callable($number), $number]; });
    }
}

$shared = 5;
foreach ([[1], [1, 2.5], [3 => 1, 1 => 4], ['d' => 1, 'a' => 2], [&$shared], [], new ArrayIterator([8]), 'text'] as $list) {
    attempt(fn(): array => [gaps(...$list), everything(0, ...array_values((array) $list))]);
}
attempt(fn(): array => [gaps(1, d: 4), gaps(c: [], a: 0), str_pad('x', 3, pad_type: STR_PAD_LEFT)]);
attempt(fn(): array => gaps(d: 4));
