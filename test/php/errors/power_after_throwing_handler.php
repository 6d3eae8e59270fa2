<?php
// The deprecation of `0 ** -1` comes after the power is computed, so a handler that throws does not stop `**=`.
set_error_handler(fn (int $level, string $message) => throw new ErrorException($message));

function raise(mixed $base): void
{
    try {
        $base **= -1;
    } catch (ErrorException $error) {
        echo $error->getMessage(), ': ', var_export($base, true), "\n";
    }
}

function raise_number(int $base): void
{
    try {
        $base **= -1;
    } catch (ErrorException) {
        var_dump($base);
    }
}

array_map(raise(...), [null, 0, 0.0, '0', '0 apples']);
raise_number(0);
