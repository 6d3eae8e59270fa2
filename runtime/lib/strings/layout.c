/* runtime/lib/strings/layout.c: lines and words: wrapping, breaking and counting. */
#include <ctype.h>

#include "runtime/lib/strings/bytes.h"
#include "runtime/lib/strings/locale.h"

/* With a break of one byte and no cutting, PHP only turns spaces into breaks, and by slightly different rules. */
static Value wrap_in_place(Vm *vm, Slice text, int64_t width, char line_break)
{
    String *result = string_alloc(vm->cx, text.length);
    int64_t start = 0, space = 0;

    write_slice(result->data, text);
    for (int64_t at = 0; at < (int64_t)text.length; at++) {
        if (text.data[at] == line_break) {
            start = space = at + 1;
            continue;
        }
        if (text.data[at] == ' ')
            space = at;
        if (at - start >= width && (text.data[at] == ' ' || start != space)) {
            result->data[space] = line_break;
            start = space + 1;
        }
    }
    return value_string(result);
}

static Value wrap(Vm *vm, Slice text, int64_t width, Slice line_break, bool cuts)
{
    StringBuilder out = {.cx = vm->cx};
    const char *start = text.data, *space = start, *end = start + text.length;

    for (const char *at = start; at < end; at++) {
        const char *line_end = NULL, *next = NULL;
        if (*at == *line_break.data && (size_t)(end - at) > line_break.length &&
            slice_starts_with(slice_between(at, end), line_break)) {
            line_end = at;
            space = next = at + line_break.length;
            at = next - 1;
        } else {
            space = *at == ' ' ? at : space;
            if (at - start < width)
                continue;
            if (*at == ' ' || space > start) {
                line_end = space;
                next = space + 1;
                space += *at != ' ';
            } else if (cuts) {
                line_end = next = space = at;
            } else {
                continue;
            }
        }
        builder_append(&out, slice_between(start, line_end));
        builder_append(&out, line_break);
        start = next;
    }
    builder_append(&out, slice_between(start, end));
    return value_string(builder_finish(&out));
}

NATIVE(wordwrap)
{
    Slice text = string_slice(args[0].string), line_break = string_slice(args[2].string);
    int64_t width = args[1].integer;
    bool cuts = args[3].tag == KIND_TRUE;

    if (!text.length)
        return value_dup(args[0]);
    if (!line_break.length)
        return throw_argument_error(vm, "ValueError", 2, "must not be empty");
    if (!width && cuts)
        return throw_argument_error(vm, "ValueError", 3, "cannot be true when argument #2 ($width) is 0");
    if (width >= (int64_t)text.length)
        return value_dup(args[0]);
    return line_break.length == 1 && !cuts ? wrap_in_place(vm, text, width, line_break.data[0])
                                           : wrap(vm, text, width, line_break, cuts);
}

NATIVE(nl2br)
{
    Slice text = string_slice(args[0].string), tag = args[1].tag == KIND_TRUE ? SLICE("<br />") : SLICE("<br>");
    StringBuilder out = {.cx = vm->cx};

    for (size_t length; (length = text_span(text, SLICE("\r\n"), false)) < text.length;) {
        const char *at = text.data + length;
        Slice ending = {at, at[0] + at[1] == '\r' + '\n' ? 2 : 1};
        char *place = builder_extend(&out, length + tag.length + ending.length);
        write_slice(write_slice(write_slice(place, (Slice){text.data, length}), tag), ending);
        text = slice_from(text, length + ending.length);
    }
    if (!out.length)
        return value_dup(args[0]);
    builder_append(&out, text);
    return value_string(builder_finish(&out));
}

NATIVE(count_chars)
{
    enum {
        COUNT_ALL,
        COUNT_USED,
        COUNT_UNUSED,
        LIST_USED,
        LIST_UNUSED
    };
    Slice text = string_slice(args[0].string);
    int64_t mode = args[1].integer;
    uint32_t counts[256] = {0};
    char chosen[COUNT_OF(counts)];
    size_t length = 0;

    if (mode < COUNT_ALL || mode > LIST_UNUSED)
        return throw_argument_error(vm, "ValueError", 1, "must be between 0 and 4 (inclusive)");
    for (size_t i = 0; i < text.length; i++)
        counts[(uint8_t)text.data[i]]++;
    for (size_t byte = 0; byte < COUNT_OF(counts); byte++) {
        if (mode == COUNT_ALL || (counts[byte] != 0) == (mode == COUNT_USED || mode == LIST_USED))
            chosen[length++] = (char)byte;
    }
    if (mode >= LIST_USED)
        return value_text(vm->cx, (Slice){chosen, length});
    Array *result = mode == COUNT_ALL ? array_new(vm->cx, length) : array_new_map(vm->cx, length);
    for (size_t i = 0; i < length; i++)
        *array_add(vm->cx, result, key_index((uint8_t)chosen[i])) = value_int(counts[(uint8_t)chosen[i]]);
    return value_array(result);
}

static bool is_in_word(Vm *vm, const ByteSet *extra, char byte)
{
    return byte_is_letter(byte) || byte == '\'' || byte == '-' || byte_set_has(extra, byte) ||
           ((uint8_t)byte >= 0x80 && vm->locale && isalpha_l((uint8_t)byte, locale_peek(vm)));
}

NATIVE(str_word_count)
{
    enum {
        COUNT,
        LIST,
        BY_POSITION
    };
    const String *string = args[0].string;
    const char *at = string->data, *end = at + string->length;
    int64_t format = args[1].integer, count = 0;
    ByteSet extra = {0};

    if (format < COUNT || format > BY_POSITION)
        return throw_argument_error(vm, "ValueError", 1, "must be a valid format value");
    if (string->length) {
        if (args[2].tag != KIND_NULL)
            byte_set_init_ranges(vm, &extra, string_slice(args[2].string));
        /* Only the text as a whole sheds these marks; a word inside it keeps them. */
        at += (*at == '\'' || *at == '-') && !byte_set_has(&extra, *at);
        end -= end[-1] == '-' && !byte_set_has(&extra, '-');
    }
    Array *words = format == COUNT ? NULL : array_new(vm->cx, 0);
    for (; at < end; at++) {
        const char *start = at;
        while (at < end && is_in_word(vm, &extra, *at))
            at++;
        if (at > start && words)
            array_set_take(vm->cx, words, key_index(format == LIST ? count : start - string->data),
                           value_part(vm->cx, string, slice_between(start, at)));
        count += at > start;
    }
    return words ? value_array(words) : value_int(count);
}
