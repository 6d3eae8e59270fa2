#include "api/shared/values.h"

enum {
    MAX_NESTING = 256 /* it bounds the recursion here, even over a list that holds itself */
};

const char *kind_description(KilnKind kind)
{
    static const char descriptions[][12] = {
        [KILN_NOTHING] = "nothing",  [KILN_NULL] = "null",           [KILN_BOOL] = "a bool",
        [KILN_INT] = "an int",       [KILN_DOUBLE] = "a double",     [KILN_STRING] = "a string",
        [KILN_LIST] = "a list",      [KILN_MAP] = "a map",           [KILN_ARRAY] = "an array",
        [KILN_OBJECT] = "an object", [KILN_RESOURCE] = "a resource", [KILN_FUNCTION] = "a function",
        [KILN_LOCAL] = "a local",    [KILN_TARGET] = "a target",     [KILN_WORD] = "a word",
    };
    return (size_t)kind < COUNT_OF(descriptions) ? descriptions[kind] : "a value of no known kind";
}

static Slice text_of(const KilnValue *string)
{
    return (Slice){string->length ? string->bytes : "", string->length};
}

bool text_import(const KilnValue *given, Slice *text, Diagnostic *error)
{
    if (!kind_expect(given, KILN_STRING, error))
        return false;
    if (given->length > STRING_MAX_LENGTH)
        return fail(error, "a string of %zu bytes is too long", given->length);
    *text = text_of(given);
    return text->data || fail(error, "a string has a length but no bytes");
}

static COLD bool refuse_word(Slice text, Vocabulary vocabulary, Diagnostic *error)
{
    Buffer known = {0};

    for (const Word *word = vocabulary_words(vocabulary); *word->text; word++)
        buffer_format(&known, "%s%s", known.length ? ", " : "", word->text);
    fail(error, "\"%.*s\" is not one of: %s", SLICE_ARGS(text), buffer_text(&known));
    buffer_free(&known);
    return false;
}

bool words_import(const KilnValue *given, Vocabulary vocabulary, uint32_t *number, Diagnostic *error)
{
    bool are_flags = vocabulary < FIRST_ENUMERATION;
    Slice rest = {0};

    *number = 0;
    if (!text_import(given, &rest, error))
        return false;
    if (are_flags && !rest.length)
        return true;
    for (;;) {
        const char *bar = are_flags ? memchr(rest.data, '|', rest.length) : NULL;
        Slice text = {rest.data, bar ? (size_t)(bar - rest.data) : rest.length};
        const Word *word = vocabulary_find(vocabulary, text);
        if (!word)
            return refuse_word(text, vocabulary, error);
        *number |= word->value;
        if (!bar)
            return true;
        rest = slice_from(rest, text.length + 1);
    }
}

static bool check_nested(const KilnValue *given, const void *owner, uint32_t depth, Diagnostic *error);

static bool check_items(const KilnValue *array, const void *owner, uint32_t depth, Diagnostic *error)
{
    if (depth == MAX_NESTING)
        return fail(error, "arrays are nested more than %d deep", MAX_NESTING);
    if (array->length > ARRAY_MAX_COUNT)
        return fail(error, "%s of %zu items is too long", kind_description(array->kind), array->length);
    if (array->length && !array->items)
        return fail(error, "%s has a length but no items", kind_description(array->kind));
    if (array->kind == KILN_MAP && array->length % 2)
        return fail(error, "the last key of a map has no value");
    for (size_t i = 0; i < array->length; i++) {
        KilnKind kind = array->items[i].kind;
        if (array->kind == KILN_MAP && i % 2 == 0 && kind != KILN_INT && kind != KILN_STRING)
            return fail(error, "%s cannot be a key", kind_description(kind));
        if (!check_nested(&array->items[i], owner, depth + 1, error))
            return false;
    }
    return true;
}

static bool check_nested(const KilnValue *given, const void *owner, uint32_t depth, Diagnostic *error)
{
    Value scalar;
    Slice text;

    if (scalar_import(given, &scalar))
        return true;
    if (given->kind == KILN_STRING)
        return text_import(given, &text, error);
    if (given->kind == KILN_LIST || given->kind == KILN_MAP)
        return check_items(given, owner, depth, error);
    if (!kind_is_counted_handle(given->kind))
        return fail(error, "expected a value, not %s", kind_description(given->kind));
    return (owner && given->owner == owner) ||
           fail(error, "the handle of %s has another owner", kind_description(given->kind));
}

bool value_check(const KilnValue *given, const void *owner, Diagnostic *error)
{
    return check_nested(given, owner, 0, error);
}

static Array *import_list(Context *cx, const KilnValue *list)
{
    Array *array = array_new(cx, list->length);

    for (size_t i = 0; i < list->length; i++)
        array_append_take(cx, array, value_import(cx, &list->items[i]));
    return array;
}

static Array *import_map(Context *cx, const KilnValue *map)
{
    Array *array = array_new_map(cx, map->length / 2);

    for (size_t i = 0; i < map->length; i += 2) {
        Value key = value_import(cx, &map->items[i]);
        array_set_take(cx, array, key.tag == KIND_INT ? key_index(key.integer) : key_text(key.string),
                       value_import(cx, &map->items[i + 1]));
        value_release(cx, key);
    }
    return array;
}

Value value_import(Context *cx, const KilnValue *given)
{
    Value scalar;

    if (scalar_import(given, &scalar))
        return scalar;
    switch (given->kind) {
    case KILN_STRING: return value_text(cx, text_of(given));
    case KILN_LIST: return value_array(import_list(cx, given));
    case KILN_MAP: return value_array(import_map(cx, given));
    default: return value_dup(handle_peek(given));
    }
}

Value handle_peek(const KilnValue *handle)
{
    switch (handle->kind) {
    case KILN_ARRAY: return value_array(handle->handle);
    case KILN_OBJECT: return value_object((Object *)handle->handle);
    default: return value_resource((Resource *)handle->handle);
    }
}
