<?php

// Calling functions, and asking about functions and their arguments.

#[Native('reads_vm', 'calls_back')]
function call_user_func(#[Unchecked] callable $callback, mixed ...$args): mixed {}

#[Native('reads_vm', 'calls_back')]
function call_user_func_array(#[Unchecked] callable $callback, #[Unchecked] array $args): mixed {}

#[Native('reads_vm', 'calls_back')]
function forward_static_call(#[Unchecked] callable $callback, mixed ...$args): mixed {}

#[Native('reads_vm', 'calls_back')]
function forward_static_call_array(#[Unchecked] callable $callback, #[Unchecked] array $args): mixed {}

#[Native('uses_caller')]
function func_get_args(): array {}

#[Native('uses_caller')]
function func_get_arg(int $position): mixed {}

#[Native('uses_caller')]
function func_num_args(): int {}

#[Native('reads_vm')]
function function_exists(string $function): bool {}

#[Native('reads_vm', 'calls_back')]
function is_callable(mixed $value, bool $syntax_only = false, &$callable_name = null): bool {}
