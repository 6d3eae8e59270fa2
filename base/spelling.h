/* base/spelling.h: finding the names that a mistyped one may have meant. */
#pragma once

#include "base/arena.h"

enum {
    MAX_SUGGESTIONS = 3
};

/* Start with `{.wanted = name}`. It keeps the nearest names, and the first of those that are equally near. */
typedef struct Suggestions {
    Slice wanted;
    uint32_t count, distance;
    Slice names[MAX_SUGGESTIONS];
} Suggestions;

/* Names are near if they are a few edits apart, whatever their case, or if the offered one holds the wanted one. */
void suggestions_offer(Suggestions *suggestions, Arena *arena, Slice name);

/* Offers `name`, but judges it by one part, such as a path by its file name. */
void suggestions_offer_as(Suggestions *suggestions, Arena *arena, Slice name, Slice part);

/* "; did you mean 'a' or 'b'?", or nothing, to end a message with. */
const char *suggestions_text(const Suggestions *suggestions, Arena *arena);
