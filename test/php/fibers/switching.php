<?php

function numbers(): Generator
{
    yield Fiber::suspend('in a generator');
}

$fiber = new Fiber(function (int $first, int $second): array {
    $sum = array_map(fn (int $n): int => $n + Fiber::suspend("in a callback $n"), [$first, $second]);
    foreach (numbers() as $number) {
        $sum[] = $number;
    }
    try {
        Fiber::suspend('waiting');
    } catch (LogicException $error) {
        echo $error->getMessage(), ' via ', implode(' ', array_column(debug_backtrace(), 'class')), "\n";
    }
    $inner = new Fiber(fn (): never => throw new RuntimeException('from the inner one'));
    try {
        $inner->start();
    } catch (RuntimeException $error) {
        echo $error->getMessage(), ' ', count($error->getTrace()), "\n";
    }
    return $sum;
});

echo $fiber->start(second: 2, first: 1), "\n";
$reflector = new ReflectionFiber($fiber);
echo $reflector->getExecutingLine(), ' ', count($reflector->getTrace()), "\n";
echo $fiber->resume(10), "\n", $fiber->resume(20), "\n", $fiber->resume(30), "\n";
var_dump($fiber->throw(new LogicException('thrown in')), $fiber->isTerminated());
echo json_encode($fiber->getReturn()), "\n";
foreach ([$fiber->resume(...), $fiber->start(...), Fiber::suspend(...)] as $mistake) {
    try {
        $mistake();
    } catch (FiberError $error) {
        echo $error->getMessage(), "\n";
    }
}

$quiet = new Fiber(fn (): bool => error_reporting() === E_ALL);
@$quiet->start();
var_dump($quiet->getReturn());

function descend(): void
{
    array_map(descend(...), [1]);
}

try {
    (new Fiber(descend(...)))->start();
} catch (Error $error) {
    echo substr($error->getMessage(), 0, 23), "\n";
}

$many = [];
for ($i = 0; $i < 200; $i++) {
    $many[$i] = new Fiber(fn (): int => $i + Fiber::suspend());
    $many[$i]->start();
}
echo array_sum(array_map(fn (Fiber $each): int => $each->resume(1) ?? $each->getReturn(), $many)), "\n";
