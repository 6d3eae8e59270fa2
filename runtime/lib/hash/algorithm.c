/* The table of algorithms, in PHP's order. */
#include "runtime/lib/hash/algorithm.h"

#include <nettle/sha3.h>

_Static_assert(sizeof(struct sha3_224_ctx) <= sizeof(HashState), "the largest of Nettle's states must fit");
_Static_assert(SHA3_224_BLOCK_SIZE <= HASH_MAX_BLOCK, "the largest of Nettle's blocks must fit");

static const HashAlgorithm algorithms[] = {
    {"md2", true, .functions = &nettle_md2},
    {"md4", true, .functions = &nettle_md4},
    {"md5", true, .functions = &nettle_md5},
    {"sha1", true, .functions = &nettle_sha1},
    {"sha224", true, .functions = &nettle_sha224},
    {"sha256", true, .functions = &nettle_sha256},
    {"sha384", true, .functions = &nettle_sha384},
    {"sha512/224", true, .functions = &nettle_sha512_224},
    {"sha512/256", true, .functions = &nettle_sha512_256},
    {"sha512", true, .functions = &nettle_sha512},
    {"sha3-224", true, .functions = &nettle_sha3_224},
    {"sha3-256", true, .functions = &nettle_sha3_256},
    {"sha3-384", true, .functions = &nettle_sha3_384},
    {"sha3-512", true, .functions = &nettle_sha3_512},
    {"ripemd128", true, .functions = &ripemd_functions[0]},
    {"ripemd160", true, .functions = &nettle_ripemd160},
    {"ripemd256", true, .functions = &ripemd_functions[1]},
    {"ripemd320", true, .functions = &ripemd_functions[2]},
    {"whirlpool", true, .functions = &whirlpool_functions},
    {"tiger128,3", true, .functions = &tiger_functions[0]},
    {"tiger160,3", true, .functions = &tiger_functions[1]},
    {"tiger192,3", true, .functions = &tiger_functions[2]},
    {"tiger128,4", true, .functions = &tiger_functions[3]},
    {"tiger160,4", true, .functions = &tiger_functions[4]},
    {"tiger192,4", true, .functions = &tiger_functions[5]},
    {"snefru", true, .functions = &snefru_functions},
    {"snefru256", true, .functions = &snefru_functions},
    {"gost", true, .functions = &nettle_gosthash94},
    {"gost-crypto", true, .functions = &nettle_gosthash94cp},
    {"adler32", .functions = &checksum_adler32},
    {"crc32", .functions = &checksum_crc32_bzip2},
    {"crc32b", .functions = &checksum_crc32},
    {"crc32c", .functions = &checksum_crc32c},
    {"fnv132", .functions = &checksum_fnv1_32},
    {"fnv1a32", .functions = &checksum_fnv1a_32},
    {"fnv164", .functions = &checksum_fnv1_64},
    {"fnv1a64", .functions = &checksum_fnv1a_64},
    {"joaat", .functions = &checksum_joaat},
    {"murmur3a", .functions = &murmur3a_functions, murmur_init_with_seed},
    {"murmur3c", .functions = &murmur3c_functions, murmur_init_with_seed},
    {"murmur3f", .functions = &murmur3f_functions, murmur_init_with_seed},
    {"xxh32", .functions = &xxh32_functions, xxh32_init_with_seed},
    {"xxh64", .functions = &xxh64_functions, xxh64_init_with_seed},
    {"xxh3", .functions = &xxh3_functions, xxh3_init_with_seed, xxh3_init_with_secret},
    {"xxh128", .functions = &xxh128_functions, xxh3_init_with_seed, xxh3_init_with_secret},
    {"haval128,3", true, .functions = &haval_functions[0]},
    {"haval160,3", true, .functions = &haval_functions[1]},
    {"haval192,3", true, .functions = &haval_functions[2]},
    {"haval224,3", true, .functions = &haval_functions[3]},
    {"haval256,3", true, .functions = &haval_functions[4]},
    {"haval128,4", true, .functions = &haval_functions[5]},
    {"haval160,4", true, .functions = &haval_functions[6]},
    {"haval192,4", true, .functions = &haval_functions[7]},
    {"haval224,4", true, .functions = &haval_functions[8]},
    {"haval256,4", true, .functions = &haval_functions[9]},
    {"haval128,5", true, .functions = &haval_functions[10]},
    {"haval160,5", true, .functions = &haval_functions[11]},
    {"haval192,5", true, .functions = &haval_functions[12]},
    {"haval224,5", true, .functions = &haval_functions[13]},
    {"haval256,5", true, .functions = &haval_functions[14]},
};

const HashAlgorithm *hash_algorithm_at(size_t index)
{
    return index < COUNT_OF(algorithms) ? &algorithms[index] : NULL;
}

const HashAlgorithm *hash_algorithm_named(Slice name)
{
    char wanted[sizeof algorithms[0].name] = {0};

    if (name.length >= sizeof wanted)
        return NULL;
    for (size_t i = 0; i < name.length; i++) {
        if (!(wanted[i] = ascii_lower(name.data[i])))
            return NULL;
    }
    for (size_t i = 0; i < COUNT_OF(algorithms); i++) {
        if (wanted[0] == algorithms[i].name[0] && memcmp(wanted, algorithms[i].name, sizeof wanted) == 0)
            return &algorithms[i];
    }
    return NULL;
}
