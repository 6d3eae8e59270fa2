/* runtime/vm/register/attempt.h: what fallbacks and routines read their Op's inputs with. */
#pragma once

#include "runtime/vm/member/access.h"
#include "runtime/vm/register/caches.h"
#include "runtime/vm/register/machine.h"

/* An Op that is being run outside the interpreter. */
typedef struct Attempt {
    Machine m;
    Fields fields;
} Attempt;

ALWAYS_INLINE Attempt attempt_at(Vm *vm, Frame *frame, const Op *op)
{
    return (Attempt){{vm, frame, NULL}, fields_of(op)};
}

/* Borrowed; KIND_UNINIT if there is none. */
ALWAYS_INLINE Value peek(const Attempt *at, Field field)
{
    Value value;
    return read_input(&at->m, &at->fields, field, &value) ? value : VALUE_UNINIT;
}

/* For an input that has a value. Taking the first commits the Op. */
ALWAYS_INLINE Value take(const Attempt *at, Field field)
{
    Value value = VALUE_NULL;

    save_position(&at->m, &at->fields);
    take_input(&at->m, &at->fields, field, &value);
    return UNLIKELY(value.tag == TAG_REF) ? value_unbox_take(at->m.vm->cx, value) : value;
}

/* False unless `b` is an object of which the property's name alone says what it means. */
ALWAYS_INLINE bool open_member(const Attempt *at, const Op *op, String *name, Member *member)
{
    Value base = peek(at, FIELD_B);

    if (value_kind(base) != KIND_OBJECT || base.object->class->native)
        return false;

    const Class *class = base.object->class;
    const void *meaning = class->properties.entries.count || !name->data[0]
                              ? cache_meaning(at->m.vm, at->m.frame, op, class, name)
                              : class;
    if (!meaning)
        return false;

    const Property *property = meaning == class ? NULL : meaning;
    *member = (Member){at->m.vm, take(at, FIELD_B).object, name, at->m.frame->function->scope, .property = property};
    member->runs_hooks =
        property && property_is_hooked(property) && !property_hook_is_running(at->m.vm, base.object, property);
    return true;
}

static inline String *read_name(const Op *op)
{
    return ((const Value *)((const char *)op + op->d))->string;
}
