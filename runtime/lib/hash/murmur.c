/* Austin Appleby's MurmurHash3: x86_32 (which PHP calls 3a), x86_128 (3c) and x64_128 (3f). */
#include <endian.h>

#include "runtime/lib/hash/algorithm.h"

typedef struct Murmur {
    uint64_t lanes[4]; /* the x86 forms use the low half of each */
    uint64_t length;
    uint8_t pending[16]; /* the last, partial block */
} Murmur;

/* Mixes a block into the lanes. The last one, padded with zeros, gets only the first half of the treatment. */
typedef void MixBlock(uint64_t *lanes, const uint8_t *block, bool is_last);

static uint32_t rotate32(uint32_t bits, unsigned by)
{
    return bits << by | bits >> (32 - by);
}

static uint64_t rotate64(uint64_t bits, unsigned by)
{
    return bits << by | bits >> (64 - by);
}

static uint32_t load32(const uint8_t *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return le32toh(word);
}

static uint32_t avalanche32(uint32_t hash)
{
    hash = (hash ^ hash >> 16) * 0x85ebca6b;
    hash = (hash ^ hash >> 13) * 0xc2b2ae35;
    return hash ^ hash >> 16;
}

static uint64_t avalanche64(uint64_t hash)
{
    hash = (hash ^ hash >> 33) * 0xff51afd7ed558ccdU;
    hash = (hash ^ hash >> 33) * 0xc4ceb9fe1a85ec53U;
    return hash ^ hash >> 33;
}

static void mix_3a(uint64_t *lanes, const uint8_t *block, bool is_last)
{
    uint32_t lane = (uint32_t)lanes[0] ^ rotate32(load32(block) * 0xcc9e2d51, 15) * 0x1b873593;
    lanes[0] = is_last ? lane : rotate32(lane, 13) * 5 + 0xe6546b64;
}

static void mix_3c(uint64_t *lanes, const uint8_t *block, bool is_last)
{
    static const uint32_t factors[] = {0x239b961b, 0xab0e9789, 0x38b34ae5, 0xa1e38b93};
    static const uint32_t addends[] = {0x561ccd1b, 0x0bcaa747, 0x96cd1c35, 0x32ac3b17};

    for (unsigned i = 0; i < 4; i++, block += 4) {
        uint32_t lane = (uint32_t)lanes[i] ^ rotate32(load32(block) * factors[i], 15 + i) * factors[(i + 1) % 4];
        lanes[i] = is_last ? lane : (rotate32(lane, 19 - 2 * i) + (uint32_t)lanes[(i + 1) % 4]) * 5 + addends[i];
    }
}

static void mix_3f(uint64_t *lanes, const uint8_t *block, bool is_last)
{
    static const uint64_t factors[] = {0x87c37b91114253d5U, 0x4cf5ad432745937fU};
    static const uint32_t addends[] = {0x52dce729, 0x38495ab5};

    for (unsigned i = 0; i < 2; i++, block += 8) {
        uint64_t word = load32(block) | (uint64_t)load32(block + 4) << 32;
        uint64_t lane = lanes[i] ^ rotate64(word * factors[i], 31 + 2 * i) * factors[1 - i];
        lanes[i] = is_last ? lane : (rotate64(lane, 27 + 4 * i) + lanes[1 - i]) * 5 + addends[i];
    }
}

ALWAYS_INLINE void update(Murmur *murmur, size_t size, const uint8_t *data, size_t block_size, MixBlock *mix)
{
    size_t held = murmur->length % block_size;

    murmur->length += size;
    if (held && held + size >= block_size) {
        memcpy(murmur->pending + held, data, block_size - held);
        mix(murmur->lanes, murmur->pending, false);
        data += block_size - held;
        size -= block_size - held;
        held = 0;
    }
    for (; size >= block_size; data += block_size, size -= block_size)
        mix(murmur->lanes, data, false);
    memcpy(murmur->pending + held, data, size);
}

static void spread(uint64_t *lanes, size_t count)
{
    for (size_t i = 1; i < count; i++)
        lanes[0] += lanes[i];
    for (size_t i = 1; i < count; i++)
        lanes[i] += lanes[0];
}

/* A digest is as long as a block. */
static void finish(Murmur *murmur, size_t size, uint8_t *digest, size_t lane_size, MixBlock *mix)
{
    size_t held = murmur->length % size, count = size / lane_size;
    uint64_t *lanes = murmur->lanes;

    memset(murmur->pending + held, 0, size - held);
    mix(lanes, murmur->pending, true);
    for (size_t i = 0; i < count; i++)
        lanes[i] ^= murmur->length;
    spread(lanes, count);
    for (size_t i = 0; i < count; i++)
        lanes[i] = lane_size == 8 ? avalanche64(lanes[i]) : avalanche32((uint32_t)lanes[i]);
    spread(lanes, count);
    for (size_t i = 0; i < count; i++)
        store_big_endian(digest + i * lane_size, lane_size, lanes[i]);
}

void murmur_init_with_seed(void *state, uint64_t seed)
{
    *(Murmur *)state = (Murmur){.lanes = {seed, seed, seed, seed}};
}

static void init(void *state)
{
    murmur_init_with_seed(state, 0);
}

static void update_3a(void *state, size_t size, const uint8_t *data)
{
    update(state, size, data, 4, mix_3a);
}

static void update_3c(void *state, size_t size, const uint8_t *data)
{
    update(state, size, data, 16, mix_3c);
}

static void update_3f(void *state, size_t size, const uint8_t *data)
{
    update(state, size, data, 16, mix_3f);
}

static void finish_3a(void *state, size_t size, uint8_t *digest)
{
    finish(state, size, digest, 4, mix_3a);
}

static void finish_3c(void *state, size_t size, uint8_t *digest)
{
    finish(state, size, digest, 4, mix_3c);
}

static void finish_3f(void *state, size_t size, uint8_t *digest)
{
    finish(state, size, digest, 8, mix_3f);
}

const struct nettle_hash murmur3a_functions = {NULL, sizeof(Murmur), 4, 4, init, update_3a, finish_3a};
const struct nettle_hash murmur3c_functions = {NULL, sizeof(Murmur), 16, 16, init, update_3c, finish_3c};
const struct nettle_hash murmur3f_functions = {NULL, sizeof(Murmur), 16, 16, init, update_3f, finish_3f};
