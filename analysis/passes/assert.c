/* analysis/passes/assert.c: tells the loader what it can use and could not see for itself.
 *
 * All that each local holds decides the frame's layout. What is known beyond that at one instruction is first only
 * noted, since the former is not complete until every block has been rewritten. Cold blocks get no assertions.
 */
#include "analysis/passes/passes.h"

enum {
    MASKED_LOCALS = 32,
    EVIDENT_CELLS = 64
};

/* How many of its tests the loader can leave out for an input. */
typedef enum Certainty {
    CERTAIN_OF_NOTHING,
    CERTAIN_OF_VALUE,
    CERTAIN_OF_NO_COUNT,
    CERTAIN_OF_INT
} Certainty;

static Certainty certainty_of(InferredType type)
{
    if (!type_kinds(type) || (type.bits & (MAY_BE_UNINIT | MAY_BE_REF)))
        return CERTAIN_OF_NOTHING;
    if (type_may_be_counted(type))
        return CERTAIN_OF_VALUE;
    return type_kinds(type) == MAY_BE_INT ? CERTAIN_OF_INT : CERTAIN_OF_NO_COUNT;
}

/* Noting */

static void note(Rewriter *rewriter, Opcode op, uint32_t subject, Type type)
{
    VEC_PUSH(rewriter->walk->arena, rewriter->optimizer->findings,
             (Finding){.op = op, .subject = subject, .bits = type_to_inferred(type).bits, .block = NO_INDEX});
}

static bool has_typed_parameter(const FuncInfo *info)
{
    VEC_EACH (param, info->params) {
        if (param->constraint.spelling)
            return true;
    }
    return false;
}

/* An overrider takes at least the types that the method does. */
static void note_arguments(Rewriter *rewriter, const Instruction *call)
{
    const Walk *walk = rewriter->walk;

    if (walk->callee.func && walk->inputs.count && has_typed_parameter(walk->callee.info) &&
        walk_arguments_fit(walk, call))
        note(rewriter, OP_AssertArguments, 0, NO_VALUE);
}

static void note_uncounted_locals(Rewriter *rewriter)
{
    uint32_t mask = 0;

    for (uint32_t local = 0; local < MIN(rewriter->walk->tracked_locals, (uint32_t)MASKED_LOCALS); local++)
        mask |= (uint32_t)!type_is_counted(walk_local(rewriter->walk, local)) << local;
    note(rewriter, OP_AssertUncounted, mask, NO_VALUE);
}

/* A constant may have been folded into the instruction, and then the cells below it are not where the walk had them. */
static void note_inputs(Rewriter *rewriter, Certainty least, bool minds_cells)
{
    const Walk *walk = rewriter->walk;
    uint32_t depth = 0;
    Value constant;

    for (uint32_t i = walk->inputs.count; i-- > 0;) {
        const Input *input = &walk->inputs.items[i];
        Certainty certainty = certainty_of(type_to_inferred(input->type));
        bool is_constant = type_constant(input->type, &constant);

        minds_cells &= !is_constant || input->cell == NO_INDEX;
        if (input->role == IMM_VALUE && !is_constant) {
            if (certainty >= least && input->local != NO_INDEX)
                note(rewriter, OP_AssertLocal, input->local, input->type);
            else if (minds_cells && certainty >= CERTAIN_OF_NO_COUNT && input->cell < EVIDENT_CELLS &&
                     !(rewriter->evident_cells >> input->cell & 1))
                note(rewriter, OP_AssertStack, depth, input->type);
        }
        depth += input->cell != NO_INDEX;
    }
}

static bool has_evident_result(const Walk *walk, const Instruction *instruction)
{
    const Immediate *imm = instruction->imm;

    switch (instruction->op) {
    case OP_Call: return !walk->callee.func;
    case OP_Get: return operand_kind(imm[0].path->base) == OPERAND_THIS && imm[0].path->count == 1;
    case OP_Multiply: return !type_is(walk->result, MAY_BE_INT);
    default: return true;
    }
}

static void note_result(Rewriter *rewriter, const Instruction *instruction)
{
    uint32_t top = rewriter->walk->state.stack.count - 1;

    if (!instruction_pushes(instruction) || top >= EVIDENT_CELLS)
        return;
    rewriter->evident_cells &= ~(UINT64_C(1) << top);
    rewriter->evident_cells |= (uint64_t)has_evident_result(rewriter->walk, instruction) << top;
}

void note_findings(Rewriter *rewriter, Rewritten *rewritten)
{
    const Instruction *instruction = &rewritten->instruction;
    Opcode op = instruction->op;
    Operator kind;

    if (rewriter->optimizer->func->blocks.items[rewriter->block]->cold)
        return;
    rewritten->first_finding = rewriter->optimizer->findings.count;
    if (op == OP_Call) {
        note_arguments(rewriter, instruction);
    } else if (op == OP_Return) {
        note_uncounted_locals(rewriter);
    } else if (op == OP_IterNext) {
        if (type_is(walk_iterated(rewriter->walk, instruction->imm[0].index), MAY_BE_ARRAY))
            note(rewriter, OP_AssertIterator, instruction->imm[0].index, NO_VALUE);
    } else if (op == OP_Push || op == OP_Pass || instruction_is_store(instruction)) {
        note_inputs(rewriter, CERTAIN_OF_VALUE, false);
    } else if (op_info[op].immediates[0] == IMM_PATH || op == OP_JumpIf || op == OP_JumpUnless ||
               (op_operator(op, &kind) && !(op_info[op].flags & OP_INTERNAL))) {
        note_inputs(rewriter, CERTAIN_OF_NO_COUNT, true);
    }
    rewritten->end_finding = rewriter->optimizer->findings.count;
    note_result(rewriter, instruction);
}

/* Asserting */

/* An anonymous class has no name to be found by. */
void state_class(Unit *unit, InferredType *inferred, Type type)
{
    if (!type_has_detail(type, MAY_BE_OBJECT) || strchr(type.class_name->data, '@'))
        return;
    inferred->class_name = unit_string(unit, string_slice(type.class_name));
    inferred->bits |= type.is_exact ? TYPE_EXACT_CLASS : 0;
}

/* A local that holds nothing counted is cleared at entry only if it has MAY_BE_UNINIT. InitLocal does not need that. */
static void assert_local_types(Optimizer *optimizer)
{
    const Walk *walk = &optimizer->flow.walk;
    bool makes_inits = pass_is_enabled(optimizer, PASS_REDUCE) && pass_is_enabled(optimizer, PASS_SPECIALIZE);

    for (uint32_t local = 0; local < walk->tracked_locals; local++) {
        const LocalUse *use = &walk->uses[local];
        Type type = type_without(use->stored, MAY_BE_UNINIT);

        if (use->is_read_unset || (!type_is_counted(type) && (use->is_set_unset || !makes_inits)))
            type.bits |= MAY_BE_UNINIT;
        optimizer->func->locals.items[local].type = type_to_inferred(type);
        if (use->has_members && !type_may_be(type, MAY_BE_REF) && type.is_exact)
            state_class(optimizer->unit, &optimizer->func->locals.items[local].type, type);
        optimizer->stats.changes[PASS_ASSERT] += kinds_of(type) != TYPE_KINDS;
    }
}

static uint32_t counted_locals(const Func *func)
{
    uint32_t mask = 0;

    for (uint32_t local = 0; local < MIN(func->locals.count, (uint32_t)MASKED_LOCALS); local++)
        mask |= (uint32_t)type_may_be_counted(func->locals.items[local].type) << local;
    return mask;
}

static void keep_news(Optimizer *optimizer)
{
    const LocalInfo *locals = optimizer->func->locals.items;
    uint32_t counted = counted_locals(optimizer->func), kept = 0;

    VEC_EACH (finding, optimizer->findings) {
        bool is_news = finding->block != NO_INDEX;
        if (finding->op == OP_AssertUncounted)
            is_news &= (finding->subject &= counted) != 0;
        else if (finding->op == OP_AssertLocal)
            is_news &=
                certainty_of((InferredType){.bits = finding->bits}) > certainty_of(locals[finding->subject].type);
        if (is_news)
            optimizer->findings.items[kept++] = *finding;
    }
    optimizer->findings.count = kept;
}

static Instruction assertion_of(Optimizer *optimizer, const Finding *finding, SourceRange range)
{
    Instruction assertion = {.op = finding->op, .range = range, .imm = {{.index = finding->subject}}};

    if (finding->op == OP_AssertLocal || finding->op == OP_AssertStack)
        assertion.imm[1].type =
            arena_copy(&optimizer->unit->code_arena, &(InferredType){.bits = finding->bits}, sizeof(InferredType));
    return assertion;
}

/* The findings are all those of one block. */
static void insert_assertions(Optimizer *optimizer, const Finding *finding, const Finding *end)
{
    Block *block = optimizer->func->blocks.items[finding->block];
    Block old = *block;

    VEC_ALLOCATE(&optimizer->unit->code_arena, block->code, old.code.count + (uint32_t)(end - finding));
    Instruction *next = block->code.items;
    for (uint32_t at = 0; at < old.code.count; at++) {
        for (; finding < end && finding->position == at; finding++)
            *next++ = assertion_of(optimizer, finding, old.code.items[at].range);
        *next++ = old.code.items[at];
    }
}

void assert_types(Optimizer *optimizer)
{
    assert_local_types(optimizer);
    keep_news(optimizer);
    optimizer->stats.changes[PASS_ASSERT] += optimizer->findings.count;

    const Finding *findings = optimizer->findings.items;
    for (uint32_t first = 0, end = 0; first < optimizer->findings.count; first = end) {
        while (end < optimizer->findings.count && findings[end].block == findings[first].block)
            end++;
        insert_assertions(optimizer, &findings[first], &findings[end]);
    }
}

/* A fact covers all the inferable properties of one name. */
void assert_property_types(Optimizer *optimizer)
{
    const Index *index = optimizer->workspace.index;

    VEC_EACH (class, optimizer->unit->classes) {
        VEC_EACH (property, (*class)->properties) {
            const Fact *fact =
                property_is_inferable(property) ? find_exactly(&index->properties, property->name) : NULL;
            if (!fact || (kinds_of(fact->type) & MAY_BE_ANY) == MAY_BE_ANY)
                continue;
            property->inferred = type_to_inferred(fact->type);
            count_change(optimizer, PASS_ASSERT);
        }
    }
}
