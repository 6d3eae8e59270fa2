/* Converts between each encoding and decoded text. */
#include <endian.h>
#include <iconv.h>
#include <stdio.h>

#include "runtime/lib/mbstring/encoding.h"

enum {
    BYTE_ORDER_MARK = 0xfeff,
    UPPER_HALF = 128
};

/* The characters of the bytes from 128 up, for each FORM_TABLE encoding that has been used. */
typedef struct ByteTables {
    uint32_t *tables[ENCODING_COUNT];
} ByteTables;

static const Module tables_module = {.size = sizeof(ByteTables), .is_at_rest = module_always_rests};

static uint32_t convert_byte(iconv_t converter, char byte)
{
    uint32_t character;
    char *in = &byte, *out = (char *)&character;
    size_t in_left = 1, out_left = sizeof character;

    return iconv(converter, &in, &in_left, &out, &out_left) == 0 && !out_left ? character : BAD_CHARACTER;
}

static const uint32_t *byte_table(Vm *vm, const Encoding *encoding)
{
    uint32_t **place = &((ByteTables *)vm_module(vm, &tables_module))->tables[encoding - encodings];

    if (*place)
        return *place;

    iconv_t converter = iconv_open("WCHAR_T", encoding->name);
    if ((intptr_t)converter == -1)
        fatal_error(vm->cx, "The C library has no table for the encoding %s", encoding->name);

    /* PHP reads the five bytes that Windows-1252 leaves out as control characters. */
    bool fills_gaps = strcmp(encoding->name, "Windows-1252") == 0;
    uint32_t *table = *place = arena_alloc(&vm->arena, UPPER_HALF * sizeof *table);
    for (uint32_t i = 0; i < UPPER_HALF; i++) {
        table[i] = convert_byte(converter, (char)(UPPER_HALF + i));
        if (table[i] == BAD_CHARACTER && fills_gaps)
            table[i] = UPPER_HALF + i;
    }
    iconv_close(converter);
    return table;
}

static size_t unit_size(const Encoding *encoding)
{
    return encoding->form >= FORM_UCS4 ? 4 : 2;
}

static uint32_t load_unit(const char *bytes, size_t size, bool is_little)
{
    uint32_t unit = 0;

    for (size_t i = 0; i < size; i++)
        unit = unit << 8 | (uint8_t)bytes[is_little ? size - 1 - i : i];
    return unit;
}

void decoded_end_units(StringBuilder *out, uint32_t *high)
{
    if (*high)
        builder_append_byte(out, BAD_BYTE);
    *high = 0;
}

void decoded_append_unit(StringBuilder *out, uint32_t *high, uint32_t unit)
{
    bool is_low = (unit & 0xfc00) == 0xdc00;

    if (is_low) {
        decoded_append(out, *high ? unicode_from_surrogates(*high, unit) : BAD_CHARACTER);
        *high = 0;
        return;
    }
    decoded_end_units(out, high);
    if (unicode_is_surrogate(unit))
        *high = unit;
    else
        decoded_append(out, unit);
}

static void decode_units(StringBuilder *out, const Encoding *encoding, Slice text)
{
    size_t size = unit_size(encoding);
    bool is_little = encoding->order == ORDER_LITTLE;
    uint32_t high = 0;

    if (encoding->order == ORDER_MARKED && text.length >= size) {
        is_little = load_unit(text.data, size, true) == BYTE_ORDER_MARK;
        if (load_unit(text.data, size, is_little) == BYTE_ORDER_MARK)
            text = slice_from(text, size);
    }
    for (; text.length >= size; text = slice_from(text, size)) {
        uint32_t unit = load_unit(text.data, size, is_little);
        if (encoding->form == FORM_UTF16)
            decoded_append_unit(out, &high, unit);
        else
            decoded_append(out, encoding->form == FORM_UTF32 && unicode_is_surrogate(unit) ? BAD_CHARACTER : unit);
    }
    decoded_end_units(out, &high);
    if (text.length)
        builder_append_byte(out, BAD_BYTE);
}

static void decode_bytes(StringBuilder *out, const Encoding *encoding, Slice text)
{
    const uint32_t *table = encoding->form == FORM_TABLE ? byte_table(vm_of(out->cx), encoding) : NULL;

    for (const char *at = text.data, *end = at + text.length; at < end;) {
        uint32_t character = encoding->form == FORM_UTF8 ? utf8_read(&at, end) : (uint8_t)*at++;
        if (character >= UPPER_HALF && table)
            character = table[character - UPPER_HALF];
        else if (character >= UPPER_HALF && encoding->form == FORM_ASCII)
            character = BAD_CHARACTER;
        decoded_append(out, character);
    }
}

static bool needs_no_conversion(const Encoding *encoding, const String *text)
{
    return encoding_extends_ascii(encoding) && text_ascii_span(string_slice(text)) == text->length;
}

String *encoding_decode_slowly(Vm *vm, const Encoding *encoding, String *text)
{
    StringBuilder out = {.cx = vm->cx};

    if (needs_no_conversion(encoding, text))
        return string_dup(text);
    builder_reserve(&out, text->length);
    if (encoding_extends_ascii(encoding))
        decode_bytes(&out, encoding, string_slice(text));
    else if (encoding->form < FORM_UTF7)
        decode_units(&out, encoding, string_slice(text));
    else
        utf7_decode(&out, string_slice(text), encoding->form == FORM_UTF7_IMAP);
    return builder_finish(&out);
}

typedef struct Encoder {
    StringBuilder out;
    const Encoding *encoding;
    const uint32_t *table;
} Encoder;

ALWAYS_INLINE void write_unit(Encoder *encoder, uint32_t unit)
{
    bool is_little = encoder->encoding->order == ORDER_LITTLE;

    if (unit_size(encoder->encoding) == 2)
        memcpy(builder_extend(&encoder->out, 2),
               &(uint16_t){is_little ? htole16((uint16_t)unit) : htobe16((uint16_t)unit)}, 2);
    else
        memcpy(builder_extend(&encoder->out, 4), &(uint32_t){is_little ? htole32(unit) : htobe32(unit)}, 4);
}

static inline bool write_byte(Encoder *encoder, uint32_t character)
{
    uint32_t byte = character;

    if (character >= UPPER_HALF && encoder->table) {
        for (byte = UPPER_HALF; byte <= UINT8_MAX && encoder->table[byte - UPPER_HALF] != character; byte++) {
        }
    }
    if (byte > (encoder->encoding->form == FORM_ASCII ? INT8_MAX : UINT8_MAX))
        return false;
    builder_append_byte(&encoder->out, (char)byte);
    return true;
}

/* False if the encoding lacks the character. UTF-7 is written as UTF-8 here, and converted afterwards. */
ALWAYS_INLINE bool write_character(Encoder *encoder, uint32_t character)
{
    EncodingForm form = encoder->encoding->form;

    if (character == BAD_CHARACTER || (form == FORM_UCS2 && character > UINT16_MAX))
        return false;
    if (encoding_width(encoder->encoding) == 1)
        return write_byte(encoder, character);
    if (form == FORM_UTF8 || form >= FORM_UTF7) {
        decoded_append(&encoder->out, character);
    } else if (form == FORM_UTF16 && character > UINT16_MAX) {
        write_unit(encoder, unicode_high_surrogate(character));
        write_unit(encoder, unicode_low_surrogate(character));
    } else {
        write_unit(encoder, character);
    }
    return true;
}

static void substitute(Encoder *encoder, uint32_t character, Substitution *substitution)
{
    char text[16] = "?";

    substitution->count++;
    if (substitution->mode == SUBSTITUTE_NONE ||
        (substitution->mode == SUBSTITUTE_CHARACTER && write_character(encoder, substitution->character)))
        return;
    if (character != BAD_CHARACTER && substitution->mode != SUBSTITUTE_CHARACTER)
        (void)snprintf(text, sizeof text, substitution->mode == SUBSTITUTE_LONG ? "U+%X" : "&#x%X;", character);
    for (const char *at = text; *at; at++)
        write_character(encoder, (uint8_t)*at);
}

String *encoding_encode_take(Vm *vm, const Encoding *encoding, String *decoded, Substitution *substitution)
{
    if (encoding == ENCODING_UTF8 ? decoded_is_valid(decoded) : needs_no_conversion(encoding, decoded))
        return decoded;

    Encoder encoder = {{.cx = vm->cx}, encoding, encoding->form == FORM_TABLE ? byte_table(vm, encoding) : NULL};
    builder_reserve(&encoder.out, MIN(decoded->length * (encoding_extends_ascii(encoding) ? 1 : unit_size(encoding)),
                                      STRING_MAX_LENGTH));
    for (const char *at = decoded->data, *end = at + decoded->length; at < end;) {
        uint32_t character = decoded_read(&at);
        if (!write_character(&encoder, character))
            substitute(&encoder, character, substitution);
    }
    string_release(vm->cx, decoded);
    if (encoding->form < FORM_UTF7)
        return builder_finish(&encoder.out);

    StringBuilder out = {.cx = vm->cx};
    utf7_encode(&out, builder_slice(&encoder.out), encoding->form == FORM_UTF7_IMAP);
    builder_discard(&encoder.out);
    return builder_finish(&out);
}
