/* Searching by characters. In decoded text a match of bytes is always a match of characters. */
#include "runtime/lib/mbstring/case.h"
#include "runtime/lib/mbstring/options.h"
#include "runtime/lib/mbstring/parts.h"

typedef enum SearchFlags {
    SEARCH_FIRST = 0,
    SEARCH_LAST = 1,
    SEARCH_FOLDED = 2
} SearchFlags;

enum {
    NOT_FOUND = -1
};

static String *prepare(Vm *vm, const Encoding *encoding, String *text, unsigned flags)
{
    String *decoded = encoding_decode(vm, encoding, text);

    if (!(flags & SEARCH_FOLDED))
        return decoded;

    String *folded = decoded_change_case(vm, encoding, decoded, CASE_SIMPLE + CASE_FOLD);
    string_release(vm->cx, decoded);
    return folded;
}

static int64_t find_prepared(Vm *vm, Slice haystack, Slice needle, int64_t offset, unsigned flags)
{
    Slice range = utf8_select(haystack, offset, INT64_MAX);
    bool is_at_edge = offset < 0 ? range.data == haystack.data : !range.length;

    if (is_at_edge && (offset < 0 ? -(uint64_t)offset : (uint64_t)offset) > utf8_count(haystack)) {
        throw_argument_error(vm, "ValueError", 2, "must be contained in argument #1 ($haystack)");
        return NOT_FOUND;
    }
    /* Backwards, a negative offset gives the last place where a match may start. */
    if (flags & SEARCH_LAST && offset < 0)
        range = slice_between(haystack.data, range.data + MIN(needle.length, range.length));

    const char *found = flags & SEARCH_LAST ? text_find_last(range, needle) : text_find(range, needle);
    return found ? (int64_t)utf8_count(slice_between(haystack.data, found)) : NOT_FOUND;
}

static int64_t find(Vm *vm, const Value *args, const Encoding *encoding, int64_t offset, unsigned flags)
{
    if (!encoding)
        return NOT_FOUND;

    String *haystack = prepare(vm, encoding, args[0].string, flags);
    String *needle = prepare(vm, encoding, args[1].string, flags);
    int64_t position = find_prepared(vm, string_slice(haystack), string_slice(needle), offset, flags);
    string_release(vm->cx, haystack);
    string_release(vm->cx, needle);
    return position;
}

static Value find_position(Vm *vm, const Value *args, unsigned flags)
{
    int64_t position = find(vm, args, encoding_argument(vm, args, 3), args[2].integer, flags);
    return position == NOT_FOUND ? VALUE_FALSE : value_int(position);
}

static Value find_part(Vm *vm, const Value *args, unsigned flags)
{
    const Encoding *encoding = encoding_argument(vm, args, 3);
    int64_t position = find(vm, args, encoding, 0, flags);

    if (position == NOT_FOUND)
        return VALUE_FALSE;
    return args[2].tag == KIND_TRUE ? select_characters(vm, encoding, args[0].string, 0, position)
                                    : select_characters(vm, encoding, args[0].string, position, INT64_MAX);
}

NATIVE(mb_strpos)
{
    return find_position(vm, args, SEARCH_FIRST);
}

NATIVE(mb_strrpos)
{
    return find_position(vm, args, SEARCH_LAST);
}

NATIVE(mb_stripos)
{
    return find_position(vm, args, SEARCH_FOLDED);
}

NATIVE(mb_strripos)
{
    return find_position(vm, args, SEARCH_LAST | SEARCH_FOLDED);
}

NATIVE(mb_strstr)
{
    return find_part(vm, args, SEARCH_FIRST);
}

NATIVE(mb_strrchr)
{
    return find_part(vm, args, SEARCH_LAST);
}

NATIVE(mb_stristr)
{
    return find_part(vm, args, SEARCH_FOLDED);
}

NATIVE(mb_strrichr)
{
    return find_part(vm, args, SEARCH_LAST | SEARCH_FOLDED);
}

NATIVE(mb_substr_count)
{
    if (!args[1].string->length)
        return throw_argument_error(vm, "ValueError", 1, "must not be empty");

    const Encoding *encoding = encoding_argument(vm, args, 2);
    if (!encoding)
        return VALUE_NULL;

    String *haystack = encoding_decode(vm, encoding, args[0].string);
    String *needle = encoding_decode(vm, encoding, args[1].string);
    Value count = needle->length ? value_int((int64_t)text_count(string_slice(haystack), string_slice(needle)))
                                 : throw_argument_error(vm, "ValueError", 1, "must not be empty");
    string_release(vm->cx, haystack);
    string_release(vm->cx, needle);
    return count;
}
