/* analysis/passes/locals.c: removes the locals that no instruction names any more, and renumbers the rest. */
#include "analysis/passes/passes.h"

static void mark_used(void *numbers, uint32_t *local)
{
    ((uint32_t *)numbers)[*local] = true;
}

static void renumber(void *numbers, uint32_t *local)
{
    *local = ((const uint32_t *)numbers)[*local];
}

/* Instructions may share their paths and lists, so each gets its own before it is changed. */
static void visit_locals(Func *func, LocalVisitor *visit, uint32_t *numbers, bool changes)
{
    VEC_EACH (capture, func->info.captures)
        visit(numbers, &capture->local);
    VEC_EACH (block, func->blocks) {
        VEC_EACH (instruction, (*block)->code) {
            if (changes)
                instruction_unshare(&func->unit->arena, instruction);
            instruction_visit_locals(instruction, visit, numbers);
        }
    }
}

void remove_unused_locals(Optimizer *optimizer)
{
    Func *func = optimizer->func;
    uint32_t kept = 0;

    if (optimizer->flow.walk.indexed->uses_names || func->locals.count == func->info.params.count)
        return;
    uint32_t *numbers = ARENA_ARRAY(&optimizer->workspace.arena, uint32_t, func->locals.count);
    visit_locals(func, mark_used, numbers, false);
    for (uint32_t local = 0; local < func->locals.count; local++) {
        if (numbers[local] || local < func->info.params.count) {
            func->locals.items[kept] = func->locals.items[local];
            numbers[local] = kept++;
        }
    }
    if (kept == func->locals.count)
        return;
    optimizer->stats.changes[PASS_LOCALS] += func->locals.count - kept;
    func->locals.count = kept;
    visit_locals(func, renumber, numbers, true);
}
