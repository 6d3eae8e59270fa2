<?php

// declare(ticks).

namespace {
    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    function register_tick_function(#[Unchecked] callable $callback, mixed ...$args): bool {}

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    function unregister_tick_function(#[Unchecked] callable $callback): void {}
}

namespace Kiln {
    // The compiler calls this after each statement that counts.
    #[\Native('reads_vm', 'writes_vm', 'calls_back')]
    function tick(int $interval): void {}
}
