<?php
// The handler of a compile-time deprecation can already use the class that caused it.

set_error_handler(function (int $level, string $message): void {
    echo Late::shorten($message), "\n";
});
require __DIR__ . '/handler_sees_declarations.inc';
