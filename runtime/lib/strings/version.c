/* runtime/lib/strings/version.c: version_compare. A version is parts between dots, each a number or a stage. */
#include "runtime/lib/strings/bytes.h"

enum {
    RANK_UNKNOWN = -1,
    RANK_NUMBER = 4
};

static bool is_separator(char byte)
{
    return byte == '.' || byte == '-' || byte == '_' || byte == '+';
}

/* Whether normalizing would change nothing, as it has only numbers with dots between them. */
static bool is_plain(const char *version)
{
    while (byte_is_digit(*version) || (*version == '.' && byte_is_digit(version[1])))
        version++;
    return !*version;
}

/* Puts one dot wherever there is punctuation, and between digits and other characters; but none at the end. */
static String *normalize(Vm *vm, const String *version)
{
    if (version->data[0] == '#' || !version->data[0] || is_plain(version->data))
        return string_dup(version);

    String *normal = string_alloc(vm->cx, 2 * (size_t)version->length);
    char *out = normal->data;
    *out++ = version->data[0];
    for (const char *at = version->data + 1; *at; at++) {
        bool is_boundary = !is_separator(*at) && at[-1] != '.' && byte_is_digit(at[-1]) != byte_is_digit(*at);
        if ((is_boundary || !byte_is_alphanumeric(*at)) && out[-1] != '.')
            *out++ = '.';
        if (is_boundary || byte_is_alphanumeric(*at))
            *out++ = *at;
    }
    out -= out[-1] == '.' && out > normal->data + 1;
    *out = '\0';
    return normal;
}

/* A number that is too large counts as the largest. */
static int64_t number_of(const char *part)
{
    int64_t number = 0;

    for (; byte_is_digit(*part); part++) {
        if (__builtin_mul_overflow(number, 10, &number) || __builtin_add_overflow(number, *part - '0', &number))
            return INT64_MAX;
    }
    return number;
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
    while (*part && *part != '.')
        part++;
    return *part ? part + 1 : NULL;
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
        int order = byte_is_digit(*a) && byte_is_digit(*b) ? order_of(number_of(a), number_of(b))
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
    String *a = normalize(vm, args[0].string), *b = normalize(vm, args[1].string);
    int order = compare_parts(a->data, b->data);

    string_release(vm->cx, a);
    string_release(vm->cx, b);
    if (args[2].tag == KIND_NULL)
        return value_int(order);
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        const char *name = operators[i].name;
        if (args[2].string->length == 1U + (name[1] != '\0') && memcmp(args[2].string->data, name, 2) == 0)
            return value_bool(operators[i].holds[order + 1]);
    }
    return throw_argument_error(vm, "ValueError", 2, "must be a valid comparison operator");
}
