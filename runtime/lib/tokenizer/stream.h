/* runtime/lib/tokenizer/stream.h: the tokens of a PHP string, as the builtins show them. */
#pragma once

#include "frontend/php/lexer.h"
#include "runtime/vm/vm.h"

typedef struct TokenStream {
    Lexer lexer;
    Arena arena;
    bool finds_names;   /* a keyword that the grammar takes as a name becomes T_STRING */
    TokenKind previous; /* the last token that was not ignorable or an ampersand */
    bool is_in_trait_use, is_in_adaptations;
} TokenStream;

/* The stream must not move until it is closed, and borrows the source. */
void token_stream_open(Vm *vm, TokenStream *stream, const String *source, bool finds_names);
void token_stream_close(TokenStream *stream);

void token_stream_find_name(TokenStream *stream, Token *token);

/* False at the end. */
static inline bool token_stream_next(TokenStream *stream, Token *token)
{
    lexer_next(&stream->lexer, token);
    if (UNLIKELY(stream->finds_names))
        token_stream_find_name(stream, token);
    return token->kind != T_END;
}

static inline bool token_is_ignorable(int64_t kind)
{
    return kind == T_WHITESPACE || kind == T_COMMENT || kind == T_DOC_COMMENT || kind == T_OPEN_TAG;
}
