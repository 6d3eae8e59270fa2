/* value/string_builder.c: the growth and the end of a string builder.
 *
 * Invariant: `capacity` counts the byte for the final NUL, and the string's own length is set only when it matters.
 */
#include "value/string_builder.h"

#include "value/number_text.h"

enum {
    FIRST_CAPACITY = 128 - sizeof(String) - 1
};

void builder_reserve(StringBuilder *builder, size_t extra)
{
    size_t length = builder->length;
    if (extra < builder->capacity - length)
        return;
    if (extra > STRING_MAX_LENGTH - length)
        string_too_long(builder->cx, MAX(extra, length + extra));

    if (builder->string) {
        builder->string->length = (uint32_t)length;
        size_t capacity = MIN(MAX(length + extra, 2 * length), STRING_MAX_LENGTH);
        builder->string = string_resize_take(builder->cx, builder->string, capacity);
    } else {
        builder->string = string_alloc(builder->cx, MAX(extra, FIRST_CAPACITY));
    }
    builder->capacity = MIN(string_capacity(builder->string), STRING_MAX_LENGTH) + 1;
}

void builder_repeat(StringBuilder *builder, char byte, size_t count)
{
    memset(builder_extend(builder, count), byte, count);
}

void builder_append_int(StringBuilder *builder, int64_t integer)
{
    builder_close_at(builder, int_put(builder_open(builder, INT_TEXT_SIZE), integer));
}

void builder_append_double(StringBuilder *builder, double number, int precision)
{
    char buffer[DOUBLE_TEXT_SIZE];
    builder_append(builder, double_to_text(buffer, number, precision));
}

void builder_format(StringBuilder *builder, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    String *text = string_vformat(builder->cx, format, arguments);
    va_end(arguments);
    builder_append_string(builder, text);
    string_release(builder->cx, text);
}

String *builder_finish(StringBuilder *builder)
{
    String *string;
    if (builder->length <= 1) {
        string = string_new(builder->cx, builder_slice(builder));
    } else {
        builder->string->length = (uint32_t)builder->length;
        string = string_resize_take(builder->cx, builder->string, builder->length);
        builder->string = NULL;
    }
    builder_discard(builder);
    return string;
}

void builder_discard(StringBuilder *builder)
{
    if (builder->string)
        string_release(builder->cx, builder->string);
    *builder = (StringBuilder){.cx = builder->cx};
}
