#include "bytecode/function_flags.h"

#include "base/split.h"

uint32_t flags_implied_by_call(Slice name)
{
    static const struct {
        char name[20];
        uint32_t flags;
    } builtins[] = {
        {"extract", FUNC_VARIABLES_BY_NAME},          {"compact", FUNC_VARIABLES_BY_NAME},
        {"get_defined_vars", FUNC_VARIABLES_BY_NAME}, {"func_get_args", FUNC_READS_ARGUMENTS},
        {"func_get_arg", FUNC_READS_ARGUMENTS},       {"func_num_args", FUNC_READS_ARGUMENTS},
    };
    Slice last = slice_after_last(name, '\\');

    for (size_t i = 0; i < COUNT_OF(builtins); i++) {
        if (slice_equal_folded(last, slice_of(builtins[i].name)))
            return builtins[i].flags;
    }
    return 0;
}

static void note_this(void *flags, Operand *operand, UNUSED ImmediateKind role)
{
    if (operand_kind(*operand) == OPERAND_THIS)
        *(uint32_t *)flags |= FUNC_USES_THIS;
}

uint32_t flags_implied_by(const Instruction *instruction)
{
    const uint8_t *kinds = op_info[instruction->op].immediates;
    uint32_t flags = 0;

    instruction_visit_operands(instruction, note_this, &flags);
    for (uint32_t i = 0; kinds[i] != IMM_NONE; i++) {
        if (kinds[i] == IMM_PATH && instruction->imm[i].path->base_kind == BASE_VARIABLE)
            flags |= FUNC_VARIABLES_BY_NAME;
    }
    switch (instruction->op) {
    case OP_Generator: return flags | FUNC_GENERATOR;
    case OP_Include: return flags | FUNC_VARIABLES_BY_NAME;
    case OP_PushFunction: return flags | flags_implied_by_call(string_slice(instruction->imm[0].string));
    default: return flags;
    }
}
