/* UTF-7 (RFC 2152) and its variant for IMAP (RFC 3501), which write most characters as runs of UTF-16 in Base64. */
#include "runtime/lib/mbstring/encoding.h"

/* Bits on their way between 16-bit units and 6-bit digits. */
typedef struct BitQueue {
    uint32_t bits;
    unsigned count;
} BitQueue;

static void queue_push(BitQueue *queue, uint32_t bits, unsigned count)
{
    queue->bits = queue->bits << count | bits;
    queue->count += count;
}

static uint32_t queue_pop(BitQueue *queue, unsigned count)
{
    queue->count -= count;
    uint32_t bits = queue->bits >> queue->count;
    queue->bits &= (1U << queue->count) - 1;
    return bits;
}

static const char *digits_of(bool is_imap)
{
    return is_imap ? "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+,"
                   : "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
}

static bool is_among(uint32_t character, const char *members)
{
    return character && character < 0x80 && strchr(members, (int)character);
}

static bool is_written_directly(uint32_t character, bool is_imap)
{
    if (is_imap)
        return character >= ' ' && character <= '~';
    return character < 0x80 &&
           (!character || byte_is_alphanumeric((char)character) || is_among(character, "'(),-./:? \t\r\n"));
}

/* Reads the digits of a run and the hyphen that ends it, which only IMAP requires. */
static const char *decode_run(StringBuilder *out, const char *at, const char *end, bool is_imap)
{
    const char *digits = digits_of(is_imap);
    BitQueue queue = {0};
    uint32_t high = 0;

    for (; at < end && is_among((uint8_t)*at, digits); at++) {
        queue_push(&queue, (uint32_t)(strchr(digits, *at) - digits), 6);
        if (queue.count < 16)
            continue;
        uint32_t unit = queue_pop(&queue, 16);
        if (is_imap && unit != '&' && is_written_directly(unit, true))
            builder_append_byte(out, BAD_BYTE);
        else
            decoded_append_unit(out, &high, unit);
    }
    bool has_hyphen = at < end && *at == '-';
    if (high || queue.bits || queue.count >= 6 || (is_imap && !has_hyphen))
        builder_append_byte(out, BAD_BYTE);
    return at + (has_hyphen || (is_imap && at < end));
}

void utf7_decode(StringBuilder *out, Slice text, bool is_imap)
{
    char shift = is_imap ? '&' : '+';

    for (const char *at = text.data, *end = at + text.length; at < end;) {
        char byte = *at++;
        if (byte == shift && at < end && *at == '-') {
            builder_append_byte(out, shift);
            at++;
        } else if (byte == shift) {
            at = decode_run(out, at, end, is_imap);
        } else {
            bool is_valid =
                is_written_directly((uint8_t)byte, is_imap) || is_among((uint8_t)byte, "!\"#$%&*;<=>@[]^_`{|}");
            builder_append_byte(out, is_valid ? byte : BAD_BYTE);
        }
    }
}

static void encode_bits(StringBuilder *out, BitQueue *queue, uint32_t bits, unsigned count, bool is_imap)
{
    for (queue_push(queue, bits, count); queue->count >= 6;)
        builder_append_byte(out, digits_of(is_imap)[queue_pop(queue, 6)]);
}

static const char *encode_run(StringBuilder *out, const char *at, const char *end, bool is_imap)
{
    BitQueue queue = {0};

    builder_append_byte(out, is_imap ? '&' : '+');
    while (at < end && !is_written_directly((uint8_t)*at, is_imap)) {
        uint32_t character = decoded_read(&at);
        if (character > UINT16_MAX) {
            encode_bits(out, &queue, unicode_high_surrogate(character), 16, is_imap);
            character = unicode_low_surrogate(character);
        }
        encode_bits(out, &queue, character, 16, is_imap);
    }
    if (queue.count)
        encode_bits(out, &queue, 0, 6 - queue.count, is_imap);
    if (is_imap || at == end || !is_among((uint8_t)*at, "'(),.:? \t\r\n"))
        builder_append_byte(out, '-');
    return at;
}

void utf7_encode(StringBuilder *out, Slice decoded, bool is_imap)
{
    for (const char *at = decoded.data, *end = at + decoded.length; at < end;) {
        if (!is_written_directly((uint8_t)*at, is_imap)) {
            at = encode_run(out, at, end, is_imap);
            continue;
        }
        builder_append_byte(out, *at);
        if (*at++ == '&')
            builder_append_byte(out, '-');
    }
}
