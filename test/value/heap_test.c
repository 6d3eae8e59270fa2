#include <criterion/criterion.h>

#include "test/value/fixture.h"

Test(heap, gives_each_size_the_smallest_class_that_holds_it)
{
    for (size_t size = 1; size < (size_t)1 << 40; size += 1 + size / 97) {
        SizeClass size_class = heap_class(size);
        cr_assert(heap_class_size(size_class) >= size && heap_class_size(size_class - 1) < size, "%zu", size);
        cr_assert_eq(heap_class(heap_class_size(size_class)), size_class);
    }
}

Test(heap, keeps_bytes_through_resizes_and_counts_what_lives)
{
    Heap heap;
    heap_init(&heap);
    char *block = memcpy(heap_alloc(&heap, 5), "kiln", 5);
    size_t size = 5;

    for (; size < 1000000; size *= 3)
        block = heap_resize(&heap, block, size, size * 3);
    block = heap_resize(&heap, block, size, 5);
    cr_expect_str_eq(block, "kiln");
    heap_free(&heap, heap_alloc(&heap, 0), 0);
    cr_expect_eq(heap_live_bytes(&heap), HEAP_GRANULE);
    heap_destroy(&heap);
}

Test(heap, keeps_the_largest_blocks_apart_as_they_grow_and_are_reused)
{
    size_t sizes[] = {3 << 20, 5 << 20, 20 << 20};
    char *blocks[3];
    Heap heap;

    heap_init(&heap);
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < 3; i++) {
            blocks[i] = heap_alloc(&heap, sizes[i]);
            blocks[i][0] = blocks[i][sizes[i] - 1] = (char)('a' + i);
        }
        for (int i = 0; i < 3; i++)
            blocks[i] = heap_resize(&heap, blocks[i], sizes[i], 2 * sizes[i]);
        for (int turn = 0; turn < 3; turn++) {
            int i = (round + turn) % 3;
            cr_expect(blocks[i][0] == 'a' + i && blocks[i][sizes[i] - 1] == 'a' + i);
            heap_free(&heap, blocks[i], 2 * sizes[i]);
        }
        cr_expect_eq(heap_live_bytes(&heap), 0);
    }
    heap_destroy(&heap);
}

static void expect_refusal(size_t limit, size_t size, const char *message)
{
    static Fixture fixture;
    fixture_init(&fixture)->heap.limit = limit;
    if (!setjmp(fixture.fatal))
        heap_alloc(&fixture.cx.heap, size);
    cr_expect_not_null(strstr(buffer_text(&fixture.log), message));
    fixture_destroy(&fixture);
}

Test(heap, refuses_what_passes_the_limit_or_any_machine)
{
    expect_refusal(100000, 200000, "Allowed memory size of 100000 bytes exhausted");
    expect_refusal(100000, SIZE_MAX, "Allowed memory size of 100000 bytes exhausted");
    expect_refusal(SIZE_MAX, SIZE_MAX - 7, "Out of memory");
}

/* Each level is an array of two objects, and the first holds the next level. Ids rise in depth-first order. */
static void expect_destruction_in_order(const char *stack_floor)
{
    const uint32_t depth = 100000;
    Fixture fixture;
    Context *cx = fixture_init(&fixture);
    Value chain = VALUE_NULL;

    cx->stack_floor = stack_floor;
    for (uint32_t level = depth; level--;) {
        Array *array = array_new(cx, 2);
        array_append_take(cx, array, fixture_object_take(cx, level, value_ref(ref_new_take(cx, chain))));
        array_append_take(cx, array, fixture_object_take(cx, 2 * depth - 1 - level, VALUE_NULL));
        chain = value_array(array);
    }
    value_release(cx, chain);
    cr_assert_eq(fixture.freed.length, sizeof(uint32_t) * 2 * depth);
    uint32_t in_order = 0;
    while (in_order < 2 * depth && ((const uint32_t *)fixture.freed.data)[in_order] == in_order)
        in_order++;
    cr_expect_eq(in_order, 2 * depth);
    cr_expect_eq(cx->refs.next, &cx->refs);
    fixture_destroy(&fixture);
}

Test(heap, frees_deep_values_in_order_on_a_bounded_stack)
{
    expect_destruction_in_order(NULL);
    expect_destruction_in_order((const char *)__builtin_frame_address(0) - 200000);
}
