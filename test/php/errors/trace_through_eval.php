<?php
// A trace shows the parameters of a function that has lent its variables to other code.
function lend(string $kept, string $changed, string $removed): void
{
    eval('$changed = 5; unset($removed); echo json_encode(debug_backtrace()[1]["args"]), "\n";');
    eval('(function () { echo json_encode(new Exception()->getTrace()[2]["args"]), "\n"; })();');
    echo json_encode(func_get_args()), "\n";
}

lend('a', 'b', 'c');
