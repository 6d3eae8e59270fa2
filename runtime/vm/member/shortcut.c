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

bool shortcut_peek(const Execution *run, const Path *path, Value *found)
{
    PlainStep step;

    return peek_step(run, path, &step) && names_property(path, &step) &&
           shortcut_peek_property(path_scope(run), step.base->object, step.key.string, found);
}

bool shortcut_set_dynamic(Vm *vm, Object *object, const String *name, Value value)
{
    Value *place = shortcut_dynamic_place(vm, object, name);

    if (!place || place->tag == TAG_REF)
        return false;
    value_replace_take(vm->cx, place, value_dup(value));
    return true;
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
