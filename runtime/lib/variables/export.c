/* runtime/lib/variables/export.c: var_export. */
#include <math.h>

#include "runtime/lib/variables/printer.h"
#include "runtime/loader/declarations.h"
#include "runtime/vm/native.h"
#include "runtime/vm/settings.h"
#include "value/number_text.h"

static void export_value(Printer *printer, Value value, size_t indent);

static void export_string(Printer *printer, Slice text)
{
    builder_append_byte(&printer->text, '\'');
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.data[i];
        if (byte == '\'' || byte == '\\')
            builder_append_byte(&printer->text, '\\');
        if (byte)
            builder_append_byte(&printer->text, byte);
        else
            printer_put(printer, "' . \"\\0\" . '");
    }
    builder_append_byte(&printer->text, '\'');
}

static void export_double(Printer *printer, double number)
{
    char buffer[DOUBLE_TEXT_SIZE];
    Slice text = double_to_text(buffer, number, (int)setting_int(printer->vm, "serialize_precision"));

    builder_append(&printer->text, text);
    if (isfinite(number) && !memchr(text.data, '.', text.length))
        printer_put(printer, ".0");
}

static void export_elements(Printer *printer, const Array *array, bool are_properties, size_t indent)
{
    ARRAY_EACH (position, array) {
        Key key = array_key_at(array, position);
        printer_indent(printer, indent + (are_properties ? 3 : 2));
        if (key.string)
            export_string(printer, are_properties ? property_label(key.string).name : string_slice(key.string));
        else
            builder_append_int(&printer->text, key.index);
        printer_put(printer, " => ");
        export_value(printer, value_deref(array->values[position]), indent + 2);
        printer_put(printer, ",\n");
    }
    printer_indent(printer, indent);
}

static void export_object(Printer *printer, Object *object, size_t indent)
{
    bool is_standard = object->class == known_class(printer->vm, KNOWN_stdClass);

    if (!is_standard) {
        printer_put(printer, "\\");
        builder_append_string(&printer->text, object->class->name);
        printer_put(printer, "::");
    }
    if (object->class->kind == CLASS_ENUM) {
        builder_append_string(&printer->text, enum_case_name(object));
        return;
    }

    Array *properties = printer_list(printer, object, LIST_FOR_EXPORT);
    printer_put(printer, is_standard ? "(object) array(\n" : "__set_state(array(\n");
    export_elements(printer, properties, true, indent);
    printer_put(printer, is_standard ? ")" : "))");
    array_release(printer->vm->cx, properties);
}

static void export_container(Printer *printer, Value value, size_t indent)
{
    if (!context_has_stack(printer->vm->cx))
        return;
    if (!printer_enter(value, OBJECT_EXPORTING)) {
        printer_put(printer, "NULL");
        diagnose(printer->vm->cx, E_WARNING, "var_export does not handle circular references");
        return;
    }
    if (indent) {
        printer_put(printer, "\n");
        printer_indent(printer, indent);
    }
    if (value_kind(value) == KIND_OBJECT) {
        export_object(printer, value.object, indent);
    } else {
        printer_put(printer, "array (\n");
        export_elements(printer, value.array, false, indent);
        printer_put(printer, ")");
    }
    printer_leave(printer, value, OBJECT_EXPORTING);
}

static void export_value(Printer *printer, Value value, size_t indent)
{
    switch (value_kind(value)) {
    case KIND_FALSE: printer_put(printer, "false"); break;
    case KIND_TRUE: printer_put(printer, "true"); break;
    case KIND_INT:
        /* The least integer has no literal: its digits would be read as a float. */
        builder_append_int(&printer->text, MAX(value.integer, -INT64_MAX));
        printer_put(printer, value.integer == INT64_MIN ? "-1" : "");
        break;
    case KIND_DOUBLE: export_double(printer, value.number); break;
    case KIND_STRING: export_string(printer, string_slice(value.string)); break;
    case KIND_ARRAY:
    case KIND_OBJECT: export_container(printer, value, indent); break;
    default: printer_put(printer, "NULL"); break;
    }
}

NATIVE(var_export)
{
    Printer printer = printer_start(vm, false);

    export_value(&printer, args[0], 0);
    printer.is_output = args[1].tag == KIND_FALSE;
    return printer_finish(&printer, VALUE_NULL);
}
