/* analysis/excerpt.c: copies out the start of a function, as far as it might run without impact, for its callers to
 * inline. The function itself is rewritten while they are. */
#include "analysis/index.h"
#include "model/function.h"
#include "repr/cfg.h"

enum {
    MOST_BLOCKS = 24,
    MOST_INSTRUCTIONS = 40
};

typedef struct Copier {
    const Func *func;
    uint32_t originals[MOST_BLOCKS]; /* of the blocks that are taken, from the entry on */
    uint32_t count, size;
} Copier;

static void find_frame_operand(void *is_found, Operand *operand, UNUSED ImmediateKind role)
{
    *(bool *)is_found |= operand_kind(*operand) == OPERAND_THIS || operand_kind(*operand) == OPERAND_STATIC;
}

/* A parameter is never written, so a caller's variable can stand for it. */
static bool is_own_variable(const Func *func, uint32_t local)
{
    return local >= func->info.params.count;
}

static bool may_be_quiet(const Func *func, const Instruction *instruction)
{
    const Immediate *imm = instruction->imm;
    bool needs_frame = false;

    instruction_visit_operands(instruction, find_frame_operand, &needs_frame);
    if (needs_frame)
        return false;
    switch (instruction->op) {
    case OP_SetLocal:
    case OP_UnsetLocal: return is_own_variable(func, imm[0].index);
    case OP_Set:
    case OP_SetOp:
    case OP_IncDec:
        return path_is_bare(imm[0].path, OPERAND_LOCAL) && is_own_variable(func, operand_local(imm[0].path->base));
    case OP_Get:
    case OP_GetQuiet:
    case OP_Isset:
    case OP_Empty: return imm[0].path->base_kind == BASE_VALUE;
    case OP_Nop:
    case OP_Push:
    case OP_Pop:
    case OP_Dup:
    case OP_Not:
    case OP_BitNot:
    case OP_Cast:
    case OP_Join:
    case OP_IsKind:
    case OP_InstanceOf:
    case OP_NewList:
    case OP_NewRecord:
    case OP_Jump:
    case OP_JumpIf:
    case OP_JumpUnless:
    case OP_JumpIfNull:
    case OP_JumpUnlessNull:
    case OP_SwitchInt:
    case OP_SwitchString:
    case OP_PushFunction:
    case OP_PushStatic:
    case OP_Pass:
    case OP_PassResult:
    case OP_Call:
    case OP_Constant:
    case OP_ClassConstant:
    case OP_CheckReturn:
    case OP_Return: return true;
    default: return op_operator(instruction->op, &(Operator){0}) && !(op_info[instruction->op].flags & OP_INTERNAL);
    }
}

/* Its number in the excerpt. */
static uint32_t number_of(const Copier *copier, uint32_t original)
{
    for (uint32_t i = 0; i < copier->count; i++) {
        if (copier->originals[i] == original)
            return i + 1;
    }
    return EXCERPT_CUT;
}

static void try_to_take(Copier *copier, uint32_t index)
{
    const Block *block = copier->func->blocks.items[index];

    if (copier->count == MOST_BLOCKS || copier->size + block->code.count > MOST_INSTRUCTIONS ||
        block->node != NO_INDEX || number_of(copier, index) != EXCERPT_CUT)
        return;
    VEC_EACH (instruction, block->code) {
        if (!may_be_quiet(copier->func, instruction))
            return;
    }
    copier->originals[copier->count++] = index;
    copier->size += block->code.count;
}

/* False if none of them returns. */
static bool choose_blocks(Copier *copier)
{
    bool returns = false;
    uint32_t next;

    try_to_take(copier, copier->func->main_entry);
    for (uint32_t i = 0; i < copier->count; i++) {
        const Block *block = copier->func->blocks.items[copier->originals[i]];
        returns |= block->code.count && VEC_LAST(block->code).op == OP_Return;
        for (uint32_t which = 0; (next = block_successor(block, which)) != NO_INDEX; which++)
            try_to_take(copier, next);
    }
    return returns;
}

static Block *copy_block(Arena *arena, const Copier *copier, const Block *original)
{
    Block *copy = arena_copy(arena, original, sizeof *original);
    uint32_t *target;

    copy->code.items = arena_copy(arena, original->code.items, original->code.count * sizeof(Instruction));
    copy->code.capacity = copy->code.count;
    if (copy->fallthrough != NO_INDEX)
        copy->fallthrough = number_of(copier, copy->fallthrough);
    VEC_EACH (instruction, copy->code) {
        instruction_unshare(arena, instruction);
        for (uint32_t which = 0; (target = instruction_target(instruction, which)); which++)
            *target = number_of(copier, *target);
    }
    return copy;
}

static Block *new_cut(Arena *arena)
{
    Block *cut = ARENA_NEW(arena, Block);

    *cut = (Block){.fallthrough = NO_INDEX, .funclet = NO_INDEX, .node = NO_INDEX};
    VEC_PUSH(arena, cut->code, (Instruction){.op = OP_MissingReturn});
    return cut;
}

static bool has_plain_frame(const Func *func)
{
    const uint32_t refused = FUNC_GENERATOR | FUNC_RETURNS_REF | FUNC_VARIABLES_BY_NAME | FUNC_READS_ARGUMENTS |
                             FUNC_DEPRECATED | FUNC_NO_DISCARD;

    VEC_EACH (param, func->info.params) {
        if (param->flags & (PARAM_BY_REF | PARAM_VARIADIC | PARAM_NO_DEFAULT))
            return false;
    }
    return !(func->info.flags & refused) && func->locals.count <= MOST_EXCERPT_LOCALS;
}

const IndexedFunc *function_excerpt(Arena *arena, const IndexedFunc *indexed)
{
    const Func *func = indexed->func;
    Copier copier = {.func = func};

    if (!function_is_named(&func->info) || !function_has_body(&func->info) || indexed->uses_names ||
        !has_plain_frame(func) || !choose_blocks(&copier))
        return NULL;

    Func *copy = ARENA_NEW(arena, Func);
    *copy = (Func){.info = func->info, .main_entry = EXCERPT_CUT + 1, .locals.count = func->locals.count};
    VEC_PUSH(arena, copy->blocks, new_cut(arena));
    for (uint32_t i = 0; i < copier.count; i++)
        VEC_PUSH(arena, copy->blocks, copy_block(arena, &copier, func->blocks.items[copier.originals[i]]));
    return arena_copy(arena, &(IndexedFunc){.func = copy, .unit = indexed->unit, .class = indexed->class},
                      sizeof(IndexedFunc));
}
