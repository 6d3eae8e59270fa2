/* frontend/php/parse_expression.c: operators, by precedence climbing, and the expressions that start with a keyword.
 *
 * PHP departs from plain precedence in two ways. An assignment binds to the variable on its left whatever stands
 * before that, so "!$a = 1" assigns. A prefix operator may follow a tighter one, so "1 + print 2 + 3" prints 5.
 */
#include "frontend/php/parser_internal.h"

typedef enum Precedence {
    BINDS_NOTHING,
    BINDS_LOW_OR,
    BINDS_LOW_XOR,
    BINDS_LOW_AND,
    BINDS_ASSIGNMENT,
    BINDS_TERNARY,
    BINDS_COALESCE,
    BINDS_OR,
    BINDS_AND,
    BINDS_BIT_OR,
    BINDS_BIT_XOR,
    BINDS_BIT_AND,
    BINDS_EQUALITY,
    BINDS_ORDER,
    BINDS_PIPE,
    BINDS_CONCAT,
    BINDS_SHIFT,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_NOT,
    BINDS_INSTANCEOF,
    BINDS_PREFIX,
    BINDS_POWER,
    BINDS_CLONE,
} Precedence;

typedef struct Infix {
    uint8_t precedence; /* BINDS_NOTHING for a compound assignment, which parse_assignment takes */
    uint8_t op;
    bool assigns;
} Infix;

static const Infix infixes[TOKEN_KIND_LIMIT] = {
    [T_LOGICAL_OR] = {BINDS_LOW_OR, BINARY_OR, false},
    [T_LOGICAL_XOR] = {BINDS_LOW_XOR, BINARY_XOR, false},
    [T_LOGICAL_AND] = {BINDS_LOW_AND, BINARY_AND, false},
    ['?'] = {BINDS_TERNARY, 0, false},
    [T_COALESCE] = {BINDS_COALESCE, BINARY_COALESCE, false},
    [T_BOOLEAN_OR] = {BINDS_OR, BINARY_OR, false},
    [T_BOOLEAN_AND] = {BINDS_AND, BINARY_AND, false},
    ['|'] = {BINDS_BIT_OR, BINARY_BIT_OR, false},
    ['^'] = {BINDS_BIT_XOR, BINARY_BIT_XOR, false},
    [T_AMPERSAND_FOLLOWED_BY_VAR_OR_VARARG] = {BINDS_BIT_AND, BINARY_BIT_AND, false},
    [T_AMPERSAND_NOT_FOLLOWED_BY_VAR_OR_VARARG] = {BINDS_BIT_AND, BINARY_BIT_AND, false},
    [T_IS_EQUAL] = {BINDS_EQUALITY, BINARY_EQUAL, false},
    [T_IS_NOT_EQUAL] = {BINDS_EQUALITY, BINARY_NOT_EQUAL, false},
    [T_IS_IDENTICAL] = {BINDS_EQUALITY, BINARY_IDENTICAL, false},
    [T_IS_NOT_IDENTICAL] = {BINDS_EQUALITY, BINARY_NOT_IDENTICAL, false},
    [T_SPACESHIP] = {BINDS_EQUALITY, BINARY_SPACESHIP, false},
    ['<'] = {BINDS_ORDER, BINARY_LESS, false},
    [T_IS_SMALLER_OR_EQUAL] = {BINDS_ORDER, BINARY_LESS_EQUAL, false},
    ['>'] = {BINDS_ORDER, BINARY_GREATER, false},
    [T_IS_GREATER_OR_EQUAL] = {BINDS_ORDER, BINARY_GREATER_EQUAL, false},
    [T_PIPE] = {BINDS_PIPE, BINARY_PIPE, false},
    ['.'] = {BINDS_CONCAT, BINARY_CONCAT, false},
    [T_SL] = {BINDS_SHIFT, BINARY_SHIFT_LEFT, false},
    [T_SR] = {BINDS_SHIFT, BINARY_SHIFT_RIGHT, false},
    ['+'] = {BINDS_SUM, BINARY_ADD, false},
    ['-'] = {BINDS_SUM, BINARY_SUBTRACT, false},
    ['*'] = {BINDS_PRODUCT, BINARY_MULTIPLY, false},
    ['/'] = {BINDS_PRODUCT, BINARY_DIVIDE, false},
    ['%'] = {BINDS_PRODUCT, BINARY_MODULO, false},
    [T_INSTANCEOF] = {BINDS_INSTANCEOF, 0, false},
    [T_POW] = {BINDS_POWER, BINARY_POWER, false},
    [T_PLUS_EQUAL] = {BINDS_NOTHING, BINARY_ADD, true},
    [T_MINUS_EQUAL] = {BINDS_NOTHING, BINARY_SUBTRACT, true},
    [T_MUL_EQUAL] = {BINDS_NOTHING, BINARY_MULTIPLY, true},
    [T_DIV_EQUAL] = {BINDS_NOTHING, BINARY_DIVIDE, true},
    [T_MOD_EQUAL] = {BINDS_NOTHING, BINARY_MODULO, true},
    [T_POW_EQUAL] = {BINDS_NOTHING, BINARY_POWER, true},
    [T_CONCAT_EQUAL] = {BINDS_NOTHING, BINARY_CONCAT, true},
    [T_AND_EQUAL] = {BINDS_NOTHING, BINARY_BIT_AND, true},
    [T_OR_EQUAL] = {BINDS_NOTHING, BINARY_BIT_OR, true},
    [T_XOR_EQUAL] = {BINDS_NOTHING, BINARY_BIT_XOR, true},
    [T_SL_EQUAL] = {BINDS_NOTHING, BINARY_SHIFT_LEFT, true},
    [T_SR_EQUAL] = {BINDS_NOTHING, BINARY_SHIFT_RIGHT, true},
    [T_COALESCE_EQUAL] = {BINDS_NOTHING, BINARY_COALESCE, true},
};

/* Parses an expression whose infix operators all bind more tightly than `floor`. */
static Ast *parse_above(Parser *parser, Precedence floor);

bool token_starts_expression(TokenKind kind)
{
    switch (kind) {
    case T_LNUMBER:
    case T_DNUMBER:
    case T_START_HEREDOC:
    case '`':
    case '+':
    case '-':
    case '!':
    case '~':
    case '@':
    case T_INC:
    case T_DEC:
    case T_INT_CAST ... T_UNSET_CAST:
    case T_INCLUDE ... T_REQUIRE_ONCE:
    case T_PRINT:
    case T_YIELD:
    case T_YIELD_FROM:
    case T_THROW:
    case T_CLONE:
    case T_EXIT:
    case T_ISSET:
    case T_EMPTY:
    case T_LIST:
    case T_MATCH:
    case T_FUNCTION:
    case T_FN:
    case T_ATTRIBUTE: return true;
    default: return token_starts_chain(kind);
    }
}

static Ast *parse_assignment(Parser *parser, Ast *target)
{
    Infix infix = infixes[parser->token.kind];
    Ast *node = wrap_node(parser, infix.assigns ? AST_COMPOUND_ASSIGN : AST_ASSIGN, AST_SIZE(binary), target);

    parser_advance(parser);
    node->binary.op = infix.op;
    node->binary.left = target;
    if (!infix.assigns && target->kind != AST_ARRAY && accept_ampersand(parser)) {
        node->kind = AST_ASSIGN_REFERENCE;
        node->binary.right = parse_variable(parser);
    } else {
        node->binary.right = parse_above(parser, BINDS_ASSIGNMENT);
    }
    return end_node(parser, node);
}

/* Takes the assignment, "++" or "--" that may follow a chain. */
static Ast *parse_mutation(Parser *parser, Ast *chain)
{
    TokenKind kind = parser->token.kind;

    if (kind == '=' && chain->kind == AST_ARRAY && chain->array.syntax != AST_ARRAY_LONG && !chain->flags)
        return parse_assignment(parser, chain);
    if (kind == '=' || infixes[kind].assigns)
        return ast_is_variable(chain) ? parse_assignment(parser, chain) : chain;
    if ((kind != T_INC && kind != T_DEC) || !ast_is_variable(chain))
        return chain;

    Ast *node = wrap_node(parser, AST_UNARY, AST_SIZE(unary), chain);
    parser_advance(parser);
    node->unary.op = kind == T_INC ? UNARY_POST_INCREMENT : UNARY_POST_DECREMENT;
    node->unary.operand = chain;
    return end_node(parser, node);
}

static Ast *parse_unary(Parser *parser, AstUnaryOperator op)
{
    Ast *node = begin_node(parser, AST_UNARY, AST_SIZE(unary));

    parser_advance(parser);
    node->unary.op = op;
    if (op == UNARY_PRE_INCREMENT || op == UNARY_PRE_DECREMENT)
        node->unary.operand = parse_variable(parser);
    else
        node->unary.operand = parse_above(parser, op == UNARY_NOT ? BINDS_NOT : BINDS_PREFIX);
    return end_node_at(parser, node, node->unary.operand);
}

static void check_cast_spelling(Parser *parser)
{
    const Token *token = &parser->token;
    const char *canonical = token_info(token->kind)->spelling;
    const char *word = token->text.data + strspn(token->text.data, "( \t");
    Slice written = {word, strcspn(word, " \t)")};

    if (slice_equal_folded(written, (Slice){canonical + 1, strlen(canonical) - 2}))
        return;
    if (slice_equal_folded(written, SLICE("real"))) {
        parser_fail(parser, token->range, "The (real) cast has been removed, use (float) instead");
        return;
    }
    char *lower = arena_text(parser->arena, written);
    for (char *at = lower; *at; at++)
        *at = ascii_lower(*at);
    char *message =
        arena_format(parser->arena, "Non-canonical cast (%s) is deprecated, use the %s cast instead", lower, canonical);
    parser_warn(parser, (SourceWarning){NULL, SOURCE_DEPRECATED, message, token->range});
}

static Ast *parse_cast(Parser *parser, AstCastType type)
{
    Ast *node = begin_node(parser, AST_CAST, AST_SIZE(cast));

    check_cast_spelling(parser);
    parser_advance(parser);
    node->cast.type = type;
    node->cast.operand = parse_above(parser, type == AST_CAST_VOID ? BINDS_NOTHING : BINDS_PREFIX);
    return end_node_at(parser, node, node->cast.operand);
}

static Ast *parse_keyword_operator(Parser *parser, AstKind kind, Precedence precedence)
{
    Ast *node = begin_node(parser, kind, AST_SIZE(operand));

    parser_advance(parser);
    node->operand = kind == AST_EMPTY ? parse_condition(parser) : parse_above(parser, precedence);
    return end_node_at(parser, node, node->operand);
}

static Ast *parse_include(Parser *parser, AstIncludeType type)
{
    Ast *node = begin_node(parser, AST_INCLUDE, AST_SIZE(include));

    parser_advance(parser);
    node->include.type = type;
    node->include.operand = type == AST_INCLUDE_EVAL ? parse_condition(parser) : parse_expression(parser);
    return end_node_at(parser, node, node->include.operand);
}

static Ast *parse_yield(Parser *parser)
{
    parser->saw_yield = true;
    if (at_token(parser, T_YIELD_FROM))
        return parse_keyword_operator(parser, AST_YIELD_FROM, BINDS_ASSIGNMENT);

    Ast *node = begin_node(parser, AST_YIELD, AST_SIZE(yield));
    parser_advance(parser);
    if (token_starts_expression(parser->token.kind)) {
        node->yield.value = parse_above(parser, BINDS_ASSIGNMENT);
        if (accept_token(parser, T_DOUBLE_ARROW)) {
            node->yield.key = node->yield.value;
            node->yield.value = parse_above(parser, BINDS_ASSIGNMENT);
        }
    }
    return end_node_at(parser, node, node->yield.value);
}

/* Starts a call of the global function that the current keyword stands for. */
static Ast *begin_keyword_call(Parser *parser)
{
    Ast *node = begin_node(parser, AST_CALL, AST_SIZE(call));
    Ast *name = begin_node(parser, AST_NAME, AST_SIZE(name));

    name->name.text = slice_of(token_info(parser->token.kind)->spelling);
    name->name.form = NAME_FULLY_QUALIFIED;
    node->call.callee = name;
    parser_advance(parser);
    return node;
}

static Ast *parse_exit(Parser *parser)
{
    Ast *node = begin_keyword_call(parser);

    if (at_token(parser, '('))
        parse_arguments(parser, node);
    return end_node_at(parser, node, NULL);
}

/* In "clone ($a)->b" the parentheses turn out to be the start of the operand and not a list of arguments. */
static Ast *parse_clone(Parser *parser)
{
    if (parser_peek(parser) != '(')
        return parse_keyword_operator(parser, AST_CLONE, BINDS_CLONE);

    Ast *node = begin_keyword_call(parser);
    if (parse_arguments(parser, node) || node->call.arguments.count != 1)
        return end_node_at(parser, node, NULL);
    Ast *operand = node->call.arguments.items[0];
    if (operand->kind == AST_SPREAD || operand->kind == AST_NAMED_ARGUMENT)
        return end_node_at(parser, node, NULL);
    operand->flags |= AST_PARENTHESIZED;
    node->kind = AST_CLONE;
    node->operand = parse_mutation(parser, parse_postfix(parser, operand));
    return end_node_at(parser, node, node->operand);
}

static Ast *parse_isset(Parser *parser)
{
    Ast *node = begin_node(parser, AST_ISSET, AST_SIZE(list));

    parser_advance(parser);
    expect_token(parser, '(');
    node->list = parse_open_list(parser, parse_expression, token_starts_expression);
    expect_token(parser, ')');
    return end_node_at(parser, node, first_of(node->list));
}

static bool starts_match_arm(TokenKind kind)
{
    return kind == T_DEFAULT || token_starts_expression(kind);
}

static Ast *parse_match_arm(Parser *parser)
{
    Ast *node = begin_node(parser, AST_MATCH_ARM, AST_SIZE(match_arm));

    if (accept_token(parser, T_DEFAULT))
        accept_token(parser, ',');
    else
        node->match_arm.conditions = parse_open_list(parser, parse_expression, token_starts_expression);
    expect_token(parser, T_DOUBLE_ARROW);
    node->match_arm.result = parse_expression(parser);
    const Ast *condition = first_of(node->match_arm.conditions);
    return end_node_at(parser, node, condition ? condition : node->match_arm.result);
}

static Ast *parse_match(Parser *parser)
{
    Ast *node = begin_node(parser, AST_MATCH, AST_SIZE(selection));

    parser_advance(parser);
    node->selection.subject = parse_condition(parser);
    expect_token(parser, '{');
    if (starts_match_arm(parser->token.kind))
        node->selection.arms = parse_open_list(parser, parse_match_arm, starts_match_arm);
    expect_token(parser, '}');
    return end_node_at(parser, node, node->selection.subject);
}

static Ast *parse_shell(Parser *parser)
{
    Ast *node = begin_node(parser, AST_SHELL, AST_SIZE(operand));

    node->operand = parse_interpolated_string(parser);
    return end_node(parser, node);
}

static Ast *parse_list_assignment(Parser *parser)
{
    Ast *pattern = parse_array(parser);

    if (!at_token(parser, '='))
        parser_missing(parser, '=');
    return parse_assignment(parser, pattern);
}

static Ast *parse_operand(Parser *parser)
{
    switch (parser->token.kind) {
    case T_LNUMBER:
    case T_DNUMBER: return parse_number(parser);
    case T_START_HEREDOC: return parse_interpolated_string(parser);
    case '`': return parse_shell(parser);
    case '+': return parse_unary(parser, UNARY_PLUS);
    case '-': return parse_unary(parser, UNARY_MINUS);
    case '!': return parse_unary(parser, UNARY_NOT);
    case '~': return parse_unary(parser, UNARY_BIT_NOT);
    case '@': return parse_unary(parser, UNARY_SILENCE);
    case T_INC: return parse_unary(parser, UNARY_PRE_INCREMENT);
    case T_DEC: return parse_unary(parser, UNARY_PRE_DECREMENT);
    case T_INT_CAST: return parse_cast(parser, AST_CAST_INT);
    case T_DOUBLE_CAST: return parse_cast(parser, AST_CAST_FLOAT);
    case T_STRING_CAST: return parse_cast(parser, AST_CAST_STRING);
    case T_ARRAY_CAST: return parse_cast(parser, AST_CAST_ARRAY);
    case T_OBJECT_CAST: return parse_cast(parser, AST_CAST_OBJECT);
    case T_BOOL_CAST: return parse_cast(parser, AST_CAST_BOOL);
    case T_UNSET_CAST: return parse_cast(parser, AST_CAST_UNSET);
    case T_INCLUDE: return parse_include(parser, AST_INCLUDE_PLAIN);
    case T_INCLUDE_ONCE: return parse_include(parser, AST_INCLUDE_ONCE);
    case T_REQUIRE: return parse_include(parser, AST_REQUIRE_PLAIN);
    case T_REQUIRE_ONCE: return parse_include(parser, AST_REQUIRE_ONCE);
    case T_EVAL: return parse_include(parser, AST_INCLUDE_EVAL);
    case T_PRINT: return parse_keyword_operator(parser, AST_PRINT, BINDS_ASSIGNMENT);
    case T_THROW: return parse_keyword_operator(parser, AST_THROW, BINDS_NOTHING);
    case T_EMPTY: return parse_keyword_operator(parser, AST_EMPTY, BINDS_NOTHING);
    case T_YIELD:
    case T_YIELD_FROM: return parse_yield(parser);
    case T_CLONE: return parse_clone(parser);
    case T_EXIT: return parse_exit(parser);
    case T_ISSET: return parse_isset(parser);
    case T_MATCH: return parse_match(parser);
    case T_LIST: return parse_list_assignment(parser);
    case T_ATTRIBUTE:
    case T_FUNCTION:
    case T_FN: return parse_closure(parser, parse_attributes(parser));
    case T_STATIC:
        if (parser_peek(parser) == T_FUNCTION || parser_peek(parser) == T_FN)
            return parse_closure(parser, (AstList){0});
        FALLTHROUGH;
    default: return parse_mutation(parser, parse_chain(parser));
    }
}

static Ast *parse_ternary(Parser *parser, Ast *condition)
{
    Ast *node = wrap_node(parser, AST_TERNARY, AST_SIZE(ternary), condition);

    parser_advance(parser);
    node->ternary.condition = condition;
    if (!at_token(parser, ':'))
        node->ternary.then = parse_expression(parser);
    expect_among(parser, ':', NULL);
    node->ternary.otherwise = parse_above(parser, BINDS_TERNARY);
    return end_node(parser, node);
}

static Ast *parse_binary(Parser *parser, Ast *left, Infix infix)
{
    Precedence precedence = infix.precedence;
    bool is_instanceof = precedence == BINDS_INSTANCEOF;
    bool groups_right = precedence == BINDS_COALESCE || precedence == BINDS_POWER;
    Ast *node = wrap_node(parser, is_instanceof ? AST_INSTANCEOF : AST_BINARY, AST_SIZE(binary), left);

    parser_advance(parser);
    node->binary.op = infix.op;
    node->binary.left = left;
    node->binary.right = is_instanceof ? parse_class_reference(parser) : parse_above(parser, precedence - groups_right);
    if ((precedence == BINDS_EQUALITY || precedence == BINDS_ORDER) &&
        infixes[parser->token.kind].precedence == precedence)
        parser_unexpected(parser, NULL);
    return end_node(parser, node);
}

static inline Ast *parse_infixes(Parser *parser, Ast *left, Precedence floor)
{
    while (infixes[parser->token.kind].precedence > floor)
        left = at_token(parser, '?') ? parse_ternary(parser, left)
                                     : parse_binary(parser, left, infixes[parser->token.kind]);
    return left;
}

static Ast *parse_above(Parser *parser, Precedence floor)
{
    uint32_t outer_deepest = parser->deepest;

    enter_nesting(parser);
    parser->deepest = parser->depth;
    Ast *expression = parse_infixes(parser, parse_operand(parser), floor);
    parser->depth--;
    parser->deepest = MAX(parser->deepest, outer_deepest);
    return expression;
}

Ast *parse_expression(Parser *parser)
{
    return parse_above(parser, BINDS_NOTHING);
}

Ast *parse_optional_expression(Parser *parser)
{
    return token_starts_expression(parser->token.kind) ? parse_expression(parser) : NULL;
}

Ast *parse_expression_after(Parser *parser, Ast *first_operand)
{
    return parse_infixes(parser, parse_mutation(parser, first_operand), BINDS_NOTHING);
}

Ast *parse_discardable_expression(Parser *parser)
{
    return at_token(parser, T_VOID_CAST) ? parse_cast(parser, AST_CAST_VOID) : parse_expression(parser);
}

Ast *parse_condition(Parser *parser)
{
    expect_token(parser, '(');
    Ast *expression = parse_expression(parser);
    expect_among(parser, ')', NULL);
    return expression;
}
