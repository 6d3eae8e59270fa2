#include "native/inlining.h"

#include <stdlib.h>

#include "model/function.h"
#include "native/choose.h"
#include "native/flow.h"

enum {
    LARGEST_CALLEE = 48, /* in Ops */
    BUDGET = 800,
    /* A site must make at least one in this many of all calls. */
    LEAST_SHARE = 1000
};

typedef struct Site {
    double gain;
    uint32_t size;
} Site;

/* NO_INDEX for a function that a frame may have to enter halfway. */
static uint32_t inlined_size(const Specimen *specimen)
{
    const PortableCode *code = &specimen->code;

    for (uint32_t index = 0; index < code->ops.count; index++) {
        if (branch_target(code, index) <= index || (code->ops.items[index].flags & PORTABLE_RESUMES))
            return NO_INDEX;
    }
    bool has_fixed_parameters = code->frame.direct_span && code->frame.direct_span != VARIADIC_SPAN;
    return has_fixed_parameters && !code->frame.shares_locals ? code->ops.count : NO_INDEX;
}

static const Specimen *small_callee(const SpecimenList *specimens, const Specimen *caller, uint32_t index, Site *site)
{
    const Observation *seen = &caller->observations.items[index];
    const Specimen *callee = specimen_with_key(specimens, seen->callee);

    if (!callee || register_op_form(caller->code.ops.items[index].kind) != FORM_CALL ||
        callee->code.ops.count > LARGEST_CALLEE || (site->size = inlined_size(callee)) == NO_INDEX)
        return NULL;
    site->gain = (seen->runs + 1.0) / site->size;
    return callee;
}

static int by_gain(const void *left, const void *right)
{
    const Site *a = left, *b = right;
    return (a->gain < b->gain) - (a->gain > b->gain);
}

Inlining plan_inlining(const SpecimenList *specimens, Arena *arena)
{
    VEC(Site) sites = {0};
    double calls = 0;
    uint32_t size = 0;
    Site site;

    VEC_EACH (caller, *specimens) {
        for (uint32_t index = 0; index < caller->code.ops.count; index++) {
            calls += caller->observations.items[index].callee ? caller->observations.items[index].runs : 0;
            if (small_callee(specimens, caller, index, &site))
                VEC_PUSH(arena, sites, site);
        }
    }
    Inlining inlining = {specimens, calls / LEAST_SHARE / LARGEST_CALLEE};
    if (sites.count)
        qsort(sites.items, sites.count, sizeof site, by_gain);
    VEC_EACH (each, sites) {
        if ((size += each->size) > BUDGET)
            inlining.least_gain = MAX(inlining.least_gain, each->gain);
    }
    return inlining;
}

const Specimen *inlined_callee(const Inlining *inlining, const Specimen *caller, uint32_t index)
{
    Site site;
    const Specimen *callee = small_callee(inlining->specimens, caller, index, &site);

    return callee && site.gain > inlining->least_gain ? callee : NULL;
}
