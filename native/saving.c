#include "native/saving.h"

#include "native/traits.h"

static bool has_unboxed_pair(const OpPlan *plan)
{
    const InputPlan *left = &plan->inputs[FIELD_B], *right = &plan->inputs[FIELD_C];
    return kinds_are_unboxed(left->kinds) && (left->kinds == right->kinds || left->is_widened || right->is_widened);
}

/* See IGNORES_FRAME. Some operations only do for some inputs. */
static bool ignores_frame(const OpPlan *plan)
{
    switch (plan->op.kind) {
    case R_Less:
    case R_LessOrEqual:
    case R_Greater:
    case R_GreaterOrEqual:
    case R_Equal: return has_unboxed_pair(plan);
    case R_Same: return (plan->inputs[FIELD_B].kinds | plan->inputs[FIELD_C].kinds) == MAY_BE_INT;
    case R_SetElement:
        return plan->inputs[FIELD_B].kinds == MAY_BE_ARRAY || kinds_are_unboxed(plan->inputs[FIELD_D].kinds);
    default: return plan->stays_inline || op_has_trait(plan->op.kind, IGNORES_FRAME);
    }
}

static bool may_be_unsaved(const PortableFrame *frame, uint32_t offset)
{
    return offset >=
           (frame->shares_locals ? frame->starts[AREA_STACK] : sizeof(Frame) + frame->parameter_count * sizeof(Value));
}

/* Whether nothing will read the value that the cell has before the Op. */
static bool is_replaced(const OpPlan *plan, int32_t offset)
{
    for (const InputPlan *input = plan->inputs; input < plan->inputs + FIELD_COUNT; input++) {
        if (input->form == INPUT_TEMP && input->offset == offset)
            return true;
    }
    return plan->has_result && !(plan->op.options & OPTION_DISCARDS) && plan->op.a == offset;
}

static bool is_written_in_place(const OpPlan *plan, int32_t offset)
{
    const InputPlan *input = &plan->inputs[FIELD_B];
    return input->is_in_frame && input->offset == offset && field_is_written(plan->op.kind, FIELD_B);
}

void plan_saving(const PortableFrame *frame, const OpPlan *plan, const CellSet *unsaved, SavingPlan *saving)
{
    bool saves_all = !plan->always_exits && (plan->is_plain || !ignores_frame(plan));

    for (size_t cell = 0; cell < MOST_TRACKED_CELLS; cell++) {
        int32_t offset = (int32_t)(cell * sizeof(Value));
        bool changes = plan->after.cells[cell] != plan->before_results.cells[cell] && !is_replaced(plan, offset);

        saving->first.has[cell] = unsaved->has[cell] && (saves_all || changes || is_written_in_place(plan, offset));
        saving->during.has[cell] = unsaved->has[cell] && !saving->first.has[cell];
        saving->after.has[cell] = saving->during.has[cell] && !is_replaced(plan, offset);
    }
    saving->defers_result = plan->has_result && !plan->is_plain && !(plan->op.options & OPTION_DISCARDS) &&
                            kinds_are_unboxed(facts_at(&plan->after, plan->op.a)) &&
                            !(plan->overwritten & COUNTED_KINDS) && may_be_unsaved(frame, (uint32_t)plan->op.a);
    if (saving->defers_result)
        saving->after.has[plan->op.a / sizeof(Value)] = true;
}
