<?php
// The paths of a function that are not inlined still make a call, with its trace and its conversions.
function checked(int $n, string $label): string
{
    if ($n >= 0) {
        return $label;
    }
    throw new RangeException("$label is $n");
}

function depth(int $n): int
{
    return $n < 1 ? 0 : 1 + depth($n - 1);
}

function first(mixed $a, mixed $b): mixed
{
    return $a ?? $b;
}

function run(mixed $n, string $label): void
{
    try {
        echo checked($n, "$label!"), ' ', depth($n), "\n";
    } catch (Throwable $error) {
        echo $error::class, ' ', $error->getLine(), ' ', json_encode($error->getTrace()[0]['args']), ' ',
            $error->getTrace()[0]['line'], "\n";
    }
}

function changes_between_arguments(int $n): int
{
    return first($n, $n += 10) + first($n++, 0) + $n;
}

final class Loud
{
    public function __destruct()
    {
        echo 'freed in ', debug_backtrace()[1]['function'] ?? 'the file', "\n";
    }
}

function releases(): void
{
    $kept = new Loud();
    first(1, new Loud());
    first(1, $kept);
    echo "end\n";
}

foreach ([3, '2', 1.0, -1, '-2', 'x', null] as $n) {
    run($n, 'size');
}
echo changes_between_arguments(1), "\n";
releases();

function sum(int $a, int $b): int
{
    return $a + $b;
}

function overflows(int $n): void
{
    try {
        echo sum($n, 1), "\n";
    } catch (TypeError $error) {
        echo $error->getMessage(), ' on ', $error->getLine(), ' from ', $error->getTrace()[0]['line'], "\n";
    }
}

overflows(41);
overflows(PHP_INT_MAX);
