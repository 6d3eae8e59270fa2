/* value/array_splice.h: changes to an unshared array that give its elements new integer keys. */
#pragma once

#include "value/array.h"

/* Whether it has never had an integer key, so that there is nothing to renumber. */
static inline bool array_has_only_names(const Array *array)
{
    return array->keys && array->next_index == INT64_MIN;
}

/* Removes `length` elements after the first `offset`, and puts the `count` values of `added` there. Integer keys are
 * renumbered, the internal pointer is reset, and cursors stay with their elements. The removed elements move to
 * `removed`, which is an empty array, and may be NULL only if `length` is zero. No PHP code runs.
 *
 * At the front of a list it takes constant time on average for each element added or removed. */
void array_splice_take(Context *cx, Array *array, uint32_t offset, uint32_t length, const Value *added, uint32_t count,
                       Array *removed);

/* The same for the first element of an array that has one, which is handed to the caller. */
Value array_extract_first(Context *cx, Array *array);

/* Gives `array` the elements of `other`, which is unshared and has no cursors. Cursors keep their positions. The old
 * elements are dropped without being released: the caller has moved them. */
void array_adopt_take(Context *cx, Array *array, Array *other);

/* Appends copies of the elements of a packed list to the one in `place`, which may be shared, and whose next index is
 * its length. It leaves a little room, as a literal mostly has a few more elements to come. */
void array_append_list(Context *cx, Value *place, const Array *source);
