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
    const struct ArrayCursor *original; /* set in a shadow, which keeps that cursor's place in a copy of its array */
} ArrayCursor;

ArrayCursor *array_cursor_new(Context *cx, Array *array);
void array_cursor_free(Context *cx, ArrayCursor *cursor);

/* Makes the array in `place` writable and the cursor point into it. The cursor keeps its position in a copy of its
 * array, and starts at the internal pointer of any other. */
Array *array_cursor_follow(Context *cx, ArrayCursor *cursor, Value *place);

/* For code that rearranges an array: cursors at `from` go to `to`. Call it with rising `from` and `to <= from`. */
void array_cursors_move(Context *cx, const Array *array, uint32_t from, uint32_t to);

/* What happens to the cursors of an array with ARRAY_HAS_CURSORS when it is copied, loses its tail, or is freed. */
void array_cursors_copy(Context *cx, const Array *array, Array *copy);
void array_cursors_clamp(Context *cx, const Array *array);
void array_cursors_forget(Context *cx, const Array *array);
