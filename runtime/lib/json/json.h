/* runtime/lib/json/json.h: reading and writing JSON as PHP does. The constants have PHP's values. */
#pragma once

#include "runtime/lib/strings/bytes.h"

typedef enum JsonError {
    JSON_ERROR_NONE,
    JSON_ERROR_DEPTH,
    JSON_ERROR_STATE_MISMATCH,
    JSON_ERROR_CTRL_CHAR,
    JSON_ERROR_SYNTAX,
    JSON_ERROR_UTF8,
    JSON_ERROR_RECURSION,
    JSON_ERROR_INF_OR_NAN,
    JSON_ERROR_UNSUPPORTED_TYPE,
    JSON_ERROR_INVALID_PROPERTY_NAME,
    JSON_ERROR_UTF16,
    JSON_ERROR_NON_BACKED_ENUM
} JsonError;

enum {
    /* For encoding. */
    JSON_HEX_TAG = 1,
    JSON_HEX_AMP = 2,
    JSON_HEX_APOS = 4,
    JSON_HEX_QUOT = 8,
    JSON_FORCE_OBJECT = 16,
    JSON_NUMERIC_CHECK = 32,
    JSON_UNESCAPED_SLASHES = 64,
    JSON_PRETTY_PRINT = 128,
    JSON_UNESCAPED_UNICODE = 256,
    JSON_PARTIAL_OUTPUT_ON_ERROR = 512,
    JSON_PRESERVE_ZERO_FRACTION = 1024,
    JSON_UNESCAPED_LINE_TERMINATORS = 2048,
    /* For decoding. */
    JSON_OBJECT_AS_ARRAY = 1,
    JSON_BIGINT_AS_STRING = 2,
    /* For both. */
    JSON_INVALID_UTF8_IGNORE = 1 << 20,
    JSON_INVALID_UTF8_SUBSTITUTE = 1 << 21,
    JSON_THROW_ON_ERROR = 1 << 22
};

/* Appends to `out`, and returns the last error. It stops at the first, unless the flags ask for partial output. */
JsonError json_write(Vm *vm, StringBuilder *out, Value value, int64_t flags, int64_t depth);

/* `*result` is null after an error. With a NULL `result` it only checks the text. It runs no PHP code. */
JsonError json_read(Vm *vm, const String *text, int64_t flags, int64_t depth, Value *result);

/* The bytes that never stand for themselves in a string: controls, quotes, backslashes and all beyond ASCII. */
ALWAYS_INLINE Chunk json_special_bytes(Chunk chunk)
{
    return (Chunk)((Chunk)(chunk - ' ') >= 0x80 - ' ') | (Chunk)(chunk == '"') | (Chunk)(chunk == '\\');
}
