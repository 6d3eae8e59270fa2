/* runtime/lib/hash/algorithm.h: the hash functions, all behind Nettle's interface.
 *
 * A state holds no pointer into itself, so copying its bytes copies it.
 */
#pragma once

#include <nettle/nettle-meta.h>

#include "base/slice.h"

enum {
    HASH_MAX_DIGEST = 64,
    HASH_MAX_BLOCK = 144,
    HASH_MAX_SECRET = 256
};

/* Room for the state of any algorithm. */
typedef struct HashState {
    _Alignas(64) uint8_t bytes[832];
} HashState;

typedef struct HashAlgorithm {
    char name[12];
    bool is_cryptographic;
    const struct nettle_hash *functions;
    /* Each is NULL, or an alternative to `functions->init`. */
    void (*init_with_seed)(void *state, uint64_t seed);
    void (*init_with_secret)(void *state, Slice secret);
} HashAlgorithm;

/* In PHP's order. NULL past the last. */
const HashAlgorithm *hash_algorithm_at(size_t index);

/* Ignores case. NULL for an unknown name. */
const HashAlgorithm *hash_algorithm_named(Slice name);

static inline void hash_absorb(const struct nettle_hash *functions, void *state, Slice data)
{
    functions->update(state, data.length, (const uint8_t *)data.data);
}

/* Writes the low `size` bytes of a number, high first. */
static inline void store_big_endian(uint8_t *out, size_t size, uint64_t number)
{
    for (; size; number >>= 8)
        out[--size] = (uint8_t)number;
}

/* checksums.c */
extern const struct nettle_hash checksum_adler32, checksum_crc32_bzip2, checksum_crc32, checksum_crc32c;
extern const struct nettle_hash checksum_fnv1_32, checksum_fnv1a_32, checksum_fnv1_64, checksum_fnv1a_64;
extern const struct nettle_hash checksum_joaat;

/* The files of these names. Each list is in the order of the table. */
extern const struct nettle_hash haval_functions[15], ripemd_functions[3], tiger_functions[6];
extern const struct nettle_hash snefru_functions, whirlpool_functions;

/* murmur.c */
extern const struct nettle_hash murmur3a_functions, murmur3c_functions, murmur3f_functions;
void murmur_init_with_seed(void *state, uint64_t seed);

/* xxhash.c */
enum {
    XXH3_MIN_SECRET = 136
};
extern const struct nettle_hash xxh32_functions, xxh64_functions, xxh3_functions, xxh128_functions;
void xxh32_init_with_seed(void *state, uint64_t seed);
void xxh64_init_with_seed(void *state, uint64_t seed);
void xxh3_init_with_seed(void *state, uint64_t seed);
void xxh3_init_with_secret(void *state, Slice secret);
