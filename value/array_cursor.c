/* value/array_cursor.c: the list of a context's cursors.
 *
 * When an array is copied, nobody knows yet which of the two the loop will go on with. So each cursor leaves a shadow
 * in the copy, and takes the shadow's position if it finds itself there.
 */
#include "value/array_cursor.h"

static void attach(ArrayCursor *cursor, Array *array, uint32_t position)
{
    cursor->array = array;
    cursor->position = position;
    if (!(array->header.flags & HEADER_STATIC))
        array->header.flags |= ARRAY_HAS_CURSORS;
}

static ArrayCursor *add_cursor(Context *cx, Array *array, uint32_t position, const ArrayCursor *original)
{
    ArrayCursor *cursor = heap_alloc(&cx->heap, sizeof *cursor);
    *cursor = (ArrayCursor){.next = cx->cursors, .original = original};
    attach(cursor, array, position);
    return cx->cursors = cursor;
}

static void remove_cursor(Context *cx, ArrayCursor **link)
{
    ArrayCursor *cursor = *link;
    *link = cursor->next;
    heap_free(&cx->heap, cursor, sizeof *cursor);
}

ArrayCursor *array_cursor_new(Context *cx, Array *array)
{
    return add_cursor(cx, array, 0, NULL);
}

/* Shadows are newer than their cursor, so they come before it. Returns the link to the cursor. */
static ArrayCursor **remove_shadows(Context *cx, const ArrayCursor *cursor)
{
    ArrayCursor **link = &cx->cursors;
    while (*link != cursor) {
        if ((*link)->original == cursor)
            remove_cursor(cx, link);
        else
            link = &(*link)->next;
    }
    return link;
}

void array_cursor_free(Context *cx, ArrayCursor *cursor)
{
    Array *array = cursor->array;
    remove_cursor(cx, remove_shadows(cx, cursor));
    for (const ArrayCursor *other = cx->cursors; other; other = other->next) {
        if (other->array == array)
            return;
    }
    if (array && array->header.flags & ARRAY_HAS_CURSORS)
        array->header.flags &= (uint8_t)~ARRAY_HAS_CURSORS;
}

static uint32_t position_in(const Context *cx, const ArrayCursor *cursor, const Array *array)
{
    if (cursor->array == array)
        return cursor->position;
    for (const ArrayCursor *shadow = cx->cursors; shadow != cursor; shadow = shadow->next) {
        if (shadow->original == cursor && shadow->array == array)
            return shadow->position;
    }
    return array->position;
}

Array *array_cursor_follow(Context *cx, ArrayCursor *cursor, Value *place)
{
    if (LIKELY(cursor->array == place->array && place->array->header.count == 1))
        return place->array;
    uint32_t position = position_in(cx, cursor, place->array);
    attach(cursor, place_writable_array(cx, place), position);
    remove_shadows(cx, cursor);
    return place->array;
}

void array_cursors_move(Context *cx, const Array *array, uint32_t from, uint32_t to)
{
    for (ArrayCursor *cursor = cx->cursors; cursor; cursor = cursor->next) {
        if (cursor->array == array && cursor->position == from)
            cursor->position = to;
    }
}

void array_cursors_copy(Context *cx, const Array *array, Array *copy)
{
    for (const ArrayCursor *cursor = cx->cursors; cursor; cursor = cursor->next) {
        if (cursor->array == array)
            add_cursor(cx, copy, cursor->position, cursor->original ? cursor->original : cursor);
    }
}

void array_cursors_clamp(Context *cx, const Array *array)
{
    for (ArrayCursor *cursor = cx->cursors; cursor; cursor = cursor->next) {
        if (cursor->array == array)
            cursor->position = MIN(cursor->position, array->used);
    }
}

void array_cursors_forget(Context *cx, const Array *array)
{
    for (ArrayCursor **link = &cx->cursors; *link;) {
        ArrayCursor *cursor = *link;
        if (cursor->array == array && cursor->original) {
            remove_cursor(cx, link);
            continue;
        }
        if (cursor->array == array)
            cursor->array = NULL;
        link = &cursor->next;
    }
}
