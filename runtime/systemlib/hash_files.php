<?php
// Digests of files and streams.

#[Native('reads_external', 'writes_external', 'calls_back')]
function md5_file(string $filename, bool $binary = false): string|false {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function sha1_file(string $filename, bool $binary = false): string|false {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function hash_file(string $algo, string $filename, bool $binary = false, array $options = []): string|false {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function hash_hmac_file(string $algo, string $filename, #[\SensitiveParameter] string $key, bool $binary = false): string|false {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function hash_update_file(HashContext $context, string $filename, $stream_context = null): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function hash_update_stream(HashContext $context, $stream, int $length = -1): int {}
