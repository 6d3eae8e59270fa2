/* inspect/print_instruction.h: one instruction as .kasm text, by the opcode table: its name, then its immediates.
 *
 * `_` is a cell of the stack, `$name` or `%3` a local, `@12` a target, and `-` an optional immediate that is absent.
 */
#pragma once

#include "bytecode/body.h"

/* Any part may be left zero, and then what it names is printed as a number. */
typedef struct CodeNames {
    LocalList locals;
    const bool *repeats;    /* for each local: an earlier one has its name */
    const uint32_t *labels; /* the number to print for each target */
    StringList functions, classes;
} CodeNames;

CodeNames code_names_of(LocalList locals, Arena *arena);

void print_local(Buffer *out, const CodeNames *names, uint32_t local);
void print_target(Buffer *out, const CodeNames *names, uint32_t target);

/* A function or a class of the unit, as #name.3, or as #3 where its name is no identifier. */
void print_reference(Buffer *out, const StringList *names, uint32_t index);

bool immediate_is_absent(ImmediateKind kind, Immediate imm);
void print_immediate(Buffer *out, const CodeNames *names, ImmediateKind kind, Immediate imm);
void print_instruction(Buffer *out, const CodeNames *names, const Instruction *instruction);
