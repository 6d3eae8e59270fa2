<?php
// Accesses that have a short way for their common case, with the uncommon ones at the same site.

declare(strict_types=1);

class Box
{
    public int $number = 1;
    public int $alias { get => $this->number; }
    public array $items = [];
    public array $view { get => $this->items; }
    public int $doubled = 0 { set => 2 * $value; }

    public function __construct(public readonly int $fixed = 3) {}
    public function __toString(): string { return "box $this->number"; }
}

final class Louder extends Box
{
    public int $number = 1 { get => $this->number + 100; }
}

final class Watched extends Box
{
    public function __set(string $name, mixed $value): void { echo "set $name\n"; }
}

function attempt(Closure $body): void
{
    try {
        echo json_encode($body()), "\n";
    } catch (Error $error) {
        echo $error->getMessage(), "\n";
    }
}

function assign(mixed &$place, mixed $value): void { $place = $value; }

foreach ([new Box(), new Box(), new Louder(), new Watched(), new Box()] as $round => $box) {
    $box->doubled = $round;
    $box->items = [new stdClass()];
    attempt(fn(): array => [$box->alias, $box->doubled, $box . '!', (string) $box]);
    attempt(fn(): int => $box->view[0]->field = 1);
    attempt(fn(): mixed => assign($box->number, $round));
    attempt(fn(): mixed => assign($box->number, 'text'));
    attempt(fn(): mixed => assign($box->fixed, 4));
    foreach ([7, 'text', 8] as $value) {
        attempt(function () use ($box, $value): int { unset($box->number); $box->number = $value; return $box->alias; });
    }
    attempt(fn(): array => [@$box->missing, @[@$box->items[5], error_reporting()], error_reporting()]);
}

$key = new stdClass();
[$first, $second, $reference] = [new WeakMap(), new WeakMap(), WeakReference::create($key)];
$first[$key] = $second[$key] = 'held';
unset($first[$key]);
var_dump($reference === WeakReference::create($key), count($first), count($second));
$key = null;
var_dump($reference->get(), count($second));
