/* base/arena.h: bump allocation for data that dies together.
 *
 * A zeroed Arena is empty and ready. Blocks are aligned to 8 bytes and zeroed. An arena has one user at a time.
 */
#pragma once

#include <stdarg.h>

#include "base/slice.h"

typedef struct Arena {
    char *next;
    size_t room;
    struct ArenaChunk *chunks;   /* newest first */
    struct Reservoir *reservoir; /* or NULL. It then gives the memory, which lasts as long as it does */
} Arena;

/* Declares a scratch arena whose first `size` bytes lie on the C stack. It still needs freeing. */
#ifdef KILN_PLAIN_MALLOC
#define ARENA_ON_STACK(name, size) Arena name = {0}
#else
#define ARENA_ON_STACK(name, size)                                                                                     \
    uint64_t name##_start[(size) / sizeof(uint64_t)];                                                                  \
    Arena name = {.next = (char *)name##_start, .room = sizeof name##_start}
#endif

void *arena_alloc_in_new_chunk(Arena *arena, size_t size) __attribute__((returns_nonnull));

/* The one kind of block that is not zeroed. */
static inline __attribute__((returns_nonnull)) void *arena_alloc_unset(Arena *arena, size_t size)
{
    size = align_up(size, 8);
    if (UNLIKELY(size >= arena->room))
        return arena_alloc_in_new_chunk(arena, size);
    char *block = arena->next;
    arena->next += size;
    arena->room -= size;
    return block;
}

static inline __attribute__((returns_nonnull)) void *arena_alloc(Arena *arena, size_t size)
{
    return memset(arena_alloc_unset(arena, size), 0, align_up(size, 8));
}

/* Lengthens the block that ends at `end` by a multiple of 8 bytes, unset, if it is the latest and there is room. */
static inline bool arena_extend(Arena *arena, const void *end, size_t size)
{
    if (end != arena->next || size >= arena->room)
        return false;
    arena->next += size;
    arena->room -= size;
    return true;
}

#define ARENA_NEW(arena, Type) ((Type *)arena_alloc(arena, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (size_t)(count)))

static inline void *arena_copy(Arena *arena, const void *source, size_t size)
{
    void *copy = arena_alloc_unset(arena, size);
    return size ? memcpy(copy, source, size) : copy;
}

/* These three end their result with a NUL byte. */
char *arena_text(Arena *arena, Slice text);
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vformat(Arena *arena, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* Both end the life of every block. A reset keeps the newest chunk, for scratch arenas that are used in a loop. */
void arena_reset(Arena *arena);
void arena_free(Arena *arena);
