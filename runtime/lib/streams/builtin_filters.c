/* runtime/lib/streams/builtin_filters.c: the string.*, convert.* and dechunk filters. */
#include <ctype.h>

#include "runtime/lib/streams/filter.h"
#include "runtime/lib/streams/wrapper.h"
#include "runtime/lib/strings/encode.h"
#include "value/convert.h"

enum {
    SHORTEST_LINE = 4
};

/* Converts the front of `in` and leaves in it what must wait for more. Returns what is wrong, or NULL. */
typedef const char *Converter(Filter *filter, Slice *in, StringBuilder *out, bool is_last);

typedef struct Conversion {
    const char *name;
    Converter *convert;
} Conversion;

static const char invalid_sequence[] = "invalid byte sequence";

static char rotate(char byte)
{
    char lower = ascii_lower(byte);
    return lower < 'a' || lower > 'z' ? byte : (char)(byte + (lower < 'n' ? 13 : -13));
}

static const char *map_bytes(Slice *in, StringBuilder *out, char (*map)(char))
{
    char *bytes = builder_extend(out, in->length);

    for (size_t i = 0; i < in->length; i++)
        bytes[i] = map(in->data[i]);
    *in = slice_from(*in, in->length);
    return NULL;
}

static const char *convert_rot13(UNUSED Filter *filter, Slice *in, StringBuilder *out, UNUSED bool is_last)
{
    return map_bytes(in, out, rotate);
}

static const char *convert_upper(UNUSED Filter *filter, Slice *in, StringBuilder *out, UNUSED bool is_last)
{
    return map_bytes(in, out, ascii_upper);
}

static const char *convert_lower(UNUSED Filter *filter, Slice *in, StringBuilder *out, UNUSED bool is_last)
{
    return map_bytes(in, out, ascii_lower);
}

static const char *pass_bytes(UNUSED Filter *filter, Slice *in, StringBuilder *out, UNUSED bool is_last)
{
    builder_append(out, *in);
    *in = slice_from(*in, in->length);
    return NULL;
}

static Slice line_break(const Filter *filter)
{
    return filter->state.tag == KIND_UNINIT ? SLICE("") : string_slice(filter->state.string);
}

/* Appends a unit that is not split, after `mark` and a line break if it would not fit in the line with `mark`. */
static void append_wrapped(Filter *filter, StringBuilder *out, Slice unit, Slice mark)
{
    if (filter->line_length && filter->column + (int64_t)(unit.length + mark.length) > filter->line_length) {
        builder_append(out, mark);
        builder_append(out, line_break(filter));
        filter->column = 0;
    }
    builder_append(out, unit);
    filter->column += (int64_t)unit.length;
}

static const char *encode_base64(Filter *filter, Slice *in, StringBuilder *out, bool is_last)
{
    size_t length = is_last ? in->length : in->length - in->length % 3;
    String *text = base64_encode(out->cx, (Slice){in->data, length});

    for (size_t at = 0; at < text->length; at += 4)
        append_wrapped(filter, out, (Slice){text->data + at, 4}, SLICE(""));
    string_release(out->cx, text);
    *in = slice_from(*in, length);
    return NULL;
}

/* `line_length` holds the bits that make no byte yet, `column` counts them, and `phase` counts padding. */
static const char *decode_base64(Filter *filter, Slice *in, StringBuilder *out, UNUSED bool is_last)
{
    static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

    for (; in->length; *in = slice_from(*in, 1)) {
        const char *digit = memchr(alphabet, in->data[0], sizeof alphabet - 1);
        filter->phase |= in->data[0] == '=';
        if (filter->phase && (digit || (in->data[0] == '=' && filter->column % 6 == 0)))
            return invalid_sequence;
        if (!digit)
            continue;
        filter->line_length = (filter->line_length << 6 | (digit - alphabet)) & UINT16_MAX;
        filter->column += 6;
        if (filter->column >= 8) {
            filter->column -= 8;
            builder_append_byte(out, (char)(filter->line_length >> filter->column));
        }
    }
    return NULL;
}

static size_t count_blanks(Slice text)
{
    size_t count = 0;

    while (count < text.length && (text.data[count] == ' ' || text.data[count] == '\t'))
        count++;
    return count;
}

static void append_quoted(Filter *filter, StringBuilder *out, char byte, bool must_escape)
{
    char escape[4];

    must_escape |= filter->encodes_first && (!filter->column || filter->column + 2 > filter->line_length);
    snprintf(escape, sizeof escape, "=%02X", (uint8_t)byte);
    append_wrapped(filter, out, must_escape ? slice_of(escape) : (Slice){&byte, 1}, SLICE("="));
}

static const char *encode_quoted(Filter *filter, Slice *in, StringBuilder *out, bool is_last)
{
    Slice ending = filter->is_binary ? SLICE("") : line_break(filter);

    while (in->length) {
        size_t blanks = filter->is_binary ? 0 : count_blanks(*in);
        bool ends_line = ending.length && slice_starts_with(slice_from(*in, blanks), ending);
        if (!is_last && !ends_line && slice_starts_with(ending, *in))
            break;
        if (blanks) {
            for (size_t i = 0; i < blanks; i++)
                append_quoted(filter, out, in->data[i], ends_line || (ending.length && blanks == in->length));
        } else if (ends_line) {
            builder_append(out, ending);
            filter->column = 0;
        } else {
            append_quoted(filter, out, in->data[0], in->data[0] <= ' ' || in->data[0] > '~' || in->data[0] == '=');
        }
        *in = slice_from(*in, blanks ? blanks : ends_line ? ending.length : 1);
    }
    return NULL;
}

static int hex_digit(char byte)
{
    return isdigit((uint8_t)byte) ? byte - '0' : ascii_lower(byte) - 'a' + 10;
}

/* The length of the line break that starts the text, or 0. */
static size_t soft_break_length(const Filter *filter, Slice text)
{
    Slice ending = line_break(filter);

    if (ending.length)
        return slice_starts_with(text, ending) ? ending.length : 0;
    return slice_starts_with(text, SLICE("\r\n")) ? 2 : text.data[0] == '\r' || text.data[0] == '\n';
}

static const char *decode_quoted(Filter *filter, Slice *in, StringBuilder *out, bool is_last)
{
    while (in->length) {
        if (in->data[0] != '=') {
            builder_append_byte(out, in->data[0]);
            *in = slice_from(*in, 1);
            continue;
        }
        size_t blanks = count_blanks(slice_from(*in, 1));
        Slice rest = slice_from(*in, 1 + blanks);
        size_t ending = rest.length ? soft_break_length(filter, rest) : 0;
        bool is_escape = !blanks && rest.length && isxdigit((uint8_t)rest.data[0]);
        bool may_grow = !ending && (slice_starts_with(line_break(filter), rest) || (is_escape && rest.length == 1));
        if (may_grow || (!is_last && slice_equal(rest, SLICE("\r"))))
            return is_last ? "unexpected end of stream" : NULL;
        if (!ending && !(is_escape && isxdigit((uint8_t)rest.data[1])))
            return invalid_sequence;
        if (!ending)
            builder_append_byte(out, (char)(hex_digit(rest.data[0]) << 4 | hex_digit(rest.data[1])));
        *in = slice_from(rest, ending ? ending : 2);
    }
    return NULL;
}

typedef enum ChunkPhase {
    CHUNK_SIZE_START,
    CHUNK_SIZE,
    CHUNK_EXTENSION,
    CHUNK_BODY,
    CHUNK_BODY_END,
    CHUNK_TRAILER,
    CHUNK_MALFORMED /* the rest passes unchanged */
} ChunkPhase;

/* Returns whether the byte has been dealt with. `column` is what is left of the chunk. */
static bool dechunk_byte(Filter *filter, char byte, StringBuilder *out)
{
    switch ((ChunkPhase)filter->phase) {
    case CHUNK_SIZE_START:
    case CHUNK_SIZE:
        if (!isxdigit((uint8_t)byte)) {
            filter->phase = filter->phase == CHUNK_SIZE ? CHUNK_EXTENSION : CHUNK_MALFORMED;
            return false;
        }
        filter->column = MIN(filter->column, INT64_MAX >> 5) * 16 + hex_digit(byte);
        filter->phase = CHUNK_SIZE;
        break;
    case CHUNK_EXTENSION:
        if (byte == '\n')
            filter->phase = filter->column ? CHUNK_BODY : CHUNK_TRAILER;
        break;
    case CHUNK_BODY:
        builder_append_byte(out, byte);
        filter->phase = --filter->column ? CHUNK_BODY : CHUNK_BODY_END;
        break;
    case CHUNK_BODY_END:
        if (byte != '\r')
            filter->phase = byte == '\n' ? CHUNK_SIZE_START : CHUNK_MALFORMED;
        return filter->phase != CHUNK_MALFORMED;
    case CHUNK_TRAILER: break;
    case CHUNK_MALFORMED: builder_append_byte(out, byte); break;
    }
    return true;
}

static const char *dechunk(Filter *filter, Slice *in, StringBuilder *out, UNUSED bool is_last)
{
    while (in->length)
        *in = slice_from(*in, dechunk_byte(filter, in->data[0], out));
    return NULL;
}

static const Conversion conversions[] = {{"string.rot13", convert_rot13},
                                         {"string.toupper", convert_upper},
                                         {"string.tolower", convert_lower},
                                         {"convert.base64-encode", encode_base64},
                                         {"convert.base64-decode", decode_base64},
                                         {"convert.quoted-printable-encode", encode_quoted},
                                         {"convert.quoted-printable-decode", decode_quoted},
                                         {"consumed", pass_bytes},
                                         {"dechunk", dechunk}};

void builtin_filters_list(Context *cx, Array *names)
{
    static const char patterns[][15] = {"string.rot13", "string.toupper", "string.tolower",
                                        "convert.*",    "consumed",       "dechunk"};

    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        array_append_take(cx, names, value_text(cx, slice_of(patterns[i])));
}

static FilterStatus run_conversion(Filter *filter, Brigade *in, Brigade *out, size_t *consumed, FilterFlush flush)
{
    Context *cx = filter->stream->vm->cx;
    StringBuilder converted = {.cx = cx};

    for (String *piece; (piece = brigade_shift(in)); string_release(cx, piece)) {
        filter->pending = string_append_take(cx, filter->pending, string_slice(piece));
        if (consumed)
            *consumed += piece->length;
    }
    String *input = filter->pending;
    Slice rest = string_slice(input);
    const char *problem = filter->conversion->convert(filter, &rest, &converted, flush != FLUSH_NONE);
    filter->pending = problem ? string_empty() : string_new(cx, rest);
    string_release(cx, input);
    if (converted.length)
        brigade_add_take(cx, out, builder_finish(&converted), false);
    else
        builder_discard(&converted);
    if (problem)
        warn_about_path(filter->stream->vm, "", "Stream filter (%s): %s", filter->name->data, problem);
    return problem ? FILTER_FAILED : FILTER_PASS_ON;
}

static Value option(const Array *options, const char *name)
{
    const Value *value = array_find_slice(options, slice_of(name));
    return value ? value_deref(*value) : VALUE_NULL;
}

static void read_options(Context *cx, Filter *filter, const Array *options)
{
    Converter *convert = filter->conversion->convert;
    Value ending = option(options, "line-break-chars");

    if (convert == encode_base64 || convert == encode_quoted) {
        filter->line_length = value_to_int(cx, option(options, "line-length"));
        filter->is_binary = value_to_bool(cx, option(options, "binary"));
        filter->encodes_first = value_to_bool(cx, option(options, "force-encode-first"));
        if (filter->line_length < SHORTEST_LINE) {
            filter->line_length = 0;
            return;
        }
    }
    if (ending.tag != KIND_NULL)
        filter->state = value_string(value_to_string(cx, ending));
    else if (filter->line_length)
        filter->state = value_text(cx, SLICE("\r\n"));
}

bool builtin_filter_start(Filter *filter, Value parameters)
{
    Vm *vm = filter->stream->vm;
    Slice name = string_slice(filter->name);
    bool takes_options = slice_starts_with(name, SLICE("convert."));

    filter->is_known |= takes_options;
    if (takes_options && !value_is(parameters, MAY_BE_UNINIT | MAY_BE_ARRAY))
        return warn_about_path(vm, "", "Stream filter (%s): invalid filter parameter", name.data);
    for (size_t i = 0; i < COUNT_OF(conversions); i++) {
        Slice known = slice_of(conversions[i].name);
        if (takes_options ? slice_equal_folded(name, known) : slice_equal(name, known))
            filter->conversion = &conversions[i];
    }
    if (filter->conversion && takes_options && parameters.tag != KIND_UNINIT)
        read_options(vm->cx, filter, parameters.array);
    filter->run = run_conversion;
    return filter->conversion != NULL;
}
