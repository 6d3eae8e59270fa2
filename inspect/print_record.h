/* inspect/print_record.h: stored records on one line, by their schemas. */
#pragma once

#include "base/buffer.h"
#include "bytecode/schema.h"

/* Whether the field is zero, absent or an empty list, or a record of such fields. */
bool field_is_empty(const Field *field, const void *record);

/* Writes `field=value` for each field that is not empty, zero or absent, as in {name="f" params=[{name="x"}]}.
 * With a body, positions in its code are written as byte offsets; without, as indexes. */
void print_record(Buffer *out, SchemaId schema, const void *record, const Body *body);
