/* frontend/php/lexer.h: PHP source to tokens.
 *
 * The lexer never fails and decodes nothing: every byte of the source belongs to one token, and judging a token is
 * the parser's work. A line ends at LF, CRLF or a lone CR.
 */
#pragma once

#include "base/vec.h"
#include "frontend/php/source.h"

/* A token of one punctuation character has that character as its kind. */
typedef int TokenKind;

enum {
    T_END = 0,
#define TOKEN(name, id, spelling, description) name = (id),
#include "frontend/php/tokens.def"
#undef TOKEN
    TOKEN_KIND_LIMIT
};

typedef struct Token {
    TokenKind kind;
    SourceRange range;
    Slice text;
} Token;

typedef struct TokenInfo {
    const char *name, *spelling, *description;
} TokenInfo;

/* The row of tokens.def, or NULL for a single character and for any number that is no token. */
const TokenInfo *token_info(int64_t kind);

typedef enum LexerState {
    LEX_HTML,
    LEX_CODE,
    LEX_PROPERTY, /* after "->", where keywords are names */
    LEX_QUOTES,
    LEX_BACKTICKS,
    LEX_HEREDOC,
    LEX_NOWDOC,
    LEX_HEREDOC_END,
    LEX_VARIABLE_NAME, /* after "${" in a string */
    LEX_OFFSET,        /* at the "[" of "$name[" in a string */
} LexerState;

typedef struct LexerMode {
    LexerState state;
    Slice label; /* of a heredoc or nowdoc */
} LexerMode;

typedef struct Lexer {
    const char *cursor, *limit, *line_start;
    uint32_t line;
    LexerMode mode;
    VEC(LexerMode) outer_modes;
    Arena *arena;
    bool short_open_tag;
    bool halting;               /* lexer_next has met __halt_compiler */
    uint8_t tokens_before_halt; /* and so many more are code */
} Lexer;

/* A NUL byte must follow the source. The arena holds the lexer's stack. */
void lexer_init(Lexer *lexer, Arena *arena, Slice source, SourceOptions options);

/* Gives the tokens of token_get_all, then T_END for ever. That function shows kinds below 256 by their text alone. */
void lexer_next(Lexer *lexer, Token *token);

/* For a parser: drops whitespace, and leaves __halt_compiler to the caller. */
void lexer_next_without_whitespace(Lexer *lexer, Token *token);

/* Reads an integer literal of any base. Returns false if it exceeds INT64_MAX, and then only `approximation` is set.
 * An octal literal ends at its first 8 or 9. */
bool read_integer_literal(Slice text, int64_t *value, double *approximation);

static inline bool starts_label(char byte)
{
    return (uint8_t)((byte | 0x20) - 'a') < 26 || byte == '_' || (uint8_t)byte >= 0x80;
}

static inline bool continues_label(char byte)
{
    return starts_label(byte) || (byte >= '0' && byte <= '9');
}

/* The number of bytes in the line break at `text`, or 0. */
static inline size_t line_break_length(const char *text)
{
    return text[0] == '\r' ? 1 + (text[1] == '\n') : text[0] == '\n';
}

/* The value of a digit of a base up to 16, or 16 for any other byte. */
static inline unsigned literal_digit_value(char byte)
{
    char lower = ascii_lower(byte);
    if (lower >= '0' && lower <= '9')
        return (unsigned)(lower - '0');
    return lower >= 'a' && lower <= 'f' ? (unsigned)(lower - 'a' + 10) : 16;
}
