/* bytecode/instruction.h: one instruction, decoded. Front ends, passes, the verifier and the loader all use this form.
 *
 * Whatever an instruction points to is static and lives in an arena or a repo.
 */
#pragma once

#include "base/diagnostic.h"
#include "base/vec.h"
#include "bytecode/opcode.h"
#include "bytecode/type.h"

typedef enum OperandKind {
    OPERAND_LITERAL,
    OPERAND_STACK,
    OPERAND_LOCAL, /* read when the instruction runs; an unset one warns and reads as null */
    OPERAND_MOVE,  /* a local that is set, is no reference, and is left unset; it acts like a cell of the stack */
    OPERAND_THIS,  /* throws where there is no $this */
    /* Only for a class. */
    OPERAND_SELF,
    OPERAND_PARENT,
    OPERAND_STATIC
} OperandKind;

/* One word: a pointer to a literal, or a kind in the low three bits and a local in the high half. */
typedef union Operand {
    const Value *literal;
    uint64_t bits;
} Operand;

#define STACK_OPERAND ((Operand){.bits = OPERAND_STACK})

static inline Operand operand_of_kind(OperandKind kind)
{
    return (Operand){.bits = kind};
}

static inline Operand local_operand(uint32_t local)
{
    return (Operand){.bits = (uint64_t)local << 32 | OPERAND_LOCAL};
}

static inline Operand move_operand(uint32_t local)
{
    return (Operand){.bits = (uint64_t)local << 32 | OPERAND_MOVE};
}

/* `value` is static. */
static inline Operand literal_operand(Arena *arena, Value value)
{
    Value *literal = ARENA_NEW(arena, Value);
    value_store(literal, value);
    return (Operand){.literal = literal};
}

static inline OperandKind operand_kind(Operand operand)
{
    return (OperandKind)(operand.bits & 7);
}

static inline uint32_t operand_local(Operand operand)
{
    return (uint32_t)(operand.bits >> 32);
}

static inline bool operand_is_literal(Operand operand, KindMask kinds)
{
    return operand_kind(operand) == OPERAND_LITERAL && value_is(*operand.literal, kinds);
}

typedef VEC(Operand) OperandList;

typedef enum BaseKind {
    BASE_VALUE,    /* the operand itself: a local, $this, a literal, or a value or reference on the stack */
    BASE_VARIABLE, /* the variable that the operand names, in the function's scope */
    BASE_GLOBAL,   /* the global variable that the operand names */
    BASE_STATIC    /* the static property of `class` that the operand names */
} BaseKind;

typedef enum AccessKind {
    ACCESS_ELEMENT,
    ACCESS_PROPERTY,
    ACCESS_APPEND /* has no key */
} AccessKind;

typedef struct Access {
    AccessKind kind;
    Operand key;
} Access;

/* A base and a chain of accesses, which may be empty. Its stack operands lie in the order class, base, keys. */
typedef struct Path {
    BaseKind base_kind;
    uint32_t count;
    Operand class;
    Operand base;
    Access accesses[];
} Path;

typedef struct Case {
    Value key; /* no two are equal */
    uint32_t target;
} Case;

typedef struct Cases {
    uint32_t otherwise;
    uint32_t count;
    Case items[];
} Cases;

typedef union Immediate {
    uint32_t index;
    Operand operand;
    OperandList *operands;
    IndexList *indexes;
    Path *path;
    String *string;
    Array *keys;
    Cases *cases;
    const InferredType *type;
} Immediate;

typedef struct Instruction {
    Opcode op;
    SourceRange range;
    Immediate imm[MAX_IMMEDIATES];
} Instruction;

Path *path_new(Arena *arena, BaseKind base_kind, uint32_t count);
Cases *cases_new(Arena *arena, uint32_t count);

/* Whether the path is just this local, or just $this or another operand of that kind. */
static inline bool path_is_bare(const Path *path, OperandKind kind)
{
    return path->base_kind == BASE_VALUE && path->count == 0 && operand_kind(path->base) == kind;
}

/* `role` is IMM_VALUE, IMM_REF or IMM_CLASS; or IMM_PATH for the operand of a BASE_VALUE, which is like IMM_REF. */
typedef void OperandVisitor(void *context, Operand *operand, ImmediateKind role);

ALWAYS_INLINE void path_visit_operands(Path *path, OperandVisitor *visit, void *context)
{
    if (path->base_kind == BASE_STATIC)
        visit(context, &path->class, IMM_CLASS);
    visit(context, &path->base, path->base_kind == BASE_VALUE ? IMM_PATH : IMM_VALUE);
    for (uint32_t i = 0; i < path->count; i++) {
        if (path->accesses[i].kind != ACCESS_APPEND)
            visit(context, &path->accesses[i].key, IMM_VALUE);
    }
}

/* Calls `visit` for every operand, also inside lists and paths, in the order in which they lie on the stack. */
ALWAYS_INLINE void instruction_visit_operands(const Instruction *instruction, OperandVisitor *visit, void *context)
{
    const OpInfo *info = &op_info[instruction->op];

    for (unsigned places = info->operand_places; places; places &= places - 1) {
        Immediate *imm = (Immediate *)&instruction->imm[__builtin_ctz(places)];
        ImmediateKind kind = info->immediates[__builtin_ctz(places)];

        if (kind == IMM_VALUE || kind == IMM_REF || kind == IMM_CLASS) {
            visit(context, &imm->operand, kind);
        } else if (kind == IMM_PATH) {
            path_visit_operands(imm->path, visit, context);
        } else {
            VEC_EACH (operand, *imm->operands)
                visit(context, operand, kind == IMM_VALUES ? IMM_VALUE : IMM_REF);
        }
    }
}

/* Calls `visit` for every local that it names, in an operand or not. */
typedef void LocalVisitor(void *context, uint32_t *local);
void instruction_visit_locals(const Instruction *instruction, LocalVisitor *visit, void *context);

/* Gives it its own copies of its path, lists and cases, so that changing them changes no other instruction. */
void instruction_unshare(Arena *arena, Instruction *instruction);

/* `replacements` has an item for each operand, in the order of the stack. A zeroed one leaves that operand as it is. */
void instruction_replace_operands(Arena *arena, Instruction *instruction, const Operand *replacements);

static inline void count_stack_operand(void *count, Operand *operand, UNUSED ImmediateKind role)
{
    *(uint32_t *)count += operand_kind(*operand) == OPERAND_STACK;
}

/* How many cells it pops, its operands included, and how many it pushes. Activation records are not cells. */
static inline uint32_t instruction_pops(const Instruction *instruction)
{
    const OpInfo *info = &op_info[instruction->op];
    uint32_t count = info->pops[0] == '*' ? instruction->imm[0].index : info->pop_count;

    instruction_visit_operands(instruction, count_stack_operand, &count);
    return count;
}

static inline uint32_t instruction_pushes(const Instruction *instruction)
{
    return op_info[instruction->op].push_count;
}

/* The place of its branch target number `which`, or NULL past the last. A switch has its default first. */
static inline uint32_t *instruction_target(const Instruction *instruction, uint32_t which)
{
    const OpInfo *info = &op_info[instruction->op];
    if (!info->target_places)
        return NULL;

    Immediate *imm = (Immediate *)&instruction->imm[__builtin_ctz(info->target_places)];
    if (info->immediates[__builtin_ctz(info->target_places)] == IMM_TARGET)
        return which == 0 ? &imm->index : NULL;
    if (which == 0)
        return &imm->cases->otherwise;
    return which <= imm->cases->count ? &imm->cases->items[which - 1].target : NULL;
}

/* A branch, or an instruction that control does not get past. Only a block's last instruction may be one. */
static inline bool instruction_ends_block(const Instruction *instruction)
{
    return (op_info[instruction->op].flags & OP_ENDS_FLOW) || op_branches(instruction->op);
}
