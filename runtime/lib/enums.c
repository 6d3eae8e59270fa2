/* runtime/lib/enums.c: the methods that every enum gets. */
#include "runtime/loader/declarations.h"
#include "runtime/vm/constraint.h"
#include "runtime/vm/native.h"

static Class *called_enum(const Value *args)
{
    return native_frame(args)->function->scope;
}

NATIVE_METHOD(UnitEnumMembers, cases)
{
    const Class *class = called_enum(args);
    Array *cases = array_new(vm->cx, class->constants.entries.count);

    VEC_EACH (entry, class->constants.entries) {
        ClassConstant *constant = entry->value;
        const Value *value =
            (constant->modifiers & MOD_ENUM_CASE) && !vm_threw(vm) ? class_constant_value(vm, constant) : NULL;
        if (value)
            array_append_take(vm->cx, cases, value_dup(*value));
    }
    return value_array(cases);
}

static Value case_backed_by(Vm *vm, Value *args)
{
    const Class *class = called_enum(args);
    const Frame *caller = native_frame(args)->caller;
    bool strict = caller && (caller->function->info->flags & FUNC_STRICT_TYPES);

    if (!value_is(args[0], class->info->enum_base) && !value_coerce(vm->cx, &args[0], class->info->enum_base, strict))
        return vm_threw(vm) ? VALUE_NULL
                            : throw_argument_error(vm, "TypeError", 0, "must be of type %s, %s given",
                                                   class->info->enum_base == MAY_BE_INT ? "int" : "string",
                                                   value_name(vm->cx, args[0]));
    VEC_EACH (entry, class->constants.entries) {
        ClassConstant *constant = entry->value;
        Value literal = constant->info->value.value;
        if (!(constant->modifiers & MOD_ENUM_CASE) ||
            (literal.tag != KIND_UNINIT && !value_same(vm->cx, literal, args[0])))
            continue;
        const Value *value = class_constant_value(vm, constant);
        if (!value || value_same(vm->cx, value->object->slots[1], args[0]))
            return value ? value_dup(*value) : VALUE_NULL;
    }
    return VALUE_NULL;
}

NATIVE_METHOD(IntEnumMembers, tryFrom)
{
    return case_backed_by(vm, args);
}

NATIVE_METHOD(IntEnumMembers, from)
{
    Value found = case_backed_by(vm, args);
    const char *class = called_enum(args)->name->data;

    if (found.tag != KIND_NULL || vm_threw(vm))
        return found;
    if (args[0].tag == KIND_INT)
        return throw_error(vm->cx, "ValueError", "%lld is not a valid backing value for enum %s",
                           (long long)args[0].integer, class);
    return throw_error(vm->cx, "ValueError", "\"%s\" is not a valid backing value for enum %s", args[0].string->data,
                       class);
}
