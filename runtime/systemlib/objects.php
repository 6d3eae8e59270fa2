<?php
// Objects and their properties.

#[Native('reads_vm', 'calls_back')]
function get_object_vars(object $object): array {}

#[Native('reads_vm')]
function get_mangled_object_vars(object $object): array {}

#[Native('reads_vm', 'calls_back')]
function get_class_vars(string $class): array {}

/** @param object|string $object_or_class */
#[Native('reads_vm', 'calls_back')]
function property_exists($object_or_class, string $property): bool {}

#[Native('reads_vm', 'writes_vm', 'calls_back')]
function clone(object $object, array $withProperties = []): object {}

#[Native('reads_vm')]
function spl_object_id(object $object): int {}

#[Native('reads_vm')]
function spl_object_hash(object $object): string {}
