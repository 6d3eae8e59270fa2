/* runtime/lib/arrays/radix_sort.c: sorting numbers and plain strings without comparing them as PHP values.
 *
 * Each item's payload becomes a *rank*, an unsigned number with the same order. A string's rank is eight of its bytes.
 */
#include <endian.h>
#include <math.h>

#include "runtime/lib/arrays/order.h"
#include "value/number_text.h"

enum {
    INSERTION_LIMIT = 40,
    DIGIT_BITS = 8,
    WIDE_DIGIT_BITS = 11,
    WIDE_DIGITS_FROM = 2048,
    RANK_BYTES = sizeof(uint64_t),
    DEEPEST_RANK = 32 * RANK_BYTES
};

#define SIGN_BIT ((uint64_t)1 << 63)
#define LARGEST_EXACT_INT ((int64_t)1 << 53)

static void insert_by_rank(SortItem *items, uint32_t count)
{
    for (uint32_t added = 1; added < count; added++) {
        SortItem item = items[added];
        uint32_t at = added;
        for (; at && items[at - 1].payload > item.payload; at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
}

/* One stable pass over the digit of `bits` bits at `shift`, in the distance from `least`. */
static void distribute(const SortItem *from, SortItem *to, uint32_t count, uint64_t least, int shift, int bits)
{
    uint32_t starts[1 << WIDE_DIGIT_BITS], mask = (1U << bits) - 1, total = 0;

    memset(starts, 0, sizeof *starts << bits);
    for (uint32_t i = 0; i < count; i++)
        starts[(from[i].payload - least) >> shift & mask]++;
    for (uint32_t digit = 0; digit <= mask; digit++) {
        uint32_t size = starts[digit];
        starts[digit] = total;
        total += size;
    }
    for (uint32_t i = 0; i < count; i++)
        to[starts[(from[i].payload - least) >> shift & mask]++] = from[i];
}

/* Sorts by as many leading bits as tell most items apart, and then each run that is still tied by the rest. */
static void sort_by_rank(SortItem *items, SortItem *spare, uint32_t count)
{
    if (count <= INSERTION_LIMIT) {
        insert_by_rank(items, count);
        return;
    }

    uint64_t least = items[0].payload, greatest = least;
    bool is_sorted = true;
    for (uint32_t i = 1; i < count; i++) {
        is_sorted &= items[i].payload >= greatest;
        least = MIN(least, items[i].payload);
        greatest = MAX(greatest, items[i].payload);
    }
    if (is_sorted)
        return;

    int bits = count < WIDE_DIGITS_FROM ? DIGIT_BITS : WIDE_DIGIT_BITS, width = 64 - __builtin_clzll(greatest - least);
    int shift = MAX(width - 2 * bits, 0);
    distribute(items, spare, count, least, shift, bits);
    if (width > bits)
        distribute(spare, items, count, least, shift + bits, bits);
    else
        memcpy(items, spare, count * sizeof *items);
    for (uint32_t start = 0, end; shift && start < count; start = end) {
        uint64_t leading = (items[start].payload - least) >> shift;
        for (end = start + 1; end < count && (items[end].payload - least) >> shift == leading;)
            end++;
        if (end - start > 1)
            sort_by_rank(items + start, spare, end - start);
    }
}

static uint64_t rank_of_double(double number)
{
    uint64_t bits;

    number += 0.0; /* -0.0 equals 0.0 */
    memcpy(&bits, &number, sizeof bits);
    return bits & SIGN_BIT ? ~bits : bits | SIGN_BIT;
}

static uint64_t rank_of_string(const String *string, size_t offset)
{
    if (offset >= string->length)
        return 0;

    uint64_t rank = be64toh(string_word(string, offset));
    size_t left = string->length - offset;
    return left >= RANK_BYTES ? rank : rank & ~(UINT64_MAX >> 8 * left);
}

/* The order's context has each string at its item's position. */
static int compare_by_position(Order *order, const SortItem *a, const SortItem *b)
{
    const String *const *strings = order->context;
    return slice_compare(string_slice(strings[a->position]), string_slice(strings[b->position]));
}

/* For strings that agree before `offset`. */
static void sort_strings_from(Order *order, SortItem *items, SortItem *spare, uint32_t count, size_t offset)
{
    const String *const *strings = order->context;
    uint64_t flip = order->descends ? UINT64_MAX : 0;
    size_t longest = 0, shortest = SIZE_MAX;

    for (uint32_t i = 0; i < count; i++) {
        const String *string = strings[items[i].position];
        items[i].payload = rank_of_string(string, offset) ^ flip;
        longest = MAX(longest, string->length);
        shortest = MIN(shortest, string->length);
    }
    if (longest <= offset && shortest == longest)
        return;
    if (longest <= offset || offset >= DEEPEST_RANK) {
        items_sort_exactly(order, items, count);
        return;
    }
    sort_by_rank(items, spare, count);
    for (uint32_t start = 0, end; start < count; start = end) {
        for (end = start + 1; end < count && items[end].payload == items[start].payload;)
            end++;
        if (end - start > 1)
            sort_strings_from(order, items + start, spare, end - start, offset + RANK_BYTES);
    }
}

static void sort_strings(const Order *given, SortItem *items, SortItem *spare, uint32_t count)
{
    size_t size = ((size_t)items[count - 1].position + 1) * sizeof(String *);
    const String *few[INSERTION_LIMIT], **strings = size <= sizeof few ? few : heap_alloc(&given->vm->cx->heap, size);
    Order order = {.vm = given->vm, .compare = compare_by_position, .descends = given->descends, .context = strings};

    for (uint32_t i = 0; i < count; i++)
        strings[items[i].position] = item_peek(&items[i]).string;
    sort_strings_from(&order, items, spare, count, 0);
    if (strings != few)
        heap_free(&given->vm->cx->heap, strings, size);
}

/* Only two numeric strings compare as numbers. */
static bool strings_compare_by_bytes(const SortItem *items, uint32_t count)
{
    uint32_t numeric = 0;
    Value number;

    for (uint32_t i = 0; i < count && numeric < 2; i++) {
        const String *string = item_peek(&items[i]).string;
        numeric +=
            (uint8_t)string->data[0] <= '9' && text_to_number(string_slice(string), &number, NULL) == NUMERIC_YES;
    }
    return numeric < 2;
}

static bool numbers_are_exact_doubles(const SortItem *items, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        Value number = item_peek(&items[i]);
        if (number.tag == KIND_DOUBLE ? isnan(number.number)
                                      : number.integer < -LARGEST_EXACT_INT || number.integer > LARGEST_EXACT_INT)
            return false;
    }
    return true;
}

/* The kind as which all the items can be ranked, or KIND_NULL. */
static Kind ranking_kind(const Order *order, const SortItem *items, uint32_t count)
{
    bool is_regular = order->compare == compare_regularly;
    KindMask kinds = 0;

    if (!is_regular && order->compare != compare_as_numbers && order->compare != compare_as_strings)
        return KIND_NULL;
    for (uint32_t i = 0; i < count; i++)
        kinds |= 1U << value_kind(item_peek(&items[i]));
    if (kinds == MAY_BE_STRING) {
        bool by_bytes = order->compare == compare_as_strings || (is_regular && strings_compare_by_bytes(items, count));
        return by_bytes ? KIND_STRING : KIND_NULL;
    }
    if (order->compare == compare_as_strings || (kinds & ~MAY_BE_NUMBER))
        return KIND_NULL;
    if (is_regular && kinds == MAY_BE_INT)
        return KIND_INT;
    return numbers_are_exact_doubles(items, count) ? KIND_DOUBLE : KIND_NULL;
}

void items_sort(Order *order, SortItem *items, uint32_t count)
{
    Kind kind = count > 1 ? ranking_kind(order, items, count) : KIND_NULL;

    if (kind == KIND_NULL) {
        items_sort_exactly(order, items, count);
        return;
    }

    /* Insertion uses no spare items. */
    SortItem *spare = count <= INSERTION_LIMIT ? items : heap_alloc(&order->vm->cx->heap, count * sizeof *spare);
    if (kind == KIND_STRING) {
        sort_strings(order, items, spare, count);
    } else {
        uint64_t flip = order->descends ? UINT64_MAX : 0;
        for (uint32_t i = 0; i < count; i++) {
            Value number = item_peek(&items[i]);
            items[i].payload = flip ^ (kind == KIND_INT ? (uint64_t)number.integer ^ SIGN_BIT
                                                        : rank_of_double(number.tag == KIND_INT ? (double)number.integer
                                                                                                : number.number));
        }
        sort_by_rank(items, spare, count);
    }
    if (spare != items)
        items_free(order->vm->cx, spare, count);
}
