/* Scans JSON's strings, numbers and literals. */
#include "runtime/lib/json/scanner.h"

#include "runtime/lib/utf8.h"
#include "value/number_text.h"

enum {
    DIGITS_THAT_FIT = 18,
    ESCAPE_SIZE = 6 /* of \uXXXX */
};

static bool set_error(JsonScanner *scanner, JsonError error)
{
    scanner->error = error;
    return false;
}

/* Skips what stands for itself in a string, valid UTF-8 included. */
ALWAYS_INLINE const char *skip_plain(const char *at, const char *end)
{
    for (;;) {
        size_t count = sizeof(Chunk);
        while (count == sizeof(Chunk) && end - at >= (ptrdiff_t)sizeof(Chunk))
            at += count = chunk_first(json_special_bytes(chunk_load(at)));
        while ((int8_t)*at >= ' ' && *at != '"' && *at != '\\')
            at++;

        const char *next = at;
        if (LIKELY((uint8_t)*at < 0x80) || utf8_read_sequence(&next, end) == BAD_CHARACTER)
            return at;
        at = next;
    }
}

/* The unit of a \u escape, or a negative number. */
static int unit_at(const char *at)
{
    int high = at[0] == '\\' && at[1] == 'u' ? hex_pair_value(at + 2) : -1;
    int low = high < 0 ? -1 : hex_pair_value(at + 4);
    return low < 0 ? -1 : high << 8 | low;
}

static bool scan_escape(JsonScanner *scanner)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = memchr(letters, scanner->at[1], sizeof letters - 1);

    if (letter) {
        builder_append_byte(&scanner->unescaped, meanings[letter - letters]);
        scanner->at += 2;
        return true;
    }
    int unit = unit_at(scanner->at);
    if (unit < 0)
        return set_error(scanner, JSON_ERROR_SYNTAX);

    uint32_t character = (uint32_t)unit;
    scanner->at += ESCAPE_SIZE;
    if (unicode_is_surrogate(character)) {
        int low = unit_at(scanner->at);
        if (unit >= 0xdc00 || low < 0xdc00 || low > 0xdfff)
            return set_error(scanner, JSON_ERROR_UTF16);
        character = unicode_from_surrogates(character, (uint32_t)low);
        scanner->at += ESCAPE_SIZE;
    }
    utf8_append(&scanner->unescaped, character);
    return true;
}

static bool scan_special(JsonScanner *scanner)
{
    if (*scanner->at == '\\')
        return scan_escape(scanner);
    if ((uint8_t)*scanner->at < ' ')
        return set_error(scanner, JSON_ERROR_CTRL_CHAR);
    if (!(scanner->flags & (JSON_INVALID_UTF8_IGNORE | JSON_INVALID_UTF8_SUBSTITUTE)))
        return set_error(scanner, JSON_ERROR_UTF8);
    if (scanner->flags & JSON_INVALID_UTF8_SUBSTITUTE)
        utf8_append(&scanner->unescaped, UNICODE_REPLACEMENT);
    scanner->at++;
    return true;
}

bool json_scan_string(JsonScanner *scanner, Slice *text)
{
    const char *start = scanner->at + 1;

    scanner->at = skip_plain(start, scanner->end);
    *text = slice_between(start, scanner->at);
    if (UNLIKELY(*scanner->at != '"')) {
        scanner->unescaped.length = 0;
        builder_append(&scanner->unescaped, *text);
        while (*scanner->at != '"') {
            if (!scan_special(scanner))
                return false;
            start = scanner->at;
            scanner->at = skip_plain(start, scanner->end);
            builder_append(&scanner->unescaped, slice_between(start, scanner->at));
        }
        *text = builder_slice(&scanner->unescaped);
    }
    scanner->at++;
    return true;
}

static const char *skip_digits(const char *at)
{
    while (byte_is_digit(*at))
        at++;
    return at;
}

static const char *skip_fraction_and_exponent(const char *at)
{
    if (at[0] == '.' && byte_is_digit(at[1]))
        at = skip_digits(at + 1);
    if (ascii_lower(*at) != 'e')
        return at;

    const char *exponent = at + 1 + (at[1] == '+' || at[1] == '-');
    return byte_is_digit(*exponent) ? skip_digits(exponent) : at;
}

static Value scan_number(JsonScanner *scanner)
{
    const char *start = scanner->at, *digits = start + (*start == '-'), *at = digits + 1;
    uint64_t magnitude = (uint64_t)(*digits - '0');

    for (; *digits != '0' && byte_is_digit(*at); at++)
        magnitude = magnitude * 10 + (uint64_t)(*at - '0');
    scanner->at = skip_fraction_and_exponent(at);
    if (LIKELY(scanner->at == at && at - digits <= DIGITS_THAT_FIT))
        return value_int(digits == start ? (int64_t)magnitude : -(int64_t)magnitude);

    Slice text = slice_between(start, scanner->at);
    Value number;
    text_to_number(text, &number, NULL);
    if (scanner->at == at && number.tag == KIND_DOUBLE && scanner->flags & JSON_BIGINT_AS_STRING)
        return value_text(scanner->unescaped.cx, text);
    return number;
}

ALWAYS_INLINE bool scan_literal(JsonScanner *scanner, Slice word)
{
    if (!slice_starts_with(slice_between(scanner->at, scanner->end), word))
        return false;
    scanner->at += word.length;
    return true;
}

static bool refuse_character(JsonScanner *scanner)
{
    const char *at = scanner->at;

    if (at == scanner->end)
        return set_error(scanner, JSON_ERROR_SYNTAX);
    if ((uint8_t)*at < ' ')
        return set_error(scanner, JSON_ERROR_CTRL_CHAR);
    return set_error(scanner, utf8_read(&at, scanner->end) == BAD_CHARACTER ? JSON_ERROR_UTF8 : JSON_ERROR_SYNTAX);
}

bool json_scan_scalar(JsonScanner *scanner, Value *value)
{
    const char *at = scanner->at;
    Slice text;

    if (*at == '"') {
        if (!json_scan_string(scanner, &text))
            return false;
        *value = value_string(string_mark_utf8(string_new(scanner->unescaped.cx, text)));
    } else if (byte_is_digit(at[*at == '-'])) {
        *value = scan_number(scanner);
    } else if (scan_literal(scanner, SLICE("true"))) {
        *value = VALUE_TRUE;
    } else if (scan_literal(scanner, SLICE("false"))) {
        *value = VALUE_FALSE;
    } else if (scan_literal(scanner, SLICE("null"))) {
        *value = VALUE_NULL;
    } else {
        return refuse_character(scanner);
    }
    return true;
}

bool json_refuse_token(JsonScanner *scanner)
{
    Slice text;

    if (*scanner->at != '"')
        return refuse_character(scanner);
    return json_scan_string(scanner, &text) && set_error(scanner, JSON_ERROR_SYNTAX);
}
