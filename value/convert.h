/* value/convert.h: PHP's conversions between types, with their diagnostics. No argument is a reference. */
#pragma once

#include "value/array.h"

ALWAYS_INLINE bool value_to_bool_quietly(Value value)
{
    switch (value_kind(value)) {
    case KIND_UNINIT:
    case KIND_NULL:
    case KIND_FALSE: return false;
    case KIND_INT: return value.integer != 0;
    case KIND_DOUBLE: return value.number != 0;
    case KIND_STRING: return value.string->length > 1 || (value.string->length && value.string->data[0] != '0');
    case KIND_ARRAY: return value.array->count != 0;
    default: return true;
    }
}

/* The explicit casts. (Converting NAN warns, which is all that value_to_bool adds to the function above.) */
bool value_to_bool(Context *cx, Value value);
int64_t value_to_int(Context *cx, Value value);
double value_to_double(Context *cx, Value value);
String *value_to_string(Context *cx, Value value);
Array *value_to_array(Context *cx, Value value);

/* Wraps modulo 2^64, gives 0 for what is not finite, and says nothing. */
int64_t double_to_int(double number);

/* Where an int is needed and there is no cast, these report what is lost. `number` is what `string` reads as. */
int64_t double_to_int_implicitly(Context *cx, double number);
int64_t float_string_to_int_implicitly(Context *cx, const String *string, double number);

/* Whether the double is in the range of an int; and whether it also has no fraction. */
bool double_fits_int(double number);
bool double_is_int(double number);

/* Only decides the message for a value that cannot be a key. */
typedef enum KeyUse {
    KEY_FOR_ACCESS,
    KEY_FOR_ISSET,
    KEY_FOR_UNSET
} KeyUse;

/* What `value` means as an array key. False if that threw. Anything but an int or a string may run PHP code. */
bool value_to_key(Context *cx, Value value, KeyUse use, Key *key);

/* The coercion of a parameter, return value or property to a declared type, for a value whose kind is not in `kinds`.
 * With `strict`, only an int widens to a double. On success `*value` is released and replaced. Null never converts. */
bool value_coerce(Context *cx, Value *value, KindMask kinds, bool strict);
