<?php
// A tick runs between statements, even in a function that would otherwise be inlined or removed.
declare(ticks=1);

function small(int $n): int
{
    $n = $n & 3;
    return $n;
}
function run(): void
{
    small(5);
    small(6);
}
$ticks = 0;
register_tick_function(function () use (&$ticks): void {
    $ticks++;
});
run();
echo $ticks, "\n";
