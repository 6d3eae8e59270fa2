<?php
// Internet addresses, services and protocols.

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

#[Native('reads_external')]
function getservbyname(string $service, string $protocol): int|false {}

#[Native('reads_external')]
function getservbyport(int $port, string $protocol): string|false {}

#[Native('reads_external')]
function getprotobyname(string $protocol): int|false {}

#[Native('reads_external')]
function getprotobynumber(int $protocol): string|false {}
