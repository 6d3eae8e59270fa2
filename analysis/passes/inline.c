/* analysis/passes/inline.c: chooses the calls in whose place a function's quiet paths are copied.
 *
 * The callee's excerpt is analyzed with the arguments of the one call. A block is copied if it has no impact and leads
 * to a return, and every way out of those makes the real call after all, which starts afresh. So the test at the start
 * of a recursion is inlined though the rest is not. Nothing can look at the stack while copied code runs, so traces and
 * line numbers stay exact without any record of the inlining.
 */
#include "analysis/passes/inline.h"

#include "repr/cfg.h"

enum {
    /* The caller's locals must stay few enough to be tracked. */
    MOST_CALLER_LOCALS = 96,
    /* A call that is made after all has paid for these in vain. */
    MOST_WASTED_INSTRUCTIONS = 12,
    MOST_WASTED_COPIES = 2
};

/* Arguments */

typedef struct Search {
    uint32_t local;
    bool is_found;
} Search;

static void find_local(void *context, uint32_t *local)
{
    Search *search = context;
    search->is_found |= *local == search->local;
}

/* Whether the rewritten instruction at this place pushes a variable that still has that value as the call is made. */
static bool pushes_lasting_local(const Rewriter *rewriter, uint32_t at)
{
    const Rewritten *push = &rewriter->code.items[at];
    Operand operand = push->instruction.imm[0].operand;

    if (push->instruction.op != OP_Push || !push->is_pure || operand_kind(operand) != OPERAND_LOCAL)
        return false;
    Search search = {.local = operand_local(operand)};
    for (const Rewritten *later = push + 1; later < rewriter->code.items + rewriter->code.count; later++) {
        if (later->writes_variable)
            instruction_visit_locals(&later->instruction, find_local, &search);
    }
    return !search.is_found && !type_may_be(walk_local(rewriter->walk, search.local), MAY_BE_REF | MAY_BE_UNINIT);
}

/* Narrows the type to what a test can let through. False if that is nothing. */
static bool make_fit(InlineArgument *argument, Type *type, const Constraint *constraint)
{
    if (type_meets_constraint(*type, constraint))
        return true;
    argument->tested = constraint->kinds & kinds_of(*type) & ~MAY_BE_RESOURCE;
    *type = type_only(*type, argument->tested);
    return argument->tested;
}

/* Releasing a copy could run a destructor, which would be missing the call from its trace. */
static bool choose_arguments(const Rewriter *rewriter, InlineSite *site, Type *types)
{
    const Walk *walk = rewriter->walk;

    for (uint32_t i = 0; i < walk->inputs.count; i++) {
        InlineArgument *argument = &site->arguments[i];
        uint32_t producer = rewriter_producer(rewriter, walk->inputs.count - 1 - i);

        types[i] = walk->inputs.items[i].type;
        *argument = (InlineArgument){.local = NO_INDEX, .is_counted = type_is_counted(types[i])};
        if (pushes_lasting_local(rewriter, producer))
            argument->local = operand_local(rewriter->code.items[producer].instruction.imm[0].operand);
        else if (walk_release_impact(walk, types[i]) & IMPACT_REENTERS)
            return false;
        if (!make_fit(argument, &types[i], &site->excerpt->info.params.items[i].constraint))
            return false;
    }
    return true;
}

/* Blocks */

static void find_scoped_operand(void *is_found, UNUSED Operand *operand, ImmediateKind role)
{
    *(bool *)is_found |= role == IMM_CLASS;
}

/* A sum that is declared an int may overflow, and only then needs the call. */
static bool result_can_be_tested(const Walk *walk)
{
    Type result = walk->inputs.items[0].type;
    const Constraint *returns = &walk->func->info.returns;

    return returns->kinds == MAY_BE_INT && !returns->flags && !returns->classes.count &&
           kinds_of(result) == MAY_BE_NUMBER;
}

/* A return only has the impact of releasing the callee's variables, which is looked at apart. */
static bool runs_quietly(InlineSite *site, Flow *flow, uint32_t block, bool shares_scope)
{
    bool needs_scope = false;

    flow_enter_block(flow, block);
    VEC_EACH (instruction, flow->walk.func->blocks.items[block]->code) {
        walk_step(&flow->walk, instruction);
        if (instruction->op != OP_InstanceOf || operand_kind(instruction->imm[1].operand) != OPERAND_LITERAL)
            instruction_visit_operands(instruction, find_scoped_operand, &needs_scope);
        if (!flow->walk.impact || instruction->op == OP_Return)
            continue;
        if (instruction->op != OP_CheckReturn || !result_can_be_tested(&flow->walk))
            return false;
        site->tests_result = true;
    }
    return shares_scope || !needs_scope;
}

/* Whether the block, which has just been walked, returns or goes on to one that is chosen. It can only give way to the
 * call with nothing on the stack. */
static bool leads_to_return(const Flow *flow, const Block *block, uint32_t chosen)
{
    const State *end = &flow->walk.state;
    bool leads = block_successor(block, 0) == NO_INDEX;
    uint32_t next;

    for (uint32_t which = 0; (next = block_successor(block, which)) != NO_INDEX; which++) {
        if (chosen >> next & 1)
            leads = true;
        else if (end->stack.count || end->calls.count)
            return false;
    }
    return leads;
}

/* Later blocks are judged first, so one that is gone back to is not chosen yet. */
static uint32_t choose_blocks(InlineSite *site, Flow *flow, bool shares_scope)
{
    uint32_t chosen = 0, next;

    for (uint32_t rank = flow->order.count; rank-- > 0;) {
        uint32_t index = flow->order.items[rank];
        const Block *block = flow->walk.func->blocks.items[index];
        if (!flow->blocks[index].is_reached)
            continue;
        for (uint32_t which = 0; (next = block_successor(block, which)) != NO_INDEX; which++) {
            if (flow->blocks[next].rank <= rank)
                return 0;
        }
        if (runs_quietly(site, flow, index, shares_scope) && leads_to_return(flow, block, chosen))
            chosen |= 1U << index;
    }
    return chosen;
}

static bool note_locals(InlineSite *site, const Walk *callee)
{
    for (uint32_t local = callee->func->info.params.count; local < callee->tracked_locals; local++) {
        const LocalUse *use = &callee->uses[local];
        if (type_release_is_visible(use->stored))
            return false;
        site->locals_to_unset |= (uint32_t)(use->is_read_unset || type_is_counted(use->stored)) << local;
    }
    return true;
}

static bool is_worthwhile(const InlineSite *site)
{
    uint32_t size = 0, copies = 0;

    for (uint32_t block = 0; block < site->excerpt->blocks.count; block++)
        size += site->blocks >> block & 1 ? site->excerpt->blocks.items[block]->code.count : 0;
    for (uint32_t i = 0; i < site->excerpt->info.params.count; i++)
        copies += site->arguments[i].local == NO_INDEX;
    return size <= MOST_WASTED_INSTRUCTIONS && copies <= MOST_WASTED_COPIES;
}

static bool plan_site(const Rewriter *rewriter, InlineSite *site)
{
    const Walk *walk = rewriter->walk;
    const IndexedFunc *excerpt = walk->callee.func->excerpt;
    Type arguments[MOST_EXCERPT_LOCALS];
    bool is_partial = false;
    Flow flow;

    if (!choose_arguments(rewriter, site, arguments))
        return false;
    flow_solve(&flow, &rewriter->optimizer->workspace, excerpt, (Entry){.arguments = arguments, .ends_at_impact = true},
               NULL);
    site->blocks =
        choose_blocks(site, &flow, excerpt->class == walk->indexed->class && function_is_named(&walk->func->info));
    VEC_EACH (block, flow.order)
        is_partial |= flow.blocks[*block].is_reached && !(site->blocks >> *block & 1);
    return (site->blocks >> excerpt->func->main_entry & 1) && note_locals(site, &flow.walk) &&
           (!is_partial || is_worthwhile(site));
}

static bool may_inline(const Rewriter *rewriter, const Instruction *call)
{
    const Optimizer *optimizer = rewriter->optimizer;
    const Walk *walk = rewriter->walk;

    return call->op == OP_Call && optimizer->may_inline && rewriter->push != NO_INDEX && walk->callee.func &&
           walk->callee.func->excerpt && call_is_positional(call) &&
           walk->inputs.count == walk->callee.info->params.count && walk->tracked_locals == walk->func->locals.count &&
           walk->func->locals.count + optimizer->inline_sites.count * MOST_EXCERPT_LOCALS <= MOST_CALLER_LOCALS &&
           !optimizer->func->blocks.items[rewriter->block]->cold;
}

bool note_inline_site(Rewriter *rewriter, const Instruction *instruction)
{
    if (!may_inline(rewriter, instruction))
        return false;

    Instruction *push = &rewriter->code.items[rewriter->push].instruction;
    InlineSite site = {.block = rewriter->block,
                       .excerpt = rewriter->walk->callee.func->excerpt->func,
                       .push = *push,
                       .call = *instruction};
    uint32_t cells = 0;

    if (!plan_site(rewriter, &site))
        return false;
    push->op = OP_Nop;
    for (uint32_t i = rewriter->walk->inputs.count; i-- > 0;) {
        if (site.arguments[i].local == NO_INDEX)
            cells++;
        else
            rewriter->code.items[rewriter_producer(rewriter, cells)].instruction.op = OP_Nop;
    }
    rewriter_append(rewriter, (Instruction){.op = OP_Call, .imm = {{.index = cells}, {.index = INLINED_CALL}}},
                    instruction, false);
    VEC_PUSH(rewriter->walk->arena, rewriter->optimizer->inline_sites, site);
    return count_change(rewriter->optimizer, PASS_INLINE);
}
