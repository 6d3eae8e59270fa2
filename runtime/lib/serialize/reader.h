/* runtime/lib/serialize/reader.h: the state of unserialize. Private to this folder.
 *
 * Functions that read a value return an uninitialized one on failure, and leave the reader where PHP reports the fault.
 */
#pragma once

#include "runtime/lib/serialize/nesting.h"

/* Where a value is stored once it has been read. User code may run at any time, so it is no pointer. */
typedef struct Home {
    Value holder;             /* an array or an object */
    Key key;                  /* in the array, or among the object's dynamic properties */
    const Property *property; /* or NULL */
} Home;

/* A value that later ones can refer to by its number. It owns the holder and the key of its home. */
typedef struct Numbered {
    Home home;
    size_t parent; /* the number of the value that it is part of, or 0 */
    bool is_open;  /* it is still being read, and is not at home yet */
    Value opening; /* while open: the object, borrowed, or an owned reference that has been asked for; or null */
} Numbered;

typedef struct UnserializeLimits {
    const Array *allowed_classes; /* lower-case names as keys; NULL for all */
    int64_t depth, max_depth;
} UnserializeLimits;

struct Unserializer {
    Vm *vm;
    uint32_t users;
    UnserializeLimits limits;
    Numbered *numbered;
    size_t count, capacity;
    size_t innermost; /* the number of the latest value that is open, or 0 */
    Array *kept;      /* results and overwritten values, which live to the end; NULL before the first */
    Array *delayed;   /* pairs: an object, and the data for its __unserialize or null for __wakeup; or NULL */
};

enum {
    SHARED_NAMES = 64
};

typedef struct Reader {
    Vm *vm;
    Unserializer *state;
    const char *at, *end;
    bool numbers_values; /* false where nothing could refer to one */

    /* Recent string keys, so that records share them. `names_held` has a bit for each entry that is set. */
    uint64_t names_held;
    String **names;
} Reader;

Value reader_value(Reader *reader, Home home);

/* An int or a string. */
Value reader_key(Reader *reader);

/* Moves `*at` past the byte, if that is next. */
ALWAYS_INLINE bool reader_skip(const Reader *reader, const char **at, char byte)
{
    if (*at >= reader->end || **at != byte)
        return false;
    ++*at;
    return true;
}

/* `X:length:"text"` and then `ending`, which is not passed. It moves the reader only to a fault. */
bool reader_quoted(Reader *reader, char ending, bool may_be_empty, Slice *text);

/* Any digits, with an optional sign. Too many warn, and give the nearest int. */
int64_t reader_integer(Reader *reader, const char **at);

/* `count` keys and values, and the closing brace. */
bool reader_elements(Reader *reader, Array *array, int64_t count);

/* Around the members of an array or an object that has some. False past the limit. */
bool reader_descend(Reader *reader);

Value reader_object(Reader *reader);
Value reader_enum_case(Reader *reader);

void unserializer_keep_take(Unserializer *state, Value value);

/* For the value that is about to be read, if the reader numbers values. */
void numbered_open(Unserializer *state, Home home);

/* Hands over the innermost open value, as a reference if one to it was asked for meanwhile. */
Value numbered_close_take(Unserializer *state, Value value);

/* What `R:number` and `r:number` mean, for a value that is bound for `home`. */
Value numbered_reference(Unserializer *state, uint64_t number, Home home);
Value numbered_object(Unserializer *state, uint64_t number);
