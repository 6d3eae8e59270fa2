/* The filters that remove or encode bytes, and never fail. */
#include "runtime/lib/filter/filter.h"

enum {
    ENT_QUOTES = 3
};

static bool is_stripped(uint8_t byte, int64_t flags)
{
    return flags & (byte < ' '     ? FILTER_STRIP_LOW
                    : byte >= 0x7f ? FILTER_STRIP_HIGH
                    : byte == '`'  ? FILTER_STRIP_BACKTICK
                                   : 0);
}

/* Writes `specials`, and what the flags ask for, as numeric entities. */
static Value encode_entities(Vm *vm, const String *text, int64_t flags, const char *specials)
{
    StringBuilder out = {.cx = vm->cx};

    for (size_t i = 0; i < text->length; i++) {
        uint8_t byte = (uint8_t)text->data[i];
        int64_t flag = byte < ' '     ? FILTER_ENCODE_LOW
                       : byte >= 0x7f ? FILTER_ENCODE_HIGH
                       : byte == '&'  ? FILTER_ENCODE_AMP
                                      : 0;

        if (is_stripped(byte, flags))
            continue;
        if (flags & flag || (byte && strchr(specials, byte)))
            builder_format(&out, "&#%d;", byte);
        else
            builder_append_byte(&out, (char)byte);
    }
    return value_string(builder_finish(&out));
}

Value sanitize_raw(const FilterRequest *request, String *text)
{
    if (!text->length && request->flags & FILTER_EMPTY_STRING_NULL)
        return VALUE_NULL;
    return encode_entities(request->vm, text, request->flags, "");
}

Value sanitize_special_chars(const FilterRequest *request, String *text)
{
    return encode_entities(request->vm, text, request->flags | FILTER_ENCODE_LOW, "'\"<>&");
}

Value sanitize_full_special_chars(const FilterRequest *request, String *text)
{
    Value quotes = value_int(request->flags & FILTER_NO_ENCODE_QUOTES ? 0 : ENT_QUOTES);
    return filter_call(request, "htmlentities", (Value[]){value_string(text), quotes, VALUE_NULL, VALUE_FALSE}, 4);
}

Value sanitize_slashes(const FilterRequest *request, String *text)
{
    return filter_call(request, "addslashes", (Value[]){value_string(text)}, 1);
}

Value sanitize_encoded(const FilterRequest *request, String *text)
{
    StringBuilder out = {.cx = request->vm->cx};

    for (size_t i = 0; i < text->length; i++) {
        if (byte_is_alphanumeric_or(text->data[i], "-._"))
            builder_append_byte(&out, text->data[i]);
        else if (!is_stripped((uint8_t)text->data[i], request->flags))
            write_hex_escape(builder_extend(&out, 3), '%', text->data[i]);
    }
    return value_string(builder_finish(&out));
}

/* Keeps digits, `others`, and perhaps all letters. */
static Value keep_only(Vm *vm, const String *text, bool keeps_letters, const char *others)
{
    String *kept = string_alloc(vm->cx, text->length);
    char *out = kept->data;

    for (size_t i = 0; i < text->length; i++) {
        char byte = text->data[i];
        if (byte_is_digit(byte) || (keeps_letters && byte_is_letter(byte)) || (byte && strchr(others, byte)))
            *out++ = byte;
    }
    return value_written_take(vm, kept, out);
}

Value sanitize_email(const FilterRequest *request, String *text)
{
    return keep_only(request->vm, text, true, "!#$%&'*+-=?^_`{|}~@.[]");
}

Value sanitize_url(const FilterRequest *request, String *text)
{
    return keep_only(request->vm, text, true, URL_PUNCTUATION);
}

Value sanitize_int(const FilterRequest *request, String *text)
{
    return keep_only(request->vm, text, false, "+-");
}

Value sanitize_float(const FilterRequest *request, String *text)
{
    char others[8] = "+-", *end = others + 2;

    if (request->flags & FILTER_ALLOW_FRACTION)
        *end++ = '.';
    if (request->flags & FILTER_ALLOW_THOUSAND)
        *end++ = ',';
    if (request->flags & FILTER_ALLOW_SCIENTIFIC)
        memcpy(end, "eE", sizeof "eE");
    return keep_only(request->vm, text, false, others);
}
