/* runtime/lib/strings/html.h: the character sets, document types and entities that the HTML builtins know. */
#pragma once

#include "runtime/lib/strings/bytes.h"

enum {
    ENT_SINGLE_QUOTE = 1,
    ENT_DOUBLE_QUOTE = 2,
    ENT_IGNORE = 4,
    ENT_SUBSTITUTE = 8,
    ENT_DOCTYPE_BITS = 48,
    ENT_DISALLOWED = 128
};

typedef enum Doctype {
    DOCTYPE_HTML401 = 0,
    DOCTYPE_XML1 = 16,
    DOCTYPE_XHTML = 32,
    DOCTYPE_HTML5 = 48
} Doctype;

/* Those before UTF-8 have one byte a character. Of those after it, only the ASCII characters have a known meaning. */
typedef enum Charset {
    CHARSET_LATIN1,
    CHARSET_LATIN9,
    CHARSET_CP1252,
    CHARSET_CP1251,
    CHARSET_CYRILLIC,
    CHARSET_CP866,
    CHARSET_KOI8R,
    CHARSET_MAC_ROMAN,
    CHARSET_UTF8,
    CHARSET_BIG5,
    CHARSET_BIG5_HKSCS,
    CHARSET_GB2312,
    CHARSET_SHIFT_JIS,
    CHARSET_EUC_JP
} Charset;

/* From a builtin's `?string $encoding` or else the settings. An unknown one warns. */
Charset charset_choose(Vm *vm, Value encoding);

typedef struct Character {
    uint32_t code;   /* in UTF-8 the code point, and otherwise the first byte; NO_INDEX for an invalid sequence */
    uint32_t length; /* at least 1 */
} Character;

/* The first character of a text that is not empty. */
Character charset_read(Charset charset, Slice text);

/* For a set of one byte a character. NO_INDEX for a byte that it does not define. */
uint32_t charset_to_unicode(Charset charset, uint8_t byte);

/* For any set but UTF-8. Negative where no single byte means the code point. */
int charset_from_unicode(Charset charset, uint32_t code);

bool doctype_allows(Doctype doctype, uint32_t code);

static inline bool flags_exempt_quote(int64_t flags, uint32_t code)
{
    return (code == '\'' && !(flags & ENT_SINGLE_QUOTE)) || (code == '"' && !(flags & ENT_DOUBLE_QUOTE));
}

static inline bool is_markup_character(uint32_t code)
{
    return code == '&' || code == '<' || code == '>' || code == '"' || code == '\'';
}

typedef struct Entity {
    char name[32];
    uint32_t code, second; /* `second` is zero in an entity of one code point */
} Entity;

/* The entity that encodes these code points, or NULL. The apostrophe has none. */
const Entity *entity_for(Doctype doctype, uint32_t code, uint32_t second);

/* Those same entities in the order of their code points; NULL past the last. */
const Entity *entity_at(Doctype doctype, size_t position);

typedef struct Reference {
    size_t length; /* zero if there is no well-formed reference to a known entity or to a code point */
    uint32_t code, second;
    bool is_numeric;
} Reference;

/* Reads "&name;", "&#N;" or "&#xN;" from an ampersand in a text that ends in a NUL byte. */
Reference reference_read(const char *ampersand, Doctype doctype);

/* Writes a code point as UTF-8, and `second` unless it is zero. Returns the end. */
char *write_code_points(char *out, uint32_t code, uint32_t second);
