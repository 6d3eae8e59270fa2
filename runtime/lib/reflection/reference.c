/* runtime/lib/reflection/reference.c: ReflectionReference. */
#include "runtime/lib/reflection/reflector.h"

enum {
    ID_LENGTH = 20
};

/* A reference that only its array holds has ended, unless it leads back to that array. */
static bool is_shared_reference(Value element, const Array *array)
{
    if (element.tag != TAG_REF)
        return false;
    return element.header->count > 1 ||
           (value_kind(element.ref->value) == KIND_ARRAY && element.ref->value.array == array);
}

NATIVE_METHOD(ReflectionReference, __construct)
{
    return throw_reflection(vm, "Use ReflectionReference::fromArrayElement() instead");
}

NATIVE_METHOD(ReflectionReference, fromArrayElement)
{
    const Value *element =
        array_find(args[0].array, args[1].tag == KIND_INT ? key_index(args[1].integer) : key_name(args[1].string));

    if (!element)
        return throw_reflection(vm, "Array key not found");
    if (!is_shared_reference(*element, args[0].array))
        return VALUE_NULL;
    return reflector_new(vm, REFLECTION_Reference, &(Reflector){.subject = SUBJECT_OTHER, .held = *element});
}

/* The distance from the Vm tells references apart without giving away an address. */
REFLECTOR_METHOD(ReflectionReference, getId)
{
    uintptr_t distance = (uintptr_t)self->held.ref - (uintptr_t)vm;
    String *id = string_alloc(vm->cx, ID_LENGTH);

    memset(id->data, 0, ID_LENGTH);
    memcpy(id->data, &distance, sizeof distance);
    return value_string(id);
}
