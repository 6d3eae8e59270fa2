/* analysis/fixed_point.c: infers the index's facts.
 *
 * Each round analyzes the stale functions in parallel, against facts that do not change meanwhile. Then each fact is
 * replaced by the join of what all functions contribute to it, and those that used a changed fact are stale again.
 * Facts start at the top and are sound after every round, so the number of rounds may be capped.
 */
#include "analysis/flow.h"
#include "base/parallel.h"

enum {
    MOST_ROUNDS = 6
};

/* Whether any call can be resolved to exactly this function. */
static bool may_be_bound(const Index *index, const IndexedFunc *func)
{
    const FuncInfo *info = &func->func->info;

    if (!function_is_named(info))
        return false;
    return index->is_closed || !func->class || (info->modifiers & (MOD_PRIVATE | MOD_FINAL | MOD_STATIC)) ||
           index_class_is_leaf(index, func->class);
}

/* A declared type other than a class says nearly all that the body would, and such a body is seldom quiet. */
static bool is_worth_solving(const Index *index, const IndexedFunc *func)
{
    if (!function_has_body(&func->func->info))
        return false;
    return index->is_sealed ||
           (may_be_bound(index, func) && (!func->func->info.returns.spelling || func->func->blocks.count == 1));
}

static void add_fact(Index *index, Fact *fact)
{
    *fact = (Fact){.type = ANY_VALUE, .impact = IMPACT_ANY};
    VEC_PUSH(&index->arena, index->facts, fact);
}

static void add_function_facts(Index *index, IndexedFunc *func)
{
    const FuncInfo *info = &func->func->info;

    func->is_solved = true;
    add_fact(index, &func->returns);
    if (!index->is_sealed || !function_is_named(info) || func->is_ambiguous ||
        (func->class && name_map_find(&index->private_methods, string_slice(info->name)) != func))
        return;
    func->params = ARENA_ARRAY(&index->arena, Fact, info->params.count);
    for (uint32_t i = 0; i < info->params.count; i++)
        add_fact(index, &func->params[i]);
}

static void add_property_facts(Index *index, const ClassInfo *class)
{
    VEC_EACH (property, class->properties) {
        if (!property_is_inferable(property))
            continue;
        Fact **place = (Fact **)name_map_place(&index->arena, &index->properties, string_slice(property->name));
        if (!*place)
            add_fact(index, *place = ARENA_NEW(&index->arena, Fact));

        Value value = property->default_value.value;
        Type initial = property->default_value.function
                           ? ANY_VALUE
                           : type_of_kinds(value.tag == KIND_UNINIT ? MAY_BE_NULL : 1U << value_kind(value));
        (*place)->floor = type_join((*place)->floor, initial);
    }
}

static void choose_facts(Index *index)
{
    VEC_EACH (unit, index->units) {
        for (uint32_t i = 0; i < unit->unit->functions.count; i++) {
            if (is_worth_solving(index, &unit->functions[i]))
                add_function_facts(index, &unit->functions[i]);
        }
        for (uint32_t i = 0; index->is_sealed && i < unit->unit->classes.count; i++)
            add_property_facts(index, unit->classes[i].info);
    }
}

static void analyze_function(Workspace *workspace, IndexedFunc *func)
{
    Flow flow;

    func->dependencies.count = func->contributions.count = 0;
    flow_solve(&flow, workspace, func, (Entry){0}, func);
    if (func->func->info.flags & FUNC_GENERATOR)
        walk_contribute(&flow.walk, &func->returns, type_of_kinds(MAY_BE_OBJECT), IMPACT_ANY);
    else
        walk_contribute(&flow.walk, &func->returns, flow.walk.returned, flow.walk.total_impact);
    arena_reset(&workspace->arena);
}

typedef struct Round {
    Index *index;
    VEC(IndexedUnit *) stale_units;
} Round;

static void analyze_unit(void *context, size_t at)
{
    const Round *round = context;
    IndexedUnit *unit = round->stale_units.items[at];
    Workspace workspace;

    workspace_init(&workspace, round->index, unit);
    for (uint32_t i = 0; i < unit->unit->functions.count; i++) {
        if (unit->functions[i].is_stale)
            analyze_function(&workspace, &unit->functions[i]);
    }
    workspace_free(&workspace);
}

static void gather_contributions(const IndexedFunc *func)
{
    VEC_EACH (contribution, func->contributions) {
        contribution->fact->gathered_type = type_join(contribution->fact->gathered_type, contribution->type);
        contribution->fact->gathered_impact |= contribution->impact;
    }
}

static void merge_results(Index *index)
{
    VEC_EACH (fact, index->facts) {
        (*fact)->gathered_type = (*fact)->floor;
        (*fact)->gathered_impact = 0;
    }
    VEC_EACH (unit, index->units) {
        for (uint32_t i = 0; i < unit->unit->functions.count; i++)
            gather_contributions(&unit->functions[i]);
    }
    VEC_EACH (each, index->facts) {
        Fact *fact = *each;
        bool is_sharper =
            !type_equal(fact->gathered_type, fact->type) && type_is_within(fact->gathered_type, fact->type);
        fact->has_changed = is_sharper || (fact->impact & ~fact->gathered_impact);
        fact->impact &= fact->gathered_impact;
        if (is_sharper)
            fact->type = fact->gathered_type;
    }
}

static void find_stale(Round *round)
{
    round->stale_units.count = 0;
    VEC_EACH (unit, round->index->units) {
        bool has_stale = false;
        for (IndexedFunc *func = unit->functions; func < unit->functions + unit->unit->functions.count; func++) {
            func->is_stale = func->is_solved && !round->index->rounds;
            VEC_EACH (dependency, func->dependencies)
                func->is_stale |= (*dependency)->has_changed;
            has_stale |= func->is_stale;
        }
        if (has_stale)
            VEC_PUSH(&round->index->arena, round->stale_units, unit);
    }
}

void index_analyze(Index *index)
{
    Round round = {.index = index};

    if (index->options.level != OPTIMIZE_PROGRAM)
        return;
    choose_facts(index);
    for (find_stale(&round); round.stale_units.count && index->rounds < MOST_ROUNDS; find_stale(&round)) {
        parallel_for(round.stale_units.count, index->options.jobs, analyze_unit, &round);
        merge_results(index);
        index->rounds++;
    }
}
