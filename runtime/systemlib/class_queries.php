<?php

// Asking whether a class exists, and about its relatives and methods.

#[Native('reads_vm', 'calls_back')]
function class_exists(string $class, bool $autoload = true): bool {}

#[Native('reads_vm', 'calls_back')]
function interface_exists(string $interface, bool $autoload = true): bool {}

#[Native('reads_vm', 'calls_back')]
function trait_exists(string $trait, bool $autoload = true): bool {}

#[Native('reads_vm', 'calls_back')]
function enum_exists(string $enum, bool $autoload = true): bool {}

#[Native('reads_vm')]
function get_class(#[NoDefault] object $object = null): string {}

#[Native('reads_vm')]
function get_called_class(): string {}

#[Native('reads_vm', 'calls_back')]
function get_parent_class(#[NoDefault, Unchecked] object|string $object_or_class = null): string|false {}

#[Native('reads_vm', 'calls_back')]
function get_class_methods(#[Unchecked] object|string $object_or_class): array {}

#[Native('reads_vm', 'calls_back')]
function method_exists($object_or_class, string $method): bool {}

#[Native('reads_vm', 'calls_back')]
function is_a(mixed $object_or_class, string $class, bool $allow_string = false): bool {}

#[Native('reads_vm', 'calls_back')]
function is_subclass_of(mixed $object_or_class, string $class, bool $allow_string = true): bool {}

#[Native('reads_vm', 'calls_back')]
function class_implements($object_or_class, bool $autoload = true): array|false {}

#[Native('reads_vm', 'calls_back')]
function class_parents($object_or_class, bool $autoload = true): array|false {}

#[Native('reads_vm', 'calls_back')]
function class_uses($object_or_class, bool $autoload = true): array|false {}
