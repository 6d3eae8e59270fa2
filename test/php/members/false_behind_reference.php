<?php
// Which writes report that a false behind a reference turns into an array.
function flag(Closure $write): void
{
    $value = false;
    $write($value);
    echo json_encode($value), "\n";
}
flag(fn(&$value) => $value[0] = 1);
flag(fn(&$value) => $value[0] .= 'a');
flag(fn(&$value) => $value[0][1] = 1);
flag(fn(&$value) => $value[0]++);
flag(function (&$value): void {
    unset($value[0][1]);
    unset($value[0]);
});
