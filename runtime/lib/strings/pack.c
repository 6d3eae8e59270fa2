/* runtime/lib/strings/pack.c: pack and unpack. The machine's byte order is little-endian, as value/ requires. */
#include "runtime/lib/strings/bytes.h"

typedef enum FieldKind {
    FIELD_UNKNOWN,
    FIELD_UNSIGNED,
    FIELD_SIGNED,
    FIELD_FLOAT,
    FIELD_TEXT,
    FIELD_HEX,
    FIELD_MOVE
} FieldKind;

typedef struct FieldType {
    uint8_t kind, size;
    bool is_big_endian;
} FieldType;

static const FieldType field_types[256] = {
    ['c'] = {FIELD_SIGNED, 1, false},   ['C'] = {FIELD_UNSIGNED, 1, false}, ['s'] = {FIELD_SIGNED, 2, false},
    ['S'] = {FIELD_UNSIGNED, 2, false}, ['n'] = {FIELD_UNSIGNED, 2, true},  ['v'] = {FIELD_UNSIGNED, 2, false},
    ['i'] = {FIELD_SIGNED, 4, false},   ['I'] = {FIELD_UNSIGNED, 4, false}, ['l'] = {FIELD_SIGNED, 4, false},
    ['L'] = {FIELD_UNSIGNED, 4, false}, ['N'] = {FIELD_UNSIGNED, 4, true},  ['V'] = {FIELD_UNSIGNED, 4, false},
    ['q'] = {FIELD_SIGNED, 8, false},   ['Q'] = {FIELD_UNSIGNED, 8, false}, ['J'] = {FIELD_UNSIGNED, 8, true},
    ['P'] = {FIELD_UNSIGNED, 8, false}, ['f'] = {FIELD_FLOAT, 4, false},    ['g'] = {FIELD_FLOAT, 4, false},
    ['G'] = {FIELD_FLOAT, 4, true},     ['d'] = {FIELD_FLOAT, 8, false},    ['e'] = {FIELD_FLOAT, 8, false},
    ['E'] = {FIELD_FLOAT, 8, true},     ['a'] = {FIELD_TEXT, 1, false},     ['A'] = {FIELD_TEXT, 1, false},
    ['Z'] = {FIELD_TEXT, 1, false},     ['h'] = {FIELD_HEX, 1, false},      ['H'] = {FIELD_HEX, 1, true},
    ['x'] = {FIELD_MOVE, 1, false},     ['X'] = {FIELD_MOVE, 0, false},     ['@'] = {FIELD_MOVE, 0, false},
};

typedef struct Field {
    char code;
    FieldType type;
    bool takes_all; /* has a star in place of a count */
    size_t count;   /* one more than INT32_MAX for any that is larger */
} Field;

ALWAYS_INLINE Field read_field(const char **format)
{
    const char *at = *format;
    Field field = {at[0], field_types[(uint8_t)at[0]], at[1] == '*', !byte_is_digit(at[1])};

    for (at++; byte_is_digit(*at); at++)
        field.count = MIN(field.count * 10 + (size_t)(*at - '0'), (size_t)INT32_MAX + 1);
    *format = at + field.takes_all;
    return field;
}

/* Converts between the machine's byte order and the field's. */
ALWAYS_INLINE uint64_t reorder(uint64_t bits, FieldType type)
{
    return type.is_big_endian ? __builtin_bswap64(bits) >> (64 - 8 * type.size) : bits;
}

/* Reports what is wrong with a format before any value is converted. False if that threw. */
static bool check_packing(Vm *vm, const String *format, size_t count)
{
    for (const char *at = format->data; at < format->data + format->length && !vm_threw(vm);) {
        Field field = read_field(&at);
        bool is_string = field.type.kind == FIELD_TEXT || field.type.kind == FIELD_HEX;
        size_t needed = field.type.kind == FIELD_MOVE ? 0 : is_string ? 1 : field.takes_all ? count : field.count;
        if (field.type.kind == FIELD_UNKNOWN)
            throw_error(vm->cx, "ValueError", "Type %c: unknown format code", field.code);
        else if (needed > count)
            throw_error(vm->cx, "ValueError", "Type %c: %s arguments", field.code,
                        is_string ? "not enough" : "too few");
        else if (field.count > INT32_MAX)
            throw_error(vm->cx, "ValueError", "Type %c: integer overflow in format string", field.code);
        else if (field.type.kind == FIELD_MOVE && field.takes_all)
            native_diagnose(vm, E_WARNING, "Type %c: '*' ignored", field.code);
        count -= needed;
    }
    if (count && !vm_threw(vm))
        native_diagnose(vm, E_WARNING, "%zu arguments unused", count);
    return !vm_threw(vm);
}

static void pack_number(Vm *vm, StringBuilder *out, FieldType type, Value value)
{
    uint64_t bits = 0;

    if (type.kind == FIELD_FLOAT) {
        double number = value_to_double(vm->cx, value);
        float narrow = (float)number;
        memcpy(&bits, type.size == sizeof narrow ? (void *)&narrow : (void *)&number, type.size);
    } else {
        bits = (uint64_t)(value.tag == KIND_INT ? value.integer : value_to_int(vm->cx, value));
    }
    bits = reorder(bits, type);
    memcpy(builder_extend(out, sizeof bits), &bits, sizeof bits);
    out->length -= sizeof bits - type.size;
}

static void pack_text(StringBuilder *out, Field field, Slice text)
{
    bool is_terminated = field.code == 'Z';
    size_t size = field.takes_all ? text.length + is_terminated : field.count;

    text.length = MIN(text.length, size - (size && is_terminated));
    builder_append(out, text);
    builder_repeat(out, field.code == 'A' ? ' ' : '\0', size - text.length);
}

static void pack_hex(Vm *vm, StringBuilder *out, Field field, Slice digits)
{
    if (!field.takes_all && field.count > digits.length)
        native_diagnose(vm, E_WARNING, "Type %c: not enough characters in string", field.code);
    else if (!field.takes_all)
        digits.length = field.count;
    size_t size = (digits.length + 1) / 2;
    uint8_t *bytes = memset(builder_extend(out, size), 0, size);
    for (size_t i = 0; i < digits.length; i++) {
        int nibble = byte_hex_value(digits.data[i]);
        if (nibble < 0)
            native_diagnose(vm, E_WARNING, "Type %c: illegal hex digit %c", field.code, digits.data[i]);
        else
            bytes[i / 2] |= (uint8_t)(nibble << (i % 2 != field.type.is_big_endian ? 4 : 0));
    }
}

static void pack_move(Vm *vm, StringBuilder *out, Field field)
{
    if (field.code == 'X') {
        if (field.count > out->length)
            native_diagnose(vm, E_WARNING, "Type X: outside of string");
        out->length -= MIN(field.count, out->length);
    } else if (field.code == '@' && field.count <= out->length) {
        out->length = field.count;
    } else {
        builder_repeat(out, '\0', field.code == '@' ? field.count - out->length : field.count);
    }
}

NATIVE(pack)
{
    const String *format = args[0].string;
    const Value *value = args + 1, *end = args + native_argc(args);
    StringBuilder out = {.cx = vm->cx};

    if (!check_packing(vm, format, (size_t)(end - value)))
        return VALUE_NULL;
    for (const char *at = format->data; *at && !vm_threw(vm);) {
        Field field = read_field(&at);
        if (field.type.kind == FIELD_MOVE) {
            pack_move(vm, &out, field);
        } else if (field.type.kind == FIELD_TEXT || field.type.kind == FIELD_HEX) {
            String *string = element_to_string(vm, *value++);
            if (field.type.kind == FIELD_TEXT)
                pack_text(&out, field, string_slice(string));
            else
                pack_hex(vm, &out, field, string_slice(string));
            string_release(vm->cx, string);
        } else {
            for (const Value *last = field.takes_all ? end : value + field.count; value < last; value++)
                pack_number(vm, &out, field.type, *value);
        }
    }
    return value_string(builder_finish(&out));
}

typedef struct Unpacker {
    Vm *vm;
    Slice data;
    size_t position;
    Array *fields;
} Unpacker;

/* Under the name and the number, if there is one. What has no name is always numbered. */
static void store_take(Unpacker *unpacker, Slice name, size_t number, Value value)
{
    Context *cx = unpacker->vm->cx;

    if (!name.length) {
        array_set_take(cx, unpacker->fields, key_index((int64_t)MAX(number, 1)), value);
        return;
    }
    String *key = number ? string_format(cx, "%.*s%zu", SLICE_ARGS(name), number) : string_new(cx, name);
    array_set_take(cx, unpacker->fields, key_text(key), value);
    string_release(cx, key);
}

/* The next `size` bytes, or NULL with a warning. */
ALWAYS_INLINE const char *take_bytes(Unpacker *unpacker, char code, size_t size)
{
    size_t left = unpacker->data.length - unpacker->position;

    if (size > left) {
        native_diagnose(unpacker->vm, E_WARNING,
                        "Type %c: not enough input values, need %zu values but only %zu %s provided", code, size, left,
                        left == 1 ? "was" : "were");
        return NULL;
    }
    unpacker->position += size;
    return unpacker->data.data + unpacker->position - size;
}

ALWAYS_INLINE Value number_at(const char *bytes, FieldType type)
{
    uint64_t bits = 0;
    unsigned unused = 64 - 8U * type.size;

    for (size_t i = type.size; i--;)
        bits = bits << 8 | (uint8_t)bytes[i];
    bits = reorder(bits, type);
    if (type.kind != FIELD_FLOAT)
        return value_int(type.kind == FIELD_SIGNED ? (int64_t)(bits << unused) >> unused : (int64_t)bits);
    float narrow;
    double number;
    memcpy(&narrow, &bits, sizeof narrow);
    memcpy(&number, &bits, sizeof number);
    return value_double(type.size == sizeof narrow ? narrow : number);
}

/* Numbers, or bytes to skip. */
static bool unpack_repeated(Unpacker *unpacker, Field field, Slice name)
{
    size_t count = field.takes_all ? (unpacker->data.length - unpacker->position) / field.type.size : field.count;
    bool is_list = field.takes_all && !name.length && field.type.kind != FIELD_MOVE && !unpacker->fields->count;

    if (is_list)
        array_reserve(unpacker->vm->cx, unpacker->fields, count + 1);
    for (size_t i = 0; i < count; i++) {
        const char *bytes = take_bytes(unpacker, field.code, field.type.size);
        if (!bytes)
            return false;
        if (is_list && i)
            array_append_take(unpacker->vm->cx, unpacker->fields, number_at(bytes, field.type));
        else if (field.type.kind != FIELD_MOVE)
            store_take(unpacker, name, field.takes_all || count > 1 ? i + 1 : 0, number_at(bytes, field.type));
    }
    return true;
}

static Value text_of(Vm *vm, char code, Slice text)
{
    if (code == 'Z')
        text.length = strnlen(text.data, text.length);
    while (code == 'A' && text.length && strchr(" \t\r\n", text.data[text.length - 1]))
        text.length--;
    return value_text(vm->cx, text);
}

static Value hex_of(Vm *vm, FieldType type, const char *bytes, size_t count)
{
    String *digits = string_alloc(vm->cx, count);

    for (size_t i = 0; i < count; i++)
        digits->data[i] = "0123456789abcdef"[(uint8_t)bytes[i / 2] >> (i % 2 != type.is_big_endian ? 4 : 0) & 15];
    return value_string(digits);
}

static bool unpack_string(Unpacker *unpacker, Field field, Slice name)
{
    bool is_hex = field.type.kind == FIELD_HEX;
    size_t count = field.takes_all ? (unpacker->data.length - unpacker->position) << is_hex : field.count;
    const char *bytes = take_bytes(unpacker, field.code, is_hex ? (count + 1) / 2 : count);

    if (bytes)
        store_take(unpacker, name, 0,
                   is_hex ? hex_of(unpacker->vm, field.type, bytes, count)
                          : text_of(unpacker->vm, field.code, (Slice){bytes, count}));
    return bytes != NULL;
}

static void unpack_move(Unpacker *unpacker, Field field)
{
    bool is_back = field.code == 'X';

    if (field.takes_all)
        native_diagnose(unpacker->vm, E_WARNING, "Type %c: '*' ignored", field.code);
    if (field.count <= (is_back ? unpacker->position : unpacker->data.length)) {
        unpacker->position = is_back ? unpacker->position - field.count : field.count;
        return;
    }
    native_diagnose(unpacker->vm, E_WARNING, "Type %c: outside of string", field.code);
    if (is_back)
        unpacker->position = 0;
}

static bool unpack_field(Unpacker *unpacker, Field field, Slice name)
{
    if (field.count > INT32_MAX) {
        native_diagnose(unpacker->vm, E_WARNING, "Type %c: integer overflow", field.code);
        return false;
    }
    if (field.type.kind == FIELD_UNKNOWN) {
        throw_error(unpacker->vm->cx, "ValueError", "Invalid format type %c", field.code);
        return false;
    }
    if (field.type.kind == FIELD_TEXT || field.type.kind == FIELD_HEX)
        return unpack_string(unpacker, field, name);
    if (field.type.size)
        return unpack_repeated(unpacker, field, name);
    unpack_move(unpacker, field);
    return true;
}

NATIVE(unpack)
{
    enum {
        LONGEST_NAME = 200
    };
    const char *at = args[0].string->data, *end = at + args[0].string->length;

    if ((uint64_t)args[2].integer > args[1].string->length)
        return throw_argument_error(vm, "ValueError", 2, "must be contained in argument #2 ($data)");
    Unpacker unpacker = {vm, slice_from(string_slice(args[1].string), (size_t)args[2].integer), 0,
                         array_new(vm->cx, 4)};
    for (; at < end; at++) {
        Field field = read_field(&at);
        const char *name = at;
        while (at < end && *at != '/')
            at++;
        if (!unpack_field(&unpacker, field, (Slice){name, MIN((size_t)(at - name), LONGEST_NAME)})) {
            array_release(vm->cx, unpacker.fields);
            return VALUE_FALSE;
        }
    }
    return value_array(unpacker.fields);
}
