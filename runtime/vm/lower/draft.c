/* runtime/vm/lower/draft.c: deferring pushes, drafting Ops, absorbing what follows them, and writing them out. */
#include "runtime/vm/lower/lowering.h"

static struct CellType *cell_type(const Lowering *l, uint32_t cell)
{
    return &l->cell_types[(cell - l->code->layout.starts[AREA_STACK]) / sizeof(Value)];
}

void note_result_type(Lowering *l, uint32_t index, uint32_t type)
{
    uint32_t pushes = instruction_pushes(instruction_at(l, index));

    if (pushes)
        *cell_type(l, l->code->steps[index].base + (pushes - 1) * sizeof(Value)) = (struct CellType){type, index + 1};
}

/* A temporary that is not counted need not be consumed. */
Input stack_input(const Lowering *l, uint32_t cell)
{
    for (uint32_t i = 0; i < l->deferred_count; i++) {
        if (l->deferred[i].cell == cell)
            return l->deferred[i].input;
    }
    uint32_t type = cell_type(l, cell)->until > l->label ? cell_type(l, cell)->type : TYPE_KINDS;
    bool is_counted = type_may_be_counted((InferredType){.bits = type});
    return (Input){.source = is_counted ? SOURCE_TEMP : SOURCE_CELL, .offset = (int32_t)cell, .type = type};
}

const Instruction *assertion_before(const Lowering *l, uint32_t index, Opcode op, uint32_t subject)
{
    for (; !l->code->steps[index].is_label && op_is_assertion(instruction_at(l, index - 1)->op); index--) {
        const Instruction *assertion = instruction_at(l, index - 1);
        if (assertion->op == op && (subject == NO_INDEX || assertion->imm[0].index == subject))
            return assertion;
    }
    return NULL;
}

void note_asserted_cell(Lowering *l)
{
    const Immediate *imm = current_immediates(l);
    uint32_t cell = current_step(l)->top - (imm[0].index + 1) * (uint32_t)sizeof(Value);

    *cell_type(l, cell) = (struct CellType){imm[1].type->bits, l->index + 1};
}

static Input local_input(const Lowering *l, uint32_t local, Source source)
{
    const Instruction *assertion = assertion_before(l, l->index, OP_AssertLocal, local);

    return (Input){.source = source,
                   .offset = (int32_t)l->code->layout.locals[local],
                   .type = assertion ? assertion->imm[1].type->bits : l->code->body->locals.items[local].type.bits};
}

Input operand_input(Lowering *l, Operand operand)
{
    switch (operand_kind(operand)) {
    case OPERAND_LITERAL: return literal_input(*operand.literal);
    case OPERAND_STACK: l->next_operand += sizeof(Value); return stack_input(l, l->next_operand - sizeof(Value));
    case OPERAND_LOCAL: return local_input(l, operand_local(operand), SOURCE_CELL);
    case OPERAND_MOVE: return local_input(l, operand_local(operand), SOURCE_TEMP);
    default: return cell_input(offsetof(Frame, self));
    }
}

void set_input(Draft *draft, Field field, Input input)
{
    int32_t *fields[FIELD_COUNT] = {&draft->op.b, &draft->op.c, &draft->op.d};

    *fields[field] = input.offset;
    draft->op.sources |= (uint8_t)(input.source << 2 * field);
    draft->op.proofs |= (uint8_t)(input_proof(input) << 2 * field);
    if (input.source == SOURCE_LITERAL && !input.is_place)
        draft->literals[field] = input.literal;
}

static Draft *add_draft(Lowering *l, RegisterOp kind, uint32_t step)
{
    if (!l->starts[l->group])
        l->starts[l->group] = l->drafts.count + 1;

    Draft *made = VEC_APPEND_UNSET(&l->scratch, l->drafts);
    made->op = (Op){.step = step, .lead = (uint8_t)(step - l->group)};
    made->kind = kind;
    made->variant = VARIANT_PLAIN;
    made->target = NO_INDEX;
    for (Field field = 0; field < FIELD_COUNT; field++)
        made->literals[field].tag = KIND_UNINIT;
    return made;
}

static void copy_deferred(Lowering *l, const Deferred *deferred)
{
    Draft *copy = add_draft(l, R_Copy, deferred->step);

    copy->op.a = (int32_t)deferred->cell;
    set_input(copy, FIELD_B, deferred->input);
    l->group = deferred->step + 1;
}

/* Copies the deferred values that lie below `cell`. */
static void flush_below(Lowering *l, uint32_t cell)
{
    uint32_t count = 0;

    while (count < l->deferred_count && l->deferred[count].cell < cell)
        copy_deferred(l, &l->deferred[count++]);
    l->deferred_count -= count;
    memmove(l->deferred, l->deferred + count, l->deferred_count * sizeof(Deferred));
}

void flush_deferred(Lowering *l)
{
    flush_below(l, UINT32_MAX);
}

void defer(Lowering *l, Input input)
{
    if (l->deferred_count == MAX_DEFERRED)
        flush_deferred(l);
    l->result_type = input_read_type(input);
    l->deferred[l->deferred_count++] = (Deferred){input, current_step(l)->base, l->index};
}

void start_group(Lowering *l, uint32_t index)
{
    flush_deferred(l);
    if (!l->starts[l->group])
        l->starts[l->group] = l->drafts.count + 1;
    l->group = index;
}

Draft *draft(Lowering *l, RegisterOp kind)
{
    flush_below(l, current_step(l)->base);
    l->has_drafted = true;
    return add_draft(l, kind, l->index);
}

Draft *draft_with(Lowering *l, RegisterOp kind, Input b)
{
    Draft *made = draft(l, kind);
    set_input(made, FIELD_B, b);
    return made;
}

Draft *draft_routine(Lowering *l, Routine *routine, Input b)
{
    Draft *made = draft_with(l, R_Routine, b);
    made->op.x.routine = routine;
    return made;
}

static uint32_t upcoming_index(const Lowering *l)
{
    for (uint32_t index = l->next; index < l->code->body->code.count && !l->code->steps[index].is_label; index++) {
        if (!op_is_assertion(instruction_at(l, index)->op) || l->vm->options.checks_types)
            return index;
    }
    return NO_INDEX;
}

const Instruction *upcoming(const Lowering *l)
{
    uint32_t index = upcoming_index(l);
    return index == NO_INDEX ? NULL : instruction_at(l, index);
}

void absorb_upcoming(Lowering *l)
{
    l->next = upcoming_index(l) + 1;
}

bool absorb_pop(Lowering *l)
{
    const Instruction *next = upcoming(l);

    if (!next || next->op != OP_Pop)
        return false;
    absorb_upcoming(l);
    return true;
}

void draft_store_to_local(const Lowering *l, Draft *draft, uint32_t index)
{
    const Instruction *store = instruction_at(l, index);
    uint32_t local = store->imm[0].index;

    draft->op.a = (int32_t)l->code->layout.locals[local];
    draft->op.overwrites = store->op == OP_SetLocal && type_may_be_counted(l->code->body->locals.items[local].type);
}

void draft_result_at(Lowering *l, Draft *draft, uint32_t cell)
{
    const Instruction *next = upcoming(l);

    draft->op.a = (int32_t)cell;
    if (next && (next->op == OP_SetLocal || next->op == OP_InitLocal) &&
        operand_kind(next->imm[1].operand) == OPERAND_STACK) {
        absorb_upcoming(l);
        draft_store_to_local(l, draft, l->next - 1);
    }
}

void draft_result(Lowering *l, Draft *draft)
{
    draft_result_at(l, draft, current_step(l)->base);
}

static bool tests_the_stack(const Instruction *instruction, Opcode op)
{
    return instruction && instruction->op == op && operand_kind(instruction->imm[0].operand) == OPERAND_STACK;
}

void draft_test(Lowering *l, Draft *draft, bool negated)
{
    l->result_type = MAY_BE_BOOL;
    for (; tests_the_stack(upcoming(l), OP_Not); negated = !negated)
        absorb_upcoming(l);

    const Instruction *next = upcoming(l);
    if (tests_the_stack(next, OP_JumpIf) || tests_the_stack(next, OP_JumpUnless)) {
        absorb_upcoming(l);
        draft->variant = (next->op == OP_JumpIf) != negated ? VARIANT_IF : VARIANT_UNLESS;
        draft->target = next->imm[1].index;
    } else {
        draft->op.options |= negated ? OPTION_NEGATES : 0;
        draft_result(l, draft);
    }
}

/* A literal that is only copied needs no place beside the Ops. */
static void finish_op(Draft *draft, HandlerTable *handlers)
{
    Op *op = &draft->op;
    Value *b = &draft->literals[FIELD_B];

    if (draft->kind == R_Copy && b->tag != KIND_UNINIT && !value_is_counted(*b)) {
        draft->kind = R_Literal;
        op->x.integer = b->integer;
        op->c = (int32_t)b->tag;
        *b = VALUE_UNINIT;
    }
    op->kind = draft->kind;
    op->variant = draft->variant;
    op->handler = (*handlers)[draft->kind][draft->variant != VARIANT_PLAIN];
}

static int32_t displacement(const Lowering *l, uint32_t from, uint32_t step)
{
    return (int32_t)(((int64_t)l->starts[step] - 1 - from) * (int64_t)sizeof(Op));
}

static void place_literals(const Draft *draft, Op *op, Value **pool)
{
    int32_t *fields[FIELD_COUNT] = {&op->b, &op->c, &op->d};

    for (Field field = 0; field < FIELD_COUNT; field++) {
        if (draft->literals[field].tag != KIND_UNINIT) {
            *fields[field] = (int32_t)((char *)*pool - (char *)op);
            *(*pool)++ = draft->literals[field];
        }
    }
}

Op *finish_drafts(Lowering *l)
{
    HandlerTable *handlers = interpreter_handlers();
    size_t literal_count = 0;

    VEC_EACH (each, l->drafts) {
        finish_op(each, handlers);
        if (l->vm->observer)
            each->op.handler = (*handlers)[R_Observe][0];
        for (Field field = 0; field < FIELD_COUNT; field++)
            literal_count += each->literals[field].tag != KIND_UNINIT;
    }
    size_t size = l->drafts.count * sizeof(Op) + literal_count * sizeof(Value);
    if (size > INT32_MAX)
        fatal_error(l->vm->cx, "%s() needs more than 2 GiB of register code", l->function->name->data);

    Op *ops = arena_alloc_unset(l->code->arena, size);
    Value *pool = (Value *)&ops[l->drafts.count];
    for (uint32_t i = 0; i < l->drafts.count; i++) {
        const Draft *each = &l->drafts.items[i];
        ops[i] = each->op;
        place_literals(each, &ops[i], &pool);
        if (each->target != NO_INDEX)
            ops[i].a = displacement(l, i, each->target);
        if (each->kind == R_Switch) {
            ARRAY_EACH (position, ops[i].x.table) {
                Value *entry = &ops[i].x.table->values[position];
                entry->integer = displacement(l, i, (uint32_t)entry->integer);
            }
        }
    }
    return ops;
}
