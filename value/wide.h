/* value/wide.h: scans of long text, 32 bytes at a time, on processors that have AVX2.
 *
 * Each does as many whole blocks as it can, perhaps none, and returns how many bytes it has dealt with. The caller's
 * portable loop goes on from there.
 */
#pragma once

#include "value/string.h"

enum {
    WIDE_BLOCK = 32
};

/* Copies the text, with the other case for the 26 letters from `first_letter` on. */
size_t wide_flip_case(char *out, Slice text, uint8_t first_letter);

/* Adds the number of UTF-8 continuation bytes to `*count`. */
size_t wide_count_continuations(Slice text, size_t *count);

#define BASE64_ALPHABET "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

/* Writes four characters for every three bytes. */
size_t wide_base64_encode(char *out, Slice bytes);

/* Each of the rest stops at the first block that it cannot skip. */

/* Skips bytes from `lowest` to `highest`. */
size_t wide_skip_range(Slice text, uint8_t lowest, uint8_t highest);

size_t wide_skip_equal(const char *a, const char *b, size_t length);

/* Skips places that are not `head`, or that do not have `tail` `distance` bytes on, once `ignored` bits are set. The
 * bytes that far past the text must be readable. */
size_t wide_skip_to_pair(Slice text, uint8_t head, uint8_t tail, size_t distance, uint8_t ignored);
