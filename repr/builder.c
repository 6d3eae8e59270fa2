#include "repr/builder.h"

void builder_init(Builder *builder, Func *func)
{
    *builder = (Builder){.func = func, .arena = &func->unit->arena, .funclet = NO_INDEX, .node = NO_INDEX};
    if (!func->blocks.count)
        func->main_entry = builder_here(builder);
}

uint32_t builder_label(Builder *builder)
{
    return func_add_block(builder->func, builder->funclet, builder->node);
}

void builder_jump(Builder *builder, uint32_t label)
{
    Block *last = builder->block ? builder->block : builder->unfinished;

    if (last)
        last->fallthrough = label;
    builder->block = builder->unfinished = NULL;
}

void builder_start(Builder *builder, uint32_t label)
{
    builder_jump(builder, label);
    builder->block = builder->func->blocks.items[label];
    builder->block->funclet = builder->funclet;
    builder->block->node = builder->node;
}

uint32_t builder_here(Builder *builder)
{
    uint32_t label = builder_label(builder);

    builder_start(builder, label);
    return label;
}

/* Most blocks are filled in one go, so they lie end to end in the unit's arena of code, with no room to spare. */
static void make_room(Arena *arena, Block *block)
{
    if (!block->code.items) {
        block->code.items = arena_alloc_unset(arena, sizeof(Instruction));
        block->code.capacity = 1;
    } else if (block->code.count == block->code.capacity) {
        block->code.capacity += arena_extend(arena, block->code.items + block->code.count, sizeof(Instruction));
    }
}

Instruction *builder_append(Builder *builder, Opcode op)
{
    if (!builder->block)
        builder_here(builder);

    Block *block = builder->block;
    Arena *arena = &builder->func->unit->code_arena;
    make_room(arena, block);
    VEC_PUSH(arena, block->code, (Instruction){.op = op, .range = builder->range});
    if (op_info[op].flags & OP_ENDS_FLOW) {
        builder->block = NULL;
    } else if (op_branches(op)) {
        builder->block = NULL;
        builder->unfinished = block;
    }
    return &VEC_LAST(block->code);
}

void builder_move_to_node(Builder *builder, uint32_t node)
{
    if (node == builder->node)
        return;
    builder->node = node;
    if (builder->block) {
        builder->unfinished = builder->block;
        builder->block = NULL;
    }
}

uint32_t builder_open_node(Builder *builder)
{
    /* The node is entered here, at this stack depth, even if its first code lies in a deeper node. */
    builder_move_to_node(builder, func_add_node(builder->func, builder->node));
    builder_here(builder);
    return builder->node;
}

void builder_close_node(Builder *builder)
{
    builder_move_to_node(builder, builder->func->nodes.items[builder->node].parent);
}

void builder_add_catch(Builder *builder, uint32_t node, String *class_name, uint32_t handler)
{
    VEC_PUSH(builder->arena, builder->func->nodes.items[node].catches, (Catch){class_name, handler});
}

Builder builder_begin_funclet(const Builder *builder, uint32_t node)
{
    ExceptionNode *fault = &builder->func->nodes.items[node];
    Builder inner = {.func = builder->func, .arena = builder->arena, .node = fault->parent, .range = builder->range};

    fault->funclet = inner.funclet = builder_label(&inner);
    builder_start(&inner, inner.funclet);
    return inner;
}
