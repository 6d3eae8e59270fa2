/* bytecode/body.h: a function's code and tables, decoded and verified.
 *
 * The stored form uses byte offsets. Here every target, entry and range is an index into `code`; a range includes its
 * start and excludes its end.
 */
#pragma once

#include "bytecode/instruction.h"
#include "bytecode/metadata.h"

enum {
    CELLS_PER_ITERATOR = 2,
    CELLS_PER_ACTIVATION = 3
};

/* One range in which a call is pending: from after its push up to and including its call. */
typedef struct FpiEntry {
    uint32_t start, end;
    uint32_t push;
    uint32_t call;   /* NO_INDEX if no path reaches one */
    uint32_t depth;  /* of the stack just after the push: the activation record lies above that many cells */
    uint32_t parent; /* the entry of the enclosing pending call, or NO_INDEX */
} FpiEntry;

typedef struct Catch {
    String *class_name; /* NULL catches all, even the unwinding that destroys a generator */
    uint32_t handler;   /* a block in the representation */
} Catch;

typedef VEC(Catch) CatchList;

/* On the way to a handler or funclet, the stack is cut back to `depth` cells and `calls` pending calls, which are
 * those at the region's entry, and then the exception is pushed. */
typedef struct EhEntry {
    uint32_t start, end;
    uint32_t parent; /* or NO_INDEX */
    uint32_t region; /* the first of the entries that the layout split one try or fault into */
    uint32_t depth, calls;
    CatchList catches; /* of a try */
    uint32_t funclet;  /* of a fault; NO_INDEX for a try */
    uint32_t iterator; /* that the funclet frees, or NO_INDEX */
    bool iterator_by_ref;
} EhEntry;

/* What holds as an instruction starts. The verifier derives it. */
typedef struct InstructionState {
    uint32_t offset;
    uint32_t depth;
    uint32_t fpi, eh; /* the innermost entries that cover it, or NO_INDEX */
} InstructionState;

typedef struct Body {
    LocalList locals;
    uint32_t iterator_count;
    uint32_t max_stack_cells;
    bool has_calls;
    uint32_t size; /* of the encoded instructions, in bytes */
    VEC(Instruction) code;
    InstructionState *states;  /* one for each instruction */
    IndexList default_entries; /* for each parameter, its DV entry or NO_INDEX; the main entry is 0 */
    uint32_t first_funclet;    /* code.count if there is none */
    VEC(FpiEntry) fpi;
    VEC(EhEntry) eh;
} Body;

/* The byte offset of an instruction, or of the end of the code. */
static inline uint32_t body_offset(const Body *body, uint32_t position)
{
    return position == body->code.count ? body->size : body->states[position].offset;
}
