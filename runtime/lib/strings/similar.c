/* runtime/lib/strings/similar.c: how alike two strings are: levenshtein and similar_text. */
#include "runtime/lib/strings/bytes.h"

/* Myers, "A fast bit-vector algorithm for approximate string matching" (1999). */
static int64_t unit_distance(Slice a, Slice b)
{
    uint64_t places[256], rises = UINT64_MAX, falls = 0;
    int64_t distance = (int64_t)a.length;

    assert(a.length >= 1 && a.length <= 64);
    for (size_t i = 0; i < b.length; i++)
        places[(uint8_t)b.data[i]] = 0;
    for (size_t i = 0; i < a.length; i++)
        places[(uint8_t)a.data[i]] = 0;
    for (size_t i = 0; i < a.length; i++)
        places[(uint8_t)a.data[i]] |= (uint64_t)1 << i;
    for (size_t i = 0; i < b.length; i++) {
        uint64_t equal = places[(uint8_t)b.data[i]] | falls;
        uint64_t diagonal = (((equal & rises) + rises) ^ rises) | equal;
        uint64_t grows = falls | ~(diagonal | rises), shrinks = rises & diagonal;
        distance += (int64_t)(grows >> (a.length - 1) & 1) - (int64_t)(shrinks >> (a.length - 1) & 1);
        grows = grows << 1 | 1;
        rises = shrinks << 1 | ~(diagonal | grows);
        falls = grows & diagonal;
    }
    return distance;
}

/* Costs are unsigned so that huge ones wrap around. */
static uint64_t cheaper(uint64_t a, uint64_t b)
{
    return (int64_t)a < (int64_t)b ? a : b;
}

NATIVE(levenshtein)
{
    Slice from = string_slice(args[0].string), to = string_slice(args[1].string);
    uint64_t insertion = (uint64_t)args[2].integer, replacement = (uint64_t)args[3].integer;
    uint64_t deletion = (uint64_t)args[4].integer;
    size_t shorter = MIN(from.length, to.length), size = (to.length + 1) * sizeof(uint64_t);

    if (insertion == 1 && replacement == 1 && deletion == 1 && shorter >= 1 && shorter <= 64)
        return value_int(from.length == shorter ? unit_distance(from, to) : unit_distance(to, from));
    uint64_t *row = heap_alloc(&vm->cx->heap, size);
    for (size_t j = 0; j <= to.length; j++)
        row[j] = j * insertion;
    for (size_t i = 0; i < from.length; i++) {
        uint64_t diagonal = row[0], left = row[0] += deletion;
        for (size_t j = 0; j < to.length; j++) {
            uint64_t above = row[j + 1], kept = diagonal + (from.data[i] == to.data[j] ? 0 : replacement);
            row[j + 1] = left = cheaper(cheaper(kept, above + deletion), left + insertion);
            diagonal = above;
        }
    }
    Value distance = value_int((int64_t)row[to.length]);
    heap_free(&vm->cx->heap, row, size);
    return distance;
}

typedef struct CommonRun {
    size_t in_a, in_b, length;
} CommonRun;

/* Of several longest runs, the one that starts first in `a`, and then in `b`. */
static CommonRun longest_common_run(Slice a, Slice b)
{
    CommonRun best = {0};

    for (size_t i = 0; i + best.length < a.length; i++) {
        for (size_t j = 0; j + best.length < b.length && i + best.length < a.length; j++) {
            if (a.data[i + best.length] != b.data[j + best.length])
                continue;
            size_t length = 0, most = MIN(a.length - i, b.length - j);
            while (length < most && a.data[i + length] == b.data[j + length])
                length++;
            if (length > best.length)
                best = (CommonRun){i, j, length};
        }
    }
    return best;
}

/* Counts the longest common run and what is similar on each side of it. Only the smaller side recurses. */
static size_t count_similar(Slice a, Slice b)
{
    size_t count = 0;

    for (CommonRun run; (run = longest_common_run(a, b)).length;) {
        Slice sides[2][2] = {{{a.data, run.in_a}, {b.data, run.in_b}},
                             {slice_from(a, run.in_a + run.length), slice_from(b, run.in_b + run.length)}};
        size_t larger = sides[1][0].length > sides[0][0].length;
        count += run.length + count_similar(sides[!larger][0], sides[!larger][1]);
        a = sides[larger][0];
        b = sides[larger][1];
    }
    return count;
}

NATIVE(similar_text)
{
    Slice a = string_slice(args[0].string), b = string_slice(args[1].string);
    size_t count = count_similar(a, b);

    native_assign_take(vm, args[2], value_double(count ? (double)count * 200 / (double)(a.length + b.length) : 0));
    return value_int((int64_t)count);
}
