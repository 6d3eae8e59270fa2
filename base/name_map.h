/* base/name_map.h: maps from names to pointers, in an arena, that iterate in the order of insertion.
 *
 * A zeroed map is empty and compares names exactly; set `folds_case` before the first insertion for PHP's class,
 * function and method names. The map borrows the bytes of its names.
 */
#pragma once

#include "base/hash.h"
#include "base/vec.h"

typedef struct NameEntry {
    const char *name;
    uint32_t length, hash;
    void *value;
} NameEntry;

typedef struct NameMap {
    VEC(NameEntry) entries;
    uint32_t *slots; /* open addressing; under `mask`, each holds an index into `entries` plus one; or it is zero */
    uint32_t mask;
    bool folds_case;
} NameMap;

/* `hash` is hash_text_folded(name) for a map that folds case, and hash_text(name) for any other. */
void *name_map_find_hashed(const NameMap *map, Slice name, uint32_t hash);
void *name_map_find(const NameMap *map, Slice name);

/* The place of the value for `name`, added as NULL if it is new. Valid until the next insertion. */
void **name_map_place(Arena *arena, NameMap *map, Slice name);

/* The same, but the whole entry, so that the caller may point a new one's `name` to a copy. */
NameEntry *name_map_enter(Arena *arena, NameMap *map, Slice name, uint32_t hash);

/* Lets an empty map take `count` names without growing. */
void name_map_reserve(Arena *arena, NameMap *map, uint32_t count);

NameMap name_map_copy(Arena *arena, const NameMap *map);
