#include "analysis/range.h"

static bool range_multiply(Range left, Range right, Range *result)
{
    const int64_t factors[4][2] = {
        {left.low, right.low}, {left.low, right.high}, {left.high, right.low}, {left.high, right.high}};

    *result = (Range){INT64_MAX, INT64_MIN};
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        int64_t product;
        if (__builtin_mul_overflow(factors[i][0], factors[i][1], &product))
            return false;
        *result = (Range){MIN(result->low, product), MAX(result->high, product)};
    }
    return true;
}

/* The remainder has the sign of the dividend, and is smaller than the divisor. */
static Range range_modulo(Range left, Range right)
{
    int64_t largest = MAX(right.high > 0 ? right.high - 1 : 0, right.low < 0 ? -(right.low + 1) : 0);

    return (Range){left.low < 0 ? MAX(left.low, -largest) : 0, left.high > 0 ? MIN(left.high, largest) : 0};
}

static bool range_bitwise(Operator kind, Range left, Range right, Range *result)
{
    if (kind == OPERATOR_BIT_AND) {
        *result = (Range){0, MIN(left.low < 0 ? INT64_MAX : left.high, right.low < 0 ? INT64_MAX : right.high)};
        return left.low >= 0 || right.low >= 0;
    }
    uint64_t highest = (uint64_t)(left.high | right.high | 1);
    *result = (Range){0, (int64_t)(UINT64_MAX >> __builtin_clzll(highest))};
    return left.low >= 0 && right.low >= 0;
}

static Range range_shift_right(Range left, Range right)
{
    int least = (int)MIN(MAX(right.low, 0), 63), most = (int)MIN(MAX(right.high, 0), 63);

    return (Range){left.low >> (left.low < 0 ? least : most), left.high >> (left.high < 0 ? most : least)};
}

static bool try_operate(Operator kind, Range left, Range right, Range *result)
{
    switch (kind) {
    case OPERATOR_ADD:
        return !__builtin_add_overflow(left.low, right.low, &result->low) &&
               !__builtin_add_overflow(left.high, right.high, &result->high);
    case OPERATOR_SUBTRACT:
        return !__builtin_sub_overflow(left.low, right.high, &result->low) &&
               !__builtin_sub_overflow(left.high, right.low, &result->high);
    case OPERATOR_MULTIPLY: return range_multiply(left, right, result);
    case OPERATOR_MODULO: *result = range_modulo(left, right); return true;
    case OPERATOR_BIT_AND:
    case OPERATOR_BIT_OR:
    case OPERATOR_BIT_XOR: return range_bitwise(kind, left, right, result);
    case OPERATOR_SHIFT_LEFT:
        return right.low >= 0 && right.high < 63 &&
               range_multiply(left, (Range){INT64_C(1) << right.low, INT64_C(1) << right.high}, result);
    case OPERATOR_SHIFT_RIGHT: *result = range_shift_right(left, right); return true;
    default: return false;
    }
}

bool range_operate(Operator kind, Range left, Range right, Range *result)
{
    Range range;

    if (!try_operate(kind, left, right, &range))
        return false;
    *result = range;
    return true;
}

Range range_compared(Range subject, Operator kind, Range other)
{
    const Range empty = {1, 0};

    switch (kind) {
    case OPERATOR_SAME:
    case OPERATOR_EQUAL: return (Range){MAX(subject.low, other.low), MIN(subject.high, other.high)};
    case OPERATOR_LESS:
        return other.high == INT64_MIN ? empty : (Range){subject.low, MIN(subject.high, other.high - 1)};
    case OPERATOR_LESS_OR_EQUAL: return (Range){subject.low, MIN(subject.high, other.high)};
    case OPERATOR_GREATER:
        return other.low == INT64_MAX ? empty : (Range){MAX(subject.low, other.low + 1), subject.high};
    case OPERATOR_GREATER_OR_EQUAL: return (Range){MAX(subject.low, other.low), subject.high};
    default:
        if (other.low != other.high)
            return subject;
        if (subject.low == subject.high)
            return subject.low == other.low ? empty : subject;
        return (Range){subject.low + (subject.low == other.low), subject.high - (subject.high == other.low)};
    }
}
