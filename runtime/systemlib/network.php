<?php
// Internet addresses.

#[Native('pure')]
function ip2long(string $ip): int|false {}

#[Native('pure')]
function long2ip(int $ip): string {}

#[Native('pure')]
function inet_pton(string $ip): string|false {}

#[Native('pure')]
function inet_ntop(string $ip): string|false {}

#[Native('reads_external')]
function gethostname(): string|false {}
