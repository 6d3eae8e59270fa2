/* inspect/dump_text.c: a dump as .kasm. What the emitter derives is in comments, so the text assembles. */
#include "inspect/print_code.h"
#include "inspect/print_declaration.h"
#include "inspect/print_record.h"
#include "inspect/print_value.h"

enum {
    LONGEST_LISTED_STRING = 72
};

static DeclarationPrinter printer_for(const Dump *dump, const CodeNames *names)
{
    return (DeclarationPrinter){dump->out, names, dump->scratch, dump->options.is_terse};
}

/* The repo */

static void write_size(Buffer *out, const char *label, size_t size, size_t total)
{
    size_t permille = size * 1000 / total;
    buffer_format(out, "//   %-16s %10zu %3zu.%zu%%\n", label, size, permille / 10, permille % 10);
}

static void write_sizes(Buffer *out, const SizeBreakdown *sizes)
{
    buffer_format(out, "\n// A repo of format %d, in %zu bytes:\n", REPO_VERSION, sizes->total);
    for (SectionId id = 0; id < SECTION_COUNT; id++) {
        write_size(out, section_name(id), sizes->sections[id].size, sizes->total);
        if (id == SECTION_UNITS) {
            write_size(out, "  declarations", sizes->declarations, sizes->total);
            write_size(out, "  bodies", sizes->bodies, sizes->total);
        }
    }
}

static void begin(Dump *dump, const SizeBreakdown *sizes)
{
    buffer_format(dump->out, "kasm %d build \"%s\"\n", KASM_VERSION, kasm_build_stamp(dump->scratch));
    if (sizes && !dump->options.is_terse)
        write_sizes(dump->out, sizes);
}

static void end(Dump *dump, const RepoFileList *files)
{
    Buffer *out = dump->out;

    VEC_EACH (file, *files) {
        buffer_append(out, file == files->items ? SLICE("\nfile ") : SLICE("file "));
        print_quoted(out, slice_of(file->path));
        buffer_append_byte(out, ' ');
        vocabulary_print(out, WORDS_FILE_KINDS, file->kind, "");
        if (file->kind == FILE_CODE) {
            buffer_format(out, " %zu", file->contents.length);
        } else {
            buffer_append_byte(out, ' ');
            print_quoted(out, file->contents);
        }
        buffer_append_byte(out, '\n');
    }
}

/* Units */

static void write_class(Dump *dump, const UnitView *unit, uint32_t index)
{
    DeclarationPrinter printer = printer_for(dump, &unit->names);
    const ClassInfo *class = unit->classes.items[index];

    buffer_append_byte(dump->out, '\n');
    if (class->defining_function != NO_INDEX && !dump->options.is_terse) {
        buffer_append(dump->out, SLICE("// defined in function "));
        print_reference(dump->out, &unit->names.functions, class->defining_function);
        buffer_format(dump->out, " at offset %u\n", class->defining_offset);
    }
    buffer_append(dump->out, SLICE("class "));
    print_reference(dump->out, &unit->names.classes, index);
    print_declaration(&printer, SCHEMA_CLASS, class, 0);
    buffer_append_byte(dump->out, '\n');
}

static void begin_unit(Dump *dump, const UnitView *unit)
{
    DeclarationPrinter printer = printer_for(dump, &unit->names);
    const UnitInfo *info = &unit->stored->info;

    buffer_append(dump->out, SLICE("\nunit"));
    print_entries(&printer, SCHEMA_UNIT, info, ENTRY_SUBJECT, 0);
    buffer_append(dump->out, unit->is_entry ? SLICE(" entry verbatim") : SLICE(" verbatim"));
    print_entries(&printer, SCHEMA_UNIT, info, ENTRY_IN_HEADER, 0);
    buffer_append_byte(dump->out, '\n');
    if (unit->is_excerpt)
        return;
    print_entries(&printer, SCHEMA_UNIT, info, ENTRY_IN_BRACES, 0);
    VEC_EACH (constant, unit->constants) {
        buffer_append(dump->out, SLICE("constant"));
        print_declaration(&printer, SCHEMA_CONSTANT, *constant, 0);
        buffer_append_byte(dump->out, '\n');
    }
    for (uint32_t i = 0; i < unit->classes.count; i++)
        write_class(dump, unit, i);
}

/* The code shows each in full where it uses it. */
static void write_literal(Buffer *out, StoredLiteral literal)
{
    if (literal.kind == LITERAL_STRING) {
        Slice text = string_slice(literal.block);
        print_quoted(out, (Slice){text.data, MIN(text.length, (size_t)LONGEST_LISTED_STRING)});
        if (text.length > LONGEST_LISTED_STRING)
            buffer_format(out, "... (%zu bytes)", text.length);
    } else if (literal.kind == LITERAL_ARRAY) {
        const Array *array = literal.block;
        buffer_format(out, "%s of %u", array->keys ? "map" : "list", array->count);
    } else {
        buffer_append(out, SLICE("shape"));
    }
}

static void end_unit(Dump *dump, const UnitView *unit)
{
    if (dump->options.is_terse || unit->is_excerpt)
        return;
    buffer_append(dump->out, SLICE("\n// literals:\n"));
    for (uint32_t i = 0; i < unit->literals.count; i++) {
        buffer_format(dump->out, "// %5u  ", i + 1);
        write_literal(dump->out, unit->literals.items[i]);
        buffer_append_byte(dump->out, '\n');
    }
}

/* Functions */

static void write_table(Buffer *out, const char *label, SchemaId schema, const void *entry, uint32_t index,
                        const Body *body)
{
    buffer_format(out, "    // %s %u ", label, index);
    print_record(out, schema, entry, body);
    buffer_append_byte(out, '\n');
}

static void write_frame(Buffer *out, const FunctionView *function)
{
    const FrameLayout *frame = function->frame;

    buffer_format(out, "    // frame of %u bytes:\n", frame->starts[AREA_COUNT]);
    for (FrameArea area = 0; area < AREA_COUNT; area++) {
        uint32_t start = frame->starts[area], end = frame->starts[area + 1];
        if (start == end)
            continue;
        buffer_format(out, "    //   +%-5u %s (%zu)", start, frame_area_name(area), (end - start) / sizeof(Value));
        for (uint32_t local = 0; local < function->body->locals.count; local++) {
            if (frame_area_at(frame, frame->locals[local]) == area) {
                buffer_append_byte(out, ' ');
                print_local(out, &function->names, local);
            }
        }
        buffer_append_byte(out, '\n');
    }
}

static void write_tables(Buffer *out, const FunctionView *function)
{
    const Body *body = function->body;

    buffer_format(out, "    // %u bytes of code, max_stack_cells %u, %s\n", body->size, body->max_stack_cells,
                  body->has_calls ? "has calls" : "no calls");
    for (uint32_t i = 0; i < body->fpi.count; i++)
        write_table(out, "FPI", SCHEMA_FPI, &body->fpi.items[i], i, body);
    for (uint32_t i = 0; i < body->eh.count; i++)
        write_table(out, "EH", SCHEMA_EH, &body->eh.items[i], i, body);
    for (uint32_t i = 0; i < body->default_entries.count; i++) {
        if (body->default_entries.items[i] == NO_INDEX)
            continue;
        buffer_append(out, SLICE("    // DV entry of "));
        print_local(out, &function->names, i);
        buffer_format(out, " @%u\n", body_offset(body, body->default_entries.items[i]));
    }
    if (function->frame)
        write_frame(out, function);
}

static void write_header(const DeclarationPrinter *printer, const FunctionView *function)
{
    FuncInfo info = *function->info;

    if (function->index == 0) {
        info.flags &= ~FUNC_PSEUDOMAIN;
        buffer_append(printer->out, SLICE("main"));
    } else {
        buffer_append(printer->out, SLICE("function "));
        print_reference(printer->out, &function->names.functions, function->index);
    }
    if (function->index || !slice_equal(string_slice(info.name), SLICE("{main}")))
        print_entries(printer, SCHEMA_FUNCTION, &info, ENTRY_SUBJECT, 0);
    print_entries(printer, SCHEMA_FUNCTION, &info, ENTRY_IN_HEADER, 0);
    buffer_append(printer->out, SLICE(" {\n"));
}

static void write_function(Dump *dump, const FunctionView *function)
{
    Buffer *out = dump->out;
    DeclarationPrinter printer = printer_for(dump, &function->names);
    CodeStyle style = dump->options.is_terse ? CODE_TERSE : CODE_ANNOTATED;

    buffer_append_byte(out, '\n');
    if (function->unit->owners[function->index] && style == CODE_ANNOTATED) {
        buffer_append(out, SLICE("// "));
        print_quoted(out, function->full_name);
        buffer_append_byte(out, '\n');
    }
    write_header(&printer, function);
    print_entries(&printer, SCHEMA_FUNCTION, function->info, ENTRY_IN_BRACES, 1);
    if (function->body) {
        print_locals(out, function, style);
        print_entries(&printer, SCHEMA_FUNCTION, function->info, ENTRY_AFTER_LOCALS, 1);
        print_code(out, function, style, dump->scratch);
        if (style == CODE_ANNOTATED)
            write_tables(out, function);
    }
    buffer_append(out, SLICE("}\n"));
}

const DumpWriter text_writer = {begin, begin_unit, write_function, end_unit, end};

static void write_code(Dump *dump, const FunctionView *function)
{
    if (function->body) {
        print_locals(dump->out, function, CODE_ONE_LINE);
        print_code(dump->out, function, CODE_ONE_LINE, dump->scratch);
    }
}

const DumpWriter code_writer = {.function = write_code};
