/* token_get_all, token_name and PhpToken. */
#include "runtime/lib/strings/bytes.h"
#include "runtime/lib/tokenizer/stream.h"
#include "runtime/loader/declarations.h"
#include "runtime/loader/late_code.h"
#include "runtime/vm/property.h"

enum {
    TOKEN_PARSE = 1,
    BYTES_PER_TOKEN = 5, /* a guess, for sizing the result */
    RECENT_BITS = 7
};

/* The slots of a PhpToken. */
typedef enum TokenField {
    FIELD_ID,
    FIELD_TEXT,
    FIELD_LINE,
    FIELD_POSITION,
    FIELD_COUNT
} TokenField;

/* Source repeats itself, so a token shares its text with a recent equal, and on the same line its whole array. */
typedef struct RecentTokens {
    Array *arrays[1 << RECENT_BITS]; /* borrowed from the result, or NULL */
} RecentTokens;

static Array **recent_token(RecentTokens *recent, Slice text)
{
    uint32_t ends = text.length ? (uint8_t)text.data[text.length / 2] << 8 | (uint8_t)text.data[text.length - 1] : 0;
    return &recent->arrays[(ends + ((uint32_t)text.length << 16)) * 0x9e3779b1U >> (32 - RECENT_BITS)];
}

static Value token_array(Vm *vm, const String *source, const Token *token, RecentTokens *recent)
{
    if (token->kind < T_LNUMBER)
        return value_part(vm->cx, source, token->text);

    Array **latest = recent_token(recent, token->text);
    const Value *fields = *latest ? (*latest)->values : NULL;
    bool has_same_text = fields && slice_equal(string_slice(fields[FIELD_TEXT].string), token->text);
    if (has_same_text && fields[FIELD_ID].integer == token->kind && fields[FIELD_LINE].integer == token->range.line)
        return value_dup(value_array(*latest));

    Array *array = *latest = array_new(vm->cx, 3);
    array_append_take(vm->cx, array, value_int(token->kind));
    array_append_take(vm->cx, array,
                      has_same_text ? value_dup(fields[FIELD_TEXT]) : value_part(vm->cx, source, token->text));
    array_append_take(vm->cx, array, value_int(token->range.line));
    return value_array(array);
}

/* A subclass that gives a field hooks moves its value to another slot. */
static Value *field_of(Object *object, TokenField field)
{
    return &object->slots[object->class->slots[field]->slot];
}

static void fill_token(Vm *vm, Object *object, const Value fields[FIELD_COUNT])
{
    for (TokenField field = 0; field < FIELD_COUNT; field++)
        value_replace_take(vm->cx, place_deref(field_of(object, field)), value_load(&fields[field]));
}

static Value token_object(Vm *vm, const String *source, const Token *token, Class *class)
{
    Object *object = class->is_plain ? object_new_plain(vm, class) : object_new_unchecked(vm, class, 0);

    fill_token(vm, object,
               (Value[]){value_int(token->kind), value_part(vm->cx, source, token->text), value_int(token->range.line),
                         value_int(token->text.data - source->data)});
    return value_object(object);
}

/* Makes objects of a prepared class, or arrays for NULL. */
static Value tokenize(Vm *vm, const Value *args, Class *class)
{
    const String *source = args[0].string;
    bool parses = args[1].integer & TOKEN_PARSE;
    RecentTokens recent = {0};
    TokenStream stream;
    Token token;

    if (parses)
        source_check_syntax(vm, source);
    if (vm_threw(vm))
        return VALUE_NULL;

    Array *tokens = array_new(vm->cx, source->length / BYTES_PER_TOKEN);
    token_stream_open(vm, &stream, source, parses);
    while (token_stream_next(&stream, &token))
        array_append_take(vm->cx, tokens,
                          class ? token_object(vm, source, &token, class) : token_array(vm, source, &token, &recent));
    token_stream_close(&stream);
    return value_array(tokens);
}

NATIVE(token_get_all)
{
    return tokenize(vm, args, NULL);
}

NATIVE(token_name)
{
    const TokenInfo *info = token_info(args[0].integer);
    return value_text(vm->cx, info ? slice_of(info->name) : SLICE("UNKNOWN"));
}

NATIVE_METHOD(PhpToken, tokenize)
{
    Class *class = native_frame(args)->self.class;

    if (class->modifiers & MOD_ABSTRACT)
        return throw_error(vm->cx, "Error", "Cannot instantiate abstract class %s", class->name->data);
    return class_prepare(vm, class) ? tokenize(vm, args, class) : VALUE_NULL;
}

NATIVE_METHOD(PhpToken, __construct)
{
    fill_token(vm, native_this(args), (Value[]){args[0], value_dup(args[1]), args[2], args[3]});
    return VALUE_NULL;
}

/* Borrowed. KIND_UNINIT after throwing. */
static Value peek_field(Vm *vm, const Value *args, TokenField field)
{
    Value value = value_deref(*field_of(native_this(args), field));

    if (value.tag == KIND_UNINIT)
        throw_error(vm->cx, "Error", "Typed property PhpToken::$%s must not be accessed before initialization",
                    field == FIELD_ID ? "id" : "text");
    return value;
}

/* `kind` is an int or a string. */
static bool has_kind(Vm *vm, const Value *args, Value kind)
{
    Value own = peek_field(vm, args, kind.tag == KIND_INT ? FIELD_ID : FIELD_TEXT);

    if (own.tag == KIND_UNINIT)
        return false;
    return kind.tag == KIND_INT ? own.integer == kind.integer : string_equal(own.string, kind.string);
}

NATIVE_METHOD(PhpToken, is)
{
    if (value_is(args[0], MAY_BE_INT | MAY_BE_STRING))
        return value_bool(has_kind(vm, args, args[0]));
    if (value_kind(args[0]) != KIND_ARRAY)
        return throw_argument_error(vm, "TypeError", 0, "must be of type string|int|array, %s given",
                                    value_name(vm->cx, args[0]));
    ARRAY_EACH (at, args[0].array) {
        Value kind = value_deref(args[0].array->values[at]);
        if (!value_is(kind, MAY_BE_INT | MAY_BE_STRING))
            return throw_argument_error(vm, "TypeError", 0, "must only have elements of type string|int, %s given",
                                        value_name(vm->cx, kind));
        if (has_kind(vm, args, kind) || vm_threw(vm))
            return VALUE_TRUE;
    }
    return VALUE_FALSE;
}

NATIVE_METHOD(PhpToken, isIgnorable)
{
    return value_bool(token_is_ignorable(peek_field(vm, args, FIELD_ID).integer));
}

NATIVE_METHOD(PhpToken, getTokenName)
{
    int64_t id = peek_field(vm, args, FIELD_ID).integer;

    if (id <= UINT8_MAX)
        return value_string(string_of_byte((uint8_t)id));
    return token_info(id) ? value_text(vm->cx, slice_of(token_info(id)->name)) : VALUE_NULL;
}

NATIVE_METHOD(PhpToken, __toString)
{
    Value text = peek_field(vm, args, FIELD_TEXT);
    return vm_threw(vm) ? VALUE_NULL : value_dup(text);
}
