#include "runtime/vm/generator.h"

#include "runtime/loader/declarations.h"
#include "runtime/vm/backtrace.h"
#include "runtime/vm/errors.h"
#include "runtime/vm/interpreter.h"
#include "runtime/vm/iterate.h"
#include "runtime/vm/native.h"
#include "runtime/vm/stack.h"
#include "runtime/vm/unwind.h"

typedef enum GeneratorState {
    GENERATOR_FINISHED,
    GENERATOR_CREATED,
    GENERATOR_SUSPENDED,
    GENERATOR_RUNNING
} GeneratorState;

typedef struct Generator {
    Function *function;
    Frame *saved;   /* room for a whole frame; NULL once finished */
    Frame *running; /* where the frame is while it runs */
    GeneratorState state;
    bool has_advanced;                /* past its first yield */
    bool is_closing, has_run_finally; /* the second: since it began closing */
    bool awaits_inner; /* it has begun a `yield from` of a generator, and has not been resumed by itself since */
    Value key, value;
    Value result; /* KIND_UNINIT until it returns */
    int64_t largest_key;

    /* What `yield from` is waiting for: another generator, or anything else. */
    Object *inner;
    Iterator delegate;

    /* The generators below this one as of its last resumption, outermost first, so that finding the innermost takes
     * constant time. They finish innermost first, so those that have not are always a valid start of the chain. */
    struct {
        Object **items;
        uint32_t count, capacity;
    } chain;
    const struct Generator *driver; /* whose chain the `caller` of the saved frame follows */
} Generator;

static Generator *generator_of(const Object *object)
{
    return OBJECT_DATA(Generator, object);
}

enum {
    /* Frames are moved in whole chunks. The stack has slack for that, and a saved frame is rounded up. */
    CHUNK = 4 * sizeof(Value)
};

static uint32_t frame_size(const Generator *generator)
{
    return (uint32_t)align_up(generator->function->code->layout.starts[AREA_COUNT], CHUNK);
}

ALWAYS_INLINE void move_frame(Frame *to, const Frame *from, uint32_t size)
{
    uint32_t moved = 0;

    do {
        memcpy((char *)to + moved, (const char *)from + moved, CHUNK);
        /* Left to itself, the compiler calls the library. */
        __asm__("" : "+r"(moved));
    } while ((moved += CHUNK) < size);
    if (UNLIKELY(from->flags & FRAME_VARIABLES) && frame_extras(to)->variables->frame == from)
        frame_extras(to)->variables->frame = to;
}

ALWAYS_INLINE void suspend(Generator *generator, Frame *frame, const Step *step, GeneratorState state)
{
    frame->position = step_position(step);
    move_frame(generator->saved, frame, step->base);
    generator->state = state;
}

Value generator_create(Vm *vm, Frame *frame, const Step *step)
{
    Object *object = object_new_unchecked(vm, known_class(vm, KNOWN_Generator), 0);
    Generator *generator = generator_of(object);
    Value *closure = frame_closure(frame) ? frame_cell(frame, code_closure_offset(frame->function->code)) : NULL;

    /* The frame outlives what it has borrowed from its caller. */
    if (frame->self.tag == KIND_OBJECT)
        frame->self = value_dup(value_object(frame->self.object));
    if (closure && closure->tag == KIND_OBJECT)
        *closure = value_dup(value_object(closure->object));
    frame_extras(frame)->generator = object;

    generator->function = frame->function;
    generator->largest_key = -1;
    generator->saved = heap_alloc(&vm->cx->heap, frame_size(generator));
    suspend(generator, frame, step, GENERATOR_CREATED);
    generator->saved->flags = (frame->flags & ~(uint32_t)FRAME_KEEPS_REF) | FRAME_ENTRY | FRAME_GENERATOR;
    vm->frame = frame->caller;
    return value_object(object);
}

bool generator_yield_take(Vm *vm, Frame *frame, Value key, Value value)
{
    const Step *step = position_step(frame->position);
    Generator *generator = generator_of(frame_extras(frame)->generator);

    if (UNLIKELY(generator->is_closing))
        throw_error(vm->cx, "Error", "Cannot yield from finally in a force-closed generator");
    if (key.tag == KIND_UNINIT)
        key = value_int((int64_t)((uint64_t)generator->largest_key + 1));
    if (key.tag == KIND_INT && key.integer > generator->largest_key)
        generator->largest_key = key.integer;
    value_replace_take(vm->cx, &generator->value, value);
    value_replace_take(vm->cx, &generator->key, key);
    if (vm_threw(vm))
        return false;
    suspend(generator, frame, step, GENERATOR_SUSPENDED);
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

static NOINLINE Generator *follow_chain(Vm *vm, Generator *root)
{
    while (root->chain.count && chain_at(root, root->chain.count)->state == GENERATOR_FINISHED)
        object_release(vm, root->chain.items[--root->chain.count]);

    Generator *last = chain_at(root, root->chain.count);
    while (last->inner && generator_of(last->inner)->state != GENERATOR_FINISHED) {
        chain_push(vm, root, last->inner);
        last = generator_of(last->inner);
        last->driver = NULL;
    }
    return last;
}

/* The generator that runs next when `root` is resumed. */
ALWAYS_INLINE Generator *innermost(Vm *vm, Generator *root)
{
    return LIKELY(!root->inner && !root->chain.count) ? root : follow_chain(vm, root);
}

static bool delegate_to_generator(Vm *vm, Generator *generator, Object *inner, Value *result)
{
    Generator *other = generator_of(inner);

    if (other->result.tag != KIND_UNINIT)
        *result = value_dup(other->result);
    else if (other->state == GENERATOR_FINISHED)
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
    } else if (generator->is_closing) {
        throw_error(vm->cx, "Error", "Cannot use \"yield from\" in a force-closed generator");
    } else if (class == vm->known_classes[KNOWN_Generator]) {
        waits = delegate_to_generator(vm, generator, source.object, frame_cell(frame, step->base));
    } else if (value_kind(source) == KIND_ARRAY || (class && (class->traits & IS_TRAVERSABLE))) {
        iterator_start(vm, &generator->delegate, source, false);
        waits = !vm_threw(vm);
    } else {
        throw_error(vm->cx, "Error", "Can use \"yield from\" only with arrays and Traversables");
    }
    value_release(vm->cx, source);
    if (waits)
        suspend(generator, frame, step, GENERATOR_SUSPENDED);
    return waits;
}

static void finish(Vm *vm, Generator *generator)
{
    generator->state = GENERATOR_FINISHED;
    heap_free(&vm->cx->heap, generator->saved, frame_size(generator));
    generator->saved = NULL;
}

/* Runs the frame until it yields or ends. It gets `sent`, or the pending exception if there is one. */
ALWAYS_INLINE void run_take(Vm *vm, Generator *generator, Frame *caller, Value sent)
{
    Frame *resumer = vm->frame, *frame = stack_top(vm);
    const Step *step = position_step(generator->saved->position);

    stack_reserve(vm, frame_cell(frame, frame_size(generator)));
    move_frame(frame, generator->saved, step->base);
    frame->caller = caller;
    value_store(frame_cell(frame, step->base), sent);
    generator->running = frame;
    generator->state = GENERATOR_RUNNING;

    Value result = run_frame_at(vm, frame, vm_threw(vm) ? NULL : step[1].op);
    vm->frame = resumer;
    if (generator->state == GENERATOR_RUNNING) {
        generator->result = vm_threw(vm) ? VALUE_UNINIT : result;
        finish(vm, generator);
    }
}

/* Traces show the delegating generators as the callers of the one that runs. */
static Frame *link_chain(Vm *vm, Generator *root)
{
    for (uint32_t depth = root->chain.count; depth && chain_at(root, depth)->driver != root; depth--) {
        chain_at(root, depth)->driver = root;
        chain_at(root, depth)->saved->caller = chain_at(root, depth - 1)->saved;
    }
    root->driver = NULL;
    root->saved->caller = vm->frame;
    return root->chain.count ? chain_at(root, root->chain.count - 1)->saved : vm->frame;
}

/* Ends a `yield from` of a generator that has finished, and returns its value. */
static Value collect_inner(Vm *vm, Generator *generator)
{
    Object *inner = generator->inner;
    Value result = vm_threw(vm) ? VALUE_NULL : value_dup(generator_of(inner)->result);

    if (result.tag == KIND_UNINIT) {
        Frame *resumer = vm->frame;
        vm->frame = generator->saved;
        result = throw_error(vm->cx, "ClosedGeneratorException",
                             "Generator yielded from aborted, no return value available");
        vm->frame = resumer;
    }
    generator->inner = NULL;
    object_release(vm, inner);
    return result;
}

static bool yield_from_delegate(Vm *vm, Generator *generator)
{
    Value key, value;

    generator->running = generator->saved;
    generator->state = GENERATOR_RUNNING;
    bool has_more = !vm_threw(vm) && iterator_next(vm, &generator->delegate, &key, &value);
    if (has_more) {
        value_replace_take(vm->cx, &generator->value, value);
        value_replace_take(vm->cx, &generator->key, key);
    } else {
        iterator_end(vm, &generator->delegate);
    }
    generator->state = GENERATOR_SUSPENDED;
    return has_more;
}

static NOINLINE void resume_through_delegates(Vm *vm, Generator *root, Value sent)
{
    /* As on PHP, one that another delegator has started stays at its first value when it is first resumed by itself. */
    if (root->awaits_inner && root->inner && !vm_threw(vm) && innermost(vm, root)->state == GENERATOR_SUSPENDED &&
        !innermost(vm, root)->inner) {
        value_release(vm->cx, sent);
        return;
    }
    while (root->state != GENERATOR_FINISHED) {
        Generator *generator = innermost(vm, root);

        if (generator->state == GENERATOR_RUNNING) {
            throw_error(vm->cx, "Error", "Cannot resume an already running generator");
            break;
        }
        if (generator->inner || generator->delegate.kind != ITERATOR_ENDED) {
            link_chain(vm, root);
            value_replace_take(vm->cx, &sent, generator->inner ? collect_inner(vm, generator) : VALUE_NULL);
            if (generator->delegate.kind != ITERATOR_ENDED && yield_from_delegate(vm, generator))
                return;
        }
        run_take(vm, generator, link_chain(vm, root), sent);
        sent = VALUE_NULL;
        if (generator->state == GENERATOR_SUSPENDED && generator->delegate.kind == ITERATOR_ENDED &&
            innermost(vm, root)->state != GENERATOR_CREATED)
            return;
    }
    value_release(vm->cx, sent);
}

/* Takes `sent`, and runs on to the next yield. */
ALWAYS_INLINE void resume(Vm *vm, Generator *root, Value sent)
{
    root->has_advanced = root->state != GENERATOR_CREATED;
    if (UNLIKELY((const char *)__builtin_frame_address(0) < vm->cx->stack_floor) && !context_has_stack(vm->cx))
        return;
    if (LIKELY(root->state == GENERATOR_SUSPENDED && !root->inner && root->delegate.kind == ITERATOR_ENDED)) {
        run_take(vm, root, vm->frame, sent);
        if (LIKELY(!root->inner && root->delegate.kind == ITERATOR_ENDED))
            return;
        root->awaits_inner = false;
        if (root->inner && innermost(vm, root)->state != GENERATOR_CREATED)
            return;
        sent = VALUE_NULL;
    }
    resume_through_delegates(vm, root, sent);
    root->awaits_inner = false;
}

/* Whether it delegates to a generator that has ended by an exception, under another delegator. */
static bool waits_in_vain(const Generator *generator)
{
    return generator->inner && generator_of(generator->inner)->result.tag == KIND_UNINIT;
}

static Generator *started(Vm *vm, const Object *object)
{
    Generator *generator = generator_of(object);

    if (UNLIKELY(generator->state == GENERATOR_CREATED))
        resume(vm, generator, VALUE_NULL);
    else if (UNLIKELY(generator->inner) && waits_in_vain(innermost(vm, generator)))
        resume_through_delegates(vm, generator, VALUE_NULL);
    return generator;
}

/* The generator that holds the current key and value, or NULL. */
ALWAYS_INLINE Generator *current(Vm *vm, Generator *root)
{
    if (root->state == GENERATOR_FINISHED)
        return NULL;
    Generator *generator = innermost(vm, root);
    /* Another delegator has run the inner one to its end; its last element stands until this one is resumed. */
    if (UNLIKELY(generator->inner))
        generator = generator_of(generator->inner);
    return generator->value.tag == KIND_UNINIT ? NULL : generator;
}

static Value current_value(Vm *vm, Generator *root)
{
    const Generator *generator = current(vm, root);
    return generator ? value_dup(value_deref(value_load(&generator->value))) : VALUE_NULL;
}

static void rewind_generator(Vm *vm, const Object *object)
{
    if (started(vm, object)->has_advanced)
        throw_error(vm->cx, "Exception", "Cannot rewind a generator that was already run");
}

void generator_begin_traversal(Vm *vm, Object *object, bool by_ref)
{
    const Generator *generator = generator_of(object);

    if (generator->state == GENERATOR_FINISHED)
        throw_error(vm->cx, "Exception", "Cannot traverse an already closed generator");
    else if (by_ref && !(generator->function->info->flags & FUNC_RETURNS_REF))
        throw_error(vm->cx, "Exception",
                    "You can only iterate a generator by-reference if it declared that it yields by-reference");
    else
        rewind_generator(vm, object);
}

bool generator_traverse(Vm *vm, Object *object, bool advance, bool by_ref, Value *key, Value *value)
{
    if (advance)
        resume(vm, generator_of(object), VALUE_NULL);

    Generator *generator = vm_threw(vm) ? NULL : current(vm, generator_of(object));
    if (!generator || !value)
        return generator;
    value_store(value, value_dup(by_ref ? value_ref(place_box(vm->cx, &generator->value))
                                        : value_deref(value_load(&generator->value))));
    if (key)
        value_store(key, value_dup(value_load(&generator->key)));
    return true;
}

void generator_note_finally(const Frame *frame)
{
    generator_of(frame_extras(frame)->generator)->has_run_finally = true;
}

bool generator_rethrows_when_closing(const Frame *frame)
{
    const Generator *generator = generator_of(frame_extras(frame)->generator);
    return generator->is_closing && generator->has_run_finally;
}

Frame *generator_frame(const Object *object)
{
    const Generator *generator = generator_of(object);
    return generator->state == GENERATOR_RUNNING ? generator->running : generator->saved;
}

Object *generator_innermost(Vm *vm, Object *object)
{
    Generator *root = generator_of(object);
    return innermost(vm, root) == root ? object : root->chain.items[root->chain.count - 1];
}

Function *generator_function(const Object *object)
{
    return generator_of(object)->function;
}

Array *generator_backtrace(Vm *vm, Object *object, uint32_t options)
{
    Generator *root = generator_of(object);
    Frame *frame = generator_frame(generator_innermost(vm, object));

    /* One that is running has been linked already. */
    if (chain_at(root, root->chain.count)->state != GENERATOR_RUNNING)
        link_chain(vm, root);

    Frame *outermost = generator_frame(object), *resumer = outermost->caller;
    outermost->caller = NULL;
    Array *trace = backtrace_capture(vm, frame, options, 0);
    outermost->caller = resumer;
    return trace;
}

NATIVE_METHOD(Generator, rewind)
{
    rewind_generator(vm, native_this(args));
    return VALUE_NULL;
}

NATIVE_METHOD(Generator, valid)
{
    return value_bool(started(vm, native_this(args))->state != GENERATOR_FINISHED);
}

NATIVE_METHOD(Generator, current)
{
    return current_value(vm, started(vm, native_this(args)));
}

NATIVE_METHOD(Generator, key)
{
    const Generator *generator = current(vm, started(vm, native_this(args)));
    return generator ? value_dup(generator->key) : VALUE_NULL;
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
        resume(vm, generator, value_dup(args[0]));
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

NATIVE_METHOD(Generator, __debugInfo)
{
    Array *info = array_new_map(vm->cx, 1);
    const Function *function = generator_of(native_this(args))->function;
    StringBuilder name = {.cx = vm->cx};

    /* Unlike a message, this has the whole name of an anonymous class. */
    if (function->scope) {
        builder_append_string(&name, function->scope->name);
        builder_append(&name, SLICE("::"));
    }
    builder_append_string(&name, function->name);
    array_set_field_take(vm->cx, info, "function", value_string(builder_finish(&name)));
    return value_array(info);
}

static void drop_delegates(Vm *vm, Generator *generator)
{
    Object *inner = generator->inner;

    while (generator->chain.count)
        object_release(vm, generator->chain.items[--generator->chain.count]);
    generator->inner = NULL;
    if (inner)
        object_release(vm, inner);
    iterator_end(vm, &generator->delegate);
}

/* Unwinds a suspended frame, which runs its finally blocks. */
static void destruct_generator(Vm *vm, Object *object)
{
    Generator *generator = generator_of(object);

    if (generator->state != GENERATOR_SUSPENDED && generator->state != GENERATOR_CREATED)
        return;
    /* It is part of a fiber that is suspended, and ends with that. */
    if (innermost(vm, generator)->state == GENERATOR_RUNNING)
        return;
    drop_delegates(vm, generator);

    Object *pending = vm_take_exception(vm);
    generator->is_closing = true;
    generator->has_run_finally = false;
    throw_unwinding(vm, UNWINDING_DISCARD);
    run_take(vm, generator, vm->frame, VALUE_NULL);

    Object *thrown = vm_take_exception(vm);
    vm->cx->exception = pending;
    if (thrown && exception_unwinding(vm, thrown) == UNWINDING_DISCARD)
        object_release(vm, thrown);
    else if (thrown)
        throw_object_take(vm, thrown);
}

static void visit_generator(Object *object, ValueVisitor *visit, void *context)
{
    const Generator *generator = generator_of(object);

    visit(context, generator->key);
    visit(context, generator->value);
    visit(context, generator->result);
    visit(context, generator->delegate.source);
    if (generator->inner)
        visit(context, value_object(generator->inner));
    for (uint32_t i = 0; i < generator->chain.count; i++)
        visit(context, value_object(generator->chain.items[i]));
    if (generator->state == GENERATOR_SUSPENDED || generator->state == GENERATOR_CREATED)
        frame_visit(generator->saved, visit, context);
}

static void free_generator(Vm *vm, Object *object)
{
    Generator *generator = generator_of(object);

    if (generator->state == GENERATOR_SUSPENDED || generator->state == GENERATOR_CREATED) {
        generator->state = GENERATOR_FINISHED;
        frame_visit(generator->saved, release_visited_value, vm);
    }
    if (generator->saved)
        finish(vm, generator);
    drop_delegates(vm, generator);
    if (generator->chain.capacity)
        heap_free(&vm->cx->heap, generator->chain.items, generator->chain.capacity * sizeof(Object *));
    generator->chain.capacity = 0;
    value_replace_take(vm->cx, &generator->value, VALUE_UNINIT);
    value_replace_take(vm->cx, &generator->key, VALUE_UNINIT);
    value_replace_take(vm->cx, &generator->result, VALUE_UNINIT);
}

NATIVE_CLASS(Generator) = {
    .size = sizeof(Generator),
    .refusal = "The \"Generator\" class is reserved for internal use and cannot be manually instantiated",
    .destruct = destruct_generator,
    .free = free_generator,
    .visit = visit_generator};
