/* examples/tally/tally.h: a one-pass compiler for Tally, a small language, on Kiln's API. README.md has the grammar. */
#ifndef TALLY_H
#define TALLY_H

#include <kiln/compiler.h>

enum {
    MAX_NAME = 64,
    MAX_VARIABLES = 256,
    MAX_NESTING = 200
};

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_NAME,
    TOKEN_SYMBOL
} TokenKind;

typedef struct Token {
    TokenKind kind;
    const char *text; /* of a string, without its quotes */
    size_t length;
    uint32_t line, column;
} Token;

typedef struct Scanner {
    const char *path;
    const char *at, *line_start;
    uint32_t line;
    Token token; /* the next one */
} Scanner;

/* Prints the message with the token's position, and exits. */
_Noreturn void refuse(const Scanner *scanner, const Token *token, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

Scanner scanner_new(const char *path, const char *source);
Token advance(Scanner *scanner);

/* For a symbol or a keyword. */
bool next_is(const Scanner *scanner, const char *text);
bool accept(Scanner *scanner, const char *text);
void expect(Scanner *scanner, const char *text);
Token expect_name(Scanner *scanner, char name[MAX_NAME]);

/* Adds the whole source to the unit. */
void compile(Scanner *scanner, KilnUnit *unit);

#endif
