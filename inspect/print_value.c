#include "inspect/print_value.h"

#include <inttypes.h>
#include <math.h>

#include "base/vec.h"
#include "value/number_text.h"
#include "value/static_value.h"

typedef struct OpenArray {
    const Array *array;
    uint32_t next;
} OpenArray;

void print_quoted(Buffer *out, Slice text)
{
    buffer_append_byte(out, '"');
    for (size_t i = 0; i < text.length; i++) {
        uint8_t byte = (uint8_t)text.data[i];
        if (byte == '"' || byte == '\\')
            buffer_format(out, "\\%c", byte);
        else if (byte == '\n' || byte == '\t')
            buffer_append(out, byte == '\n' ? SLICE("\\n") : SLICE("\\t"));
        else if (byte < ' ' || byte > '~')
            buffer_format(out, "\\x%02x", byte);
        else
            buffer_append_byte(out, byte);
    }
    buffer_append_byte(out, '"');
}

static void print_double(Buffer *out, Value value)
{
    double number = value.number;
    char digits[DOUBLE_TEXT_SIZE];
    Slice text = double_to_text(digits, number, -1);

    buffer_append(out, text);
    if (isfinite(number) && !memchr(text.data, '.', text.length))
        buffer_append(out, SLICE(".0"));
    if (isnan(number) && value.integer != value_double(NAN).integer)
        buffer_format(out, "(0x%" PRIx64 ")", (uint64_t)value.integer);
}

static void print_scalar(Buffer *out, Value value)
{
    switch (value_kind(value)) {
    case KIND_NULL: buffer_append(out, SLICE("null")); break;
    case KIND_FALSE: buffer_append(out, SLICE("false")); break;
    case KIND_TRUE: buffer_append(out, SLICE("true")); break;
    case KIND_INT: buffer_format(out, "%" PRId64, value.integer); break;
    case KIND_DOUBLE: print_double(out, value); break;
    case KIND_STRING: print_quoted(out, string_slice(value.string)); break;
    default: buffer_append(out, SLICE("uninit")); break;
    }
}

/* Writes what comes before an array's next value, and returns that value. Static arrays have no holes. */
static Value begin_element(Buffer *out, OpenArray *open)
{
    if (open->next)
        buffer_append(out, SLICE(", "));
    if (open->array->keys) {
        print_scalar(out, key_value(array_key_at(open->array, open->next)));
        buffer_append(out, SLICE(" => "));
    }
    return open->array->values[open->next++];
}

/* Writes what removed elements and the internal pointer have left in an array, which is rarely anything. */
static void close_array(Buffer *out, const Array *array)
{
    const char *separator = array->used ? ", " : "";

    if (array->next_index > array_natural_next_index(array)) {
        buffer_format(out, "%snext %" PRId64, separator, array->next_index);
        separator = ", ";
    }
    if (array->position)
        buffer_format(out, "%sposition %u", separator, array->position);
    buffer_append_byte(out, ']');
}

void print_value(Buffer *out, Value value)
{
    Arena scratch = {0};
    VEC(OpenArray) open = {0};

    for (;; value = begin_element(out, &VEC_LAST(open))) {
        if (value_kind(value) == KIND_ARRAY) {
            buffer_append_byte(out, '[');
            VEC_PUSH(&scratch, open, (OpenArray){value.array, 0});
        } else {
            print_scalar(out, value);
        }
        for (; open.count && VEC_LAST(open).next == VEC_LAST(open).array->used; open.count--)
            close_array(out, VEC_LAST(open).array);
        if (!open.count)
            break;
    }
    arena_free(&scratch);
}
