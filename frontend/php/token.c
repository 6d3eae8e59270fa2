/* frontend/php/token.c: facts about tokens that hold wherever they stand: their names, and the value of an integer. */
#include "frontend/php/lexer.h"

static const TokenInfo token_table[] = {
#define TOKEN(name, id, spelling, description) [(id)-T_LNUMBER] = {#name, spelling, description},
#include "frontend/php/tokens.def"
#undef TOKEN
};

const TokenInfo *token_info(int64_t kind)
{
    return kind >= T_LNUMBER && kind < TOKEN_KIND_LIMIT ? &token_table[kind - T_LNUMBER] : NULL;
}

static unsigned literal_base(Slice text)
{
    if (text.length < 2 || text.data[0] != '0')
        return 10;
    switch (ascii_lower(text.data[1])) {
    case 'x': return 16;
    case 'b': return 2;
    default: return 8;
    }
}

bool read_integer_literal(Slice text, int64_t *value, double *approximation)
{
    unsigned base = literal_base(text);
    bool fits = true;
    int64_t exact = 0;
    double rounded = 0;

    for (size_t i = base != 10 && starts_label(text.data[1]) ? 2 : 0; i < text.length; i++) {
        if (text.data[i] == '_')
            continue;
        unsigned digit = literal_digit_value(text.data[i]);
        if (digit >= base)
            break;
        fits = fits && !__builtin_mul_overflow(exact, base, &exact) && !__builtin_add_overflow(exact, digit, &exact);
        /* PHP rounds at every step, and in bases 2 and 8 it adds the character before it subtracts '0'. */
        rounded = base <= 8 ? rounded * base + text.data[i] - '0' : rounded * base + digit;
    }
    if (fits)
        *value = exact;
    else
        *approximation = rounded;
    return fits;
}
