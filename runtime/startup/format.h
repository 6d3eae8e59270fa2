/* runtime/startup/format.h: the start-up section of a repo, shared by its writer and its reader (docs/repo-format.md).
 */
#pragma once

#include "bytecode/format.h"
#include "runtime/vm/object.h"

/* The section is empty, or starts with this. The initializers' names follow, each with a NUL byte after it. If there is
 * a stored heap, its static strings and arrays come next, and then the numbers that describe the rest. */
typedef struct StartupHeader {
    uint32_t names_size;
    uint32_t numbers; /* their offset in the repo, or 0 */
} StartupHeader;

/* A stored value is its Kind and then a payload. With this bit, the payload is the number of a value that is rebuilt.
 */
enum {
    STORED_NODE = 0x10
};

typedef enum StoredNode {
    NODE_REFERENCE,
    NODE_ARRAY,
    NODE_OBJECT,
    NODE_CLOSURE
} StoredNode;

typedef enum StoredFunction {
    FUNCTION_NONE,
    FUNCTION_METHOD,
    FUNCTION_BUILTIN,
    FUNCTION_OF_UNIT
} StoredFunction;

typedef enum StoredClass {
    CLASS_OF_UNIT,
    CLASS_ALIAS,
    CLASS_BUILTIN
} StoredClass;

/* Whether its instances are no more than their properties. */
static inline bool class_is_storable(const Class *class)
{
    const NativeClass *native = class->native;
    return !native || (!native->size && !native->visit && !native->free);
}

typedef enum StoredHoles {
    HOLES_NONE,
    HOLES_IN_LIST,
    HOLES_IN_MAP
} StoredHoles;
