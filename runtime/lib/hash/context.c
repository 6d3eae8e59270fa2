/* HashContext, and the builtins that hash piece by piece. */
#include "runtime/lib/hash/hasher.h"
#include "runtime/loader/declarations.h"
#include "runtime/vm/object.h"

enum {
    HASH_HMAC = 1
};

typedef struct HashContext {
    bool is_open;
    char room[sizeof(Hasher) + _Alignof(Hasher)]; /* the heap aligns less strictly than a Hasher needs */
} HashContext;

static HashContext *context_of(Object *object)
{
    return OBJECT_DATA(HashContext, object);
}

static Hasher *hasher_of(Object *object)
{
    char *room = context_of(object)->room;
    return (Hasher *)(room + (-(uintptr_t)room & (_Alignof(Hasher) - 1)));
}

static void clone_context(Vm *vm, Object *copy, Object *original)
{
    *hasher_of(copy) = *hasher_of(original);
    context_of(copy)->is_open = context_of(original)->is_open;
    if (!context_of(original)->is_open)
        throw_error(vm->cx, "Error", "Cannot clone a finalized HashContext");
}

NATIVE_CLASS(HashContext) = {.size = sizeof(HashContext), .clone = clone_context};

static Value new_context(Vm *vm, const Hasher *hasher)
{
    Object *object = object_new_unchecked(vm, builtin_class(vm, "HashContext"), 0);

    *hasher_of(object) = *hasher;
    context_of(object)->is_open = true;
    return value_object(object);
}

Hasher *hasher_argument(Vm *vm, const Value *args)
{
    if (context_of(args[0].object)->is_open)
        return hasher_of(args[0].object);
    throw_argument_error(vm, "TypeError", 0, "must be a valid, non-finalized HashContext");
    return NULL;
}

NATIVE(hash_init)
{
    const HashAlgorithm *algorithm = hash_algorithm_argument(vm, args, false);
    Hasher hasher = {0};

    if (!algorithm)
        return VALUE_NULL;
    if (!(args[1].integer & HASH_HMAC))
        return hasher_start(vm, &hasher, algorithm, args[3].array) ? new_context(vm, &hasher) : VALUE_NULL;
    if (!algorithm->is_cryptographic)
        return throw_argument_error(vm, "ValueError", 0,
                                    "must be a cryptographic hashing algorithm if HMAC is requested");
    if (!args[2].string->length)
        return throw_argument_error(vm, "ValueError", 2, "must not be empty when HMAC is requested");
    hasher_start_hmac(&hasher, algorithm, string_slice(args[2].string));
    return new_context(vm, &hasher);
}

NATIVE(hash_update)
{
    Hasher *hasher = hasher_argument(vm, args);

    if (hasher)
        hasher_update(hasher, string_slice(args[1].string));
    return VALUE_TRUE;
}

NATIVE(hash_final)
{
    Hasher *hasher = hasher_argument(vm, args);

    if (!hasher)
        return VALUE_NULL;
    context_of(args[0].object)->is_open = false;
    return hasher_finish(vm, hasher, args[1].tag == KIND_TRUE);
}

NATIVE(hash_copy)
{
    const Hasher *hasher = hasher_argument(vm, args);
    return hasher ? new_context(vm, hasher) : VALUE_NULL;
}

NATIVE_METHOD(HashContext, __construct)
{
    return throw_error(vm->cx, "Exception", "Illegal call to private/final constructor");
}

NATIVE_METHOD(HashContext, __debugInfo)
{
    const HashAlgorithm *algorithm = hasher_of(native_this(args))->algorithm;
    Array *info = array_new_map(vm->cx, 1);

    if (algorithm)
        array_set_field_take(vm->cx, info, "algo", value_text(vm->cx, slice_of(algorithm->name)));
    return value_array(info);
}
