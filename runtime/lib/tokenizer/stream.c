/* In source that is known to parse, the tokens on each side of a keyword tell whether it serves as a name. */
#include "runtime/lib/tokenizer/stream.h"

#include "runtime/vm/settings.h"

void token_stream_open(Vm *vm, TokenStream *stream, const String *source, bool finds_names)
{
    *stream = (TokenStream){.finds_names = finds_names};
    lexer_init(&stream->lexer, &stream->arena, string_slice(source),
               (SourceOptions){.short_open_tag = setting_bool(vm, "short_open_tag")});
}

void token_stream_close(TokenStream *stream)
{
    arena_free(&stream->arena);
}

static TokenKind peek_significant(const TokenStream *stream)
{
    Lexer ahead = stream->lexer;
    Token token;

    /* The copy gets a stack of its own. */
    memset(&ahead.outer_modes, 0, sizeof ahead.outer_modes);
    do
        lexer_next(&ahead, &token);
    while (token_is_ignorable(token.kind));
    return token.kind;
}

static bool is_name(const TokenStream *stream, TokenKind keyword)
{
    TokenKind previous = stream->previous, next = peek_significant(stream);

    if (previous == T_DOUBLE_COLON || previous == T_NAMESPACE || next == '=')
        return true;
    if (previous == T_FUNCTION)
        return keyword != T_READONLY || next == '(';
    if (previous == T_CASE)
        return next == ';';
    if (!stream->is_in_adaptations)
        return (previous == '(' || previous == ',') && next == ':';

    bool is_modifier = keyword >= T_STATIC && keyword <= T_READONLY;
    return next == T_AS || (next == ';' && !(previous == T_AS && is_modifier));
}

void token_stream_find_name(TokenStream *stream, Token *token)
{
    if (token_is_ignorable(token->kind) || token->kind == T_AMPERSAND_NOT_FOLLOWED_BY_VAR_OR_VARARG)
        return;
    if (token->kind >= T_INCLUDE && token->kind <= T_NS_C && is_name(stream, token->kind))
        token->kind = T_STRING;

    /* Of the statements that start with "use", only that of traits has a brace after a name. */
    if (token->kind == '{' || token->kind == '}')
        stream->is_in_adaptations = token->kind == '{' && stream->is_in_trait_use && stream->previous != T_NS_SEPARATOR;
    if (token->kind == T_USE || token->kind < T_LNUMBER)
        stream->is_in_trait_use = token->kind == T_USE || (token->kind == ',' && stream->is_in_trait_use);
    stream->previous = token->kind;
}
