/* runtime/loader/declarations.h: the functions, classes and constants that a program has declared.
 *
 * Builtins are taken from the system library when their name is first looked up. A `_find` runs no PHP code, throws
 * nothing and returns NULL for an unknown name. Nothing is ever undeclared, so a result that is not NULL may be cached.
 * Names have no leading backslash unless a function says so.
 */
#pragma once

#include "runtime/loader/unit.h"

void declarations_start(Vm *vm);

/* Functions. Those that are #[Hidden] are found only `for_system` code. */

Function *function_find(Vm *vm, Slice name, bool for_system);

/* The function that a user's string names, with or without a leading backslash; or NULL. */
Function *function_named(Vm *vm, const String *name);
void function_declare(Vm *vm, SourceUnit *unit, uint32_t index);

/* Hides the builtins in a list such as "exec, system". */
void functions_disable(Vm *vm, const String *names);

/* Classes */

Class *class_find(Vm *vm, Slice name);

/* The name may start with a backslash. Quicker where it is spelled as it was declared. */
Class *class_find_spelled(Vm *vm, const String *name);

/* Also tries the autoloaders, which may throw. The name may start with a backslash. */
Class *class_load(Vm *vm, String *name);

/* Also throws `Class "X" not found`. */
Class *class_require(Vm *vm, String *name);

/* A class of the system library, hidden or not, which must exist. It is prepared. */
Class *builtin_class(Vm *vm, const char *name);
Class *known_class_load(Vm *vm, KnownClass which);

static inline Class *known_class(Vm *vm, KnownClass which)
{
    return LIKELY(vm->known_classes[which]) ? vm->known_classes[which] : known_class_load(vm, which);
}

/* DefineClass, and AnonymousClass. NULL if that threw. */
Class *class_declare(Vm *vm, SourceUnit *unit, uint32_t index);

/* Evaluates the defaults of its instance and static properties. False if that threw. */
bool class_prepare_slowly(Vm *vm, Class *class);

static inline bool class_prepare(Vm *vm, Class *class)
{
    return LIKELY(class->is_prepared) || class_prepare_slowly(vm, class);
}

/* Constants. Their values last as long as the Vm. */

enum {
    ENUM_NAME_SLOT,
    ENUM_VALUE_SLOT
};

/* For `cases_by_value`, in which a string stays one even if it spells a number. */
static inline Key enum_case_key(Value backing)
{
    return backing.tag == KIND_INT ? key_index(backing.integer) : key_name(backing.string);
}

/* Evaluates it if need be. NULL if that threw. */
const Value *class_constant_value(Vm *vm, ClassConstant *constant);

/* `Class::name` from `scope`, with PHP's errors and deprecations. NULL if that threw. */
const Value *class_constant_read(Vm *vm, Class *class, String *name, Class *scope);

/* The same, with the class called `written` in messages. If `is_quiet`, one that cannot be read just gives NULL. */
const Value *class_constant_read_as(Vm *vm, Class *class, const char *written, String *name, Class *scope,
                                    bool is_quiet);

/* The same where that needs no code and raises nothing, now or later; otherwise NULL. */
const Value *class_constant_find(const Class *class, const String *name, const Class *scope);

/* The Constant instruction, run by code in `unit`; `fallback` may be NULL. NULL if that threw. */
const Value *constant_read(Vm *vm, SourceUnit *unit, String *name, String *fallback);

/* NULL for an unknown name, without an error or a deprecation. */
const Value *constant_read_quietly(Vm *vm, SourceUnit *unit, const String *name);

/* Only where reading it needs no code and raises nothing, now or later. */
const Value *constant_find(Vm *vm, const String *name);

/* Warns and returns false if it exists. `unit`, which may be NULL, has its attributes. */
bool constant_declare(Vm *vm, SourceUnit *unit, String *name, Value value);

/* Whether it has only the bytes that the name of a class may have. */
bool is_class_name(Slice name);
