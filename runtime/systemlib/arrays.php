<?php

// Searching, reshaping, sorting and comparing arrays.

const SORT_ASC = 4;
const SORT_DESC = 3;
const SORT_REGULAR = 0;
const SORT_NUMERIC = 1;
const SORT_STRING = 2;
const SORT_LOCALE_STRING = 5;
const SORT_NATURAL = 6;
const SORT_FLAG_CASE = 8;
const CASE_LOWER = 0;
const CASE_UPPER = 1;
const COUNT_NORMAL = 0;
const COUNT_RECURSIVE = 1;
const ARRAY_FILTER_USE_BOTH = 1;
const ARRAY_FILTER_USE_KEY = 2;

#[Native('reads_vm')]
function krsort(array &$array, int $flags = SORT_REGULAR): true {}

#[Native('reads_vm')]
function ksort(array &$array, int $flags = SORT_REGULAR): true {}

#[Native('calls_back')]
function count(Countable|array $value, int $mode = COUNT_NORMAL): int {}

#[Native('calls_back', as: 'count')]
function sizeof(Countable|array $value, int $mode = COUNT_NORMAL): int {}

#[Native('calls_back')]
function natsort(array &$array): true {}

#[Native('calls_back')]
function natcasesort(array &$array): true {}

#[Native('reads_vm', 'calls_back')]
function asort(array &$array, int $flags = SORT_REGULAR): true {}

#[Native('reads_vm', 'calls_back')]
function arsort(array &$array, int $flags = SORT_REGULAR): true {}

#[Native('reads_vm', 'calls_back')]
function sort(array &$array, int $flags = SORT_REGULAR): true {}

#[Native('reads_vm', 'calls_back')]
function rsort(array &$array, int $flags = SORT_REGULAR): true {}

#[Native('reads_vm', 'calls_back')]
function usort(array &$array, #[Unchecked] callable $callback): true {}

#[Native('reads_vm', 'calls_back')]
function uasort(array &$array, #[Unchecked] callable $callback): true {}

#[Native('reads_vm', 'calls_back')]
function uksort(array &$array, #[Unchecked] callable $callback): true {}

#[Native('calls_back')]
function end(object|array &$array): mixed {}

#[Native('calls_back')]
function prev(object|array &$array): mixed {}

#[Native('calls_back')]
function next(object|array &$array): mixed {}

#[Native('calls_back')]
function reset(object|array &$array): mixed {}

#[Native('calls_back')]
function current(object|array $array): mixed {}

#[Native('calls_back', as: 'current')]
function pos(object|array $array): mixed {}

#[Native('calls_back')]
function key(object|array $array): string|int|null {}

#[Native('calls_back')]
function min(mixed $value, mixed ...$values): mixed {}

#[Native('calls_back')]
function max(mixed $value, mixed ...$values): mixed {}

#[Native('reads_vm', 'calls_back')]
function array_walk(
    #[Unchecked] object|array &$array,
    #[Unchecked] callable $callback,
    #[NoDefault] mixed $arg = null,
): true {}

#[Native('reads_vm', 'calls_back')]
function array_walk_recursive(
    #[Unchecked] object|array &$array,
    #[Unchecked] callable $callback,
    #[NoDefault] mixed $arg = null,
): true {}

#[Native('calls_back')]
function in_array(mixed $needle, array $haystack, bool $strict = false): bool {}

#[Native('calls_back')]
function array_search(mixed $needle, array $haystack, bool $strict = false): string|int|false {}

#[Native('pure')]
function array_fill(int $start_index, int $count, mixed $value): array {}

#[Native('calls_back')]
function array_fill_keys(array $keys, mixed $value): array {}

#[Native('pure')]
function range(string|int|float $start, string|int|float $end, int|float $step = 1): array {}

#[Native('reads_vm', 'writes_vm', 'reads_external')]
function shuffle(array &$array): true {}

#[Native('pure')]
function array_pop(array &$array): mixed {}

#[Native('pure')]
function array_push(array &$array, mixed ...$values): int {}

#[Native('pure')]
function array_shift(array &$array): mixed {}

#[Native('pure')]
function array_unshift(array &$array, mixed ...$values): int {}

#[Native('calls_back')]
function array_splice(array &$array, int $offset, ?int $length = null, mixed $replacement = []): array {}

#[Native('pure')]
function array_slice(array $array, int $offset, ?int $length = null, bool $preserve_keys = false): array {}

#[Native('pure')]
function array_merge(array ...$arrays): array {}

#[Native('calls_back')]
function array_merge_recursive(array ...$arrays): array {}

#[Native('pure')]
function array_replace(array $array, array ...$replacements): array {}

#[Native('pure')]
function array_replace_recursive(array $array, array ...$replacements): array {}

#[Native('calls_back')]
function array_keys(array $array, #[NoDefault] mixed $filter_value = null, bool $strict = false): array {}

#[Native('pure')]
function array_key_first(array $array): string|int|null {}

#[Native('pure')]
function array_key_last(array $array): string|int|null {}

#[Native('pure')]
function array_first(array $array): mixed {}

#[Native('pure')]
function array_last(array $array): mixed {}

#[Native('pure')]
function array_values(array $array): array {}

#[Native('pure')]
function array_count_values(array $array): array {}

#[Native('calls_back')]
function array_column(array $array, string|int|null $column_key, string|int|null $index_key = null): array {}

#[Native('pure')]
function array_reverse(array $array, bool $preserve_keys = false): array {}

#[Native('pure')]
function array_pad(array $array, int $length, mixed $value): array {}

#[Native('pure')]
function array_flip(array $array): array {}

#[Native('pure')]
function array_change_key_case(array $array, int $case = CASE_LOWER): array {}

#[Native('reads_vm', 'calls_back')]
function array_unique(array $array, int $flags = SORT_STRING): array {}

#[Native('pure')]
function array_intersect_key(array $array, array ...$arrays): array {}

#[Native('reads_vm', 'calls_back')]
function array_intersect_ukey(#[Unchecked] array $array, ...$rest): array {}

#[Native('calls_back')]
function array_intersect(array $array, array ...$arrays): array {}

#[Native('reads_vm', 'calls_back')]
function array_uintersect(#[Unchecked] array $array, ...$rest): array {}

#[Native('calls_back')]
function array_intersect_assoc(array $array, array ...$arrays): array {}

#[Native('reads_vm', 'calls_back')]
function array_uintersect_assoc(#[Unchecked] array $array, ...$rest): array {}

#[Native('reads_vm', 'calls_back')]
function array_intersect_uassoc(#[Unchecked] array $array, ...$rest): array {}

#[Native('reads_vm', 'calls_back')]
function array_uintersect_uassoc(#[Unchecked] array $array, ...$rest): array {}

#[Native('pure')]
function array_diff_key(array $array, array ...$arrays): array {}

#[Native('reads_vm', 'calls_back')]
function array_diff_ukey(#[Unchecked] array $array, ...$rest): array {}

#[Native('calls_back')]
function array_diff(array $array, array ...$arrays): array {}

#[Native('reads_vm', 'calls_back')]
function array_udiff(#[Unchecked] array $array, ...$rest): array {}

#[Native('calls_back')]
function array_diff_assoc(array $array, array ...$arrays): array {}

#[Native('reads_vm', 'calls_back')]
function array_diff_uassoc(#[Unchecked] array $array, ...$rest): array {}

#[Native('reads_vm', 'calls_back')]
function array_udiff_assoc(#[Unchecked] array $array, ...$rest): array {}

#[Native('reads_vm', 'calls_back')]
function array_udiff_uassoc(#[Unchecked] array $array, ...$rest): array {}

#[Native('reads_vm', 'calls_back')]
function array_multisort(#[PreferRef] &$array, #[PreferRef] &...$rest): true {}

#[Native('reads_vm', 'writes_vm', 'reads_external')]
function array_rand(array $array, int $num = 1): array|string|int {}

#[Native('pure')]
function array_sum(array $array): int|float {}

#[Native('pure')]
function array_product(array $array): int|float {}

#[Native('reads_vm', 'calls_back')]
function array_reduce(array $array, #[Unchecked] callable $callback, mixed $initial = null): mixed {}

#[Native('reads_vm', 'calls_back')]
function array_filter(array $array, #[Unchecked] ?callable $callback = null, int $mode = 0): array {}

#[Native('reads_vm', 'calls_back')]
function array_find(array $array, #[Unchecked] callable $callback): mixed {}

#[Native('reads_vm', 'calls_back')]
function array_find_key(array $array, #[Unchecked] callable $callback): mixed {}

#[Native('reads_vm', 'calls_back')]
function array_any(array $array, #[Unchecked] callable $callback): bool {}

#[Native('reads_vm', 'calls_back')]
function array_all(array $array, #[Unchecked] callable $callback): bool {}

#[Native('reads_vm', 'calls_back')]
function array_map(#[Unchecked] ?callable $callback, #[Unchecked] array $array, #[Unchecked] array ...$arrays): array {}

#[Native('pure')]
function array_key_exists($key, array $array): bool {}

#[Native('pure', as: 'array_key_exists')]
function key_exists($key, array $array): bool {}

#[Native('pure')]
function array_chunk(array $array, int $length, bool $preserve_keys = false): array {}

#[Native('calls_back')]
function array_combine(array $keys, array $values): array {}

#[Native('pure')]
function array_is_list(array $array): bool {}
