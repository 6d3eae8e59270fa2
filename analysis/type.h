/* analysis/type.h: the lattice of types. A type is a set of values, and a small value itself: nothing is allocated.
 *
 * Its `bits` say which kinds it has. Five kinds can be narrowed by a *detail*: ints by a range, doubles and strings to
 * one constant, arrays by a shape, and objects by a class.
 *
 * Invariant: a type has a detail only if exactly one of those five is among its kinds, and only if the detail excludes
 * something. So equal sets have equal fields, and only a range can grow more than a few times.
 *
 * The type of a variable may have MAY_BE_UNINIT and MAY_BE_REF. The rest then describes it where it is neither: a
 * reference may hold anything, as any code may write to it.
 */
#pragma once

#include "bytecode/metadata.h"

/* Beside a KindMask. Without them, all its strings or arrays are static. */
enum {
    MAY_COUNT_STRING = 1 << 16,
    MAY_COUNT_ARRAY = 1 << 17,
    DETAILED_KINDS = MAY_BE_NUMBER | MAY_BE_STRING | MAY_BE_ARRAY | MAY_BE_OBJECT
};

typedef struct Range {
    int64_t low, high; /* both included */
} Range;

#define ANY_INT ((Range){INT64_MIN, INT64_MAX})

typedef struct Shape {
    const Array *model; /* a static array whose keys it has, in order; or NULL */
    uint16_t keys;      /* KindMasks. An array among the values may have any shape */
    uint16_t values;
    bool is_list;
    bool is_model; /* it equals `model`, values and all */
} Shape;

#define ANY_SHAPE ((Shape){.keys = MAY_BE_INT | MAY_BE_STRING, .values = MAY_BE_ANY | MAY_BE_REF})

typedef struct Type {
    uint32_t bits;
    bool has_detail;
    bool is_exact; /* its objects are of the class itself, and of no subclass */
    union {
        Range range;
        double number;
        String *string;
        Shape shape;
        struct {
            String *class_name;               /* stands for whatever class has that name when the program runs */
            const struct IndexedClass *class; /* which is certainly this one; or NULL */
        };
    };
} Type;

/* Every value of those kinds. */
static inline Type type_of_kinds(KindMask kinds)
{
    return (Type){.bits = kinds | (kinds & MAY_BE_STRING ? MAY_COUNT_STRING : 0) |
                          (kinds & MAY_BE_ARRAY ? MAY_COUNT_ARRAY : 0)};
}

#define NO_VALUE ((Type){0})
#define ANY_VALUE type_of_kinds(MAY_BE_ANY)
#define ANY_VARIABLE type_of_kinds(TYPE_KINDS)

static inline KindMask kinds_of(Type type)
{
    return type.bits & TYPE_KINDS;
}

static inline bool type_may_be(Type type, KindMask kinds)
{
    return type.bits & kinds;
}

/* Whether it has a value, and none of another kind. */
static inline bool type_is(Type type, KindMask kinds)
{
    return kinds_of(type) && !(kinds_of(type) & ~kinds);
}

static inline bool type_has_detail(Type type, KindMask kind)
{
    return type.has_detail && (type.bits & kind);
}

static inline Range range_of(Type type)
{
    return type_has_detail(type, MAY_BE_INT) ? type.range : ANY_INT;
}

static inline Shape shape_of(Type type)
{
    return type_has_detail(type, MAY_BE_ARRAY) ? type.shape : ANY_SHAPE;
}

static inline bool type_is_counted(Type type)
{
    return type.bits & (MAY_COUNT_STRING | MAY_COUNT_ARRAY | MAY_BE_OBJECT | MAY_BE_RESOURCE | MAY_BE_REF);
}

/* Whether a program could tell when such a value is released: by a destructor, a weak reference or an object's id. */
static inline bool type_release_is_visible(Type type)
{
    const KindMask visible = MAY_BE_OBJECT | MAY_BE_RESOURCE | MAY_BE_REF;
    return (type.bits & visible) ||
           ((type.bits & MAY_COUNT_ARRAY) && (shape_of(type).values & (visible | MAY_BE_ARRAY)));
}

/* `value` is static. */
Type type_of_literal(Value value);

/* An empty range gives NO_VALUE. */
Type type_of_range(Range range);

/* Arrays that may be counted. */
Type type_of_shape(Shape shape);
Type type_of_class(String *name, const struct IndexedClass *class, bool is_exact);

/* Whether it has exactly one value, which is static. */
bool type_constant(Type type, Value *value);

/* The least type that holds both. */
Type type_join(Type a, Type b);

/* Holds both, and is chosen so that a chain of widenings soon ends. */
Type type_widen(Type older, Type newer);
bool type_equal(Type a, Type b);

static inline bool type_is_within(Type a, Type b)
{
    return type_equal(type_join(a, b), b);
}

/* Its values that are of those kinds. */
Type type_only(Type type, KindMask kinds);

static inline Type type_without(Type type, KindMask kinds)
{
    return type_only(type, TYPE_KINDS & ~kinds);
}

/* Its values that are true, or false, as conditions. */
Type type_where(Type type, bool truth);

/* What reading a variable or a cell of this type gives. */
static inline Type type_read(Type type)
{
    if (!type_may_be(type, MAY_BE_REF | MAY_BE_UNINIT))
        return type;
    if (type_may_be(type, MAY_BE_REF))
        return ANY_VALUE;
    type.bits = (type.bits & ~(uint32_t)MAY_BE_UNINIT) | MAY_BE_NULL;
    return type;
}

/* The same values, whether static or counted. */
Type type_maybe_counted(Type type);

/* The kinds, and whether they are static: what the loader uses of a type. */
InferredType type_to_inferred(Type type);
