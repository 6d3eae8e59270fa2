/* value/array_write.c: adding to and removing from arrays.
 *
 * Only adding ever moves values to other positions, so a loop may remove elements as it goes. Holes are closed when a
 * map needs new Keys, which leaves it room for a quarter more: each operation takes constant time on average.
 */
#include "value/array.h"
#include "value/array_cursor.h"
#include "value/array_fill.h"
#include "value/array_storage.h"
#include "value/keys.h"

enum {
    SMALLEST_GROWTH = 8,
    SMALLEST_ROUND_GROWTH = 256
};

/* A large array grows to a power of two, as in PHP, so that at no count does it take more than there. */
static void grow_for(Context *cx, Array *array, size_t needed)
{
    size_t doubled = MIN(MAX((size_t)2 * array->capacity, SMALLEST_GROWTH), ARRAY_MAX_COUNT);

    if (doubled >= SMALLEST_ROUND_GROWTH)
        doubled = (size_t)1 << (63 - __builtin_clzll(doubled));
    array_grow(cx, array, MAX(needed, doubled));
}

static void close_holes(Context *cx, Array *array)
{
    bool has_cursors = array->header.flags & ARRAY_HAS_CURSORS;
    uint32_t to = 0, used = array->used, pointer = array->position;

    array->position = array->count;
    for (uint32_t from = 0; from < used; from++) {
        if (from == pointer)
            array->position = to;
        if (UNLIKELY(has_cursors))
            array_cursors_move(cx, array, from, to);
        if (array->values[from].tag != KIND_UNINIT)
            array->values[to++] = array->values[from];
    }
    if (has_cursors)
        array_cursors_move(cx, array, used, to);
    array->used = to;
}

/* Makes the array a map without holes, whose own Keys have room for `extra` more. */
static void rebuild_map(Context *cx, Array *array, size_t extra)
{
    size_t count = array->count + extra;
    array_check_size(cx, count);
    if (array->used != array->count)
        count = MIN(count + array->count / 4, ARRAY_MAX_COUNT);
    else if (!array->used && (!array->keys || !array->keys->capacity))
        count = MAX(count, array->capacity); /* its maker knew how many will come */

    array->next_index = array_next_index(array);
    array->keys = keys_rebuild_take(cx, array->keys, array->values, array->used, (uint32_t)count);
    if (array->used != array->count)
        close_holes(cx, array);
}

/* Whether the Keys may gain the entry where they are. Shared ones take none from an array with holes, which could fill
 * a bucket with one key; and those that the cache of transitions may hold take no counted string. */
ALWAYS_INLINE bool can_extend_keys(const Array *array, KeyEntry entry)
{
    const Keys *keys = array->keys;
    if (keys->count != array->used || keys->count == keys->capacity)
        return false;
    return keys->sharers == 1 ||
           (array->used == array->count && (keys->capacity > KEYS_CACHED_CAPACITY || !entry_is_counted(entry)));
}

/* Finds or makes other Keys, with `entry` after those of the array. */
static NOINLINE void change_keys(Context *cx, Array *array, KeyEntry entry)
{
    Keys *keys = array->keys;
    bool is_static_name = entry.hash & HASH_TEXT_BIT && !entry_is_counted(entry);

    if (keys->sharers == 1 && array->used < keys->capacity)
        keys_truncate(cx, keys, array->used);
    else if (is_static_name && array->used == array->count && keys_follow_transition(cx, array, entry.string))
        return;
    else if (!keys->capacity) /* its maker knew how many will come */
        array->keys = keys_new(cx, array->capacity);
    else if (keys->sharers == 1 && array->count == keys->count && array->used == keys->count &&
             !keys_are_salted(keys) && array->used < ARRAY_MAX_COUNT)
        array->keys = keys_grow_take(cx, keys, array->used + 1);
    else
        rebuild_map(cx, array, 1);
    keys_append_take(array->keys, entry_dup(entry));
}

static NOINLINE void make_room_in_map(Context *cx, Array *array)
{
    if (array->used - array->count > array->count / 4)
        rebuild_map(cx, array, 1);
    else
        grow_for(cx, array, (size_t)array->used + 1);
}

/* The functions named `push` add a missing key, and leave the caller to store its value. */
ALWAYS_INLINE Value *push_entry(Context *cx, Array *array, KeyEntry entry)
{
    if (UNLIKELY(array->used == array->capacity))
        make_room_in_map(cx, array);

    Keys *keys = array->keys;
    if (can_extend_keys(array, entry))
        keys_append_take(keys, entry_dup(entry));
    else if (array->used == keys->count || !entry_equal(keys->entries[array->used], entry))
        change_keys(cx, array, entry);
    array->count++;
    return &array->values[array->used++];
}

ALWAYS_INLINE void become_map(Context *cx, Array *array)
{
    if (array->used)
        rebuild_map(cx, array, 1);
    else
        array->keys = keys_none();
}

/* A list may skip ahead as long as it stays about half full. */
static bool list_can_reach(const Array *array, int64_t index)
{
    if (index < array->used || index >= ARRAY_MAX_COUNT)
        return false;
    uint32_t room = MAX(array->capacity, SMALLEST_GROWTH);
    return index < room || (index / 2 < room && array->count >= room / 2);
}

static Value *push_onto_list(Context *cx, Array *array, uint32_t index)
{
    if (index >= array->capacity)
        grow_for(cx, array, (size_t)index + 1);
    while (array->used < index)
        value_store(&array->values[array->used++], VALUE_UNINIT);
    /* In a list, PHP forgets any higher index that was removed. */
    array->next_index = array->used = index + 1;
    array->count++;
    return &array->values[index];
}

static Value *push_index(Context *cx, Array *array, int64_t index)
{
    if (!array->keys) {
        if (list_can_reach(array, index))
            return push_onto_list(cx, array, (uint32_t)index);
        become_map(cx, array);
    }
    if (index >= array->next_index)
        array->next_index = index + (index < INT64_MAX);
    return push_entry(cx, array, entry_of(key_index(index)));
}

ALWAYS_INLINE Value *push_name(Context *cx, Array *array, String *name)
{
    if (!array->keys)
        become_map(cx, array);
    return push_entry(cx, array, (KeyEntry){.string = name, .hash = string_hash(name)});
}

ALWAYS_INLINE Value *push_key(Context *cx, Array *array, Key key)
{
    return key.string ? push_name(cx, array, key.string) : push_index(cx, array, key.index);
}

/* NULL if that threw. */
static Value *push_next(Context *cx, Array *array)
{
    int64_t index = array_next_index(array);
    if (UNLIKELY(index == INT64_MAX) && array_find_index(array, index)) {
        throw_error(cx, "Error", "Cannot add element to the array as the next element is already occupied");
        return NULL;
    }
    return push_index(cx, array, index == INT64_MIN ? 0 : index);
}

static NOINLINE Value *add_slowly(Context *cx, Array *array, Key key)
{
    Value *place = push_key(cx, array, key);
    value_store(place, VALUE_NULL);
    return place;
}

Value *array_add(Context *cx, Array *array, Key key)
{
    if (!map_has_room(array))
        return add_slowly(cx, array, key);

    Value *place = &array->values[array->used];
    map_push_take(array, entry_of(key), VALUE_NULL);
    return place;
}

Value *array_place(Context *cx, Array *array, Key key)
{
    Value *place = array_find_inline(array, key);
    return place ? place : array_add(cx, array, key);
}

void array_set_take(Context *cx, Array *array, Key key, Value value)
{
    Value *place = array_find_inline(array, key);
    if (place)
        value_replace_take(cx, place, value);
    else
        value_store(push_key(cx, array, key), value);
}

void array_set_field_take(Context *cx, Array *array, const char *name, Value value)
{
    String *string = string_new(cx, slice_of(name));
    array_set_take(cx, array, key_text(string), value);
    string_release(cx, string);
}

Value *array_append_place(Context *cx, Array *array)
{
    Value *place = push_next(cx, array);
    if (LIKELY(place))
        value_store(place, VALUE_NULL);
    return place;
}

void array_append_slowly_take(Context *cx, Array *array, Value value)
{
    Value *place = push_next(cx, array);
    if (LIKELY(place))
        value_store(place, value);
    else
        value_release(cx, value);
}

void array_reserve(Context *cx, Array *array, size_t extra)
{
    array_check_size(cx, extra);
    size_t needed = array->used + extra;
    if (array->keys && needed > MAX(array->keys->capacity, KEYS_CACHED_CAPACITY))
        rebuild_map(cx, array, extra);
    if (array->used + extra > array->capacity)
        grow_for(cx, array, array->used + extra);
}

static Keys *spread_keys(Context *cx, const Array *array, const uint32_t *positions)
{
    Keys *keys = keys_new(cx, positions[array->count - 1] + 1);

    for (uint32_t from = 0; from < array->count; from++) {
        while (keys->count < positions[from]) {
            keys_append_take(keys, entry_of(key_index(0)));
            keys_bury(cx, keys, keys->count - 1);
        }
        keys_append_take(keys, entry_dup(entry_of(array_key_at(array, from))));
    }
    return keys;
}

void array_open_holes(Context *cx, Array *array, const uint32_t *positions, bool as_list)
{
    uint32_t used = positions[array->count - 1] + 1;
    Keys *keys = as_list ? NULL : spread_keys(cx, array, positions);

    array->next_index = array_next_index(array);
    if (used > array->capacity)
        array_grow(cx, array, used);
    for (uint32_t to = used, left = array->count; to-- > 0;)
        array->values[to] = left && positions[left - 1] == to ? array->values[--left] : VALUE_UNINIT;
    keys_release(cx, array->keys);
    array->keys = keys;
    array->position = array->position < array->count ? positions[array->position] : used;
    array->used = used;
}

static void drop_trailing_holes(Context *cx, Array *array)
{
    array->next_index = array_next_index(array);
    uint32_t used = array->count ? array->used : 0;
    while (used && array->values[used - 1].tag == KIND_UNINIT)
        used--;
    array->used = used;
    array->position = MIN(array->position, used);
    if (UNLIKELY(array->header.flags & ARRAY_HAS_CURSORS))
        array_cursors_clamp(cx, array);
}

Value array_extract_at(Context *cx, Array *array, uint32_t position)
{
    Value *values = array->values, value = value_load(&values[position]);

    value_store(&values[position], VALUE_UNINIT);
    array->count--;
    if (array->keys && array->keys->sharers == 1)
        keys_bury(cx, array->keys, position);
    if (position + 1 == array->used)
        drop_trailing_holes(cx, array);
    else if (values[0].tag == KIND_UNINIT)
        values[0].integer = array_skip_holes(array, 0) - 1;
    return value;
}

bool array_remove(Context *cx, Array *array, Key key)
{
    const Value *place = array_find_inline(array, key);
    if (place)
        value_release(cx, array_extract_at(cx, array, (uint32_t)(place - array->values)));
    return place != NULL;
}
