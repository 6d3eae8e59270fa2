<?php
// Whether an undefined right side is reported when the left side fails.
class Closed
{
    private static $hidden;
    public $none;
}
function attempt(Closure $action): void
{
    try {
        $action(new Closed());
    } catch (Error $error) {
        echo $error->getMessage(), "\n";
    }
}
attempt(fn() => Closed::$hidden = $unset);
attempt(fn() => Closed::$hidden .= $unset);
attempt(fn(Closed $closed) => $closed->none->name = $unset);
attempt(fn(Closed $closed) => $closed->none->name += $unset);
