#include "preeval/resume_point.h"

#include "runtime/vm/code.h"
#include "runtime/vm/evaluation.h"
#include "runtime/vm/output_buffer.h"

/* Every live iterator, and every @, has a region that covers it. */
static bool holds_only_locals(const Frame *frame)
{
    const Code *code = frame->function->code;
    const Step *step = frame_step(frame);
    const InstructionState *state = &code->body->states[step - code->steps];

    return step->base == code->layout.starts[AREA_STACK] && state->fpi == NO_INDEX && state->eh == NO_INDEX &&
           !step->has_moves;
}

bool vm_can_resume_here(const Vm *vm)
{
    const Frame *frame = vm->frame;

    for (; frame->caller; frame = frame->caller) {
        const Instruction *waiting = frame->caller->function->native ? NULL : frame_instruction(frame->caller);
        if (!(frame->function->info->flags & FUNC_PSEUDOMAIN) || !holds_only_locals(frame) || !waiting ||
            waiting->op != OP_Include)
            return false;
    }
    return frame->function == vm->options.evaluation->outermost && holds_only_locals(frame);
}

bool vm_is_at_rest(const Vm *vm)
{
    VEC_EACH (entry, vm->modules) {
        if (!entry->module->is_at_rest(entry->state))
            return false;
    }
    return !output_buffer_top(vm);
}

bool name_is_argument_variable(const String *name)
{
    return slice_equal(string_slice(name), SLICE("argv")) || slice_equal(string_slice(name), SLICE("argc"));
}

typedef struct Search {
    const Body *body;
    Arena arena;
    NameMap seen; /* by the bytes of a step: the search takes time for its statement only, however long the file */
    IndexList pending;
    const String *found;
} Search;

static void reach(Search *search, uint32_t step)
{
    if (step == NO_INDEX)
        return;

    Slice key = {arena_copy(&search->arena, &step, sizeof step), sizeof step};
    void **seen = name_map_place(&search->arena, &search->seen, key);
    if (!*seen) {
        *seen = search;
        VEC_PUSH(&search->arena, search->pending, step);
    }
}

static void check_local(void *context, uint32_t *local)
{
    Search *search = context;
    const String *name = search->body->locals.items[*local].name;

    if (name && name_is_argument_variable(name))
        search->found = name;
}

static void reach_successors(Search *search, uint32_t step)
{
    const Body *body = search->body;
    const Instruction *instruction = &body->code.items[step];
    const uint32_t *target;

    if (!(op_info[instruction->op].flags & OP_ENDS_FLOW))
        reach(search, step + 1);
    for (uint32_t which = 0; (target = instruction_target(instruction, which)); which++)
        reach(search, *target);
    for (uint32_t region = body->states[step].eh; region != NO_INDEX; region = body->eh.items[region].parent) {
        reach(search, body->eh.items[region].funclet);
        VEC_EACH (catch, body->eh.items[region].catches)
            reach(search, catch->handler);
    }
}

const String *find_argument_use(const Frame *frame, uint32_t start, uint32_t *step)
{
    Search search = {.body = frame->function->code->body};

    reach(&search, start);
    while (search.pending.count && !search.found) {
        *step = VEC_POP(search.pending);
        const Instruction *instruction = &search.body->code.items[*step];
        if (!op_is_assertion(instruction->op))
            instruction_visit_locals(instruction, check_local, &search);
        if (instruction->op != OP_Checkpoint)
            reach_successors(&search, *step);
    }
    arena_free(&search.arena);
    return search.found;
}
