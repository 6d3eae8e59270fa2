/* Starting and finishing digests, and the builtins that hash one string. */
#include "runtime/lib/hash/hasher.h"

#include <nettle/base16.h>
#include <nettle/memops.h>
#include <zlib.h>

#include "value/convert.h"

/* RFC 2104. Nettle's own HMAC keeps three states, where a context that is copied wants one. */
enum {
    INNER_PAD = 0x36,
    OUTER_PAD = 0x5c
};

const HashAlgorithm *hash_algorithm_argument(Vm *vm, const Value *args, bool must_be_cryptographic)
{
    const HashAlgorithm *algorithm = hash_algorithm_named(string_slice(args[0].string));

    if (algorithm && (algorithm->is_cryptographic || !must_be_cryptographic))
        return algorithm;
    throw_argument_error(vm, "ValueError", 0, "must be a valid %shashing algorithm",
                         must_be_cryptographic ? "cryptographic " : "");
    return NULL;
}

static void start_with_secret(Vm *vm, Hasher *hasher, Value option)
{
    const char *name = hasher->algorithm->name;

    if (value_kind(option) != KIND_STRING)
        native_diagnose(vm, E_DEPRECATED,
                        "Passing a secret of a type other than string is deprecated because it implicitly converts "
                        "to a string, potentially hiding bugs");

    String *secret = value_to_string(vm->cx, option);
    if (secret->length > HASH_MAX_SECRET)
        native_diagnose(vm, E_WARNING, "%s: Secret content exceeding %d bytes discarded", name, HASH_MAX_SECRET);
    if (secret->length >= XXH3_MIN_SECRET)
        hasher->algorithm->init_with_secret(&hasher->state,
                                            (Slice){secret->data, MIN(secret->length, HASH_MAX_SECRET)});
    else if (!vm_threw(vm))
        throw_error(vm->cx, "Error", "%s: Secret length must be >= %d bytes, %u bytes passed", name, XXH3_MIN_SECRET,
                    secret->length);
    string_release(vm->cx, secret);
}

static void apply_options(Vm *vm, Hasher *hasher, const Array *options)
{
    const HashAlgorithm *algorithm = hasher->algorithm;
    const Value *seed = array_find_slice(options, SLICE("seed"));
    const Value *secret = algorithm->init_with_secret ? array_find_slice(options, SLICE("secret")) : NULL;

    if (seed && secret) {
        throw_error(vm->cx, "Error", "%s: Only one of seed or secret is to be passed for initialization",
                    algorithm->name);
    } else if (secret) {
        start_with_secret(vm, hasher, value_deref(*secret));
    } else if (seed && value_deref(*seed).tag == KIND_INT) {
        algorithm->init_with_seed(&hasher->state, (uint64_t)value_deref(*seed).integer);
    } else if (seed) {
        native_diagnose(vm, E_DEPRECATED, "Passing a seed of a type other than int is deprecated because it is %s",
                        algorithm->init_with_secret ? "ignored" : "the same as setting the seed to 0");
    }
}

bool hasher_start(Vm *vm, Hasher *hasher, const HashAlgorithm *algorithm, const Array *options)
{
    hasher->algorithm = algorithm;
    hasher->is_hmac = false;
    algorithm->functions->init(&hasher->state);
    if (options->count && algorithm->init_with_seed)
        apply_options(vm, hasher, options);
    return !vm_threw(vm);
}

static void restart_with_key(Hasher *hasher, uint8_t pad)
{
    const struct nettle_hash *functions = hasher->algorithm->functions;
    uint8_t block[HASH_MAX_BLOCK];

    for (size_t i = 0; i < sizeof block; i++)
        block[i] = hasher->key[i] ^ pad;
    functions->init(&hasher->state);
    functions->update(&hasher->state, functions->block_size, block);
}

void hasher_start_hmac(Hasher *hasher, const HashAlgorithm *algorithm, Slice key)
{
    const struct nettle_hash *functions = algorithm->functions;

    hasher->algorithm = algorithm;
    hasher->is_hmac = true;
    memset(hasher->key, 0, sizeof hasher->key);
    if (key.length > functions->block_size) {
        functions->init(&hasher->state);
        hasher_update(hasher, key);
        functions->digest(&hasher->state, functions->digest_size, hasher->key);
    } else {
        memcpy(hasher->key, key.data, key.length);
    }
    restart_with_key(hasher, INNER_PAD);
}

Value digest_value(Vm *vm, const uint8_t *digest, size_t size, bool is_binary)
{
    if (is_binary)
        return value_text(vm->cx, (Slice){(const char *)digest, size});

    String *text = string_alloc(vm->cx, BASE16_ENCODE_LENGTH(size));
    base16_encode_update(text->data, size, digest);
    return value_string(text);
}

Value hasher_finish(Vm *vm, Hasher *hasher, bool is_binary)
{
    const struct nettle_hash *functions = hasher->algorithm->functions;
    uint8_t digest[HASH_MAX_DIGEST];

    functions->digest(&hasher->state, functions->digest_size, digest);
    if (hasher->is_hmac) {
        restart_with_key(hasher, OUTER_PAD);
        functions->update(&hasher->state, functions->digest_size, digest);
        functions->digest(&hasher->state, functions->digest_size, digest);
        explicit_bzero(hasher->key, sizeof hasher->key);
    }
    return digest_value(vm, digest, functions->digest_size, is_binary);
}

NATIVE(hash)
{
    const HashAlgorithm *algorithm = hash_algorithm_argument(vm, args, false);
    Hasher hasher;

    if (!algorithm || !hasher_start(vm, &hasher, algorithm, args[3].array))
        return VALUE_NULL;
    hasher_update(&hasher, string_slice(args[1].string));
    return hasher_finish(vm, &hasher, args[2].tag == KIND_TRUE);
}

NATIVE(hash_hmac)
{
    const HashAlgorithm *algorithm = hash_algorithm_argument(vm, args, true);
    Hasher hasher;

    if (!algorithm)
        return VALUE_NULL;
    hasher_start_hmac(&hasher, algorithm, string_slice(args[2].string));
    hasher_update(&hasher, string_slice(args[1].string));
    return hasher_finish(vm, &hasher, args[3].tag == KIND_TRUE);
}

static Value digest_of_argument(Vm *vm, const Value *args, const struct nettle_hash *functions)
{
    HashState state;
    uint8_t digest[HASH_MAX_DIGEST];

    functions->init(&state);
    hash_absorb(functions, &state, string_slice(args[0].string));
    functions->digest(&state, functions->digest_size, digest);
    return digest_value(vm, digest, functions->digest_size, args[1].tag == KIND_TRUE);
}

NATIVE(md5)
{
    return digest_of_argument(vm, args, &nettle_md5);
}

NATIVE(sha1)
{
    return digest_of_argument(vm, args, &nettle_sha1);
}

NATIVE(crc32)
{
    return value_int((int64_t)crc32_z(0, (const Bytef *)args[0].string->data, args[0].string->length));
}

NATIVE(hash_equals)
{
    for (uint32_t i = 0; i < 2; i++) {
        if (value_kind(args[i]) != KIND_STRING)
            return throw_argument_error(vm, "TypeError", i, "must be of type string, %s given",
                                        value_name(vm->cx, args[i]));
    }
    const String *known = args[0].string, *given = args[1].string;
    return value_bool(known->length == given->length && memeql_sec(known->data, given->data, known->length));
}

static Value list_algorithms(Vm *vm, bool must_be_cryptographic)
{
    Array *names = array_new(vm->cx, 0);
    const HashAlgorithm *algorithm;

    for (size_t i = 0; (algorithm = hash_algorithm_at(i)); i++) {
        if (algorithm->is_cryptographic || !must_be_cryptographic)
            array_append_take(vm->cx, names, value_text(vm->cx, slice_of(algorithm->name)));
    }
    return value_array(names);
}

NATIVE(hash_algos)
{
    return list_algorithms(vm, false);
}

NATIVE(hash_hmac_algos)
{
    return list_algorithms(vm, true);
}
