/* runtime/lib/strings/version.c: version_compare. A version is parts between dots, each a number or a stage. */
#include <stdlib.h>

#include "runtime/lib/strings/bytes.h"

enum {
    RANK_UNKNOWN = -1,
    RANK_NUMBER = 4
};

/* Puts one dot wherever there is punctuation, and between digits and other characters. */
static String *normalize(Vm *vm, const char *version)
{
    StringBuilder out = {.cx = vm->cx};

    for (const char *at = version; *at; at++) {
        if (at == version || *version == '#') {
            builder_append_byte(&out, *at);
            continue;
        }
        bool is_boundary = !strchr("-_+.", *at) && at[-1] != '.' && byte_is_digit(at[-1]) != byte_is_digit(*at);
        if ((is_boundary || !byte_is_alphanumeric(*at)) && out.string->data[out.length - 1] != '.')
            builder_append_byte(&out, '.');
        if (is_boundary || byte_is_alphanumeric(*at))
            builder_append_byte(&out, *at);
    }
    return builder_finish(&out);
}

static int rank_of(const char *part)
{
    switch (*part) {
    case 'd': return strncmp(part, "dev", 3) == 0 ? 0 : RANK_UNKNOWN;
    case 'a': return 1;
    case 'b': return 2;
    case 'R':
    case 'r': return part[1] == (*part == 'R' ? 'C' : 'c') ? 3 : RANK_UNKNOWN;
    case '#': return RANK_NUMBER;
    case 'p': return RANK_NUMBER + 1;
    default: return byte_is_digit(*part) ? RANK_NUMBER : RANK_UNKNOWN;
    }
}

static int order_of(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

/* NULL after the last. */
static const char *next_part(const char *part)
{
    const char *dot = strchr(part, '.');
    return dot ? dot + 1 : NULL;
}

/* How a version that goes on with `rest` compares to one that has ended. */
static int order_of_rest(const char *rest)
{
    return byte_is_digit(*rest) ? 1 : order_of(rank_of(rest), RANK_NUMBER);
}

static int compare_parts(const char *a, const char *b)
{
    if (!*a || !*b)
        return order_of(*a != '\0', *b != '\0');
    for (; a && b && *a && *b; a = next_part(a), b = next_part(b)) {
        int order = byte_is_digit(*a) && byte_is_digit(*b) ? order_of(strtoll(a, NULL, 10), strtoll(b, NULL, 10))
                                                           : order_of(rank_of(a), rank_of(b));
        if (order)
            return order;
    }
    return a ? order_of_rest(a) : b ? -order_of_rest(b) : 0;
}

NATIVE(version_compare)
{
    static const struct {
        char name[3];
        bool holds[3]; /* for below, equal and above */
    } operators[] = {
        {"<", {1, 0, 0}},  {"lt", {1, 0, 0}}, {"<=", {1, 1, 0}}, {"le", {1, 1, 0}}, {">", {0, 0, 1}},
        {"gt", {0, 0, 1}}, {">=", {0, 1, 1}}, {"ge", {0, 1, 1}}, {"==", {0, 1, 0}}, {"=", {0, 1, 0}},
        {"eq", {0, 1, 0}}, {"!=", {1, 0, 1}}, {"<>", {1, 0, 1}}, {"ne", {1, 0, 1}},
    };
    String *a = normalize(vm, args[0].string->data), *b = normalize(vm, args[1].string->data);
    int order = compare_parts(a->data, b->data);

    string_release(vm->cx, a);
    string_release(vm->cx, b);
    if (args[2].tag == KIND_NULL)
        return value_int(order);
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        if (slice_equal(string_slice(args[2].string), slice_of(operators[i].name)))
            return value_bool(operators[i].holds[order + 1]);
    }
    return throw_argument_error(vm, "ValueError", 2, "must be a valid comparison operator");
}
