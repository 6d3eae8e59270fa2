/* base/varint.h: unsigned LEB128 integers: seven bits a byte, lowest first. Each number has exactly one encoding. */
#pragma once

#include "base/buffer.h"

enum {
    LONGEST_VARINT = 10
};

/* Returns the place after the number. */
static inline char *varint_write(char *at, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        *at++ = (char)(number | 0x80);
    *at = (char)number;
    return at + 1;
}

static inline void varint_append(Buffer *out, uint64_t number)
{
    if (LIKELY(number < 0x80))
        buffer_append_byte(out, (uint8_t)number);
    else
        buffer_cut_at(out, varint_write(buffer_extend(out, LONGEST_VARINT), number));
}

/* Returns the place after the number, or NULL if it is cut short by `end`, over-long or wider than 64 bits. */
static inline const uint8_t *varint_read(const uint8_t *at, const uint8_t *end, uint64_t *number)
{
    *number = 0;
    for (unsigned shift = 0; at < end; shift += 7) {
        uint8_t byte = *at++;
        if (shift == 63 && byte > 1)
            return NULL;
        *number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return byte || !shift ? at : NULL;
    }
    return NULL;
}

/* Interleaves the signs (0, -1, 1, -2...), so that small negative numbers are short too. */
static inline uint64_t zigzag(int64_t number)
{
    return (uint64_t)number << 1 ^ (uint64_t)(number >> 63);
}

static inline int64_t unzigzag(uint64_t number)
{
    return (int64_t)(number >> 1 ^ -(number & 1));
}
