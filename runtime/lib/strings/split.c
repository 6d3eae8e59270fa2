/* runtime/lib/strings/split.c: taking strings apart and joining them. */
#include "runtime/lib/strings/bytes.h"
#include "value/number_text.h"

NATIVE(explode)
{
    Slice separator = string_slice(args[0].string);
    const String *string = args[1].string;
    const char *at = string->data, *end = at + string->length;
    int64_t limit = args[2].integer;

    if (!separator.length)
        return throw_argument_error(vm, "ValueError", 0, "must not be empty");
    /* Counting first gives the array its exact size, but a small limit bounds it without reading all the text. */
    int64_t count = MAX(limit, 1);
    if (limit < 0 || limit > 8) {
        int64_t pieces = (int64_t)text_count(string_slice(string), separator) + 1;
        count = limit < 0 ? pieces + limit : MIN(pieces, limit);
    }
    if (count <= 0)
        return value_array(array_empty());

    Array *result = array_new(vm->cx, (size_t)count);
    for (int64_t cuts = count - (limit >= 0); cuts > 0; cuts--) {
        const char *found = text_find(slice_between(at, end), separator);
        if (!found)
            break;
        array_append_take(vm->cx, result, value_part(vm->cx, string, slice_between(at, found)));
        at = found + separator.length;
    }
    if (limit >= 0)
        array_append_take(vm->cx, result, value_part(vm->cx, string, slice_between(at, end)));
    return value_array(result);
}

/* A few ints are spelled out on the stack, so that their string is made once. NULL for anything else. */
static String *join_few_ints(Vm *vm, Slice glue, const Array *pieces)
{
    char text[512], *out = text;

    if (pieces->used * (INT_TEXT_SIZE + glue.length) > sizeof text)
        return NULL;
    for (const Value *piece = pieces->values, *end = piece + pieces->used; piece < end; piece++) {
        if (piece->tag != KIND_INT)
            return NULL;
        out = write_slice(int_put(out, piece->integer), glue);
    }
    return string_new(vm->cx, slice_between(text, out - glue.length));
}

static Value join_converting(Vm *vm, Slice glue, const Array *pieces)
{
    StringBuilder out = {.cx = vm->cx};
    Slice before = SLICE("");
    String *joined = join_few_ints(vm, glue, pieces);

    if (joined)
        return value_string(joined);
    ARRAY_EACH (position, pieces) {
        Value piece = value_deref(pieces->values[position]);
        if (piece.tag == KIND_INT) {
            builder_close_at(
                &out, int_put(write_slice(builder_open(&out, before.length + INT_TEXT_SIZE), before), piece.integer));
        } else {
            String *text = element_to_string(vm, piece);
            write_slice(write_slice(builder_extend(&out, before.length + text->length), before), string_slice(text));
            string_release(vm->cx, text);
        }
        before = glue;
    }
    return value_string(builder_finish(&out));
}

static Value join(Vm *vm, Slice glue, const Array *pieces)
{
    if (!pieces->count)
        return value_string(string_empty());
    const Value *first = pieces->values, *end = first + pieces->used;
    size_t length = glue.length * (pieces->count - 1);
    for (const Value *piece = first; piece < end; piece++) {
        if (UNLIKELY(value_kind(*piece) != KIND_STRING))
            return join_converting(vm, glue, pieces);
        length += piece->string->length;
    }
    if (pieces->count == 1)
        return value_dup(*first);

    String *result = string_alloc(vm->cx, length);
    char *out = write_slice(result->data, string_slice(first->string));
    for (const Value *piece = first + 1; piece < end; piece++)
        out = write_slice(write_slice(out, glue), string_slice(piece->string));
    return value_string(result);
}

NATIVE(implode)
{
    bool has_glue = value_kind(args[0]) == KIND_STRING;

    if (args[1].tag == KIND_NULL) {
        if (has_glue)
            return throw_error(vm->cx, "TypeError",
                               "%s(): If argument #1 ($separator) is of type string, argument #2 ($array) must be of "
                               "type array, null given",
                               native_frame(args)->function->name->data);
        return join(vm, SLICE(""), args[0].array);
    }
    if (!has_glue)
        return throw_argument_error(vm, "TypeError", 0, "must be of type string, array given");
    return join(vm, string_slice(args[0].string), args[1].array);
}

NATIVE(str_split)
{
    const String *string = args[0].string;
    size_t length = string->length, step = (size_t)args[1].integer;

    if (args[1].integer <= 0)
        return throw_argument_error(vm, "ValueError", 1, "must be greater than 0");
    if (!length)
        return value_array(array_empty());
    Array *result = array_new(vm->cx, (length - 1) / step + 1);
    for (size_t at = 0; at < length; at += step)
        array_append_take(vm->cx, result,
                          value_part(vm->cx, string, (Slice){string->data + at, MIN(step, length - at)}));
    return value_array(result);
}

NATIVE(chunk_split)
{
    Slice text = string_slice(args[0].string), separator = string_slice(args[2].string);
    size_t step = (size_t)args[1].integer;

    if (args[1].integer <= 0)
        return throw_argument_error(vm, "ValueError", 1, "must be greater than 0");
    size_t count = text.length ? (text.length - 1) / step + 1 : 1;
    String *result = string_alloc(vm->cx, text.length + count * separator.length);
    char *out = result->data;
    for (size_t at = 0; count; count--, at += step)
        out = write_slice(write_slice(out, (Slice){text.data + at, MIN(step, text.length - at)}), separator);
    return value_string(result);
}

/* What strtok goes on with. */
typedef struct Tokenizer {
    String *string; /* or NULL */
    size_t position;
} Tokenizer;

static const Module tokenizer_module = {.size = sizeof(Tokenizer)};

static void restart(Vm *vm, Tokenizer *tokenizer, const String *string)
{
    if (tokenizer->string)
        string_release(vm->cx, tokenizer->string);
    *tokenizer = (Tokenizer){string ? string_dup(string) : NULL, 0};
}

NATIVE(strtok)
{
    Tokenizer *tokenizer = vm_module(vm, &tokenizer_module);
    bool is_first = args[1].tag != KIND_NULL;
    Slice separators = string_slice(args[is_first].string);

    if (is_first)
        restart(vm, tokenizer, args[0].string);
    if (!tokenizer->string)
        return native_diagnose(vm, E_WARNING, "Both arguments must be provided when starting tokenization");
    if (tokenizer->position >= tokenizer->string->length)
        return VALUE_FALSE;
    Slice token = slice_from(string_slice(tokenizer->string), tokenizer->position);
    token = slice_from(token, text_span(token, separators, true));
    if (!token.length) {
        restart(vm, tokenizer, NULL);
        return VALUE_FALSE;
    }
    token.length = text_span(token, separators, false);
    tokenizer->position = (size_t)(token.data - tokenizer->string->data) + token.length + 1;
    return value_part(vm->cx, tokenizer->string, token);
}
