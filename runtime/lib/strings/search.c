/* runtime/lib/strings/search.c: the builtins that look for one string in another. */
#include "runtime/lib/strings/bytes.h"
#include "value/wide.h"

static COLD Value throw_outside(Vm *vm, uint32_t index)
{
    return throw_argument_error(vm, "ValueError", index, "must be contained in argument #1 ($haystack)");
}

/* Counts a negative offset from the end. False if it lies outside. */
ALWAYS_INLINE bool resolve_offset(int64_t *offset, size_t length)
{
    if (*offset < 0)
        *offset += (int64_t)length;
    return (uint64_t)*offset <= length;
}

ALWAYS_INLINE Value position_or_false(const String *haystack, const char *found)
{
    return found ? value_int(found - haystack->data) : VALUE_FALSE;
}

/* Searches lowered copies, which keeps the time linear. */
static const char *find_in_lowered(Vm *vm, Slice haystack, const String *needle, const char *(*find)(Slice, Slice))
{
    String *copy = string_new(vm->cx, haystack);
    String *lowered = string_lower(vm->cx, copy), *wanted = string_lower(vm->cx, needle);
    const char *found = find(string_slice(lowered), string_slice(wanted));

    if (found)
        found = haystack.data + (found - lowered->data);
    string_release(vm->cx, wanted);
    string_release(vm->cx, lowered);
    string_release(vm->cx, copy);
    return found;
}

/* Copies nothing until many places have looked like a match and were none. Setting the bit that tells the cases apart
 * makes a filter that lets every match through. */
static const char *find_folded(Vm *vm, Slice haystack, const String *needle)
{
    enum {
        CASE_BIT = 0x20,
        TOLERATED_MISSES = 16
    };

    if (needle->length > haystack.length)
        return NULL;
    if (!needle->length)
        return haystack.data;
    size_t last = needle->length - 1, starts = haystack.length - last, misses = 0;
    uint8_t head = (uint8_t)(needle->data[0] | CASE_BIT), tail = (uint8_t)(needle->data[last] | CASE_BIT);
    for (size_t at = 0; at < starts;) {
        if (starts - at > 2 * WIDE_BLOCK)
            at += wide_skip_to_pair((Slice){haystack.data + at, starts - at - 1}, head, tail, last, CASE_BIT);
        const char *place = haystack.data + at;
        size_t skip = 0;
        if (starts - at >= sizeof(Chunk)) {
            skip = chunk_first(
                (Chunk)(((chunk_load(place) | CASE_BIT) == head) & ((chunk_load(place + last) | CASE_BIT) == tail)));
        } else {
            while (skip < starts - at && (uint8_t)(place[skip] | CASE_BIT) != head)
                skip++;
        }
        at += MAX(skip, 1);
        if (skip)
            continue;
        if (slice_equal_folded((Slice){place, needle->length}, string_slice(needle)))
            return place;
        if (++misses > TOLERATED_MISSES + at / needle->length)
            return find_in_lowered(vm, slice_from(haystack, at), needle, text_find_run);
    }
    return NULL;
}

ALWAYS_INLINE const char *find_first(Vm *vm, Slice haystack, const String *needle, bool folds)
{
    return folds ? find_folded(vm, haystack, needle) : text_find(haystack, string_slice(needle));
}

ALWAYS_INLINE Value first_position(Vm *vm, const Value *args, bool folds)
{
    const String *haystack = args[0].string;
    int64_t offset = args[2].integer;

    if (!resolve_offset(&offset, haystack->length))
        return throw_outside(vm, 2);
    return position_or_false(haystack,
                             find_first(vm, slice_from(string_slice(haystack), (size_t)offset), args[1].string, folds));
}

NATIVE(strpos)
{
    return first_position(vm, args, false);
}

NATIVE(stripos)
{
    return first_position(vm, args, true);
}

/* A negative offset is the last place where a match may start. */
ALWAYS_INLINE Value last_position(Vm *vm, const Value *args, bool folds)
{
    const String *haystack = args[0].string, *needle = args[1].string;
    int64_t offset = args[2].integer;

    if (!resolve_offset(&offset, haystack->length))
        return throw_outside(vm, 2);
    Slice range = args[2].integer >= 0
                      ? slice_from(string_slice(haystack), (size_t)offset)
                      : (Slice){haystack->data, MIN((size_t)offset + needle->length, haystack->length)};
    return position_or_false(haystack, folds ? find_in_lowered(vm, range, needle, text_find_last)
                                             : text_find_last(range, string_slice(needle)));
}

NATIVE(strrpos)
{
    return last_position(vm, args, false);
}

NATIVE(strripos)
{
    return last_position(vm, args, true);
}

static Value part_or_false(Vm *vm, const String *haystack, const char *found, bool before)
{
    if (!found)
        return VALUE_FALSE;
    return value_part(vm->cx, haystack,
                      before ? slice_between(haystack->data, found)
                             : slice_between(found, haystack->data + haystack->length));
}

NATIVE(strstr)
{
    const char *found = text_find(string_slice(args[0].string), string_slice(args[1].string));
    return part_or_false(vm, args[0].string, found, args[2].tag == KIND_TRUE);
}

NATIVE(stristr)
{
    const char *found = find_folded(vm, string_slice(args[0].string), args[1].string);
    return part_or_false(vm, args[0].string, found, args[2].tag == KIND_TRUE);
}

NATIVE(strrchr)
{
    const char *found = memrchr(args[0].string->data, args[1].string->data[0], args[0].string->length);
    return part_or_false(vm, args[0].string, found, args[2].tag == KIND_TRUE);
}

NATIVE(strpbrk)
{
    const String *string = args[0].string;

    if (!args[1].string->length)
        return throw_argument_error(vm, "ValueError", 1, "must be a non-empty string");
    size_t at = text_span(string_slice(string), string_slice(args[1].string), false);
    return part_or_false(vm, string, at < string->length ? string->data + at : NULL, false);
}

NATIVE(str_contains)
{
    return value_bool(text_find(string_slice(args[0].string), string_slice(args[1].string)) != NULL);
}

/* The first byte settles most cases without a call. */
ALWAYS_INLINE bool has_at(const char *place, const String *part)
{
    return !part->length ||
           (*place == part->data[0] && (part->length == 1 || memcmp(place, part->data, part->length) == 0));
}

NATIVE(str_starts_with)
{
    const String *haystack = args[0].string, *needle = args[1].string;
    return value_bool(needle->length <= haystack->length && has_at(haystack->data, needle));
}

NATIVE(str_ends_with)
{
    const String *haystack = args[0].string, *needle = args[1].string;
    return value_bool(needle->length <= haystack->length &&
                      has_at(haystack->data + haystack->length - needle->length, needle));
}

NATIVE(substr_count)
{
    Slice haystack = string_slice(args[0].string);
    int64_t offset = args[2].integer, length = args[3].integer;

    if (!args[1].string->length)
        return throw_argument_error(vm, "ValueError", 1, "must not be empty");
    if (!resolve_offset(&offset, haystack.length))
        return throw_outside(vm, 2);
    haystack = slice_from(haystack, (size_t)offset);
    if (args[3].tag == KIND_INT) {
        if (!resolve_offset(&length, haystack.length))
            return throw_outside(vm, 3);
        haystack.length = (size_t)length;
    }
    return value_int((int64_t)text_count(haystack, string_slice(args[1].string)));
}

ALWAYS_INLINE Value span_length(const Value *args, bool are_members)
{
    Slice text = slice_select(string_slice(args[0].string), args[2].integer, length_or_all(args[3]));
    return value_int((int64_t)text_span(text, string_slice(args[1].string), are_members));
}

NATIVE(strspn)
{
    return span_length(args, true);
}

NATIVE(strcspn)
{
    return span_length(args, false);
}
