/* frontend/php/lexer_internal.h: what lexer.re, which scans code, shares with lexer_text.c, which scans text.
 *
 * A scanner starts at the lexer's cursor and makes exactly one token.
 */
#pragma once

#include "frontend/php/lexer.h"

static inline void push_mode(Lexer *lexer, LexerState state)
{
    VEC_PUSH(lexer->arena, lexer->outer_modes, lexer->mode);
    lexer->mode.state = state;
}

static inline void pop_mode(Lexer *lexer)
{
    if (lexer->outer_modes.count)
        lexer->mode = VEC_POP(lexer->outer_modes);
}

/* Makes the bytes from the cursor to `end`, which hold no line break, into a token. */
ALWAYS_INLINE void take_token(Lexer *lexer, Token *token, TokenKind kind, const char *end)
{
    token->kind = kind;
    token->text = (Slice){lexer->cursor, (size_t)(end - lexer->cursor)};
    token->range = (SourceRange){lexer->line, (uint32_t)(lexer->cursor - lexer->line_start) + 1, lexer->line,
                                 (uint32_t)(end - lexer->line_start)};
    lexer->cursor = end;
}

/* The same for bytes that may hold line breaks. */
void lexer_take_lines(Lexer *lexer, Token *token, TokenKind kind, const char *end);

/* The cursor is at the token's start, and the last argument is the first byte after its opening delimiter. */
void lexer_scan_line_comment(Lexer *lexer, Token *token, const char *body);
void lexer_scan_block_comment(Lexer *lexer, Token *token, const char *body);
void lexer_scan_single_quoted(Lexer *lexer, Token *token, const char *body);
void lexer_scan_double_quoted(Lexer *lexer, Token *token, const char *body);
void lexer_scan_heredoc_start(Lexer *lexer, Token *token, const char *body);

void lexer_scan_html(Lexer *lexer, Token *token);
void lexer_scan_string_part(Lexer *lexer, Token *token);
void lexer_scan_heredoc_end(Lexer *lexer, Token *token);
