/* runtime/lib/enums.c: the methods that every enum has. */
#include <inttypes.h>

#include "runtime/loader/declarations.h"
#include "runtime/vm/arguments.h"
#include "runtime/vm/native.h"
#include "runtime/vm/type_checks.h"

NATIVE_METHOD(UnitEnumMembers, cases)
{
    const Class *class = native_frame(args)->function->scope;
    Array *cases = array_new(vm->cx, class->constants.entries.count);

    VEC_EACH (entry, class->constants.entries) {
        ClassConstant *constant = entry->value;
        const Value *value = constant->modifiers & MOD_ENUM_CASE ? class_constant_value(vm, constant) : NULL;
        if (vm_threw(vm))
            break;
        if (value)
            array_append_take(vm->cx, cases, value_dup(*value));
    }
    return value_array(cases);
}

/* The parameter is declared as `string|int`, but takes only what the backing type would. */
static bool coerce_to_backing_type(Vm *vm, const Class *class, Value *args)
{
    Frame *frame = native_frame(args);
    ParamInfo param = frame->function->info->params.items[0];
    bool is_int = class->info->enum_base == MAY_BE_INT;

    param.flags &= ~(uint32_t)PARAM_UNCHECKED;
    if (!is_int && !value_is(args[0], MAY_BE_STRING | MAY_BE_INT) && !frame_has_strict_caller(frame) &&
        !argument_check(vm, frame, &param, 0, &args[0]))
        return false;
    String *spelling = string_new(vm->cx, slice_of(is_int ? "int" : "string"));
    param.constraint = (Constraint){.spelling = spelling, .kinds = class->info->enum_base};
    bool passes = argument_check(vm, frame, &param, 0, &args[0]);
    string_release(vm->cx, spelling);
    return passes;
}

static const Value *find_case(Vm *vm, Class *class, Value *args)
{
    if (!value_is(args[0], class->info->enum_base) && !coerce_to_backing_type(vm, class, args))
        return NULL;
    return class_prepare(vm, class) ? array_find(class->cases_by_value, enum_case_key(args[0])) : NULL;
}

NATIVE_METHOD(IntEnumMembers, from)
{
    Class *class = native_frame(args)->function->scope;
    const Value *found = find_case(vm, class, args);

    if (found || vm_threw(vm))
        return found ? value_dup(*found) : VALUE_NULL;
    if (args[0].tag == KIND_INT)
        return throw_error(vm->cx, "ValueError", "%" PRId64 " is not a valid backing value for enum %s",
                           args[0].integer, class->name->data);
    return throw_error(vm->cx, "ValueError", "\"%s\" is not a valid backing value for enum %s", args[0].string->data,
                       class->name->data);
}

NATIVE_METHOD(IntEnumMembers, tryFrom)
{
    const Value *found = find_case(vm, native_frame(args)->function->scope, args);
    return found ? value_dup(*found) : VALUE_NULL;
}
