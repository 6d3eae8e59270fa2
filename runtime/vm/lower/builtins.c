/* runtime/vm/lower/builtins.c: lowering calls to builtin functions: to an operation of their own, or to a call that
 * needs no look at their declaration. */
#include "model/builtin.h"
#include "runtime/vm/lower/lowering.h"
#include "runtime/vm/native.h"
#include "runtime/vm/register/fallbacks.h"
#include "runtime/vm/register/op_calls.h"
#include "runtime/vm/step/run.h"

enum {
    MOST_QUICK_ARGUMENTS = 5
};

static uint32_t argument_cell(const Lowering *l, uint32_t position)
{
    return current_step(l)->base + (uint32_t)(sizeof(Frame) + position * sizeof(Value));
}

/* R_Steps where there is none. */
static RegisterOp find_intrinsic(const String *name, uint32_t argc)
{
    static const struct {
        char name[18];
        uint8_t argc, op;
    } intrinsics[] = {
        {"strlen", 1, R_StringLength},
        {"substr", 2, R_Substring},
        {"substr", 3, R_Substring},
        {"count", 1, R_Count},
        {"sizeof", 1, R_Count},
        {"ord", 1, R_Ord},
        {"chr", 1, R_Chr},
        {"abs", 1, R_Abs},
        {"sqrt", 1, R_Sqrt},
        {"intdiv", 2, R_Intdiv},
        {"min", 2, R_Min},
        {"max", 2, R_Max},
        {"array_key_exists", 2, R_KeyExists},
    };

    for (size_t i = 0; i < COUNT_OF(intrinsics); i++) {
        if (intrinsics[i].argc == argc && strcmp(intrinsics[i].name, name->data) == 0)
            return intrinsics[i].op;
    }
    return R_Steps;
}

static bool select_argument_count(Lowering *l)
{
    if ((l->function->info->flags & FUNC_PSEUDOMAIN) || (call_frame_flags(l->code, current_step(l)) & FRAME_DYNAMIC))
        return false;

    Draft *count = draft_routine(l, routine_argument_count, cell_input(0));
    absorb_pass_result(l);
    draft_result(l, count);
    return true;
}

bool select_intrinsic(Lowering *l, const Function *builtin, uint32_t argc)
{
    if (!argc)
        return strcmp(builtin->name->data, "func_num_args") == 0 && select_argument_count(l);

    KindMask tested = argc == 1 ? builtin_tested_kinds(builtin->name) : 0;
    RegisterOp kind = find_intrinsic(builtin->name, argc);

    if (!tested && kind == R_Steps)
        return false;
    Input first = stack_input(l, argument_cell(l, 0));
    if (tested) {
        absorb_pass_result(l);
        return select_kind_test(l, first, tested, false);
    }
    Input second = argc >= 2 ? stack_input(l, argument_cell(l, 1)) : cell_input(0);
    Input third = argc == 3 ? stack_input(l, argument_cell(l, 2)) : literal_input(VALUE_NULL);
    Draft *made = draft_with(l, kind, first);
    set_input(made, FIELD_C, second);
    if (kind == R_Substring)
        set_input(made, FIELD_D, third);
    absorb_pass_result(l);
    if (kind == R_KeyExists)
        draft_test(l, made, false);
    else
        draft_result(l, made);
    return true;
}

static bool is_quick_to_call(const Function *builtin, uint32_t argc)
{
    const FuncInfo *info = builtin->info;
    Value unused;

    if (!argc || argc > MOST_QUICK_ARGUMENTS || argc < info->required_count ||
        (argc > info->params.count && !function_is_variadic(info)) ||
        (info->flags & (FUNC_DEPRECATED | FUNC_RETURNS_REF)))
        return false;
    for (uint32_t i = argc; i < info->params.count - function_is_variadic(info); i++) {
        if (!native_find_default(builtin, i, &unused))
            return false;
    }
    return true;
}

static void draft_defaults(Lowering *l, const Function *builtin, uint32_t argc)
{
    const FuncInfo *info = builtin->info;

    for (uint32_t i = argc; i < info->params.count - function_is_variadic(info); i++) {
        Value value;
        native_find_default(builtin, i, &value);
        Op *store = &draft(l, R_Literal)->op;
        store->a = (int32_t)argument_cell(l, i);
        store->c = (int32_t)value.tag;
        store->x.integer = value.integer;
    }
}

Draft *draft_builtin_call(Lowering *l, Function *builtin, uint32_t argc)
{
    const FuncInfo *info = builtin->info;
    uint32_t kinds[2] = {0}, choice = 0;

    if (!is_quick_to_call(builtin, argc) ||
        ((builtin->info->effects & EFFECT_USES_CALLER) && (call_frame_flags(l->code, current_step(l)) & FRAME_DYNAMIC)))
        return NULL;
    for (uint32_t i = 0; i < argc; i++) {
        const ParamInfo *param = function_param_at(info, i);
        uint32_t type = stack_input(l, argument_cell(l, i)).type;
        KindMask admitted = native_parameter_kinds(param);

        kinds[i / ARGUMENTS_PER_FIELD] |= (admitted & (MAY_BE_ANY | MAY_BE_REF))
                                          << i % ARGUMENTS_PER_FIELD * ARGUMENT_KIND_BITS;
        if (type & TYPE_KINDS & ~admitted & ~MAY_BE_UNINIT)
            choice |= ARGUMENT_MAY_NOT_FIT << i * ARGUMENT_BITS;
        /* One that it checks for itself, it may also convert in place. */
        if (type_may_be_counted((InferredType){.bits = type}) || (param->flags & PARAM_UNCHECKED))
            choice |= ARGUMENT_MAY_BE_COUNTED << i * ARGUMENT_BITS;
    }
    draft_defaults(l, builtin, argc);
    Draft *call = draft_with(l, R_CallBuiltin1 + argc - 1, cell_input(current_step(l)->base));
    call->op.x.function = builtin;
    call->op.c = (int32_t)kinds[0];
    call->op.d = (int32_t)kinds[1];
    call->op.choice = argc <= CHOSEN_ARGUMENTS ? (uint8_t)choice : 0;
    return call;
}
