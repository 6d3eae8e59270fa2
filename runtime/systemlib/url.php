<?php

// URLs and query strings.

const PHP_URL_SCHEME = 0;
const PHP_URL_HOST = 1;
const PHP_URL_PORT = 2;
const PHP_URL_USER = 3;
const PHP_URL_PASS = 4;
const PHP_URL_PATH = 5;
const PHP_URL_QUERY = 6;
const PHP_URL_FRAGMENT = 7;
const PHP_QUERY_RFC1738 = 1;
const PHP_QUERY_RFC3986 = 2;

#[Native('pure')]
function parse_url(string $url, int $component = -1): array|string|int|false|null {}

#[Native('pure')]
function urlencode(string $string): string {}

#[Native('pure')]
function rawurlencode(string $string): string {}

#[Native('pure')]
function urldecode(string $string): string {}

#[Native('pure')]
function rawurldecode(string $string): string {}

#[Native('reads_vm', 'calls_back')]
function http_build_query(
    object|array $data,
    string $numeric_prefix = "",
    ?string $arg_separator = null,
    int $encoding_type = PHP_QUERY_RFC1738,
): string {}

#[Native('reads_vm', 'writes_vm')]
function parse_str(string $string, &$result): void {}
