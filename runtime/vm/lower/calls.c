/* runtime/vm/lower/calls.c: lowering calls, from the push to the call. */
#include "runtime/loader/declarations.h"
#include "runtime/vm/arguments.h"
#include "runtime/vm/compiled/install.h"
#include "runtime/vm/lower/lower.h"
#include "runtime/vm/lower/lowering.h"
#include "runtime/vm/register/call_fallbacks.h"
#include "runtime/vm/register/op_calls.h"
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

static bool draft_new_routine(Lowering *l, Routine *routine, Input class, StaticCall call)
{
    Op *push = &draft_routine(l, routine, class)->op;

    call.record = current_step(l)->site->offset;
    push->a = (int32_t)(call.record - sizeof(Value));
    push->y.static_call = arena_copy(l->code->arena, &call, sizeof call);
    return true;
}

static bool select_native_new(Lowering *l, const Class *class)
{
    Function *constructor = class->native ? plain_constructor(l->vm, class, l->scope) : NULL;

    return constructor &&
           draft_new_routine(l, routine_push_new, cell_input(0), (StaticCall){.class = class, .method = constructor});
}

static void set_new_class(Draft *made, Class *class)
{
    made->op.x.class = class;
    made->op.b = (int32_t) class->slot_count;
    for (uint32_t i = 0; i < class->slot_count; i++) {
        if (value_is_counted(class->defaults[i]))
            made->op.choice = CHOICE_COUNTED_DEFAULTS;
    }
}

static bool select_new(Lowering *l, Operand operand)
{
    Class *class = known_class_operand(l, operand);

    if (operand_kind(operand) == OPERAND_STATIC)
        return draft_push(l, R_PushNewStatic, cell_input(0));
    if (operand_kind(operand) != OPERAND_LITERAL && operand_kind(operand) < OPERAND_THIS)
        return draft_new_routine(l, routine_push_new_of, operand_input(l, operand), (StaticCall){0});
    if (!class || !class->is_plain)
        return class && select_native_new(l, class);

    Function *constructor = class->magic[MAGIC_CONSTRUCT];
    const Instruction *next = upcoming(l);
    if (constructor && !method_is_plainly_callable(constructor, l->scope))
        return false;
    if (!constructor && next && next->op == OP_Call && instruction_at(l, l->next + 1)->op == OP_Pop &&
        next == instruction_at(l, l->next) && !l->code->steps[l->next + 1].is_label) {
        Draft *made = draft(l, R_New);
        set_new_class(made, class);
        l->next += 2;
        draft_result(l, made);
        return true;
    }
    current_step(l)->site->is_cautious |= constructor && constructor->takes_refs;
    Draft *push = draft_push(l, R_PushNew, cell_input(0));
    set_new_class(push, class);
    push->op.y.function = constructor ? constructor : empty_constructor(l->vm);
    return true;
}

bool site_calls_getters(const CallSite *site)
{
    return !site->calls_more_than_getters &&
           getter_slot(site->binding == BINDING_NONE ? site->latest_method : site->function);
}

/* For a static call that no later lowering will bind. */
static bool select_static_push(Lowering *l, Operand class, Operand name)
{
    OperandKind kind = operand_kind(class);
    const Class *known = known_class_operand(l, class);

    if (!operand_is_literal(name, MAY_BE_STRING) || kind == OPERAND_THIS || kind == OPERAND_PARENT)
        return false;
    if (kind == OPERAND_LITERAL &&
        (!known || !known->magic[MAGIC_CALL_STATIC] || class_find_method(known, string_slice(name.literal->string))))
        return false;

    StaticCall *call = ARENA_NEW(l->code->arena, StaticCall);
    *call = (StaticCall){.name = name.literal->string, .record = current_step(l)->site->offset, .class_kind = kind};
    Op *push = &draft_push(l, R_Routine, kind >= OPERAND_SELF ? cell_input(0) : operand_input(l, class))->op;
    push->a = (int32_t)scratch_cell(l);
    push->x.routine = routine_push_static;
    push->y.static_call = call;
    return true;
}

/* Inlines the call of a method that only returns a property. Anything unusual gives up, and makes the real call. */
static bool select_getter(Lowering *l, const CallSite *site)
{
    const Instruction *call = upcoming(l);
    int32_t slot = getter_slot(site->function);
    bool is_hinted = l->hints && (l->hints[l->index] & HINT_GETTER) && (slot || site->binding != BINDING_OWN);

    if (!(l->hints ? is_hinted : site_calls_getters(site)) || !call || call->op != OP_Call || call->imm[0].index)
        return false;
    Draft *get = site->binding == BINDING_OWN
                     ? draft_with(l, R_Copy, (Input){.source = SOURCE_THIS, .offset = slot, .type = MAY_BE_ANY})
                     : draft_with(l, R_CallGetter, operand_input(l, current_immediates(l)[0].operand));
    absorb_upcoming(l);
    note_result_type(l, l->next - 1, TYPE_KINDS);
    absorb_pass_result(l);
    draft_result(l, get);
    return true;
}

static bool draft_site(Lowering *l, Opcode op)
{
    const Immediate *imm = current_immediates(l);
    CallSite *site = current_step(l)->site;

    /* Installed code goes on after a slow push, and so has to find the site as it knows it. */
    if (site->binding == BINDING_NONE && !code_is_compiled(l->code))
        try_to_bind(l, site, op);
    if ((op == OP_PushMethod && select_getter(l, site)) || site->binding != BINDING_NONE)
        return true;

    site->is_cautious |= l->code->surprises > MOST_SURPRISES || (l->hints && (l->hints[l->index] & HINT_CAUTIOUS));
    if (op == OP_PushMethod && operand_is_literal(imm[1].operand, MAY_BE_STRING))
        return draft_push(l, R_PushMethod, operand_input(l, imm[0].operand));
    if (op == OP_PushMethod && !current_step(l)->has_moves) {
        Input receiver = operand_input(l, imm[0].operand), name = operand_input(l, imm[1].operand);
        set_input(draft_push(l, R_PushNamedMethod, receiver), FIELD_C, name);
        return true;
    }
    if (op == OP_PushCallable)
        return draft_push(l, R_PushClosure, operand_input(l, imm[0].operand));
    if (op == OP_PushStatic)
        return select_static_push(l, imm[0].operand, imm[1].operand);
    return op == OP_PushNew && select_new(l, imm[0].operand);
}

bool select_push(Lowering *l, Opcode op)
{
    const CallSite *site = current_step(l)->site;
    const CallSite before = *site;
    bool is_selected = draft_site(l, op);

    l->has_changed_sites |= site->binding != before.binding || site->is_cautious != before.is_cautious;
    if (site->is_cautious != before.is_cautious)
        compiled_uninstall(l->function);
    return is_selected;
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
    if (op == OP_PassResult) {
        Input result = stack_input(l, current_step(l)->base);
        l->result_type = input_read_type(result);
        if (!l->deferred_count && (result.type & MAY_BE_REF))
            draft_with(l, R_ExpectByValue, cell_input(current_step(l)->base))->op.options = OPTION_CHECKED;
        return true;
    }
    if (operand_kind(imm[2].operand) == OPERAND_MOVE)
        return false;
    if (operand_kind(imm[2].operand) != OPERAND_STACK)
        defer(l, operand_input(l, imm[2].operand));
    return true;
}

static Draft *draft_on_argument(Lowering *l, RegisterOp kind, Input b)
{
    Draft *made = draft_with(l, kind, b);

    made->op.c = (int32_t)current_step(l)->site->offset;
    made->op.d = (int32_t)current_immediates(l)[0].index;
    return made;
}

/* The guard has to be in one group with the read that it guards. */
static bool select_cautious_pass(Lowering *l, Opcode op)
{
    const Immediate *imm = current_immediates(l);

    if (imm[1].string)
        return false;
    flush_deferred(l);
    if (op == OP_Pass && operand_kind(imm[2].operand) == OPERAND_LOCAL) {
        draft_result(
            l, draft_on_argument(l, R_PassLocal, cell_input(l->code->layout.locals[operand_local(imm[2].operand)])));
        return true;
    }
    draft_on_argument(l, R_ExpectByValue, cell_input(op == OP_PassResult ? current_step(l)->base : 0));
    if (op == OP_Pass && operand_kind(imm[2].operand) != OPERAND_STACK)
        draft_result(l, draft_with(l, R_Copy, operand_input(l, imm[2].operand)));
    if (op == OP_PassPath && !select_read(l, OP_Get, imm[2].path))
        return false;
    flush_deferred(l);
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

bool select_static_member(Lowering *l, Routine *routine, Operand class, Operand name)
{
    OperandKind kind = operand_kind(class);

    if (!operand_is_literal(name, MAY_BE_STRING) ||
        (kind != OPERAND_LOCAL && kind != OPERAND_STACK && kind != OPERAND_STATIC) ||
        slice_equal_folded(string_slice(name.literal->string), SLICE("class")))
        return false;

    StaticMember *member = ARENA_NEW(l->code->arena, StaticMember);
    *member = (StaticMember){.name = name.literal->string, .is_late = kind == OPERAND_STATIC};
    Draft *read = draft_routine(l, routine, member->is_late ? cell_input(0) : operand_input(l, class));
    read->op.y.static_member = member;
    draft_result(l, read);
    return true;
}

bool select_spread(Lowering *l)
{
    const Path *path = current_immediates(l)[1].path;

    if (path->base_kind != BASE_VALUE || path->count)
        return false;
    Input source = operand_input(l, path->base);
    Draft *spread = draft_routine(l, routine_spread_arguments, stack_input(l, current_step(l)->base));
    set_input(spread, FIELD_C, source);
    spread->op.a = (int32_t)current_step(l)->base;
    return true;
}

bool absorb_pass_result(Lowering *l)
{
    const Instruction *next = upcoming(l);

    if (!next || next->op != OP_PassResult ||
        passing_at(l, (uint32_t)(next - instruction_at(l, 0))) != PASSING_BY_VALUE)
        return false;
    absorb_upcoming(l);
    return true;
}

static bool arguments_are_checked(const Lowering *l, const CallSite *site, uint32_t argc)
{
    if (assertion_before(l, l->index, OP_AssertArguments, NO_INDEX))
        return true;
    if (site->binding == BINDING_NONE || argc > site->function->info->params.count)
        return false;
    for (uint32_t i = 0; i < argc; i++) {
        const Constraint *constraint = &site->function->info->params.items[i].constraint;
        Input input = stack_input(l, site->offset + (uint32_t)(sizeof(Frame) + i * sizeof(Value)));
        if (constraint->spelling && (input.type & TYPE_KINDS & ~constraint->kinds))
            return false;
    }
    return true;
}

static void set_callee(Draft *call, const CallSite *site)
{
    Function *function = site->function;

    if (site->binding == BINDING_FIXED && site->self.tag == KIND_UNINIT) {
        call->kind = R_CallFunction;
        call->op.x.function = function;
    } else if (site->binding == BINDING_FIXED) {
        call->kind = R_CallFixed;
        call->op.x.site = site;
    } else if (site->binding != BINDING_NONE) {
        call->kind = function->modifiers & MOD_STATIC ? R_CallOnStatic : R_CallOnThis;
        call->op.choice = site->binding == BINDING_VIRTUAL ? CHOICE_VIRTUAL : 0;
        call->op.x =
            site->binding == BINDING_VIRTUAL ? (Datum){.integer = function->slot} : (Datum){.function = function};
    }
}

/* The builtin function that the current Call passes positional arguments to, or NULL. */
static Function *called_builtin(const Lowering *l)
{
    const CallSite *site = current_step(l)->site;
    Function *function = site->binding == BINDING_FIXED ? site->function : NULL;

    return function && function->is_builtin && !function->scope && is_called_directly_from_c(function) ? function
                                                                                                       : NULL;
}

static bool select_builtin_call(Lowering *l, Function *builtin, uint32_t argc)
{
    const Constraint *returns = &builtin->info->returns;

    if (returns->spelling && !returns->flags && !returns->classes.count)
        l->result_type = returns->kinds;
    if (select_intrinsic(l, builtin, argc))
        return true;
    flush_deferred(l);
    Draft *call = draft_builtin_call(l, builtin, argc);
    if (!call)
        return false;
    absorb_pass_result(l);
    if (absorb_pop(l))
        call->op.options |= OPTION_DISCARDS;
    else
        draft_result(l, call);
    return true;
}

bool select_call(Lowering *l)
{
    const Immediate *imm = current_immediates(l);
    const CallSite *site = current_step(l)->site;
    bool is_positional = !imm[2].keys && !(imm[1].index & CALL_SPREADS);
    Function *builtin = is_positional ? called_builtin(l) : NULL;

    if (builtin && select_builtin_call(l, builtin, imm[0].index))
        return true;
    flush_deferred(l);

    Draft *call = draft_with(l, is_positional ? R_Call : R_CallSlowly, cell_input(site->offset));
    call->op.c = (int32_t)imm[0].index;
    call->op.d = (int32_t)call_frame_flags(l->code, current_step(l));
    if (is_positional) {
        call->op.options = arguments_are_checked(l, site, imm[0].index) ? OPTION_CHECKED : 0;
        set_callee(call, site);
    }
    if (builtin)
        call->kind = R_CallNative;
    if (absorb_pass_result(l))
        call->op.d &= ~FRAME_KEEPS_REF;
    if (absorb_pop(l))
        call->op.options |= OPTION_DISCARDS;
    else
        draft_result(l, call);
    return true;
}

/* No Op may give up once the first has stored, so only values that are certainly there stay deferred. */
bool select_construct(Lowering *l)
{
    const Immediate *imm = current_immediates(l);
    const CallSite *site = current_step(l)->site;
    Operand made = instruction_at(l, site->push)->imm[0].operand;
    /* The analysis knows the class of `static` only where nothing extends the scope. */
    const Class *class = operand_kind(made) == OPERAND_STATIC ? l->scope : known_class_operand(l, made);

    if (!class || !absorb_pop(l))
        return false;
    for (uint32_t i = 0; i < l->deferred_count; i++) {
        if (l->deferred[i].input.source != SOURCE_LITERAL && input_proof(l->deferred[i].input) == PROOF_NONE)
            flush_deferred(l);
    }
    const Class *owner = class->magic[MAGIC_CONSTRUCT]->scope;
    for (uint32_t i = 0; i < imm[0].index; i++) {
        Input value = stack_input(l, site->offset + (uint32_t)(sizeof(Frame) + i * sizeof(Value)));
        Draft *store = draft_with(l, R_InitProperty, cell_input(site->offset - sizeof(Value)));
        store->op.c = slot_offset(class_find_property(owner, array_key_at(imm[1].keys, i).string));
        set_input(store, FIELD_D, value);
    }
    return true;
}

bool select_closure(Lowering *l)
{
    const Immediate *imm = current_immediates(l);

    flush_deferred(l);
    Function *function = unit_function(l->vm, l->function->unit, imm[0].index, l->scope);
    return select_list(l, R_NewClosure, imm[1].operands, &(InputList){.function = function});
}
