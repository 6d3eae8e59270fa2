#include "runtime/vm/unwind.h"

#include "runtime/loader/declarations.h"
#include "runtime/vm/enter.h"
#include "runtime/vm/errors.h"
#include "runtime/vm/iterate.h"

/* The part of a frame's stack that is still live. */
typedef struct LiveStack {
    Frame *frame;
    const Code *code;
    uint32_t top;
    uint32_t fpi; /* the innermost pending call */
} LiveStack;

static const CallSite *pending_site(const LiveStack *live)
{
    return live->fpi == NO_INDEX ? NULL : live->code->steps[live->code->body->fpi.items[live->fpi].push].site;
}

static LiveStack live_stack(const Frame *frame, const Step *step)
{
    const Code *code = frame->function->code;
    return (LiveStack){(Frame *)frame, code, step->base, code->body->states[step - code->steps].fpi};
}

static void visit_cells(const LiveStack *live, uint32_t from, ValueVisitor *visit, void *context)
{
    for (uint32_t offset = from; offset < live->top; offset += sizeof(Value)) {
        if (value_is_counted(*frame_cell(live->frame, offset)))
            visit(context, *frame_cell(live->frame, offset));
    }
}

/* Takes the innermost pending call off the stack. It is already gone if it was the call that threw. */
static void pop_call(LiveStack *live, ValueVisitor *visit, void *context)
{
    const CallSite *site = pending_site(live);
    const Frame *record = (const Frame *)frame_cell(live->frame, site->offset);

    if (live->top > site->offset) {
        visit_cells(live, site->offset + sizeof(Frame), visit, context);
        if (site->binding == BINDING_NONE && value_is_counted(record->self))
            visit(context, record->self);
    }
    live->top = site->offset;
    live->fpi = live->code->body->fpi.items[live->fpi].parent;
}

void frame_visit(const Frame *frame, ValueVisitor *visit, void *context)
{
    const Step *step = frame_step(frame);
    LiveStack live = live_stack(frame, step);
    const Code *code = live.code;

    while (live.fpi != NO_INDEX)
        pop_call(&live, visit, context);
    visit_cells(&live, code->layout.starts[AREA_STACK], visit, context);
    for (uint32_t eh = code->body->states[step - code->steps].eh; eh != NO_INDEX;
         eh = code->body->eh.items[eh].parent) {
        uint32_t iterator = code->body->eh.items[eh].iterator;
        if (iterator != NO_INDEX)
            visit(context, ((const Iterator *)frame_cell(frame, code_iterator_offset(code, iterator)))->source);
    }
    live.top = code->layout.starts[AREA_COUNTED + 1];
    visit_cells(&live, sizeof(Frame), visit, context);
    if (frame->flags & FRAME_EXTRA_ARGUMENTS)
        visit(context, value_array(frame_extras(frame)->arguments));
    if (frame->flags & FRAME_VARIABLES)
        visit(context, value_array(frame_extras(frame)->variables->variables));
    visit(context, frame->self);
}

void release_visited_value(void *vm, Value value)
{
    value_release(((Vm *)vm)->cx, value);
}

/* Releases everything from the offset `floor` up: half-built calls first, innermost first, as PHP does. */
static void cut_stack(Vm *vm, LiveStack *live, uint32_t floor)
{
    const CallSite *site;

    while ((site = pending_site(live)) && site->offset >= floor) {
        /* An object whose constructor did not finish is never destructed. */
        if (live->code->body->code.items[site->push].op == OP_PushNew)
            frame_cell(live->frame, site->offset)[-1].object->flags |= OBJECT_DESTRUCTED;
        pop_call(live, release_visited_value, vm);
    }
    visit_cells(live, floor, release_visited_value, vm);
    live->top = MIN(live->top, floor);
}

static uint32_t find_catch(Vm *vm, const EhEntry *region)
{
    const Object *exception = vm->cx->exception;
    Unwinding unwinding = exception_unwinding(vm, exception);

    VEC_EACH (catch, region->catches) {
        if (!catch->class_name && unwinding != UNWINDING_EXIT)
            return catch->handler;
        if (catch->class_name && unwinding == UNWINDING_NONE) {
            const Class *class = class_find_spelled(vm, catch->class_name);
            if (class && class_is_a(exception->class, class))
                return catch->handler;
        }
    }
    return NO_INDEX;
}

/* The offset at which a region's handler or funclet gets the exception. */
static uint32_t region_floor(const Code *code, const EhEntry *region)
{
    return code->layout.starts[AREA_STACK] +
           (region->depth + region->calls * CELLS_PER_ACTIVATION) * (uint32_t)sizeof(Value);
}

/* The fault whose funclet holds the instruction, or NULL. It searches, because funclets seldom throw. */
static const EhEntry *running_fault(const Body *body, uint32_t instruction)
{
    const EhEntry *found = NULL;

    if (instruction < body->first_funclet)
        return NULL;
    VEC_EACH (entry, body->eh) {
        if (entry->funclet <= instruction && (!found || entry->funclet > found->funclet))
            found = entry;
    }
    return found;
}

static void rejoin_interrupted_exception(Vm *vm, Value *cell)
{
    if (cell->tag == TAG_OBJECT &&
        ((cell->object->class->traits & IS_THROWABLE) || exception_unwinding(vm, cell->object) == UNWINDING_EXIT)) {
        Object *newer = vm_take_exception(vm);
        vm->cx->exception = cell->object;
        *cell = VALUE_NULL;
        throw_object_take(vm, newer);
    }
}

/* As cut_stack. Where that leaves a funclet, the exception that it was carrying becomes a cause of the new one. */
static void leave_down_to(Vm *vm, LiveStack *live, const EhEntry **fault, uint32_t floor)
{
    for (; *fault && region_floor(live->code, *fault) >= floor;
         *fault = running_fault(live->code->body, (*fault)->start)) {
        uint32_t carried = region_floor(live->code, *fault);
        cut_stack(vm, live, carried + sizeof(Value));
        if (live->top > carried)
            rejoin_interrupted_exception(vm, frame_cell(live->frame, carried));
    }
    cut_stack(vm, live, floor);
}

static const Op *unwind_within(Vm *vm, Frame *frame, const Step *step)
{
    LiveStack live = live_stack(frame, step);
    const Code *code = live.code;
    uint32_t instruction = (uint32_t)(step - code->steps);
    const EhEntry *fault = running_fault(code->body, instruction);

    for (uint32_t eh = code->body->states[instruction].eh; eh != NO_INDEX;) {
        const EhEntry *region = &code->body->eh.items[eh];
        uint32_t floor = region_floor(code, region);

        leave_down_to(vm, &live, &fault, floor);
        uint32_t handler = region->funclet != NO_INDEX ? region->funclet : find_catch(vm, region);
        if (handler != NO_INDEX) {
            value_store(frame_cell(frame, floor), value_object(vm_take_exception(vm)));
            return code_op_at(code, handler);
        }
        eh = region->parent;
    }
    leave_down_to(vm, &live, &fault, code->layout.starts[AREA_STACK]);
    return NULL;
}

const Op *unwind_frame(Vm *vm, Frame *frame)
{
    const Step *step = frame_step(frame);

    vm->frame = frame;
    const Op *handler = step ? unwind_within(vm, frame, step) : NULL;
    if (!handler)
        frame_leave(vm, frame);
    return handler;
}

const Op *unwind(Vm *vm, Frame **frame)
{
    for (;; *frame = (*frame)->caller) {
        const Op *handler = unwind_frame(vm, *frame);
        if (handler || ((*frame)->flags & FRAME_ENTRY))
            return handler;
    }
}
