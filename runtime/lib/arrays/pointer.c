/* runtime/lib/arrays/pointer.c: the internal pointer of an array, or of an object's properties. */
#include "runtime/lib/arrays/elements.h"
#include "runtime/vm/lazy.h"
#include "runtime/vm/property.h"

typedef enum Move {
    MOVE_NOWHERE,
    MOVE_TO_START,
    MOVE_TO_END,
    MOVE_FORWARD,
    MOVE_BACK
} Move;

/* The result is at an element, or at least `used`. */
ALWAYS_INLINE uint32_t moved(const Array *array, uint32_t position, Move move)
{
    if (move == MOVE_TO_END)
        return array->used ? array->used - 1 : 0;
    position = array_skip_holes(array, move == MOVE_TO_START ? 0 : position);
    if (position >= array->used)
        return array->used;
    if (move == MOVE_FORWARD)
        return array_skip_holes(array, position + 1);
    if (move != MOVE_BACK)
        return position;
    while (position--) {
        if (array_has_position(array, position))
            return position;
    }
    return array->used;
}

ALWAYS_INLINE Value found_at(const Array *array, uint32_t position, bool wants_key)
{
    if (position >= array->used)
        return wants_key ? VALUE_NULL : VALUE_FALSE;
    return wants_key ? element_key(array, position) : value_dup(element_peek(array, position));
}

/* An object keeps the position among all its properties in the array of its dynamic ones. */
static NOINLINE Value use_object_pointer(Vm *vm, Object *object, Move move, bool wants_key)
{
    object_dup(object);
    native_diagnose(vm, E_DEPRECATED, "Calling %s() on an object is deprecated", vm->frame->function->name->data);

    Array *properties = object_list_properties(vm, lazy_initialized_peek(vm, object), LIST_FOR_CAST);
    Array *holder = object_dynamic_properties(vm, object);
    uint32_t position = moved(properties, holder->position, move);
    /* Once it has been seen past the end, it stays there when a declared property gets a value. */
    holder->position = position < properties->used ? position : MAX(position, object->class->slot_count + holder->used);

    Value result = found_at(properties, position, wants_key);
    array_release(vm->cx, properties);
    object_release(vm, object);
    return result;
}

ALWAYS_INLINE Value use_pointer(Vm *vm, Value *argument, Move move, bool wants_key)
{
    Value *place = place_deref(argument);

    if (UNLIKELY(place->tag == TAG_OBJECT))
        return use_object_pointer(vm, place->object, move, wants_key);

    uint32_t position = moved(place->array, place->array->position, move);
    if (move != MOVE_NOWHERE && position != place->array->position)
        place_writable_array(vm->cx, place)->position = position;
    return found_at(place->array, position, wants_key);
}

NATIVE(current)
{
    return use_pointer(vm, args, MOVE_NOWHERE, false);
}

NATIVE(key)
{
    return use_pointer(vm, args, MOVE_NOWHERE, true);
}

NATIVE(reset)
{
    return use_pointer(vm, args, MOVE_TO_START, false);
}

NATIVE(end)
{
    return use_pointer(vm, args, MOVE_TO_END, false);
}

NATIVE(next)
{
    return use_pointer(vm, args, MOVE_FORWARD, false);
}

NATIVE(prev)
{
    return use_pointer(vm, args, MOVE_BACK, false);
}
