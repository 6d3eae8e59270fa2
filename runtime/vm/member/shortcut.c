#include "runtime/vm/member/shortcut.h"

#include "runtime/vm/member/lookup.h"
#include "runtime/vm/member/path.h"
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

/* Whether it names a property of an object that has no behaviour of its own. */
ALWAYS_INLINE bool names_plain_property(const Path *path, const PlainStep *step)
{
    return path->accesses[0].kind == ACCESS_PROPERTY && value_kind(*step->base) == KIND_OBJECT &&
           value_kind(step->key) == KIND_STRING && step->key.string->data[0] && !step->base->object->class->native &&
           !(step->base->object->flags & OBJECT_LAZY);
}

ALWAYS_INLINE const Property *find_declared(const Class *class, const String *name)
{
    return class->properties.entries.count ? class_find_property(class, name) : NULL;
}

/* NULL unless the running code plainly reaches the property's own value, and that is set. */
ALWAYS_INLINE Value *plain_slot(const Execution *run, Object *object, const Property *property)
{
    bool is_reached =
        property->owner == path_scope(run) || ((property->modifiers & (MOD_PUBLIC | MOD_HIDDEN)) == MOD_PUBLIC &&
                                               !(path_scope(run) && class_is_a(property->owner, path_scope(run))));

    if (!is_reached || property->slot == NO_INDEX || property_is_hooked(property))
        return NULL;
    return object->slots[property->slot].tag == KIND_UNINIT ? NULL : &object->slots[property->slot];
}

bool shortcut_peek(const Execution *run, const Path *path, Value *found)
{
    PlainStep step;

    if (!peek_step(run, path, &step) || !names_plain_property(path, &step))
        return false;

    Object *object = step.base->object;
    const Property *property = find_declared(object->class, step.key.string);
    const Value *place = property          ? plain_slot(run, object, property)
                         : object->dynamic ? array_find_name(object->dynamic, step.key.string)
                                           : NULL;
    *found = place ? value_deref(value_load(place)) : VALUE_UNINIT;
    return place || (!property && !object->class->magic[MAGIC_ISSET] && !object->class->magic[MAGIC_GET]);
}

ALWAYS_INLINE bool set_byte(const PlainStep *step, Value value)
{
    if (step->base->tag != TAG_STRING || step->key.tag != KIND_INT || value_kind(value) != KIND_STRING ||
        value.string->length != 1)
        return false;

    String *string = step->base->string;
    if (string->header.count != 1 || (uint64_t)step->key.integer >= string->length)
        return false;
    string->data[step->key.integer] = value.string->data[0];
    string->hash = 0;
    string->header.flags &= (uint8_t)~STRING_VALID_UTF8;
    return true;
}

static Value *writable_place(const Execution *run, Object *object, String *name, Value value)
{
    const Class *class = object->class;
    const Property *property = find_declared(class, name);

    if (property) {
        bool admits = !property_is_typed(property) || value_is(value, property->info->constraint.kinds);
        return admits && !(property->modifiers & (MOD_READONLY | MOD_SET_VISIBILITY))
                   ? plain_slot(run, object, property)
                   : NULL;
    }
    if ((class->traits & (ALLOWS_DYNAMIC_PROPERTIES | FORBIDS_DYNAMIC_PROPERTIES)) != ALLOWS_DYNAMIC_PROPERTIES ||
        class->magic[MAGIC_SET])
        return NULL;
    return array_place(run->vm->cx, object_dynamic_properties(run->vm, object), key_name(name));
}

bool shortcut_set(Execution *run, const Path *path, Value value)
{
    PlainStep step;

    if (!peek_step(run, path, &step))
        return false;
    if (!names_plain_property(path, &step))
        return path->accesses[0].kind == ACCESS_ELEMENT && set_byte(&step, value);

    Value *place = writable_place(run, step.base->object, step.key.string, value);
    if (!place || place->tag == TAG_REF)
        return false;
    value_replace_take(run->vm->cx, place, value_dup(value));
    return true;
}

Value *shortcut_variable(Execution *run, const Path *path)
{
    if (path_is_bare(path, OPERAND_LOCAL))
        return operand_place(run, path->base);
    if (path->count || path->base_kind != BASE_GLOBAL || !operand_is_literal(path->base, MAY_BE_STRING))
        return NULL;
    return variable_place(run->vm, &run->vm->globals, path->base.literal->string);
}
