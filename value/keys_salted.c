/* value/keys_salted.c: keeping maps fast when their keys were chosen to collide.
 *
 * The plain hashes are public, as repos store them. So every so often an append looks at the chain of one recent entry,
 * which an outsider cannot predict. If that is long, the Keys are *salted*: linked afresh, in place, by a secret hash.
 *
 * Salted Keys have a mask of zero, and their one plain bucket leads to the oldest entry alone. A plain search thus ends
 * at once, and only when it has failed does it test for salt. The salt follows that bucket, and the real buckets are
 * the half of the old ones that lies farthest from the entries.
 */
#include <time.h>
#include <unistd.h>

#include "value/keys.h"

enum {
    /* By chance, fewer than one bucket in 10^18 is this full. */
    LONGEST_CHAIN = 16
};

/* Static Keys are stored in repos, whose bytes must be the same at each build. */
#define STATIC_SALT 0xd6e8feb86659fd93U

static uint64_t *salt_of(const Keys *keys)
{
    return (uint64_t *)keys - 2;
}

static uint32_t *salted_bucket(const Keys *keys, uint64_t hash)
{
    size_t size = keys_buckets_size(keys->capacity);
    return (uint32_t *)((char *)keys - size) + (hash & (size / sizeof(uint32_t) / 2 - 1));
}

static uint32_t *bucket_of_index(const Keys *keys, int64_t index)
{
    return salted_bucket(keys, hash_salted(&index, sizeof index, *salt_of(keys)));
}

static uint32_t *bucket_of_name(const Keys *keys, Slice name)
{
    return salted_bucket(keys, hash_salted(name.data, name.length, *salt_of(keys)));
}

uint32_t *keys_salted_bucket(const Keys *keys, const KeyEntry *entry)
{
    return entry->hash & HASH_TEXT_BIT ? bucket_of_name(keys, string_slice(entry->string))
                                       : bucket_of_index(keys, entry->index);
}

Value *array_find_salted_index(const Array *array, int64_t index)
{
    const KeyEntry *entries = array->keys->entries;

    for (uint32_t at = *bucket_of_index(array->keys, index); at != NO_INDEX; at = entries[at].next) {
        if (entries[at].index == index && !(entries[at].hash & HASH_TEXT_BIT) && array_has_position(array, at))
            return &array->values[at];
    }
    return NULL;
}

Value *array_find_salted_name(const Array *array, Slice name)
{
    const KeyEntry *entries = array->keys->entries;

    for (uint32_t at = *bucket_of_name(array->keys, name); at != NO_INDEX; at = entries[at].next) {
        if (entries[at].hash & HASH_TEXT_BIT && slice_equal(string_slice(entries[at].string), name) &&
            array_has_position(array, at))
            return &array->values[at];
    }
    return NULL;
}

static uint64_t new_salt(const Keys *keys)
{
    uint64_t salt = STATIC_SALT;

    if (keys->sharers && getentropy(&salt, sizeof salt) != 0)
        salt = hash_salted((const void *)&keys, sizeof(void *), (uint64_t)clock());
    return salt;
}

static void add_salt(Keys *keys)
{
    size_t size = keys_buckets_size(keys->capacity);

    memset((char *)keys - size, 0xff, size);
    keys->mask = 0;
    *keys_bucket(keys, 0) = 0;
    *salt_of(keys) = new_salt(keys);
    for (uint32_t at = 0; at < keys->count; at++) {
        if (!entry_is_tombstone(&keys->entries[at]))
            keys_link(keys, keys_salted_bucket(keys, &keys->entries[at]), at);
    }
}

/* The addresses of the heap and of the stack differ at each run. */
static const KeyEntry *pick_recent_entry(const Keys *keys)
{
    uint64_t secret = keys->sharers ? (uintptr_t)keys * STATIC_SALT ^ (uintptr_t)&keys : 0;
    return &keys->entries[keys->count - 1 - hash_salted(&keys->count, sizeof keys->count, secret) % KEYS_AUDIT_PERIOD];
}

static bool has_long_chain(const Keys *keys, uint32_t hash)
{
    uint32_t at = *keys_bucket(keys, hash);

    for (uint32_t length = 0; length < LONGEST_CHAIN && at != NO_INDEX; length++)
        at = keys->entries[at].next;
    return at != NO_INDEX;
}

void keys_link_warily(Keys *keys, uint32_t position)
{
    const KeyEntry *entry = &keys->entries[position];

    if (keys_are_salted(keys)) {
        keys_link(keys, keys_salted_bucket(keys, entry), position);
        return;
    }
    keys_link(keys, keys_bucket(keys, entry->hash), position);
    if (has_long_chain(keys, pick_recent_entry(keys)->hash))
        add_salt(keys);
}

bool keys_buckets_are_valid(const Keys *keys)
{
    size_t count = keys_buckets_size(keys->capacity) / sizeof(uint32_t);
    const uint32_t *buckets = (const uint32_t *)keys - count;

    if (keys_are_salted(keys) ? keys->count < KEYS_AUDIT_PERIOD || *keys_bucket(keys, 0) : keys->mask != count - 1)
        return false;
    for (size_t i = 0; i < (keys_are_salted(keys) ? count / 2 : count); i++) {
        if (buckets[i] != NO_INDEX && buckets[i] >= keys->count)
            return false;
    }
    return true;
}
