/* frontend/php/lower_operator.c: binary operators, conditions and the joining of strings.
 *
 * Chains that lean to the left may have any length, so they are followed with loops.
 */
#include "frontend/php/lowering.h"

enum {
    JOIN_LIMIT = 128 /* operands of one Join, which bounds the depth of the stack */
};

typedef VEC(Ast *) AstStack;

static bool is_logical(const Ast *node)
{
    return node->kind == AST_BINARY && (node->binary.op == BINARY_AND || node->binary.op == BINARY_OR);
}

static bool is_folded(Lowering *lower, Ast *node)
{
    Value value;

    return fold(lower, node, &value);
}

/* Conditions */

static void branch_on_isset(Lowering *lower, const Ast *node, bool when, uint32_t label)
{
    uint32_t missing = when ? builder_label(&lower->code) : label;

    for (uint32_t i = 0; i < node->list.count; i++) {
        bool is_last = i + 1 == node->list.count;
        emit_branch(lower, lower_presence(lower, node->list.items[i], OP_Isset), is_last && when,
                    is_last ? label : missing);
    }
    if (when)
        builder_start(&lower->code, missing);
}

/* The right side of && or ||, which is lowered after the left. */
typedef struct PendingTest {
    Ast *node;
    bool when;
    uint32_t label, skip;
} PendingTest;

static void branch_on_logical(Lowering *lower, Ast *node, bool when, uint32_t label)
{
    VEC(PendingTest) pending = {0};

    do {
        bool decides = node->binary.op == BINARY_OR;
        uint32_t skip = decides == when ? NO_INDEX : builder_label(&lower->code);
        VEC_PUSH(lower->file->scratch, pending, (PendingTest){node->binary.right, when, label, skip});
        when = decides;
        label = skip == NO_INDEX ? label : skip;
        node = node->binary.left;
    } while (is_logical(node) && !is_folded(lower, node));

    lower_branch(lower, node, when, label);
    while (pending.count) {
        PendingTest test = VEC_POP(pending);
        lower_branch(lower, test.node, test.when, test.label);
        if (test.skip != NO_INDEX)
            builder_start(&lower->code, test.skip);
    }
}

static void check_nested_ternary(Lowering *lower, const Ast *node)
{
    const Ast *inner = node->ternary.condition;

    if (inner->kind != AST_TERNARY || (inner->flags & AST_PARENTHESIZED))
        return;
    if (inner->ternary.then && node->ternary.then) {
        refuse(lower, "Unparenthesized `a ? b : c ? d : e` is not supported. "
                      "Use either `(a ? b : c) ? d : e` or `a ? b : (c ? d : e)`");
    } else if (inner->ternary.then) {
        refuse(lower, "Unparenthesized `a ? b : c ?: d` is not supported. "
                      "Use either `(a ? b : c) ?: d` or `a ? b : (c ?: d)`");
    } else if (node->ternary.then) {
        refuse(lower, "Unparenthesized `a ?: b ? c : d` is not supported. "
                      "Use either `(a ?: b) ? c : d` or `a ?: (b ? c : d)`");
    }
}

static void branch_on_ternary(Lowering *lower, Ast *node, bool when, uint32_t label)
{
    uint32_t otherwise = builder_label(&lower->code), end = builder_label(&lower->code);

    check_nested_ternary(lower, node);
    lower_branch(lower, node->ternary.condition, false, otherwise);
    lower_branch(lower, node->ternary.then, when, label);
    builder_jump(&lower->code, end);
    builder_start(&lower->code, otherwise);
    lower_branch(lower, node->ternary.otherwise, when, label);
    builder_start(&lower->code, end);
}

void lower_branch(Lowering *lower, Ast *node, bool when, uint32_t label)
{
    Value value;

    locate(lower, node);
    /* Testing NAN warns. */
    if (fold(lower, node, &value) && !value_is(value, MAY_BE_DOUBLE)) {
        if (value_to_bool_quietly(value) == when)
            builder_jump(&lower->code, label);
    } else if (node->kind == AST_UNARY && node->unary.op == UNARY_NOT) {
        lower_branch(lower, node->unary.operand, !when, label);
    } else if (is_logical(node)) {
        branch_on_logical(lower, node, when, label);
    } else if (node->kind == AST_ISSET) {
        branch_on_isset(lower, node, when, label);
    } else if (node->kind == AST_TERNARY && node->ternary.then) {
        branch_on_ternary(lower, node, when, label);
    } else {
        emit_branch(lower, lower_operand(lower, node), when, label);
    }
}

Operand lower_truth(Lowering *lower, Ast *node)
{
    uint32_t is_false = builder_label(&lower->code), end = builder_label(&lower->code);

    lower_branch(lower, node, false, is_false);
    emit_push(lower, literal(lower, VALUE_TRUE));
    builder_jump(&lower->code, end);
    builder_start(&lower->code, is_false);
    emit_push(lower, literal(lower, VALUE_FALSE));
    builder_start(&lower->code, end);
    return STACK_OPERAND;
}

Operand lower_ternary(Lowering *lower, Ast *node)
{
    uint32_t end = builder_label(&lower->code);

    check_nested_ternary(lower, node);
    if (node->ternary.then) {
        uint32_t otherwise = builder_label(&lower->code);
        lower_branch(lower, node->ternary.condition, false, otherwise);
        lower_push(lower, node->ternary.then);
        builder_jump(&lower->code, end);
        builder_start(&lower->code, otherwise);
    } else {
        lower_push(lower, node->ternary.condition);
        emit(lower, OP_Dup);
        emit_branch(lower, STACK_OPERAND, true, end);
        emit(lower, OP_Pop);
    }
    lower_push(lower, node->ternary.otherwise);
    builder_start(&lower->code, end);
    return STACK_OPERAND;
}

/* Strings */

static void warn_about_dollar_brace(Lowering *lower, const Ast *term)
{
    if (!(term->flags & AST_DOLLAR_BRACE))
        return;
    if (term->kind == AST_DYNAMIC_VARIABLE)
        warn(lower, E_DEPRECATED, "Using ${expr} (variable variables) in strings is deprecated, use {${expr}} instead");
    else
        warn(lower, E_DEPRECATED, "Using ${var} in strings is deprecated, use {$var} instead");
}

/* The first term whose conversion may wait for the Join: nothing after it runs code or is on another line. */
static uint32_t first_late_term(Lowering *lower, Ast **terms, uint32_t count, uint32_t *line)
{
    *line = 0;
    for (uint32_t i = count; i-- > 0;) {
        if (terms[i]->kind == AST_STRING || is_folded(lower, terms[i]))
            continue;
        if (*line && terms[i]->range.end_line != *line)
            return i + 1;
        if (!is_immediate(lower, terms[i]))
            return i;
        *line = terms[i]->line;
    }
    return 0;
}

static Operand convert_term(Lowering *lower, const Ast *term, Operand operand)
{
    bool is_string =
        operand_is_literal(operand, MAY_BE_STRING | MAY_BE_INT) ||
        (term && (term->kind == AST_INTERPOLATION || (term->kind == AST_CAST && term->cast.type == AST_CAST_STRING)));

    return is_string ? operand : emit_indexed(lower, OP_Cast, CAST_STRING, operand);
}

static Operand emit_join(Lowering *lower, const Operand *operands, uint32_t count)
{
    if (count == 2)
        return emit_binary(lower, OP_Concat, operands[0], operands[1]);
    return emit_list(lower, OP_Join, operands, count);
}

/* Concatenates `first`, if that is not NULL, and the terms. Each is converted before the next is evaluated. */
static Operand join_terms(Lowering *lower, const Operand *first, Ast **terms, uint32_t count)
{
    Operand *operands = scratch_operands(lower, MIN(count + 1, JOIN_LIMIT));
    uint32_t used = 0, line, late = first_late_term(lower, terms, count, &line);

    if (first)
        operands[used++] = *first;
    for (uint32_t i = 0; i < count; i++) {
        if (used == JOIN_LIMIT) {
            operands[0] = emit_join(lower, operands, used);
            used = 1;
        }
        warn_about_dollar_brace(lower, terms[i]);
        Operand operand = lower_operand(lower, terms[i]);
        operands[used++] = i < late ? convert_term(lower, terms[i], operand) : operand;
    }
    if (line)
        move_to_line(lower, line);
    return emit_join(lower, operands, used);
}

Operand lower_interpolation(Lowering *lower, Ast *node)
{
    Ast **terms = node->list.items;

    if (node->list.count > 2)
        return join_terms(lower, NULL, terms, node->list.count);
    warn_about_dollar_brace(lower, terms[0]);
    Operand first = lower_operand(lower, terms[0]);
    if (node->list.count == 1)
        return emit_indexed(lower, OP_Cast, CAST_STRING, first);
    warn_about_dollar_brace(lower, terms[1]);
    return emit_binary(lower, OP_Concat, first, lower_operand(lower, terms[1]));
}

/* A constant array on the right is converted before the left side. */
static Operand concatenate_pair(Lowering *lower, Operand left, Ast *term)
{
    Operand right = lower_operand(lower, term);

    if (operand_is_literal(right, MAY_BE_ARRAY) && !lower->is_in_constant)
        right = convert_term(lower, NULL, right);
    return emit_binary(lower, OP_Concat, left, right);
}

/* Applies the run of concatenations at the top of `chain`. Unlike the later ones, the first term is converted only
 * after the second has been evaluated. */
static Operand lower_concatenations(Lowering *lower, Operand left, AstStack *chain)
{
    uint32_t count = 0, line;

    while (count < chain->count && chain->items[chain->count - 1 - count]->binary.op == BINARY_CONCAT)
        count++;
    Ast **terms = ARENA_ARRAY(lower->file->scratch, Ast *, count);
    for (uint32_t i = 0; i < count; i++)
        terms[i] = VEC_POP(*chain)->binary.right;

    if (count == 1)
        return concatenate_pair(lower, left, terms[0]);
    if (operand_is_literal(left, MAY_BE_STRING | MAY_BE_INT))
        return join_terms(lower, &left, terms, count);
    if (first_late_term(lower, terms, count, &line) == 0 && terms[0]->line == terms[count - 1]->range.end_line)
        return join_terms(lower, &left, terms, count);
    if (is_immediate(lower, terms[0])) {
        locate(lower, terms[0]);
        left = convert_term(lower, NULL, left);
        return join_terms(lower, &left, terms, count);
    }
    left = concatenate_pair(lower, left, terms[0]);
    return join_terms(lower, &left, terms + 1, count - 1);
}

/* Other operators */

static Operand lower_coalesce(Lowering *lower, Operand left, Ast *right)
{
    uint32_t end = builder_label(&lower->code);

    emit_push(lower, left);
    emit_index(lower, OP_JumpUnlessNull, end);
    emit(lower, OP_Pop);
    lower_push(lower, right);
    builder_start(&lower->code, end);
    return STACK_OPERAND;
}

/* PHP puts the operand of higher rank first for these, which shows in messages such as "array * int". */
static bool is_swappable_arithmetic(Opcode op)
{
    return op == OP_Multiply || op == OP_BitAnd || op == OP_BitOr || op == OP_BitXor;
}

static bool is_swappable(Opcode op)
{
    return is_swappable_arithmetic(op) || op == OP_Same || op == OP_NotSame || op == OP_Equal || op == OP_NotEqual;
}

/* Of an expression that is folded here. PHP leaves conditionals and casts for run time, and all that is built on them.
 */
static bool php_folds(const Ast *node)
{
    for (; node->kind == AST_BINARY; node = node->binary.left) {
        if (!php_folds(node->binary.right))
            return false;
    }
    if (node->kind == AST_UNARY)
        return php_folds(node->unary.operand);
    return node->kind != AST_TERNARY && node->kind != AST_CAST;
}

static int operand_rank(Operand operand, const Ast *node)
{
    if (operand_kind(operand) == OPERAND_LITERAL)
        return !php_folds(node);
    return operand_kind(operand) == OPERAND_LOCAL && node->kind != AST_TERNARY ? 2 : 1;
}

/* The same for two operands on the stack. That takes temporaries, so it is done only where an error is certain. */
static Operand apply_swapped(Lowering *lower, Opcode op)
{
    uint32_t held[2];

    hold_temporaries(lower, held, 2);
    emit_binary(lower, op, local_operand(held[1]), local_operand(held[0]));
    release_temporaries(lower, held, 2);
    return STACK_OPERAND;
}

static Operand apply_binary(Lowering *lower, Ast *node, Operand left)
{
    if (node->binary.op == BINARY_COALESCE)
        return lower_coalesce(lower, left, node->binary.right);
    if (node->binary.op == BINARY_PIPE)
        return lower_pipe(lower, node, left, 0);

    Operand right = lower_operand(lower, node->binary.right);
    relocate(lower, node);
    Opcode op = op_for_operator(binary_operator(node->binary.op));
    if (is_swappable_arithmetic(op) && node->binary.right->kind == AST_NEW && is_on_stack(left) &&
        !gives_writable_result(node->binary.left) && !lower->is_in_constant)
        return apply_swapped(lower, op);
    bool swaps = is_swappable(op) && !(is_on_stack(left) && is_on_stack(right)) &&
                 operand_rank(left, node->binary.left) < operand_rank(right, node->binary.right);
    return emit_binary(lower, op, swaps ? right : left, swaps ? left : right);
}

static bool continues_chain(Lowering *lower, Ast *node)
{
    return node->kind == AST_BINARY && !is_logical(node) && !is_folded(lower, node);
}

Operand lower_binary(Lowering *lower, Ast *node)
{
    AstStack chain = {0};

    if (is_logical(node))
        return lower_truth(lower, node);
    do {
        VEC_PUSH(lower->file->scratch, chain, node);
        node = node->binary.left;
    } while (continues_chain(lower, node));

    bool is_quiet = VEC_LAST(chain)->binary.op == BINARY_COALESCE;
    Operand left = is_quiet ? lower_chain(lower, node, PATH_QUIET) : lower_operand(lower, node);
    while (chain.count) {
        if (VEC_LAST(chain)->binary.op == BINARY_CONCAT)
            left = lower_concatenations(lower, left, &chain);
        else
            left = apply_binary(lower, VEC_POP(chain), left);
    }
    return left;
}
