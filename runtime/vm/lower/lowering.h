/* runtime/vm/lower/lowering.h: the state of one lowering, and the drafting of its Ops.
 *
 * Steps are lowered in one pass, in order. The depth of the stack is known at each, so its cells become registers.
 * A step that only pushes a local, a literal or a property of $this is *deferred*: if the next Op consumes that cell it
 * reads the value where it is, and otherwise the copy is made just before that Op. In the other direction, an Op
 * absorbs a following store to a local, a branch or a Pop.
 */
#pragma once

#include "runtime/vm/compiled/image.h"
#include "runtime/vm/register/op.h"

typedef struct Input {
    Source source;
    int32_t offset;
    Value literal;
    uint32_t type; /* the bits of an InferredType */
    bool is_place; /* SOURCE_PLACE rather than SOURCE_LITERAL */
} Input;

typedef struct Draft {
    Op op;
    RegisterOp kind;
    Variant variant;
    uint32_t target;             /* the step that `a` branches to, or NO_INDEX */
    Value literals[FIELD_COUNT]; /* KIND_UNINIT where the field is not one */
} Draft;

typedef struct Deferred {
    Input input;
    uint32_t cell, step;
} Deferred;

enum {
    MAX_DEFERRED = 8
};

typedef struct Lowering {
    Vm *vm;
    Function *function;
    Code *code;
    Class *scope;
    bool has_self; /* the frame's `self` is an instance or a subclass of `scope` */
    bool has_this;
    const uint8_t *hints; /* or NULL */
    bool has_changed_sites;
    Arena scratch;
    VEC(Draft) drafts;
    uint32_t *starts; /* for each step that starts a group, its first draft plus one */

    uint32_t index; /* the step being lowered */
    uint32_t next;  /* the first that it has not absorbed */
    uint32_t group; /* the first that no draft stands for yet */
    bool has_drafted;
    uint32_t next_operand;
    Deferred deferred[MAX_DEFERRED]; /* always the top of the stack */
    uint32_t deferred_count;

    /* The types of the stack's cells, as far as the steps since the last label show them. */
    struct CellType {
        uint32_t type;
        uint32_t until; /* one more than the step that pushed it */
    } * cell_types;
    uint32_t label;
    uint32_t result_type; /* of the current step */
} Lowering;

static inline Step *current_step(const Lowering *l)
{
    return &l->code->steps[l->index];
}

static inline const Instruction *instruction_at(const Lowering *l, uint32_t index)
{
    return &l->code->body->code.items[index];
}

static inline const Immediate *current_immediates(const Lowering *l)
{
    return instruction_at(l, l->index)->imm;
}

static inline Input cell_input(uint32_t offset)
{
    return (Input){.source = SOURCE_CELL, .offset = (int32_t)offset, .type = TYPE_KINDS};
}

static inline Input literal_input(Value value)
{
    uint32_t type = 1U << value_kind(value) | (value_is_counted(value) ? 0 : TYPE_STATIC_STRINGS | TYPE_STATIC_ARRAYS);
    return (Input){.source = SOURCE_LITERAL, .literal = value, .type = type};
}

/* The type of the value that reading it gives, whichever way that is done. */
static inline uint32_t input_read_type(Input input)
{
    if (input.type & MAY_BE_REF)
        return MAY_BE_ANY;
    return input.type & MAY_BE_UNINIT ? (input.type & ~MAY_BE_UNINIT) | MAY_BE_NULL : input.type;
}

static inline Proof input_proof(Input input)
{
    if (input.source != SOURCE_CELL || (input.type & (MAY_BE_UNINIT | MAY_BE_REF)))
        return PROOF_NONE;
    if (type_may_be_counted((InferredType){.bits = input.type}))
        return PROOF_VALUE;
    return (input.type & TYPE_KINDS) == MAY_BE_INT ? PROOF_INT : PROOF_UNCOUNTED;
}

static inline bool input_is_literal(Input input, KindMask kinds)
{
    return input.source == SOURCE_LITERAL && value_is(input.literal, kinds);
}

static inline uint32_t scratch_cell(const Lowering *l)
{
    return l->code->layout.starts[AREA_COUNT] - (uint32_t)sizeof(Value);
}

/* draft.c */

/* Operands are read in the order in which they are written. */
Input operand_input(Lowering *l, Operand operand);
Input stack_input(const Lowering *l, uint32_t cell);

/* Pushes the input as the result of the current step, whose own inputs must not be deferred. */
void defer(Lowering *l, Input input);

/* Puts every deferred value in its cell. A step that needs that calls it before reading any operand. */
void flush_deferred(Lowering *l);
void start_group(Lowering *l, uint32_t index);

/* A new Op for the current step. The pointer lasts until the next. */
Draft *draft(Lowering *l, RegisterOp kind);
Draft *draft_with(Lowering *l, RegisterOp kind, Input b);
Draft *draft_routine(Lowering *l, Routine *routine, Input b);
void set_input(Draft *draft, Field field, Input input);

/* The next instruction that is not an assertion, if the current step's Op may stand for it too; or NULL. */
const Instruction *upcoming(const Lowering *l);
void absorb_upcoming(Lowering *l);
bool absorb_pop(Lowering *l);

/* These settle where the last Op of a step leaves its outcome. */
void draft_result(Lowering *l, Draft *draft);
void draft_result_at(Lowering *l, Draft *draft, uint32_t cell);
void draft_store_to_local(const Lowering *l, Draft *draft, uint32_t index);
void draft_test(Lowering *l, Draft *draft, bool negated);

/* Notes the type of what a step has left on the stack. */
void note_result_type(Lowering *l, uint32_t index, uint32_t type);

/* The same for what the current step, an AssertStack, says. */
void note_asserted_cell(Lowering *l);

/* The assertion of that opcode that holds as the step starts, or NULL. `subject` is its first immediate, or NO_INDEX.
 */
const Instruction *assertion_before(const Lowering *l, uint32_t index, Opcode op, uint32_t subject);

/* Writes the Ops to the Code's arena. */
Op *finish_drafts(Lowering *l);

/* Each of the rest lowers the current step, or returns false, having drafted nothing, to leave it to a Steps. */

/* operators.c */
bool select_binary(Lowering *l, Opcode op, Operator kind);
bool select_cast(Lowering *l);
bool select_list(Lowering *l, RegisterOp kind, const OperandList *operands, const InputList *header);
bool select_kind_test(Lowering *l, Input input, KindMask kinds, bool negated);
bool select_instance_of(Lowering *l);

/* paths.c */
bool select_read(Lowering *l, Opcode op, const Path *path);
bool select_write(Lowering *l, Opcode op, const Path *path);
bool select_bind(Lowering *l);

/* For Code.returned_slot. */
int32_t returned_slot(const Lowering *l);

/* The class that an operand names, where that is settled and declared; or NULL. */
Class *known_class_operand(const Lowering *l, Operand operand);

/* calls.c */
bool select_push(Lowering *l, Opcode op);
bool select_pass(Lowering *l, Opcode op);
bool select_spread(Lowering *l);

/* For a read from a class that is only known as the code runs. */
bool select_static_member(Lowering *l, Routine *routine, Operand class, Operand name);
bool select_call(Lowering *l);
bool select_construct(Lowering *l);
bool select_closure(Lowering *l);

/* Where the result is only passed on by value, no reference needs keeping. True if that was so. */
bool absorb_pass_result(Lowering *l);

/* builtins.c */
bool select_intrinsic(Lowering *l, const Function *builtin, uint32_t argc);

/* The arguments are in their cells. NULL, having drafted nothing, if the call needs more than their kinds checked. */
Draft *draft_builtin_call(Lowering *l, Function *builtin, uint32_t argc);

/* returns.c */
bool select_return(Lowering *l, uint32_t index);
bool select_check_return(Lowering *l);
bool select_check_parameter(Lowering *l);
void set_class_test(Draft *test, Class *class);

/* `which` is 0 for the return type, or one more than the parameter's position. NULL if no check is needed. */
Draft *draft_check(Lowering *l, Input input, const Constraint *constraint, KindMask also_admitted, uint32_t which);

/* prologue.c. Drafts the Ops that a direct call starts with, and returns how many of them only concern the arguments.
 */
uint32_t select_prologue(Lowering *l);
