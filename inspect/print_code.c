#include "inspect/print_code.h"

#include "inspect/print_declaration.h"
#include "inspect/print_type.h"
#include "inspect/print_value.h"

enum {
    INDENT = 4,
    GUTTER = sizeof "/* offset depth */" - 1,
    DEEPEST_INDENT = 16, /* beyond it, the size of a dump would grow with the square of the nesting */
    POSITION_COLUMN = 80
};

typedef struct CodePrinter {
    Buffer *out;
    const FunctionView *function;
    CodeStyle style;
    Arena *scratch;
    size_t line_start;
    uint32_t depth;        /* of braces */
    uint32_t open_entry;   /* the innermost EH entry whose braces are open, or NO_INDEX */
    bool *is_declared;     /* for each region */
    bool *is_continued;    /* for each region: it needs a name, as it has more than one pair of braces */
    bool *begins_funclet;  /* for each instruction */
    uint32_t *first_param; /* for each instruction: a parameter whose DV entry it is, plus one */
    uint32_t *next_param;  /* for each parameter: another with the same entry, plus one */
} CodePrinter;

/* Lines */

static void indent(const CodePrinter *printer, bool is_label)
{
    print_spaces(printer->out,
                 (MIN(printer->depth, (uint32_t)DEEPEST_INDENT) + 1) * INDENT - (is_label ? INDENT / 2 : 0));
}

static void begin_statement(CodePrinter *printer, bool is_label)
{
    printer->line_start = printer->out->length;
    if (printer->style == CODE_ANNOTATED)
        print_spaces(printer->out, GUTTER);
    if (printer->style != CODE_ONE_LINE)
        indent(printer, is_label);
}

static void end_statement(Buffer *out, CodeStyle style)
{
    char last = out->data[out->length - 1];

    if (style != CODE_ONE_LINE)
        buffer_append_byte(out, '\n');
    else
        buffer_append(out, last == ':' || last == '{' ? SLICE(" ") : SLICE("; "));
}

static void open_braces(CodePrinter *printer)
{
    buffer_append(printer->out, SLICE(" {"));
    end_statement(printer->out, printer->style);
    printer->depth++;
}

static void close_braces(CodePrinter *printer)
{
    Buffer *out = printer->out;

    printer->depth--;
    if (printer->style == CODE_ONE_LINE && slice_ends_with(buffer_slice(out), SLICE("; ")))
        out->data[--out->length - 1] = ' ';
    begin_statement(printer, false);
    buffer_append_byte(out, '}');
    end_statement(out, printer->style);
}

/* Locals */

void print_locals(Buffer *out, const FunctionView *function, CodeStyle style)
{
    const Body *body = function->body;

    for (uint32_t i = 0; i < body->locals.count; i++) {
        const LocalInfo *local = &body->locals.items[i];
        bool is_declared = style == CODE_ONE_LINE || i < function->info->params.count;

        if (is_declared && type_is_unknown(local->type))
            continue;
        print_spaces(out, style == CODE_ONE_LINE ? 0 : INDENT);
        buffer_append(out, SLICE("local "));
        print_local(out, &function->names, i);
        if (function->names.repeats[i]) {
            buffer_append(out, SLICE(" named "));
            print_quoted(out, string_slice(local->name));
        }
        if (!type_is_unknown(local->type)) {
            buffer_append(out, SLICE(": "));
            print_type(out, local->type);
        }
        end_statement(out, style);
    }
    if (body->iterator_count && style != CODE_ONE_LINE)
        buffer_format(out, "%*siterators %u\n", INDENT, "", body->iterator_count);
}

/* Regions */

/* `try catch "E" @12` or `fault @40 iterator 0`, with the name #r3 after the keyword if `is_named`. */
static void print_region(Buffer *out, const CodeNames *names, const EhEntry *entry, bool is_named)
{
    buffer_append(out, entry->funclet == NO_INDEX ? SLICE("try") : SLICE("fault"));
    if (is_named)
        buffer_format(out, " #r%u", entry->region);
    VEC_EACH (clause, entry->catches) {
        buffer_append(out, SLICE(" catch "));
        if (clause->class_name) {
            print_quoted(out, string_slice(clause->class_name));
            buffer_append_byte(out, ' ');
        }
        print_target(out, names, clause->handler);
    }
    if (entry->funclet == NO_INDEX)
        return;
    buffer_append_byte(out, ' ');
    print_target(out, names, entry->funclet);
    if (entry->iterator != NO_INDEX)
        buffer_format(out, " iterator %u", entry->iterator);
    if (entry->iterator_by_ref)
        buffer_append(out, SLICE(" by_ref"));
}

static void open_entry(CodePrinter *printer, uint32_t index)
{
    const EhEntry *entry = &printer->function->body->eh.items[index];

    begin_statement(printer, false);
    if (printer->is_declared[entry->region])
        buffer_format(printer->out, "within #r%u", entry->region);
    else
        print_region(printer->out, &printer->function->names, entry, printer->is_continued[entry->region]);
    open_braces(printer);
    printer->is_declared[entry->region] = true;
    printer->open_entry = index;
}

/* Closes the entries that do not reach the instruction, or all of them for NO_INDEX. */
static void close_entries(CodePrinter *printer, uint32_t at)
{
    const EhEntry *entries = printer->function->body->eh.items;

    while (printer->open_entry != NO_INDEX && entries[printer->open_entry].end <= at) {
        printer->open_entry = entries[printer->open_entry].parent;
        close_braces(printer);
    }
}

static void open_entries(CodePrinter *printer, uint32_t at)
{
    const Body *body = printer->function->body;
    IndexList entered = {0};

    for (uint32_t entry = body->states[at].eh; entry != printer->open_entry; entry = body->eh.items[entry].parent)
        VEC_PUSH(printer->scratch, entered, entry);
    while (entered.count)
        open_entry(printer, VEC_POP(entered));
}

/* An entry may run on from one section into the next, and braces may not. */
static void begin_funclet(CodePrinter *printer, uint32_t at)
{
    close_entries(printer, NO_INDEX);
    if (printer->depth)
        close_braces(printer);
    begin_statement(printer, false);
    buffer_append(printer->out, SLICE("funclet "));
    print_target(printer->out, &printer->function->names, at);
    open_braces(printer);
}

/* Instructions */

static void print_labels(CodePrinter *printer, uint32_t at)
{
    const FunctionView *function = printer->function;

    for (uint32_t param = printer->first_param[at]; param; param = printer->next_param[param - 1]) {
        begin_statement(printer, true);
        buffer_append(printer->out, SLICE("default "));
        print_local(printer->out, &function->names, param - 1);
        buffer_append_byte(printer->out, ':');
        end_statement(printer->out, printer->style);
    }
    if (function->is_target[at] && !printer->begins_funclet[at]) {
        begin_statement(printer, true);
        print_target(printer->out, &function->names, at);
        buffer_append_byte(printer->out, ':');
        end_statement(printer->out, printer->style);
    }
}

static void print_position(const CodePrinter *printer, SourceRange range)
{
    Buffer *out = printer->out;
    size_t column = out->length - printer->line_start;

    print_spaces(out, column < POSITION_COLUMN ? POSITION_COLUMN - column : 1);
    buffer_format(out, "at %u", range.line);
    if (range.end_line != range.line)
        buffer_format(out, ":%u..%u:%u", range.column, range.end_line, range.end_column);
    else if (range.end_column != range.column)
        buffer_format(out, ":%u..%u", range.column, range.end_column);
    else if (range.column)
        buffer_format(out, ":%u", range.column);
}

static void print_statement(CodePrinter *printer, uint32_t at)
{
    const Body *body = printer->function->body;

    if (printer->style == CODE_ANNOTATED) {
        printer->line_start = printer->out->length;
        buffer_format(printer->out, "/* %6u %5u */", body->states[at].offset, body->states[at].depth);
        indent(printer, false);
    } else {
        begin_statement(printer, false);
    }
    print_instruction(printer->out, &printer->function->names, &body->code.items[at]);
    if (printer->style == CODE_ANNOTATED)
        print_position(printer, body->code.items[at].range);
    end_statement(printer->out, printer->style);
}

static void survey_regions(CodePrinter *printer)
{
    const Body *body = printer->function->body;

    printer->is_declared = ARENA_ARRAY(printer->scratch, bool, body->eh.count);
    printer->is_continued = ARENA_ARRAY(printer->scratch, bool, body->eh.count);
    printer->begins_funclet = ARENA_ARRAY(printer->scratch, bool, body->code.count);
    for (uint32_t i = 0; i < body->eh.count; i++) {
        const EhEntry *entry = &body->eh.items[i];
        printer->is_continued[entry->region] |= entry->region != i || entry->end > body->first_funclet;
        if (entry->funclet != NO_INDEX)
            printer->begins_funclet[entry->funclet] = true;
    }
}

static void survey_default_entries(CodePrinter *printer)
{
    const Body *body = printer->function->body;

    printer->first_param = ARENA_ARRAY(printer->scratch, uint32_t, body->code.count);
    printer->next_param = ARENA_ARRAY(printer->scratch, uint32_t, body->default_entries.count);
    for (uint32_t param = body->default_entries.count; param-- > 0;) {
        uint32_t entry = body->default_entries.items[param];
        if (entry != NO_INDEX) {
            printer->next_param[param] = printer->first_param[entry];
            printer->first_param[entry] = param + 1;
        }
    }
}

void print_code(Buffer *out, const FunctionView *function, CodeStyle style, Arena *scratch)
{
    CodePrinter printer = {
        .out = out, .function = function, .style = style, .scratch = scratch, .open_entry = NO_INDEX};

    survey_regions(&printer);
    survey_default_entries(&printer);
    if (style == CODE_ANNOTATED)
        buffer_append(out, SLICE("/* offset depth */\n"));
    for (uint32_t at = 0; at < function->body->code.count; at++) {
        close_entries(&printer, at);
        if (printer.begins_funclet[at])
            begin_funclet(&printer, at);
        open_entries(&printer, at);
        print_labels(&printer, at);
        print_statement(&printer, at);
    }
    while (printer.depth)
        close_braces(&printer);
    if (style == CODE_ONE_LINE)
        out->length -= sizeof "; " - 1;
}
