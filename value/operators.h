/* value/operators.h: PHP's operators on any values. No argument is a reference or uninitialized. */
#pragma once

#include "value/convert.h"

typedef enum Operator {
    OPERATOR_ADD,
    OPERATOR_SUBTRACT,
    OPERATOR_MULTIPLY,
    OPERATOR_DIVIDE,
    OPERATOR_MODULO,
    OPERATOR_POWER,
    OPERATOR_CONCAT,
    OPERATOR_BIT_AND,
    OPERATOR_BIT_OR,
    OPERATOR_BIT_XOR,
    OPERATOR_SHIFT_LEFT,
    OPERATOR_SHIFT_RIGHT,
    /* The rest have no compound assignment. */
    OPERATOR_XOR,
    OPERATOR_SAME,
    OPERATOR_NOT_SAME,
    OPERATOR_EQUAL,
    OPERATOR_NOT_EQUAL,
    OPERATOR_LESS,
    OPERATOR_LESS_OR_EQUAL,
    OPERATOR_GREATER,
    OPERATOR_GREATER_OR_EQUAL,
    OPERATOR_COMPARE
} Operator;

Value value_operate(Context *cx, Operator kind, Value left, Value right);

/* The same for arithmetic, bitwise operators and concatenation, where no PHP code can free the operands. */
Value value_operate_on_held(Context *cx, Operator kind, Value left, Value right);

/* `*place op= right`, in place for an unshared string or array. If it throws, the place keeps its value.
 * The place must stay valid while PHP code runs. */
void place_operate(Context *cx, Operator kind, Value *place, Value right);

Value value_bit_not(Context *cx, Value value);

/* The value after ++ or --. */
Value value_increment(Context *cx, Value value);
Value value_decrement(Context *cx, Value value);

/* ===, == and <=>. Values that have no order compare as 1 both ways round. Nested arrays use no C stack. */
bool value_same(Context *cx, Value left, Value right);
bool value_equal(Context *cx, Value left, Value right);
int value_compare(Context *cx, Value left, Value right);

/* == for two strings, which are numeric where both strings are. */
bool string_equal_loosely(const String *left, const String *right);

/* For a comparison: the one that gives the same with its operands exchanged. */
static inline Operator operator_mirrored(Operator kind)
{
    switch (kind) {
    case OPERATOR_LESS: return OPERATOR_GREATER;
    case OPERATOR_LESS_OR_EQUAL: return OPERATOR_GREATER_OR_EQUAL;
    case OPERATOR_GREATER: return OPERATOR_LESS;
    case OPERATOR_GREATER_OR_EQUAL: return OPERATOR_LESS_OR_EQUAL;
    default: return kind;
    }
}
