<?php

// Declaring constants and aliases by name, and listing what a program has declared.

#[Native('reads_vm', 'writes_vm', 'calls_back')]
function define(string $constant_name, mixed $value, bool $case_insensitive = false): bool {}

#[Native('reads_vm', 'calls_back')]
function defined(string $constant_name): bool {}

#[Native('reads_vm', 'calls_back')]
function constant(string $name): mixed {}

#[Native('reads_vm', 'writes_vm', 'calls_back')]
function class_alias(string $class, string $alias, bool $autoload = true): bool {}

#[Native('reads_vm')]
function get_declared_classes(): array {}

#[Native('reads_vm')]
function get_declared_traits(): array {}

#[Native('reads_vm')]
function get_declared_interfaces(): array {}

#[Native('reads_vm')]
function get_defined_functions(bool $exclude_disabled = true): array {}

#[Native('reads_vm')]
function get_defined_constants(bool $categorize = false): array {}

#[Native('reads_vm')]
function get_included_files(): array {}

#[Native('reads_vm', as: 'get_included_files')]
function get_required_files(): array {}

#[Native('reads_vm', 'reads_external')]
function stream_resolve_include_path(string $filename): string|false {}
