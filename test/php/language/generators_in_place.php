<?php
// A generator without calls runs inside its object. Whatever it makes the runtime call must find room on the stack.

declare(strict_types=1);

final class Noisy
{
    public function __construct(private string $name) {}
    public function __get(string $name): string { return descend(50) . " $name of $this->name"; }
    public function __destruct() { echo "end of $this->name at depth ", count(debug_backtrace()), "\n"; }
}

function descend(int $depth): int { return $depth ? descend($depth - 1) + 1 : 0; }

function reads(Noisy $source): Generator
{
    yield $source->first;
    yield from [1, 2];
    $source = null;
    return yield 'last';
}

function passes(iterable $source): Generator
{
    foreach ($source as $key => $value) {
        yield $key => $value;
    }
}

function delegates(Generator $inner): Generator { return yield from $inner; }

function suspends(): Generator
{
    for ($i = 0; $i < 3; $i++) {
        yield Fiber::suspend($i);
    }
}

function variables(string $name): Generator
{
    for ($i = 0; $i < 300; $i++) {
        $$name = yield $$name ?? 0;
    }
}

function extras(): Generator
{
    for ($i = 0; $i < 300; $i++) {
        yield $i;
    }
    yield func_get_args();
}

function consume(int $kept): void
{
    foreach (passes(passes(delegates(reads(new Noisy('source'))))) as $key => $value) {
        echo "$key => $value, $kept\n";
    }
}
consume(7);

$fiber = new Fiber(fn(): array => iterator_to_array(passes(passes(suspends()))));
for ($got = $fiber->start(); !$fiber->isTerminated();) {
    $got = $fiber->resume(descend(10) + $got);
}
echo json_encode($fiber->getReturn()), "\n";

for ($named = variables('sum'), $i = 0; $named->valid(); $i++) {
    $last = $named->send($named->current() + $i) ?? $last;
}
echo $last, "\n";

foreach (extras('kept', [$i]) as $last);
echo json_encode($last), "\n";

$owner = new class (new Noisy('property')) {
    public function __construct(private Noisy $held) {}
    public function walker(): Closure { return function (): Generator { yield $this->held->second; }; }
};
echo json_encode(iterator_to_array($owner->walker()())), "\n";
$owner = null;
echo "done\n";
