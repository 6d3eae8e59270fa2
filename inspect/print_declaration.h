/* inspect/print_declaration.h: records as .kasm declares them, by their schemas. A new field needs no code here.
 *
 * Short entries go on a record's first line, and the others between its braces. An empty field has no entry.
 */
#pragma once

#include "bytecode/schema.h"
#include "inspect/print_instruction.h"

typedef struct DeclarationPrinter {
    Buffer *out;
    const CodeNames *names;
    Arena *scratch;
    bool omits_lines;
} DeclarationPrinter;

typedef enum EntryPlace {
    ENTRY_NOWHERE,
    ENTRY_SUBJECT,
    ENTRY_IN_HEADER,
    ENTRY_IN_BRACES,
    ENTRY_AFTER_LOCALS /* in the braces too, but it names a local, which must have been declared */
} EntryPlace;

/* Entries in the header each begin with a space. The others are whole lines, indented by `depth` levels. */
void print_entries(const DeclarationPrinter *printer, SchemaId schema, const void *record, EntryPlace place,
                   uint32_t depth);

/* All that follows the record's keyword, without a newline at the end. */
void print_declaration(const DeclarationPrinter *printer, SchemaId schema, const void *record, uint32_t depth);

static inline void print_spaces(Buffer *out, size_t count)
{
    memset(buffer_extend(out, count), ' ', count);
}
