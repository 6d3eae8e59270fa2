<?php
// The functions and classes that the rows exercise.

declare(strict_types=1);

const LIMIT = 10;

function add(int $a, int $b): int { return $a + $b; }
function untyped(mixed $a, mixed $b = 2, mixed $c = [3]): mixed { return $a ?: $b ?: $c; }
function variadic(mixed ...$values): int { return count($values); }
function bump(int &$value): void { $value++; }
function &first(array &$values): mixed { return $values[0]; }
function recurse(int $depth): int { return $depth === 0 ? 0 : 1 + recurse($depth - 1); }
function counter(): int { static $count = 0; return ++$count; }
function read_global(): mixed { global $setting; return $setting; }
function all_arguments(): array { return func_get_args(); }
function argument_count(): int { return func_num_args(); }
function takes_union(int|string|Shape|null $value): mixed { return $value; }
function takes_callable(callable $callback): mixed { return $callback(1, 2); }
function appended(array $values, mixed $value): array { $values[] = $value; return $values; }
function fail(int $depth): int { return $depth === 0 ? throw new RuntimeException('failed') : fail($depth - 1) + 1; }
function trace(int $depth): int { return $depth === 0 ? count(debug_backtrace()) : trace($depth - 1); }
function numbers(int $n): Generator { for ($i = 0; $i < $n; $i++) { yield $i; } }
function pairs(array $values): Generator { foreach ($values as $key => $value) { yield $key => $value; } }
function delegate(iterable $values): Generator { yield from $values; }
function nested(int $depth): Generator { yield $depth; if ($depth > 0) { yield from nested($depth - 1); } }
function echoes(): Generator { for ($value = 0;;) { $value = yield $value; } }
function suspend_forever(): void { for ($value = 0;;) { $value = Fiber::suspend($value); } }

interface Shape { public function area(): int; }

trait Greets { public function greet(): int { return $this->x; } }

class Point implements Shape
{
    use Greets;

    public const ORIGIN = 0;
    public static int $count = 0;
    public static array $cache = [];
    public array $items = [];
    public string $label = '';
    public ?Point $next = null;

    public function __construct(public int $x = 1, public int $y = 2) {}
    public function area(): int { return $this->x * $this->y; }
    public function add(int $a, int $b): int { return $a + $b + $this->x; }
    public function push(mixed $item): static { $this->items[] = $item; return $this; }
    public function adder(): Closure { return fn(int $a): int => $a + $this->x; }
    public static function sum(int $a, int $b): int { return $a + $b; }
    public static function make(): static { return new static(); }
    public static function origin(): int { return static::ORIGIN; }
}

class Child extends Point
{
    public const ORIGIN = 1;

    public function area(): int { return parent::area() + 1; }
}

final readonly class Money
{
    public function __construct(public int $amount, public string $currency = 'EUR') {}
    public function with(int $amount): self { return clone($this, ['amount' => $amount]); }
}

class Hooked
{
    public int $backed = 0 { get => $this->backed + 1; set => $value * 2; }
    public int $virtual { get => $this->guarded; }
    public private(set) int $guarded = 3;
}

class Magic
{
    private array $data = ['x' => 1];

    public function __get(string $name): mixed { return $this->data[$name]; }
    public function __set(string $name, mixed $value): void { $this->data[$name] = $value; }
    public function __isset(string $name): bool { return isset($this->data[$name]); }
    public function __unset(string $name): void { unset($this->data[$name]); }
    public function __call(string $name, array $arguments): mixed { return $arguments[0]; }
    public static function __callStatic(string $name, array $arguments): mixed { return $arguments[0]; }
    public function __invoke(int $a): int { return $a + 1; }
    public function __toString(): string { return 'magic'; }
    public function __clone(): void { $this->data['x'] = 2; }
}

class Closes
{
    public static int $closed = 0;

    public function __destruct() { self::$closed++; }
}

class Collection implements ArrayAccess, Countable, IteratorAggregate, JsonSerializable
{
    public function __construct(private array $items = []) {}
    public function offsetExists(mixed $offset): bool { return isset($this->items[$offset]); }
    public function offsetGet(mixed $offset): mixed { return $this->items[$offset]; }
    public function offsetSet(mixed $offset, mixed $value): void { $this->items[$offset] = $value; }
    public function offsetUnset(mixed $offset): void { unset($this->items[$offset]); }
    public function count(): int { return count($this->items); }
    public function getIterator(): Iterator { return new ArrayIterator($this->items); }
    public function jsonSerialize(): array { return $this->items; }
}

class Countdown implements Iterator
{
    private int $left = 0;

    public function __construct(private int $from) {}
    public function rewind(): void { $this->left = $this->from; }
    public function valid(): bool { return $this->left > 0; }
    public function current(): int { return $this->left; }
    public function key(): int { return $this->from - $this->left; }
    public function next(): void { $this->left--; }
}

enum Suit: string
{
    case Hearts = 'H';
    case Kiln = 'Kiln';

    public function colour(): string { return match ($this) { self::Hearts => 'red', self::Kiln => 'black' }; }
}

#[Attribute]
class Route
{
    public function __construct(public string $path) {}
}

#[Route('/home')]
class Controller
{
    public function __construct(public Point $point, public int $limit = 5) {}

    #[Deprecated]
    public function old(): int { return $this->limit; }
}
