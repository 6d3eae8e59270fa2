<?php
// Prints diagnostics and exceptions without their places.

set_error_handler(function (int $level, string $message): bool {
    echo "  [$level] $message\n";
    return true;
});

function attempt(string $title, Closure $body): void
{
    echo $title, "\n";
    try {
        $result = $body();
        if ($result !== null) {
            echo '  ', str_replace("\n", "\n  ", var_export($result, true)), "\n";
        }
    } catch (Throwable $error) {
        echo '  ', $error::class, ': ', $error->getMessage(), "\n";
    }
}
