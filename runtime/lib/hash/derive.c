/* Key derivation: Nettle's PBKDF2 and HKDF over an HMAC of any of the algorithms. */
#include <nettle/hkdf.h>
#include <nettle/hmac.h>
#include <nettle/pbkdf2.h>

#include "runtime/lib/hash/hasher.h"

typedef struct Mac {
    HashState outer, inner, state;
    const struct nettle_hash *functions;
} Mac;

static void mac_set_key(Mac *mac, size_t size, const void *key)
{
    hmac_set_key(&mac->outer, &mac->inner, &mac->state, mac->functions, size, key);
}

static void mac_update(void *context, size_t size, const uint8_t *data)
{
    Mac *mac = context;
    hmac_update(&mac->state, mac->functions, size, data);
}

static void mac_digest(void *context, size_t size, uint8_t *digest)
{
    Mac *mac = context;
    hmac_digest(&mac->outer, &mac->inner, &mac->state, mac->functions, size, digest);
}

NATIVE(hash_pbkdf2)
{
    const HashAlgorithm *algorithm = hash_algorithm_argument(vm, args, true);
    const String *password = args[1].string, *salt = args[2].string;
    int64_t iterations = args[3].integer;
    bool is_binary = args[5].tag == KIND_TRUE;

    if (!algorithm)
        return VALUE_NULL;
    if (iterations <= 0)
        return throw_argument_error(vm, "ValueError", 3, "must be greater than 0");
    if (iterations > UINT32_MAX)
        return throw_argument_error(vm, "ValueError", 3, "must be less than or equal to %u", UINT32_MAX);
    if (args[4].integer < 0)
        return throw_argument_error(vm, "ValueError", 4, "must be greater than or equal to 0");

    Mac mac = {.functions = algorithm->functions};
    size_t digest_size = mac.functions->digest_size, per_byte = is_binary ? 1 : 2;
    size_t length = args[4].integer ? (size_t)args[4].integer : digest_size * per_byte;
    String *key = string_alloc(vm->cx, (length + per_byte - 1) / per_byte);

    mac_set_key(&mac, password->length, password->data);
    pbkdf2(&mac, mac_update, mac_digest, digest_size, (unsigned)iterations, salt->length, (const uint8_t *)salt->data,
           key->length, (uint8_t *)key->data);
    explicit_bzero(&mac, sizeof mac);
    if (is_binary)
        return value_string(key);

    Value text = digest_value(vm, (const uint8_t *)key->data, key->length, false);
    string_release(vm->cx, key);
    return value_string(string_resize_take(vm->cx, text.string, length));
}

NATIVE(hash_hkdf)
{
    const HashAlgorithm *algorithm = hash_algorithm_argument(vm, args, true);
    const String *secret = args[1].string, *info = args[3].string, *salt = args[4].string;
    int64_t length = args[2].integer;

    if (!algorithm)
        return VALUE_NULL;

    Mac mac = {.functions = algorithm->functions};
    size_t digest_size = mac.functions->digest_size;
    if (!secret->length)
        return throw_argument_error(vm, "ValueError", 1, "must not be empty");
    if (length < 0)
        return throw_argument_error(vm, "ValueError", 2, "must be greater than or equal to 0");
    if ((size_t)length > digest_size * UINT8_MAX)
        return throw_argument_error(vm, "ValueError", 2, "must be less than or equal to %zu", digest_size * UINT8_MAX);

    String *key = string_alloc(vm->cx, length ? (size_t)length : digest_size);
    uint8_t extracted[HASH_MAX_DIGEST];

    mac_set_key(&mac, salt->length, salt->data);
    hkdf_extract(&mac, mac_update, mac_digest, digest_size, secret->length, (const uint8_t *)secret->data, extracted);
    mac_set_key(&mac, digest_size, extracted);
    hkdf_expand(&mac, mac_update, mac_digest, digest_size, info->length, (const uint8_t *)info->data, key->length,
                (uint8_t *)key->data);
    explicit_bzero(&mac, sizeof mac);
    explicit_bzero(extracted, sizeof extracted);
    return value_string(key);
}
