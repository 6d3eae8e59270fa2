/* api/compiler/declarations.c: programs, and the units, classes, functions and variables that they are made of. */
#include <stdlib.h>

#include "api/compiler/handles.h"
#include "base/memory.h"
#include "repr/complete.h"

KilnProgram *kiln_program_new(void)
{
    KilnProgram *program = must_calloc(1, sizeof *program);

    pthread_mutex_init(&program->lock, NULL);
    for (const OpInfo *info = op_info; info < op_info + OPCODE_COUNT; info++) {
        if (!(info->flags & OP_INTERNAL))
            *name_map_place(&program->arena, &program->opcodes, slice_of(info->name)) = (void *)info;
    }
    return program;
}

void kiln_program_free(KilnProgram *program)
{
    if (!program)
        return;
    program_index_free(program->index);
    VEC_EACH (each, program->units) {
        KilnUnit *unit = *each;
        emitted_unit_free(unit->emitted);
        diagnostic_free(&unit->mistake);
        unit_free(unit->unit);
    }
    pthread_mutex_destroy(&program->lock);
    arena_free(&program->arena);
    free(program);
}

static KilnFunction *function_handle(KilnUnit *unit, Func *func)
{
    /* A native function that says nothing of its effects must not pass for pure. */
    func->info.effects = EFFECTS_UNDECLARED;
    return arena_copy(unit_arena(unit), &(KilnFunction){.unit = unit, .func = func}, sizeof(KilnFunction));
}

KilnUnit *kiln_add_unit(KilnProgram *program, const char *path)
{
    if (!program || program->index)
        return NULL;

    Unit *built = unit_new(slice_of(path ? path : ""));
    KilnUnit *unit = arena_copy(&built->arena, &(KilnUnit){.program = program, .unit = built}, sizeof(KilnUnit));
    unit->main = function_handle(unit, built->functions.items[0]);
    if (!built->info.path->length)
        fail(&unit->mistake, "a unit has no path");

    pthread_mutex_lock(&program->lock);
    VEC_PUSH(&program->arena, program->units, unit);
    pthread_mutex_unlock(&program->lock);
    return unit;
}

void kiln_set_entry(KilnUnit *unit)
{
    if (!unit_is_open(unit))
        return;

    KilnProgram *program = unit->program;
    pthread_mutex_lock(&program->lock);
    if (program->entry && program->entry != unit)
        fail(&unit->mistake, "%s is the program's entry already", program->entry->unit->info.path->data);
    else
        program->entry = unit;
    pthread_mutex_unlock(&program->lock);
}

KilnFunction *kiln_unit_main(KilnUnit *unit)
{
    return unit ? unit->main : NULL;
}

bool blame_function(const KilnFunction *function)
{
    return fail_within(&function->unit->mistake, "function %s", function->func->info.name->data);
}

bool function_fail(const KilnFunction *function, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vfail_at(&function->unit->mistake, function->position, format, arguments);
    va_end(arguments);
    return blame_function(function);
}

/* NULL if the unit takes no declaration, or not this one. */
static String *declared_name(KilnUnit *unit, const char *name, const char *what)
{
    if (!unit_is_open(unit))
        return NULL;
    if (name && *name)
        return unit_string(unit->unit, slice_of(name));
    fail(&unit->mistake, "%s has no name", what);
    return NULL;
}

KilnFunction *kiln_add_function(KilnUnit *unit, const char *name)
{
    String *declared = declared_name(unit, name, "a function");

    return declared ? function_handle(unit, unit_add_function(unit->unit, declared)) : NULL;
}

KilnClass *kiln_add_class(KilnUnit *unit, const char *name)
{
    String *declared = declared_name(unit, name, "a class");
    if (!declared)
        return NULL;

    KilnClass *class = ARENA_NEW(unit_arena(unit), KilnClass);
    *class = (KilnClass){.unit = unit, .index = unit->unit->classes.count};
    class->info = unit_add_class(unit->unit, declared);
    class->info->hoisting = HOIST_UNSTATED;
    return class;
}

KilnFunction *kiln_add_method(KilnClass *owner, const char *name)
{
    String *declared = owner ? declared_name(owner->unit, name, "a method") : NULL;
    if (!declared)
        return NULL;

    Func *func = unit_add_function(owner->unit->unit, declared);
    func->class = owner->index;
    VEC_PUSH(unit_arena(owner->unit), owner->info->methods, func->index);
    return function_handle(owner->unit, func);
}

uint32_t kiln_function_index(const KilnFunction *function)
{
    return function ? function->func->index : KILN_NO_INDEX;
}

uint32_t kiln_class_index(const KilnClass *declared)
{
    return declared ? declared->index : KILN_NO_INDEX;
}

static bool takes_param(const KilnFunction *function, const char *name)
{
    const Func *func = function->func;

    if (!name)
        return function_fail(function, "a parameter has no name");
    return func->locals.count == func->info.params.count ||
           function_fail(function, "the parameter %s comes after another local", name);
}

uint32_t kiln_add_param(KilnFunction *function, const char *name)
{
    if (!function_is_open(function) || !takes_param(function, name))
        return KILN_NO_INDEX;

    Func *func = function->func;
    func_add_param(func, unit_string(func->unit, slice_of(name)));
    return func->info.params.count - 1;
}

uint32_t kiln_add_local(KilnFunction *function, const char *name)
{
    if (!function_is_open(function))
        return KILN_NO_INDEX;
    return func_add_local(function->func, name ? unit_string(function->func->unit, slice_of(name)) : NULL);
}

uint32_t kiln_add_iterator(KilnFunction *function)
{
    return function_is_open(function) ? function->func->iterator_count++ : KILN_NO_INDEX;
}
