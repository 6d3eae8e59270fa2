/* runtime/lib/strings/encode.c: hexadecimal, base64, quoted-printable and uuencode. */
#include "runtime/lib/strings/encode.h"

#include <endian.h>

#include "runtime/lib/strings/bytes.h"
#include "value/wide.h"

ALWAYS_INLINE Chunk hex_digits(Chunk nibbles)
{
    return nibbles + '0' + ((Chunk)(nibbles > 9) & ('a' - '0' - 10));
}

/* In lower case. */
static String *hex_encode(Context *cx, Slice bytes)
{
    static const char digits[] = "0123456789abcdef";
    String *result = string_alloc(cx, 2 * bytes.length);
    size_t at = 0;

    for (; at + sizeof(Chunk) <= bytes.length; at += sizeof(Chunk)) {
        Chunk chunk = chunk_load(bytes.data + at), high = hex_digits(chunk >> 4), low = hex_digits(chunk & 15);
        Chunk halves[] = {
            __builtin_shufflevector(high, low, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23),
            __builtin_shufflevector(high, low, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31)};
        memcpy(result->data + 2 * at, halves, sizeof halves);
    }
    for (; at < bytes.length; at++) {
        result->data[2 * at] = digits[(uint8_t)bytes.data[at] >> 4];
        result->data[2 * at + 1] = digits[bytes.data[at] & 15];
    }
    return result;
}

NATIVE(bin2hex)
{
    return value_string(hex_encode(vm->cx, string_slice(args[0].string)));
}

NATIVE(hex2bin)
{
    Slice text = string_slice(args[0].string);

    if (text.length % 2)
        return native_diagnose(vm, E_WARNING, "Hexadecimal input string must have an even length");
    String *result = string_alloc(vm->cx, text.length / 2);
    for (size_t i = 0; i < text.length / 2; i++) {
        int byte = hex_pair_value(text.data + 2 * i);
        if (byte < 0) {
            string_release(vm->cx, result);
            return native_diagnose(vm, E_WARNING, "Input string must be hexadecimal string");
        }
        result->data[i] = (char)byte;
    }
    return value_string(result);
}

/* Writes four characters for every three bytes. Bytes that the last group lacks count as zeros. */
ALWAYS_INLINE char *write_sextets(char *out, Slice bytes, const char *alphabet)
{
    for (size_t at = 0; at < bytes.length; at += 3, out += 4) {
        uint32_t group = 0;
        if (LIKELY(at + sizeof group <= bytes.length))
            memcpy(&group, bytes.data + at, sizeof group);
        else
            memcpy(&group, bytes.data + at, bytes.length - at);
        uint32_t bits = be32toh(group);
        out[0] = alphabet[bits >> 26];
        out[1] = alphabet[bits >> 20 & 63];
        out[2] = alphabet[bits >> 14 & 63];
        out[3] = alphabet[bits >> 8 & 63];
    }
    return out;
}

ALWAYS_INLINE char *write_group(char *out, uint32_t bits, size_t count)
{
    for (size_t i = 0; i < count; i++)
        *out++ = (char)(bits >> (16 - 8 * i));
    return out;
}

String *base64_encode(Context *cx, Slice bytes)
{
    String *result = string_alloc(cx, (bytes.length + 2) / 3 * 4);
    size_t done = wide_base64_encode(result->data, bytes);
    char *end = write_sextets(result->data + done / 3 * 4, slice_from(bytes, done), BASE64_ALPHABET);

    for (size_t missing = (3 - bytes.length % 3) % 3; missing; missing--)
        *--end = '=';
    return result;
}

/* One more than the value of each character of the alphabet. */
/* clang-format off */
static const uint8_t base64_ranks[256] = {
    ['A'] = 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26,
    ['a'] = 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52,
    ['0'] = 53, 54, 55, 56, 57, 58, 59, 60, 61, 62, ['+'] = 63, ['/'] = 64
};
/* clang-format on */

/* All ones for a character outside the alphabet. */
ALWAYS_INLINE uint32_t base64_value(char character)
{
    return (uint32_t)base64_ranks[(uint8_t)character] - 1;
}

/* Returns the end, or NULL. */
static char *write_base64_decoded(char *out, Slice text, bool is_strict)
{
    size_t pending = 0, padding = 0;
    uint32_t bits = 0;

    for (const char *at = text.data, *end = at + text.length; at < end; at++) {
        if (!pending && !padding && end - at >= 4) {
            bits =
                base64_value(at[0]) << 18 | base64_value(at[1]) << 12 | base64_value(at[2]) << 6 | base64_value(at[3]);
            if (LIKELY(bits >> 24 == 0)) {
                out[0] = (char)(bits >> 16);
                out[1] = (char)(bits >> 8);
                out[2] = (char)bits;
                out += 3;
                at += 3;
                continue;
            }
        }
        if (*at == '=') {
            padding += is_strict;
        } else if (base64_ranks[(uint8_t)*at] && !padding) {
            bits = bits << 6 | base64_value(*at);
            pending = (pending + 1) % 4;
            out = write_group(out, bits, pending ? 0 : 3);
        } else if (is_strict && *at != ' ' && *at != '\t' && *at != '\n' && *at != '\r') {
            return NULL;
        }
    }
    if (is_strict && (pending == 1 || padding > 2 || (padding && pending + padding != 4)))
        return NULL;
    return pending ? write_group(out, bits << 6 * (4 - pending), pending - 1) : out;
}

String *base64_decode(Context *cx, Slice text, bool is_strict)
{
    String *result = string_alloc(cx, text.length * 3 / 4);
    const char *end = write_base64_decoded(result->data, text, is_strict);

    if (end)
        return string_resize_take(cx, result, (size_t)(end - result->data));
    string_release(cx, result);
    return NULL;
}

NATIVE(base64_encode)
{
    return value_string(base64_encode(vm->cx, string_slice(args[0].string)));
}

NATIVE(base64_decode)
{
    String *result = base64_decode(vm->cx, string_slice(args[0].string), args[1].tag == KIND_TRUE);
    return result ? value_string(result) : VALUE_FALSE;
}

/* The columns that must be free for an escape, so that no line ends inside a UTF-8 sequence. */
static size_t room_for_escape(uint8_t byte)
{
    return byte < 0x80 ? 3 : byte < 0xe0 ? 6 : byte < 0xf0 ? 9 : byte <= 0xf4 ? 12 : 0;
}

NATIVE(quoted_printable_encode)
{
    enum {
        LINE_LIMIT = 75
    };
    StringBuilder out = {.cx = vm->cx};
    size_t column = 0;

    for (const char *at = args[0].string->data, *end = at + args[0].string->length; at < end; at++) {
        uint8_t byte = (uint8_t)*at;
        if (byte == '\r' && at[1] == '\n') {
            builder_append(&out, (Slice){at++, 2});
            column = 0;
            continue;
        }
        bool is_escaped = byte < ' ' || byte > '~' || byte == '=' || (byte == ' ' && at[1] == '\r');
        size_t room = is_escaped ? room_for_escape(byte) : 1;
        if (room && column + room > LINE_LIMIT) {
            builder_append(&out, SLICE("=\r\n"));
            column = 0;
        }
        column += is_escaped ? 3 : 1;
        if (is_escaped)
            write_hex_escape(builder_extend(&out, 3), '=', *at);
        else
            builder_append_byte(&out, *at);
    }
    return value_string(builder_finish(&out));
}

/* A NUL byte ends the text. */
NATIVE(quoted_printable_decode)
{
    String *result = string_alloc(vm->cx, args[0].string->length);
    char *out = result->data;

    for (const char *at = args[0].string->data; *at;) {
        if (*at != '=') {
            *out++ = *at++;
            continue;
        }
        const char *after = at + 1 + strspn(at + 1, " \t");
        int byte = hex_pair_value(at + 1);
        if (byte >= 0) {
            *out++ = (char)byte;
            at += 3;
        } else if (!*after || *after == '\r' || *after == '\n') {
            at = after + (*after == '\r');
            at += *at == '\n';
        } else {
            *out++ = *at++;
        }
    }
    return value_written_take(vm, result, out);
}

enum {
    UU_LINE_BYTES = 45
};

NATIVE(convert_uuencode)
{
    static const char alphabet[] = "`!\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_";
    Slice bytes = string_slice(args[0].string);
    String *result = string_alloc(vm->cx, (bytes.length + 2) / 3 * 4 + 2 * (bytes.length / UU_LINE_BYTES + 2));
    char *out = result->data;
    Slice line;

    do {
        line = (Slice){bytes.data, MIN(bytes.length, UU_LINE_BYTES)};
        *out++ = alphabet[line.length];
        out = write_sextets(out, line, alphabet);
        *out++ = '\n';
        bytes = slice_from(bytes, line.length);
    } while (line.length);
    return value_written_take(vm, result, out);
}

static uint32_t uu_value(char character)
{
    return (uint32_t)(character - ' ') & 63;
}

NATIVE(convert_uudecode)
{
    Slice text = string_slice(args[0].string);
    StringBuilder out = {.cx = vm->cx};

    if (!text.length)
        return VALUE_FALSE;
    for (size_t count = UU_LINE_BYTES; text.length && count >= UU_LINE_BYTES;) {
        count = uu_value(text.data[0]);
        size_t width = (count + 2) / 3 * 4;
        if (width >= text.length) {
            builder_discard(&out);
            return native_diagnose(vm, E_WARNING, "Argument #1 ($data) is not a valid uuencoded string");
        }
        for (size_t done = 0; done < count; done += 3) {
            const char *at = text.data + 1 + done / 3 * 4;
            size_t size = MIN(count - done, 3);
            write_group(builder_extend(&out, size),
                        uu_value(at[0]) << 18 | uu_value(at[1]) << 12 | uu_value(at[2]) << 6 | uu_value(at[3]), size);
        }
        text = slice_from(text, MIN(width + 2, text.length));
    }
    return value_string(builder_finish(&out));
}
