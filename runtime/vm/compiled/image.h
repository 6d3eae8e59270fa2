/* runtime/vm/compiled/image.h: what `kiln build --native` makes, and how the runtime calls it.
 *
 * The C for a function is generated from its portable form (portable.h), and does exactly what register code of that
 * form does. So it may stand for any lowering that has the same form, whatever program or training it came from. It
 * takes classes, functions and literals from the Ops of that lowering, and uses their inline caches.
 */
#pragma once

#include "runtime/vm/code.h"

/* Where compiled code starts. */
typedef enum CompiledStart {
    START_CALL,         /* the record is complete, as for Function.entry */
    START_CHECKED_CALL, /* and its arguments have their declared types */
    START_SPARE_CALL,   /* it has more arguments than parameters, and those have been moved away */
    START_AT_OP         /* plus the index of an Op at which a frame that is under way may come in */
} CompiledStart;

enum {
    TAG_GOES_ON = KIND_LOCAL
};

/* The result of a frame that is over, which is KIND_UNINIT if an exception has left it. Otherwise it has TAG_GOES_ON,
 * and says where the frame goes on. */
typedef Value Resumption;

/* What lowering has to do to arrive at the form that was compiled. There is a byte of these for each step. */
typedef enum Hint {
    HINT_COLD = 1,     /* the block that starts here is left to the ordinary register code */
    HINT_CAUTIOUS = 2, /* of a push */
    HINT_GETTER = 4    /* of a push, whose call is inlined */
} Hint;

typedef struct CompiledFunction {
    uint64_t key;  /* see compiled_key */
    uint64_t form; /* see portable_hash */
    uint32_t first_hint, step_count;
    CompiledCode *code;
    FramelessCode *frameless; /* or NULL */
} CompiledFunction;

typedef struct CompiledImage {
    uint64_t build;      /* see compiled_build */
    uint32_t first_wait; /* how many calls and turns of its loops make a function worth installing */
    uint32_t function_count;
    const CompiledFunction *functions; /* sorted by key */
    const uint8_t *hints;
    /* Hands over the runtime's functions and data, in the order of imports.def. */
    void (*link)(const void *const *imports);
} CompiledImage;

#define COMPILED_IMAGE_SYMBOL "kiln_compiled_image"
