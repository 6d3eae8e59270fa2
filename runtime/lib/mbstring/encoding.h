/* runtime/lib/mbstring/encoding.h: the encodings that the mb_ builtins know, and the one form that they work on.
 *
 * *Decoded* text is UTF-8 in which the byte BAD_BYTE stands for each malformed character, and surrogates may occur.
 * Valid UTF-8 is its own decoded form, so the common case copies nothing.
 */
#pragma once

#include "runtime/lib/strings/bytes.h"
#include "runtime/lib/utf8.h"

#define BAD_BYTE '\xff'

typedef enum EncodingForm {
    FORM_UTF8,
    FORM_ASCII,
    FORM_LATIN1,
    FORM_TABLE, /* single bytes that extend ASCII, by the C library's table */
    FORM_UCS2,
    FORM_UTF16,
    FORM_UCS4,
    FORM_UTF32,
    FORM_UTF7,
    FORM_UTF7_IMAP
} EncodingForm;

typedef enum ByteOrder {
    ORDER_BIG,
    ORDER_LITTLE,
    ORDER_MARKED /* big, unless the text opens with a byte order mark */
} ByteOrder;

typedef struct Encoding {
    char name[13];
    uint8_t form, order;
    char aliases[113]; /* each followed by a space */
} Encoding;

enum {
    ENCODING_COUNT = 39
};

extern const Encoding encodings[ENCODING_COUNT];

#define ENCODING_UTF8 (&encodings[0])
#define ENCODING_ASCII (&encodings[1])

/* Ignores case. NULL for an unknown name. */
const Encoding *encoding_named(Slice name);

/* NULL for one that has none. */
const char *encoding_mime_name(const Encoding *encoding);

/* The size of every character, or zero if that varies. */
static inline size_t encoding_width(const Encoding *encoding)
{
    switch ((EncodingForm)encoding->form) {
    case FORM_ASCII:
    case FORM_LATIN1:
    case FORM_TABLE: return 1;
    case FORM_UCS2: return 2;
    case FORM_UCS4:
    case FORM_UTF32: return 4;
    default: return 0;
    }
}

static inline bool encoding_extends_ascii(const Encoding *encoding)
{
    return encoding->form <= FORM_TABLE;
}

typedef enum SubstitutionMode {
    SUBSTITUTE_CHARACTER,
    SUBSTITUTE_NONE,
    SUBSTITUTE_LONG,  /* U+20AC */
    SUBSTITUTE_ENTITY /* &#x20AC; */
} SubstitutionMode;

/* What is written for a character that is malformed, or that the encoding lacks. */
typedef struct Substitution {
    SubstitutionMode mode;
    uint32_t character;
    int64_t count; /* of the times it was used */
} Substitution;

String *encoding_decode_slowly(Vm *vm, const Encoding *encoding, String *text);

static inline String *encoding_decode(Vm *vm, const Encoding *encoding, String *text)
{
    return encoding == ENCODING_UTF8 && string_is_utf8(text) ? string_dup(text)
                                                             : encoding_decode_slowly(vm, encoding, text);
}

String *encoding_encode_take(Vm *vm, const Encoding *encoding, String *decoded, Substitution *substitution);

static inline bool decoded_is_valid(const String *decoded)
{
    return decoded->header.flags & STRING_VALID_UTF8 || !memchr(decoded->data, BAD_BYTE, decoded->length);
}

/* Reads one character of decoded text, which may be BAD_CHARACTER. */
ALWAYS_INLINE uint32_t decoded_read(const char **at)
{
    uint32_t character = (uint8_t) * (*at)++;

    if (character < 0x80)
        return character;
    if (character == (uint8_t)BAD_BYTE)
        return BAD_CHARACTER;

    unsigned following = 1 + (character >= 0xe0) + (character >= 0xf0);
    for (character &= 0x3fU >> following; following; following--)
        character = character << 6 | ((uint8_t) * (*at)++ & 0x3f);
    return character;
}

static inline void decoded_append(StringBuilder *out, uint32_t character)
{
    if (character < 0x80 || character > UNICODE_LAST)
        builder_append_byte(out, character < 0x80 ? (char)character : BAD_BYTE);
    else
        utf8_append(out, character);
}

/* The start of the character that ends at `at`. */
static inline const char *decoded_previous(const char *at)
{
    while (utf8_is_continuation(*--at)) {
    }
    return at;
}

/* Pairs UTF-16 surrogates as they come. `*high` is the one that waits, at first zero; flush it with end_units. */
void decoded_append_unit(StringBuilder *out, uint32_t *high, uint32_t unit);
void decoded_end_units(StringBuilder *out, uint32_t *high);

/* utf7.c. The text to encode has no BAD_BYTE. */
void utf7_decode(StringBuilder *out, Slice text, bool is_imap);
void utf7_encode(StringBuilder *out, Slice decoded, bool is_imap);
