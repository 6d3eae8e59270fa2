/* analysis/passes/assert_all.c: states every inferred type, for `kiln run --check-types` to test. */
#include "analysis/passes/passes.h"

static const ArrayShape *stored_shape(Unit *unit, Shape shape)
{
    ArrayShape *stored = arena_alloc(&unit->arena, sizeof *stored + 2 * sizeof stored->types[0]);
    /* A reference that nothing else shares turns into its value as the array is copied. */
    InferredType values = {.bits = shape.values & MAY_BE_REF ? MAY_BE_ANY | MAY_BE_REF : shape.values};

    stored->kind = shape.is_list ? SHAPE_LIST : SHAPE_MAP;
    if (!shape.is_list)
        stored->types[stored->type_count++].bits = shape.keys;
    stored->types[stored->type_count++] = values;
    return stored;
}

static void append(Optimizer *optimizer, Block *block, Instruction instruction, const Instruction *like)
{
    instruction.range = like->range;
    VEC_PUSH(&optimizer->unit->arena, block->code, instruction);
}

static void append_assertion(Optimizer *optimizer, Block *block, Opcode op, uint32_t which, Type type,
                             const Instruction *like)
{
    Unit *unit = optimizer->unit;
    InferredType *stored = ARENA_NEW(&unit->arena, InferredType);

    *stored = type_to_inferred(type);
    if (type_has_detail(type, MAY_BE_ARRAY))
        stored->shape = stored_shape(unit, type.shape);
    state_class(unit, stored, type);
    append(optimizer, block, (Instruction){.op = op, .imm = {{.index = which}, {.type = stored}}}, like);
    if (type_has_detail(type, MAY_BE_INT) && op == OP_AssertStack)
        append(optimizer, block,
               (Instruction){.op = OP_AssertRange,
                             .imm = {{.operand = literal_operand(&unit->arena, value_int(type.range.low))},
                                     {.operand = literal_operand(&unit->arena, value_int(type.range.high))}}},
               like);
}

static void assert_read_locals(Optimizer *optimizer, Block *block, const Instruction *instruction)
{
    const Walk *walk = &optimizer->flow.walk;

    VEC_EACH (input, walk->inputs) {
        if (input->cell == NO_INDEX && operand_kind(*input->operand) == OPERAND_LOCAL &&
            kinds_of(input->type) != TYPE_KINDS)
            append_assertion(optimizer, block, OP_AssertLocal, operand_local(*input->operand), input->type,
                             instruction);
    }
}

static void assert_block(Optimizer *optimizer, uint32_t index)
{
    Walk *walk = &optimizer->flow.walk;
    Block *block = optimizer->func->blocks.items[index];
    Block old = *block;

    flow_enter_block(&optimizer->flow, index);
    block->code.count = block->code.capacity = 0;
    VEC_EACH (instruction, old.code) {
        walk_step(walk, instruction);
        assert_read_locals(optimizer, block, instruction);
        append(optimizer, block, *instruction, instruction);
        if (instruction_pushes(instruction) && !instruction_ends_block(instruction) &&
            op_info[instruction->op].pushes[0] != 'C' && instruction->op != OP_Dup && instruction->op != OP_PushNew)
            append_assertion(optimizer, block, OP_AssertStack, 0, walk->result, instruction);
    }
}

void assert_everything(Optimizer *optimizer)
{
    VEC_EACH (block, optimizer->flow.order) {
        if (optimizer->flow.blocks[*block].is_reached)
            assert_block(optimizer, *block);
    }
}
