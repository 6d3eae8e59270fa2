/* runtime/vm/member/string_offset.c: single bytes of strings. A negative offset counts from the end. */
#include <inttypes.h>

#include "runtime/vm/member/element.h"
#include "value/number_text.h"

static COLD bool throw_bad_offset(Vm *vm, Value key)
{
    throw_error(vm->cx, "TypeError", "Cannot access offset of type %s on string", value_type_name(vm->cx, key));
    return false;
}

static bool offset_of_text(Vm *vm, Value key, bool quiet, int64_t *offset)
{
    Value number;
    Numeric numeric = text_to_number(string_slice(key.string), &number, NULL);

    if (numeric == NUMERIC_NO || number.tag != KIND_INT)
        return !quiet && throw_bad_offset(vm, key);
    if (numeric == NUMERIC_PREFIX)
        diagnose(vm->cx, E_WARNING, "Illegal string offset \"%s\"", key.string->data);
    *offset = number.integer;
    return !vm_threw(vm);
}

bool string_offset_of(Vm *vm, Value key, bool quiet, int64_t *offset)
{
    switch (value_kind(key)) {
    case KIND_INT: *offset = key.integer; return true;
    case KIND_STRING: return offset_of_text(vm, key, quiet, offset);
    case KIND_NULL:
    case KIND_FALSE:
    case KIND_TRUE:
    case KIND_DOUBLE:
        if (!quiet)
            diagnose(vm->cx, E_WARNING, "String offset cast occurred");
        *offset = key.tag == KIND_DOUBLE ? double_to_int(key.number) : key.tag == KIND_TRUE;
        return !vm_threw(vm);
    default: return throw_bad_offset(vm, key);
    }
}

static const char *byte_at(const String *string, int64_t offset)
{
    int64_t position = offset < 0 ? offset + string->length : offset;
    return position >= 0 && position < string->length ? &string->data[position] : NULL;
}

Value string_offset_read(Vm *vm, const String *string, Value key, bool quiet)
{
    int64_t offset;
    if (!string_offset_of(vm, key, quiet, &offset))
        return VALUE_NULL;

    const char *byte = byte_at(string, offset);
    if (byte)
        return value_string(string_of_byte((uint8_t)*byte));
    if (quiet)
        return VALUE_NULL;
    diagnose(vm->cx, E_WARNING, "Uninitialized string offset %" PRId64, offset);
    return value_string(string_empty());
}

/* isset and empty refuse no key, and convert a double as an array would. */
static bool offset_for_test(Vm *vm, Value key, int64_t *offset)
{
    Value number;
    Key converted;

    switch (value_kind(key)) {
    case KIND_NULL:
    case KIND_FALSE:
    case KIND_TRUE:
    case KIND_INT: return string_offset_of(vm, key, true, offset);
    case KIND_DOUBLE:
        if (!value_to_key(vm->cx, key, KEY_FOR_ISSET, &converted))
            return false;
        *offset = converted.index;
        return true;
    case KIND_STRING:
        if (text_to_number(string_slice(key.string), &number, NULL) != NUMERIC_YES || number.tag != KIND_INT)
            return false;
        *offset = number.integer;
        return true;
    default: return false;
    }
}

bool string_offset_test(Vm *vm, const String *string, Value key, bool needs_truth)
{
    int64_t offset;
    const char *byte = offset_for_test(vm, key, &offset) ? byte_at(string, offset) : NULL;

    return byte && !(needs_truth && *byte == '0');
}

bool string_offset_to_write(Vm *vm, const String *string, Value key, size_t *position)
{
    int64_t offset;

    if (!string_offset_of(vm, key, false, &offset))
        return false;
    if (offset < -(int64_t)string->length) {
        diagnose(vm->cx, E_WARNING, "Illegal string offset %" PRId64, offset);
        return false;
    }
    *position = (size_t)(offset < 0 ? offset + string->length : offset);
    return true;
}

bool string_offset_byte(Vm *vm, Value value, char *byte)
{
    String *text = value_to_string(vm->cx, value);
    uint32_t length = text->length;

    *byte = text->data[0];
    string_release(vm->cx, text);
    if (vm_threw(vm))
        return false;
    if (length == 0)
        throw_error(vm->cx, "Error", "Cannot assign an empty string to a string offset");
    else if (length > 1)
        diagnose(vm->cx, E_WARNING, "Only the first byte will be assigned to the string offset");
    return !vm_threw(vm);
}

void string_offset_write(Vm *vm, Value *place, size_t position, char byte)
{
    size_t length = place->string->length;
    String *string = string_resize_take(vm->cx, place->string, MAX(length, position + 1));

    if (position > length)
        memset(string->data + length, ' ', position - length);
    string->data[position] = byte;
    value_store(place, value_string(string));
}
