/* runtime/lib/strings/query.c: query strings from nested arrays, and back. */
#include <inttypes.h>

#include "runtime/lib/strings/bytes.h"
#include "runtime/lib/strings/url.h"
#include "runtime/vm/object.h"
#include "runtime/vm/property.h"
#include "runtime/vm/settings.h"
#include "value/number_text.h"

typedef struct QueryWriter {
    Vm *vm;
    StringBuilder out;
    StringBuilder name; /* encoded, of the element being written */
    Slice separator, numeric_prefix;
    bool is_raw;
} QueryWriter;

static void write_pair(QueryWriter *writer, Value value)
{
    char buffer[DOUBLE_TEXT_SIZE];

    if (writer->out.length)
        builder_append(&writer->out, writer->separator);
    builder_append(&writer->out, builder_slice(&writer->name));
    builder_append_byte(&writer->out, '=');
    Slice text = value_kind(value) == KIND_STRING ? string_slice(value.string)
                 : value.tag == KIND_DOUBLE       ? double_to_text(buffer, value.number, writer->vm->cx->precision)
                                                  : int_to_text(buffer, value_to_int(writer->vm->cx, value));
    url_append_encoded(&writer->out, text, writer->is_raw);
}

static bool is_enum_case(Vm *vm, Value value)
{
    return value_kind(value) == KIND_OBJECT && vm->cx->hooks->object_is_enum_case(vm->cx, value.object);
}

static void write_enum_case(QueryWriter *writer, Object *object)
{
    Vm *vm = writer->vm;
    String *name = string_new(vm->cx, SLICE("value"));
    Value backing = property_get(vm, object, name, NULL, true);

    if (value_is(backing, MAY_BE_INT | MAY_BE_STRING))
        write_pair(writer, backing);
    else
        throw_error(vm->cx, "ValueError", "Unbacked enum %s cannot be converted to a string",
                    value_type_name(vm->cx, value_object(object)));
    value_release(vm->cx, backing);
    string_release(vm->cx, name);
}

static void append_key(QueryWriter *writer, Key key, bool is_nested)
{
    if (is_nested)
        builder_append(&writer->name, SLICE("%5B"));
    else if (!key.string)
        builder_append(&writer->name, writer->numeric_prefix);
    if (key.string)
        url_append_encoded(&writer->name, string_slice(key.string), writer->is_raw);
    else
        builder_append_int(&writer->name, key.index);
    if (is_nested)
        builder_append(&writer->name, SLICE("%5D"));
}

/* A container inside itself is left out. */
static void write_members(QueryWriter *writer, Value container, bool is_nested)
{
    Vm *vm = writer->vm;
    size_t name_length = writer->name.length;

    if ((container.header->flags & HEADER_VISITING) || !context_has_stack(vm->cx))
        return;
    Array *members = value_kind(container) == KIND_ARRAY
                         ? array_dup(container.array)
                         : object_visible_properties(vm, container.object, vm_scope(vm));
    if (value_is_counted(container))
        container.header->flags |= HEADER_VISITING;
    ARRAY_EACH (position, members) {
        Value member = value_deref(members->values[position]);
        if (vm_threw(vm) || value_is(member, MAY_BE_NULL | MAY_BE_RESOURCE))
            continue;
        append_key(writer, array_key_at(members, position), is_nested);
        value_dup(member);
        if (is_enum_case(vm, member))
            write_enum_case(writer, member.object);
        else if (value_is(member, MAY_BE_ARRAY | MAY_BE_OBJECT))
            write_members(writer, member, true);
        else
            write_pair(writer, member);
        value_release(vm->cx, member);
        writer->name.length = name_length;
    }
    if (value_is_counted(container))
        container.header->flags &= (uint8_t)~HEADER_VISITING;
    array_release(vm->cx, members);
}

NATIVE(http_build_query)
{
    enum {
        PHP_QUERY_RFC3986 = 2
    };

    if (is_enum_case(vm, args[0]))
        return throw_argument_error(vm, "TypeError", 0, "must not be an enum, %s given", value_name(vm->cx, args[0]));
    String *separator =
        string_dup(args[2].tag == KIND_NULL ? setting_peek(vm, "arg_separator.output") : args[2].string);
    QueryWriter writer = {.vm = vm,
                          .out = {.cx = vm->cx},
                          .name = {.cx = vm->cx},
                          .separator = string_slice(separator),
                          .numeric_prefix = string_slice(args[1].string),
                          .is_raw = args[3].integer == PHP_QUERY_RFC3986};
    write_members(&writer, args[0], false);
    builder_discard(&writer.name);
    string_release(vm->cx, separator);
    return value_string(builder_finish(&writer.out));
}

/* The place of an element, or of a new last one if `key` has no data. NULL where no index is left for that. */
static Value *element_place(Context *cx, Array *array, Slice key)
{
    if (!key.data)
        return array_find_index(array, INT64_MAX) ? NULL : array_append_place(cx, array);
    String *name = string_new(cx, key);
    Value *place = array_place(cx, array, key_text(name));
    string_release(cx, name);
    return place;
}

/* What a variable's name cannot hold becomes underscores. */
static void mend_name(char *name, const char *end)
{
    for (; name < end; name++) {
        if (*name == ' ' || *name == '.' || *name == '[')
            *name = '_';
    }
}

/* Follows a name such as "a[b][]", which it may change. Whatever follows the last complete subscript is ignored. */
static Value *variable_place(Vm *vm, Array *variables, char *name, int64_t most_levels)
{
    name += strspn(name, " ");
    char *at = name + strcspn(name, "[");
    if (at == name)
        return NULL;
    if (!strchr(at, ']'))
        at += strlen(at);
    mend_name(name, at);

    Slice base = slice_between(name, at);
    Value *place = element_place(vm->cx, variables, base);
    for (char *close; place && *at == '[' && (close = strchr(at, ']')); at = close + 1) {
        if (most_levels-- <= 0) {
            String *key = string_new(vm->cx, base);
            array_remove(vm->cx, variables, key_text(key));
            string_release(vm->cx, key);
            return NULL;
        }
        if (value_kind(*place) != KIND_ARRAY)
            value_replace_take(vm->cx, place, value_array(array_new(vm->cx, 0)));
        bool appends = close == at + 1 + byte_is_space(at[1]);
        place = element_place(vm->cx, place->array, appends ? (Slice){0} : slice_between(at + 1, close));
    }
    return place;
}

static void read_pair(Vm *vm, Array *variables, Slice pair, int64_t most_levels)
{
    size_t name_length = text_span(pair, SLICE("="), false);
    String *name = url_decode(vm->cx, (Slice){pair.data, name_length}, false);
    Value *place = variable_place(vm, variables, name->data, most_levels);

    if (place) {
        String *value = url_decode(vm->cx, slice_from(pair, MIN(name_length + 1, pair.length)), false);
        value_replace_take(vm->cx, place, value_string(value));
    }
    string_release(vm->cx, name);
}

NATIVE(parse_str)
{
    const char *separators = setting_peek(vm, "arg_separator.input")->data, *at = args[0].string->data;
    int64_t most_variables = setting_int(vm, "max_input_vars"),
            most_levels = setting_int(vm, "max_input_nesting_level");
    Array *variables = array_new_map(vm->cx, 0);

    for (int64_t count = 0; *(at += strspn(at, separators)); count++) {
        if (count >= most_variables) {
            diagnose(vm->cx, E_WARNING,
                     "Input variables exceeded %" PRId64 ". To increase the limit change max_input_vars in php.ini.",
                     most_variables);
            break;
        }
        Slice pair = {at, strcspn(at, separators)};
        read_pair(vm, variables, pair, most_levels);
        at += pair.length;
    }
    native_assign_take(vm, args[1], value_array(variables));
    return VALUE_NULL;
}
