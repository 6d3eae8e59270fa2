#include <criterion/criterion.h>

#include "base/varint.h"

static bool reads(Slice bytes, uint64_t *number)
{
    const uint8_t *end = (const uint8_t *)bytes.data + bytes.length;
    return varint_read((const uint8_t *)bytes.data, end, number) == end;
}

Test(varint, reads_back_at_every_width)
{
    for (unsigned bits = 1; bits <= 64; bits++) {
        Buffer out = {0};
        uint64_t largest = UINT64_MAX >> (64 - bits), number;

        varint_append(&out, largest);
        cr_expect_eq(out.length, (bits + 6) / 7);
        cr_expect(reads(buffer_slice(&out), &number) && number == largest);
        buffer_free(&out);
    }
    cr_expect_eq(zigzag(-1), 1);
    cr_expect_eq(unzigzag(zigzag(INT64_MIN)), INT64_MIN);
}

Test(varint, refuses_all_but_the_one_encoding)
{
    uint64_t number;

    cr_expect_not(reads(SLICE("\x80"), &number));
    cr_expect_not(reads(SLICE("\x81\x00"), &number));
    cr_expect_not(reads(SLICE("\xff\xff\xff\xff\xff\xff\xff\xff\xff\x02"), &number));
}
