<?php
// Hashing passwords.

const CRYPT_SALT_LENGTH = 123;
const CRYPT_STD_DES = 1;
const CRYPT_EXT_DES = 1;
const CRYPT_MD5 = 1;
const CRYPT_BLOWFISH = 1;
const CRYPT_SHA256 = 1;
const CRYPT_SHA512 = 1;
const PASSWORD_DEFAULT = '2y';
const PASSWORD_BCRYPT = '2y';
const PASSWORD_BCRYPT_DEFAULT_COST = 12;

#[Native('reads_external')]
function crypt(#[\SensitiveParameter] string $string, string $salt): string {}

function password_algos(): array
{
    return [PASSWORD_BCRYPT];
}

#[Hidden]
function password_names_bcrypt(string|int|null $algo): bool
{
    return in_array($algo, [null, 0, 1, PASSWORD_BCRYPT], true);
}

function password_get_info(string $hash): array
{
    if (strlen($hash) !== 60 || !str_starts_with($hash, '$2y$')) {
        return ['algo' => null, 'algoName' => 'unknown', 'options' => []];
    }
    return ['algo' => PASSWORD_BCRYPT, 'algoName' => 'bcrypt', 'options' => ['cost' => (int) substr($hash, 4, 2)]];
}

#[Hidden]
function password_cost(array $options): int
{
    return array_key_exists('cost', $options) ? (int) $options['cost'] : PASSWORD_BCRYPT_DEFAULT_COST;
}

function password_hash(#[\SensitiveParameter] string $password, string|int|null $algo, array $options = []): string
{
    if (!password_names_bcrypt($algo)) {
        throw new ValueError('password_hash(): Argument #2 ($algo) must be a valid password hashing algorithm');
    }
    if (str_contains($password, "\0")) {
        throw new ValueError('Bcrypt password must not contain null character');
    }
    $cost = password_cost($options);
    if ($cost < 4 || $cost > 31) {
        throw new ValueError("Invalid bcrypt cost parameter specified: $cost");
    }
    if (array_key_exists('salt', $options)) {
        raise_diagnostic(
            E_WARNING,
            'password_hash(): The "salt" option has been ignored, since providing a custom salt is no longer supported',
        );
    }
    return crypt($password, sprintf('$2y$%02d$%.22s', $cost, strtr(base64_encode(random_bytes(18)), '+', '.')));
}

function password_needs_rehash(string $hash, string|int|null $algo, array $options = []): bool
{
    if (!password_names_bcrypt($algo)) {
        raise_diagnostic(E_WARNING, "password_needs_rehash(): Unknown password hashing algorithm: $algo");
        return false;
    }
    return (password_get_info($hash)['options']['cost'] ?? null) !== password_cost($options);
}

function password_verify(#[\SensitiveParameter] string $password, string $hash): bool
{
    return strlen($hash) >= 13 && hash_equals($hash, crypt($password, $hash));
}
