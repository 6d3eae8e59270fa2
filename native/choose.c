#include "native/choose.h"

#include <stdlib.h>

#include "native/flow.h"

enum {
    /* The C compiler takes some milliseconds for an Op with inline code, and far longer in a very large function. */
    TRAINED_BUDGET = 24000,
    INLINE_BUDGET = 4000,
    UNTRAINED_BUDGET = 4000,
    LARGEST_FUNCTION = 2500,
    /* How often a function's Ops must have run, on average. */
    LEAST_HEAT = 4,
    LOOP_WEIGHT = 8,
    LEAST_CALLEE_SHARE = 40 /* one in about this many calls of a site */
};

typedef struct Ranked {
    const Specimen *specimen;
    double heat;
} Ranked;

typedef struct Choice {
    Arena *arena;
    const SpecimenList *among;
    bool *is_taken;  /* parallel to `among` */
    IndexList taken; /* in the order of taking */
    uint32_t budget;
    bool is_guess;
} Choice;

static int by_key(const void *left, const void *right)
{
    const Ranked *a = left, *b = right;

    if (a->specimen->key != b->specimen->key)
        return a->specimen->key < b->specimen->key ? -1 : 1;
    return a->heat != b->heat ? (a->heat < b->heat) - (a->heat > b->heat)
                              : (a->specimen > b->specimen) - (a->specimen < b->specimen);
}

static int by_heat(const void *left, const void *right)
{
    const Ranked *a = left, *b = right;
    return a->heat != b->heat ? (a->heat < b->heat) - (a->heat > b->heat) : by_key(left, right);
}

const Specimen *specimen_with_key(const SpecimenList *specimens, uint64_t key)
{
    return specimens->count ? bsearch(&key, specimens->items, specimens->count, sizeof(Specimen), hash_compare) : NULL;
}

/* They are told apart by the magnitude of their counts, so that a small change in training leaves their order. */
Callees expected_callees(const SpecimenList *specimens, const Observation *call)
{
    Callees callees = {{specimen_with_key(specimens, call->callee)}, 0};

    if (call->callee != MANY_CALLEES) {
        callees.count = callees.items[0] != NULL;
        return callees;
    }
    for (int zeros = 0; zeros <= __builtin_clz(call->runs / LEAST_CALLEE_SHARE | 1); zeros++) {
        for (uint32_t i = 0; i < LIKELY_CALLEES; i++) {
            const Specimen *callee = specimen_with_key(specimens, call->likely[i]);
            if (callee && call->likely_runs[i] && __builtin_clz(call->likely_runs[i]) == zeros)
                callees.items[callees.count++] = callee;
        }
    }
    return callees;
}

static double observed_heat(const Specimen *specimen)
{
    double runs = 0;

    VEC_EACH (seen, specimen->observations)
        runs += seen->runs;
    return runs / specimen->code.ops.count;
}

/* Stitched code has its inline caches as constants, and inlines getters, so it is the faster where this is false. */
static bool knows_its_callees(const Specimen *specimen)
{
    for (uint32_t index = 0; index < specimen->code.ops.count; index++) {
        if (specimen->code.ops.items[index].kind == R_Call && !specimen->observations.items[index].callee)
            return false;
    }
    return true;
}

/* Without a run, a loop or a call of itself with numbers is all that suggests a gain. */
static double guessed_heat(const Specimen *specimen)
{
    const PortableCode *code = &specimen->code;
    bool takes_numbers = false;
    double runs = 0;

    for (uint32_t index = 0; index < code->ops.count; index++) {
        const PortableOp *op = &code->ops.items[index];
        takes_numbers |=
            op->kind == R_CheckKind && (op->options & OPTION_PROLOGUE) && (1U << (op->d & 15) & MAY_BE_NUMBER);
        if (branch_target(code, index) <= index)
            runs += LOOP_WEIGHT * (index - branch_target(code, index) + 1.0);
        if (takes_numbers && specimen->observations.items[index].callee == specimen->key)
            runs += LOOP_WEIGHT * (double)code->ops.count;
    }
    return runs ? LEAST_HEAT + runs / code->ops.count : 0;
}

static void take(Choice *choice, const Specimen *specimen)
{
    uint32_t index = (uint32_t)(specimen - choice->among->items);

    if (!choice->is_taken[index])
        VEC_PUSH(choice->arena, choice->taken, index);
    choice->is_taken[index] = true;
}

/* False if some are not known. */
static bool take_callees(Choice *choice, const Specimen *caller)
{
    if (!knows_its_callees(caller))
        return false;
    VEC_EACH (seen, caller->observations) {
        const Specimen *callee = specimen_with_key(choice->among, seen->callee);
        if (callee)
            take(choice, callee);
    }
    return true;
}

/* A guess takes all that the function calls too, or nothing: calls into stitched code would cost the gain. */
static void take_if_it_fits(Choice *choice, const Specimen *root)
{
    uint32_t first = choice->taken.count, size = 0;
    bool fits = true;

    take(choice, root);
    for (uint32_t i = first; fits && i < choice->taken.count; i++) {
        const Specimen *specimen = &choice->among->items[choice->taken.items[i]];
        size += specimen->code.ops.count;
        fits = size <= choice->budget && specimen->code.ops.count <= LARGEST_FUNCTION &&
               (!choice->is_guess || take_callees(choice, specimen));
    }
    if (fits)
        choice->budget -= size;
    while (!fits && choice->taken.count > first)
        choice->is_taken[choice->taken.items[--choice->taken.count]] = false;
}

static SpecimenList sorted_by_key(Ranked *ranked, uint32_t count, Arena *arena)
{
    SpecimenList sorted = {0};

    qsort(ranked, count, sizeof *ranked, by_key);
    for (uint32_t i = 0; i < count; i++) {
        if (!i || ranked[i].specimen->key != ranked[i - 1].specimen->key)
            VEC_PUSH(arena, sorted, *ranked[i].specimen);
    }
    return sorted;
}

static Ranked *rank(const SpecimenList *specimens, double (*heat)(const Specimen *), Arena *arena)
{
    Ranked *ranked = ARENA_ARRAY(arena, Ranked, specimens->count + 1);

    for (uint32_t i = 0; i < specimens->count; i++)
        ranked[i] = (Ranked){&specimens->items[i], heat(&specimens->items[i])};
    return ranked;
}

static int by_runs(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a < b) - (a > b);
}

/* It is a power of two, so that a small change in training leaves most functions as they were. */
static void set_least_runs(const SpecimenList *specimens, Arena *arena)
{
    IndexList runs = {0};

    VEC_EACH (specimen, *specimens) {
        VEC_EACH (seen, specimen->observations) {
            if (seen->heat)
                VEC_PUSH(arena, runs, (uint32_t)seen->heat);
        }
    }
    if (runs.count <= INLINE_BUDGET)
        return;
    qsort(runs.items, runs.count, sizeof *runs.items, by_runs);
    VEC_EACH (specimen, *specimens)
        specimen->least_runs = 1U << (31 - __builtin_clz(runs.items[INLINE_BUDGET]));
}

SpecimenList choose_specimens(const SpecimenList *specimens, NativeReach reach, Arena *arena)
{
    SpecimenList distinct = sorted_by_key(rank(specimens, observed_heat, arena), specimens->count, arena);
    bool is_trained = false;

    VEC_EACH (specimen, distinct)
        is_trained |= observed_heat(specimen) > 0;
    Ranked *ranked = rank(&distinct, is_trained ? observed_heat : guessed_heat, arena);
    qsort(ranked, distinct.count, sizeof *ranked, by_heat);

    Choice choice = {arena, &distinct, ARENA_ARRAY(arena, bool, distinct.count + 1), .budget = UINT32_MAX};
    if (reach != NATIVE_ALL) {
        choice.budget = is_trained ? TRAINED_BUDGET : UNTRAINED_BUDGET;
        choice.is_guess = !is_trained;
    }
    for (uint32_t i = 0; i < distinct.count && (reach == NATIVE_ALL || ranked[i].heat >= LEAST_HEAT); i++)
        take_if_it_fits(&choice, ranked[i].specimen);

    SpecimenList chosen = {0};
    for (uint32_t i = 0; i < distinct.count; i++) {
        if (choice.is_taken[i])
            VEC_PUSH(arena, chosen, distinct.items[i]);
    }
    set_least_runs(&chosen, arena);
    return chosen;
}
