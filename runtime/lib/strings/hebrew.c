/* runtime/lib/strings/hebrew.c: hebrev, which puts ISO-8859-8 text into the order in which it is displayed. */
#include <ctype.h>

#include "runtime/lib/strings/bytes.h"

static bool is_hebrew(char byte)
{
    return (uint8_t)byte >= 0xe0 && (uint8_t)byte <= 0xfa;
}

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t';
}

static bool is_newline(char byte)
{
    return byte == '\n' || byte == '\r';
}

static bool is_neutral(char byte)
{
    return is_blank(byte) || ispunct((uint8_t)byte);
}

static char mirror(char byte)
{
    static const char pairs[] = "()[]<>{}/\\";
    const char *found = memchr(pairs, byte, sizeof pairs - 1);
    return (char)(found ? pairs[(found - pairs) ^ 1] : byte);
}

/* Reverses the text, but for its runs of other scripts. Runs of the two kinds alternate, and may be empty. */
static void reorder(char *out, Slice text)
{
    bool is_leftward = is_hebrew(text.data[0]);

    for (size_t start = 0, end = 1; start < text.length; start = end, is_leftward = !is_leftward) {
        if (is_leftward) {
            while (is_hebrew(text.data[end]) || is_neutral(text.data[end]) || text.data[end] == '\n')
                end++;
            for (size_t at = start; at < end; at++)
                out[text.length - 1 - at] = mirror(text.data[at]);
            continue;
        }
        while (end < text.length && !is_hebrew(text.data[end]) && text.data[end] != '\n')
            end++;
        while (end > start + 1 && is_neutral(text.data[end - 1]) && text.data[end - 1] != '/' &&
               text.data[end - 1] != '-')
            end--;
        memcpy(out + text.length - end, text.data + start, end - start);
    }
}

/* Where the line starts whose last byte is at `last`: at the newlines before it, or at a blank, which becomes one. */
static size_t find_line(char *text, size_t last, int64_t limit)
{
    size_t start = last;

    while (start > 0 && (limit <= 0 || (int64_t)(last - start) < limit)) {
        if (is_newline(text[--start])) {
            while (start > 0 && is_newline(text[start - 1]))
                start--;
            break;
        }
    }
    if (limit >= 0 && (int64_t)(last - start) >= limit) {
        size_t gap = start;
        while (gap < last && !is_blank(text[gap]) && !is_newline(text[gap]))
            gap++;
        start = gap < last ? gap : start;
    }
    if (is_blank(text[start]))
        text[start] = '\n';
    return start;
}

NATIVE(hebrev)
{
    Slice text = string_slice(args[0].string);
    String *reversed = string_alloc(vm->cx, text.length), *result = string_alloc(vm->cx, text.length);
    char *out = result->data;

    reorder(reversed->data, text);
    /* That reversed the order of the lines too. */
    for (size_t end = text.length, start; end; end = start) {
        size_t first = start = find_line(reversed->data, end - 1, args[1].integer);
        while (first < end && is_newline(reversed->data[first]))
            first++;
        out = write_slice(out, (Slice){reversed->data + first, end - first});
        out = write_slice(out, (Slice){reversed->data + start, first - start});
    }
    string_release(vm->cx, reversed);
    return value_string(result);
}
