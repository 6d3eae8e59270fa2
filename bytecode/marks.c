#include "bytecode/marks.h"

/* Adds a mark at the end of a list under construction, and returns the new end. */
static const Mark **append(Arena *arena, const Mark **end, uint32_t key, uint32_t bits)
{
    Mark *mark = ARENA_NEW(arena, Mark);

    *mark = (Mark){key, bits, NULL};
    *end = mark;
    return &mark->next;
}

const Mark *marks_set(Arena *arena, const Mark *marks, uint32_t key, uint32_t bits)
{
    const Mark *result = NULL, **end = &result;

    for (; marks && marks->key > key; marks = marks->next)
        end = append(arena, end, marks->key, marks->bits);
    if (bits != UNMARKED)
        end = append(arena, end, key, bits);
    *end = marks_below(marks, key);
    return result;
}

const Mark *marks_join(Arena *arena, const Mark *known, const Mark *other)
{
    const Mark *result = NULL, **end = &result, *rest = known;
    bool grew = false;

    while (rest != other) {
        uint32_t key = MAX(rest ? rest->key : 0, other ? other->key : 0);
        uint32_t old_bits = marks_get(rest, key), bits = old_bits | marks_get(other, key);

        grew |= bits != old_bits;
        end = append(arena, end, key, bits);
        rest = marks_below(rest, key);
        other = marks_below(other, key);
    }
    *end = rest;
    return grew ? result : known;
}
