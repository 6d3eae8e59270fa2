/* inspect/print_instruction.h: one instruction as text, by the opcode table: its name, then its immediates.
 *
 * `_` is a cell of the stack, `$name` or `$3` a local, `@12` a target, and `-` an optional immediate that is absent.
 */
#pragma once

#include "bytecode/body.h"

/* Either part may be left zero. */
typedef struct CodeNames {
    LocalList locals;               /* without them, locals are numbers */
    const InstructionState *states; /* with them, targets are byte offsets rather than indexes */
} CodeNames;

void print_local(Buffer *out, const CodeNames *names, uint32_t local);
void print_instruction(Buffer *out, const CodeNames *names, const Instruction *instruction);
