/* runtime/lib/hash/hasher.h: a digest or an HMAC in progress, as the hash builtins begin and end one. */
#pragma once

#include "runtime/lib/hash/algorithm.h"
#include "runtime/vm/native.h"

typedef struct Hasher {
    HashState state;
    const HashAlgorithm *algorithm;
    bool is_hmac;
    uint8_t key[HASH_MAX_BLOCK]; /* of an HMAC, padded to a block */
} Hasher;

/* The algorithm that the running builtin's first argument names. NULL after throwing. */
const HashAlgorithm *hash_algorithm_argument(Vm *vm, const Value *args, bool must_be_cryptographic);

/* `options` may give a seed or a secret. False after throwing. */
bool hasher_start(Vm *vm, Hasher *hasher, const HashAlgorithm *algorithm, const Array *options);
void hasher_start_hmac(Hasher *hasher, const HashAlgorithm *algorithm, Slice key);

static inline void hasher_update(Hasher *hasher, Slice data)
{
    hash_absorb(hasher->algorithm->functions, &hasher->state, data);
}

/* The digest as a PHP string, raw or in hexadecimal. */
Value hasher_finish(Vm *vm, Hasher *hasher, bool is_binary);
Value digest_value(Vm *vm, const uint8_t *digest, size_t size, bool is_binary);

/* That of the HashContext in the running builtin's first argument. NULL after throwing because it is finished. */
Hasher *hasher_argument(Vm *vm, const Value *args);
