/* value/compare.c: PHP's identity, equality and order.
 *
 * Nested arrays are walked with a stack of pairs on the heap. Each pair holds a count of its arrays, because comparing
 * an object may run PHP code.
 */
#include <math.h>

#include "value/keys.h"
#include "value/number_text.h"
#include "value/operators.h"

enum {
    NO_ORDER = 1,
    SHALLOW_DEPTH = 8
};

static int compare_ints(int64_t left, int64_t right)
{
    return (left > right) - (left < right);
}

static int compare_numbers(Value left, Value right)
{
    if (left.tag == KIND_INT && right.tag == KIND_INT)
        return compare_ints(left.integer, right.integer);
    double a = left.tag == KIND_INT ? (double)left.integer : left.number;
    double b = right.tag == KIND_INT ? (double)right.integer : right.number;
    return a == b ? 0 : a < b ? -1 : 1;
}

/* False unless both are numeric, and reading them as numbers lost nothing that tells them apart. */
static bool compare_numeric_strings(const String *left, const String *right, int *order)
{
    Value a, b;
    bool a_overflowed, b_overflowed;
    if (text_to_number(string_slice(left), &a, &a_overflowed) != NUMERIC_YES ||
        text_to_number(string_slice(right), &b, &b_overflowed) != NUMERIC_YES)
        return false;

    if (a.tag == KIND_INT && b_overflowed)
        *order = signbit(b.number) ? 1 : -1;
    else if (b.tag == KIND_INT && a_overflowed)
        *order = signbit(a.number) ? -1 : 1;
    else
        *order = compare_numbers(a, b);
    return *order || !((a_overflowed && b_overflowed) || (a.tag == KIND_DOUBLE && isinf(a.number)));
}

ALWAYS_INLINE bool may_be_numeric(const String *string)
{
    return (uint8_t)string->data[0] <= '9';
}

static int string_compare_loosely(const String *left, const String *right)
{
    int order;
    if (may_be_numeric(left) && may_be_numeric(right) && compare_numeric_strings(left, right, &order))
        return order;
    return slice_compare(string_slice(left), string_slice(right));
}

bool string_equal_loosely(const String *left, const String *right)
{
    int order;
    if (may_be_numeric(left) && may_be_numeric(right) && compare_numeric_strings(left, right, &order))
        return order == 0;
    return string_equal(left, right);
}

static NOINLINE int compare_number_with_string(const Context *cx, Value number, const String *string)
{
    Value other;
    if (text_to_number(string_slice(string), &other, NULL) == NUMERIC_YES)
        return compare_numbers(number, other);
    char buffer[DOUBLE_TEXT_SIZE];
    Slice text = number.tag == KIND_INT ? int_to_text(buffer, number.integer)
                                        : double_to_text(buffer, number.number, cx->precision);
    return slice_compare(text, string_slice(string));
}

/* What an object counts as beside a value of another kind; VALUE_UNINIT where it is simply the greater. */
static Value stand_in_for_object(Context *cx, Object *object, Value other)
{
    if (value_is(other, MAY_BE_NUMBER)) {
        diagnose(cx, E_NOTICE, "Object of class %s could not be converted to %s", cx->hooks->class_name(cx, object),
                 value_type_name(cx, other));
        return value_int(1);
    }
    String *string = value_kind(other) == KIND_STRING ? cx->hooks->object_to_string(cx, object) : NULL;
    return string ? value_string(string) : VALUE_UNINIT;
}

static int compare_with_object(Context *cx, Value left, Value right)
{
    if (left.tag == right.tag)
        return left.object == right.object ? 0 : cx->hooks->compare_objects(cx, left.object, right.object);
    bool is_left = left.tag == TAG_OBJECT;
    Object *object = is_left ? left.object : right.object;
    if (cx->hooks->object_is_enum_case(cx, object))
        return NO_ORDER;

    value_dup(left);
    value_dup(right);
    Value stand_in = stand_in_for_object(cx, object, is_left ? right : left);
    int order = is_left ? 1 : -1;
    if (stand_in.tag != KIND_UNINIT)
        order = value_compare(cx, is_left ? stand_in : left, is_left ? right : stand_in);
    value_release(cx, stand_in);
    value_release(cx, left);
    value_release(cx, right);
    return order;
}

static Value quiet_number(Value value)
{
    if (value_kind(value) == KIND_STRING)
        text_to_number(string_slice(value.string), &value, NULL);
    return value.tag == TAG_RESOURCE ? value_int(value.resource->id) : value;
}

/* For anything but two arrays. */
static int compare_flat(Context *cx, Value left, Value right)
{
    KindMask kinds = 1U << value_kind(left) | 1U << value_kind(right);
    bool left_is_string = value_kind(left) == KIND_STRING;

    if (!(kinds & ~MAY_BE_NUMBER))
        return compare_numbers(left, right);
    if (kinds == MAY_BE_STRING)
        return string_compare_loosely(left.string, right.string);
    if (kinds == (MAY_BE_STRING | MAY_BE_NULL))
        return left_is_string ? left.string->length != 0 : -(right.string->length != 0);
    if (kinds & (MAY_BE_UNINIT | MAY_BE_NULL | MAY_BE_BOOL))
        return value_to_bool_quietly(left) - value_to_bool_quietly(right);
    if (kinds & MAY_BE_OBJECT)
        return compare_with_object(cx, left, right);
    if (kinds & MAY_BE_ARRAY)
        return value_kind(left) == KIND_ARRAY ? 1 : -1;
    if (kinds & MAY_BE_RESOURCE)
        return compare_numbers(quiet_number(left), quiet_number(right));

    Value number = left_is_string ? right : left;
    if (number.tag == KIND_DOUBLE && isnan(number.number))
        return NO_ORDER;
    return left_is_string ? -compare_number_with_string(cx, number, left.string)
                          : compare_number_with_string(cx, number, right.string);
}

/* Likewise. */
ALWAYS_INLINE bool same_flat(Value left, Value right)
{
    if (value_kind(left) != value_kind(right))
        return false;
    if (value_kind(left) == KIND_STRING)
        return string_equal(left.string, right.string);
    if (left.tag == KIND_DOUBLE)
        return left.number == right.number;
    return left.tag <= KIND_TRUE || left.integer == right.integer;
}

ALWAYS_INLINE bool are_arrays(Value left, Value right)
{
    return value_kind(left) == KIND_ARRAY && value_kind(right) == KIND_ARRAY;
}

typedef struct Pair {
    Array *left, *right;
    uint32_t left_position, right_position;
} Pair;

typedef struct Walk {
    Context *cx;
    Pair *pairs; /* `shallow`, until that is full */
    size_t depth, capacity;
    Pair shallow[SHALLOW_DEPTH];
} Walk;

static void free_pairs(Walk *walk)
{
    if (walk->pairs != walk->shallow)
        heap_free(&walk->cx->heap, walk->pairs, walk->capacity * sizeof(Pair));
}

/* Returns the order if it is clear without a look at the elements, and otherwise zero. */
static int enter_pair(Walk *walk, Array *left, Array *right)
{
    if (left == right)
        return 0;
    if (UNLIKELY(left->header.flags & HEADER_VISITING)) {
        throw_error(walk->cx, "Error", "Nesting level too deep - recursive dependency?");
        return NO_ORDER;
    }
    if (left->count != right->count || !left->count)
        return compare_ints(left->count, right->count);

    if (UNLIKELY(walk->depth == walk->capacity)) {
        size_t size = walk->capacity * sizeof(Pair);
        Pair *pairs = memcpy(heap_alloc(&walk->cx->heap, 2 * size), walk->pairs, size);
        free_pairs(walk);
        walk->pairs = pairs;
        walk->capacity *= 2;
    }
    if (!(left->header.flags & HEADER_STATIC))
        left->header.flags |= HEADER_VISITING;
    walk->pairs[walk->depth++] = (Pair){array_dup(left), array_dup(right), 0, 0};
    return 0;
}

static void leave_pair(Walk *walk)
{
    const Pair *pair = &walk->pairs[--walk->depth];
    if (!(pair->left->header.flags & HEADER_STATIC))
        pair->left->header.flags &= (uint8_t)~HEADER_VISITING;
    array_release(walk->cx, pair->left);
    array_release(walk->cx, pair->right);
}

/* The next value on the right, if it has this key. */
ALWAYS_INLINE const Value *next_with_key(Pair *pair, Key key)
{
    uint32_t position = array_skip_holes(pair->right, pair->right_position);
    pair->right_position = position + 1;
    return same_flat(key_value(key), key_value(array_key_at(pair->right, position))) ? &pair->right->values[position]
                                                                                     : NULL;
}

/* Whether two values are the same, and so plain that comparing them is no more than this. */
ALWAYS_INLINE bool are_plainly_same(Value left, Value right)
{
    return value_is(left, MAY_BE_NULL | MAY_BE_BOOL | MAY_BE_INT | MAY_BE_STRING) && same_flat(left, right);
}

static bool arrays_are_plainly_same(const Array *left, const Array *right)
{
    uint32_t count = left->count;
    const Keys *keys = left->keys, *others = right->keys;

    if (right->count != count || left->used != count || right->used != count || !keys != !others)
        return false;
    for (uint32_t at = 0; at < count; at++) {
        if (!are_plainly_same(value_load(&left->values[at]), value_load(&right->values[at])) ||
            (keys != others && !entry_equal(keys->entries[at], others->entries[at])))
            return false;
    }
    return true;
}

/* With `strictly`, the result only says whether they are identical. */
static NOINLINE int compare_arrays(Context *cx, Array *left, Array *right, bool strictly)
{
    if (left == right || arrays_are_plainly_same(left, right))
        return 0;

    Walk walk;
    walk.cx = cx;
    walk.pairs = walk.shallow;
    walk.depth = 0;
    walk.capacity = SHALLOW_DEPTH;

    int order = enter_pair(&walk, left, right);
    while (walk.depth) {
        Pair *pair = &walk.pairs[walk.depth - 1];
        uint32_t position = array_skip_holes(pair->left, pair->left_position);
        if (order || position >= pair->left->used) {
            leave_pair(&walk);
            continue;
        }
        pair->left_position = position + 1;
        Key key = array_key_at(pair->left, position);
        const Value *other = strictly ? next_with_key(pair, key) : array_find(pair->right, key);
        if (!other) {
            order = NO_ORDER;
            continue;
        }
        Value a = value_deref(value_load(&pair->left->values[position])), b = value_deref(value_load(other));
        if (are_arrays(a, b))
            order = enter_pair(&walk, a.array, b.array);
        else
            order = strictly ? !same_flat(a, b) : compare_flat(cx, a, b);
    }
    free_pairs(&walk);
    return order;
}

bool value_same(Context *cx, Value left, Value right)
{
    if (!are_arrays(left, right))
        return same_flat(left, right);
    return left.array->count == right.array->count && compare_arrays(cx, left.array, right.array, true) == 0;
}

bool value_equal(Context *cx, Value left, Value right)
{
    if (value_kind(left) == KIND_STRING && value_kind(right) == KIND_STRING)
        return string_equal_loosely(left.string, right.string);
    return value_compare(cx, left, right) == 0;
}

int value_compare(Context *cx, Value left, Value right)
{
    return are_arrays(left, right) ? compare_arrays(cx, left.array, right.array, false) : compare_flat(cx, left, right);
}
