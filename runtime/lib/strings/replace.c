/* runtime/lib/strings/replace.c: str_replace, str_ireplace and substr_replace. */
#include "runtime/lib/strings/bytes.h"

/* Gives the elements of an array argument one by one. */
typedef struct Supply {
    const Array *array;
    uint32_t position;
} Supply;

/* KIND_UNINIT once they have run out. */
static Value supply_next(Supply *supply)
{
    supply->position = array_skip_holes(supply->array, supply->position);
    return supply->position < supply->array->used ? value_deref(supply->array->values[supply->position++])
                                                  : VALUE_UNINIT;
}

static Supply supply_of(Value argument)
{
    return (Supply){value_kind(argument) == KIND_ARRAY ? argument.array : NULL, 0};
}

/* The next element of an array, which is empty past the end, or always the same string. */
static String *next_string(Vm *vm, Supply *supply, Value argument)
{
    Value next = supply->array ? supply_next(supply) : argument;
    return next.tag == KIND_UNINIT ? string_empty() : element_to_string(vm, next);
}

/* Replaces the parts of `subject` at which `searched`, which is as long, has the needle. `first` is the first one. */
static String *replace_from(Vm *vm, Slice subject, const char *searched, const char *first, Slice needle,
                            Slice replacement, int64_t *total)
{
    const char *end = searched + subject.length, *at = searched;
    size_t count = 1 + text_count(slice_between(first + needle.length, end), needle);

    *total += (int64_t)count;
    String *result = string_alloc(vm->cx, subject.length - count * needle.length + count * replacement.length);
    char *out = result->data;
    if (needle.length == 1 && replacement.length == 1 && searched == subject.data) {
        write_swapping(out, subject, needle.data[0], replacement.data[0]);
        return result;
    }
    for (const char *found = first; found; found = --count ? text_find(slice_between(at, end), needle) : NULL) {
        out = write_slice(out, (Slice){subject.data + (at - searched), (size_t)(found - at)});
        out = write_slice(out, replacement);
        at = found + needle.length;
    }
    write_slice(out, slice_from(subject, (size_t)(at - searched)));
    return result;
}

ALWAYS_INLINE String *replace_one_take(Vm *vm, String *subject, const String *needle, const String *replacement,
                                       bool folds, int64_t *total)
{
    if (!needle->length || needle->length > subject->length)
        return subject;
    String *searched = folds ? string_lower(vm->cx, subject) : subject, *result = subject;
    String *wanted = folds ? string_lower(vm->cx, needle) : (String *)needle;
    const char *first = text_find(string_slice(searched), string_slice(wanted));
    if (first) {
        result = replace_from(vm, string_slice(subject), searched->data, first, string_slice(wanted),
                              string_slice(replacement), total);
        string_release(vm->cx, subject);
    }
    if (folds) {
        string_release(vm->cx, searched);
        string_release(vm->cx, wanted);
    }
    return result;
}

ALWAYS_INLINE String *replace_all_take(Vm *vm, const Value *args, String *subject, bool folds, int64_t *total)
{
    if (value_kind(args[0]) == KIND_STRING)
        return replace_one_take(vm, subject, args[0].string, args[1].string, folds, total);

    const Array *needles = args[0].array;
    Supply replacements = supply_of(args[1]);
    ARRAY_EACH (position, needles) {
        if (!subject->length)
            break;
        String *needle = element_to_string(vm, needles->values[position]);
        String *replacement = next_string(vm, &replacements, args[1]);
        subject = replace_one_take(vm, subject, needle, replacement, folds, total);
        string_release(vm->cx, replacement);
        string_release(vm->cx, needle);
    }
    return subject;
}

static Array *replace_in_each(Vm *vm, const Value *args, bool folds, int64_t *total)
{
    const Array *subjects = args[2].array;
    Array *results = array_new(vm->cx, subjects->count);

    ARRAY_EACH (position, subjects) {
        String *result = replace_all_take(vm, args, element_to_string(vm, subjects->values[position]), folds, total);
        array_set_take(vm->cx, results, array_key_at(subjects, position), value_string(result));
    }
    return results;
}

ALWAYS_INLINE Value replace(Vm *vm, const Value *args, bool folds)
{
    int64_t total = 0;

    if (value_kind(args[0]) == KIND_STRING && value_kind(args[1]) == KIND_ARRAY)
        return throw_argument_error(vm, "TypeError", 1,
                                    "must be of type string when argument #1 ($search) is a string");
    Value result = value_kind(args[2]) == KIND_STRING
                       ? value_string(replace_all_take(vm, args, value_dup(args[2]).string, folds, &total))
                       : value_array(replace_in_each(vm, args, folds, &total));
    if (args[3].tag == TAG_REF)
        native_assign_take(vm, args[3], value_int(total));
    return result;
}

NATIVE(str_replace)
{
    return replace(vm, args, false);
}

NATIVE(str_ireplace)
{
    return replace(vm, args, true);
}

/* Likewise for an offset or a length. */
static int64_t next_int(Vm *vm, Supply *supply, Value argument, int64_t otherwise)
{
    if (!supply->array)
        return argument.tag == KIND_INT ? argument.integer : otherwise;
    Value next = supply_next(supply);
    return next.tag == KIND_UNINIT ? otherwise : value_to_int(vm->cx, next);
}

/* `supplies` are those of the arguments after the subject. */
static Value splice_take(Vm *vm, String *subject, const Value *args, Supply supplies[3])
{
    int64_t offset = next_int(vm, &supplies[1], args[2], 0), length = next_int(vm, &supplies[2], args[3], INT64_MAX);
    String *replacement = next_string(vm, &supplies[0], args[1]);
    Slice removed = slice_select(string_slice(subject), offset, length);
    String *result = string_alloc(vm->cx, subject->length - removed.length + replacement->length);

    char *out = write_slice(result->data, slice_between(subject->data, removed.data));
    out = write_slice(out, string_slice(replacement));
    write_slice(out, slice_between(removed.data + removed.length, subject->data + subject->length));
    string_release(vm->cx, replacement);
    string_release(vm->cx, subject);
    return value_string(result);
}

NATIVE(substr_replace)
{
    Supply supplies[] = {supply_of(args[1]), supply_of(args[2]), supply_of(args[3])};

    if (value_kind(args[0]) == KIND_STRING) {
        if (supplies[1].array || supplies[2].array)
            return throw_argument_error(vm, "TypeError", supplies[1].array ? 2 : 3,
                                        "cannot be an array when working on a single string");
        return splice_take(vm, string_dup(args[0].string), args, supplies);
    }
    const Array *subjects = args[0].array;
    Array *results = array_new(vm->cx, subjects->count);
    ARRAY_EACH (position, subjects) {
        Value result = splice_take(vm, element_to_string(vm, subjects->values[position]), args, supplies);
        array_set_take(vm->cx, results, array_key_at(subjects, position), result);
    }
    return value_array(results);
}
