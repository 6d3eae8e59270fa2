/* api/shared/values.h: between the API's KilnValue and Kiln's own Value. */
#pragma once

#include "base/diagnostic.h"
#include "bytecode/words.h"
#include "kiln/value.h"
#include "value/array.h"

/* As messages say it: "an int", "a local". */
const char *kind_description(KilnKind kind);

static inline bool kind_expect(const KilnValue *given, KilnKind kind, Diagnostic *error)
{
    return LIKELY(given->kind == kind) ||
           fail(error, "expected %s, not %s", kind_description(kind), kind_description(given->kind));
}

/* Makes the Value of a null, bool, int or double, which needs no memory. False for any other kind. */
ALWAYS_INLINE bool scalar_import(const KilnValue *given, Value *value)
{
    switch (given->kind) {
    case KILN_NULL: *value = VALUE_NULL; return true;
    case KILN_BOOL: *value = value_bool(given->integer != 0); return true;
    case KILN_INT: *value = value_int(given->integer); return true;
    case KILN_DOUBLE: *value = value_double(given->number); return true;
    default: return false;
    }
}

/* The bytes of what must be a string. */
bool text_import(const KilnValue *given, Slice *text, Diagnostic *error);

/* The number that a string of words stands for: one word of an enumeration, or flags joined by "|". */
bool words_import(const KilnValue *given, Vocabulary vocabulary, uint32_t *number, Diagnostic *error);

/* Whether `given` can be imported. It may hold the handles of `owner`, or none if that is NULL. */
bool value_check(const KilnValue *given, const void *owner, Diagnostic *error);

/* A copy of a checked value, which the caller owns. */
Value value_import(Context *cx, const KilnValue *given);

/* It borrows from `value`, and looks through a reference. */
static inline KilnValue value_export(Value value, const void *owner)
{
    value = value_deref(value);
    switch (value_kind(value)) {
    case KIND_NULL: return kiln_null();
    case KIND_FALSE:
    case KIND_TRUE: return kiln_bool(value.tag == KIND_TRUE);
    case KIND_INT: return kiln_int(value.integer);
    case KIND_DOUBLE: return kiln_double(value.number);
    case KIND_STRING: return kiln_bytes(value.string->data, value.string->length);
    case KIND_ARRAY: return (KilnValue){.kind = KILN_ARRAY, .handle = value.array, .owner = owner};
    case KIND_OBJECT: return (KilnValue){.kind = KILN_OBJECT, .handle = value.object, .owner = owner};
    case KIND_RESOURCE: return (KilnValue){.kind = KILN_RESOURCE, .handle = value.resource, .owner = owner};
    default: return kiln_nothing();
    }
}

static inline bool kind_is_counted_handle(KilnKind kind)
{
    return kind == KILN_ARRAY || kind == KILN_OBJECT || kind == KILN_RESOURCE;
}

/* The value behind such a handle, borrowed. */
Value handle_peek(const KilnValue *handle);
