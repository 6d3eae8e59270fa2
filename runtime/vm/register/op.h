/* runtime/vm/register/op.h: register code, the form in which functions run.
 *
 * An Op names frame cells directly and holds its own inline cache. A *group* of one or more Ops stands for a run of
 * bytecode steps, and only does their common cases. The interpreter runs Ops, and once their function is hot
 * runtime/vm/stitch turns them into machine code.
 *
 * Invariant: until the last Op of a group commits, nothing has happened that a program could see. So any Op may give
 * up, and the group's steps are then run in full from the first (runtime/vm/step.h). PHP's rules live there alone.
 */
#pragma once

#include "runtime/vm/code.h"
#include "runtime/vm/register/kinds.h"

/* Where the input in `b`, `c` or `d` is. That field holds the offset. */
typedef enum Source {
    SOURCE_CELL,    /* in the frame, and borrowed. A local may be unset or a reference. Offset 0 is $this */
    SOURCE_TEMP,    /* in the frame, and consumed */
    SOURCE_THIS,    /* a property slot of $this, read like a local */
    SOURCE_LITERAL, /* relative to the Op, and borrowed */
    SOURCE_PLACE = SOURCE_LITERAL /* for what is written: where the Op before has pointed Machine.place */
} Source;

/* What is proved of an input in a cell. Each implies those before it. */
typedef enum Proof {
    PROOF_NONE,
    PROOF_VALUE, /* it is set, and no reference */
    PROOF_UNCOUNTED,
    PROOF_INT
} Proof;

/* The inputs of an Op that has any number of them. */
typedef struct InputList {
    const Array *keys;
    Function *function;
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
    KindMask kinds; /* of a new value that needs no check */
    bool is_readonly;
    const Class *admitted;
    const Property *property;
    String *name;
} PropertyCache;

/* The whole work of an Op that is out of line. Its owned result, or KIND_UNINIT if it gives up. It may throw. */
typedef Value Routine(Vm *vm, Frame *frame, const Op *op);

typedef union Datum {
    int64_t integer;
    int64_t *count;
    String *string;
    Class *class;
    const Class *admitted; /* a class whose instances are known to meet a constraint, or NULL */
    Function *function;
    const CallSite *site;
    const Step *step;
    Value *place;
    const Value *constant;
    PropertyCache *property;
    const InputList *list;
    const Array *table;
    Routine *routine;
    struct StaticCall *static_call;
    struct StaticMember *static_member;
} Datum;

struct Op {
    const void *handler;
    int32_t a; /* the cell of the result, or how many bytes to branch by */
    int32_t b;
    union {
        struct {
            int32_t c, d;
        };
        Datum y;
    };
    Datum x;
    uint32_t step;         /* the one that it throws and calls as */
    uint32_t machine_code; /* its offset in the Vm's machine code, or 0 */
    uint8_t kind;          /* a RegisterOp */
    uint8_t variant;
    uint8_t sources, proofs; /* two bits for each Field */
    uint8_t options;
    uint8_t choice;  /* picks one of the cases that its operation lists. The interpreter may note one that it meets */
    bool overwrites; /* the cell of the result may hold a counted value */
    uint8_t lead;    /* how many steps before `step` its group starts */
};

/* The interpreter's entry points: for VARIANT_PLAIN, and for the others. */
typedef const void *const HandlerTable[REGISTER_OP_COUNT][2];
HandlerTable *interpreter_handlers(void);

static inline Source op_source(const Op *op, Field field)
{
    return op->sources >> 2 * field & 3;
}

static inline Proof op_proof(const Op *op, Field field)
{
    return op->proofs >> 2 * field & 3;
}

static inline int32_t op_offset(const Op *op, Field field)
{
    if (field == FIELD_B)
        return op->b;
    return field == FIELD_C ? op->c : op->d;
}

static inline const Op *op_displaced(const Op *op, int64_t bytes)
{
    return (const Op *)((const char *)op + bytes);
}

static inline bool op_polls(const Op *op)
{
    return op->a <= 0 && !(op->options & OPTION_NO_POLL);
}

static inline bool op_is_in_prologue(const Op *op)
{
    return register_op_form(op->kind) == FORM_EFFECT && (op->options & OPTION_PROLOGUE);
}
