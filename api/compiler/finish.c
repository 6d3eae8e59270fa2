/* api/compiler/finish.c: ending the building of a unit: deriving what follows from the rest, and checking declarations.
 */
#include "api/compiler/handles.h"
#include "repr/complete.h"
#include "repr/declaration_check.h"

/* In the representation, such a fault would pass for a try that has no catches. */
static bool check_faults(const KilnUnit *unit)
{
    VEC_EACH (each, unit->faults) {
        const KilnRegion *fault = *each;
        if (fault->function->func->nodes.items[fault->index].funclet == NO_INDEX)
            return function_fail(fault->function, "exception node %u is a fault that has no funclet", fault->index);
    }
    return true;
}

/* A hook is added as a plain function, and joins its class when a property names it. */
static void adopt_hooks(const Unit *unit, uint32_t class)
{
    VEC_EACH (property, unit->classes.items[class]->properties) {
        for (HookKind kind = HOOK_GET; kind < HOOK_COUNT; kind++) {
            uint32_t hook = property->hooks[kind];
            if (hook && hook < unit->functions.count && unit->functions.items[hook]->class == NO_INDEX)
                unit->functions.items[hook]->class = class;
        }
    }
}

static void finish_function(Func *func)
{
    FuncInfo *info = &func->info;

    if (!func->index)
        info->flags |= FUNC_PSEUDOMAIN;
    if (!(info->flags & FUNC_NATIVE))
        info->effects = 0;
    info->required_count = func_count_required(func);
    for (uint32_t i = 0; i < info->params.count; i++)
        func->locals.items[i].name = info->params.items[i].name;
}

bool unit_finish(KilnUnit *unit)
{
    Unit *built = unit->unit;

    for (uint32_t i = 0; i < built->classes.count; i++)
        adopt_hooks(built, i);
    VEC_EACH (func, built->functions)
        finish_function(*func);
    if (!unit->main->func->blocks.count)
        unit_add_empty_main(built);
    unit_complete(built);
    return check_faults(unit) && unit_check_declarations(built, &unit->mistake);
}
