/* runtime/lib/pcre/regex.h: compiled patterns, and the cache that each Vm keeps of them.
 *
 * Any PHP code may compile patterns and so evict others: whoever uses a Regex across such code holds it.
 */
#pragma once

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "runtime/vm/native.h"

/* PHP's PREG_*_ERROR constants. */
typedef enum RegexError {
    REGEX_NO_ERROR,
    REGEX_INTERNAL_ERROR,
    REGEX_BACKTRACK_LIMIT,
    REGEX_RECURSION_LIMIT,
    REGEX_BAD_UTF8,
    REGEX_BAD_UTF8_OFFSET,
    REGEX_JIT_STACK_LIMIT
} RegexError;

typedef enum RegexTier {
    TIER_TRIAL, /* interpreted until it has done enough work to be worth machine code */
    TIER_MACHINE,
    TIER_INTERPRETED
} RegexTier;

typedef struct Regex {
    pcre2_code *code;
    RegexTier tier;
    uint32_t holders, trials;
    uint32_t group_count; /* with the whole match */
    bool is_utf;
    bool has_verbs;
    bool minds_start; /* it matters where a search starts, and not only where it matches */
    String *source;
    /* Both are NULL if no group has a name. Match arrays share the keys of `layout`: each name, then its number. */
    Array *layout;
    uint32_t *name_positions; /* in `layout`, by group; NO_INDEX for a group without a name */
} Regex;

enum {
    RECENT_REGEX_BITS = 9
};

typedef struct Regexes {
    pcre2_match_data *match_data; /* has room for the groups of every pattern; compiling may replace it */
    const PCRE2_SIZE *offsets;    /* those of `match_data` */
    pcre2_match_context *limits, *trial_limits;
    RegexError error;
    bool uses_jit, allows_trials;
    const String *valid_literal; /* the last static subject found to be UTF-8, which cannot be marked as such */
    pcre2_jit_stack *jit_stack;
    pcre2_compile_context *compile_context;
    const uint8_t *tables; /* the locale's classes of bytes, or NULL for those of "C" */
    Array *cache;          /* from source to the address of a Regex, oldest first */
    /* By the address of a string that cannot change: a static one, or the one that the Regex holds. */
    struct RecentRegex {
        const String *source;
        Regex *regex;
    } recent[1 << RECENT_REGEX_BITS];
} Regexes;

Regexes *regexes_configure(Vm *vm);

ALWAYS_INLINE Regexes *regexes_of(Vm *vm)
{
    return LIKELY(vm->regexes) ? vm->regexes : regexes_configure(vm);
}

ALWAYS_INLINE struct RecentRegex *recent_regex(Regexes *regexes, const String *source)
{
    return &regexes->recent[(uintptr_t)source * 0x9e3779b97f4a7c15U >> (64 - RECENT_REGEX_BITS)];
}

Regex *regex_find_by_text(Vm *vm, Regexes *regexes, String *source);

/* Compiles the pattern if need be. NULL after the running builtin's warning for a malformed one. */
ALWAYS_INLINE Regex *regex_find(Vm *vm, Regexes *regexes, String *source)
{
    const struct RecentRegex *recent = recent_regex(regexes, source);
    return LIKELY(recent->source == source) ? recent->regex : regex_find_by_text(vm, regexes, source);
}

/* A pattern with its delimiters and modifiers, held once. NULL after a warning. */
Regex *regex_compile(Vm *vm, const Regexes *regexes, String *source);
void regex_free(Vm *vm, Regex *regex);

static inline void regex_hold(Regex *regex)
{
    regex->holders++;
}

static inline void regex_release(Vm *vm, Regex *regex)
{
    if (UNLIKELY(--regex->holders == 0))
        regex_free(vm, regex);
}

/* The value of PCRE_VERSION, or of another constant that describes the library in use. */
Value regex_library_fact(Vm *vm, Slice constant);
