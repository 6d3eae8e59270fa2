/* runtime/vm/settings.h: php.ini settings. */
#pragma once

#include "runtime/vm/vm.h"

/* Applies `-d name=value`, in php.ini syntax, before the program starts. */
void settings_define(Vm *vm, Slice assignment);

/* The current value, borrowed; NULL for an unknown setting or one without a value. */
String *setting_peek(Vm *vm, const char *name);
int64_t setting_int(Vm *vm, const char *name);
bool setting_bool(Vm *vm, const char *name);

/* As ini_set does. False if the setting is unknown, fixed, or refuses the value. */
bool setting_change(Vm *vm, Slice name, String *value);
