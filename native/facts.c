#include "native/facts.h"

#include "native/planning.h"

enum {
    /* Fewer runs than this say too little about an input's kind. */
    LEAST_RUNS_TO_EXPECT = 3,
    /* An Op that gave up less often than once in this many runs exits instead. */
    RARE_GIVING_UP = 500,
    EXPECTABLE_KINDS = MAY_BE_NUMBER | MAY_BE_STRING | MAY_BE_ARRAY | MAY_BE_OBJECT | MAY_BE_REF
};

Facts facts_unknown(void)
{
    Facts facts = {0};

    for (size_t cell = 0; cell < MOST_TRACKED_CELLS; cell++)
        facts.cells[cell] = ANY_KINDS;
    return facts;
}

void facts_set(Facts *facts, int32_t offset, KindMask kinds)
{
    if (!cell_is_tracked(offset))
        return;
    facts->cells[offset / sizeof(Value)] = (uint16_t)kinds;
    facts->bytes[offset / sizeof(Value)] = false;
}

void facts_set_range(Facts *facts, uint32_t start, uint32_t end, KindMask kinds)
{
    for (; start < end && cell_is_tracked((int32_t)start); start += sizeof(Value))
        facts_set(facts, (int32_t)start, kinds);
}

static int32_t field_of(const PortableOp *op, Field field)
{
    const int32_t fields[] = {op->b, op->c, op->d};
    return fields[field];
}

static KindMask proved_kinds(const PortableFrame *frame, const PortableOp *op, Field field)
{
    static const KindMask by_proof[] = {ANY_KINDS, MAY_BE_ANY, MAY_BE_ANY & ~MAY_BE_OBJECT, MAY_BE_INT};
    uint32_t offset = (uint32_t)field_of(op, field);
    bool is_read = !field_is_written(op->kind, field);

    if (is_read && (op->kind == R_AddInt || op->kind == R_SubtractInt))
        return MAY_BE_INT;
    if (is_read && (op->kind == R_AddDouble || op->kind == R_SubtractDouble || op->kind == R_MultiplyDouble))
        return MAY_BE_DOUBLE;
    if (is_read && offset >= frame->starts[AREA_DOUBLES] && offset < frame->starts[AREA_SCALARS])
        return MAY_BE_DOUBLE;
    return by_proof[op->proofs >> 2 * field & 3];
}

bool kinds_are_expectable(const Observation *seen, KindMask kinds)
{
    return seen->runs >= LEAST_RUNS_TO_EXPECT && !(kinds & (kinds - 1)) && (kinds & EXPECTABLE_KINDS);
}

/* One kind, or else just that there is a value. Null and the booleans are too likely to stand for others. */
static KindMask expected_kinds(const Observation *seen, Field field)
{
    KindMask kinds = seen->inputs[field];

    if (!kinds)
        return ANY_KINDS;
    if (kinds_are_expectable(seen, kinds))
        return kinds;
    return kinds & ~MAY_BE_ANY ? ANY_KINDS : MAY_BE_ANY;
}

static InputForm form_of_cell(const PortableFrame *frame, const PortableOp *op, Field field, KindMask kinds)
{
    uint32_t offset = (uint32_t)field_of(op, field);

    if ((op->sources >> 2 * field & 3) == SOURCE_TEMP)
        return offset >= frame->starts[AREA_STACK] ? INPUT_TEMP : INPUT_MOVE;
    if (!offset)
        return INPUT_SELF;
    if (kinds & ~MAY_BE_ANY)
        return INPUT_CELL;
    return !(kinds & COUNTED_KINDS) || (op->proofs >> 2 * field & 3) >= PROOF_UNCOUNTED ? INPUT_UNCOUNTED : INPUT_VALUE;
}

static InputPlan plan_input(const Specimen *specimen, uint32_t index, Field field, Facts *facts)
{
    const PortableOp *op = &specimen->code.ops.items[index];
    Source source = op->sources >> 2 * field & 3;
    InputPlan input = {INPUT_NONE, field_of(op, field), .kinds = ANY_KINDS};

    if (!field_is_input(op->kind, field))
        return input;
    if (source == SOURCE_LITERAL) {
        input.form = field_is_written(op->kind, field) ? INPUT_PLACE : INPUT_LITERAL;
        input.kinds = input.form == INPUT_PLACE ? ANY_KINDS : 1U << (op->literals[field].tag & 15);
        return input;
    }

    input.is_in_frame = source != SOURCE_THIS;
    KindMask known = input.is_in_frame ? facts_at(facts, input.offset) : ANY_KINDS;
    KindMask proved = input.is_in_frame ? known & proved_kinds(&specimen->code.frame, op, field) : known;
    KindMask expected = expected_kinds(&specimen->observations.items[index], field);

    /* Nothing in a temporary is unset, and few Ops test it for a reference. */
    if (source == SOURCE_TEMP && expected == MAY_BE_ANY)
        expected = ANY_KINDS;
    input.guard = proved & ~expected ? expected : 0;
    input.kinds = proved & expected;
    input.is_newly_known = input.kinds != known;
    input.form = input.is_in_frame ? form_of_cell(&specimen->code.frame, op, field, input.kinds) : INPUT_SLOT;
    input.is_byte = input.is_in_frame && input.kinds == MAY_BE_STRING && facts_hold_byte(facts, input.offset) &&
                    !field_is_written(op->kind, field);
    if (input.is_in_frame && !input.is_byte)
        facts_set(facts, input.offset, input.kinds);
    return input;
}

void plan_op(const Specimen *specimen, uint32_t index, const Facts *facts, OpPlan *plan)
{
    const PortableOp *op = &specimen->code.ops.items[index];
    const Observation *seen = &specimen->observations.items[index];

    *plan = (OpPlan){.op = *op, .before_results = *facts};
    if (op->flags & PORTABLE_STARTS_GROUP)
        facts_set_range(&plan->before_results, op->top, UINT32_MAX, ANY_KINDS);
    plan->always_exits = op->flags & PORTABLE_IS_COLD;
    for (Field field = 0; field < FIELD_COUNT; field++) {
        plan->inputs[field] = plan_input(specimen, index, field, &plan->before_results);
        plan->always_exits |= !plan->inputs[field].kinds;
    }
    plan->rejoins = op->kind == R_Steps || (uint64_t)seen->gave_up * RARE_GIVING_UP > seen->runs;
    specialize_op(plan, seen, specimen->least_runs);
    apply_op(&specimen->code, plan);
}
