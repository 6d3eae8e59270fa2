/* runtime/vm/lower/calls.c: lowering calls, from the push to the callee's prologue and its return. */
#include "runtime/loader/declarations.h"
#include "runtime/vm/arguments.h"
#include "runtime/vm/lower/lowering.h"
#include "runtime/vm/register/op_calls.h"
#include "runtime/vm/stack.h"
#include "runtime/vm/step/run.h"

enum {
    /* After this many callees that took references unexpectedly, a function assumes nothing of the rest. */
    MOST_SURPRISES = 8
};

/* The Call that ends the call which the current step begins, if it passes only positional arguments; or NULL. */
static const Instruction *plain_call_of_push(const Lowering *l)
{
    const Body *body = l->code->body;
    uint32_t fpi = l->index + 1 < body->code.count ? body->states[l->index + 1].fpi : NO_INDEX;

    if (fpi == NO_INDEX || body->fpi.items[fpi].push != l->index || body->fpi.items[fpi].call == NO_INDEX)
        return NULL;
    const Instruction *call = instruction_at(l, body->fpi.items[fpi].call);
    return call->op == OP_Call && !call->imm[2].keys && !(call->imm[1].index & CALL_SPREADS) ? call : NULL;
}

static void bind(CallSite *site, Binding binding, Function *function, Value self)
{
    site->binding = binding;
    site->function = function;
    site->self = self;
}

/* Binds a call on $this or `static` to a method of the scope, or to its place in the vtable. */
static void bind_overridable(const Lowering *l, CallSite *site, Function *method)
{
    const Instruction *call = plain_call_of_push(l);

    /* An overrider passes the same arguments by reference, but may add parameters; a constructor may do anything. */
    if ((method->modifiers & (MOD_PRIVATE | MOD_FINAL)) || (l->scope->modifiers & MOD_FINAL))
        bind(site, BINDING_OWN, method, VALUE_UNINIT);
    else if (call && call->imm[0].index <= method->info->params.count && method->slot != NO_INDEX &&
             method != l->scope->magic[MAGIC_CONSTRUCT])
        bind(site, BINDING_VIRTUAL, method, VALUE_UNINIT);
}

static Function *callable_method(const Lowering *l, const Class *class, Operand name)
{
    Function *method = class && operand_is_literal(name, MAY_BE_STRING)
                           ? class_find_method(class, string_slice(name.literal->string))
                           : NULL;
    return method && class->kind != CLASS_TRAIT && method_is_plainly_callable(method, l->scope) ? method : NULL;
}

static void bind_static(const Lowering *l, CallSite *site, const Immediate *imm)
{
    OperandKind keyword = operand_kind(imm[0].operand);
    Class *class = keyword == OPERAND_STATIC && l->has_self ? l->scope : known_class_operand(l, imm[0].operand);
    Function *method = callable_method(l, class, imm[1].operand);

    if (!method)
        return;
    bool is_static = method->modifiers & MOD_STATIC;
    if (keyword == OPERAND_STATIC) {
        if (is_static && !(method->modifiers & (MOD_PRIVATE | MOD_ABSTRACT)))
            bind_overridable(l, site, method);
    } else if (method->modifiers & MOD_ABSTRACT) {
        return;
    } else if (is_static && keyword == OPERAND_LITERAL) {
        bind(site, BINDING_FIXED, method, value_class(class));
    } else if (is_static ? l->has_self : l->has_this && class_is_a(l->scope, class)) {
        bind(site, BINDING_OWN, method, VALUE_UNINIT);
    }
}

static void try_to_bind(const Lowering *l, CallSite *site, Opcode op)
{
    const Immediate *imm = current_immediates(l);

    if (op == OP_PushFunction) {
        /* The second name is used only if the first is still undeclared when the site first runs. */
        Function *function = site->function
                                 ? site->function
                                 : function_find(l->vm, string_slice(imm[0].string), l->function->is_builtin);
        if (function)
            bind(site, BINDING_FIXED, function, VALUE_UNINIT);
    } else if (op == OP_PushStatic) {
        bind_static(l, site, imm);
    } else if (op == OP_PushMethod && l->has_this && operand_kind(imm[0].operand) == OPERAND_THIS) {
        Function *method = callable_method(l, l->scope, imm[1].operand);
        if (method && !((method->modifiers & MOD_STATIC) && (method->modifiers & MOD_ABSTRACT)))
            bind_overridable(l, site, method);
    }
}

static Draft *draft_push(Lowering *l, RegisterOp kind, Input b)
{
    const CallSite *site = current_step(l)->site;
    Draft *push = draft_with(l, kind, b);

    push->op.a = (int32_t)site->offset;
    push->op.options = site->is_cautious ? OPTION_CAUTIOUS : 0;
    return push;
}

static bool select_new(Lowering *l, Operand operand)
{
    Class *class = known_class_operand(l, operand);

    if (operand_kind(operand) == OPERAND_STATIC)
        return draft_push(l, R_PushNewStatic, cell_input(0));
    if (!class || !class->is_plain)
        return false;

    Function *constructor = class->magic[MAGIC_CONSTRUCT];
    const Instruction *next = upcoming(l);
    if (constructor && !method_is_plainly_callable(constructor, l->scope))
        return false;
    if (!constructor && next && next->op == OP_Call && instruction_at(l, l->next + 1)->op == OP_Pop &&
        next == instruction_at(l, l->next) && !l->code->steps[l->next + 1].is_label) {
        Draft *made = draft(l, R_New);
        made->op.x.class = class;
        l->next += 2;
        draft_result(l, made);
        return true;
    }
    current_step(l)->site->is_cautious |= constructor && constructor->takes_refs;
    Draft *push = draft_push(l, R_PushNew, cell_input(0));
    push->op.x.class = class;
    push->op.method = constructor ? constructor : empty_constructor(l->vm);
    return true;
}

bool select_push(Lowering *l, Opcode op)
{
    const Immediate *imm = current_immediates(l);
    CallSite *site = current_step(l)->site;

    if (site->binding == BINDING_NONE)
        try_to_bind(l, site, op);
    if (site->binding != BINDING_NONE)
        return true;

    site->is_cautious |= l->code->surprises > MOST_SURPRISES;
    if (op == OP_PushMethod && operand_is_literal(imm[1].operand, MAY_BE_STRING))
        return draft_push(l, R_PushMethod, operand_input(l, imm[0].operand));
    if (op == OP_PushCallable)
        return draft_push(l, R_PushClosure, operand_input(l, imm[0].operand));
    return op == OP_PushNew && select_new(l, imm[0].operand);
}

typedef enum Passing {
    PASSING_BY_VALUE,
    PASSING_BY_REF,
    PASSING_UNKNOWN
} Passing;

static Passing passing_at(const Lowering *l, uint32_t index)
{
    const CallSite *site = l->code->steps[index].site;
    const Immediate *imm = instruction_at(l, index)->imm;

    if (site->binding == BINDING_NONE)
        return site->is_cautious ? PASSING_UNKNOWN : PASSING_BY_VALUE;
    const ParamInfo *param = argument_parameter(site->function, imm[0].index, imm[1].string);
    return param && (param->flags & PARAM_BY_REF) ? PASSING_BY_REF : PASSING_BY_VALUE;
}

static bool select_pass_by_value(Lowering *l, Opcode op)
{
    const Immediate *imm = current_immediates(l);

    if (op == OP_PassPath)
        return select_read(l, OP_Get, imm[2].path);
    if (op == OP_PassResult || operand_kind(imm[2].operand) == OPERAND_MOVE)
        return false;
    if (operand_kind(imm[2].operand) != OPERAND_STACK)
        defer(l, operand_input(l, imm[2].operand));
    return true;
}

/* The guard has to be in one group with the copy that it guards. */
static bool select_cautious_pass(Lowering *l, Opcode op)
{
    const Immediate *imm = current_immediates(l);

    if (op != OP_Pass || imm[1].string)
        return false;
    flush_deferred(l);
    draft_with(l, R_ExpectByValue, cell_input(current_step(l)->site->offset))->op.c = (int32_t)imm[0].index;
    if (operand_kind(imm[2].operand) != OPERAND_STACK)
        draft_result(l, draft_with(l, R_Copy, operand_input(l, imm[2].operand)));
    return true;
}

bool select_pass(Lowering *l, Opcode op)
{
    const Immediate *imm = current_immediates(l);
    Passing passing = passing_at(l, l->index);

    if (passing == PASSING_BY_VALUE)
        return select_pass_by_value(l, op);
    if (passing == PASSING_UNKNOWN)
        return select_cautious_pass(l, op);
    if (op == OP_PassPath)
        return select_write(l, OP_Box, imm[2].path);
    if (op != OP_Pass || operand_kind(imm[2].operand) != OPERAND_LOCAL)
        return false;
    draft_with(l, R_Box, operand_input(l, imm[2].operand))->op.a = (int32_t)current_step(l)->base;
    return true;
}

/* Where the result is only passed on by value, no reference needs keeping. True if that was so. */
static bool absorb_pass_result(Lowering *l)
{
    const Instruction *next = upcoming(l);

    if (!next || next->op != OP_PassResult ||
        passing_at(l, (uint32_t)(next - instruction_at(l, 0))) != PASSING_BY_VALUE)
        return false;
    absorb_upcoming(l);
    return true;
}

typedef struct Intrinsic {
    char name[18];
    uint8_t argc, op;
    KindMask kinds;
} Intrinsic;

static const Intrinsic *find_intrinsic(const Function *function, uint32_t argc)
{
    static const Intrinsic intrinsics[] = {
        {"strlen", 1, R_StringLength, 0},
        {"count", 1, R_Count, 0},
        {"sizeof", 1, R_Count, 0},
        {"ord", 1, R_Ord, 0},
        {"chr", 1, R_Chr, 0},
        {"abs", 1, R_Abs, 0},
        {"sqrt", 1, R_Sqrt, 0},
        {"intdiv", 2, R_Intdiv, 0},
        {"min", 2, R_Min, 0},
        {"max", 2, R_Max, 0},
        {"array_key_exists", 2, R_KeyExists, 0},
        {"is_null", 1, R_IsKind, MAY_BE_NULL},
        {"is_bool", 1, R_IsKind, MAY_BE_BOOL},
        {"is_int", 1, R_IsKind, MAY_BE_INT},
        {"is_float", 1, R_IsKind, MAY_BE_DOUBLE},
        {"is_string", 1, R_IsKind, MAY_BE_STRING},
        {"is_array", 1, R_IsKind, MAY_BE_ARRAY},
        {"is_object", 1, R_IsKind, MAY_BE_OBJECT},
        {"is_scalar", 1, R_IsKind, MAY_BE_BOOL | MAY_BE_NUMBER | MAY_BE_STRING},
    };

    if (!function->is_builtin || function->scope)
        return NULL;
    for (const Intrinsic *each = intrinsics; each < intrinsics + COUNT_OF(intrinsics); each++) {
        if (each->argc == argc && strcmp(each->name, function->name->data) == 0)
            return each;
    }
    return NULL;
}

static void select_intrinsic(Lowering *l, const Intrinsic *intrinsic)
{
    uint32_t first = current_step(l)->base + (uint32_t)sizeof(Frame);
    Draft *made = draft_with(l, intrinsic->op, stack_input(l, first));

    if (intrinsic->argc == 2)
        set_input(made, FIELD_C, stack_input(l, first + sizeof(Value)));
    else
        made->op.c = (int32_t)intrinsic->kinds;
    absorb_pass_result(l);
    if (intrinsic->op == R_IsKind || intrinsic->op == R_KeyExists)
        draft_test(l, made, false);
    else
        draft_result(l, made);
}

static bool arguments_are_checked(const Lowering *l, const CallSite *site, uint32_t argc)
{
    const FuncInfo *info = site->function->info;

    if (site->binding == BINDING_VIRTUAL || argc > info->params.count)
        return false;
    for (uint32_t i = 0; i < argc; i++) {
        const Constraint *constraint = &info->params.items[i].constraint;
        Input input = stack_input(l, site->offset + (uint32_t)(sizeof(Frame) + i * sizeof(Value)));
        KindMask kinds = input.source == SOURCE_LITERAL
                             ? 1U << value_kind(input.literal)
                             : type_kinds(asserted_type(l, l->index, OP_AssertStack, argc - 1 - i));
        if (constraint->spelling && (kinds & ~constraint->kinds))
            return false;
    }
    return true;
}

static RegisterOp call_op(const CallSite *site)
{
    switch (site->binding) {
    case BINDING_NONE: return R_Call;
    case BINDING_OWN: return R_CallOwn;
    case BINDING_VIRTUAL: return R_CallVirtual;
    default: return site->self.tag == KIND_UNINIT ? R_CallFunction : R_CallFixed;
    }
}

bool select_call(Lowering *l)
{
    const Immediate *imm = current_immediates(l);
    const CallSite *site = current_step(l)->site;
    bool is_bound = site->binding != BINDING_NONE;
    RegisterOp kind = imm[2].keys || (imm[1].index & CALL_SPREADS) ? R_CallSlowly : call_op(site);
    const Intrinsic *intrinsic = kind == R_CallFunction ? find_intrinsic(site->function, imm[0].index) : NULL;

    if (intrinsic) {
        select_intrinsic(l, intrinsic);
        return true;
    }
    bool is_checked = is_bound && arguments_are_checked(l, site, imm[0].index);
    flush_deferred(l);

    Draft *call = draft_with(l, kind, cell_input(site->offset));
    call->op.c = (int32_t)imm[0].index;
    call->op.d = (int32_t)call_frame_flags(l->code, current_step(l));
    call->op.options = is_checked ? OPTION_CHECKED : 0;
    if (kind == R_CallFunction)
        call->op.x.function = site->function;
    else
        call->op.x.site = site;
    if (absorb_pass_result(l))
        call->op.d &= ~FRAME_KEEPS_REF;
    if (absorb_pop(l)) {
        call->op.options |= OPTION_DISCARDS;
        return true;
    }
    if (kind == R_CallFunction && site->function->native && !(site->function->info->flags & FUNC_NO_DISCARD))
        call->kind = R_CallNative;
    draft_result(l, call);
    return true;
}

static KindMask admitted_kinds(const Constraint *constraint)
{
    return constraint->spelling ? constraint->kinds : MAY_BE_ANY;
}

static uint32_t skip_assertions(const Lowering *l, uint32_t index)
{
    while (!l->vm->options.checks_types && op_is_assertion(instruction_at(l, index)->op))
        index++;
    return index;
}

/* `index` is the current step, or the target of the current Jump. */
bool select_return(Lowering *l, uint32_t index)
{
    uint32_t first = skip_assertions(l, index);
    bool checks = instruction_at(l, first)->op == OP_CheckReturn;
    uint32_t last = checks ? skip_assertions(l, first + 1) : first;

    if (instruction_at(l, last)->op != OP_Return || (l->function->info->flags & FUNC_RETURNS_REF))
        return false;

    Input input = stack_input(l, l->code->steps[last].base);
    l->deferred_count = 0;
    Draft *exit = draft_with(l, R_Return, input);
    exit->op.a = (int32_t)l->code->layout.first_counted;
    exit->op.c = (int32_t)l->code->layout.starts[AREA_COUNTED + 1];
    exit->op.d = (int32_t)(checks ? admitted_kinds(&l->function->info->returns) : MAY_BE_ANY);
    while (index == l->index && l->next <= last && !l->code->steps[l->next].is_label)
        l->next++;
    return true;
}

bool select_check_return(Lowering *l)
{
    flush_deferred(l);
    draft_with(l, R_CheckValue, cell_input(current_step(l)->base))->op.d =
        (int32_t)admitted_kinds(&l->function->info->returns);
    return true;
}

/* What a parameter's cell may hold at a direct entry. */
static KindMask entry_kinds(const FuncInfo *info, uint32_t position)
{
    if (position >= info->params.count || !info->params.items[position].constraint.spelling)
        return UINT32_MAX;
    return info->params.items[position].constraint.kinds | (position >= info->required_count ? MAY_BE_UNINIT : 0);
}

static bool needs_own_check(const FuncInfo *info, uint32_t position)
{
    const ParamInfo *param = position < info->params.count ? &info->params.items[position] : NULL;
    return param && param->constraint.spelling &&
           (param->constraint.classes.count || param->constraint.flags || (param->flags & PARAM_BY_REF));
}

static void select_parameter_checks(Lowering *l, const FuncInfo *info)
{
    for (uint32_t position = 0; position < info->params.count; position++) {
        if (needs_own_check(info, position))
            draft_with(l, R_CheckParameter, cell_input(position))->op.d = (int32_t)entry_kinds(info, position);
    }
    for (uint32_t position = 0; position < info->params.count; position++) {
        if (needs_own_check(info, position) || (entry_kinds(info, position) & MAY_BE_ANY) == MAY_BE_ANY)
            continue;
        Op *check = &draft(l, R_CheckKinds)->op;
        int32_t *masks[] = {&check->b, &check->c, &check->d};
        check->a = (int32_t)l->code->layout.locals[position];
        for (uint32_t i = 0; i < COUNT_OF(masks); i++)
            *masks[i] = needs_own_check(info, position + i) ? -1 : (int32_t)entry_kinds(info, position + i);
        position += COUNT_OF(masks) - 1;
    }
}

static void select_default_dispatch(Lowering *l, uint32_t param_count)
{
    Array *entries = array_new(l->vm->cx, param_count + 1);

    for (uint32_t argc = 0; argc <= param_count; argc++) {
        uint32_t entry = argc < param_count ? l->code->body->default_entries.items[argc] : NO_INDEX;
        array_append_take(l->vm->cx, entries, value_int(entry == NO_INDEX ? 0 : entry));
    }
    draft(l, R_EnterDefaults)->op.x.table = entries;
}

uint32_t select_prologue(Lowering *l)
{
    Function *function = l->function;
    const FuncInfo *info = function->info;
    const FrameLayout *layout = &l->code->layout;
    uint32_t count = info->params.count;

    if (function_is_variadic(info) || (info->flags & (FUNC_DEPRECATED | FUNC_NO_DISCARD)) ||
        layout->starts[AREA_COUNT] > STACK_SLACK / 2 || info->required_count > count)
        return 0;
    function->direct_min =
        MAX(info->required_count, MAX(count, (uint32_t)CELLS_CLEARED_BY_CALL) - CELLS_CLEARED_BY_CALL);
    function->direct_span = count - function->direct_min + 1;

    select_parameter_checks(l, info);
    uint32_t check_count = l->drafts.count;
    if (layout->starts[AREA_INTS] > sizeof(Frame) + (function->direct_min + CELLS_CLEARED_BY_CALL) * sizeof(Value))
        draft_with(l, R_ClearLocals, cell_input(layout->starts[AREA_INTS]));
    if (info->flags & FUNC_CLOSURE)
        draft(l, R_EnterClosure);
    if (function->direct_min < count)
        select_default_dispatch(l, count);
    return check_count;
}
