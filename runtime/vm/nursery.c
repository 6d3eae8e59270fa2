#include "runtime/vm/nursery.h"

#include <stdlib.h>

#include "base/memory.h"
#include "bytecode/partial_reads.h"
#include "runtime/loader/unit.h"
#include "runtime/vm/code.h"

enum {
    NURSERY_SIZE = 384 << 10,
    /* About what a Code takes. Any more comes from chunks of the arena, which would mostly stay empty. */
    BYTES_PER_FUNCTION = 640,
    BYTES_PER_INSTRUCTION = 160
};

typedef struct Resident {
    Function *function;
    Arena arena;
    struct Resident *next;
    uint64_t start_of_arena[];
} Resident;

typedef struct Nursery {
    Resident *young, *kept; /* newest first */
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
static bool keep_running_code(const Vm *vm)
{
    const Frame *outermost = NULL;

    for (const Frame *frame = vm->frame; frame; frame = frame->caller) {
        frame->function->keeps_code = true;
        outermost = frame;
    }
    return !vm->fiber && (const char *)outermost == vm->stack.start;
}

static void sweep(Nursery *nursery)
{
    while (nursery->young) {
        Resident *resident = nursery->young;
        Function *function = resident->function;

        if (function->keeps_code || !function->code || function->code->generation) {
            nursery->young = resident->next;
            resident->next = nursery->kept;
            nursery->kept = resident;
        } else {
            function->code = NULL;
            function->keeps_code = true;
            nursery->young = resident_free(resident);
        }
    }
}

Arena *nursery_admit(Vm *vm, Function *function)
{
    static const Module module = {.size = sizeof(Nursery), .stop = stop_nursery};

    if (function->keeps_code || function->is_builtin || function->unit->stored->repo == vm->options.repo)
        return &vm->arena;

    Nursery *nursery = vm_module(vm, &module);
    if (nursery->young_size > NURSERY_SIZE) {
        nursery->young_size = 0;
        if (keep_running_code(vm))
            sweep(nursery);
    }
    size_t size = BYTES_PER_FUNCTION +
                  BYTES_PER_INSTRUCTION * (size_t)unit_count_instructions(function->unit->stored, function->index);
    Resident *resident = must_malloc(sizeof *resident + size);
    *resident = (Resident){.function = function,
                           .arena = {.next = (char *)resident->start_of_arena, .room = size},
                           .next = nursery->young};
    nursery->young_size += size;
    nursery->young = resident;
    return &resident->arena;
}
