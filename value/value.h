/* value/value.h: PHP values and their reference counts.
 *
 * A Value is two words: a payload and a tag. The tag's low byte is the kind; its COUNTED bit says that this Value owns
 * one count of its payload. Static strings and arrays (literals, mapped from a repo) never have the bit, so they are
 * never written and may be shared between threads.
 *
 * Ownership shows in names. Arguments are borrowed and results are owned by the caller, except that `_take` consumes
 * its argument on every path and `_peek` and `_find` lend their result until the next write or run of PHP code.
 */
#pragma once

#include "base/common.h"

typedef struct Array Array;
typedef struct Class Class;
typedef struct Context Context;
typedef struct Object Object;
typedef struct Ref Ref;
typedef struct Resource Resource;
typedef struct String String;

typedef enum Kind {
    KIND_UNINIT, /* an unset variable, an uninitialized property, a hole in an array */
    KIND_NULL,
    KIND_FALSE,
    KIND_TRUE,
    KIND_INT,
    KIND_DOUBLE,
    KIND_STRING,
    KIND_ARRAY,
    KIND_OBJECT,
    KIND_RESOURCE,
    KIND_REF,
    /* PHP code never sees these two. */
    KIND_CLASS, /* a resolved class, on the evaluation stack or in place of $this */
    KIND_LOCAL  /* in a table of variables: the variable lives in a frame, and `integer` says where */
} Kind;

enum {
    COUNTED = 0x100,
    TAG_STRING = KIND_STRING | COUNTED,
    TAG_ARRAY = KIND_ARRAY | COUNTED,
    TAG_OBJECT = KIND_OBJECT | COUNTED,
    TAG_RESOURCE = KIND_RESOURCE | COUNTED,
    TAG_REF = KIND_REF | COUNTED
};

/* A set of kinds. */
typedef uint32_t KindMask;
enum {
    MAY_BE_UNINIT = 1 << KIND_UNINIT,
    MAY_BE_NULL = 1 << KIND_NULL,
    MAY_BE_FALSE = 1 << KIND_FALSE,
    MAY_BE_TRUE = 1 << KIND_TRUE,
    MAY_BE_INT = 1 << KIND_INT,
    MAY_BE_DOUBLE = 1 << KIND_DOUBLE,
    MAY_BE_STRING = 1 << KIND_STRING,
    MAY_BE_ARRAY = 1 << KIND_ARRAY,
    MAY_BE_OBJECT = 1 << KIND_OBJECT,
    MAY_BE_RESOURCE = 1 << KIND_RESOURCE,
    MAY_BE_REF = 1 << KIND_REF,
    MAY_BE_BOOL = MAY_BE_FALSE | MAY_BE_TRUE,
    MAY_BE_NUMBER = MAY_BE_INT | MAY_BE_DOUBLE,
    MAY_BE_ANY =
        MAY_BE_NULL | MAY_BE_BOOL | MAY_BE_NUMBER | MAY_BE_STRING | MAY_BE_ARRAY | MAY_BE_OBJECT | MAY_BE_RESOURCE
};

/* The start of every string, array, object, resource and reference. */
typedef struct Header {
    uint32_t count; /* STATIC_COUNT in a static value, so that "count == 1" alone proves a value writable */
    uint8_t kind;
    uint8_t flags;
    uint16_t size_class; /* of the block that holds the header */
} Header;

enum {
    STATIC_COUNT = 2
};

enum {
    HEADER_STATIC = 0x01,
    HEADER_VISITING = 0x02,      /* a recursive walk (printing, comparing, encoding) is inside this value */
    HEADER_COLOUR = 0x0c,        /* the cycle collector's; zero between collections */
    HEADER_FIRST_OWN_FLAG = 0x10 /* this bit and those above belong to each kind */
};

typedef struct Value {
    union {
        int64_t integer;
        double number;
        String *string;
        Array *array;
        Object *object;
        Resource *resource;
        Ref *ref;
        Class *class;
        Header *header;
    };
    uint64_t tag;
} Value;

/* A variable that several places are bound to. Its value is never a reference, and never uninitialized. */
struct Ref {
    Header header;
    Value value;
    struct RefSources *sources; /* the typed properties bound to it, or NULL; the runtime owns the list */
    Ref *previous, *next;       /* every reference of a context is in one ring, for the cycle collector */
};

/* The runtime gives objects their meaning. This layer only counts them and passes them to its hooks. */
struct Object {
    Header header;
    uint32_t id;
    uint32_t flags;
    Class *class;
    Array *dynamic; /* properties that the class does not declare, or NULL */
    Value slots[];
};

typedef struct ResourceType {
    const char *name;
    void (*close)(Context *cx, Resource *resource);
} ResourceType;

struct Resource {
    Header header;
    int64_t id;
    const ResourceType *type; /* NULL once closed */
    void *data;
};

#define VALUE_UNINIT ((Value){.tag = KIND_UNINIT})
#define VALUE_NULL ((Value){.tag = KIND_NULL})
#define VALUE_FALSE ((Value){.tag = KIND_FALSE})
#define VALUE_TRUE ((Value){.tag = KIND_TRUE})

ALWAYS_INLINE Kind value_kind(Value value)
{
    return (Kind)(uint8_t)value.tag;
}

ALWAYS_INLINE bool value_is(Value value, KindMask kinds)
{
    return kinds >> (value.tag & 31) & 1;
}

ALWAYS_INLINE bool value_is_counted(Value value)
{
    return value.tag & COUNTED;
}

ALWAYS_INLINE Value value_bool(bool truth)
{
    return (Value){.tag = (uint64_t)KIND_FALSE + truth};
}

ALWAYS_INLINE Value value_int(int64_t integer)
{
    return (Value){.integer = integer, .tag = KIND_INT};
}

ALWAYS_INLINE Value value_double(double number)
{
    return (Value){.number = number, .tag = KIND_DOUBLE};
}

/* The wrappers from here to value_class change no count: the Value is owned if the pointer was. */
ALWAYS_INLINE Value value_string(const String *string)
{
    return (Value){.string = (String *)string,
                   .tag = ((const Header *)string)->flags & HEADER_STATIC ? KIND_STRING : TAG_STRING};
}

ALWAYS_INLINE Value value_array(const Array *array)
{
    return (Value){.array = (Array *)array,
                   .tag = ((const Header *)array)->flags & HEADER_STATIC ? KIND_ARRAY : TAG_ARRAY};
}

ALWAYS_INLINE Value value_object(Object *object)
{
    return (Value){.object = object, .tag = TAG_OBJECT};
}

ALWAYS_INLINE Value value_resource(Resource *resource)
{
    return (Value){.resource = resource, .tag = TAG_RESOURCE};
}

ALWAYS_INLINE Value value_ref(Ref *ref)
{
    return (Value){.ref = ref, .tag = TAG_REF};
}

ALWAYS_INLINE Value value_class(Class *class)
{
    return (Value){.class = class, .tag = KIND_CLASS};
}

/* Word by word: a vector load of a value that was just written as two words stalls the processor. */
ALWAYS_INLINE Value value_load(const Value *place)
{
    return (Value){.integer = place->integer, .tag = place->tag};
}

ALWAYS_INLINE void value_store(Value *place, Value value)
{
    place->integer = value.integer;
    place->tag = value.tag;
}

/* Takes one more count and returns the same value. */
ALWAYS_INLINE Value value_dup(Value value)
{
    if (value_is_counted(value))
        value.header->count++;
    return value;
}

/* Frees a value whose count has reached zero. It may run destructors, and uses bounded C stack however deep it is. */
void value_destroy(Context *cx, Header *header);

ALWAYS_INLINE void value_release(Context *cx, Value value)
{
    if (value_is_counted(value) && --value.header->count == 0)
        value_destroy(cx, value.header);
}

/* The old value is released last, because its destructor may look at the place. */
ALWAYS_INLINE void value_replace_take(Context *cx, Value *place, Value value)
{
    Value old = value_load(place);
    value_store(place, value);
    value_release(cx, old);
}

ALWAYS_INLINE Value value_deref(Value value)
{
    return UNLIKELY(value.tag == TAG_REF) ? value_load(&value.ref->value) : value;
}

ALWAYS_INLINE Value *place_deref(Value *place)
{
    return UNLIKELY(place->tag == TAG_REF) ? &place->ref->value : place;
}

/* Copies an array element or property to another container. A reference that nothing else shares has ended. */
ALWAYS_INLINE Value value_dup_element(Value value)
{
    return value_dup(UNLIKELY(value.tag == TAG_REF) && value.header->count == 1 ? value.ref->value : value);
}

Ref *ref_new_take(Context *cx, Value value);

/* Makes `place` a reference if it is not one, with null for no value. The place keeps the only new count. */
Ref *place_box(Context *cx, Value *place);

/* The value inside, if `value` is a reference, or else `value`. */
Value value_unbox_take(Context *cx, Value value);

Resource *resource_new(Context *cx, const ResourceType *type, void *data);
void resource_close(Context *cx, Resource *resource);

/* As in PHP's messages: "int", "bool", "null", or an object's class. value_name says "true" and "false" instead. */
const char *value_type_name(Context *cx, Value value);
const char *value_name(Context *cx, Value value);
