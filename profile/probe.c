#include "profile/probe.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "bytecode/mapping.h"
#include "runtime/loader/unit.h"
#include "runtime/vm/register/op.h"

bool probe_start(Probe *probe, const Vm *vm)
{
    probe->vm = vm;
    probe->main_stack = vm->stack;
    return pipe2(probe->pipe, O_CLOEXEC | O_NONBLOCK) == 0;
}

void probe_stop(Probe *probe)
{
    close(probe->pipe[0]);
    close(probe->pipe[1]);
}

/* Not write(), whose wrapper in a sanitized build would object to the address. */
static bool copy_safely(const Probe *probe, void *copy, const void *address, size_t size)
{
    long written = address ? syscall(SYS_write, probe->pipe[1], address, size) : -1;

    return written > 0 && read(probe->pipe[0], copy, size) == (ssize_t)size;
}

static bool stack_holds(const Stack *stack, const void *pointer)
{
    uintptr_t offset = (uintptr_t)pointer - (uintptr_t)stack->start;

    return offset % sizeof(Value) == 0 && offset < stack->size && offset + sizeof(Frame) <= stack->size;
}

/* A switch of fibers sets the start and the size of the stack one after the other, so only the main one is trusted. */
static bool copy_record(const Probe *probe, const Frame *frame, Frame *copy)
{
    if (!stack_holds(&probe->main_stack, frame))
        return copy_safely(probe, copy, frame, sizeof *copy);
    *copy = *frame;
    return true;
}

bool probe_is_on_stack(const Probe *probe, const void *pointer)
{
    return stack_holds(&probe->main_stack, pointer) || stack_holds(&probe->vm->stack, pointer);
}

/* Only a real function has a unit of this Vm's that knows its declaration by its index. */
static bool is_declared(const Probe *probe, const Function *address)
{
    Function function;
    SourceUnit unit;
    StoredUnit stored;

    return copy_safely(probe, &function, address, sizeof function) &&
           copy_safely(probe, &unit, function.unit, sizeof unit) &&
           copy_safely(probe, &stored, unit.stored, sizeof stored) && stored.arena == &probe->vm->arena &&
           function.index < stored.function_count && function.info &&
           unit_peek_function(&stored, function.index) == function.info;
}

static bool is_real_function(Probe *probe, const Function *function)
{
    size_t slot = (uintptr_t)function / sizeof(Function) % PROBE_SLOTS;

    for (; probe->functions[slot]; slot = (slot + 1) % PROBE_SLOTS) {
        if (probe->functions[slot] == function)
            return true;
    }
    if (!is_declared(probe, function))
        return false;
    if (probe->function_count < PROBE_SLOTS / 2) {
        probe->functions[slot] = function;
        probe->function_count++;
    }
    return true;
}

bool probe_frame(Probe *probe, const Frame *frame, Frame *copy)
{
    if (!copy_record(probe, frame, copy))
        return false;
    if (!is_real_function(probe, copy->function))
        copy->function = NULL;
    return true;
}

static bool is_item_of(const void *pointer, const void *items, size_t count, size_t size)
{
    uintptr_t offset = (uintptr_t)pointer - (uintptr_t)items;

    return items && offset / size < count && offset % size == 0;
}

bool is_op_of(const Function *function, const void *pointer)
{
    return function->code && is_item_of(pointer, function->code->ops, function->code->op_count, sizeof(Op));
}

/* NO_INDEX if the position is left over from another function. */
static uint32_t step_at(const Probe *probe, const Function *function, const void *position)
{
    const Code *code = function->code;
    Op op;

    if ((uintptr_t)position & POSITION_IS_STEP) {
        const Step *step = position_step(position);
        return is_item_of(step, code->steps, code->body->code.count, sizeof *step) ? (uint32_t)(step - code->steps)
                                                                                   : NO_INDEX;
    }
    if (is_op_of(function, position))
        return ((const Op *)position)->step;
    /* It may be in register code that has since been replaced. */
    return !((uintptr_t)position & POSITION_IS_PARAMETER) && copy_safely(probe, &op, position, sizeof op) ? op.step
                                                                                                          : NO_INDEX;
}

uint32_t probe_line(const Probe *probe, const Frame *copy)
{
    const Function *function = copy->function;
    const Body *body = function->code ? function->code->body : NULL;
    uint32_t step = body ? step_at(probe, function, copy->position) : NO_INDEX;

    return body && step < body->code.count ? body->code.items[step].range.line : function->info->line;
}
