<?php

// Strings in other notations: escapes, transfer encodings and binary records.

#[Native('pure')]
function addslashes(string $string): string {}

#[Native('pure')]
function quotemeta(string $string): string {}

#[Native('pure')]
function addcslashes(string $string, string $characters): string {}

#[Native('pure')]
function stripslashes(string $string): string {}

#[Native('pure')]
function stripcslashes(string $string): string {}

#[Native('pure')]
function bin2hex(string $string): string {}

#[Native('pure')]
function hex2bin(string $string): string|false {}

#[Native('pure')]
function base64_encode(string $string): string {}

#[Native('pure')]
function base64_decode(string $string, bool $strict = false): string|false {}

#[Native('pure')]
function quoted_printable_encode(string $string): string {}

#[Native('pure')]
function quoted_printable_decode(string $string): string {}

#[Native('pure')]
function convert_uuencode(string $string): string {}

#[Native('pure')]
function convert_uudecode(string $string): string|false {}

#[Native('reads_vm', 'calls_back')]
function pack(string $format, mixed ...$values): string {}

#[Native('pure')]
function unpack(string $format, string $string, int $offset = 0): array|false {}

#[Native('reads_external', 'reads_vm', 'writes_vm')]
function uniqid(string $prefix = "", bool $more_entropy = false): string {}
