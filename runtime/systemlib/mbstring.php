<?php

// Text in multibyte encodings.

const MB_CASE_UPPER = 0;
const MB_CASE_LOWER = 1;
const MB_CASE_TITLE = 2;
const MB_CASE_FOLD = 3;
const MB_CASE_UPPER_SIMPLE = 4;
const MB_CASE_LOWER_SIMPLE = 5;
const MB_CASE_TITLE_SIMPLE = 6;
const MB_CASE_FOLD_SIMPLE = 7;

#[Native('reads_vm', 'writes_vm')]
function mb_internal_encoding(?string $encoding = null): string|bool {}

#[Native('reads_vm', 'writes_vm')]
function mb_http_output(?string $encoding = null): string|bool {}

#[Native('reads_vm', 'writes_vm', 'calls_back')]
function mb_detect_order(array|string|null $encoding = null): array|bool {}

#[Native('reads_vm', 'writes_vm')]
function mb_substitute_character(string|int|null $substitute_character = null): string|int|bool {}

#[Native('pure')]
function mb_preferred_mime_name(string $encoding): string|false {}

#[Native('reads_vm')]
function mb_str_split(string $string, int $length = 1, ?string $encoding = null): array {}

#[Native('reads_vm')]
function mb_strlen(string $string, ?string $encoding = null): int {}

#[Native('reads_vm')]
function mb_strpos(string $haystack, string $needle, int $offset = 0, ?string $encoding = null): int|false {}

#[Native('reads_vm')]
function mb_strrpos(string $haystack, string $needle, int $offset = 0, ?string $encoding = null): int|false {}

#[Native('reads_vm')]
function mb_stripos(string $haystack, string $needle, int $offset = 0, ?string $encoding = null): int|false {}

#[Native('reads_vm')]
function mb_strripos(string $haystack, string $needle, int $offset = 0, ?string $encoding = null): int|false {}

#[Native('reads_vm')]
function mb_strstr(string $haystack, string $needle, bool $before_needle = false, ?string $encoding = null): string|false {}

#[Native('reads_vm')]
function mb_strrchr(string $haystack, string $needle, bool $before_needle = false, ?string $encoding = null): string|false {}

#[Native('reads_vm')]
function mb_stristr(string $haystack, string $needle, bool $before_needle = false, ?string $encoding = null): string|false {}

#[Native('reads_vm')]
function mb_strrichr(string $haystack, string $needle, bool $before_needle = false, ?string $encoding = null): string|false {}

#[Native('reads_vm')]
function mb_substr_count(string $haystack, string $needle, ?string $encoding = null): int {}

#[Native('reads_vm')]
function mb_substr(string $string, int $start, ?int $length = null, ?string $encoding = null): string {}

#[Native('reads_vm')]
function mb_strcut(string $string, int $start, ?int $length = null, ?string $encoding = null): string {}

#[Native('reads_vm')]
function mb_strwidth(string $string, ?string $encoding = null): int {}

#[Native('reads_vm')]
function mb_strimwidth(string $string, int $start, int $width, string $trim_marker = '', ?string $encoding = null): string {}

#[Native('reads_vm', 'writes_vm', 'calls_back')]
function mb_convert_encoding(array|string $string, string $to_encoding, array|string|null $from_encoding = null): array|string|false {}

#[Native('reads_vm')]
function mb_convert_case(string $string, int $mode, ?string $encoding = null): string {}

#[Native('reads_vm')]
function mb_strtoupper(string $string, ?string $encoding = null): string {}

#[Native('reads_vm')]
function mb_strtolower(string $string, ?string $encoding = null): string {}

#[Native('reads_vm')]
function mb_ucfirst(string $string, ?string $encoding = null): string {}

#[Native('reads_vm')]
function mb_lcfirst(string $string, ?string $encoding = null): string {}

#[Native('reads_vm')]
function mb_trim(string $string, ?string $characters = null, ?string $encoding = null): string {}

#[Native('reads_vm')]
function mb_ltrim(string $string, ?string $characters = null, ?string $encoding = null): string {}

#[Native('reads_vm')]
function mb_rtrim(string $string, ?string $characters = null, ?string $encoding = null): string {}

#[Native('reads_vm', 'calls_back')]
function mb_detect_encoding(string $string, array|string|null $encodings = null, bool $strict = false): string|false {}

#[Native('pure')]
function mb_list_encodings(): array {}

#[Native('pure')]
function mb_encoding_aliases(string $encoding): array {}

#[Native('reads_vm')]
function mb_check_encoding(array|string|null $value = null, ?string $encoding = null): bool {}

#[Native('reads_vm', 'writes_vm')]
function mb_scrub(string $string, ?string $encoding = null): string {}

#[Native('reads_vm')]
function mb_ord(string $string, ?string $encoding = null): int|false {}

#[Native('reads_vm')]
function mb_chr(int $codepoint, ?string $encoding = null): string|false {}

#[Native('reads_vm')]
function mb_str_pad(string $string, int $length, string $pad_string = ' ', int $pad_type = STR_PAD_RIGHT, ?string $encoding = null): string {}

#[Native('reads_vm'), Hidden]
function mb_substitution_count(): int {}

#[Native('pure'), Hidden]
function mb_canonical_name(string $encoding): ?string {}

#[Native('reads_vm')]
function mb_convert_kana(string $string, string $mode = 'KV', ?string $encoding = null): string {}

#[Native('reads_vm', 'writes_vm', 'calls_back')]
function mb_convert_variables(string $to_encoding, array|string $from_encoding, mixed &$var, mixed &...$vars): string|false {}

#[Native('reads_vm')]
function mb_encode_numericentity(string $string, array $map, ?string $encoding = null, bool $hex = false): string {}

#[Native('reads_vm')]
function mb_decode_numericentity(string $string, array $map, ?string $encoding = null): string {}
