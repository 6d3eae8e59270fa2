/* frontend/php/parse_operand.c: chains: a name, variable, array or other head, then any "[", "->", "::" and "(". */
#include "frontend/php/parser_internal.h"

Slice parse_identifier(Parser *parser)
{
    if (!is_identifier(parser->token.kind))
        parser_missing(parser, T_STRING);
    else if (parser->token.text.data[0] == '<')
        parser_fail(parser, parser->token.range, "Cannot use \"<?=\" as an identifier");
    return take_text(parser);
}

Slice parse_plain_identifier(Parser *parser)
{
    Slice text = parser->token.text;

    expect_token(parser, T_STRING);
    return text;
}

Slice parse_variable_name(Parser *parser)
{
    Slice text = parser->token.text;

    expect_token(parser, T_VARIABLE);
    return text.length ? slice_from(text, 1) : text;
}

Ast *parse_text_node(Parser *parser, AstKind kind, size_t skipped_bytes)
{
    Ast *node = begin_node(parser, kind, AST_SIZE(text));

    node->text = slice_from(take_text(parser), skipped_bytes);
    return node;
}

Ast *parse_class_name(Parser *parser)
{
    Ast *node = begin_node(parser, AST_NAME, AST_SIZE(name));
    Slice text = parser->token.text;

    switch (parser->token.kind) {
    case T_STRING: break;
    case T_NAME_QUALIFIED: node->name.form = NAME_QUALIFIED; break;
    case T_NAME_FULLY_QUALIFIED:
        node->name.form = NAME_FULLY_QUALIFIED;
        text = slice_from(text, 1);
        break;
    case T_NAME_RELATIVE:
        node->name.form = NAME_RELATIVE;
        text = slice_from(text, strlen("namespace\\"));
        break;
    case T_STATIC:
        node->flags = AST_KEYWORD;
        text = SLICE("static");
        break;
    default: parser_unexpected(parser, NULL);
    }
    node->name.text = text;
    parser_advance(parser);
    return node;
}

static Ast *parse_braced_expression(Parser *parser)
{
    parser_advance(parser);
    Ast *expression = parse_expression(parser);
    expect_among(parser, '}', NULL);
    return expression;
}

static bool at_simple_variable(const Parser *parser)
{
    return at_token(parser, T_VARIABLE) || at_token(parser, '$');
}

Ast *parse_simple_variable(Parser *parser)
{
    if (LIKELY(at_token(parser, T_VARIABLE)))
        return parse_text_node(parser, AST_VARIABLE, 1);

    Ast *node = begin_node(parser, AST_DYNAMIC_VARIABLE, AST_SIZE(operand));
    expect_among(parser, '$', "variable or \"$\"");
    enter_nesting(parser);
    if (at_token(parser, '{'))
        node->operand = parse_braced_expression(parser);
    else if (at_simple_variable(parser))
        node->operand = parse_simple_variable(parser);
    else
        parser_unexpected(parser, "variable or \"{\" or \"$\"");
    parser->depth--;
    return end_node_at(parser, node, node->operand);
}

static Ast *parse_spread(Parser *parser)
{
    Ast *node = begin_node(parser, AST_SPREAD, AST_SIZE(operand));

    parser_advance(parser);
    node->operand = parse_expression(parser);
    return end_node_at(parser, node, node->operand);
}

static Ast *parse_argument(Parser *parser)
{
    if (at_token(parser, T_ELLIPSIS))
        return parse_spread(parser);
    if (is_identifier(parser->token.kind) && !at_token(parser, T_STRING) && !at_token(parser, T_FUNCTION) &&
        !at_token(parser, T_FN)) {
        parser->label_line = parser->token.range.end_line;
        parser->label_column = parser->token.range.end_column;
    }
    if (!is_identifier(parser->token.kind) ||
        (token_starts_expression(parser->token.kind) && parser_peek(parser) != ':'))
        return parse_expression(parser);

    Ast *node = begin_node(parser, AST_NAMED_ARGUMENT, AST_SIZE(named_argument));
    node->named_argument.name = parse_identifier(parser);
    expect_token(parser, ':');
    node->named_argument.value = parse_expression(parser);
    return end_node(parser, node);
}

static bool starts_argument(TokenKind kind)
{
    return token_starts_expression(kind) || kind == T_ELLIPSIS || is_identifier(kind);
}

bool parse_arguments(Parser *parser, Ast *call)
{
    size_t start = begin_list(parser);
    bool ends_in_comma = false;

    expect_token(parser, '(');
    if (at_token(parser, T_ELLIPSIS) && parser_peek(parser) == ')') {
        call->flags |= AST_CALLABLE_SYNTAX;
        parser_advance(parser);
    } else if (!at_token(parser, ')')) {
        do {
            add_to_list(parser, parse_argument(parser));
            ends_in_comma = accept_token(parser, ',');
        } while (ends_in_comma && starts_argument(parser->token.kind));
    }
    expect_token(parser, ')');
    call->call.arguments = parser_end_list(parser, start);
    end_node(parser, call);
    return ends_in_comma;
}

/* Among array items "list(...)" may stand without an assignment. */
static Ast *parse_item_value(Parser *parser)
{
    if (!at_token(parser, T_LIST))
        return parse_expression(parser);
    enter_nesting(parser);
    Ast *pattern = parse_array(parser);
    if (at_token(parser, '='))
        pattern = parse_expression_after(parser, pattern);
    parser->depth--;
    return pattern;
}

static AstArrayItem parse_array_item(Parser *parser)
{
    AstArrayItem item = {0};

    if (at_token(parser, T_ELLIPSIS)) {
        item.value = parse_spread(parser);
        return item;
    }
    if (!is_ampersand(parser->token.kind)) {
        if (!token_starts_expression(parser->token.kind))
            return item;
        item.value = parse_item_value(parser);
        if (!accept_token(parser, T_DOUBLE_ARROW))
            return item;
        item.key = item.value;
    }
    item.by_reference = accept_ampersand(parser);
    item.value = item.by_reference ? parse_variable(parser) : parse_item_value(parser);
    return item;
}

Ast *parse_array(Parser *parser)
{
    Ast *node = begin_node(parser, AST_ARRAY, AST_SIZE(array));
    size_t start = begin_list(parser);

    if (!accept_token(parser, '[')) {
        node->array.syntax = at_token(parser, T_LIST) ? AST_ARRAY_LIST : AST_ARRAY_LONG;
        parser_advance(parser);
        expect_token(parser, '(');
    }
    do {
        AstArrayItem item = parse_array_item(parser);
        if (item.value || at_token(parser, ','))
            buffer_append_bytes(&parser->pending, &item, sizeof item);
    } while (accept_token(parser, ','));
    expect_token(parser, node->array.syntax == AST_ARRAY_SHORT ? ']' : ')');
    node->array.items = parser_end_items(parser, start, sizeof(AstArrayItem), &node->array.count);
    return end_node_at(parser, node, node->array.count ? node->array.items[0].value : NULL);
}

static Ast *parse_index(Parser *parser, Ast *base)
{
    Ast *node = wrap_node(parser, AST_INDEX, AST_SIZE(index), base);

    parser_advance(parser);
    node->index.base = base;
    node->index.offset = parse_optional_expression(parser);
    expect_token(parser, ']');
    return end_node(parser, node);
}

static Ast *parse_call(Parser *parser, AstKind kind, Ast *callee, Ast *method)
{
    Ast *node = wrap_node(parser, kind, AST_SIZE(call), callee);

    if (kind == AST_CALL && callee->kind != AST_NAME)
        node->line = parser->token.range.line;
    node->call.callee = callee;
    node->call.method = method;
    parse_arguments(parser, node);
    return node;
}

static Ast *make_member(Parser *parser, AstKind kind, Ast *base, Ast *name)
{
    Ast *node = wrap_node(parser, kind, AST_SIZE(member), base);

    node->member.base = base;
    node->member.name = name;
    return end_node(parser, node);
}

static Ast *parse_property_name(Parser *parser)
{
    if (at_token(parser, T_STRING))
        return parse_text_node(parser, AST_STRING, 0);
    if (at_token(parser, '{'))
        return parse_braced_expression(parser);
    if (!at_simple_variable(parser))
        parser_unexpected(parser, "identifier or variable or \"{\" or \"$\"");
    return parse_simple_variable(parser);
}

static Ast *parse_object_member(Parser *parser, Ast *base, bool allows_call)
{
    bool is_nullsafe = at_token(parser, T_NULLSAFE_OBJECT_OPERATOR);

    parser_advance(parser);
    Ast *name = parse_property_name(parser);
    Ast *node = allows_call && at_token(parser, '(') ? parse_call(parser, AST_METHOD_CALL, base, name)
                                                     : make_member(parser, AST_PROPERTY, base, name);
    if (is_nullsafe)
        node->flags |= AST_NULLSAFE;
    return node;
}

/* In A::$b the name is "b", and in A::$$b it is the value of $b. */
static Ast *make_static_property(Parser *parser, Ast *base, Ast *variable)
{
    if (variable->kind == AST_DYNAMIC_VARIABLE)
        return make_member(parser, AST_STATIC_PROPERTY, base, variable->operand);
    variable->kind = AST_STRING;
    return make_member(parser, AST_STATIC_PROPERTY, base, variable);
}

static Ast *parse_static_member(Parser *parser, Ast *base)
{
    parser_advance(parser);

    TokenKind first = parser->token.kind;
    Ast *name;
    if (at_simple_variable(parser)) {
        name = parse_simple_variable(parser);
    } else if (first == '{') {
        name = parse_braced_expression(parser);
    } else {
        if (!is_identifier(first))
            parser_unexpected(parser, NULL);
        name = begin_node(parser, AST_STRING, AST_SIZE(text));
        name->text = parse_identifier(parser);
    }
    if (at_token(parser, '('))
        return parse_call(parser, AST_STATIC_CALL, base, name);
    if (first == T_VARIABLE || first == '$')
        return make_static_property(parser, base, name);
    if (first != T_CLASS)
        return make_member(parser, AST_CLASS_CONSTANT, base, name);

    Ast *node = wrap_node(parser, AST_CLASS_NAME, AST_SIZE(operand), base);
    node->operand = base;
    return end_node(parser, node);
}

Ast *parse_postfix(Parser *parser, Ast *base)
{
    for (;;) {
        switch (parser->token.kind) {
        case '[': base = parse_index(parser, base); break;
        case '(': base = parse_call(parser, AST_CALL, base, NULL); break;
        case T_OBJECT_OPERATOR:
        case T_NULLSAFE_OBJECT_OPERATOR: base = parse_object_member(parser, base, true); break;
        case T_DOUBLE_COLON: base = parse_static_member(parser, base); break;
        default: return base;
        }
    }
}

static Ast *parse_parenthesized(Parser *parser)
{
    Ast *expression = parse_condition(parser);

    expression->flags |= AST_PARENTHESIZED;
    return expression;
}

/* What follows `new` and `instanceof`: a chain without calls and constants. */
Ast *parse_class_reference(Parser *parser)
{
    if (at_token(parser, '('))
        return parse_parenthesized(parser);

    Ast *node = at_simple_variable(parser) ? parse_simple_variable(parser) : parse_class_name(parser);
    if (node->kind == AST_NAME && !at_token(parser, T_DOUBLE_COLON))
        return node;
    for (;;) {
        if (accept_token(parser, T_DOUBLE_COLON))
            node = make_static_property(parser, node, parse_simple_variable(parser));
        else if (at_token(parser, '['))
            node = parse_index(parser, node);
        else if (at_token(parser, T_OBJECT_OPERATOR) || at_token(parser, T_NULLSAFE_OBJECT_OPERATOR))
            node = parse_object_member(parser, node, false);
        else
            return node;
    }
}

static Ast *parse_new(Parser *parser)
{
    Ast *node = begin_node(parser, AST_NEW, AST_SIZE(call));

    parser_advance(parser);
    bool is_anonymous = !is_class_name(parser->token.kind) && !at_simple_variable(parser) && !at_token(parser, '(');
    node->call.callee = is_anonymous ? parse_anonymous_class(parser, node) : parse_class_reference(parser);
    bool has_arguments = !is_anonymous && at_token(parser, '(');
    if (has_arguments)
        parse_arguments(parser, node);
    end_node_at(parser, node, node->call.callee);
    return is_anonymous || has_arguments ? parse_postfix(parser, node) : node;
}

static Ast *parse_named_chain(Parser *parser)
{
    Ast *name = parse_class_name(parser);

    if (at_token(parser, T_DOUBLE_COLON))
        return parse_postfix(parser, name);
    if (name->flags & AST_KEYWORD)
        parser_missing(parser, T_DOUBLE_COLON);
    if (!at_token(parser, '('))
        name->kind = AST_CONSTANT;
    return parse_postfix(parser, name);
}

/* A function may be called "readonly". */
static Ast *parse_readonly_call(Parser *parser)
{
    Ast *name = begin_node(parser, AST_NAME, AST_SIZE(name));

    name->name.text = take_text(parser);
    return parse_postfix(parser, parse_call(parser, AST_CALL, name, NULL));
}

static Ast *parse_magic_constant(Parser *parser)
{
    static_assert(T_NS_C - T_LINE == MAGIC_NAMESPACE, "AstMagic follows the order of the tokens");
    Ast *node = begin_node(parser, AST_MAGIC_CONSTANT, AST_SIZE(magic));

    node->magic = (AstMagic)(parser->token.kind - T_LINE);
    parser_advance(parser);
    return at_token(parser, '(') || at_token(parser, T_DOUBLE_COLON) ? node : parse_postfix(parser, node);
}

bool token_starts_chain(TokenKind kind)
{
    switch (kind) {
    case T_VARIABLE:
    case '$':
    case T_STRING ... T_NAME_QUALIFIED:
    case T_STATIC:
    case T_READONLY:
    case T_LINE ... T_NS_C:
    case T_CONSTANT_ENCAPSED_STRING:
    case '"':
    case '[':
    case T_ARRAY:
    case '(':
    case T_NEW: return true;
    default: return false;
    }
}

Ast *parse_chain(Parser *parser)
{
    switch (parser->token.kind) {
    case T_VARIABLE:
    case '$': return parse_postfix(parser, parse_simple_variable(parser));
    case T_CONSTANT_ENCAPSED_STRING: return parse_postfix(parser, parse_quoted_string(parser));
    case '"': return parse_postfix(parser, parse_interpolated_string(parser));
    case '[':
    case T_ARRAY: return parse_postfix(parser, parse_array(parser));
    case '(': return parse_postfix(parser, parse_parenthesized(parser));
    case T_NEW: return parse_new(parser);
    case T_READONLY: return parse_readonly_call(parser);
    case T_LINE ... T_NS_C: return parse_magic_constant(parser);
    default: return parse_named_chain(parser);
    }
}

bool ast_is_variable(const Ast *node)
{
    switch (node->kind) {
    case AST_VARIABLE:
    case AST_DYNAMIC_VARIABLE:
    case AST_INDEX:
    case AST_PROPERTY:
    case AST_STATIC_PROPERTY:
    case AST_CALL:
    case AST_METHOD_CALL:
    case AST_STATIC_CALL: return !(node->flags & AST_PARENTHESIZED);
    default: return false;
    }
}

static Ast *parse_target(Parser *parser, bool allows_pattern)
{
    uint32_t outer_deepest = parser->deepest;

    enter_nesting(parser);
    parser->deepest = parser->depth;
    Ast *node = allows_pattern && at_token(parser, T_LIST) ? parse_array(parser) : parse_chain(parser);
    bool is_pattern = node->kind == AST_ARRAY && node->array.syntax != AST_ARRAY_LONG && !node->flags;
    if (!ast_is_variable(node) && !(allows_pattern && is_pattern))
        parser_unexpected(parser, "\"->\" or \"?->\" or \"[\"");
    parser->depth--;
    parser->deepest = MAX(parser->deepest, outer_deepest);
    return node;
}

Ast *parse_variable(Parser *parser)
{
    return parse_target(parser, false);
}

Ast *parse_variable_or_pattern(Parser *parser)
{
    return parse_target(parser, true);
}
