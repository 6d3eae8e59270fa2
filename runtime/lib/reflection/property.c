/* runtime/lib/reflection/property.c: ReflectionProperty. */
#include "runtime/lib/reflection/reflector.h"
#include "runtime/vm/constraint.h"
#include "runtime/vm/member/access.h"

/* With the modifiers that others imply, and without a set-visibility that says nothing. */
static uint32_t reported_modifiers(uint32_t modifiers)
{
    if ((modifiers & (MOD_READONLY | MOD_SET_VISIBILITY)) == MOD_READONLY && (modifiers & MOD_PUBLIC))
        modifiers |= MOD_PROTECTED_SET;
    if (modifiers & MOD_PRIVATE_SET)
        modifiers |= MOD_FINAL;
    return modifiers & ~((modifiers & MOD_VISIBILITY) * MOD_PUBLIC_SET);
}

Reflector reflect_property(Class *class, Property *property)
{
    return (Reflector){.subject = SUBJECT_PROPERTY,
                       .modifiers = reported_modifiers(property->modifiers),
                       .is_builtin = property->owner->traits & IS_BUILTIN,
                       .name = property->name,
                       .class = class,
                       .owner = property->owner,
                       .unit = property->unit,
                       .doc_comment = property->info->doc_comment,
                       .attributes = &property->info->attributes,
                       .type = &property->info->constraint,
                       .property = property,
                       /* With any field left out, the compiler clears the whole by a slow instruction. */
                       .index = 0,
                       .is_invoker = false,
                       .held = VALUE_UNINIT};
}

Reflector reflect_dynamic_property(Class *class, String *name)
{
    return (Reflector){.subject = SUBJECT_PROPERTY,
                       .modifiers = MOD_PUBLIC,
                       .name = name,
                       .class = class,
                       .owner = class,
                       .held = value_string(name)};
}

const Array *reflected_dynamic_properties(Vm *vm, Value object)
{
    const Array *dynamic = value_kind(object) == KIND_OBJECT ? lazy_initialized_peek(vm, object.object)->dynamic : NULL;
    return dynamic ? dynamic : array_empty();
}

bool reflect_property_named(Vm *vm, Class *class, Value object, String *name, Reflector *property)
{
    Property *declared = class_find_property(class, name);

    if (property_is_reflected(class, declared))
        *property = reflect_property(class, declared);
    else if (array_find_name(reflected_dynamic_properties(vm, object), name))
        *property = reflect_dynamic_property(class, name);
    else
        return false;
    return true;
}

NATIVE_METHOD(ReflectionProperty, __construct)
{
    Class *class = reflected_class(vm, args[0], false);
    Reflector property;

    if (!class)
        return VALUE_NULL;
    if (!reflect_property_named(vm, class, args[0], args[1].string, &property))
        return throw_reflection(vm, "Property %s::$%s does not exist", class->name->data, args[1].string->data);
    return reflector_assign(vm, native_this(args), &property);
}

/* Its declaration */

REFLECTOR_METHOD(ReflectionProperty, getMangledName)
{
    return value_string(string_dup(self->property ? property_mangled_name(vm, self->property) : self->name));
}

REFLECTOR_METHOD(ReflectionProperty, isDefault)
{
    return value_bool(self->property);
}

REFLECTOR_METHOD(ReflectionProperty, isDynamic)
{
    return value_bool(!self->property);
}

bool property_has_default(const Property *property)
{
    return property && !(property->modifiers & (MOD_PROMOTED | MOD_VIRTUAL)) &&
           (initializer_is_present(&property->info->default_value) || !property_is_typed(property));
}

Value property_default(Vm *vm, const Property *property)
{
    if (!property_has_default(property))
        return VALUE_UNINIT;
    if (property->slot != NO_INDEX && property->owner->is_prepared)
        return value_dup(property->owner->defaults[property->slot]);
    return initializer_evaluate(vm, &property->info->default_value, property->unit, property->owner);
}

REFLECTOR_METHOD(ReflectionProperty, hasDefaultValue)
{
    return value_bool(property_has_default(self->property));
}

REFLECTOR_METHOD(ReflectionProperty, getDefaultValue)
{
    if (property_has_default(self->property))
        return property_default(vm, self->property);
    diagnose(vm->cx, E_DEPRECATED,
             "ReflectionProperty::getDefaultValue() for a property without a default value is deprecated, use "
             "ReflectionProperty::hasDefaultValue() to check if the default value exists");
    return VALUE_NULL;
}

/* Hooks */

static Function *hook_of(const Reflector *self, HookKind kind)
{
    return self->property ? self->property->hooks[kind] : NULL;
}

/* The kind that a PropertyHookType stands for. */
static HookKind hook_kind(Value type)
{
    return type.object->slots[1].string->data[0] == 'g' ? HOOK_GET : HOOK_SET;
}

REFLECTOR_METHOD(ReflectionProperty, hasHooks)
{
    return value_bool(self->property && property_is_hooked(self->property));
}

REFLECTOR_METHOD(ReflectionProperty, hasHook)
{
    return value_bool(hook_of(self, hook_kind(args[0])));
}

REFLECTOR_METHOD(ReflectionProperty, getHook)
{
    Function *hook = hook_of(self, hook_kind(args[0]));
    return hook ? function_reflector_new(vm, hook, VALUE_UNINIT) : VALUE_NULL;
}

REFLECTOR_METHOD(ReflectionProperty, getHooks)
{
    Array *hooks = array_new_map(vm->cx, HOOK_COUNT);

    for (HookKind kind = 0; kind < HOOK_COUNT; kind++) {
        if (hook_of(self, kind))
            array_set_field_take(vm->cx, hooks, kind == HOOK_GET ? "get" : "set",
                                 function_reflector_new(vm, hook_of(self, kind), VALUE_UNINIT));
    }
    return value_array(hooks);
}

REFLECTOR_METHOD(ReflectionProperty, getSettableType)
{
    static const ShortString word = {{STATIC_COUNT, KIND_STRING, HEADER_STATIC, 0}, 5, 0, "never"};
    static const Constraint never = {.spelling = (String *)&word, .flags = CONSTRAINT_NEVER};
    const Function *setter = hook_of(self, HOOK_SET);

    if (setter)
        return type_reflector_new(vm, &setter->info->params.items[0].constraint);
    return type_reflector_new(vm, self->modifiers & MOD_VIRTUAL ? &never : self->type);
}

/* Its value */

static bool check_instance(Vm *vm, const Reflector *self, Value object)
{
    if (object.tag == KIND_NULL)
        throw_argument_error(vm, "TypeError", 0, "must be provided for instance properties");
    else if (!class_is_a(object.object->class, self->owner))
        throw_reflection(vm, "Given object is not an instance of the class this property was declared in");
    return !vm_threw(vm);
}

static Property *static_property(Vm *vm, const Reflector *self)
{
    return static_property_resolve(vm, self->class, self->name, self->class, false);
}

/* The slot, if the object's class is the one reflected and the property simply holds a value; otherwise NULL. */
static Value *plain_slot(const Reflector *self, Value object)
{
    const Property *property = self->property;

    if (object.tag != TAG_OBJECT || object.object->class != self->class || !property || property->slot == NO_INDEX ||
        property_is_hooked(property))
        return NULL;

    Value *slot = &object.object->slots[property->slot];
    return value_is(*slot, MAY_BE_ANY) ? slot : NULL;
}

REFLECTOR_METHOD(ReflectionProperty, getValue)
{
    const Value *slot = plain_slot(self, args[0]);

    if (slot)
        return value_dup(value_load(slot));
    if (!(self->modifiers & MOD_STATIC))
        return check_instance(vm, self, args[0]) ? property_get(vm, args[0].object, self->name, self->class, false)
                                                 : VALUE_NULL;

    const Property *property = static_property(vm, self);
    return property && static_property_check_initialized(vm, property) ? value_dup(value_deref(property->static_value))
                                                                       : VALUE_NULL;
}

static void set_static_value(Vm *vm, const Reflector *self, Value *args)
{
    bool is_alone = args[1].tag == KIND_UNINIT;

    if (is_alone)
        diagnose(vm->cx, E_DEPRECATED, "Calling ReflectionProperty::setValue() with a single argument is deprecated");
    else if (!value_is(args[0], MAY_BE_NULL | MAY_BE_OBJECT))
        diagnose(
            vm->cx, E_DEPRECATED,
            "Calling ReflectionProperty::setValue() with a 1st argument which is not null or an object is deprecated");

    Property *property = vm_threw(vm) ? NULL : static_property(vm, self);
    if (property)
        place_assign(vm, property_place_at(&property->static_value, property), &args[is_alone ? 0 : 1]);
}

static bool plainly_takes(const Reflector *self, Value value)
{
    return !self->is_builtin && !(self->modifiers & (MOD_READONLY | MOD_PRIVATE_SET)) &&
           value_is(value, self->type->spelling ? self->type->kinds : MAY_BE_ANY);
}

REFLECTOR_METHOD(ReflectionProperty, setValue)
{
    Value *slot = plain_slot(self, args[0]);

    if (slot && plainly_takes(self, args[1]))
        value_replace_take(vm->cx, slot, value_dup(args[1]));
    else if (self->modifiers & MOD_STATIC)
        set_static_value(vm, self, args);
    else if (args[1].tag == KIND_UNINIT)
        throw_error(vm->cx, "ArgumentCountError",
                    "ReflectionProperty::setValue() expects exactly 2 arguments, 1 given");
    else if (value_kind(args[0]) != KIND_OBJECT)
        throw_argument_error(vm, "TypeError", 0, "must be of type object, %s given", value_name(vm->cx, args[0]));
    else
        property_set(vm, args[0].object, self->name, self->class, args[1]);
    return VALUE_NULL;
}

const Property *reflected_property_of(const Reflector *self, const Object *object)
{
    bool is_own = self->property && (self->modifiers & (MOD_PRIVATE | MOD_STATIC));
    const Property *property = is_own ? self->property : class_find_property(object->class, self->name);

    return is_own || property_is_reflected(object->class, property) ? property : NULL;
}

REFLECTOR_METHOD(ReflectionProperty, getRawValue)
{
    if (!check_instance(vm, self, args[0]))
        return VALUE_NULL;

    const Property *property = reflected_property_of(self, args[0].object);
    if (property && (property->modifiers & MOD_STATIC))
        return throw_reflection(vm, "May not use getRawValue on static properties");
    if (property && property_is_hooked(property))
        return property_get_stored(vm, args[0].object, property);
    return property_get(vm, args[0].object, self->name, self->class, false);
}

void reflected_set_raw(Vm *vm, const Reflector *self, Object *object, Value value)
{
    const Property *property = reflected_property_of(self, object);

    if (property && property_is_hooked(property))
        property_set_stored(vm, object, property, value);
    else
        property_set(vm, object, self->name, self->class, value);
}

REFLECTOR_METHOD(ReflectionProperty, setRawValue)
{
    if (!check_instance(vm, self, args[0]))
        return VALUE_NULL;

    const Property *property = reflected_property_of(self, args[0].object);
    if (property && (property->modifiers & MOD_STATIC))
        return throw_reflection(vm, "May not use setRawValue on static properties");
    reflected_set_raw(vm, self, args[0].object, args[1]);
    return VALUE_NULL;
}

REFLECTOR_METHOD(ReflectionProperty, isInitialized)
{
    Member member;

    if (self->modifiers & MOD_STATIC) {
        const Property *property = static_property(vm, self);
        return value_bool(property && property->static_value.tag != KIND_UNINIT);
    }
    if (!check_instance(vm, self, args[0]) ||
        !member_open(&member, vm, args[0].object, self->name, self->class, MAGIC_ISSET))
        return VALUE_NULL;
    if (member.runs_hooks && member.property->slot == NO_INDEX)
        return VALUE_TRUE;

    if (member_is_lazy(&member, member_storage(&member)))
        member_open(&member, vm, lazy_initialized_peek(vm, member.object), self->name, self->class, MAGIC_ISSET);

    const Value *slot = member_storage(&member);
    return value_bool(slot && slot->tag != KIND_UNINIT);
}
