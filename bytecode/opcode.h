/* bytecode/opcode.h: the opcode table, as data. */
#pragma once

#include "value/operators.h"

typedef enum Opcode {
#define OP(name, ...) OP_##name,
#include "bytecode/ops.def"
#undef OP
    OPCODE_COUNT
} Opcode;

/* Each comment names the member of Immediate that holds the kind. */
typedef enum ImmediateKind {
    IMM_NONE,
    IMM_VALUE,           /* operand: a literal, a local, $this, or a value on the stack */
    IMM_REF,             /* operand: the same, but a cell of the stack may be a reference, and stays one */
    IMM_CLASS,           /* operand: a name, an object, a class on the stack, or self, parent or static */
    IMM_VALUES,          /* operands, each as IMM_VALUE */
    IMM_REFS,            /* operands, each as IMM_REF */
    IMM_PATH,            /* path */
    IMM_COUNT,           /* index */
    IMM_LOCAL,           /* index */
    IMM_OPTIONAL_LOCAL,  /* index, or NO_INDEX */
    IMM_ITERATOR,        /* index */
    IMM_ITERATORS,       /* indexes */
    IMM_STATIC,          /* index among the function's static variables */
    IMM_FUNCTION,        /* index among the unit's functions */
    IMM_CLASS_INDEX,     /* index among the unit's classes */
    IMM_STRING,          /* string */
    IMM_OPTIONAL_STRING, /* string, or NULL */
    IMM_KEYS,            /* keys: a static array that has these keys, and null for each */
    IMM_OPTIONAL_KEYS,   /* keys, or NULL */
    IMM_TARGET,          /* index: a block in the representation, an instruction in a decoded body */
    IMM_INT_CASES,       /* cases */
    IMM_STRING_CASES,    /* cases */
    IMM_TYPE,            /* type */
    /* Sub-operations, all in `index`. */
    IMM_KINDS,     /* a KindMask */
    IMM_OPERATOR,  /* an Operator that has a compound assignment */
    IMM_INC_DEC,   /* an IncDec */
    IMM_CAST,      /* a Cast */
    IMM_INCLUDE,   /* an IncludeKind */
    IMM_HOOK,      /* a HookKind */
    IMM_CALL_FLAGS /* CallFlags */
} ImmediateKind;

typedef enum IncDec {
    PRE_INCREMENT,
    POST_INCREMENT,
    PRE_DECREMENT,
    POST_DECREMENT
} IncDec;

typedef enum Cast {
    CAST_BOOL,
    CAST_INT,
    CAST_DOUBLE,
    CAST_STRING,
    CAST_ARRAY,
    CAST_OBJECT
} Cast;

static inline KindMask cast_kinds(Cast cast)
{
    static const KindMask targets[] = {
        [CAST_BOOL] = MAY_BE_BOOL,     [CAST_INT] = MAY_BE_INT,     [CAST_DOUBLE] = MAY_BE_DOUBLE,
        [CAST_STRING] = MAY_BE_STRING, [CAST_ARRAY] = MAY_BE_ARRAY, [CAST_OBJECT] = MAY_BE_OBJECT};
    return targets[cast];
}

typedef enum IncludeKind {
    INCLUDE,
    INCLUDE_ONCE,
    REQUIRE,
    REQUIRE_ONCE,
    EVAL
} IncludeKind;

typedef enum HookKind {
    HOOK_GET,
    HOOK_SET,
    HOOK_COUNT
} HookKind;

typedef enum CallFlags {
    CALL_KEEPS_REF = 1, /* a callee that returns by reference leaves the reference: the result is R, not V */
    CALL_SPREADS = 2,   /* the last cell that has no name is an array of arguments, built by PassSpread */
    CALL_UNUSED = 4,    /* the source ignores the result, which #[\NoDiscard] warns about */
    CALL_UNTRACED = 8   /* a native callee counts as a part of its caller, in traces and for what it calls in turn */
} CallFlags;

typedef enum OpFlags {
    OP_ENDS_FLOW = 1, /* control never reaches the next instruction */
    OP_BEGINS_CALL = 2,
    OP_IN_CALL = 4, /* it consults the innermost pending call */
    OP_ENDS_CALL = 8,
    OP_WRITES_PATH = 16, /* it may write the base of its path */
    OP_INTERNAL = 32     /* not for front ends: it may change in any version */
} OpFlags;

enum {
    MAX_IMMEDIATES = 4
};

/* Makes four arguments of a list of immediates in ops.def. `+ 0` turns an empty list into IMM_NONE. */
#define ALL_IMMEDIATES(...) FIRST_FOUR(__VA_ARGS__ + 0, IMM_NONE, IMM_NONE, IMM_NONE, IMM_NONE)
#define FIRST_FOUR(a, b, c, d, ...) a, b, c, d

typedef struct OpInfo {
    char name[16];
    uint8_t immediates[MAX_IMMEDIATES + 1]; /* ImmediateKinds, up to IMM_NONE */
    char pops[2], pushes[3];
    uint8_t pop_count, push_count; /* the lengths of those */
    uint8_t flags;
    /* A bit for each immediate that has operands, that is a local, and that has branch targets. */
    uint8_t operand_places, local_places, target_places;
} OpInfo;

extern const OpInfo op_info[OPCODE_COUNT];

static inline bool op_branches(Opcode op)
{
    return op_info[op].target_places;
}

static inline bool op_is_assertion(Opcode op)
{
    return op == OP_AssertLocal || op == OP_AssertStack || op == OP_AssertRange || op == OP_AssertArguments ||
           op == OP_AssertUncounted || op == OP_AssertIterator;
}

/* Between the plain binary opcodes and the operators that they apply. op_operator also knows the specialized ones. */
Opcode op_for_operator(Operator kind);
bool op_operator(Opcode op, Operator *kind);
