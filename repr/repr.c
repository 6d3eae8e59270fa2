#include "repr/repr.h"

#include <stdlib.h>

#include "base/memory.h"

Unit *unit_new(Slice path)
{
    Unit *unit = must_calloc(1, sizeof *unit);

    unit->literals.arena = &unit->arena;
    unit->info.path = unit_string(unit, path);
    unit_add_function(unit, unit_string(unit, SLICE("{main}")))->info.flags = FUNC_PSEUDOMAIN;
    return unit;
}

void unit_free(Unit *unit)
{
    arena_free(&unit->code_arena);
    arena_free(&unit->arena);
    free(unit);
}

Func *unit_add_function(Unit *unit, String *name)
{
    Func *func = ARENA_NEW(&unit->arena, Func);

    func->info.name = name;
    func->unit = unit;
    func->index = unit->functions.count;
    func->class = NO_INDEX;
    VEC_PUSH(&unit->arena, unit->functions, func);
    return func;
}

ClassInfo *unit_add_class(Unit *unit, String *name)
{
    ClassInfo *class = ARENA_NEW(&unit->arena, ClassInfo);

    class->name = name;
    class->defining_function = class->defining_offset = NO_INDEX;
    VEC_PUSH(&unit->arena, unit->classes, class);
    return class;
}

uint32_t func_add_local(Func *func, String *name)
{
    VEC_PUSH(&func->unit->arena, func->locals, (LocalInfo){name, TYPE_UNKNOWN});
    return func->locals.count - 1;
}

ParamInfo *func_add_param(Func *func, String *name)
{
    assert(func->locals.count == func->info.params.count);
    func_add_local(func, name);
    VEC_PUSH(&func->unit->arena, func->default_entries, NO_INDEX);
    VEC_PUSH(&func->unit->arena, func->info.params, (ParamInfo){.name = name});
    return &VEC_LAST(func->info.params);
}

uint32_t func_add_block(Func *func, uint32_t funclet, uint32_t node)
{
    Block *block = ARENA_NEW(&func->unit->arena, Block);

    *block = (Block){.fallthrough = NO_INDEX, .funclet = funclet, .node = node};
    VEC_PUSH(&func->unit->arena, func->blocks, block);
    return func->blocks.count - 1;
}

uint32_t func_add_node(Func *func, uint32_t parent)
{
    VEC_PUSH(&func->unit->arena, func->nodes,
             (ExceptionNode){.parent = parent, .funclet = NO_INDEX, .iterator = NO_INDEX});
    return func->nodes.count - 1;
}

void program_add_unit(Program *program, Unit *unit)
{
    VEC_PUSH(&program->arena, program->units, unit);
}

void program_free(Program *program)
{
    VEC_EACH (unit, program->units)
        unit_free(*unit);
    arena_free(&program->arena);
    *program = (Program){0};
}
