<?php
// Shows, a line each, what closures give or throw, with their diagnostics.

function attempt(Closure ...$actions): void
{
    set_error_handler(function (int $level, string $message): void {
        echo "[$level $message] ";
    });
    foreach ($actions as $index => $action) {
        echo "$index: ";
        try {
            echo preg_replace('/\s+/', ' ', str_replace("\0", '~', var_export($action(), true))), "\n";
        } catch (Throwable $error) {
            echo $error::class, ': ', $error->getMessage(), "\n";
        }
    }
    restore_error_handler();
}
