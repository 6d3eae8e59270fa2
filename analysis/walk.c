/* analysis/walk.c: one step of the abstract interpreter, and the instructions that need no file of their own. */
#include "analysis/walk.h"

#include "analysis/flow.h"

/* Variables */

void walk_set_local(Walk *walk, uint32_t local, Type type)
{
    walk->overwritten = walk_local(walk, local);
    walk->writes_variable = true;
    if (local >= walk->tracked_locals)
        return;
    walk->state.variables[local] = type;
    walk->uses[local].stored = type_join(walk->uses[local].stored, type);
    if (walk->region)
        region_admit(walk->region, local, type);
}

static void replace_local(Walk *walk, uint32_t local, Type type)
{
    walk->impact |= walk_release_impact(walk, walk_local(walk, local));
    walk_set_local(walk, local, type);
}

void walk_assign_local(Walk *walk, uint32_t local, Type value)
{
    value.bits |= walk_local(walk, local).bits & MAY_BE_REF;
    replace_local(walk, local, value);
}

/* For the locals that an instruction names apart from its operands. */
static void touch_local(Walk *walk, uint32_t local)
{
    if (local < walk->tracked_locals && type_may_be(walk_local(walk, local), MAY_BE_UNINIT))
        walk->uses[local].is_set_unset = true;
}

/* Inputs */

static inline void list_operand(void *context, Operand *operand, ImmediateKind role)
{
    Walk *walk = context;
    Input *input = VEC_APPEND_UNSET(walk->arena, walk->inputs);

    input->operand = operand;
    input->role = role;
    input->cell = NO_INDEX;
    input->local = operand && operand_kind(*operand) == OPERAND_LOCAL ? operand_local(*operand) : NO_INDEX;
}

/* `is_overwritten` if the instruction only assigns to it. */
static Type read_operand(Walk *walk, const Input *input, bool is_overwritten)
{
    uint32_t local = operand_local(*input->operand);
    Type type;

    switch (operand_kind(*input->operand)) {
    case OPERAND_LITERAL: return type_of_literal(*input->operand->literal);
    case OPERAND_THIS:
        if (type_may_be(walk->this_type, MAY_BE_UNINIT))
            walk->impact = IMPACT_ANY;
        return type_without(walk->this_type, MAY_BE_UNINIT);
    case OPERAND_LOCAL:
    case OPERAND_MOVE:
        type = walk_local(walk, local);
        if (type_may_be(type, MAY_BE_UNINIT) && local < walk->tracked_locals && !is_overwritten)
            walk->uses[local].is_read_unset = true;
        if (type_may_be(type, MAY_BE_UNINIT) && input->role != IMM_PATH)
            walk->impact = IMPACT_ANY;
        return type;
    default: return NO_VALUE;
    }
}

static Type pop_cell(State *state)
{
    if (!state->forgotten_cells || state->stack.count > CARRIED_CELLS)
        return VEC_POP(state->stack);
    state->forgotten_cells--;
    return ANY_VARIABLE;
}

static void take_inputs(Walk *walk, const Instruction *instruction)
{
    const OpInfo *info = &op_info[instruction->op];
    uint32_t plain_cells = info->pops[0] == '*' ? instruction->imm[0].index : info->pop_count;
    bool assigns_local = instruction->op == OP_Set && path_is_bare(instruction->imm[0].path, OPERAND_LOCAL);

    walk->inputs.count = 0;
    for (uint32_t i = 0; i < plain_cells; i++)
        list_operand(walk, NULL, IMM_REF);
    instruction_visit_operands(instruction, list_operand, walk);

    for (uint32_t i = walk->inputs.count; i-- > 0;) {
        Input *input = &walk->inputs.items[i];
        if (input->operand && operand_kind(*input->operand) != OPERAND_STACK) {
            input->type = read_operand(walk, input, i == 0 && assigns_local);
            continue;
        }
        input->type = pop_cell(&walk->state);
        input->cell = walk->state.stack.count;
        walk->impact |= walk_release_impact(walk, input->type);
    }
    VEC_EACH (input, walk->inputs) {
        if (input->operand && operand_kind(*input->operand) == OPERAND_MOVE)
            replace_local(walk, operand_local(*input->operand), type_of_kinds(MAY_BE_UNINIT));
    }
}

uint32_t walk_input_local(const Walk *walk, uint32_t input)
{
    const Input *named = &walk->inputs.items[input];

    if (named->cell == NO_INDEX)
        return named->local < walk->tracked_locals ? named->local : NO_INDEX;
    for (uint32_t later = input + 1; later < walk->inputs.count; later++) {
        if (walk->inputs.items[later].cell != NO_INDEX)
            return NO_INDEX;
    }
    return walk->writes_variable ? NO_INDEX : walk->earlier_copied;
}

/* Instructions */

void walk_apply(Walk *walk, Transfer transfer)
{
    walk->result = transfer.result;
    if (!transfer.is_quiet)
        walk->impact = IMPACT_ANY;
}

static void walk_opaque(Walk *walk, Type result)
{
    walk_apply(walk, (Transfer){result, false});
}

static void walk_join(Walk *walk)
{
    walk->result = type_of_literal(value_string(string_empty()));
    for (uint32_t i = 0; i < walk->inputs.count; i++)
        walk_apply(walk, transfer_binary(walk->constants, OPERATOR_CONCAT, walk->result, walk_value(walk, i)));
    walk->result = type_maybe_counted(walk->result);
}

static void walk_new_array(Walk *walk, const Array *keys)
{
    Shape shape = {.model = keys, .is_list = !keys, .keys = keys ? ANY_SHAPE.keys : MAY_BE_INT};

    for (uint32_t i = 0; i < walk->inputs.count; i++)
        shape.values |= kinds_of(walk_value(walk, i));
    walk->result = type_of_shape(shape);
}

/* The last input is the new element: a reference on the stack stays one. */
static void walk_add_element(Walk *walk, bool has_key)
{
    Shape old = shape_of(walk->inputs.items[0].type);
    const Input *element = &VEC_LAST(walk->inputs);

    walk_opaque(walk, type_of_shape((Shape){.keys = old.keys | (has_key ? key_kinds(walk_value(walk, 1)) : MAY_BE_INT),
                                            .values = old.values | kinds_of(type_read(element->type)) |
                                                      (element->type.bits & MAY_BE_REF),
                                            .is_list = old.is_list && !has_key}));
}

static void walk_list_get(Walk *walk)
{
    Type source = walk_value(walk, 0);
    walk_apply(walk, type_is(source, MAY_BE_ARRAY) ? transfer_element(source, walk_value(walk, 1), false)
                                                   : (Transfer){ANY_VALUE, false});
}

static void walk_return(Walk *walk)
{
    walk->returned = type_join(walk->returned, walk_value(walk, 0));
    if (walk->tracked_locals < walk->func->locals.count || (walk->func->info.flags & FUNC_RETURNS_REF))
        walk->impact = IMPACT_ANY;
    for (uint32_t local = 0; local < walk->tracked_locals && walk->impact != IMPACT_ANY; local++)
        walk->impact |= walk_release_impact(walk, walk_local(walk, local));
}

/* A reference stays one. */
static Transfer transfer_check(const Walk *walk, Type type, const Constraint *constraint)
{
    if (type_meets_constraint(type, constraint))
        return (Transfer){type, true};
    Type checked = walk_constraint_type(walk, constraint);
    checked.bits |= type.bits & (MAY_BE_REF | MAY_BE_UNINIT);
    return (Transfer){checked, false};
}

static void walk_check_parameter(Walk *walk, uint32_t local)
{
    walk_apply(walk, transfer_check(walk, walk_local(walk, local), &walk->func->info.params.items[local].constraint));
    if (walk->impact)
        walk_set_local(walk, local, walk->result);
}

/* The instructions that name a local in an immediate. */
static void walk_local_access(Walk *walk, const Instruction *instruction)
{
    uint32_t local = instruction->imm[instruction->op == OP_BindStatic].index;

    touch_local(walk, local);
    switch (instruction->op) {
    case OP_UnsetLocal: replace_local(walk, local, type_of_kinds(MAY_BE_UNINIT)); return;
    case OP_CheckParameter: walk_check_parameter(walk, local); return;
    case OP_BindStatic: walk_set_local(walk, local, type_of_kinds(MAY_BE_REF)); break;
    case OP_BeginSilence: walk_set_local(walk, local, type_of_kinds(MAY_BE_INT)); break;
    case OP_ChainPrevious:
        walk_set_local(walk, local, type_of_kinds(MAY_BE_UNINIT));
        walk->result = walk_value(walk, 0);
        break;
    default: break;
    }
    walk->impact = IMPACT_ANY;
}

static void walk_iterator_step(Walk *walk, const Immediate *imm)
{
    touch_local(walk, imm[1].index);
    touch_local(walk, imm[2].index);
    walk->impact = IMPACT_ANY;
}

static Type builtin_instance(const Walk *walk, Slice class_name)
{
    return type_of_class(literal_string(&walk->constants->literals, class_name), NULL, true);
}

static void walk_operator(Walk *walk, Opcode op)
{
    Operator kind;

    if (!op_operator(op, &kind))
        walk_opaque(walk, ANY_VARIABLE);
    else if (kind >= OPERATOR_SAME && kind != OPERATOR_COMPARE)
        walk_comparison(walk, kind);
    else
        walk_apply(walk, transfer_binary(walk->constants, kind, walk_value(walk, 0), walk_value(walk, 1)));
}

static void execute(Walk *walk, const Instruction *instruction)
{
    const Immediate *imm = instruction->imm;

    switch (instruction->op) {
    case OP_Pop:
    case OP_Jump:
    case OP_JumpNoPoll:
    case OP_SwitchInt:
    case OP_SwitchString:
    case OP_JumpIfStatic:
    case OP_GuardFunction:
    case OP_GuardClass:
    case OP_JumpNoAsserts: break;
    case OP_Push:
    case OP_JumpIfNull:
    case OP_JumpUnlessNull:
        walk->result = walk_value(walk, 0);
        walk->copied_local = walk_input_local(walk, 0);
        break;
    case OP_Dup: walk->result = walk->inputs.items[0].type; break;
    case OP_SetLocal:
    case OP_InitLocal: walk_assign_local(walk, imm[0].index, walk_value(walk, 0)); break;
    case OP_UnsetLocal:
    case OP_CheckParameter:
    case OP_BindStatic:
    case OP_BeginSilence:
    case OP_EndSilence:
    case OP_ChainPrevious: walk_local_access(walk, instruction); break;

    case OP_Not: walk_test_truth(walk, true); break;
    case OP_JumpIf:
    case OP_JumpUnless: walk_test_truth(walk, false); break;
    case OP_BitNot: walk_apply(walk, transfer_bit_not(walk_value(walk, 0))); break;
    case OP_Cast: walk_apply(walk, transfer_cast(walk->constants, imm[0].index, walk_value(walk, 0))); break;
    case OP_Join: walk_join(walk); break;
    case OP_IsKind: walk_test_kinds(walk, imm[0].index); break;
    case OP_InstanceOf: walk_instance_of(walk); break;
    case OP_Clone: walk_opaque(walk, type_only(walk_value(walk, 0), MAY_BE_OBJECT)); break;

    case OP_NewList: walk_new_array(walk, NULL); break;
    case OP_NewRecord: walk_new_array(walk, imm[0].keys); break;
    case OP_AddElement:
    case OP_AppendElement: walk_add_element(walk, instruction->op == OP_AddElement); break;
    case OP_Spread:
    case OP_Globals: walk_opaque(walk, type_of_kinds(MAY_BE_ARRAY)); break;
    case OP_ListGet: walk_list_get(walk); break;
    case OP_ListBox: walk_opaque(walk, type_of_kinds(MAY_BE_ANY | MAY_BE_REF)); break;
    case OP_Get:
    case OP_GetQuiet:
    case OP_Isset:
    case OP_Empty:
    case OP_Set:
    case OP_SetOp:
    case OP_IncDec:
    case OP_Unset:
    case OP_Box:
    case OP_Bind: walk_member(walk, instruction); break;

    case OP_Return: walk_return(walk); break;
    case OP_CheckReturn:
        walk_apply(walk, transfer_check(walk, walk->inputs.items[0].type, &walk->func->info.returns));
        break;
    case OP_IterInit: walk_iterator_start(walk, imm[0].index, walk_value(walk, 0)); break;
    case OP_IterInitRef: walk_iterator_start(walk, imm[0].index, type_of_kinds(MAY_BE_REF)); break;
    case OP_IterNext: walk_iterator_step(walk, imm); break;

    case OP_PushFunction:
    case OP_PushCallable:
    case OP_PushMethod:
    case OP_PushStatic:
    case OP_PushNew:
    case OP_PushParentHook: walk_push(walk, instruction); break;
    case OP_Pass:
    case OP_PassPath:
    case OP_PassResult:
    case OP_PassSpread: walk_pass(walk, instruction); break;
    case OP_Call: walk_call(walk, instruction); break;
    case OP_Construct:
        walk->state.calls.count--;
        walk_opaque(walk, type_of_kinds(MAY_BE_NULL));
        break;
    case OP_MakeCallable: walk->state.calls.count--; FALLTHROUGH;
    case OP_Closure: walk_opaque(walk, builtin_instance(walk, SLICE("Closure"))); break;

    case OP_ClassConstant: walk_class_constant(walk); break;
    case OP_ClassName: walk_opaque(walk, type_of_kinds(MAY_BE_STRING)); break;
    case OP_ResolveClass:
    case OP_AnonymousClass: walk_opaque(walk, type_of_kinds(MAY_BE_OBJECT)); break;
    case OP_Constant: walk_constant(walk, imm[0].string, imm[1].string); break;
    case OP_Include:
    case OP_Yield:
    case OP_YieldPair:
    case OP_YieldFrom: walk_opaque(walk, ANY_VALUE); break;
    /* A program that resumes here has the state that it left, so nothing that is known is lost. */
    case OP_Checkpoint: walk->impact = IMPACT_LASTS; break;
    default: walk_operator(walk, instruction->op);
    }
}

static bool passes_test_on(const Instruction *instruction)
{
    return (instruction->op == OP_Not || instruction->op == OP_JumpIf || instruction->op == OP_JumpUnless) &&
           operand_kind(instruction->imm[0].operand) == OPERAND_STACK;
}

void walk_step(Walk *walk, const Instruction *instruction)
{
    uint32_t pushes = instruction_pushes(instruction);

    walk->impact = 0;
    walk->writes_variable = false;
    walk->result = NO_VALUE;
    if (instruction->op == OP_Nop || op_is_assertion(instruction->op)) {
        walk->inputs.count = 0;
        return;
    }
    if (!passes_test_on(instruction))
        walk->test.count = 0;
    walk->earlier_copied = walk->copied_local;
    walk->copied_local = NO_INDEX;

    take_inputs(walk, instruction);
    execute(walk, instruction);
    walk->assumed = (Assumption){0};
    if (pushes == 2)
        VEC_PUSH(walk->arena, walk->state.stack, walk->inputs.items[0].type);
    if (pushes)
        VEC_PUSH(walk->arena, walk->state.stack, walk->result);
}
