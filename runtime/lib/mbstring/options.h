/* runtime/lib/mbstring/options.h: which encodings and substitutions the mb_ builtins use, from arguments or settings.
 */
#pragma once

#include "runtime/lib/mbstring/encoding.h"

/* It has no repeats, so it cannot overflow. */
typedef struct EncodingList {
    const Encoding *items[ENCODING_COUNT];
    size_t count;
} EncodingList;

const Encoding *encoding_argument_slowly(Vm *vm, const Value *args, uint32_t index);
const Encoding *internal_encoding(Vm *vm);

/* For a `?string` parameter, where null means the internal encoding. NULL after throwing. */
ALWAYS_INLINE const Encoding *encoding_argument(Vm *vm, const Value *args, uint32_t index)
{
    bool is_utf8 = args[index].tag == KIND_NULL ? !vm->has_charset_setting
                                                : slice_equal(string_slice(args[index].string), SLICE("UTF-8"));
    return LIKELY(is_utf8) ? ENCODING_UTF8 : encoding_argument_slowly(vm, args, index);
}

/* For an array or a string of names. Null means the detection order. False after throwing. */
bool encoding_list_argument(Vm *vm, const Value *args, uint32_t index, EncodingList *list);

/* The one that the program chose. Its count is what mb_get_info reports. */
Substitution *current_substitution(Vm *vm);

/* Encodes a builtin's result with that substitution, and does not count. */
Value encoded_value_take(Vm *vm, const Encoding *encoding, String *decoded);

/* The same for a part of `decoded`, which it borrows. */
Value encoded_part(Vm *vm, const Encoding *encoding, const String *decoded, Slice part);
