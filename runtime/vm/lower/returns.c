/* runtime/vm/lower/returns.c: lowering returns, and the checks of declared types. */
#include "runtime/loader/declarations.h"
#include "runtime/vm/lower/lowering.h"
#include "runtime/vm/register/fallbacks.h"
#include "runtime/vm/register/op_entry.h"

void set_class_test(Draft *test, Class *class)
{
    test->op.x.class = class;
    if (class->interface_id != NO_INDEX) {
        test->op.choice = CHOICE_INTERFACE;
        test->op.c = (int32_t) class->interface_id;
    } else {
        test->op.choice = class->modifiers & MOD_FINAL ? CHOICE_FINAL : CHOICE_ANCESTOR;
        test->op.c = (int32_t) class->depth;
    }
}

/* The declared class that is all a constraint says of objects, or NULL. */
static Class *only_class(const Lowering *l, const Constraint *constraint)
{
    if (constraint->flags || (constraint->kinds & MAY_BE_OBJECT) || constraint->classes.count != 1 ||
        constraint->classes.items[0].count != 1)
        return NULL;
    return class_find(l->vm, string_slice(constraint->classes.items[0].items[0]));
}

Draft *draft_check(Lowering *l, Input input, const Constraint *constraint, KindMask also_admitted, uint32_t which)
{
    KindMask kinds = constraint->kinds | also_admitted;
    Class *class = only_class(l, constraint);

    if (!constraint->spelling || constraint->kinds == MAY_BE_ANY || !(input.type & TYPE_KINDS & ~kinds))
        return NULL;
    if (input.source == SOURCE_TEMP)
        input.source = SOURCE_CELL;
    bool is_by_kind = !constraint->classes.count && !constraint->flags && input.offset;
    Draft *check = draft_with(l, is_by_kind ? R_CheckKinds : R_CheckConstraint, input);
    check->op.c = (int32_t)which;
    check->op.d = (int32_t)kinds;
    if (class) {
        check->kind = R_CheckClass;
        set_class_test(check, class);
    } else if (is_by_kind && kinds && !(kinds & (kinds - 1))) {
        check->kind = R_CheckKind;
        check->op.d = __builtin_ctz(kinds);
    }
    return check;
}

bool select_check_return(Lowering *l)
{
    flush_deferred(l);
    draft_check(l, stack_input(l, current_step(l)->base), &l->function->info->returns, 0, 0);
    return true;
}

bool select_check_parameter(Lowering *l)
{
    const FuncInfo *info = l->function->info;
    uint32_t position = current_immediates(l)[0].index;

    if (position >= info->params.count - function_is_variadic(info))
        return false;
    flush_deferred(l);
    draft_check(l, cell_input(l->code->layout.locals[position]), &info->params.items[position].constraint, 0,
                position + 1);
    return true;
}

static uint32_t skip_assertions(const Lowering *l, uint32_t index)
{
    while (!l->vm->options.checks_types && op_is_assertion(instruction_at(l, index)->op))
        index++;
    return index;
}

/* The frame is about to release the local anyway. */
static Input moved_if_local(const Lowering *l, Input input)
{
    bool is_local = input.source == SOURCE_CELL && input.offset &&
                    (uint32_t)input.offset < l->code->layout.starts[AREA_COUNTED + 1];

    if (is_local && input_proof(input) == PROOF_VALUE)
        input.source = SOURCE_TEMP;
    return input;
}

/* Leaves the reference on the stack if the caller wants it, and otherwise its value. */
static Input draft_returned_reference(Lowering *l)
{
    Input result = {.source = SOURCE_TEMP, .offset = (int32_t)current_step(l)->base, .type = TYPE_KINDS};

    flush_deferred(l);
    draft_routine(l, routine_returned_reference, result)->op.a = result.offset;
    return result;
}

/* Narrows the cells that the Op releases to those around the locals that may be counted at its step. */
static void trim_released(const Lowering *l, Op *exit, uint32_t uncounted)
{
    const LocalList *locals = &l->code->body->locals;
    bool is_closure = l->function->info->flags & FUNC_CLOSURE;
    int32_t first = is_closure ? (int32_t)code_closure_offset(l->code) : exit->c, end = is_closure ? exit->c : 0;

    for (uint32_t local = 0; local < locals->count; local++, uncounted >>= 1) {
        int32_t cell = (int32_t)l->code->layout.locals[local];
        bool is_moved = op_source(exit, FIELD_B) == SOURCE_TEMP && cell == exit->b;
        if (!(uncounted & 1) && !is_moved && type_may_be_counted(locals->items[local].type)) {
            first = MIN(first, cell);
            end = MAX(end, cell + (int32_t)sizeof(Value));
        }
    }
    exit->a = first;
    exit->c = MAX(first, end);
}

/* `index` is the current step, or the target of the current Jump. */
bool select_return(Lowering *l, uint32_t index)
{
    const FrameLayout *layout = &l->code->layout;
    const FuncInfo *info = l->function->info;
    uint32_t first = skip_assertions(l, index);
    bool checks = instruction_at(l, first)->op == OP_CheckReturn;
    uint32_t last = checks ? skip_assertions(l, first + 1) : first;
    bool by_ref = info->flags & FUNC_RETURNS_REF;

    if (instruction_at(l, last)->op != OP_Return || (by_ref && last != l->index))
        return false;

    Input input = by_ref ? draft_returned_reference(l) : stack_input(l, l->code->steps[last].base);
    l->deferred_count = 0;
    if (checks)
        draft_check(l, input, &info->returns, 0, 0);
    Draft *exit = draft_with(l, R_Return, moved_if_local(l, input));
    exit->op.a = (int32_t)layout->first_counted;
    exit->op.c = (int32_t)layout->starts[AREA_COUNTED + 1];
    const Instruction *uncounted = assertion_before(l, last, OP_AssertUncounted, NO_INDEX);
    if (uncounted || (op_source(&exit->op, FIELD_B) == SOURCE_TEMP && exit->op.b < exit->op.c))
        trim_released(l, &exit->op, uncounted ? uncounted->imm[0].index : 0);
    exit->op.choice = (uint8_t)MIN((exit->op.c - exit->op.a) / (int32_t)sizeof(Value), CHOICE_MANY_CELLS);
    /* A closure's function only borrows its `self`, unless it is a generator. */
    if ((!(info->flags & FUNC_CLOSURE) || (info->flags & FUNC_GENERATOR)) && (l->scope || !function_is_named(info)))
        exit->op.options = OPTION_HAS_SELF;
    while (index == l->index && l->next <= last && !l->code->steps[l->next].is_label)
        l->next++;
    return true;
}
