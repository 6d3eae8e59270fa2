/* runtime/lib/spl/legacy_format.c: the methods of Serializable, whose text formats predate __serialize.
 *
 * Each translates between its text and the list of parts that the builtin __serialize and __unserialize use.
 */
#include "runtime/lib/serialize/serialize.h"
#include "runtime/lib/spl/array_object.h"

NativeFunction native_ArrayObject____serialize, native_ArrayObject____unserialize;
NativeFunction native_SplDoublyLinkedList____serialize, native_SplDoublyLinkedList____unserialize;
NativeFunction native_SplObjectStorage____serialize, native_SplObjectStorage____unserialize;

/* Writing */

typedef struct Writer {
    Serializer *serializer;
    StringBuilder out;
} Writer;

static void write_value(Writer *writer, const char *prefix, Value value)
{
    builder_append(&writer->out, slice_of(prefix));
    if (!writer->out.cx->exception)
        serializer_write(writer->serializer, &writer->out, value);
}

static Value write_text(Vm *vm, Value *args, NativeFunction *get_parts, void (*write)(Writer *, const Value *parts))
{
    Value parts = get_parts(vm, args);
    Writer writer = {serializer_begin(vm), {.cx = vm->cx}};

    write(&writer, parts.array->values);
    serializer_end(writer.serializer);
    value_release(vm->cx, parts);
    return value_string(builder_finish(&writer.out));
}

static void write_wrapper(Writer *writer, const Value *parts)
{
    bool has_storage = !(parts[0].integer & WRAPS_ITSELF);

    write_value(writer, "x:", parts[0]);
    if (has_storage)
        write_value(writer, "", parts[1]);
    write_value(writer, has_storage ? ";m:" : "m:", parts[2]);
}

static void write_list(Writer *writer, const Value *parts)
{
    write_value(writer, "", parts[0]);
    ARRAY_EACH (position, parts[1].array)
        write_value(writer, ":", parts[1].array->values[position]);
}

static void write_storage(Writer *writer, const Value *parts)
{
    const Array *flat = parts[0].array;

    write_value(writer, "x:", value_int(flat->count / 2));
    for (uint32_t i = 0; i < flat->count; i += 2) {
        write_value(writer, i ? ";" : "", flat->values[i]);
        write_value(writer, ",", flat->values[i + 1]);
    }
    write_value(writer, flat->count ? ";m:" : "m:", parts[1]);
}

NATIVE_METHOD(ArrayObject, serialize)
{
    return write_text(vm, args, native_ArrayObject____serialize, write_wrapper);
}

NATIVE_METHOD(SplDoublyLinkedList, serialize)
{
    return write_text(vm, args, native_SplDoublyLinkedList____serialize, write_list);
}

NATIVE_METHOD(SplObjectStorage, serialize)
{
    return write_text(vm, args, native_SplObjectStorage____serialize, write_storage);
}

/* Reading. A function that returns false leaves `offset` at the fault. */

typedef struct Parser {
    Context *cx;
    Unserializer *unserializer;
    const String *text;
    size_t offset;
} Parser;

static bool sees_one_of(const Parser *parser, const char *bytes)
{
    return parser->text->data[parser->offset] && strchr(bytes, parser->text->data[parser->offset]);
}

static bool skip(Parser *parser, const char *literal)
{
    for (; *literal && parser->text->data[parser->offset] == *literal; literal++)
        parser->offset++;
    return !*literal;
}

/* Appends the next value to `list`. */
static bool read_into(Parser *parser, Array *list, KindMask kinds)
{
    Value value = unserializer_read(parser->unserializer, string_slice(parser->text), &parser->offset);

    if (value.tag == KIND_UNINIT)
        return false;
    array_append_take(parser->cx, list, value_unbox_take(parser->cx, value));
    return value_is(list->values[list->count - 1], kinds);
}

static Array *add_list(const Parser *parser, Array *parts)
{
    Array *list = array_new(parser->cx, 0);

    array_append_take(parser->cx, parts, value_array(list));
    return list;
}

static Value read_text(Vm *vm, Value *args, NativeFunction *set_parts, bool (*read)(Parser *, Array *parts))
{
    String *text = args[0].string;

    if (!text->length)
        return VALUE_NULL;

    Parser parser = {vm->cx, unserializer_begin(vm), text, 0};
    Array *parts = array_new(vm->cx, 0);
    bool is_valid = read(&parser, parts);
    if (is_valid) {
        args[0] = value_array(parts);
        set_parts(vm, args);
        args[0] = value_string(text);
    }
    unserializer_end(parser.unserializer);
    array_release(vm->cx, parts);
    if (!is_valid)
        throw_error(vm->cx, "UnexpectedValueException", "Error at offset %zu of %u bytes", parser.offset, text->length);
    return VALUE_NULL;
}

static bool read_wrapper(Parser *parser, Array *parts)
{
    if (!skip(parser, "x:") || !read_into(parser, parts, MAY_BE_INT))
        return false;
    if (parts->values[0].integer & WRAPS_ITSELF)
        array_append_take(parser->cx, parts, VALUE_NULL);
    else if (!sees_one_of(parser, "aOCr") || !read_into(parser, parts, MAY_BE_ARRAY | MAY_BE_OBJECT) ||
             !skip(parser, ";"))
        return false;
    return skip(parser, "m:") && read_into(parser, parts, MAY_BE_ARRAY);
}

static bool read_list(Parser *parser, Array *parts)
{
    if (!read_into(parser, parts, MAY_BE_INT))
        return false;

    Array *elements = add_list(parser, parts);
    while (skip(parser, ":")) {
        if (!read_into(parser, elements, MAY_BE_ANY))
            return false;
    }
    add_list(parser, parts);
    return parser->text->data[parser->offset] == '\0';
}

static bool read_storage(Parser *parser, Array *parts)
{
    Array *flat = add_list(parser, parts);

    if (!skip(parser, "x:") || !read_into(parser, flat, MAY_BE_INT))
        return false;

    int64_t count = flat->values[0].integer;
    flat->used = flat->count = 0;
    /* The count's own semicolon serves as the first separator. */
    parser->offset--;
    if (count < 0)
        return false;
    for (; count; count--) {
        if (!skip(parser, ";") || !sees_one_of(parser, "OCr") || !read_into(parser, flat, MAY_BE_ANY))
            return false;
        if (!skip(parser, ","))
            array_append_take(parser->cx, flat, VALUE_NULL);
        else if (!read_into(parser, flat, MAY_BE_ANY))
            return false;
        if (flat->values[flat->count - 2].tag != TAG_OBJECT)
            return false;
    }
    return skip(parser, ";m:") && read_into(parser, parts, MAY_BE_ARRAY);
}

NATIVE_METHOD(ArrayObject, unserialize)
{
    return read_text(vm, args, native_ArrayObject____unserialize, read_wrapper);
}

NATIVE_METHOD(SplDoublyLinkedList, unserialize)
{
    if (args[0].string->length)
        spl_list_clear(vm, native_this(args));
    return read_text(vm, args, native_SplDoublyLinkedList____unserialize, read_list);
}

NATIVE_METHOD(SplObjectStorage, unserialize)
{
    return read_text(vm, args, native_SplObjectStorage____unserialize, read_storage);
}
