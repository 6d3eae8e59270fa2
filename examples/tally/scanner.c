/* examples/tally/scanner.c: Tally's tokens. Nothing here knows of Kiln. */
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "tally.h"

void refuse(const Scanner *scanner, const Token *token, const char *format, ...)
{
    va_list arguments;

    fprintf(stderr, "%s:%u:%u: ", scanner->path, token->line, token->column);
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

static void skip_space(Scanner *scanner)
{
    for (;; scanner->at++) {
        if (*scanner->at == '#')
            scanner->at += strcspn(scanner->at, "\n");
        if (!isspace((unsigned char)*scanner->at))
            return;
        if (*scanner->at == '\n') {
            scanner->line++;
            scanner->line_start = scanner->at + 1;
        }
    }
}

static Token scan(Scanner *scanner)
{
    skip_space(scanner);

    const char *at = scanner->at;
    Token token = {TOKEN_SYMBOL, at, 1, scanner->line, (uint32_t)(at - scanner->line_start) + 1};
    if (!*at) {
        token.kind = TOKEN_END;
        token.length = 0;
    } else if (isdigit((unsigned char)*at)) {
        token.kind = TOKEN_NUMBER;
        token.length = strspn(at, "0123456789");
    } else if (isalpha((unsigned char)*at)) {
        token.kind = TOKEN_NAME;
        while (isalnum((unsigned char)at[token.length]) || at[token.length] == '_')
            token.length++;
    } else if (*at == '"') {
        token.kind = TOKEN_STRING;
        token.length = strcspn(++token.text, "\"\n");
        if (token.text[token.length] != '"')
            refuse(scanner, &token, "the string is not closed");
    } else if (strchr("=!<>", *at) && at[1] == '=') {
        token.length = 2;
    }
    scanner->at = token.text + token.length + (token.kind == TOKEN_STRING);
    return token;
}

Scanner scanner_new(const char *path, const char *source)
{
    Scanner scanner = {.path = path, .at = source, .line_start = source, .line = 1};

    scanner.token = scan(&scanner);
    return scanner;
}

Token advance(Scanner *scanner)
{
    Token token = scanner->token;

    scanner->token = scan(scanner);
    return token;
}

bool next_is(const Scanner *scanner, const char *text)
{
    const Token *token = &scanner->token;

    return token->kind != TOKEN_STRING && token->length == strlen(text) && !memcmp(token->text, text, token->length);
}

bool accept(Scanner *scanner, const char *text)
{
    if (!next_is(scanner, text))
        return false;
    advance(scanner);
    return true;
}

void expect(Scanner *scanner, const char *text)
{
    if (!accept(scanner, text))
        refuse(scanner, &scanner->token, "expected %s", text);
}

Token expect_name(Scanner *scanner, char name[MAX_NAME])
{
    Token token = advance(scanner);

    if (token.kind != TOKEN_NAME || token.length >= MAX_NAME)
        refuse(scanner, &token, "expected a name of under %d letters", MAX_NAME);
    memcpy(name, token.text, token.length);
    name[token.length] = '\0';
    return token;
}
