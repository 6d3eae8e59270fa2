/* frontend/php/parse_statement.c: statements, in both syntaxes, and the declarations of a file's top level. */
#include "frontend/php/parser_internal.h"

/* Where a statement stands. Each place allows all that the one before it does. */
typedef enum Place {
    PLACE_BODY,  /* alone after `if` or a loop */
    PLACE_BLOCK, /* functions and classes too */
    PLACE_TOP,   /* namespaces, imports and constants too */
} Place;

static const char comma_or_semicolon[] = "\",\" or \";\"";

static Ast *parse_statement(Parser *parser, Place place);

static bool starts_class(TokenKind kind)
{
    return kind == T_ABSTRACT || kind == T_FINAL || (kind >= T_CLASS && kind <= T_ENUM);
}

static bool starts_statement(TokenKind kind, Place place)
{
    switch (kind) {
    case '{':
    case ';':
    case T_IF:
    case T_WHILE:
    case T_DO:
    case T_FOR:
    case T_FOREACH:
    case T_SWITCH:
    case T_BREAK:
    case T_CONTINUE:
    case T_RETURN:
    case T_GLOBAL:
    case T_ECHO:
    case T_INLINE_HTML:
    case T_UNSET:
    case T_DECLARE:
    case T_TRY:
    case T_GOTO:
    case T_VOID_CAST:
    case T_HALT_COMPILER: return true;
    case T_NAMESPACE:
    case T_USE:
    case T_CONST: return place == PLACE_TOP;
    default: return token_starts_expression(kind) || starts_class(kind);
    }
}

/* Parses up to the first token that starts no statement. */
static Ast *parse_statements(Parser *parser, Place place)
{
    Ast *node = begin_node(parser, AST_BLOCK, AST_SIZE(list));
    size_t start = begin_list(parser);

    node->line = MAX(parser->last_line, 1);
    while (starts_statement(parser->token.kind, place)) {
        if (place == PLACE_TOP || !accept_token(parser, ';'))
            add_to_list(parser, parse_statement(parser, place));
    }
    node->list = parser_end_list(parser, start);
    return node->list.count ? end_node(parser, node) : node;
}

static Ast *parse_braced_statements(Parser *parser, Place place)
{
    SourceRange start = parser->token.range;

    expect_token(parser, '{');
    Ast *node = parse_statements(parser, place);
    expect_among(parser, '}', NULL);
    node->range = start;
    return end_node(parser, node);
}

Ast *parse_block(Parser *parser)
{
    return parse_braced_statements(parser, PLACE_BLOCK);
}

/* One statement, or ": statements" with the keyword that ends them. */
static Ast *parse_body(Parser *parser, TokenKind ending)
{
    if (!accept_token(parser, ':'))
        return parse_statement(parser, PLACE_BODY);

    Ast *body = parse_statements(parser, PLACE_BLOCK);
    expect_among(parser, ending, NULL);
    expect_token(parser, ';');
    return body;
}

/* Starts a node at its keyword, and consumes that. */
static Ast *begin_statement(Parser *parser, AstKind kind, size_t size)
{
    Ast *node = begin_node(parser, kind, size);

    parser_advance(parser);
    return node;
}

static Ast *begin_branch(Parser *parser)
{
    Ast *branch = begin_statement(parser, AST_BRANCH, AST_SIZE(branch));

    branch->branch.condition = parse_condition(parser);
    return branch;
}

static void add_branch(Parser *parser, Ast *branch, Ast *body)
{
    branch->branch.body = body;
    add_to_list(parser, end_node_at(parser, branch, branch->branch.condition));
}

/* Both start after the condition of `branch`, add the branches to the open list, and return the `else` part. */
static Ast *parse_colon_branches(Parser *parser, Ast *branch)
{
    Ast *otherwise = NULL;

    for (;; branch = begin_branch(parser)) {
        expect_token(parser, ':');
        add_branch(parser, branch, parse_statements(parser, PLACE_BLOCK));
        if (!at_token(parser, T_ELSEIF))
            break;
    }
    if (accept_token(parser, T_ELSE)) {
        expect_token(parser, ':');
        otherwise = parse_statements(parser, PLACE_BLOCK);
    }
    expect_among(parser, T_ENDIF, otherwise ? NULL : "\"elseif\" or \"else\" or \"endif\"");
    expect_token(parser, ';');
    return otherwise;
}

static Ast *parse_branches(Parser *parser, Ast *branch)
{
    for (bool follows_if = true;; branch = begin_branch(parser), branch->flags |= follows_if ? AST_ELSE_IF : 0) {
        if (follows_if && at_token(parser, ':'))
            return parse_colon_branches(parser, branch);
        add_branch(parser, branch, parse_statement(parser, PLACE_BODY));
        follows_if = accept_token(parser, T_ELSE);
        if (!at_token(parser, follows_if ? T_IF : T_ELSEIF))
            return follows_if ? parse_statement(parser, PLACE_BODY) : NULL;
    }
}

static Ast *parse_if(Parser *parser)
{
    Ast *node = begin_node(parser, AST_IF, AST_SIZE(conditional));
    size_t start = begin_list(parser);

    node->conditional.otherwise = parse_branches(parser, begin_branch(parser));
    node->conditional.branches = parser_end_list(parser, start);
    return end_node_at(parser, node, first_of(node->conditional.branches));
}

static Ast *parse_while(Parser *parser)
{
    Ast *node = begin_statement(parser, AST_WHILE, AST_SIZE(branch));

    node->branch.condition = parse_condition(parser);
    node->branch.body = parse_body(parser, T_ENDWHILE);
    return end_node_at(parser, node, node->branch.condition);
}

static Ast *parse_do_while(Parser *parser)
{
    Ast *node = begin_statement(parser, AST_DO_WHILE, AST_SIZE(branch));

    node->branch.body = parse_statement(parser, PLACE_BODY);
    expect_token(parser, T_WHILE);
    node->branch.condition = parse_condition(parser);
    expect_token(parser, ';');
    return end_node_at(parser, node, node->branch.body);
}

static AstList parse_for_clause(Parser *parser, TokenKind ending, bool is_condition)
{
    AstList list = {0};

    if (token_starts_expression(parser->token.kind) || at_token(parser, T_VOID_CAST)) {
        list = parse_comma_list(parser, parse_discardable_expression);
        const Ast *last = list.items[list.count - 1];
        if (is_condition && last->kind == AST_CAST && last->cast.type == AST_CAST_VOID)
            parser_missing(parser, ',');
    }
    expect_token(parser, ending);
    return list;
}

static Ast *parse_for(Parser *parser)
{
    Ast *node = begin_statement(parser, AST_FOR, AST_SIZE(for_loop));

    expect_token(parser, '(');
    node->for_loop.initial = parse_for_clause(parser, ';', false);
    node->for_loop.conditions = parse_for_clause(parser, ';', true);
    node->for_loop.steps = parse_for_clause(parser, ')', false);
    node->for_loop.body = parse_body(parser, T_ENDFOR);

    const Ast *first = first_of(node->for_loop.initial);
    first = first ? first : first_of(node->for_loop.conditions);
    first = first ? first : first_of(node->for_loop.steps);
    return end_node_at(parser, node, first ? first : node->for_loop.body);
}

static Ast *parse_foreach_target(Parser *parser, bool *by_reference)
{
    *by_reference = accept_ampersand(parser);
    return *by_reference ? parse_variable(parser) : parse_variable_or_pattern(parser);
}

static Ast *parse_foreach(Parser *parser)
{
    Ast *node = begin_statement(parser, AST_FOREACH, AST_SIZE(foreach_loop));
    bool by_reference;

    expect_token(parser, '(');
    node->foreach_loop.subject = parse_expression(parser);
    expect_among(parser, T_AS, NULL);
    node->foreach_loop.value = parse_foreach_target(parser, &by_reference);
    if (accept_token(parser, T_DOUBLE_ARROW)) {
        node->foreach_loop.key = node->foreach_loop.value;
        node->foreach_loop.key_by_reference = by_reference;
        node->foreach_loop.value = parse_foreach_target(parser, &by_reference);
    }
    node->flags = by_reference ? AST_BY_REFERENCE : 0;
    expect_among(parser, ')', "\"->\" or \"?->\" or \"[\"");
    node->foreach_loop.body = parse_body(parser, T_ENDFOREACH);
    return end_node_at(parser, node, node->foreach_loop.subject);
}

static Ast *parse_case(Parser *parser)
{
    bool is_default = at_token(parser, T_DEFAULT);
    Ast *node = begin_statement(parser, AST_CASE, AST_SIZE(branch));

    if (!is_default)
        node->branch.condition = parse_expression(parser);
    if (accept_token(parser, ';'))
        node->flags = AST_SEMICOLON_CASE;
    else
        expect_among(parser, ':', is_default ? "\":\" or \";\"" : NULL);
    node->branch.body = parse_statements(parser, PLACE_BLOCK);
    return end_node_at(parser, node, is_default ? node->branch.body : node->branch.condition);
}

static Ast *parse_switch(Parser *parser)
{
    Ast *node = begin_statement(parser, AST_SWITCH, AST_SIZE(selection));
    size_t start = begin_list(parser);

    node->selection.subject = parse_condition(parser);
    bool uses_colon = accept_token(parser, ':');
    if (!uses_colon)
        expect_among(parser, '{', "\":\" or \"{\"");
    accept_token(parser, ';');
    while (at_token(parser, T_CASE) || at_token(parser, T_DEFAULT))
        add_to_list(parser, parse_case(parser));
    node->selection.arms = parser_end_list(parser, start);
    if (uses_colon) {
        expect_among(parser, T_ENDSWITCH, "\"endswitch\" or \"case\" or \"default\"");
        expect_token(parser, ';');
    } else {
        expect_among(parser, '}', "\"case\" or \"default\" or \"}\"");
    }
    return end_node_at(parser, node, node->selection.subject);
}

static Ast *parse_jump(Parser *parser, AstKind kind)
{
    Ast *node = begin_statement(parser, kind, AST_SIZE(operand));

    node->operand = parse_optional_expression(parser);
    expect_token(parser, ';');
    return end_node_at(parser, node, node->operand);
}

static Ast *parse_goto(Parser *parser)
{
    Ast *node = begin_statement(parser, AST_GOTO, AST_SIZE(text));

    node->line = parser->token.range.line;
    node->text = parse_plain_identifier(parser);
    expect_token(parser, ';');
    return end_node(parser, node);
}

static Ast *parse_label(Parser *parser)
{
    Ast *node = parse_text_node(parser, AST_LABEL, 0);

    parser_advance(parser);
    return node;
}

static Ast *parse_catch(Parser *parser)
{
    Ast *node = begin_statement(parser, AST_CATCH, AST_SIZE(catch_clause));
    size_t start = begin_list(parser);

    expect_token(parser, '(');
    do
        add_to_list(parser, parse_class_name(parser));
    while (accept_token(parser, '|'));
    node->catch_clause.classes = parser_end_list(parser, start);
    if (at_token(parser, T_VARIABLE))
        node->catch_clause.variable = parse_variable_name(parser);
    expect_token(parser, ')');
    node->catch_clause.body = parse_block(parser);
    return end_node_at(parser, node, first_of(node->catch_clause.classes));
}

static Ast *parse_try(Parser *parser)
{
    Ast *node = begin_statement(parser, AST_TRY, AST_SIZE(try_block));
    size_t start = begin_list(parser);

    node->try_block.body = parse_block(parser);
    while (at_token(parser, T_CATCH))
        add_to_list(parser, parse_catch(parser));
    node->try_block.catches = parser_end_list(parser, start);
    if (accept_token(parser, T_FINALLY))
        node->try_block.finally = parse_block(parser);
    return end_node_at(parser, node, node->try_block.body);
}

static Ast *parse_static_variable(Parser *parser)
{
    Ast *node = begin_node(parser, AST_BINDING, AST_SIZE(binding));

    node->binding.name = parse_variable_name(parser);
    if (accept_token(parser, '='))
        node->binding.value = parse_expression(parser);
    return end_node(parser, node);
}

/* "keyword item, item;" */
static Ast *parse_list_statement(Parser *parser, AstKind kind, Ast *(*parse_item)(Parser *))
{
    Ast *node = begin_statement(parser, kind, AST_SIZE(list));

    node->list = parse_comma_list(parser, parse_item);
    expect_among(parser, ';', comma_or_semicolon);
    return end_node_at(parser, node, first_of(node->list));
}

static Ast *parse_inline_html(Parser *parser)
{
    Ast *node = begin_node(parser, AST_ECHO, AST_SIZE(list));
    size_t start = begin_list(parser);

    node->flags = AST_INLINE_HTML;
    add_to_list(parser, parse_text_node(parser, AST_STRING, 0));
    node->list = parser_end_list(parser, start);
    return node;
}

static Ast *parse_unset_target(Parser *parser)
{
    Ast *variable = parse_variable(parser);

    if (!at_token(parser, ',') && !at_token(parser, ')'))
        parser_unexpected(parser, "\"->\" or \"?->\" or \"[\"");
    return variable;
}

static Ast *parse_unset(Parser *parser)
{
    Ast *node = begin_statement(parser, AST_UNSET, AST_SIZE(list));

    expect_token(parser, '(');
    node->list = parse_open_list(parser, parse_unset_target, token_starts_chain);
    expect_token(parser, ')');
    expect_token(parser, ';');
    return end_node_at(parser, node, first_of(node->list));
}

static Ast *parse_declare(Parser *parser)
{
    Ast *node = begin_statement(parser, AST_DECLARE, AST_SIZE(declare));

    expect_token(parser, '(');
    node->declare.directives = parse_comma_list(parser, parse_constant);
    expect_among(parser, ')', "\",\" or \")\"");
    if (!accept_token(parser, ';'))
        node->declare.body = parse_body(parser, T_ENDDECLARE);
    return end_node_at(parser, node, first_of(node->declare.directives));
}

static Ast *parse_namespace(Parser *parser)
{
    Ast *node = begin_statement(parser, AST_NAMESPACE, AST_SIZE(namespace_block));
    bool has_name = is_identifier(parser->token.kind) || at_token(parser, T_NAME_QUALIFIED);

    node->line = parser->token.range.line;
    if (has_name)
        node->namespace_block.name = take_text(parser);
    parser_take_doc_comment(parser);
    if (!has_name || !accept_token(parser, ';'))
        node->namespace_block.body = parse_braced_statements(parser, PLACE_TOP);
    return end_node(parser, node);
}

static AstImportType parse_import_type(Parser *parser)
{
    if (accept_token(parser, T_FUNCTION))
        return IMPORT_FUNCTION;
    return accept_token(parser, T_CONST) ? IMPORT_CONSTANT : IMPORT_CLASS;
}

static Ast *begin_import(Parser *parser, AstImportType type, const char *expected)
{
    Ast *node = begin_node(parser, AST_IMPORT, AST_SIZE(import));

    if (!is_name(parser->token.kind) || at_token(parser, T_NAME_RELATIVE))
        parser_unexpected(parser, expected);
    node->import.type = type;
    node->import.name = parse_class_name(parser)->name.text;
    return node;
}

static void end_import(Parser *parser, Ast *node)
{
    if (accept_token(parser, T_AS))
        node->import.alias = parse_plain_identifier(parser);
    add_to_list(parser, end_node(parser, node));
}

static bool starts_grouped_import(TokenKind kind, bool is_mixed)
{
    return kind == T_STRING || kind == T_NAME_QUALIFIED || (is_mixed && (kind == T_FUNCTION || kind == T_CONST));
}

static void parse_import_group(Parser *parser, const Ast *prefix)
{
    static const char names[] = "identifier or namespaced name";
    bool is_mixed = prefix->import.type == IMPORT_CLASS;

    expect_token(parser, '{');
    if (is_mixed && !starts_grouped_import(parser->token.kind, true))
        parser_unexpected(parser, "identifier or namespaced name or \"function\" or \"const\"");
    do {
        AstImportType type = is_mixed ? parse_import_type(parser) : prefix->import.type;
        if (!starts_grouped_import(parser->token.kind, false))
            parser_unexpected(parser, names);
        Ast *node = begin_import(parser, type, names);
        node->import.name = slice_of(
            arena_format(parser->arena, "%.*s\\%.*s", SLICE_ARGS(prefix->import.name), SLICE_ARGS(node->import.name)));
        end_import(parser, node);
    } while (accept_token(parser, ',') && starts_grouped_import(parser->token.kind, is_mixed));
    expect_token(parser, '}');
}

static Ast *parse_use(Parser *parser)
{
    static const char names[] = "identifier or fully qualified name or namespaced name";
    Ast *node = begin_statement(parser, AST_USE, AST_SIZE(list));
    size_t start = begin_list(parser);
    AstImportType type = parse_import_type(parser);
    Ast *first = begin_import(parser, type, type == IMPORT_CLASS ? NULL : names);

    if (accept_token(parser, T_NS_SEPARATOR)) {
        node->flags = AST_GROUPED;
        parse_import_group(parser, first);
        expect_token(parser, ';');
    } else {
        end_import(parser, first);
        while (accept_token(parser, ','))
            end_import(parser, begin_import(parser, type, names));
        expect_among(parser, ';', comma_or_semicolon);
    }
    node->list = parser_end_list(parser, start);
    return end_node_at(parser, node, first);
}

static Ast *parse_constants(Parser *parser, AstList attributes)
{
    Ast *node = begin_statement(parser, AST_CONST, AST_SIZE(group));

    node->group.attributes = attributes;
    node->group.bindings = parse_comma_list(parser, parse_constant);
    expect_among(parser, ';', comma_or_semicolon);
    return end_node_at(parser, node, first_of(node->group.bindings));
}

/* What follows the semicolon is data, so the lexer must not see it. */
static Ast *parse_halt_compiler(Parser *parser, Place place)
{
    Ast *node = begin_statement(parser, AST_HALT_COMPILER, AST_SIZE(integer));

    expect_token(parser, '(');
    expect_token(parser, ')');
    if (!at_token(parser, ';'))
        parser_missing(parser, ';');
    if (place != PLACE_TOP)
        parser_fail_compile(parser, parser->token.range, "__HALT_COMPILER() can only be used from the outermost scope");
    node->integer = parser->lexer.cursor - parser->source.data;
    parser->lexer.limit = parser->lexer.cursor;
    parser->lexer.mode.state = LEX_HTML;
    parser_advance(parser);
    return end_node_at(parser, node, NULL);
}

static Ast *end_expression_statement(Parser *parser, Ast *expression)
{
    Ast *node = begin_node(parser, AST_EXPRESSION, AST_SIZE(operand));

    node->range = expression->range;
    node->operand = expression;
    expect_among(parser, ';', NULL);
    return end_node_at(parser, node, expression);
}

static bool at_class(Parser *parser)
{
    return starts_class(parser->token.kind) || (at_token(parser, T_READONLY) && parser_peek(parser) != '(');
}

/* Attributes and `function` may start a declaration or an expression. */
static Ast *parse_declaration(Parser *parser, Place place)
{
    AstList attributes = parse_attributes(parser);

    if (at_class(parser))
        return parse_class(parser, attributes);
    if (place == PLACE_TOP && at_token(parser, T_CONST))
        return parse_constants(parser, attributes);
    if (!at_token(parser, T_FUNCTION) && !at_token(parser, T_FN) && !at_token(parser, T_STATIC))
        parser_unexpected(parser, NULL);

    Ast *function = at_token(parser, T_FUNCTION) ? parse_function(parser, AST_FUNCTION, attributes, 0)
                                                 : parse_closure(parser, attributes);
    if (function->kind == AST_FUNCTION)
        return function;
    return end_expression_statement(parser, parse_expression_after(parser, function));
}

/* Returns NULL if the current token starts none of the statements that `place` adds to those of a body. */
static Ast *parse_placed_statement(Parser *parser, Place place)
{
    switch (parser->token.kind) {
    case T_HALT_COMPILER: return parse_halt_compiler(parser, place);
    case T_NAMESPACE: return parse_namespace(parser);
    case T_USE: return parse_use(parser);
    case ';': return begin_statement(parser, AST_EMPTY_STATEMENT, AST_SIZE(list));
    case T_CONST:
    case T_ATTRIBUTE:
    case T_FUNCTION: return parse_declaration(parser, place);
    default: return at_class(parser) ? parse_declaration(parser, place) : NULL;
    }
}

static Ast *parse_plain_statement(Parser *parser)
{
    switch (parser->token.kind) {
    case '{': return parse_block(parser);
    case ';': return begin_statement(parser, AST_BLOCK, AST_SIZE(list));
    case T_IF: return parse_if(parser);
    case T_WHILE: return parse_while(parser);
    case T_DO: return parse_do_while(parser);
    case T_FOR: return parse_for(parser);
    case T_FOREACH: return parse_foreach(parser);
    case T_SWITCH: return parse_switch(parser);
    case T_BREAK: return parse_jump(parser, AST_BREAK);
    case T_CONTINUE: return parse_jump(parser, AST_CONTINUE);
    case T_RETURN: return parse_jump(parser, AST_RETURN);
    case T_GOTO: return parse_goto(parser);
    case T_TRY: return parse_try(parser);
    case T_ECHO: return parse_list_statement(parser, AST_ECHO, parse_expression);
    case T_GLOBAL: return parse_list_statement(parser, AST_GLOBAL, parse_simple_variable);
    case T_INLINE_HTML: return parse_inline_html(parser);
    case T_UNSET: return parse_unset(parser);
    case T_DECLARE: return parse_declare(parser);
    default: break;
    }
    if (at_token(parser, T_STATIC) && parser_peek(parser) == T_VARIABLE)
        return parse_list_statement(parser, AST_STATIC, parse_static_variable);
    if (at_token(parser, T_STRING) && parser_peek(parser) == ':')
        return parse_label(parser);
    return end_expression_statement(parser, parse_discardable_expression(parser));
}

static Ast *parse_statement(Parser *parser, Place place)
{
    enter_nesting(parser);
    Ast *statement = place == PLACE_BODY ? NULL : parse_placed_statement(parser, place);
    if (!statement)
        statement = parse_plain_statement(parser);
    parser->depth--;
    return statement;
}

Ast *parse_file(Parser *parser)
{
    Ast *root = parse_statements(parser, PLACE_TOP);
    SourceRange end = parser->token.range;

    if (!at_token(parser, T_END))
        parser_unexpected(parser, "end of file");
    root->range = (SourceRange){1, 1, end.line, end.column};
    return root;
}
