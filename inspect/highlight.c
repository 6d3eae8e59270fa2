#include "inspect/highlight.h"

#define DIM "\033[2m"
#define BOLD "\033[1m"
#define GREEN "\033[32m"
#define YELLOW "\033[33m"
#define BLUE "\033[34m"
#define CYAN "\033[36m"
#define PLAIN "\033[0m"

static size_t length_through(Slice text, const char *closing)
{
    const char *found = memmem(text.data, text.length, closing, strlen(closing));
    return found ? (size_t)(found - text.data) + strlen(closing) : text.length;
}

static size_t string_length(Slice text)
{
    size_t at = 1;

    while (at < text.length && text.data[at] != '"')
        at += text.data[at] == '\\' ? 2 : 1;
    return MIN(at + 1, text.length);
}

static size_t word_length(Slice text)
{
    size_t at = 1;

    while (at < text.length && !strchr(" ,:()[]<>-|\"\n", text.data[at]))
        at++;
    return at;
}

/* The colour of the token that the text starts with, or NULL, and its length. */
static const char *classify(Slice text, size_t *length)
{
    char first = text.data[0];

    if (slice_starts_with(text, SLICE("//")) || slice_starts_with(text, SLICE("at "))) {
        *length = length_through(text, "\n") - 1;
        return DIM;
    }
    if (slice_starts_with(text, SLICE("/*"))) {
        *length = length_through(text, "*/");
        return DIM;
    }
    if (first == '"') {
        *length = string_length(text);
        return GREEN;
    }
    *length = ascii_lower(first) != ascii_upper(first) || strchr("@#$%", first) ? word_length(text) : 1;
    switch (first) {
    case '@': return YELLOW;
    case '#': return BLUE;
    case '$':
    case '%': return CYAN;
    default: return ascii_lower(first) != first ? BOLD : NULL;
    }
}

void highlight_dump(Buffer *out, Slice text)
{
    for (size_t length; text.length; text = slice_from(text, length)) {
        const char *colour = classify(text, &length);
        if (colour)
            buffer_format(out, "%s%.*s" PLAIN, colour, (int)length, text.data);
        else
            buffer_append(out, (Slice){text.data, length});
    }
}
