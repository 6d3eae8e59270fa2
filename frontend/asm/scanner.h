/* frontend/asm/scanner.h: the tokens of .kasm text, one at a time.
 *
 * Invariant: after the first failure every token is ASM_END, and every read gives a harmless value. So parsers test
 * for failure only where they would otherwise loop.
 */
#pragma once

#include "base/arena.h"
#include "base/diagnostic.h"

typedef enum AsmTokenKind {
    ASM_END,
    ASM_BREAK, /* a newline or a semicolon */
    ASM_WORD,
    ASM_NUMBER,
    ASM_STRING,
    ASM_LOCAL,     /* $name or $"name" */
    ASM_TEMPORARY, /* %name */
    ASM_LABEL,     /* @name */
    ASM_REFERENCE, /* #name */
    ASM_SYMBOL
} AsmTokenKind;

typedef struct AsmToken {
    AsmTokenKind kind;
    Slice text;  /* as it is written */
    Slice value; /* without its sigil, quotes and escapes. It lasts as long as the text and the arena */
    SourceRange range;
} AsmToken;

typedef struct Scanner {
    AsmToken token;       /* the next to be read */
    SourceRange previous; /* of the last one that was */
    const char *at, *end, *line_start;
    uint32_t line;
    Arena *arena;
    Diagnostic *error;
    bool failed;
} Scanner;

void scanner_init(Scanner *in, Slice text, Arena *arena, Diagnostic *error);

/* Returns the current token, and moves on. */
AsmToken scan(Scanner *in);

void scan_fail(Scanner *in, SourceRange range, const char *format, ...) PRINTF_LIKE(3, 4) COLD;

/* Fails at the current token with "expected WHAT, found ...". */
void scan_fail_expecting(Scanner *in, const char *what) COLD;

/* For words and symbols: whether the current token is this one; the same, and move past it; fail if it is not. */
bool scan_sees(const Scanner *in, const char *text);
bool scan_accept(Scanner *in, const char *text);
void scan_expect(Scanner *in, const char *text);

AsmToken scan_kind(Scanner *in, AsmTokenKind kind, const char *what);

/* Decimal, or hexadecimal after 0x, which may fill all 64 bits. */
int64_t scan_integer(Scanner *in, int64_t lowest, int64_t highest);

static inline uint32_t scan_count(Scanner *in)
{
    return (uint32_t)scan_integer(in, 0, UINT32_MAX);
}

/* Whether the statement is over: at a break, a closing brace or the end. */
bool scan_sees_statement_end(const Scanner *in);
void scan_skip_breaks(Scanner *in);

/* For `while (scan_next_item(in, ")", count))`, after the opening bracket. It reads the comma after each of the `count`
 * items so far, and the closing bracket. Lists may span lines and may end in a comma. */
bool scan_next_item(Scanner *in, const char *closing, uint32_t count);

/* Likewise after the opening brace at `opening`: false once it has read the closing one. */
bool scan_next_statement(Scanner *in, SourceRange opening);
