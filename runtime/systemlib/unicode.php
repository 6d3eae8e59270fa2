<?php
// The parts of intl that depend on no locale: normalization and graphemes.

const GRAPHEME_EXTR_COUNT = 0;
const GRAPHEME_EXTR_MAXBYTES = 1;
const GRAPHEME_EXTR_MAXCHARS = 2;

class Normalizer
{
    public const int FORM_D = 4;
    public const int NFD = 4;
    public const int FORM_KD = 8;
    public const int NFKD = 8;
    public const int FORM_C = 16;
    public const int NFC = 16;
    public const int FORM_KC = 32;
    public const int NFKC = 32;
    public const int FORM_KC_CF = 48;
    public const int NFKC_CF = 48;

    #[Native('pure', as: 'normalizer_normalize'), Tentative]
    public static function normalize(string $string, int $form = Normalizer::FORM_C): string|false {}

    #[Native('pure', as: 'normalizer_is_normalized'), Tentative]
    public static function isNormalized(string $string, int $form = Normalizer::FORM_C): bool {}

    #[Native('pure', as: 'normalizer_get_raw_decomposition'), Tentative]
    public static function getRawDecomposition(string $string, int $form = Normalizer::FORM_C): ?string {}
}

#[Native('pure')]
function normalizer_normalize(string $string, int $form = Normalizer::FORM_C): string|false {}

#[Native('pure')]
function normalizer_is_normalized(string $string, int $form = Normalizer::FORM_C): bool {}

#[Native('pure')]
function normalizer_get_raw_decomposition(string $string, int $form = Normalizer::FORM_C): ?string {}

#[Native('pure')]
function grapheme_strlen(string $string): int|false|null {}

#[Native('pure')]
function grapheme_substr(string $string, int $offset, ?int $length = null, string $locale = ''): string|false {}

#[Native('pure')]
function grapheme_str_split(string $string, int $length = 1): array|false {}

#[Native('reads_vm', 'writes_vm', 'calls_back')]
function grapheme_extract(string $haystack, int $size, int $type = GRAPHEME_EXTR_COUNT, int $offset = 0, &$next = null): string|false {}

// The graphemes of valid text, each in a form that is the same for all its equivalents.
#[Hidden]
function comparable_graphemes(string $text, bool $folds): array
{
    $graphemes = [];
    foreach (grapheme_str_split($text) as $grapheme) {
        $graphemes[] = normalizer_normalize($folds ? mb_convert_case($grapheme, MB_CASE_FOLD, 'UTF-8') : $grapheme);
    }
    return $graphemes;
}

#[Hidden]
function find_graphemes(string $caller, string $haystack, string $needle, int $offset, bool $folds, bool $backwards): int|false
{
    if (!mb_check_encoding($haystack, 'UTF-8') || !mb_check_encoding($needle, 'UTF-8')) {
        return false;
    }
    $text = comparable_graphemes($haystack, $folds);
    $wanted = comparable_graphemes($needle, $folds);
    $total = count($text);
    $length = count($wanted);
    if ($offset > $total || $offset < -$total) {
        throw new ValueError("$caller(): Argument #3 (\$offset) must be contained in argument #1 (\$haystack)");
    }
    $first = $offset >= 0 ? $offset : ($backwards ? 0 : $total + $offset);
    $last = $total - ($backwards ? max($length, -$offset) : $length);
    for ($at = $backwards ? $last : $first; $at >= $first && $at <= $last; $at += $backwards ? -1 : 1) {
        $same = 0;
        while ($same < $length && $text[$at + $same] === $wanted[$same]) {
            $same++;
        }
        if ($same === $length) {
            return $at;
        }
    }
    return false;
}

#[Hidden]
function graphemes_beside(string $text, int|false $position, bool $before): string|false
{
    if ($position === false) {
        return false;
    }
    return $before ? grapheme_substr($text, 0, $position) : grapheme_substr($text, $position);
}

function grapheme_strpos(string $haystack, string $needle, int $offset = 0, string $locale = ''): int|false
{
    return find_graphemes(__FUNCTION__, $haystack, $needle, $offset, false, false);
}

function grapheme_stripos(string $haystack, string $needle, int $offset = 0, string $locale = ''): int|false
{
    return find_graphemes(__FUNCTION__, $haystack, $needle, $offset, true, false);
}

function grapheme_strrpos(string $haystack, string $needle, int $offset = 0, string $locale = ''): int|false
{
    return find_graphemes(__FUNCTION__, $haystack, $needle, $offset, false, true);
}

function grapheme_strripos(string $haystack, string $needle, int $offset = 0, string $locale = ''): int|false
{
    return find_graphemes(__FUNCTION__, $haystack, $needle, $offset, true, true);
}

function grapheme_strstr(string $haystack, string $needle, bool $beforeNeedle = false, string $locale = ''): string|false
{
    return graphemes_beside($haystack, grapheme_strpos($haystack, $needle), $beforeNeedle);
}

function grapheme_stristr(string $haystack, string $needle, bool $beforeNeedle = false, string $locale = ''): string|false
{
    return graphemes_beside($haystack, grapheme_stripos($haystack, $needle), $beforeNeedle);
}
