#include "runtime/vm/nursery.h"

#include <stdlib.h>

#include "base/memory.h"
#include "runtime/loader/unit.h"
#include "runtime/vm/code.h"

enum {
    /* In instructions, of about 150 bytes each. A function counts for some more, as an arena has a least size. */
    NURSERY_SIZE = 4000,
    FUNCTION_WEIGHT = 24
};

typedef struct Resident {
    Function *function;
    Arena arena;
    struct Resident *next;
} Resident;

typedef struct Nursery {
    Resident *young, *kept; /* newest first */
    size_t weight;          /* of the young, apart from the newest */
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
    if (nursery->young && nursery->young->function->code)
        nursery->weight += FUNCTION_WEIGHT + nursery->young->function->code->body->code.count;
    if (nursery->weight > NURSERY_SIZE) {
        nursery->weight = 0;
        if (keep_running_code(vm))
            sweep(nursery);
    }
    Resident *resident = must_malloc(sizeof *resident);
    *resident = (Resident){.function = function, .next = nursery->young};
    nursery->young = resident;
    return &resident->arena;
}
