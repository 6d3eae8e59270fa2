/* Measuring, cutting, trimming and padding by characters. */
#include "runtime/lib/mbstring/parts.h"

#include <inttypes.h>
#include <uniwidth.h>

#include "runtime/lib/mbstring/options.h"

enum {
    PAD_LEFT,
    PAD_RIGHT,
    PAD_BOTH
};

static size_t count_characters(Vm *vm, const Encoding *encoding, String *text)
{
    if (encoding_width(encoding))
        return text->length / encoding_width(encoding);

    String *decoded = encoding_decode(vm, encoding, text);
    size_t count = utf8_count(string_slice(decoded));
    string_release(vm->cx, decoded);
    return count;
}

NATIVE(mb_strlen)
{
    const Encoding *encoding = encoding_argument(vm, args, 1);
    return encoding ? value_int((int64_t)count_characters(vm, encoding, args[0].string)) : VALUE_NULL;
}

/* Scales a count of characters to bytes, without overflow. */
static int64_t in_bytes(int64_t count, size_t width)
{
    return MIN(count, INT32_MAX) * (int64_t)width;
}

Value select_characters(Vm *vm, const Encoding *encoding, String *text, int64_t start, int64_t length)
{
    size_t width = encoding_width(encoding);

    if (width) {
        /* A stray byte at the end is not counted, but is kept where the length reaches it. */
        int64_t count = (int64_t)(text->length / width), first = start < 0 ? MAX(count + start, 0) : start;
        length = length < 0 ? MAX(MAX(count - first, 0) + length, 0) : length;
        return value_part(vm->cx, text,
                          slice_select(string_slice(text), in_bytes(first, width), in_bytes(length, width)));
    }
    String *decoded = encoding_decode(vm, encoding, text);
    Value part = encoded_part(vm, encoding, decoded, utf8_select(string_slice(decoded), start, length));
    string_release(vm->cx, decoded);
    return part;
}

NATIVE(mb_substr)
{
    for (uint32_t i = 1; i <= 2; i++) {
        if (args[i].tag == KIND_INT && args[i].integer == INT64_MIN)
            return throw_argument_error(vm, "ValueError", i, "must be between %" PRId64 " and %" PRId64, -INT64_MAX,
                                        INT64_MAX);
    }
    const Encoding *encoding = encoding_argument(vm, args, 3);
    return encoding ? select_characters(vm, encoding, args[0].string, args[1].integer, length_or_all(args[2]))
                    : VALUE_NULL;
}

/* The last boundary between characters that is not after `offset`. */
static size_t boundary_before(const Encoding *encoding, Slice text, size_t offset)
{
    if (encoding_width(encoding))
        return offset - offset % encoding_width(encoding);
    if (encoding->form == FORM_UTF16) {
        bool is_little = encoding->order == ORDER_LITTLE ||
                         (encoding->order == ORDER_MARKED && slice_starts_with(text, SLICE("\xff\xfe")));
        offset &= ~(size_t)1;
        return offset && (text.data[offset - 2 + is_little] & 0xfc) == 0xd8 ? offset - 2 : offset;
    }
    while (offset && offset < text.length && utf8_is_continuation(text.data[offset]))
        offset--;
    return offset;
}

NATIVE(mb_strcut)
{
    const Encoding *encoding = encoding_argument(vm, args, 3);
    Slice text = string_slice(args[0].string), wanted = slice_select(text, args[1].integer, INT64_MAX);
    int64_t length = length_or_all(args[2]);

    if (!encoding)
        return VALUE_NULL;
    if (length < 0)
        length = MAX((int64_t)wanted.length + length, 0);

    size_t start = boundary_before(encoding, text, (size_t)(wanted.data - text.data));
    size_t end = boundary_before(encoding, text, start + MIN((size_t)length, text.length - start));
    return value_part(vm->cx, args[0].string, (Slice){text.data + start, MAX(end, start) - start});
}

/* PHP splits UTF-8 by its lead bytes alone, and so keeps what is malformed. */
static size_t span_by_lead_bytes(Slice text, size_t count)
{
    size_t size = 0;

    for (; count && size < text.length; count--) {
        uint8_t lead = (uint8_t)text.data[size];
        size += lead < 0xc2 || lead > 0xf7 ? 1 : 2U + (lead >= 0xe0) + (lead >= 0xf0);
    }
    return MIN(size, text.length);
}

NATIVE(mb_str_split)
{
    if (args[1].integer <= 0)
        return throw_argument_error(vm, "ValueError", 1, "must be greater than 0");
    if (args[1].integer > UINT32_MAX / 4)
        return throw_argument_error(vm, "ValueError", 1, "is too large");

    const Encoding *encoding = encoding_argument(vm, args, 2);
    if (!encoding)
        return VALUE_NULL;

    size_t count = (size_t)args[1].integer, width = encoding_width(encoding);
    bool is_raw = width || encoding == ENCODING_UTF8;
    String *text = is_raw ? string_dup(args[0].string) : encoding_decode(vm, encoding, args[0].string);
    Slice rest = string_slice(text);
    Array *parts = array_new(vm->cx, (width ? rest.length / width : utf8_count(rest)) / count + 1);

    while (rest.length) {
        Slice part = {rest.data, width    ? MIN(count * width, rest.length)
                                 : is_raw ? span_by_lead_bytes(rest, count)
                                          : utf8_span(rest, count)};
        array_append_take(vm->cx, parts,
                          is_raw ? value_part(vm->cx, text, part) : encoded_part(vm, encoding, text, part));
        rest = slice_from(rest, part.length);
    }
    string_release(vm->cx, text);
    return value_array(parts);
}

/* PHP counts 2 for what is wide in East Asian scripts, and 1 for all else, even combining marks. */
static int64_t character_width(uint32_t character)
{
    if (character < 0x1100 || character == BAD_CHARACTER)
        return 1;

    bool is_wide_mark = character - 0x302a < 4 || character - 0x3099 < 2 || character == 0x16fe4;
    return is_wide_mark || uc_width(character, "UTF-8") == 2 ? 2 : 1;
}

/* Shortens `*text` to the characters that fit in `limit` columns, and returns their width. */
static int64_t fit_width(Slice *text, int64_t limit)
{
    const char *at = text->data, *end = at + text->length;
    int64_t width = 0;

    for (const char *next = at; at < end; at = next) {
        int64_t wider = width + character_width(decoded_read(&next));
        if (wider > limit)
            break;
        width = wider;
    }
    *text = slice_between(text->data, at);
    return width;
}

static int64_t text_width(Slice text)
{
    return fit_width(&text, INT64_MAX);
}

NATIVE(mb_strwidth)
{
    const Encoding *encoding = encoding_argument(vm, args, 1);

    if (!encoding)
        return VALUE_NULL;

    String *decoded = encoding_decode(vm, encoding, args[0].string);
    int64_t width = text_width(string_slice(decoded));
    string_release(vm->cx, decoded);
    return value_int(width);
}

static Value trim_to_width(Vm *vm, const Value *args, const Encoding *encoding, const String *decoded)
{
    int64_t start = args[1].integer, limit = args[2].integer, count = (int64_t)utf8_count(string_slice(decoded));

    if (start < -count || start > count)
        return throw_argument_error(vm, "ValueError", 1, "is out of range");

    Slice text = utf8_select(string_slice(decoded), start, INT64_MAX);
    int64_t width = text_width(text);
    if (limit < 0) {
        native_diagnose(vm, E_DEPRECATED, "passing a negative integer to argument #3 ($width) is deprecated");
        if ((limit += width) < 0)
            return throw_argument_error(vm, "ValueError", 2, "is out of range");
    }
    if (width <= limit)
        return encoded_part(vm, encoding, decoded, text);

    String *marker = encoding_decode(vm, encoding, args[3].string);
    StringBuilder out = {.cx = vm->cx};
    fit_width(&text, limit - text_width(string_slice(marker)));
    builder_append(&out, text);
    builder_append_string(&out, marker);
    string_release(vm->cx, marker);
    return encoded_value_take(vm, encoding, builder_finish(&out));
}

NATIVE(mb_strimwidth)
{
    const Encoding *encoding = encoding_argument(vm, args, 4);

    if (!encoding)
        return VALUE_NULL;

    String *decoded = encoding_decode(vm, encoding, args[0].string);
    Value result = trim_to_width(vm, args, encoding, decoded);
    string_release(vm->cx, decoded);
    return result;
}

static bool is_blank(uint32_t character)
{
    if (character < 0x80)
        return !character || byte_is_space((char)character);
    return character == 0x85 || character == 0xa0 || character == 0x1680 || character == 0x180e ||
           character - 0x2000 <= 10 || character - 0x2028 <= 1 || character == 0x202f || character == 0x205f ||
           character == 0x3000;
}

/* The end of the character at `at` if it is to be trimmed, or NULL. With no `members`, blanks are. */
static const char *trimmable_end(const char *at, const String *members)
{
    const char *end = at;
    uint32_t character = decoded_read(&end);

    return (members ? text_find(string_slice(members), slice_between(at, end)) != NULL : is_blank(character)) ? end
                                                                                                              : NULL;
}

static Value trim(Vm *vm, const Value *args, bool trims_start, bool trims_end)
{
    const Encoding *encoding = encoding_argument(vm, args, 2);

    if (!encoding)
        return VALUE_NULL;

    String *text = encoding_decode(vm, encoding, args[0].string);
    String *members = args[1].tag == KIND_NULL ? NULL : encoding_decode(vm, encoding, args[1].string);
    const char *start = text->data, *end = start + text->length, *next;

    while (trims_start && start < end && (next = trimmable_end(start, members)))
        start = next;
    while (trims_end && start < end && trimmable_end(next = decoded_previous(end), members))
        end = next;

    Value result =
        end - start == text->length ? value_dup(args[0]) : encoded_part(vm, encoding, text, slice_between(start, end));
    string_release(vm->cx, text);
    if (members)
        string_release(vm->cx, members);
    return result;
}

NATIVE(mb_trim)
{
    return trim(vm, args, true, true);
}

NATIVE(mb_ltrim)
{
    return trim(vm, args, true, false);
}

NATIVE(mb_rtrim)
{
    return trim(vm, args, false, true);
}

/* Appends `count` characters from repeats of `pad`, which has `pad_count`. */
static void append_padding(StringBuilder *out, const Encoding *encoding, String *pad, size_t pad_count, size_t count)
{
    Value rest = select_characters(vm_of(out->cx), encoding, pad, 0, (int64_t)(count % pad_count));

    builder_reserve(out, count / pad_count * pad->length);
    for (size_t i = count / pad_count; i; i--)
        builder_append_string(out, pad);
    builder_append_string(out, rest.string);
    value_release(out->cx, rest);
}

NATIVE(mb_str_pad)
{
    String *pad = args[2].string;

    const Encoding *encoding = encoding_argument(vm, args, 4);
    if (!encoding)
        return VALUE_NULL;

    size_t count = count_characters(vm, encoding, args[0].string), pad_count = count_characters(vm, encoding, pad);
    if (args[1].integer <= (int64_t)count)
        return value_dup(args[0]);
    if (!pad_count)
        return throw_argument_error(vm, "ValueError", 2, "must not be empty");
    if (args[3].integer < PAD_LEFT || args[3].integer > PAD_BOTH)
        return throw_argument_error(vm, "ValueError", 3, "must be STR_PAD_LEFT, STR_PAD_RIGHT, or STR_PAD_BOTH");

    size_t missing = (size_t)args[1].integer - count;
    if (missing / pad_count > INT64_MAX / pad->length)
        return throw_error(vm->cx, "Error", "String size overflow");

    size_t before = args[3].integer == PAD_LEFT ? missing : args[3].integer == PAD_BOTH ? missing / 2 : 0;
    StringBuilder out = {.cx = vm->cx};
    append_padding(&out, encoding, pad, pad_count, before);
    builder_append_string(&out, args[0].string);
    append_padding(&out, encoding, pad, pad_count, missing - before);
    return value_string(builder_finish(&out));
}
