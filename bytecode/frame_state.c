#include "bytecode/frame_state.h"

enum {
    CELL_VALUE = UNMARKED,
    CELL_REF = 2,
    CELL_CLASS = 4
};

enum {
    ITERATOR_DEAD = UNMARKED,
    ITERATOR_LIVE = 2
};

static const Instruction *current(const Verifier *verifier)
{
    return &verifier->body->code.items[verifier->at];
}

/* The stack */

/* For a letter of ops.def. */
static uint32_t cell_bits(char letter)
{
    switch (letter) {
    case 'V': return CELL_VALUE;
    case 'C': return CELL_CLASS;
    case 'A': return CELL_VALUE | CELL_REF | CELL_CLASS;
    default: return CELL_VALUE | CELL_REF;
    }
}

/* Crosses out of each popped cell, deepest first, what its taker accepts. */
typedef struct CellCheck {
    uint8_t *next;
    uint32_t unaccepted;
    uint32_t references; /* CELL_REF, or 0 where the instruction may not take one after all */
} CellCheck;

static void take_cell(CellCheck *check, uint32_t accepted)
{
    check->unaccepted |= *check->next++ & ~(accepted & (CELL_VALUE | CELL_CLASS | check->references));
}

static void take_operand(void *check, Operand *operand, ImmediateKind role)
{
    if (operand_kind(*operand) == OPERAND_STACK)
        take_cell(check, CELL_VALUE | (role == IMM_VALUE ? 0 : role == IMM_CLASS ? CELL_CLASS : CELL_REF));
}

static __attribute__((noinline)) bool check_popped_cells(const Verifier *verifier, const FrameState *state,
                                                         uint32_t pops)
{
    const Instruction *instruction = current(verifier);
    const OpInfo *info = &op_info[instruction->op];
    uint32_t base = state->depth - pops;
    uint8_t *cells = arena_alloc(verifier->scratch, pops);

    for (const Mark *mark = state->cells; mark && mark->key >= base; mark = mark->next)
        cells[mark->key - base] = (uint8_t)mark->bits;

    bool gives_result = instruction->op == OP_Return || instruction->op == OP_Yield || instruction->op == OP_YieldPair;
    CellCheck check = {cells, 0, gives_result && !(verifier->info->flags & FUNC_RETURNS_REF) ? 0 : CELL_REF};
    for (uint32_t i = info->pops[0] == '*' ? pops : info->pop_count; i > 0; i--)
        take_cell(&check, cell_bits(info->pops[0]));
    instruction_visit_operands(instruction, take_operand, &check);
    return !check.unaccepted || fail(verifier->error, "a cell may be %s, which the instruction does not take",
                                     check.unaccepted & CELL_CLASS ? "a class" : "a reference");
}

static bool pop_cells(const Verifier *verifier, const Instruction *instruction, FrameState *state,
                      const FrameState *region)
{
    uint32_t pops = instruction_pops(instruction), base = state->depth - pops;

    if (pops > state->depth)
        return fail(verifier->error, "it pops %u cells, but the stack has %u", pops, state->depth);
    if (state->call && base < state->call->depth)
        return fail(verifier->error, "it pops a cell from beneath a pending call");
    if (region && base < region->depth && instruction->op != OP_Return)
        return fail(verifier->error, "it pops a cell that was there when its region was entered");

    /* Whatever pops a cell takes a plain value. */
    const Mark *rest = marks_below(state->cells, base);
    if (rest != state->cells && !check_popped_cells(verifier, state, pops))
        return false;
    state->cells = rest;
    state->depth = base;
    return true;
}

/* Whatever pushes two cells begins with one that it popped. */
static bool pushes_only_values(const OpInfo *info)
{
    return info->push_count == (info->pushes[0] == 'V');
}

/* `before` is the map of cells as the instruction found it. */
static void push_cells(const Verifier *verifier, const Instruction *instruction, FrameState *state, const Mark *before)
{
    bool keeps_ref = instruction->op == OP_Call && (instruction->imm[1].index & CALL_KEEPS_REF);
    const OpInfo *info = &op_info[instruction->op];
    uint32_t base = state->depth;

    if (LIKELY(pushes_only_values(info) && !keeps_ref)) {
        state->depth += info->push_count;
        return;
    }
    for (const char *letter = keeps_ref ? "R" : info->pushes; *letter; letter++, state->depth++) {
        uint32_t bits = *letter == '=' ? marks_get(before, base) : cell_bits(*letter);
        if (bits != UNMARKED)
            state->cells = marks_set(verifier->scratch, state->cells, state->depth, bits);
    }
}

/* Calls. Both functions see the state after the pops. */

static bool check_argument(const Verifier *verifier, const FrameState *state)
{
    const Instruction *instruction = current(verifier);
    bool is_named = op_info[instruction->op].immediates[1] == IMM_OPTIONAL_STRING && instruction->imm[1].string;
    uint32_t position = state->depth - state->call->depth;

    return is_named || instruction->imm[0].index == position ||
           fail(verifier->error, "it passes argument %u in the place of argument %u", instruction->imm[0].index,
                position);
}

static bool end_call(const Verifier *verifier, FrameState *state, const FrameState *region)
{
    PendingCall *call = state->call;

    if (state->depth != call->depth)
        return fail(verifier->error, "the call leaves %u of its cells on the stack", state->depth - call->depth);
    if (region && region->call == call)
        return fail(verifier->error, "it ends a call that was pending when its region was entered");
    if (call->call != NO_INDEX && call->call != verifier->at)
        return fail(verifier->error, "another instruction ends the same call");
    call->call = verifier->at;
    state->call = call->parent;
    return true;
}

/* Iterators, generators and returns */

static void set_iterator(const Verifier *verifier, FrameState *state, uint32_t iterator, uint32_t bits)
{
    state->iterators = marks_set(verifier->scratch, state->iterators, iterator, bits);
}

static bool expect_iterator(const Verifier *verifier, const FrameState *state, uint32_t iterator, uint32_t bits)
{
    return marks_get(state->iterators, iterator) == bits ||
           fail(verifier->error, "iterator %u may be %s", iterator, bits == ITERATOR_LIVE ? "dead" : "live already");
}

static bool expect_generator(const Verifier *verifier, const FrameState *state)
{
    return state->is_generator || fail(verifier->error, "the Generator instruction has not run yet");
}

static bool check_return(const Verifier *verifier, const FrameState *state)
{
    if (state->depth)
        return fail(verifier->error, "it returns with %u cells on the stack", state->depth + 1);
    if (state->call)
        return fail(verifier->error, "it returns while a call is pending");
    if (state->iterators)
        return fail(verifier->error, "it returns while iterator %u may be live", state->iterators->key);
    return !(verifier->info->flags & FUNC_GENERATOR) || expect_generator(verifier, state);
}

static bool apply_opcode(const Verifier *verifier, const Instruction *instruction, FrameState *state)
{
    const Immediate *imm = instruction->imm;

    switch (instruction->op) {
    case OP_IterInit:
    case OP_IterInitRef:
        if (!expect_iterator(verifier, state, imm[0].index, ITERATOR_DEAD))
            return false;
        set_iterator(verifier, state, imm[0].index, ITERATOR_LIVE);
        return true;
    case OP_AssertIterator:
    case OP_IterNext: return expect_iterator(verifier, state, imm[0].index, ITERATOR_LIVE);
    case OP_IterFree:
        VEC_EACH (iterator, *imm[0].indexes)
            set_iterator(verifier, state, *iterator, ITERATOR_DEAD);
        return true;
    case OP_Generator:
        if (state->is_generator || state->depth || state->call || state->iterators)
            return fail(verifier->error, "Generator must run once, before the frame is in use");
        state->is_generator = true;
        return true;
    case OP_Yield:
    case OP_YieldPair:
    case OP_YieldFrom: return expect_generator(verifier, state);
    case OP_Return: return check_return(verifier, state);
    case OP_AssertRange:
        return (state->depth && operand_is_literal(imm[0].operand, MAY_BE_INT) &&
                operand_is_literal(imm[1].operand, MAY_BE_INT)) ||
               fail(verifier->error, "a range needs a cell on the stack, and two literal ints");
    case OP_AssertStack: return imm[0].index < state->depth || fail(verifier->error, "the stack has no such cell");
    default: return true;
    }
}

bool frame_state_step(const Verifier *verifier, const Instruction *instruction, FrameState *state,
                      const FrameState *region)
{
    uint8_t flags = op_info[instruction->op].flags;
    const Mark *cells = state->cells;

    if ((flags & (OP_IN_CALL | OP_ENDS_CALL)) && !state->call)
        return fail(verifier->error, "no call is pending");
    /* The runtime translates code in one pass, and what it makes of a push decides the rest of the call. */
    if ((flags & (OP_IN_CALL | OP_ENDS_CALL)) && state->call->push > verifier->at)
        return fail(verifier->error, "it is laid out before the push of its call");
    if (!pop_cells(verifier, instruction, state, region) ||
        ((flags & OP_IN_CALL) && !check_argument(verifier, state)) ||
        ((flags & OP_ENDS_CALL) && !end_call(verifier, state, region)) || !apply_opcode(verifier, instruction, state))
        return false;
    push_cells(verifier, instruction, state, cells);
    return true;
}

void frame_state_fall_through(const Verifier *verifier, FrameState *state)
{
    if (current(verifier)->op == OP_IterNext)
        set_iterator(verifier, state, current(verifier)->imm[0].index, ITERATOR_DEAD);
}

bool frame_state_join(const Verifier *verifier, FrameState *known, const FrameState *other, const char *place,
                      bool *changed)
{
    if (known->depth != other->depth)
        return fail(verifier->error, "control enters %s at depth %u and at depth %u", place, known->depth,
                    other->depth);
    if (known->call != other->call)
        return fail(verifier->error, "control enters %s with different pending calls", place);
    if (known->is_generator != other->is_generator)
        return fail(verifier->error, "control enters %s both before and after Generator", place);

    const Mark *cells = marks_join(verifier->scratch, known->cells, other->cells);
    const Mark *iterators = marks_join(verifier->scratch, known->iterators, other->iterators);
    *changed = cells != known->cells || iterators != known->iterators;
    known->cells = cells;
    known->iterators = iterators;
    return true;
}
