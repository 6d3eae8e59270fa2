/* api/compiler/graph.c: blocks, their edges, and the exception tree. The rules of a whole graph are the emitter's. */
#include "api/compiler/handles.h"

bool block_index(const KilnFunction *function, const KilnBlock *block, uint32_t *index)
{
    Diagnostic *mistake = &function->unit->mistake;

    if (!block)
        return fail(mistake, "the block that it refers to is NULL");
    *index = block->index;
    return block->function == function || fail(mistake, "the block that it refers to is another function's");
}

static bool region_index(const KilnFunction *function, const KilnRegion *region, uint32_t *index)
{
    *index = region ? region->index : NO_INDEX;
    return !region || region->function == function || function_fail(function, "the region is another function's");
}

static bool block_is_open(const KilnBlock *block)
{
    return block && function_is_open(block->function);
}

static Block *block_of(const KilnBlock *block)
{
    return block->function->func->blocks.items[block->index];
}

static ExceptionNode *node_of(const KilnRegion *region)
{
    return &region->function->func->nodes.items[region->index];
}

static KilnBlock *add_block(KilnFunction *function, const KilnRegion *region)
{
    uint32_t node;

    if (!function_is_open(function) || !region_index(function, region, &node))
        return NULL;

    KilnBlock *block = ARENA_NEW(unit_arena(function->unit), KilnBlock);
    *block = (KilnBlock){function, func_add_block(function->func, NO_INDEX, node)};
    return block;
}

KilnBlock *kiln_add_block(KilnFunction *function, KilnRegion *region)
{
    KilnBlock *block = add_block(function, region);

    if (block && !function->has_main_entry) {
        function->has_main_entry = true;
        function->func->main_entry = block->index;
    }
    return block;
}

KilnBlock *kiln_add_funclet_block(KilnRegion *fault, KilnRegion *region)
{
    KilnBlock *block = fault ? add_block(fault->function, region) : NULL;

    if (!block)
        return NULL;
    if (!fault->is_fault) {
        function_fail(fault->function, "exception node %u is a try, which has no funclet", fault->index);
        return NULL;
    }
    if (node_of(fault)->funclet == NO_INDEX)
        node_of(fault)->funclet = block->index;
    block_of(block)->funclet = node_of(fault)->funclet;
    return block;
}

void kiln_set_fallthrough(KilnBlock *block, KilnBlock *next)
{
    if (block_is_open(block) && !block_index(block->function, next, &block_of(block)->fallthrough)) {
        fail_within(&block->function->unit->mistake, "the fallthrough of block %u", block->index);
        blame_function(block->function);
    }
}

void kiln_set_default_entry(KilnBlock *entry, uint32_t param)
{
    if (!block_is_open(entry))
        return;

    Func *func = entry->function->func;
    if (param < func->default_entries.count)
        func->default_entries.items[param] = entry->index;
    else
        function_fail(entry->function, "block %u: there is no parameter %u to be the entry of", entry->index, param);
}

void kiln_set_cold(KilnBlock *block)
{
    if (block_is_open(block))
        block_of(block)->cold = true;
}

KilnRegion *kiln_add_try(KilnFunction *function, KilnRegion *parent)
{
    uint32_t outer;

    if (!function_is_open(function) || !region_index(function, parent, &outer))
        return NULL;

    KilnRegion *region = ARENA_NEW(unit_arena(function->unit), KilnRegion);
    *region = (KilnRegion){.function = function, .index = func_add_node(function->func, outer)};
    return region;
}

void kiln_add_catch(KilnRegion *region, const char *class_name, KilnBlock *handler)
{
    if (!region || !function_is_open(region->function))
        return;

    KilnUnit *unit = region->function->unit;
    Catch clause = {.class_name = class_name ? unit_string(unit->unit, slice_of(class_name)) : NULL};
    if (block_index(region->function, handler, &clause.handler)) {
        VEC_PUSH(unit_arena(unit), node_of(region)->catches, clause);
    } else {
        fail_within(&unit->mistake, "a catch of exception node %u", region->index);
        blame_function(region->function);
    }
}

KilnRegion *kiln_add_fault(KilnFunction *function, KilnRegion *parent, uint32_t iterator, bool by_ref)
{
    KilnRegion *fault = kiln_add_try(function, parent);

    if (!fault)
        return NULL;
    if (iterator != KILN_NO_INDEX && iterator >= function->func->iterator_count) {
        function_fail(function, "exception node %u: there is no iterator %u", fault->index, iterator);
        return NULL;
    }
    fault->is_fault = true;
    node_of(fault)->iterator = iterator;
    node_of(fault)->iterator_by_ref = by_ref;
    VEC_PUSH(unit_arena(function->unit), function->unit->faults, fault);
    return fault;
}
