/* frontend/php/parse_function.c: functions, methods, closures and hooks, with their attributes and types. */
#include "frontend/php/parser_internal.h"

static Ast *parse_attribute(Parser *parser)
{
    Ast *node = begin_node(parser, AST_ATTRIBUTE, AST_SIZE(call));

    node->call.callee = parse_class_name(parser);
    if (at_token(parser, '('))
        parse_arguments(parser, node);
    return node;
}

AstList parse_attributes(Parser *parser)
{
    size_t start = begin_list(parser);

    if (LIKELY(!at_token(parser, T_ATTRIBUTE)))
        return (AstList){0};
    while (at_token(parser, T_ATTRIBUTE)) {
        /* The declaration's comment is not for a closure among the arguments. */
        Slice doc_comment = parser_take_doc_comment(parser);
        parser_advance(parser);
        AstList group = parse_open_list(parser, parse_attribute, is_class_name);
        group.items[0]->flags |= AST_GROUP_START;
        for (uint32_t i = 0; i < group.count; i++)
            add_to_list(parser, group.items[i]);
        parser->doc_comment = doc_comment;
        expect_token(parser, ']');
    }
    return parser_end_list(parser, start);
}

static Ast *parse_simple_type(Parser *parser, bool allows_static)
{
    if (at_token(parser, T_STATIC) && !allows_static)
        parser_unexpected(parser, NULL);
    if (!at_token(parser, T_ARRAY) && !at_token(parser, T_CALLABLE))
        return parse_class_name(parser);

    Ast *node = begin_node(parser, AST_NAME, AST_SIZE(name));
    node->flags = AST_KEYWORD;
    node->name.text = slice_of(token_info(parser->token.kind)->spelling);
    parser_advance(parser);
    return node;
}

static Ast *end_compound_type(Parser *parser, AstKind kind, size_t start)
{
    Ast *node = begin_node(parser, kind, AST_SIZE(list));

    node->list = parser_end_list(parser, start);
    node->range = node->list.items[0]->range;
    return end_node_at(parser, node, node->list.items[0]);
}

static Ast *parse_intersection(Parser *parser, Ast *first, bool allows_static)
{
    size_t start = begin_list(parser);

    add_to_list(parser, first);
    expect_among(parser, T_AMPERSAND_NOT_FOLLOWED_BY_VAR_OR_VARARG, "token \"&\"");
    do
        add_to_list(parser, parse_simple_type(parser, allows_static));
    while (accept_token(parser, T_AMPERSAND_NOT_FOLLOWED_BY_VAR_OR_VARARG));
    return end_compound_type(parser, AST_INTERSECTION_TYPE, start);
}

static Ast *parse_union_member(Parser *parser, bool allows_static)
{
    if (!accept_token(parser, '('))
        return parse_simple_type(parser, allows_static);

    Ast *intersection = parse_intersection(parser, parse_simple_type(parser, allows_static), allows_static);
    expect_among(parser, ')', "token \"&\" or \")\"");
    return intersection;
}

Ast *parse_type(Parser *parser, bool allows_static)
{
    if (at_token(parser, '?')) {
        Ast *node = begin_node(parser, AST_NULLABLE_TYPE, AST_SIZE(operand));
        parser_advance(parser);
        node->operand = parse_simple_type(parser, allows_static);
        return end_node_at(parser, node, node->operand);
    }
    Ast *first = parse_union_member(parser, allows_static);
    if (first->kind == AST_NAME && at_token(parser, T_AMPERSAND_NOT_FOLLOWED_BY_VAR_OR_VARARG))
        return parse_intersection(parser, first, allows_static);
    if (first->kind == AST_NAME && !at_token(parser, '|'))
        return first;

    size_t start = begin_list(parser);
    add_to_list(parser, first);
    expect_token(parser, '|');
    do
        add_to_list(parser, parse_union_member(parser, allows_static));
    while (accept_token(parser, '|'));
    return end_compound_type(parser, AST_UNION_TYPE, start);
}

static bool starts_type(TokenKind kind)
{
    return is_name(kind) || kind == '?' || kind == '(' || kind == T_ARRAY || kind == T_CALLABLE;
}

Ast *parse_optional_type(Parser *parser)
{
    return starts_type(parser->token.kind) ? parse_type(parser, false) : NULL;
}

static Ast *parse_parameter(Parser *parser)
{
    Ast *node = begin_node(parser, AST_PARAMETER, AST_SIZE(parameter));
    AstParameter *parameter = node->parameter = ARENA_NEW(parser->arena, AstParameter);

    parameter->attributes = parse_attributes(parser);
    parameter->modifiers = parse_modifiers(parser, TARGET_PARAMETER);
    parameter->type = parse_optional_type(parser);
    if (accept_token(parser, T_AMPERSAND_FOLLOWED_BY_VAR_OR_VARARG))
        node->flags |= AST_BY_REFERENCE;
    if (accept_token(parser, T_ELLIPSIS))
        node->flags |= AST_VARIADIC;
    node->line = parameter->type ? parameter->type->line : parser->token.range.line;
    parameter->name = parse_variable_name(parser);
    parameter->doc_comment = parser_take_doc_comment(parser);
    if (accept_token(parser, '='))
        parameter->default_value = parse_expression(parser);
    parameter->hooks = parse_hooks(parser, node);
    return end_node(parser, node);
}

static bool continues_parameters(TokenKind kind)
{
    return kind != ')';
}

static AstList parse_parameters(Parser *parser)
{
    AstList parameters = {0};

    expect_token(parser, '(');
    if (!at_token(parser, ')'))
        parameters = parse_open_list(parser, parse_parameter, continues_parameters);
    expect_token(parser, ')');
    return parameters;
}

static bool starts_used_variable(TokenKind kind)
{
    return kind == T_VARIABLE || is_ampersand(kind);
}

static Ast *parse_used_variable(Parser *parser)
{
    if (!starts_used_variable(parser->token.kind))
        parser_unexpected(parser, "variable or \"&\" or token \"&\"");

    bool by_reference = accept_ampersand(parser);
    Ast *node = begin_node(parser, AST_VARIABLE, AST_SIZE(text));
    node->flags = by_reference ? AST_BY_REFERENCE : 0;
    node->text = parse_variable_name(parser);
    return node;
}

static Ast *begin_function(Parser *parser, AstKind kind, AstList attributes, uint32_t modifiers)
{
    Ast *node = begin_node(parser, kind, AST_SIZE(function));

    node->function = ARENA_NEW(parser->arena, AstFunction);
    node->function->attributes = attributes;
    node->function->modifiers = modifiers;
    return node;
}

static void parse_body(Parser *parser, Ast *node)
{
    AstFunction *function = node->function;
    bool outer_saw_yield = parser->saw_yield;

    parser->saw_yield = false;
    if (node->kind == AST_ARROW_FUNCTION || (node->kind == AST_HOOK && at_token(parser, T_DOUBLE_ARROW))) {
        expect_token(parser, T_DOUBLE_ARROW);
        function->body = parse_expression(parser);
        if (node->kind == AST_HOOK)
            expect_among(parser, ';', NULL);
    } else if (at_token(parser, '{') || node->kind == AST_FUNCTION || node->kind == AST_CLOSURE) {
        function->body = parse_block(parser);
    } else {
        expect_among(parser, ';', node->kind == AST_HOOK ? "\"=>\" or \";\" or \"{\"" : "\";\" or \"{\"");
    }
    if (parser->saw_yield)
        node->flags |= AST_GENERATOR;
    parser->saw_yield = outer_saw_yield;
}

/* Starts at `function` or `fn`. An AST_FUNCTION that turns out to have no name is a closure. */
Ast *parse_function(Parser *parser, AstKind kind, AstList attributes, uint32_t modifiers)
{
    Ast *node = begin_function(parser, kind, attributes, modifiers);
    AstFunction *function = node->function;

    parser_advance(parser);
    if (accept_ampersand(parser))
        node->flags |= AST_BY_REFERENCE;
    if (kind == AST_METHOD) {
        if (!is_identifier(parser->token.kind))
            parser_unexpected(parser, NULL);
        function->name = parse_identifier(parser);
    } else if (kind == AST_FUNCTION) {
        bool is_builtin_name =
            parser->options.declares_builtins && (at_token(parser, T_CLONE) || at_token(parser, T_EXIT));
        if (at_token(parser, T_STRING) || at_token(parser, T_READONLY) || is_builtin_name)
            function->name = take_text(parser);
        else
            node->kind = AST_CLOSURE;
    }
    function->doc_comment = parser_take_doc_comment(parser);
    function->parameters = parse_parameters(parser);
    if (node->kind == AST_CLOSURE && accept_token(parser, T_USE)) {
        expect_token(parser, '(');
        function->uses = parse_open_list(parser, parse_used_variable, starts_used_variable);
        expect_token(parser, ')');
    }
    if (accept_token(parser, ':'))
        function->return_type = parse_type(parser, true);
    parse_body(parser, node);
    return end_node(parser, node);
}

Ast *parse_closure(Parser *parser, AstList attributes)
{
    bool is_static = accept_token(parser, T_STATIC);

    if (!at_token(parser, T_FUNCTION) && !at_token(parser, T_FN))
        parser_unexpected(parser,
                          is_static ? "\"function\" or \"fn\"" : "\"function\" or \"fn\" or \"static\" or \"#[\"");
    return parse_function(parser, at_token(parser, T_FN) ? AST_ARROW_FUNCTION : AST_CLOSURE, attributes,
                          is_static ? MODIFIER_STATIC : 0);
}

static Ast *parse_hook(Parser *parser)
{
    AstList attributes = parse_attributes(parser);
    uint32_t modifiers = parse_modifiers(parser, TARGET_HOOK);
    bool by_reference = accept_ampersand(parser);
    Ast *node = begin_function(parser, AST_HOOK, attributes, modifiers);

    node->flags = by_reference ? AST_BY_REFERENCE : 0;
    node->function->doc_comment = parser_take_doc_comment(parser);
    node->function->name = parse_plain_identifier(parser);
    if (at_token(parser, '(')) {
        node->flags |= AST_HAS_PARAMETERS;
        node->function->parameters = parse_parameters(parser);
    }
    parse_body(parser, node);
    return end_node(parser, node);
}

AstList parse_hooks(Parser *parser, Ast *owner)
{
    size_t start = begin_list(parser);

    if (!accept_token(parser, '{'))
        return (AstList){0};
    owner->flags |= AST_HAS_HOOKS;
    enter_nesting(parser);
    while (!parser->failed && !accept_token(parser, '}'))
        add_to_list(parser, parse_hook(parser));
    parser->depth--;
    return parser_end_list(parser, start);
}
