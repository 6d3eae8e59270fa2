/* runtime/loader/class_values.c: the constants, enum cases and property defaults of classes, evaluated on first use.
 *
 * Evaluating may run code that needs the same value, so whichever result is stored first stays.
 */
#include "runtime/loader/tables.h"
#include "runtime/vm/constraint.h"
#include "runtime/vm/errors.h"
#include "runtime/vm/object.h"

static SizeClass instance_size_class(const Class *class)
{
    size_t data_size = class->native ? align_up(class->native->size, HEAP_GRANULE) : 0;
    return heap_class(data_size + sizeof(Object) + class->slot_count * sizeof(Value));
}

/* Constants */

static Value make_enum_case(Vm *vm, const ClassConstant *constant)
{
    Class *class = constant->owner;
    KindMask base = class->info->enum_base;
    Value backing = base ? initializer_evaluate(vm, &constant->info->value, constant->unit, class) : VALUE_NULL;

    if (base && !vm_threw(vm) && !value_is(backing, base))
        throw_error(vm->cx, "TypeError", "Enum case type %s does not match enum backing type %s",
                    value_type_name(vm->cx, backing), base == MAY_BE_INT ? "int" : "string");
    if (vm_threw(vm) || constant->value.tag != KIND_UNINIT)
        return backing;

    Object *object = object_allocate(vm, class, instance_size_class(class));
    object->slots[ENUM_NAME_SLOT] = value_string(constant->name);
    if (base)
        object->slots[ENUM_VALUE_SLOT] = backing;
    return value_object(object);
}

/* `member` is what stands between "Cannot assign int to " and the class's name, and `sigil` comes before its own. */
static void check_type(Vm *vm, const Constraint *type, Value *value, const Class *owner, const char *member,
                       const char *sigil, const String *name)
{
    if (!type->spelling || vm_threw(vm) || constraint_coerce(vm, type, value, owner, owner, true) || vm_threw(vm))
        return;
    throw_error(vm->cx, "TypeError", "Cannot assign %s to %s %s::%s%s of type %s",
                *sigil ? value_name(vm->cx, *value) : value_type_name(vm->cx, *value), member, owner->name->data, sigil,
                name->data, type->spelling->data);
}

static bool store_first_take(Vm *vm, Value *place, Value value)
{
    if (vm_threw(vm) || place->tag != KIND_UNINIT)
        value_release(vm->cx, value);
    else
        *place = value;
    return !vm_threw(vm);
}

const Value *class_constant_value(Vm *vm, ClassConstant *constant)
{
    if (constant->value.tag != KIND_UNINIT)
        return &constant->value;

    Value value = constant->modifiers & MOD_ENUM_CASE
                      ? make_enum_case(vm, constant)
                      : initializer_evaluate(vm, &constant->info->value, constant->unit, constant->owner);
    check_type(vm, &constant->info->constraint, &value, constant->owner, "class constant", "", constant->name);
    return store_first_take(vm, &constant->value, value) ? &constant->value : NULL;
}

static bool is_accessible(const ClassConstant *constant, const Class *scope)
{
    if (constant->modifiers & MOD_PRIVATE)
        return scope == constant->owner;
    return !(constant->modifiers & MOD_PROTECTED) || class_is_related(scope, constant->owner);
}

static ClassConstant *find_unhidden(const Class *class, const String *name, const Class *scope)
{
    ClassConstant *constant = class_find_constant(class, name);
    bool is_hidden = constant && (constant->modifiers & MOD_HIDDEN) && !(scope && (scope->traits & IS_BUILTIN));
    return is_hidden ? NULL : constant;
}

static ClassConstant *find_readable(const Class *class, const String *name, const Class *scope)
{
    ClassConstant *constant = find_unhidden(class, name, scope);
    return constant && is_accessible(constant, scope) && class->kind != CLASS_TRAIT ? constant : NULL;
}

static bool is_deprecated(const ClassConstant *constant)
{
    return has_attribute(&constant->info->attributes, "Deprecated");
}

/* PHP makes all the cases of a backed enum when code first names one, which shows in their ids. */
static bool awaits_all_cases(const Class *class)
{
    return class->info->enum_base && !class->is_prepared && !(class->traits & IS_BUILTIN);
}

const Value *class_constant_find(const Class *class, const String *name, const Class *scope)
{
    const ClassConstant *constant = find_readable(class, name, scope);

    if (!constant || is_deprecated(constant) || awaits_all_cases(class))
        return NULL;
    if (constant->value.tag != KIND_UNINIT)
        return &constant->value;

    const ConstantInfo *info = constant->info;
    bool is_literal = !info->value.function && !(constant->modifiers & MOD_ENUM_CASE);
    bool needs_no_check = !info->constraint.spelling || value_is(info->value.value, info->constraint.kinds);
    return is_literal && needs_no_check ? &info->value.value : NULL;
}

/* The class as the running instruction names it. */
static const char *written_name(const Vm *vm, const Class *class)
{
    const Instruction *instruction = vm->frame && !vm->frame->function->native ? frame_instruction(vm->frame) : NULL;
    bool reads_constant = instruction && instruction->op == OP_ClassConstant;

    if (reads_constant && operand_kind(instruction->imm[0].operand) == OPERAND_SELF)
        return "self";
    return reads_constant && operand_kind(instruction->imm[0].operand) == OPERAND_PARENT ? "parent" : class->name->data;
}

static bool runs_initializer(const Vm *vm)
{
    return vm->frame && (vm->frame->function->info->flags & FUNC_INITIALIZER);
}

static void throw_unreadable(Vm *vm, const Class *class, const char *owner, const String *name, const Class *scope)
{
    const ClassConstant *constant = find_unhidden(class, name, scope);

    if (!constant)
        throw_error(vm->cx, "Error", "Undefined constant %s::%s", owner, name->data);
    else if (!is_accessible(constant, scope))
        throw_error(vm->cx, "Error", "Cannot access %s constant %s::%s", visibility_word(constant->modifiers), owner,
                    name->data);
    else
        throw_error(vm->cx, "Error", "Cannot access trait constant %s::%s directly", owner, name->data);
}

static void report_deprecated(Vm *vm, ClassConstant *constant)
{
    String *what = string_format(vm->cx, "%s %s::%s", constant->modifiers & MOD_ENUM_CASE ? "Enum case" : "Constant",
                                 constant->owner->name->data, constant->name->data);

    constant->is_warning = true;
    diagnose_deprecated(vm, what->data, &constant->info->attributes, constant->unit, constant->owner);
    constant->is_warning = false;
    string_release(vm->cx, what);
}

/* Reports what reading the constant raises. NULL if that threw. */
static ClassConstant *open_constant(Vm *vm, const Class *class, const char *written, const String *name,
                                    const Class *scope)
{
    ClassConstant *constant = find_readable(class, name, scope);

    if (!constant)
        throw_unreadable(vm, class, written, name, scope);
    else if (is_deprecated(constant) && !constant->is_warning)
        report_deprecated(vm, constant);
    return vm_threw(vm) ? NULL : constant;
}

const Value *class_constant_read_as(Vm *vm, Class *class, const char *written, String *name, Class *scope,
                                    bool is_quiet)
{
    ClassConstant *constant =
        is_quiet ? find_readable(class, name, scope) : open_constant(vm, class, written, name, scope);

    if (!constant)
        return NULL;
    if (constant->evaluating && constant->value.tag == KIND_UNINIT) {
        throw_error(vm->cx, "Error", "Cannot declare self-referencing constant %s::%s", written, name->data);
        return NULL;
    }
    constant->evaluating = true;
    const Value *value = class_constant_value(vm, constant);
    constant->evaluating = false;
    return value;
}

/* As on PHP, a cycle is noticed among the constants that other constant expressions name, so not at its first one. */
const Value *class_constant_read(Vm *vm, Class *class, String *name, Class *scope)
{
    if (runs_initializer(vm))
        return class_constant_read_as(vm, class, written_name(vm, class), name, scope, false);

    ClassConstant *constant = open_constant(vm, class, class->name->data, name, scope);
    return !constant || (awaits_all_cases(class) && !class_prepare(vm, class)) ? NULL
                                                                               : class_constant_value(vm, constant);
}

/* Preparing */

static bool evaluate_constants(Vm *vm, const Class *class)
{
    VEC_EACH (entry, class->constants.entries) {
        ClassConstant *constant = entry->value;
        bool is_computed = constant->info->value.function || (constant->modifiers & MOD_ENUM_CASE);
        if (is_computed && !class_constant_value(vm, constant))
            return false;
    }
    return true;
}

static bool index_enum_cases(Vm *vm, Class *class)
{
    Array *cases = array_new_map(vm->cx, class->constants.entries.count);

    VEC_EACH (entry, class->constants.entries) {
        const ClassConstant *constant = entry->value;
        if (!(constant->modifiers & MOD_ENUM_CASE))
            continue;
        Value *place = array_place(vm->cx, cases, enum_case_key(constant->value.object->slots[ENUM_VALUE_SLOT]));
        if (place->tag != KIND_NULL) {
            throw_error(vm->cx, "Error", "Duplicate value in enum %s for cases %s and %s", class->name->data,
                        place->object->slots[ENUM_NAME_SLOT].string->data, constant->name->data);
            break;
        }
        *place = value_dup(constant->value);
    }
    if (vm_threw(vm) || class->cases_by_value)
        array_release(vm->cx, cases);
    else
        class->cases_by_value = cases;
    return !vm_threw(vm);
}

static bool evaluate_default(Vm *vm, const Property *property, Value *place)
{
    const PropertyInfo *info = property->info;

    if (place->tag != KIND_UNINIT)
        return true;
    if (!initializer_is_present(&info->default_value)) {
        *place = info->constraint.spelling ? (Value){.integer = SLOT_UNINITIALIZED, .tag = KIND_UNINIT} : VALUE_NULL;
        return true;
    }
    Value value = initializer_evaluate(vm, &info->default_value, property->unit, property->owner);
    check_type(vm, &info->constraint, &value, property->owner, "property", "$", property->name);
    return store_first_take(vm, place, value);
}

static bool evaluate_defaults(Vm *vm, Class *class)
{
    if (!class->defaults)
        class->defaults = ARENA_ARRAY(&vm->arena, Value, class->slot_count);
    for (uint32_t slot = 0; slot < class->slot_count; slot++) {
        const Property *property = class->slots[slot];
        if (!property)
            continue;

        Value *place = &class->defaults[property->slot];
        if (property->slot != slot)
            class->defaults[slot] = (Value){.integer = SLOT_INTERCEPTED, .tag = KIND_UNINIT};
        if (property->owner != class)
            store_first_take(vm, place, value_dup(class->parent->defaults[property->slot]));
        else if (!evaluate_default(vm, property, place))
            return false;
    }
    VEC_EACH (entry, class->properties.entries) {
        Property *property = entry->value;
        if ((property->modifiers & MOD_STATIC) && property->owner == class &&
            !evaluate_default(vm, property, &property->static_value))
            return false;
    }
    return true;
}

static bool prepare_alone(Vm *vm, Class *class)
{
    bool needs_constants = !(class->traits & IS_BUILTIN) || class->info->enum_base;

    if ((needs_constants && !evaluate_constants(vm, class)) || !evaluate_defaults(vm, class))
        return false;
    if (class->info->enum_base && !index_enum_cases(vm, class))
        return false;
    class->size_class = instance_size_class(class);
    class->is_prepared = true;
    class->is_plain = class->kind == CLASS_PLAIN && !(class->modifiers & MOD_ABSTRACT) && !class->native;
    return true;
}

bool class_prepare_slowly(Vm *vm, Class *class)
{
    for (uint32_t depth = 0; depth <= class->depth; depth++) {
        if (!class->ancestors[depth]->is_prepared && !prepare_alone(vm, class->ancestors[depth]))
            return false;
    }
    return true;
}
