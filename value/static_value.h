/* value/static_value.h: static strings and arrays, which are uncounted and never written.
 *
 * A static array is one block: the Array, its values, and its Keys if it has any. It has no holes, and holds only
 * null, booleans, numbers and other static values. Repos store these same blocks, so that they are used in place.
 */
#pragma once

#include "base/name_map.h"
#include "value/array.h"

/* Each `_init` builds the value in zeroed, 8-byte aligned memory of the matching `_size`. */
size_t static_string_size(size_t length);
String *static_string_init(void *memory, Slice text);

static inline String *static_string(Arena *arena, Slice text)
{
    return static_string_init(arena_alloc(arena, static_string_size(text.length)), text);
}

/* The copy points to the same strings and arrays as `array`; the caller then replaces those with static ones. */
size_t static_array_size(const Array *array);
Array *static_array_init(void *memory, const Array *array);

/* Interns static values in an arena, so that equal literals are the same pointer. Start with `{.arena = arena}`.
 * Equal means identical in kind, bits and order: 0.0 is not -0.0, and 1 is neither 1.0 nor "1". */
typedef struct LiteralPool {
    Arena *arena;
    NameMap strings;
    NameMap arrays; /* by the bytes of their interned keys and values */
} LiteralPool;

String *literal_string(LiteralPool *pool, Slice text);

/* The pool's static equal of `value`, which holds no object, resource or reference at any depth. */
Value literal_value(LiteralPool *pool, Value value);

/* The same for an array whose keys and values are already the pool's. */
Array *literal_array_of_literals(LiteralPool *pool, const Array *array);

/* The parts of an array, for code that has no Context to build one in. Its keys and values are already the pool's. */
typedef struct ArrayParts {
    const Key *keys; /* NULL for a list */
    const Value *values;
    uint32_t count;
    uint32_t position;  /* of the internal pointer */
    int64_t next_index; /* counts only where it is above every integer key; INT64_MIN never does */
} ArrayParts;

/* NULL if a key is there twice. */
Array *literal_array_of(LiteralPool *pool, ArrayParts parts);

/* The key that an append would use if no element had ever been removed, or INT64_MIN if there is no integer key. */
int64_t array_natural_next_index(const Array *array);
