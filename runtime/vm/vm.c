#include "runtime/vm/vm.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/resource.h>

#include "base/memory.h"
#include "base/reservoir.h"
#include "runtime/loader/declarations.h"
#include "runtime/vm/c_stack.h"
#include "runtime/vm/collector.h"
#include "runtime/vm/errors.h"
#include "runtime/vm/evaluation.h"
#include "runtime/vm/interpreter.h"
#include "runtime/vm/object.h"
#include "runtime/vm/output_buffer.h"
#include "runtime/vm/time_limit.h"
#include "runtime/vm/variables.h"

enum {
    DEFAULT_MEMORY_LIMIT = 128 << 20,
    DEFAULT_PRECISION = 14,
    LARGEST_STACK = 256 << 20 /* assumed of a stack that has no limit */
};

static const char *class_name_of(UNUSED Context *cx, const Object *object)
{
    return object->class->name->data;
}

static bool is_enum_case(UNUSED Context *cx, const Object *object)
{
    return object->class->kind == CLASS_ENUM;
}

static const ContextHooks hooks = {
    .diagnose = errors_diagnose,
    .throw_error = errors_throw,
    .destroy_object = object_destroy,
    .class_name = class_name_of,
    .object_to_string = object_to_string,
    .object_to_array = object_to_array,
    .object_is_enum_case = is_enum_case,
    .compare_objects = object_compare,
};

/* The limit stays lifted, so that the report and the shutdown functions have memory. */
static void memory_exhausted(Heap *heap, size_t requested)
{
    Vm *vm = (Vm *)heap;
    size_t limit = heap->limit;

    heap->limit = limit > SIZE_MAX / 2 ? SIZE_MAX : 2 * MAX(limit, heap->used);
    output_buffers_drop(vm);
    if (limit == SIZE_MAX)
        fatal_error(vm->cx, "Out of memory (allocated %zu bytes) (tried to allocate %zu bytes)", heap->used, requested);
    fatal_error(vm->cx, "Allowed memory size of %zu bytes exhausted (tried to allocate %zu bytes)", limit, requested);
}

/* For the main thread, pthread_getattr_np reads /proc, which takes longer than all the rest of starting. The kernel
 * puts the program's name at the top of that stack. */
static const char *find_stack_floor(void)
{
    const char *here = __builtin_frame_address(0);
    const char *top = (const char *)getauxval(AT_EXECFN); /* NOLINT(performance-no-int-to-ptr) */
    struct rlimit limit;

    getrlimit(RLIMIT_STACK, &limit);
    size_t size = MIN(limit.rlim_cur, LARGEST_STACK);
    if ((uintptr_t)top - (uintptr_t)here < size)
        return top - size + MIN(C_STACK_RESERVE, size / 2);

    pthread_attr_t attributes;
    void *bottom;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0)
        out_of_memory();
    pthread_attr_getstack(&attributes, &bottom, &size);
    pthread_attr_destroy(&attributes);
    return (const char *)bottom + MIN(C_STACK_RESERVE, size / 2);
}

void vm_adopt_thread(Vm *vm)
{
    vm->cx->stack_floor = find_stack_floor();
}

Vm *vm_new(const VmOptions *options)
{
    Vm *vm = must_calloc(1, sizeof(Vm));

    context_init(vm->cx, &hooks);
    vm->arena.reservoir = heap_reservoir(&vm->cx->heap);
    vm->arena.reservoir->wants_huge_pages = options->is_alone;
    vm->cx->heap.limit = DEFAULT_MEMORY_LIMIT;
    vm->cx->heap.exhausted = memory_exhausted;
    vm->cx->precision = DEFAULT_PRECISION;
    vm_adopt_thread(vm);
    vm->options = *options;
    clock_gettime(CLOCK_REALTIME, &vm->started);
    vm->error_reporting = E_ALL;
    vm->assertions = 1;
    vm->globals.variables = array_new_map(vm->cx, 0);
    output_start(vm);
    declarations_start(vm);
    collector_start(vm);
    interpreter_start(vm);
    return vm;
}

void vm_free(Vm *vm)
{
    while (vm->modules.count) {
        ModuleState last = VEC_LAST(vm->modules);
        uint32_t count = vm->modules.count;
        if (last.module->stop)
            last.module->stop(vm, last.state);
        /* Stopping may have started another. */
        vm->modules.items[count - 1] = VEC_LAST(vm->modules);
        vm->modules.count--;
    }
    output_stop(vm);
    interpreter_stop(vm);
    context_destroy(vm->cx);
    arena_free(&vm->arena);
    free(vm);
}

bool module_always_rests(UNUSED const void *state)
{
    return true;
}

static NOINLINE void *find_module(Vm *vm, const Module *module, uint8_t *guess)
{
    VEC_EACH (entry, vm->modules) {
        if (entry->module == module) {
            *guess = (uint8_t)(entry - vm->modules.items);
            return entry->state;
        }
    }
    if (!module->is_at_rest)
        evaluation_refuse(vm, OBSTACLE_STATE, "changes a part of the runtime that cannot be stored");
    void *state = arena_alloc(&vm->arena, module->size);
    VEC_PUSH(&vm->arena, vm->modules, (ModuleState){module, state});
    if (module->start)
        module->start(vm, state);
    return state;
}

void *vm_module(Vm *vm, const Module *module)
{
    uint8_t *guess = &vm->module_guesses[(uintptr_t)module / 32 % sizeof vm->module_guesses];

    if (LIKELY(*guess < vm->modules.count && vm->modules.items[*guess].module == module))
        return vm->modules.items[*guess].state;
    return find_module(vm, module, guess);
}

static bool frame_is_live(const Vm *vm, const Frame *frame)
{
    const Frame *live = vm->frame;

    while (live && live != frame)
        live = live->caller;
    return live != NULL;
}

bool vm_protect(Vm *vm, void (*body)(Vm *vm, void *context), void *context)
{
    jmp_buf exit;
    jmp_buf *const outer = vm->fatal_exit;
    Frame *const frame = vm->frame;
    const Stack stack = vm->stack;
    const char *const stack_floor = vm->cx->stack_floor;
    const uint32_t destroy_depth = vm->cx->destroy_depth;

    vm->fatal_exit = &exit;
    if (setjmp(exit) == 0) {
        body(vm, context);
        vm->fatal_exit = outer;
        return true;
    }
    vm->fatal_exit = outer;
    vm->frame = frame;
    vm->stack = stack;
    vm->cx->stack_floor = stack_floor;
    vm->cx->destroy_depth = destroy_depth;
    vm->cx->destroy_puts_off = false;
    vm->cx->exception = NULL;
    /* Shutdown functions still see the globals, which lie in a frame that the next call overwrites. */
    variables_take_back_from_dead(vm, &vm->globals, frame_is_live);
    return false;
}

void vm_cancel_destructors(Vm *vm)
{
    for (uint32_t id = 1; id < vm->objects.count; id++) {
        Object *object = object_with_id(vm, id);
        if (object)
            object->flags |= OBJECT_DESTRUCTED;
    }
}

_Noreturn void vm_abandon(Vm *vm)
{
    assert(vm->fatal_exit);
    vm_cancel_destructors(vm);
    output_abandon_handler(vm);
    longjmp(*vm->fatal_exit, 1);
}

void vm_serve_interrupts(Vm *vm)
{
    int due = __atomic_exchange_n(&vm->interrupts, 0, __ATOMIC_RELAXED);

    if (due & INTERRUPT_COUNT)
        vm->options.evaluation->count_step(vm);
    if (due & INTERRUPT_TIMEOUT)
        time_limit_exceeded(vm);
    if (due & INTERRUPT_COLLECT)
        collector_run(vm, false);
}
