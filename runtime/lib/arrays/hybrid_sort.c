/* runtime/lib/arrays/hybrid_sort.c: quicksort over insertion sort, which compares the pairs that PHP does, in its
 * order.
 *
 * No comparison is trusted to be consistent: every scan has its own bound.
 */
#include "runtime/lib/arrays/order.h"

enum {
    NETWORK_LIMIT = 5,
    SINGLE_STEP_LIMIT = 6, /* insertion looks at every second item once this many are in order */
    INSERTION_LIMIT = 16,
    FIVE_SAMPLES_FROM = 1024
};

ALWAYS_INLINE bool follows(Order *order, const SortItem *a, const SortItem *b)
{
    int result = order_compare(order, a, b);
    return result ? result > 0 : !order->ignores_ties && a->position > b->position;
}

ALWAYS_INLINE void swap(SortItem *a, SortItem *b)
{
    SortItem held = *a;
    *a = *b;
    *b = held;
}

/* Whether it had to. */
ALWAYS_INLINE bool exchange(Order *order, SortItem *a, SortItem *b)
{
    if (!follows(order, a, b))
        return false;
    swap(a, b);
    return true;
}

static void sort_three(Order *order, SortItem *a, SortItem *b, SortItem *c)
{
    if (!follows(order, a, b)) {
        if (exchange(order, b, c))
            exchange(order, a, b);
    } else if (!follows(order, c, b)) {
        swap(a, c);
    } else {
        swap(a, b);
        exchange(order, b, c);
    }
}

/* For three to five items, which need not be neighbours. */
static void sort_few(Order *order, SortItem *const *places, size_t count)
{
    sort_three(order, places[0], places[1], places[2]);
    for (size_t added = 3; added < count; added++) {
        size_t at = added;
        while (at && exchange(order, places[at - 1], places[at]))
            at--;
    }
}

/* Where the item at `added` belongs among those before it, the last of which follows it. */
static size_t insertion_point(Order *order, const SortItem *items, size_t added)
{
    const SortItem *item = &items[added];
    size_t at = added - 1;

    if (added < SINGLE_STEP_LIMIT) {
        while (at && follows(order, &items[at - 1], item))
            at--;
        return at;
    }
    for (; at >= 2; at -= 2) {
        if (!follows(order, &items[at - 2], item))
            return follows(order, &items[at - 1], item) ? at - 1 : at;
    }
    return at && follows(order, item, &items[0]);
}

static void sort_short(Order *order, SortItem *items, size_t count)
{
    if (count >= 3 && count <= NETWORK_LIMIT) {
        SortItem *places[NETWORK_LIMIT];
        for (size_t i = 0; i < count; i++)
            places[i] = &items[i];
        sort_few(order, places, count);
        return;
    }
    for (size_t added = 1; added < count; added++) {
        if (!follows(order, &items[added - 1], &items[added]))
            continue;
        size_t point = insertion_point(order, items, added);
        SortItem item = items[added];
        memmove(&items[point + 1], &items[point], (added - point) * sizeof item);
        items[point] = item;
    }
}

/* Leaves the median of the samples second, and the least and the greatest at the ends. */
static void choose_pivot(Order *order, SortItem *items, size_t count)
{
    SortItem *middle = items + count / 2, *last = items + count - 1;

    if (count >= FIVE_SAMPLES_FROM)
        sort_few(order, (SortItem *[]){items, items + count / 4, middle, middle + count / 4, last}, 5);
    else
        sort_three(order, items, middle, last);
    swap(&items[1], middle);
}

/* Returns where the items that do not come before the pivot start. */
static size_t partition(Order *order, SortItem *items, size_t count)
{
    const SortItem *pivot = &items[1];
    size_t low = 2, high = count - 1;

    while (low < high) {
        if (follows(order, pivot, &items[low])) {
            low++;
            continue;
        }
        do
            high--;
        while (high > low && follows(order, &items[high], pivot));
        if (high > low)
            swap(&items[low++], &items[high]);
    }
    return low;
}

void items_sort_exactly(Order *order, SortItem *items, uint32_t count)
{
    /* Only the shorter side is a recursive call, so the depth is logarithmic. */
    while (count > INSERTION_LIMIT) {
        choose_pivot(order, items, count);
        uint32_t upper = (uint32_t)partition(order, items, count), below = upper - 1, above = count - upper;
        swap(&items[1], &items[below]);
        if (below < above) {
            items_sort_exactly(order, items, below);
            items += upper;
            count = above;
        } else {
            items_sort_exactly(order, items + upper, above);
            count = below;
        }
    }
    sort_short(order, items, count);
}
