/* analysis/passes/rewriter.c: replays the abstract interpreter over each block, and rebuilds the block from what the
 * passes make of each instruction. */
#include "analysis/passes/passes.h"

void rewriter_append(Rewriter *rewriter, Instruction instruction, const Instruction *like, bool is_pure)
{
    instruction.range = like->range;
    VEC_PUSH(rewriter->walk->arena, rewriter->code,
             (Rewritten){.instruction = instruction,
                         .is_pure = is_pure,
                         .writes_variable = rewriter->walk->writes_variable,
                         .push = rewriter->push});
}

Operand rewriter_literal(Rewriter *rewriter, Value literal)
{
    Unit *unit = rewriter->optimizer->unit;
    return literal_operand(&unit->arena, literal_value(&unit->literals, literal));
}

void rewriter_append_literal(Rewriter *rewriter, Value literal, const Instruction *like)
{
    rewriter_append(rewriter, (Instruction){.op = OP_Push, .imm = {{.operand = rewriter_literal(rewriter, literal)}}},
                    like, true);
}

Array *rewriter_keys(Rewriter *rewriter, const Value *keys, uint32_t count, Value value)
{
    Context *cx = folder_context(&rewriter->walk->constants->folder);
    Array *array = array_new(cx, count);

    for (const Value *key = keys; key < keys + count; key++)
        array_set_take(cx, array, key->tag == KIND_INT ? key_index(key->integer) : key_text(key->string), value);
    Value interned = literal_value(&rewriter->optimizer->unit->literals, value_array(array));
    array_release(cx, array);
    return interned.array;
}

Rewritten *rewriter_last(Rewriter *rewriter)
{
    while (rewriter->code.count && VEC_LAST(rewriter->code).instruction.op == OP_Nop)
        rewriter->code.count--;
    return rewriter->code.count ? &VEC_LAST(rewriter->code) : NULL;
}

uint32_t rewriter_producer(const Rewriter *rewriter, uint32_t depth)
{
    for (uint32_t at = rewriter->code.count; at-- > 0;) {
        const Instruction *instruction = &rewriter->code.items[at].instruction;
        if (depth < instruction_pushes(instruction))
            return at;
        depth += instruction_pops(instruction) - instruction_pushes(instruction);
    }
    return NO_INDEX;
}

bool rewriter_step_is_pure(const Rewriter *rewriter, const Instruction *instruction)
{
    const Walk *walk = rewriter->walk;

    if (walk->impact || walk->writes_variable || (op_info[instruction->op].flags & (OP_BEGINS_CALL | OP_IN_CALL)))
        return false;
    return instruction->op != OP_Call || rewriter->push != NO_INDEX;
}

bool rewriter_discard(Rewriter *rewriter, uint32_t count, const Instruction *like)
{
    bool has_removed = false;

    for (const Rewritten *last; count && (last = rewriter_last(rewriter)) && last->is_pure; has_removed = true) {
        count += instruction_pops(&last->instruction) - 1;
        if (last->instruction.op == OP_Call)
            rewriter->code.items[last->push].instruction.op = OP_Nop;
        rewriter->code.count--;
    }
    for (; count; count--)
        rewriter_append(rewriter, (Instruction){.op = OP_Pop}, like, false);
    return has_removed;
}

void rewriter_discard_inputs(Rewriter *rewriter, const Instruction *instruction)
{
    if (instruction->op == OP_Call)
        rewriter->code.items[rewriter->push].instruction.op = OP_Nop;
    rewriter_discard(rewriter, instruction_pops(instruction), instruction);
}

static void note_captures(Optimizer *optimizer, const Walk *walk, uint32_t closure)
{
    const FuncInfo *info = &optimizer->unit->functions.items[closure]->info;
    Type *captures = ARENA_ARRAY(&optimizer->workspace.constant_arena, Type, info->captures.count);

    for (uint32_t i = 0; i < info->captures.count; i++) {
        const Input *input = &walk->inputs.items[i];
        captures[i] = type_read(input->type);
        captures[i].bits |= input->type.bits & (input->cell == NO_INDEX ? MAY_BE_UNINIT : MAY_BE_REF);
        if (info->captures.items[i].by_ref)
            captures[i] = ANY_VARIABLE;
    }
    optimizer->captures[closure] = captures;
}

static bool is_typed(Type type)
{
    KindMask kinds = kinds_of(type) & ~MAY_BE_NULL;
    return kinds == MAY_BE_BOOL || !(kinds & (kinds - 1));
}

static void count_shares(OptimizeStats *stats, const Walk *walk, const Instruction *instruction)
{
    bool has_typed_result = is_typed(walk->result);

    if (instruction->op == OP_Call) {
        stats->calls++;
        stats->bound_calls += walk->callee.is_exact || walk->callee.is_empty;
    } else if (instruction->op == OP_Get && instruction->imm[0].path->count &&
               instruction->imm[0].path->accesses[instruction->imm[0].path->count - 1].kind == ACCESS_PROPERTY) {
        stats->property_reads++;
        stats->typed_property_reads += kinds_of(walk->result) != MAY_BE_ANY;
    }
    stats->values += instruction_pushes(instruction) != 0;
    stats->typed_values += instruction_pushes(instruction) && has_typed_result;
}

static bool offer_to_passes(Rewriter *rewriter, Instruction *instruction)
{
    const Optimizer *optimizer = rewriter->optimizer;

    if ((pass_is_enabled(optimizer, PASS_BIND) && bind_instruction(rewriter, instruction)) ||
        (pass_is_enabled(optimizer, PASS_FOLD) && fold_instruction(rewriter, instruction)) ||
        (pass_is_enabled(optimizer, PASS_INLINE) && note_inline_site(rewriter, instruction)) ||
        (pass_is_enabled(optimizer, PASS_CONSTRUCT) && replace_constructor(rewriter, instruction)) ||
        (pass_is_enabled(optimizer, PASS_BUILTINS) && replace_builtin(rewriter, instruction)) ||
        (pass_is_enabled(optimizer, PASS_CHECKS) && remove_check(rewriter, instruction)) ||
        (pass_is_enabled(optimizer, PASS_DEAD_CODE) && remove_dead_code(rewriter, instruction)))
        return true;
    if (pass_is_enabled(optimizer, PASS_REDUCE))
        reduce_after_step(rewriter, instruction);
    if (pass_is_enabled(optimizer, PASS_SPECIALIZE))
        specialize_instruction(rewriter, instruction);
    return false;
}

void rewriter_feed(Rewriter *rewriter, Instruction instruction)
{
    Optimizer *optimizer = rewriter->optimizer;
    Walk *walk = rewriter->walk;

    if (instruction.op == OP_Nop || op_is_assertion(instruction.op) ||
        (pass_is_enabled(optimizer, PASS_REDUCE) && reduce_before_step(rewriter, &instruction)))
        return;
    walk_step(walk, &instruction);
    count_shares(&optimizer->stats, walk, &instruction);
    if (op_info[instruction.op].flags & OP_ENDS_CALL)
        rewriter->push = VEC_POP(rewriter->pushes);
    if (instruction.op == OP_Closure && walk->unit->functions[instruction.imm[0].index].creator_count == 1)
        note_captures(optimizer, walk, instruction.imm[0].index);
    if (offer_to_passes(rewriter, &instruction))
        return;

    if (op_info[instruction.op].flags & OP_BEGINS_CALL)
        VEC_PUSH(walk->arena, rewriter->pushes, walk->callee.begins_quietly ? rewriter->code.count : NO_INDEX);
    if (op_info[instruction.op].flags & OP_IN_CALL)
        VEC_LAST(rewriter->pushes) = NO_INDEX;
    rewriter_append(rewriter, instruction, &instruction,
                    instruction_pushes(&instruction) == 1 && rewriter_step_is_pure(rewriter, &instruction));
    if (pass_is_enabled(optimizer, PASS_ASSERT))
        note_findings(rewriter, &VEC_LAST(rewriter->code));
}

static void rewrite_block(Rewriter *rewriter, Block *block)
{
    flow_enter_block(&rewriter->optimizer->flow, rewriter->block);
    rewriter->code.count = rewriter->pushes.count = 0;
    rewriter->evident_cells = 0;
    for (uint32_t i = 0; i < rewriter->walk->state.calls.count; i++)
        VEC_PUSH(rewriter->walk->arena, rewriter->pushes, NO_INDEX);
    VEC_EACH (instruction, block->code) {
        rewriter->next = instruction == &VEC_LAST(block->code) ? NULL : instruction + 1;
        rewriter_feed(rewriter, *instruction);
    }

    if (rewriter->code.count > block->code.capacity)
        VEC_ALLOCATE(&rewriter->optimizer->unit->code_arena, block->code, rewriter->code.count);
    block->code.count = 0;
    VEC_EACH (each, rewriter->code) {
        if (each->instruction.op == OP_Nop)
            continue;
        for (uint32_t i = each->first_finding; i < each->end_finding; i++) {
            rewriter->optimizer->findings.items[i].block = rewriter->block;
            rewriter->optimizer->findings.items[i].position = block->code.count;
        }
        block->code.items[block->code.count++] = each->instruction;
    }
}

void rewrite_function(Optimizer *optimizer)
{
    Rewriter rewriter = {.optimizer = optimizer, .walk = &optimizer->flow.walk};

    optimizer->findings.count = optimizer->findings.capacity = 0;
    VEC_EACH (block, optimizer->flow.order) {
        rewriter.block = *block;
        if (optimizer->flow.blocks[*block].is_reached)
            rewrite_block(&rewriter, optimizer->func->blocks.items[*block]);
    }
}
