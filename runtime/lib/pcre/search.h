/* runtime/lib/pcre/search.h: finding the successive matches of a pattern in one subject.
 *
 * All searches of a Vm share their match data, so the groups of a match must be read before any PHP code runs.
 */
#pragma once

#include "runtime/lib/pcre/regex.h"
#include "runtime/lib/utf8.h"

enum {
    PREG_OFFSET_CAPTURE = 256,
    PREG_UNMATCHED_AS_NULL = 512
};

typedef struct Search {
    Regexes *regexes;
    Regex *regex;
    String *subject;
    size_t start, end;    /* of the last match; before the first, `end` is where to begin */
    uint32_t group_count; /* up to the last one that took part in that match */
    bool is_doubtful;     /* PCRE2 has yet to check the subject's UTF-8 */
    bool follows_empty;
    bool has_failed;
} Search;

bool subject_is_utf8_slowly(Regexes *regexes, String *subject);

/* Clears the last error. `offset` is within the subject. */
ALWAYS_INLINE Search search_begin(Regexes *regexes, Regex *regex, String *subject, size_t offset)
{
    Search search = {.regexes = regexes, .regex = regex, .subject = subject, .end = offset};

    regexes->error = REGEX_NO_ERROR;
    if (regex->is_utf) {
        search.is_doubtful = utf8_is_continuation(subject->data[offset]) ||
                             !(subject->header.flags & STRING_VALID_UTF8 || subject_is_utf8_slowly(regexes, subject));
    }
    return search;
}

/* Gives what pcre2_match does. */
int search_slowly(Search *search);

/* Records one of PCRE2's errors. */
void search_fail(Search *search, int status) COLD;

/* False when there is no further match, or with `has_failed` set, after an error. */
ALWAYS_INLINE bool search_next(Search *search)
{
    const Regexes *regexes = search->regexes;
    int status;

    if (LIKELY(search->regex->tier == TIER_MACHINE && !search->is_doubtful && !search->follows_empty))
        status = pcre2_jit_match(search->regex->code, (PCRE2_SPTR)search->subject->data, search->subject->length,
                                 search->end, 0, regexes->match_data, regexes->limits);
    else
        status = search_slowly(search);
    if (status == PCRE2_ERROR_NOMATCH)
        return false;

    /* A \K that a lookaround reaches can make a match run backwards. */
    const PCRE2_SIZE *offsets = regexes->offsets;
    if (UNLIKELY(status <= 0 || offsets[0] < search->end || offsets[1] < offsets[0])) {
        search_fail(search, status);
        return false;
    }
    search->start = offsets[0];
    search->end = offsets[1];
    search->group_count = (uint32_t)status;
    search->follows_empty = search->start == search->end;
    return true;
}

/* Of the last match: where a group starts and ends, or twice PCRE2_UNSET. `group` is below `group_count`. */
ALWAYS_INLINE const PCRE2_SIZE *search_group(const Search *search, uint32_t group)
{
    return search->regexes->offsets + (size_t)2 * group;
}

/* The name of the last (*MARK) that was passed, or NULL. */
static inline const char *search_mark(const Search *search)
{
    return UNLIKELY(search->regex->has_verbs) ? (const char *)pcre2_get_mark(search->regexes->match_data) : NULL;
}

/* A part of the subject; it is empty if both ends are PCRE2_UNSET. */
ALWAYS_INLINE Value subject_part(Context *cx, String *subject, size_t start, size_t end)
{
    size_t length = end - start;

    if (length <= 1)
        return (Value){.string = length ? string_of_byte((uint8_t)subject->data[start]) : string_empty(),
                       .tag = KIND_STRING};
    if (length == subject->length)
        return value_dup(value_string(subject));

    String *part = string_alloc(cx, length);
    copy_bytes(part->data, subject->data + start, length);
    return (Value){.string = part, .tag = TAG_STRING};
}

/* The pair that PREG_OFFSET_CAPTURE gives. PCRE2_UNSET shows as -1. */
Value offset_pair_take(Context *cx, Value text, size_t offset);

/* Any group of the last match, in the form that the PREG_* flags ask for. */
ALWAYS_INLINE Value search_group_value(Context *cx, const Search *search, uint32_t group, int64_t flags)
{
    size_t start = group < search->group_count ? search_group(search, group)[0] : PCRE2_UNSET;
    Value text;

    if (start != PCRE2_UNSET)
        text = subject_part(cx, search->subject, start, search_group(search, group)[1]);
    else
        text = flags & PREG_UNMATCHED_AS_NULL ? VALUE_NULL : value_string(string_empty());
    return flags & PREG_OFFSET_CAPTURE ? offset_pair_take(cx, text, start) : text;
}

/* All the groups of the last match, as preg_match gives them. */
Array *search_groups(Context *cx, const Search *search, int64_t flags);
