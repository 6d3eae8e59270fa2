/* frontend/php/parse_class.c: classes, interfaces, traits and enums, their members, and the rules for modifiers. */
#include "frontend/php/parser_internal.h"

enum {
    CLASS_MODIFIERS = MODIFIER_ABSTRACT | MODIFIER_FINAL | MODIFIER_READONLY,
    PROMOTION_MODIFIERS = MODIFIER_VISIBILITY | MODIFIER_SET_VISIBILITY | MODIFIER_FINAL | MODIFIER_READONLY,
};

static const struct {
    const char *article, *noun;
    uint32_t allowed;
} targets[] = {
    [TARGET_CLASS] = {"a", "class", CLASS_MODIFIERS},
    [TARGET_ANONYMOUS_CLASS] = {"an", "anonymous class", MODIFIER_READONLY},
    [TARGET_PROPERTY] = {"a", "property", PROMOTION_MODIFIERS | MODIFIER_STATIC | MODIFIER_ABSTRACT},
    [TARGET_METHOD] = {"a", "method", MODIFIER_VISIBILITY | MODIFIER_STATIC | MODIFIER_ABSTRACT | MODIFIER_FINAL},
    [TARGET_CONSTANT] = {"a", "class constant", MODIFIER_VISIBILITY | MODIFIER_FINAL},
    [TARGET_PARAMETER] = {"a", "parameter", PROMOTION_MODIFIERS},
    [TARGET_HOOK] = {"a", "property hook", MODIFIER_FINAL},
};

static uint32_t modifier_of(TokenKind kind)
{
    switch (kind) {
    case T_PUBLIC: return MODIFIER_PUBLIC;
    case T_PROTECTED: return MODIFIER_PROTECTED;
    case T_PRIVATE: return MODIFIER_PRIVATE;
    case T_PUBLIC_SET: return MODIFIER_PUBLIC_SET;
    case T_PROTECTED_SET: return MODIFIER_PROTECTED_SET;
    case T_PRIVATE_SET: return MODIFIER_PRIVATE_SET;
    case T_STATIC: return MODIFIER_STATIC;
    case T_ABSTRACT: return MODIFIER_ABSTRACT;
    case T_FINAL: return MODIFIER_FINAL;
    case T_READONLY: return MODIFIER_READONLY;
    default: return 0;
    }
}

static uint32_t add_modifier(Parser *parser, uint32_t modifiers, const Token *token, ModifierTarget target)
{
    uint32_t added = modifier_of(token->kind), all = modifiers | added;
    uint32_t access = added & MODIFIER_VISIBILITY       ? MODIFIER_VISIBILITY
                      : added & MODIFIER_SET_VISIBILITY ? MODIFIER_SET_VISIBILITY
                                                        : 0;
    const char *spelling = token_info(token->kind)->spelling, *noun = targets[target].noun;

    if (!(added & targets[target].allowed))
        parser_fail_compile(parser, token->range, "Cannot use the %s modifier on %s %s", spelling,
                            targets[target].article, noun);
    else if (modifiers & (access | added))
        parser_fail_compile(parser, token->range, "Multiple %s modifiers are not allowed",
                            access ? "access type" : spelling);
    else if ((all & MODIFIER_ABSTRACT) && (all & MODIFIER_FINAL))
        parser_fail_compile(parser, token->range, "Cannot use the final modifier on an abstract %s", noun);
    return all;
}

uint32_t parse_modifiers(Parser *parser, ModifierTarget target)
{
    uint32_t keywords = target == TARGET_CLASS || target == TARGET_ANONYMOUS_CLASS ? CLASS_MODIFIERS : UINT32_MAX;
    uint32_t modifiers = 0;

    for (; modifier_of(parser->token.kind) & keywords; parser_advance(parser))
        modifiers = add_modifier(parser, modifiers, &parser->token, target);
    return modifiers;
}

/* What a member's modifiers apply to shows only after the last of them. */
static uint32_t parse_member_modifiers(Parser *parser)
{
    size_t start = parser->pending.length;
    uint32_t modifiers = 0;

    for (; modifier_of(parser->token.kind); parser_advance(parser))
        buffer_append_bytes(&parser->pending, &parser->token, sizeof(Token));

    ModifierTarget target = at_token(parser, T_FUNCTION) ? TARGET_METHOD
                            : at_token(parser, T_CONST)  ? TARGET_CONSTANT
                                                         : TARGET_PROPERTY;
    for (size_t at = start; at < parser->pending.length; at += sizeof(Token))
        modifiers = add_modifier(parser, modifiers, (const Token *)(parser->pending.data + at), target);
    parser->pending.length = start;
    return modifiers;
}

static Ast *parse_named_value(Parser *parser, Slice (*parse_name)(Parser *))
{
    Ast *node = begin_node(parser, AST_BINDING, AST_SIZE(binding));

    node->binding.name = parse_name(parser);
    expect_token(parser, '=');
    node->binding.value = parse_expression(parser);
    node->binding.doc_comment = parser_take_doc_comment(parser);
    return end_node(parser, node);
}

Ast *parse_constant(Parser *parser)
{
    return parse_named_value(parser, parse_plain_identifier);
}

static Ast *parse_class_constant(Parser *parser)
{
    return parse_named_value(parser, parse_identifier);
}

static void parse_class_constants(Parser *parser, Ast *node)
{
    node->kind = AST_CLASS_CONSTANTS;
    parser_advance(parser);

    TokenKind kind = parser->token.kind;
    bool may_be_type = is_class_name(kind) || kind == T_ARRAY || kind == T_CALLABLE;
    if (!is_identifier(kind) || (may_be_type && parser_peek(parser) != '=')) {
        node->group.type = parse_type(parser, true);
        if (!is_identifier(parser->token.kind))
            parser_unexpected(parser, NULL);
    }
    node->group.bindings = parse_comma_list(parser, parse_class_constant);
    expect_among(parser, ';', "\",\" or \";\"");
}

static Ast *parse_property(Parser *parser)
{
    Ast *node = begin_node(parser, AST_BINDING, AST_SIZE(binding));

    node->binding.name = parse_variable_name(parser);
    if (accept_token(parser, '='))
        node->binding.value = parse_expression(parser);
    node->binding.doc_comment = parser_take_doc_comment(parser);
    return end_node(parser, node);
}

static void parse_properties(Parser *parser, Ast *node)
{
    node->group.type = parse_optional_type(parser);
    node->group.bindings = parse_comma_list(parser, parse_property);

    Ast *first = node->group.bindings.items[0];
    if (node->group.bindings.count == 1 && at_token(parser, '{')) {
        first->binding.hooks = parse_hooks(parser, first);
        end_node(parser, first);
    } else {
        expect_among(parser, ';', "\",\" or \";\"");
    }
}

static void parse_enum_case(Parser *parser, Ast *node)
{
    size_t start = begin_list(parser);

    node->kind = AST_ENUM_CASE;
    parser_advance(parser);
    Ast *binding = begin_node(parser, AST_BINDING, AST_SIZE(binding));
    binding->binding.doc_comment = parser_take_doc_comment(parser);
    if (!is_identifier(parser->token.kind))
        parser_unexpected(parser, NULL);
    binding->binding.name = parse_identifier(parser);
    if (accept_token(parser, '='))
        binding->binding.value = parse_expression(parser);
    add_to_list(parser, end_node(parser, binding));
    node->group.bindings = parser_end_list(parser, start);
    expect_token(parser, ';');
}

static void parse_trait_alias(Parser *parser, Ast *node)
{
    expect_among(parser, T_AS, node->trait_rule.trait ? "\"as\"" : "\"::\"");
    if (modifier_of(parser->token.kind)) {
        node->trait_rule.modifiers = add_modifier(parser, 0, &parser->token, TARGET_METHOD);
        parser_advance(parser);
    } else if (!is_identifier(parser->token.kind)) {
        parser_unexpected(parser, NULL);
    }
    if (is_identifier(parser->token.kind))
        node->trait_rule.alias = parse_identifier(parser);
}

static Ast *parse_trait_rule(Parser *parser)
{
    Ast *node = begin_node(parser, AST_TRAIT_ALIAS, AST_SIZE(trait_rule));

    if (!is_identifier(parser->token.kind) ||
        (is_class_name(parser->token.kind) && parser_peek(parser) == T_DOUBLE_COLON)) {
        node->trait_rule.trait = parse_class_name(parser);
        expect_token(parser, T_DOUBLE_COLON);
    }
    node->trait_rule.method = parse_identifier(parser);
    if (node->trait_rule.trait && accept_token(parser, T_INSTEADOF)) {
        node->kind = AST_TRAIT_PRECEDENCE;
        node->trait_rule.excluded = parse_comma_list(parser, parse_class_name);
    } else {
        parse_trait_alias(parser, node);
    }
    expect_token(parser, ';');
    return end_node(parser, node);
}

static Ast *parse_trait_use(Parser *parser)
{
    Ast *node = begin_node(parser, AST_TRAIT_USE, AST_SIZE(trait_use));
    size_t start = begin_list(parser);

    parser_advance(parser);
    node->trait_use.traits = parse_comma_list(parser, parse_class_name);
    if (accept_token(parser, '{')) {
        while (!parser->failed && !accept_token(parser, '}'))
            add_to_list(parser, parse_trait_rule(parser));
    } else {
        expect_among(parser, ';', "\",\" or \";\" or \"{\"");
    }
    node->trait_use.rules = parser_end_list(parser, start);
    return end_node_at(parser, node, first_of(node->trait_use.traits));
}

static Ast *parse_member(Parser *parser)
{
    if (at_token(parser, T_USE))
        return parse_trait_use(parser);

    AstList attributes = parse_attributes(parser);
    SourceRange start = parser->token.range;
    bool is_var = accept_token(parser, T_VAR);
    uint32_t modifiers = is_var ? MODIFIER_PUBLIC : parse_member_modifiers(parser);
    if (!is_var && at_token(parser, T_FUNCTION))
        return parse_function(parser, AST_METHOD, attributes, modifiers);

    Ast *node = begin_node(parser, AST_PROPERTIES, AST_SIZE(group));
    node->range = start;
    node->group.attributes = attributes;
    node->group.modifiers = modifiers;
    if (!is_var && at_token(parser, T_CONST))
        parse_class_constants(parser, node);
    else if (modifiers)
        parse_properties(parser, node);
    else if (at_token(parser, T_CASE))
        parse_enum_case(parser, node);
    else
        parser_missing(parser, T_FUNCTION);
    bool starts_at_type = node->kind == AST_PROPERTIES && node->group.type;
    return end_node_at(parser, node, starts_at_type ? node->group.type : first_of(node->group.bindings));
}

/* Starts at the keyword, after the modifiers. */
static Ast *begin_class(Parser *parser, AstClassType type, AstList attributes, uint32_t modifiers)
{
    Ast *node = begin_node(parser, AST_CLASS, AST_SIZE(class_like));

    node->class_like = ARENA_NEW(parser->arena, AstClass);
    *node->class_like = (AstClass){.type = type, .attributes = attributes, .modifiers = modifiers};
    if (type != AST_PLAIN_CLASS)
        parser_advance(parser);
    else
        expect_among(parser, T_CLASS,
                     modifiers ? "\"abstract\" or \"final\" or \"readonly\" or \"class\"" : "\"class\"");
    return node;
}

/* Parses all that follows the name. */
static Ast *parse_class_definition(Parser *parser, Ast *node)
{
    AstClass *class_like = node->class_like;
    size_t start = begin_list(parser);

    if (class_like->type == AST_PLAIN_CLASS && accept_token(parser, T_EXTENDS))
        class_like->parent = parse_class_name(parser);
    if (class_like->type == AST_ENUM && accept_token(parser, ':'))
        class_like->backing_type = parse_type(parser, true);
    if (class_like->type != AST_TRAIT &&
        accept_token(parser, class_like->type == AST_INTERFACE ? T_EXTENDS : T_IMPLEMENTS))
        class_like->interfaces = parse_comma_list(parser, parse_class_name);
    class_like->doc_comment = parser_take_doc_comment(parser);
    expect_token(parser, '{');
    enter_nesting(parser);
    while (!parser->failed && !accept_token(parser, '}'))
        add_to_list(parser, parse_member(parser));
    parser->depth--;
    class_like->members = parser_end_list(parser, start);
    return end_node(parser, node);
}

Ast *parse_class(Parser *parser, AstList attributes)
{
    AstClassType type = at_token(parser, T_INTERFACE) ? AST_INTERFACE
                        : at_token(parser, T_TRAIT)   ? AST_TRAIT
                        : at_token(parser, T_ENUM)    ? AST_ENUM
                                                      : AST_PLAIN_CLASS;
    Ast *node = begin_class(parser, type, attributes, parse_modifiers(parser, TARGET_CLASS));

    node->class_like->name = parse_plain_identifier(parser);
    return parse_class_definition(parser, node);
}

/* The constructor's arguments stand inside the class, and go to `creation`. */
Ast *parse_anonymous_class(Parser *parser, Ast *creation)
{
    AstList attributes = parse_attributes(parser);
    Ast *node = begin_class(parser, AST_PLAIN_CLASS, attributes, parse_modifiers(parser, TARGET_ANONYMOUS_CLASS));

    if (at_token(parser, '('))
        parse_arguments(parser, creation);
    return parse_class_definition(parser, node);
}
