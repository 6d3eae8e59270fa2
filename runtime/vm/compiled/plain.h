/* runtime/vm/compiled/plain.h: the register operations out of line, for Ops that run too seldom to be worth their size.
 */
#pragma once

#include "runtime/vm/register/machine.h"

typedef struct PlainOutcome {
    Outcome outcome;
    Value *place;
} PlainOutcome;

/* Does all that the interpreter would but for branching, given Machine.place. */
typedef PlainOutcome PlainOperation(Vm *vm, Frame *frame, const Op *op, Value *place);

/* For each RegisterOp of the forms VALUE, EFFECT, TEST and BRANCH. */
extern PlainOperation *const plain_operations[REGISTER_OP_COUNT];

/* What the function returns. It refuses where the Op gives up. */
Value plain_return(Vm *vm, Frame *frame, const Op *op);
