/* runtime/loader/class_values.c: evaluating a class's constants, enum cases and property defaults, on first use. */
#include "runtime/loader/tables.h"
#include "runtime/vm/constraint.h"
#include "runtime/vm/errors.h"
#include "runtime/vm/object.h"

/* Releases the value and throws unless it has the declared type. */
static bool check_initial_value(Vm *vm, const Constraint *constraint, Value *value, const Class *owner,
                                const char *kind, const char *sigil, const String *name)
{
    if (!vm_threw(vm) && (!constraint->spelling || constraint_coerce(vm, constraint, value, owner, owner, true)))
        return true;
    if (!vm_threw(vm))
        throw_error(vm->cx, "TypeError", "Cannot assign %s to %s %s::%s%s of type %s", value_type_name(vm->cx, *value),
                    kind, owner->name->data, sigil, name->data, constraint->spelling->data);
    value_release(vm->cx, *value);
    return false;
}

static bool evaluate_default(Vm *vm, const Property *property, Value *result)
{
    const PropertyInfo *info = property->info;

    if (!initializer_is_present(&info->default_value)) {
        *result = info->constraint.spelling ? (Value){.integer = SLOT_UNINITIALIZED} : VALUE_NULL;
        return true;
    }
    Value value = initializer_evaluate(vm, &info->default_value, property->unit, property->owner);
    if (!check_initial_value(vm, &info->constraint, &value, property->owner, "property", "$", property->name))
        return false;
    *result = value;
    return true;
}

static bool evaluate_defaults(Vm *vm, const Class *class, Value *defaults)
{
    for (uint32_t slot = 0; slot < class->slot_count; slot++) {
        const Property *property = class->slots[slot];
        if (!property)
            continue;
        defaults[slot] = (Value){.integer = SLOT_INTERCEPTED};
        if (property->owner != class)
            defaults[property->slot] = value_dup(class->parent->defaults[property->slot]);
        else if (!evaluate_default(vm, property, &defaults[property->slot]))
            return false;
    }
    return true;
}

bool class_prepare_slowly(Vm *vm, Class *class)
{
    if (class->parent && !class_prepare(vm, class->parent))
        return false;
    /* PHP evaluates the constants at the same moment, and autoloaders can tell. */
    VEC_EACH (entry, class->constants.entries) {
        ClassConstant *constant = entry->value;
        if (constant->info->value.function && !constant->evaluating && !(class->traits & IS_BUILTIN) &&
            class->kind != CLASS_ENUM && !class_constant_value(vm, constant))
            return false;
    }
    Value *defaults = ARENA_ARRAY(&vm->arena, Value, class->slot_count);
    if (!evaluate_defaults(vm, class, defaults))
        return false;
    VEC_EACH (entry, class->properties.entries) {
        Property *property = entry->value;
        if ((property->modifiers & MOD_STATIC) && property->owner == class &&
            property->static_value.tag == KIND_UNINIT && !evaluate_default(vm, property, &property->static_value))
            return false;
    }

    size_t data_size = class->native ? align_up(class->native->size, HEAP_GRANULE) : 0;
    class->defaults = defaults;
    class->size_class = heap_class(data_size + sizeof(Object) + class->slot_count * sizeof(Value));
    class->is_prepared = true;
    class->is_plain = class->kind == CLASS_PLAIN && !(class->modifiers & MOD_ABSTRACT) && !class->native;
    return true;
}

static Value make_enum_case(Vm *vm, const ClassConstant *constant, Value backing)
{
    Class *class = constant->owner;

    if (class->info->enum_base && !vm_threw(vm) && !value_is(backing, class->info->enum_base))
        throw_error(vm->cx, "TypeError", "Enum case value is incompatible with backing type %s",
                    class->info->enum_base == MAY_BE_INT ? "int" : "string");
    if (vm_threw(vm) || !class_prepare(vm, class))
        return backing;

    Object *object = object_new_unchecked(vm, class, 0);
    object->slots[0] = value_string(constant->name);
    if (class->info->enum_base)
        object->slots[1] = backing;
    return value_object(object);
}

const Value *class_constant_value(Vm *vm, ClassConstant *constant)
{
    if (LIKELY(constant->value.tag != KIND_UNINIT))
        return &constant->value;
    if (constant->evaluating) {
        throw_error(vm->cx, "Error", "Cannot declare self-referencing constant self::%s", constant->name->data);
        return NULL;
    }
    constant->evaluating = true;
    Value value = initializer_evaluate(vm, &constant->info->value, constant->unit, constant->owner);
    if (constant->modifiers & MOD_ENUM_CASE)
        value = make_enum_case(vm, constant, value);
    constant->evaluating = false;

    if (!check_initial_value(vm, &constant->info->constraint, &value, constant->owner, "class constant", "",
                             constant->name))
        return NULL;
    constant->value = value;
    return &constant->value;
}

static bool constant_is_visible(const ClassConstant *constant, const Class *scope)
{
    if (constant->modifiers & MOD_PRIVATE)
        return constant->owner == scope;
    return !(constant->modifiers & MOD_PROTECTED) || class_is_related(scope, constant->owner);
}

static bool is_deprecated(const ClassConstant *constant)
{
    return has_attribute(&constant->info->attributes, "Deprecated");
}

const Value *class_constant_read(Vm *vm, Class *class, String *name, Class *scope)
{
    return class_constant_read_as(vm, class, class->name, name, scope, false);
}

const Value *class_constant_read_as(Vm *vm, Class *class, const String *written, String *name, Class *scope,
                                    bool is_quiet)
{
    ClassConstant *constant = class_find_constant(class, name);

    if (is_quiet)
        return constant && constant_is_visible(constant, scope) && class->kind != CLASS_TRAIT
                   ? class_constant_value(vm, constant)
                   : NULL;
    if (!constant)
        throw_error(vm->cx, "Error", "Undefined constant %s::%s", written->data, name->data);
    else if (!constant_is_visible(constant, scope))
        throw_error(vm->cx, "Error", "Cannot access %s constant %s::%s", visibility_word(constant->modifiers),
                    written->data, name->data);
    else if (class->kind == CLASS_TRAIT)
        throw_error(vm->cx, "Error", "Cannot access trait constant %s::%s directly", written->data, name->data);
    if (!constant || vm_threw(vm))
        return NULL;

    /* The attribute's message may itself read the constant. */
    if (is_deprecated(constant) && !constant->is_warning) {
        String *what =
            string_format(vm->cx, "%s %s::%s", constant->modifiers & MOD_ENUM_CASE ? "Enum case" : "Constant",
                          constant->owner->name->data, name->data);
        constant->is_warning = true;
        diagnose_deprecated(vm, what->data, &constant->info->attributes, constant->unit, constant->owner);
        constant->is_warning = false;
        string_release(vm->cx, what);
    }
    return vm_threw(vm) ? NULL : class_constant_value(vm, constant);
}

const Value *class_constant_find(const Class *class, const String *name, const Class *scope)
{
    const ClassConstant *constant = class_find_constant(class, name);

    if (!constant || !constant_is_visible(constant, scope) || class->kind == CLASS_TRAIT || is_deprecated(constant))
        return NULL;
    if (constant->value.tag != KIND_UNINIT)
        return &constant->value;

    const ConstantInfo *info = constant->info;
    bool is_literal = info->value.value.tag != KIND_UNINIT && !(constant->modifiers & MOD_ENUM_CASE);
    return is_literal && (!info->constraint.spelling || value_is(info->value.value, info->constraint.kinds))
               ? &info->value.value
               : NULL;
}
