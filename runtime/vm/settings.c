/* The table holds no pointers and a default becomes a string only when it is read, so settings cost nothing at start.
 * The few that hot code reads are copied into the Vm when they change; vm_new sets those copies to the defaults.
 */
#include "runtime/vm/settings.h"

#include <stdlib.h>

#include "model/ini.h"
#include "runtime/lib/date/zone.h"
#include "runtime/loader/declarations.h"
#include "runtime/vm/evaluation.h"
#include "runtime/vm/native.h"
#include "runtime/vm/time_limit.h"

typedef enum Rule {
    RULE_NONE,
    RULE_ASSERTIONS,
    RULE_CHARSET,
    RULE_DEPRECATED, /* any truth value but the default's is */
    RULE_DISABLED_FUNCTIONS,
    RULE_ERROR_REPORTING,
    RULE_MB_ENCODING,
    RULE_MEMORY_LIMIT,
    RULE_NOT_EMPTY,
    RULE_PRECISION,
    RULE_REGEX,
    RULE_SERIALIZE_PRECISION,
    RULE_LOWER_AFTER,
    RULE_STITCH_AFTER,
    RULE_TIME_LIMIT,
    RULE_TIME_ZONE,
    RULE_TRACE_LENGTH
} Rule;

typedef struct Setting {
    char name[40], initial[12], extension[10];
    uint8_t access, rule;
} Setting;

#define NO_VALUE "\377"

static const Setting known[] = {
#define SETTING(name, initial, access, extension, rule) {name, initial, extension, access, rule},
#include "runtime/vm/settings.def"
#undef SETTING
};

enum {
    ACCESS_USER = 1,
    GUESS_COUNT = 64,
    MAX_TRACE_LENGTH = 1000000,
    SMALLEST_MEMORY_LIMIT = 2 << 20 /* PHP's heap never takes less */
};

typedef struct Settings {
    String *global[COUNT_OF(known)]; /* from -d, or the default once it has been read */
    String *local[COUNT_OF(known)];  /* from ini_set */
    Array *defined;                  /* all from -d, known or not; or NULL */
    bool was_read[COUNT_OF(known)];
    uint16_t guesses[GUESS_COUNT]; /* the setting that was last found by a name of this length and ending */
} Settings;

static const Module settings_module = {.size = sizeof(Settings), .is_at_rest = module_always_rests};

static int compare_name(const void *name, const void *setting)
{
    return strcmp(name, ((const Setting *)setting)->name);
}

static NOINLINE const Setting *search(Slice name)
{
    char text[sizeof known[0].name] = {0};

    if (memchr(name.data, '\0', name.length))
        return NULL;
    memcpy(text, name.data, name.length);
    return bsearch(text, known, COUNT_OF(known), sizeof(Setting), compare_name);
}

static const Setting *find(Vm *vm, Slice name)
{
    if (!name.length || name.length >= sizeof known[0].name)
        return NULL;

    Settings *settings = vm_module(vm, &settings_module);
    uint16_t *guess = &settings->guesses[(name.length * 5 + (uint8_t)name.data[name.length - 1]) % GUESS_COUNT];
    const Setting *setting = &known[*guess];
    if (!setting->name[name.length] && setting->name[name.length - 1] && !memcmp(setting->name, name.data, name.length))
        return setting;
    if ((setting = search(name)))
        *guess = (uint16_t)(setting - known);
    return setting;
}

static String *global_value(Vm *vm, const Setting *setting)
{
    Settings *settings = vm_module(vm, &settings_module);
    String **value = &settings->global[setting - known];

    settings->was_read[setting - known] = true;
    if (!*value && setting->initial[0] != NO_VALUE[0])
        *value = string_new(vm->cx, slice_of(setting->initial));
    return *value;
}

static String *local_value(Vm *vm, const Setting *setting)
{
    const Settings *settings = vm_module(vm, &settings_module);
    String *value = settings->local[setting - known];

    if (!value && settings->was_read[setting - known])
        return settings->global[setting - known];
    return value ? value : global_value(vm, setting);
}

String *setting_peek(Vm *vm, const char *name)
{
    const Setting *setting = find(vm, slice_of(name));
    return setting ? local_value(vm, setting) : NULL;
}

String *setting_text_peek(Vm *vm, Slice name)
{
    const Setting *setting = find(vm, name);
    if (!setting)
        return NULL;
    String *value = local_value(vm, setting);
    return value ? value : string_empty();
}

int64_t setting_int(Vm *vm, const char *name)
{
    const String *value = setting_peek(vm, name);
    return value ? strtoll(value->data, NULL, 10) : 0;
}

bool setting_bool(Vm *vm, const char *name)
{
    const String *value = setting_peek(vm, name);
    return value &&
           (value->length == 1 ? value->data[0] > '0' && value->data[0] <= '9' : ini_to_bool(string_slice(value)));
}

int64_t setting_parse_quantity(Vm *vm, const char *setting, const String *text)
{
    Diagnostic problem = {0};
    int64_t quantity = ini_to_quantity(string_slice(text), &problem);

    if (problem.message && setting)
        diagnose(vm->cx, E_WARNING, "Invalid \"%s\" setting. %s", setting, problem.message);
    else if (problem.message)
        diagnose(vm->cx, E_WARNING, "%s", problem.message);
    diagnostic_free(&problem);
    return quantity;
}

static bool apply_memory_limit(Vm *vm, const String *value)
{
    size_t limit = (size_t)setting_parse_quantity(vm, "memory_limit", value);
    size_t used = MAX(vm->cx->heap.used, SMALLEST_MEMORY_LIMIT);

    if (limit < used) {
        diagnose(vm->cx, E_WARNING, "Failed to set memory limit to %zu bytes (Current memory usage is %zu bytes)",
                 limit, used);
        return false;
    }
    vm->cx->heap.limit = vm->options.evaluation ? MIN(limit, vm->options.evaluation->memory_budget) : limit;
    return true;
}

static bool apply_assertions(Vm *vm, int64_t mode)
{
    if (vm->frame && mode != vm->assertions && (mode < 0 || vm->assertions < 0)) {
        diagnose(vm->cx, E_WARNING, "zend.assertions may be completely enabled or disabled only in php.ini");
        return false;
    }
    vm->assertions = (mode > 0) - (mode < 0);
    return true;
}

static void diagnose_deprecated_setting(Vm *vm, const Setting *setting, const String *value)
{
    bool is_text = setting->initial[0] == NO_VALUE[0];

    if (is_text ? !value->length : ini_to_bool(string_slice(value)) == (setting->initial[0] == '1'))
        return;
    if (!(setting->access & ACCESS_USER))
        diagnose(vm->cx, E_DEPRECATED, "Directive '%s' is deprecated", setting->name);
    else if (!slice_starts_with(slice_of(setting->name), SLICE("assert.")))
        diagnose(vm->cx, E_DEPRECATED, "%s is deprecated", setting->name);
    else if (!vm->frame)
        diagnose(vm->cx, E_DEPRECATED, "PHP Startup: %s INI setting is deprecated", setting->name);
    else if (!slice_equal(string_slice(vm->frame->function->name), SLICE("assert_options")))
        native_diagnose(vm, E_DEPRECATED, "%s INI setting is deprecated", setting->name);
}

static bool apply_time_zone(Vm *vm, const String *name)
{
    if (default_zone_configure(vm, string_slice(name)))
        return true;
    diagnose(vm->cx, E_WARNING, "%s: Invalid date.timezone value '%s', using '%s' instead",
             vm->frame ? "ini_set()" : "PHP Startup", name->data, setting_peek(vm, "date.timezone")->data);
    return false;
}

/* False if the setting refuses the value. */
static bool apply(Vm *vm, const Setting *setting, const String *value)
{
    int64_t number;

    if (!string_is_index(value, &number))
        number = strtoll(value->data, NULL, 10);

    switch ((Rule)setting->rule) {
    case RULE_NONE: break;
    case RULE_ASSERTIONS: return apply_assertions(vm, number);
    case RULE_CHARSET: vm->has_charset_setting = true; return strcspn(value->data, "\r\n") == value->length;
    case RULE_DEPRECATED: diagnose_deprecated_setting(vm, setting, value); break;
    case RULE_DISABLED_FUNCTIONS: functions_disable(vm, value); break;
    case RULE_ERROR_REPORTING: vm->error_reporting = (int)number; break;
    case RULE_MB_ENCODING:
        vm->has_charset_setting = true;
        diagnose(vm->cx, E_DEPRECATED, "%s: Use of %s is deprecated", vm->frame ? "ini_set()" : "PHP Startup",
                 setting->name);
        break;
    case RULE_MEMORY_LIMIT: return apply_memory_limit(vm, value);
    case RULE_NOT_EMPTY: return value->length > 0;
    case RULE_PRECISION:
        if (number >= -1)
            vm->cx->precision = (int)MIN(number, INT32_MAX);
        return number >= -1;
    case RULE_REGEX: vm->regexes = NULL; break;
    case RULE_SERIALIZE_PRECISION: return number >= -1;
    case RULE_LOWER_AFTER: vm->lower_after = MIN(MAX(number, 0), INT32_MAX); return number >= 0;
    case RULE_STITCH_AFTER: vm->stitch_after = vm->stitch_after ? number : 0; return number >= 0;
    case RULE_TIME_LIMIT: time_limit_start(vm, number); break;
    case RULE_TIME_ZONE: return apply_time_zone(vm, value);
    case RULE_TRACE_LENGTH: return number >= 0 && number <= MAX_TRACE_LENGTH;
    }
    return true;
}

static void store(Vm *vm, String **place, const String *value)
{
    String *old = *place;
    *place = value ? string_dup(value) : NULL;
    if (old)
        string_release(vm->cx, old);
}

void settings_define(Vm *vm, Slice assignment)
{
    Buffer text = {0};
    Slice name = ini_read_option(assignment, &text);
    const Setting *setting = find(vm, name);
    String *value = string_new(vm->cx, buffer_slice(&text));
    Settings *settings = vm_module(vm, &settings_module);
    String *key = string_new(vm->cx, name);

    settings->defined = settings->defined ?: array_new_map(vm->cx, 0);
    array_set_take(vm->cx, settings->defined, key_text(key), value_string(string_dup(value)));
    string_release(vm->cx, key);
    buffer_free(&text);
    if (setting && apply(vm, setting, value))
        store(vm, &settings->global[setting - known], value);
    string_release(vm->cx, value);
}

bool setting_state_at(Vm *vm, uint32_t index, SettingState *state)
{
    const Settings *settings = vm_module(vm, &settings_module);

    if (index >= COUNT_OF(known))
        return false;
    /* A rule copies the value to where it is read unseen. Time that was spent at build time is not spent again. */
    bool has_rule = known[index].rule != RULE_NONE && known[index].rule != RULE_TIME_LIMIT;
    *state = (SettingState){known[index].name, NULL, settings->local[index], settings->was_read[index] || has_rule};
    if (state->has_mattered)
        state->initial = global_value(vm, &known[index]);
    return true;
}

const Array *settings_defined_peek(Vm *vm)
{
    evaluation_refuse(vm, OBSTACLE_WORLD, "reads the settings of the command line");
    return ((const Settings *)vm_module(vm, &settings_module))->defined ?: array_empty();
}

bool setting_change(Vm *vm, Slice name, String *value)
{
    const Setting *setting = find(vm, name);
    Settings *settings = vm_module(vm, &settings_module);

    if (!setting || !(setting->access & ACCESS_USER) || !apply(vm, setting, value))
        return false;
    store(vm, &settings->local[setting - known], value);
    return true;
}

void setting_restore(Vm *vm, Slice name)
{
    const Setting *setting = find(vm, name);
    Settings *settings = vm_module(vm, &settings_module);

    if (!setting || !settings->local[setting - known])
        return;
    const String *value = global_value(vm, setting);
    if (!value && setting->rule == RULE_ERROR_REPORTING)
        vm->error_reporting = E_ALL;
    if (!value || apply(vm, setting, value))
        store(vm, &settings->local[setting - known], NULL);
}

static Value text_or_null(const String *text)
{
    return text ? value_string(string_dup(text)) : VALUE_NULL;
}

static Value describe(Vm *vm, const Setting *setting)
{
    Array *details = array_new_map(vm->cx, 3);

    array_set_field_take(vm->cx, details, "global_value", text_or_null(global_value(vm, setting)));
    array_set_field_take(vm->cx, details, "local_value", text_or_null(local_value(vm, setting)));
    array_set_field_take(vm->cx, details, "access", value_int(setting->access));
    return value_array(details);
}

Array *settings_list(Vm *vm, const String *extension, bool with_details)
{
    Array *list = array_new_map(vm->cx, COUNT_OF(known));

    for (const Setting *setting = known; setting < known + COUNT_OF(known); setting++) {
        if (!extension || slice_equal(string_slice(extension), slice_of(setting->extension)))
            array_set_field_take(vm->cx, list, setting->name,
                                 with_details ? describe(vm, setting) : text_or_null(local_value(vm, setting)));
    }
    return list;
}
