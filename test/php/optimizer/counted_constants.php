<?php
// A value that is known to equal a constant is still counted if it is made as the program runs.
function pick(bool $early): string
{
    $parts = explode(',', 'first,second', $early ? 5 : 5);
    $part = $parts[1];
    $parts = null;
    return str_repeat('x', 6) . $part;
}
echo pick(true), "\n";

final class Size implements Countable
{
    public function count(): int
    {
        return -1;
    }
}
function is_negative(array $arguments): bool
{
    return count(...$arguments) < 0;
}
var_dump(is_negative([new Size()]));
