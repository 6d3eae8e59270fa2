#include "base/spelling.h"

#include "base/buffer.h"

enum {
    LONGEST_COMPARED = 255,
    SHORTEST_FRAGMENT = 3,
    MOST_EDITS = 4,
    FRAGMENT_DISTANCE = MOST_EDITS + 1,
    FAR_APART = FRAGMENT_DISTANCE + 1
};

/* Levenshtein's distance, by Wagner and Fischer's table, of which it keeps one row. */
static uint32_t edit_distance(Slice a, Slice b)
{
    uint32_t row[LONGEST_COMPARED + 1];

    for (uint32_t j = 0; j <= b.length; j++)
        row[j] = j;
    for (uint32_t i = 1; i <= a.length; i++) {
        uint32_t diagonal = row[0];
        row[0] = i;
        for (uint32_t j = 1; j <= b.length; j++) {
            uint32_t replaced = diagonal + (ascii_lower(a.data[i - 1]) != ascii_lower(b.data[j - 1]));
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[b.length];
}

static bool holds_fragment(Slice name, Slice fragment)
{
    for (size_t at = 0; fragment.length >= SHORTEST_FRAGMENT && at + fragment.length <= name.length; at++) {
        if (slice_equal_folded((Slice){name.data + at, fragment.length}, fragment))
            return true;
    }
    return false;
}

static uint32_t distance_between(Slice wanted, Slice name)
{
    if (wanted.length > LONGEST_COMPARED || name.length > LONGEST_COMPARED)
        return FAR_APART;

    uint32_t edits = edit_distance(wanted, name);
    if (edits <= MIN((wanted.length + 2) / 3, (size_t)MOST_EDITS) && edits < wanted.length)
        return edits;
    return holds_fragment(name, wanted) ? FRAGMENT_DISTANCE : FAR_APART;
}

void suggestions_offer_as(Suggestions *suggestions, Arena *arena, Slice name, Slice part)
{
    uint32_t distance = distance_between(suggestions->wanted, part);

    if (distance == FAR_APART || (suggestions->count && distance > suggestions->distance))
        return;
    if (distance < suggestions->distance)
        suggestions->count = 0;
    suggestions->distance = distance;
    for (uint32_t i = 0; i < suggestions->count; i++) {
        if (slice_equal(suggestions->names[i], name))
            return;
    }
    if (suggestions->count < MAX_SUGGESTIONS)
        suggestions->names[suggestions->count++] = (Slice){arena_text(arena, name), name.length};
}

void suggestions_offer(Suggestions *suggestions, Arena *arena, Slice name)
{
    suggestions_offer_as(suggestions, arena, name, name);
}

/* A backslash stays single, so that a suggested name can be pasted. */
static void append_printable(Buffer *out, Slice name)
{
    for (size_t i = 0; i < name.length; i++)
        buffer_append_byte(out, (uint8_t)name.data[i] < ' ' || name.data[i] == '\x7f' ? '?' : (uint8_t)name.data[i]);
}

const char *suggestions_text(const Suggestions *suggestions, Arena *arena)
{
    Buffer text = {0};

    for (uint32_t i = 0; i < suggestions->count; i++) {
        bool is_last = i + 1 == suggestions->count;
        buffer_format(&text, "%s '", i == 0 ? "; did you mean" : is_last ? " or" : ",");
        append_printable(&text, suggestions->names[i]);
        buffer_append(&text, is_last ? SLICE("'?") : SLICE("'"));
    }
    const char *result = arena_text(arena, buffer_slice(&text));
    buffer_free(&text);
    return result;
}
