<?php

// Functions as values. Only a call on an instance finds __invoke.

#[Native, NotSerializable, NoDynamicProperties]
final class Closure
{
    #[Native('pure')]
    private function __construct() {}

    #[Native('writes_vm', 'calls_back')]
    public static function bind(Closure $closure, ?object $newThis, object|string|null $newScope = 'static'): ?Closure {}

    #[Native('writes_vm', 'calls_back')]
    public function bindTo(?object $newThis, object|string|null $newScope = 'static'): ?Closure {}

    #[Native('reads_vm', 'calls_back')]
    public function call(object $newThis, mixed ...$args): mixed {}

    #[Native('writes_vm', 'calls_back')]
    public static function fromCallable(#[Unchecked] callable $callback): Closure {}

    #[Native('reads_vm')]
    public static function getCurrent(): Closure {}

    #[Native('reads_vm', 'calls_back'), Hidden]
    public function &__invoke(#[PreferRef] mixed &...$arguments): mixed {}
}
