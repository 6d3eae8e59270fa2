/* kiln/compiler.h: building a program, optimizing it and writing its repo. Link with `pkg-config --libs kiln`.
 *
 * docs/api.md is the guide, and docs/opcodes.md lists the instructions.
 *
 * Building needs no error checks. A unit remembers its first mistake, and kiln_check_unit or kiln_index_new reports it.
 * From then on, calls on that unit do nothing and return NULL or KILN_NO_INDEX; so do calls on a NULL handle.
 *
 * The program owns every handle, and copies every string and value that it is given. Threads may add, build, check and
 * emit different units at once. The other calls on a program or an index need it to themselves.
 */
#ifndef KILN_COMPILER_H
#define KILN_COMPILER_H

#include "kiln/value.h"

typedef struct KilnProgram KilnProgram;
typedef struct KilnUnit KilnUnit;
typedef struct KilnClass KilnClass;
typedef struct KilnFunction KilnFunction;
typedef struct KilnBlock KilnBlock;
typedef struct KilnRegion KilnRegion; /* a node of a function's exception tree: a try or a fault */
typedef struct KilnIndex KilnIndex;

/* Declarations */

KILN_API KilnProgram *kiln_program_new(void);
KILN_API void kiln_program_free(KilnProgram *program);

/* The repo does not depend on the order in which units are added. NULL once the program has an index. */
KILN_API KilnUnit *kiln_add_unit(KilnProgram *program, const char *path);

/* Makes it the unit that its program starts with. */
KILN_API void kiln_set_entry(KilnUnit *unit);

/* The unit's top-level code, whose named locals are the globals. If it gets no block, the unit only declares. */
KILN_API KilnFunction *kiln_unit_main(KilnUnit *unit);

/* It is declared as soon as its unit runs, unless it is a closure, an initializer or a hook, or DefineFunction names
 * it. */
KILN_API KilnFunction *kiln_add_function(KilnUnit *unit, const char *name);

/* It is declared as soon as its unit runs, in the order of adding, unless an instruction defines it. */
KILN_API KilnClass *kiln_add_class(KilnUnit *unit, const char *name);
KILN_API KilnFunction *kiln_add_method(KilnClass *owner, const char *name);

/* How instructions and fields refer to them. */
KILN_API uint32_t kiln_function_index(const KilnFunction *function);
KILN_API uint32_t kiln_class_index(const KilnClass *declared);

/* Each sets one field of the metadata, such as "doc" or "param[0].default.value". In a list, "[+]" adds an item and
 * "[last]" is the last one. Flags and enumerations are words, such as "public|static". Nothing clears a field. */
KILN_API void kiln_unit_set(KilnUnit *unit, const char *field, KilnValue value);
KILN_API void kiln_class_set(KilnClass *declared, const char *field, KilnValue value);
KILN_API void kiln_function_set(KilnFunction *function, const char *field, KilnValue value);

/* Frames */

/* Parameter i is local i, so they come before any other local. A local whose name is NULL is a temporary. */
KILN_API uint32_t kiln_add_param(KilnFunction *function, const char *name);
KILN_API uint32_t kiln_add_local(KilnFunction *function, const char *name);
KILN_API uint32_t kiln_add_iterator(KilnFunction *function);

/* Graphs */

/* A block of the primary body, inside `region` unless that is NULL. The first is the main entry. */
KILN_API KilnBlock *kiln_add_block(KilnFunction *function, KilnRegion *region);

/* Where control goes after the block's last instruction. A block needs this unless that one ends the flow. */
KILN_API void kiln_set_fallthrough(KilnBlock *block, KilnBlock *next);

/* Makes a parameter optional. A call that omits it starts in `entry`, which sets it and goes on to the entry of the
 * next parameter, or to the main entry. */
KILN_API void kiln_set_default_entry(KilnBlock *entry, uint32_t param);

/* A hint that the block seldom runs. */
KILN_API void kiln_set_cold(KilnBlock *block);

/* A handler lies outside its try, and starts with the exception on the stack. A NULL class catches everything. */
KILN_API KilnRegion *kiln_add_try(KilnFunction *function, KilnRegion *parent);
KILN_API void kiln_add_catch(KilnRegion *region, const char *class_name, KilnBlock *handler);

/* A fault's funclet runs while an exception leaves the region. It frees `iterator`, unless that is KILN_NO_INDEX. */
KILN_API KilnRegion *kiln_add_fault(KilnFunction *function, KilnRegion *parent, uint32_t iterator, bool by_ref);

/* A block of the fault's funclet, inside `region`: the fault's parent, or one that the funclet opens in that. The first
 * is the funclet's entry. It starts with the exception on the stack, and the funclet ends with Unwind. */
KILN_API KilnBlock *kiln_add_funclet_block(KilnRegion *fault, KilnRegion *region);

/* Instructions */

/* The source range of the function's instructions from now on. Lines and byte columns count from 1. */
KILN_API void kiln_set_position(KilnFunction *function, uint32_t line, uint32_t column, uint32_t end_line,
                                uint32_t end_column);

/* The arguments give the opcode's immediates in order, and optional ones may be left off the end. */
KILN_API void kiln_append(KilnBlock *block, const char *opcode, const KilnValue *arguments, size_t count);

/* KILN_APPEND(block, "Add", kiln_local(0), kiln_int(1)) */
#define KILN_APPEND(block, opcode, ...)                                                                                \
    do {                                                                                                               \
        const KilnValue kiln_arguments_[] = {__VA_ARGS__};                                                             \
        kiln_append(block, opcode, kiln_arguments_, sizeof kiln_arguments_ / sizeof(KilnValue));                       \
    } while (0)

typedef enum KilnWord {
    /* Operands, beside literals and locals. The last three are only for a class. */
    KILN_STACK,
    KILN_THIS,
    KILN_SELF,
    KILN_PARENT,
    KILN_STATIC,
    /* The base of a member path is an operand, or one of these and then its operands. */
    KILN_VARIABLE,        /* name */
    KILN_GLOBAL,          /* name */
    KILN_STATIC_PROPERTY, /* class, name */
    /* Its steps follow. */
    KILN_ELEMENT,  /* key */
    KILN_PROPERTY, /* name */
    KILN_NEW_ELEMENT
} KilnWord;

static inline KilnValue kiln_word(KilnWord word)
{
    return kiln_of_kind(KILN_WORD, word);
}

static inline KilnValue kiln_stack(void)
{
    return kiln_word(KILN_STACK);
}

static inline KilnValue kiln_local(uint32_t local)
{
    return kiln_of_kind(KILN_LOCAL, local);
}

static inline KilnValue kiln_target(const KilnBlock *block)
{
    KilnValue value = kiln_of_kind(KILN_TARGET, 0);
    value.handle = block;
    return value;
}

/* From units to a repo */

/* Finishes the unit, which cannot change afterwards, and applies all the verifier's rules. */
KILN_API bool kiln_check_unit(KilnUnit *unit, KilnError *error);

/* All zero is the default. */
typedef struct KilnOptions {
    unsigned jobs;     /* threads that Kiln may use; 0 for one on each processor */
    bool per_function; /* analyze each function alone, as -O1 does */
    bool closed_world; /* a promise that no code outside the repo will be included or evaluated */
    bool standalone;   /* a promise that a host will do no more than run the entry */
} KilnOptions;

/* Checks every unit that has not been checked, and gathers what they declare. `options` may be NULL. */
KILN_API KilnIndex *kiln_index_new(KilnProgram *program, const KilnOptions *options, KilnError *error);

/* Infers facts about the whole program. Without it, units are emitted as they were built. */
KILN_API void kiln_analyze(KilnIndex *index);

/* Optimizes the unit by what the index knows, lays it out and encodes it. */
KILN_API bool kiln_emit_unit(const KilnIndex *index, KilnUnit *unit, KilnError *error);

/* Both emit the units that are left and link them all. The file is replaced in one step, or not at all. The bytes suit
 * kiln_repo_open_bytes, and last as long as the program. */
KILN_API bool kiln_write_repo(KilnIndex *index, const char *path, KilnError *error);
KILN_API const void *kiln_repo_bytes(KilnIndex *index, size_t *size, KilnError *error);

#endif
