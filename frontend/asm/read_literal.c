/* frontend/asm/read_literal.c: literals, words and inferred types. */
#include <math.h>

#include "frontend/asm/assembler.h"
#include "value/number_text.h"

enum {
    MAX_SHAPE_DEPTH = 200
};

/* An array whose closing bracket is still to come. */
typedef struct OpenArray {
    SourceRange opening;
    VEC(Key) keys; /* none for a list; one more than the values while a value is being read */
    VEC(Value) values;
    uint32_t items; /* elements and settings */
    uint32_t position;
    int64_t next_index;
} OpenArray;

String *read_string(Assembler *as)
{
    return unit_string(as->unit, scan_kind(&as->in, ASM_STRING, "a string").value);
}

static Value read_number(Scanner *in)
{
    Slice text = in->token.text;
    bool is_double = memchr(text.data, '.', text.length) || memchr(text.data, 'e', text.length) ||
                     memchr(text.data, 'E', text.length);
    Value number = VALUE_NULL;

    if (!is_double || memchr(text.data, 'x', text.length))
        return value_int(scan_integer(in, INT64_MIN, INT64_MAX));
    if (text_to_number(text, &number, NULL) != NUMERIC_YES)
        scan_fail_expecting(in, "a number");
    scan(in);
    return number;
}

static Value read_nan(Scanner *in)
{
    Value value = value_double(NAN);

    if (scan_accept(in, "(")) {
        value.integer = scan_integer(in, INT64_MIN, INT64_MAX);
        if (!isnan(value.number))
            scan_fail(in, in->previous, "these are not the bits of a NAN");
        scan_expect(in, ")");
    }
    return value;
}

static Value read_scalar(Assembler *as)
{
    Scanner *in = &as->in;

    if (in->token.kind == ASM_STRING)
        return value_string(read_string(as));
    if (in->token.kind == ASM_NUMBER)
        return read_number(in);
    if (scan_sees(in, "true") || scan_sees(in, "false"))
        return value_bool(*scan(in).text.data == 't');
    if (scan_sees(in, "INF") || scan_sees(in, "-INF"))
        return value_double(*scan(in).text.data == '-' ? -INFINITY : INFINITY);
    if (scan_accept(in, "NAN"))
        return read_nan(in);
    if (!scan_accept(in, "null"))
        scan_fail_expecting(in, "a literal");
    return VALUE_NULL;
}

bool sees_literal(const Scanner *in)
{
    static const char starts[][8] = {"[", "null", "true", "false", "INF", "-INF", "NAN"};

    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (scan_sees(in, starts[i]))
            return true;
    }
    return in->token.kind == ASM_STRING || in->token.kind == ASM_NUMBER;
}

/* Arrays */

static void add_key(Assembler *as, OpenArray *open, Value key)
{
    if (!value_is(key, MAY_BE_INT | MAY_BE_STRING))
        scan_fail(&as->in, as->in.previous, "a key must be an integer or a string");
    VEC_PUSH(&as->arena, open->keys, value_kind(key) == KIND_STRING ? key_text(key.string) : key_index(key.integer));
}

static Array *close_array(Assembler *as, const OpenArray *open)
{
    ArrayParts parts = {open->keys.items, open->values.items, open->values.count, open->position, open->next_index};

    if (open->keys.count && open->keys.count != open->values.count)
        scan_fail(&as->in, open->opening, "give a key to every element of this array, or to none");
    if (as->in.failed)
        return array_empty();

    Array *array = literal_array_of(&as->unit->literals, parts);
    if (!array)
        scan_fail(&as->in, open->opening, "a key is here twice");
    return array ? array : array_empty();
}

/* Moves to the next element, past any settings. False at the end of the array. */
static bool next_element(Scanner *in, OpenArray *open)
{
    while (scan_next_item(in, "]", open->items++)) {
        if (scan_accept(in, "next"))
            open->next_index = scan_integer(in, INT64_MIN, INT64_MAX);
        else if (scan_accept(in, "position"))
            open->position = (uint32_t)scan_integer(in, 0, open->values.count);
        else
            return true;
    }
    return false;
}

/* It keeps its own stack, so arrays may nest as deeply as any other front end makes them. */
Value read_literal(Assembler *as)
{
    Scanner *in = &as->in;
    VEC(OpenArray) open = {0};

    for (;;) {
        if (scan_accept(in, "[")) {
            VEC_PUSH(&as->arena, open, (OpenArray){.opening = in->previous, .next_index = INT64_MIN});
        } else {
            Value scalar = read_scalar(as);
            if (!open.count)
                return scalar;
            if (VEC_LAST(open).keys.count <= VEC_LAST(open).values.count && scan_sees(in, "=>")) {
                add_key(as, &VEC_LAST(open), scalar);
                scan(in);
                continue;
            }
            VEC_PUSH(&as->arena, VEC_LAST(open).values, scalar);
        }
        while (!next_element(in, &VEC_LAST(open))) {
            Value array = value_array(close_array(as, &VEC_POP(open)));
            if (!open.count)
                return array;
            VEC_PUSH(&as->arena, VEC_LAST(open).values, array);
        }
    }
}

static void read_key(Assembler *as, OpenArray *keys)
{
    add_key(as, keys, read_scalar(as));
    VEC_PUSH(&as->arena, keys->values, VALUE_NULL);
}

Array *read_keys(Assembler *as)
{
    OpenArray keys = {.opening = as->in.token.range, .next_index = INT64_MIN};

    scan_expect(&as->in, "(");
    while (scan_next_item(&as->in, ")", keys.keys.count))
        read_key(as, &keys);
    return close_array(as, &keys);
}

/* Words */

static uint32_t read_word(Assembler *as, Vocabulary vocabulary)
{
    const Word *found = vocabulary_find(vocabulary, as->in.token.text);
    Buffer choices = {0};

    if (found) {
        scan(&as->in);
        return found->value;
    }
    if (as->in.token.kind == ASM_NUMBER || vocabulary == WORDS_NONE)
        return scan_count(&as->in);
    for (const Word *word = vocabulary_words(vocabulary); *word->text; word++)
        buffer_format(&choices, "%s%s", !choices.length ? "" : *word[1].text ? ", " : " or ", word->text);
    scan_fail_expecting(&as->in, buffer_text(&choices));
    buffer_free(&choices);
    return 0;
}

uint32_t read_words(Assembler *as, Vocabulary vocabulary)
{
    uint32_t value = read_word(as, vocabulary);

    while (vocabulary < FIRST_ENUMERATION && scan_accept(&as->in, "|"))
        value |= read_word(as, vocabulary);
    return value;
}

/* Types */

void require_this_build(Assembler *as, SourceRange range, const char *what)
{
    if (as->allows_internal)
        return;
    scan_fail(&as->in, range, "%s belongs to the optimizer, and %s", what,
              as->names_build ? "another build of Kiln wrote this file: dump it again, or dump a build at -O0"
                              : "is accepted only in a dump that this build of Kiln wrote");
}

static InferredType read_nested_type(Assembler *as, uint32_t depth);

static const ArrayShape *read_shape(Assembler *as, uint32_t depth)
{
    Scanner *in = &as->in;
    OpenArray keys = {.opening = in->token.range, .next_index = INT64_MIN};
    VEC(InferredType) types = {0};
    ShapeKind kind = read_words(as, WORDS_SHAPES);

    if (depth > MAX_SHAPE_DEPTH)
        scan_fail(in, keys.opening, "shapes nest more than %d deep", MAX_SHAPE_DEPTH);
    scan_expect(in, "<");
    while (scan_next_item(in, ">", types.count)) {
        if (kind == SHAPE_RECORD) {
            read_key(as, &keys);
            scan_expect(in, ":");
        }
        VEC_PUSH(&as->arena, types, read_nested_type(as, depth + 1));
    }
    if (kind != SHAPE_RECORD && (kind > SHAPE_MAP || types.count != (kind == SHAPE_LIST ? 1 : 2)))
        scan_fail(in, keys.opening, "a list has one type, and a map has two");

    ArrayShape *shape = arena_alloc(&as->unit->arena, sizeof *shape + types.count * sizeof(InferredType));
    shape->kind = kind;
    shape->keys = kind == SHAPE_RECORD ? close_array(as, &keys) : NULL;
    VEC_EACH (type, types)
        shape->types[shape->type_count++] = *type;
    return shape;
}

static InferredType read_nested_type(Assembler *as, uint32_t depth)
{
    Scanner *in = &as->in;
    InferredType type = {.bits = read_words(as, WORDS_KINDS)};

    if (!type_bits_are_valid(type.bits))
        scan_fail(in, in->previous, "the type has unknown bits");
    if (scan_sees(in, "<") || scan_sees(in, "=")) {
        type.bits |= scan_accept(in, "<") ? 0 : TYPE_EXACT_CLASS;
        scan_expect(in, "=");
        type.class_name = read_string(as);
    }
    if (scan_accept(in, ":"))
        type.shape = read_shape(as, depth);
    return type;
}

InferredType read_type(Assembler *as)
{
    require_this_build(as, as->in.token.range, "an inferred type");
    return read_nested_type(as, 0);
}
