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

ALWAYS_INLINE void visit_path(Path *path, OperandVisitor *visit, void *context)
{
    if (path->base_kind == BASE_STATIC)
        visit(context, &path->class, IMM_CLASS);
    visit(context, &path->base, path->base_kind == BASE_VALUE ? IMM_PATH : IMM_VALUE);
    for (uint32_t i = 0; i < path->count; i++) {
        if (path->accesses[i].kind != ACCESS_APPEND)
            visit(context, &path->accesses[i].key, IMM_VALUE);
    }
}

ALWAYS_INLINE void visit_operands(const Instruction *instruction, OperandVisitor *visit, void *context)
{
    Immediate *imm = (Immediate *)instruction->imm;

    for (const uint8_t *kind = op_info[instruction->op].immediates; *kind != IMM_NONE; kind++, imm++) {
        if (*kind == IMM_VALUE || *kind == IMM_REF || *kind == IMM_CLASS) {
            visit(context, &imm->operand, *kind);
        } else if (*kind == IMM_VALUES || *kind == IMM_REFS) {
            VEC_EACH (operand, *imm->operands)
                visit(context, operand, *kind == IMM_VALUES ? IMM_VALUE : IMM_REF);
        } else if (*kind == IMM_PATH) {
            visit_path(imm->path, visit, context);
        }
    }
}

void instruction_visit_operands(const Instruction *instruction, OperandVisitor *visit, void *context)
{
    visit_operands(instruction, visit, context);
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
    Immediate *imm = (Immediate *)instruction->imm;

    for (const uint8_t *kind = op_info[instruction->op].immediates; *kind != IMM_NONE; kind++, imm++) {
        if (*kind == IMM_LOCAL || (*kind == IMM_OPTIONAL_LOCAL && imm->index != NO_INDEX))
            visit(context, &imm->index);
    }
    visit_operands(instruction, visit_local_operand, &(LocalVisit){visit, context});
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

static inline void count_stack_operand(void *count, Operand *operand, UNUSED ImmediateKind role)
{
    *(uint32_t *)count += operand_kind(*operand) == OPERAND_STACK;
}

uint32_t instruction_pops(const Instruction *instruction)
{
    const OpInfo *info = &op_info[instruction->op];
    uint32_t count = info->pops[0] == '*' ? instruction->imm[0].index : info->pop_count;

    visit_operands(instruction, count_stack_operand, &count);
    return count;
}

uint32_t *instruction_target(const Instruction *instruction, uint32_t which)
{
    Immediate *imm = (Immediate *)instruction->imm;

    for (const uint8_t *kind = op_info[instruction->op].immediates; *kind != IMM_NONE; kind++, imm++) {
        if (*kind == IMM_TARGET)
            return which == 0 ? &imm->index : NULL;
        if (*kind == IMM_INT_CASES || *kind == IMM_STRING_CASES) {
            if (which == 0)
                return &imm->cases->otherwise;
            return which <= imm->cases->count ? &imm->cases->items[which - 1].target : NULL;
        }
    }
    return NULL;
}
