<?php

// The date classes. A method shares its C with the function that does the same, or with DateTime's method.

interface DateTimeInterface
{
    public const string ATOM = 'Y-m-d\TH:i:sP';
    public const string COOKIE = 'l, d-M-Y H:i:s T';
    public const string ISO8601 = 'Y-m-d\TH:i:sO';
    public const string ISO8601_EXPANDED = 'X-m-d\TH:i:sP';
    public const string RFC822 = 'D, d M y H:i:s O';
    public const string RFC850 = 'l, d-M-y H:i:s T';
    public const string RFC1036 = 'D, d M y H:i:s O';
    public const string RFC1123 = 'D, d M Y H:i:s O';
    #[Deprecated(since: '8.5', message: 'as this format ignores the associated timezone and always uses GMT')]
    public const string RFC7231 = 'D, d M Y H:i:s \G\M\T';
    public const string RFC2822 = 'D, d M Y H:i:s O';
    public const string RFC3339 = 'Y-m-d\TH:i:sP';
    public const string RFC3339_EXTENDED = 'Y-m-d\TH:i:s.vP';
    public const string RSS = 'D, d M Y H:i:s O';
    public const string W3C = 'Y-m-d\TH:i:sP';

    #[Tentative]
    public function format(string $format): string;

    #[Tentative]
    public function getTimezone(): DateTimeZone|false;

    #[Tentative]
    public function getOffset(): int;

    #[Tentative]
    public function getTimestamp(): int;

    public function getMicrosecond(): int;

    #[Tentative]
    public function diff(DateTimeInterface $targetObject, bool $absolute = false): DateInterval;

    #[Tentative]
    #[Deprecated(
        since: '8.5',
        message: 'this method is obsolete, as serialization hooks are provided by __unserialize() and __serialize()',
    )]
    public function __wakeup(): void;

    public function __serialize(): array;

    public function __unserialize(array $data): void;
}

#[Native]
class DateTime implements DateTimeInterface
{
    #[Native('reads_vm', 'writes_vm', 'reads_external')]
    public function __construct(string $datetime = 'now', ?DateTimeZone $timezone = null) {}

    #[Native('reads_vm', 'writes_vm')]
    public function __serialize(): array {}

    #[Native('reads_vm', 'writes_vm', 'reads_external', 'calls_back')]
    public function __unserialize(array $data): void {}

    #[Native('reads_vm', 'writes_vm', 'reads_external', 'calls_back'), Tentative]
    #[Deprecated(
        since: '8.5',
        message: 'this method is obsolete, as serialization hooks are provided by __unserialize() and __serialize()',
    )]
    public function __wakeup(): void {}

    #[Native('reads_vm', 'writes_vm', 'reads_external', 'calls_back'), Tentative]
    public static function __set_state(array $array): DateTime {}

    #[Native('reads_vm', 'writes_vm', as: 'DateTime::createFromInterface'), Tentative]
    public static function createFromImmutable(DateTimeImmutable $object): static {}

    #[Native('reads_vm', 'writes_vm')]
    public static function createFromInterface(DateTimeInterface $object): DateTime {}

    #[Native('reads_vm', 'writes_vm', 'reads_external', as: 'date_create_from_format'), Tentative]
    public static function createFromFormat(
        string $format,
        string $datetime,
        ?DateTimeZone $timezone = null,
    ): DateTime|false {}

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public static function createFromTimestamp(int|float $timestamp): static {}

    #[Native('reads_vm', as: 'date_get_last_errors'), Tentative]
    public static function getLastErrors(): array|false {}

    #[Native('reads_vm', as: 'date_format'), Tentative]
    public function format(string $format): string {}

    #[Native('reads_vm', 'writes_vm', 'reads_external', as: 'date_modify'), Tentative]
    public function modify(string $modifier): DateTime {}

    #[Native('reads_vm', 'writes_vm', as: 'date_add'), Tentative]
    public function add(DateInterval $interval): DateTime {}

    #[Native('reads_vm', 'writes_vm', as: 'date_sub'), Tentative]
    public function sub(DateInterval $interval): DateTime {}

    #[Native('reads_vm', 'writes_vm', as: 'date_timezone_get'), Tentative]
    public function getTimezone(): DateTimeZone|false {}

    #[Native('reads_vm', 'writes_vm', as: 'date_timezone_set'), Tentative]
    public function setTimezone(DateTimeZone $timezone): DateTime {}

    #[Native('reads_vm', as: 'date_offset_get'), Tentative]
    public function getOffset(): int {}

    #[Native('reads_vm')]
    public function getMicrosecond(): int {}

    #[Native('reads_vm', 'writes_vm', as: 'date_time_set'), Tentative]
    public function setTime(int $hour, int $minute, int $second = 0, int $microsecond = 0): DateTime {}

    #[Native('reads_vm', 'writes_vm', as: 'date_date_set'), Tentative]
    public function setDate(int $year, int $month, int $day): DateTime {}

    #[Native('reads_vm', 'writes_vm', as: 'date_isodate_set'), Tentative]
    public function setISODate(int $year, int $week, int $dayOfWeek = 1): DateTime {}

    #[Native('reads_vm', 'writes_vm', as: 'date_timestamp_set'), Tentative]
    public function setTimestamp(int $timestamp): DateTime {}

    #[Native('reads_vm', 'writes_vm')]
    public function setMicrosecond(int $microsecond): static {}

    #[Native('reads_vm', as: 'date_timestamp_get'), Tentative]
    public function getTimestamp(): int {}

    #[Native('reads_vm', 'writes_vm', as: 'date_diff'), Tentative]
    public function diff(DateTimeInterface $targetObject, bool $absolute = false): DateInterval {}
}

#[Native]
class DateTimeImmutable implements DateTimeInterface
{
    #[Native('reads_vm', 'writes_vm', 'reads_external', as: 'DateTime::__construct')]
    public function __construct(string $datetime = 'now', ?DateTimeZone $timezone = null) {}

    #[Native('reads_vm', 'writes_vm', as: 'DateTime::__serialize')]
    public function __serialize(): array {}

    #[Native('reads_vm', 'writes_vm', 'reads_external', 'calls_back', as: 'DateTime::__unserialize')]
    public function __unserialize(array $data): void {}

    #[Native('reads_vm', 'writes_vm', 'reads_external', 'calls_back', as: 'DateTime::__wakeup'), Tentative]
    #[Deprecated(
        since: '8.5',
        message: 'this method is obsolete, as serialization hooks are provided by __unserialize() and __serialize()',
    )]
    public function __wakeup(): void {}

    #[Native('reads_vm', 'writes_vm', 'reads_external', 'calls_back', as: 'DateTime::__set_state'), Tentative]
    public static function __set_state(array $array): DateTimeImmutable {}

    #[Native('reads_vm', 'writes_vm', 'reads_external', as: 'date_create_immutable_from_format'), Tentative]
    public static function createFromFormat(
        string $format,
        string $datetime,
        ?DateTimeZone $timezone = null,
    ): DateTimeImmutable|false {}

    #[Native('reads_vm', 'writes_vm', as: 'DateTime::createFromTimestamp'), Tentative]
    public static function createFromTimestamp(int|float $timestamp): static {}

    #[Native('reads_vm', as: 'date_get_last_errors'), Tentative]
    public static function getLastErrors(): array|false {}

    #[Native('reads_vm', as: 'date_format'), Tentative]
    public function format(string $format): string {}

    #[Native('reads_vm', 'writes_vm', as: 'date_timezone_get'), Tentative]
    public function getTimezone(): DateTimeZone|false {}

    #[Native('reads_vm', as: 'date_offset_get'), Tentative]
    public function getOffset(): int {}

    #[Native('reads_vm', as: 'date_timestamp_get'), Tentative]
    public function getTimestamp(): int {}

    #[Native('reads_vm', as: 'DateTime::getMicrosecond')]
    public function getMicrosecond(): int {}

    #[Native('reads_vm', 'writes_vm', as: 'date_diff'), Tentative]
    public function diff(DateTimeInterface $targetObject, bool $absolute = false): DateInterval {}

    #[Native('reads_vm', 'writes_vm', 'reads_external', 'calls_back', as: 'date_modify'), Tentative]
    #[NoDiscard(message: 'as DateTimeImmutable::modify() does not modify the object itself')]
    public function modify(string $modifier): DateTimeImmutable {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'date_add'), Tentative]
    #[NoDiscard(message: 'as DateTimeImmutable::add() does not modify the object itself')]
    public function add(DateInterval $interval): DateTimeImmutable {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'date_sub'), Tentative]
    #[NoDiscard(message: 'as DateTimeImmutable::sub() does not modify the object itself')]
    public function sub(DateInterval $interval): DateTimeImmutable {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'date_timezone_set'), Tentative]
    #[NoDiscard(message: 'as DateTimeImmutable::setTimezone() does not modify the object itself')]
    public function setTimezone(DateTimeZone $timezone): DateTimeImmutable {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'date_time_set'), Tentative]
    #[NoDiscard(message: 'as DateTimeImmutable::setTime() does not modify the object itself')]
    public function setTime(int $hour, int $minute, int $second = 0, int $microsecond = 0): DateTimeImmutable {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'date_date_set'), Tentative]
    #[NoDiscard(message: 'as DateTimeImmutable::setDate() does not modify the object itself')]
    public function setDate(int $year, int $month, int $day): DateTimeImmutable {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'date_isodate_set'), Tentative]
    #[NoDiscard(message: 'as DateTimeImmutable::setISODate() does not modify the object itself')]
    public function setISODate(int $year, int $week, int $dayOfWeek = 1): DateTimeImmutable {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'date_timestamp_set'), Tentative]
    #[NoDiscard(message: 'as DateTimeImmutable::setTimestamp() does not modify the object itself')]
    public function setTimestamp(int $timestamp): DateTimeImmutable {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'DateTime::setMicrosecond')]
    #[NoDiscard(message: 'as DateTimeImmutable::setMicrosecond() does not modify the object itself')]
    public function setMicrosecond(int $microsecond): static {}

    #[Native('reads_vm', 'writes_vm', as: 'DateTime::createFromInterface'), Tentative]
    public static function createFromMutable(DateTime $object): static {}

    #[Native('reads_vm', 'writes_vm', as: 'DateTime::createFromInterface')]
    public static function createFromInterface(DateTimeInterface $object): DateTimeImmutable {}
}

#[Native]
class DateTimeZone
{
    public const int AFRICA = 1;
    public const int AMERICA = 2;
    public const int ANTARCTICA = 4;
    public const int ARCTIC = 8;
    public const int ASIA = 16;
    public const int ATLANTIC = 32;
    public const int AUSTRALIA = 64;
    public const int EUROPE = 128;
    public const int INDIAN = 256;
    public const int PACIFIC = 512;
    public const int UTC = 1024;
    public const int ALL = 2047;
    public const int ALL_WITH_BC = 4095;
    public const int PER_COUNTRY = 4096;

    #[Native('reads_vm', 'writes_vm', 'reads_external', as: 'timezone_open')]
    public function __construct(string $timezone) {}

    #[Native('reads_vm', as: 'timezone_name_get'), Tentative]
    public function getName(): string {}

    #[Native('reads_vm', as: 'timezone_offset_get'), Tentative]
    public function getOffset(DateTimeInterface $datetime): int {}

    #[Native('reads_vm', as: 'timezone_transitions_get'), Tentative]
    public function getTransitions(int $timestampBegin = PHP_INT_MIN, int $timestampEnd = 2147483647): array|false {}

    #[Native('reads_vm', 'reads_external', as: 'timezone_location_get'), Tentative]
    public function getLocation(): array|false {}

    #[Native('reads_external', as: 'timezone_abbreviations_list'), Tentative]
    public static function listAbbreviations(): array {}

    #[Native('reads_external', as: 'timezone_identifiers_list'), Tentative]
    public static function listIdentifiers(
        int $timezoneGroup = DateTimeZone::ALL,
        ?string $countryCode = null,
    ): array {}

    #[Native('reads_vm', 'writes_vm', as: 'DateTime::__serialize')]
    public function __serialize(): array {}

    #[Native('reads_vm', 'writes_vm', 'reads_external', 'calls_back', as: 'DateTime::__unserialize')]
    public function __unserialize(array $data): void {}

    #[Native('reads_vm', 'writes_vm', 'reads_external', 'calls_back', as: 'DateTime::__wakeup'), Tentative]
    #[Deprecated(
        since: '8.5',
        message: 'this method is obsolete, as serialization hooks are provided by __unserialize() and __serialize()',
    )]
    public function __wakeup(): void {}

    #[Native('reads_vm', 'writes_vm', 'reads_external', 'calls_back', as: 'DateTime::__set_state'), Tentative]
    public static function __set_state(array $array): DateTimeZone {}
}

#[Native]
class DateInterval
{
    #[Native('reads_vm', 'writes_vm')]
    public function __construct(string $duration) {}

    #[Native('reads_vm', 'writes_vm', 'reads_external', as: 'date_interval_create_from_date_string'), Tentative]
    public static function createFromDateString(string $datetime): DateInterval {}

    #[Native('reads_vm', as: 'date_interval_format'), Tentative]
    public function format(string $format): string {}

    #[Native('reads_vm', 'writes_vm', as: 'DateTime::__serialize')]
    public function __serialize(): array {}

    #[Native('reads_vm', 'writes_vm', 'reads_external', 'calls_back', as: 'DateTime::__unserialize')]
    public function __unserialize(array $data): void {}

    #[Native('reads_vm', 'writes_vm', 'reads_external', 'calls_back', as: 'DateTime::__wakeup'), Tentative]
    #[Deprecated(
        since: '8.5',
        message: 'this method is obsolete, as serialization hooks are provided by __unserialize() and __serialize()',
    )]
    public function __wakeup(): void {}

    #[Native('reads_vm', 'writes_vm', 'reads_external', 'calls_back', as: 'DateTime::__set_state'), Tentative]
    public static function __set_state(array $array): DateInterval {}
}

#[Native]
class DatePeriod implements IteratorAggregate
{
    public const int EXCLUDE_START_DATE = 1;
    public const int INCLUDE_END_DATE = 2;

    // C serves these, and their slots stay empty.
    public ?DateTimeInterface $start;
    public ?DateTimeInterface $current;
    public ?DateTimeInterface $end;
    public ?DateInterval $interval;
    public int $recurrences;
    public bool $include_start_date;
    public bool $include_end_date;

    #[Native('reads_vm', 'writes_vm')]
    public static function createFromISO8601String(string $specification, int $options = 0): static {}

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function __construct(
        $start,
        #[NoDefault] $interval = null,
        #[NoDefault] $end = null,
        #[NoDefault] $options = null,
    ) {}

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public function getStartDate(): DateTimeInterface {}

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public function getEndDate(): ?DateTimeInterface {}

    #[Native('reads_vm', 'writes_vm'), Tentative]
    public function getDateInterval(): DateInterval {}

    #[Native('reads_vm'), Tentative]
    public function getRecurrences(): ?int {}

    #[Native('reads_vm', 'writes_vm', as: 'DateTime::__serialize')]
    public function __serialize(): array {}

    #[Native('reads_vm', 'writes_vm', 'reads_external', 'calls_back', as: 'DateTime::__unserialize')]
    public function __unserialize(array $data): void {}

    #[Native('reads_vm', 'writes_vm', 'reads_external', 'calls_back', as: 'DateTime::__wakeup'), Tentative]
    #[Deprecated(
        since: '8.5',
        message: 'this method is obsolete, as serialization hooks are provided by __unserialize() and __serialize()',
    )]
    public function __wakeup(): void {}

    #[Native('reads_vm', 'writes_vm', 'reads_external', 'calls_back', as: 'DateTime::__set_state'), Tentative]
    public static function __set_state(array $array): DatePeriod {}

    #[Native('reads_vm', 'writes_vm')]
    public function getIterator(): Iterator {}
}

class DateError extends Error {}

class DateObjectError extends DateError {}

class DateRangeError extends DateError {}

class DateException extends Exception {}

class DateInvalidTimeZoneException extends DateException {}

class DateInvalidOperationException extends DateException {}

class DateMalformedStringException extends DateException {}

class DateMalformedIntervalStringException extends DateException {}

class DateMalformedPeriodStringException extends DateException {}
