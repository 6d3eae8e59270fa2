#include "value/wide.h"

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 static __attribute__((target("avx2")))
#define IF_SUPPORTED(call) (__builtin_cpu_supports("avx2") ? (call) : 0)

typedef uint8_t Block __attribute__((vector_size(WIDE_BLOCK)));

AVX2 inline Block load(const char *bytes)
{
    return (Block)_mm256_loadu_si256((const __m256i *)bytes);
}

AVX2 inline uint32_t high_bits(Block block)
{
    return (uint32_t)_mm256_movemask_epi8((__m256i)block);
}

/* All ones in each byte that is one of the `count` from `lowest` on. Comparisons are signed, hence the bias. */
AVX2 inline Block within(Block block, uint8_t lowest, uint8_t count)
{
    return (Block)_mm256_cmpgt_epi8(_mm256_set1_epi8((char)(count ^ 0x80)),
                                    (__m256i)(block - (uint8_t)(lowest ^ 0x80)));
}

AVX2 size_t flip_case(char *out, Slice text, uint8_t first_letter)
{
    size_t at = 0;

    for (; at + WIDE_BLOCK <= text.length; at += WIDE_BLOCK) {
        Block block = load(text.data + at);
        block ^= within(block, first_letter, 26) & ('a' - 'A');
        memcpy(out + at, &block, sizeof block);
    }
    return at;
}

AVX2 size_t count_continuations(Slice text, size_t *count)
{
    size_t at = 0, found = 0;

    for (; at + WIDE_BLOCK <= text.length; at += WIDE_BLOCK)
        found += (size_t)__builtin_popcount(high_bits(within(load(text.data + at), 0x80, 0x40)));
    *count += found;
    return at;
}

/* After Muła and Lemire, "Faster Base64 Encoding and Decoding Using AVX2 Instructions" (2018). */
AVX2 size_t encode_base64_by_32(char *out, Slice bytes)
{
    /* Each group becomes two big-endian halves, which overlap in its middle byte. */
    const __m256i pairs = _mm256_broadcastsi128_si256(_mm_setr_epi8(1, 0, 2, 1, 4, 3, 5, 4, 7, 6, 8, 7, 10, 9, 11, 10));
    /* What is added to a sextet, for each of the alphabet's runs: A to Z, a to z, each digit, + and /. */
    const __m256i shifts = _mm256_broadcastsi128_si256(
        _mm_setr_epi8('A', 'a' - 26, -4, -4, -4, -4, -4, -4, -4, -4, -4, -4, '+' - 62, '/' - 63, 0, 0));
    size_t at = 0;

#pragma GCC unroll 4
    for (; at + WIDE_BLOCK <= bytes.length; at += WIDE_BLOCK * 3 / 4, out += WIDE_BLOCK) {
        __m256i halves =
            _mm256_loadu2_m128i((const __m128i *)(bytes.data + at + 12), (const __m128i *)(bytes.data + at));
        __m256i bits = _mm256_shuffle_epi8(halves, pairs);
        /* Multiplying shifts the two halves of a group by different amounts. */
        __m256i even = _mm256_mulhi_epu16(bits & _mm256_set1_epi32(0x0fc0fc00), _mm256_set1_epi32(1 << 6 | 1 << 26));
        __m256i odd = _mm256_mullo_epi16(bits & _mm256_set1_epi32(0x003f03f0), _mm256_set1_epi32(1 << 4 | 1 << 24));
        Block sextets = (Block)(even | odd);
        Block runs = (Block)_mm256_subs_epu8((__m256i)sextets, _mm256_set1_epi8(51)) -
                     (Block)_mm256_cmpgt_epi8((__m256i)sextets, _mm256_set1_epi8(25));
        Block characters = sextets + (Block)_mm256_shuffle_epi8(shifts, (__m256i)runs);
        memcpy(out, &characters, sizeof characters);
    }
    return at;
}

/* After the same authors' "Base64 encoding and decoding at almost the speed of a memory copy" (2020). */
static __attribute__((target("avx512vbmi,avx512bw"))) size_t encode_base64_by_64(char *out, Slice bytes)
{
    const __m512i groups = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    /* As above: the bytes 1, 0, 2 and 1 of each group, and where its sextets then start. */
    const __m512i pairs =
        _mm512_add_epi32(_mm512_mullo_epi32(groups, _mm512_set1_epi32(0x03030303)), _mm512_set1_epi32(0x01020001));
    const __m512i starts = _mm512_set1_epi64(0x3036242a1016040a);
    const __m512i alphabet = _mm512_loadu_si512(BASE64_ALPHABET);
    size_t at = 0;

    for (; at + sizeof alphabet <= bytes.length; at += sizeof alphabet * 3 / 4, out += sizeof alphabet) {
        __m512i bits = _mm512_permutexvar_epi8(pairs, _mm512_loadu_si512(bytes.data + at));
        _mm512_storeu_si512(out, _mm512_permutexvar_epi8(_mm512_multishift_epi64_epi8(starts, bits), alphabet));
    }
    return at;
}

AVX2 size_t encode_base64(char *out, Slice bytes)
{
    size_t done =
        bytes.length >= 8 * WIDE_BLOCK && __builtin_cpu_supports("avx512vbmi") ? encode_base64_by_64(out, bytes) : 0;
    return done + encode_base64_by_32(out + done / 3 * 4, slice_from(bytes, done));
}

AVX2 size_t skip_range(Slice text, uint8_t lowest, uint8_t count)
{
    size_t at = 0;

    while (at + WIDE_BLOCK <= text.length && high_bits(within(load(text.data + at), lowest, count)) == UINT32_MAX)
        at += WIDE_BLOCK;
    return at;
}

AVX2 size_t skip_equal(const char *a, const char *b, size_t length)
{
    size_t at = 0;

    for (; at + 2 * WIDE_BLOCK <= length; at += 2 * WIDE_BLOCK) {
        Block first = load(a + at) ^ load(b + at), second = load(a + at + WIDE_BLOCK) ^ load(b + at + WIDE_BLOCK);
        if (!_mm256_testz_si256((__m256i)(first | second), (__m256i)(first | second)))
            break;
    }
    return at;
}

AVX2 size_t skip_to_pair(Slice text, uint8_t head, uint8_t tail, size_t distance, uint8_t ignored)
{
    size_t at = 0;

    /* Up to the first head, larger strides pay. */
    for (; at + 4 * WIDE_BLOCK <= text.length; at += 4 * WIDE_BLOCK) {
        Block heads = {0};
#pragma GCC unroll 4
        for (size_t i = 0; i < 4; i++)
            heads |= (Block)((load(text.data + at + i * WIDE_BLOCK) | ignored) == head);
        if (high_bits(heads))
            break;
    }
    for (; at + 2 * WIDE_BLOCK <= text.length; at += 2 * WIDE_BLOCK) {
        const char *place = text.data + at;
        Block first = (Block)((load(place) | ignored) == head);
        Block second = (Block)((load(place + WIDE_BLOCK) | ignored) == head);
        if (!high_bits(first | second))
            continue;
        if (high_bits(first & (Block)((load(place + distance) | ignored) == tail)))
            return at;
        if (high_bits(second & (Block)((load(place + WIDE_BLOCK + distance) | ignored) == tail)))
            return at + WIDE_BLOCK;
    }
    return at;
}
#else
#define IF_SUPPORTED(call) 0
#pragma GCC diagnostic ignored "-Wunused-parameter"
#endif

size_t wide_flip_case(char *out, Slice text, uint8_t first_letter)
{
    return IF_SUPPORTED(flip_case(out, text, first_letter));
}

size_t wide_count_continuations(Slice text, size_t *count)
{
    return IF_SUPPORTED(count_continuations(text, count));
}

size_t wide_base64_encode(char *out, Slice bytes)
{
    return IF_SUPPORTED(encode_base64(out, bytes));
}

size_t wide_skip_range(Slice text, uint8_t lowest, uint8_t highest)
{
    return IF_SUPPORTED(skip_range(text, lowest, (uint8_t)(highest - lowest + 1)));
}

size_t wide_skip_equal(const char *a, const char *b, size_t length)
{
    return IF_SUPPORTED(skip_equal(a, b, length));
}

size_t wide_skip_to_pair(Slice text, uint8_t head, uint8_t tail, size_t distance, uint8_t ignored)
{
    return IF_SUPPORTED(skip_to_pair(text, head, tail, distance, ignored));
}
