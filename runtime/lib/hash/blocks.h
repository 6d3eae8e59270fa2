/* runtime/lib/hash/blocks.h: the buffering and padding of the digests that Nettle lacks. */
#pragma once

#include "runtime/lib/hash/algorithm.h"

typedef struct BlockHash BlockHash;

struct BlockHash {
    union {
        uint32_t words[16];
        uint64_t longs[8];
    };
    void (*compress)(BlockHash *hash);
    unsigned block_size, variant;
    uint64_t length; /* of all the input so far */
    uint8_t block[128];
};

void block_hash_update(void *state, size_t size, const uint8_t *data);

/* Adds `mark`, then zeros, and then `tail`, which ends a block. */
void block_hash_pad(BlockHash *hash, uint8_t mark, const uint8_t *tail, size_t tail_size);

/* The same with the length in bits, low byte first, as the tail. */
void block_hash_pad_with_length(BlockHash *hash, uint8_t mark);

static inline uint64_t load_little_endian(const uint8_t *bytes, size_t size)
{
    uint64_t number = 0;

    while (size)
        number = number << 8 | bytes[--size];
    return number;
}

static inline void store_little_endian(uint8_t *out, size_t size, uint64_t number)
{
    for (size_t i = 0; i < size; i++, number >>= 8)
        out[i] = (uint8_t)number;
}

static inline uint32_t block_word(const BlockHash *hash, size_t index)
{
    return (uint32_t)load_little_endian(hash->block + 4 * index, 4);
}

static inline void block_hash_store_words(const BlockHash *hash, size_t size, uint8_t *out)
{
    for (size_t i = 0; i < size / 4; i++)
        store_little_endian(out + 4 * i, 4, hash->words[i]);
}

static inline uint32_t word_rotate_right(uint32_t word, unsigned count)
{
    return word >> (count & 31) | word << (-count & 31);
}

#define BLOCK_HASH(digest_size, block_size, init, digest)                                                              \
    {                                                                                                                  \
        "", sizeof(BlockHash), digest_size, block_size, init, block_hash_update, digest                                \
    }
