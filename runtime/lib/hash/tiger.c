/* Tiger, from Anderson and Biham, "Tiger: A Fast New Hash Function". The variant is the number of passes. */
#include "runtime/lib/hash/blocks.h"

static const uint64_t boxes[4 * 256] = {
#include "runtime/lib/hash/tiger_boxes.def"
};

static void run_pass(uint64_t state[3], const uint64_t x[8], uint64_t factor)
{
    for (size_t step = 0; step < 8; step++) {
        uint64_t a = state[0], b = state[1], c = state[2] ^ x[step], even = 0, odd = 0;
        for (size_t i = 0; i < 4; i++) {
            even ^= boxes[256 * i + (uint8_t)(c >> 16 * i)];
            odd ^= boxes[256 * (3 - i) + (uint8_t)(c >> (16 * i + 8))];
        }
        state[0] = (b + odd) * factor;
        state[1] = c;
        state[2] = a - even;
    }
}

static void schedule(uint64_t x[8])
{
    x[0] -= x[7] ^ 0xa5a5a5a5a5a5a5a5;
    x[1] ^= x[0];
    x[2] += x[1];
    x[3] -= x[2] ^ ~x[1] << 19;
    x[4] ^= x[3];
    x[5] += x[4];
    x[6] -= x[5] ^ ~x[4] >> 23;
    x[7] ^= x[6];
    x[0] += x[7];
    x[1] -= x[0] ^ ~x[7] << 19;
    x[2] ^= x[1];
    x[3] += x[2];
    x[4] -= x[3] ^ ~x[2] >> 23;
    x[5] ^= x[4];
    x[6] += x[5];
    x[7] -= x[6] ^ 0x0123456789abcdef;
}

static void compress(BlockHash *hash)
{
    uint64_t state[3], x[8];

    memcpy(state, hash->longs, sizeof state);
    for (size_t i = 0; i < COUNT_OF(x); i++)
        x[i] = load_little_endian(hash->block + 8 * i, 8);
    for (unsigned pass = 0; pass < hash->variant; pass++) {
        run_pass(state, x, MIN(5 + 2 * pass, 9));
        schedule(x);
    }
    hash->longs[0] ^= state[0];
    hash->longs[1] = state[1] - hash->longs[1];
    hash->longs[2] += state[2];
}

static void digest(void *state, size_t size, uint8_t *out)
{
    BlockHash *hash = state;

    block_hash_pad_with_length(hash, 1);
    for (size_t at = 0; at < size; at += 8)
        store_little_endian(out + at, MIN(size - at, 8), hash->longs[at / 8]);
}

static void init_3(void *state)
{
    *(BlockHash *)state =
        (BlockHash){.longs = {0x0123456789abcdef, 0xfedcba9876543210, 0xf096a5b4c3b2e187}, compress, 64, 3};
}

static void init_4(void *state)
{
    init_3(state);
    ((BlockHash *)state)->variant = 4;
}

const struct nettle_hash tiger_functions[] = {
    BLOCK_HASH(16, 64, init_3, digest), BLOCK_HASH(20, 64, init_3, digest), BLOCK_HASH(24, 64, init_3, digest),
    BLOCK_HASH(16, 64, init_4, digest), BLOCK_HASH(20, 64, init_4, digest), BLOCK_HASH(24, 64, init_4, digest),
};
