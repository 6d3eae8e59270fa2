/* analysis/passes/splice.c: the second half of inlining: puts the chosen blocks in the place of each call. */
#include "analysis/passes/inline.h"
#include "repr/edit.h"

typedef struct Splice {
    Func *caller;
    const InlineSite *site;
    uint32_t locals[MOST_EXCERPT_LOCALS]; /* the caller's, for each of the callee's */
    uint32_t result;                      /* the local that holds it while it is tested */
    uint32_t first_block, real_call, continuation;
} Splice;

static Block *block_at(const Splice *splice, uint32_t index)
{
    return splice->caller->blocks.items[index];
}

static uint32_t add_block(const Splice *splice)
{
    const Block *around = block_at(splice, splice->site->block);
    return func_add_block(splice->caller, around->funclet, around->node);
}

static void append(const Splice *splice, Block *block, Instruction instruction)
{
    instruction.range = splice->site->call.range;
    VEC_PUSH(&splice->caller->unit->arena, block->code, instruction);
}

static uint32_t parameter_count(const Splice *splice)
{
    return splice->site->excerpt->info.params.count;
}

static bool owns_argument(const Splice *splice, uint32_t position)
{
    const InlineArgument *argument = &splice->site->arguments[position];
    return argument->local == NO_INDEX && argument->is_counted;
}

static void append_unsets(const Splice *splice, Block *block, uint32_t first)
{
    for (uint32_t local = first; local < splice->site->excerpt->locals.count; local++) {
        if (local < parameter_count(splice) ? owns_argument(splice, local) : splice->site->locals_to_unset >> local & 1)
            append(splice, block, (Instruction){.op = OP_UnsetLocal, .imm = {{.index = splice->locals[local]}}});
    }
}

static void write_real_call(const Splice *splice)
{
    Block *block = block_at(splice, splice->real_call);
    Instruction call = splice->site->call;

    append_unsets(splice, block, parameter_count(splice));
    VEC_PUSH(&splice->caller->unit->arena, block->code, splice->site->push);
    for (uint32_t i = 0; i < parameter_count(splice); i++) {
        Operand argument = (owns_argument(splice, i) ? move_operand : local_operand)(splice->locals[i]);
        append(splice, block, (Instruction){.op = OP_Push, .imm = {{.operand = argument}}});
    }
    call.imm[1].index &= ~(uint32_t)CALL_KEEPS_REF;
    append(splice, block, call);
    block->fallthrough = splice->continuation;
}

static void rename_local(void *splice, uint32_t *local)
{
    *local = ((const Splice *)splice)->locals[*local];
}

static uint32_t place_of(const Splice *splice, uint32_t block)
{
    return splice->site->blocks >> block & 1 ? splice->first_block + block : splice->real_call;
}

static void append_store(const Splice *splice, Block *block, uint32_t local)
{
    append(splice, block, (Instruction){.op = OP_SetLocal, .imm = {{.index = local}, {.operand = STACK_OPERAND}}});
}

/* Ends the block with a way out to the real call, and returns the one that goes on where the local has those kinds. */
static Block *append_test(const Splice *splice, Block *block, uint32_t local, KindMask kinds)
{
    append(splice, block, (Instruction){.op = OP_IsKind, .imm = {{.index = kinds}, {.operand = local_operand(local)}}});
    append(splice, block,
           (Instruction){.op = OP_JumpUnless, .imm = {{.operand = STACK_OPERAND}, {.index = splice->real_call}}});

    uint32_t next = add_block(splice);
    block_at(splice, next)->fallthrough = block->fallthrough;
    block->fallthrough = next;
    return block_at(splice, next);
}

static Block *append_result_test(const Splice *splice, Block *block)
{
    append_store(splice, block, splice->result);
    block = append_test(splice, block, splice->result, MAY_BE_INT);
    append(splice, block, (Instruction){.op = OP_Push, .imm = {{.operand = local_operand(splice->result)}}});
    return block;
}

/* A check of the return type that needs no test is proved. */
static void copy_block(Splice *splice, const Block *original, Block *copy)
{
    uint32_t *target;

    copy->fallthrough = original->fallthrough == NO_INDEX ? NO_INDEX : place_of(splice, original->fallthrough);
    VEC_EACH (each, original->code) {
        Instruction instruction = *each;
        if (instruction.op == OP_Return) {
            append_unsets(splice, copy, 0);
            copy->fallthrough = splice->continuation;
        } else if (instruction.op == OP_CheckReturn) {
            copy = splice->site->tests_result ? append_result_test(splice, copy) : copy;
        } else {
            unit_adopt_instruction(splice->caller->unit, &instruction);
            instruction_visit_locals(&instruction, rename_local, splice);
            for (uint32_t which = 0; (target = instruction_target(&instruction, which)); which++)
                *target = place_of(splice, *target);
            append(splice, copy, instruction);
        }
    }
}

/* Takes the arguments off the stack, and tests those that may not fit. */
static void write_entry(const Splice *splice, Block *block)
{
    const InlineArgument *arguments = splice->site->arguments;

    block->fallthrough = place_of(splice, splice->site->excerpt->main_entry);
    for (uint32_t i = parameter_count(splice); i-- > 0;) {
        if (arguments[i].local == NO_INDEX)
            append_store(splice, block, splice->locals[i]);
    }
    for (uint32_t i = 0; i < parameter_count(splice); i++) {
        if (arguments[i].tested)
            block = append_test(splice, block, splice->locals[i], arguments[i].tested);
    }
}

static void splice_last_site(Func *caller, const InlineSite *site)
{
    Splice splice = {.caller = caller, .site = site};
    Block *block = caller->blocks.items[site->block];
    uint32_t position = block->code.count - 1;

    while (block->code.items[position].op != OP_Call || block->code.items[position].imm[1].index != INLINED_CALL)
        position--;
    splice.continuation = func_split_block(caller, site->block, position + 1);
    block->code.count--;
    for (uint32_t local = 0; local < site->excerpt->locals.count; local++) {
        bool is_borrowed = local < parameter_count(&splice) && site->arguments[local].local != NO_INDEX;
        splice.locals[local] = is_borrowed ? site->arguments[local].local : func_add_local(caller, NULL);
    }
    splice.result = site->tests_result ? func_add_local(caller, NULL) : NO_INDEX;
    splice.real_call = add_block(&splice);
    write_real_call(&splice);
    splice.first_block = caller->blocks.count;
    for (uint32_t index = 0; index < site->excerpt->blocks.count; index++)
        block_at(&splice, add_block(&splice))->fallthrough = splice.real_call;
    for (uint32_t index = 0; index < site->excerpt->blocks.count; index++) {
        if (site->blocks >> index & 1)
            copy_block(&splice, site->excerpt->blocks.items[index], block_at(&splice, splice.first_block + index));
    }
    write_entry(&splice, block);
}

void inline_calls(Optimizer *optimizer)
{
    while (optimizer->inline_sites.count)
        splice_last_site(optimizer->func, &VEC_POP(optimizer->inline_sites));
}
