/* runtime/lib/variables/printer.h: what var_dump, print_r and var_export share: their text, and their guards. */
#pragma once

#include "runtime/vm/object.h"
#include "value/string_builder.h"

typedef struct Printer {
    Vm *vm;
    StringBuilder text;
    bool is_output; /* the text is for the program's output, and may be written early */
} Printer;

static inline Printer printer_start(Vm *vm, bool is_output)
{
    return (Printer){.vm = vm, .text = {.cx = vm->cx}, .is_output = is_output};
}

static inline void printer_put(Printer *printer, const char *text)
{
    builder_append(&printer->text, slice_of(text));
}

static inline void printer_indent(Printer *printer, size_t columns)
{
    builder_repeat(&printer->text, ' ', columns);
}

/* The whole text as a string, or `otherwise` if it was output. */
Value printer_finish(Printer *printer, Value otherwise);

/* Marks an array, or an object with the flag `guard`, as being printed, and holds it. False if it already is. */
bool printer_enter(Value container, ObjectFlags guard);
void printer_leave(Printer *printer, Value container, ObjectFlags guard);

/* The properties to print; none if listing them threw. */
Array *printer_list(Printer *printer, Object *object, ListingPurpose purpose);

/* A key of such a listing, taken apart. `owner` is empty for a public property, and "*" for a protected one. */
typedef struct PropertyLabel {
    Slice name, owner;
} PropertyLabel;

PropertyLabel property_label(const String *key);

static inline bool label_is_protected(PropertyLabel label)
{
    return slice_equal(label.owner, SLICE("*"));
}

/* An enum declares its `name` first. */
static inline const String *enum_case_name(const Object *object)
{
    return object->slots[0].string;
}
