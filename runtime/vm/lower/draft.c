/* runtime/vm/lower/draft.c: deferring pushes, drafting Ops, absorbing what follows them, and writing them out. */
#include "runtime/vm/lower/lowering.h"

Input stack_input(const Lowering *l, uint32_t cell)
{
    for (uint32_t i = 0; i < l->deferred_count; i++) {
        if (l->deferred[i].cell == cell)
            return l->deferred[i].input;
    }
    return (Input){.source = SOURCE_TEMP, .offset = (int32_t)cell};
}

Input operand_input(Lowering *l, Operand operand)
{
    switch (operand_kind(operand)) {
    case OPERAND_LITERAL: return literal_input(*operand.literal);
    case OPERAND_STACK: l->next_operand += sizeof(Value); return stack_input(l, l->next_operand - sizeof(Value));
    case OPERAND_LOCAL: return cell_input(l->code->layout.locals[operand_local(operand)]);
    case OPERAND_MOVE:
        return (Input){.source = SOURCE_TEMP, .offset = (int32_t)l->code->layout.locals[operand_local(operand)]};
    default: return cell_input(offsetof(Frame, self));
    }
}

void set_input(Draft *draft, Field field, Input input)
{
    int32_t *fields[FIELD_COUNT] = {&draft->op.b, &draft->op.c, &draft->op.d};

    *fields[field] = input.offset;
    draft->op.sources |= (uint8_t)(input.source << 2 * field);
    if (input.source == SOURCE_LITERAL && !input.is_place)
        draft->literals[field] = input.literal;
}

static Draft *add_draft(Lowering *l, RegisterOp kind, uint32_t step)
{
    if (!l->starts[l->group])
        l->starts[l->group] = l->drafts.count + 1;
    VEC_PUSH(&l->scratch, l->drafts,
             (Draft){.op = {.step = step, .lead = (uint8_t)(step - l->group)}, .kind = kind, .target = NO_INDEX});
    return &VEC_LAST(l->drafts);
}

/* Copies up to three deferred values that lie side by side with one Op, and returns how many. */
static uint32_t copy_deferred(Lowering *l, const Deferred *first, uint32_t available)
{
    static const RegisterOp kinds[FIELD_COUNT] = {R_Copy, R_Copy2, R_Copy3};
    uint32_t count = 1;

    while (count < MIN(available, (uint32_t)FIELD_COUNT) && first[count].cell == first->cell + count * sizeof(Value))
        count++;

    Draft *copy = add_draft(l, kinds[count - 1], first[count - 1].step);
    copy->op.a = (int32_t)first->cell;
    for (Field field = 0; field < count; field++)
        set_input(copy, field, first[field].input);
    l->group = first[count - 1].step + 1;
    return count;
}

/* Copies the deferred values that lie below `cell`. */
static void flush_below(Lowering *l, uint32_t cell)
{
    uint32_t count = 0;

    while (count < l->deferred_count && l->deferred[count].cell < cell)
        count++;
    for (uint32_t done = 0; done < count;)
        done += copy_deferred(l, &l->deferred[done], count - done);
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

static bool is_assertion(const Instruction *instruction)
{
    return op_is_assertion(instruction->op);
}

static uint32_t upcoming_index(const Lowering *l)
{
    for (uint32_t index = l->next; index < l->code->body->code.count && !l->code->steps[index].is_label; index++) {
        if (!is_assertion(instruction_at(l, index)) || l->vm->options.checks_types)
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

InferredType asserted_type(const Lowering *l, uint32_t index, Opcode assertion, uint32_t which)
{
    for (; index && !l->code->steps[index].is_label && is_assertion(instruction_at(l, index - 1)); index--) {
        const Instruction *before = instruction_at(l, index - 1);
        if (before->op == assertion && before->imm[0].index == which)
            return *before->imm[1].type;
    }
    return assertion == OP_AssertLocal ? l->code->body->locals.items[which].type : TYPE_UNKNOWN;
}

void draft_store_to_local(const Lowering *l, Draft *draft, uint32_t index)
{
    const Instruction *store = instruction_at(l, index);
    uint32_t local = store->imm[0].index;

    draft->op.a = (int32_t)l->code->layout.locals[local];
    draft->op.mode = store->op == OP_SetLocal && type_may_be_counted(asserted_type(l, index, OP_AssertLocal, local));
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

/* Picks the narrowest handler that the inputs allow, moving a literal into the Op where one can take it there. */
static void choose_handler(Draft *draft, HandlerTable *handlers)
{
    Op *op = &draft->op;
    Value *b = &draft->literals[FIELD_B], *c = &draft->literals[FIELD_C];
    const uint8_t outside_frame = 2 << 2 * FIELD_B | 2 << 2 * FIELD_C | 2 << 2 * FIELD_D, field_c = 3 << 2 * FIELD_C;

    if (draft->kind == R_Copy && b->tag != KIND_UNINIT && !value_is_counted(*b)) {
        draft->kind = R_Literal;
        op->x.integer = b->integer;
        op->c = (int32_t)b->tag;
        *b = VALUE_UNINIT;
    }
    const void *const *by_shape = (*handlers)[draft->kind][draft->variant];
    Shape shape = !(op->sources & outside_frame) && by_shape[SHAPE_CELLS] ? SHAPE_CELLS : SHAPE_ANY;
    if (by_shape[SHAPE_CELL_INT] && c->tag == KIND_INT && !(op->sources & outside_frame & ~field_c)) {
        shape = SHAPE_CELL_INT;
        op->x.integer = c->integer;
        *c = VALUE_UNINIT;
    }
    op->handler = by_shape[shape];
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
        choose_handler(each, handlers);
        for (Field field = 0; field < FIELD_COUNT; field++)
            literal_count += each->literals[field].tag != KIND_UNINIT;
    }
    size_t size = l->drafts.count * sizeof(Op) + literal_count * sizeof(Value);
    if (size > INT32_MAX)
        fatal_error(l->vm->cx, "%s() needs more than 2 GiB of register code", l->function->name->data);

    Op *ops = arena_alloc(&l->vm->arena, size);
    Value *pool = (Value *)&ops[l->drafts.count];
    for (uint32_t i = 0; i < l->drafts.count; i++) {
        const Draft *each = &l->drafts.items[i];
        ops[i] = each->op;
        place_literals(each, &ops[i], &pool);
        if (each->target != NO_INDEX)
            ops[i].a = displacement(l, i, each->target);
        if (each->kind == R_Switch || each->kind == R_EnterDefaults) {
            ARRAY_EACH (position, ops[i].x.table) {
                Value *entry = &ops[i].x.table->values[position];
                entry->integer = displacement(l, i, (uint32_t)entry->integer);
            }
        }
    }
    for (uint32_t step = 0; step < l->code->body->code.count; step++)
        l->code->steps[step].op = l->starts[step] ? &ops[l->starts[step] - 1] : NULL;
    return ops;
}
