#include "frontend/asm/scanner.h"

#include <inttypes.h>

enum {
    LONGEST_QUOTED_TOKEN = 40
};

void scan_fail(Scanner *in, SourceRange range, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vfail_at(in->error, range, format, arguments);
    va_end(arguments);
    in->failed = true;
    in->at = in->end;
    in->token = (AsmToken){.kind = ASM_END, .text = SLICE(""), .value = SLICE(""), .range = range};
}

/* Characters */

static SourceRange range_here(const Scanner *in)
{
    uint32_t column = (uint32_t)(in->at - in->line_start) + 1;
    return (SourceRange){in->line, column, in->line, column};
}

static char peek(const Scanner *in, size_t ahead)
{
    return ahead < (size_t)(in->end - in->at) ? in->at[ahead] : '\0';
}

static bool sees_pair(const Scanner *in, const char *pair)
{
    return peek(in, 0) == pair[0] && peek(in, 1) == pair[1];
}

static void step(Scanner *in)
{
    if (*in->at++ == '\n') {
        in->line++;
        in->line_start = in->at;
    }
}

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static bool is_word_byte(char byte)
{
    return (ascii_lower(byte) >= 'a' && ascii_lower(byte) <= 'z') || byte == '_' || is_digit(byte);
}

/* 16 for a byte that is no digit. */
static unsigned digit_value(char byte)
{
    if (is_digit(byte))
        return (unsigned)(byte - '0');
    return ascii_lower(byte) >= 'a' && ascii_lower(byte) <= 'f' ? (unsigned)(ascii_lower(byte) - 'a') + 10 : 16;
}

static void skip_block_comment(Scanner *in)
{
    SourceRange start = range_here(in);

    for (in->at += 2; in->at < in->end; step(in)) {
        if (sees_pair(in, "*/")) {
            in->at += 2;
            return;
        }
    }
    scan_fail(in, start, "the comment has no end");
}

static void skip_space(Scanner *in)
{
    for (;;) {
        char byte = peek(in, 0);
        if (byte == ' ' || byte == '\t' || byte == '\r') {
            in->at++;
        } else if (sees_pair(in, "/*")) {
            skip_block_comment(in);
        } else if (sees_pair(in, "//")) {
            const char *newline = memchr(in->at, '\n', (size_t)(in->end - in->at));
            in->at = newline ? newline : in->end;
        } else {
            return;
        }
    }
}

/* Tokens */

static char read_escape(Scanner *in)
{
    static const char letters[] = "\"\\nrt", bytes[] = "\"\\\n\r\t";
    const char *letter = memchr(letters, peek(in, 1), sizeof letters - 1);
    unsigned high = digit_value(peek(in, 2)), low = digit_value(peek(in, 3));

    if (letter) {
        in->at += 2;
        return bytes[letter - letters];
    }
    if (peek(in, 1) == 'x' && high < 16 && low < 16) {
        in->at += 4;
        return (char)(high << 4 | low);
    }
    scan_fail(in, range_here(in), "unknown escape: use \\\\, \\\", \\n, \\r, \\t or \\xHH");
    return '\0';
}

static Slice read_string(Scanner *in)
{
    SourceRange opening = range_here(in);
    const char *start = ++in->at, *close = start;

    while (close < in->end && *close != '"' && *close != '\n')
        close += *close == '\\' && close + 1 < in->end ? 2 : 1;
    if (close == in->end || *close != '"') {
        scan_fail(in, opening, "the string does not end on its line");
        return SLICE("");
    }
    char *bytes = arena_alloc(in->arena, (size_t)(close - start));
    size_t length = 0;
    while (in->at < close)
        bytes[length++] = (char)(*in->at == '\\' ? read_escape(in) : *in->at++);
    if (!in->failed)
        in->at++;
    return (Slice){bytes, length};
}

/* It takes in any letters, so that "12abc" is one bad number. */
static void skip_number(Scanner *in)
{
    for (in->at++;; in->at++) {
        char byte = peek(in, 0);
        bool joins_digits = byte == '.' || ((byte == '+' || byte == '-') && ascii_lower(in->at[-1]) == 'e');
        if (!is_word_byte(byte) && !(joins_digits && is_digit(peek(in, 1))))
            return;
    }
}

static Slice read_name(Scanner *in)
{
    SourceRange sigil = range_here(in);
    const char *start = ++in->at;

    if (start[-1] == '$' && peek(in, 0) == '"')
        return read_string(in);
    while (is_word_byte(peek(in, 0)) || peek(in, 0) == '.')
        in->at++;
    Slice name = {start, (size_t)(in->at - start)};
    if (!name.length)
        scan_fail(in, sigil, "a name must follow '%c'", start[-1]);
    return name;
}

static void skip_symbol(Scanner *in)
{
    uint8_t byte = (uint8_t)*in->at;

    if (sees_pair(in, "->") || sees_pair(in, "=>") || sees_pair(in, "::") || sees_pair(in, ".."))
        in->at += 2;
    else if (byte > ' ' && byte <= '~')
        in->at++;
    else
        scan_fail(in, range_here(in), "the byte 0x%02x can stand only in a string or a comment", byte);
}

/* Sets `*value` only where that is not the token's whole text. */
static AsmTokenKind read_token(Scanner *in, Slice *value)
{
    char byte = *in->at;

    switch (byte) {
    case '\n':
    case ';': in->at++; return ASM_BREAK;
    case '"': *value = read_string(in); return ASM_STRING;
    case '$': *value = read_name(in); return ASM_LOCAL;
    case '%': *value = read_name(in); return ASM_TEMPORARY;
    case '@': *value = read_name(in); return ASM_LABEL;
    case '#': *value = read_name(in); return ASM_REFERENCE;
    default: break;
    }
    if (is_digit(byte) || (byte == '-' && is_digit(peek(in, 1)))) {
        skip_number(in);
        return ASM_NUMBER;
    }
    if (is_word_byte(byte) || sees_pair(in, "-I")) {
        for (in->at++; is_word_byte(peek(in, 0));)
            in->at++;
        return ASM_WORD;
    }
    skip_symbol(in);
    return ASM_SYMBOL;
}

AsmToken scan(Scanner *in)
{
    AsmToken current = in->token;

    in->previous = current.range;
    skip_space(in);

    AsmToken next = {.kind = ASM_END, .text.data = in->at, .range = range_here(in)};
    if (in->at < in->end)
        next.kind = read_token(in, &next.value);
    if (in->failed)
        return current;

    next.text.length = (size_t)(in->at - next.text.data);
    next.range.end_column += (uint32_t)MAX(next.text.length, 1U) - 1;
    if (!next.value.data)
        next.value = next.text;
    if (next.kind == ASM_BREAK && *next.text.data == '\n') {
        in->line++;
        in->line_start = in->at;
    }
    in->token = next;
    return current;
}

void scanner_init(Scanner *in, Slice text, Arena *arena, Diagnostic *error)
{
    *in = (Scanner){.at = text.data,
                    .end = text.data + text.length,
                    .line_start = text.data,
                    .line = 1,
                    .arena = arena,
                    .error = error};
    scan(in);
}

/* Reading */

void scan_fail_expecting(Scanner *in, const char *what)
{
    AsmToken token = in->token;
    Buffer shown = {0};

    if (token.kind == ASM_END || slice_equal(token.text, SLICE("\n"))) {
        buffer_format(&shown, "the end of the %s", token.kind == ASM_END ? "file" : "line");
    } else {
        buffer_append_byte(&shown, '\'');
        buffer_append_escaped(&shown, (Slice){token.text.data, MIN(token.text.length, (size_t)LONGEST_QUOTED_TOKEN)});
        buffer_append_byte(&shown, '\'');
    }
    scan_fail(in, token.range, "expected %s, found %s", what, buffer_text(&shown));
    buffer_free(&shown);
}

bool scan_sees(const Scanner *in, const char *text)
{
    return in->token.text.length && *in->token.text.data == *text && slice_equal(in->token.text, slice_of(text));
}

bool scan_accept(Scanner *in, const char *text)
{
    if (!scan_sees(in, text))
        return false;
    scan(in);
    return true;
}

void scan_expect(Scanner *in, const char *text)
{
    if (!scan_accept(in, text))
        scan_fail_expecting(in, arena_format(in->arena, "'%s'", text));
}

AsmToken scan_kind(Scanner *in, AsmTokenKind kind, const char *what)
{
    if (in->token.kind != kind)
        scan_fail_expecting(in, what);
    return scan(in);
}

static bool text_to_integer(Slice text, int64_t *integer)
{
    bool is_negative = *text.data == '-';
    Slice digits = slice_from(text, is_negative);
    unsigned base = digits.length > 2 && slice_starts_with(digits, SLICE("0x")) ? 16 : 10;
    uint64_t magnitude = 0;

    for (size_t i = base == 16 ? 2 : 0; i < digits.length; i++) {
        unsigned digit = digit_value(digits.data[i]);
        if (digit >= base || __builtin_mul_overflow(magnitude, base, &magnitude) ||
            __builtin_add_overflow(magnitude, digit, &magnitude))
            return false;
    }
    *integer = (int64_t)(is_negative ? -magnitude : magnitude);
    return base == 16 || magnitude <= (uint64_t)INT64_MAX + is_negative;
}

int64_t scan_integer(Scanner *in, int64_t lowest, int64_t highest)
{
    int64_t integer;

    if (in->token.kind == ASM_NUMBER && text_to_integer(in->token.text, &integer) && integer >= lowest &&
        integer <= highest) {
        scan(in);
        return integer;
    }
    if (lowest == INT64_MIN)
        scan_fail_expecting(in, "an integer that fits in 64 bits");
    else
        scan_fail_expecting(in, arena_format(in->arena, "a number from %" PRId64 " to %" PRId64, lowest, highest));
    return 0;
}

bool scan_sees_statement_end(const Scanner *in)
{
    return in->token.kind == ASM_BREAK || in->token.kind == ASM_END || scan_sees(in, "}");
}

void scan_skip_breaks(Scanner *in)
{
    while (in->token.kind == ASM_BREAK)
        scan(in);
}

bool scan_next_item(Scanner *in, const char *closing, uint32_t count)
{
    scan_skip_breaks(in);
    if (count && !scan_sees(in, closing) && !scan_accept(in, ","))
        scan_fail_expecting(in, arena_format(in->arena, "',' or '%s'", closing));
    scan_skip_breaks(in);
    return !scan_accept(in, closing) && !in->failed;
}

bool scan_next_statement(Scanner *in, SourceRange opening)
{
    scan_skip_breaks(in);
    if (in->token.kind == ASM_END)
        scan_fail(in, opening, "this '{' is never closed");
    return !scan_accept(in, "}") && !in->failed;
}
