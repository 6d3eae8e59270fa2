/* value/operators.c: arithmetic, bitwise and string operators. Comparisons are in compare.c.
 *
 * The left operand is converted first, and an exception from its diagnostics stops the operation.
 */
#include "value/operators.h"

#include <math.h>

#include "value/array_fill.h"
#include "value/number_text.h"

static COLD Value refuse_operands(Context *cx, Operator kind, Value left, Value right)
{
    static const char *const symbols[] = {
        [OPERATOR_ADD] = "+",     [OPERATOR_SUBTRACT] = "-",    [OPERATOR_MULTIPLY] = "*",     [OPERATOR_DIVIDE] = "/",
        [OPERATOR_MODULO] = "%",  [OPERATOR_POWER] = "**",      [OPERATOR_BIT_AND] = "&",      [OPERATOR_BIT_OR] = "|",
        [OPERATOR_BIT_XOR] = "^", [OPERATOR_SHIFT_LEFT] = "<<", [OPERATOR_SHIFT_RIGHT] = ">>",
    };
    if (cx->exception)
        return VALUE_NULL;
    return throw_error(cx, "TypeError", "Unsupported operand types: %s %s %s", value_type_name(cx, left), symbols[kind],
                       value_type_name(cx, right));
}

/* These two fail for an operand of the wrong type, and when a diagnostic throws. */
static bool operand_to_number(Context *cx, Value operand, Value *number)
{
    if (value_kind(operand) != KIND_STRING) {
        *number = value_is(operand, MAY_BE_NUMBER) ? operand : value_int(operand.tag == KIND_TRUE);
        return value_kind(operand) <= KIND_DOUBLE;
    }
    Numeric numeric = text_to_number(string_slice(operand.string), number, NULL);
    if (numeric != NUMERIC_PREFIX)
        return numeric == NUMERIC_YES;
    diagnose(cx, E_WARNING, "A non-numeric value encountered");
    return !cx->exception;
}

static bool operand_to_int(Context *cx, Value operand, Value *number)
{
    if (!operand_to_number(cx, operand, number))
        return false;
    if (number->tag == KIND_INT)
        return true;
    *number =
        value_int(operand.tag == KIND_DOUBLE ? double_to_int_implicitly(cx, number->number)
                                             : float_string_to_int_implicitly(cx, operand.string, number->number));
    return !cx->exception;
}

static Value operate_on_doubles(Context *cx, Operator kind, double left, double right)
{
    switch (kind) {
    case OPERATOR_ADD: return value_double(left + right);
    case OPERATOR_SUBTRACT: return value_double(left - right);
    case OPERATOR_MULTIPLY: return value_double(left * right);
    case OPERATOR_DIVIDE:
        return right != 0 ? value_double(left / right) : throw_error(cx, "DivisionByZeroError", "Division by zero");
    default:
        if (left == 0 && right < 0)
            diagnose(cx, E_DEPRECATED, "Power of base 0 and negative exponent is deprecated");
        return value_double(pow(left, right));
    }
}

/* By squaring. From the step that overflows, doubles take over, which decides how the result is rounded. */
static Value int_power(int64_t base, int64_t exponent)
{
    int64_t result = 1, product;
    while (exponent) {
        if (exponent % 2) {
            exponent--;
            if (__builtin_mul_overflow(result, base, &product))
                return value_double((double)result * (double)base * pow((double)base, (double)exponent));
            result = product;
        } else {
            exponent /= 2;
            if (__builtin_mul_overflow(base, base, &product))
                return value_double((double)result * pow((double)base * (double)base, (double)exponent));
            base = product;
        }
    }
    return value_int(result);
}

static Value shift(Context *cx, Operator kind, int64_t left, int64_t distance)
{
    if (distance < 0)
        return throw_error(cx, "ArithmeticError", "Bit shift by negative number");
    if (kind == OPERATOR_SHIFT_RIGHT)
        return value_int(left >> MIN(distance, 63));
    return value_int(distance < 64 ? (int64_t)((uint64_t)left << distance) : 0);
}

ALWAYS_INLINE int64_t combine_bits(Operator kind, int64_t left, int64_t right)
{
    return kind == OPERATOR_BIT_AND ? left & right : kind == OPERATOR_BIT_OR ? left | right : left ^ right;
}

static Value operate_on_ints(Context *cx, Operator kind, int64_t left, int64_t right)
{
    int64_t result;
    switch (kind) {
    case OPERATOR_ADD:
        if (!__builtin_add_overflow(left, right, &result))
            return value_int(result);
        break;
    case OPERATOR_SUBTRACT:
        if (!__builtin_sub_overflow(left, right, &result))
            return value_int(result);
        break;
    case OPERATOR_MULTIPLY:
        if (!__builtin_mul_overflow(left, right, &result))
            return value_int(result);
        break;
    case OPERATOR_DIVIDE:
        if (right && (right != -1 || left != INT64_MIN) && left % right == 0)
            return value_int(left / right);
        break;
    case OPERATOR_POWER:
        if (right >= 0)
            return int_power(left, right);
        break;
    case OPERATOR_MODULO:
        if (!right)
            return throw_error(cx, "DivisionByZeroError", "Modulo by zero");
        return value_int(right == -1 ? 0 : left % right);
    case OPERATOR_SHIFT_LEFT:
    case OPERATOR_SHIFT_RIGHT: return shift(cx, kind, left, right);
    default: return value_int(combine_bits(kind, left, right));
    }
    return operate_on_doubles(cx, kind, (double)left, (double)right);
}

static Value operate_on_numbers(Context *cx, Operator kind, Value left, Value right)
{
    if (left.tag == KIND_INT && right.tag == KIND_INT)
        return operate_on_ints(cx, kind, left.integer, right.integer);
    return operate_on_doubles(cx, kind, left.tag == KIND_INT ? (double)left.integer : left.number,
                              right.tag == KIND_INT ? (double)right.integer : right.number);
}

/* Only `|` keeps the tail of the longer string. */
static String *combine_bytes(Context *cx, Operator kind, const String *left, const String *right)
{
    const String *longer = left->length > right->length ? left : right;
    size_t common = MIN(left->length, right->length);
    String *result = string_alloc(cx, kind == OPERATOR_BIT_OR ? longer->length : common);

    size_t at = 0;
    for (int64_t words[2]; at + sizeof words[0] <= common; at += sizeof words[0]) {
        memcpy(&words[0], left->data + at, sizeof words[0]);
        memcpy(&words[1], right->data + at, sizeof words[0]);
        words[0] = combine_bits(kind, words[0], words[1]);
        memcpy(result->data + at, &words[0], sizeof words[0]);
    }
    for (; at < common; at++)
        result->data[at] = (char)combine_bits(kind, (uint8_t)left->data[at], (uint8_t)right->data[at]);
    memcpy(result->data + common, longer->data + common, result->length - common);
    return result;
}

static void add_missing_elements(Context *cx, Value *place, const Array *other)
{
    if (!other->count || other == place->array)
        return;
    Array *array = place_writable_array(cx, place);
    ARRAY_EACH (position, other) {
        Key key = array_key_at(other, position);
        if (!array_find_inline(array, key))
            array_fill_take(cx, array, key, value_dup_element(value_load(&other->values[position])));
    }
}

static Value concatenate(Context *cx, Value left, Value right)
{
    String *result = value_to_string(cx, left);
    if (!cx->exception) {
        String *head = result, *tail = value_to_string(cx, right);
        result = string_concat(cx, head, tail);
        string_release(cx, head);
        string_release(cx, tail);
    }
    return value_string(result);
}

ALWAYS_INLINE bool are_both(Kind kind, Value left, Value right)
{
    return value_kind(left) == kind && value_kind(right) == kind;
}

Value value_operate_on_held(Context *cx, Operator kind, Value left, Value right)
{
    if (kind == OPERATOR_CONCAT)
        return concatenate(cx, left, right);
    if (kind == OPERATOR_ADD && are_both(KIND_ARRAY, left, right)) {
        Value sum = value_dup(left);
        add_missing_elements(cx, &sum, right.array);
        return sum;
    }
    if (kind >= OPERATOR_BIT_AND && kind <= OPERATOR_BIT_XOR && are_both(KIND_STRING, left, right))
        return value_string(combine_bytes(cx, kind, left.string, right.string));

    bool takes_doubles = kind <= OPERATOR_DIVIDE || kind == OPERATOR_POWER;
    bool (*convert)(Context *, Value, Value *) = takes_doubles ? operand_to_number : operand_to_int;
    Value left_number, right_number;
    if (!convert(cx, left, &left_number) || !convert(cx, right, &right_number))
        return refuse_operands(cx, kind, left, right);
    return operate_on_numbers(cx, kind, left_number, right_number);
}

static bool exclusive_or(Context *cx, Value left, Value right)
{
    bool result = value_to_bool_quietly(left) != value_to_bool_quietly(right);
    if (left.tag == KIND_DOUBLE)
        value_to_bool(cx, left); /* for the warning about NAN */
    if (right.tag == KIND_DOUBLE)
        value_to_bool(cx, right);
    return result;
}

Value value_operate(Context *cx, Operator kind, Value left, Value right)
{
    switch (kind) {
    case OPERATOR_XOR: return value_bool(exclusive_or(cx, left, right));
    case OPERATOR_SAME: return value_bool(value_same(cx, left, right));
    case OPERATOR_NOT_SAME: return value_bool(!value_same(cx, left, right));
    case OPERATOR_EQUAL: return value_bool(value_equal(cx, left, right));
    case OPERATOR_NOT_EQUAL: return value_bool(!value_equal(cx, left, right));
    case OPERATOR_LESS: return value_bool(value_compare(cx, left, right) < 0);
    case OPERATOR_LESS_OR_EQUAL: return value_bool(value_compare(cx, left, right) <= 0);
    case OPERATOR_GREATER: return value_bool(value_compare(cx, right, left) < 0);
    case OPERATOR_GREATER_OR_EQUAL: return value_bool(value_compare(cx, right, left) <= 0);
    case OPERATOR_COMPARE: return value_int(value_compare(cx, left, right));
    case OPERATOR_CONCAT:
        if (are_both(KIND_STRING, left, right))
            return value_string(string_concat(cx, left.string, right.string));
        break;
    default:
        if (are_both(KIND_INT, left, right))
            return operate_on_ints(cx, kind, left.integer, right.integer);
        break;
    }
    /* A conversion may run PHP code that overwrites the variables which the operands are borrowed from. */
    Value result = value_operate_on_held(cx, kind, value_dup(left), value_dup(right));
    value_release(cx, left);
    value_release(cx, right);
    return result;
}

static void append_to_place(Context *cx, Value *place, Value right)
{
    if (LIKELY(value_kind(right) == KIND_STRING)) {
        value_store(place, value_string(string_append_take(cx, place->string, string_slice(right.string))));
        return;
    }
    /* The conversion may change the place. PHP goes on with the string that was there. */
    String *head = string_dup(place->string), *tail = value_to_string(cx, right);
    if (cx->exception) {
        string_release(cx, head);
    } else {
        if (place->tag == TAG_STRING && place->string == head)
            value_replace_take(cx, place, VALUE_NULL);
        value_replace_take(cx, place, value_string(string_append_take(cx, head, string_slice(tail))));
    }
    string_release(cx, tail);
}

void place_operate(Context *cx, Operator kind, Value *place, Value right)
{
    if (kind == OPERATOR_CONCAT && value_kind(*place) == KIND_STRING) {
        append_to_place(cx, place, right);
    } else if (kind == OPERATOR_ADD && are_both(KIND_ARRAY, *place, right)) {
        add_missing_elements(cx, place, right.array);
    } else {
        Value result = value_operate(cx, kind, value_load(place), right);
        if (UNLIKELY(cx->exception))
            value_release(cx, result);
        else
            value_replace_take(cx, place, result);
    }
}

Value value_bit_not(Context *cx, Value value)
{
    if (value_is(value, MAY_BE_NUMBER))
        return value_int(~(value.tag == KIND_INT ? value.integer : double_to_int_implicitly(cx, value.number)));
    if (value_kind(value) != KIND_STRING)
        return throw_error(cx, "TypeError", "Cannot perform bitwise not on %s", value_name(cx, value));

    String *result = string_alloc(cx, value.string->length);
    for (size_t at = 0; at < result->length; at++)
        result->data[at] = (char)~value.string->data[at];
    return value_string(result);
}

/* Perl's string increment: "Az" gives "Ba". */
static String *string_increment(Context *cx, const String *string)
{
    if (!string->length)
        return string_of_byte('1');
    String *result = string_alloc(cx, string->length);
    memcpy(result->data, string->data, string->length);

    for (size_t at = result->length; at--;) {
        char byte = result->data[at], lower = ascii_lower(byte);
        if (lower != 'z' && byte != '9') {
            /* Any other byte than a letter or digit swallows the carry. */
            if ((lower >= 'a' && lower < 'z') || (byte >= '0' && byte < '9'))
                result->data[at]++;
            return result;
        }
        result->data[at] = (char)(byte == '9' ? '0' : byte - ('z' - 'a'));
    }
    String *longer = string_concat(cx, string_of_byte(result->data[0] == '0' ? '1' : (uint8_t)result->data[0]), result);
    string_release(cx, result);
    return longer;
}

static Value step_string(Context *cx, Value value, int step)
{
    Value result;
    if (text_to_number(string_slice(value.string), &result, NULL) == NUMERIC_YES)
        return operate_on_numbers(cx, OPERATOR_ADD, result, value_int(step));

    value_dup(value);
    if (step > 0) {
        diagnose(cx, E_DEPRECATED, "Increment on non-numeric string is deprecated, use str_increment() instead");
        result = value_string(string_increment(cx, value.string));
    } else if (value.string->length) {
        diagnose(cx, E_DEPRECATED, "Decrement on non-numeric string has no effect and is deprecated");
        return value;
    } else {
        diagnose(cx, E_DEPRECATED, "Decrement on empty string is deprecated as non-numeric");
        result = value_int(-1);
    }
    value_release(cx, cx->exception ? result : value);
    return cx->exception ? value : result;
}

/* If it throws, the result is the value as it was. */
static Value step_value(Context *cx, Value value, int step)
{
    if (value_is(value, MAY_BE_NUMBER))
        return operate_on_numbers(cx, OPERATOR_ADD, value, value_int(step));
    if (value_kind(value) == KIND_STRING)
        return step_string(cx, value, step);
    if (value.tag == KIND_NULL && step > 0)
        return value_int(1);

    value_dup(value);
    if (value_is(value, MAY_BE_NULL | MAY_BE_BOOL))
        diagnose(cx, E_WARNING, "%s on type %s has no effect, this will change in the next major version of PHP",
                 step > 0 ? "Increment" : "Decrement", value_type_name(cx, value));
    else
        throw_error(cx, "TypeError", "Cannot %s %s", step > 0 ? "increment" : "decrement", value_type_name(cx, value));
    return value;
}

Value value_increment(Context *cx, Value value)
{
    return step_value(cx, value, 1);
}

Value value_decrement(Context *cx, Value value)
{
    return step_value(cx, value, -1);
}
