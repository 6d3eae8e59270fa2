#include "base/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint32_t hash_text(Slice text)
{
    if (text.length <= 1)
        return text.length ? HASH_OF_BYTE((uint8_t)text.data[0]) : HASH_OF_EMPTY;
    return (uint32_t)XXH3_64bits(text.data, text.length) | HASH_TEXT_BIT;
}

uint32_t hash_text_folded(Slice text)
{
    /* Setting bit 5 merges the two cases of a letter. It merges some punctuation too, which only costs a compare. */
    const uint64_t case_bits = 0x2020202020202020U, multiplier = 0x9e3779b97f4a7c15U;
    uint64_t hash = text.length, word = 0;
    size_t at = 0;

    for (; at + sizeof word < text.length; at += sizeof word) {
        memcpy(&word, text.data + at, sizeof word);
        hash = (hash ^ (word | case_bits)) * multiplier;
        hash ^= hash >> 32;
    }
    if (text.length >= sizeof word) {
        memcpy(&word, text.data + text.length - sizeof word, sizeof word);
    } else if (text.length >= sizeof(uint32_t)) {
        uint32_t first, last;
        memcpy(&first, text.data, sizeof first);
        memcpy(&last, text.data + text.length - sizeof last, sizeof last);
        word = (uint64_t)first << 32 | last;
    } else {
        for (; at < text.length; at++)
            word = word << 8 | (uint8_t)text.data[at];
    }
    return (uint32_t)(((hash ^ (word | case_bits)) * multiplier) >> 32) | HASH_TEXT_BIT;
}

uint64_t hash_salted(const void *bytes, size_t size, uint64_t salt)
{
    return XXH3_64bits_withSeed(bytes, size, salt);
}

uint64_t hash_content(const void *bytes, size_t size)
{
    return XXH3_64bits(bytes, size);
}

int hash_compare(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}
