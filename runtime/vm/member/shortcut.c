#include "runtime/vm/member/shortcut.h"

#include "runtime/vm/member/lookup.h"
#include "runtime/vm/member/path.h"
#include "runtime/vm/member/place.h"
#include "runtime/vm/object.h"
#include "runtime/vm/variables.h"

typedef struct PlainStep {
    Value *base; /* not a reference, though it may lie in one */
    Value key;
} PlainStep;

ALWAYS_INLINE bool peek_step(const Execution *run, const Path *path, PlainStep *step)
{
    if (path->count != 1 || path->base_kind != BASE_VALUE || path->accesses[0].kind == ACCESS_APPEND ||
        operand_kind(path->accesses[0].key) == OPERAND_THIS)
        return false;

    Execution reader = *run;
    step->base =
        operand_kind(path->base) == OPERAND_THIS ? &run->frame->self : place_deref(operand_place(&reader, path->base));
    step->key = value_deref(value_load(operand_place(&reader, path->accesses[0].key)));
    return true;
}

ALWAYS_INLINE bool names_property(const Path *path, const PlainStep *step)
{
    return path->accesses[0].kind == ACCESS_PROPERTY && value_kind(*step->base) == KIND_OBJECT &&
           value_kind(step->key) == KIND_STRING;
}

/* Whether the object has no behaviour of its own, and the name is an ordinary one. */
ALWAYS_INLINE bool is_plain_access(const Object *object, const String *name)
{
    return name->data[0] && !object->class->native && !(object->flags & OBJECT_LAZY);
}

ALWAYS_INLINE const Property *find_declared(const Class *class, const String *name)
{
    return class->properties.entries.count ? class_find_property(class, name) : NULL;
}

/* NULL unless code in `scope` plainly reaches the property's own value, and that is set. */
ALWAYS_INLINE Value *plain_slot(const Class *scope, Object *object, const Property *property)
{
    bool is_reached = property->owner == scope || ((property->modifiers & (MOD_PUBLIC | MOD_HIDDEN)) == MOD_PUBLIC &&
                                                   !(scope && class_is_a(property->owner, scope)));

    if (!is_reached || property->slot == NO_INDEX || property_is_hooked(property))
        return NULL;
    return object->slots[property->slot].tag == KIND_UNINIT ? NULL : &object->slots[property->slot];
}

bool shortcut_peek_property(const Class *scope, Object *object, const String *name, Value *found)
{
    if (!is_plain_access(object, name))
        return false;

    const Property *property = find_declared(object->class, name);
    const Value *place = property          ? plain_slot(scope, object, property)
                         : object->dynamic ? array_find_name(object->dynamic, name)
                                           : NULL;
    *found = place ? value_deref(value_load(place)) : VALUE_UNINIT;
    return place || (!property && !object->class->magic[MAGIC_ISSET] && !object->class->magic[MAGIC_GET]);
}

bool shortcut_peek(const Execution *run, const Path *path, Value *found)
{
    PlainStep step;

    return peek_step(run, path, &step) && names_property(path, &step) &&
           shortcut_peek_property(path_scope(run), step.base->object, step.key.string, found);
}

Value *shortcut_dynamic_place(Vm *vm, Object *object, const String *name)
{
    const Class *class = object->class;

    if ((class->traits & (ALLOWS_DYNAMIC_PROPERTIES | FORBIDS_DYNAMIC_PROPERTIES)) != ALLOWS_DYNAMIC_PROPERTIES ||
        class->magic[MAGIC_SET] || !is_plain_access(object, name))
        return NULL;
    return array_place(vm->cx, object_dynamic_properties(vm, object), key_name(name));
}

bool shortcut_set_dynamic(Vm *vm, Object *object, const String *name, Value value)
{
    Value *place = shortcut_dynamic_place(vm, object, name);

    if (!place || place->tag == TAG_REF)
        return false;
    value_replace_take(vm->cx, place, value_dup(value));
    return true;
}

Value *shortcut_property_place(Vm *vm, const Class *scope, Object *object, const String *name, Value value)
{
    const Property *property = find_declared(object->class, name);
    Value *place = property ? NULL : shortcut_dynamic_place(vm, object, name);

    if (property && is_plain_access(object, name) && !(property->modifiers & (MOD_READONLY | MOD_SET_VISIBILITY)) &&
        (!property_is_typed(property) || value_is(value, property->info->constraint.kinds)))
        place = plain_slot(scope, object, property);
    return place && place->tag != TAG_REF ? place : NULL;
}

Ref *shortcut_share_property(Vm *vm, const Class *scope, Object *object, const String *name)
{
    const Property *property = find_declared(object->class, name);
    Value *place = NULL;

    if (!is_plain_access(object, name))
        return NULL;
    if (property && !(property->modifiers & (MOD_READONLY | MOD_SET_VISIBILITY)))
        place = plain_slot(scope, object, property);
    else if (!property && object->dynamic)
        place = array_find_name(object->dynamic, name);
    if (!place)
        return NULL;
    if (place->tag == TAG_REF)
        return value_dup(value_load(place)).ref;
    return place_share(vm, property ? property_place_at(place, property) : (Place){.value = place});
}

bool shortcut_set(Execution *run, const Path *path, Value value)
{
    PlainStep step;

    if (!peek_step(run, path, &step))
        return false;
    if (!names_property(path, &step))
        return path->accesses[0].kind == ACCESS_ELEMENT && shortcut_set_byte(step.base, step.key, value);

    Value *place = shortcut_property_place(run->vm, path_scope(run), step.base->object, step.key.string, value);
    if (place)
        value_replace_take(run->vm->cx, place, value_dup(value));
    return place;
}

Value *shortcut_variable(Execution *run, const Path *path)
{
    if (path_is_bare(path, OPERAND_LOCAL))
        return operand_place(run, path->base);
    if (path->count || path->base_kind != BASE_GLOBAL || !operand_is_literal(path->base, MAY_BE_STRING))
        return NULL;
    return variable_place(run->vm, &run->vm->globals, path->base.literal->string);
}
