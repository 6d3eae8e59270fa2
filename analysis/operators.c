#include "analysis/operators.h"

#include "analysis/range.h"

enum {
    LONGEST_CONSTANT_STRING = 1024,
    LONGEST_CONSTANT_ARRAY = 256,
    /* These convert to numbers, and compare with one another, without a word. */
    PLAIN_SCALARS = MAY_BE_NULL | MAY_BE_BOOL | MAY_BE_INT
};

Type constant_type_take(Constants *constants, Value value)
{
    bool is_large = (value_kind(value) == KIND_STRING && value.string->length > LONGEST_CONSTANT_STRING) ||
                    (value_kind(value) == KIND_ARRAY && value.array->count > LONGEST_CONSTANT_ARRAY);
    Type type =
        is_large ? type_of_kinds(1U << value_kind(value)) : type_of_literal(literal_value(&constants->literals, value));

    value_release(&constants->folder.context, value);
    /* The operator itself, if it is left to run, makes a counted one. */
    return type_maybe_counted(type);
}

static bool keep_if_quiet(Constants *constants, Value result, Transfer *transfer)
{
    if (!folder_was_quiet(&constants->folder, result))
        return false;
    *transfer = (Transfer){constant_type_take(constants, result), true};
    return true;
}

static bool fold_binary(Constants *constants, Operator kind, Type left, Type right, Transfer *transfer)
{
    Value a, b;

    return type_constant(left, &a) && type_constant(right, &b) && !operator_may_print_float(kind, a, b) &&
           keep_if_quiet(constants, value_operate(folder_context(&constants->folder), kind, a, b), transfer);
}

static Transfer transfer_arithmetic(Operator kind, Type left, Type right)
{
    Range range;

    if (type_is(left, MAY_BE_INT) && type_is(right, MAY_BE_INT) &&
        range_operate(kind, range_of(left), range_of(right), &range))
        return (Transfer){type_of_range(range), true};

    KindMask kinds = type_is(left, MAY_BE_DOUBLE) || type_is(right, MAY_BE_DOUBLE) ? MAY_BE_DOUBLE : MAY_BE_NUMBER;
    if (kind == OPERATOR_ADD && type_may_be(left, MAY_BE_ARRAY) && type_may_be(right, MAY_BE_ARRAY))
        kinds |= MAY_BE_ARRAY;

    Value divisor;
    bool is_total = kind != OPERATOR_POWER &&
                    (kind != OPERATOR_DIVIDE || (type_constant(right, &divisor) && value_to_bool_quietly(divisor)));
    return (Transfer){type_of_kinds(kinds), is_total && type_is(left, PLAIN_SCALARS | MAY_BE_DOUBLE) &&
                                                type_is(right, PLAIN_SCALARS | MAY_BE_DOUBLE)};
}

/* The ints that an operand of a bitwise operator or of % converts to. */
static Range converted_range(Type operand)
{
    return type_is(operand, MAY_BE_INT) ? range_of(operand) : ANY_INT;
}

static Transfer transfer_integral(Operator kind, Type left, Type right)
{
    bool is_bitwise = kind == OPERATOR_BIT_AND || kind == OPERATOR_BIT_OR || kind == OPERATOR_BIT_XOR;
    Range range = ANY_INT, second = converted_range(right);

    if (is_bitwise && type_may_be(left, MAY_BE_STRING) && type_may_be(right, MAY_BE_STRING))
        return (Transfer){type_of_kinds(MAY_BE_INT | MAY_BE_STRING), false};
    range_operate(kind, converted_range(left), second, &range);

    bool is_total = is_bitwise || (kind == OPERATOR_MODULO ? second.low > 0 || second.high < 0 : second.low >= 0);
    return (Transfer){type_of_range(range), is_total && type_is(left, PLAIN_SCALARS) && type_is(right, PLAIN_SCALARS)};
}

static bool compares_quietly(Operator kind, Type left, Type right)
{
    /* Comparing two arrays may find a cycle, and a NAN warns as it becomes a string or a boolean. */
    if (kind == OPERATOR_SAME || kind == OPERATOR_NOT_SAME)
        return !type_may_be(left, MAY_BE_ARRAY) || !type_may_be(right, MAY_BE_ARRAY);
    return (type_is(left, MAY_BE_NUMBER) && type_is(right, MAY_BE_NUMBER)) ||
           (type_is(left, PLAIN_SCALARS | MAY_BE_STRING) && type_is(right, PLAIN_SCALARS | MAY_BE_STRING));
}

static Operator opposite(Operator kind)
{
    static const Operator opposites[] = {
        [OPERATOR_SAME] = OPERATOR_NOT_SAME,         [OPERATOR_NOT_SAME] = OPERATOR_SAME,
        [OPERATOR_EQUAL] = OPERATOR_NOT_EQUAL,       [OPERATOR_NOT_EQUAL] = OPERATOR_EQUAL,
        [OPERATOR_LESS] = OPERATOR_GREATER_OR_EQUAL, [OPERATOR_LESS_OR_EQUAL] = OPERATOR_GREATER,
        [OPERATOR_GREATER] = OPERATOR_LESS_OR_EQUAL, [OPERATOR_GREATER_OR_EQUAL] = OPERATOR_LESS};
    return opposites[kind];
}

static Type type_identical(Type subject, Type other)
{
    /* An unset variable reads as null. */
    Type same =
        type_only(subject, kinds_of(other) | MAY_BE_REF | (type_may_be(other, MAY_BE_NULL) ? MAY_BE_UNINIT : 0));

    if (type_has_detail(same, MAY_BE_STRING) && type_has_detail(other, MAY_BE_STRING) &&
        !string_equal(same.string, other.string))
        return type_without(same, MAY_BE_STRING);
    return same;
}

Type type_compared(Type subject, Operator kind, Type other, bool outcome)
{
    Operator holds = outcome ? kind : opposite(kind);

    /* Only among ints is the opposite of a comparison a comparison: a NAN fails them all. */
    if (type_is(other, MAY_BE_INT) && type_is(subject, MAY_BE_INT))
        return type_of_range(range_compared(range_of(subject), holds, range_of(other)));
    if (holds == OPERATOR_SAME)
        return type_identical(subject, other);
    if (holds != OPERATOR_NOT_SAME)
        return subject;
    if (type_is(other, MAY_BE_NULL))
        return type_without(subject, MAY_BE_NULL | MAY_BE_UNINIT);
    return type_is(other, MAY_BE_FALSE) || type_is(other, MAY_BE_TRUE) ? type_without(subject, kinds_of(other))
                                                                       : subject;
}

Transfer transfer_binary(Constants *constants, Operator kind, Type left, Type right)
{
    const KindMask printable = PLAIN_SCALARS | MAY_BE_STRING;
    Transfer folded;

    if (fold_binary(constants, kind, left, right, &folded))
        return folded;
    switch (kind) {
    case OPERATOR_ADD:
    case OPERATOR_SUBTRACT:
    case OPERATOR_MULTIPLY:
    case OPERATOR_DIVIDE:
    case OPERATOR_POWER: return transfer_arithmetic(kind, left, right);
    case OPERATOR_MODULO:
    case OPERATOR_BIT_AND:
    case OPERATOR_BIT_OR:
    case OPERATOR_BIT_XOR:
    case OPERATOR_SHIFT_LEFT:
    case OPERATOR_SHIFT_RIGHT: return transfer_integral(kind, left, right);
    case OPERATOR_CONCAT:
        return (Transfer){type_of_kinds(MAY_BE_STRING), type_is(left, printable) && type_is(right, printable)};
    case OPERATOR_XOR:
        return (Transfer){type_of_kinds(MAY_BE_BOOL),
                          !type_may_be(left, MAY_BE_DOUBLE) && !type_may_be(right, MAY_BE_DOUBLE)};
    case OPERATOR_COMPARE: return (Transfer){type_of_range((Range){-1, 1}), compares_quietly(kind, left, right)};
    default:
        return (Transfer){
            type_of_truth(type_compared(left, kind, right, true).bits, type_compared(left, kind, right, false).bits),
            compares_quietly(kind, left, right)};
    }
}

static Value cast_value(Context *cx, Cast cast, Value value)
{
    if (cast == CAST_INT)
        return value_int(value_to_int(cx, value));
    return cast == CAST_DOUBLE ? value_double(value_to_double(cx, value)) : value_string(value_to_string(cx, value));
}

Transfer transfer_cast(Constants *constants, Cast cast, Type operand)
{
    Transfer transfer = {type_of_kinds(cast_kinds(cast)), cast < CAST_ARRAY && type_is(operand, PLAIN_SCALARS)};
    Value value;

    if (type_is(operand, cast_kinds(cast)))
        return (Transfer){operand, true};
    if (cast == CAST_BOOL)
        return (Transfer){type_of_truth(type_where(operand, true).bits, type_where(operand, false).bits),
                          !type_may_be(operand, MAY_BE_DOUBLE)};
    if (cast < CAST_ARRAY && type_constant(operand, &value) && !(cast == CAST_STRING && value.tag == KIND_DOUBLE))
        keep_if_quiet(constants, cast_value(folder_context(&constants->folder), cast, value), &transfer);
    return transfer;
}

Transfer transfer_bit_not(Type operand)
{
    if (type_is(operand, MAY_BE_INT))
        return (Transfer){type_of_range((Range){~range_of(operand).high, ~range_of(operand).low}), true};
    return (Transfer){type_of_kinds(MAY_BE_INT | (operand.bits & MAY_BE_STRING)), false};
}

Transfer transfer_increment(Constants *constants, Type operand, bool adds)
{
    if (type_is(operand, MAY_BE_NUMBER))
        return transfer_binary(constants, adds ? OPERATOR_ADD : OPERATOR_SUBTRACT, operand,
                               type_of_literal(value_int(1)));
    return (Transfer){type_of_kinds(MAY_BE_NUMBER | (operand.bits & (MAY_BE_NULL | MAY_BE_BOOL | MAY_BE_STRING))),
                      false};
}

KindMask key_kinds(Type key)
{
    Value constant;

    if (type_constant(key, &constant) && constant.tag == KIND_STRING)
        return key_text(constant.string).string ? MAY_BE_STRING : MAY_BE_INT;
    return type_may_be(key, MAY_BE_STRING | MAY_BE_NULL) ? MAY_BE_INT | MAY_BE_STRING : MAY_BE_INT;
}

static Transfer transfer_array_element(Shape shape, Type key, bool is_quiet_read)
{
    Type values = type_read(type_of_kinds(shape.values));
    bool is_plain_key = type_is(key, MAY_BE_INT | MAY_BE_STRING);
    Value constant;

    if (!shape.model || !is_plain_key || !type_constant(key, &constant))
        return (Transfer){type_join(values, type_of_kinds(MAY_BE_NULL)), is_quiet_read && is_plain_key};

    const Value *element =
        array_find(shape.model, constant.tag == KIND_INT ? key_index(constant.integer) : key_text(constant.string));
    if (!element)
        return (Transfer){type_of_kinds(MAY_BE_NULL), is_quiet_read};
    return (Transfer){shape.is_model ? type_of_literal(*element) : values, true};
}

Transfer transfer_element(Type container, Type key, bool is_quiet_read)
{
    if (type_is(container, MAY_BE_ARRAY)) {
        Transfer read = transfer_array_element(shape_of(container), key, is_quiet_read);
        /* An array that only equals its model may hold counted copies of the model's elements. */
        return (Transfer){type_is_counted(container) ? type_maybe_counted(read.result) : read.result, read.is_quiet};
    }
    if (type_may_be(container, MAY_BE_ARRAY | MAY_BE_OBJECT))
        return (Transfer){ANY_VALUE, false};
    /* Strings of one byte are static, like the empty one that reading past the end gives. */
    bool may_be_null = is_quiet_read || !type_is(container, MAY_BE_STRING);
    return (Transfer){(Type){.bits = (container.bits & MAY_BE_STRING) | (may_be_null ? MAY_BE_NULL : 0)}, false};
}
