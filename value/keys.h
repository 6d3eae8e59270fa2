/* value/keys.h: the hash index behind maps. Outside this layer, only sorting uses it directly.
 *
 * Keys hold a count of the string in each of their entries. An entry whose value was removed stays as it is while the
 * Keys are shared, and otherwise becomes a *tombstone*, which is in no bucket and equals no key.
 */
#pragma once

#include "value/array.h"

enum {
    /* Only Keys up to this capacity enter the cache of transitions. */
    KEYS_CACHED_CAPACITY = 32,
    /* One append in this many looks for keys that collide. */
    KEYS_AUDIT_PERIOD = 64,
    TOMBSTONE_HASH = 1 /* with the index 0, whose real hash is 0 */
};

/* Static Keys with no entry and no room. */
Keys *keys_none(void);

/* The layout for `capacity` entries: the bytes of the buckets, and of the whole. */
size_t keys_buckets_size(uint32_t capacity);
size_t keys_size(uint32_t capacity);

/* Makes empty Keys with no sharer in `keys_size` bytes. */
Keys *keys_init(void *memory, uint32_t capacity);

/* Empty Keys with one sharer and room for at least `count` entries. */
Keys *keys_new(Context *cx, uint32_t count);
void keys_free(Context *cx, Keys *keys);

ALWAYS_INLINE Keys *keys_share(Keys *keys)
{
    if (keys && keys->sharers)
        keys->sharers++;
    return keys;
}

ALWAYS_INLINE void keys_release(Context *cx, Keys *keys)
{
    if (keys && keys->sharers && --keys->sharers == 0)
        keys_free(cx, keys);
}

/* An entry that is not yet in any Keys. It borrows the string. */
ALWAYS_INLINE KeyEntry entry_of(Key key)
{
    return key.string ? (KeyEntry){.string = key.string, .hash = string_hash(key.string)}
                      : (KeyEntry){.index = key.index, .hash = index_hash(key.index)};
}

ALWAYS_INLINE bool entry_is_counted(KeyEntry entry)
{
    return entry.hash & HASH_TEXT_BIT && !(entry.string->header.flags & HEADER_STATIC);
}

ALWAYS_INLINE KeyEntry entry_dup(KeyEntry entry)
{
    if (entry_is_counted(entry))
        entry.string->header.count++;
    return entry;
}

ALWAYS_INLINE bool entry_equal(KeyEntry a, KeyEntry b)
{
    return a.hash == b.hash &&
           (a.index == b.index || (a.hash & HASH_TEXT_BIT && string_equal_by_words(a.string, b.string)));
}

ALWAYS_INLINE bool entry_is_tombstone(const KeyEntry *entry)
{
    return entry->hash == TOMBSTONE_HASH && entry->index == 0;
}

ALWAYS_INLINE void keys_link(Keys *keys, uint32_t *bucket, uint32_t position)
{
    keys->entries[position].next = *bucket;
    *bucket = position;
}

/* Links the newest entry, and salts the Keys if they need it. */
void keys_link_warily(Keys *keys, uint32_t position);
uint32_t *keys_salted_bucket(const Keys *keys, const KeyEntry *entry);

/* For stored Keys: whether each bucket is empty or leads to an entry. */
bool keys_buckets_are_valid(const Keys *keys);

/* There must be room. */
ALWAYS_INLINE void keys_append_take(Keys *keys, KeyEntry entry)
{
    uint32_t at = keys->count++;
    keys->entries[at].index = entry.index;
    keys->entries[at].hash = entry.hash;
    if (keys_are_salted(keys) || UNLIKELY(keys->count % KEYS_AUDIT_PERIOD == 0))
        keys_link_warily(keys, at);
    else
        keys_link(keys, keys_bucket(keys, entry.hash), at);
}

/* These two need unshared Keys. */
void keys_bury(Context *cx, Keys *keys, uint32_t position);
void keys_truncate(Context *cx, Keys *keys, uint32_t count);

/* Trades the caller's share of `keys`, which is NULL for a list, for new Keys with room for `count` entries. They have
 * one entry for each of the `used` values that is not a hole. */
Keys *keys_rebuild_take(Context *cx, Keys *keys, const Value *values, uint32_t used, uint32_t count);

/* The same for unshared Keys that are not salted, and whose every entry is in use. */
Keys *keys_grow_take(Context *cx, Keys *keys, uint32_t count);

/* Trades the Keys of a map without holes for shared ones that go on with the static string `name`.
 * False if they are too many, or would keep counted strings alive from the cache. */
bool keys_follow_transition(Context *cx, Array *array, const String *name);
