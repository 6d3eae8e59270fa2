#include "runtime/vm/stitch/stitch.h"

#include "runtime/vm/compiled/install.h"
#include "runtime/vm/compiled/observe.h"
#include "runtime/vm/lower/lower.h"
#include "runtime/vm/nursery.h"
#include "runtime/vm/stitch/choose.h"
#include "runtime/vm/stitch/memory.h"
#include "runtime/vm/stitch/run.h"

enum {
    FUNCTION_ALIGNMENT = 16,
    VENEER_BYTES = 16
};

/* subq $SPILL_BYTES, %rsp */
static const uint8_t open_spills[ENTRY_BYTES] = {0x48, 0x83, 0xec, SPILL_BYTES};

/* jmp *0(%rip), which the address follows */
static const uint8_t far_jump[] = {0xff, 0x25, 0, 0, 0, 0};

typedef struct Stitcher {
    CodeMemory memory;
    bool is_ready;
    /* The offsets of what all functions share. A veneer reaches a symbol that is too far away for a direct call. */
    uint32_t gave_up, threw, enter_slowly, veneers;
    StitchMap map;
    Arena *map_arena; /* NULL unless the map is kept */
} Stitcher;

/* A stencil, and where it goes. */
typedef struct Placed {
    const Stencil *stencil; /* NULL for `open_spills` */
    const Op *op;           /* that fills its holes */
    const uint32_t *taken;  /* the offset that it branches to, once all is placed */
    uint32_t starts[CODE_AREAS];
} Placed;

typedef struct Plan {
    Stitcher *stitcher;
    Arena arena;
    VEC(Placed) pieces;
    uint64_t ends[CODE_AREAS];
    bool lacks_stencil;
} Plan;

bool stitch_is_possible(void)
{
    return stencil_count;
}

/* Writing */

static uint64_t literal_word(const Op *op, Field field, bool is_tag)
{
    const Value *literal = (const Value *)op_displaced(op, op_offset(op, field));
    return is_tag ? literal->tag : (uint64_t)literal->integer;
}

static uint64_t hole_value(const Stitcher *stitcher, const Placed *placed, Hole hole)
{
    uintptr_t base = (uintptr_t)stitcher->memory.base;
    const Op *op = placed->op;

    switch (hole) {
    case HOLE_a: return (uint64_t)op->a;
    case HOLE_b:
    case HOLE_c:
    case HOLE_d: return (uint64_t)op_offset(op, hole - HOLE_b);
    case HOLE_x: return (uint64_t)op->x.integer;
    case HOLE_y: return (uint64_t)op->y.integer;
    case HOLE_op: return (uintptr_t)op;
    case HOLE_payload_b:
    case HOLE_payload_c:
    case HOLE_payload_d: return literal_word(op, hole - HOLE_payload_b, false);
    case HOLE_tag_b:
    case HOLE_tag_c:
    case HOLE_tag_d: return literal_word(op, hole - HOLE_tag_b, true);
    case HOLE_base: return base;
    case HOLE_next: return base + placed->starts[CODE_HOT] + placed->stencil->hot_size;
    case HOLE_taken: return base + *placed->taken;
    case HOLE_slow: return base + stitcher->gave_up;
    case HOLE_threw: return base + stitcher->threw;
    case HOLE_OWN_HOT: return base + placed->starts[CODE_HOT];
    case HOLE_OWN_COLD: return base + placed->starts[CODE_COLD];
    default: return (uintptr_t)stencil_symbols[hole - HOLE_FIRST_SYMBOL];
    }
}

static void fill_hole(const Stitcher *stitcher, const Placed *placed, const Patch *patch)
{
    uint32_t hot_size = placed->stencil->hot_size;
    uint8_t *base = stitcher->memory.base;
    uint8_t *at = base + (patch->offset < hot_size ? placed->starts[CODE_HOT] + patch->offset
                                                   : placed->starts[CODE_COLD] + patch->offset - hot_size);
    uint64_t value = hole_value(stitcher, placed, patch->hole) + (uint64_t)patch->addend;

    if (patch->kind == PATCH_RELATIVE) {
        value -= (uintptr_t)at;
        if ((int64_t)value != (int32_t)value)
            value = (uint64_t)(base + stitcher->veneers + (size_t)(patch->hole - HOLE_FIRST_SYMBOL) * VENEER_BYTES +
                               patch->addend - at);
    }
    if (patch->kind == PATCH_64)
        memcpy(at, &value, sizeof(uint64_t));
    else
        memcpy(at, &value, sizeof(uint32_t));
}

static void write_piece(const Stitcher *stitcher, const Placed *placed)
{
    const Stencil *stencil = placed->stencil;
    uint8_t *base = stitcher->memory.base;

    if (!stencil) {
        memcpy(base + placed->starts[CODE_HOT], open_spills, sizeof open_spills);
        return;
    }
    memcpy(base + placed->starts[CODE_HOT], &stencil_bytes[stencil->first_byte], stencil->hot_size);
    memcpy(base + placed->starts[CODE_COLD], &stencil_bytes[stencil->first_byte + stencil->hot_size],
           stencil->cold_size);
    for (uint32_t i = 0; i < stencil->patch_count; i++)
        fill_hole(stitcher, placed, &stencil_patches[stencil->first_patch + i]);
}

static void write_veneers(const Stitcher *stitcher)
{
    uint8_t *veneer = stitcher->memory.base + stitcher->veneers;

    for (uint32_t i = 0; i < stencil_symbol_count; i++, veneer += VENEER_BYTES)
        memcpy(mempcpy(veneer, far_jump, sizeof far_jump), (const void *)&stencil_symbols[i], sizeof(void *));
}

/* Ends the plan. */
static bool write_plan(Plan *plan)
{
    Stitcher *stitcher = plan->stitcher;
    bool is_written = !plan->lacks_stencil && code_memory_open(&stitcher->memory, plan->ends);

    if (is_written) {
        if (!stitcher->is_ready)
            write_veneers(stitcher);
        VEC_EACH (placed, plan->pieces)
            write_piece(stitcher, placed);
        is_written = code_memory_seal(&stitcher->memory, plan->ends);
    }
    arena_free(&plan->arena);
    return is_written;
}

/* Planning */

static Plan plan_new(Stitcher *stitcher)
{
    const uint32_t *next = stitcher->memory.next;
    return (Plan){.stitcher = stitcher, .ends = {align_up(next[CODE_HOT], FUNCTION_ALIGNMENT), next[CODE_COLD]}};
}

static uint32_t here(const Plan *plan)
{
    return (uint32_t)plan->ends[CODE_HOT];
}

static void place(Plan *plan, const Stencil *stencil, const Op *op, const uint32_t *taken)
{
    plan->lacks_stencil |= !stencil;
    if (!stencil)
        return;
    VEC_PUSH(&plan->arena, plan->pieces, (Placed){stencil, op, taken, {here(plan), (uint32_t)plan->ends[CODE_COLD]}});
    plan->ends[CODE_HOT] += stencil->hot_size;
    plan->ends[CODE_COLD] += stencil->cold_size;
}

static void place_piece(Plan *plan, Piece piece, const Op *op, const uint32_t *taken)
{
    place(plan, stencil_with_key(piece), op, taken);
}

/* Returns its offset. */
static uint32_t place_entry(Plan *plan)
{
    VEC_PUSH(&plan->arena, plan->pieces, (Placed){.starts = {here(plan)}});
    plan->ends[CODE_HOT] += sizeof open_spills;
    return VEC_LAST(plan->pieces).starts[CODE_HOT];
}

static void place_result(Plan *plan, const Op *op)
{
    if (op->options & OPTION_DISCARDS)
        place_piece(plan, PIECE_DISCARD, op, NULL);
    else
        place_piece(plan, op->overwrites ? PIECE_PUT_OVER : PIECE_PUT, op, NULL);
}

/* A branch that polls skips over a jump that does. */
static void place_branch(Plan *plan, const Code *code, const Op *op)
{
    const uint32_t *target = &op_displaced(op, op->a)->machine_code;

    if (op->kind != R_Jump && !op_polls(op)) {
        place(plan, stencil_for(code, op, op->variant), op, target);
        return;
    }
    if (op->kind != R_Jump)
        place(plan, stencil_for(code, op, op->variant == VARIANT_IF ? VARIANT_UNLESS : VARIANT_IF), op,
              &op[1].machine_code);
    place_piece(plan, op_polls(op) ? PIECE_POLL : PIECE_JUMP, op, target);
}

static void place_op(Plan *plan, const Code *code, const Op *op)
{
    OpForm form = register_op_form(op->kind);

    if (!observe_has_seen(code, op)) {
        place_piece(plan, PIECE_INTERPRET, op, NULL);
    } else if (op->kind == R_Heat) {
        if (code->candidate && code->candidate->wait < INT32_MAX)
            place_piece(plan, PIECE_WAIT, op, NULL);
    } else if (op->kind == R_Jump || op->variant != VARIANT_PLAIN) {
        place_branch(plan, code, op);
    } else if (op->kind == R_Steps) {
        place_piece(plan, PIECE_STEPS, op, NULL);
    } else if (op->kind == R_CallSlowly) {
        place_piece(plan, PIECE_CALL_SLOWLY, op, NULL);
        place_result(plan, op);
    } else {
        place(plan, stencil_for(code, op, VARIANT_PLAIN), op, NULL);
        if (form == FORM_TEST && (op->options & OPTION_NEGATES))
            place_piece(plan, PIECE_NEGATE, op, NULL);
        if (form == FORM_VALUE || form == FORM_TEST || form == FORM_CALL)
            place_result(plan, op);
    }
}

/* Returns the offset of the guard, which reads its counts of arguments from an Op. */
static const uint32_t *place_guard(Plan *plan, uint32_t least, uint32_t span, const uint32_t *otherwise)
{
    Op *counts = ARENA_NEW(&plan->arena, Op);

    *counts = (Op){.b = (int32_t)least, .c = (int32_t)span, .machine_code = here(plan)};
    place_piece(plan, PIECE_GUARD_ENTRY, counts, otherwise);
    return &counts->machine_code;
}

/* A signal handler may read the map at any moment, so an entry is whole before it is counted. */
static void note_in_map(const Plan *plan, const Function *function, const Op *op)
{
    Stitcher *stitcher = plan->stitcher;
    StitchMap grown = stitcher->map;

    if (!stitcher->map_arena)
        return;
    VEC_PUSH(stitcher->map_arena, grown, (StitchedOp){{here(plan), (uint32_t)plan->ends[CODE_COLD]}, function, op});
    stitcher->map.items = grown.items;
    __atomic_signal_fence(__ATOMIC_RELEASE);
    stitcher->map = grown;
}

/* A caller whose arguments are checked skips the Ops that check them, if it passes them all. */
static void place_function(Plan *plan, const Function *function, uint32_t entries[2])
{
    const Code *code = function->code;
    const uint32_t *guard = NULL;

    note_in_map(plan, function, NULL);
    if (function->direct_span) {
        entries[0] = entries[1] = place_entry(plan);
        guard = place_guard(plan, function->direct_min, function->direct_span, &plan->stitcher->enter_slowly);
    }
    for (Op *op = code->ops; op < code->ops + code->op_count; op++) {
        op->machine_code = here(plan);
        note_in_map(plan, function, op);
        place_op(plan, code, op);
    }
    note_in_map(plan, function, NULL);
    if (guard && code->checked_entry != code->ops) {
        entries[1] = place_entry(plan);
        place_guard(plan, function->info->params.count, 1, guard);
        place_piece(plan, PIECE_JUMP, NULL, &code->checked_entry->machine_code);
    }
}

/* The entry of functions without machine code comes first, at the offset that they start with. */
static void start_stitcher(Vm *vm, void *state)
{
    Stitcher *stitcher = state;

    if (!code_memory_reserve(&stitcher->memory))
        return;
    Plan plan = plan_new(stitcher);
    place_entry(&plan);
    place_piece(&plan, PIECE_CALLED_COLD, NULL, NULL);
    stitcher->gave_up = here(&plan);
    place_piece(&plan, PIECE_GAVE_UP, NULL, NULL);
    stitcher->threw = here(&plan);
    place_piece(&plan, PIECE_THREW, NULL, NULL);
    stitcher->enter_slowly = here(&plan);
    place_piece(&plan, PIECE_ENTER_SLOWLY, NULL, NULL);
    stitcher->veneers = (uint32_t)plan.ends[CODE_COLD];
    plan.ends[CODE_COLD] += (uint64_t)stencil_symbol_count * VENEER_BYTES;
    stitcher->is_ready = write_plan(&plan);
    vm->machine_code = stitcher->memory.base;
}

static void stop_stitcher(UNUSED Vm *vm, void *stitcher)
{
    code_memory_free(&((Stitcher *)stitcher)->memory);
}

static const Module module = {.size = sizeof(Stitcher), .start = start_stitcher, .stop = stop_stitcher};

const StitchMap *stitch_keep_map(Vm *vm)
{
    if (!stitch_is_possible())
        return NULL;
    Stitcher *stitcher = vm_module(vm, &module);
    stitcher->map_arena = &vm->arena;
    return &stitcher->map;
}

void stitch_function(Vm *vm, Function *function)
{
    Code *code = function->code;
    uint32_t entries[2] = {0};

    /* What was not declared at its first call mostly is by now. The new Ops need a while to fill their caches. */
    if (code->generation == 1)
        lower_function(vm, function);
    if (code->heat > 0)
        return;
    code->heat = INT64_MAX;
    Stitcher *stitcher = vm_module(vm, &module);
    if (!stitcher->is_ready)
        return;
    function_keep_code(function);
    Plan plan = plan_new(stitcher);
    uint32_t mapped = stitcher->map.count;
    place_function(&plan, function, entries);
    if (write_plan(&plan)) {
        if (!function->compiled)
            memcpy(function->machine_entries, entries, sizeof entries);
        return;
    }
    stitcher->map.count = mapped;
    for (uint32_t i = 0; i < code->op_count; i++)
        code->ops[i].machine_code = 0;
}
