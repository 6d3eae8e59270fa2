#include "profile/locate.h"

#include <unwind.h>

#include "runtime/vm/interpreter.h"

/* The DWARF numbers of the registers that C preserves. Stitched code has its frame in the first. */
#if defined(__x86_64__)
#define REGISTER_COUNT 16
static const int preserved[] = {3, 6, 12, 13, 14, 15};
#elif defined(__aarch64__)
#define REGISTER_COUNT 29
static const int preserved[] = {19, 20, 21, 22, 23, 24, 25, 26, 27, 28};
#else
#define LACKS_REGISTERS
#define REGISTER_COUNT 0
static const int preserved[] = {0};
#endif

enum {
    MOST_C_FRAMES = 256, /* a builtin that recurses has stored its frame */
    MOST_FRAMES_IN_C = 8
};

typedef struct Search {
    Probe *probe;
    const StitchMap *map;
    uint32_t depth; /* in C frames, of which the interrupted one is 1 */
    Whereabouts found;
} Search;

static const void *register_numbered(struct _Unwind_Context *context, int number)
{
    return (const void *)_Unwind_GetGR(context, number); /* NOLINT(performance-no-int-to-ptr) */
}

static const void *register_in(struct _Unwind_Context *context, size_t which)
{
    return register_numbered(context, preserved[which]);
}

/* The last entry that starts at or before the offset. NULL in what all functions share. */
static const StitchedOp *stitched_op_at(const StitchMap *map, uint32_t offset)
{
    Area area = offset >= CODE_HOT_BYTES ? CODE_COLD : CODE_HOT;
    uint32_t low = 0, high = map->count;

    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (map->items[middle].starts[area] <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &map->items[low - 1] : NULL;
}

/* Just around a call, the register already or still has the callee's record. */
static Whereabouts in_stitched_code(const Search *search, const Frame *frame, uint32_t offset)
{
    const StitchedOp *at = stitched_op_at(search->map, offset);
    Frame copy;

    if (!at || !probe_frame(search->probe, frame, &copy))
        return (Whereabouts){frame, NULL};
    return (Whereabouts){copy.function == at->function ? frame : copy.caller,
                         at->op ? (const void *)at->op : (const void *)POSITION_IS_PARAMETER};
}

static const Function *function_in_frame(Probe *probe, const Frame *frame)
{
    Frame copy;

    return probe_is_on_stack(probe, frame) && probe_frame(probe, frame, &copy) ? copy.function : NULL;
}

/* The C compiler chose the registers, so they are known by their contents: a frame, and an Op of its function. */
static Whereabouts in_interpreter(const Search *search, struct _Unwind_Context *context)
{
    for (size_t i = 0; i < COUNT_OF(preserved); i++) {
        const Function *function = function_in_frame(search->probe, register_in(context, i));

        for (size_t j = 0; function && j < COUNT_OF(preserved); j++) {
            if (is_op_of(function, register_in(context, j)))
                return (Whereabouts){register_in(context, i), register_in(context, j)};
        }
    }
    return (Whereabouts){0};
}

/* The same for native code, which has no Op at hand. A function that calls nothing may have its frame in any register.
 */
static Whereabouts in_native_code(const Search *search, struct _Unwind_Context *context, bool was_interrupted)
{
    for (int i = 0; i < (was_interrupted ? REGISTER_COUNT : (int)COUNT_OF(preserved)); i++) {
        const Frame *frame = register_numbered(context, was_interrupted ? i : preserved[i]);
        const Function *function = function_in_frame(search->probe, frame);

        if (function && (uintptr_t)function->compiled == _Unwind_GetRegionStart(context))
            return (Whereabouts){frame, NULL};
    }
    return (Whereabouts){0};
}

static _Unwind_Reason_Code visit_c_frame(struct _Unwind_Context *context, void *argument)
{
    Search *search = argument;
    int was_interrupted;
    uintptr_t address = _Unwind_GetIPInfo(context, &was_interrupted);

    if (!search->depth && !was_interrupted)
        return _URC_NO_REASON; /* the handler's own */
    search->depth++;

    const uint8_t *machine_code = search->probe->vm->machine_code;
    uintptr_t offset = address - !was_interrupted - (uintptr_t)machine_code;
    if (search->map && machine_code && offset < CODE_MEMORY_BYTES)
        search->found = in_stitched_code(search, register_in(context, 0), (uint32_t)offset);
    else if (_Unwind_GetRegionStart(context) == (uintptr_t)interpret)
        search->found = in_interpreter(search, context);
    else if (search->probe->vm->image && (search->found = in_native_code(search, context, was_interrupted)).frame)
        return _URC_END_OF_STACK;
    else if (search->depth < MOST_C_FRAMES)
        return _URC_NO_REASON;
    return _URC_END_OF_STACK;
}

/* Vm.frame is also left pointing at callees that have returned, but then their caller has moved on from the call. */
static bool has_called_stored_frame(Probe *probe, Whereabouts found)
{
    const Frame *frame = probe->vm->frame;
    Frame copy;

    if (!probe_frame(probe, found.frame, &copy) ||
        (found.position && copy.position != found.position && !((uintptr_t)copy.position & POSITION_IS_STEP)))
        return false;
    for (int i = 0; i < MOST_FRAMES_IN_C && probe_frame(probe, frame, &copy); i++, frame = copy.caller) {
        if (copy.caller == found.frame)
            return true;
    }
    return false;
}

Whereabouts locate_interrupted(Probe *probe, const StitchMap *map)
{
    Search search = {.probe = probe, .map = map};

#ifndef LACKS_REGISTERS
    _Unwind_Backtrace(visit_c_frame, &search);
#endif
    if (!search.found.frame || (search.depth > 1 && has_called_stored_frame(probe, search.found)))
        return (Whereabouts){probe->vm->frame, NULL};
    return search.found;
}

void locate_prepare(void)
{
    _Unwind_Backtrace(visit_c_frame, &(Search){0});
}
