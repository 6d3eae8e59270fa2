/* bytecode/type.h: inferred types, as units store them. They are promises by the analysis, which the runtime trusts. */
#pragma once

#include "value/array.h"

/* Beside a KindMask: every string, or every array, of the type is static. */
enum {
    TYPE_STATIC_STRINGS = 1 << 16,
    TYPE_STATIC_ARRAYS = 1 << 17,
    TYPE_EXACT_CLASS = 1 << 18, /* `class_name` itself, and no subclass */
    TYPE_KINDS = MAY_BE_UNINIT | MAY_BE_ANY | MAY_BE_REF
};

/* A type with MAY_BE_REF says nothing of what the reference holds. */
typedef struct InferredType {
    uint32_t bits;
    String *class_name;             /* of its objects, or NULL for any */
    const struct ArrayShape *shape; /* of its arrays, or NULL for any */
} InferredType;

typedef enum ShapeKind {
    SHAPE_LIST,   /* keys 0 to n - 1 in order; one type for all values */
    SHAPE_RECORD, /* exactly `keys`, in order; one type for each value */
    SHAPE_MAP     /* one type for all keys, then one for all values */
} ShapeKind;

/* Shapes are trees. A repo keeps them in one table, each once. */
typedef struct ArrayShape {
    ShapeKind kind;
    const Array *keys;
    uint32_t type_count;
    InferredType types[];
} ArrayShape;

#define TYPE_UNKNOWN ((InferredType){.bits = TYPE_KINDS})

static inline KindMask type_kinds(InferredType type)
{
    return type.bits & TYPE_KINDS;
}

static inline bool type_bits_are_valid(uint64_t bits)
{
    return !(bits & ~(uint64_t)(TYPE_KINDS | TYPE_STATIC_STRINGS | TYPE_STATIC_ARRAYS | TYPE_EXACT_CLASS));
}

static inline bool type_may_be_counted(InferredType type)
{
    return (type.bits & (MAY_BE_OBJECT | MAY_BE_RESOURCE | MAY_BE_REF)) ||
           (type.bits & (MAY_BE_STRING | TYPE_STATIC_STRINGS)) == MAY_BE_STRING ||
           (type.bits & (MAY_BE_ARRAY | TYPE_STATIC_ARRAYS)) == MAY_BE_ARRAY;
}
