/* runtime/lib/strings/bytes.c: searching and counting in runs of bytes. Nothing reads past the end of a slice. */
#include "runtime/lib/strings/bytes.h"
#include "value/wide.h"

static const char *range_problem(Slice members, size_t dots)
{
    if (dots == 0)
        return ", no character to the left of '..'";
    if (dots + 2 >= members.length)
        return ", no character to the right of '..'";
    return (uint8_t)members.data[dots - 1] > (uint8_t)members.data[dots + 2] ? ", '..'-range needs to be incrementing"
                                                                             : "";
}

void byte_set_init_ranges(Vm *vm, ByteSet *set, Slice members)
{
    const uint8_t *bytes = (const uint8_t *)members.data;

    byte_set_clear(set);
    for (size_t i = 0; i < members.length; i++) {
        if (i + 3 < members.length && bytes[i + 1] == '.' && bytes[i + 2] == '.' && bytes[i + 3] >= bytes[i]) {
            for (unsigned byte = bytes[i]; byte <= bytes[i + 3]; byte++)
                byte_set_add(set, (char)byte);
            i += 3;
        } else if (bytes[i] == '.' && i + 1 < members.length && bytes[i + 1] == '.') {
            native_diagnose(vm, E_WARNING, "Invalid '..'-range%s", range_problem(members, i));
        } else {
            byte_set_add(set, members.data[i]);
        }
    }
}

/* Skips whole chunks, at a comparison for each member. */
static size_t span_chunks(Slice text, Slice members, bool are_members)
{
    size_t at = 0;

    for (; at + sizeof(Chunk) <= text.length; at += sizeof(Chunk)) {
        Chunk chunk = chunk_load(text.data + at), hits = {0};
        for (size_t i = 0; i < members.length; i++)
            hits |= (Chunk)(chunk == (uint8_t)members.data[i]);
        size_t first = chunk_first(are_members ? ~hits : hits);
        if (first < sizeof(Chunk))
            return at + first;
    }
    return at;
}

/* Whether each byte is one more than the one before, as the digits are. */
static bool is_ascending_run(Slice members)
{
    for (size_t i = 1; i < members.length; i++) {
        if ((uint8_t)members.data[i] != (uint8_t)members.data[i - 1] + 1)
            return false;
    }
    return members.length && members.length <= UINT8_MAX;
}

size_t text_span(Slice text, Slice members, bool are_members)
{
    size_t at = 0;

    if (members.length == 1 && !are_members) {
        const char *found = memchr(text.data, members.data[0], text.length);
        return found ? (size_t)(found - text.data) : text.length;
    }
    if (members.length == 1 && (!text.length || text.data[0] != members.data[0]))
        return 0;
    if (are_members && text.length >= 2 * WIDE_BLOCK && is_ascending_run(members))
        at = wide_skip_range(text, (uint8_t)members.data[0], (uint8_t)members.data[members.length - 1]);
    if (members.length <= sizeof(Chunk)) {
        at += span_chunks(slice_from(text, at), members, are_members);
        if (at + sizeof(Chunk) <= text.length)
            return at;
    }
    ByteSet set;
    byte_set_init(&set, members);
    while (at < text.length && byte_set_has(&set, text.data[at]) == are_members)
        at++;
    return at;
}

size_t text_count_byte(Slice text, char byte)
{
    enum {
        CHUNKS_PER_SUM = 15 /* so that the counts of all lanes together fit in one byte */
    };
    size_t count = 0, at = 0;

    while (at + sizeof(Chunk) <= text.length) {
        Chunk counts = {0};
        for (int i = 0; i < CHUNKS_PER_SUM && at + sizeof(Chunk) <= text.length; i++, at += sizeof(Chunk))
            counts -= (Chunk)(chunk_load(text.data + at) == (uint8_t)byte);
        uint64_t words[2];
        memcpy(words, &counts, sizeof counts);
        count += (words[0] + words[1]) * 0x0101010101010101U >> 56;
    }
    for (; at < text.length; at++)
        count += text.data[at] == byte;
    return count;
}

/* The first byte is known to match. */
ALWAYS_INLINE bool matches_at(const char *place, Slice needle)
{
    size_t last = needle.length - 1;
    return place[last] == needle.data[last] && (last < 2 || memcmp(place + 1, needle.data + 1, last - 1) == 0);
}

/* memchr is fastest while the first byte is rare. Once it is not, chunks test the first and last bytes together; and
 * where even those mislead, memmem keeps the time linear. */
const char *text_find_run(Slice haystack, Slice needle)
{
    enum {
        TOLERATED_MISSES = 16
    };

    if (needle.length > haystack.length)
        return NULL;
    if (!needle.length)
        return haystack.data;
    size_t last = needle.length - 1, misses = 0;
    const char *end = haystack.data + haystack.length - last;
    const char *at = memchr(haystack.data, needle.data[0], haystack.length - last);
    if (!at || matches_at(at, needle))
        return at;

    for (at++; (size_t)(end - at) >= sizeof(Chunk);) {
        size_t first = chunk_first((Chunk)((chunk_load(at) == (uint8_t)needle.data[0]) &
                                           (chunk_load(at + last) == (uint8_t)needle.data[last])));
        if (LIKELY(first == sizeof(Chunk))) {
            at += sizeof(Chunk);
            continue;
        }
        at += first;
        if (matches_at(at, needle))
            return at;
        at++;
        if (++misses > TOLERATED_MISSES + (size_t)(at - haystack.data) / needle.length)
            return memmem(at, (size_t)(end - at) + last, needle.data, needle.length);
    }
    for (; at < end; at++) {
        if (*at == needle.data[0] && matches_at(at, needle))
            return at;
    }
    return NULL;
}

const char *text_find_last(Slice haystack, Slice needle)
{
    if (needle.length > haystack.length)
        return NULL;
    if (!needle.length)
        return haystack.data + haystack.length;
    const char *at = haystack.data + haystack.length - needle.length + 1;
    do
        at = memrchr(haystack.data, needle.data[0], (size_t)(at - haystack.data));
    while (at && !matches_at(at, needle));
    return at;
}

size_t text_count(Slice haystack, Slice needle)
{
    if (needle.length == 1)
        return text_count_byte(haystack, needle.data[0]);
    const char *end = haystack.data + haystack.length;
    size_t count = 0;
    for (const char *at = haystack.data; (at = text_find_run(slice_between(at, end), needle)); at += needle.length)
        count++;
    return count;
}

void write_swapping(char *out, Slice text, char from, char to)
{
    size_t at = 0;

    for (; at + sizeof(Chunk) <= text.length; at += sizeof(Chunk)) {
        Chunk chunk = chunk_load(text.data + at);
        chunk ^= (Chunk)(chunk == (uint8_t)from) & (uint8_t)(from ^ to);
        memcpy(out + at, &chunk, sizeof chunk);
    }
    for (; at < text.length; at++)
        out[at] = (char)(text.data[at] == from ? to : text.data[at]);
}
