/* bytecode/marks.h: persistent sparse maps from numbers to sets of bits, for the verifier's facts.
 *
 * Nearly every cell is a plain value and nearly every iterator is dead, so only the exceptions are listed, highest key
 * first. NULL is the empty map. Maps share their tails, so that keeping one for each instruction costs one pointer.
 */
#pragma once

#include "base/arena.h"

enum {
    UNMARKED = 1 /* the bits of a key that is not listed */
};

typedef struct Mark {
    uint32_t key, bits;
    const struct Mark *next;
} Mark;

/* The map without the keys from `limit` up. */
static inline const Mark *marks_below(const Mark *marks, uint32_t limit)
{
    while (marks && marks->key >= limit)
        marks = marks->next;
    return marks;
}

static inline uint32_t marks_get(const Mark *marks, uint32_t key)
{
    marks = marks_below(marks, key + 1);
    return marks && marks->key == key ? marks->bits : UNMARKED;
}

const Mark *marks_set(Arena *arena, const Mark *marks, uint32_t key, uint32_t bits);

/* Each key with the bits that it has in either map. The result is `known` itself if `other` adds nothing. */
const Mark *marks_join(Arena *arena, const Mark *known, const Mark *other);
