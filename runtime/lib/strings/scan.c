/* runtime/lib/strings/scan.c: sscanf. The whole format is checked before any input is read. */
#include "runtime/lib/strings/scan.h"

#include <inttypes.h>
#include <stdlib.h>

#include "runtime/lib/strings/bytes.h"
#include "value/number_text.h"

enum {
    MOST_POSITIONS = 255, /* of "%n$" where no variables are given */
    LONGEST_NUMBER = 63
};

typedef struct Directive {
    char letter;
    bool is_suppressed, has_position;
    size_t position; /* from 1 */
    size_t width;    /* zero for none */
    Slice members;   /* between the brackets of a set; no data if they are not closed */
} Directive;

static size_t read_count(const char **format)
{
    size_t count = byte_is_digit(**format) ? strtoul(*format, NULL, 10) : 0;

    *format += strspn(*format, "0123456789");
    return count;
}

/* From just after a percent sign. */
static Directive read_directive(const char **format)
{
    const char *at = *format;
    Directive directive = {.is_suppressed = *at == '*'};

    directive.position = read_count(&at);
    directive.has_position = at != *format && *at == '$';
    at = directive.has_position ? at + 1 : *format + directive.is_suppressed;
    directive.width = read_count(&at);
    at += *at == 'l' || *at == 'L' || *at == 'h';
    directive.letter = *at;
    at += *at != '\0';
    if (directive.letter == '[') {
        const char *first = at + (*at == '^'), *close = *first ? strchr(first + 1, ']') : NULL;
        if (close) {
            directive.members = slice_between(at, close);
            at = close + 1;
        }
    }
    *format = at;
    return directive;
}

/* What checking a format has found so far. */
typedef struct Survey {
    uint32_t variable_count;
    uint8_t *uses; /* of each position: none, one, or more */
    size_t total;  /* the highest position */
    bool has_positions, has_sequence;
} Survey;

static const char *note_position(Survey *survey, const Directive *directive)
{
    size_t position = directive->has_position ? directive->position : survey->total + 1;

    *(directive->has_position ? &survey->has_positions : &survey->has_sequence) = true;
    if (survey->has_positions && survey->has_sequence)
        return "cannot mix \"%\" and \"%n$\" conversion specifiers";
    if (directive->has_position &&
        (!position || position > (survey->variable_count ? survey->variable_count : MOST_POSITIONS)))
        return "\"%n$\" argument index out of range";
    if (survey->variable_count && position > survey->variable_count)
        return "Different numbers of variable names and field specifiers";
    if (directive->has_position)
        survey->uses[position - 1] = (uint8_t)MIN(survey->uses[position - 1] + 1, 2);
    survey->total = MAX(survey->total, position);
    return NULL;
}

static const char *problem_of_uses(const Survey *survey)
{
    for (size_t i = 0; i < MAX(survey->variable_count, survey->total); i++) {
        int uses = survey->has_positions ? survey->uses[i] : i < survey->total;
        if (uses > 1)
            return "Variable is assigned by multiple \"%n$\" conversion specifiers";
        if (!uses && survey->variable_count)
            return "Variable is not assigned by any conversion specifiers";
    }
    return NULL;
}

static void survey_format(Vm *vm, Survey *survey, const char *format)
{
    const char *problem = NULL;

    while (!problem && (format = strchr(format, '%'))) {
        if (*++format == '%') {
            format++;
            continue;
        }
        Directive directive = read_directive(&format);
        if (!directive.is_suppressed && (problem = note_position(survey, &directive)))
            break;
        if (!directive.letter || !strchr("ndDioxXufeEgsc[", directive.letter)) {
            throw_error(vm->cx, "ValueError", "Bad scan conversion character \"%s",
                        directive.letter ? (char[]){directive.letter, '"', 0} : "");
            return;
        }
        if (directive.letter == '[' && !directive.members.data)
            problem = "Unmatched [ in format string";
    }
    if (problem || (problem = problem_of_uses(survey)))
        throw_error(vm->cx, "ValueError", "%s", problem);
}

/* A leading "^" negates. A dash between two members is a range, either way round. */
static void build_set(ByteSet *set, Slice members)
{
    bool is_negated = members.data[0] == '^';
    const uint8_t *at = (const uint8_t *)members.data + is_negated,
                  *end = (const uint8_t *)members.data + members.length;

    *set = (ByteSet){0};
    for (uint8_t previous = *at; at < end; previous = *at++) {
        uint8_t from = *at;
        if (*at == '-' && at + 1 < end && at != (const uint8_t *)members.data + is_negated) {
            from = previous;
            at++;
        }
        for (unsigned byte = MIN(from, *at); byte <= MAX(from, *at); byte++)
            byte_set_add(set, (char)byte);
    }
    for (size_t i = 0; is_negated && i < COUNT_OF(set->has); i++)
        set->has[i] = !set->has[i];
}

/* The readers advance `*input`, and give KIND_UNINIT where it does not match. */
static Value read_text(Vm *vm, const char **input, const Directive *directive)
{
    size_t limit = directive->width ? directive->width : directive->letter == 'c' ? 1 : SIZE_MAX, length = 0;
    const char *start = *input;
    bool has_set = directive->letter == '[';
    ByteSet set = {0};

    if (has_set)
        build_set(&set, directive->members);
    while (length < limit && start[length] &&
           (has_set ? byte_set_has(&set, start[length]) : !byte_is_space(start[length])))
        length++;
    *input += length;
    return has_set && !length ? VALUE_UNINIT : value_text(vm->cx, (Slice){start, length});
}

static Value read_integer(Vm *vm, const char **input, const char *field, char letter)
{
    int base = letter == 'i' ? 0 : letter == 'o' ? 8 : ascii_lower(letter) == 'x' ? 16 : 10;
    char *end;
    int64_t integer = letter == 'u' ? (int64_t)strtoull(field, &end, base) : strtoll(field, &end, base);

    if (end == field) {
        *input += *field == '+' || *field == '-';
        return VALUE_UNINIT;
    }
    *input += end - field;
    return letter == 'u' && integer < 0 ? value_string(string_format(vm->cx, "%" PRIu64, (uint64_t)integer))
                                        : value_int(integer);
}

static Value read_double(const char **input, char *field)
{
    char *end;

    /* This leaves strtod none of the notations that PHP lacks. */
    field[strspn(field, "0123456789+-.eE")] = '\0';
    double number = strtod(field, &end);
    if (end == field) {
        *input += *field == '+' || *field == '-';
        *input += field[*field == '+' || *field == '-'] == '.';
        return VALUE_UNINIT;
    }
    *input += end - field;
    return value_double(number);
}

static Value read_value(Vm *vm, const char **input, const Directive *directive)
{
    char field[LONGEST_NUMBER + 1] = {0};

    while (directive->letter != 'c' && directive->letter != '[' && byte_is_space(**input))
        ++*input;
    if (!**input)
        return VALUE_UNINIT;
    if (strchr("sc[", directive->letter))
        return read_text(vm, input, directive);
    memcpy(field, *input, strnlen(*input, directive->width ? MIN(directive->width, LONGEST_NUMBER) : LONGEST_NUMBER));
    return strchr("feEg", directive->letter) ? read_double(input, field)
                                             : read_integer(vm, input, field, directive->letter);
}

/* Fills `results`, or else the variables. Returns how many conversions matched, or -1 if the input ended before one. */
static int64_t scan(Vm *vm, const char *input, const char *format, const Value *variables, Array *results)
{
    const char *start = input;
    int64_t matched = 0;
    size_t next = 0;

    while (*format) {
        char wanted = *format++;
        if (byte_is_space(wanted)) {
            while (byte_is_space(*input))
                input++;
        } else if (wanted != '%' || *format == '%') {
            format += wanted == '%';
            if (*input != wanted)
                return matched || *input ? matched : -1;
            input++;
        } else {
            Directive directive = read_directive(&format);
            Value value = directive.letter == 'n' ? value_int(input - start) : read_value(vm, &input, &directive);
            if (value.tag == KIND_UNINIT)
                return matched || *input ? matched : -1;
            matched++;
            if (directive.has_position)
                next = directive.position - 1;
            if (directive.is_suppressed)
                value_release(vm->cx, value);
            else if (results)
                results->values[next++] = value;
            else
                native_assign_take(vm, variables[next++], value);
        }
    }
    return matched;
}

Value scan_text(Vm *vm, const String *input, const String *format, const Value *variables, uint32_t count)
{
    size_t size = MAX(count, MOST_POSITIONS);
    Survey survey = {.variable_count = count, .uses = memset(heap_alloc(&vm->cx->heap, size), 0, size)};

    survey_format(vm, &survey, format->data);
    heap_free(&vm->cx->heap, survey.uses, size);
    if (vm_threw(vm))
        return VALUE_NULL;
    if (count)
        return value_int(scan(vm, input->data, format->data, variables, NULL));

    Array *results = array_new(vm->cx, survey.total);
    for (size_t i = 0; i < survey.total; i++)
        array_append_take(vm->cx, results, VALUE_NULL);
    if (scan(vm, input->data, format->data, NULL, results) >= 0)
        return value_array(results);
    array_release(vm->cx, results);
    return VALUE_NULL;
}

NATIVE(sscanf)
{
    return scan_text(vm, args[0].string, args[1].string, args + 2, native_argc(args) - 2);
}
