/* analysis/passes/inline.c: copies small functions of the same unit into their callers.
 *
 * A call is inlined only where the callee, analyzed with that call's arguments, has no impact at all. Nothing can then
 * look at the stack while it runs, so traces and line numbers stay exact without any record of the inlining.
 */
#include "analysis/passes/passes.h"
#include "model/function.h"

enum {
    MOST_INSTRUCTIONS = 32,
    MOST_LOCALS = 8,
    /* The caller's locals must stay few enough to be tracked. */
    MOST_CALLER_LOCALS = 96,
    /* In place of a Call's flags. */
    INLINED_CALL = 1 << 8
};

typedef struct Inspection {
    bool shares_scope;
    bool needs_own_frame;
} Inspection;

static void inspect_operand(void *context, Operand *operand, ImmediateKind role)
{
    Inspection *inspection = context;
    OperandKind kind = operand_kind(*operand);

    inspection->needs_own_frame |=
        kind == OPERAND_THIS || kind == OPERAND_STATIC || (role == IMM_CLASS && !inspection->shares_scope);
}

static bool is_small_and_plain(const Func *callee, const Func *caller, uint32_t argc)
{
    const uint32_t refused = FUNC_GENERATOR | FUNC_RETURNS_REF | FUNC_VARIABLES_BY_NAME | FUNC_READS_ARGUMENTS;
    Inspection inspection = {.shares_scope = callee->class == caller->class && function_is_named(&caller->info)};
    uint32_t size = 0;

    if (callee == caller || callee->unit != caller->unit || (callee->info.flags & refused) || callee->nodes.count ||
        callee->iterator_count || callee->info.statics.count || callee->locals.count > MOST_LOCALS ||
        callee->blocks.count > MOST_INSTRUCTIONS || argc != callee->info.params.count ||
        function_is_variadic(&callee->info))
        return false;
    VEC_EACH (block, callee->blocks) {
        VEC_EACH (instruction, (*block)->code) {
            size += !op_is_assertion(instruction->op);
            if (size > MOST_INSTRUCTIONS)
                return false;
            instruction_visit_operands(instruction, inspect_operand, &inspection);
            inspection.needs_own_frame |= instruction->op == OP_Closure;
        }
    }
    return !inspection.needs_own_frame;
}

static bool runs_without_impact(Rewriter *rewriter, InlineSite *site)
{
    const Walk *walk = rewriter->walk;
    Type arguments[MOST_LOCALS];
    Flow flow;

    for (uint32_t i = 0; i < walk->inputs.count; i++)
        arguments[i] = walk->inputs.items[i].type;
    flow_solve(&flow, &rewriter->optimizer->workspace, walk->callee.func, (Entry){.arguments = arguments}, NULL);
    for (uint32_t local = 0; local < flow.walk.tracked_locals; local++) {
        const LocalUse *use = &flow.walk.uses[local];
        if (use->is_read_unset || type_is_counted(use->stored))
            site->locals_to_unset |= UINT64_C(1) << local;
    }
    return !flow.walk.total_impact;
}

bool note_inline_site(Rewriter *rewriter, const Instruction *instruction)
{
    Optimizer *optimizer = rewriter->optimizer;
    const Walk *walk = rewriter->walk;

    if (instruction->op != OP_Call || rewriter->push == NO_INDEX || !walk->callee.func || !optimizer->may_inline ||
        (walk->callee.info->flags & (FUNC_DEPRECATED | FUNC_NO_DISCARD)) || !walk_arguments_fit(walk, instruction) ||
        walk->tracked_locals < walk->func->locals.count ||
        walk->func->locals.count + optimizer->inline_sites.count * MOST_LOCALS > MOST_CALLER_LOCALS)
        return false;
    InlineSite site = {.block = rewriter->block, .callee = walk->callee.func->func};
    if (!is_small_and_plain(site.callee, walk->func, walk->inputs.count) || !runs_without_impact(rewriter, &site))
        return false;

    /* A call without a push stands for the site until inline_calls. */
    rewriter->code.items[rewriter->push].instruction.op = OP_Nop;
    rewriter_append(rewriter, (Instruction){.op = OP_Call, .imm = {instruction->imm[0], {.index = INLINED_CALL}}},
                    instruction, false);
    VEC_PUSH(walk->arena, optimizer->inline_sites, site);
    return count_change(optimizer, PASS_INLINE);
}

/* Splicing */

typedef struct Splice {
    Func *caller;
    const InlineSite *site;
    const Instruction *call;
    uint32_t first_local, first_block, continuation;
} Splice;

static void shift_local(void *splice, uint32_t *local)
{
    *local += ((const Splice *)splice)->first_local;
}

static void append(const Splice *splice, Block *block, Instruction instruction)
{
    instruction.range = splice->call->range;
    VEC_PUSH(&splice->caller->unit->arena, block->code, instruction);
}

static void append_exit(const Splice *splice, Block *block)
{
    for (uint32_t local = 0; local < splice->site->callee->locals.count; local++) {
        if (splice->site->locals_to_unset >> local & 1)
            append(splice, block, (Instruction){.op = OP_UnsetLocal, .imm = {{.index = splice->first_local + local}}});
    }
    block->fallthrough = splice->continuation;
}

/* The callee's checks have no impact where they are reached, and so do nothing. */
static void copy_block(Splice *splice, const Block *original, Block *copy)
{
    uint32_t *target;

    copy->fallthrough = original->fallthrough == NO_INDEX ? NO_INDEX : splice->first_block + original->fallthrough;
    VEC_EACH (each, original->code) {
        Instruction instruction = *each;
        if (instruction.op == OP_Return)
            append_exit(splice, copy);
        if (instruction.op == OP_Return || instruction.op == OP_CheckReturn || instruction.op == OP_CheckParameter ||
            op_is_assertion(instruction.op))
            continue;
        instruction_unshare(&splice->caller->unit->arena, &instruction);
        instruction_visit_locals(&instruction, shift_local, splice);
        for (uint32_t which = 0; (target = instruction_target(&instruction, which)); which++)
            *target += splice->first_block;
        append(splice, copy, instruction);
    }
}

static void splice_last_site(Func *caller, const InlineSite *site)
{
    Block *block = caller->blocks.items[site->block];
    uint32_t position = block->code.count - 1;

    while (block->code.items[position].op != OP_Call || block->code.items[position].imm[1].index != INLINED_CALL)
        position--;
    Instruction call = block->code.items[position];
    Splice splice = {.caller = caller, .site = site, .call = &call, .first_local = caller->locals.count};
    splice.continuation = func_add_block(caller, block->funclet, block->node);
    splice.first_block = splice.continuation + 1;

    Block *continuation = caller->blocks.items[splice.continuation];
    for (uint32_t at = position + 1; at < block->code.count; at++)
        VEC_PUSH(&caller->unit->arena, continuation->code, block->code.items[at]);
    continuation->fallthrough = block->fallthrough;
    continuation->cold = block->cold;
    block->code.count = position;
    block->fallthrough = splice.first_block + site->callee->main_entry;

    for (uint32_t local = 0; local < site->callee->locals.count; local++)
        func_add_local(caller, NULL);
    for (uint32_t param = site->callee->info.params.count; param-- > 0;)
        append(&splice, block,
               (Instruction){.op = OP_SetLocal,
                             .imm = {{.index = splice.first_local + param}, {.operand = STACK_OPERAND}}});
    VEC_EACH (original, site->callee->blocks) {
        uint32_t copy = func_add_block(caller, block->funclet, block->node);
        copy_block(&splice, *original, caller->blocks.items[copy]);
    }
}

void inline_calls(Optimizer *optimizer)
{
    while (optimizer->inline_sites.count)
        splice_last_site(optimizer->func, &VEC_POP(optimizer->inline_sites));
}
