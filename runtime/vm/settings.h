/* runtime/vm/settings.h: php.ini settings. */
#pragma once

#include "runtime/vm/vm.h"

/* Applies `-d name=value`, in php.ini syntax, before the program starts. */
void settings_define(Vm *vm, Slice assignment);

/* All that was so defined, by name. */
const Array *settings_defined_peek(Vm *vm);

/* The current value, borrowed; NULL for an unknown setting or one without a value. */
String *setting_peek(Vm *vm, const char *name);
int64_t setting_int(Vm *vm, const char *name);
bool setting_bool(Vm *vm, const char *name);

/* As ini_set does. False if the setting is unknown, fixed, or refuses the value. */
bool setting_change(Vm *vm, Slice name, String *value);
void setting_restore(Vm *vm, Slice name);

/* The setting as ini_get gives it: borrowed, and empty where it has no value. NULL for an unknown one. */
String *setting_text_peek(Vm *vm, Slice name);

/* As ini_get_all gives them: those of one extension, or all for NULL. */
Array *settings_list(Vm *vm, const String *extension, bool with_details);

/* Reads a size such as "128M", with PHP's warning for a malformed one. `setting` may be NULL. */
int64_t setting_parse_quantity(Vm *vm, const char *setting, const String *text);

typedef struct SettingState {
    const char *name;
    const String *initial; /* from -d or the default, if it has mattered; NULL for no value */
    const String *changed; /* by the program, or NULL */
    bool has_mattered;     /* another initial value might have changed what has run */
} SettingState;

/* False past the last setting. */
bool setting_state_at(Vm *vm, uint32_t index, SettingState *state);
