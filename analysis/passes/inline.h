/* analysis/passes/inline.h: a call that inline.c has chosen, and that splice.c then replaces. */
#pragma once

#include "analysis/passes/passes.h"

enum {
    /* In place of the flags of a Call, which has lost its push and stands for a site until that is spliced. */
    INLINED_CALL = 1 << 8
};

typedef struct InlineArgument {
    uint32_t local;  /* of the caller, which is read where it is; or NO_INDEX for a cell of the stack */
    KindMask tested; /* the kinds that it must turn out to have; or 0 where it is known to fit */
    bool is_counted;
} InlineArgument;

typedef struct InlineSite {
    uint32_t block;
    const Func *excerpt;
    Instruction push, call;
    InlineArgument arguments[MOST_EXCERPT_LOCALS];
    uint32_t blocks;          /* a bit for each of the excerpt's that is copied */
    uint32_t locals_to_unset; /* and for each of its locals that must not keep its value */
    bool tests_result;        /* for being an int */
} InlineSite;
