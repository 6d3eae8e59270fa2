/* The patterns that a Vm has compiled, and the settings and locale that they run under. */
#include "runtime/lib/pcre/regex.h"
#include "runtime/lib/strings/locale.h"
#include "runtime/vm/settings.h"

enum {
    CACHE_LIMIT = 4096,
    EVICTED_AT_ONCE = CACHE_LIMIT / 8,
    FIRST_GROUP_ROOM = 32,
    /* A match of so few steps can reach neither the default backtrack limit nor the end of the JIT's stack. */
    TRIAL_STEPS = 1000,
    SAFE_BACKTRACK_LIMIT = 100 * TRIAL_STEPS
};

static void *allocated(Vm *vm, void *block)
{
    if (!block)
        fatal_error(vm->cx, "Out of memory for a regular expression");
    return block;
}

static void make_group_room(Vm *vm, Regexes *regexes, uint32_t group_count)
{
    pcre2_match_data *match_data = allocated(vm, pcre2_match_data_create(group_count, NULL));

    pcre2_match_data_free(regexes->match_data);
    regexes->match_data = match_data;
    regexes->offsets = pcre2_get_ovector_pointer(match_data);
}

static void evict_oldest(Vm *vm, Regexes *regexes, uint32_t count)
{
    Array *cache = regexes->cache;

    if (count)
        memset(regexes->recent, 0, sizeof regexes->recent);
    for (; count; count--)
        regex_release(vm, (Regex *)array_extract_at(vm->cx, cache, array_skip_holes(cache, 0)).integer);
}

static void start(Vm *vm, void *state)
{
    Regexes *regexes = state;

    regexes->cache = array_new_map(vm->cx, 0);
    regexes->limits = allocated(vm, pcre2_match_context_create(NULL));
    regexes->trial_limits = allocated(vm, pcre2_match_context_create(NULL));
    regexes->compile_context = allocated(vm, pcre2_compile_context_create(NULL));
    pcre2_set_match_limit(regexes->trial_limits, TRIAL_STEPS);
    make_group_room(vm, regexes, FIRST_GROUP_ROOM);
}

static void stop(Vm *vm, void *state)
{
    Regexes *regexes = state;

    evict_oldest(vm, regexes, regexes->cache->count);
    pcre2_match_data_free(regexes->match_data);
    pcre2_match_context_free(regexes->limits);
    pcre2_match_context_free(regexes->trial_limits);
    pcre2_compile_context_free(regexes->compile_context);
    pcre2_jit_stack_free(regexes->jit_stack);
}

static bool has_no_error(const void *state)
{
    return !((const Regexes *)state)->error;
}

static const Module regexes_module = {
    .size = sizeof(Regexes), .start = start, .stop = stop, .is_at_rest = has_no_error};

/* Patterns point to the tables that they were compiled with, so those last as long as the Vm. */
static void follow_locale(Vm *vm, Regexes *regexes)
{
    locale_t outer = uselocale(locale_peek(vm));
    const uint8_t *tables = pcre2_maketables(NULL);
    uint32_t size;

    uselocale(outer);
    allocated(vm, (void *)tables);
    pcre2_config(PCRE2_CONFIG_TABLES_LENGTH, &size);
    if (!regexes->tables || memcmp(regexes->tables, tables, size) != 0) {
        regexes->tables = memcpy(arena_alloc(&vm->arena, size), tables, size);
        pcre2_set_character_tables(regexes->compile_context, regexes->tables);
        evict_oldest(vm, regexes, regexes->cache->count);
    }
    pcre2_maketables_free(NULL, tables);
}

Regexes *regexes_configure(Vm *vm)
{
    Regexes *regexes = vm_module(vm, &regexes_module);
    uint32_t backtrack_limit = (uint32_t)setting_int(vm, "pcre.backtrack_limit");

    pcre2_set_match_limit(regexes->limits, backtrack_limit);
    pcre2_set_depth_limit(regexes->limits, (uint32_t)setting_int(vm, "pcre.recursion_limit"));
    regexes->uses_jit = setting_bool(vm, "pcre.jit");
    regexes->allows_trials = backtrack_limit >= SAFE_BACKTRACK_LIMIT;
    if (vm->locale || regexes->tables)
        follow_locale(vm, regexes);
    return vm->regexes = regexes;
}

static Regex *add_regex(Vm *vm, Regexes *regexes, String *source)
{
    Regex *regex = regex_compile(vm, regexes, source);

    if (!regex) {
        regexes->error = REGEX_INTERNAL_ERROR;
        return NULL;
    }
    if (regex->group_count > pcre2_get_ovector_count(regexes->match_data))
        make_group_room(vm, regexes, regex->group_count);
    if (regexes->cache->count == CACHE_LIMIT)
        evict_oldest(vm, regexes, EVICTED_AT_ONCE);
    *array_add(vm->cx, regexes->cache, key_name(source)) = value_int((intptr_t)regex);
    return regex;
}

Regex *regex_find_by_text(Vm *vm, Regexes *regexes, String *source)
{
    const Value *known = array_find_name(regexes->cache, source);
    Regex *regex = known ? (Regex *)known->integer : add_regex(vm, regexes, source);

    if (regex && (source == regex->source || source->header.flags & HEADER_STATIC))
        *recent_regex(regexes, source) = (struct RecentRegex){source, regex};
    return regex;
}
