/* Writes values as JSON. Each step returns false to stop the whole. */
#include <math.h>

#include "runtime/lib/json/json.h"
#include "runtime/lib/utf8.h"
#include "runtime/loader/declarations.h"
#include "runtime/vm/property.h"
#include "runtime/vm/settings.h"
#include "value/number_text.h"

enum {
    INDENT = 4,
    PRECISION_UNREAD = -2,
    HEX_FLAGS = JSON_HEX_TAG | JSON_HEX_AMP | JSON_HEX_APOS
};

typedef struct Writer {
    Vm *vm;
    StringBuilder out;
    int64_t flags, depth, max_depth;
    int precision;
    JsonError error;
    const Class *serializable; /* NULL until an object needs it */
} Writer;

static bool write_value(Writer *writer, Value value);

/* Records an error. Partial output goes on, with `placeholder` for the value. */
static bool set_error(Writer *writer, JsonError error, const char *placeholder)
{
    writer->error = error;
    builder_append(&writer->out, slice_of(placeholder));
    return writer->flags & JSON_PARTIAL_OUTPUT_ON_ERROR;
}

static void write_double(Writer *writer, double number)
{
    char buffer[DOUBLE_TEXT_SIZE];

    if (writer->precision == PRECISION_UNREAD)
        writer->precision = (int)MIN(setting_int(writer->vm, "serialize_precision"), DOUBLE_MAX_PRECISION);

    Slice text = double_to_text(buffer, number, writer->precision);
    write_swapping(builder_extend(&writer->out, text.length), text, 'E', 'e');
    if (writer->flags & JSON_PRESERVE_ZERO_FRACTION && !memchr(text.data, '.', text.length))
        builder_append(&writer->out, SLICE(".0"));
}

static void write_unit(StringBuilder *out, uint32_t unit)
{
    char *bytes = write_slice(builder_extend(out, 6), SLICE("\\u"));

#pragma GCC unroll 4
    for (int i = 3; i >= 0; i--, unit >>= 4)
        bytes[i] = "0123456789abcdef"[unit & 15];
}

static void write_character(Writer *writer, uint32_t character)
{
    bool ends_line = character == 0x2028 || character == 0x2029;

    if (writer->flags & JSON_UNESCAPED_UNICODE && (!ends_line || writer->flags & JSON_UNESCAPED_LINE_TERMINATORS)) {
        utf8_append(&writer->out, character);
    } else if (character > UINT16_MAX) {
        write_unit(&writer->out, unicode_high_surrogate(character));
        write_unit(&writer->out, unicode_low_surrogate(character));
    } else {
        write_unit(&writer->out, character);
    }
}

/* NULL where the byte has no escape of its own. */
static const char *escape_of(char byte, int64_t flags)
{
    switch (byte) {
    case '"': return flags & JSON_HEX_QUOT ? "\\u0022" : "\\\"";
    case '\\': return "\\\\";
    case '\b': return "\\b";
    case '\f': return "\\f";
    case '\n': return "\\n";
    case '\r': return "\\r";
    case '\t': return "\\t";
    case '/': return flags & JSON_UNESCAPED_SLASHES ? NULL : "\\/";
    case '<': return flags & JSON_HEX_TAG ? "\\u003C" : NULL;
    case '>': return flags & JSON_HEX_TAG ? "\\u003E" : NULL;
    case '&': return flags & JSON_HEX_AMP ? "\\u0026" : NULL;
    case '\'': return flags & JSON_HEX_APOS ? "\\u0027" : NULL;
    default: return NULL;
    }
}

static void write_ascii(Writer *writer, char byte)
{
    const char *escape = escape_of(byte, writer->flags);

    if (escape)
        builder_append(&writer->out, (Slice){escape, escape[1] == 'u' ? 6 : 2});
    else if (byte < ' ')
        write_unit(&writer->out, (uint8_t)byte);
    else
        builder_append_byte(&writer->out, byte);
}

/* Skips the bytes that surely need no escape. */
ALWAYS_INLINE const char *skip_plain(const char *at, const char *end, int64_t flags)
{
    /* ASCII but controls and "&'/<>\ */
    static const ByteSet plain = {{[' ' ... '!'] = 1,
                                   ['#' ... '%'] = 1,
                                   ['(' ... '.'] = 1,
                                   ['0' ... ';'] = 1,
                                   ['='] = 1,
                                   ['?' ... '['] = 1,
                                   [']' ... 0x7f] = 1}};

    while (end - at >= (ptrdiff_t)sizeof(Chunk) && !(flags & HEX_FLAGS)) {
        Chunk chunk = chunk_load(at);
        size_t count = chunk_first(json_special_bytes(chunk) | (Chunk)(chunk == '/'));
        at += count;
        if (count < sizeof chunk)
            return at;
    }
    while (at < end && byte_set_has(&plain, *at))
        at++;
    return at;
}

/* The end of malformed UTF-8. PHP takes what its lead byte asks for, up to a byte that could start a character. */
static const char *skip_malformed(const char *at, const char *end)
{
    uint8_t lead = (uint8_t)*at++;
    unsigned following = lead < 0xc2 || lead > 0xf4 ? 0 : 1U + (lead >= 0xe0) + (lead >= 0xf0);

    for (; following && at < end && (uint8_t)*at >= 0x80 && (uint8_t)(*at - 0xc2) > 0xf4 - 0xc2; following--)
        at++;
    return at;
}

static bool write_escaped(Writer *writer, const char *at, const char *end)
{
    while (at < end) {
        const char *start = at;
        uint32_t character = utf8_read(&at, end);

        if (character < 0x80)
            write_ascii(writer, (char)character);
        else if (character != BAD_CHARACTER)
            write_character(writer, character);
        else if (!(writer->flags & (JSON_INVALID_UTF8_IGNORE | JSON_INVALID_UTF8_SUBSTITUTE)))
            return false;
        else if (!(writer->flags & JSON_INVALID_UTF8_IGNORE))
            write_character(writer, UNICODE_REPLACEMENT);
        start = character == BAD_CHARACTER ? skip_malformed(start, end) : at;
        at = start < end && (uint8_t)*start < 0x80 ? skip_plain(start, end, writer->flags) : start;
        if (at > start)
            builder_append(&writer->out, slice_between(start, at));
    }
    builder_append_byte(&writer->out, '"');
    return true;
}

static bool write_string(Writer *writer, const String *string, const char *placeholder)
{
    const char *end = string->data + string->length, *special = skip_plain(string->data, end, writer->flags);
    Slice plain = slice_between(string->data, special);
    size_t start = writer->out.length;
    char *bytes = builder_extend(&writer->out, plain.length + 2);

    bytes[0] = '"';
    *write_slice(bytes + 1, plain) = '"';
    if (LIKELY(special == end))
        return true;
    writer->out.length--;
    if (write_escaped(writer, special, end))
        return true;
    writer->out.length = start;
    return set_error(writer, JSON_ERROR_UTF8, placeholder);
}

static bool write_as_number(Writer *writer, const String *string)
{
    Value number;

    if (text_to_number(string_slice(string), &number, NULL) != NUMERIC_YES ||
        (number.tag == KIND_DOUBLE && !isfinite(number.number)))
        return false;
    return write_value(writer, number);
}

static void break_line(Writer *writer)
{
    if (UNLIKELY(writer->flags & JSON_PRETTY_PRINT)) {
        builder_append_byte(&writer->out, '\n');
        builder_repeat(&writer->out, ' ', (size_t)writer->depth * INDENT);
    }
}

/* Every item is followed by a comma, and close_container takes the last one back. */
ALWAYS_INLINE bool write_item(Writer *writer, Value value)
{
    bool goes_on = write_value(writer, value);
    builder_append_byte(&writer->out, ',');
    return goes_on;
}

static bool write_member(Writer *writer, Key key, Value value)
{
    break_line(writer);
    if (!key.string) {
        builder_append_byte(&writer->out, '"');
        builder_append_int(&writer->out, key.index);
        builder_append_byte(&writer->out, '"');
    } else if (!write_string(writer, key.string, "\"\"")) {
        return false;
    }
    builder_append_byte(&writer->out, ':');
    if (writer->flags & JSON_PRETTY_PRINT)
        builder_append_byte(&writer->out, ' ');
    return write_item(writer, value);
}

static void open_container(Writer *writer, char bracket)
{
    builder_append_byte(&writer->out, bracket);
    writer->depth++;
}

/* PHP notices that a container is too deep only as it leaves it. */
static bool close_container(Writer *writer, char bracket)
{
    if (writer->depth-- > writer->max_depth && !set_error(writer, JSON_ERROR_DEPTH, ""))
        return false;
    if (writer->out.string->data[writer->out.length - 1] == ',') {
        writer->out.length--;
        break_line(writer);
    }
    builder_append_byte(&writer->out, bracket);
    return true;
}

static bool write_members(Writer *writer, const Array *members, bool are_properties)
{
    ARRAY_EACH (at, members) {
        Key key = array_key_at(members, at);
        bool is_mangled = are_properties && key.string && key.string->length && !key.string->data[0];
        if (!is_mangled && !write_member(writer, key, value_load(&members->values[at])))
            return false;
    }
    return true;
}

static bool write_elements(Writer *writer, const Array *array)
{
    if (writer->flags & JSON_FORCE_OBJECT || !(array_is_packed(array) || array_is_list(array))) {
        open_container(writer, '{');
        return write_members(writer, array, false) && close_container(writer, '}');
    }
    open_container(writer, '[');
    ARRAY_EACH (at, array) {
        break_line(writer);
        if (!write_item(writer, value_load(&array->values[at])))
            return false;
    }
    return close_container(writer, ']');
}

static bool write_array(Writer *writer, Array *array)
{
    if (array->header.flags & HEADER_STATIC)
        return write_elements(writer, array);
    if (array->header.flags & HEADER_VISITING)
        return set_error(writer, JSON_ERROR_RECURSION, "null");

    /* The extra count keeps jsonSerialize from changing or freeing it. */
    array_dup(array)->header.flags |= HEADER_VISITING;
    bool goes_on = write_elements(writer, array);
    array->header.flags &= (uint8_t)~HEADER_VISITING;
    array_release(writer->vm->cx, array);
    return goes_on;
}

static bool write_slots(Writer *writer, const Object *object)
{
    for (uint32_t i = 0; i < object->class->slot_count; i++) {
        const Property *property = object->class->slots[i];
        if (!property || property->modifiers & (MOD_PRIVATE | MOD_PROTECTED | MOD_HIDDEN))
            continue;

        Value value = value_load(&object->slots[property->slot]);
        if (value.tag != KIND_UNINIT && !write_member(writer, key_name(property->name), value))
            return false;
    }
    return true;
}

static bool write_properties(Writer *writer, Object *object)
{
    Vm *vm = writer->vm;

    open_container(writer, '{');
    if (!object->dynamic && !object->class->native && !(object->class->traits & HAS_HOOKS) &&
        !(object->flags & OBJECT_LAZY))
        return write_slots(writer, object) && close_container(writer, '}');

    Array *properties = object_list_properties(vm, object, LIST_FOR_JSON);
    bool goes_on = !vm_threw(vm) && write_members(writer, properties, true) && close_container(writer, '}');
    array_release(vm->cx, properties);
    return goes_on;
}

static bool write_serialized(Writer *writer, Object *object)
{
    Vm *vm = writer->vm;
    Value result = vm_call_method(vm, object, "jsonSerialize", NULL, 0);
    bool is_itself = result.tag == TAG_OBJECT && result.object == object;

    writer->precision = PRECISION_UNREAD;
    bool goes_on = !vm_threw(vm) && (is_itself ? write_properties(writer, object) : write_value(writer, result));
    value_release(vm->cx, result);
    return goes_on;
}

static bool is_serializable(Writer *writer, const Class *class)
{
    if (!class->interfaces.count)
        return false;
    if (!writer->serializable)
        writer->serializable = builtin_class(writer->vm, "JsonSerializable");
    return class_is_a(class, writer->serializable);
}

static bool write_object(Writer *writer, Object *object)
{
    bool serializes = is_serializable(writer, object->class);

    if (!serializes && object->class->kind == CLASS_ENUM)
        return object->class->info->enum_base ? write_value(writer, object->slots[1])
                                              : set_error(writer, JSON_ERROR_NON_BACKED_ENUM, "0");
    if (object->flags & OBJECT_ENCODING)
        return set_error(writer, JSON_ERROR_RECURSION, "null");

    object_dup(object)->flags |= OBJECT_ENCODING;
    bool goes_on = serializes ? write_serialized(writer, object) : write_properties(writer, object);
    object->flags &= ~(uint32_t)OBJECT_ENCODING;
    object_release(writer->vm, object);
    return goes_on;
}

static bool write_container(Writer *writer, Value value)
{
    if (UNLIKELY((uintptr_t)__builtin_frame_address(0) <= (uintptr_t)writer->vm->cx->stack_floor))
        return set_error(writer, JSON_ERROR_DEPTH, "null");
    if (value.tag == TAG_OBJECT)
        return write_object(writer, value.object);
    if (value.array->count || writer->flags & JSON_FORCE_OBJECT)
        return write_array(writer, value.array);
    builder_append(&writer->out, SLICE("[]"));
    return true;
}

static bool write_value(Writer *writer, Value value)
{
    value = value_deref(value);
    switch (value_kind(value)) {
    case KIND_NULL: builder_append(&writer->out, SLICE("null")); return true;
    case KIND_FALSE: builder_append(&writer->out, SLICE("false")); return true;
    case KIND_TRUE: builder_append(&writer->out, SLICE("true")); return true;
    case KIND_INT: builder_append_int(&writer->out, value.integer); return true;
    case KIND_DOUBLE:
        /* PHP goes on after this error, whatever the flags. */
        if (isfinite(value.number))
            write_double(writer, value.number);
        else
            set_error(writer, JSON_ERROR_INF_OR_NAN, "0");
        return true;
    case KIND_STRING:
        return (writer->flags & JSON_NUMERIC_CHECK && write_as_number(writer, value.string)) ||
               write_string(writer, value.string, "null");
    case KIND_ARRAY:
    case KIND_OBJECT: return write_container(writer, value);
    default: return set_error(writer, JSON_ERROR_UNSUPPORTED_TYPE, "null");
    }
}

JsonError json_write(Vm *vm, StringBuilder *out, Value value, int64_t flags, int64_t depth)
{
    Writer writer = {vm, *out, flags, .max_depth = depth, .precision = PRECISION_UNREAD};

    write_value(&writer, value);
    *out = writer.out;
    return writer.error;
}
