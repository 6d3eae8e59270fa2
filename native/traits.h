/* native/traits.h: reading traits.def. */
#pragma once

#include "runtime/vm/register/kinds.h"
#include "value/value.h"

typedef enum OpTraits {
    WRITES_KNOWN =
        1, /* it changes the kind of no cell but its result, those that it consumes, and those in effects.c */
    IGNORES_FRAME = 2, /* it reads no cell but its inputs, and those only through its Fields */
    IS_SMALL = 4,      /* its inline code is no longer than a call */
    READS = 8,         /* its result passes through settle_result */
    CALLS = 16,        /* no C variable would outlast it in a register */
    ONLY_READS = 32    /* with IS_FRAMELESS, it writes only its frame and its caches, and passes the frame to nothing */
} OpTraits;

static inline bool op_has_trait(RegisterOp kind, OpTraits trait)
{
    static const uint8_t traits[REGISTER_OP_COUNT] = {
#define TRAITS(name, result, flags) [R_##name] = (flags),
#include "native/traits.def"
#undef TRAITS
    };
    return traits[kind] & trait;
}

static inline KindMask op_fixed_result(RegisterOp kind)
{
    static const uint16_t results[REGISTER_OP_COUNT] = {
#define TRAITS(name, result, flags) [R_##name] = (result),
#include "native/traits.def"
#undef TRAITS
    };
    return results[kind];
}
