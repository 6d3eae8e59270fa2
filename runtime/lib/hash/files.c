/* runtime/lib/hash/files.c: digests of files and streams. */
#include "runtime/lib/hash/hasher.h"
#include "runtime/lib/streams/context.h"
#include "runtime/lib/streams/stream.h"

enum {
    PIECE_SIZE = 8192
};

/* Returns how much it read. `args`, if given, has the HashContext, which PHP code may finish meanwhile. */
static int64_t absorb_stream(Hasher *hasher, Stream *stream, size_t limit, const Value *args)
{
    char piece[PIECE_SIZE];
    size_t total = 0;

    while (total < limit) {
        ssize_t count = stream_read(stream, piece, MIN(sizeof piece, limit - total));
        if (count <= 0 || (args && !hasher_argument(stream->vm, args)))
            break;
        hasher_update(hasher, (Slice){piece, (size_t)count});
        total += (size_t)count;
    }
    return (int64_t)total;
}

static bool absorb_file(Vm *vm, Hasher *hasher, const String *path, Resource *context, const Value *args)
{
    Stream *stream = context ? stream_open(vm, path, "rb", OPEN_REPORT_ERRORS, context) : NULL;

    if (!stream)
        return false;
    absorb_stream(hasher, stream, STREAM_ALL, args);
    stream_release(stream);
    return true;
}

static Value digest_file(Vm *vm, Hasher *hasher, const Value *args, uint32_t path_index, Value is_binary)
{
    if (!path_argument(vm, args, path_index) ||
        !absorb_file(vm, hasher, args[path_index].string, default_stream_context(vm), NULL))
        return VALUE_FALSE;
    return hasher_finish(vm, hasher, is_binary.tag == KIND_TRUE);
}

static Value digest_with(Vm *vm, const Value *args, Slice algorithm)
{
    Hasher hasher;

    hasher_start(vm, &hasher, hash_algorithm_named(algorithm), array_empty());
    return digest_file(vm, &hasher, args, 0, args[1]);
}

NATIVE(md5_file)
{
    return digest_with(vm, args, SLICE("md5"));
}

NATIVE(sha1_file)
{
    return digest_with(vm, args, SLICE("sha1"));
}

NATIVE(hash_file)
{
    const HashAlgorithm *algorithm = hash_algorithm_argument(vm, args, false);
    Hasher hasher;

    if (!algorithm || !hasher_start(vm, &hasher, algorithm, args[3].array))
        return VALUE_NULL;
    return digest_file(vm, &hasher, args, 1, args[2]);
}

NATIVE(hash_hmac_file)
{
    const HashAlgorithm *algorithm = hash_algorithm_argument(vm, args, true);
    Hasher hasher;

    if (!algorithm)
        return VALUE_NULL;
    hasher_start_hmac(&hasher, algorithm, string_slice(args[2].string));
    return digest_file(vm, &hasher, args, 1, args[3]);
}

NATIVE(hash_update_file)
{
    Hasher *hasher = path_argument(vm, args, 1) ? hasher_argument(vm, args) : NULL;
    return value_bool(hasher && absorb_file(vm, hasher, args[1].string, stream_context_argument(vm, args, 2), args));
}

NATIVE(hash_update_stream)
{
    Hasher *hasher = hasher_argument(vm, args);
    Stream *stream = hasher ? stream_argument(vm, args, 1) : NULL;
    int64_t count =
        stream ? absorb_stream(hasher, stream, args[2].integer < 0 ? STREAM_ALL : (size_t)args[2].integer, args) : 0;

    return value_int(count);
}
