<?php

// The date functions. The clock and the time zone database are external.

const DATE_ATOM = 'Y-m-d\TH:i:sP';
const DATE_COOKIE = 'l, d-M-Y H:i:s T';
const DATE_ISO8601 = 'Y-m-d\TH:i:sO';
const DATE_ISO8601_EXPANDED = 'X-m-d\TH:i:sP';
const DATE_RFC822 = 'D, d M y H:i:s O';
const DATE_RFC850 = 'l, d-M-y H:i:s T';
const DATE_RFC1036 = 'D, d M y H:i:s O';
const DATE_RFC1123 = 'D, d M Y H:i:s O';
#[Deprecated(since: '8.5', message: 'as this format ignores the associated timezone and always uses GMT')]
const DATE_RFC7231 = 'D, d M Y H:i:s \G\M\T';
const DATE_RFC2822 = 'D, d M Y H:i:s O';
const DATE_RFC3339 = 'Y-m-d\TH:i:sP';
const DATE_RFC3339_EXTENDED = 'Y-m-d\TH:i:s.vP';
const DATE_RSS = 'D, d M Y H:i:s O';
const DATE_W3C = 'Y-m-d\TH:i:sP';
#[Deprecated(since: '8.4', message: 'as date_sunrise() and date_sunset() were deprecated in 8.1')]
const SUNFUNCS_RET_TIMESTAMP = 0;
#[Deprecated(since: '8.4', message: 'as date_sunrise() and date_sunset() were deprecated in 8.1')]
const SUNFUNCS_RET_STRING = 1;
#[Deprecated(since: '8.4', message: 'as date_sunrise() and date_sunset() were deprecated in 8.1')]
const SUNFUNCS_RET_DOUBLE = 2;

#[Native('reads_vm', 'reads_external')]
function strtotime(string $datetime, ?int $baseTimestamp = null): int|false {}

#[Native('reads_vm', 'reads_external')]
function date(string $format, ?int $timestamp = null): string {}

#[Native('reads_vm', 'reads_external')]
function idate(string $format, ?int $timestamp = null): int|false {}

#[Native('reads_external')]
function gmdate(string $format, ?int $timestamp = null): string {}

#[Native('reads_vm', 'reads_external')]
function mktime(
    int $hour,
    ?int $minute = null,
    ?int $second = null,
    ?int $month = null,
    ?int $day = null,
    ?int $year = null,
): int|false {}

#[Native('reads_external')]
function gmmktime(
    int $hour,
    ?int $minute = null,
    ?int $second = null,
    ?int $month = null,
    ?int $day = null,
    ?int $year = null,
): int|false {}

#[Native('pure')]
function checkdate(int $month, int $day, int $year): bool {}

#[Native('reads_vm', 'reads_external')]
#[Deprecated(since: '8.1', message: 'use IntlDateFormatter::format() instead')]
function strftime(string $format, ?int $timestamp = null): string|false {}

#[Native('reads_vm', 'reads_external')]
#[Deprecated(since: '8.1', message: 'use IntlDateFormatter::format() instead')]
function gmstrftime(string $format, ?int $timestamp = null): string|false {}

#[Native('reads_vm', 'reads_external')]
function localtime(?int $timestamp = null, bool $associative = false): array {}

#[Native('reads_vm', 'reads_external')]
function getdate(?int $timestamp = null): array {}

#[Native('reads_vm', 'writes_vm', 'reads_external')]
function date_create(string $datetime = 'now', ?DateTimeZone $timezone = null): DateTime|false {}

#[Native('reads_vm', 'writes_vm', 'reads_external')]
function date_create_immutable(string $datetime = 'now', ?DateTimeZone $timezone = null): DateTimeImmutable|false {}

#[Native('reads_vm', 'writes_vm', 'reads_external')]
function date_create_from_format(string $format, string $datetime, ?DateTimeZone $timezone = null): DateTime|false {}

#[Native('reads_vm', 'writes_vm', 'reads_external')]
function date_create_immutable_from_format(
    string $format,
    string $datetime,
    ?DateTimeZone $timezone = null,
): DateTimeImmutable|false {}

#[Native('reads_external')]
function date_parse(string $datetime): array {}

#[Native('reads_external')]
function date_parse_from_format(string $format, string $datetime): array {}

#[Native('reads_vm')]
function date_get_last_errors(): array|false {}

#[Native('reads_vm')]
function date_format(DateTimeInterface $object, string $format): string {}

#[Native('reads_vm', 'writes_vm', 'reads_external')]
function date_modify(DateTime $object, string $modifier): DateTime|false {}

#[Native('reads_vm', 'writes_vm')]
function date_add(DateTime $object, DateInterval $interval): DateTime {}

#[Native('reads_vm', 'writes_vm')]
function date_sub(DateTime $object, DateInterval $interval): DateTime {}

#[Native('reads_vm', 'writes_vm')]
function date_timezone_get(DateTimeInterface $object): DateTimeZone|false {}

#[Native('reads_vm', 'writes_vm')]
function date_timezone_set(DateTime $object, DateTimeZone $timezone): DateTime {}

#[Native('reads_vm')]
function date_offset_get(DateTimeInterface $object): int {}

#[Native('reads_vm', 'writes_vm')]
function date_diff(
    DateTimeInterface $baseObject,
    DateTimeInterface $targetObject,
    bool $absolute = false,
): DateInterval {}

#[Native('reads_vm', 'writes_vm')]
function date_time_set(DateTime $object, int $hour, int $minute, int $second = 0, int $microsecond = 0): DateTime {}

#[Native('reads_vm', 'writes_vm')]
function date_date_set(DateTime $object, int $year, int $month, int $day): DateTime {}

#[Native('reads_vm', 'writes_vm')]
function date_isodate_set(DateTime $object, int $year, int $week, int $dayOfWeek = 1): DateTime {}

#[Native('reads_vm', 'writes_vm')]
function date_timestamp_set(DateTime $object, int $timestamp): DateTime {}

#[Native('reads_vm')]
function date_timestamp_get(DateTimeInterface $object): int {}

#[Native('reads_vm', 'writes_vm', 'reads_external')]
function timezone_open(string $timezone): DateTimeZone|false {}

#[Native('reads_vm')]
function timezone_name_get(DateTimeZone $object): string {}

#[Native('reads_external')]
function timezone_name_from_abbr(string $abbr, int $utcOffset = -1, int $isDST = -1): string|false {}

#[Native('reads_vm')]
function timezone_offset_get(DateTimeZone $object, DateTimeInterface $datetime): int {}

#[Native('reads_vm')]
function timezone_transitions_get(
    DateTimeZone $object,
    int $timestampBegin = PHP_INT_MIN,
    int $timestampEnd = 2147483647,
): array|false {}

#[Native('reads_vm', 'reads_external')]
function timezone_location_get(DateTimeZone $object): array|false {}

#[Native('reads_external')]
function timezone_identifiers_list(int $timezoneGroup = DateTimeZone::ALL, ?string $countryCode = null): array {}

#[Native('reads_external')]
function timezone_abbreviations_list(): array {}

#[Native('reads_external')]
function timezone_version_get(): string {}

#[Native('reads_vm', 'writes_vm', 'reads_external')]
function date_interval_create_from_date_string(string $datetime): DateInterval|false {}

#[Native('reads_vm')]
function date_interval_format(DateInterval $object, string $format): string {}

#[Native('reads_vm', 'writes_vm', 'reads_external')]
function date_default_timezone_set(string $timezoneId): bool {}

#[Native('reads_vm')]
function date_default_timezone_get(): string {}

#[Native('reads_vm', 'reads_external')]
#[Deprecated(since: '8.1', message: 'use date_sun_info() instead')]
function date_sunrise(
    int $timestamp,
    int $returnFormat = 1,
    ?float $latitude = null,
    ?float $longitude = null,
    ?float $zenith = null,
    ?float $utcOffset = null,
): string|int|float|false {}

#[Native('reads_vm', 'reads_external')]
#[Deprecated(since: '8.1', message: 'use date_sun_info() instead')]
function date_sunset(
    int $timestamp,
    int $returnFormat = 1,
    ?float $latitude = null,
    ?float $longitude = null,
    ?float $zenith = null,
    ?float $utcOffset = null,
): string|int|float|false {}

#[Native('reads_vm', 'reads_external')]
function date_sun_info(int $timestamp, float $latitude, float $longitude): array {}
