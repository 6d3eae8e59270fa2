#include "base/name_map.h"

#include "base/name_map_probe.h"

enum {
    FIRST_MASK = 15
};

static uint32_t hash_name(const NameMap *map, Slice name)
{
    return map->folds_case ? hash_text_folded(name) : hash_text(name);
}

/* The bits of a slot that the entry's number does not need repeat its hash, so a search seldom reads a wrong entry. */
static uint32_t slot_for(const NameMap *map, uint32_t index)
{
    return (map->entries.items[index].hash & ~map->mask) | (index + 1);
}

void *name_map_find_hashed(const NameMap *map, Slice name, uint32_t hash)
{
    return name_map_find_inline(map, name, hash);
}

void *name_map_find(const NameMap *map, Slice name)
{
    return map->slots ? name_map_find_hashed(map, name, hash_name(map, name)) : NULL;
}

static void grow_slots(Arena *arena, NameMap *map)
{
    map->mask = map->slots ? 2 * map->mask + 1 : FIRST_MASK;
    map->slots = ARENA_ARRAY(arena, uint32_t, (size_t)map->mask + 1);
    for (uint32_t i = 0; i < map->entries.count; i++) {
        uint32_t at = map->entries.items[i].hash;
        while (map->slots[at & map->mask])
            at++;
        map->slots[at & map->mask] = slot_for(map, i);
    }
}

NameEntry *name_map_enter(Arena *arena, NameMap *map, Slice name, uint32_t hash)
{
    if (!map->slots || map->entries.count > map->mask / 2)
        grow_slots(arena, map);

    uint32_t *slot = name_map_probe(map, name, hash);
    if (!*slot) {
        VEC_PUSH(arena, map->entries, (NameEntry){name.data, (uint32_t)name.length, hash, NULL});
        *slot = slot_for(map, map->entries.count - 1);
    }
    return name_entry_in(map, *slot);
}

void **name_map_place(Arena *arena, NameMap *map, Slice name)
{
    return &name_map_enter(arena, map, name, hash_name(map, name))->value;
}

void name_map_reserve(Arena *arena, NameMap *map, uint32_t count)
{
    for (map->mask = FIRST_MASK; map->mask / 2 < count;)
        map->mask = 2 * map->mask + 1;
    map->slots = ARENA_ARRAY(arena, uint32_t, (size_t)map->mask + 1);
    map->entries.items = arena_alloc_unset(arena, count * sizeof(NameEntry));
    map->entries.capacity = count;
}

NameMap name_map_copy(Arena *arena, const NameMap *map)
{
    NameMap copy = *map;

    if (map->slots) {
        copy.entries.items = arena_copy(arena, map->entries.items, map->entries.count * sizeof(NameEntry));
        copy.entries.capacity = map->entries.count;
        copy.slots = arena_copy(arena, map->slots, ((size_t)map->mask + 1) * sizeof(uint32_t));
    }
    return copy;
}
