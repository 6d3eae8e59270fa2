<?php
// Recursion that passes through C ends in an Error that can be caught.
class Endless implements IteratorAggregate
{
    public function __get(string $name): mixed { return new self()->$name; }
    public function __toString(): string { return "$this"; }
    public function __clone() { clone $this; }
    public function getIterator(): Traversable { return new self(); }
}

class Undying
{
    public function __destruct() { new self(); }
}

function through_callback(): void { array_map(through_callback(...), [1]); }
function through_generator(): Generator { foreach (through_generator() as $value) yield $value; }

$ways = [
    'callback' => through_callback(...),
    'generator' => fn() => through_generator()->current(),
    '__get' => fn() => new Endless()->name,
    '__toString' => fn() => (string) new Endless(),
    '__clone' => fn() => clone new Endless(),
    'getIterator' => fn() => [...new Endless()],
    '__destruct' => function () { new Undying(); },
];
foreach ($ways as $name => $way) {
    try {
        $way();
    } catch (Error $error) {
        echo $name, ': ', strstr($error->getMessage(), 'reached'), "\n";
    }
}
