<?php
// A closure leads to any function by name, so not all callers of `kind` are in sight.
function kind($value): string
{
    return is_int($value) ? 'int' : 'other';
}
$closure = function () {};
echo kind(1), ' ', $closure->fromCallable('kind')->__invoke('a'), "\n";
