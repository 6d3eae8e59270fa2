/* Snefru with 256 bits and 8 passes, from Merkle, "A Fast Software One-Way Hash Function". */
#include "runtime/lib/hash/blocks.h"

enum {
    SIZE = 32, /* of a block, and of the digest */
    PASSES = 8
};

static const uint32_t boxes[2 * PASSES * 256] = {
#include "runtime/lib/hash/snefru_boxes.def"
};

static void compress(BlockHash *hash)
{
    static const uint8_t rotations[] = {16, 8, 16, 24};
    uint32_t ring[16];

    for (size_t i = 0; i < 8; i++) {
        ring[i] = hash->words[i];
        ring[8 + i] = __builtin_bswap32(block_word(hash, i));
    }
    for (size_t round = 0; round < PASSES * COUNT_OF(rotations); round++) {
        for (size_t i = 0; i < 16; i++) {
            uint32_t entry = boxes[256 * (round / 4 * 2 + i / 2 % 2) + (uint8_t)ring[i]];
            ring[(i + 1) % 16] ^= entry;
            ring[(i + 15) % 16] ^= entry;
        }
        for (size_t i = 0; i < 16; i++)
            ring[i] = word_rotate_right(ring[i], rotations[round % 4]);
    }
    for (size_t i = 0; i < 8; i++)
        hash->words[i] ^= ring[15 - i];
}

static void init(void *state)
{
    *(BlockHash *)state = (BlockHash){.compress = compress, SIZE};
}

static void digest(void *state, size_t size, uint8_t *out)
{
    BlockHash *hash = state;
    uint8_t last[SIZE] = {0};

    /* The length has a block to itself, whose leading zeros also serve to fill the one before. */
    uint64_t bits = hash->length * 8;
    block_hash_update(hash, -hash->length % SIZE, last);
    store_big_endian(last + SIZE - 8, 8, bits);
    block_hash_update(hash, SIZE, last);
    for (size_t i = 0; i < size / 4; i++)
        store_big_endian(out + 4 * i, 4, hash->words[i]);
}

const struct nettle_hash snefru_functions = BLOCK_HASH(SIZE, SIZE, init, digest);
