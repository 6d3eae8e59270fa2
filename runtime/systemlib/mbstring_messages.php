<?php
// Multibyte text in mail and HTTP: languages, the encoded words of RFC 2047, and queries.

/** The name of a language, and the charset, header encoding and body encoding of its mail. */
#[Hidden]
function mb_language_named(string $name): ?array
{
    return match (strtolower($name)) {
        'neutral' => ['neutral', 'UTF-8', 'BASE64', 'BASE64'],
        'uni', 'universal' => ['uni', 'UTF-8', 'BASE64', 'BASE64'],
        'english', 'en' => ['English', 'ISO-8859-1', 'Quoted-Printable', '8bit'],
        'german', 'de', 'deutsch' => ['German', 'ISO-8859-15', 'Quoted-Printable', '8bit'],
        'russian', 'ru' => ['Russian', 'KOI8-R', 'Quoted-Printable', '8bit'],
        'turkish', 'tr' => ['Turkish', 'ISO-8859-9', 'Quoted-Printable', '8bit'],
        'ukrainian', 'ua' => ['Ukrainian', 'KOI8-U', 'Quoted-Printable', '8bit'],
        'japanese', 'ja' => ['Japanese', 'ISO-2022-JP', 'BASE64', '7bit'],
        'korean', 'ko' => ['Korean', 'ISO-2022-KR', 'BASE64', '7bit'],
        default => null,
    };
}

#[Hidden]
function mb_current_language(): array
{
    return mb_language_named(ini_get('mbstring.language')) ?? mb_language_named('neutral');
}

function mb_language(?string $language = null): string|bool
{
    if ($language === null) {
        return mb_current_language()[0];
    }
    $isKnown = mb_language_named($language) !== null;
    ini_set('mbstring.language', $isKnown ? $language : 'neutral');
    return $isKnown ?: throw new ValueError(
        "mb_language(): Argument #1 (\$language) must be a valid language, \"$language\" given",
    );
}

function mb_get_info(string $type = 'all'): array|string|int|false|null
{
    [$language, $charset, $headerEncoding, $bodyEncoding] = mb_current_language();
    $all = [
        'internal_encoding' => mb_internal_encoding(),
        'http_output' => mb_http_output(),
        'http_output_conv_mimetypes' => '^(text/|application/xhtml\+xml)',
        'mail_charset' => $charset,
        'mail_header_encoding' => $headerEncoding,
        'mail_body_encoding' => $bodyEncoding,
        'illegal_chars' => mb_substitution_count(),
        'encoding_translation' => 'Off',
        'language' => $language,
        'detect_order' => mb_detect_order(),
        'substitute_character' => mb_substitute_character(),
        'strict_detection' => filter_var(ini_get('mbstring.strict_detection'), FILTER_VALIDATE_BOOL) ? 'On' : 'Off',
    ];
    return match ($type = strtolower($type)) {
        'all' => $all,
        'http_input' => null,
        default => $all[$type] ?? throw new ValueError('mb_get_info(): Argument #1 ($type) must be a valid type'),
    };
}

/** @return list<string> */
#[Hidden]
function mb_input_encodings(): array
{
    $names = explode(',', ini_get('input_encoding') ?: ini_get('default_charset'));
    $names = array_map(static fn (string $name): ?string => mb_canonical_name(trim($name)), $names);
    return in_array(null, $names, true) ? [] : $names;
}

function mb_http_input(?string $type = null): array|string|false
{
    return match (strtoupper($type ?? 'G')) {
        'G', 'P', 'C', 'S' => false,
        'I' => mb_input_encodings(),
        'L' => implode(',', mb_input_encodings()) ?: false,
        default => throw new ValueError(
            'mb_http_input(): Argument #1 ($type) must be one of "G", "P", "C", "S", "I", or "L"',
        ),
    };
}

function mb_parse_str(string $string, &$result): bool
{
    parse_str($string, $variables);
    $encodings = mb_input_encodings();
    $from = count($encodings) > 1 ? mb_detect_encoding(urldecode($string), $encodings) : $encodings[0] ?? false;
    $result = $from ? mb_convert_encoding($variables, mb_internal_encoding(), $from) : $variables;
    return $string !== '';
}

function mb_output_handler(string $string, int $status): string
{
    return mb_http_output() === 'pass' ? $string : mb_convert_encoding($string, mb_http_output());
}

/** The text of an encoded word, or null if it is malformed. */
#[Hidden]
function mime_decode_word(string $charset, string $scheme, string $payload): ?string
{
    if (mb_canonical_name($charset) === null) {
        return null;
    }
    $bytes = strtoupper($scheme) === 'B' ? base64_decode($payload) : quoted_printable_decode(strtr($payload, '_', ' '));
    return mb_convert_encoding($bytes, 'UTF-8', $charset);
}

function mb_decode_mimeheader(string $string): string
{
    $word = '=\?([^?]*)\?([BQbq])\?(.*?)(?:\?=|\??\z)';
    $text = preg_replace_callback(
        "/$word(?:[ \\t\\r\\n]+(?==\\?[^?]*\\?[BQbq]\\?|\\z))?|[\\r\\n][ \\t\\r\\n]*(\\z)?|[\\x80-\\xff]/s",
        static fn (array $found): string => match (true) {
            isset($found[4]) => '',
            isset($found[1]) => mime_decode_word($found[1], $found[2], $found[3]) ?? $found[0],
            default => ord($found[0][0]) < 0x80 ? ' ' : "\xff",
        },
        $string,
    );
    return mb_convert_encoding($text, mb_internal_encoding(), 'UTF-8');
}

#[Hidden]
function mime_encode_payload(string $text, string $charset, bool $isBase64): string
{
    $bytes = mb_convert_encoding($text, $charset, 'UTF-8');
    return $isBase64
        ? base64_encode($bytes)
        : preg_replace_callback(
            '~[^!*+/A-Za-z-]~',
            static fn (array $byte): string => sprintf('=%02X', ord($byte[0])),
            $bytes,
        );
}

/** Encodes UTF-8 as words that each fill a line. The first line has `$used` columns taken. */
#[Hidden]
function mime_encode_words(string $text, string $charset, bool $isBase64, int $used): array
{
    $opening = '=?' . mb_preferred_mime_name($charset) . ($isBase64 ? '?B?' : '?Q?');
    $words = [];
    $pending = '';
    foreach (mb_str_split($text, 1, 'UTF-8') as $character) {
        $longer = $opening . mime_encode_payload($pending . $character, $charset, $isBase64);
        if ($pending !== '' && $used + strlen($longer) > 73) {
            $words[] = $opening . mime_encode_payload($pending, $charset, $isBase64) . '?=';
            [$pending, $used] = ['', 0];
        }
        $pending .= $character;
    }
    return [...$words, $opening . mime_encode_payload($pending, $charset, $isBase64) . '?='];
}

/** Plain words are only folded. From the first that is not plain, all is encoded. */
#[Hidden]
function mime_fold_header(string $text, string $charset, bool $isBase64, string $fold, int $used): string
{
    $header = '';
    for ($at = 0, $end = strlen($text); $at < $end; $at += $length + 1) {
        $length = strspn($text, ' ', $at);
        $length += strcspn($text, ' ', $at + $length);
        $word = substr($text, $at, $length);
        $isLast = $at + $length === $end;
        $isPlain = !preg_match('/[^ -<>@-^`-~]/', $word) && ($isLast || $length < 74);
        $needsLine = $isPlain
            ? $used + $length > 74 && !($isLast && $header === '')
            : $used + strlen(mb_preferred_mime_name($charset)) > 55;
        if ($needsLine) {
            $header .= $fold;
            $used = 0;
        } elseif ($header !== '') {
            $header .= ' ';
            $used++;
        }
        if (!$isPlain) {
            return $header . implode($fold, mime_encode_words(substr($text, $at), $charset, $isBase64, $used));
        }
        $header .= $word;
        $used += $length;
    }
    return $header;
}

function mb_encode_mimeheader(string $string, ?string $charset = null, ?string $transfer_encoding = null, string $newline = "\r\n", int $indent = 0): string
{
    [, $usualCharset, $usualScheme] = mb_current_language();
    $scheme = strtoupper(($transfer_encoding ?? '')[0] ?? '');
    $isBase64 = $scheme === 'B' || ($scheme !== 'Q' && ($charset !== null || $usualScheme === 'BASE64'));
    $charset ??= $usualCharset;
    $problem = match (mb_canonical_name($charset)) {
        null => "must be a valid encoding, \"$charset\" given",
        'UTF7-IMAP' => "\"$charset\" cannot be used for MIME header encoding",
        default => null,
    };
    if ($problem !== null) {
        throw new ValueError("mb_encode_mimeheader(): Argument #2 (\$charset) $problem");
    }
    $text = mb_convert_encoding($string, 'UTF-8');
    if (preg_match('/^ *[!-<>@-^`-~]*$/D', $text)) {
        return $string;
    }
    $fold = substr(explode("\0", $newline)[0], 0, 8) . ' ';
    return mime_fold_header($text, $charset, $isBase64, $fold, $indent >= 0 && $indent < 74 ? $indent : 0);
}
