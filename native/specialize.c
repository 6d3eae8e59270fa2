/* native/specialize.c: choosing the cheapest way to do an Op, given its inputs' kinds and what training saw. */
#include "native/planning.h"
#include "native/traits.h"
#include "runtime/vm/register/all.h"

enum {
    POLYMORPHIC_SHARE = 5 /* one in this many runs misses the inline cache */
};

static RegisterOp operation_of_update(const PortableOp *op)
{
    static const uint8_t operations[] = {[OPERATOR_ADD] = R_Add,
                                         [OPERATOR_SUBTRACT] = R_Subtract,
                                         [OPERATOR_MULTIPLY] = R_Multiply,
                                         [OPERATOR_DIVIDE] = R_Divide,
                                         [OPERATOR_MODULO] = R_Modulo,
                                         [OPERATOR_BIT_AND] = R_BitAnd,
                                         [OPERATOR_BIT_OR] = R_BitOr,
                                         [OPERATOR_BIT_XOR] = R_BitXor,
                                         [OPERATOR_SHIFT_LEFT] = R_ShiftLeft,
                                         [OPERATOR_SHIFT_RIGHT] = R_ShiftRight};

    if (op->kind == R_Update)
        return (uint32_t)op->d < COUNT_OF(operations) && operations[op->d] ? operations[op->d] : R_Update;
    return op->kind == R_AddTo ? R_Add : R_Subtract;
}

static bool works_on_doubles(RegisterOp kind)
{
    return kind == R_Add || kind == R_Subtract || kind == R_Multiply || kind == R_Divide;
}

static bool works_on_ints(RegisterOp kind)
{
    return kind >= R_Add && kind <= R_ShiftRight && kind != R_Divide && kind != R_Power;
}

static bool is_comparison(RegisterOp kind)
{
    return kind >= R_Less && kind <= R_Equal;
}

/* The kind that the inline code gives for inputs of these kinds, or 0 if it does not cover them. */
static KindMask inline_result(RegisterOp kind, KindMask left, KindMask right)
{
    if (!kinds_are_unboxed(left) || !kinds_are_unboxed(right))
        return 0;
    if ((left | right) == MAY_BE_INT)
        return works_on_ints(kind) ? MAY_BE_INT : 0;
    return works_on_doubles(kind) ? MAY_BE_DOUBLE : 0;
}

static void plan_arithmetic(OpPlan *plan, const Observation *seen)
{
    InputPlan *left = &plan->inputs[FIELD_B], *right = &plan->inputs[FIELD_C];
    bool is_update = plan->op.kind == R_AddTo || plan->op.kind == R_SubtractFrom || plan->op.kind == R_Update;
    RegisterOp kind = is_update ? operation_of_update(&plan->op) : plan->op.kind;
    KindMask result = inline_result(kind, left->kinds, right->kinds);
    bool is_mixed = left->kinds != right->kinds && (left->kinds | right->kinds) == MAY_BE_NUMBER &&
                    kinds_are_unboxed(left->kinds) && kinds_are_unboxed(right->kinds);

    if (works_on_doubles(kind) && ((left->kinds & MAY_BE_ANY) == MAY_BE_DOUBLE || right->kinds == MAY_BE_DOUBLE))
        plan->op.choice = CHOICE_DOUBLES;
    if (is_mixed && (is_comparison(kind) || works_on_doubles(kind)) && !(is_update && left->kinds == MAY_BE_INT))
        (left->kinds == MAY_BE_INT ? left : right)->is_widened = true;
    if (!result || (seen->results & ~result) || (is_update && (!left->is_in_frame || result != left->kinds)))
        return;
    /* An update of a local is its operation and a store, which keeps it in its C variable. */
    if (is_update)
        plan->op = (PortableOp){kind,
                                .choice = plan->op.choice,
                                .flags = PORTABLE_C,
                                .a = plan->op.b,
                                .b = plan->op.b,
                                .c = plan->op.c,
                                .literals[FIELD_C] = plan->op.literals[FIELD_C]};
    plan->stays_inline = true;
    plan->result = result;
}

/* An increment whose result is not used is an addition. */
static void plan_increment(OpPlan *plan)
{
    const PortableOp *op = &plan->op;

    if (op->kind != R_IncDec || !(op->options & OPTION_DISCARDS) || !plan->inputs[FIELD_B].is_in_frame ||
        plan->inputs[FIELD_B].kinds != MAY_BE_INT)
        return;
    plan->op =
        (PortableOp){R_Add, .flags = PORTABLE_C, .a = op->b, .b = op->b, .literals[FIELD_C] = {op->x, .tag = KIND_INT}};
    plan->inputs[FIELD_C] = (InputPlan){INPUT_LITERAL, .kinds = MAY_BE_INT};
    plan->stays_inline = true;
    plan->result = MAY_BE_INT;
}

/* One test of the tag then stands for those that look for a reference, a hole and a count. */
static void plan_read(OpPlan *plan, const Observation *seen)
{
    if (!op_has_trait(plan->op.kind, READS) || (plan->op.options & (OPTION_QUIET | OPTION_DISCARDS)))
        return;
    if (kinds_are_expectable(seen, seen->results) && seen->results != MAY_BE_REF)
        plan->result = plan->expected = seen->results;
    else if (seen->results == MAY_BE_BOOL)
        plan->result = plan->expected = MAY_BE_BOOL;
}

/* The locals are no inputs, but the kinds that they hold save tests too. The first store may run a destructor. */
static void plan_iteration(OpPlan *plan, const Observation *seen)
{
    if (plan->op.kind != R_IterNext || !kinds_are_expectable(seen, seen->results) || seen->results == MAY_BE_REF)
        return;
    plan->expected = seen->results;
    plan->inputs[FIELD_C].kinds = facts_at(&plan->before_results, plan->op.c);
    if (!(plan->op.options & OPTION_HAS_KEY) || plan->op.c == plan->op.d)
        return;
    plan->expected_key = seen->inputs[FIELD_D] == MAY_BE_INT ? MAY_BE_INT : 0;
    if (!(plan->inputs[FIELD_C].kinds & COUNTED_KINDS))
        plan->inputs[FIELD_D].kinds = facts_at(&plan->before_results, plan->op.d);
}

static void plan_choice(OpPlan *plan, const Observation *seen)
{
    KindMask base = seen->inputs[FIELD_B] ?: plan->inputs[FIELD_B].kinds,
             key = seen->inputs[FIELD_C] ?: plan->inputs[FIELD_C].kinds;
    RegisterOp kind = plan->op.kind;

    if (kind == R_GetElement || kind == R_PeekElement || kind == R_IssetElement || kind == R_PlaceElement ||
        kind == R_SetElement)
        plan->op.choice = base == MAY_BE_STRING ? CHOICE_STRING_OFFSET : key == MAY_BE_STRING ? CHOICE_STRING_KEY : 0;
    if (kind == R_Same && (base | key) != MAY_BE_INT)
        plan->op.choice = CHOICE_NOT_INTS;
}

/* Or has no plain form. */
static bool is_small(const OpPlan *plan)
{
    const PortableOp *op = &plan->op;
    OpForm form = register_op_form(op->kind);

    if (form == FORM_TEST && kinds_are_unboxed(plan->inputs[FIELD_B].kinds))
        return true;
    return op_has_trait(op->kind, IS_SMALL) || (form > FORM_BRANCH && op->kind != R_Return) ||
           (form == FORM_EFFECT && (op->options & OPTION_PROLOGUE));
}

void specialize_op(OpPlan *plan, const Observation *seen, uint32_t least_runs)
{
    plan->is_polymorphic = seen->misses > seen->runs / POLYMORPHIC_SHARE + 1;
    plan_choice(plan, seen);
    plan_arithmetic(plan, seen);
    plan_increment(plan);
    plan->is_plain = seen->heat < least_runs && !plan->stays_inline && !is_small(plan);
    if (plan->is_plain)
        return;
    plan_read(plan, seen);
    plan_iteration(plan, seen);
}
