/* bytecode/verify_instruction.c: the rules that one instruction keeps wherever it stands. */
#include "base/name_map.h"
#include "bytecode/literal.h"
#include "bytecode/verify.h"

static inline bool check_below(const Verifier *verifier, uint32_t index, uint32_t count, const char *what)
{
    return LIKELY(index < count) || fail(verifier->error, "there is no %s %u", what, index);
}

static inline bool check_present(const Verifier *verifier, const void *immediate)
{
    return LIKELY(immediate) || fail(verifier->error, "an immediate is missing");
}

static inline bool check_local(const Verifier *verifier, uint32_t local)
{
    return check_below(verifier, local, verifier->body->locals.count, "local");
}

static __attribute__((noinline)) bool check_operand(const Verifier *verifier, Operand operand, bool is_class)
{
    switch (operand_kind(operand)) {
    case OPERAND_LITERAL:
        if (!check_present(verifier, operand.literal))
            return false;
        if (is_class && value_kind(*operand.literal) != KIND_STRING)
            return fail(verifier->error, "a literal that names a class must be a string");
        return value_can_be_literal(*operand.literal) ||
               fail(verifier->error, "this kind of value cannot be a literal");
    case OPERAND_LOCAL:
    case OPERAND_MOVE: return check_local(verifier, operand_local(operand));
    case OPERAND_STACK:
    case OPERAND_THIS: return true;
    default: return is_class || fail(verifier->error, "self, parent and static are not values");
    }
}

static bool check_operands(const Verifier *verifier, const OperandList *operands)
{
    VEC_EACH (operand, *operands) {
        if (!check_operand(verifier, *operand, false))
            return false;
    }
    return true;
}

static __attribute__((noinline)) bool check_path(const Verifier *verifier, const Path *path, bool writes)
{
    if (!check_below(verifier, path->base_kind, BASE_STATIC + 1, "kind of base") ||
        (path->base_kind == BASE_STATIC && !check_operand(verifier, path->class, true)) ||
        !check_operand(verifier, path->base, false))
        return false;
    for (const Access *access = path->accesses; access < path->accesses + path->count; access++) {
        if (!check_below(verifier, access->kind, ACCESS_APPEND + 1, "kind of access"))
            return false;
        if (access->kind == ACCESS_APPEND && !writes)
            return fail(verifier->error, "a path that is only read cannot append");
        if (access->kind != ACCESS_APPEND && !check_operand(verifier, access->key, false))
            return false;
    }
    return true;
}

static bool check_iterators(const Verifier *verifier, const IndexList *iterators)
{
    VEC_EACH (iterator, *iterators) {
        if (!check_below(verifier, *iterator, verifier->body->iterator_count, "iterator"))
            return false;
    }
    return true;
}

static bool check_cases(const Verifier *verifier, const Cases *cases, Kind key_kind, uint32_t target_count)
{
    NameMap seen = {0};

    for (uint32_t i = 0; i < cases->count; i++) {
        const Value *key = &cases->items[i].key;
        if (value_kind(*key) != key_kind)
            return fail(verifier->error, "case %u has the wrong kind of key", i);

        Slice bytes = key_kind == KIND_STRING ? string_slice(key->string) : (Slice){(const char *)key, sizeof(int64_t)};
        void **place = name_map_place(verifier->scratch, &seen, bytes);
        if (*place)
            return fail(verifier->error, "case %u repeats a key", i);
        *place = (void *)key;
        if (!check_below(verifier, cases->items[i].target, target_count, "target"))
            return false;
    }
    return check_below(verifier, cases->otherwise, target_count, "target");
}

ALWAYS_INLINE bool check_immediate(const Verifier *verifier, Opcode op, ImmediateKind kind, Immediate imm,
                                   uint32_t target_count)
{
    const uint32_t call_flags = CALL_KEEPS_REF | CALL_SPREADS | CALL_UNUSED | CALL_UNTRACED;

    switch (kind) {
    case IMM_VALUE:
    case IMM_REF:
    case IMM_CLASS: return check_operand(verifier, imm.operand, kind == IMM_CLASS);
    case IMM_VALUES:
    case IMM_REFS: return check_present(verifier, imm.operands) && check_operands(verifier, imm.operands);
    case IMM_PATH:
        return check_present(verifier, imm.path) && check_path(verifier, imm.path, op_info[op].flags & OP_WRITES_PATH);
    case IMM_LOCAL: return check_local(verifier, imm.index);
    case IMM_OPTIONAL_LOCAL: return imm.index == NO_INDEX || check_local(verifier, imm.index);
    case IMM_ITERATOR: return check_below(verifier, imm.index, verifier->body->iterator_count, "iterator");
    case IMM_ITERATORS: return check_present(verifier, imm.indexes) && check_iterators(verifier, imm.indexes);
    case IMM_STATIC: return check_below(verifier, imm.index, verifier->info->statics.count, "static variable");
    case IMM_FUNCTION: return check_below(verifier, imm.index, verifier->function_count, "function");
    case IMM_CLASS_INDEX: return check_below(verifier, imm.index, verifier->class_count, "class");
    case IMM_STRING: return check_present(verifier, imm.string);
    case IMM_KEYS: return check_present(verifier, imm.keys);
    case IMM_TYPE: return check_present(verifier, imm.type);
    case IMM_TARGET: return check_below(verifier, imm.index, target_count, "target");
    case IMM_INT_CASES:
    case IMM_STRING_CASES:
        return check_present(verifier, imm.cases) &&
               check_cases(verifier, imm.cases, kind == IMM_INT_CASES ? KIND_INT : KIND_STRING, target_count);
    case IMM_KINDS: return check_below(verifier, imm.index, TYPE_KINDS + 1, "set of kinds");
    case IMM_OPERATOR: return check_below(verifier, imm.index, OPERATOR_SHIFT_RIGHT + 1, "compound assignment");
    case IMM_INC_DEC: return check_below(verifier, imm.index, POST_DECREMENT + 1, "kind of increment");
    case IMM_CAST: return check_below(verifier, imm.index, CAST_OBJECT + 1, "cast");
    case IMM_INCLUDE: return check_below(verifier, imm.index, EVAL + 1, "kind of include");
    case IMM_HOOK: return check_below(verifier, imm.index, HOOK_COUNT, "kind of hook");
    case IMM_CALL_FLAGS: return check_below(verifier, imm.index, call_flags + 1, "set of call flags");
    case IMM_NONE:
    case IMM_COUNT:
    case IMM_OPTIONAL_STRING:
    case IMM_OPTIONAL_KEYS: break;
    }
    return true;
}

static bool check_call(const Verifier *verifier, uint32_t cells, CallFlags flags, const Array *names)
{
    if (cells < (names ? names->count : 0) + !!(flags & CALL_SPREADS))
        return fail(verifier->error, "%u cells are too few for the call's names and spread", cells);
    for (uint32_t i = 0; names && i < names->used; i++) {
        if (!array_key_at(names, i).string)
            return fail(verifier->error, "the name of an argument must be a string");
    }
    return true;
}

static bool check_closure(const Verifier *verifier, uint32_t function, uint32_t operand_count)
{
    const FuncInfo *closure = verifier->find_function(verifier->unit, function, verifier->error);

    if (!closure)
        return false;
    if (!(closure->flags & FUNC_CLOSURE))
        return fail(verifier->error, "function %u is not a closure", function);
    return operand_count == closure->captures.count ||
           fail(verifier->error, "the closure has %u captures, but gets %u", closure->captures.count, operand_count);
}

static bool check_definition(const Verifier *verifier, uint32_t function)
{
    const FuncInfo *defined = verifier->find_function(verifier->unit, function, verifier->error);

    return defined && (function_is_named(defined) || fail(verifier->error, "function %u has no name", function));
}

/* The rules that tie an instruction's immediates to one another, or to its function. */
ALWAYS_INLINE bool check_opcode(const Verifier *verifier, Opcode op, const Immediate *imm)
{
    switch (op) {
    case OP_NewRecord:
        return imm[0].keys->count == imm[1].operands->count ||
               fail(verifier->error, "%u keys have %u values", imm[0].keys->count, imm[1].operands->count);
    case OP_Call: return check_call(verifier, imm[0].index, imm[1].index, imm[2].keys);
    case OP_Construct:
        return imm[1].keys->count == imm[0].index ||
               fail(verifier->error, "%u keys have %u values", imm[1].keys->count, imm[0].index);
    case OP_CheckParameter: return check_below(verifier, imm[0].index, verifier->info->params.count, "parameter");
    case OP_Closure: return check_closure(verifier, imm[0].index, imm[1].operands->count);
    case OP_DefineFunction: return check_definition(verifier, imm[0].index);
    case OP_Generator:
    case OP_Yield:
    case OP_YieldPair:
    case OP_YieldFrom:
        return (verifier->info->flags & FUNC_GENERATOR) || fail(verifier->error, "the function is not a generator");
    default: return true;
    }
}

ALWAYS_INLINE bool check_instruction(const Verifier *verifier, const Immediate *imm, uint32_t target_count, Opcode op,
                                     ImmediateKind a, ImmediateKind b, ImmediateKind c, ImmediateKind d)
{
    return check_immediate(verifier, op, a, imm[0], target_count) &&
           check_immediate(verifier, op, b, imm[1], target_count) &&
           check_immediate(verifier, op, c, imm[2], target_count) &&
           check_immediate(verifier, op, d, imm[3], target_count) && check_opcode(verifier, op, imm);
}

/* With a case for each opcode, the kinds are constants, and an instruction costs one branch that is hard to predict. */
bool verify_instruction(const Verifier *verifier, const Instruction *instruction, uint32_t target_count)
{
    switch (instruction->op) {
#define OP(name, immediates, ...)                                                                                      \
    case OP_##name:                                                                                                    \
        return check_instruction(verifier, instruction->imm, target_count, OP_##name, ALL_IMMEDIATES immediates);
#include "bytecode/ops.def"
#undef OP
    default: return fail(verifier->error, "there is no opcode %u", instruction->op);
    }
}
