/* preg_match and the other builtins that search without replacing. */
#include <inttypes.h>

#include "runtime/lib/pcre/search.h"
#include "runtime/lib/strings/bytes.h"

enum {
    PREG_PATTERN_ORDER = 1,
    PREG_SET_ORDER = 2,
    ORDER_MASK = 0xff,
    PREG_SPLIT_NO_EMPTY = 1,
    PREG_SPLIT_DELIM_CAPTURE = 2,
    PREG_SPLIT_OFFSET_CAPTURE = 4,
    PREG_GREP_INVERT = 1
};

/* The parameters of preg_match and preg_match_all. */
enum {
    PATTERN,
    SUBJECT,
    MATCHES,
    FLAGS,
    OFFSET
};

ALWAYS_INLINE void assign_matches_take(Vm *vm, const Value *args, Array *matches)
{
    if (LIKELY(!args[MATCHES].ref->sources))
        value_replace_take(vm->cx, &args[MATCHES].ref->value, value_array(matches));
    else
        native_assign_take(vm, args[MATCHES], value_array(matches));
}

static COLD void refuse_arguments(Vm *vm, const Value *args, int64_t highest_order)
{
    native_assign_take(vm, args[MATCHES], value_array(array_empty()));
    if ((args[FLAGS].integer & ORDER_MASK) > highest_order)
        throw_argument_error(vm, "ValueError", FLAGS, "must be a PREG_* constant");
    else
        regexes_of(vm)->error = REGEX_INTERNAL_ERROR;
}

ALWAYS_INLINE bool begin_matching(Vm *vm, const Value *args, int64_t highest_order, Search *search)
{
    Regexes *regexes = regexes_of(vm);
    Regex *regex = regex_find(vm, regexes, args[PATTERN].string);
    String *subject = args[SUBJECT].string;
    int64_t offset = args[OFFSET].integer;

    if (UNLIKELY(!regex))
        return false;
    if (UNLIKELY(offset < 0)) {
        if (offset == INT64_MIN) {
            throw_argument_error(vm, "ValueError", OFFSET, "must be greater than %" PRId64, offset);
            return false;
        }
        offset = MAX(offset + subject->length, 0);
    }
    if (UNLIKELY((args[FLAGS].integer & ORDER_MASK) > highest_order || offset > subject->length)) {
        refuse_arguments(vm, args, highest_order);
        return false;
    }
    *search = search_begin(regexes, regex, subject, (size_t)offset);
    return true;
}

NATIVE(preg_match)
{
    Search search;
    if (!begin_matching(vm, args, 0, &search))
        return VALUE_FALSE;

    bool found = search_next(&search);
    if (args[MATCHES].tag == TAG_REF)
        assign_matches_take(vm, args, found ? search_groups(vm->cx, &search, args[FLAGS].integer) : array_empty());
    return search.has_failed ? VALUE_FALSE : value_int(found);
}

static Array *collect_by_match(Context *cx, Search *search, int64_t flags, int64_t *count)
{
    Array *matches = array_empty();

    for (; search_next(search); ++*count) {
        if (!*count)
            matches = array_new(cx, 0);
        array_append_take(cx, matches, value_array(search_groups(cx, search, flags)));
    }
    return matches;
}

static Array *name_columns_take(Context *cx, const Regex *regex, Array *columns)
{
    Array *named = array_copy(cx, regex->layout);

    for (uint32_t group = 0; group < regex->group_count; group++) {
        if (regex->name_positions[group] != NO_INDEX)
            value_replace_take(cx, &named->values[regex->name_positions[group]], value_dup(columns->values[group]));
        value_store(array_find_index(named, group), value_dup(columns->values[group]));
    }
    array_release(cx, columns);
    return named;
}

static Array *collect_by_group(Context *cx, Search *search, int64_t flags, int64_t *count)
{
    const Regex *regex = search->regex;
    Array *columns = array_new(cx, regex->group_count), *marks = NULL;
    bool found = search_next(search);

    for (uint32_t group = 0; group < regex->group_count; group++)
        array_append_take(cx, columns, value_array(found ? array_new(cx, 0) : array_empty()));
    for (; found; found = search_next(search), ++*count) {
        for (uint32_t group = 0; group < regex->group_count; group++)
            array_append_take(cx, columns->values[group].array, search_group_value(cx, search, group, flags));

        const char *mark = search_mark(search);
        if (mark) {
            marks = marks ? marks : array_new(cx, 0);
            array_set_take(cx, marks, key_index(*count), value_text(cx, slice_of(mark)));
        }
    }
    if (regex->layout)
        columns = name_columns_take(cx, regex, columns);
    if (marks)
        array_set_field_take(cx, columns, "MARK", value_array(marks));
    return columns;
}

NATIVE(preg_match_all)
{
    Search search;
    int64_t flags = args[FLAGS].integer, count = 0;

    if (!begin_matching(vm, args, PREG_SET_ORDER, &search))
        return VALUE_FALSE;
    if (args[MATCHES].tag != TAG_REF) {
        while (search_next(&search))
            count++;
    } else if (flags & PREG_SET_ORDER) {
        assign_matches_take(vm, args, collect_by_match(vm->cx, &search, flags, &count));
    } else {
        assign_matches_take(vm, args, collect_by_group(vm->cx, &search, flags, &count));
    }
    return search.has_failed ? VALUE_FALSE : value_int(count);
}

/* False for a piece that is left out. */
ALWAYS_INLINE bool add_piece(Context *cx, Array *pieces, String *subject, size_t start, size_t end, int64_t flags)
{
    if (start == end && flags & PREG_SPLIT_NO_EMPTY)
        return false;

    Value piece = subject_part(cx, subject, start, end);
    array_append_take(cx, pieces, flags & PREG_SPLIT_OFFSET_CAPTURE ? offset_pair_take(cx, piece, start) : piece);
    return true;
}

NATIVE(preg_split)
{
    Regexes *regexes = regexes_of(vm);
    Regex *regex = regex_find(vm, regexes, args[0].string);
    if (!regex)
        return VALUE_FALSE;

    String *subject = args[1].string;
    int64_t limit = args[2].integer == 0 || args[2].integer == -1 ? INT64_MAX : args[2].integer;
    int64_t flags = args[3].integer;
    Search search = search_begin(regexes, regex, subject, 0);
    Array *pieces = array_new(vm->cx, 0);

    for (size_t rest = 0; limit > 1 && search_next(&search); rest = search.end) {
        limit -= add_piece(vm->cx, pieces, subject, rest, search.start, flags);
        for (uint32_t group = 1; flags & PREG_SPLIT_DELIM_CAPTURE && group < search.group_count; group++)
            add_piece(vm->cx, pieces, subject, search_group(&search, group)[0], search_group(&search, group)[1], flags);
    }
    if (search.has_failed) {
        array_release(vm->cx, pieces);
        return VALUE_FALSE;
    }
    add_piece(vm->cx, pieces, subject, search.end, subject->length, flags);
    return value_array(pieces);
}

NATIVE(preg_grep)
{
    Regexes *regexes = regexes_of(vm);
    Regex *regex = regex_find(vm, regexes, args[0].string);
    if (!regex)
        return VALUE_FALSE;

    const Array *input = args[1].array;
    bool wants_match = !(args[2].integer & PREG_GREP_INVERT);
    Array *kept = array_new(vm->cx, 0);

    regexes->error = REGEX_NO_ERROR;
    regex_hold(regex);
    ARRAY_EACH (position, input) {
        String *subject = element_to_string(vm, input->values[position]);
        Search search = search_begin(regexes, regex, subject, 0);
        bool found = search_next(&search);

        string_release(vm->cx, subject);
        if (search.has_failed || vm_threw(vm))
            break;
        if (found == wants_match)
            array_set_take(vm->cx, kept, array_key_at(input, position), value_dup(input->values[position]));
    }
    regex_release(vm, regex);
    return value_array(kept);
}

NATIVE(preg_quote)
{
    Slice text = string_slice(args[0].string);
    ByteSet special;
    size_t at = 0;

    byte_set_init(&special, SLICE(".\\+*?[^$(){}=!><|:-#]\0"));
    if (value_kind(args[1]) == KIND_STRING)
        byte_set_add(&special, args[1].string->data[0]);
    while (at < text.length && !byte_set_has(&special, text.data[at]))
        at++;
    if (at == text.length)
        return value_dup(args[0]);

    StringBuilder out = {.cx = vm->cx};
    builder_append(&out, (Slice){text.data, at});
    for (; at < text.length; at++) {
        if (byte_set_has(&special, text.data[at]))
            builder_append_byte(&out, '\\');
        if (text.data[at])
            builder_append_byte(&out, text.data[at]);
        else
            builder_append(&out, SLICE("000"));
    }
    return value_string(builder_finish(&out));
}

NATIVE(preg_last_error)
{
    return value_int(regexes_of(vm)->error);
}

NATIVE(preg_last_error_msg)
{
    static const char messages[][80] = {
        [REGEX_NO_ERROR] = "No error",
        [REGEX_INTERNAL_ERROR] = "Internal error",
        [REGEX_BACKTRACK_LIMIT] = "Backtrack limit exhausted",
        [REGEX_RECURSION_LIMIT] = "Recursion limit exhausted",
        [REGEX_BAD_UTF8] = "Malformed UTF-8 characters, possibly incorrectly encoded",
        [REGEX_BAD_UTF8_OFFSET] = "The offset did not correspond to the beginning of a valid UTF-8 code point",
        [REGEX_JIT_STACK_LIMIT] = "JIT stack limit exhausted",
    };
    return value_text(vm->cx, slice_of(messages[regexes_of(vm)->error]));
}
