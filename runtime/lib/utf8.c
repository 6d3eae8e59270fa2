/* Most text is ASCII, so the scans go a word at a time until they meet a byte that is not. */
#include "runtime/lib/utf8.h"
#include "value/wide.h"

#define HIGH_BITS 0x8080808080808080U

static uint64_t load_word(const char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

uint32_t utf8_read_sequence(const char **at, const char *end)
{
    uint32_t lead = (uint8_t) * (*at)++;
    if (lead < 0xc2 || lead > 0xf4)
        return BAD_CHARACTER;

    /* The range of the second byte rules out overlong forms, surrogates and what lies past the last character. */
    uint8_t lowest = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    uint8_t highest = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    unsigned following = 1 + (lead >= 0xe0) + (lead >= 0xf0);
    uint32_t character = lead & (0x3fU >> following);

    for (; following; following--, lowest = 0x80, highest = 0xbf) {
        if (*at == end || (uint8_t) * *at < lowest || (uint8_t) * *at > highest)
            return BAD_CHARACTER;
        character = character << 6 | ((uint8_t) * (*at)++ & 0x3f);
    }
    return character;
}

void utf8_append(StringBuilder *out, uint32_t character)
{
    if (character < 0x80) {
        builder_append_byte(out, (char)character);
        return;
    }
    size_t size = 2U + (character >= 0x800) + (character >= 0x10000);
    char *bytes = builder_extend(out, size);

    for (size_t i = size - 1; i > 0; i--, character >>= 6)
        bytes[i] = (char)(0x80 | (character & 0x3f));
    bytes[0] = (char)(0xff00U >> size | character);
}

size_t text_ascii_span(Slice text)
{
    size_t at = 0;

    while (at + 16 <= text.length && !((load_word(text.data + at) | load_word(text.data + at + 8)) & HIGH_BITS))
        at += 16;
    if (at + 8 <= text.length && !(load_word(text.data + at) & HIGH_BITS))
        at += 8;
    while (at < text.length && (uint8_t)text.data[at] < 0x80)
        at++;
    return at;
}

bool text_is_utf8(Slice text)
{
    const char *at = text.data, *end = at + text.length;

    while (at < end) {
        if ((uint8_t)*at < 0x80)
            at += text_ascii_span((Slice){at, (size_t)(end - at)});
        else if (utf8_read_sequence(&at, end) == BAD_CHARACTER)
            return false;
    }
    return true;
}

static size_t count_continuations(uint64_t word)
{
    return ((word & ~(word << 1) & HIGH_BITS) >> 7) * 0x0101010101010101U >> 56;
}

size_t utf8_count(Slice text)
{
    size_t continuations = 0, at = text.length >= WIDE_BLOCK ? wide_count_continuations(text, &continuations) : 0;

    for (; at + 8 <= text.length; at += 8)
        continuations += count_continuations(load_word(text.data + at));
    for (; at < text.length; at++)
        continuations += utf8_is_continuation(text.data[at]);
    return text.length - continuations;
}

size_t utf8_span(Slice text, size_t count)
{
    size_t at = 0;

    if (count >= text.length)
        return text.length;
    for (; count >= 8 && at + 8 <= text.length; at += 8)
        count -= 8 - count_continuations(load_word(text.data + at));
    for (; at < text.length; at++) {
        if (!utf8_is_continuation(text.data[at]) && !count--)
            break;
    }
    return at;
}

/* The size of the text without its last `count` characters. */
static size_t span_without_last(Slice text, uint64_t count)
{
    size_t at = text.length;

    while (count && at)
        count -= !utf8_is_continuation(text.data[--at]);
    return at;
}

Slice utf8_select(Slice text, int64_t offset, int64_t length)
{
    text = slice_from(text, offset < 0 ? span_without_last(text, -(uint64_t)offset) : utf8_span(text, (size_t)offset));
    text.length = length < 0 ? span_without_last(text, -(uint64_t)length) : utf8_span(text, (size_t)length);
    return text;
}
