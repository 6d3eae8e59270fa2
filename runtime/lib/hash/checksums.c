/* The checksums whose whole state is one number, kept in a uint64_t. */
#include <zlib.h>

#include "runtime/lib/hash/algorithm.h"

#define FNV32_BASIS 0x811c9dc5U
#define FNV32_PRIME 0x01000193U
#define FNV64_BASIS 0xcbf29ce484222325U
#define FNV64_PRIME 0x100000001b3U

static void start_at_zero(void *state)
{
    *(uint64_t *)state = 0;
}

static void finish(void *state, size_t size, uint8_t *digest)
{
    store_big_endian(digest, size, *(uint64_t *)state);
}

static void adler32_start(void *state)
{
    *(uint64_t *)state = 1;
}

static void adler32_update(void *state, size_t size, const uint8_t *data)
{
    *(uint64_t *)state = adler32_z(*(uint64_t *)state, data, size);
}

static void crc32_update(void *state, size_t size, const uint8_t *data)
{
    *(uint64_t *)state = crc32_z(*(uint64_t *)state, data, size);
}

static uint32_t reverse_bits_of_bytes(uint32_t bits)
{
    bits = (bits & 0x0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f);
    bits = (bits & 0x33333333) << 2 | (bits >> 2 & 0x33333333);
    return (bits & 0x55555555) << 1 | (bits >> 1 & 0x55555555);
}

/* bzip2's CRC is zlib's with the order of all bits reversed. */
static void bzip2_update(void *state, size_t size, const uint8_t *data)
{
    uint8_t reversed[256];

    for (size_t done = 0; done < size; done += sizeof reversed) {
        size_t count = MIN(size - done, sizeof reversed);
        for (size_t i = 0; i < count; i++)
            reversed[i] = (uint8_t)reverse_bits_of_bytes(data[done + i]);
        crc32_update(state, count, reversed);
    }
}

/* PHP writes this one low byte first, which undoes the reversal of the bytes. */
static void bzip2_finish(void *state, size_t size, uint8_t *digest)
{
    store_big_endian(digest, size, reverse_bits_of_bytes((uint32_t) * (uint64_t *)state));
}

static void castagnoli_update(void *state, size_t size, const uint8_t *data)
{
    /* The remainders of four bits under the reflected polynomial 0x82f63b78. */
    static const uint32_t remainders[16] = {
        0x00000000, 0x105ec76f, 0x20bd8ede, 0x30e349b1, 0x417b1dbc, 0x5125dad3, 0x61c69362, 0x7198540d,
        0x82f63b78, 0x92a8fc17, 0xa24bb5a6, 0xb21572c9, 0xc38d26c4, 0xd3d3e1ab, 0xe330a81a, 0xf36e6f75,
    };
    uint32_t crc = ~(uint32_t) * (uint64_t *)state;

    for (size_t i = 0; i < size; i++) {
        crc ^= data[i];
        crc = crc >> 4 ^ remainders[crc & 15];
        crc = crc >> 4 ^ remainders[crc & 15];
    }
    *(uint64_t *)state = ~crc;
}

static void fnv32_start(void *state)
{
    *(uint64_t *)state = FNV32_BASIS;
}

static void fnv64_start(void *state)
{
    *(uint64_t *)state = FNV64_BASIS;
}

/* The 32-bit forms are the low half of the same arithmetic. */
ALWAYS_INLINE void fnv_update(uint64_t *state, size_t size, const uint8_t *data, uint64_t prime, bool mixes_first)
{
    uint64_t hash = *state;

    for (size_t i = 0; i < size; i++)
        hash = mixes_first ? (hash ^ data[i]) * prime : (hash * prime) ^ data[i];
    *state = hash;
}

static void fnv1_32_update(void *state, size_t size, const uint8_t *data)
{
    fnv_update(state, size, data, FNV32_PRIME, false);
}

static void fnv1a_32_update(void *state, size_t size, const uint8_t *data)
{
    fnv_update(state, size, data, FNV32_PRIME, true);
}

static void fnv1_64_update(void *state, size_t size, const uint8_t *data)
{
    fnv_update(state, size, data, FNV64_PRIME, false);
}

static void fnv1a_64_update(void *state, size_t size, const uint8_t *data)
{
    fnv_update(state, size, data, FNV64_PRIME, true);
}

/* Jenkins's one-at-a-time hash. */
static void joaat_update(void *state, size_t size, const uint8_t *data)
{
    uint32_t hash = (uint32_t) * (uint64_t *)state;

    for (size_t i = 0; i < size; i++) {
        hash = (hash + data[i]) * 1025;
        hash ^= hash >> 6;
    }
    *(uint64_t *)state = hash;
}

static void joaat_finish(void *state, size_t size, uint8_t *digest)
{
    uint32_t hash = (uint32_t) * (uint64_t *)state * 9;
    hash = (hash ^ hash >> 11) * 32769;
    store_big_endian(digest, size, hash);
}

const struct nettle_hash checksum_adler32 = {NULL, 8, 4, 4, adler32_start, adler32_update, finish};
const struct nettle_hash checksum_crc32_bzip2 = {NULL, 8, 4, 4, start_at_zero, bzip2_update, bzip2_finish};
const struct nettle_hash checksum_crc32 = {NULL, 8, 4, 4, start_at_zero, crc32_update, finish};
const struct nettle_hash checksum_crc32c = {NULL, 8, 4, 4, start_at_zero, castagnoli_update, finish};
const struct nettle_hash checksum_fnv1_32 = {NULL, 8, 4, 4, fnv32_start, fnv1_32_update, finish};
const struct nettle_hash checksum_fnv1a_32 = {NULL, 8, 4, 4, fnv32_start, fnv1a_32_update, finish};
const struct nettle_hash checksum_fnv1_64 = {NULL, 8, 8, 8, fnv64_start, fnv1_64_update, finish};
const struct nettle_hash checksum_fnv1a_64 = {NULL, 8, 8, 8, fnv64_start, fnv1a_64_update, finish};
const struct nettle_hash checksum_joaat = {NULL, 8, 4, 4, start_at_zero, joaat_update, joaat_finish};
