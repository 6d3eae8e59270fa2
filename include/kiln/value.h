/* kiln/value.h: the values and errors that cross every part of Kiln's API. They are plain data: nothing is freed. */
#ifndef KILN_VALUE_H
#define KILN_VALUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
#define KILN_API extern "C" __attribute__((visibility("default")))
#else
#define KILN_API __attribute__((visibility("default")))
#endif

/* Stands for "absent" wherever an index is optional. */
#define KILN_NO_INDEX UINT32_MAX

/* Written by a call that fails, and left alone by one that succeeds. Every KilnError argument may be NULL. */
typedef struct KilnError {
    uint32_t line, column; /* in the source, or 0 */
    char message[1024];    /* starts with the source position, where there is one; a longer one is cut short */
} KilnError;

typedef enum KilnKind {
    KILN_NOTHING, /* no value at all: an unset variable, an absent field, an omitted immediate */
    KILN_NULL,
    KILN_BOOL,   /* integer: 0 or 1 */
    KILN_INT,    /* integer */
    KILN_DOUBLE, /* number */
    KILN_STRING, /* bytes and length. Those that Kiln gives out are followed by a NUL byte */

    /* Arrays as you describe them to Kiln, which copies them. */
    KILN_LIST, /* items and length */
    KILN_MAP,  /* the same, where the items are keys and values in turn. A key is an int or a string */

    /* Handles that Kiln gives out. Only the VM that is their owner takes them back. */
    KILN_ARRAY,
    KILN_OBJECT,
    KILN_RESOURCE,
    KILN_FUNCTION,

    /* The parts of instructions: see kiln/compiler.h. */
    KILN_LOCAL,
    KILN_TARGET,
    KILN_WORD
} KilnKind;

typedef struct KilnValue {
    KilnKind kind;
    union {
        int64_t integer;
        double number;
        const char *bytes;
        const struct KilnValue *items;
        const void *handle;
    };
    union {
        size_t length;
        const void *owner;
    };
} KilnValue;

/* The constructors copy nothing: what a value points to must last until the call that it is given to. */

static inline KilnValue kiln_of_kind(KilnKind kind, int64_t integer)
{
    KilnValue value = {kind, {integer}, {0}};
    return value;
}

static inline KilnValue kiln_nothing(void)
{
    return kiln_of_kind(KILN_NOTHING, 0);
}

static inline KilnValue kiln_null(void)
{
    return kiln_of_kind(KILN_NULL, 0);
}

static inline KilnValue kiln_bool(bool truth)
{
    return kiln_of_kind(KILN_BOOL, truth);
}

static inline KilnValue kiln_int(int64_t integer)
{
    return kiln_of_kind(KILN_INT, integer);
}

static inline KilnValue kiln_double(double number)
{
    KilnValue value = kiln_of_kind(KILN_DOUBLE, 0);
    value.number = number;
    return value;
}

static inline KilnValue kiln_bytes(const char *bytes, size_t length)
{
    KilnValue value = kiln_of_kind(KILN_STRING, 0);
    value.bytes = bytes;
    value.length = length;
    return value;
}

/* NULL gives nothing. */
static inline KilnValue kiln_string(const char *text)
{
    return text ? kiln_bytes(text, strlen(text)) : kiln_nothing();
}

static inline KilnValue kiln_list(const KilnValue *items, size_t count)
{
    KilnValue value = kiln_of_kind(KILN_LIST, 0);
    value.items = items;
    value.length = count;
    return value;
}

/* `items` has twice as many values as there are pairs. */
static inline KilnValue kiln_map(const KilnValue *items, size_t pair_count)
{
    KilnValue value = kiln_list(items, 2 * pair_count);
    value.kind = KILN_MAP;
    return value;
}

#endif
