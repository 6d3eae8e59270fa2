/* runtime/lib/strings/translate.c: strtr, which replaces many bytes or strings in one pass. */
#include "runtime/lib/strings/bytes.h"
#include "value/number_text.h"

static Value translate_bytes(Vm *vm, const String *string, const String *from, const String *to)
{
    Slice text = string_slice(string), sources = {from->data, MIN(from->length, to->length)};
    size_t first = text_span(text, sources, false);

    if (first == text.length)
        return value_dup(value_string(string));
    String *result = string_alloc(vm->cx, text.length);
    if (sources.length == 1) {
        write_swapping(result->data, text, from->data[0], to->data[0]);
        return value_string(result);
    }
    uint8_t changes[256] = {0};
    for (size_t i = 0; i < sources.length; i++)
        changes[(uint8_t)from->data[i]] = (uint8_t)(from->data[i] ^ to->data[i]);
    copy_bytes(result->data, text.data, first);
#pragma GCC unroll 4
    for (size_t i = first; i < text.length; i++)
        result->data[i] = (char)(text.data[i] ^ changes[(uint8_t)text.data[i]]);
    return value_string(result);
}

/* What rules out most places without a look at the pairs. */
typedef struct Patterns {
    const Array *pairs;
    ByteSet starts;
    size_t shortest, longest;
    uint64_t lengths; /* a bit for each, modulo 64 */
    bool has_numbers;
} Patterns;

ALWAYS_INLINE Slice pattern_at(const Array *pairs, uint32_t position, char digits[INT_TEXT_SIZE])
{
    Key key = array_key_at(pairs, position);
    return key.string ? string_slice(key.string) : int_to_text(digits, key.index);
}

static void survey(Vm *vm, Patterns *patterns, size_t subject_length)
{
    ARRAY_EACH (position, patterns->pairs) {
        char digits[INT_TEXT_SIZE];
        Slice pattern = pattern_at(patterns->pairs, position, digits);
        if (UNLIKELY(!pattern.length)) {
            native_diagnose(vm, E_WARNING, "Ignoring replacement of empty string");
        } else if (pattern.length <= subject_length) {
            byte_set_add(&patterns->starts, pattern.data[0]);
            patterns->shortest = MIN(patterns->shortest, pattern.length);
            patterns->longest = MAX(patterns->longest, pattern.length);
            patterns->lengths |= (uint64_t)1 << pattern.length % 64;
            patterns->has_numbers |= !array_key_at(patterns->pairs, position).string;
        }
    }
}

/* Both find the longest pattern that `text` starts with, and return its replacement or NULL. */
static const Value *match_by_comparing(const Patterns *patterns, Slice text, size_t *length)
{
    const Value *best = NULL;

    *length = 0;
    ARRAY_EACH (position, patterns->pairs) {
        char digits[INT_TEXT_SIZE];
        Slice pattern = pattern_at(patterns->pairs, position, digits);
        if (pattern.length > *length && pattern.data[0] == text.data[0] &&
            (pattern.length == 1 || slice_starts_with(text, pattern))) {
            best = &patterns->pairs->values[position];
            *length = pattern.length;
        }
    }
    return best;
}

static const Value *match_by_hashing(const Patterns *patterns, Slice text, size_t *length)
{
    for (*length = MIN(patterns->longest, text.length); *length >= patterns->shortest; --*length) {
        if (!(patterns->lengths >> *length % 64 & 1))
            continue;
        Slice start = {text.data, *length};
        int64_t index;
        const Value *found = patterns->has_numbers && text_is_index_slowly(start, &index)
                                 ? array_find_index(patterns->pairs, index)
                                 : array_find_slice(patterns->pairs, start);
        if (found)
            return found;
    }
    return NULL;
}

static Value translate_strings(Vm *vm, const String *string, const Array *pairs)
{
    enum {
        FEW_PAIRS = 8
    };
    Patterns patterns = {.pairs = pairs, .shortest = SIZE_MAX};
    StringBuilder out = {.cx = vm->cx};
    const char *copied = string->data, *end = copied + string->length;

    survey(vm, &patterns, string->length);
    for (const char *at = patterns.longest ? copied : end; at < end; at++) {
        if (!byte_set_has(&patterns.starts, *at))
            continue;
        size_t length;
        const Value *found = pairs->count <= FEW_PAIRS ? match_by_comparing(&patterns, slice_between(at, end), &length)
                                                       : match_by_hashing(&patterns, slice_between(at, end), &length);
        if (!found)
            continue;
        String *replacement = element_to_string(vm, *found);
        Slice kept = slice_between(copied, at);
        write_slice(write_slice(builder_extend(&out, kept.length + replacement->length), kept),
                    string_slice(replacement));
        string_release(vm->cx, replacement);
        copied = at + length;
        at = copied - 1;
    }
    if (copied == string->data)
        return value_dup(value_string(string));
    builder_append(&out, slice_between(copied, end));
    return value_string(builder_finish(&out));
}

static bool coerce_to_string(Vm *vm, Value *args, uint32_t index)
{
    const Frame *caller = native_frame(args)->caller;

    return value_kind(args[index]) == KIND_STRING ||
           value_coerce(vm->cx, &args[index], MAY_BE_STRING,
                        caller && caller->function->info->flags & FUNC_STRICT_TYPES);
}

NATIVE(strtr)
{
    bool has_pairs = value_kind(args[1]) == KIND_ARRAY;

    if (args[2].tag != KIND_NULL && args[1].tag == KIND_NULL) {
        native_diagnose(vm, E_DEPRECATED, "Passing null to parameter #2 ($from) of type array|string is deprecated");
        args[1] = value_string(string_empty());
    }
    if (args[2].tag == KIND_NULL ? !has_pairs : !coerce_to_string(vm, args, 1))
        return vm_threw(vm)
                   ? VALUE_NULL
                   : throw_argument_error(vm, "TypeError", 1, "must be of type %s, %s given",
                                          args[2].tag == KIND_NULL ? "array" : "string", value_name(vm->cx, args[1]));
    if (!args[0].string->length)
        return value_dup(args[0]);
    return has_pairs ? translate_strings(vm, args[0].string, args[1].array)
                     : translate_bytes(vm, args[0].string, args[1].string, args[2].string);
}
