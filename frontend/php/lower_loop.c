/* frontend/php/lower_loop.c: while, do, for and foreach. Each tests at its bottom, so a turn costs one branch. */
#include "frontend/php/lowering.h"

static bool find_declaration(const Ast *node, void *found)
{
    if (node->kind == AST_CLOSURE || node->kind == AST_ARROW_FUNCTION || node->kind == AST_CLASS)
        *(bool *)found = true;
    return !*(bool *)found;
}

static bool declares_anything(AstList nodes)
{
    bool found = false;

    for (uint32_t i = 0; i < nodes.count; i++)
        ast_walk(nodes.items[i], find_declaration, &found);
    return found;
}

static void lower_effects(Lowering *lower, AstList nodes)
{
    for (uint32_t i = 0; i < nodes.count; i++)
        lower_effect(lower, nodes.items[i]);
}

/* The last of the conditions decides, and none at all means true. */
static void test_conditions(Lowering *lower, AstList conditions, bool when, uint32_t label)
{
    if (conditions.count) {
        lower_effects(lower, (AstList){conditions.items, conditions.count - 1});
        lower_branch(lower, conditions.items[conditions.count - 1], when, label);
    } else if (when) {
        builder_jump(&lower->code, label);
    }
}

/* The first test is lowered last, because PHP numbers the body's variables before the condition's. */
static void lower_tested_loop(Lowering *lower, AstList conditions, AstList steps, Ast *body)
{
    uint32_t entry = builder_label(&lower->code), top = builder_label(&lower->code);
    bool is_rotated = !declares_anything(conditions);

    builder_jump(&lower->code, entry);
    const Region *loop = enter_region(lower, REGION_LOOP);
    builder_start(&lower->code, top);
    lower_statement(lower, body);
    leave_region(lower);
    builder_start(&lower->code, loop->continue_label);
    lower_effects(lower, steps);
    if (!is_rotated)
        builder_start(&lower->code, entry);
    test_conditions(lower, conditions, true, top);
    if (is_rotated) {
        builder_jump(&lower->code, loop->break_label);
        builder_start(&lower->code, entry);
        lower->file->muted++;
        test_conditions(lower, conditions, false, loop->break_label);
        lower->file->muted--;
        builder_jump(&lower->code, top);
    }
    builder_start(&lower->code, loop->break_label);
}

void lower_while(Lowering *lower, Ast *node)
{
    lower_tested_loop(lower, (AstList){&node->branch.condition, 1}, (AstList){0}, node->branch.body);
}

void lower_for(Lowering *lower, Ast *node)
{
    lower_effects(lower, node->for_loop.initial);
    lower_tested_loop(lower, node->for_loop.conditions, node->for_loop.steps, node->for_loop.body);
}

void lower_do_while(Lowering *lower, Ast *node)
{
    const Region *loop = enter_region(lower, REGION_LOOP);
    uint32_t top = builder_here(&lower->code);

    lower_statement(lower, node->branch.body);
    leave_region(lower);
    builder_start(&lower->code, loop->continue_label);
    lower_branch(lower, node->branch.condition, true, top);
    builder_start(&lower->code, loop->break_label);
}

typedef struct Iteration {
    uint32_t iterator;
    bool by_reference;
    uint32_t value, key; /* the locals that IterNext assigns; `key` may be NO_INDEX */
    bool value_is_temporary, key_is_temporary;
    uint32_t top;
    SourceRange range;
} Iteration;

static void emit_next(Lowering *lower, const Iteration *iteration)
{
    lower->code.range = iteration->range;
    Instruction *next = emit(lower, OP_IterNext);
    next->imm[0].index = iteration->iterator;
    next->imm[1].index = iteration->value;
    next->imm[2].index = iteration->key;
    next->imm[3].index = iteration->top;
}

void emit_iterator_free(Builder *code, uint32_t iterator)
{
    IndexList *iterators = ARENA_NEW(code->arena, IndexList);

    VEC_PUSH(code->arena, *iterators, iterator);
    builder_append(code, OP_IterFree)->imm[0].indexes = iterators;
}

static void guard_iteration(Lowering *lower, const Iteration *iteration)
{
    uint32_t node = builder_open_node(&lower->code);
    Builder funclet = builder_begin_funclet(&lower->code, node);

    lower->func->nodes.items[node].iterator = iteration->iterator;
    lower->func->nodes.items[node].iterator_by_ref = iteration->by_reference;
    emit_iterator_free(&funclet, iteration->iterator);
    if (iteration->value_is_temporary)
        builder_append(&funclet, OP_UnsetLocal)->imm[0].index = iteration->value;
    if (iteration->key_is_temporary)
        builder_append(&funclet, OP_UnsetLocal)->imm[0].index = iteration->key;
    builder_append(&funclet, OP_Unwind);
}

static Iteration start_iteration(Lowering *lower, Ast *node)
{
    Ast *subject = node->foreach_loop.subject, *value = node->foreach_loop.value, *key = node->foreach_loop.key;
    Iteration iteration = {.iterator = lower->live_iterators++, .key = NO_INDEX, .top = builder_label(&lower->code)};

    lower->func->iterator_count = MAX(lower->func->iterator_count, lower->live_iterators);
    iteration.by_reference =
        (node->flags & AST_BY_REFERENCE) || (value->kind == AST_ARRAY && pattern_has_references(value));
    bool boxes = iteration.by_reference && can_be_written(subject);
    /* Unlike other bindings, this one warns about a variable that is not set. */
    if (boxes && is_local(subject))
        emit_discard(lower, lower_operand(lower, subject));
    Operand source = boxes ? lower_reference(lower, subject) : lower_operand(lower, subject);
    emit_indexed(lower, iteration.by_reference ? OP_IterInitRef : OP_IterInit, iteration.iterator, source);
    iteration.range = lower->code.range;

    /* The key is assigned after the value. */
    iteration.value_is_temporary = !is_local(value);
    iteration.key_is_temporary = key && (iteration.value_is_temporary || !is_local(key));
    iteration.value = iteration.value_is_temporary ? take_temporary(lower) : local_of(lower, value, PATH_WRITE);
    if (key)
        iteration.key = iteration.key_is_temporary ? take_temporary(lower) : local_of(lower, key, PATH_WRITE);
    return iteration;
}

void lower_foreach(Lowering *lower, Ast *node)
{
    Ast *key = node->foreach_loop.key;

    if (node->foreach_loop.key_by_reference)
        refuse(lower, "Key element cannot be a reference");
    if (key && key->kind == AST_ARRAY)
        refuse(lower, "Cannot use list as key element");

    Iteration iteration = start_iteration(lower, node);
    Region *loop = enter_region(lower, REGION_LOOP);
    loop->iterator = iteration.iterator;
    guard_iteration(lower, &iteration);
    emit_next(lower, &iteration);
    builder_jump(&lower->code, loop->break_label);

    builder_start(&lower->code, iteration.top);
    if (iteration.value_is_temporary) {
        Operand value = iteration.by_reference ? box_temporary(lower, iteration.value) : move_operand(iteration.value);
        assign_computed(lower, node->foreach_loop.value, value, iteration.by_reference);
    }
    if (key && iteration.key_is_temporary)
        assign_computed(lower, key, move_operand(iteration.key), false);
    lower_statement(lower, node->foreach_loop.body);
    builder_start(&lower->code, loop->continue_label);
    emit_next(lower, &iteration);
    builder_close_node(&lower->code);
    leave_region(lower);
    builder_start(&lower->code, loop->break_label);

    if (iteration.value_is_temporary)
        give_back_temporary(lower, iteration.value);
    if (iteration.key_is_temporary)
        give_back_temporary(lower, iteration.key);
    lower->live_iterators--;
}
