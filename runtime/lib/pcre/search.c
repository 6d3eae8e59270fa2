/* PHP gives every pattern machine code at once. Here a pattern is interpreted while its matches are few and short,
 * and a match that turns out long starts again in machine code, so that the limits bite exactly as they do in PHP.
 */
#include "runtime/lib/pcre/search.h"

enum {
    TRIAL_RUNS = 12,
    TRIAL_SUBJECT_LENGTH = 512,
    JIT_STACK_START = 32 << 10,
    JIT_STACK_LIMIT = 192 << 10
};

bool subject_is_utf8_slowly(Regexes *regexes, String *subject)
{
    if (subject == regexes->valid_literal)
        return true;
    if (!string_is_utf8(subject))
        return false;
    if (subject->header.flags & HEADER_STATIC)
        regexes->valid_literal = subject;
    return true;
}

static void end_trial(Regexes *regexes, Regex *regex)
{
    size_t size = 0;

    if (!regexes->jit_stack) {
        regexes->jit_stack = pcre2_jit_stack_create(JIT_STACK_START, JIT_STACK_LIMIT, NULL);
        pcre2_jit_stack_assign(regexes->limits, NULL, regexes->jit_stack);
    }
    /* (*NO_JIT) succeeds without making any code. */
    if (pcre2_jit_compile(regex->code, PCRE2_JIT_COMPLETE) == 0)
        pcre2_pattern_info(regex->code, PCRE2_INFO_JITSIZE, &size);
    regex->tier = size ? TIER_MACHINE : TIER_INTERPRETED;
}

static int run(const Search *search, size_t offset, uint32_t options)
{
    Regexes *regexes = search->regexes;
    Regex *regex = search->regex;
    PCRE2_SPTR text = (PCRE2_SPTR)search->subject->data;
    size_t length = search->subject->length;

    if (regex->tier == TIER_TRIAL) {
        if (regexes->allows_trials && !regex->has_verbs && length - offset <= TRIAL_SUBJECT_LENGTH &&
            regex->trials++ < TRIAL_RUNS) {
            int status =
                pcre2_match(regex->code, text, length, offset, options, regexes->match_data, regexes->trial_limits);
            if (status >= PCRE2_ERROR_NOMATCH)
                return status;
        }
        end_trial(regexes, regex);
    }
    /* Machine code neither checks UTF-8 nor anchors on request. */
    if (regex->tier == TIER_MACHINE && (options & (PCRE2_NO_UTF_CHECK | PCRE2_ANCHORED)) == PCRE2_NO_UTF_CHECK)
        return pcre2_jit_match(regex->code, text, length, offset, options, regexes->match_data, regexes->limits);
    return pcre2_match(regex->code, text, length, offset, options, regexes->match_data, regexes->limits);
}

/* As in Perl: first a match at the same place that is not empty, and then any match from the next character on. */
static int run_after_empty(const Search *search)
{
    size_t offset = search->end;

    if (!search->regex->minds_start)
        return run(search, offset, PCRE2_NO_UTF_CHECK | PCRE2_NOTEMPTY_ATSTART);

    int status = run(search, offset, PCRE2_NO_UTF_CHECK | PCRE2_NOTEMPTY_ATSTART | PCRE2_ANCHORED);
    if (status != PCRE2_ERROR_NOMATCH || offset == search->subject->length)
        return status;
    do
        offset++;
    while (search->regex->is_utf && utf8_is_continuation(search->subject->data[offset]));
    return run(search, offset, PCRE2_NO_UTF_CHECK);
}

int search_slowly(Search *search)
{
    uint32_t options = search->is_doubtful ? 0 : PCRE2_NO_UTF_CHECK;

    search->is_doubtful = false;
    return search->follows_empty ? run_after_empty(search) : run(search, search->end, options);
}

static RegexError error_of_status(int status)
{
    switch (status) {
    case PCRE2_ERROR_MATCHLIMIT: return REGEX_BACKTRACK_LIMIT;
    case PCRE2_ERROR_DEPTHLIMIT: return REGEX_RECURSION_LIMIT;
    case PCRE2_ERROR_BADUTFOFFSET: return REGEX_BAD_UTF8_OFFSET;
    case PCRE2_ERROR_JIT_STACKLIMIT: return REGEX_JIT_STACK_LIMIT;
    default:
        return status <= PCRE2_ERROR_UTF8_ERR1 && status >= PCRE2_ERROR_UTF8_ERR21 ? REGEX_BAD_UTF8
                                                                                   : REGEX_INTERNAL_ERROR;
    }
}

void search_fail(Search *search, int status)
{
    search->has_failed = true;
    search->regexes->error = error_of_status(status);
}

Value offset_pair_take(Context *cx, Value text, size_t offset)
{
    Array *pair = array_new(cx, 2);

    value_store(&pair->values[0], text);
    value_store(&pair->values[1], value_int((int64_t)offset));
    pair->used = pair->count = 2;
    return (Value){.array = pair, .tag = TAG_ARRAY};
}

static Array *numbered_groups(Context *cx, const Search *search, uint32_t count, int64_t flags)
{
    Array *groups = array_new(cx, count);
    Value *values = groups->values;

    for (uint32_t group = 0; group < count; group++)
        value_store(&values[group], search_group_value(cx, search, group, flags));
    groups->used = groups->count = count;
    return groups;
}

/* The array owns only as many of the layout's keys as it has values. */
static Array *named_groups(Context *cx, const Search *search, uint32_t count, int64_t flags)
{
    Array *groups = array_new_like(cx, search->regex->layout);
    uint32_t used = 0;

    for (uint32_t group = 0; group < count; group++) {
        Value value = search_group_value(cx, search, group, flags);
        uint32_t name_position = search->regex->name_positions[group];

        if (name_position == used)
            value_store(&groups->values[used++], value_dup(value));
        else if (name_position < used && group < search->group_count && *search_group(search, group) != PCRE2_UNSET)
            value_replace_take(cx, &groups->values[name_position], value_dup(value)); /* groups share this name */
        value_store(&groups->values[used++], value);
    }
    groups->used = groups->count = used;
    groups->next_index = count;
    return groups;
}

Array *search_groups(Context *cx, const Search *search, int64_t flags)
{
    uint32_t count = flags & PREG_UNMATCHED_AS_NULL ? search->regex->group_count : search->group_count;
    Array *groups =
        search->regex->layout ? named_groups(cx, search, count, flags) : numbered_groups(cx, search, count, flags);
    const char *mark = search_mark(search);

    if (mark)
        array_set_field_take(cx, groups, "MARK", value_text(cx, slice_of(mark)));
    return groups;
}
