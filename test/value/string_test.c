#include <criterion/criterion.h>

#include "test/value/fixture.h"
#include "value/string_builder.h"

Test(string, appends_its_own_bytes_and_leaves_sharers_alone)
{
    Fixture fixture;
    Context *cx = fixture_init(&fixture);
    String *original = string_new(cx, SLICE("abc")), *string = string_dup(original);

    for (int i = 0; i < 12; i++) {
        string = string_append_take(cx, string, string_slice(string));
        cr_assert_eq(string_hash(string), hash_text(slice_of(string->data)));
    }
    cr_expect_str_eq(original->data, "abc");
    cr_expect_eq(string->length, 3 << 12);
    cr_expect_eq(memcmp(string->data, string->data + 3, string->length - 3), 0);
    fixture_destroy(&fixture);
}

Test(string, changes_the_case_of_ascii_letters_alone)
{
    Fixture fixture;
    Context *cx = fixture_init(&fixture);
    uint64_t seed = 2;

    for (size_t round = 0; round < 2000; round++) {
        char text[40], lower[40], upper[40];
        size_t length = round % sizeof text;
        for (size_t at = 0; at < length; at++) {
            text[at] = (char)fixture_random(&seed);
            lower[at] = ascii_lower(text[at]);
            upper[at] = ascii_upper(text[at]);
        }
        const String *string = string_new(cx, (Slice){text, length});
        cr_assert(slice_equal(string_slice(string_lower(cx, string)), (Slice){lower, length}));
        cr_assert(slice_equal(string_slice(string_upper(cx, string)), (Slice){upper, length}));
    }
    fixture_destroy(&fixture);
}

Test(string, builder_agrees_with_a_buffer)
{
    Fixture fixture;
    Context *cx = fixture_init(&fixture);

    for (int count = 0; count < 1000; count += 1 + count / 4) {
        StringBuilder builder = {.cx = cx};
        Buffer expected = {0};
        for (int i = 0; i < count; i++) {
            builder_append_int(&builder, -i);
            builder_format(&builder, "%*s", i % 300, "");
            buffer_format(&expected, "%d%*s", -i, i % 300, "");
        }
        String *string = builder_finish(&builder);
        cr_assert_str_eq(string->data, buffer_text(&expected));
        string_release(cx, string);
        buffer_free(&expected);
    }
    cr_expect_eq(heap_live_bytes(&cx->heap), 0);
    fixture_destroy(&fixture);
}
