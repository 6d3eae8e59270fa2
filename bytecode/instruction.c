#include "bytecode/instruction.h"

Path *path_new(Arena *arena, BaseKind base_kind, uint32_t count)
{
    Path *path = arena_alloc(arena, sizeof(Path) + count * sizeof(Access));
    path->base_kind = base_kind;
    path->count = count;
    return path;
}

Cases *cases_new(Arena *arena, uint32_t count)
{
    Cases *cases = arena_alloc(arena, sizeof(Cases) + count * sizeof(Case));
    cases->count = count;
    return cases;
}

typedef struct LocalVisit {
    LocalVisitor *visit;
    void *context;
} LocalVisit;

static inline void visit_local_operand(void *context, Operand *operand, UNUSED ImmediateKind role)
{
    const LocalVisit *visit = context;
    OperandKind kind = operand_kind(*operand);
    uint32_t local = operand_local(*operand);

    if (kind != OPERAND_LOCAL && kind != OPERAND_MOVE)
        return;
    visit->visit(visit->context, &local);
    if (local != operand_local(*operand))
        *operand = kind == OPERAND_LOCAL ? local_operand(local) : move_operand(local);
}

void instruction_visit_locals(const Instruction *instruction, LocalVisitor *visit, void *context)
{
    for (unsigned places = op_info[instruction->op].local_places; places; places &= places - 1) {
        Immediate *imm = (Immediate *)&instruction->imm[__builtin_ctz(places)];
        if (imm->index != NO_INDEX)
            visit(context, &imm->index);
    }
    instruction_visit_operands(instruction, visit_local_operand, &(LocalVisit){visit, context});
}

void instruction_unshare(Arena *arena, Instruction *instruction)
{
    Immediate *imm = instruction->imm;

    for (const uint8_t *kind = op_info[instruction->op].immediates; *kind != IMM_NONE; kind++, imm++) {
        if (*kind == IMM_PATH) {
            imm->path = arena_copy(arena, imm->path, sizeof(Path) + imm->path->count * sizeof(Access));
        } else if (*kind == IMM_INT_CASES || *kind == IMM_STRING_CASES) {
            imm->cases = arena_copy(arena, imm->cases, sizeof(Cases) + imm->cases->count * sizeof(Case));
        } else if (*kind == IMM_VALUES || *kind == IMM_REFS) {
            imm->operands = arena_copy(arena, imm->operands, sizeof(OperandList));
            imm->operands->items = arena_copy(arena, imm->operands->items, imm->operands->count * sizeof(Operand));
            imm->operands->capacity = imm->operands->count;
        }
    }
}

static void replace_operand(void *next, Operand *operand, UNUSED ImmediateKind role)
{
    const Operand *replacement = (*(const Operand **)next)++;

    if (replacement->bits)
        *operand = *replacement;
}

void instruction_replace_operands(Arena *arena, Instruction *instruction, const Operand *replacements)
{
    instruction_unshare(arena, instruction);
    instruction_visit_operands(instruction, replace_operand, &replacements);
}
