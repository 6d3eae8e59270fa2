/* From PHP's form of a pattern, with delimiters and modifiers, to a Regex. */
#include "runtime/lib/pcre/regex.h"
#include "runtime/lib/strings/bytes.h"

typedef struct Pattern {
    Slice body;
    uint32_t options, extra_options;
} Pattern;

static char closing_delimiter(char opening)
{
    switch (opening) {
    case '(': return ')';
    case '[': return ']';
    case '{': return '}';
    case '<': return '>';
    default: return opening;
    }
}

/* Where the body that starts at `at` is closed, or NULL. Brackets nest. */
static const char *find_body_end(const char *at, const char *end, char opening)
{
    char closing = closing_delimiter(opening);

    for (size_t depth = 1; at < end; at++) {
        if (*at == '\\' && at + 1 < end)
            at++;
        else if (*at == closing && --depth == 0)
            return at;
        else if (*at == opening)
            depth++;
    }
    return NULL;
}

static bool apply_modifier(Pattern *pattern, char modifier)
{
    switch (modifier) {
    case 'A': pattern->options |= PCRE2_ANCHORED; break;
    case 'D': pattern->options |= PCRE2_DOLLAR_ENDONLY; break;
    case 'J': pattern->options |= PCRE2_DUPNAMES; break;
    case 'U': pattern->options |= PCRE2_UNGREEDY; break;
    case 'i': pattern->options |= PCRE2_CASELESS; break;
    case 'm': pattern->options |= PCRE2_MULTILINE; break;
    case 'n': pattern->options |= PCRE2_NO_AUTO_CAPTURE; break;
#ifdef PCRE2_EXTRA_CASELESS_RESTRICT
    case 'r': pattern->extra_options |= PCRE2_EXTRA_CASELESS_RESTRICT; break;
#endif
    case 's': pattern->options |= PCRE2_DOTALL; break;
    case 'u': pattern->options |= PCRE2_UTF | PCRE2_UCP | PCRE2_NEVER_BACKSLASH_C; break;
    case 'x': pattern->options |= PCRE2_EXTENDED; break;
    case 'S':
    case 'X':
    case ' ':
    case '\n':
    case '\r': break;
    default: return false;
    }
    return true;
}

static bool parse_modifiers(Vm *vm, Slice modifiers, Pattern *pattern)
{
    for (size_t i = 0; i < modifiers.length; i++) {
        if (apply_modifier(pattern, modifiers.data[i]))
            continue;
        if (modifiers.data[i])
            native_diagnose(vm, E_WARNING, "Unknown modifier '%c'", modifiers.data[i]);
        else
            native_diagnose(vm, E_WARNING, "NUL byte is not a valid modifier");
        return false;
    }
    return true;
}

static bool parse_pattern(Vm *vm, const String *source, Pattern *pattern)
{
    const char *at = source->data, *end = at + source->length;

    while (byte_is_space(*at))
        at++;
    if (at == end) {
        native_diagnose(vm, E_WARNING, "Empty regular expression");
        return false;
    }
    char opening = *at++, closing = closing_delimiter(opening);
    if (byte_is_alphanumeric(opening) || opening == '\\' || opening == '\0') {
        native_diagnose(vm, E_WARNING, "Delimiter must not be alphanumeric, backslash, or NUL byte");
        return false;
    }
    const char *body_end = find_body_end(at, end, opening);
    if (!body_end) {
        native_diagnose(vm, E_WARNING, "No ending %sdelimiter '%c' found", opening == closing ? "" : "matching ",
                        closing);
        return false;
    }
    pattern->body = slice_between(at, body_end);
    return parse_modifiers(vm, slice_between(body_end + 1, end), pattern);
}

static uint32_t code_number(const pcre2_code *code, uint32_t what)
{
    uint32_t number = 0;
    pcre2_pattern_info(code, what, &number);
    return number;
}

/* Each entry of PCRE2's table is a group's number in two bytes, high first, and then its name. */
static void lay_out_names(Context *cx, Regex *regex, uint32_t name_count)
{
    uint32_t entry_size = code_number(regex->code, PCRE2_INFO_NAMEENTRYSIZE);
    uint32_t *positions = heap_alloc(&cx->heap, regex->group_count * sizeof *positions);
    Array *layout = array_new_map(cx, regex->group_count + name_count);
    PCRE2_SPTR table;

    pcre2_pattern_info(regex->code, PCRE2_INFO_NAMETABLE, (void *)&table);
    for (uint32_t group = 0; group < regex->group_count; group++)
        positions[group] = NO_INDEX;
    /* Until the next loop, `positions` says where in the table each name is. */
    for (uint32_t at = 0; at < name_count * entry_size; at += entry_size)
        positions[table[at] << 8 | table[at + 1]] = at + 2;

    for (uint32_t group = 0; group < regex->group_count; group++) {
        if (positions[group] != NO_INDEX) {
            String *name = string_new(cx, slice_of((const char *)table + positions[group]));
            const Value *place = array_place(cx, layout, key_name(name));
            positions[group] = (uint32_t)(place - layout->values);
            string_release(cx, name);
        }
        array_add(cx, layout, key_index(group));
    }
    regex->layout = layout;
    regex->name_positions = positions;
}

static pcre2_code *compile_body(Vm *vm, const Regexes *regexes, const Pattern *pattern)
{
    int error;
    PCRE2_SIZE offset;

    pcre2_set_compile_extra_options(regexes->compile_context, pattern->extra_options);
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)pattern->body.data, pattern->body.length, pattern->options, &error,
                                     &offset, regexes->compile_context);
    if (code)
        return code;

    PCRE2_UCHAR message[256] = "using \\C is incompatible with the 'u' modifier";
    if (error != PCRE2_ERROR_BACKSLASH_C_CALLER_DISABLED)
        pcre2_get_error_message(error, message, sizeof message);
    native_diagnose(vm, E_WARNING, "Compilation failed: %s at offset %zu", message, offset);
    return NULL;
}

/* Where a lookahead gives the first byte of a match, PCRE2 10.42 seeks a required byte that equals it only further on.
 */
static bool may_miss_matches(const Pattern *pattern, const pcre2_code *code)
{
    return code_number(code, PCRE2_INFO_FIRSTCODETYPE) == 1 && code_number(code, PCRE2_INFO_LASTCODETYPE) == 1 &&
           code_number(code, PCRE2_INFO_FIRSTCODEUNIT) == code_number(code, PCRE2_INFO_LASTCODEUNIT) &&
           (text_find(pattern->body, SLICE("(?=")) || text_find(pattern->body, SLICE("(?*")) ||
            text_find(pattern->body, SLICE("(*")));
}

Regex *regex_compile(Vm *vm, const Regexes *regexes, String *source)
{
    Pattern pattern = {0};
    pcre2_code *code = parse_pattern(vm, source, &pattern) ? compile_body(vm, regexes, &pattern) : NULL;

    if (code && may_miss_matches(&pattern, code)) {
        pcre2_code_free(code);
        pattern.options |= PCRE2_NO_START_OPTIMIZE;
        code = compile_body(vm, regexes, &pattern);
    }
    if (!code)
        return NULL;

    Regex *regex = heap_alloc(&vm->cx->heap, sizeof *regex);
    uint32_t options = code_number(code, PCRE2_INFO_ALLOPTIONS);
    uint32_t name_count = code_number(code, PCRE2_INFO_NAMECOUNT);
    bool has_verbs = text_find(pattern.body, SLICE("(*"));

    *regex = (Regex){
        .code = code,
        .tier = regexes->uses_jit ? TIER_TRIAL : TIER_INTERPRETED,
        .holders = 1,
        .group_count = code_number(code, PCRE2_INFO_CAPTURECOUNT) + 1,
        .is_utf = options & PCRE2_UTF,
        .has_verbs = has_verbs,
        .minds_start = has_verbs || options & PCRE2_ANCHORED || text_find(pattern.body, SLICE("\\G")),
        .source = string_dup(source),
    };
    if (name_count)
        lay_out_names(vm->cx, regex, name_count);
    return regex;
}

void regex_free(Vm *vm, Regex *regex)
{
    pcre2_code_free(regex->code);
    string_release(vm->cx, regex->source);
    if (regex->layout) {
        array_release(vm->cx, regex->layout);
        heap_free(&vm->cx->heap, regex->name_positions, regex->group_count * sizeof *regex->name_positions);
    }
    heap_free(&vm->cx->heap, regex, sizeof *regex);
}

Value regex_library_fact(Vm *vm, Slice constant)
{
    char version[64], *dot;
    uint32_t has_jit = 0;

    pcre2_config(PCRE2_CONFIG_VERSION, version);
    pcre2_config(PCRE2_CONFIG_JIT, &has_jit);

    long major = strtol(version, &dot, 10);
    if (slice_equal(constant, SLICE("PCRE_VERSION_MAJOR")))
        return value_int(major);
    if (slice_equal(constant, SLICE("PCRE_VERSION_MINOR")))
        return value_int(strtol(dot + 1, NULL, 10));
    return slice_equal(constant, SLICE("PCRE_VERSION")) ? value_text(vm->cx, slice_of(version)) : value_bool(has_jit);
}
