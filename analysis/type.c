#include "analysis/type.h"

#include "analysis/index.h"

enum {
    /* The elements of a longer literal are not looked at. */
    LONGEST_INSPECTED_LITERAL = 64
};

static Type with_range(Type type, Range range)
{
    type.has_detail = range.low != INT64_MIN || range.high != INT64_MAX;
    type.range = range;
    return type;
}

static bool shape_equal(Shape a, Shape b)
{
    return a.model == b.model && a.keys == b.keys && a.values == b.values && a.is_list == b.is_list &&
           a.is_model == b.is_model;
}

static Type with_shape(Type type, Shape shape)
{
    type.has_detail = !shape_equal(shape, ANY_SHAPE);
    type.shape = shape;
    return type;
}

static Shape shape_of_literal(const Array *array)
{
    Shape shape = {.model = array, .is_model = true, .is_list = !array->keys};

    if (array->count > LONGEST_INSPECTED_LITERAL) {
        shape.keys = shape.is_list ? MAY_BE_INT : MAY_BE_INT | MAY_BE_STRING;
        shape.values = MAY_BE_ANY & ~(MAY_BE_OBJECT | MAY_BE_RESOURCE);
        return shape;
    }
    ARRAY_EACH (position, array) {
        shape.keys |= array_key_at(array, position).string ? MAY_BE_STRING : MAY_BE_INT;
        shape.values |= 1U << value_kind(array->values[position]);
    }
    return shape;
}

Type type_of_literal(Value value)
{
    Type type = {.bits = 1U << value_kind(value), .has_detail = value_is(value, DETAILED_KINDS)};

    if (value.tag == KIND_INT)
        type.range = (Range){value.integer, value.integer};
    else if (value.tag == KIND_DOUBLE)
        type.number = value.number;
    else if (value.tag == KIND_STRING)
        type.string = value.string;
    else if (value.tag == KIND_ARRAY)
        type.shape = shape_of_literal(value.array);
    return type;
}

Type type_of_range(Range range)
{
    return range.low > range.high ? NO_VALUE : with_range((Type){.bits = MAY_BE_INT}, range);
}

Type type_of_shape(Shape shape)
{
    return with_shape(type_of_kinds(MAY_BE_ARRAY), shape);
}

Type type_of_class(String *name, const IndexedClass *class, bool is_exact)
{
    return (Type){.bits = MAY_BE_OBJECT, .has_detail = true, .is_exact = is_exact, .class_name = name, .class = class};
}

bool type_constant(Type type, Value *value)
{
    switch (kinds_of(type)) {
    case MAY_BE_NULL: *value = VALUE_NULL; return true;
    case MAY_BE_FALSE: *value = VALUE_FALSE; return true;
    case MAY_BE_TRUE: *value = VALUE_TRUE; return true;
    case MAY_BE_INT: *value = value_int(type.range.low); return type.has_detail && type.range.low == type.range.high;
    case MAY_BE_DOUBLE: *value = value_double(type.number); return type.has_detail;
    case MAY_BE_STRING: *value = (Value){.string = type.string, .tag = KIND_STRING}; return type.has_detail;
    case MAY_BE_ARRAY:
        *value = (Value){.array = (Array *)type.shape.model, .tag = KIND_ARRAY};
        return type.has_detail && type.shape.is_model;
    default: return false;
    }
}

static bool same_class_name(Type a, Type b)
{
    return a.class_name == b.class_name || slice_equal_folded(string_slice(a.class_name), string_slice(b.class_name));
}

/* Both have a detail, for the same kind. */
static bool details_equal(Type a, Type b)
{
    switch (a.bits & DETAILED_KINDS) {
    case MAY_BE_INT: return a.range.low == b.range.low && a.range.high == b.range.high;
    /* By their bits: 0.0 is not -0.0, and NAN is itself. */
    case MAY_BE_DOUBLE: return value_double(a.number).integer == value_double(b.number).integer;
    case MAY_BE_STRING: return string_equal(a.string, b.string);
    case MAY_BE_ARRAY: return shape_equal(a.shape, b.shape);
    default: return a.is_exact == b.is_exact && a.class == b.class && same_class_name(a, b);
    }
}

bool type_equal(Type a, Type b)
{
    return a.bits == b.bits && a.has_detail == b.has_detail && (!a.has_detail || details_equal(a, b));
}

static Shape join_shapes(Shape a, Shape b)
{
    bool shares_model = a.model == b.model;

    return (Shape){.model = shares_model ? a.model : NULL,
                   .keys = a.keys | b.keys,
                   .values = a.values | b.values,
                   .is_list = a.is_list && b.is_list,
                   .is_model = shares_model && a.is_model && b.is_model};
}

static Type join_classes(Type a, Type b)
{
    const IndexedClass *ancestor = a.class && b.class ? indexed_class_common_ancestor(a.class, b.class) : NULL;

    if (same_class_name(a, b))
        return type_of_class(a.class_name, a.class == b.class ? a.class : NULL, a.is_exact && b.is_exact);
    return ancestor ? type_of_class(ancestor->info->name, ancestor, false) : NO_VALUE;
}

/* Gives a type whose detail, if it has one, holds both. Its bits mean nothing. */
static Type join_details(Type a, Type b)
{
    if (!(a.bits & DETAILED_KINDS))
        return b;
    if (!(b.bits & DETAILED_KINDS))
        return a;
    if (!a.has_detail || !b.has_detail || ((a.bits ^ b.bits) & DETAILED_KINDS))
        return NO_VALUE;
    if (type_may_be(a, MAY_BE_INT))
        return with_range(a, (Range){MIN(a.range.low, b.range.low), MAX(a.range.high, b.range.high)});
    if (type_may_be(a, MAY_BE_ARRAY))
        return with_shape(a, join_shapes(a.shape, b.shape));
    if (type_may_be(a, MAY_BE_OBJECT))
        return join_classes(a, b);
    return details_equal(a, b) ? a : NO_VALUE;
}

Type type_join(Type a, Type b)
{
    Type joined = join_details(a, b);

    joined.bits = a.bits | b.bits;
    return joined;
}

/* A bound that has moved jumps to the next of a few stops. Stopping one short of the end keeps a counter that is tested
 * before each step from overflowing, and UINT32_MAX does so for one that a length bounds, whatever its steps. */
Type type_widen(Type older, Type newer)
{
    Type joined = type_join(older, newer);

    if (!type_has_detail(joined, MAY_BE_INT) || !type_may_be(older, MAY_BE_INT))
        return joined;
    Range range = joined.range;
    if (range.low < older.range.low)
        range.low = range.low >= 0 ? 0 : MIN(range.low, INT64_MIN + 1);
    if (range.high > older.range.high)
        range.high = range.high <= UINT32_MAX ? UINT32_MAX : MAX(range.high, INT64_MAX - 1);
    return with_range(joined, range);
}

Type type_only(Type type, KindMask kinds)
{
    type.bits &= type_of_kinds(kinds).bits;
    type.has_detail &= type_may_be(type, DETAILED_KINDS);
    return type;
}

static Type ints_where(Type ints, bool truth)
{
    Range range = range_of(ints);

    if (!truth)
        return type_of_range((Range){MAX(range.low, 0), MIN(range.high, 0)});
    return type_of_range((Range){range.low ? range.low : 1, range.high ? range.high : -1});
}

Type type_where(Type type, bool truth)
{
    KindMask excluded =
        truth ? MAY_BE_UNINIT | MAY_BE_NULL | MAY_BE_FALSE : MAY_BE_TRUE | MAY_BE_OBJECT | MAY_BE_RESOURCE;
    Value constant;

    type = type_without(type, excluded);
    if ((type.bits & DETAILED_KINDS) == MAY_BE_INT)
        return type_join(type_without(type, MAY_BE_INT), ints_where(type, truth));
    if (type_constant(type_only(type, DETAILED_KINDS), &constant) && value_to_bool_quietly(constant) != truth)
        return type_without(type, DETAILED_KINDS);
    return type;
}

Type type_maybe_counted(Type type)
{
    type.bits = type_of_kinds(kinds_of(type)).bits;
    return type;
}

InferredType type_to_inferred(Type type)
{
    uint32_t bits = kinds_of(type);

    if ((type.bits & (MAY_BE_STRING | MAY_COUNT_STRING)) == MAY_BE_STRING)
        bits |= TYPE_STATIC_STRINGS;
    if ((type.bits & (MAY_BE_ARRAY | MAY_COUNT_ARRAY)) == MAY_BE_ARRAY)
        bits |= TYPE_STATIC_ARRAYS;
    return (InferredType){.bits = bits};
}
