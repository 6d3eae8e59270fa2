<?php

// Searching, comparing, cutting, replacing and formatting strings.

const STR_PAD_LEFT = 0;
const STR_PAD_RIGHT = 1;
const STR_PAD_BOTH = 2;
const PATHINFO_DIRNAME = 1;
const PATHINFO_BASENAME = 2;
const PATHINFO_EXTENSION = 4;
const PATHINFO_FILENAME = 8;
const PATHINFO_ALL = 15;

#[Native('pure')]
function strlen(string $string): int {}

#[Native('pure')]
function ord(string $character): int {}

#[Native('pure')]
function chr(int $codepoint): string {}

#[Native('pure')]
function substr(string $string, int $offset, ?int $length = null): string {}

#[Native('pure')]
function trim(string $string, string $characters = " \n\r\t\v\x00"): string {}

#[Native('pure')]
function ltrim(string $string, string $characters = " \n\r\t\v\x00"): string {}

#[Native('pure')]
function rtrim(string $string, string $characters = " \n\r\t\v\x00"): string {}

#[Native('pure', as: 'rtrim')]
function chop(string $string, string $characters = " \n\r\t\v\x00"): string {}

#[Native('pure')]
function strtolower(string $string): string {}

#[Native('pure')]
function strtoupper(string $string): string {}

#[Native('pure')]
function ucfirst(string $string): string {}

#[Native('pure')]
function lcfirst(string $string): string {}

#[Native('pure')]
function ucwords(string $string, string $separators = " \t\r\n\f\v"): string {}

#[Native('pure')]
function strrev(string $string): string {}

#[Native('pure')]
function str_rot13(string $string): string {}

#[Native('pure')]
function str_repeat(string $string, int $times): string {}

#[Native('pure')]
function str_pad(string $string, int $length, string $pad_string = " ", int $pad_type = STR_PAD_RIGHT): string {}

#[Native('pure')]
function strpos(string $haystack, string $needle, int $offset = 0): int|false {}

#[Native('pure')]
function stripos(string $haystack, string $needle, int $offset = 0): int|false {}

#[Native('pure')]
function strrpos(string $haystack, string $needle, int $offset = 0): int|false {}

#[Native('pure')]
function strripos(string $haystack, string $needle, int $offset = 0): int|false {}

#[Native('pure')]
function strstr(string $haystack, string $needle, bool $before_needle = false): string|false {}

#[Native('pure', as: 'strstr')]
function strchr(string $haystack, string $needle, bool $before_needle = false): string|false {}

#[Native('pure')]
function stristr(string $haystack, string $needle, bool $before_needle = false): string|false {}

#[Native('pure')]
function strrchr(string $haystack, string $needle, bool $before_needle = false): string|false {}

#[Native('pure')]
function strpbrk(string $string, string $characters): string|false {}

#[Native('pure')]
function str_contains(string $haystack, string $needle): bool {}

#[Native('pure')]
function str_starts_with(string $haystack, string $needle): bool {}

#[Native('pure')]
function str_ends_with(string $haystack, string $needle): bool {}

#[Native('pure')]
function substr_count(string $haystack, string $needle, int $offset = 0, ?int $length = null): int {}

#[Native('pure')]
function strspn(string $string, string $characters, int $offset = 0, ?int $length = null): int {}

#[Native('pure')]
function strcspn(string $string, string $characters, int $offset = 0, ?int $length = null): int {}

#[Native('pure')]
function strcmp(string $string1, string $string2): int {}

#[Native('pure')]
function strcasecmp(string $string1, string $string2): int {}

#[Native('pure')]
function strncmp(string $string1, string $string2, int $length): int {}

#[Native('pure')]
function strncasecmp(string $string1, string $string2, int $length): int {}

#[Native('pure')]
function substr_compare(
    string $haystack,
    string $needle,
    int $offset,
    ?int $length = null,
    bool $case_insensitive = false,
): int {}

#[Native('pure')]
function strnatcmp(string $string1, string $string2): int {}

#[Native('pure')]
function strnatcasecmp(string $string1, string $string2): int {}

#[Native('pure')]
function levenshtein(
    string $string1,
    string $string2,
    int $insertion_cost = 1,
    int $replacement_cost = 1,
    int $deletion_cost = 1,
): int {}

#[Native('writes_vm')]
function similar_text(string $string1, string $string2, &$percent = null): int {}

#[Native('pure')]
function soundex(string $string): string {}

#[Native('pure')]
function metaphone(string $string, int $max_phonemes = 0): string {}

#[Native('pure')]
function str_increment(string $string): string {}

#[Native('pure')]
function str_decrement(string $string): string {}

#[Native('pure')]
function explode(string $separator, string $string, int $limit = PHP_INT_MAX): array {}

#[Native('reads_vm', 'calls_back')]
function implode(array|string $separator, ?array $array = null): string {}

#[Native('reads_vm', 'calls_back', as: 'implode')]
function join(array|string $separator, ?array $array = null): string {}

#[Native('pure')]
function str_split(string $string, int $length = 1): array {}

#[Native('pure')]
function chunk_split(string $string, int $length = 76, string $separator = "\r\n"): string {}

#[Native('reads_vm', 'writes_vm')]
function strtok(string $string, ?string $token = null): string|false {}

#[Native('reads_vm', 'writes_vm', 'calls_back')]
function str_replace(
    array|string $search,
    array|string $replace,
    array|string $subject,
    &$count = null,
): array|string {}

#[Native('reads_vm', 'writes_vm', 'calls_back')]
function str_ireplace(
    array|string $search,
    array|string $replace,
    array|string $subject,
    &$count = null,
): array|string {}

#[Native('reads_vm', 'calls_back')]
function substr_replace(
    array|string $string,
    array|string $replace,
    array|int $offset,
    array|int|null $length = null,
): array|string {}

#[Native('reads_vm', 'calls_back')]
function strtr(string $string, #[Unchecked] array|string $from, ?string $to = null): string {}

#[Native('pure')]
function wordwrap(string $string, int $width = 75, string $break = "\n", bool $cut_long_words = false): string {}

#[Native('pure')]
function nl2br(string $string, bool $use_xhtml = true): string {}

#[Native('pure')]
function count_chars(string $string, int $mode = 0): array|string {}

#[Native('reads_vm')]
function str_word_count(string $string, int $format = 0, ?string $characters = null): array|int {}

#[Native('pure')]
function hebrev(string $string, int $max_chars_per_line = 0): string {}

#[Native('reads_vm', 'calls_back')]
function sprintf(string $format, mixed ...$values): string {}

#[Native('reads_vm', 'calls_back')]
function vsprintf(string $format, array $values): string {}

#[Native('reads_vm', 'writes_external', 'calls_back')]
function printf(string $format, mixed ...$values): int {}

#[Native('reads_vm', 'writes_external', 'calls_back')]
function vprintf(string $format, array $values): int {}

// PHP declares a float, but keeps every digit of an int.
#[Native('pure')]
function number_format(
    int|float $num,
    int $decimals = 0,
    ?string $decimal_separator = ".",
    ?string $thousands_separator = ",",
): string {}

#[Native('writes_vm')]
function sscanf(string $string, string $format, mixed &...$vars): array|int|null {}

#[Native('pure')]
function str_getcsv(string $string, string $separator = ",", string $enclosure = "\"", string $escape = "\\"): array {}

#[Native('pure')]
function basename(string $path, string $suffix = ""): string {}

#[Native('pure')]
function dirname(string $path, int $levels = 1): string {}

#[Native('pure')]
function pathinfo(string $path, int $flags = PATHINFO_ALL): array|string {}

#[Native('pure')]
function version_compare(string $version1, string $version2, ?string $operator = null): int|bool {}
