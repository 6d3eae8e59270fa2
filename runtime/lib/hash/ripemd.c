/* RIPEMD-128, -256 and -320, from Dobbertin, Bosselaers and Preneel, "RIPEMD-160: A Strengthened Version of RIPEMD".
 *
 * Two lines of 4 or 5 words each run as many rounds. The variant is the number of words in the digest.
 */
#include "runtime/lib/hash/blocks.h"

static const uint8_t next_word[16] = {7, 4, 13, 1, 10, 6, 15, 3, 12, 0, 9, 5, 2, 14, 11, 8};

/* By round and by word of the block. */
static const uint8_t shifts[5][16] = {{11, 14, 15, 12, 5, 8, 7, 9, 11, 13, 14, 15, 6, 7, 9, 8},
                                      {12, 13, 11, 15, 6, 9, 9, 7, 12, 15, 11, 13, 7, 8, 7, 7},
                                      {13, 15, 14, 11, 7, 7, 6, 8, 13, 14, 13, 12, 5, 5, 6, 9},
                                      {14, 11, 12, 14, 8, 6, 5, 5, 15, 12, 15, 14, 9, 9, 8, 6},
                                      {15, 12, 13, 13, 9, 5, 8, 6, 14, 11, 12, 11, 8, 6, 5, 5}};

typedef struct Line {
    uint32_t words[5];
    uint8_t order[16];
} Line;

static uint32_t mix(unsigned function, uint32_t x, uint32_t y, uint32_t z)
{
    switch (function) {
    case 0: return x ^ y ^ z;
    case 1: return (x & y) | (~x & z);
    case 2: return (x | ~y) ^ z;
    case 3: return (x & z) | (y & ~z);
    default: return x ^ (y | ~z);
    }
}

static void run_round(const BlockHash *hash, Line *line, unsigned round, unsigned function, uint32_t constant)
{
    uint32_t *words = line->words;
    bool is_wide = hash->variant == 10;

    for (size_t step = 0; step < 16; step++) {
        uint8_t index = line->order[step];
        uint32_t sum = words[0] + mix(function, words[1], words[2], words[3]) + block_word(hash, index) + constant;

        sum = word_rotate_right(sum, 32U - shifts[round][index]) + (is_wide ? words[4] : 0);
        words[0] = words[is_wide ? 4 : 3];
        words[4] = words[3];
        words[3] = word_rotate_right(words[2], is_wide ? 22 : 0);
        words[2] = words[1];
        words[1] = sum;
        line->order[step] = next_word[index];
    }
}

static void compress(BlockHash *hash)
{
    static const uint32_t square_roots[] = {0, 0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xa953fd4e};
    static const uint32_t cube_roots[] = {0x50a28be6, 0x5c4dd124, 0x6d703ef3, 0x7a6d76e9};
    static const uint8_t wide_swaps[] = {1, 3, 0, 2, 4};
    unsigned width = hash->variant == 10 ? 5 : 4, second = hash->variant - width;
    uint32_t before[5];
    Line left, right;

    memcpy(before, hash->words, sizeof before);
    memcpy(left.words, hash->words, sizeof left.words);
    memcpy(right.words, hash->words + second, sizeof right.words);
    for (uint8_t i = 0; i < 16; i++) {
        left.order[i] = i;
        right.order[i] = (uint8_t)((9 * i + 5) % 16);
    }
    for (unsigned round = 0; round < width; round++) {
        run_round(hash, &left, round, round, square_roots[round]);
        run_round(hash, &right, round, width - 1 - round, round < width - 1 ? cube_roots[round] : 0);
        if (second) {
            unsigned swapped = width == 5 ? wide_swaps[round] : round;
            uint32_t word = left.words[swapped];
            left.words[swapped] = right.words[swapped];
            right.words[swapped] = word;
        }
    }
    for (unsigned i = 0; i < width; i++) {
        hash->words[i] = second ? before[i] + left.words[i] : before[(i + 1) % 4] + left.words[(i + 2) % 4];
        hash->words[second + i] += right.words[second ? i : (i + 3) % 4];
    }
}

static void init_128(void *state)
{
    *(BlockHash *)state = (BlockHash){.words = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476}, compress, 64, 4};
}

static void init_256(void *state)
{
    *(BlockHash *)state = (BlockHash){
        .words = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0x76543210, 0xfedcba98, 0x89abcdef, 0x01234567},
        compress,
        64,
        8};
}

static void init_320(void *state)
{
    *(BlockHash *)state = (BlockHash){.words = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0, 0x76543210,
                                                0xfedcba98, 0x89abcdef, 0x01234567, 0x3c2d1e0f},
                                      compress,
                                      64,
                                      10};
}

static void digest(void *state, size_t size, uint8_t *out)
{
    block_hash_pad_with_length(state, 0x80);
    block_hash_store_words(state, size, out);
}

const struct nettle_hash ripemd_functions[] = {
    BLOCK_HASH(16, 64, init_128, digest), BLOCK_HASH(32, 64, init_256, digest), BLOCK_HASH(40, 64, init_320, digest)};
