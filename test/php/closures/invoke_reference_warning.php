<?php
// The warning about a value for a reference names whichever of the closure and its __invoke was called.
function double(int $factor, int &$number): void
{
    $number *= $factor;
}

call_user_func_array([double(...), '__invoke'], [2, 21]);
call_user_func_array(double(...), [2, 21]);
