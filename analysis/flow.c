#include "analysis/flow.h"

#include "repr/cfg.h"

enum {
    /* Each block keeps a type for each tracked variable, so a function of many blocks tracks fewer. */
    MOST_TRACKED = 256,
    FEWEST_TRACKED = 8,
    TRACKING_BUDGET = 1 << 19,
    /* A loop is settled again for each variable of the loops around it, so one that nests very deeply tracks the
     * fewest. */
    MOST_VISITS_PER_BLOCK = 64
};

void workspace_init(Workspace *workspace, const Index *index, const IndexedUnit *unit)
{
    *workspace = (Workspace){.index = index, .unit = unit, .constants.literals.arena = &workspace->constant_arena};
}

void workspace_free(Workspace *workspace)
{
    folder_free(&workspace->constants.folder);
    arena_free(&workspace->constant_arena);
    arena_free(&workspace->arena);
}

/* States */

static State copy_state(const Walk *walk, const State *state)
{
    State copy = *state;

    copy.variables = arena_copy(walk->arena, state->variables, walk->variable_count * sizeof(Type));
    copy.stack.count = MIN(state->stack.count, (uint32_t)CARRIED_CELLS);
    copy.forgotten_cells += state->stack.count - copy.stack.count;
    copy.stack.items = arena_copy(walk->arena, state->stack.items, copy.stack.count * sizeof(Type));
    copy.calls.items = arena_copy(walk->arena, state->calls.items, state->calls.count * sizeof(Callee));
    copy.stack.capacity = copy.stack.count;
    copy.calls.capacity = copy.calls.count;
    return copy;
}

static bool join_types(Type *known, const Type *others, uint32_t count, bool widens)
{
    bool changed = false;

    for (uint32_t i = 0; i < count; i++) {
        if (!known[i].has_detail && !(others[i].bits & ~known[i].bits))
            continue;
        Type joined = widens ? type_widen(known[i], others[i]) : type_join(known[i], others[i]);
        changed |= !type_equal(joined, known[i]);
        known[i] = joined;
    }
    return changed;
}

/* A later visit may know less of the receiver than an earlier one did. */
static bool join_callees(Callee *known, const Callee *others, uint32_t count)
{
    bool changed = false;

    for (uint32_t i = 0; i < count; i++) {
        if ((known[i].info || known[i].is_empty) &&
            (known[i].info != others[i].info || known[i].made != others[i].made ||
             known[i].is_exact != others[i].is_exact || known[i].has_known_family != others[i].has_known_family ||
             known[i].is_empty != others[i].is_empty || known[i].begins_quietly != others[i].begins_quietly)) {
            known[i] = (Callee){0};
            changed = true;
        }
    }
    return changed;
}

/* `other` may have more cells and calls than `known`. */
static bool join_state(const Walk *walk, State *known, const State *other, bool widens)
{
    bool changed = join_types(known->variables, other->variables, walk->variable_count, widens);

    changed |= join_types(known->stack.items, other->stack.items, MIN(known->stack.count, other->stack.count), widens);
    return join_callees(known->calls.items, other->calls.items, MIN(known->calls.count, other->calls.count)) || changed;
}

/* Edges */

void region_admit(Region *region, uint32_t variable, Type type)
{
    region->has_changed |= join_types(&region->state.variables[variable], &type, 1, false);
}

static void enter_regions(Flow *flow, uint32_t node, const State *state)
{
    const Func *func = flow->walk.func;

    for (; node != NO_INDEX && !flow->regions[node].is_entered; node = func->nodes.items[node].parent)
        flow->regions[node] =
            (Region){.state = copy_state(&flow->walk, state), .is_entered = true, .has_changed = true};
}

/* `from` is the rank of the block that control leaves, or NO_INDEX at an entry. */
static void arrive(Flow *flow, uint32_t from, uint32_t target, const State *state)
{
    BlockFlow *block = &flow->blocks[target];

    if (!block->is_reached) {
        block->entry = copy_state(&flow->walk, state);
        block->is_reached = true;
        enter_regions(flow, flow->walk.func->blocks.items[target]->node, state);
    } else if (!join_state(&flow->walk, &block->entry, state, from != NO_INDEX && block->rank <= from)) {
        return;
    }
    block->is_queued = true;
    flow->first_queued = MIN(flow->first_queued, block->rank);
}

static void arrive_at_handlers(Flow *flow, uint32_t from, uint32_t index)
{
    const ExceptionNode *node = &flow->walk.func->nodes.items[index];
    State state = flow->regions[index].state;
    uint32_t handler;

    VEC_PUSH(flow->walk.arena, state.stack, type_of_kinds(MAY_BE_OBJECT));
    for (uint32_t which = 0; (handler = node_handler(node, which)) != NO_INDEX; which++) {
        if (node->funclet == NO_INDEX && node->catches.items[which].class_name)
            VEC_LAST(state.stack) = walk_named_class(&flow->walk, node->catches.items[which].class_name, false);
        else
            VEC_LAST(state.stack) = type_of_kinds(MAY_BE_OBJECT);
        arrive(flow, from, handler, &state);
    }
}

/* Passes on what is new in a region, to its handlers and the regions around it. */
static void follow_exceptions(Flow *flow, uint32_t from, uint32_t node, bool throws)
{
    while (node != NO_INDEX) {
        Region *region = &flow->regions[node];
        if (throws && !region->is_thrown_to)
            region->is_thrown_to = region->has_changed = true;
        if (!region->has_changed || !region->is_thrown_to)
            return;
        region->has_changed = false;
        arrive_at_handlers(flow, from, node);
        node = flow->walk.func->nodes.items[node].parent;
        if (node != NO_INDEX)
            flow->regions[node].has_changed |=
                join_state(&flow->walk, &flow->regions[node].state, &region->state, false);
        throws = true;
    }
}

/* Blocks */

void flow_enter_block(Flow *flow, uint32_t block)
{
    Walk *walk = &flow->walk;
    const State *entry = &flow->blocks[block].entry;
    uint32_t node = walk->func->blocks.items[block]->node;

    memcpy(walk->state.variables, entry->variables, walk->variable_count * sizeof(Type));
    walk->state.stack.count = walk->state.calls.count = 0;
    walk->state.forgotten_cells = entry->forgotten_cells;
    VEC_EACH (cell, entry->stack)
        VEC_PUSH(walk->arena, walk->state.stack, *cell);
    VEC_EACH (callee, entry->calls)
        VEC_PUSH(walk->arena, walk->state.calls, *callee);
    walk->region = node == NO_INDEX ? NULL : &flow->regions[node];
    walk->assumed = flow->entry.assumptions ? flow->entry.assumptions[block] : (Assumption){0};
    walk->test.count = 0;
    walk->copied_local = NO_INDEX;
}

static bool leads_nowhere(const Block *block)
{
    return block->node == NO_INDEX && block_successor(block, 0) == NO_INDEX;
}

static void visit_block(Flow *flow, uint32_t index)
{
    static const Instruction nothing = {.op = OP_Nop};
    Walk *walk = &flow->walk;
    const Block *block = walk->func->blocks.items[index];
    uint32_t rank = flow->blocks[index].rank, successor;
    Impact impact = 0;

    flow_enter_block(flow, index);
    if (walk->region)
        walk->region->has_changed |= join_state(walk, &walk->region->state, &walk->state, false);
    VEC_EACH (instruction, block->code) {
        walk_step(walk, instruction);
        impact |= walk->impact;
    }
    if (impact && flow->entry.ends_at_impact)
        return;
    for (uint32_t which = 0; (successor = block_successor(block, which)) != NO_INDEX; which++) {
        Edge edge;
        if (!walk_enter_edge(walk, block->code.count ? &VEC_LAST(block->code) : &nothing, which, &edge))
            continue;
        arrive(flow, rank, successor, &walk->state);
        walk_leave_edge(&edge);
        /* A loop polls, and the cycle collector then runs destructors. */
        if (flow->blocks[successor].rank <= rank)
            impact = IMPACT_ANY;
    }
    walk->total_impact |= impact;
    follow_exceptions(flow, rank, block->node, (impact & IMPACT_THROWS) && block_can_throw(block));
}

/* Entries */

static Type parameter_type(Walk *walk, uint32_t position, Entry entry)
{
    const ParamInfo *param = &walk->func->info.params.items[position];

    if (param->flags & PARAM_VARIADIC)
        return type_of_kinds(MAY_BE_ARRAY);
    if (param->flags & (PARAM_BY_REF | PARAM_NO_DEFAULT))
        return ANY_VARIABLE;
    if (entry.arguments)
        return entry.arguments[position];

    Type passed = walk->indexed->params ? walk_use_fact(walk, &walk->indexed->params[position]) : ANY_VALUE;
    return walk_checked_type(walk, passed, &param->constraint);
}

static void set_entry_state(Walk *walk, Entry entry)
{
    const FuncInfo *info = &walk->func->info;

    for (uint32_t i = 0; i < walk->variable_count; i++)
        walk->state.variables[i] = i < walk->tracked_locals ? type_of_kinds(MAY_BE_UNINIT) : NO_VALUE;
    for (uint32_t i = 0; i < info->params.count; i++)
        walk_set_local(walk, i, parameter_type(walk, i, entry));
    for (uint32_t i = 0; i < info->captures.count; i++)
        walk_set_local(walk, info->captures.items[i].local, entry.captures ? entry.captures[i] : ANY_VARIABLE);
}

/* A call with fewer arguments leaves the rest unset, and starts at the DV entry of the first of those. */
static void arrive_at_entries(Flow *flow, Entry entry)
{
    Walk *walk = &flow->walk;
    const Func *func = walk->func;

    set_entry_state(walk, entry);
    arrive(flow, NO_INDEX, func->main_entry, &walk->state);
    for (uint32_t i = func->info.params.count; !entry.arguments && i-- > 0;) {
        uint32_t start = func->default_entries.items[i];
        if (func->info.params.items[i].flags & PARAM_VARIADIC)
            continue;
        if (i < walk->tracked_locals)
            walk->state.variables[i] = type_of_kinds(MAY_BE_UNINIT);
        if (start != NO_INDEX || i >= func->info.required_count)
            arrive(flow, NO_INDEX, start == NO_INDEX ? func->main_entry : start, &walk->state);
    }
}

static void find_scope(Walk *walk)
{
    const FuncInfo *info = &walk->func->info;
    const IndexedClass *class = walk->indexed->class;
    bool is_method = class && !(info->modifiers & MOD_STATIC);

    walk->scope.is_unknown = !function_is_named(info) || (class && class->info->kind == CLASS_TRAIT);
    walk->scope.class = walk->scope.is_unknown ? NULL : class;
    if (is_method && walk->scope.class)
        walk->this_type = walk_class_type(walk, class, false);
    else
        walk->this_type = type_of_kinds(MAY_BE_OBJECT | (is_method ? 0 : MAY_BE_UNINIT));
}

static void start_walk(Walk *walk, uint32_t block_count, uint32_t most_tracked)
{
    const Func *func = walk->func;
    uint32_t affordable = MAX(MIN(TRACKING_BUDGET / block_count, most_tracked), (uint32_t)FEWEST_TRACKED);

    walk->tracked_locals = walk->indexed->uses_names ? 0 : MIN(func->locals.count, affordable);
    walk->variable_count = MIN(walk->tracked_locals + func->iterator_count, affordable);
    walk->state.variables = ARENA_ARRAY(walk->arena, Type, walk->variable_count);
    walk->uses = ARENA_ARRAY(walk->arena, LocalUse, walk->tracked_locals);
    find_scope(walk);
}

static bool try_to_solve(Flow *flow, Workspace *workspace, const IndexedFunc *func, Entry entry, IndexedFunc *solving,
                         uint32_t most_tracked)
{
    Arena *arena = &workspace->arena;

    *flow = (Flow){.walk = {.index = workspace->index,
                            .unit = func->unit,
                            .indexed = func,
                            .func = func->func,
                            .arena = arena,
                            .constants = &workspace->constants,
                            .solving = solving},
                   .order = cfg_reverse_postorder(func->func, arena),
                   .blocks = ARENA_ARRAY(arena, BlockFlow, func->func->blocks.count),
                   .regions = ARENA_ARRAY(arena, Region, func->func->nodes.count),
                   .entry = entry};
    for (uint32_t rank = 0; rank < flow->order.count; rank++)
        flow->blocks[flow->order.items[rank]].rank = rank;
    start_walk(&flow->walk, flow->order.count, most_tracked);
    arrive_at_entries(flow, entry);

    for (uint64_t visits = 0; flow->first_queued < flow->order.count;) {
        uint32_t block = flow->order.items[flow->first_queued++];
        if (!flow->blocks[block].is_queued)
            continue;
        if (++visits > (uint64_t)MOST_VISITS_PER_BLOCK * flow->order.count && most_tracked > FEWEST_TRACKED)
            return false;
        flow->blocks[block].is_queued = false;
        if (!entry.is_replayed || !leads_nowhere(func->func->blocks.items[block]))
            visit_block(flow, block);
    }
    return true;
}

void flow_solve(Flow *flow, Workspace *workspace, const IndexedFunc *func, Entry entry, IndexedFunc *solving)
{
    if (!try_to_solve(flow, workspace, func, entry, solving, MOST_TRACKED))
        try_to_solve(flow, workspace, func, entry, solving, FEWEST_TRACKED);
}
