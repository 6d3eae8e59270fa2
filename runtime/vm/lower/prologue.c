/* runtime/vm/lower/prologue.c: the Ops that take a frame from its arguments to its first instruction.
 *
 * Nothing has happened before a check fails, so the frame is then simply entered again, in full.
 */
#include "runtime/vm/lower/lowering.h"
#include "runtime/vm/register/op_entry.h"
#include "runtime/vm/stack.h"

static void select_parameter_checks(Lowering *l, const FuncInfo *info, uint32_t fixed_count)
{
    for (uint32_t position = 0; position < fixed_count; position++) {
        Draft *check =
            draft_check(l, cell_input(l->code->layout.locals[position]), &info->params.items[position].constraint,
                        position >= info->required_count ? MAY_BE_UNINIT : 0, position + 1);
        if (check)
            check->op.options = OPTION_PROLOGUE;
    }
}

typedef struct LocalWatch {
    uint32_t local;
    Opcode op;
    int changes; /* the mentions of it, less those that only read */
} LocalWatch;

static void count_mention(void *context, uint32_t *local) // NOLINT(readability-non-const-parameter): a LocalVisitor
{
    LocalWatch *watch = context;
    watch->changes += *local == watch->local;
}

static void discount_read(void *context, Operand *operand,
                          ImmediateKind role) // NOLINT(readability-non-const-parameter)
{
    LocalWatch *watch = context;
    bool may_write = watch->op == OP_Pass || (role == IMM_PATH && (op_info[watch->op].flags & OP_WRITES_PATH));

    watch->changes -= !may_write && operand_kind(*operand) == OPERAND_LOCAL && operand_local(*operand) == watch->local;
}

static bool may_change_local(const Lowering *l, uint32_t local)
{
    LocalWatch watch = {.local = local};

    VEC_EACH (instruction, l->code->body->code) {
        if (op_is_assertion(instruction->op))
            continue;
        watch.op = instruction->op;
        instruction_visit_locals(instruction, count_mention, &watch);
        instruction_visit_operands(instruction, discount_read, &watch);
    }
    return watch.changes || (l->function->info->flags & FUNC_VARIABLES_BY_NAME);
}

static void select_gathering(Lowering *l, const FuncInfo *info, uint32_t position)
{
    const Constraint *constraint = &info->params.items[position].constraint;
    Op *gather = &draft(l, R_GatherRest)->op;

    gather->c = (int32_t)position + 1;
    gather->d = (int32_t)(constraint->spelling && constraint->kinds != MAY_BE_ANY ? constraint->kinds
                                                                                  : MAY_BE_ANY | MAY_BE_REF);
    gather->options = OPTION_PROLOGUE | (may_change_local(l, position) ? OPTION_KEEPS : 0);
}

static void select_clearing(Lowering *l, uint32_t start, uint32_t end)
{
    const uint32_t most_at_once = CHOICE_MANY_CELLS * sizeof(Value);
    bool loops = end - start > 4 * most_at_once;

    for (; start < end; start = loops ? end : start + most_at_once) {
        Draft *clear = draft_with(l, R_ClearLocals, cell_input(start));
        clear->op.c = (int32_t)end;
        clear->op.choice = loops ? CHOICE_MANY_CELLS : (uint8_t)(MIN(end - start, most_at_once) / sizeof(Value) - 1);
    }
}

static void select_captures(Lowering *l, const FuncInfo *info)
{
    for (uint32_t i = 0; i < info->captures.count; i++)
        draft_with(l, R_Capture, cell_input(offsetof(Object, slots) + i * sizeof(Value)))->op.a =
            (int32_t)l->code->layout.locals[info->captures.items[i].local];
    draft_with(l, R_EnterClosure, cell_input(code_closure_offset(l->code)));
}

static void select_default_dispatch(Lowering *l, const FuncInfo *info, uint32_t fixed_count)
{
    for (uint32_t argc = info->required_count; argc < fixed_count; argc++) {
        uint32_t entry = l->code->body->default_entries.items[argc];
        if (entry == NO_INDEX)
            continue;
        Draft *test = draft_with(l, R_HasArguments, cell_input(argc));
        test->variant = VARIANT_IF;
        test->target = entry;
    }
}

uint32_t select_prologue(Lowering *l)
{
    Function *function = l->function;
    const FuncInfo *info = function->info;
    const FrameLayout *layout = &l->code->layout;
    uint32_t fixed_count = info->params.count - function_is_variadic(info);

    if ((info->flags & (FUNC_DEPRECATED | FUNC_NO_DISCARD)) || layout->starts[AREA_COUNT] > STACK_SLACK / 2 ||
        info->required_count > fixed_count)
        return 0;
    function->direct_min = info->required_count;
    function->direct_span = function_is_variadic(info) ? VARIADIC_SPAN : fixed_count - info->required_count + 1;

    if (info->required_count < fixed_count)
        draft_with(l, R_ClearOmitted, cell_input(fixed_count));
    select_parameter_checks(l, info, fixed_count);
    uint32_t check_count = l->drafts.count;
    if (function_is_variadic(info))
        select_gathering(l, info, fixed_count);
    select_clearing(l, layout->starts[AREA_COUNTED], layout->starts[AREA_INTS]);
    if (info->flags & FUNC_CLOSURE)
        select_captures(l, info);
    select_default_dispatch(l, info, fixed_count);
    return check_count;
}
