/* value/array_splice.c: splicing. A long list changes its front by moving its start within its block. */
#include "value/array_splice.h"

#include "value/array_cursor.h"
#include "value/array_storage.h"
#include "value/keys.h"

/* The caller has seen to it that the block has that room. */
static void set_front_room(Array *array, uint32_t room)
{
    array_forget_front_room(array);
    if (!room)
        return;
    array->values += room;
    array->capacity -= room;
    array->values[-1].integer = room;
    array->header.flags |= ARRAY_HAS_FRONT_ROOM;
}

/* Leaves as much room again as the list is long, so that this is seldom needed. */
static void make_front_room(Context *cx, Array *array, uint32_t needed)
{
    uint32_t used = array->used, room = MAX(needed, MIN(used, (ARRAY_MAX_COUNT - used) / 2));

    array_grow(cx, array, MAX((size_t)room + used, (size_t)array->capacity + 1));
    memmove(array->values + room, array->values, used * sizeof(Value));
    set_front_room(array, room);
}

/* Turns the `length` slots at `offset` of a packed list into `count` slots, which the caller fills in. */
static void resize_gap(Context *cx, Array *array, uint32_t offset, uint32_t length, uint32_t count)
{
    size_t total = (size_t)array->used - length + count;

    array_check_size(cx, total);
    if (!offset && (array->header.flags & ARRAY_VALUES_APART)) {
        if (array_front_room(array) + length < count)
            make_front_room(cx, array, count - length);
        set_front_room(array, array_front_room(array) + length - count);
    } else if (length != count) {
        if (total > array->capacity)
            array_reserve(cx, array, count - length);
        memmove(array->values + offset + count, array->values + offset + length,
                (array->used - offset - length) * sizeof(Value));
    }
    array->next_index = array->used = array->count = (uint32_t)total;
    array->position = 0;
}

void array_adopt_take(Context *cx, Array *array, Array *other)
{
    array->used = 0;
    if (other->used > array->capacity)
        array_grow(cx, array, other->used);
    memcpy(array->values, other->values, other->used * sizeof(Value));

    Keys *keys = array->keys;
    array->keys = other->keys;
    array->used = other->used;
    array->count = other->count;
    array->next_index = other->next_index;
    array->position = 0;
    other->keys = keys;
    other->used = other->count = 0;
    array_release(cx, other);
    if (array->header.flags & ARRAY_HAS_CURSORS)
        array_cursors_clamp(cx, array);
}

static void add_renumbered_take(Context *cx, Array *array, Key key, Value value)
{
    if (key.string)
        value_store(array_add(cx, array, key), value);
    else
        array_append_take(cx, array, value);
}

/* A cursor among the removed elements goes to the first element after the added ones. */
static void move_cursors(Context *cx, const Array *array, uint32_t offset, uint32_t length, uint32_t count)
{
    for (ArrayCursor *cursor = cx->cursors; cursor; cursor = cursor->next) {
        if (cursor->array != array)
            continue;
        uint32_t before = 0;
        for (uint32_t at = 0; at < MIN(cursor->position, array->used); at++)
            before += array_has_position(array, at);
        cursor->position = before < offset ? before : MAX(before, offset + length) - length + count;
    }
}

static void splice_by_rebuilding(Context *cx, Array *array, uint32_t offset, uint32_t length, const Value *added,
                                 uint32_t count, Array *removed)
{
    Array *result = array_new(cx, (size_t)array->count - length + count);
    uint32_t position = array_skip_holes(array, 0);

    for (uint32_t seen = 0;; seen++, position = array_skip_holes(array, position + 1)) {
        for (uint32_t i = 0; seen == offset && i < count; i++)
            array_append_take(cx, result, added[i]);
        if (position >= array->used)
            break;
        add_renumbered_take(cx, seen >= offset && seen - offset < length ? removed : result,
                            array_key_at(array, position), array->values[position]);
    }
    array_adopt_take(cx, array, result);
}

void array_splice_take(Context *cx, Array *array, uint32_t offset, uint32_t length, const Value *added, uint32_t count,
                       Array *removed)
{
    if (array->header.flags & ARRAY_HAS_CURSORS)
        move_cursors(cx, array, offset, length, count);
    if (!array_is_packed(array)) {
        splice_by_rebuilding(cx, array, offset, length, added, count, removed);
        return;
    }
    for (uint32_t i = 0; i < length; i++)
        array_append_take(cx, removed, array->values[offset + i]);
    resize_gap(cx, array, offset, length, count);
    for (uint32_t i = 0; i < count; i++)
        value_store(&array->values[offset + i], value_load(&added[i]));
}

Value array_extract_first(Context *cx, Array *array)
{
    if (LIKELY(array_is_packed(array) && !(array->header.flags & ARRAY_HAS_CURSORS))) {
        Value first = value_load(&array->values[0]);
        resize_gap(cx, array, 0, 1, 0);
        return first;
    }

    Value first = array_extract_at(cx, array, array_skip_holes(array, 0));
    if (array_has_only_names(array))
        array->position = 0;
    else
        array_splice_take(cx, array, 0, 0, NULL, 0, NULL);
    return first;
}

void array_append_list(Context *cx, Value *place, const Array *source)
{
    uint32_t count = source->count, room = MIN(count + 2, ARRAY_MAX_COUNT);

    if (place->array->count)
        array_reserve(cx, place_writable_array(cx, place), room);
    else
        value_replace_take(cx, place, value_array(array_new(cx, room)));

    Array *array = place->array;
    Value *to = &array->values[array->used];
    const Value *from = source->values;
    for (uint32_t i = 0; i < count; i++)
        value_store(&to[i], value_dup_element(value_load(&from[i])));
    array->used += count;
    array->count += count;
}
