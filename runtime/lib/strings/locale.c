/* runtime/lib/strings/locale.c: setlocale and what reads the locale.
 *
 * Invariant: `vm->locale` is NULL until something needs the C library's data, so most programs load none.
 */
#include "runtime/lib/strings/locale.h"

#include <inttypes.h>
#include <langinfo.h>
#include <time.h>

#include "runtime/lib/strings/bytes.h"

typedef struct Locale {
    locale_t handle;
} Locale;

/* PHP starts in the C locale, but with UTF-8 as its character set where the system has that. */
static void start_locale(Vm *vm, void *state)
{
    Locale *locale = vm->locale = state;

    locale->handle = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    if (!locale->handle)
        locale->handle = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

static void stop_locale(UNUSED Vm *vm, void *state)
{
    freelocale(((Locale *)state)->handle);
}

static const Module locale_module = {.size = sizeof(Locale), .start = start_locale, .stop = stop_locale};

locale_t locale_peek(Vm *vm)
{
    return ((Locale *)vm_module(vm, &locale_module))->handle;
}

char locale_decimal_point(Vm *vm)
{
    return (char)(vm->locale ? *nl_langinfo_l(RADIXCHAR, vm->locale->handle) : '.');
}

int locale_compare(Vm *vm, const String *a, const String *b)
{
    return vm->locale ? strcoll_l(a->data, b->data, vm->locale->handle) : strcmp(a->data, b->data);
}

NATIVE(strcoll)
{
    return value_int(locale_compare(vm, args[0].string, args[1].string));
}

/* In the order in which the C library lists them. */
static const struct {
    int category;
    char name[18];
} categories[] = {
    {LC_CTYPE, "LC_CTYPE"},
    {LC_NUMERIC, "LC_NUMERIC"},
    {LC_TIME, "LC_TIME"},
    {LC_COLLATE, "LC_COLLATE"},
    {LC_MONETARY, "LC_MONETARY"},
    {LC_MESSAGES, "LC_MESSAGES"},
    {LC_PAPER, "LC_PAPER"},
    {LC_NAME, "LC_NAME"},
    {LC_ADDRESS, "LC_ADDRESS"},
    {LC_TELEPHONE, "LC_TELEPHONE"},
    {LC_MEASUREMENT, "LC_MEASUREMENT"},
    {LC_IDENTIFICATION, "LC_IDENTIFICATION"},
};

static const char *name_of(Vm *vm, int category)
{
    return nl_langinfo_l(NL_LOCALE_NAME(category), locale_peek(vm));
}

/* For LC_ALL, a list of all the categories unless they agree. */
static Value describe(Vm *vm, int category)
{
    StringBuilder list = {.cx = vm->cx};
    const char *name = name_of(vm, category == LC_ALL ? LC_CTYPE : category);
    bool is_uniform = true;

    for (size_t i = 0; category == LC_ALL && i < COUNT_OF(categories); i++) {
        const char *own = name_of(vm, categories[i].category);
        is_uniform &= strcmp(own, name) == 0;
        builder_format(&list, "%s%s=%s", i ? ";" : "", categories[i].name, own);
    }
    if (!is_uniform)
        return value_string(builder_finish(&list));
    builder_discard(&list);
    return value_text(vm->cx, slice_of(name));
}

static bool change(Vm *vm, int category, const char *name)
{
    /* newlocale should use up its base, but glibc's leaks it when every category becomes "C". */
    locale_t old = locale_peek(vm);
    locale_t changed =
        category == LC_ALL ? newlocale(LC_ALL_MASK, name, (locale_t)0) : newlocale(1 << category, name, old);

    if (!changed)
        return false;
    if (category == LC_ALL)
        freelocale(old);
    vm->locale->handle = changed;
    return true;
}

/* "0" only asks. */
static Value try_name(Vm *vm, int64_t category, Value candidate)
{
    enum {
        LONGEST_NAME = 254
    };
    String *name = element_to_string(vm, candidate);
    bool is_chosen = false;

    if (name->length > LONGEST_NAME)
        native_diagnose(vm, E_WARNING, "Specified locale name is too long");
    else if (!vm_threw(vm) && category >= 0 && category <= LC_IDENTIFICATION)
        is_chosen = slice_equal(string_slice(name), SLICE("0")) || change(vm, (int)category, name->data);
    string_release(vm->cx, name);
    return is_chosen ? describe(vm, (int)category) : VALUE_FALSE;
}

NATIVE(setlocale)
{
    Value result = VALUE_FALSE;

    for (uint32_t i = 1; i < native_argc(args); i++) {
        if (!value_is(args[i], MAY_BE_ARRAY | MAY_BE_STRING | MAY_BE_NULL) &&
            !value_coerce(vm->cx, &args[i], MAY_BE_STRING, false))
            return vm_threw(vm)
                       ? VALUE_NULL
                       : throw_argument_error(vm, "TypeError", i, "must be of type array|string|null, %s given",
                                              value_name(vm->cx, args[i]));
    }
    for (uint32_t i = 1; i < native_argc(args) && result.tag == KIND_FALSE; i++) {
        if (value_kind(args[i]) != KIND_ARRAY) {
            result = try_name(vm, args[0].integer, args[i]);
            continue;
        }
        ARRAY_EACH (position, args[i].array) {
            if (result.tag == KIND_FALSE && !vm_threw(vm))
                result = try_name(vm, args[0].integer, args[i].array->values[position]);
        }
    }
    return result;
}

typedef enum Notation {
    NOTATION_TEXT,
    NOTATION_NUMBER, /* in one byte, where -1 is what a C program knows as CHAR_MAX */
    NOTATION_GROUPS
} Notation;

static Value convention_value(Vm *vm, Notation notation, const char *text)
{
    if (notation == NOTATION_TEXT)
        return value_text(vm->cx, slice_of(text));
    if (notation == NOTATION_NUMBER)
        return value_int((uint8_t)*text == UINT8_MAX ? INT8_MAX : *text);
    Array *groups = array_new(vm->cx, 0);
    for (bool is_grouped = (uint8_t)*text < INT8_MAX; is_grouped && *text; text++)
        array_append_take(vm->cx, groups, value_int(*text));
    return value_array(groups);
}

NATIVE(localeconv)
{
    static const struct {
        char name[18];
        nl_item item;
        Notation notation;
    } conventions[] = {
        {"decimal_point", DECIMAL_POINT, NOTATION_TEXT},
        {"thousands_sep", THOUSANDS_SEP, NOTATION_TEXT},
        {"int_curr_symbol", INT_CURR_SYMBOL, NOTATION_TEXT},
        {"currency_symbol", CURRENCY_SYMBOL, NOTATION_TEXT},
        {"mon_decimal_point", MON_DECIMAL_POINT, NOTATION_TEXT},
        {"mon_thousands_sep", MON_THOUSANDS_SEP, NOTATION_TEXT},
        {"positive_sign", POSITIVE_SIGN, NOTATION_TEXT},
        {"negative_sign", NEGATIVE_SIGN, NOTATION_TEXT},
        {"int_frac_digits", INT_FRAC_DIGITS, NOTATION_NUMBER},
        {"frac_digits", FRAC_DIGITS, NOTATION_NUMBER},
        {"p_cs_precedes", P_CS_PRECEDES, NOTATION_NUMBER},
        {"p_sep_by_space", P_SEP_BY_SPACE, NOTATION_NUMBER},
        {"n_cs_precedes", N_CS_PRECEDES, NOTATION_NUMBER},
        {"n_sep_by_space", N_SEP_BY_SPACE, NOTATION_NUMBER},
        {"p_sign_posn", P_SIGN_POSN, NOTATION_NUMBER},
        {"n_sign_posn", N_SIGN_POSN, NOTATION_NUMBER},
        {"grouping", GROUPING, NOTATION_GROUPS},
        {"mon_grouping", MON_GROUPING, NOTATION_GROUPS},
    };
    Array *result = array_new_map(vm->cx, COUNT_OF(conventions));

    for (size_t i = 0; i < COUNT_OF(conventions); i++) {
        const char *text = nl_langinfo_l(conventions[i].item, locale_peek(vm));
        array_set_field_take(vm->cx, result, conventions[i].name, convention_value(vm, conventions[i].notation, text));
    }
    return value_array(result);
}

NATIVE(nl_langinfo)
{
    /* The items that PHP has constants for. Others need not be text. */
    static const nl_item ranges[][2] = {{CODESET, CODESET},
                                        {DECIMAL_POINT, GROUPING},
                                        {ABDAY_1, ERA_T_FMT},
                                        {INT_CURR_SYMBOL, CRNCYSTR},
                                        {YESEXPR, NOSTR}};
    int64_t item = args[0].integer;

    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        if (item >= ranges[i][0] && item <= ranges[i][1])
            return value_text(vm->cx, slice_of(nl_langinfo_l((nl_item)item, locale_peek(vm))));
    }
    return native_diagnose(vm, E_WARNING, "Item '%" PRId64 "' is not valid", item);
}

NATIVE(strptime)
{
    struct tm time = {0};
    const char *rest = strptime_l(args[0].string->data, args[1].string->data, &time, locale_peek(vm));

    if (!rest)
        return VALUE_FALSE;

    const struct {
        const char *name;
        int value;
    } fields[] = {{"tm_sec", time.tm_sec},   {"tm_min", time.tm_min},  {"tm_hour", time.tm_hour},
                  {"tm_mday", time.tm_mday}, {"tm_mon", time.tm_mon},  {"tm_year", time.tm_year},
                  {"tm_wday", time.tm_wday}, {"tm_yday", time.tm_yday}};
    Array *parts = array_new_map(vm->cx, COUNT_OF(fields) + 1);
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        array_set_field_take(vm->cx, parts, fields[i].name, value_int(fields[i].value));
    array_set_field_take(vm->cx, parts, "unparsed", value_text(vm->cx, slice_of(rest)));
    return value_array(parts);
}
