<?php

// Functions that can be suspended from any depth. Any code may run during a switch, so those methods have every effect.

#[Native, NotSerializable, NotCloneable, NoDynamicProperties]
final class Fiber
{
    #[Native('writes_vm', 'calls_back')]
    public function __construct(#[Unchecked] callable $callback) {}

    #[Native]
    public function start(mixed ...$args): mixed {}

    #[Native]
    public function resume(mixed $value = null): mixed {}

    #[Native]
    public function throw(Throwable $exception): mixed {}

    #[Native('reads_vm')]
    public function isStarted(): bool {}

    #[Native('reads_vm')]
    public function isSuspended(): bool {}

    #[Native('reads_vm')]
    public function isRunning(): bool {}

    #[Native('reads_vm')]
    public function isTerminated(): bool {}

    #[Native('reads_vm')]
    public function getReturn(): mixed {}

    #[Native('reads_vm')]
    public static function getCurrent(): ?Fiber {}

    #[Native]
    public static function suspend(mixed $value = null): mixed {}

    #[Native, Hidden]
    private static function run(): void {}
}

final class FiberError extends Error
{
    #[Native('pure')]
    public function __construct() {}
}

// A collection that starts in a fiber runs destructors on this one, so that they cannot suspend the collection.
#[Native, Hidden]
function gc_destructor_fiber(): void {}
