/* frontend/php/parse_error.c: the parser's errors and warnings, in PHP's words. */
#include "frontend/php/parser_internal.h"

static void record_error(Parser *parser, SourceRange range, const char *format, va_list arguments) PRINTF_LIKE(3, 0);

static void record_error(Parser *parser, SourceRange range, const char *format, va_list arguments)
{
    if (!parser->failed)
        vfail_at(parser->error, range, format, arguments);
    parser->failed = true;
    parser_stop(parser);
}

void parser_fail(Parser *parser, SourceRange range, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    record_error(parser, range, format, arguments);
    va_end(arguments);
}

void parser_fail_compile(Parser *parser, SourceRange range, const char *format, ...)
{
    va_list arguments;

    if (!parser->failed)
        parser->file->is_compile_error = true;
    va_start(arguments, format);
    record_error(parser, range, format, arguments);
    va_end(arguments);
}

void parser_too_deep(Parser *parser)
{
    parser_fail(parser, parser->token.range, "Code is nested more than %d levels deep", AST_DEPTH_LIMIT);
}

void parser_warn(Parser *parser, SourceWarning warning)
{
    if (parser->failed)
        return;
    SourceWarning *copy = arena_copy(parser->arena, &warning, sizeof warning);
    *parser->next_warning = copy;
    parser->next_warning = &copy->next;
}

typedef struct Bracket {
    char opening, closing;
    uint32_t line;
} Bracket;

/* Only a syntax error needs to know which bracket is open, so the source is read again for it. */
static Bracket innermost_bracket(const Parser *parser)
{
    VEC(Bracket) open = {0};
    Lexer lexer;
    Token token;

    lexer_init(&lexer, parser->arena, parser->source, parser->options);
    for (lexer_next_without_whitespace(&lexer, &token); token.text.data < parser->token.text.data;
         lexer_next_without_whitespace(&lexer, &token)) {
        TokenKind kind = token.kind;
        if (kind == '(')
            VEC_PUSH(parser->arena, open, (Bracket){'(', ')', token.range.line});
        else if (kind == '[' || kind == T_ATTRIBUTE)
            VEC_PUSH(parser->arena, open, (Bracket){'[', ']', token.range.line});
        else if (kind == '{' || kind == T_CURLY_OPEN || kind == T_DOLLAR_OPEN_CURLY_BRACES)
            VEC_PUSH(parser->arena, open, (Bracket){'{', '}', token.range.line});
        else if ((kind == ')' || kind == ']' || kind == '}') && open.count)
            open.count--;
    }
    return open.count ? VEC_LAST(open) : (Bracket){0};
}

static void check_brackets(Parser *parser)
{
    TokenKind kind = parser->token.kind;
    SourceRange range = parser->token.range;

    if (kind != T_END && kind != ')' && kind != ']' && kind != '}')
        return;
    Bracket open = innermost_bracket(parser);
    if (open.closing == kind)
        return;
    if (!open.opening) {
        parser_fail(parser, range, "Unmatched '%c'", kind);
        return;
    }
    parser_fail(parser, range, "Unclosed '%c'%s%s", open.opening,
                open.line == range.line ? "" : arena_format(parser->arena, " on line %u", open.line),
                kind == T_END ? "" : arena_format(parser->arena, " does not match '%c'", kind));
}

static bool is_quote(char byte)
{
    return byte == '"' || byte == '\'';
}

/* Shows the start of the token's first line, without its quotes. */
static const char *describe_with_text(Arena *arena, const char *description, Slice text)
{
    enum {
        SHOWN_LENGTH = 30
    };
    const char *newline = memchr(text.data, '\n', text.length);

    if (newline)
        text.length = (size_t)(newline - text.data);
    if (text.length && is_quote(text.data[0]))
        text = slice_from(text, 1);
    if (text.length && is_quote(text.data[text.length - 1]))
        text.length--;
    if (text.length > SHOWN_LENGTH + strlen("..."))
        return arena_format(arena, "%s \"%.*s...\"", description, SHOWN_LENGTH, text.data);
    return arena_format(arena, "%s \"%.*s\"", description, SLICE_ARGS(text));
}

static const char *quoted_spelling(Arena *arena, TokenKind kind)
{
    const TokenInfo *info = token_info(kind);

    return info ? arena_format(arena, "\"%s\"", info->spelling) : arena_format(arena, "\"%c\"", kind);
}

static const char *describe_token(Arena *arena, const Token *token)
{
    const TokenInfo *info = token_info(token->kind);
    char first = token->text.data[0];

    if (token->kind == T_END)
        return "end of file";
    if (token->kind == '"')
        return "double-quote mark";
    if (token->kind == T_BAD_CHARACTER)
        return arena_format(arena, "character 0x%02X", (uint8_t)first);
    if (token->kind == T_CONSTANT_ENCAPSED_STRING && is_quote(first))
        return describe_with_text(arena, first == '"' ? "double-quoted string" : "single-quoted string", token->text);
    if (info && info->description)
        return describe_with_text(arena, info->description, token->text);
    return arena_format(arena, "token %s", quoted_spelling(arena, token->kind));
}

void parser_unexpected(Parser *parser, const char *expected)
{
    if (!parser->failed)
        check_brackets(parser);
    if (parser->failed)
        return;

    /* After a keyword that begins an argument, the last reading that PHP gives up is that of a name. */
    if (parser->label_line && parser->label_line == parser->last_line && parser->label_column == parser->last_column)
        expected = "\":\"";

    /* PHP reports the line that its lexer has reached. */
    SourceRange range = parser->token.range;
    if (!at_token(parser, ';') && !parser->has_peeked && parser->lexer.line > range.end_line)
        range = (SourceRange){range.end_line + 1, 1, range.end_line + 1, 1};
    else if (range.end_line != range.line)
        range = (SourceRange){range.end_line, range.end_column, range.end_line, range.end_column};
    parser_fail(parser, range, "syntax error, unexpected %s%s%s", describe_token(parser->arena, &parser->token),
                expected ? ", expecting " : "", expected ? expected : "");
}

void parser_missing(Parser *parser, TokenKind kind)
{
    const TokenInfo *info = token_info(kind);

    if (!parser->failed)
        parser_unexpected(parser, info && info->description ? info->description : quoted_spelling(parser->arena, kind));
}
