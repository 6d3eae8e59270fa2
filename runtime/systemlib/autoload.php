<?php

// Autoloading.

#[Native('reads_vm', 'writes_vm', 'calls_back')]
function spl_autoload_register(#[Unchecked] ?callable $callback = null, bool $throw = true, bool $prepend = false): bool {}

#[Native('reads_vm', 'writes_vm', 'calls_back')]
function spl_autoload_unregister(#[Unchecked] callable $callback): bool {}

#[Native('reads_vm')]
function spl_autoload_functions(): array {}

#[Native('reads_vm', 'writes_vm', 'calls_back')]
function spl_autoload_call(string $class): void {}

#[Native]
function spl_autoload(string $class, ?string $file_extensions = null): void {}

#[Native('reads_vm', 'writes_vm')]
function spl_autoload_extensions(?string $file_extensions = null): string {}
