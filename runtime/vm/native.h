/* runtime/vm/native.h: how builtins are written in C. runtime/systemlib/README.md says how they are declared.
 *
 * `args` has a cell for every declared parameter, already checked and coerced to its type, with defaults filled in;
 * variadic arguments follow. A by-reference parameter is a KIND_REF, unless it was omitted; its declared type is
 * checked, but nothing is coerced. The cells are released after the call, so a builtin borrows them, or takes one by
 * storing VALUE_NULL in its place. The result is owned by the caller, and ignored if an exception is pending.
 */
#pragma once

#include "runtime/vm/call.h"

#define NATIVE(name)                                                                                                   \
    NativeFunction native_##name;                                                                                      \
    Value native_##name(UNUSED Vm *vm, UNUSED Value *args)

/* A backslash in a name is written as an underscore. */
#define NATIVE_METHOD(class, name)                                                                                     \
    NativeFunction native_##class##__##name;                                                                           \
    Value native_##class##__##name(UNUSED Vm *vm, UNUSED Value *args)

#define NATIVE_CLASS(name) const NativeClass native_class_##name

static inline Frame *native_frame(const Value *args)
{
    return (Frame *)args - 1;
}

/* How many arguments were passed, not counting defaults after the last. */
static inline uint32_t native_argc(const Value *args)
{
    return native_frame(args)->argc;
}

static inline Object *native_this(const Value *args)
{
    return native_frame(args)->self.object;
}

/* The kinds of argument that need no closer look. */
static inline KindMask native_parameter_kinds(const ParamInfo *param)
{
    return param->constraint.spelling && !(param->flags & PARAM_UNCHECKED) ? param->constraint.kinds
                                                                           : MAY_BE_ANY | MAY_BE_REF;
}

/* The named arguments that match no parameter, or NULL. Only variadic builtins that call back accept any. */
Array *native_named_extras(const Value *args);

/* Assigns to a by-reference parameter, minding typed properties. Does nothing to one that was omitted. */
void native_assign_take(Vm *vm, Value parameter, Value value);

/* That of the running builtin, as messages show it. */
const char *native_name(Vm *vm);

/* For the running builtin. Throws `name(): Argument #N ($parameter) MESSAGE`; `index` counts from 0. Returns null. */
Value throw_argument_error(Vm *vm, const char *class_name, uint32_t index, const char *format, ...)
    PRINTF_LIKE(4, 5) COLD;

/* Raises `name(): MESSAGE`. Returns false, as a value. */
Value native_diagnose(Vm *vm, ErrorLevel level, const char *format, ...) PRINTF_LIKE(3, 4) COLD;

/* Stands in for a native function of the program's that no host has bound, and throws. */
NativeFunction native_refuse_unbound;

/* The C side of the system library, which kiln-bootstrap generates. Each is NULL for what is not native. */
NativeFunction *system_native_function(uint32_t unit, uint32_t function);
const struct NativeClass *system_native_class(uint32_t unit, uint32_t class);
