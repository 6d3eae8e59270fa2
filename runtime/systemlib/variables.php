<?php

// Printing values, and naming, testing and changing their types.

#[Native('reads_vm', 'writes_external', 'calls_back')]
function var_dump(mixed $value, mixed ...$values): void {}

#[Native('reads_vm', 'writes_external', 'calls_back')]
function debug_zval_dump(mixed $value, mixed ...$values): void {}

#[Native('reads_vm', 'writes_external', 'calls_back')]
function print_r(mixed $value, bool $return = false): string|true {}

#[Native('reads_vm', 'writes_external', 'calls_back')]
function var_export(mixed $value, bool $return = false): ?string {}

#[Native('reads_vm')]
function gettype(mixed $value): string {}

#[Native('reads_vm')]
function get_debug_type(mixed $value): string {}

#[Native('reads_vm', 'writes_vm', 'calls_back')]
function settype(mixed &$var, string $type): bool {}

#[Native('pure')]
function intval(mixed $value, int $base = 10): int {}

#[Native('pure')]
function floatval(mixed $value): float {}

#[Native('pure', as: 'floatval')]
function doubleval(mixed $value): float {}

#[Native('reads_vm', 'calls_back')]
function strval(mixed $value): string {}

#[Native('pure')]
function boolval(mixed $value): bool {}

#[Native('pure')]
function is_null(mixed $value): bool {}

#[Native('pure')]
function is_bool(mixed $value): bool {}

#[Native('pure')]
function is_int(mixed $value): bool {}

#[Native('pure')]
function is_float(mixed $value): bool {}

#[Native('pure')]
function is_string(mixed $value): bool {}

#[Native('pure')]
function is_array(mixed $value): bool {}

#[Native('pure')]
function is_object(mixed $value): bool {}

#[Native('pure')]
function is_scalar(mixed $value): bool {}

#[Native('pure')]
function is_numeric(mixed $value): bool {}

#[Native('pure')]
function is_iterable(mixed $value): bool {}

#[Native('pure')]
function is_countable(mixed $value): bool {}

#[Native('pure', as: 'is_int')]
function is_integer(mixed $value): bool {}

#[Native('pure', as: 'is_int')]
function is_long(mixed $value): bool {}

#[Native('pure', as: 'is_float')]
function is_double(mixed $value): bool {}

#[Native('reads_vm')]
function is_resource(mixed $value): bool {}

#[Native('reads_vm')]
function get_resource_type($resource): string {}

#[Native('pure')]
function get_resource_id($resource): int {}

#[Native('reads_vm', 'writes_vm', 'reads_external')]
function get_resources(?string $type = null): array {}
