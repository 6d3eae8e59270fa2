/* runtime/vm/lower/operators.c: lowering operators, tests and the construction of strings and arrays. */
#include "runtime/vm/lower/lowering.h"
#include "runtime/vm/register/fallbacks.h"
#include "runtime/vm/register/op_tests.h"
#include "value/number_text.h"

/* R_Steps where there is none. */
static RegisterOp checked_op(Operator kind)
{
    static const uint8_t ops[] = {
        [OPERATOR_ADD] = R_Add,
        [OPERATOR_SUBTRACT] = R_Subtract,
        [OPERATOR_MULTIPLY] = R_Multiply,
        [OPERATOR_DIVIDE] = R_Divide,
        [OPERATOR_MODULO] = R_Modulo,
        [OPERATOR_POWER] = R_Power,
        [OPERATOR_CONCAT] = R_Concat,
        [OPERATOR_BIT_AND] = R_BitAnd,
        [OPERATOR_BIT_OR] = R_BitOr,
        [OPERATOR_BIT_XOR] = R_BitXor,
        [OPERATOR_SHIFT_LEFT] = R_ShiftLeft,
        [OPERATOR_SHIFT_RIGHT] = R_ShiftRight,
        [OPERATOR_XOR] = R_Steps,
        [OPERATOR_SAME] = R_Same,
        [OPERATOR_NOT_SAME] = R_Same,
        [OPERATOR_EQUAL] = R_Equal,
        [OPERATOR_NOT_EQUAL] = R_Equal,
        [OPERATOR_LESS] = R_Less,
        [OPERATOR_LESS_OR_EQUAL] = R_LessOrEqual,
        [OPERATOR_GREATER] = R_Greater,
        [OPERATOR_GREATER_OR_EQUAL] = R_GreaterOrEqual,
        [OPERATOR_COMPARE] = R_Compare,
    };
    return ops[kind];
}

static RegisterOp typed_op(Opcode op, RegisterOp checked)
{
    switch (op) {
    case OP_AddInt: return R_AddInt;
    case OP_SubtractInt: return R_SubtractInt;
    case OP_AddDouble: return R_AddDouble;
    case OP_SubtractDouble: return R_SubtractDouble;
    case OP_MultiplyDouble: return R_MultiplyDouble;
    default: return checked;
    }
}

/* The Op that gives the same with its inputs exchanged, unless they are arrays; or R_Steps. Doubles differ only in the
 * payload of a NAN. */
static RegisterOp mirrored(RegisterOp kind)
{
    switch (kind) {
    case R_Add:
    case R_AddInt:
    case R_Multiply:
    case R_BitAnd:
    case R_BitOr:
    case R_BitXor:
    case R_Same:
    case R_Equal: return kind;
    case R_Less: return R_Greater;
    case R_LessOrEqual: return R_GreaterOrEqual;
    case R_Greater: return R_Less;
    case R_GreaterOrEqual: return R_LessOrEqual;
    default: return R_Steps;
    }
}

bool select_kind_test(Lowering *l, Input input, KindMask kinds, bool negated)
{
    Draft *test = draft_with(l, kinds == MAY_BE_NULL ? R_IsNull : R_IsKind, input);

    test->op.c = (int32_t)kinds;
    draft_test(l, test, negated);
    return true;
}

static uint32_t result_type(Opcode op, Operator kind, Input left, Input right)
{
    KindMask shared = input_read_type(left) & input_read_type(right);

    if (op == OP_AddInt || op == OP_SubtractInt)
        return MAY_BE_INT;
    switch (kind) {
    case OPERATOR_ADD: return MAY_BE_NUMBER | (shared & MAY_BE_ARRAY);
    case OPERATOR_CONCAT: return MAY_BE_STRING;
    case OPERATOR_BIT_AND:
    case OPERATOR_BIT_OR:
    case OPERATOR_BIT_XOR: return MAY_BE_INT | (shared & MAY_BE_STRING);
    case OPERATOR_MODULO:
    case OPERATOR_SHIFT_LEFT:
    case OPERATOR_SHIFT_RIGHT: return MAY_BE_INT;
    default: return MAY_BE_NUMBER;
    }
}

static bool is_literal_word(Input input)
{
    Value number;
    return input_is_literal(input, MAY_BE_STRING) &&
           text_to_number(string_slice(input.literal.string), &number, NULL) != NUMERIC_YES;
}

bool select_binary(Lowering *l, Opcode op, Operator kind)
{
    RegisterOp chosen = checked_op(kind);
    bool negated = kind == OPERATOR_NOT_SAME || kind == OPERATOR_NOT_EQUAL;
    Input left = operand_input(l, current_immediates(l)[0].operand);
    Input right = operand_input(l, current_immediates(l)[1].operand);

    if (chosen == R_Steps)
        return false;
    l->result_type = result_type(op, kind, left, right);
    /* A proved type is that of the value read, and a property's slot may still be unset or a reference. */
    if (left.source != SOURCE_THIS && right.source != SOURCE_THIS)
        chosen = typed_op(op, chosen);
    if (input_is_literal(left, ~(KindMask)MAY_BE_ARRAY) && right.source != SOURCE_LITERAL &&
        mirrored(chosen) != R_Steps) {
        Input first = left;
        left = right;
        right = first;
        chosen = mirrored(chosen);
    }
    if (chosen == R_Same && input_is_literal(right, MAY_BE_NULL | MAY_BE_BOOL))
        return select_kind_test(l, left, 1U << value_kind(right.literal), negated);
    if (chosen == R_Equal && input_is_literal(right, MAY_BE_BOOL)) {
        draft_test(l, draft_with(l, R_IsTrue, left), negated == (right.literal.tag == KIND_TRUE));
        return true;
    }

    Draft *made = draft_with(l, chosen, left);
    if ((chosen == R_Same && input_is_literal(right, MAY_BE_STRING)) || (chosen == R_Equal && is_literal_word(right))) {
        made->kind = R_SameString;
        made->op.options = chosen == R_Equal ? OPTION_LOOSE : 0;
        made->op.x.string = right.literal.string;
        made->op.c = (int32_t)right.literal.string->length;
        made->op.d = (uint8_t)right.literal.string->data[0];
        made->op.choice = right.literal.string->length > 1 ? CHOICE_LONG_STRING : 0;
    } else if (chosen == R_Same && input_is_literal(right, MAY_BE_INT)) {
        made->kind = R_SameInt;
        made->op.x.integer = right.literal.integer;
    } else {
        set_input(made, FIELD_C, right);
    }
    if (kind >= OPERATOR_SAME && kind != OPERATOR_COMPARE)
        draft_test(l, made, negated);
    else
        draft_result(l, made);
    return true;
}

bool select_cast(Lowering *l)
{
    static const RegisterOp ops[] = {
        [CAST_BOOL] = R_IsTrue, [CAST_INT] = R_ToInt, [CAST_DOUBLE] = R_ToDouble, [CAST_STRING] = R_ToString};
    const Immediate *imm = current_immediates(l);

    if (imm[0].index >= COUNT_OF(ops)) {
        Routine *routine = imm[0].index == CAST_ARRAY ? routine_cast_to_array : routine_cast_to_object;
        draft_result(l, draft_routine(l, routine, operand_input(l, imm[1].operand)));
        return true;
    }
    l->result_type = cast_kinds(imm[0].index);
    Draft *cast = draft_with(l, ops[imm[0].index], operand_input(l, imm[1].operand));
    if (imm[0].index == CAST_BOOL)
        draft_test(l, cast, false);
    else
        draft_result(l, cast);
    return true;
}

bool select_list(Lowering *l, RegisterOp kind, const OperandList *operands, const InputList *header)
{
    l->result_type = kind == R_Join ? MAY_BE_STRING : MAY_BE_ARRAY | MAY_BE_OBJECT;
    InputList *list = arena_alloc(l->code->arena, sizeof *list + operands->count * sizeof list->items[0]);
    *list = *header;
    VEC_EACH (operand, *operands) {
        Input input = operand_input(l, *operand);
        list->items[list->count++] = (struct ListedInput){input.source, input.offset, input.literal};
    }
    Draft *made = draft(l, kind);
    made->op.x.list = list;
    draft_result(l, made);
    return true;
}

static bool select_instance_of_value(Lowering *l, const Immediate *imm)
{
    OperandKind kind = operand_kind(imm[1].operand);

    if (kind != OPERAND_LOCAL && kind != OPERAND_STACK && kind != OPERAND_STATIC)
        return false;
    Input subject = operand_input(l, imm[0].operand), class = operand_input(l, imm[1].operand);
    Draft *test = draft_with(l, R_InstanceOfValue, subject);
    set_input(test, FIELD_C, class);
    test->op.d = kind == OPERAND_STATIC;
    draft_test(l, test, false);
    return true;
}

bool select_instance_of(Lowering *l)
{
    const Immediate *imm = current_immediates(l);
    Class *class = known_class_operand(l, imm[1].operand);

    if (!class && !operand_is_literal(imm[1].operand, MAY_BE_STRING))
        return select_instance_of_value(l, imm);
    Draft *test = draft_with(l, class ? R_InstanceOf : R_InstanceOfName, operand_input(l, imm[0].operand));
    if (class)
        set_class_test(test, class);
    draft_test(l, test, false);
    return true;
}
