/* runtime/lib/arrays/order.h: putting the elements of an array in order.
 *
 * Callbacks see each comparison, and `<=>` is not transitive, so the result depends on which pairs are compared.
 * Hence sorting compares the same pairs as PHP, except where the elements have a total order that nothing observes.
 */
#pragma once

#include "runtime/vm/call.h"

typedef enum SortFlags {
    SORT_REGULAR = 0,
    SORT_NUMERIC = 1,
    SORT_STRING = 2,
    SORT_DESCENDING = 3,
    SORT_ASCENDING = 4,
    SORT_LOCALE_STRING = 5,
    SORT_NATURAL = 6,
    SORT_FLAG_CASE = 8
} SortFlags;

/* A borrowed key or value, which may be a reference, and where it is in its array. */
typedef struct SortItem {
    uint64_t payload;
    uint32_t tag, position;
} SortItem;

ALWAYS_INLINE Value item_peek(const SortItem *item)
{
    return value_deref((Value){.integer = (int64_t)item->payload, .tag = item->tag});
}

typedef struct Order Order;
typedef int Comparison(Order *order, const SortItem *a, const SortItem *b);

struct Order {
    Vm *vm;
    Comparison *compare;
    bool descends;
    bool ignores_ties; /* equal items are not told apart by their positions */
    bool has_warned;   /* of a callback that returns booleans */
    Callable callback; /* borrowed */
    const void *context;
};

Order order_by_flags(Vm *vm, int64_t flags, bool of_keys);

/* The lenient one asks again the other way round when the callback returns false, as usort does. */
Order order_by_callback(Vm *vm, const Callable *callback, bool is_lenient);

ALWAYS_INLINE int order_compare(Order *order, const SortItem *a, const SortItem *b)
{
    int result = order->compare(order, a, b);
    return order->descends ? -result : result;
}

ALWAYS_INLINE SortItem item_at(const Array *array, uint32_t position, bool of_key)
{
    Value value = of_key ? key_value(array_key_at(array, position)) : value_load(&array->values[position]);
    return (SortItem){(uint64_t)value.integer, (uint32_t)value.tag, position};
}

/* One item for each element of an array that the caller keeps from changing. */
SortItem *items_new(Context *cx, const Array *array, bool of_keys);
void items_free(Context *cx, SortItem *items, uint32_t count);

/* Makes exactly PHP's comparisons. */
void items_sort_exactly(Order *order, SortItem *items, uint32_t count);

/* Stable, for items that start in the order of their positions. Afterwards only those positions are valid. */
void items_sort(Order *order, SortItem *items, uint32_t count);

/* These compare bytes, or numbers by `<=>`. items_sort knows them. */
Comparison compare_regularly, compare_as_numbers, compare_as_strings;
