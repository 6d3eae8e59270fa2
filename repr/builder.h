/* repr/builder.h: a cursor that appends code to one function, for any front end.
 *
 * The cursor knows the current block, section, exception node and source range, and keeps the rules of repr.h: a
 * branch ends its block, and a block never spans two nodes or sections. Code that follows the end of the flow goes
 * into a new block that nothing reaches.
 */
#pragma once

#include "repr/repr.h"

typedef struct Builder {
    Func *func;
    Arena *arena;      /* the unit's */
    Block *block;      /* that takes the next instruction, or NULL if that needs a new one */
    Block *unfinished; /* if `block` is NULL: a block that takes no more code, and still needs its fallthrough */
    uint32_t funclet;  /* the section of blocks that are started from now on */
    uint32_t node;     /* and their exception node */
    SourceRange range; /* of instructions that are appended from now on */
} Builder;

/* The first block of a function, its main entry, is started at once. For any other function nothing is. */
void builder_init(Builder *builder, Func *func);

/* Whether control can run on into what is appended next, as far as the last instruction shows. */
static inline bool builder_is_flowing(const Builder *builder)
{
    return builder->block || builder->unfinished;
}

/* A block to branch to, which builder_start places later. */
uint32_t builder_label(Builder *builder);

/* Continues in an empty block, which joins the current section and node. The code so far falls through to it. */
void builder_start(Builder *builder, uint32_t label);

/* Starts a new block, and returns it. */
uint32_t builder_here(Builder *builder);

/* Ends the flow by falling through to any block. The emitter adds a jump if it needs one. */
void builder_jump(Builder *builder, uint32_t label);

/* Appends an instruction, and returns it for its immediates to be filled in. It moves at the next append.
 * An opcode that branches or ends the flow ends the block. */
Instruction *builder_append(Builder *builder, Opcode op);

/* Opens a node inside the current one, and continues in it. It is a try without catches until it is given some, or
 * until builder_begin_funclet makes it a fault. */
uint32_t builder_open_node(Builder *builder);

/* Continues in the current node's parent. */
void builder_close_node(Builder *builder);

/* Continues in any node, or in none for NO_INDEX. */
void builder_move_to_node(Builder *builder, uint32_t node);

/* `class_name` is NULL to catch everything. */
void builder_add_catch(Builder *builder, uint32_t node, String *class_name, uint32_t handler);

/* Makes `node` a fault, and returns a second cursor at the entry of its funclet, to be ended with Unwind. */
Builder builder_begin_funclet(const Builder *builder, uint32_t node);
