/* runtime/vm/internal_iterator.c: the methods of InternalIterator, which hand each step to the source's class. */
#include "runtime/vm/internal_iterator.h"

#include "runtime/loader/declarations.h"
#include "runtime/vm/native.h"
#include "value/array_cursor.h"

static void free_iterator(Vm *vm, Object *object)
{
    InternalIterator old = *internal_iterator_of(object);

    *internal_iterator_of(object) = (InternalIterator){0};
    if (old.cursor)
        array_cursor_free(vm->cx, old.cursor);
    value_release(vm->cx, old.current);
    if (old.source)
        object_release(vm, old.source);
}

static void visit_iterator(Object *object, ValueVisitor *visit, void *context)
{
    const InternalIterator *iterator = internal_iterator_of(object);

    visit(context, iterator->current);
    if (iterator->source)
        visit(context, value_object(iterator->source));
}

NATIVE_CLASS(InternalIterator) = {.size = sizeof(InternalIterator), .free = free_iterator, .visit = visit_iterator};

Object *internal_iterator_new(Vm *vm, Object *source, const IteratorSteps *steps)
{
    Object *object = object_new_unchecked(vm, builtin_class(vm, "InternalIterator"), 0);

    *internal_iterator_of(object) = (InternalIterator){.source = object_dup(source), .steps = steps};
    return object;
}

/* NULL if that threw. */
static InternalIterator *started_iterator(Vm *vm, const Value *args, bool rewinds)
{
    InternalIterator *iterator = internal_iterator_of(native_this(args));

    if (!iterator->steps) {
        throw_error(vm->cx, "Error", "The InternalIterator object has not been properly initialized");
    } else if (rewinds || !iterator->is_started) {
        iterator->is_started = true;
        iterator->steps->rewind(vm, iterator);
    }
    return vm_threw(vm) ? NULL : iterator;
}

NATIVE_METHOD(InternalIterator, __construct)
{
    return throw_error(vm->cx, "Error", "Cannot manually construct InternalIterator");
}

NATIVE_METHOD(InternalIterator, current)
{
    const InternalIterator *iterator = started_iterator(vm, args, false);
    return iterator ? iterator->steps->current(vm, iterator, false) : VALUE_NULL;
}

NATIVE_METHOD(InternalIterator, currentByReference)
{
    const InternalIterator *iterator = started_iterator(vm, args, false);

    if (iterator && !iterator->steps->gives_refs)
        return throw_error(vm->cx, "Error", "An iterator cannot be used with foreach by reference");
    return iterator ? iterator->steps->current(vm, iterator, true) : VALUE_NULL;
}

NATIVE_METHOD(InternalIterator, key)
{
    const InternalIterator *iterator = started_iterator(vm, args, false);
    return iterator ? iterator->steps->key(vm, iterator) : VALUE_NULL;
}

NATIVE_METHOD(InternalIterator, next)
{
    InternalIterator *iterator = started_iterator(vm, args, false);

    if (iterator)
        iterator->steps->next(vm, iterator);
    return VALUE_NULL;
}

NATIVE_METHOD(InternalIterator, valid)
{
    const InternalIterator *iterator = started_iterator(vm, args, false);
    return value_bool(iterator && iterator->steps->is_valid(vm, iterator));
}

NATIVE_METHOD(InternalIterator, rewind)
{
    started_iterator(vm, args, true);
    return VALUE_NULL;
}
