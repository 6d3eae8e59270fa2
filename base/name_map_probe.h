/* base/name_map_probe.h: the search of a NameMap, for callers that cannot afford a call. */
#pragma once

#include "base/name_map.h"

/* memcmp, without the call for the short runs that most names are. */
ALWAYS_INLINE bool bytes_are_same(const char *a, const char *b, size_t size)
{
    if (size > 16)
        return !memcmp(a, b, size);
    if (size >= 8)
        return !memcmp(a, b, 8) && !memcmp(a + size - 8, b + size - 8, 8);
    if (size >= 4)
        return !memcmp(a, b, 4) && !memcmp(a + size - 4, b + size - 4, 4);
    return !size || (a[0] == b[0] && a[size / 2] == b[size / 2] && a[size - 1] == b[size - 1]);
}

ALWAYS_INLINE bool name_entry_matches(const NameMap *map, const NameEntry *entry, Slice name, uint32_t hash)
{
    Slice stored = {entry->name, entry->length};

    if (entry->hash != hash || stored.length != name.length)
        return false;
    return stored.data == name.data || bytes_are_same(stored.data, name.data, name.length) ||
           (map->folds_case && slice_equal_folded(stored, name));
}

static inline NameEntry *name_entry_in(const NameMap *map, uint32_t slot)
{
    return &map->entries.items[(slot & map->mask) - 1];
}

/* The slot that holds `name`, or the empty one where it belongs. */
ALWAYS_INLINE uint32_t *name_map_probe(const NameMap *map, Slice name, uint32_t hash)
{
    for (uint32_t at = hash;; at++) {
        uint32_t *slot = &map->slots[at & map->mask];
        if (!*slot || ((*slot ^ hash) <= map->mask && name_entry_matches(map, name_entry_in(map, *slot), name, hash)))
            return slot;
    }
}

ALWAYS_INLINE void *name_map_find_inline(const NameMap *map, Slice name, uint32_t hash)
{
    uint32_t found = map->slots ? *name_map_probe(map, name, hash) : 0;
    return found ? name_entry_in(map, found)->value : NULL;
}
