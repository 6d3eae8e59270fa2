#include <criterion/criterion.h>

#include "test/value/fixture.h"
#include "value/static_value.h"

static int64_t append_and_see_key(Context *cx, Array *array)
{
    array_append_take(cx, array, VALUE_TRUE);
    return array_key_at(array, array->used - 1).index;
}

Test(array, follows_the_rules_for_the_next_index)
{
    Fixture fixture;
    Context *cx = fixture_init(&fixture);
    Array *array = array_copy(cx, array_empty());

    array_add(cx, array, key_index(-5));
    cr_expect_eq(append_and_see_key(cx, array), -4);

    array = array_new(cx, 0);
    cr_expect_eq(append_and_see_key(cx, array), 0);
    array_remove(cx, array, key_index(0));
    cr_expect_eq(append_and_see_key(cx, array), 1);

    array_add(cx, array, key_index(INT64_MAX));
    cr_expect_null(array_append_place(cx, array));
    cr_expect_str_eq(buffer_text(&fixture.log),
                     "[Error Cannot add element to the array as the next element is already occupied]");
    fixture_destroy(&fixture);
}

Test(array, takes_only_canonical_integers_as_indexes)
{
    const char *names[] = {"", "-", "-0", "01", "1 ", "1.0", "9223372036854775808", "-9223372036854775809"};
    int64_t index;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        cr_expect_not(text_is_index_slowly(slice_of(names[i]), &index), "%s", names[i]);
    cr_expect(text_is_index_slowly(SLICE("-9223372036854775808"), &index) && index == INT64_MIN);
    cr_expect(text_is_index_slowly(SLICE("0"), &index) && index == 0);
}

Test(array, shares_keys_between_records_built_alike)
{
    Fixture fixture;
    Context *cx = fixture_init(&fixture);
    Array *records[3];

    for (size_t i = 0; i < COUNT_OF(records); i++) {
        records[i] = array_copy(cx, array_empty());
        for (int name = 'a'; name <= 't'; name++)
            array_add(cx, records[i], key_name(string_of_byte(name)));
        cr_expect_eq(records[i]->keys, records[0]->keys);
    }
    fixture_destroy(&fixture);
}

Test(array, stays_small_as_a_queue)
{
    Fixture fixture;
    Context *cx = fixture_init(&fixture);
    Array *queue = array_new(cx, 0);

    for (int64_t i = 0; i < 100000; i++) {
        array_append_take(cx, queue, value_int(i));
        if (i >= 100)
            array_extract_at(cx, queue, array_skip_holes(queue, 0));
    }
    cr_expect_eq(array_key_at(queue, array_skip_holes(queue, 0)).index, 100000 - 100);
    cr_expect_lt(cx->heap.peak, 64 * 1024);
    fixture_destroy(&fixture);
}

Test(array, copies_only_shared_references_as_references)
{
    Fixture fixture;
    Context *cx = fixture_init(&fixture);
    Array *array = array_new(cx, 2);

    place_box(cx, array_append_place(cx, array));
    place_box(cx, array_append_place(cx, array))->header.count++;
    Value place = value_dup(value_array(array));
    const Array *copy = place_writable_array(cx, &place);
    cr_expect_eq(array->header.count, 1);
    cr_expect_eq(copy->values[0].tag, KIND_NULL);
    cr_expect_eq(copy->values[1].ref, array->values[1].ref);
    fixture_destroy(&fixture);
}

Test(array, interns_literals_by_kind_bits_and_order)
{
    Fixture fixture;
    Context *cx = fixture_init(&fixture);
    Arena arena = {0};
    LiteralPool pool = {.arena = &arena};
    Value elements[] = {value_text(cx, SLICE("same")), value_text(cx, SLICE("same")), value_double(0.0),
                        value_double(-0.0), value_int(0)};
    const Array *literals[COUNT_OF(elements)];

    for (size_t i = 0; i < COUNT_OF(elements); i++) {
        Array *inner = array_new(cx, 1), *outer = array_new(cx, 1);
        array_set_field_take(cx, inner, "field", elements[i]);
        array_append_take(cx, outer, value_array(inner));
        literals[i] = literal_value(&pool, value_array(outer)).array;
    }
    fixture_destroy(&fixture);
    cr_expect_eq(literals[0], literals[1]);
    cr_expect(literals[2] != literals[3] && literals[2] != literals[4]);
    cr_expect_str_eq(array_find_slice(literals[0]->values[0].array, SLICE("field"))->string->data, "same");
    arena_free(&arena);
}
