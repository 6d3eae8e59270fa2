/* inspect/print_record.h: stored records as text, by their schemas. */
#pragma once

#include "base/buffer.h"
#include "bytecode/schema.h"

/* Writes `field=value` for each field that is not empty, zero or absent, as in {name="f" params=[{name="x"}]}.
 * With a body, positions in its code are written as byte offsets; without, as indexes. */
void print_record(Buffer *out, SchemaId schema, const void *record, const Body *body);
