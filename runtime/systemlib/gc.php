<?php

// The cycle collector.

#[Native('reads_vm', 'writes_vm', 'calls_back')]
function gc_collect_cycles(): int {}

#[Native('writes_vm')]
function gc_enable(): void {}

#[Native('writes_vm')]
function gc_disable(): void {}

#[Native('reads_vm')]
function gc_enabled(): bool {}

#[Native('writes_vm')]
function gc_mem_caches(): int {}

#[Native('reads_vm', 'reads_external')]
function gc_status(): array {}

// It runs no PHP code, but only a builtin that calls back may take the named arguments `format` and `depth`.
#[Native('reads_external', 'calls_back')]
function kiln_heap_graph(mixed ...$values): string {}
