/* value/convert.c: casts, array keys and the coercion to declared types.
 *
 * A diagnostic may run PHP code that frees the value being converted, so nothing reads that value afterwards.
 */
#include "value/convert.h"

#include <inttypes.h>
#include <math.h>

#include "value/number_text.h"

static void warn_if_nan(Context *cx, Value value, const char *type)
{
    if (UNLIKELY(value.tag == KIND_DOUBLE && isnan(value.number)))
        diagnose(cx, E_WARNING, "unexpected NAN value was coerced to %s", type);
}

static COLD void warn_about_object(Context *cx, const Object *object, const char *type)
{
    diagnose(cx, E_WARNING, "Object of class %s could not be converted to %s", cx->hooks->class_name(cx, object), type);
}

bool double_fits_int(double number)
{
    return number >= -0x1p63 && number < 0x1p63;
}

bool double_is_int(double number)
{
    return double_fits_int(number) && (double)(int64_t)number == number;
}

int64_t double_to_int(double number)
{
    if (LIKELY(double_fits_int(number)))
        return (int64_t)number;
    if (!isfinite(number))
        return 0;
    uint64_t magnitude = (uint64_t)fmod(fabs(number), 0x1p64);
    return (int64_t)(number < 0 ? -magnitude : magnitude);
}

static int64_t cast_double_to_int(Context *cx, double number)
{
    if (UNLIKELY(!double_fits_int(number))) {
        char buffer[DOUBLE_TEXT_SIZE];
        Slice text = double_to_text(buffer, number, -1);
        diagnose(cx, E_WARNING, "The float %.*s is not representable as an int, cast occurred", SLICE_ARGS(text));
    }
    return double_to_int(number);
}

int64_t double_to_int_implicitly(Context *cx, double number)
{
    int64_t integer = cast_double_to_int(cx, number);
    if (UNLIKELY(isnan(number) || (double_fits_int(number) && (double)integer != number))) {
        char buffer[DOUBLE_TEXT_SIZE];
        Slice text = double_to_text(buffer, number, -1);
        diagnose(cx, E_DEPRECATED, "Implicit conversion from float %.*s to int loses precision", SLICE_ARGS(text));
    }
    return integer;
}

/* A double that was read from a string stops at the ends of the range, instead of wrapping. */
static int64_t saturate(double number)
{
    if (double_fits_int(number))
        return (int64_t)number;
    return isinf(number) ? 0 : number > 0 ? INT64_MAX : INT64_MIN;
}

int64_t float_string_to_int_implicitly(Context *cx, const String *string, double number)
{
    int64_t integer = saturate(number);
    if ((double)integer != number)
        diagnose(cx, E_DEPRECATED, "Implicit conversion from float-string \"%s\" to int loses precision", string->data);
    return integer;
}

bool value_to_bool(Context *cx, Value value)
{
    warn_if_nan(cx, value, "bool");
    return value_to_bool_quietly(value);
}

int64_t value_to_int(Context *cx, Value value)
{
    switch (value_kind(value)) {
    case KIND_INT: return value.integer;
    case KIND_DOUBLE: return cast_double_to_int(cx, value.number);
    case KIND_STRING:
        text_to_number(string_slice(value.string), &value, NULL);
        return value.tag == KIND_INT ? value.integer : saturate(value.number);
    case KIND_OBJECT: warn_about_object(cx, value.object, "int"); return 1;
    case KIND_RESOURCE: return value.resource->id;
    default: return value_to_bool_quietly(value);
    }
}

static double string_to_double(const String *string)
{
    Value number;
    Numeric numeric = text_to_number(string_slice(string), &number, NULL);
    if (number.tag == KIND_DOUBLE)
        return number.number;
    /* "-0" reads as the int 0, but its sign counts here. */
    if (!number.integer && numeric != NUMERIC_NO && string->data[strcspn(string->data, "-0")] == '-')
        return -0.0;
    return (double)number.integer;
}

double value_to_double(Context *cx, Value value)
{
    switch (value_kind(value)) {
    case KIND_DOUBLE: return value.number;
    case KIND_STRING: return string_to_double(value.string);
    case KIND_OBJECT: warn_about_object(cx, value.object, "float"); return 1;
    default: return (double)value_to_int(cx, value);
    }
}

static NOINLINE String *double_to_string(Context *cx, double number)
{
    char buffer[DOUBLE_TEXT_SIZE];
    warn_if_nan(cx, value_double(number), "string");
    return string_new(cx, double_to_text(buffer, number, cx->precision));
}

static String *object_to_string(Context *cx, Object *object)
{
    Value held = value_dup(value_object(object));
    String *string = cx->hooks->object_to_string(cx, object);
    if (!string && !cx->exception)
        throw_error(cx, "Error", "Object of class %s could not be converted to string",
                    cx->hooks->class_name(cx, object));
    value_release(cx, held);
    return string ? string : string_empty();
}

String *value_to_string(Context *cx, Value value)
{
    switch (value_kind(value)) {
    case KIND_STRING: return value_dup(value).string;
    case KIND_TRUE: return string_of_byte('1');
    case KIND_INT: return string_from_int(cx, value.integer);
    case KIND_DOUBLE: return double_to_string(cx, value.number);
    case KIND_ARRAY: diagnose(cx, E_WARNING, "Array to string conversion"); return string_new(cx, SLICE("Array"));
    case KIND_OBJECT: return object_to_string(cx, value.object);
    case KIND_RESOURCE: return string_format(cx, "Resource id #%" PRId64, value.resource->id);
    default: return string_empty();
    }
}

Array *value_to_array(Context *cx, Value value)
{
    switch (value_kind(value)) {
    case KIND_UNINIT:
    case KIND_NULL: return array_empty();
    case KIND_ARRAY: return value_dup(value).array;
    case KIND_OBJECT: return cx->hooks->object_to_array(cx, value.object);
    default: break;
    }
    warn_if_nan(cx, value, "array");
    Array *array = array_new(cx, 1);
    array_append_take(cx, array, value_dup(value));
    return array;
}

static COLD void refuse_key(Context *cx, Value value, KeyUse use)
{
    throw_error(cx, "TypeError", "Cannot %s offset of type %s %s", use == KEY_FOR_UNSET ? "unset" : "access",
                value_type_name(cx, value), use == KEY_FOR_ISSET ? "in isset or empty" : "on array");
}

bool value_to_key(Context *cx, Value value, KeyUse use, Key *key)
{
    switch (value_kind(value)) {
    case KIND_INT: *key = key_index(value.integer); return true;
    case KIND_STRING: *key = key_text(value.string); return true;
    case KIND_FALSE:
    case KIND_TRUE: *key = key_index(value.tag == KIND_TRUE); return true;
    case KIND_DOUBLE: *key = key_index(double_to_int_implicitly(cx, value.number)); break;
    case KIND_UNINIT:
    case KIND_NULL:
        *key = key_name(string_empty());
        if (use != KEY_FOR_UNSET)
            diagnose(cx, E_DEPRECATED, "Using null as an array offset is deprecated, use an empty string instead");
        break;
    case KIND_RESOURCE:
        *key = key_index(value.resource->id);
        diagnose(cx, E_WARNING, "Resource ID#%" PRId64 " used as offset, casting to integer (%" PRId64 ")", key->index,
                 key->index);
        break;
    default: refuse_key(cx, value, use); return false;
    }
    return !cx->exception;
}

/* The functions named `coerce` return VALUE_UNINIT where there is no conversion. */
static Value coerce_to_number(Context *cx, Value value, KindMask kinds)
{
    bool is_string = value_kind(value) == KIND_STRING;
    Value number = value_is(value, MAY_BE_BOOL) ? value_int(value.tag == KIND_TRUE) : value;

    if (is_string && text_to_number(string_slice(value.string), &number, NULL) != NUMERIC_YES)
        return VALUE_UNINIT;
    if (value_is(number, kinds))
        return number;
    if (number.tag == KIND_INT)
        return value_double((double)number.integer);
    if (!double_fits_int(number.number))
        return VALUE_UNINIT;
    return value_int(is_string ? float_string_to_int_implicitly(cx, value.string, number.number)
                               : double_to_int_implicitly(cx, number.number));
}

static Value coerce_weakly(Context *cx, Value value, KindMask kinds)
{
    if (value.tag == TAG_OBJECT && kinds & MAY_BE_STRING) {
        String *string = cx->hooks->object_to_string(cx, value.object);
        return string ? value_string(string) : VALUE_UNINIT;
    }
    if (!value_is(value, MAY_BE_BOOL | MAY_BE_NUMBER | MAY_BE_STRING))
        return VALUE_UNINIT;

    Value number = kinds & MAY_BE_NUMBER ? coerce_to_number(cx, value, kinds) : VALUE_UNINIT;
    if (number.tag != KIND_UNINIT)
        return number;
    if (kinds & MAY_BE_STRING)
        return value_string(value_to_string(cx, value));
    return (kinds & MAY_BE_BOOL) == MAY_BE_BOOL ? value_bool(value_to_bool(cx, value)) : VALUE_UNINIT;
}

bool value_coerce(Context *cx, Value *value, KindMask kinds, bool strict)
{
    if (value->tag == KIND_INT && kinds & MAY_BE_DOUBLE) {
        value_store(value, value_double((double)value->integer));
        return true;
    }
    if (strict)
        return false;

    const Object *earlier_exception = cx->exception;
    Value coerced = coerce_weakly(cx, value_load(value), kinds);
    if (coerced.tag == KIND_UNINIT || cx->exception != earlier_exception) {
        value_release(cx, coerced);
        return false;
    }
    value_replace_take(cx, value, coerced);
    return true;
}
