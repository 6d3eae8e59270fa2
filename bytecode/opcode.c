#include "bytecode/opcode.h"

enum {
    OPERAND_KINDS = 1 << IMM_VALUE | 1 << IMM_REF | 1 << IMM_CLASS | 1 << IMM_VALUES | 1 << IMM_REFS | 1 << IMM_PATH,
    LOCAL_KINDS = 1 << IMM_LOCAL | 1 << IMM_OPTIONAL_LOCAL,
    TARGET_KINDS = 1 << IMM_TARGET | 1 << IMM_INT_CASES | 1 << IMM_STRING_CASES
};

/* A bit for each of the immediates that is of one of the kinds. */
#define PLACES(kinds, ...) FOUR_PLACES(kinds, __VA_ARGS__)
#define FOUR_PLACES(kinds, a, b, c, d)                                                                                 \
    (((kinds) >> (a)&1) | ((kinds) >> (b)&1) << 1 | ((kinds) >> (c)&1) << 2 | ((kinds) >> (d)&1) << 3)

const OpInfo op_info[OPCODE_COUNT] = {
#define OP(name, immediates, pops, pushes, flags, meaning)                                                             \
    {#name,                                                                                                            \
     {ALL_IMMEDIATES immediates},                                                                                      \
     pops,                                                                                                             \
     pushes,                                                                                                           \
     sizeof(pops) - 1,                                                                                                 \
     sizeof(pushes) - 1,                                                                                               \
     flags,                                                                                                            \
     PLACES(OPERAND_KINDS, ALL_IMMEDIATES immediates),                                                                 \
     PLACES(LOCAL_KINDS, ALL_IMMEDIATES immediates),                                                                   \
     PLACES(TARGET_KINDS, ALL_IMMEDIATES immediates)},
#include "bytecode/ops.def"
#undef OP
};

/* X(opcode, operator) */
#define PLAIN_OPERATORS(X)                                                                                             \
    X(OP_Add, OPERATOR_ADD)                                                                                            \
    X(OP_Subtract, OPERATOR_SUBTRACT)                                                                                  \
    X(OP_Multiply, OPERATOR_MULTIPLY)                                                                                  \
    X(OP_Divide, OPERATOR_DIVIDE)                                                                                      \
    X(OP_Modulo, OPERATOR_MODULO)                                                                                      \
    X(OP_Power, OPERATOR_POWER)                                                                                        \
    X(OP_Concat, OPERATOR_CONCAT)                                                                                      \
    X(OP_BitAnd, OPERATOR_BIT_AND)                                                                                     \
    X(OP_BitOr, OPERATOR_BIT_OR)                                                                                       \
    X(OP_BitXor, OPERATOR_BIT_XOR)                                                                                     \
    X(OP_ShiftLeft, OPERATOR_SHIFT_LEFT)                                                                               \
    X(OP_ShiftRight, OPERATOR_SHIFT_RIGHT)                                                                             \
    X(OP_Xor, OPERATOR_XOR)                                                                                            \
    X(OP_Same, OPERATOR_SAME)                                                                                          \
    X(OP_NotSame, OPERATOR_NOT_SAME)                                                                                   \
    X(OP_Equal, OPERATOR_EQUAL)                                                                                        \
    X(OP_NotEqual, OPERATOR_NOT_EQUAL)                                                                                 \
    X(OP_Less, OPERATOR_LESS)                                                                                          \
    X(OP_LessOrEqual, OPERATOR_LESS_OR_EQUAL)                                                                          \
    X(OP_Greater, OPERATOR_GREATER)                                                                                    \
    X(OP_GreaterOrEqual, OPERATOR_GREATER_OR_EQUAL)                                                                    \
    X(OP_Compare, OPERATOR_COMPARE)

#define SPECIALIZED_OPERATORS(X)                                                                                       \
    X(OP_AddInt, OPERATOR_ADD)                                                                                         \
    X(OP_SubtractInt, OPERATOR_SUBTRACT)                                                                               \
    X(OP_AddDouble, OPERATOR_ADD)                                                                                      \
    X(OP_SubtractDouble, OPERATOR_SUBTRACT)                                                                            \
    X(OP_MultiplyDouble, OPERATOR_MULTIPLY)

Opcode op_for_operator(Operator kind)
{
#define BY_OPERATOR(op, applied) [applied] = (op),
    static const uint8_t opcodes[] = {PLAIN_OPERATORS(BY_OPERATOR)};
    return opcodes[kind];
}

bool op_operator(Opcode op, Operator *kind)
{
#define BY_OPCODE(op, applied) [op] = (applied) + 1,
    static const uint8_t operators[OPCODE_COUNT] = {PLAIN_OPERATORS(BY_OPCODE) SPECIALIZED_OPERATORS(BY_OPCODE)};
    *kind = operators[op] ? operators[op] - 1 : OPERATOR_ADD;
    return operators[op];
}
