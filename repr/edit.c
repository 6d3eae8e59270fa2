#include "repr/edit.h"

/* The two share an array, in which the first has no room to grow. */
uint32_t func_split_block(Func *func, uint32_t index, uint32_t position)
{
    Block *block = func->blocks.items[index];
    uint32_t added = func_add_block(func, block->funclet, block->node);
    Block *rest = func->blocks.items[added];

    *rest = *block;
    rest->code.items += position;
    rest->code.capacity = rest->code.count -= position;
    block->code.capacity = block->code.count = position;
    block->fallthrough = added;
    return added;
}

static void adopt_operand(void *context, Operand *operand, UNUSED ImmediateKind role)
{
    Unit *unit = context;

    if (operand_kind(*operand) == OPERAND_LITERAL)
        *operand = literal_operand(&unit->arena, literal_value(&unit->literals, *operand->literal));
}

void unit_adopt_instruction(Unit *unit, Instruction *instruction)
{
    Immediate *imm = instruction->imm;

    instruction_unshare(&unit->arena, instruction);
    instruction_visit_operands(instruction, adopt_operand, unit);
    for (const uint8_t *kind = op_info[instruction->op].immediates; *kind != IMM_NONE; kind++, imm++) {
        if ((*kind == IMM_STRING || *kind == IMM_OPTIONAL_STRING) && imm->string)
            imm->string = unit_string(unit, string_slice(imm->string));
        else if ((*kind == IMM_KEYS || *kind == IMM_OPTIONAL_KEYS) && imm->keys)
            imm->keys = literal_value(&unit->literals, (Value){.array = imm->keys, .tag = KIND_ARRAY}).array;
        for (uint32_t i = 0; *kind == IMM_STRING_CASES && i < imm->cases->count; i++)
            imm->cases->items[i].key = literal_value(&unit->literals, imm->cases->items[i].key);
    }
}
