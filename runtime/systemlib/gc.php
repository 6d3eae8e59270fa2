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
