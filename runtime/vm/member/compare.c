/* runtime/vm/member/compare.c: == and <=> between objects, which look at stored values and never run a hook. */
#include "runtime/vm/lazy.h"
#include "runtime/vm/property.h"

enum {
    UNORDERED = 1
};

ALWAYS_INLINE bool are_plainly_equal(Value left, Value right)
{
    return left.tag == right.tag &&
           (left.tag <= KIND_TRUE ||
            (left.integer == right.integer && value_is(left, MAY_BE_INT | MAY_BE_STRING | MAY_BE_ARRAY)));
}

static bool slots_are_plainly_equal(const Object *a, const Object *b)
{
    for (uint32_t i = 0, count = a->class->slot_count; i < count; i++) {
        if (!are_plainly_equal(value_load(&a->slots[i]), value_load(&b->slots[i])))
            return false;
    }
    return true;
}

static int compare_slots(Context *cx, const Object *a, const Object *b)
{
    for (uint32_t i = 0; i < a->class->slot_count; i++) {
        const Property *property = a->class->slots[i];
        if (!property || (property->modifiers & MOD_HIDDEN))
            continue;

        Value left = value_deref(a->slots[property->slot]), right = value_deref(b->slots[property->slot]);
        if (left.tag == KIND_UNINIT || right.tag == KIND_UNINIT) {
            if (left.tag != right.tag)
                return UNORDERED;
            continue;
        }

        if (are_plainly_equal(left, right))
            continue;

        int order = value_compare(cx, value_dup(left), value_dup(right));
        value_release(cx, left);
        value_release(cx, right);
        if (order || cx->exception)
            return order;
    }
    return 0;
}

static int compare_listings(Context *cx, Object *a, Object *b)
{
    Array *left = object_stored_properties(vm_of(cx), a), *right = object_stored_properties(vm_of(cx), b);
    int order = value_compare(cx, value_array(left), value_array(right));

    array_release(cx, left);
    array_release(cx, right);
    return order;
}

int object_compare_properties(Vm *vm, Object *a, Object *b)
{
    if (a->class != b->class || a->class->kind == CLASS_ENUM || !context_has_stack(vm->cx))
        return UNORDERED;
    if (a->flags & OBJECT_COMPARING) {
        throw_error(vm->cx, "Error", "Nesting level too deep - recursive dependency?");
        return UNORDERED;
    }

    if (!a->dynamic && !b->dynamic && !((a->flags | b->flags) & OBJECT_LAZY) && !vm_threw(vm) &&
        slots_are_plainly_equal(a, b))
        return 0;

    object_dup(a)->flags |= OBJECT_COMPARING;
    object_dup(b);
    lazy_initialized_peek(vm, a);
    lazy_initialized_peek(vm, b);
    bool is_plain = !a->dynamic && !b->dynamic && !((a->flags | b->flags) & OBJECT_LAZY);
    int order = vm_threw(vm) ? UNORDERED : is_plain ? compare_slots(vm->cx, a, b) : compare_listings(vm->cx, a, b);
    a->flags &= ~(uint32_t)OBJECT_COMPARING;
    object_release(vm, a);
    object_release(vm, b);
    return order;
}

int object_compare(Context *cx, Object *a, Object *b)
{
    const NativeClass *native = a->class->native;

    if (native && native->compare && b->class->native && b->class->native->compare == native->compare)
        return native->compare(vm_of(cx), a, b);
    return object_compare_properties(vm_of(cx), a, b);
}
