/* runtime/vm/generator.c: yielding, delegating and resuming. */
#include "runtime/vm/constraint.h"
#include "runtime/vm/errors.h"
#include "runtime/vm/generator_state.h"
#include "runtime/vm/interpreter.h"
#include "runtime/vm/native.h"
#include "runtime/vm/stack.h"

ALWAYS_INLINE void suspend(Generator *generator, Frame *frame, const Step *step)
{
    frame->position = step_position(step);
    generator->yielder.state = GENERATOR_SUSPENDED;
}

bool generator_yield_take(Vm *vm, Frame *frame, Value key, Value value)
{
    const Step *step = position_step(frame->position);
    Generator *generator = generator_of(frame_extras(frame)->generator);

    if (UNLIKELY(generator->yielder.is_closing))
        throw_error(vm->cx, "Error", "Cannot yield from finally in a force-closed generator");
    key = yielder_note_key(&generator->yielder, key.tag != KIND_UNINIT, key);
    value_replace_take(vm->cx, &generator->yielder.value, value);
    value_replace_take(vm->cx, &generator->yielder.key, key);
    if (vm_threw(vm))
        return false;
    suspend(generator, frame, step);
    return true;
}

static void chain_push(Vm *vm, Generator *root, Object *object)
{
    if (root->chain.count == root->chain.capacity) {
        uint32_t capacity = MAX(2 * root->chain.capacity, 2);
        root->chain.items = heap_resize(&vm->cx->heap, root->chain.items, root->chain.capacity * sizeof(Object *),
                                        capacity * sizeof(Object *));
        root->chain.capacity = capacity;
    }
    root->chain.items[root->chain.count++] = object_dup(object);
}

static Generator *chain_at(Generator *root, uint32_t depth)
{
    return depth ? generator_of(root->chain.items[depth - 1]) : root;
}

Generator *generator_follow_chain(Vm *vm, Generator *root)
{
    while (root->chain.count && chain_at(root, root->chain.count)->yielder.state == GENERATOR_FINISHED)
        object_release(vm, root->chain.items[--root->chain.count]);

    Generator *last = chain_at(root, root->chain.count);
    while (last->inner && generator_of(last->inner)->yielder.state != GENERATOR_FINISHED) {
        chain_push(vm, root, last->inner);
        last = generator_of(last->inner);
        last->driver = NULL;
    }
    return last;
}

static bool delegate_to_generator(Vm *vm, Generator *generator, Object *inner, Value *result)
{
    Generator *other = generator_of(inner);

    if (other->result.tag != KIND_UNINIT)
        *result = value_dup(other->result);
    else if (other->yielder.state == GENERATOR_FINISHED)
        throw_error(vm->cx, "Error",
                    "Generator passed to yield from was aborted without proper return and is unable to continue");
    else if (innermost(vm, other) == generator)
        throw_error(vm->cx, "Error", "Impossible to yield from the Generator being currently run");
    else
        generator->inner = object_dup(inner);
    generator->awaits_inner = generator->inner;
    return generator->inner;
}

bool generator_delegate_take(Vm *vm, Frame *frame, const Step *step, Value source)
{
    Generator *generator = generator_of(frame_extras(frame)->generator);
    const Class *class = value_kind(source) == KIND_OBJECT ? source.object->class : NULL;
    bool waits = false;

    if (vm_threw(vm)) {
        waits = false;
    } else if (generator->yielder.is_closing) {
        throw_error(vm->cx, "Error", "Cannot use \"yield from\" in a force-closed generator");
    } else if (class == vm->known_classes[KNOWN_Generator]) {
        waits = delegate_to_generator(vm, generator, source.object, frame_cell(frame, step->base));
    } else if (value_kind(source) == KIND_ARRAY || (class && (class->traits & (IS_TRAVERSABLE | HAS_HOOKS)))) {
        iterator_start(vm, &generator->delegate, source, false);
        waits = !vm_threw(vm);
    } else {
        throw_error(vm->cx, "Error", "Can use \"yield from\" only with arrays and Traversables");
    }
    value_release(vm->cx, source);
    if (waits)
        suspend(generator, frame, step);
    return waits;
}

bool generator_delegate_plainly(Vm *vm, Frame *frame, const Step *step, Value source)
{
    Generator *generator = generator_of(frame_extras(frame)->generator);

    if (UNLIKELY(generator->yielder.is_closing))
        return false;
    if (value_kind(source) == KIND_ARRAY) {
        generator->delegate = (Iterator){.source = value_dup(source), .kind = ITERATOR_ARRAY};
    } else if (source.tag == TAG_OBJECT && source.object->class == vm->known_classes[KNOWN_Generator] &&
               generator_of(source.object)->yielder.state == GENERATOR_CREATED) {
        generator->inner = object_dup(source.object);
        generator->awaits_inner = true;
    } else {
        return false;
    }
    suspend(generator, frame, step);
    return true;
}

/* Runs the frame until it yields or ends. It gets `sent`, or the pending exception if there is one. */
ALWAYS_INLINE void run_take(Vm *vm, Generator *generator, Frame *caller, Value sent)
{
    Frame *resumer = vm->frame, *vacant = vm->stack.vacant, *top = stack_top(vm), *frame = saved_frame(generator);
    const Step *step = position_step(frame->position);
    const uint32_t base = step->base;

    vm->stack.vacant = top;
    if (generator->stack_bytes) {
        frame = top;
        stack_reserve(vm, frame_cell(frame, generator->stack_bytes));
        move_frame(frame, saved_frame(generator), base);
    }
    frame->caller = caller;
    value_store(frame_cell(frame, base), sent);
    generator->running = frame;
    generator->yielder.state = GENERATOR_RUNNING;

    Value result = UNLIKELY(vm_threw(vm)) ? interpret(vm, frame, NULL) : run_frame_at_step(vm, frame, step + 1);
    vm->frame = resumer;
    vm->stack.vacant = vacant;
    if (UNLIKELY(generator->yielder.state == GENERATOR_RUNNING)) {
        value_store(&generator->result, vm_threw(vm) ? VALUE_UNINIT : result);
        generator->yielder.state = GENERATOR_FINISHED;
        generator_object(generator)->flags |= OBJECT_DESTRUCTED;
    } else if (generator->stack_bytes) {
        move_frame(saved_frame(generator), frame, position_step(frame->position)->base);
    }
}

void generator_unwind(Vm *vm, Generator *generator)
{
    run_take(vm, generator, vm->frame, VALUE_NULL);
}

ALWAYS_INLINE Frame *link_chain(Vm *vm, Generator *root, Generator *last)
{
    for (uint32_t depth = root->chain.count; depth && chain_at(root, depth)->driver != root; depth--) {
        chain_at(root, depth)->driver = root;
        saved_frame(chain_at(root, depth))->caller = saved_frame(chain_at(root, depth - 1));
    }
    root->driver = NULL;
    saved_frame(root)->caller = vm->frame;
    if (root->chain.count)
        return saved_frame(chain_at(root, root->chain.count - 1));
    last->driver = NULL;
    return saved_frame(last)->caller = last == root ? vm->frame : saved_frame(root);
}

Frame *generator_link_chain(Vm *vm, Generator *root, Generator *last)
{
    return link_chain(vm, root, last);
}

static COLD Value throw_aborted(Vm *vm, const Generator *generator)
{
    Frame *resumer = vm->frame, *vacant = vm->stack.vacant;

    vm->stack.vacant = stack_top(vm);
    vm->frame = saved_frame(generator);
    throw_error(vm->cx, "ClosedGeneratorException", "Generator yielded from aborted, no return value available");
    vm->frame = resumer;
    vm->stack.vacant = vacant;
    return VALUE_NULL;
}

/* Ends a `yield from` of a generator that has finished, and returns its value. */
static Value collect_inner(Vm *vm, Generator *generator)
{
    Object *inner = generator->inner;
    Value result = vm_threw(vm) ? VALUE_NULL : value_dup(value_load(&generator_of(inner)->result));

    if (result.tag == KIND_UNINIT)
        result = throw_aborted(vm, generator);
    generator->inner = NULL;
    object_release(vm, inner);
    return result;
}

ALWAYS_INLINE bool yield_from_delegate(Vm *vm, Generator *generator)
{
    Value key, value;

    generator->running = NULL;
    generator->yielder.state = GENERATOR_RUNNING;
    bool has_more = !vm_threw(vm) && iterator_next(vm, &generator->delegate, &key, &value);
    if (has_more) {
        value_replace_take(vm->cx, &generator->yielder.value, value_load(&value));
        value_replace_take(vm->cx, &generator->yielder.key, value_load(&key));
    } else {
        iterator_end(vm, &generator->delegate);
    }
    generator->yielder.state = GENERATOR_SUSPENDED;
    return has_more;
}

static NOINLINE void resume_through_delegates(Vm *vm, Generator *root, Value sent)
{
    /* As on PHP, one that another delegator has started stays at its first value when it is first resumed by itself. */
    if (root->awaits_inner && root->inner && !vm_threw(vm) &&
        innermost(vm, root)->yielder.state == GENERATOR_SUSPENDED && !innermost(vm, root)->inner) {
        value_release(vm->cx, sent);
        return;
    }
    while (root->yielder.state != GENERATOR_FINISHED) {
        Generator *generator = innermost(vm, root);

        if (generator->yielder.state == GENERATOR_RUNNING) {
            throw_error(vm->cx, "Error", "Cannot resume an already running generator");
            break;
        }
        if (generator->inner || generator->delegate.kind != ITERATOR_ENDED) {
            link_chain(vm, root, generator);
            value_replace_take(vm->cx, &sent, generator->inner ? collect_inner(vm, generator) : VALUE_NULL);
            if (generator->delegate.kind != ITERATOR_ENDED && yield_from_delegate(vm, generator))
                return;
        }
        run_take(vm, generator, link_chain(vm, root, generator), sent);
        sent = VALUE_NULL;
        if (generator->yielder.state == GENERATOR_SUSPENDED && generator->delegate.kind == ITERATOR_ENDED &&
            innermost(vm, root)->yielder.state != GENERATOR_CREATED)
            return;
    }
    value_release(vm->cx, sent);
}

ALWAYS_INLINE bool is_at_own_yield(const Generator *generator)
{
    return generator->yielder.state == GENERATOR_SUSPENDED && !generator->inner &&
           generator->delegate.kind == ITERATOR_ENDED;
}

/* After the root's own frame has run. If that has begun a `yield from`, it goes on to the first element. */
ALWAYS_INLINE void follow_delegation(Vm *vm, Generator *root)
{
    if (LIKELY(!root->inner && root->delegate.kind == ITERATOR_ENDED))
        return;
    root->awaits_inner = false;
    if (!root->inner || innermost(vm, root)->yielder.state == GENERATOR_CREATED)
        resume_through_delegates(vm, root, VALUE_NULL);
    root->awaits_inner = false;
}

/* Takes `sent`, and runs on to the next yield. */
ALWAYS_INLINE void resume(Vm *vm, Generator *root, Value sent)
{
    root->has_advanced = root->yielder.state != GENERATOR_CREATED;
    if (UNLIKELY((const char *)__builtin_frame_address(0) < vm->cx->stack_floor) && !context_has_stack(vm->cx))
        return;
    if (LIKELY(is_at_own_yield(root))) {
        run_take(vm, root, vm->frame, sent);
        follow_delegation(vm, root);
        return;
    }
    resume_through_delegates(vm, root, sent);
    root->awaits_inner = false;
}

static NOINLINE void start(Vm *vm, Generator *root)
{
    resume(vm, root, VALUE_NULL);
}

/* Whether it delegates to a generator that has ended by an exception, under another delegator. */
static bool waits_in_vain(const Generator *generator)
{
    return generator->inner && generator_of(generator->inner)->result.tag == KIND_UNINIT;
}

ALWAYS_INLINE Generator *started(Vm *vm, const Object *object)
{
    Generator *generator = generator_of(object);

    if (UNLIKELY(generator->yielder.state == GENERATOR_CREATED))
        start(vm, generator);
    else if (UNLIKELY(generator->inner) && waits_in_vain(innermost(vm, generator)))
        resume_through_delegates(vm, generator, VALUE_NULL);
    return generator;
}

/* The generator that holds the current key and value, or NULL. */
ALWAYS_INLINE Generator *current(Vm *vm, Generator *root)
{
    if (root->yielder.state == GENERATOR_FINISHED)
        return NULL;
    Generator *generator = innermost(vm, root);
    /* Another delegator has run the inner one to its end; its last element stands until this one is resumed. */
    if (UNLIKELY(generator->inner))
        generator = generator_of(generator->inner);
    return generator->yielder.value.tag == KIND_UNINIT ? NULL : generator;
}

ALWAYS_INLINE Value current_value(Vm *vm, Generator *root)
{
    const Generator *generator = current(vm, root);
    return generator ? value_dup(value_deref(value_load(&generator->yielder.value))) : VALUE_NULL;
}

static void rewind_generator(Vm *vm, const Object *object)
{
    if (started(vm, object)->has_advanced)
        throw_error(vm->cx, "Exception", "Cannot rewind a generator that was already run");
}

void generator_begin_traversal(Vm *vm, Object *object, bool by_ref)
{
    const Generator *generator = generator_of(object);

    if (generator->yielder.state == GENERATOR_FINISHED)
        throw_error(vm->cx, "Exception", "Cannot traverse an already closed generator");
    else if (by_ref && !(saved_frame(generator)->function->info->flags & FUNC_RETURNS_REF))
        throw_error(vm->cx, "Exception",
                    "You can only iterate a generator by-reference if it declared that it yields by-reference");
    else
        rewind_generator(vm, object);
}

/* Unless it is the first time. */
ALWAYS_INLINE void move_on(Vm *vm, Iterator *iterator)
{
    if (LIKELY(iterator->position))
        resume(vm, generator_of(iterator->source.object), VALUE_NULL);
    else
        iterator->position = 1;
}

bool generator_next(Vm *vm, Iterator *iterator, Value *key, Value *value)
{
    move_on(vm, iterator);

    Generator *generator = vm_threw(vm) ? NULL : current(vm, generator_of(iterator->source.object));
    if (!generator || !value)
        return generator;
    value_store(value, value_dup(iterator->by_ref ? value_ref(place_box(vm->cx, &generator->yielder.value))
                                                  : value_deref(value_load(&generator->yielder.value))));
    if (key)
        value_store(key, value_dup(value_load(&generator->yielder.key)));
    return true;
}

static NOINLINE bool assign_element(Vm *vm, Iterator *iterator, Value *key_local, Value *value_local)
{
    const Generator *generator = vm_threw(vm) ? NULL : current(vm, generator_of(iterator->source.object));

    if (UNLIKELY(!generator))
        return iterator_run_out(vm, iterator);
    Value key = key_local ? value_dup(value_load(&generator->yielder.key)) : VALUE_NULL;
    return iterator_assign_take(vm, key_local, key, value_local,
                                value_dup(value_deref(value_load(&generator->yielder.value))));
}

static NOINLINE bool advance_slowly(Vm *vm, Iterator *iterator, Value *key_local, Value *value_local)
{
    move_on(vm, iterator);
    return assign_element(vm, iterator, key_local, value_local);
}

/* The common case is a generator that delegates to none, and elements and locals that need no counting. */
bool generator_advance(Vm *vm, Iterator *iterator, Value *key_local, Value *value_local)
{
    Generator *root = generator_of(iterator->source.object);

    if (UNLIKELY(!iterator->position || !is_at_own_yield(root) || !machine_code_has_stack(vm)))
        return advance_slowly(vm, iterator, key_local, value_local);
    root->has_advanced = true;
    run_take(vm, root, vm->frame, VALUE_NULL);
    if (UNLIKELY(!is_at_own_yield(root) || root->chain.count)) {
        follow_delegation(vm, root);
        return assign_element(vm, iterator, key_local, value_local);
    }
    Value key = value_load(&root->yielder.key), value = value_load(&root->yielder.value);
    if (((value.tag | value_local->tag | (key_local ? key.tag | key_local->tag : 0)) & COUNTED) || vm_threw(vm))
        return assign_element(vm, iterator, key_local, value_local);
    value_store(value_local, value);
    if (key_local)
        value_store(key_local, key);
    return true;
}

NATIVE_METHOD(Generator, rewind)
{
    rewind_generator(vm, native_this(args));
    return VALUE_NULL;
}

NATIVE_METHOD(Generator, valid)
{
    return value_bool(started(vm, native_this(args))->yielder.state != GENERATOR_FINISHED);
}

NATIVE_METHOD(Generator, current)
{
    return current_value(vm, started(vm, native_this(args)));
}

NATIVE_METHOD(Generator, key)
{
    const Generator *generator = current(vm, started(vm, native_this(args)));
    return generator ? value_dup(value_load(&generator->yielder.key)) : VALUE_NULL;
}

NATIVE_METHOD(Generator, next)
{
    Generator *generator = started(vm, native_this(args));

    if (!vm_threw(vm))
        resume(vm, generator, VALUE_NULL);
    return VALUE_NULL;
}

NATIVE_METHOD(Generator, send)
{
    Generator *generator = started(vm, native_this(args));

    if (!vm_threw(vm))
        resume(vm, generator, value_dup(value_load(&args[0])));
    return current_value(vm, generator);
}

NATIVE_METHOD(Generator, throw)
{
    Generator *generator = started(vm, native_this(args));

    throw_object_take(vm, object_dup(args[0].object));
    resume(vm, generator, VALUE_NULL);
    return current_value(vm, generator);
}

NATIVE_METHOD(Generator, getReturn)
{
    const Generator *generator = started(vm, native_this(args));

    if (generator->result.tag == KIND_UNINIT && !vm_threw(vm))
        throw_error(vm->cx, "Exception", "Cannot get return value of a generator that hasn't returned");
    return vm_threw(vm) ? VALUE_NULL : value_dup(generator->result);
}
