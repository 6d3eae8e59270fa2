#include "model/ini.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "model/system.h"
#include "value/string.h"

enum {
    MAX_NESTING = 64 /* of parentheses and prefixes; a deeper value is taken as it is written */
};

typedef struct IniReader {
    Slice rest;
    unsigned depth;
    bool failed;
} IniReader;

static char peek(const IniReader *in)
{
    return in->rest.length && in->rest.data[0] != ';' ? in->rest.data[0] : '\0';
}

static void advance(IniReader *in, size_t count)
{
    in->rest = slice_from(in->rest, count);
}

static void skip_blanks(IniReader *in)
{
    while (peek(in) == ' ' || peek(in) == '\t')
        advance(in, 1);
}

static bool is_one_of(Slice word, const char *a, const char *b, const char *c)
{
    return slice_equal_folded(word, slice_of(a)) || slice_equal_folded(word, slice_of(b)) ||
           slice_equal_folded(word, slice_of(c));
}

static bool append_constant(Slice name, Buffer *out)
{
    Diagnostic error = {0};
    Arena arena = {0};
    Symbol symbol;
    StoredUnit *unit = NULL;

    if (repo_find_symbol(system_repo(), SYMBOL_CONSTANT, name, &symbol, &error) && symbol.unit != NO_INDEX)
        unit = repo_read_unit(system_repo(), symbol.unit, &arena, &error);
    const ConstantInfo *constant = unit ? unit_read_constant(unit, symbol.index, &error) : NULL;
    Value value = constant ? constant->value.value : VALUE_NULL;
    if (value.tag == KIND_INT)
        buffer_format(out, "%" PRId64, value.integer);
    else if (value.tag == KIND_STRING)
        buffer_append(out, string_slice(value.string));
    arena_free(&arena);
    diagnostic_free(&error);
    return value_is(value, MAY_BE_INT | MAY_BE_STRING);
}

static void read_quoted(IniReader *in, Buffer *out)
{
    char quote = peek(in);

    advance(in, 1);
    while (in->rest.length && in->rest.data[0] != quote) {
        if (quote == '"' && (slice_starts_with(in->rest, SLICE("\\\"")) || slice_starts_with(in->rest, SLICE("\\\\"))))
            advance(in, 1);
        buffer_append_byte(out, (uint8_t)in->rest.data[0]);
        advance(in, 1);
    }
    advance(in, MIN(in->rest.length, 1));
}

static void read_word(IniReader *in, Buffer *out)
{
    Slice word = {in->rest.data, 0};

    for (; !strchr("|&^~!()\"' \t", peek(in)); word.length++)
        advance(in, 1);
    if (is_one_of(word, "on", "yes", "true"))
        buffer_append_byte(out, '1');
    else if (!is_one_of(word, "off", "no", "false") && !is_one_of(word, "none", "null", "") &&
             !append_constant(word, out))
        buffer_append(out, word);
}

/* Words and quoted strings, with the blanks between words. */
static void read_text(IniReader *in, Buffer *out)
{
    while (!strchr("|&^~!()", peek(in))) {
        if (peek(in) == '"' || peek(in) == '\'') {
            read_quoted(in, out);
            skip_blanks(in);
            continue;
        }
        read_word(in, out);
        const char *blanks = in->rest.data;
        skip_blanks(in);
        if (!strchr("|&^~!()\"", peek(in)))
            buffer_append_bytes(out, blanks, (size_t)(in->rest.data - blanks));
    }
}

static int take_number(Buffer *text)
{
    int number = (int)strtol(buffer_text(text), NULL, 10);
    text->length = 0;
    return number;
}

static void read_expression(IniReader *in, Buffer *out);

/* NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_NESTING */
static void read_operand(IniReader *in, Buffer *out)
{
    skip_blanks(in);
    char first = peek(in);
    if (++in->depth > MAX_NESTING) {
        in->failed = true;
    } else if (first == '~' || first == '!') {
        advance(in, 1);
        read_operand(in, out);
        int operand = take_number(out);
        buffer_format(out, "%d", first == '~' ? ~operand : !operand);
    } else if (first == '(') {
        advance(in, 1);
        read_expression(in, out);
        in->failed |= peek(in) != ')';
        advance(in, MIN(in->rest.length, 1));
        skip_blanks(in);
    } else {
        read_text(in, out);
    }
    in->depth--;
}

/* The three binary operators have one precedence. `out` starts empty. */
/* NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_NESTING */
static void read_expression(IniReader *in, Buffer *out)
{
    read_operand(in, out);
    while (!in->failed && peek(in) && strchr("|&^", peek(in))) {
        char sign = peek(in);
        int left = take_number(out);
        advance(in, 1);
        read_operand(in, out);
        int right = take_number(out);
        if (sign == '^')
            buffer_format(out, "%d", left ^ right);
        else
            buffer_format(out, "%d", sign == '|' ? left | right : left & right);
    }
}

Slice ini_read_option(Slice assignment, Buffer *value)
{
    const char *equals = memchr(assignment.data, '=', assignment.length);
    if (!equals) {
        buffer_append_byte(value, '1');
        return assignment;
    }

    Slice name = {assignment.data, (size_t)(equals - assignment.data)};
    Slice text = slice_from(assignment, name.length + 1);
    IniReader in = {.rest = text};
    Buffer result = {0};
    /* PHP quotes a value that starts with any other byte. */
    if (isalnum((uint8_t)peek(&in)) || peek(&in) == '"' || peek(&in) == '\'')
        read_expression(&in, &result);
    else
        in.failed = true;
    buffer_append(value, in.failed || peek(&in) ? text : buffer_slice(&result));
    buffer_free(&result);
    while (slice_ends_with(name, SLICE(" ")))
        name.length--;
    return name;
}

bool ini_to_bool(Slice text)
{
    return is_one_of(text, "on", "yes", "true") || strtol(text.data, NULL, 10) != 0;
}

/* Quantities */

static bool is_blank(char byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static const char *escaped(Arena *arena, const char *start, const char *end)
{
    Buffer text = {0};
    buffer_append_escaped(&text, (Slice){start, (size_t)(end - start)});
    const char *result = arena_text(arena, buffer_slice(&text));
    buffer_free(&text);
    return result;
}

typedef struct Quantity {
    Arena arena;
    const char *start, *at, *end;
    const char *shown; /* the whole text, for messages */
    Diagnostic *problem;
} Quantity;

static bool reject_digits(const Quantity *in, const char *reason)
{
    return fail(in->problem, "Invalid quantity \"%s\": %s, interpreting as \"0\" for backwards compatibility",
                in->shown, reason);
}

static bool read_base(Quantity *in, int *base)
{
    const char *at = in->at;

    if (!isdigit((uint8_t)at[0]))
        return reject_digits(in, "no valid leading digits");
    if (at[0] != '0' || at + 1 == in->end || isdigit((uint8_t)at[1]))
        return true;
    switch (ascii_lower(at[1])) {
    case 'k':
    case 'm':
    case 'g': return true;
    case 'x': *base = 16; break;
    case 'o': *base = 8; break;
    case 'b': *base = 2; break;
    default:
        return fail(in->problem, "Invalid prefix \"0%c\", interpreting as \"0\" for backwards compatibility", at[1]);
    }
    in->at += 2;
    if (!isalnum((uint8_t)at[2]) ||
        (at[2] == '0' && at[3] && strchr("xXoObB", at[3]) && !(*base == 16 && isxdigit((uint8_t)at[3]))))
        return reject_digits(in, "no digits after base prefix");
    return true;
}

/* The last byte is the multiplier, whatever comes between it and the digits. */
static int read_shift(Quantity *in)
{
    while (in->at < in->end && is_blank(*in->at))
        in->at++;
    if (in->at == in->end)
        return 0;

    static const char units[] = {'k', 'm', 'g'};
    const char *unit = memchr(units, ascii_lower(in->end[-1]), sizeof units);
    const char *last = escaped(&in->arena, in->end - 1, in->end);
    const char *digits = escaped(&in->arena, in->start, in->at);
    if (!unit) {
        fail(in->problem,
             "Invalid quantity \"%s\": unknown multiplier \"%s\", interpreting as \"%s\" for backwards compatibility",
             in->shown, last, digits);
        return 0;
    }
    if (in->at != in->end - 1)
        fail(in->problem, "Invalid quantity \"%s\", interpreting as \"%s%s\" for backwards compatibility", in->shown,
             digits, last);
    return 10 * (int)(unit - units + 1);
}

static int64_t read_quantity(Quantity *in)
{
    bool negative = *in->at == '-';
    int base = 0;
    char *after;

    in->at += negative || *in->at == '+';
    if (!read_base(in, &base))
        return 0;
    errno = 0;
    uint64_t number = strtoull(in->at, &after, base);
    bool overflowed = errno == ERANGE || number > (uint64_t)INT64_MAX + negative;
    if (after == in->at) {
        reject_digits(in, "no valid leading digits");
        return 0;
    }
    in->at = after;

    int64_t result = (int64_t)(negative && !overflowed ? 0 - number : number);
    overflowed |= __builtin_mul_overflow(result, (int64_t)1 << read_shift(in), &result);
    if (overflowed)
        fail(in->problem,
             "Invalid quantity \"%s\": value is out of range, using overflow result for backwards compatibility",
             in->shown);
    return result;
}

int64_t ini_to_quantity(Slice text, Diagnostic *problem)
{
    Quantity in = {.start = text.data, .at = text.data, .end = text.data + text.length, .problem = problem};

    in.shown = escaped(&in.arena, in.start, in.end);
    while (in.at < in.end && is_blank(*in.at))
        in.at++;
    while (in.at < in.end && is_blank(in.end[-1]))
        in.end--;
    int64_t result = in.at < in.end ? read_quantity(&in) : 0;
    arena_free(&in.arena);
    return result;
}
