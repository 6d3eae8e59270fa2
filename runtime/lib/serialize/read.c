/* runtime/lib/serialize/read.c: reading scalars, arrays and back references from serialized text. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "runtime/lib/serialize/reader.h"
#include "runtime/vm/native.h"
#include "value/array_fill.h"
#include "value/number_text.h"

ALWAYS_INLINE bool is_digit_at(const Reader *reader, const char *at)
{
    return at < reader->end && *at >= '0' && *at <= '9';
}

/* Saturates. Returns whether there was a digit. */
ALWAYS_INLINE bool scan_digits(const Reader *reader, const char **at, uint64_t *number)
{
    const char *start = *at, *next = start;
    uint64_t sum = 0;

    for (; is_digit_at(reader, next); next++)
        sum = UNLIKELY(sum > UINT64_MAX / 10 - 1) ? UINT64_MAX : sum * 10 + (uint64_t)(*next - '0');
    *at = next;
    *number = sum;
    return next > start;
}

/* Returns whether it is a minus. */
ALWAYS_INLINE bool scan_sign(const Reader *reader, const char **at)
{
    return !reader_skip(reader, at, '+') && reader_skip(reader, at, '-');
}

ALWAYS_INLINE int64_t signed_number(Reader *reader, uint64_t magnitude, bool is_negative)
{
    if (LIKELY(magnitude <= (uint64_t)INT64_MAX + is_negative))
        return (int64_t)(is_negative ? -magnitude : magnitude);
    native_diagnose(reader->vm, E_WARNING, "Numerical result out of range");
    return is_negative ? INT64_MIN : INT64_MAX;
}

int64_t reader_integer(Reader *reader, const char **at)
{
    bool is_negative = scan_sign(reader, at);
    uint64_t magnitude;

    scan_digits(reader, at, &magnitude);
    return signed_number(reader, magnitude, is_negative);
}

/* `X:number` and then `ending`. Returns what follows, or NULL. */
ALWAYS_INLINE const char *scan_heading(const Reader *reader, uint64_t *number, char ending)
{
    const char *at = reader->at + 1;

    if (!reader_skip(reader, &at, ':'))
        return NULL;
    return scan_digits(reader, &at, number) && reader_skip(reader, &at, ending) ? at : NULL;
}

/* Returns the start of the text, which has at least `*length` bytes; or NULL. */
ALWAYS_INLINE const char *scan_opening_quote(Reader *reader, uint64_t *length, bool may_be_empty)
{
    const char *at = scan_heading(reader, length, ':');

    if (!at || !reader_skip(reader, &at, '"'))
        return NULL;
    if (*length <= (size_t)(reader->end - at) && (*length || may_be_empty))
        return at;
    reader->at += 2;
    return NULL;
}

ALWAYS_INLINE bool scan_closing_quote(Reader *reader, const char *at, char ending)
{
    if (reader_skip(reader, &at, '"') && reader_skip(reader, &at, ending))
        return true;
    reader->at = at;
    return false;
}

ALWAYS_INLINE bool scan_quoted(Reader *reader, char ending, bool may_be_empty, Slice *text)
{
    uint64_t length;
    const char *start = scan_opening_quote(reader, &length, may_be_empty);

    if (!start)
        return false;
    *text = (Slice){start, length};
    return scan_closing_quote(reader, start + length, ending);
}

bool reader_quoted(Reader *reader, char ending, bool may_be_empty, Slice *text)
{
    return scan_quoted(reader, ending, may_be_empty, text);
}

ALWAYS_INLINE Value shared_name(Reader *reader, Slice text)
{
    /* Quotes surround the text, so even an empty one has these bytes. */
    const uint8_t *bytes = (const uint8_t *)text.data;
    size_t index =
        (text.length * 7 + bytes[0] * (size_t)5 + bytes[text.length / 2] * (size_t)3 + (bytes + text.length)[-1]) %
        SHARED_NAMES;
    String **name = &reader->names[index];

    if (reader->names_held >> index & 1) {
        if (slice_equal(string_slice(*name), text))
            return value_dup(value_string(*name));
        string_release(reader->vm->cx, *name);
    }
    reader->names_held |= (uint64_t)1 << index;
    *name = string_new(reader->vm->cx, text);
    return value_dup(value_string(*name));
}

static Value read_string(Reader *reader, bool is_key)
{
    Slice text;

    if (!scan_quoted(reader, ';', true, &text))
        return VALUE_UNINIT;
    reader->at = text.data + text.length + 2;
    /* Only nested keys are likely to come again. */
    return is_key && reader->state->limits.depth > 1 ? shared_name(reader, text) : value_text(reader->vm->cx, text);
}

/* A backslash and two hexadecimal digits stand for a byte. */
static bool scan_escaped_byte(const Reader *reader, const char **at, char *byte)
{
    if (*at >= reader->end)
        return false;
    *byte = *(*at)++;
    if (*byte != '\\')
        return true;
    if (reader->end - *at < 2)
        return false;

    char digits[] = {(*at)[0], (*at)[1], '\0'};
    *at += 2;
    *byte = (char)strtoul(digits, NULL, 16);
    return strspn(digits, "0123456789abcdefABCDEF") == 2;
}

static NOINLINE Value read_escaped_string(Reader *reader)
{
    uint64_t length, done = 0;
    const char *at = scan_opening_quote(reader, &length, true);

    if (!at)
        return VALUE_UNINIT;

    String *string = string_alloc(reader->vm->cx, length);
    while (done < length && scan_escaped_byte(reader, &at, &string->data[done]))
        done++;
    if (done < length || !scan_closing_quote(reader, at, ';')) {
        string_release(reader->vm->cx, string);
        return VALUE_UNINIT;
    }
    reader->at = at + 2;
    native_diagnose(reader->vm, E_DEPRECATED, "Unserializing the 'S' format is deprecated");
    return value_string(string);
}

ALWAYS_INLINE Value read_int(Reader *reader)
{
    const char *at = reader->at + 1;
    uint64_t magnitude;

    if (!reader_skip(reader, &at, ':'))
        return VALUE_UNINIT;

    bool is_negative = scan_sign(reader, &at);
    if (!scan_digits(reader, &at, &magnitude) || !reader_skip(reader, &at, ';'))
        return VALUE_UNINIT;
    reader->at = at;
    return value_int(signed_number(reader, magnitude, is_negative));
}

ALWAYS_INLINE bool read_literal(Reader *reader, Slice literal)
{
    if ((size_t)(reader->end - reader->at) < literal.length || memcmp(reader->at, literal.data, literal.length) != 0)
        return false;
    reader->at += literal.length;
    return true;
}

static NOINLINE Value read_double(Reader *reader)
{
    const char *start = reader->at + 1;
    Value number;

    if (read_literal(reader, SLICE("d:NAN;")))
        return value_double(NAN);
    if (read_literal(reader, SLICE("d:INF;")))
        return value_double(INFINITY);
    if (read_literal(reader, SLICE("d:-INF;")))
        return value_double(-INFINITY);
    if (!reader_skip(reader, &start, ':'))
        return VALUE_UNINIT;

    const char *end = memchr(start, ';', (size_t)(reader->end - start));
    if (!end || *start <= ' ' || end[-1] <= ' ' ||
        text_to_number((Slice){start, (size_t)(end - start)}, &number, NULL) != NUMERIC_YES)
        return VALUE_UNINIT;
    reader->at = end + 1;
    return value_double(copysign(value_to_double(reader->vm->cx, number), *start == '-' ? -1 : 1));
}

bool reader_descend(Reader *reader)
{
    UnserializeLimits *limits = &reader->state->limits;

    if (limits->max_depth > 0 && limits->depth >= limits->max_depth) {
        native_diagnose(reader->vm, E_WARNING,
                        "Maximum depth of %" PRId64 " exceeded. The depth limit can be changed using the max_depth "
                        "unserialize() option or the unserialize_max_depth ini setting",
                        limits->max_depth);
        return false;
    }
    if (!context_has_stack(reader->vm->cx))
        return false;
    limits->depth++;
    return true;
}

static bool read_element(Reader *reader, Array *array)
{
    Context *cx = reader->vm->cx;
    Value name = reader_key(reader);

    if (name.tag == KIND_UNINIT)
        return false;

    Key key = name.tag == KIND_INT ? key_index(name.integer) : key_text(name.string);
    Value value = reader_value(reader, (Home){value_array(array), key, NULL});
    if (value.tag != KIND_UNINIT) {
        Value *place = array_find_inline(array, key);
        if (UNLIKELY(place)) {
            unserializer_keep_take(reader->state, value_load(place));
            value_store(place, value);
        } else {
            array_fill_take(cx, array, key, value);
        }
    }
    value_release(cx, name);
    return value.tag != KIND_UNINIT;
}

bool reader_elements(Reader *reader, Array *array, int64_t count)
{
    if (!reader_descend(reader))
        return false;
    while (count && read_element(reader, array))
        count--;
    reader->state->limits.depth--;
    return !count && reader_skip(reader, &reader->at, '}');
}

static NOINLINE Value read_array(Reader *reader, bool is_key)
{
    enum {
        MOST_TRUSTED_COUNT = 4096 /* the text only claims the count, at every level of nesting */
    };
    uint64_t count;
    const char *at = scan_heading(reader, &count, ':');

    if (!at || !reader_skip(reader, &at, '{'))
        return VALUE_UNINIT;
    reader->at = at;
    if (is_key || signed_number(reader, count, false) > (reader->end - at) / 2)
        return VALUE_UNINIT;
    if (!count)
        return reader_skip(reader, &reader->at, '}') ? value_array(array_empty()) : VALUE_UNINIT;

    Array *array = array_new(reader->vm->cx, MIN(count, MOST_TRUSTED_COUNT));
    if (reader_elements(reader, array, (int64_t)count))
        return value_array(array);
    unserializer_keep_take(reader->state, value_array(array));
    return VALUE_UNINIT;
}

static NOINLINE Value read_back_reference(Reader *reader, const Home *home)
{
    bool binds = *reader->at == 'R';
    uint64_t number;
    const char *at = scan_heading(reader, &number, ';');

    if (!at)
        return VALUE_UNINIT;
    reader->at = at;
    if (!home)
        return VALUE_UNINIT;
    return binds ? numbered_reference(reader->state, number, *home) : numbered_object(reader->state, number);
}

/* A key has no home. */
static Value read_any(Reader *reader, const Home *home)
{
    switch (reader->at < reader->end ? *reader->at : '\0') {
    case 'i': return read_int(reader);
    case 's': return read_string(reader, !home);
    case 'S': return read_escaped_string(reader);
    case 'd': return read_double(reader);
    case 'N': return read_literal(reader, SLICE("N;")) ? VALUE_NULL : VALUE_UNINIT;
    case 'b':
        if (read_literal(reader, SLICE("b:1;")))
            return VALUE_TRUE;
        return read_literal(reader, SLICE("b:0;")) ? VALUE_FALSE : VALUE_UNINIT;
    case 'a': return read_array(reader, !home);
    case 'R':
    case 'r': return read_back_reference(reader, home);
    case 'O':
    case 'C': return home ? reader_object(reader) : VALUE_UNINIT;
    case 'E': return home ? reader_enum_case(reader) : VALUE_UNINIT;
    case '}': native_diagnose(reader->vm, E_WARNING, "Unexpected end of serialized data"); return VALUE_UNINIT;
    default: return VALUE_UNINIT;
    }
}

Value reader_key(Reader *reader)
{
    char tag = reader->at < reader->end ? *reader->at : '\0';
    Value key = tag == 'i' ? read_int(reader) : tag == 's' ? read_string(reader, true) : read_any(reader, NULL);
    return value_is(key, MAY_BE_INT | MAY_BE_STRING) ? key : VALUE_UNINIT;
}

Value reader_value(Reader *reader, Home home)
{

    if (!reader->numbers_values || reader->at >= reader->end || *reader->at == 'R')
        return read_any(reader, &home);
    numbered_open(reader->state, home);

    return numbered_close_take(reader->state, read_any(reader, &home));
}
