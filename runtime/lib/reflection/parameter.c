/* runtime/lib/reflection/parameter.c: ReflectionParameter. */
#include "runtime/lib/reflection/reflector.h"
#include "runtime/loader/declarations.h"
#include "runtime/vm/callable.h"
#include "runtime/vm/closure.h"

static const ParamInfo *param_of(const Reflector *self)
{
    return &self->function->info->params.items[self->index];
}

Reflector reflect_parameter(const Reflector *function, uint32_t position)
{
    const ParamInfo *param = &function->function->info->params.items[position];
    Reflector parameter = *function;

    parameter.subject = SUBJECT_PARAMETER;
    parameter.modifiers = param->flags & PARAM_PROMOTED ? MOD_PROMOTED : 0;
    parameter.index = position;
    parameter.name = param->name;
    parameter.attributes = &param->attributes;
    parameter.type = &param->constraint;
    return parameter;
}

static void find_method(Vm *vm, Value target, String *name, Reflector *method)
{
    Class *class = vm_threw(vm) ? NULL : reflected_class(vm, target, false);

    if (class && !reflect_method_named(vm, class, target, string_slice(name), method))
        throw_reflection(vm, "Method %s::%s() does not exist", class->name->data, name->data);
}

static void find_in_pair(Vm *vm, const Array *pair, Reflector *method)
{
    const Value *first = array_find_index(pair, 0), *second = array_find_index(pair, 1);

    if (!first || !second) {
        throw_reflection(vm, "Expected array($object, $method) or array($classname, $method)");
        return;
    }
    Value target = value_deref(*first);
    target = value_kind(target) == KIND_OBJECT ? value_dup(target) : value_string(value_to_string(vm->cx, target));
    String *name = value_to_string(vm->cx, value_deref(*second));
    find_method(vm, target, name, method);
    value_dup(method->held);
    string_release(vm->cx, name);
    value_release(vm->cx, target);
}

/* The result owns what it holds. */
static Reflector find_function(Vm *vm, Value given)
{
    Reflector found = {0};

    if (value_kind(given) == KIND_STRING) {
        Function *function = function_named(vm, given.string);
        if (function)
            return reflect_function(function, VALUE_UNINIT);
        throw_reflection(vm, "Function %s() does not exist", given.string->data);
    } else if (value_kind(given) == KIND_ARRAY) {
        find_in_pair(vm, given.array, &found);
    } else if (value_kind(given) != KIND_OBJECT) {
        throw_argument_error(vm, "ReflectionException", 0,
                             "must be a string, an array(class, method), or a callable object, %s given",
                             value_name(vm->cx, given));
    } else if (object_is_closure(vm, given.object)) {
        return reflect_function(closure_of(given.object)->function, value_dup(given));
    } else if (!reflect_method_named(vm, given.object->class, given, SLICE("__invoke"), &found)) {
        throw_reflection(vm, "Method %s::__invoke() does not exist", given.object->class->name->data);
    }
    return found;
}

/* NO_INDEX after throwing. */
static uint32_t find_position(Vm *vm, const FuncInfo *info, Value given)
{
    for (uint32_t i = 0; i < info->params.count; i++) {
        if (given.tag == KIND_INT ? given.integer == i : string_equal(given.string, info->params.items[i].name))
            return i;
    }
    if (given.tag == KIND_INT && given.integer < 0)
        throw_argument_error(vm, "ValueError", 1, "must be greater than or equal to 0");
    else
        throw_reflection(vm, "The parameter specified by its %s could not be found",
                         given.tag == KIND_INT ? "offset" : "name");
    return NO_INDEX;
}

NATIVE_METHOD(ReflectionParameter, __construct)
{
    Reflector function = find_function(vm, args[0]);
    uint32_t position = function.subject ? find_position(vm, function.function->info, args[1]) : NO_INDEX;

    if (position != NO_INDEX) {
        Reflector parameter = reflect_parameter(&function, position);
        reflector_assign(vm, native_this(args), &parameter);
    }
    value_release(vm->cx, function.held);
    return VALUE_NULL;
}

REFLECTOR_METHOD(ReflectionParameter, getDeclaringFunction)
{
    Reflector invoker;

    if (self->is_invoker && reflect_method_named(vm, self->owner, self->held, SLICE("__invoke"), &invoker))
        return reflector_new(vm, REFLECTION_Method, &invoker);
    return function_reflector_new(vm, self->function, self->held);
}

REFLECTOR_METHOD(ReflectionParameter, getPosition)
{
    return value_int(self->index);
}

REFLECTOR_METHOD(ReflectionParameter, isOptional)
{
    return value_bool(self->index >= self->function->info->required_count);
}

REFLECTOR_METHOD(ReflectionParameter, isVariadic)
{
    return value_bool(param_of(self)->flags & PARAM_VARIADIC);
}

REFLECTOR_METHOD(ReflectionParameter, isPassedByReference)
{
    return value_bool(param_of(self)->flags & PARAM_BY_REF);
}

REFLECTOR_METHOD(ReflectionParameter, canBePassedByValue)
{
    return value_bool((param_of(self)->flags & (PARAM_BY_REF | PARAM_PREFERS_REF)) != PARAM_BY_REF);
}

/* Its type */

REFLECTOR_METHOD(ReflectionParameter, allowsNull)
{
    return value_bool(!self->type->spelling || (self->type->kinds & MAY_BE_NULL));
}

static Value type_is(const Constraint *type, KindMask kinds, uint32_t flags)
{
    return value_bool((type->kinds & ~MAY_BE_NULL) == kinds && type->flags == flags);
}

REFLECTOR_METHOD(ReflectionParameter, isArray)
{
    return type_is(self->type, MAY_BE_ARRAY, 0);
}

REFLECTOR_METHOD(ReflectionParameter, isCallable)
{
    return type_is(self->type, 0, CONSTRAINT_CALLABLE);
}

REFLECTOR_METHOD(ReflectionParameter, getClass)
{
    if (!self->type->classes.count)
        return VALUE_NULL;

    String *name = self->type->classes.items[0].items[0];
    Class *scope = self->function->scope;
    bool is_parent = slice_equal_folded(string_slice(name), SLICE("parent"));
    if (!is_parent && !slice_equal_folded(string_slice(name), SLICE("self")))
        return class_reflector_new(vm, reflected_class(vm, value_string(name), false));
    if (!scope)
        return throw_reflection(vm, "Parameter uses \"%s\" as type but function is not a class member",
                                is_parent ? "parent" : "self");
    if (is_parent && !scope->parent)
        return throw_reflection(vm, "Parameter uses \"parent\" as type although class does not have a parent");
    return class_reflector_new(vm, is_parent ? scope->parent : scope);
}

/* Its default */

bool parameter_has_default(const Reflector *parameter)
{
    const ParamInfo *param = param_of(parameter);
    return !parameter->is_invoker && !(param->flags & PARAM_NO_DEFAULT) &&
           initializer_is_present(&param->default_value);
}

static Value throw_no_default(Vm *vm)
{
    return throw_reflection(vm, "Internal error: Failed to retrieve the default value");
}

REFLECTOR_METHOD(ReflectionParameter, isDefaultValueAvailable)
{
    return value_bool(parameter_has_default(self));
}

REFLECTOR_METHOD(ReflectionParameter, getDefaultValue)
{
    if (!parameter_has_default(self))
        return throw_no_default(vm);
    return initializer_evaluate(vm, &param_of(self)->default_value, self->unit, self->function->scope);
}

REFLECTOR_METHOD(ReflectionParameter, isDefaultValueConstant)
{
    return parameter_has_default(self) ? value_bool(param_of(self)->flags & PARAM_NAMES_CONSTANT)
                                       : throw_no_default(vm);
}

REFLECTOR_METHOD(ReflectionParameter, getDefaultValueConstantName)
{
    if (!parameter_has_default(self))
        return throw_no_default(vm);
    return param_of(self)->flags & PARAM_NAMES_CONSTANT ? value_text(vm->cx, param_default_name(param_of(self)))
                                                        : VALUE_NULL;
}
