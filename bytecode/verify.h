/* bytecode/verify.h: the rules that a function's code must keep, and the tables that follow from it.
 *
 * The emitter runs this on the code that it has laid out, and stores what is derived. The reader runs it again on the
 * decoded bytes, and compares. So a unit that is emitted always loads, and each rule is written once.
 */
#pragma once

#include "bytecode/body.h"

typedef struct Verifier {
    const FuncInfo *info;
    Body *body;
    uint32_t function_count, class_count; /* of the unit */
    const FuncInfo *(*find_function)(void *unit, uint32_t index, Diagnostic *error);
    void *unit;
    Arena *scratch;
    Diagnostic *error;
    uint32_t at; /* after a failure: the instruction at fault, or NO_INDEX */
} Verifier;

bool verify_signature(const FuncInfo *info, Diagnostic *error);

/* The rules that need no other instruction. Of the body it reads only the counts of locals and iterators. */
bool verify_instruction(const Verifier *verifier, const Instruction *instruction, uint32_t target_count);

/* The rest of the rules, for a body whose instructions have passed. It derives `first_funclet`, `has_calls`,
 * `max_stack_cells`, the FPI table (in the scratch arena), the depth and calls of each EH entry, and the states. */
bool verify_and_derive(Verifier *verifier);

/* All the rules, and that the body holds just what they derive. */
bool verify_stored_body(Verifier *verifier);

/* The steps of verify_and_derive. The first sets each state's `eh`, and `first_funclet`; the second does the rest. */
bool verify_eh_table(Verifier *verifier);
bool verify_flow(Verifier *verifier);
