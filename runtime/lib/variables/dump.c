/* runtime/lib/variables/dump.c: var_dump, and debug_zval_dump, which is the same with reference counts. */
#include <inttypes.h>

#include "runtime/lib/variables/printer.h"
#include "runtime/vm/lazy.h"
#include "runtime/vm/member/native_properties.h"
#include "runtime/vm/native.h"
#include "runtime/vm/settings.h"

typedef struct Dumper {
    Printer printer;
    bool shows_counts;
    int precision;
} Dumper;

static void dump_value(Dumper *dumper, Value value, size_t indent, uint32_t own_counts);

static void dump_label(Dumper *dumper, PropertyLabel label, size_t indent)
{
    Printer *printer = &dumper->printer;

    printer_indent(printer, indent);
    printer_put(printer, "[\"");
    builder_append(&printer->text, label.name);
    if (label_is_protected(label))
        printer_put(printer, "\":protected]=>\n");
    else if (label.owner.length)
        builder_format(&printer->text, "\":\"%.*s\":private]=>\n", SLICE_ARGS(label.owner));
    else
        printer_put(printer, "\"]=>\n");
}

static void dump_element(Dumper *dumper, const Array *array, uint32_t position, bool is_property, size_t indent)
{
    Key key = array_key_at(array, position);

    if (key.string) {
        dump_label(dumper, is_property ? property_label(key.string) : (PropertyLabel){.name = string_slice(key.string)},
                   indent);
    } else {
        printer_indent(&dumper->printer, indent);
        builder_format(&dumper->printer.text, "[%" PRId64 "]=>\n", key.index);
    }
    /* A listing of properties holds a count of each. */
    dump_value(dumper, array->values[position], indent, is_property);
}

static void dump_array(Dumper *dumper, const Array *array, size_t indent, uint32_t count)
{
    Printer *printer = &dumper->printer;

    builder_format(&printer->text, "array(%u) ", array->count);
    if (dumper->shows_counts && !array->count && (array->header.flags & HEADER_STATIC))
        printer_put(printer, "interned ");
    else if (dumper->shows_counts)
        builder_format(&printer->text, "%srefcount(%u)", array->keys ? "" : "packed ", count);
    printer_put(printer, "{\n");
    ARRAY_EACH (position, array)
        dump_element(dumper, array, position, false, indent + 2);
}

static PropertyLabel declared_label(const Property *property)
{
    PropertyLabel label = {string_slice(property->name), SLICE("")};

    if (property->modifiers & MOD_PROTECTED)
        label.owner = SLICE("*");
    else if (property->modifiers & MOD_PRIVATE)
        label.owner = slice_of(property->owner->name->data);
    return label;
}

static bool is_listed_at(const Array *listing, uint32_t position, PropertyLabel label)
{
    const String *key = position < listing->used ? array_key_at(listing, position).string : NULL;

    if (!key)
        return false;
    PropertyLabel listed = property_label(key);
    return slice_equal(listed.name, label.name) && slice_equal(listed.owner, label.owner);
}

/* A listing leaves out typed properties that have no value, which are shown in their place among the others. Returns
 * the position after the declared properties. */
static uint32_t dump_declared(Dumper *dumper, const Object *object, const Array *listing, size_t indent)
{
    uint32_t position = array_skip_holes(listing, 0);

    for (uint32_t slot = 0; slot < object->class->slot_count; slot++) {
        const Property *property = object->class->slots[slot];
        if (!property || (property->modifiers & MOD_HIDDEN) || property_is_native(object, property->name))
            continue;

        PropertyLabel label = declared_label(property);
        const String *type = property->info->constraint.spelling;
        if (is_listed_at(listing, position, label)) {
            dump_element(dumper, listing, position, true, indent);
            position = array_skip_holes(listing, position + 1);
        } else if (type && object->slots[slot].tag == KIND_UNINIT) {
            dump_label(dumper, label, indent);
            printer_indent(&dumper->printer, indent);
            builder_format(&dumper->printer.text, "uninitialized(%s)\n", type->data);
        }
    }
    return position;
}

static void dump_object(Dumper *dumper, Object *object, size_t indent, uint32_t count)
{
    Printer *printer = &dumper->printer;
    Array *listing = printer_list(printer, object, LIST_FOR_DEBUG);
    uint32_t position = 0;

    if (object_is_lazy(printer->vm, object))
        printer_put(printer, lazy_of(printer->vm, object)->is_proxy ? "lazy proxy " : "lazy ghost ");
    printer_put(printer, "object(");
    builder_append(&printer->text, slice_of(object->class->name->data));
    builder_format(&printer->text, ")#%u (%u) ", object->id, listing->count);
    if (dumper->shows_counts)
        builder_format(&printer->text, "refcount(%u)", count);
    printer_put(printer, "{\n");
    bool lists_itself = class_find_method(object->class, SLICE("__debugInfo")) ||
                        (object->class->native && object->class->native->elements);
    if (!lists_itself && lazy_state(printer->vm, object) != LAZY_FORWARDING)
        position = dump_declared(dumper, object, listing, indent + 2);
    for (; (position = array_skip_holes(listing, position)) < listing->used; position++)
        dump_element(dumper, listing, position, true, indent + 2);
    array_release(printer->vm->cx, listing);
}

static void dump_container(Dumper *dumper, Value value, const char *mark, size_t indent, uint32_t own_counts)
{
    Printer *printer = &dumper->printer;
    uint32_t count = value.header->count - (value_is_counted(value) ? own_counts : 0);

    if (!context_has_stack(printer->vm->cx))
        return;
    if (!printer_enter(value, OBJECT_DUMPING)) {
        printer_put(printer, "*RECURSION*\n");
        return;
    }
    printer_put(printer, mark);
    if (value_kind(value) == KIND_ARRAY)
        dump_array(dumper, value.array, indent, count);
    else
        dump_object(dumper, value.object, indent, count);
    printer_indent(printer, indent);
    printer_put(printer, "}\n");
    printer_leave(printer, value, OBJECT_DUMPING);
}

static void dump_leaf(Dumper *dumper, Value value, uint32_t own_counts)
{
    Printer *printer = &dumper->printer;
    StringBuilder *text = &printer->text;

    switch (value_kind(value)) {
    case KIND_FALSE: printer_put(printer, "bool(false)"); break;
    case KIND_TRUE: printer_put(printer, "bool(true)"); break;
    case KIND_INT: builder_format(text, "int(%" PRId64 ")", value.integer); break;
    case KIND_DOUBLE:
        printer_put(printer, "float(");
        builder_append_double(text, value.number, dumper->precision);
        printer_put(printer, ")");
        break;
    case KIND_STRING:
        builder_format(text, "string(%u) \"", value.string->length);
        builder_append_string(text, value.string);
        printer_put(printer, dumper->shows_counts && !value_is_counted(value) ? "\" interned" : "\"");
        break;
    case KIND_OBJECT:
        builder_format(text, "enum(%s::%s)", value.object->class->name->data, enum_case_name(value.object)->data);
        break;
    case KIND_RESOURCE:
        builder_format(text, "resource(%" PRId64 ") of type (%s)", value.resource->id,
                       value.resource->type ? value.resource->type->name : "Unknown");
        break;
    default: printer_put(printer, "NULL"); break;
    }
    if (dumper->shows_counts && value_is_counted(value))
        builder_format(text, " refcount(%u)", value.header->count - own_counts);
    printer_put(printer, "\n");
}

/* `own_counts` is how many of the value's counts the dump itself holds. */
static void dump_value(Dumper *dumper, Value value, size_t indent, uint32_t own_counts)
{
    Printer *printer = &dumper->printer;
    const char *mark = value.tag == TAG_REF && value.header->count > 1 ? "&" : "";

    printer_indent(printer, indent);
    if (value.tag == TAG_REF && dumper->shows_counts) {
        builder_format(&printer->text, "reference refcount(%u) {\n", value.header->count - own_counts);
        dump_value(dumper, value.ref->value, indent + 2, 0);
        printer_indent(printer, indent);
        printer_put(printer, "}\n");
        return;
    }
    value = value_deref(value);
    if (value_kind(value) == KIND_ARRAY ||
        (value_kind(value) == KIND_OBJECT && (dumper->shows_counts || value.object->class->kind != CLASS_ENUM))) {
        dump_container(dumper, value, mark, indent, own_counts);
    } else {
        printer_put(printer, mark);
        dump_leaf(dumper, value, own_counts);
    }
}

static Value dump_arguments(Vm *vm, const Value *args, bool shows_counts)
{
    Dumper dumper = {printer_start(vm, true), shows_counts, (int)setting_int(vm, "serialize_precision")};

    for (uint32_t i = 0; i < native_argc(args); i++)
        dump_value(&dumper, args[i], 0, 0);
    return printer_finish(&dumper.printer, VALUE_NULL);
}

NATIVE(var_dump)
{
    return dump_arguments(vm, args, false);
}

NATIVE(debug_zval_dump)
{
    return dump_arguments(vm, args, true);
}
