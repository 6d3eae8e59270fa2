<?php

// Running through an iterable.

#[Native('reads_vm', 'calls_back')]
function iterator_to_array(Traversable|array $iterator, bool $preserve_keys = true): array {}

#[Native('reads_vm', 'calls_back')]
function iterator_count(Traversable|array $iterator): int {}

#[Native('reads_vm', 'calls_back')]
function iterator_apply(Traversable $iterator, callable $callback, ?array $args = null): int {}
