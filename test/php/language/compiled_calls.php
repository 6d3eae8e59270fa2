<?php
declare(strict_types=1);

// PHP compiles some calls away: they leave no frame, and pass strictness and an unused result on.
namespace {
    #[NoDiscard, Deprecated]
    function old(): int { return 1; }

    #[NoDiscard]
    function half(int $number): int { return intdiv($number, 2); }

    function trace(Closure $body): void
    {
        try {
            $body();
        } catch (Error $error) {
            echo $error->getMessage(), "\n", $error->getTraceAsString(), "\n";
        }
    }

    old();
    call_user_func('half', 4);
    trace(fn() => call_user_func('half', '4'));
    trace(fn() => call_user_func_array('half', []));
    trace(fn() => strlen([]));
}

namespace Inner {
    var_dump(call_user_func('half', '4'));
    trace(fn() => strlen([]));
}
