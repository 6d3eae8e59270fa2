#include "native/frameless.h"

#include "native/choose.h"
#include "native/flow.h"
#include "native/traits.h"
#include "runtime/vm/compiled/frameless.h"

enum {
    MOST_CELLS = 64,
    LARGEST_FUNCTION = 200, /* in Ops */
    /* A function must run at least one in this many of all Ops, unless a chosen one names it. */
    LEAST_SHARE = 1000
};

typedef struct Suitor {
    double runs;
    bool only_reads, is_chosen;
    bool has_loop, has_calls, calls_any;
} Suitor;

typedef struct Planner {
    const SpecimenList *specimens;
    Suitor *suitors; /* parallel to those */
} Planner;

static Suitor *suitor_of(const Planner *planner, const Specimen *specimen)
{
    return &planner->suitors[specimen - planner->specimens->items];
}

static Callees callees_at(const Planner *planner, const Specimen *caller, uint32_t index)
{
    return expected_callees(planner->specimens, &caller->observations.items[index]);
}

static bool is_call(const PortableOp *op)
{
    return register_op_form(op->kind) == FORM_CALL;
}

bool is_recursive_call(const Specimen *specimen, uint32_t index)
{
    const PortableOp *op = &specimen->code.ops.items[index];
    bool is_fixed =
        op->kind == R_CallFunction || ((op->kind == R_CallOnThis || op->kind == R_CallOnStatic) && !op->choice);

    return is_fixed && !(op->flags & PORTABLE_IS_COLD) && specimen->observations.items[index].callee == specimen->key;
}

static bool takes_result_of(const PortableOp *op, const PortableOp *call)
{
    return !(op->flags & PORTABLE_IS_COLD) && (op->sources & 3) <= SOURCE_TEMP && op->b == call->a;
}

bool is_tail_call(const Specimen *specimen, uint32_t index)
{
    const PortableOp *call = &specimen->code.ops.items[index], *next = call + 1;
    const PortableOp *end = specimen->code.ops.items + specimen->code.ops.count;

    if (call->kind != R_CallFunction || call->overwrites || (call->options & OPTION_DISCARDS))
        return false;
    next += next < end && next->kind >= R_CheckKind && next->kind <= R_CheckConstraint && takes_result_of(next, call);
    return next < end && next->kind == R_Return && takes_result_of(next, call);
}

/* One whose callees are not known at all may be lucky. */
static bool call_only_reads(const Planner *planner, const Specimen *specimen, uint32_t index)
{
    const Observation *seen = &specimen->observations.items[index];
    const Callees callees = callees_at(planner, specimen, index);
    bool only_reads = callees.count || (!seen->callee && !seen->runs);

    for (uint32_t i = 0; i < callees.count; i++)
        only_reads &= suitor_of(planner, callees.items[i])->only_reads;
    return only_reads && (uint32_t)specimen->code.ops.items[index].c <= MOST_FRAMELESS_ARGUMENTS;
}

static bool op_only_reads(const Planner *planner, const Specimen *specimen, uint32_t index)
{
    const PortableOp *op = &specimen->code.ops.items[index];
    bool writes_input = field_is_input(op->kind, FIELD_B) && field_is_written(op->kind, FIELD_B);

    if (is_call(op))
        return call_only_reads(planner, specimen, index);
    return op_has_trait(op->kind, ONLY_READS) && (!writes_input || (op->sources & 3) == SOURCE_CELL);
}

/* Without training, any Op that is not cold is taken to run. */
static bool op_matters(const Suitor *suitor, const Specimen *specimen, uint32_t index)
{
    return !(specimen->code.ops.items[index].flags & PORTABLE_IS_COLD) &&
           (!suitor->runs || specimen->observations.items[index].runs);
}

static Suitor describe(const Specimen *specimen)
{
    const PortableCode *code = &specimen->code;
    Suitor suitor = {.only_reads = code->frame.direct_span && !code->frame.shares_locals &&
                                   code->frame.parameter_count <= MOST_FRAMELESS_ARGUMENTS &&
                                   code->frame.starts[AREA_COUNT] <= MOST_CELLS * sizeof(Value) &&
                                   code->ops.count <= LARGEST_FUNCTION};

    VEC_EACH (seen, specimen->observations)
        suitor.runs += seen->runs;
    for (uint32_t index = 0; index < code->ops.count; index++) {
        if (!op_matters(&suitor, specimen, index))
            continue;
        uint64_t callee = specimen->observations.items[index].callee;
        suitor.has_loop |= branch_target(code, index) <= index;
        suitor.has_calls |= is_call(&code->ops.items[index]);
        suitor.calls_any |= is_call(&code->ops.items[index]) && (!callee || callee == MANY_CALLEES);
    }
    return suitor;
}

/* Returns whether that has ruled any out. */
static bool rule_out_writers(const Planner *planner)
{
    bool has_changed = false;

    VEC_EACH (specimen, *planner->specimens) {
        Suitor *suitor = suitor_of(planner, specimen);
        for (uint32_t index = 0; suitor->only_reads && index < specimen->code.ops.count; index++) {
            suitor->only_reads = !op_matters(suitor, specimen, index) || op_only_reads(planner, specimen, index);
            has_changed |= !suitor->only_reads;
        }
    }
    return has_changed;
}

/* Going over to frameless code costs about as much as two calls gain by it. */
static bool makes_many_calls(const Planner *planner, uint32_t which)
{
    const Specimen *specimen = &planner->specimens->items[which];
    const Suitor *suitor = &planner->suitors[which];
    bool calls_callers = false;

    for (uint32_t index = 0; index < specimen->code.ops.count; index++) {
        const Callees callees = callees_at(planner, specimen, index);
        for (uint32_t i = 0; i < callees.count; i++)
            calls_callers |= suitor_of(planner, callees.items[i])->has_calls;
    }
    return suitor->has_calls && (calls_callers || suitor->has_loop);
}

/* Both return whether that is news. */
static bool choose(Suitor *suitor)
{
    bool was_chosen = suitor->is_chosen;

    suitor->is_chosen = suitor->only_reads;
    return suitor->is_chosen != was_chosen;
}

static bool choose_callees(const Planner *planner, double least_runs)
{
    bool has_changed = false, calls_any = false;

    VEC_EACH (specimen, *planner->specimens) {
        const Suitor *caller = suitor_of(planner, specimen);
        calls_any |= caller->is_chosen && caller->calls_any;
        for (uint32_t index = 0; caller->is_chosen && index < specimen->code.ops.count; index++) {
            const Callees callees = callees_at(planner, specimen, index);
            for (uint32_t i = 0; i < callees.count; i++)
                has_changed |= choose(suitor_of(planner, callees.items[i]));
        }
    }
    for (Suitor *any = planner->suitors; calls_any && any < planner->suitors + planner->specimens->count; any++)
        has_changed |= any->runs >= least_runs && choose(any);
    return has_changed;
}

/* Every Op is inline, none comes back from a slow path, and those that would write exit. */
static const Specimen *make_copy(const Planner *planner, const Specimen *specimen, Arena *arena)
{
    Specimen *copy = arena_copy(arena, specimen, sizeof *specimen);
    uint32_t count = specimen->code.ops.count;

    copy->least_runs = 0;
    copy->code.ops.items = arena_copy(arena, specimen->code.ops.items, count * sizeof(PortableOp));
    copy->observations.items = arena_copy(arena, specimen->observations.items, count * sizeof(Observation));
    for (uint32_t index = 0; index < count; index++) {
        copy->code.ops.items[index].flags |= op_only_reads(planner, specimen, index) ? 0 : PORTABLE_IS_COLD;
        copy->observations.items[index].gave_up = 0;
    }
    return copy;
}

FramelessRole *plan_frameless(const SpecimenList *specimens, Arena *arena)
{
    const Planner planner = {specimens, ARENA_ARRAY(arena, Suitor, specimens->count + 1)};
    FramelessRole *roles = ARENA_ARRAY(arena, FramelessRole, specimens->count + 1);
    double least_runs = 0;

    for (uint32_t i = 0; i < specimens->count; i++) {
        planner.suitors[i] = describe(&specimens->items[i]);
        least_runs += planner.suitors[i].runs / LEAST_SHARE;
    }
    while (rule_out_writers(&planner))
        continue;
    for (uint32_t i = 0; i < specimens->count; i++) {
        Suitor *suitor = &planner.suitors[i];
        suitor->is_chosen = suitor->only_reads && suitor->runs >= least_runs && makes_many_calls(&planner, i);
        roles[i].is_root = suitor->is_chosen;
    }
    while (choose_callees(&planner, least_runs))
        continue;
    for (uint32_t i = 0; i < specimens->count; i++)
        roles[i].copy = planner.suitors[i].is_chosen ? make_copy(&planner, &specimens->items[i], arena) : NULL;
    return roles;
}
