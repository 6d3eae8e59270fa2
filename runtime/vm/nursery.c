#include "runtime/vm/nursery.h"

#include <stdlib.h>

#include "base/memory.h"
#include "bytecode/partial_reads.h"
#include "runtime/loader/unit.h"
#include "runtime/vm/code.h"
#include "runtime/vm/register/caches.h"

enum {
    NURSERY_SIZE = 384 << 10,
    MOST_SWEEPS = 3,
    /* About what a Code takes. Any more comes from chunks of the arena, which would mostly stay empty. */
    BYTES_PER_FUNCTION = 640,
    BYTES_PER_INSTRUCTION = 160
};

typedef struct Resident {
    Function *function;
    Arena arena;
    struct Resident *next;
    uint32_t sweeps; /* that it has survived */
    uint64_t start_of_arena[];
} Resident;

typedef struct Nursery {
    Resident *young, *kept;
    size_t young_size;
} Nursery;

static Resident *resident_free(Resident *resident)
{
    Resident *next = resident->next;

    arena_free(&resident->arena);
    free(resident);
    return next;
}

static void stop_nursery(UNUSED Vm *vm, void *state)
{
    Nursery *nursery = state;

    while (nursery->young)
        nursery->young = resident_free(nursery->young);
    while (nursery->kept)
        nursery->kept = resident_free(nursery->kept);
}

/* False if some frames are out of sight. Those of suspended fibers always are, but frame_enter has kept their code. */
static bool mark_running_code(const Vm *vm)
{
    const Frame *outermost = NULL;

    for (const Frame *frame = vm->frame; frame; frame = frame->caller) {
        if (frame->function->code)
            frame->function->code->is_running = true;
        outermost = frame;
    }
    return !vm->fiber && (const char *)outermost == vm->stack.start;
}

/* Calls that start at register code leave no mark, so a suspended fiber may be in any. */
static bool may_drop(const Vm *vm, const Function *function)
{
    const Code *code = function->code;
    return code && !function->keeps_code && !code->is_running && !code->generators &&
           !(code->generation && vm->has_run_fibers);
}

static void drop_code(Function *function)
{
    function->code = NULL;
    function->entry = NULL;
    function->direct_min = function->direct_span = 0;
    function->keeps_code = true;
}

static void sweep(Vm *vm, Nursery *nursery)
{
    Resident *swept = nursery->young;

    nursery->young = NULL;
    while (swept) {
        Resident *resident = swept;
        Function *function = resident->function;

        if (may_drop(vm, function)) {
            drop_code(function);
            swept = resident_free(resident);
            continue;
        }
        Resident **list = ++resident->sweeps < MOST_SWEEPS ? &nursery->young : &nursery->kept;
        swept = resident->next;
        resident->next = *list;
        *list = resident;
        if (function->code)
            function->code->is_running = false;
    }
    member_cache_clear(vm);
}

void function_keep_code(Function *function)
{
    function->keeps_code = true;
    function->unit->may_be_freed = false;
}

Arena *nursery_admit(Vm *vm, Function *function)
{
    static const Module module = {.size = sizeof(Nursery), .stop = stop_nursery};

    const StoredUnit *unit = function->unit->stored;

    if (function->keeps_code || function->is_builtin || unit->repo == vm->options.repo || unit->arena != &vm->arena)
        return unit->arena;

    Nursery *nursery = vm_module(vm, &module);
    if (nursery->young_size > NURSERY_SIZE) {
        nursery->young_size = 0;
        if (mark_running_code(vm))
            sweep(vm, nursery);
    }
    size_t size = BYTES_PER_FUNCTION + BYTES_PER_INSTRUCTION * (size_t)unit_count_instructions(unit, function->index);
    Resident *resident = must_malloc(sizeof *resident + size);
    *resident = (Resident){.function = function,
                           .arena = {.next = (char *)resident->start_of_arena, .room = size},
                           .next = nursery->young};
    nursery->young_size += size;
    nursery->young = resident;
    return &resident->arena;
}
