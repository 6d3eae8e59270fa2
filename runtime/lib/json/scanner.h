/* runtime/lib/json/scanner.h: the scalars of a JSON text. The NUL byte after the text stops every scan. */
#pragma once

#include "runtime/lib/json/json.h"

typedef struct JsonScanner {
    const char *at, *end;
    int64_t flags;
    JsonError error;
    StringBuilder unescaped; /* holds the last string that had escapes */
} JsonScanner;

/* Returns the next byte that is not white space, and leaves the scanner at it. */
ALWAYS_INLINE char json_peek(JsonScanner *scanner)
{
    const char *at = scanner->at;

    while ((uint8_t)*at <= ' ' && (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r'))
        at++;
    scanner->at = at;
    return *at;
}

/* Each returns false with `error` set. */

/* At an opening quote. The text lasts until the next scan. */
bool json_scan_string(JsonScanner *scanner, Slice *text);

/* At what should be a string, a number or a literal. */
bool json_scan_scalar(JsonScanner *scanner, Value *value);

/* At a token that does not belong there. A fault within the token is reported in preference. */
bool json_refuse_token(JsonScanner *scanner);
