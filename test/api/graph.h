/* test/api/graph.h: random control-flow graphs, in a model of the tests' own that shares no code with Kiln's.
 *
 * A graph computes small integers and writes a log: of what it echoes, of the exceptions that it catches, and of the
 * guards (objects that lie on its stack) as they are destroyed. One file makes graphs, one gives them to the API, and
 * one evaluates them directly.
 */
#pragma once

#include "base/buffer.h"
#include "base/vec.h"
#include "kiln/compiler.h"

enum {
    VARIABLE_COUNT = 4, /* the parameters are the first of these locals */
    FUEL_LOCAL = VARIABLE_COUNT,
    SCRATCH_LOCAL,
    LOCAL_COUNT,
    MAX_PARAMS = 3,
    MAX_ITERATORS = 8,
    LOOP_LENGTH = 3, /* a loop goes over the list 0, 1, 2 */
    CASE_COUNT = 3,
    NUMBER_MASK = 1023
};

/* The first three are thrown. */
typedef enum ExceptionClass {
    RUNTIME_EXCEPTION,
    LOGIC_EXCEPTION,
    DIVISION_BY_ZERO_ERROR,
    ANY_EXCEPTION,
    ANY_ERROR,
    ANYTHING,
    EXCEPTION_CLASS_COUNT
} ExceptionClass;

/* NULL for ANYTHING. */
extern const char *const exception_names[EXCEPTION_CLASS_COUNT];

typedef struct Term {
    enum {
        TERM_NUMBER,
        TERM_LOCAL,
        TERM_STACK
    } kind;
    int64_t value;
} Term;

typedef enum Action {
    DO_PUSH, /* a */
    DO_POP,
    DO_ASSIGN,     /* a to local `number` */
    DO_ECHO,       /* a */
    DO_ARITHMETIC, /* a and b, by the operator whose symbol is `number` */
    DO_GUARD,      /* pushes one that logs `number` */
    DO_CAUGHT,     /* pops and logs an exception */
    DO_BEGIN_CALL, /* of `callee`, or of the host's "mix" for NULL */
    DO_PASS,       /* a, at position `number` */
    DO_CALL,       /* with `number` arguments */
    DO_BEGIN_LOOP, /* iterator `number` */
    DO_FREE_LOOP,  /* iterator `number` */
    /* The rest end a block. */
    DO_NEXT,   /* iterator `number`, into local a */
    DO_BRANCH, /* if the truth of a is `number` */
    DO_SWITCH, /* on a, as a SwitchKind `number`: to target a if that is a case, or else to the last */
    DO_THROW,  /* class `number`, with code a */
    DO_RETURN, /* a */
    DO_UNWIND
} Action;

typedef enum SwitchKind {
    SWITCH_ON_INT,
    SWITCH_ON_STRING,
    SWITCH_ON_WRONG_KIND /* it falls through */
} SwitchKind;

typedef struct Step {
    Action action;
    Term a, b;
    uint32_t number;
    const struct Graph *callee;
    struct Node *targets[CASE_COUNT + 1];
} Step;

/* What lies on the stack, and which loops are running. An edge may join only points of the same shape. */
typedef struct Shape {
    struct Shape *below;
    struct Shape *with_number; /* the one shape that has a number on top of this one */
    uint32_t height;           /* in cells, where a pending call is one */
} Shape;

typedef struct Handler {
    ExceptionClass class;
    struct Node *node;
} Handler;

typedef struct Zone {
    struct Zone *parent;
    Shape *shape; /* in which control enters it */
    VEC(Handler) handlers;
    struct Node *funclet; /* of a fault */
    uint32_t iterator;
    KilnRegion *built;
} Zone;

typedef struct Node {
    VEC(Step) steps;
    struct Node *next;
    Shape *shape;
    Zone *zone;
    Zone *fault; /* whose funclet it is in, or NULL */
    bool is_cold;
    KilnBlock *built;
} Node;

typedef struct Graph {
    char name[16];
    uint32_t param_count, required_count, iterator_count;
    Node *entries[MAX_PARAMS + 1]; /* by the number of arguments */
    VEC(Node *) nodes;             /* the main entry first */
    VEC(Zone *) zones;
} Graph;

typedef struct Random {
    uint64_t state;
} Random;

uint32_t random_below(Random *random, uint32_t limit);

/* It may call `callee`, unless that is NULL. */
Graph *graph_generate(Arena *arena, Random *random, const Graph *callee);

/* Adds what every graph needs: the class Guard, the function "caught", and the native function "mix". */
void graph_build_support(KilnUnit *unit);
void graph_build(Graph *graph, KilnUnit *unit);

/* One call of a graph. */
typedef struct Trial {
    const Graph *graph;
    int64_t arguments[MAX_PARAMS];
    uint32_t count;
} Trial;

/* Makes the unit's top-level code run the trials, and log each on a line. */
void graph_build_trials(KilnUnit *unit, const Trial *trials, size_t count);

/* What "mix" computes of its arguments, one at a time from 0. It throws a RuntimeException if that is unlucky. */
static inline int64_t mix_in(int64_t mixed, int64_t argument)
{
    return (mixed * 31 + argument + 1) & NUMBER_MASK;
}

static inline bool mix_is_unlucky(int64_t mixed)
{
    return mixed % 8 == 3;
}

/* Logs the trial's line, which ends with its result or its exception. An exception shows as its class and a digest: the
 * sum, over it and its causes, of each one's code plus one. */
void graph_evaluate(const Trial *trial, Buffer *log);
