/* value/array_cursor.h: positions that follow an array through changes, as `foreach` by reference needs.
 *
 * Whatever moves the values of an array with ARRAY_HAS_CURSORS moves its cursors too.
 */
#pragma once

#include "value/array.h"

typedef struct ArrayCursor {
    Array *array;      /* borrowed; NULL once that array is freed */
    uint32_t position; /* the next one to visit */
    struct ArrayCursor *next;
} ArrayCursor;

ArrayCursor *array_cursor_new(Context *cx, Array *array);
void array_cursor_free(Context *cx, ArrayCursor *cursor);

/* Makes the array in `place` writable and the cursor point into it. The cursor keeps its position in a copy of its
 * array, and starts at the internal pointer of any other. */
Array *array_cursor_follow(Context *cx, ArrayCursor *cursor, Value *place);

/* For code that rearranges an array: cursors at `from` go to `to`. Call it with rising `from` and `to <= from`. */
void array_cursors_move(Context *cx, const Array *array, uint32_t from, uint32_t to);
