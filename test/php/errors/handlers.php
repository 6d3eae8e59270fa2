<?php
echo $missing;
var_dump(error_get_last()['message']);
error_clear_last();
var_dump(error_get_last());

set_error_handler(function (int $level, string $message, string $file, int $line): bool {
    echo "handled $level at $line: $message, reporting ", error_reporting(), "\n";
    return $level !== E_USER_NOTICE;
}, E_ALL & ~E_USER_DEPRECATED);
echo $missing, @$missing;
trigger_error('passed on');
trigger_error('not asked', E_USER_DEPRECATED);
var_dump(set_error_handler(null) instanceof Closure, get_error_handler());
restore_error_handler();
trigger_error('back again', E_USER_WARNING);
restore_error_handler();

try {
    trigger_error('wrong', E_WARNING);
} catch (ValueError $error) {
    echo $error->getMessage(), "\n";
}
error_reporting(E_ERROR);
echo $missing, ini_get('error_reporting'), "\n";

function stop(string $why): void
{
    trigger_error($why, E_USER_ERROR);
}
error_reporting(E_USER_ERROR);
stop('the end');
echo "not reached\n";
