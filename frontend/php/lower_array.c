/* frontend/php/lower_array.c: array literals that are not constant.
 *
 * The longest plain start of a literal is made by one instruction, and the other items are added one at a time.
 */
#include "frontend/php/lowering.h"

enum {
    BATCH_LIMIT = 128 /* items of one NewList or NewRecord, which bounds the depth of the stack */
};

static bool is_plain_item(const AstArrayItem *item)
{
    return item->value && !item->by_reference && item->value->kind != AST_SPREAD;
}

static void check_items(Lowering *lower, const Ast *node)
{
    const Ast *previous = NULL;
    const char *unpacked = NULL;
    bool is_constant = true, has_array_key = false;
    Value value;

    if (node->array.syntax == AST_ARRAY_LIST)
        refuse(lower, "Cannot use list() as standalone expression");
    for (uint32_t i = 0; i < node->array.count; i++) {
        const AstArrayItem *item = &node->array.items[i];
        if (!item->value) {
            if (previous)
                locate(lower, previous);
            refuse(lower, "Cannot use empty array elements in arrays");
            return;
        }
        previous = item->value;
        bool spreads = item->value->kind == AST_SPREAD;
        is_constant =
            is_constant && !item->by_reference && fold(lower, spreads ? item->value->operand : item->value, &value);
        if (is_constant && spreads && !unpacked && !value_is(value, MAY_BE_ARRAY))
            unpacked = literal_type_name(value);
        if (is_constant && item->key) {
            is_constant = fold(lower, item->key, &value);
            has_array_key |= is_constant && value_is(value, MAY_BE_ARRAY);
        }
    }
    /* PHP finds these faults while compiling only if it can evaluate every item. */
    if (is_constant && unpacked)
        refuse(lower, "Only arrays and Traversables can be unpacked, %s given", unpacked);
    if (is_constant && has_array_key)
        refuse(lower, "Illegal offset type");
}

/* A variable is left to be read late only where that makes no difference, even to the line of a warning. */
static OperandList *lower_batch(Lowering *lower, const AstArrayItem *items, uint32_t count)
{
    Operand *operands = scratch_operands(lower, count);
    uint32_t late = count, line = items[count - 1].value->line;

    while (late > 0 && is_immediate(lower, items[late - 1].value))
        late--;
    for (uint32_t i = 0; i < count; i++) {
        operands[i] = lower_operand(lower, items[i].value);
        if (operand_kind(operands[i]) == OPERAND_LOCAL && (i < late || items[i].value->line != line))
            operands[i] = emit_push(lower, operands[i]);
    }
    return operand_list(lower, operands, count);
}

/* Each of the next two makes the array from as many items as it can, and returns their number. */
static uint32_t start_list(Lowering *lower, const Ast *node)
{
    const AstArrayItem *items = node->array.items;
    uint32_t count = 0;

    while (count < MIN(node->array.count, BATCH_LIMIT) && is_plain_item(&items[count]) && !items[count].key)
        count++;
    if (count) {
        OperandList *operands = lower_batch(lower, items, count);
        relocate(lower, node);
        emit(lower, OP_NewList)->imm[0].operands = operands;
    }
    return count;
}

static uint32_t start_record(Lowering *lower, const Ast *node)
{
    const AstArrayItem *items = node->array.items;
    uint32_t count = 0, limit = MIN(node->array.count, BATCH_LIMIT);
    Key *keys = ARENA_ARRAY(lower->file->scratch, Key, limit);
    Value key;

    while (count < limit && is_plain_item(&items[count]) && items[count].key && fold(lower, items[count].key, &key) &&
           value_is(key, MAY_BE_INT | MAY_BE_STRING))
        keys[count++] = key.tag == KIND_INT ? key_index(key.integer) : key_text(key.string);
    if (!count)
        return 0;

    Array *layout = distinct_keys(lower, keys, count);
    OperandList *operands = lower_batch(lower, items, layout->count);
    relocate(lower, node);
    Instruction *record = emit(lower, OP_NewRecord);
    record->imm[0].keys = layout;
    record->imm[1].operands = operands;
    return layout->count;
}

static Operand check_constant_spread(Lowering *lower, Operand source)
{
    uint32_t allowed = builder_label(&lower->code);

    emit_push(lower, source);
    emit(lower, OP_Dup);
    emit_branch(lower, emit_indexed(lower, OP_IsKind, MAY_BE_ARRAY, STACK_OPERAND), true, allowed);
    emit_error(lower, intern(lower, SLICE("Only arrays can be unpacked in constant expression")));
    builder_start(&lower->code, allowed);
    return STACK_OPERAND;
}

static void add_item(Lowering *lower, const AstArrayItem *item)
{
    if (item->value->kind == AST_SPREAD) {
        Operand source = lower_operand(lower, item->value->operand);
        emit_unary(lower, OP_Spread, lower->is_in_constant ? check_constant_spread(lower, source) : source);
        return;
    }
    Operand key = item->key ? lower_operand(lower, item->key) : STACK_OPERAND;
    if (item->by_reference)
        check_writable(lower, item->value);
    Operand value = item->by_reference ? lower_reference(lower, item->value) : lower_operand(lower, item->value);
    if (item->key)
        emit_binary(lower, OP_AddElement, key, value);
    else
        emit_unary(lower, OP_AppendElement, value);
}

Operand lower_array(Lowering *lower, Ast *node)
{
    check_items(lower, node);
    if (has_failed(lower))
        return literal(lower, VALUE_NULL);

    uint32_t done = node->array.items[0].key ? start_record(lower, node) : start_list(lower, node);
    if (!done)
        emit_push(lower, empty_array_literal(lower));
    for (; done < node->array.count; done++)
        add_item(lower, &node->array.items[done]);
    return STACK_OPERAND;
}
