<?php

// The locale, and the classes of characters.

const CHAR_MAX = 127;
const LC_CTYPE = 0;
const LC_NUMERIC = 1;
const LC_TIME = 2;
const LC_COLLATE = 3;
const LC_MONETARY = 4;
const LC_ALL = 6;
const LC_MESSAGES = 5;
const ABDAY_1 = 131072;
const ABDAY_2 = 131073;
const ABDAY_3 = 131074;
const ABDAY_4 = 131075;
const ABDAY_5 = 131076;
const ABDAY_6 = 131077;
const ABDAY_7 = 131078;
const DAY_1 = 131079;
const DAY_2 = 131080;
const DAY_3 = 131081;
const DAY_4 = 131082;
const DAY_5 = 131083;
const DAY_6 = 131084;
const DAY_7 = 131085;
const ABMON_1 = 131086;
const ABMON_2 = 131087;
const ABMON_3 = 131088;
const ABMON_4 = 131089;
const ABMON_5 = 131090;
const ABMON_6 = 131091;
const ABMON_7 = 131092;
const ABMON_8 = 131093;
const ABMON_9 = 131094;
const ABMON_10 = 131095;
const ABMON_11 = 131096;
const ABMON_12 = 131097;
const MON_1 = 131098;
const MON_2 = 131099;
const MON_3 = 131100;
const MON_4 = 131101;
const MON_5 = 131102;
const MON_6 = 131103;
const MON_7 = 131104;
const MON_8 = 131105;
const MON_9 = 131106;
const MON_10 = 131107;
const MON_11 = 131108;
const MON_12 = 131109;
const AM_STR = 131110;
const PM_STR = 131111;
const D_T_FMT = 131112;
const D_FMT = 131113;
const T_FMT = 131114;
const T_FMT_AMPM = 131115;
const ERA = 131116;
const ERA_YEAR = 131117;
const ERA_D_T_FMT = 131120;
const ERA_D_FMT = 131118;
const ERA_T_FMT = 131121;
const ALT_DIGITS = 131119;
const INT_CURR_SYMBOL = 262144;
const CURRENCY_SYMBOL = 262145;
const CRNCYSTR = 262159;
const MON_DECIMAL_POINT = 262146;
const MON_THOUSANDS_SEP = 262147;
const MON_GROUPING = 262148;
const POSITIVE_SIGN = 262149;
const NEGATIVE_SIGN = 262150;
const INT_FRAC_DIGITS = 262151;
const FRAC_DIGITS = 262152;
const P_CS_PRECEDES = 262153;
const P_SEP_BY_SPACE = 262154;
const N_CS_PRECEDES = 262155;
const N_SEP_BY_SPACE = 262156;
const P_SIGN_POSN = 262157;
const N_SIGN_POSN = 262158;
const DECIMAL_POINT = 65536;
const RADIXCHAR = 65536;
const THOUSANDS_SEP = 65537;
const THOUSEP = 65537;
const GROUPING = 65538;
const YESEXPR = 327680;
const NOEXPR = 327681;
const YESSTR = 327682;
const NOSTR = 327683;
const CODESET = 14;

#[Native('reads_vm')]
function strcoll(string $string1, string $string2): int {}

#[Native('reads_vm', 'writes_vm', 'reads_external', 'calls_back')]
function setlocale(int $category, $locales, ...$rest): string|false {}

#[Native('reads_vm')]
function localeconv(): array {}

#[Native('reads_vm')]
function nl_langinfo(int $item): string|false {}

#[Native('reads_vm')]
function ctype_alnum(mixed $text): bool {}

#[Native('reads_vm')]
function ctype_alpha(mixed $text): bool {}

#[Native('reads_vm')]
function ctype_cntrl(mixed $text): bool {}

#[Native('reads_vm')]
function ctype_digit(mixed $text): bool {}

#[Native('reads_vm')]
function ctype_graph(mixed $text): bool {}

#[Native('reads_vm')]
function ctype_lower(mixed $text): bool {}

#[Native('reads_vm')]
function ctype_print(mixed $text): bool {}

#[Native('reads_vm')]
function ctype_punct(mixed $text): bool {}

#[Native('reads_vm')]
function ctype_space(mixed $text): bool {}

#[Native('reads_vm')]
function ctype_upper(mixed $text): bool {}

#[Native('reads_vm')]
function ctype_xdigit(mixed $text): bool {}

#[Native('reads_vm', 'reads_external')]
#[\Deprecated(since: '8.2', message: 'use date_parse_from_format() (for locale-independent parsing), or IntlDateFormatter::parse() (for locale-dependent parsing) instead')]
function strptime(string $timestamp, string $format): array|false {}
