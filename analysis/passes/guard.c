/* analysis/passes/guard.c: binds a call whose name the repo declares once, but may not have declared yet or may have
 * lost to late code.
 *
 * The call is written twice, after a test of who has declared the name. One copy is optimized as if that were certain,
 * and the other is left to autoload, to fail or to reach the late code. A declaration is for good, so the loader drops
 * the test. It also binds plain calls by itself, so the copy is kept only where it makes no call.
 */
#include "analysis/passes/passes.h"
#include "repr/edit.h"

enum {
    MOST_COPIED_INSTRUCTIONS = 12,
    MOST_GUARDS = 32
};

typedef struct Guard {
    uint32_t test, copy, original; /* blocks */
    Opcode push;
    Assumption assumed;
} Guard;

/* A call keeps the function that it has once fallen back to, which no test of the first name would tell. */
static bool may_fall_back(const Workspace *workspace, const String *fallback)
{
    return fallback && !index_find_function(workspace->index, workspace->unit, fallback).is_absent;
}

static const IndexedFunc *likely_callee(const Workspace *workspace, const Instruction *push, Assumption *assumed)
{
    const Immediate *imm = push->imm;

    if (push->op == OP_PushFunction) {
        assumed->func = index_likely_function(workspace->index, workspace->unit, imm[0].string);
        return assumed->func && !may_fall_back(workspace, imm[1].string) ? assumed->func : NULL;
    }
    if ((push->op != OP_PushStatic && push->op != OP_PushNew) || !operand_is_literal(imm[0].operand, MAY_BE_STRING) ||
        (push->op == OP_PushStatic && !operand_is_literal(imm[1].operand, MAY_BE_STRING)))
        return NULL;
    assumed->class = index_likely_class(workspace->index, workspace->unit, imm[0].operand.literal->string);
    if (!assumed->class)
        return NULL;
    Slice method = push->op == OP_PushNew ? SLICE("__construct") : string_slice(imm[1].operand.literal->string);
    return name_map_find(&assumed->class->methods, method);
}

/* A constructor is replaced without a guard wherever its class is resolved. */
static bool may_be_replaced(const Index *index, const IndexedFunc *callee, Opcode push)
{
    if (push != OP_PushNew)
        return callee->excerpt;
    return callee->stores.count && !callee->class->info->parent && !index->is_closed;
}

/* How many instructions lead from the push to the call, and on to what drops or passes its result; or 0. */
static uint32_t length_of_call(const Block *block, uint32_t push)
{
    const Instruction *code = &block->code.items[push];
    uint32_t rest = block->code.count - push, pending = 0;

    for (uint32_t at = 0; at < MIN(rest, (uint32_t)MOST_COPIED_INSTRUCTIONS) && code[at].op != OP_Closure; at++) {
        pending += !!(op_info[code[at].op].flags & OP_BEGINS_CALL);
        if ((op_info[code[at].op].flags & OP_ENDS_CALL) && !--pending)
            return at + 1 + (at + 1 < rest && (code[at + 1].op == OP_Pop || code[at + 1].op == OP_PassResult));
    }
    return 0;
}

/* Returns the block that has the code after the call. */
static uint32_t add_guard(Optimizer *optimizer, Guard guard, uint32_t push, uint32_t length)
{
    Func *func = optimizer->func;
    Arena *arena = &optimizer->unit->arena;
    uint32_t rest = func_split_block(func, guard.test, push + length);

    guard.original = func_split_block(func, guard.test, push);
    Block *test = func->blocks.items[guard.test], *original = func->blocks.items[guard.original];
    guard.copy = test->fallthrough = func_add_block(func, test->funclet, test->node);

    Block *copy = func->blocks.items[guard.copy];
    copy->fallthrough = rest;
    VEC_EACH (instruction, original->code) {
        VEC_PUSH(arena, copy->code, *instruction);
        instruction_unshare(arena, &VEC_LAST(copy->code));
    }
    const Instruction *first = original->code.items;
    String *name = guard.assumed.func ? first->imm[0].string : first->imm[0].operand.literal->string;
    VEC_PUSH(arena, test->code,
             (Instruction){.op = guard.assumed.func ? OP_GuardFunction : OP_GuardClass,
                           .range = first->range,
                           .imm = {{.string = name}, {.index = guard.original}}});
    VEC_PUSH(&optimizer->workspace.arena, optimizer->guards, guard);
    return rest;
}

/* Returns the block that has the code after the first call that it guards, or NO_INDEX. */
static uint32_t guard_first_call(Optimizer *optimizer, uint32_t index)
{
    const Block *block = optimizer->func->blocks.items[index];

    for (uint32_t at = 0; at < block->code.count; at++) {
        Guard guard = {.test = index, .push = block->code.items[at].op};
        const IndexedFunc *callee = likely_callee(&optimizer->workspace, &block->code.items[at], &guard.assumed);
        uint32_t length;
        if (callee && may_be_replaced(optimizer->workspace.index, callee, guard.push) &&
            (length = length_of_call(block, at)))
            return add_guard(optimizer, guard, at, length);
    }
    return NO_INDEX;
}

const Assumption *add_guards(Optimizer *optimizer)
{
    const Func *func = optimizer->func;

    /* A file's own code mostly runs once. */
    if (func->info.flags & (FUNC_PSEUDOMAIN | FUNC_INITIALIZER))
        return NULL;
    for (uint32_t first = 0, count = func->blocks.count; first < count; first++) {
        for (uint32_t block = first; block != NO_INDEX && optimizer->guards.count < MOST_GUARDS;)
            block = guard_first_call(optimizer, block);
    }
    if (!optimizer->guards.count)
        return NULL;
    Assumption *assumptions = ARENA_ARRAY(&optimizer->workspace.arena, Assumption, func->blocks.count);
    VEC_EACH (guard, optimizer->guards)
        assumptions[guard->copy] = guard->assumed;
    return assumptions;
}

static bool has_paid_off(const Guard *guard, const Block *copy)
{
    if (guard->push != OP_PushNew)
        return !copy->code.count || copy->code.items[0].op != guard->push;
    return copy->code.count > 1 && copy->code.items[copy->code.count - 2].op == OP_Construct;
}

void settle_guards(Optimizer *optimizer)
{
    Block **blocks = optimizer->func->blocks.items;

    VEC_EACH (guard, optimizer->guards) {
        if (optimizer->flow.blocks[guard->copy].is_reached && has_paid_off(guard, blocks[guard->copy])) {
            blocks[guard->original]->cold = true;
            count_change(optimizer, PASS_GUARD);
        } else {
            blocks[guard->test]->code.count--;
            blocks[guard->test]->fallthrough = guard->original;
        }
    }
}
