/* runtime/lib/arrays/walk.c: array_walk, which follows its variable through whatever the callback does to it. */
#include "runtime/lib/arrays/elements.h"
#include "runtime/vm/callable.h"
#include "runtime/vm/lazy.h"
#include "runtime/vm/member/lookup.h"
#include "runtime/vm/member/typed_ref.h"
#include "value/array_cursor.h"

typedef struct Walker {
    Vm *vm;
    Callable callback;
    Value extra; /* the callback's third argument, or uninitialized */
    bool is_recursive;
} Walker;

/* How far the array or the object in a variable has been walked. */
typedef struct Progress {
    ArrayCursor *cursor;
    Value object; /* owned */
    uint32_t slot;
} Progress;

static void walk(Walker *walker, Value *variable);

static void walk_nested(Walker *walker, Ref *ref)
{
    Vm *vm = walker->vm;

    if (ref->header.flags & HEADER_VISITING) {
        throw_error(vm->cx, "Error", "Recursion detected");
    } else if (context_has_stack(vm->cx)) {
        ref->header.flags |= HEADER_VISITING;
        walk(walker, &ref->value);
        ref->header.flags &= (uint8_t)~HEADER_VISITING;
    }
}

/* An element becomes a reference only if something could write through it. */
static void visit(Walker *walker, Value *place, Value key)
{
    Vm *vm = walker->vm;
    bool descends = walker->is_recursive && value_kind(value_deref(*place)) == KIND_ARRAY;

    if (descends || walker->callback.function->takes_refs)
        place_box(vm->cx, place);

    Value arguments[] = {value_dup(*place), value_dup(key), walker->extra};
    if (descends)
        walk_nested(walker, arguments[0].ref);
    else
        value_release(vm->cx, vm_call(vm, &walker->callback, arguments, walker->extra.tag == KIND_UNINIT ? 2 : 3));
    value_release(vm->cx, arguments[0]);
    value_release(vm->cx, arguments[1]);
}

/* This and the next return false at the end. */
static bool visit_next_element(Walker *walker, Progress *progress, Value *variable)
{
    Context *cx = walker->vm->cx;

    if (!progress->cursor)
        progress->cursor = array_cursor_new(cx, place_writable_array(cx, variable));

    Array *array = array_cursor_follow(cx, progress->cursor, variable);
    uint32_t position = array_skip_holes(array, progress->cursor->position);
    if (position >= array->used)
        return false;
    progress->cursor->position = position + 1;
    visit(walker, &array->values[position], key_value(array_key_at(array, position)));
    return true;
}

/* It sees every stored property, under its mangled name. */
static bool visit_next_property(Walker *walker, Progress *progress, Object *object)
{
    Vm *vm = walker->vm;

    if (progress->object.object != object) {
        progress->slot = 0;
        value_replace_take(vm->cx, &progress->object, value_dup(value_object(object)));
        lazy_initialized_peek(vm, object);
        return true;
    }
    object = lazy_target_peek(vm, object);
    if (progress->slot >= object->class->slot_count)
        return object->dynamic &&
               visit_next_element(walker, progress, &(Value){.array = object->dynamic, .tag = TAG_ARRAY});

    const Property *property = object->class->slots[progress->slot++];
    if (!property || (property->modifiers & MOD_HIDDEN) || object->slots[property->slot].tag == KIND_UNINIT)
        return true;

    Value *place = &object->slots[property->slot];
    if (place->tag != TAG_REF && (property->modifiers & MOD_READONLY)) {
        throw_error(vm->cx, "Error", "Cannot acquire reference to readonly property %s::$%s", PROPERTY_ARGS(property));
        return false;
    }
    if (place->tag != TAG_REF)
        typed_ref_attach(vm, place_box(vm->cx, place), property);
    visit(walker, place, value_string(property_mangled_name(vm, property)));
    return true;
}

static void walk(Walker *walker, Value *variable)
{
    Vm *vm = walker->vm;
    Progress progress = {.object = VALUE_NULL};

    for (bool goes_on = true; goes_on && !vm_threw(vm);) {
        if (value_kind(*variable) == KIND_ARRAY)
            goes_on = variable->array->count && visit_next_element(walker, &progress, variable);
        else if (variable->tag == TAG_OBJECT)
            goes_on = visit_next_property(walker, &progress, variable->object);
        else
            throw_error(vm->cx, "TypeError", "Iterated value is no longer an array or object");
    }
    if (progress.cursor)
        array_cursor_free(vm->cx, progress.cursor);
    value_release(vm->cx, progress.object);
}

static Value walk_argument(Vm *vm, Value *args, bool is_recursive)
{
    Walker walker = {.vm = vm, .extra = args[2], .is_recursive = is_recursive};

    if (!value_is(value_deref(args[0]), MAY_BE_ARRAY | MAY_BE_OBJECT))
        return throw_argument_error(vm, "TypeError", 0, "must be of type array, %s given",
                                    value_name(vm->cx, value_deref(args[0])));
    if (!callable_from_argument(vm, args, 1, &walker.callback))
        return VALUE_NULL;
    walk(&walker, place_deref(args));
    callable_release(vm, &walker.callback);
    return VALUE_TRUE;
}

NATIVE(array_walk)
{
    return walk_argument(vm, args, false);
}

NATIVE(array_walk_recursive)
{
    return walk_argument(vm, args, true);
}
