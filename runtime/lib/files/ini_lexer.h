/* runtime/lib/files/ini_lexer.h: the tokens of an INI file. The parser says which part of a line it is in. */
#pragma once

#include "base/slice.h"

typedef enum IniPlace {
    INI_IN_LINE, /* before a key or a section */
    INI_IN_SECTION,
    INI_IN_OFFSET,
    INI_IN_VALUE,
    INI_IN_QUOTES,
    INI_IN_FALLBACK /* of ${name:-fallback} */
} IniPlace;

/* A byte of punctuation is its own kind. */
typedef enum IniTokenKind {
    INI_END = 256,
    INI_LINE_END,
    INI_KEY,
    INI_KEY_WITH_OFFSET,
    INI_SECTION,
    INI_TRUE,
    INI_FALSE,
    INI_NULL,
    INI_VARIABLE, /* "${" */
    /* From here on, pieces of text. */
    INI_NAME,
    INI_NUMBER,
    INI_TEXT,
    INI_BLANKS,
    INI_SINGLE_QUOTED,
    INI_DOUBLE_QUOTED /* with its escapes */
} IniTokenKind;

typedef struct IniToken {
    int kind;
    Slice text;
} IniToken;

typedef struct IniLexer {
    const char *at; /* a NUL byte ends the text */
    uint32_t line;
} IniLexer;

IniToken ini_next_token(IniLexer *lexer, IniPlace place);

/* For INI_SCANNER_RAW: a section's name, or a value, without its quotes. */
Slice ini_read_raw(IniLexer *lexer, bool is_section);

/* What follows "${", which may be empty. */
Slice ini_read_variable_name(IniLexer *lexer);

/* As PHP's syntax errors show it; NULL for punctuation. */
const char *ini_token_name(int kind);
