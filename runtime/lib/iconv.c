/* The iconv builtins, on the C library's converters. They count and search in UTF-8. */
#include <errno.h>
#include <iconv.h>

#include "runtime/lib/strings/bytes.h"
#include "runtime/lib/utf8.h"
#include "runtime/vm/settings.h"

enum {
    NAME_LIMIT = 64,
    SPARE_ROOM = 32 /* more than any one character becomes */
};

/* Returns 0, or the error that stopped it. Without input, it returns the converter to its first state. */
static int pump(iconv_t converter, StringBuilder *out, char **in, size_t *in_left)
{
    for (;;) {
        size_t room = *in_left + SPARE_ROOM;
        char *to = builder_extend(out, room);
        int error = iconv(converter, in, in_left, &to, &room) == (size_t)-1 ? errno : 0;

        out->length -= room;
        if (error != E2BIG)
            return error;
    }
}

static int convert_all(iconv_t converter, StringBuilder *out, Slice text, bool ignores)
{
    char *in = (char *)text.data;
    size_t left = text.length;
    int error;

    /* With //IGNORE the C library skips what is illegal itself, and reports that afterwards. */
    for (size_t before = left; (error = pump(converter, out, &in, &left)) == EILSEQ && ignores && left; before = left) {
        in += before == left;
        left -= before == left;
    }
    return error && !(error == EILSEQ && ignores) ? error : pump(converter, out, NULL, &left);
}

/* NULL after a diagnostic. */
static String *convert(Vm *vm, Slice text, const char *from, const char *to)
{
    if (strlen(from) >= NAME_LIMIT || strlen(to) >= NAME_LIMIT) {
        native_diagnose(vm, E_WARNING, "Encoding parameter exceeds the maximum allowed length of %d characters",
                        NAME_LIMIT);
        return NULL;
    }
    iconv_t converter = iconv_open(to, from);
    if ((intptr_t)converter == -1) {
        native_diagnose(vm, E_WARNING, "Wrong encoding, conversion from \"%s\" to \"%s\" is not allowed", from, to);
        return NULL;
    }
    StringBuilder out = {.cx = vm->cx};
    int error = convert_all(converter, &out, text, strstr(to, "//IGNORE") != NULL);
    iconv_close(converter);
    if (!error)
        return builder_finish(&out);
    builder_discard(&out);
    native_diagnose(vm, E_NOTICE, "Detected an %s character in input string",
                    error == EINVAL ? "incomplete multibyte" : "illegal");
    return NULL;
}

static Value text_or_false(String *text)
{
    return text ? value_string(text) : VALUE_FALSE;
}

NATIVE(iconv)
{
    return text_or_false(convert(vm, string_slice(args[2].string), args[0].string->data, args[1].string->data));
}

/* Null means the internal encoding. */
static const char *encoding_name(Vm *vm, Value encoding)
{
    static const char settings[][24] = {"iconv.internal_encoding", "internal_encoding", "default_charset"};

    if (encoding.tag != KIND_NULL)
        return encoding.string->data;
    for (size_t i = 0; vm->has_charset_setting && i < COUNT_OF(settings); i++) {
        const String *name = setting_peek(vm, settings[i]);
        if (name && name->length)
            return name->data;
    }
    return "UTF-8";
}

static bool names_utf8(const char *name)
{
    return slice_equal_folded(slice_of(name), SLICE("UTF-8"));
}

/* NULL after a diagnostic. PHP counts in UCS-4LE, as its messages show, and that also rules on what is malformed. */
static String *decode(Vm *vm, String *text, Value encoding)
{
    const char *name = encoding_name(vm, encoding);

    if (names_utf8(name) && string_is_utf8(text))
        return string_dup(text);

    String *wide = convert(vm, string_slice(text), name, "UCS-4LE");
    if (!wide)
        return NULL;

    String *decoded = convert(vm, string_slice(wide), "UCS-4LE", "UTF-8");
    string_release(vm->cx, wide);
    return decoded;
}

NATIVE(iconv_strlen)
{
    String *text = decode(vm, args[0].string, args[1]);

    if (!text)
        return VALUE_FALSE;

    size_t count = utf8_count(string_slice(text));
    string_release(vm->cx, text);
    return value_int((int64_t)count);
}

NATIVE(iconv_substr)
{
    String *text = decode(vm, args[0].string, args[3]);

    if (!text)
        return VALUE_FALSE;

    const char *name = encoding_name(vm, args[3]);
    Slice part = utf8_select(string_slice(text), args[1].integer, length_or_all(args[2]));
    Value result = names_utf8(name) ? value_part(vm->cx, text, part) : text_or_false(convert(vm, part, "UTF-8", name));
    string_release(vm->cx, text);
    return result;
}

static Value find_decoded(Vm *vm, Slice haystack, Slice needle, int64_t offset, bool finds_last)
{
    int64_t count = (int64_t)utf8_count(haystack);

    if (offset < -count || offset > count)
        return throw_argument_error(vm, "ValueError", 2, "must be contained in argument #1 ($haystack)");

    Slice range = utf8_select(haystack, offset, INT64_MAX);
    const char *found = finds_last ? text_find_last(range, needle) : text_find(range, needle);
    return found && needle.length ? value_int((int64_t)utf8_count(slice_between(haystack.data, found))) : VALUE_FALSE;
}

static Value find(Vm *vm, const Value *args, int64_t offset, Value encoding, bool finds_last)
{
    String *haystack = decode(vm, args[0].string, encoding);
    String *needle = haystack ? decode(vm, args[1].string, encoding) : NULL;
    Value position =
        needle ? find_decoded(vm, string_slice(haystack), string_slice(needle), offset, finds_last) : VALUE_FALSE;

    value_release(vm->cx, text_or_false(haystack));
    value_release(vm->cx, text_or_false(needle));
    return position;
}

NATIVE(iconv_strpos)
{
    return find(vm, args, args[2].integer, args[3], false);
}

NATIVE(iconv_strrpos)
{
    return find(vm, args, 0, args[2], true);
}
