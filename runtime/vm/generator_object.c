/* runtime/vm/generator_object.c: making, inspecting and ending generators. */
#include "runtime/loader/declarations.h"
#include "runtime/vm/backtrace.h"
#include "runtime/vm/errors.h"
#include "runtime/vm/generator_state.h"
#include "runtime/vm/native.h"
#include "runtime/vm/unwind.h"

static Object *allocate(Vm *vm, uint32_t frame_bytes)
{
    Class *class = known_class(vm, KNOWN_Generator);
    SizeClass size_class = heap_class(sizeof(Generator) + sizeof(Object) + frame_bytes);
    Generator *generator = heap_alloc_class(&vm->cx->heap, size_class);

    /* Field by field, as clearing it whole takes far longer. */
    generator->has_advanced = generator->has_run_finally = generator->awaits_inner = generator->yielder.is_closing =
        false;
    generator->result.tag = generator->yielder.key.tag = generator->yielder.value.tag = generator->delegate.source.tag =
        KIND_UNINIT;
    generator->inner = NULL;
    generator->delegate.kind = ITERATOR_ENDED;
    generator->chain.items = NULL;
    generator->chain.count = generator->chain.capacity = 0;
    generator->driver = NULL;
    generator->yielder.largest_key = -1;
    generator->yielder.state = GENERATOR_CREATED;
    object_register(vm, generator_object(generator), class, size_class);
    return generator_object(generator);
}

Value generator_create(Vm *vm, Frame *frame, const Step *step)
{
    Code *code = frame->function->code;
    uint32_t frame_bytes = (uint32_t)align_up(code->layout.starts[AREA_COUNT], FRAME_CHUNK);
    Object *object = allocate(vm, frame_bytes);
    Generator *generator = generator_of(object);
    Frame *saved = saved_frame(generator);

    code->generators++;
    generator->holds_code = true;
    generator->stack_bytes = code->body->fpi.count ? frame_bytes : 0;
    move_frame(saved, frame, step->base);
    saved->position = step_position(step);
    saved->flags = (frame->flags & ~(uint32_t)FRAME_KEEPS_REF) | FRAME_ENTRY | FRAME_GENERATOR;
    frame_extras(saved)->generator = object;

    /* The frame outlives what it has borrowed from its caller. */
    Value *closure = frame->function->info->flags & FUNC_CLOSURE ? frame_cell(saved, code_closure_offset(code)) : NULL;
    if (saved->self.tag == KIND_OBJECT)
        value_store(&saved->self, value_dup(value_object(saved->self.object)));
    if (closure && closure->tag == KIND_OBJECT)
        value_store(closure, value_dup(value_object(closure->object)));
    vm->frame = frame->caller;
    return value_object(object);
}

void generator_note_finally(const Frame *frame)
{
    generator_of(frame_extras(frame)->generator)->has_run_finally = true;
}

bool generator_rethrows_when_closing(const Frame *frame)
{
    const Generator *generator = generator_of(frame_extras(frame)->generator);
    return generator->yielder.is_closing && generator->has_run_finally;
}

Frame *generator_frame(const Object *object)
{
    const Generator *generator = generator_of(object);

    if (generator->yielder.state == GENERATOR_FINISHED)
        return NULL;
    return generator->yielder.state == GENERATOR_RUNNING && generator->running ? generator->running
                                                                               : saved_frame(generator);
}

Object *generator_innermost(Vm *vm, Object *object)
{
    return generator_object(innermost(vm, generator_of(object)));
}

Function *generator_function(const Object *object)
{
    return saved_frame(generator_of(object))->function;
}

Array *generator_backtrace(Vm *vm, Object *object, uint32_t options)
{
    Generator *root = generator_of(object), *last = innermost(vm, root);
    Frame *frame = generator_frame(generator_object(last));

    /* One that is running has been linked already. */
    if (last->yielder.state != GENERATOR_RUNNING)
        generator_link_chain(vm, root, last);

    Frame *outermost = generator_frame(object), *resumer = outermost->caller;
    outermost->caller = NULL;
    Array *trace = backtrace_capture(vm, frame, options, 0);
    outermost->caller = resumer;
    return trace;
}

NATIVE_METHOD(Generator, __debugInfo)
{
    Array *info = array_new_map(vm->cx, 1);
    const Function *function = generator_function(native_this(args));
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

ALWAYS_INLINE void drop_delegates(Vm *vm, Generator *generator)
{
    Object *inner = generator->inner;

    while (generator->chain.count)
        object_release(vm, generator->chain.items[--generator->chain.count]);
    generator->inner = NULL;
    if (inner)
        object_release(vm, inner);
    if (generator->delegate.kind != ITERATOR_ENDED)
        iterator_end(vm, &generator->delegate);
}

/* Unwinds a suspended frame, which runs its finally blocks. */
static void destruct_generator(Vm *vm, Object *object)
{
    Generator *generator = generator_of(object);

    if (generator->yielder.state != GENERATOR_SUSPENDED && generator->yielder.state != GENERATOR_CREATED)
        return;
    /* It is part of a fiber that is suspended, and ends with that. */
    if (innermost(vm, generator)->yielder.state == GENERATOR_RUNNING)
        return;
    drop_delegates(vm, generator);

    Object *pending = vm_take_exception(vm);
    generator->yielder.is_closing = true;
    generator->has_run_finally = false;
    throw_unwinding(vm, UNWINDING_DISCARD);
    generator_unwind(vm, generator);

    Object *thrown = vm_take_exception(vm);
    vm->cx->exception = pending;
    if (thrown && exception_unwinding(vm, thrown) == UNWINDING_DISCARD)
        object_release(vm, thrown);
    else if (thrown)
        throw_object_take(vm, thrown);
}

/* It counts as running while the iterator of its `yield from` does, but its frame is at rest. */
static bool waits_for_iterator(const Generator *generator)
{
    return generator->yielder.state == GENERATOR_RUNNING && !generator->running;
}

static void visit_generator(Object *object, ValueVisitor *visit, void *context)
{
    const Generator *generator = generator_of(object);

    visit(context, generator->yielder.key);
    visit(context, generator->yielder.value);
    visit(context, generator->result);
    visit(context, generator->delegate.source);
    if (generator->inner)
        visit(context, value_object(generator->inner));
    for (uint32_t i = 0; i < generator->chain.count; i++)
        visit(context, value_object(generator->chain.items[i]));
    if (generator->yielder.state == GENERATOR_SUSPENDED || generator->yielder.state == GENERATOR_CREATED ||
        waits_for_iterator(generator))
        frame_visit(saved_frame(generator), visit, context);
}

static void free_generator(Vm *vm, Object *object)
{
    Generator *generator = generator_of(object);

    if (generator->yielder.state == GENERATOR_SUSPENDED || generator->yielder.state == GENERATOR_CREATED) {
        generator->yielder.state = GENERATOR_FINISHED;
        frame_visit(saved_frame(generator), release_visited_value, vm);
    }
    generator->yielder.state = GENERATOR_FINISHED;
    if (generator->holds_code)
        saved_frame(generator)->function->code->generators--;
    generator->holds_code = false;
    drop_delegates(vm, generator);
    if (generator->chain.capacity)
        heap_free(&vm->cx->heap, generator->chain.items, generator->chain.capacity * sizeof(Object *));
    generator->chain.capacity = 0;
    value_replace_take(vm->cx, &generator->yielder.value, VALUE_UNINIT);
    value_replace_take(vm->cx, &generator->yielder.key, VALUE_UNINIT);
    value_replace_take(vm->cx, &generator->result, VALUE_UNINIT);
}

NATIVE_CLASS(Generator) = {
    .size = sizeof(Generator),
    .refusal = "The \"Generator\" class is reserved for internal use and cannot be manually instantiated",
    .destruct = destruct_generator,
    .free = free_generator,
    .visit = visit_generator};
