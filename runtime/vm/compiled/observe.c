#include "runtime/vm/compiled/observe.h"

#include "runtime/loader/unit.h"
#include "runtime/vm/call.h"
#include "runtime/vm/compiled/install.h"
#include "runtime/vm/iterate.h"
#include "runtime/vm/lower/lower.h"
#include "runtime/vm/nursery.h"
#include "runtime/vm/register/machine.h"

/* An observation outlasts the register code that it was made on: it is of the nth Op of a kind that a step has. */
typedef struct StepOp {
    Observation seen;
    struct StepOp *next;
    uint8_t kind, nth;
} StepOp;

typedef struct StepRecord {
    StepOp *ops;
    bool is_reached;
} StepRecord;

typedef struct Observer {
    VEC(Function *) functions;
    const Frame *frame; /* of the last Op */
    const Op *op;
    Observation *seen;
} Observer;

void observe_start(Vm *vm, int64_t heat)
{
    vm->observer = ARENA_NEW(&vm->arena, Observer);
    vm->lower_after = 0;
    vm->stitch_after = vm->stitch_after ? heat : 0;
}

static uint8_t nth_of_kind(const Op *first, const Op *op)
{
    uint8_t nth = 0;

    for (const Op *before = op; before > first && before[-1].step == op->step && nth < UINT8_MAX; before--)
        nth += before[-1].kind == op->kind;
    return nth;
}

static StepOp **find_step_op(const Code *code, const Op *first, const Op *op)
{
    StepOp **link = &code->observed[op->step].ops;
    uint8_t nth = nth_of_kind(first, op);

    while (*link && ((*link)->kind != op->kind || (*link)->nth != nth))
        link = &(*link)->next;
    return link;
}

static bool is_latest(const Code *code, const Op *op)
{
    return op >= code->ops && op < code->ops + code->op_count;
}

/* Steps that have no Op of their own start at the next one, so they count as reached with it. */
static void mark_reached(const Code *code, const Op *op)
{
    uint32_t step = op->step - op->lead;

    code->observed[step].is_reached = true;
    for (; step && (!code->steps[step - 1].op || code->steps[step - 1].op == op) && is_latest(code, op); step--)
        code->observed[step - 1].is_reached |= code->steps[step - 1].op == op;
}

static Observation *observation_of(Vm *vm, Function *function, const Op *op)
{
    Code *code = function->code;

    if (!code->observed) {
        function_keep_code(function);
        code->observed_key = compiled_key(function, code->body);
        code->observed = ARENA_ARRAY(&vm->arena, StepRecord, code->body->code.count);
        VEC_PUSH(&vm->arena, vm->observer->functions, function);
    }
    /* Older register code has lost its first Op, so all Ops of a kind count as the step's first there. */
    const Op *first = is_latest(code, op) ? code->ops : op;
    StepOp **link = find_step_op(code, first, op);
    if (!*link) {
        *link = ARENA_NEW(&vm->arena, StepOp);
        **link = (StepOp){.kind = op->kind, .nth = nth_of_kind(first, op)};
    }
    if ((*link)->seen.runs < 2)
        mark_reached(code, op);
    return &(*link)->seen;
}

static uint16_t kind_bit(const Value *cell)
{
    return (uint16_t)(1U << (cell->tag & 15));
}

/* After Misra and Gries, "Finding Repeated Elements" (1982). */
static void note_callee(Observation *seen, uint64_t key)
{
    uint32_t place = LIKELY_CALLEES;

    seen->callee = seen->callee && seen->callee != key ? MANY_CALLEES : key;
    for (uint32_t i = 0; i < LIKELY_CALLEES && (place == LIKELY_CALLEES || seen->likely[place] != key); i++) {
        if (seen->likely[i] == key || !seen->likely_runs[i])
            place = i;
    }
    if (place < LIKELY_CALLEES) {
        seen->likely[place] = key;
        seen->likely_runs[place]++;
        return;
    }
    for (uint32_t i = 0; i < LIKELY_CALLEES; i++)
        seen->likely_runs[i]--;
}

/* What the last Op did shows in where this one is. */
static void observe_outcome(const Observer *observer, const Frame *frame, const Op *op)
{
    const Op *last = observer->op;
    Observation *seen = observer->seen;
    OpForm form = register_op_form(last->kind);

    if (frame == observer->frame && last->variant != VARIANT_PLAIN) {
        seen->fell += op == last + 1;
        seen->taken += op != last + 1;
    } else if (frame == observer->frame && op == last + 1 && form == FORM_VALUE) {
        seen->results |= kind_bit(frame_cell(frame, last->a));
    } else if (frame->caller == observer->frame && form == FORM_CALL) {
        note_callee(seen, frame->function->code->observed_key);
    }
}

static const Value *input_cell(const Frame *frame, const Op *op, Field field)
{
    const void *base = op_source(op, field) == SOURCE_THIS ? (const void *)frame->self.object : frame;
    return (const Value *)((const char *)base + op_offset(op, field));
}

static bool misses_its_cache(const Frame *frame, const Op *op)
{
    if (op->kind != R_PushMethod && op->kind != R_CallGetter && op->kind != R_GetProperty && op->kind != R_PeekProperty)
        return false;

    Value base = op_source(op, FIELD_B) == SOURCE_LITERAL ? VALUE_NULL : value_deref(*input_cell(frame, op, FIELD_B));
    return value_kind(base) == KIND_OBJECT && op->x.class && base.object->class != op->x.class;
}

static void observe_iteration(Observation *seen, const Iterator *iterator)
{
    const Array *array = iterator->kind == ITERATOR_ARRAY ? iterator->source.array : NULL;
    uint32_t at = array ? array_skip_holes(array, iterator->position) : 0;

    if (!array) {
        seen->results = MAY_BE_ANY;
    } else if (at < array->used) {
        seen->results |= (uint16_t)(1U << value_kind(value_deref(array->values[at])));
        seen->inputs[FIELD_D] |= array_key_at(array, at).string ? MAY_BE_STRING : MAY_BE_INT;
    }
}

void observe_op(Vm *vm, const Frame *frame, const Op *op)
{
    Observer *observer = vm->observer;
    bool was_left_out = op->machine_code && !observe_has_seen(frame->function->code, op);
    Observation *seen = observation_of(vm, frame->function, op);

    if (was_left_out && is_latest(frame->function->code, op))
        lower_function(vm, frame->function);
    if (observer->op)
        observe_outcome(observer, frame, op);
    seen->runs += seen->runs < UINT32_MAX;
    for (Field field = 0; field < FIELD_COUNT; field++) {
        if (field_is_input(op->kind, field) && op_source(op, field) != SOURCE_LITERAL)
            seen->inputs[field] |= kind_bit(input_cell(frame, op, field));
    }
    if (op->kind == R_IterNext)
        observe_iteration(seen, (const Iterator *)frame_cell(frame, op->b));
    seen->misses += misses_its_cache(frame, op);
    observer->frame = frame;
    observer->op = op;
    observer->seen = seen;
}

void observe_giving_up(Vm *vm, const Frame *frame, const Op *op)
{
    Observation *seen = observation_of(vm, frame->function, op);

    seen->gave_up += seen->gave_up < UINT32_MAX;
    vm->observer->op = NULL;
}

bool observe_has_seen(const Code *code, const Op *op)
{
    return !code->observed || code->observed[op->step - op->lead].is_reached;
}

/* Describing */

static bool ends_block(const Code *code, uint32_t step)
{
    return step + 1 == code->body->code.count || code->steps[step + 1].is_label ||
           instruction_target(&code->body->code.items[step], 0);
}

static bool block_is_cold(const Code *code, uint32_t first)
{
    bool is_reached = false, throws = false;
    uint32_t step = first;

    do {
        is_reached |= code->observed && code->observed[step].is_reached;
        throws |= code->body->code.items[step].op == OP_Throw;
    } while (!ends_block(code, step++));
    return code->observed ? !is_reached : throws;
}

static void choose_hints(const Code *code, uint8_t *hints)
{
    for (uint32_t step = 0; step < code->body->code.count; step++) {
        const CallSite *site = code->steps[step].site;

        if (step && ends_block(code, step - 1) && block_is_cold(code, step))
            hints[step] |= HINT_COLD;
        if (op_info[code->body->code.items[step].op].flags & OP_BEGINS_CALL)
            hints[step] |= (site->is_cautious ? HINT_CAUTIOUS : 0) | (site_calls_getters(site) ? HINT_GETTER : 0);
    }
}

/* A step may have had other Ops for most of the run: those of a call, before it was known to be of a getter. */
static uint32_t runs_of_step(const Code *code, uint32_t step)
{
    uint32_t runs = 0;

    for (const StepOp *op = code->observed ? code->observed[step].ops : NULL; op; op = op->next)
        runs = MAX(runs, op->seen.runs);
    return runs;
}

static uint64_t bound_callee_key(const Code *code, const Op *op)
{
    const Function *callee = register_op_form(op->kind) == FORM_CALL ? code->steps[op->step].site->function : NULL;
    return callee && callee->code ? compiled_key(callee, callee->code->body) : 0;
}

Specimen specimen_of(Vm *vm, Function *function, Arena *arena)
{
    const Code *code = function->code;
    Specimen specimen = {compiled_key(function, code->body), function_display_name(vm, function),
                         function_file(function)->data, .code.ops.count = 0};

    /* That binds what can be bound by now, which the hints depend on. */
    lower_function(vm, function);
    VEC_ALLOCATE(arena, specimen.hints, code->body->code.count);
    choose_hints(code, specimen.hints.items);
    HintedCode hinted = {.hints = specimen.hints.items};
    lower_with_hints(vm, function, &hinted);

    specimen.code = portable_describe(function, &hinted, arena);
    VEC_ALLOCATE(arena, specimen.observations, hinted.op_count);
    VEC_ALLOCATE(arena, specimen.lines, hinted.op_count);
    for (uint32_t i = 0; i < hinted.op_count; i++) {
        const Op *op = &hinted.ops[i];
        const StepOp *found = code->observed ? *find_step_op(code, hinted.ops, op) : NULL;
        specimen.observations.items[i] = found ? found->seen : (Observation){.callee = bound_callee_key(code, op)};
        specimen.observations.items[i].heat = runs_of_step(code, op->step);
        specimen.lines.items[i] =
            op_is_in_prologue(op) || !i ? function->info->line : code->body->code.items[op->step].range.line;
    }
    return specimen;
}

SpecimenList observe_finish(Vm *vm, Arena *arena)
{
    SpecimenList specimens = {0};

    VEC_EACH (function, vm->observer->functions)
        VEC_PUSH(arena, specimens, specimen_of(vm, *function, arena));
    return specimens;
}
