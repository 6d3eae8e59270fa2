/* runtime/vm/register/op.h: register code, the form in which functions run.
 *
 * An Op names frame cells directly and holds its own inline cache. A *group* of one or more Ops stands for a run of
 * bytecode steps, and only does their common cases.
 *
 * Invariant: until the last Op of a group commits, nothing has happened that a program could see. So any Op may give
 * up, and the group's steps are then run in full from the first (runtime/vm/step.h). PHP's rules live there alone.
 */
#pragma once

#include "runtime/vm/code.h"

typedef enum RegisterOp {
#define REGISTER_OP(name, ...) R_##name,
#include "runtime/vm/register/ops.def"
#undef REGISTER_OP
    REGISTER_OP_COUNT
} RegisterOp;

/* Where the input in `b`, `c` or `d` is. That field holds the offset. */
typedef enum Source {
    SOURCE_CELL,    /* in the frame, and borrowed. A local may be unset or a reference. Offset 0 is $this */
    SOURCE_TEMP,    /* in the frame, and consumed */
    SOURCE_THIS,    /* a property slot of $this, read like a local */
    SOURCE_LITERAL, /* relative to the Op, and borrowed */
    SOURCE_PLACE = SOURCE_LITERAL /* for what is written: where the Op before has pointed Machine.place */
} Source;

typedef enum Field {
    FIELD_B,
    FIELD_C,
    FIELD_D,
    FIELD_COUNT
} Field;

/* A handler for a narrower shape skips finding out where its inputs are. */
typedef enum Shape {
    SHAPE_ANY,
    SHAPE_CELLS,    /* all inputs are in the frame */
    SHAPE_CELL_INT, /* so are all but `c`, which is the int in `x` */
    SHAPE_COUNT
} Shape;

typedef enum OpOptions {
    OPTION_QUIET = 1,     /* what is missing reads as null */
    OPTION_KEEPS = 2,     /* a store also leaves the value in the cell `a` */
    OPTION_DISCARDS = 4,  /* a call's result is released */
    OPTION_CHECKED = 8,   /* a call's arguments are known to have the declared types */
    OPTION_CAUTIOUS = 16, /* the callee may take references */
    OPTION_NO_POLL = 32,
    OPTION_POSTFIX = 64,
    OPTION_NEGATES = 128 /* a test gives the opposite of its outcome */
} OpOptions;

/* The inputs of an Op that has any number of them. */
typedef struct InputList {
    const Array *keys;
    uint32_t count;
    struct ListedInput {
        Source source;
        int32_t offset;
        Value literal;
    } items[];
} InputList;

/* What a write to a property needs to know. */
typedef struct PropertyCache {
    const Class *class; /* that the rest holds for; NULL at first */
    uint32_t offset;
    KindMask kinds;       /* of a new value that needs no check */
    KindMask replaceable; /* of an old value that may be overwritten */
    const Class *admitted;
    const Property *property;
    String *name;
} PropertyCache;

struct Op {
    const void *handler;
    int32_t a; /* the cell of the result, or how many bytes to branch by */
    int32_t b;
    union {
        struct {
            int32_t c, d;
        };
        Function *method;
        const Value *constant;
    };
    union {
        int64_t integer;
        String *string;
        Class *class;
        const Class *admitted; /* a class whose instances are known to meet a constraint, or NULL */
        Function *function;
        const CallSite *site;
        Value *place;
        PropertyCache *property;
        const InputList *list;
        const Array *table;
    } x;
    uint32_t step;   /* the one that it throws and calls as */
    uint8_t sources; /* two bits for each Field */
    uint8_t options;
    uint8_t mode; /* 1 if the cell of the result may hold a counted value */
    uint8_t lead; /* how many steps before `step` its group starts */
};

/* What a TEST does with its outcome. Other forms are plain. */
typedef enum Variant {
    VARIANT_PLAIN,
    VARIANT_IF,
    VARIANT_UNLESS,
    VARIANT_COUNT
} Variant;

/* The interpreter's entry points. A missing one is NULL. */
typedef const void *const HandlerTable[REGISTER_OP_COUNT][VARIANT_COUNT][SHAPE_COUNT];
HandlerTable *interpreter_handlers(void);

static inline Source op_source(const Op *op, Field field)
{
    return op->sources >> 2 * field & 3;
}
