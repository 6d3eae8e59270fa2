/* preg_replace and its kin. Each function here that makes a string gives NULL after an error or an exception. */
#include "runtime/lib/pcre/search.h"
#include "runtime/lib/strings/bytes.h"
#include "runtime/vm/callable.h"

typedef struct Replacing {
    Vm *vm;
    Value patterns;           /* a string or an array */
    Value templates;          /* a string or an array, unless there is a callback */
    const Callable *callback; /* or NULL */
    uint64_t limit;           /* for each pattern and subject */
    int64_t flags;
    int64_t count;
    bool drops_unmatched;
} Replacing;

/* Reads \N, $N or ${N}, where N has one or two digits, and returns its end; or NULL. A NUL byte ends the text. */
static const char *read_reference(const char *at, uint32_t *group)
{
    bool is_braced = at[0] == '$' && at[1] == '{';

    at += 1 + is_braced;
    if (!byte_is_digit(*at))
        return NULL;
    *group = (uint32_t)(*at++ - '0');
    if (byte_is_digit(*at))
        *group = *group * 10 + (uint32_t)(*at++ - '0');
    return !is_braced || *at++ == '}' ? at : NULL;
}

static void append_template(StringBuilder *out, const Search *search, const String *template)
{
    const char *at = template->data, *end = at + template->length, *after;
    uint32_t group;

    while (at < end) {
        if ((*at == '\\' || *at == '$') && (after = read_reference(at, &group))) {
            const PCRE2_SIZE *ends = group < search->group_count ? search_group(search, group) : NULL;
            if (ends && ends[0] < ends[1])
                builder_append(out, (Slice){search->subject->data + ends[0], ends[1] - ends[0]});
            at = after;
        } else {
            at += at[0] == '\\' && (at[1] == '\\' || at[1] == '$');
            builder_append_byte(out, *at++);
        }
    }
}

static bool is_literal(const String *template)
{
    for (uint32_t i = 0; i < template->length; i++) {
        if (template->data[i] == '\\' || template->data[i] == '$')
            return false;
    }
    return true;
}

ALWAYS_INLINE void append_bytes(StringBuilder *out, const char *bytes, size_t size)
{
    copy_bytes(builder_extend(out, size), bytes, size);
}

static void append_callback_result(const Replacing *job, StringBuilder *out, const Search *search)
{
    Vm *vm = job->vm;
    Value groups = value_array(search_groups(vm->cx, search, job->flags));
    Value result = vm_call(vm, job->callback, &groups, 1);
    String *text = element_to_string(vm, result);

    append_bytes(out, text->data, text->length);
    string_release(vm->cx, text);
    value_release(vm->cx, result);
    value_release(vm->cx, groups);
}

/* `search` is at its first match. `template` is NULL where there is a callback. */
static String *replace_matches(Replacing *job, Search *search, const String *template)
{
    const String *subject = search->subject;
    StringBuilder out = {.cx = job->vm->cx};
    bool is_plain = template && is_literal(template);
    uint64_t left = job->limit;
    size_t rest = 0;

    builder_reserve(&out, subject->length + (template ? template->length : 0));
    regex_hold(search->regex);
    do {
        job->count++;
        append_bytes(&out, subject->data + rest, search->start - rest);
        rest = search->end;
        if (is_plain)
            append_bytes(&out, template->data, template->length);
        else if (template)
            append_template(&out, search, template);
        else
            append_callback_result(job, &out, search);
    } while (--left && !vm_threw(job->vm) && search_next(search));
    regex_release(job->vm, search->regex);

    if (search->has_failed || vm_threw(job->vm)) {
        builder_discard(&out);
        return NULL;
    }
    append_bytes(&out, subject->data + rest, subject->length - rest);
    return builder_finish(&out);
}

ALWAYS_INLINE String *replace_pattern(Replacing *job, String *pattern, const String *template, String *subject)
{
    Regexes *regexes = regexes_of(job->vm);
    Regex *regex = regex_find(job->vm, regexes, pattern);
    if (!regex)
        return NULL;

    Search search = search_begin(regexes, regex, subject, 0);
    if (search_next(&search) && job->limit)
        return replace_matches(job, &search, template);
    return search.has_failed ? NULL : string_dup(subject);
}

/* The template for the next of several patterns. Those past the end of an array are empty. */
static String *next_template(const Replacing *job, uint32_t *position)
{
    if (value_kind(job->templates) == KIND_STRING)
        return string_dup(job->templates.string);

    const Array *templates = job->templates.array;
    *position = array_skip_holes(templates, *position);
    return *position < templates->used ? element_to_string(job->vm, templates->values[(*position)++]) : string_empty();
}

static String *replace_each_pattern(Replacing *job, String *subject)
{
    Vm *vm = job->vm;
    const Array *patterns = job->patterns.array;
    uint32_t template_position = 0;

    subject = string_dup(subject);
    ARRAY_EACH (position, patterns) {
        String *pattern = element_to_string(vm, patterns->values[position]);
        String *template = job->callback ? NULL : next_template(job, &template_position);
        String *result = vm_threw(vm) ? NULL : replace_pattern(job, pattern, template, subject);

        string_release(vm->cx, pattern);
        if (template)
            string_release(vm->cx, template);
        string_release(vm->cx, subject);
        if (!(subject = result))
            break;
    }
    return subject;
}

static String *replace_in_string(Replacing *job, String *subject)
{
    int64_t count_before = job->count;
    String *result = value_kind(job->patterns) == KIND_STRING
                         ? replace_pattern(job, job->patterns.string, job->templates.string, subject)
                         : replace_each_pattern(job, subject);

    if (job->drops_unmatched && result && job->count == count_before) {
        string_release(job->vm->cx, result);
        return NULL;
    }
    return result;
}

static Value replace_in_array(Replacing *job, const Array *subjects)
{
    Vm *vm = job->vm;
    Array *results = array_new(vm->cx, subjects->count);

    /* PHP converts the remaining subjects, with their warnings, even after a callback has thrown. */
    ARRAY_EACH (position, subjects) {
        String *subject = element_to_string(vm, subjects->values[position]);
        String *result = vm_threw(vm) ? NULL : replace_in_string(job, subject);

        string_release(vm->cx, subject);
        if (result)
            array_set_take(vm->cx, results, array_key_at(subjects, position), value_string(result));
    }
    return value_array(results);
}

ALWAYS_INLINE Value replace_in(Replacing *job, Value subjects)
{
    if (value_kind(subjects) == KIND_ARRAY)
        return replace_in_array(job, subjects.array);

    String *result = replace_in_string(job, subjects.string);
    return result ? value_string(result) : VALUE_NULL;
}

ALWAYS_INLINE void report_count(const Replacing *job, Value parameter)
{
    if (parameter.tag == TAG_REF)
        native_assign_take(job->vm, parameter, value_int(job->count));
}

ALWAYS_INLINE Value replace_with_templates(Vm *vm, const Value *args, bool drops_unmatched)
{
    Replacing job = {vm, args[0], args[1], .limit = (uint64_t)args[3].integer, .drops_unmatched = drops_unmatched};

    if (value_kind(args[1]) == KIND_ARRAY && value_kind(args[0]) != KIND_ARRAY)
        return throw_argument_error(vm, "TypeError", 0,
                                    "must be of type array when argument #2 ($replacement) is an array, string given");

    Value result = replace_in(&job, args[2]);
    report_count(&job, args[4]);
    return result;
}

NATIVE(preg_replace)
{
    return replace_with_templates(vm, args, false);
}

NATIVE(preg_filter)
{
    return replace_with_templates(vm, args, true);
}

NATIVE(preg_replace_callback)
{
    Callable callback;
    if (!callable_from_argument(vm, args, 1, &callback))
        return VALUE_NULL;

    Replacing job = {vm, args[0], .callback = &callback, .limit = (uint64_t)args[3].integer, .flags = args[5].integer};
    Value result = replace_in(&job, args[2]);

    report_count(&job, args[4]);
    callable_release(vm, &callback);
    return result;
}

static Value replace_with_entry(Replacing *job, Key pattern, Value callback, Value subjects)
{
    Callable callable;

    if (!pattern.string)
        return throw_argument_error(job->vm, "TypeError", 0, "must contain only string patterns as keys");
    if (!callable_resolve(job->vm, callback, &callable, NULL))
        return vm_threw(job->vm) ? VALUE_NULL
                                 : throw_argument_error(job->vm, "TypeError", 0, "must contain only valid callbacks");
    job->patterns = key_value(pattern);
    job->callback = &callable;

    Value result = replace_in(job, subjects);
    job->callback = NULL;
    callable_release(job->vm, &callable);
    return result;
}

NATIVE(preg_replace_callback_array)
{
    const Array *entries = args[0].array;
    Replacing job = {vm, .limit = (uint64_t)args[2].integer, .flags = args[4].integer};
    Value subjects = value_dup(args[1]);

    ARRAY_EACH (position, entries) {
        Value callback = value_deref(entries->values[position]);

        value_replace_take(vm->cx, &subjects,
                           replace_with_entry(&job, array_key_at(entries, position), callback, subjects));
        if (subjects.tag == KIND_NULL || vm_threw(vm))
            return subjects;
    }
    report_count(&job, args[3]);
    return subjects;
}
