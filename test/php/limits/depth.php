<?php
// Structures nested a million deep, on which PHP itself overflows its stack.
ini_set('memory_limit', '-1');

function nest(Closure $wrap, mixed $value = null): mixed
{
    for ($depth = 0; $depth < 1_000_000; $depth++)
        $value = $wrap($value);
    return $value;
}

class Link
{
    public static int $freed = 0;

    public function __construct(public ?Link $next) {}
    public function __destruct() { self::$freed++; }
}

[$left, $right] = [nest(fn($inner) => [$inner]), nest(fn($inner) => [$inner])];
var_dump($left == $right, $left === $right);
unset($left, $right);

nest(fn($inner) => fn() => $inner);
nest(fn($inner) => new Link($inner));
var_dump(Link::$freed);

gc_disable();
$last = new Link(null);
$last->next = nest(fn($inner) => new Link($inner), $last);
unset($last);
gc_collect_cycles();
var_dump(Link::$freed);
