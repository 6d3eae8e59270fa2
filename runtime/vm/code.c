#include "runtime/vm/code.h"

#include "runtime/loader/unit.h"
#include "runtime/vm/errors.h"
#include "runtime/vm/lower/lower.h"
#include "runtime/vm/nursery.h"
#include "runtime/vm/register/op.h"

enum {
    YOUNG_PATIENCE = 4 /* late code is the likeliest never to run again */
};

static uint32_t pending_call_count(const Body *body, uint32_t fpi)
{
    uint32_t count = 0;
    for (; fpi != NO_INDEX; fpi = body->fpi.items[fpi].parent)
        count++;
    return count;
}

typedef struct OperandCensus {
    uint32_t on_stack;
    bool has_moves;
} OperandCensus;

static void count_operand(void *context, Operand *operand, UNUSED ImmediateKind role)
{
    OperandCensus *census = context;
    census->on_stack += operand_kind(*operand) == OPERAND_STACK;
    census->has_moves |= operand_kind(*operand) == OPERAND_MOVE;
}

/* Activation records lie among the cells of the stack, so a cell's place depends on the calls pending below it. */
static void place_step(Arena *arena, Code *code, uint32_t index, uint32_t pending_calls)
{
    const Instruction *instruction = &code->body->code.items[index];
    const OpInfo *info = &op_info[instruction->op];
    Step *step = &code->steps[index];
    uint32_t cells = code->body->states[index].depth + pending_calls * CELLS_PER_ACTIVATION;
    OperandCensus census = {0};

    instruction_visit_operands(instruction, count_operand, &census);
    step->has_moves = census.has_moves;
    step->top = code->layout.starts[AREA_STACK] + cells * (uint32_t)sizeof(Value);
    step->base = step->top - (info->pop_count + census.on_stack) * (uint32_t)sizeof(Value);
    if (info->flags & OP_BEGINS_CALL) {
        step->site = ARENA_NEW(arena, CallSite);
        step->site->offset = step->base + info->push_count * (uint32_t)sizeof(Value);
        step->site->push = index;
    }
}

static void link_step(Code *code, uint32_t index)
{
    const Body *body = code->body;
    const Instruction *instruction = &body->code.items[index];
    uint32_t flags = op_info[instruction->op].flags;
    Step *step = &code->steps[index];
    const uint32_t *target;

    if (flags & (OP_IN_CALL | OP_ENDS_CALL))
        step->site = code->steps[body->fpi.items[body->states[index].fpi].push].site;
    if (flags & OP_ENDS_CALL)
        step->base = step->site->offset;
    for (uint32_t which = 0; (target = instruction_target(instruction, which)); which++) {
        code->steps[*target].is_label = true;
        code->steps[*target].gains_heat |= *target <= index;
    }
    /* One register operation has one handler, so none may span two regions. */
    if (index && body->states[index].eh != body->states[index - 1].eh)
        step->is_label = true;
}

static void mark_entries(Code *code)
{
    code->steps[0].is_label = code->steps[0].gains_heat = true;
    VEC_EACH (entry, code->body->default_entries) {
        if (*entry != NO_INDEX)
            code->steps[*entry].is_label = true;
    }
    VEC_EACH (region, code->body->eh) {
        if (region->funclet != NO_INDEX)
            code->steps[region->funclet].is_label = true;
        VEC_EACH (catch, region->catches)
            code->steps[catch->handler].is_label = true;
    }
}

static void make_steps(Arena *arena, Code *code)
{
    const Body *body = code->body;
    uint32_t fpi = NO_INDEX, pending_calls = 0;

    code->steps = ARENA_ARRAY(arena, Step, body->code.count);
    for (uint32_t index = 0; index < body->code.count; index++) {
        if (body->states[index].fpi != fpi) {
            fpi = body->states[index].fpi;
            pending_calls = pending_call_count(body, fpi);
        }
        place_step(arena, code, index, pending_calls);
    }
    for (uint32_t index = 0; index < body->code.count; index++)
        link_step(code, index);
    mark_entries(code);
}

/* A generator is resumed at the step after the one that suspended it. */
static void open_entries(const Code *code, const FuncInfo *info)
{
    code_op_at(code, 0);
    if (!(info->flags & (FUNC_GENERATOR | FUNC_PAIR_GENERATOR | FUNC_ASYNC)))
        return;
    for (uint32_t step = 0; step < code->body->code.count; step++) {
        Opcode op = code->body->code.items[step].op;
        if (op == OP_Generator || op == OP_Yield || op == OP_YieldPair || op == OP_YieldFrom)
            code_op_at(code, step + 1);
    }
}

Code *function_load_code(Vm *vm, Function *function)
{
    Arena *arena = nursery_admit(vm, function);
    Code *code = ARENA_NEW(arena, Code);
    Diagnostic error = {0};

    code->arena = arena;
    code->body = unit_read_body(function->unit->stored, function->index, arena, &error);
    if (!code->body)
        fatal_damage(vm, &error);
    if (!frame_layout_compute(&code->layout, function->info, code->body, arena))
        fatal_error(vm->cx, "%s() needs a frame of more than %d cells", function->name->data, MAX_FRAME_CELLS);
    make_steps(arena, code);
    function->code = code;
    code->patience = vm->lower_after * code->body->code.count * (arena == &vm->arena ? 1 : YOUNG_PATIENCE);
    if (code->patience)
        open_entries(code, function->info);
    else
        lower_function(vm, function);
    return code;
}

const Op *code_op_at(const Code *code, uint32_t step)
{
    if (!code->steps[step].op) {
        const Op op = {.handler = (*interpreter_handlers())[R_Steps][0], .kind = R_Steps, .step = step};
        code->steps[step].op = arena_copy(code->arena, &op, sizeof op);
    }
    return code->steps[step].op;
}
