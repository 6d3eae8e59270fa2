<?php

// Random numbers. What may seed itself from the operating system reads from outside.

const MT_RAND_MT19937 = 0;

#[Deprecated(since: '8.3', message: 'as it uses a biased non-standard variant of Mt19937')]
const MT_RAND_PHP = 1;

#[Native('reads_external')]
#[Deprecated(since: '8.4', message: 'use \Random\Randomizer::getFloat() instead')]
function lcg_value(): float {}

#[Native('writes_vm', 'reads_external')]
function mt_srand(?int $seed = null, int $mode = MT_RAND_MT19937): void {}

#[Native('writes_vm', 'reads_external', as: 'mt_srand')]
function srand(?int $seed = null, int $mode = MT_RAND_MT19937): void {}

#[Native('reads_vm', 'writes_vm', 'reads_external')]
function rand(#[NoDefault] int $min = null, #[NoDefault] int $max = null): int {}

#[Native('reads_vm', 'writes_vm', 'reads_external')]
function mt_rand(#[NoDefault] int $min = null, #[NoDefault] int $max = null): int {}

#[Native('pure')]
function mt_getrandmax(): int {}

#[Native('pure', as: 'mt_getrandmax')]
function getrandmax(): int {}

#[Native('reads_external')]
function random_bytes(int $length): string {}

#[Native('reads_external')]
function random_int(int $min, int $max): int {}

#[Native('reads_vm', 'writes_vm', 'reads_external')]
function str_shuffle(string $string): string {}
