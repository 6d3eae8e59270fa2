/* inspect/print_type.h: inferred types as text, such as `null|object<="Shape"` or `static_array:list<int>`. */
#pragma once

#include "base/buffer.h"
#include "bytecode/type.h"

/* The kinds; then ="Class" or <="Class" for its objects; then :list<V>, :map<K, V> or :record<key: V, ...>. */
void print_type(Buffer *out, InferredType type);

static inline bool type_is_unknown(InferredType type)
{
    return type.bits == TYPE_KINDS && !type.class_name && !type.shape;
}
