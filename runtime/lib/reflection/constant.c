/* runtime/lib/reflection/constant.c: the reflection of class constants, enum cases and global constants. */
#include "runtime/lib/reflection/reflector.h"
#include "runtime/vm/property.h"

Reflector reflect_class_constant(ClassConstant *constant)
{
    return (Reflector){.subject = SUBJECT_CLASS_CONSTANT,
                       .modifiers = constant->modifiers,
                       .is_builtin = constant->owner->traits & IS_BUILTIN,
                       .name = constant->name,
                       .class = constant->owner,
                       .owner = constant->owner,
                       .unit = constant->unit,
                       .doc_comment = constant->info->doc_comment,
                       .attributes = &constant->info->attributes,
                       .type = &constant->info->constraint,
                       .class_constant = constant};
}

static Value construct(Vm *vm, Value *args, bool is_case, bool is_backed)
{
    const Class *class = reflected_class(vm, args[0], false);
    const char *name = args[1].string->data;

    if (!class)
        return VALUE_NULL;

    ClassConstant *constant = class_find_constant(class, args[1].string);
    if (!constant || (constant->modifiers & MOD_HIDDEN))
        return throw_reflection(vm, "Constant %s::%s does not exist", class->name->data, name);
    if (is_case && !(constant->modifiers & MOD_ENUM_CASE))
        return throw_reflection(vm, "Constant %s::%s is not a case", constant->owner->name->data, name);
    if (is_backed && !class->info->enum_base)
        return throw_reflection(vm, "Enum case %s::%s is not a backed case", class->name->data, name);

    Reflector reflector = reflect_class_constant(constant);
    return reflector_assign(vm, native_this(args), &reflector);
}

NATIVE_METHOD(ReflectionClassConstant, __construct)
{
    return construct(vm, args, false, false);
}

NATIVE_METHOD(ReflectionEnumUnitCase, __construct)
{
    return construct(vm, args, true, false);
}

NATIVE_METHOD(ReflectionEnumBackedCase, __construct)
{
    return construct(vm, args, true, true);
}

REFLECTOR_METHOD(ReflectionClassConstant, getValue)
{
    const Value *value = class_constant_value(vm, self->class_constant);
    return value ? value_dup(*value) : VALUE_NULL;
}

/* These two may be called on any constant, as a subclass can call its grandparent's constructor. */
static const Object *case_of(Vm *vm, const Reflector *self, bool is_backed)
{
    if (!(self->modifiers & MOD_ENUM_CASE) || (is_backed && !self->owner->info->enum_base)) {
        throw_unconstructed(vm);
        return NULL;
    }
    const Value *value = class_constant_value(vm, self->class_constant);
    return value ? value->object : NULL;
}

REFLECTOR_METHOD(ReflectionEnumUnitCase, getValue)
{
    return case_of(vm, self, false) ? value_dup(self->class_constant->value) : VALUE_NULL;
}

REFLECTOR_METHOD(ReflectionEnumBackedCase, getBackingValue)
{
    const Object *object = case_of(vm, self, true);
    return object ? value_dup(object->slots[1]) : VALUE_NULL;
}

NATIVE_METHOD(ReflectionConstant, __construct)
{
    const String *name = args[0].string;
    Constant *constant = constant_lookup(vm, slice_from(string_slice(name), name->data[0] == '\\'));

    if (!constant || (constant->info && (constant->info->modifiers & MOD_HIDDEN)))
        return throw_reflection(vm, "Constant \"%s\" does not exist", name->data);

    bool is_builtin = name_map_find(&vm->declarations->builtin_constants, string_slice(constant->name)) == constant;
    reflector_assign(vm, native_this(args),
                     &(Reflector){.subject = SUBJECT_CONSTANT,
                                  .is_builtin = is_builtin,
                                  .name = constant->name,
                                  .unit = constant->unit,
                                  .attributes = constant->info ? &constant->info->attributes : NULL,
                                  .constant = constant});
    /* Its property has the name as it was given. */
    value_replace_take(vm->cx, place_deref(object_slot(native_this(args), native_this(args)->class, "name")),
                       value_dup(args[0]));
    return VALUE_NULL;
}

REFLECTOR_METHOD(ReflectionConstant, getValue)
{
    const Value *value = constant_value(vm, self->constant);
    return value ? value_dup(*value) : VALUE_NULL;
}
