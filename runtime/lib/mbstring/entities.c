/* Numeric entities for the characters in a conversion map. */
#include "runtime/lib/mbstring/options.h"
#include "value/number_text.h"

/* A row of a conversion map. PHP computes in 32 bits. */
typedef struct EntityRange {
    uint32_t first, last, offset, mask;
} EntityRange;

enum {
    RANGE_FIELDS = 4,
    MOST_DECIMAL_DIGITS = 10,
    MOST_HEX_DIGITS = 8
};

/* Appends the rows. False after throwing. */
static bool read_map(Vm *vm, const Array *map, StringBuilder *rows)
{
    if (map->count % RANGE_FIELDS)
        throw_argument_error(vm, "ValueError", 1, "must have a multiple of 4 elements");
    ARRAY_EACH (at, map) {
        Value field = value_deref(map->values[at]);
        if (vm_threw(vm))
            break;
        if (!value_is(field, MAY_BE_NULL | MAY_BE_BOOL | MAY_BE_NUMBER) &&
            (value_kind(field) != KIND_STRING ||
             text_to_number(string_slice(field.string), &field, NULL) == NUMERIC_NO))
            throw_argument_error(vm, "ValueError", 1, "must only be composed of values of type int");
        else
            memcpy(builder_extend(rows, sizeof(uint32_t)), &(uint32_t){(uint32_t)value_to_int(vm->cx, field)},
                   sizeof(uint32_t));
    }
    return !vm_threw(vm);
}

/* The first row that has the character, or with `is_shifted`, that has it once the row's offset is taken off. */
static bool find_range(Slice rows, uint32_t number, bool is_shifted, EntityRange *range)
{
    for (; rows.length; rows = slice_from(rows, sizeof *range)) {
        memcpy(range, rows.data, sizeof *range);
        uint32_t character = is_shifted ? number - range->offset : number;
        if (character >= range->first && character <= range->last)
            return true;
    }
    return false;
}

static void encode_entities(StringBuilder *out, Slice text, Slice rows, bool is_hex)
{
    for (const char *at = text.data, *end = at + text.length; at < end;) {
        uint32_t character = decoded_read(&at);
        EntityRange range;

        if (find_range(rows, character, false, &range))
            builder_format(out, is_hex ? "&#x%X;" : "&#%u;", (character + range.offset) & range.mask);
        else
            decoded_append(out, character);
    }
}

/* The end of the entity at `at`, whose semicolon is optional; or NULL. */
static const char *read_entity(const char *at, uint32_t *number)
{
    if (at[0] != '&' || at[1] != '#')
        return NULL;

    int base = at[2] == 'x' ? 16 : 10;
    const char *digits = at + 2 + (base == 16);
    uint64_t value = 0;
    for (at = digits; (unsigned)byte_hex_value(*at) < (unsigned)base; at++)
        value = value * (unsigned)base + (unsigned)byte_hex_value(*at);
    *number = (uint32_t)value;
    if (at == digits || at - digits > (base == 16 ? MOST_HEX_DIGITS : MOST_DECIMAL_DIGITS) || value > UINT32_MAX)
        return NULL;
    return at + (*at == ';');
}

static void decode_entities(StringBuilder *out, Slice text, Slice rows)
{
    for (const char *at = text.data, *end = at + text.length; at < end;) {
        uint32_t number;
        EntityRange range;
        const char *next = read_entity(at, &number);

        if (next && find_range(rows, number, true, &range)) {
            decoded_append(out, number - range.offset);
            at = next;
        } else {
            builder_append_byte(out, *at++);
        }
    }
}

static Value rewrite_entities(Vm *vm, const Value *args, bool encodes)
{
    const Encoding *encoding = encoding_argument(vm, args, 2);
    StringBuilder rows = {.cx = vm->cx}, out = {.cx = vm->cx};

    if (!encoding || !read_map(vm, args[1].array, &rows)) {
        builder_discard(&rows);
        return VALUE_NULL;
    }
    String *text = encoding_decode(vm, encoding, args[0].string);
    if (encodes)
        encode_entities(&out, string_slice(text), builder_slice(&rows), args[3].tag == KIND_TRUE);
    else
        decode_entities(&out, string_slice(text), builder_slice(&rows));
    string_release(vm->cx, text);
    builder_discard(&rows);
    return encoded_value_take(vm, encoding, builder_finish(&out));
}

NATIVE(mb_encode_numericentity)
{
    return rewrite_entities(vm, args, true);
}

NATIVE(mb_decode_numericentity)
{
    return rewrite_entities(vm, args, false);
}
