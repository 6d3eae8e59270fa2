<?php

// Digests, checksums, HMAC and key derivation.

const HASH_HMAC = 1;

#[Native('pure')]
function hash(string $algo, string $data, bool $binary = false, array $options = []): string {}

#[Native('pure')]
function hash_hmac(string $algo, string $data, #[\SensitiveParameter] string $key, bool $binary = false): string {}

#[Native('reads_vm', 'writes_vm', 'calls_back')]
function hash_init(string $algo, int $flags = 0, #[\SensitiveParameter] string $key = '', array $options = []): HashContext {}

#[Native('reads_vm', 'writes_vm')]
function hash_update(HashContext $context, string $data): true {}

#[Native('reads_vm', 'writes_vm')]
function hash_final(HashContext $context, bool $binary = false): string {}

#[Native('reads_vm', 'writes_vm')]
function hash_copy(HashContext $context): HashContext {}

#[Native('pure')]
function hash_algos(): array {}

#[Native('pure')]
function hash_hmac_algos(): array {}

#[Native('pure')]
function hash_pbkdf2(string $algo, #[\SensitiveParameter] string $password, string $salt, int $iterations, int $length = 0, bool $binary = false, array $options = []): string {}

#[Native('pure')]
function hash_equals(#[\SensitiveParameter, Unchecked] string $known_string, #[\SensitiveParameter, Unchecked] string $user_string): bool {}

#[Native('pure')]
function hash_hkdf(string $algo, #[\SensitiveParameter] string $key, int $length = 0, string $info = '', string $salt = ''): string {}

#[Native('pure')]
function md5(string $string, bool $binary = false): string {}

#[Native('pure')]
function sha1(string $string, bool $binary = false): string {}

#[Native('pure')]
function crc32(string $string): int {}

#[Native, NotSerializable]
final class HashContext
{
    #[Native('pure')]
    private function __construct() {}

    #[Native('reads_vm')]
    public function __debugInfo(): array {}
}
