/* analysis/walk.h: the abstract interpreter: runs one instruction at a time on types instead of values.
 *
 * The same walk serves the fixed points and the passes, which read what it found out about the latest instruction.
 * It writes nothing to the program or the index.
 */
#pragma once

#include "analysis/index.h"
#include "analysis/operators.h"

/* What a pending call will reach. A zeroed one is unknown. */
typedef struct Callee {
    const FuncInfo *info;     /* a declaration that the callee is, or is compatible with */
    const IndexedFunc *func;  /* the same, unless it is a builtin */
    const IndexedClass *made; /* of a constructor: the class of the new object, if that is known */
    bool is_exact;            /* or else it may be an overrider */
    bool has_known_family;    /* `func` lists its overriders */
    bool begins_quietly;      /* finding it has no impact, and the call holds no object of its own */
    bool is_empty;            /* the constructor of a class that has none */
} Callee;

enum {
    /* Types of deeper cells are not carried from block to block, which would take time of blocks times depth. */
    CARRIED_CELLS = 64
};

/* The declaration that a guard has just found the name in a push to mean. At most one is set. */
typedef struct Assumption {
    const IndexedFunc *func;
    const IndexedClass *class;
} Assumption;

/* The types of a frame between two instructions. */
typedef struct State {
    Type *variables; /* the tracked locals, and then what each tracked iterator runs over */
    VEC(Type) stack;
    uint32_t forgotten_cells; /* that may hold anything, and lie above the first CARRIED_CELLS of `stack` */
    VEC(Callee) calls;
} State;

/* A cell that an instruction pops, or one of its operands. They are listed in the order of the stack. */
typedef struct Input {
    Operand *operand; /* NULL for a cell that no operand names */
    ImmediateKind role;
    uint32_t cell;  /* its depth in the stack, or NO_INDEX */
    uint32_t local; /* that it reads without moving it, or NO_INDEX */
    Type type;      /* as it lies: a local may be unset or a reference */
} Input;

/* The top of the stack is a boolean that tells the types of up to two locals. */
typedef struct Test {
    uint32_t count;
    struct {
        uint32_t local;
        Type when[2]; /* by the outcome */
    } subjects[2];
} Test;

/* What the walks of one function learn of a local. */
typedef struct LocalUse {
    Type stored;        /* all that it ever holds */
    bool is_read_unset; /* some instruction may read it while it is unset */
    bool is_set_unset;  /* or assign to it, other than by SetLocal */
    bool has_members;   /* a property of it is read */
} LocalUse;

typedef struct Walk {
    const Index *index;
    const IndexedUnit *unit;
    const IndexedFunc *indexed;
    const Func *func;
    Arena *arena;
    Constants *constants;
    Scope scope;
    Type this_type; /* without MAY_BE_UNINIT only where there certainly is a $this */

    /* Locals past the tracked ones, like all those that are reached by name, may hold anything at any time. */
    uint32_t tracked_locals, variable_count;
    LocalUse *uses;
    State state;
    struct Region *region; /* the innermost that protects the current block, or NULL: see analysis/flow.h */
    Assumption assumed;    /* by the next instruction */

    /* Of the latest instruction. */
    VEC(Input) inputs;
    Type result;
    Type overwritten; /* what a local that it wrote held before */
    Impact impact;
    Callee callee; /* of the call that it began, passed to or made */
    Test test;
    bool writes_variable;
    uint32_t copied_local;   /* that the top of the stack is a copy of, or NO_INDEX */
    uint32_t earlier_copied; /* the same, as the instruction started */

    /* Of the whole function. */
    Type returned;
    Impact total_impact;
    IndexedFunc *solving; /* in the fixed point: where dependencies and contributions go. Otherwise NULL */
} Walk;

void walk_step(Walk *walk, const Instruction *instruction);

/* The changes on the way along one edge, which are undone for the next. */
typedef struct Edge {
    uint32_t count;
    struct {
        Type *place;
        Type old;
    } changes[2];
} Edge;

/* After the step of a block's last instruction: follows successor number `which`, as block_successor counts them.
 * False if control never goes there. */
bool walk_enter_edge(Walk *walk, const Instruction *last, uint32_t which, Edge *edge);
void walk_leave_edge(const Edge *edge);

static inline Type walk_local(const Walk *walk, uint32_t local)
{
    return local < walk->tracked_locals ? walk->state.variables[local] : ANY_VARIABLE;
}

/* What a live iterator runs over. It is a reference where that is by reference. */
static inline Type walk_iterated(const Walk *walk, uint32_t iterator)
{
    uint32_t variable = walk->tracked_locals + iterator;
    return variable < walk->variable_count ? walk->state.variables[variable] : ANY_VARIABLE;
}

/* The impact of releasing such a value. Even without destructors it decides which id the next object gets. */
static inline Impact walk_release_impact(const Walk *walk, Type type)
{
    if (!type_release_is_visible(type))
        return 0;
    return walk->index->releases_quietly && !type_may_be(type, MAY_BE_REF) ? IMPACT_LASTS : IMPACT_ANY;
}

/* The value that an input gives. */
static inline Type walk_value(const Walk *walk, uint32_t input)
{
    return type_read(walk->inputs.items[input].type);
}

/* The values that meet a declared type. */
Type walk_constraint_type(const Walk *walk, const Constraint *constraint);

/* Whether every value of the type meets the constraint as it is. */
bool type_meets_constraint(Type type, const Constraint *constraint);

/* What a check against the constraint leaves of such a value. */
static inline Type walk_checked_type(const Walk *walk, Type type, const Constraint *constraint)
{
    return type_meets_constraint(type, constraint) ? type : walk_constraint_type(walk, constraint);
}

typedef enum Passing {
    PASSING_BY_VALUE,
    PASSING_BY_REF,
    PASSING_UNKNOWN
} Passing;

/* `name` is NULL for a positional argument. */
Passing callee_passing(const Callee *callee, uint32_t position, const String *name);

static inline bool call_is_positional(const Instruction *call)
{
    return !call->imm[2].keys && !(call->imm[1].index & CALL_SPREADS);
}

/* Whether the latest instruction, a Call, passed positional arguments that its callee takes as they are. */
bool walk_arguments_fit(const Walk *walk, const Instruction *call);

/* The rest is for the files that make up the interpreter. */

/* walk.c */
void walk_set_local(Walk *walk, uint32_t local, Type type);

/* An assignment, which goes through a reference. */
void walk_assign_local(Walk *walk, uint32_t local, Type value);
void walk_apply(Walk *walk, Transfer transfer);

/* The local that an input names or is a copy of, if it is tracked; or NO_INDEX. */
uint32_t walk_input_local(const Walk *walk, uint32_t input);

/* walk_branches.c */
void walk_comparison(Walk *walk, Operator kind);
void walk_test_kinds(Walk *walk, KindMask kinds);
void walk_test_truth(Walk *walk, bool negates);
void walk_instance_of(Walk *walk);
void walk_iterator_start(Walk *walk, uint32_t iterator, Type source);

/* walk_facts.c */
Type walk_use_fact(Walk *walk, const Fact *fact);
void walk_contribute(Walk *walk, Fact *fact, Type type, Impact impact);

/* Instances of the class that an IMM_CLASS operand means. It notes the impact of looking that up. */
Type walk_class_operand(Walk *walk, uint32_t input);
Type walk_named_class(const Walk *walk, String *name, bool is_exact);
Type walk_class_type(const Walk *walk, const IndexedClass *class, bool is_exact);
void walk_constant(Walk *walk, const String *name, const String *fallback);
void walk_class_constant(Walk *walk);

/* walk_paths.c. `first` is the path's first input. */
Type walk_read_path(Walk *walk, const Path *path, uint32_t first, bool is_quiet);
void walk_box_path(Walk *walk, const Path *path, uint32_t first);
void walk_member(Walk *walk, const Instruction *instruction);

/* walk_calls.c */
void walk_push(Walk *walk, const Instruction *instruction);
void walk_pass(Walk *walk, const Instruction *instruction);
void walk_call(Walk *walk, const Instruction *instruction);

/* walk_builtins.c. Sharpens the declared result, and adds the impact. */
void walk_builtin(Walk *walk, const FuncInfo *builtin, bool is_entered_quietly);
