/* runtime/vm/lower/entry.c: lowering a function's prologue, its checks of declared types, and its returns. */
#include "runtime/loader/declarations.h"
#include "runtime/vm/lower/lowering.h"
#include "runtime/vm/register/fallbacks.h"
#include "runtime/vm/register/op_entry.h"
#include "runtime/vm/stack.h"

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

/* `which` is 0 for the return type, or one more than the parameter's position. NULL if no check is needed. */
static Draft *draft_check(Lowering *l, Input input, const Constraint *constraint, KindMask also_admitted,
                          uint32_t which)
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

/* The prologue. Nothing has happened before a check fails, so the frame is then simply entered again. */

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
