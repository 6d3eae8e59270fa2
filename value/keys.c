/* value/keys.c: making, pruning and sharing the Keys of maps.
 *
 * Programs build the same records again and again, key by key. A direct-mapped cache of transitions lets all of them
 * share Keys. It has a share of both ends of a transition, and those are small and hold no counted string, so it keeps
 * a bounded amount of memory alive.
 */
#include "value/keys.h"

enum {
    SMALLEST_CAPACITY = 8,
    TRANSITION_BITS = 9
};

/* The first `used` entries of `from`, and then `name`, are the first entries of `to`. */
typedef struct KeyTransition {
    Keys *from, *to;
    const String *name;
    uint32_t used;
} KeyTransition;

Keys *keys_none(void)
{
    static const uint32_t words[2 + sizeof(Keys) / sizeof(uint32_t)]
        __attribute__((aligned(8))) = {NO_INDEX, NO_INDEX, [2 + offsetof(Keys, mask) / sizeof(uint32_t)] = 1};
    return (Keys *)&words[2];
}

static uint32_t power_of_two_from(uint32_t count)
{
    return count <= 1 ? 1 : 2U << (31 - __builtin_clz(count - 1));
}

size_t keys_buckets_size(uint32_t capacity)
{
    return sizeof(uint32_t) * 2 * power_of_two_from(capacity);
}

size_t keys_size(uint32_t capacity)
{
    return keys_buckets_size(capacity) + sizeof(Keys) + capacity * sizeof(KeyEntry);
}

Keys *keys_init(void *memory, uint32_t capacity)
{
    size_t buckets_size = keys_buckets_size(capacity);
    Keys *keys = (Keys *)((char *)memset(memory, 0xff, buckets_size) + buckets_size);
    *keys = (Keys){.capacity = capacity, .mask = (uint32_t)(buckets_size / sizeof(uint32_t) - 1)};
    return keys;
}

ALWAYS_INLINE Keys *allocate(Context *cx, uint32_t capacity)
{
    Keys *keys = keys_init(heap_alloc(&cx->heap, keys_size(capacity)), capacity);
    keys->sharers = 1;
    return keys;
}

/* Most maps are small, and for those all the sizes are constants. */
__attribute__((flatten)) Keys *keys_new(Context *cx, uint32_t count)
{
    return count <= SMALLEST_CAPACITY ? allocate(cx, SMALLEST_CAPACITY) : allocate(cx, power_of_two_from(count));
}

ALWAYS_INLINE void free_sized(Context *cx, Keys *keys, uint32_t capacity)
{
    heap_free(&cx->heap, (char *)keys - keys_buckets_size(capacity), keys_size(capacity));
}

ALWAYS_INLINE void free_block(Context *cx, Keys *keys)
{
    if (keys->capacity == SMALLEST_CAPACITY)
        free_sized(cx, keys, SMALLEST_CAPACITY);
    else
        free_sized(cx, keys, keys->capacity);
}

ALWAYS_INLINE void entry_release(Context *cx, const KeyEntry *entry)
{
    if (entry->hash & HASH_TEXT_BIT)
        string_release(cx, entry->string);
}

void keys_free(Context *cx, Keys *keys)
{
    for (uint32_t at = 0, count = keys->count; at < count; at++)
        entry_release(cx, &keys->entries[at]);
    free_block(cx, keys);
}

void keys_bury(Context *cx, Keys *keys, uint32_t position)
{
    KeyEntry *entry = &keys->entries[position];
    if (entry_is_tombstone(entry))
        return;
    uint32_t *link = keys_are_salted(keys) ? keys_salted_bucket(keys, entry) : keys_bucket(keys, entry->hash);
    while (*link != position)
        link = &keys->entries[*link].next;
    *link = entry->next;
    entry_release(cx, entry);
    *entry = (KeyEntry){.index = 0, .hash = TOMBSTONE_HASH, .next = NO_INDEX};
}

void keys_truncate(Context *cx, Keys *keys, uint32_t count)
{
    while (keys->count > count)
        keys_bury(cx, keys, --keys->count);
}

static void move_entries(Keys *to, const Keys *from)
{
    uint32_t *last_bucket = keys_bucket(to, 0), mask = to->mask, count = to->count = from->count;

    for (uint32_t at = 0; at < count; at++) {
        KeyEntry entry = from->entries[at];
        uint32_t *bucket = last_bucket - (entry.hash & mask);

        entry.next = *bucket;
        to->entries[at] = entry;
        *bucket = at;
    }
}

Keys *keys_grow_take(Context *cx, Keys *keys, uint32_t count)
{
    Keys *grown = keys_new(cx, count);

    move_entries(grown, keys);
    free_block(cx, keys);
    return grown;
}

Keys *keys_rebuild_take(Context *cx, Keys *keys, const Value *values, uint32_t used, uint32_t count)
{
    Keys *rebuilt = keys_new(cx, count);

    if (!keys || keys->sharers != 1) {
        for (uint32_t at = 0; at < used; at++) {
            if (values[at].tag != KIND_UNINIT)
                keys_append_take(rebuilt, keys ? entry_dup(keys->entries[at]) : entry_of(key_index(at)));
        }
        keys_release(cx, keys);
        return rebuilt;
    }
    for (uint32_t at = 0, total = keys->count; at < total; at++) {
        if (at < used && values[at].tag != KIND_UNINIT)
            keys_append_take(rebuilt, keys->entries[at]);
        else
            entry_release(cx, &keys->entries[at]);
    }
    free_block(cx, keys);
    return rebuilt;
}

static KeyTransition *transition_slot(Context *cx, const Array *array, const String *name)
{
    if (UNLIKELY(!cx->key_transitions)) {
        size_t size = sizeof(KeyTransition) << TRANSITION_BITS;
        cx->key_transitions = memset(heap_alloc(&cx->heap, size), 0, size);
    }
    uint64_t mixed = ((uintptr_t)array->keys + array->used + name->hash) * 0x9e3779b97f4a7c15U;
    return &cx->key_transitions[mixed >> (64 - TRANSITION_BITS)];
}

static NOINLINE bool record_transition(Context *cx, KeyTransition *slot, const Array *array, const String *name)
{
    Keys *from = array->keys;
    if (from->capacity > KEYS_CACHED_CAPACITY)
        return false;
    for (uint32_t at = 0; at < from->count; at++) {
        if (entry_is_counted(from->entries[at]))
            return false;
    }

    Keys *to = keys_new(cx, MIN(array->used + SMALLEST_CAPACITY / 2, KEYS_CACHED_CAPACITY));
    for (uint32_t at = 0; at < array->used; at++)
        keys_append_take(to, from->entries[at]);
    keys_append_take(to, entry_of(key_name(name)));

    KeyTransition evicted = *slot;
    *slot = (KeyTransition){keys_share(from), to, name, array->used};
    keys_release(cx, evicted.from);
    keys_release(cx, evicted.to);
    return true;
}

bool keys_follow_transition(Context *cx, Array *array, const String *name)
{
    if (array->used >= KEYS_CACHED_CAPACITY)
        return false;
    KeyTransition *slot = transition_slot(cx, array, name);
    if (UNLIKELY(slot->from != array->keys || slot->name != name || slot->used != array->used) &&
        !record_transition(cx, slot, array, name))
        return false;
    keys_release(cx, array->keys);
    array->keys = keys_share(slot->to);
    return true;
}
