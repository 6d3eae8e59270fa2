#include "runtime/vm/fiber.h"

#include "runtime/loader/declarations.h"
#include "runtime/vm/backtrace.h"
#include "runtime/vm/callable.h"
#include "runtime/vm/coroutine.h"
#include "runtime/vm/errors.h"
#include "runtime/vm/fiber_memory.h"
#include "runtime/vm/native.h"
#include "runtime/vm/settings.h"
#include "runtime/vm/unwind.h"

enum {
    FIRST_ROOM = 4096
};

typedef enum FiberState {
    FIBER_NEW,
    FIBER_SUSPENDED,
    FIBER_RUNNING, /* or waiting for one that it has resumed */
    FIBER_RETURNED,
    FIBER_THREW,
    FIBER_ABANDONED /* by a fatal error */
} FiberState;

/* The part of the Vm that each fiber, and the main program, has its own of. */
typedef struct Strand {
    Object *fiber;
    Frame *frame;
    Stack stack;
    const char *stack_floor;
    jmp_buf *fatal_exit;
    int error_reporting;
    bool destroy_puts_off;
} Strand;

typedef struct Fiber {
    FiberState state;
    bool is_closing;
    Strand other; /* its own while it is suspended, and its resumer's while it runs */
    Coroutine coroutine;
    FiberMemory *memory;
    Callable callable;
    Value callback;
    const Value *arguments; /* those of Fiber::start, or NULL */
    Value passed;           /* from one side to the other */
    Value result;
} Fiber;

static Fiber *fiber_of(const Object *object)
{
    return OBJECT_DATA(Fiber, object);
}

static Frame *first_frame(const Fiber *fiber)
{
    return (Frame *)fiber->memory->frames.start;
}

static Value throw_fiber_error(Vm *vm, const char *message)
{
    return throw_error(vm->cx, "FiberError", "%s", message);
}

/* Switching */

ALWAYS_INLINE void swap_strands(Vm *vm, Strand *other)
{
    Strand own = {vm->fiber,
                  vm->frame,
                  vm->stack,
                  vm->cx->stack_floor,
                  vm->fatal_exit,
                  vm->error_reporting,
                  vm->cx->destroy_puts_off};

    vm->fiber = other->fiber;
    vm->has_run_fibers = true;
    vm->frame = other->frame;
    vm->stack = other->stack;
    vm->cx->stack_floor = other->stack_floor;
    vm->fatal_exit = other->fatal_exit;
    vm->error_reporting = other->error_reporting;
    vm->cx->destroy_puts_off = other->destroy_puts_off;
    *other = own;
}

ALWAYS_INLINE Value take_passed(Fiber *fiber)
{
    Value passed = value_load(&fiber->passed);

    value_store(&fiber->passed, VALUE_NULL);
    return passed;
}

static NOINLINE void bury(Vm *vm, Fiber *fiber)
{
    /* A fatal error leaves the memory alone, as generators may still point into it. */
    if (fiber->state == FIBER_ABANDONED)
        vm_abandon(vm);
    fiber_memory_release(vm, fiber->memory, &fiber->other.stack);
    fiber->memory = NULL;
}

/* Runs it until it suspends or ends. The caller keeps it alive. */
ALWAYS_INLINE Value resume_take(Vm *vm, Fiber *fiber, Value sent)
{
    first_frame(fiber)->caller = vm->frame;
    value_store(&fiber->passed, sent);
    fiber->state = FIBER_RUNNING;
    swap_strands(vm, &fiber->other);
    coroutine_resume(&fiber->coroutine);
    swap_strands(vm, &fiber->other);
    if (UNLIKELY(fiber->state != FIBER_SUSPENDED))
        bury(vm, fiber);
    return take_passed(fiber);
}

/* On the fiber's own stack */

static void drop_callback(Vm *vm, Fiber *fiber)
{
    value_replace_take(vm->cx, &fiber->callable.self, VALUE_UNINIT);
    value_replace_take(vm->cx, &fiber->callback, VALUE_UNINIT);
}

static void call_callback(Vm *vm, void *context)
{
    Fiber *fiber = context;
    const Value *args = fiber->arguments;

    fiber->result = vm_call_with_array(vm, &fiber->callable, args, args ? native_argc(args) : 0,
                                       args ? native_named_extras(args) : NULL);
    drop_callback(vm, fiber);
}

NATIVE_METHOD(Fiber, run)
{
    Fiber *fiber = fiber_of(vm->fiber);

    native_frame(args)->flags |= FRAME_UNTRACED;
    if (!vm_protect(vm, call_callback, fiber))
        fiber->state = FIBER_ABANDONED;
    return VALUE_NULL;
}

static void fiber_body(void *context)
{
    Vm *vm = context;
    Fiber *fiber = fiber_of(vm->fiber);
    Class *class = vm->fiber->class;

    vm_call_function(vm, class_find_method(class, SLICE("run")), value_class(class), NULL, 0);
    if (fiber->state == FIBER_ABANDONED)
        return;
    if (vm_threw(vm) && exception_unwinding(vm, vm->cx->exception) == UNWINDING_DISCARD)
        object_release(vm, vm_take_exception(vm));
    fiber->state = vm_threw(vm) ? FIBER_THREW : FIBER_RETURNED;
}

static Value start(Vm *vm, Object *object, const Value *arguments)
{
    Fiber *fiber = fiber_of(object);
    FiberMemory *memory = fiber_memory_acquire(vm);

    if (!memory)
        return VALUE_NULL;
    fiber->memory = memory;
    fiber->arguments = arguments;
    /* The @ operator does not reach into it. */
    int level = setting_peek(vm, "error_reporting") ? (int)setting_int(vm, "error_reporting") : E_ALL;
    fiber->other = (Strand){object, vm->frame, memory->frames, memory->c_floor, NULL, level, false};
    /* Nothing could report a lack of memory before the first frame runs, so that one's room is not checked. */
    fiber->other.stack.limit += FIRST_ROOM;
    vm->cx->heap.used += FIRST_ROOM;
    coroutine_init(&fiber->coroutine, memory->c_stack, memory->c_stack_size, fiber_body, vm);
    return resume_take(vm, fiber, VALUE_NULL);
}

/* For the rest of the runtime */

void fiber_run_aside(Vm *vm, Function *function, Object **fiber)
{
    Object *object = *fiber = object_new_unchecked(vm, builtin_class(vm, "Fiber"), 0);
    Object *pending = vm_take_exception(vm);

    fiber_of(object)->callable = (Callable){function, VALUE_UNINIT};
    value_release(vm->cx, start(vm, object, NULL));
    *fiber = NULL;

    Object *thrown = vm_take_exception(vm);
    vm->cx->exception = pending;
    if (thrown)
        throw_object_take(vm, thrown);
    object_release(vm, object);
}

Frame *fiber_frame(Vm *vm, const Object *object)
{
    const Fiber *fiber = fiber_of(object);

    if (fiber->state != FIBER_RUNNING)
        return fiber->state == FIBER_SUSPENDED ? fiber->other.frame : NULL;

    Frame *frame = vm->frame;
    for (const Object *inner = vm->fiber; inner != object; inner = fiber_of(inner)->other.fiber)
        frame = fiber_of(inner)->other.frame;
    return frame;
}

Array *fiber_backtrace(Vm *vm, const Object *object, uint32_t options)
{
    Frame *first = first_frame(fiber_of(object)), *resumer = first->caller;

    first->caller = NULL;
    Array *trace = backtrace_capture(vm, fiber_frame(vm, object), options, 0);
    first->caller = resumer;
    return trace;
}

Value fiber_callback_peek(const Object *object)
{
    return fiber_of(object)->state > FIBER_RUNNING ? VALUE_UNINIT : fiber_of(object)->callback;
}

/* The class's behaviour */

/* Unwinds a suspended fiber, which runs its finally blocks. */
static void destruct_fiber(Vm *vm, Object *object)
{
    Fiber *fiber = fiber_of(object);

    if (fiber->state != FIBER_SUSPENDED)
        return;
    fiber->is_closing = true;
    throw_unwinding(vm, UNWINDING_DISCARD);
    resume_take(vm, fiber, VALUE_NULL);
}

static void free_fiber(Vm *vm, Object *object)
{
    drop_callback(vm, fiber_of(object));
    value_replace_take(vm->cx, &fiber_of(object)->result, VALUE_NULL);
}

/* Only a frame that is in an ordinary call is just as its bytecode describes it. Leaving one out is safe: what it holds
 * then counts as held from outside. */
static bool is_at_rest(const Frame *frame, const Frame *callee)
{
    const Step *step = frame_step(frame);

    return step && frame_instruction(frame)->op == OP_Call && !(frame->function->info->flags & FUNC_PSEUDOMAIN) &&
           (const Value *)callee == frame_cell(frame, step->base);
}

static void visit_frames(const Fiber *fiber, ValueVisitor *visit, void *context)
{
    for (const Frame *frame = fiber->other.frame, *callee = NULL; frame; callee = frame, frame = frame->caller) {
        if (frame->flags & FRAME_LEAVING)
            continue;
        if (frame->function->native) {
            visit(context, frame->self);
            for (uint32_t i = 0; i < frame->argc; i++)
                visit(context, frame->cells[i].tag == TAG_OBJECT ? frame->cells[i] : VALUE_NULL);
        } else if (is_at_rest(frame, callee)) {
            frame_visit(frame, visit, context);
        }
    }
}

static void visit_fiber(Object *object, ValueVisitor *visit, void *context)
{
    const Fiber *fiber = fiber_of(object);

    visit(context, fiber->callable.self);
    visit(context, fiber->callback);
    visit(context, fiber->result);
    /* One that will not be unwound never releases its frames. */
    if (fiber->state == FIBER_SUSPENDED && !(object->flags & OBJECT_DESTRUCTED))
        visit_frames(fiber, visit, context);
}

NATIVE_CLASS(Fiber) = {.size = sizeof(Fiber), .destruct = destruct_fiber, .free = free_fiber, .visit = visit_fiber};

/* Methods */

NATIVE_METHOD(Fiber, __construct)
{
    Fiber *fiber = fiber_of(native_this(args));
    Callable callable;

    if (!callable_from_argument(vm, args, 0, &callable))
        return VALUE_NULL;
    if (fiber->callable.function) {
        callable_release(vm, &callable);
        return throw_fiber_error(vm, "Cannot call constructor twice");
    }
    fiber->callable = callable;
    fiber->callback = value_dup(args[0]);
    return VALUE_NULL;
}

NATIVE_METHOD(Fiber, start)
{
    if (fiber_of(native_this(args))->state != FIBER_NEW)
        return throw_fiber_error(vm, "Cannot start a fiber that has already been started");
    return start(vm, native_this(args), args);
}

NATIVE_METHOD(Fiber, resume)
{
    Fiber *fiber = fiber_of(native_this(args));

    if (fiber->state != FIBER_SUSPENDED)
        return throw_fiber_error(vm, "Cannot resume a fiber that is not suspended");
    return resume_take(vm, fiber, value_dup(args[0]));
}

NATIVE_METHOD(Fiber, throw)
{
    Fiber *fiber = fiber_of(native_this(args));

    if (fiber->state != FIBER_SUSPENDED)
        return throw_fiber_error(vm, "Cannot resume a fiber that is not suspended");
    throw_object_take(vm, object_dup(args[0].object));
    return resume_take(vm, fiber, VALUE_NULL);
}

NATIVE_METHOD(Fiber, suspend)
{
    if (!vm->fiber)
        return throw_fiber_error(vm, "Cannot suspend outside of a fiber");

    Fiber *fiber = fiber_of(vm->fiber);
    if (fiber->is_closing)
        return throw_fiber_error(vm, "Cannot suspend in a force-closed fiber");
    first_frame(fiber)->caller = NULL;
    value_store(&fiber->passed, value_dup(args[0]));
    fiber->state = FIBER_SUSPENDED;
    coroutine_suspend(&fiber->coroutine);
    return take_passed(fiber);
}

NATIVE_METHOD(Fiber, getReturn)
{
    const Fiber *fiber = fiber_of(native_this(args));
    const char *reason;

    switch (fiber->state) {
    case FIBER_RETURNED: return value_dup(fiber->result);
    case FIBER_NEW: reason = "has not been started"; break;
    case FIBER_THREW: reason = "threw an exception"; break;
    case FIBER_ABANDONED: reason = "exited with a fatal error"; break;
    default: reason = "has not returned";
    }
    return throw_error(vm->cx, "FiberError", "Cannot get fiber return value: The fiber %s", reason);
}

NATIVE_METHOD(Fiber, isStarted)
{
    return value_bool(fiber_of(native_this(args))->state != FIBER_NEW);
}

NATIVE_METHOD(Fiber, isSuspended)
{
    return value_bool(fiber_of(native_this(args))->state == FIBER_SUSPENDED);
}

NATIVE_METHOD(Fiber, isRunning)
{
    return value_bool(fiber_of(native_this(args))->state == FIBER_RUNNING);
}

NATIVE_METHOD(Fiber, isTerminated)
{
    return value_bool(fiber_of(native_this(args))->state > FIBER_RUNNING);
}

NATIVE_METHOD(Fiber, getCurrent)
{
    return vm->fiber ? value_object(object_dup(vm->fiber)) : VALUE_NULL;
}

NATIVE_METHOD(FiberError, __construct)
{
    return throw_error(vm->cx, "Error",
                       "The \"FiberError\" class is reserved for internal use and cannot be manually instantiated");
}
