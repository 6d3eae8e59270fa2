/* analysis/passes/last_use.c: by the liveness of locals, removes dead stores, and moves values out at their last use.
 *
 * It only takes up locals whose release no program can observe, and no parameters, which traces show.
 */
#include "analysis/passes/passes.h"
#include "repr/cfg.h"

typedef uint64_t LocalSet;

typedef struct Liveness {
    Optimizer *optimizer;
    const Walk *walk;
    LocalSet *bits;            /* for each tracked local; zero for one that is not taken up */
    LocalSet *live_in;         /* for each block */
    LocalSet *caught;          /* for each node: what its handlers, or those around it, may read */
    LocalSet used, used_twice; /* by the current instruction */
} Liveness;

static LocalSet bit_of(const Liveness *liveness, uint32_t local)
{
    return local < liveness->walk->tracked_locals ? liveness->bits[local] : 0;
}

static bool choose_locals(Liveness *liveness)
{
    const Walk *walk = liveness->walk;
    LocalSet next = 1;

    liveness->bits = ARENA_ARRAY(walk->arena, LocalSet, walk->tracked_locals);
    for (uint32_t local = walk->func->info.params.count; local < walk->tracked_locals && next; local++) {
        if (!type_release_is_visible(walk->uses[local].stored)) {
            liveness->bits[local] = next;
            next <<= 1;
        }
    }
    return next != 1;
}

static void note_use(void *context, uint32_t *local)
{
    Liveness *liveness = context;

    liveness->used_twice |= liveness->used & bit_of(liveness, *local);
    liveness->used |= bit_of(liveness, *local);
}

static bool is_store(const Instruction *instruction)
{
    return instruction->op == OP_SetLocal || instruction->op == OP_InitLocal;
}

/* From what is live after the instruction to what is live before it. */
static LocalSet step_back(Liveness *liveness, const Instruction *instruction, LocalSet live)
{
    liveness->used = liveness->used_twice = 0;
    instruction_visit_locals(instruction, note_use, liveness);
    if (!is_store(instruction))
        return live | liveness->used;
    LocalSet stored = bit_of(liveness, instruction->imm[0].index) & ~liveness->used_twice;
    return (live | liveness->used) & ~stored;
}

static LocalSet caught_in(const Liveness *liveness, uint32_t node)
{
    return node == NO_INDEX ? 0 : liveness->caught[node];
}

static LocalSet live_out(const Liveness *liveness, const Block *block)
{
    LocalSet live = caught_in(liveness, block->node);
    uint32_t successor;

    for (uint32_t which = 0; (successor = block_successor(block, which)) != NO_INDEX; which++)
        live |= liveness->live_in[successor];
    return live;
}

static bool update_nodes(Liveness *liveness)
{
    const Func *func = liveness->walk->func;
    bool changed = false;
    uint32_t handler;

    for (uint32_t node = 0; node < func->nodes.count; node++) {
        LocalSet caught = caught_in(liveness, func->nodes.items[node].parent);
        for (uint32_t which = 0; (handler = node_handler(&func->nodes.items[node], which)) != NO_INDEX; which++)
            caught |= liveness->live_in[handler];
        changed |= caught != liveness->caught[node];
        liveness->caught[node] = caught;
    }
    return changed;
}

/* The flow's order still has every block that is reachable, as the passes since have only cut edges short. */
static void solve(Liveness *liveness)
{
    const Func *func = liveness->walk->func;
    const IndexList *order = &liveness->optimizer->flow.order;
    Arena *arena = liveness->walk->arena;
    LocalSet *read = ARENA_ARRAY(arena, LocalSet, order->count), *passed = ARENA_ARRAY(arena, LocalSet, order->count);

    liveness->live_in = ARENA_ARRAY(arena, LocalSet, func->blocks.count);
    liveness->caught = ARENA_ARRAY(arena, LocalSet, func->nodes.count);
    for (uint32_t rank = 0; rank < order->count; rank++) {
        const Block *block = func->blocks.items[order->items[rank]];
        passed[rank] = ~(LocalSet)0;
        for (uint32_t at = block->code.count; at-- > 0;) {
            read[rank] = step_back(liveness, &block->code.items[at], read[rank]);
            if (is_store(&block->code.items[at]))
                passed[rank] &= ~bit_of(liveness, block->code.items[at].imm[0].index);
        }
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t rank = order->count; rank-- > 0;) {
            const Block *block = func->blocks.items[order->items[rank]];
            LocalSet live = read[rank] | (live_out(liveness, block) & passed[rank]) | caught_in(liveness, block->node);
            changed |= live != liveness->live_in[order->items[rank]];
            liveness->live_in[order->items[rank]] = live;
        }
        changed |= update_nodes(liveness);
    }
}

static bool is_always_set(const Liveness *liveness, Operand operand)
{
    return operand_kind(operand) == OPERAND_LOCAL && operand_local(operand) < liveness->walk->tracked_locals &&
           !liveness->walk->uses[operand_local(operand)].is_read_unset;
}

static void remove_dead_store(const Liveness *liveness, Instruction *store, LocalSet live)
{
    Operand value = store->imm[1].operand;

    if (!(bit_of(liveness, store->imm[0].index) & ~live))
        return;
    if (operand_kind(value) == OPERAND_STACK)
        store->op = OP_Pop;
    else if (operand_kind(value) == OPERAND_LITERAL || is_always_set(liveness, value))
        store->op = OP_Nop;
    liveness->optimizer->stats.changes[PASS_LAST_USE] += store->op != OP_InitLocal;
}

/* The operand whose value the instruction keeps or may write in place, so that the only count of it is worth having. */
static Operand *kept_operand(Instruction *instruction, KindMask *kinds)
{
    *kinds = MAY_BE_STRING | MAY_BE_ARRAY;
    switch (instruction->op) {
    case OP_Push: *kinds = MAY_BE_ARRAY; FALLTHROUGH;
    case OP_Concat:
    case OP_AppendElement: return &instruction->imm[0].operand;
    case OP_SetLocal:
    case OP_InitLocal:
    case OP_AddElement:
    case OP_Set: return &instruction->imm[1].operand;
    default: return NULL;
    }
}

static void move_last_use(const Liveness *liveness, Instruction *instruction, LocalSet live)
{
    KindMask kinds;
    Operand *operand = kept_operand(instruction, &kinds);

    if (!operand || !is_always_set(liveness, *operand))
        return;
    uint32_t local = operand_local(*operand);
    if (!(bit_of(liveness, local) & ~live & ~liveness->used_twice) ||
        !type_is_counted(type_only(liveness->walk->uses[local].stored, kinds)))
        return;
    *operand = move_operand(local);
    count_change(liveness->optimizer, PASS_LAST_USE);
}

static void rewrite_block(Liveness *liveness, Block *block)
{
    LocalSet live = live_out(liveness, block);

    for (uint32_t at = block->code.count; at-- > 0;) {
        Instruction *instruction = &block->code.items[at];
        if (instruction->op == OP_InitLocal)
            remove_dead_store(liveness, instruction, live);
        LocalSet before = step_back(liveness, instruction, live);
        move_last_use(liveness, instruction, live);
        live = before | caught_in(liveness, block->node);
    }
}

void optimize_last_uses(Optimizer *optimizer)
{
    Liveness liveness = {.optimizer = optimizer, .walk = &optimizer->flow.walk};

    if (!choose_locals(&liveness))
        return;
    solve(&liveness);
    VEC_EACH (block, optimizer->flow.order) {
        if (optimizer->flow.blocks[*block].is_reached)
            rewrite_block(&liveness, optimizer->func->blocks.items[*block]);
    }
}
