/* runtime/lib/variables/printer.c: the text and the guards of the functions that print values. */
#include "runtime/lib/variables/printer.h"

#include "runtime/vm/output.h"
#include "runtime/vm/property.h"

/* Writes what has been printed so far, if it is output. Call it before anything that may print as well. */
static void printer_flush(Printer *printer)
{
    if (printer->is_output && printer->text.length) {
        output_write(printer->vm, builder_slice(&printer->text));
        printer->text.length = 0;
    }
}

Value printer_finish(Printer *printer, Value otherwise)
{
    if (!printer->is_output)
        return value_string(builder_finish(&printer->text));
    printer_flush(printer);
    builder_discard(&printer->text);
    return otherwise;
}

bool printer_enter(Value container, ObjectFlags guard)
{
    if (value_kind(container) == KIND_OBJECT) {
        if (container.object->flags & guard)
            return false;
        container.object->flags |= guard;
    } else if (value_is_counted(container)) {
        if (container.header->flags & HEADER_VISITING)
            return false;
        container.header->flags |= HEADER_VISITING;
    }
    value_dup(container);
    return true;
}

void printer_leave(Printer *printer, Value container, ObjectFlags guard)
{
    if (value_kind(container) == KIND_OBJECT)
        container.object->flags &= ~(uint32_t)guard;
    else if (value_is_counted(container))
        container.header->flags &= (uint8_t)~HEADER_VISITING;
    value_release(printer->vm->cx, container);
}

Array *printer_list(Printer *printer, Object *object, ListingPurpose purpose)
{
    printer_flush(printer);

    Array *properties = object_list_properties(printer->vm, object, purpose);
    return properties ? properties : array_empty();
}

PropertyLabel property_label(const String *key)
{
    Slice text = string_slice(key);
    const char *end =
        text.length > 2 && !text.data[0] && text.data[1] ? memchr(text.data + 1, 0, text.length - 2) : NULL;

    if (!end)
        return (PropertyLabel){text, SLICE("")};

    /* The name of an anonymous class has a NUL byte of its own, and is shown up to there. */
    Slice owner = {text.data + 1, (size_t)(end - text.data - 1)};
    Slice name = slice_from(text, owner.length + 2);
    const char *second = memchr(name.data, 0, name.length);
    return (PropertyLabel){second ? slice_from(name, (size_t)(second + 1 - name.data)) : name, owner};
}
