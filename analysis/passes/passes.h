/* analysis/passes/passes.h: what the passes share.
 *
 * Passes that need types do not each walk the function. The rewriter walks it once, and offers them each instruction in
 * turn, with what the abstract interpreter has just found out about it.
 */
#pragma once

#include "analysis/flow.h"
#include "analysis/optimize.h"
#include "analysis/passes/liveness.h"

/* An assertion that holds before an instruction, and is made if it turns out to tell the loader something. */
typedef struct Finding {
    Opcode op;
    uint32_t subject; /* its first immediate */
    uint32_t bits;    /* of its InferredType, if it has one */
    uint32_t block;   /* NO_INDEX where the instruction has been removed */
    uint32_t position;
} Finding;

/* The work on one unit, and on its current function. */
typedef struct Optimizer {
    Workspace workspace;
    Unit *unit;
    Func *func;
    Flow flow;
    Liveness liveness;     /* for the last passes */
    const Type **captures; /* for each closure whose only maker has been rewritten: what it captures */
    bool may_inline;
    VEC(struct Guard) guards;
    VEC(struct InlineSite) inline_sites;
    VEC(Finding) findings; /* of the latest rewriting, in its order */
    OptimizeStats stats;
} Optimizer;

static inline bool pass_is_enabled(const Optimizer *optimizer, Pass pass)
{
    return !(optimizer->workspace.index->options.disabled_passes >> pass & 1);
}

/* Returns true, for `return count_change(...)`. */
static inline bool count_change(Optimizer *optimizer, Pass pass)
{
    optimizer->stats.changes[pass]++;
    return true;
}

/* rewriter.c */

typedef struct Rewritten {
    Instruction instruction;
    bool is_pure; /* it does nothing but turn what it pops into one result */
    bool writes_variable;
    uint32_t push; /* of a pure call: the place of the push that began it */
    uint32_t first_finding, end_finding;
} Rewritten;

typedef struct Rewriter {
    Optimizer *optimizer;
    Walk *walk;
    uint32_t block;
    VEC(Rewritten) code;     /* the block so far */
    const Instruction *next; /* the one after the current, or NULL */
    /* For each pending call: the place of its push, if removing that leaves plain values on the stack; or NO_INDEX. */
    IndexList pushes;
    uint32_t push; /* the same for the call that the current instruction makes */
    /* A bit for each cell of the stack, from its bottom, whose type the loader can tell from what pushed it. */
    uint64_t evident_cells;
} Rewriter;

/* Rewrites each block that the optimizer's flow reaches. */
void rewrite_function(Optimizer *optimizer);

/* Steps the walk over an instruction, offers it to the passes, and appends what they make of it. */
void rewriter_feed(Rewriter *rewriter, Instruction instruction);

/* Appends without stepping. The instruction takes the source range of `like`. */
void rewriter_append(Rewriter *rewriter, Instruction instruction, const Instruction *like, bool is_pure);

/* Appends a push of a static value, which may belong to another unit. */
void rewriter_append_literal(Rewriter *rewriter, Value literal, const Instruction *like);
Operand rewriter_literal(Rewriter *rewriter, Value literal);

/* A literal of the unit that has these ints or strings as its keys, and `value` for each. */
Array *rewriter_keys(Rewriter *rewriter, const Value *keys, uint32_t count, Value value);

/* The latest instruction that is not a Nop, or NULL. */
Rewritten *rewriter_last(Rewriter *rewriter);

/* The place of the instruction that left the cell this far below the top of the stack, or NO_INDEX if that is not in
 * this block. */
uint32_t rewriter_producer(const Rewriter *rewriter, uint32_t depth);

/* Whether the instruction that has just been stepped could be left out if its result were not needed. */
bool rewriter_step_is_pure(const Rewriter *rewriter, const Instruction *instruction);

/* Appends what takes the place of such an instruction: it gets rid of the inputs. */
void rewriter_discard_inputs(Rewriter *rewriter, const Instruction *instruction);

/* Takes cells off the stack, by removing the pure code that made them or else by popping them. False if it removed
 * nothing. */
bool rewriter_discard(Rewriter *rewriter, uint32_t count, const Instruction *like);

/* Hooks of the rewriter. One that returns true has dealt with the instruction; the others may change it. */

bool reduce_before_step(Rewriter *rewriter, const Instruction *instruction);
bool note_inline_site(Rewriter *rewriter, const Instruction *instruction);
bool replace_constructor(Rewriter *rewriter, const Instruction *instruction);
bool replace_builtin(Rewriter *rewriter, const Instruction *instruction);
bool bind_instruction(Rewriter *rewriter, Instruction *instruction);
bool fold_instruction(Rewriter *rewriter, Instruction *instruction);
bool remove_check(Rewriter *rewriter, Instruction *instruction);
void reduce_after_step(Rewriter *rewriter, Instruction *instruction);
void specialize_instruction(Rewriter *rewriter, Instruction *instruction);
bool remove_dead_code(Rewriter *rewriter, const Instruction *instruction);

/* The instruction has been appended, in its final form. */
void note_findings(Rewriter *rewriter, Rewritten *rewritten);

/* Passes over the whole function */

void copy_tails(Optimizer *optimizer);

/* What the first instruction of each block may assume; or NULL. They are settled after the first rewriting. */
const Assumption *add_guards(Optimizer *optimizer);
void settle_guards(Optimizer *optimizer);

void mark_cold_blocks(Optimizer *optimizer);
void inline_calls(Optimizer *optimizer);
void remove_quiet_regions(Optimizer *optimizer);
void thread_jumps(Optimizer *optimizer);

/* Only what looks at neighbouring instructions gains by this, as the emitter joins blocks anyway. */
void merge_blocks(Optimizer *optimizer);
void optimize_last_uses(Optimizer *optimizer);
void assert_types(Optimizer *optimizer);
void compact_locals(Optimizer *optimizer);

/* assert.c. Adds what is known of the class of its objects. */
void state_class(Unit *unit, InferredType *inferred, Type type);

/* Over the unit. */
void assert_property_types(Optimizer *optimizer);

/* assert_all.c. For the runtime to check. It needs a flow of the finished function. */
void assert_everything(Optimizer *optimizer);
