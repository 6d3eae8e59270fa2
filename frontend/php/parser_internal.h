/* frontend/php/parser_internal.h: the parser's state and the steps that all of its files take.
 *
 * Invariant: after the first error the current token is T_END for ever. Every loop ends there and every function
 * still returns a node, so nothing checks for failure but php_parse, which drops the tree.
 */
#pragma once

#include "frontend/php/lexer.h"
#include "frontend/php/parser.h"

typedef struct Parser {
    Token token;                     /* the first one that is not consumed */
    uint32_t last_line, last_column; /* where the one before it ended */
    Token peeked;
    bool has_peeked, failed;
    Slice doc_comment;                 /* the latest that no declaration has taken and no "}" has followed */
    Slice peeked_doc_comment;          /* one between `token` and `peeked` */
    uint32_t depth;                    /* of the construct being parsed */
    uint32_t deepest;                  /* the depth of the innermost node of the current expression, so far */
    uint32_t label_line, label_column; /* where the latest keyword that could have named an argument ended */
    bool saw_yield;                    /* in the current function */
    Lexer lexer;
    Buffer pending; /* the items of unfinished lists, innermost last */
    Arena *arena;
    Slice source;
    SourceOptions options;
    ParsedFile *file;
    SourceWarning **next_warning;
    Diagnostic *error;
} Parser;

/* parser.c: tokens. "?>" arrives as ';' and "<?=" as T_ECHO. */
void parser_advance(Parser *parser);
TokenKind parser_peek(Parser *parser);
void parser_stop(Parser *parser);
Slice parser_take_doc_comment(Parser *parser);

/* parse_error.c. `expected` is what PHP prints after "expecting", or NULL where it prints no such part. */
void parser_unexpected(Parser *parser, const char *expected) COLD;
void parser_missing(Parser *parser, TokenKind kind) COLD;
void parser_fail(Parser *parser, SourceRange range, const char *format, ...) PRINTF_LIKE(3, 4) COLD;
void parser_fail_compile(Parser *parser, SourceRange range, const char *format, ...) PRINTF_LIKE(3, 4) COLD;
void parser_warn(Parser *parser, SourceWarning warning) COLD;
void parser_too_deep(Parser *parser) COLD;

static inline bool at_token(const Parser *parser, TokenKind kind)
{
    return parser->token.kind == kind;
}

static inline bool accept_token(Parser *parser, TokenKind kind)
{
    if (!at_token(parser, kind))
        return false;
    parser_advance(parser);
    return true;
}

/* Consumes a token, or fails and names it as the only one possible. */
static inline void expect_token(Parser *parser, TokenKind kind)
{
    if (UNLIKELY(!accept_token(parser, kind)))
        parser_missing(parser, kind);
}

/* The same where others were possible. PHP lists up to four; with more, as after an expression, pass NULL. */
static inline void expect_among(Parser *parser, TokenKind kind, const char *expected)
{
    if (UNLIKELY(!accept_token(parser, kind)))
        parser_unexpected(parser, expected);
}

static inline Slice take_text(Parser *parser)
{
    Slice text = parser->token.text;
    parser_advance(parser);
    return text;
}

static inline bool is_ampersand(TokenKind kind)
{
    return kind == T_AMPERSAND_FOLLOWED_BY_VAR_OR_VARARG || kind == T_AMPERSAND_NOT_FOLLOWED_BY_VAR_OR_VARARG;
}

static inline bool accept_ampersand(Parser *parser)
{
    return is_ampersand(parser->token.kind) && accept_token(parser, parser->token.kind);
}

static inline bool is_name(TokenKind kind)
{
    return kind >= T_STRING && kind <= T_NAME_QUALIFIED;
}

static inline bool is_class_name(TokenKind kind)
{
    return is_name(kind) || kind == T_STATIC;
}

/* Members and named arguments may be called by nearly any keyword. */
static inline bool is_identifier(TokenKind kind)
{
    return kind == T_STRING || (kind >= T_INCLUDE && kind <= T_NS_C && kind != T_YIELD_FROM &&
                                kind != T_HALT_COMPILER && (kind < T_PRIVATE_SET || kind > T_PUBLIC_SET));
}

static inline void enter_nesting(Parser *parser)
{
    if (UNLIKELY(++parser->depth > AST_DEPTH_LIMIT))
        parser_too_deep(parser);
}

/* The size of a node that uses the given member of the union. */
#define AST_SIZE(member) (offsetof(Ast, member) + sizeof(__typeof__(((Ast *)NULL)->member)))

/* Starts a node at the current token. */
ALWAYS_INLINE Ast *begin_node(Parser *parser, AstKind kind, size_t size)
{
    Ast *node = arena_alloc(parser->arena, size);
    node->kind = kind;
    node->line = parser->token.range.line;
    node->range = parser->token.range;
    return node;
}

/* Starts a node around `first`, which sinks one level. */
ALWAYS_INLINE Ast *wrap_node(Parser *parser, AstKind kind, size_t size, const Ast *first)
{
    Ast *node = begin_node(parser, kind, size);
    node->line = first->line;
    node->range = first->range;
    if ((kind != AST_BINARY || first->kind != AST_BINARY) && UNLIKELY(++parser->deepest > AST_DEPTH_LIMIT))
        parser_too_deep(parser);
    return node;
}

/* Ends a node after the last consumed token. */
static inline Ast *end_node(const Parser *parser, Ast *node)
{
    node->range.end_line = parser->last_line;
    node->range.end_column = parser->last_column;
    return node;
}

/* The same, with PHP's rule for lines: that of the first child, or of the node's end if there is none. */
static inline Ast *end_node_at(const Parser *parser, Ast *node, const Ast *first_child)
{
    node->line = first_child ? first_child->line : parser->last_line;
    return end_node(parser, node);
}

static inline const Ast *first_of(AstList list)
{
    return list.count ? list.items[0] : NULL;
}

static inline size_t begin_list(const Parser *parser)
{
    return parser->pending.length;
}

static inline void add_to_list(Parser *parser, Ast *item)
{
    memcpy(buffer_extend(&parser->pending, sizeof(Ast *)), (const void *)&item, sizeof(Ast *));
}

/* parser.c: lists. `start` comes from begin_list. */
void *parser_end_items(Parser *parser, size_t start, size_t item_size, uint32_t *count);
AstList parser_end_list(Parser *parser, size_t start);
AstList parse_comma_list(Parser *parser, Ast *(*parse_item)(Parser *));
/* Allows a trailing comma: the list goes on while the token after a comma satisfies `starts_item`. */
AstList parse_open_list(Parser *parser, Ast *(*parse_item)(Parser *), bool (*starts_item)(TokenKind));

/* parse_literal.c */
Ast *parse_number(Parser *parser);
Ast *parse_quoted_string(Parser *parser);
Ast *parse_interpolated_string(Parser *parser); /* in double quotes, in backticks, or a heredoc */

/* parse_operand.c: names, variables and what can follow them. */
Slice parse_identifier(Parser *parser);
Slice parse_plain_identifier(Parser *parser);
Slice parse_variable_name(Parser *parser);
Ast *parse_text_node(Parser *parser, AstKind kind, size_t skipped_bytes);
Ast *parse_class_name(Parser *parser);
Ast *parse_class_reference(Parser *parser);
Ast *parse_simple_variable(Parser *parser);
Ast *parse_variable(Parser *parser);
Ast *parse_variable_or_pattern(Parser *parser);
Ast *parse_array(Parser *parser);
Ast *parse_chain(Parser *parser);
Ast *parse_postfix(Parser *parser, Ast *base);
bool parse_arguments(Parser *parser, Ast *call); /* returns whether a comma ended them */
bool ast_is_variable(const Ast *node);
bool token_starts_chain(TokenKind kind);

/* parse_expression.c */
Ast *parse_expression(Parser *parser);
Ast *parse_optional_expression(Parser *parser);
Ast *parse_expression_after(Parser *parser, Ast *first_operand);
Ast *parse_discardable_expression(Parser *parser); /* may start with "(void)" */
Ast *parse_condition(Parser *parser);              /* with its parentheses */
bool token_starts_expression(TokenKind kind);

/* parse_statement.c */
Ast *parse_file(Parser *parser);
Ast *parse_block(Parser *parser);

/* parse_function.c */
AstList parse_attributes(Parser *parser);
Ast *parse_type(Parser *parser, bool allows_static);
Ast *parse_optional_type(Parser *parser);
Ast *parse_function(Parser *parser, AstKind kind, AstList attributes, uint32_t modifiers);
Ast *parse_closure(Parser *parser, AstList attributes);
AstList parse_hooks(Parser *parser, Ast *owner);

/* parse_class.c */
typedef enum ModifierTarget {
    TARGET_CLASS,
    TARGET_ANONYMOUS_CLASS,
    TARGET_PROPERTY,
    TARGET_METHOD,
    TARGET_CONSTANT,
    TARGET_PARAMETER,
    TARGET_HOOK,
} ModifierTarget;

uint32_t parse_modifiers(Parser *parser, ModifierTarget target);
Ast *parse_class(Parser *parser, AstList attributes);
Ast *parse_anonymous_class(Parser *parser, Ast *creation);
Ast *parse_constant(Parser *parser);
