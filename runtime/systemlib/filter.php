<?php

// Validating and sanitizing values.

namespace {
    const FILTER_FLAG_NONE = 0;
    const FILTER_REQUIRE_SCALAR = 33554432;
    const FILTER_REQUIRE_ARRAY = 16777216;
    const FILTER_FORCE_ARRAY = 67108864;
    const FILTER_NULL_ON_FAILURE = 134217728;
    const FILTER_THROW_ON_FAILURE = 268435456;
    const FILTER_VALIDATE_INT = 257;
    const FILTER_VALIDATE_BOOLEAN = 258;
    const FILTER_VALIDATE_BOOL = 258;
    const FILTER_VALIDATE_FLOAT = 259;
    const FILTER_VALIDATE_REGEXP = 272;
    const FILTER_VALIDATE_DOMAIN = 277;
    const FILTER_VALIDATE_URL = 273;
    const FILTER_VALIDATE_EMAIL = 274;
    const FILTER_VALIDATE_IP = 275;
    const FILTER_VALIDATE_MAC = 276;
    const FILTER_DEFAULT = 516;
    const FILTER_UNSAFE_RAW = 516;
    const FILTER_SANITIZE_ENCODED = 514;
    const FILTER_SANITIZE_SPECIAL_CHARS = 515;
    const FILTER_SANITIZE_FULL_SPECIAL_CHARS = 522;
    const FILTER_SANITIZE_EMAIL = 517;
    const FILTER_SANITIZE_URL = 518;
    const FILTER_SANITIZE_NUMBER_INT = 519;
    const FILTER_SANITIZE_NUMBER_FLOAT = 520;
    const FILTER_SANITIZE_ADD_SLASHES = 523;
    const FILTER_CALLBACK = 1024;
    const FILTER_FLAG_ALLOW_OCTAL = 1;
    const FILTER_FLAG_ALLOW_HEX = 2;
    const FILTER_FLAG_STRIP_LOW = 4;
    const FILTER_FLAG_STRIP_HIGH = 8;
    const FILTER_FLAG_STRIP_BACKTICK = 512;
    const FILTER_FLAG_ENCODE_LOW = 16;
    const FILTER_FLAG_ENCODE_HIGH = 32;
    const FILTER_FLAG_ENCODE_AMP = 64;
    const FILTER_FLAG_NO_ENCODE_QUOTES = 128;
    const FILTER_FLAG_EMPTY_STRING_NULL = 256;
    const FILTER_FLAG_ALLOW_FRACTION = 4096;
    const FILTER_FLAG_ALLOW_THOUSAND = 8192;
    const FILTER_FLAG_ALLOW_SCIENTIFIC = 16384;
    const FILTER_FLAG_PATH_REQUIRED = 262144;
    const FILTER_FLAG_QUERY_REQUIRED = 524288;
    const FILTER_FLAG_IPV4 = 1048576;
    const FILTER_FLAG_IPV6 = 2097152;
    const FILTER_FLAG_NO_RES_RANGE = 4194304;
    const FILTER_FLAG_NO_PRIV_RANGE = 8388608;
    const FILTER_FLAG_GLOBAL_RANGE = 536870912;
    const FILTER_FLAG_HOSTNAME = 1048576;
    const FILTER_FLAG_EMAIL_UNICODE = 1048576;

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    function filter_var(mixed $value, int $filter = FILTER_DEFAULT, array|int $options = 0): mixed {}

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    function filter_var_array(array $array, array|int $options = FILTER_DEFAULT, bool $add_empty = true): array|false|null {}

    #[Native('pure')]
    function filter_list(): array {}

    #[Native('pure')]
    function filter_id(string $name): int|false {}
}

namespace Filter {
    class FilterException extends \Exception {}

    class FilterFailedException extends FilterException {}
}
