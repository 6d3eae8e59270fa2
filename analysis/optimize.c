#include "analysis/optimize.h"

#include "analysis/passes/passes.h"

static void run_pass(Optimizer *optimizer, Pass pass, void (*run)(Optimizer *optimizer))
{
    if (pass_is_enabled(optimizer, pass))
        run(optimizer);
}

static void infer_types(Optimizer *optimizer, const Assumption *assumptions)
{
    uint32_t index = optimizer->func->index;

    flow_solve(&optimizer->flow, &optimizer->workspace, &optimizer->workspace.unit->functions[index],
               (Entry){.captures = optimizer->captures[index], .assumptions = assumptions, .is_replayed = true}, NULL);
}

static void rewrite_and_inline(Optimizer *optimizer)
{
    optimizer->may_inline = optimizer->workspace.index->options.level == OPTIMIZE_PROGRAM;
    optimizer->guards.count = optimizer->guards.capacity = optimizer->inline_sites.capacity = 0;
    infer_types(optimizer, pass_is_enabled(optimizer, PASS_GUARD) ? add_guards(optimizer) : NULL);
    run_pass(optimizer, PASS_COLD, mark_cold_blocks);
    rewrite_function(optimizer);
    settle_guards(optimizer);
    if (!optimizer->inline_sites.count)
        return;
    inline_calls(optimizer);
    run_pass(optimizer, PASS_TAILS, copy_tails);
    run_pass(optimizer, PASS_THREAD, thread_jumps);
    run_pass(optimizer, PASS_THREAD, merge_blocks);
    infer_types(optimizer, NULL);
    optimizer->may_inline = false;
    rewrite_function(optimizer);
}

static void optimize_function(Optimizer *optimizer)
{
    run_pass(optimizer, PASS_TAILS, copy_tails);
    rewrite_and_inline(optimizer);
    run_pass(optimizer, PASS_ASSERT, assert_types);
    run_pass(optimizer, PASS_REGIONS, remove_quiet_regions);
    run_pass(optimizer, PASS_THREAD, thread_jumps);
    optimizer->liveness = liveness_new(&optimizer->flow);
    run_pass(optimizer, PASS_LAST_USE, optimize_last_uses);
    run_pass(optimizer, PASS_LOCALS, compact_locals);
}

static void assert_function(Optimizer *optimizer)
{
    infer_types(optimizer, NULL);
    assert_everything(optimizer);
}

static void for_each_function(Optimizer *optimizer, void (*run)(Optimizer *optimizer))
{
    VEC_EACH (func, optimizer->unit->functions) {
        optimizer->func = *func;
        if (function_has_body(&(*func)->info))
            run(optimizer);
        arena_reset(&optimizer->workspace.arena);
    }
}

OptimizeStats optimize_unit(const Index *index, Unit *unit)
{
    Optimizer optimizer = {.unit = unit};

    if (index->options.level == OPTIMIZE_NOTHING)
        return optimizer.stats;
    workspace_init(&optimizer.workspace, index, index_unit(index, unit));
    optimizer.captures = ARENA_ARRAY(&optimizer.workspace.constant_arena, const Type *, unit->functions.count);
    for_each_function(&optimizer, optimize_function);
    run_pass(&optimizer, PASS_ASSERT, assert_property_types);
    if (index->options.asserts_all)
        for_each_function(&optimizer, assert_function);
    if (index->is_closed)
        unit->info.flags |= UNIT_CLOSED;
    if (index->options.level == OPTIMIZE_PROGRAM && !index->options.has_host)
        unit->info.flags |= UNIT_STANDALONE;
    if (index->builtins.entries.count)
        unit->info.flags |= UNIT_KNOWS_BUILTINS;
    workspace_free(&optimizer.workspace);
    return optimizer.stats;
}

void optimize_stats_add(OptimizeStats *sum, const OptimizeStats *more)
{
    for (Pass pass = 0; pass < PASS_COUNT; pass++)
        sum->changes[pass] += more->changes[pass];
    sum->calls += more->calls;
    sum->bound_calls += more->bound_calls;
    sum->property_reads += more->property_reads;
    sum->typed_property_reads += more->typed_property_reads;
    sum->values += more->values;
    sum->typed_values += more->typed_values;
}
