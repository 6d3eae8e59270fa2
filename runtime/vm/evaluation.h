/* runtime/vm/evaluation.h: what the runtime tells build-time evaluation (preeval/), which watches it through these. */
#pragma once

#include "runtime/vm/frame.h"

typedef enum Obstacle {
    OBSTACLE_NONE,
    OBSTACLE_INPUT, /* arguments, the environment or standard input */
    OBSTACLE_FILE,
    OBSTACLE_WORLD, /* any other part of the outside world */
    OBSTACLE_ERROR,
    OBSTACLE_STATE,
    OBSTACLE_BUDGET
} Obstacle;

typedef struct Evaluation {
    /* It does not return. `what` completes "the statement ...". */
    void (*stop)(Vm *vm, Obstacle obstacle, const char *what);
    /* What runs in place of a native builtin. */
    NativeFunction *(*guard)(const Function *builtin);
    void (*enter)(Vm *vm, Frame *frame); /* of a pseudomain or an initializer, before its first instruction */
    void (*checkpoint)(Vm *vm);
    void (*count_step)(Vm *vm);
    void (*use_global)(Vm *vm, const String *name); /* that is reached by name */
    size_t memory_budget;

    /* The runtime sets these: the initializer or the entry's pseudomain that is running, and its place among them. */
    const Function *outermost;
    uint32_t stage;
} Evaluation;

/* Ends the evaluation, if this Vm is one. */
void evaluation_refuse(Vm *vm, Obstacle obstacle, const char *format, ...) PRINTF_LIKE(3, 4);
