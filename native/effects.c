/* native/effects.c: what is known of the cells once an Op is done. */
#include "native/planning.h"
#include "native/traits.h"
#include "runtime/vm/register/all.h"

static KindMask copied_kinds(const InputPlan *input)
{
    if (input->form == INPUT_TEMP || input->form == INPUT_MOVE)
        return input->kinds;
    return input->kinds & MAY_BE_REF ? MAY_BE_ANY : input->kinds & MAY_BE_ANY;
}

static bool may_be_array(const OpPlan *plan, Field field)
{
    return plan->inputs[field].kinds & (MAY_BE_ARRAY | MAY_BE_REF);
}

static KindMask result_kinds(const OpPlan *plan)
{
    const PortableOp *op = &plan->op;

    switch (op->kind) {
    case R_Literal: return 1U << (op->c & 15);
    case R_Copy: return copied_kinds(&plan->inputs[FIELD_B]);
    case R_AssignAndKeep: return copied_kinds(&plan->inputs[FIELD_C]);
    case R_Dup: return facts_at(&plan->before_results, op->b);
    case R_Add: return MAY_BE_NUMBER | (may_be_array(plan, FIELD_B) && may_be_array(plan, FIELD_C) ? MAY_BE_ARRAY : 0);
    default: break;
    }
    if (register_op_form(op->kind) == FORM_CALL && (op->d & FRAME_KEEPS_REF))
        return MAY_BE_ANY | MAY_BE_REF;
    return op_fixed_result(op->kind) ?: register_op_form(op->kind) == FORM_TEST ? MAY_BE_BOOL : ANY_KINDS;
}

static void assign_fact(Facts *facts, int32_t offset, KindMask kinds)
{
    KindMask old = facts_at(facts, offset);
    facts_set(facts, offset, old == MAY_BE_REF ? old : kinds | (old & MAY_BE_REF));
}

static void forget_moved_items(const PortableCode *code, const PortableOp *op, Facts *facts)
{
    for (const PortableInput *item = &code->items.items[op->first_item];
         item < &code->items.items[op->first_item + op->item_count]; item++) {
        if (item->source == SOURCE_TEMP)
            facts_set(facts, item->offset, facts_at(facts, item->offset) | MAY_BE_UNINIT);
    }
}

/* What an Op writes besides its result and the temporaries that it consumes. */
static void apply_writes(const PortableCode *code, OpPlan *plan)
{
    const PortableOp *op = &plan->op;
    Facts *facts = &plan->after;
    const uint32_t cell_size = sizeof(Value);

    switch (op->kind) {
    case R_AssignAndKeep: facts_set(facts, op->b, copied_kinds(&plan->inputs[FIELD_C])); break;
    case R_Release: facts_set(facts, op->b, MAY_BE_UNINIT); break;
    case R_BindStatic: facts_set(facts, op->b, MAY_BE_REF); break;
    case R_Box:
    case R_PassLocal:
        if (plan->inputs[FIELD_B].is_in_frame)
            facts_set(facts, op->b, MAY_BE_REF | (op->kind == R_Box ? 0 : facts_at(facts, op->b)));
        break;
    case R_NewArray:
    case R_Join:
    case R_NewClosure: forget_moved_items(code, op, facts); break;
    case R_IterNext:
        assign_fact(facts, op->c,
                    facts_at(facts, op->c) |
                        (plan->expected ?: MAY_BE_ANY | (op->options & OPTION_CHECKED ? 0 : MAY_BE_REF)));
        if (op->options & OPTION_HAS_KEY)
            assign_fact(facts, op->d, facts_at(facts, op->d) | (plan->expected_key ?: MAY_BE_ANY));
        break;
    case R_ClearLocals:
        facts_set_range(facts, (uint32_t)op->b,
                        op->choice == CHOICE_MANY_CELLS ? (uint32_t)op->c
                                                        : (uint32_t)op->b + (op->choice + 1) * cell_size,
                        MAY_BE_UNINIT);
        break;
    case R_ClearOmitted:
        for (int32_t offset = sizeof(Frame); offset < (int32_t)sizeof(Frame) + op->b * (int32_t)cell_size;
             offset += cell_size)
            facts_set(facts, offset, facts_at(facts, offset) | MAY_BE_UNINIT);
        break;
    case R_EnterClosure:
        facts_set(facts, 0, ANY_KINDS);
        facts_set(facts, op->b, ANY_KINDS);
        break;
    case R_SetElement:
    case R_Append:
    case R_SetProperty:
    case R_SetOwnProperty:
    case R_SetStatic:
        if (op->options & OPTION_KEEPS)
            facts_set(facts, op->a, ANY_KINDS);
        break;
    default:
        if (!op_has_trait(op->kind, WRITES_KNOWN))
            *facts = facts_unknown();
    }
}

static bool gives_byte(const OpPlan *plan)
{
    switch (plan->op.kind) {
    case R_GetElement: return plan->inputs[FIELD_B].kinds == MAY_BE_STRING && plan->result == MAY_BE_STRING;
    case R_Copy: return plan->inputs[FIELD_B].is_byte;
    default: return plan->op.kind == R_Chr;
    }
}

static bool has_result(const PortableOp *op)
{
    OpForm form = register_op_form(op->kind);
    return form == FORM_VALUE || form == FORM_CALL || op->kind == R_CallSlowly ||
           (form == FORM_TEST && op->variant == VARIANT_PLAIN);
}

void apply_op(const PortableCode *code, OpPlan *plan)
{
    const PortableOp *op = &plan->op;

    plan->after = plan->before_results;
    for (const InputPlan *input = plan->inputs; input < plan->inputs + FIELD_COUNT; input++) {
        if (input->form == INPUT_TEMP || input->form == INPUT_MOVE)
            facts_set(&plan->after, input->offset,
                      input->form == INPUT_TEMP ? ANY_KINDS : input->kinds | MAY_BE_UNINIT);
    }
    apply_writes(code, plan);
    /* Whatever runs user code may change variables that can be reached by name. */
    if (code->frame.shares_locals && !plan->stays_inline && op->kind != R_Heat && op->kind != R_Jump)
        facts_set_range(&plan->after, sizeof(Frame), code->frame.starts[AREA_EXTRAS], ANY_KINDS);

    plan->has_result = has_result(op);
    if (!plan->has_result || (op->options & OPTION_DISCARDS))
        return;
    plan->result = plan->result ?: result_kinds(plan);
    plan->overwritten = op->overwrites ? facts_at(&plan->after, op->a) : MAY_BE_UNINIT;
    if (op->overwrites)
        assign_fact(&plan->after, op->a, plan->result);
    else
        facts_set(&plan->after, op->a, plan->result);
    if (facts_at(&plan->after, op->a) == MAY_BE_STRING && gives_byte(plan) && !plan->is_plain)
        plan->after.bytes[op->a / sizeof(Value)] = true;
    if (code->frame.shares_locals && (plan->overwritten & COUNTED_KINDS))
        facts_set_range(&plan->after, sizeof(Frame), code->frame.starts[AREA_EXTRAS], ANY_KINDS);
}
