#include "runtime/vm/lower/lower.h"

#include "runtime/loader/declarations.h"
#include "runtime/vm/compiled/install.h"
#include "runtime/vm/lower/lowering.h"
#include "runtime/vm/register/call_fallbacks.h"
#include "runtime/vm/register/fallbacks.h"
#include "runtime/vm/step/run.h"

enum {
    /* Op.lead is a byte, and deferred values and assertions add to it. */
    LONGEST_LEAD = 200,
    LAST_GENERATION = 12
};

static bool select_copy(Lowering *l, Operand operand)
{
    Input input = operand_input(l, operand);

    if (operand_kind(operand) == OPERAND_MOVE)
        draft_result(l, draft_with(l, R_Copy, input));
    else if (operand_kind(operand) != OPERAND_STACK)
        defer(l, input);
    return true;
}

static bool select_pop(Lowering *l)
{
    bool is_null = !current_step(l)->is_label && instruction_at(l, l->index - 1)->op == OP_JumpUnlessNull;

    flush_deferred(l);
    if (!is_null)
        draft_with(l, R_Release, cell_input(current_step(l)->base));
    return true;
}

static bool select_dup(Lowering *l)
{
    flush_deferred(l);
    draft_with(l, R_Dup, cell_input(current_step(l)->base))->op.a = (int32_t)current_step(l)->top;
    return true;
}

static bool select_element_store(Lowering *l, bool has_key)
{
    const Immediate *imm = current_immediates(l);

    flush_deferred(l);
    Input key = has_key ? operand_input(l, imm[0].operand) : cell_input(0);
    Input value = operand_input(l, imm[has_key].operand);
    Draft *store = draft_with(l, has_key ? R_SetElement : R_Append, cell_input(current_step(l)->base));
    set_input(store, FIELD_C, key);
    set_input(store, FIELD_D, value);
    return true;
}

static bool select_list_get(Lowering *l)
{
    flush_deferred(l);
    Input key = operand_input(l, current_immediates(l)[0].operand);
    Draft *get = draft_with(l, R_ListGet, cell_input(current_step(l)->base));

    set_input(get, FIELD_C, key);
    draft_result_at(l, get, current_step(l)->base + sizeof(Value));
    /* Only an absorbed store can throw, and at that step the source is still on the stack. */
    get->op.lead += l->next - 1 - get->op.step;
    get->op.step = l->next - 1;
    return true;
}

static bool select_jump(Lowering *l, Opcode op)
{
    uint32_t target = current_immediates(l)[0].index;

    if (select_return(l, target))
        return true;
    Draft *jump = draft(l, R_Jump);
    jump->target = target;
    jump->op.options = op == OP_JumpNoPoll ? OPTION_NO_POLL : 0;
    return true;
}

static bool select_branch(Lowering *l, Opcode op)
{
    const Immediate *imm = current_immediates(l);
    Draft *test = draft_with(l, R_IsTrue, operand_input(l, imm[0].operand));

    test->variant = op == OP_JumpIf ? VARIANT_IF : VARIANT_UNLESS;
    test->target = imm[1].index;
    return true;
}

static bool select_null_branch(Lowering *l, Opcode op)
{
    flush_deferred(l);
    Draft *test = draft_with(l, R_IsNull, cell_input(current_step(l)->base));

    test->op.options = OPTION_NO_POLL;
    test->variant = op == OP_JumpIfNull ? VARIANT_IF : VARIANT_UNLESS;
    test->target = current_immediates(l)[0].index;
    return true;
}

static bool select_switch(Lowering *l, Kind kind)
{
    const Immediate *imm = current_immediates(l);
    const Cases *cases = imm[1].cases;
    Context *cx = l->vm->cx;

    if (operand_kind(imm[0].operand) != OPERAND_LOCAL || cases->otherwise <= l->index)
        return false;
    for (uint32_t i = 0; i < cases->count; i++) {
        if (cases->items[i].target <= l->index)
            return false;
    }
    Array *table = array_new(cx, cases->count);
    for (uint32_t i = 0; i < cases->count; i++) {
        Value key = cases->items[i].key;
        array_set_take(cx, table, kind == KIND_INT ? key_index(key.integer) : key_name(key.string),
                       value_int(cases->items[i].target));
    }
    Draft *jump = draft_with(l, R_Switch, operand_input(l, imm[0].operand));
    jump->op.c = kind;
    jump->op.x.table = table;
    jump->target = cases->otherwise;
    return true;
}

static bool select_iteration(Lowering *l, Opcode op)
{
    const Immediate *imm = current_immediates(l);
    const uint32_t *locals = l->code->layout.locals;

    if (op == OP_IterInit || op == OP_IterInitRef) {
        Draft *start = draft_with(l, R_IterInit, operand_input(l, imm[1].operand));
        start->op.a = (int32_t)code_iterator_offset(l->code, imm[0].index);
        start->op.options = op == OP_IterInitRef ? OPTION_BY_REF : 0;
    } else if (op == OP_IterNext) {
        bool has_key = imm[2].index != NO_INDEX;
        Draft *next = draft_with(l, R_IterNext, cell_input(code_iterator_offset(l->code, imm[0].index)));
        next->op.c = (int32_t)locals[imm[1].index];
        next->op.d = has_key ? (int32_t)locals[imm[2].index] : 0;
        next->op.options = (has_key ? OPTION_HAS_KEY : 0) |
                           (assertion_before(l, l->index, OP_AssertIterator, imm[0].index) ? OPTION_CHECKED : 0);
        next->variant = VARIANT_IF;
        next->target = imm[3].index;
    } else if (imm[0].indexes->count == 1) {
        draft_with(l, R_IterFree, cell_input(code_iterator_offset(l->code, imm[0].indexes->items[0])));
    } else {
        return false;
    }
    return true;
}

static bool select_yield(Lowering *l, bool has_key)
{
    const Immediate *imm = current_immediates(l);

    if (l->function->info->flags & FUNC_RETURNS_REF)
        return false;
    Input key = has_key ? operand_input(l, imm[0].operand) : cell_input(0);
    Draft *yield = draft_with(l, R_Yield, operand_input(l, imm[has_key].operand));

    set_input(yield, FIELD_C, key);
    yield->op.options = has_key ? OPTION_HAS_KEY : 0;
    yield->op.a = (int32_t)(l->code->layout.starts[AREA_EXTRAS] + offsetof(FrameExtras, generator));
    yield->op.x.step = current_step(l);
    return true;
}

static bool select_yield_from(Lowering *l)
{
    draft_with(l, R_YieldFrom, operand_input(l, current_immediates(l)[0].operand))->op.x.step = current_step(l);
    return true;
}

/* A closure has its own static variables, and so has each inclusion of a file. Once a function's is initialized it
 * stays so, as the same reference. */
static bool select_static(Lowering *l, Opcode op)
{
    const Immediate *imm = current_immediates(l);
    Value *variable = l->function->statics ? &l->function->statics[imm[0].index] : NULL;

    if (!variable || variable->tag != TAG_REF || (l->function->info->flags & (FUNC_CLOSURE | FUNC_PSEUDOMAIN)))
        return false;
    if (op == OP_BindStatic)
        draft_with(l, R_BindStatic, cell_input(l->code->layout.locals[imm[1].index]))->op.x.place = variable;
    else
        draft(l, R_Jump)->target = imm[1].index;
    return true;
}

static bool select_silence(Lowering *l, Opcode op)
{
    uint32_t local = current_immediates(l)[0].index, cell = l->code->layout.locals[local];

    if (op == OP_BeginSilence && (l->code->body->locals.items[local].type.bits & MAY_BE_REF))
        return false;
    flush_deferred(l);
    Op *routine =
        &draft_routine(l, op == OP_BeginSilence ? routine_begin_silence : routine_end_silence, cell_input(cell))->op;
    routine->a = (int32_t)(op == OP_BeginSilence ? cell : scratch_cell(l));
    routine->overwrites = op == OP_BeginSilence && type_may_be_counted(l->code->body->locals.items[local].type);
    return true;
}

static bool select_assertion_test(Lowering *l)
{
    Draft *test = draft(l, R_AssertsAreOff);

    test->variant = VARIANT_IF;
    test->target = current_immediates(l)[0].index;
    return true;
}

static bool select_constant(Lowering *l)
{
    const Value *value = current_step(l)->constant;

    if (!value)
        value = constant_find(l->vm, current_immediates(l)[0].string);
    if (value)
        defer(l, literal_input(*value));
    return value;
}

static bool select_class_constant(Lowering *l)
{
    const Immediate *imm = current_immediates(l);

    if (!operand_is_literal(imm[1].operand, MAY_BE_STRING))
        return false;
    if (operand_kind(imm[0].operand) == OPERAND_STATIC) {
        draft_result(l, draft(l, R_LateConstant));
        return true;
    }
    if (select_static_member(l, routine_class_constant, imm[0].operand, imm[1].operand))
        return true;
    const Class *class = known_class_operand(l, imm[0].operand);
    const Value *value = class ? class_constant_find(class, imm[1].operand.literal->string, l->scope) : NULL;
    if (value)
        defer(l, literal_input(*value));
    return value;
}

static bool select_class_name(Lowering *l)
{
    Operand operand = current_immediates(l)[0].operand;

    if (operand_kind(operand) >= OPERAND_SELF)
        return false;
    draft_result(l, draft_routine(l, routine_class_name, operand_input(l, operand)));
    return true;
}

static bool select_anonymous_class(Lowering *l)
{
    Op *routine = &draft_routine(l, routine_anonymous_class, cell_input(0))->op;

    routine->a = (int32_t)current_step(l)->base;
    routine->c = (int32_t)current_immediates(l)[0].index;
    return true;
}

static bool select_array_spread(Lowering *l)
{
    flush_deferred(l);
    Input source = operand_input(l, current_immediates(l)[0].operand);
    Draft *spread = draft_routine(l, routine_spread_elements, stack_input(l, current_step(l)->base));

    set_input(spread, FIELD_C, source);
    spread->op.a = (int32_t)current_step(l)->base;
    return true;
}

static bool select_instruction(Lowering *l, const Instruction *instruction)
{
    const Immediate *imm = instruction->imm;
    Opcode op = instruction->op;
    Operator kind;

    switch (op) {
    case OP_AssertStack: note_asserted_cell(l); FALLTHROUGH;
    case OP_AssertLocal:
    case OP_AssertRange:
    case OP_AssertArguments:
    case OP_AssertUncounted:
    case OP_AssertIterator: return !l->vm->options.checks_types;
    case OP_Push: return select_copy(l, imm[0].operand);
    case OP_Pop: return select_pop(l);
    case OP_Dup: return select_dup(l);
    case OP_SetLocal:
    case OP_InitLocal:
        draft_store_to_local(l, draft_with(l, R_Copy, operand_input(l, imm[1].operand)), l->index);
        return true;
    case OP_UnsetLocal: draft_with(l, R_Release, cell_input(l->code->layout.locals[imm[0].index])); return true;
    case OP_Not: draft_test(l, draft_with(l, R_IsTrue, operand_input(l, imm[0].operand)), true); return true;
    case OP_Echo: draft_with(l, R_Echo, operand_input(l, imm[0].operand)); return true;
    case OP_Clone: draft_result(l, draft_with(l, R_Clone, operand_input(l, imm[0].operand))); return true;
    case OP_Cast: return select_cast(l);
    case OP_Join: return select_list(l, R_Join, imm[0].operands, &(InputList){0});
    case OP_IsKind:
        return imm[0].index != MAY_BE_RESOURCE &&
               select_kind_test(l, operand_input(l, imm[1].operand), imm[0].index, false);
    case OP_InstanceOf: return select_instance_of(l);
    case OP_NewList: return select_list(l, R_NewArray, imm[0].operands, &(InputList){0});
    case OP_NewRecord: return select_list(l, R_NewArray, imm[1].operands, &(InputList){.keys = imm[0].keys});
    case OP_AddElement:
    case OP_AppendElement: return select_element_store(l, op == OP_AddElement);
    case OP_Spread: return select_array_spread(l);
    case OP_ListGet: return select_list_get(l);
    case OP_Get:
    case OP_GetQuiet:
    case OP_Isset:
    case OP_Empty: return select_read(l, op, imm[0].path);
    case OP_Set:
    case OP_SetOp:
    case OP_IncDec:
    case OP_Unset:
    case OP_Box: return select_write(l, op, imm[0].path);
    case OP_Bind: return select_bind(l);
    case OP_ClassName: return select_class_name(l);
    case OP_AnonymousClass: return select_anonymous_class(l);
    case OP_Jump:
    case OP_JumpNoPoll: return select_jump(l, op);
    case OP_JumpIf:
    case OP_JumpUnless: return select_branch(l, op);
    case OP_JumpIfNull:
    case OP_JumpUnlessNull: return select_null_branch(l, op);
    case OP_SwitchInt: return select_switch(l, KIND_INT);
    case OP_SwitchString: return select_switch(l, KIND_STRING);
    case OP_Return: return select_return(l, l->index);
    case OP_CheckReturn: return select_return(l, l->index) || select_check_return(l);
    case OP_CheckParameter: return select_check_parameter(l);
    case OP_IterInit:
    case OP_IterInitRef:
    case OP_IterNext:
    case OP_IterFree: return select_iteration(l, op);
    case OP_Pass:
    case OP_PassPath:
    case OP_PassResult: return select_pass(l, op);
    case OP_PassSpread: return select_spread(l);
    case OP_BeginSilence:
    case OP_EndSilence: return select_silence(l, op);
    case OP_Call: return select_call(l);
    case OP_Generator: draft(l, R_Generator)->op.x.step = current_step(l); return true;
    case OP_YieldFrom: return select_yield_from(l);
    case OP_Construct: return select_construct(l);
    case OP_Yield:
    case OP_YieldPair: return select_yield(l, op == OP_YieldPair);
    case OP_JumpIfStatic:
    case OP_BindStatic: return select_static(l, op);
    case OP_JumpNoAsserts: return select_assertion_test(l);
    case OP_GuardFunction:
    case OP_GuardClass: return guard_holds(l->vm, l->function, instruction);
    case OP_Closure: return select_closure(l);
    case OP_Constant: return select_constant(l);
    case OP_ClassConstant: return select_class_constant(l);
    default:
        if (op_info[op].flags & OP_BEGINS_CALL)
            return select_push(l, op);
        return op_operator(op, &kind) && select_binary(l, op, kind);
    }
}

static void draft_heat(Lowering *l)
{
    Op *heat = &draft(l, R_Heat)->op;

    heat->options = l->code->candidate || l->hints ? OPTION_CANDIDATE : 0;
    heat->x.count = l->code->candidate ? &l->code->candidate->wait : NULL;
}

/* One Op stands for all up to the next label, whatever the program has declared. */
static void select_cold_block(Lowering *l)
{
    start_group(l, l->index);
    draft(l, R_Steps);
    while (l->next < l->code->body->code.count && !l->code->steps[l->next].is_label)
        l->next++;
    l->group = l->next;
}

static void select_step(Lowering *l, uint32_t index)
{
    const Instruction *instruction = instruction_at(l, index);
    const Step *step = &l->code->steps[index];

    if (step->is_label || index - l->group > LONGEST_LEAD)
        start_group(l, index);
    l->index = index;
    l->next = index + 1;
    l->label = step->is_label ? index : l->label;
    l->result_type = TYPE_KINDS;
    if (l->hints && (l->hints[index] & HINT_COLD)) {
        select_cold_block(l);
        return;
    }
    if (step->gains_heat && (l->vm->stitch_after || l->code->candidate || l->hints))
        draft_heat(l);
    l->has_drafted = false;
    l->next_operand = step->base + op_info[instruction->op].pop_count * (uint32_t)sizeof(Value);

    if (!select_instruction(l, instruction)) {
        /* A step costs far more than an Op, so the group is only this one. */
        start_group(l, index);
        draft(l, R_Steps);
    }
    note_result_type(l, index, l->result_type);
    if (l->has_drafted) {
        l->deferred_count = 0;
        l->group = l->next;
    }
}

/* Returns how many of the first drafts only concern the arguments. */
static uint32_t draft_function(Lowering *l)
{
    const Function *function = l->function;
    const FrameLayout *layout = &l->code->layout;
    uint32_t count = l->code->body->code.count;

    l->scope = function->scope;
    l->has_self = l->scope && l->scope->kind != CLASS_TRAIT &&
                  !(function->info->flags & (FUNC_CLOSURE | FUNC_PSEUDOMAIN | FUNC_INITIALIZER));
    l->has_this = l->has_self && !(function->modifiers & MOD_STATIC);
    l->starts = ARENA_ARRAY(&l->scratch, uint32_t, count + 1);
    l->drafts.capacity = count + 8;
    l->drafts.items = arena_alloc_unset(&l->scratch, l->drafts.capacity * sizeof(Draft));
    l->cell_types = ARENA_ARRAY(&l->scratch, struct CellType,
                                (layout->starts[AREA_COUNT] - layout->starts[AREA_STACK]) / sizeof(Value));

    uint32_t check_count = select_prologue(l);
    l->starts[0] = 0;
    for (uint32_t index = 0; index < count; index = l->next)
        select_step(l, index);
    return check_count;
}

static const Op *start_of(const Lowering *l, const Op *ops, uint32_t step)
{
    return l->starts[step] ? &ops[l->starts[step] - 1] : NULL;
}

/* New Ops need a while to fill their caches, however hot the old ones were. */
static int64_t heat_of_new_ops(const Vm *vm, const Code *code)
{
    if (!vm->stitch_after)
        return INT64_MAX;
    if (!code->generation)
        return vm->stitch_after;
    return MAX(code->heat > vm->stitch_after ? 0 : code->heat, vm->stitch_after / 4);
}

void lower_function(Vm *vm, Function *function)
{
    Code *code = function->code;
    uint32_t count = code->body->code.count;
    ARENA_ON_STACK(scratch, 32 << 10);
    Lowering l = {.vm = vm, .function = function, .code = code, .scratch = scratch};

    if (vm->image && !code->generation)
        code->candidate = candidate_find(vm, function, code->body);
    uint32_t check_count = draft_function(&l);
    function->entry = code->ops = finish_drafts(&l);
    code->op_count = l.drafts.count;
    for (uint32_t step = 0; step < count; step++)
        code->steps[step].op = start_of(&l, code->ops, step);
    code->returned_slot = returned_slot(&l);
    memset(function->machine_entries, 0, sizeof function->machine_entries);
    code->heat = heat_of_new_ops(vm, code);
    code->checked_entry = function->entry + check_count;
    arena_free(&l.scratch);

    /* Lowering costs about as much as running every step once, and each time waits four times as long for the next. */
    code->patience = code->generation < LAST_GENERATION ? (int64_t)(count / 2 + 8) << 2 * code->generation : INT64_MAX;
    code->generation++;
}

void lower_with_hints(Vm *vm, Function *function, HintedCode *hinted)
{
    uint32_t count = function->code->body->code.count;
    Lowering l = {.vm = vm, .function = function, .code = function->code, .hints = hinted->hints};

    draft_function(&l);
    hinted->ops = finish_drafts(&l);
    hinted->op_count = l.drafts.count;
    hinted->starts = ARENA_ARRAY(l.code->arena, const Op *, count);
    for (uint32_t step = 0; step < count; step++)
        hinted->starts[step] = start_of(&l, hinted->ops, step);
    arena_free(&l.scratch);
    /* Both lowerings have to agree on who fills in each activation record, and on how arguments are passed. */
    if (l.has_changed_sites)
        lower_function(vm, function);
}
