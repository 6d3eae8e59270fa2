#include "base/arena.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/reservoir.h"

typedef struct ArenaChunk {
    struct ArenaChunk *older;
    size_t size;
    char bytes[];
} ArenaChunk;

enum {
    FIRST_CHUNK_SIZE = 4096 - sizeof(ArenaChunk),
    LARGEST_CHUNK_SIZE = 256 * 1024,
    RESERVOIR_SHARE = 32 * 1024
};

static size_t next_chunk_size(UNUSED const Arena *arena)
{
#ifdef KILN_PLAIN_MALLOC
    return 0;
#else
    return arena->chunks ? MIN(2 * arena->chunks->size, (size_t)LARGEST_CHUNK_SIZE) : FIRST_CHUNK_SIZE;
#endif
}

static UNUSED void *alloc_in_reservoir(Arena *arena, size_t size)
{
    size_t taken = size > RESERVOIR_SHARE / 8 ? size : RESERVOIR_SHARE;
    char *bytes = reservoir_take(arena->reservoir, taken);

    if (!bytes)
        out_of_memory();
    if (taken > size) {
        arena->next = bytes + size;
        arena->room = taken - size;
    }
    return bytes;
}

void *arena_alloc_in_new_chunk(Arena *arena, size_t size)
{
#ifndef KILN_PLAIN_MALLOC
    if (arena->reservoir)
        return alloc_in_reservoir(arena, size);
#endif
    size_t chunk_size = MAX(size, next_chunk_size(arena));
    ArenaChunk *chunk = must_malloc(sizeof *chunk + chunk_size);

    chunk->older = arena->chunks;
    chunk->size = chunk_size;
    arena->chunks = chunk;
    if (chunk_size - size > arena->room) {
        arena->next = chunk->bytes + size;
        arena->room = chunk_size - size;
    }
    return chunk->bytes;
}

char *arena_text(Arena *arena, Slice text)
{
    char *copy = arena_alloc_unset(arena, text.length + 1);

    copy[text.length] = '\0';
    return text.length ? memcpy(copy, text.data, text.length) : copy;
}

char *arena_vformat(Arena *arena, const char *format, va_list arguments)
{
    char short_text[256];
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(short_text, sizeof short_text, format, again) + 1;
    va_end(again);
    if (size <= sizeof short_text)
        return arena_copy(arena, short_text, size);

    char *text = arena_alloc_unset(arena, size);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *arena_format(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

static void free_chunks(ArenaChunk *chunk)
{
    while (chunk) {
        ArenaChunk *older = chunk->older;
        free(chunk);
        chunk = older;
    }
}

void arena_reset(Arena *arena)
{
    ArenaChunk *newest = arena->chunks;
    if (!newest)
        return;
    free_chunks(newest->older);
    newest->older = NULL;
    arena->next = newest->bytes;
    arena->room = newest->size;
}

void arena_free(Arena *arena)
{
    free_chunks(arena->chunks);
    *arena = (Arena){0};
}
