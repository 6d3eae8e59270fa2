/* runtime/lib/variables/print.c: print_r. */
#include "runtime/lib/variables/printer.h"
#include "runtime/vm/native.h"

enum {
    INDENT = 4
};

static void print_value(Printer *printer, Value value, size_t indent);

static void print_key(Printer *printer, Key key, bool is_property)
{
    if (!key.string) {
        builder_append_int(&printer->text, key.index);
        return;
    }

    PropertyLabel label = is_property ? property_label(key.string) : (PropertyLabel){.name = string_slice(key.string)};
    builder_append(&printer->text, label.name);
    if (label_is_protected(label))
        printer_put(printer, ":protected");
    else if (label.owner.length)
        builder_format(&printer->text, ":%.*s:private", SLICE_ARGS(label.owner));
}

static void print_elements(Printer *printer, const Array *array, bool are_properties, size_t indent)
{
    printer_indent(printer, indent);
    printer_put(printer, "(\n");
    ARRAY_EACH (position, array) {
        printer_indent(printer, indent + INDENT);
        printer_put(printer, "[");
        print_key(printer, array_key_at(array, position), are_properties);
        printer_put(printer, "] => ");
        print_value(printer, value_deref(array->values[position]), indent + INDENT + INDENT);
        printer_put(printer, "\n");
    }
    printer_indent(printer, indent);
    printer_put(printer, ")\n");
}

static const char *object_heading(const Class *class)
{
    if (class->kind != CLASS_ENUM)
        return " Object\n";
    if (!class->info->enum_base)
        return " Enum\n";
    return class->info->enum_base == MAY_BE_INT ? " Enum:int\n" : " Enum:string\n";
}

static void print_container(Printer *printer, Value value, size_t indent)
{
    bool is_object = value_kind(value) == KIND_OBJECT;

    if (is_object)
        builder_append_string(&printer->text, value.object->class->name);
    printer_put(printer, is_object ? object_heading(value.object->class) : "Array\n");
    if (!printer_enter(value, OBJECT_DUMPING)) {
        printer_put(printer, " *RECURSION*");
        return;
    }

    Array *elements = is_object ? printer_list(printer, value.object, LIST_FOR_DEBUG) : array_dup(value.array);
    print_elements(printer, elements, is_object, indent);
    array_release(printer->vm->cx, elements);
    printer_leave(printer, value, OBJECT_DUMPING);
}

static void print_value(Printer *printer, Value value, size_t indent)
{
    Context *cx = printer->vm->cx;

    if (value_is(value, MAY_BE_ARRAY | MAY_BE_OBJECT)) {
        if (context_has_stack(cx))
            print_container(printer, value, indent);
    } else if (value_kind(value) == KIND_DOUBLE) {
        builder_append_double(&printer->text, value.number, cx->precision);
    } else {
        String *text = value_to_string(cx, value);
        builder_append_string(&printer->text, text);
        string_release(cx, text);
    }
}

/* What __debugInfo or a warning prints comes before the whole text, so that is never written early. */
NATIVE(print_r)
{
    Printer printer = printer_start(vm, false);

    print_value(&printer, args[0], 0);
    printer.is_output = args[1].tag == KIND_FALSE;
    return printer_finish(&printer, VALUE_TRUE);
}
