/* repr/repr.h: the whole-program representation: units of classes and functions, and functions as graphs of blocks.
 *
 * A unit owns everything in it through its arenas, and interns its literals, so equal strings in one unit are one
 * pointer. Units share nothing, which lets each be built, rewritten and emitted on its own thread.
 */
#pragma once

#include "bytecode/body.h"
#include "value/static_value.h"

/* Blocks and exception nodes are named by their index in the function. */
typedef struct Block {
    VEC(Instruction) code;
    uint32_t fallthrough; /* NO_INDEX exactly where the last instruction ends the flow */
    uint32_t funclet;     /* the section: its funclet's entry block, or NO_INDEX for the primary body */
    uint32_t node;        /* the innermost exception node that protects it, or NO_INDEX */
    bool cold;            /* a hint that lets it sink to the end of the body */
} Block;

/* A try or a fault. Control enters a node's blocks at one stack depth, and while inside never pops below that (other
 * than to return) or ends a call that was pending then. Handlers and funclets start at that depth plus one, for the
 * exception. They are not inside the node; a funclet is inside the node's parent, where its Unwind goes on. */
typedef struct ExceptionNode {
    uint32_t parent;   /* an earlier node, or NO_INDEX */
    CatchList catches; /* of a try, in source order */
    uint32_t funclet;  /* of a fault: the entry block. NO_INDEX for a try */
    uint32_t iterator; /* that the funclet frees, or NO_INDEX */
    bool iterator_by_ref;
} ExceptionNode;

typedef struct Func {
    FuncInfo info;
    struct Unit *unit;
    uint32_t index;
    uint32_t class; /* that it is a method or hook of, or NO_INDEX. Closures and initializers have none */
    LocalList locals;
    uint32_t iterator_count;
    VEC(Block *) blocks;
    VEC(ExceptionNode) nodes;
    uint32_t main_entry;
    IndexList default_entries; /* for each parameter, the block of its DV entry or NO_INDEX */
    IndexList fixed_order;     /* if not empty: all blocks, to be emitted in this order with their jumps as they are */
} Func;

typedef struct Unit {
    UnitInfo info;
    Arena arena;
    Arena code_arena; /* of the instructions that a Builder appends */
    LiteralPool literals;
    VEC(Func *) functions; /* the pseudomain first */
    VEC(ClassInfo *) classes;
} Unit;

typedef struct Program {
    Arena arena;
    VEC(Unit *) units;
    Unit *entry; /* or NULL */
} Program;

/* A new unit has a pseudomain that has no blocks yet. */
Unit *unit_new(Slice path);
void unit_free(Unit *unit);
Func *unit_add_function(Unit *unit, String *name);

/* The class's index is the last of `classes`. */
ClassInfo *unit_add_class(Unit *unit, String *name);

static inline String *unit_string(Unit *unit, Slice text)
{
    return literal_string(&unit->literals, text);
}

/* `name` is NULL for a temporary. Add the parameters before any other local; their DV entries start as NO_INDEX. */
uint32_t func_add_local(Func *func, String *name);
ParamInfo *func_add_param(Func *func, String *name);

/* An empty block that has no fallthrough yet. The first block of a function is its main entry. */
uint32_t func_add_block(Func *func, uint32_t funclet, uint32_t node);

/* A try that has no catches yet. Giving it a funclet makes it a fault. */
uint32_t func_add_node(Func *func, uint32_t parent);

/* A zeroed Program is empty. It frees the units that are added to it. */
void program_add_unit(Program *program, Unit *unit);
void program_free(Program *program);
