#include "driver/includes.h"

static void list_block_includes(const Block *block, Buffer *paths)
{
    VEC_EACH (instruction, block->code) {
        if (instruction->op != OP_Include || instruction->imm[0].index == EVAL ||
            !operand_is_literal(instruction->imm[1].operand, MAY_BE_STRING))
            continue;
        const String *path = instruction->imm[1].operand.literal->string;
        if (strlen(path->data) == path->length)
            buffer_append_bytes(paths, path->data, path->length + 1);
    }
}

void unit_list_includes(const Unit *unit, Buffer *paths)
{
    VEC_EACH (function, unit->functions) {
        VEC_EACH (block, (*function)->blocks)
            list_block_includes(*block, paths);
    }
}
