/* inspect/opcode_reference.h: the manual of the instruction set (docs/opcodes.md), made from the opcode table. */
#pragma once

#include "base/buffer.h"

void write_opcode_reference(Buffer *out);
