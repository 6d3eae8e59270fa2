/* frontend/php/lower_assign.c: assignments of every kind, destructuring and unset. */
#include "frontend/php/lowering.h"

static void destructure(Lowering *lower, Ast *pattern);

static bool is_this(const Ast *node)
{
    return is_variable_named(node, SLICE("this"));
}

static void check_assignable(Lowering *lower, const Ast *target)
{
    if (is_this(target))
        refuse(lower, "Cannot re-assign $this");
    check_writable(lower, target);
}

/* In `$a[0] = $a`, the value is read before the write to the path begins. */
static Operand lower_assigned_value(Lowering *lower, const Ast *target, Ast *value)
{
    Operand operand = lower_operand(lower, value);
    Slice name;

    if (target->kind != AST_INDEX || operand_kind(operand) != OPERAND_LOCAL)
        return operand;
    while (target->kind == AST_INDEX || target->kind == AST_PROPERTY)
        target = target->kind == AST_INDEX ? target->index.base : target->member.base;
    return variable_name(target, &name) && is_variable_named(value, name) ? emit_push(lower, operand) : operand;
}

static void emit_set(Lowering *lower, Path *path, Operand value, bool is_used)
{
    if (!is_used && path_is_bare(path, OPERAND_LOCAL)) {
        emit_indexed(lower, OP_SetLocal, operand_local(path->base), value);
        return;
    }
    emit_path(lower, OP_Set, path)->imm[1].operand = value;
    if (!is_used)
        emit(lower, OP_Pop);
}

void emit_bind(Lowering *lower, Path *path)
{
    emit_path(lower, OP_Bind, path)->imm[1].operand = STACK_OPERAND;
    emit(lower, OP_Pop);
}

/* Whether the target's path takes nothing from the stack. */
static bool is_immediate_path(Lowering *lower, Ast *node)
{
    for (;;) {
        if (node->kind == AST_INDEX && (!node->index.offset || is_immediate(lower, node->index.offset)))
            node = node->index.base;
        else if (node->kind == AST_PROPERTY && is_immediate(lower, node->member.name))
            node = node->member.base;
        else if (node->kind == AST_STATIC_PROPERTY)
            return node->member.base->kind == AST_NAME && is_immediate(lower, node->member.name);
        else
            return node->kind == AST_VARIABLE && !is_variable_named(node, SLICE("GLOBALS"));
    }
}

void assign_computed(Lowering *lower, Ast *target, Operand value, bool by_reference)
{
    uint32_t held = NO_INDEX;

    if (target->kind == AST_ARRAY) {
        emit_push(lower, value);
        destructure(lower, target);
        emit(lower, OP_Pop);
        return;
    }
    check_assignable(lower, target);
    if (is_on_stack(value) && !is_immediate_path(lower, target)) {
        /* The keys must lie below the value. */
        held = take_temporary(lower);
        if (by_reference)
            emit_bind(lower, bare_path(lower, local_operand(held)));
        else
            emit_indexed(lower, OP_SetLocal, held, value);
        guard_temporaries(lower, &held, 1);
        value = move_operand(held);
    }

    Path *path = lower_plain_path(lower, target, PATH_WRITE);
    locate(lower, target);
    if (by_reference && held != NO_INDEX)
        box_temporary(lower, held);
    if (by_reference)
        emit_bind(lower, path);
    else
        emit_set(lower, path, value, false);
    if (held != NO_INDEX) {
        builder_close_node(&lower->code);
        give_back_temporary(lower, held);
    }
}

/* Destructuring */

static bool item_takes_reference(const AstArrayItem *item)
{
    return item->by_reference || (item->value->kind == AST_ARRAY && pattern_has_references(item->value));
}

bool pattern_has_references(const Ast *pattern)
{
    for (uint32_t i = 0; i < pattern->array.count; i++) {
        if (pattern->array.items[i].value && item_takes_reference(&pattern->array.items[i]))
            return true;
    }
    return false;
}

bool can_be_written(const Ast *node)
{
    const Ast *base = node;

    while (base->kind == AST_INDEX || base->kind == AST_PROPERTY)
        base = base->kind == AST_INDEX ? base->index.base : base->member.base;
    return (is_variable(base) || is_call(base)) && !is_short_circuited(node);
}

static void check_pattern_item(Lowering *lower, const Ast *pattern, const AstArrayItem *item, bool is_keyed)
{
    const Ast *target = item->value;

    if (target->kind == AST_SPREAD)
        refuse(lower, "Spread operator is not supported in assignments");
    else if (is_keyed != (item->key != NULL))
        refuse(lower, "Cannot mix keyed and unkeyed array entries in assignments");
    else if (target->kind == AST_ARRAY && target->array.syntax == AST_ARRAY_LONG)
        refuse(lower, "Cannot assign to array(), use [] instead");
    else if (target->kind == AST_ARRAY && target->array.syntax != pattern->array.syntax)
        refuse(lower, "Cannot mix [] and list()");
    else if (target->kind != AST_ARRAY && !can_be_written(target))
        refuse(lower, "Assignments can only happen to writable values");
}

/* The source is on the stack, and stays there. */
static void destructure(Lowering *lower, Ast *pattern)
{
    const AstArrayItem *items = pattern->array.items;
    uint32_t count = pattern->array.count, first = 0;

    while (first < count && !items[first].value)
        first++;
    if (first == count) {
        refuse(lower, "Cannot use empty list");
        return;
    }
    bool is_keyed = items[first].key;
    for (uint32_t i = 0; i < count && !has_failed(lower); i++) {
        if (!items[i].value) {
            if (is_keyed)
                refuse(lower, "Cannot use empty array entries in keyed array assignment");
            continue;
        }
        check_pattern_item(lower, pattern, &items[i], is_keyed);
        if (has_failed(lower))
            return;
        bool by_reference = item_takes_reference(&items[i]);
        Operand key = is_keyed ? lower_operand(lower, items[i].key) : literal(lower, value_int(i));
        emit_unary(lower, by_reference ? OP_ListBox : OP_ListGet, key);
        assign_computed(lower, items[i].value, STACK_OPERAND, by_reference);
    }
}

static bool is_plain_list(const Ast *node)
{
    for (uint32_t i = 0; i < node->array.count; i++) {
        const AstArrayItem *item = &node->array.items[i];
        if (!item->value || item->key || item->by_reference || item->value->kind == AST_SPREAD)
            return false;
    }
    return true;
}

/* `[$a, $b] = [$b, $a]` needs no array. */
static bool assign_in_parallel(Lowering *lower, Ast *pattern, Ast *source)
{
    uint32_t held[8], count = pattern->array.count;

    if (source->kind != AST_ARRAY || source->array.syntax == AST_ARRAY_LIST || source->array.count != count ||
        count == 0 || count > COUNT_OF(held) || !is_plain_list(pattern) || !is_plain_list(source))
        return false;
    for (uint32_t i = 0; i < count; i++)
        lower_push(lower, source->array.items[i].value);
    hold_temporaries(lower, held, count);
    for (uint32_t i = 0; i < count; i++) {
        check_pattern_item(lower, pattern, &pattern->array.items[i], false);
        if (!has_failed(lower))
            assign_computed(lower, pattern->array.items[i].value, local_operand(held[i]), false);
    }
    release_temporaries(lower, held, count);
    return true;
}

void lower_destructured_source(Lowering *lower, Ast *pattern, Ast *source)
{
    bool by_reference = pattern_has_references(pattern);

    if (by_reference && !is_variable(source) && !is_call(source))
        refuse(lower, "Cannot assign reference to non referenceable value");
    emit_push(lower, by_reference ? lower_reference(lower, source) : lower_operand(lower, source));
    destructure(lower, pattern);
}

static void lower_destructuring(Lowering *lower, Ast *pattern, Ast *source, bool is_used)
{
    bool by_reference = pattern_has_references(pattern);

    if (!by_reference && !is_used && assign_in_parallel(lower, pattern, source))
        return;
    lower_destructured_source(lower, pattern, source);
    if (!is_used)
        emit(lower, OP_Pop);
    else if (by_reference)
        emit_path(lower, OP_Get, bare_path(lower, STACK_OPERAND));
}

/* Assignments */

Operand lower_assignment(Lowering *lower, Ast *node, bool is_used)
{
    Ast *target = node->binary.left;

    if (target->kind == AST_ARRAY) {
        lower_destructuring(lower, target, node->binary.right, is_used);
        return STACK_OPERAND;
    }
    check_assignable(lower, target);
    Path *path = lower_plain_path(lower, target, PATH_WRITE);
    Operand value = lower_assigned_value(lower, target, node->binary.right);
    if (target->kind != AST_STATIC_PROPERTY)
        move_to_line(lower, target->line);
    relocate(lower, node);
    emit_set(lower, path, value, is_used);
    return STACK_OPERAND;
}

Operand lower_reference_assignment(Lowering *lower, Ast *node)
{
    Ast *target = node->binary.left, *source = node->binary.right;

    check_assignable(lower, target);
    if (is_short_circuited(source))
        refuse(lower, "Cannot take reference of a nullsafe chain");
    if (is_variable_named(source, SLICE("GLOBALS")))
        refuse(lower, "Cannot acquire reference to $GLOBALS");
    Path *path = lower_plain_path(lower, target, PATH_WRITE);
    Operand reference = lower_reference(lower, source);
    if (is_operator_call(lower, source))
        refuse(lower, "Cannot use result of built-in function in write context");
    relocate(lower, node);
    emit_path(lower, OP_Bind, path)->imm[1].operand = reference;
    return STACK_OPERAND;
}

typedef struct StackOperands {
    Arena *arena;
    VEC(Operand *) places;
} StackOperands;

static void note_stack_operand(void *context, Operand *operand, UNUSED ImmediateKind role)
{
    StackOperands *found = context;

    if (is_on_stack(*operand))
        VEC_PUSH(found->arena, found->places, operand);
}

/* As hold_temporaries, but the first is a call's result, which stays a reference if it is one. */
static void hold_reference_and_keys(Lowering *lower, uint32_t *held, uint32_t count)
{
    for (uint32_t i = count; --i > 0;) {
        held[i] = take_temporary(lower);
        emit_indexed(lower, OP_SetLocal, held[i], STACK_OPERAND);
    }
    held[0] = take_temporary(lower);
    emit_path(lower, OP_Box, bare_path(lower, STACK_OPERAND));
    emit_bind(lower, bare_path(lower, local_operand(held[0])));
    guard_temporaries(lower, held, count);
}

/* The parts of the path are evaluated once, and it is followed twice. */
static Operand lower_coalescing_assignment(Lowering *lower, Ast *node)
{
    Ast *target = node->binary.left;
    StackOperands found = {.arena = lower->file->scratch};
    uint32_t end = builder_label(&lower->code);

    check_assignable(lower, target);
    Path *path = lower_plain_path(lower, target, PATH_TWICE);
    instruction_visit_operands(&(Instruction){.op = OP_Get, .imm[0].path = path}, note_stack_operand, &found);
    uint32_t count = found.places.count, *held = ARENA_ARRAY(lower->file->scratch, uint32_t, count);
    if (count && starts_at_call_element(target))
        hold_reference_and_keys(lower, held, count);
    else
        hold_temporaries(lower, held, count);
    for (uint32_t i = 0; i < count; i++)
        *found.places.items[i] = local_operand(held[i]);

    emit_path(lower, OP_GetQuiet, arena_copy(lower->arena, path, sizeof(Path) + path->count * sizeof(Access)));
    emit_index(lower, OP_JumpUnlessNull, end);
    emit(lower, OP_Pop);
    Operand value = lower_assigned_value(lower, target, node->binary.right);
    relocate(lower, node);
    emit_set(lower, path, value, true);
    builder_start(&lower->code, end);
    release_temporaries(lower, held, count);
    return STACK_OPERAND;
}

/* PHP lets `$this += 1` and `$this++` get as far as the operator, which refuses an object. */
static Path *lower_updated_path(Lowering *lower, Ast *target)
{
    check_writable(lower, target);
    return is_this(target) ? bare_path(lower, lower_reference(lower, target))
                           : lower_plain_path(lower, target, PATH_WRITE);
}

Operand lower_compound_assignment(Lowering *lower, Ast *node)
{
    Ast *target = node->binary.left;

    if (node->binary.op == BINARY_COALESCE)
        return lower_coalescing_assignment(lower, node);
    Path *path = lower_updated_path(lower, target);
    Operand value = lower_assigned_value(lower, target, node->binary.right);
    if (target->kind == AST_INDEX || target->kind == AST_PROPERTY)
        move_to_line(lower, target->line);
    relocate(lower, node);
    Instruction *update = emit_path(lower, OP_SetOp, path);
    update->imm[1].index = binary_operator(node->binary.op);
    update->imm[2].operand = value;
    return STACK_OPERAND;
}

Operand lower_increment(Lowering *lower, Ast *target, IncDec kind)
{
    emit_path(lower, OP_IncDec, lower_updated_path(lower, target))->imm[1].index = kind;
    return STACK_OPERAND;
}

void lower_unset(Lowering *lower, Ast *node)
{
    locate(lower, node);
    check_writable(lower, node);
    if (is_this(node))
        refuse(lower, "Cannot unset $this");
    if (node->kind == AST_INDEX && !node->index.offset)
        refuse(lower, "Cannot use [] for unsetting");
    if (is_local(node))
        emit_index(lower, OP_UnsetLocal, local_of(lower, node, PATH_UNSET));
    else
        emit_path(lower, OP_Unset, lower_plain_path(lower, node, PATH_UNSET));
}
