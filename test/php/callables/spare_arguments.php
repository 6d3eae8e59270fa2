<?php
// An argument that no parameter takes still shows in traces and in func_get_args, however hot the function is.
function one($first) { return [func_get_args(), func_num_args(), debug_backtrace()[0]['args']]; }
function none() { return (new Exception())->getTrace()[0]['args']; }
function typed(float $first) { return func_get_args(); }
function numbers($first) { yield func_get_args(); }

for ($i = 0; $i < 2000; $i++) {
    $seen = [one($i, 7), one($i, "text $i"), one($i, null, 2), none(1.5), none(), typed($i, true), numbers(1, $i)->current()];
}
echo json_encode($seen), "\n";
