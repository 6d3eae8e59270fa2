/* model/signature.c: types and signatures as PHP's inheritance errors print them. */
#include "base/buffer.h"
#include "model/linking.h"
#include "value/number_text.h"

enum {
    DEFAULT_STRING_SHOWN = 10
};

static void append_type(Buffer *out, ScopedType type)
{
    const char *text = type.constraint->spelling->data;

    while (*text) {
        Slice word = {text, strcspn(text, "?|&()")};
        if (type.scope && slice_equal_folded(word, SLICE("self")))
            buffer_append(out, slice_of(type.scope->name->data));
        else if (type.scope && type.scope->parent && slice_equal_folded(word, SLICE("parent")))
            buffer_append(out, slice_of(type.scope->parent->name->data));
        else
            buffer_append(out, word);
        text += word.length;
        if (*text)
            buffer_append_byte(out, (uint8_t)*text++);
    }
}

static const char *finish(Arena *arena, Buffer *text)
{
    const char *result = arena_text(arena, buffer_slice(text));

    buffer_free(text);
    return result;
}

const char *type_text(Arena *arena, ScopedType type)
{
    Buffer text = {0};

    append_type(&text, type);
    return finish(arena, &text);
}

static void append_literal(Buffer *out, Value value)
{
    char digits[DOUBLE_TEXT_SIZE];

    switch (value_kind(value)) {
    case KIND_NULL: buffer_append(out, SLICE("null")); break;
    case KIND_FALSE: buffer_append(out, SLICE("false")); break;
    case KIND_TRUE: buffer_append(out, SLICE("true")); break;
    case KIND_INT: buffer_append(out, int_to_text(digits, value.integer)); break;
    case KIND_DOUBLE: buffer_append(out, double_to_text(digits, value.number, -1)); break;
    case KIND_STRING:
        buffer_format(out, "'%.*s%s'", DEFAULT_STRING_SHOWN, value.string->data,
                      value.string->length > DEFAULT_STRING_SHOWN ? "..." : "");
        break;
    case KIND_ARRAY: buffer_append(out, value.array->count ? SLICE("[...]") : SLICE("[]")); break;
    default: buffer_append(out, SLICE("<expression>"));
    }
}

static void append_parameter(Buffer *out, const Function *function, uint32_t position)
{
    const ParamInfo *param = &function->info->params.items[position];

    if (param->constraint.spelling) {
        append_type(out, (ScopedType){&param->constraint, function->scope});
        buffer_append_byte(out, ' ');
    }
    buffer_format(out, "%s%s$%s", param->flags & PARAM_BY_REF ? "&" : "", param->flags & PARAM_VARIADIC ? "..." : "",
                  param->name->data);
    if (position < function->info->required_count || (param->flags & PARAM_VARIADIC))
        return;
    buffer_append(out, SLICE(" = "));
    if (param->flags & PARAM_NO_DEFAULT)
        buffer_append(out, SLICE("<default>"));
    else if (param->default_text && (function->is_builtin || (param->flags & PARAM_NAMES_CONSTANT)))
        buffer_append(out, param_default_name(param));
    else
        append_literal(out, param->default_value.value);
}

const char *function_signature(Arena *arena, const Function *function)
{
    const FuncInfo *info = function->info;
    Buffer text = {0};

    buffer_format(&text, "%s%s%s%s(", info->flags & FUNC_RETURNS_REF ? "& " : "",
                  function->scope ? function->scope->name->data : "", function->scope ? "::" : "",
                  function->name->data);
    for (uint32_t position = 0; position < info->params.count; position++) {
        buffer_append(&text, position ? SLICE(", ") : SLICE(""));
        append_parameter(&text, function, position);
    }
    buffer_append_byte(&text, ')');
    if (info->returns.spelling) {
        buffer_append(&text, SLICE(": "));
        append_type(&text, (ScopedType){&info->returns, function->scope});
    }
    return finish(arena, &text);
}
