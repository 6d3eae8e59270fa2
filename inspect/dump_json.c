/* inspect/dump_json.c: a dump as JSON. Records follow their schemas, so a new field needs no code here.
 *
 * Each byte of a string is one character, from U+0000 to U+00FF, as PHP's strings need not be UTF-8.
 */
#include <inttypes.h>

#include "base/quote.h"
#include "bytecode/schema.h"
#include "inspect/print_record.h"
#include "inspect/print_type.h"
#include "inspect/print_value.h"
#include "inspect/view.h"

enum {
    JSON_SCHEMA_VERSION = 1
};

/* JSON itself. Whether a comma is due shows in what was written last. */

static void separate(Buffer *out)
{
    if (out->length && !strchr("[{:", out->data[out->length - 1]))
        buffer_append_byte(out, ',');
}

static void open_with(Buffer *out, char bracket)
{
    separate(out);
    buffer_append_byte(out, (uint8_t)bracket);
}

static void write_word(Buffer *out, const char *word)
{
    separate(out);
    buffer_append(out, slice_of(word));
}

static void write_integer(Buffer *out, int64_t integer)
{
    separate(out);
    buffer_format(out, "%" PRId64, integer);
}

static void write_string(Buffer *out, Slice text)
{
    separate(out);
    quote_json(out, text);
}

/* Writes the key of an object's next member, and returns `out` for its value. */
static Buffer *member(Buffer *out, const char *key)
{
    write_string(out, slice_of(key));
    buffer_append_byte(out, ':');
    return out;
}

static void write_index(Buffer *out, uint32_t index)
{
    if (index == NO_INDEX)
        write_word(out, "null");
    else
        write_integer(out, index);
}

/* Writes what a printer of .kasm has put in `text` as a string, and frees that. */
static void write_text_take(Buffer *out, Buffer *text)
{
    write_string(out, buffer_slice(text));
    buffer_free(text);
}

static void write_value(Buffer *out, Value value)
{
    Buffer text = {0};

    print_value(&text, value);
    write_text_take(out, &text);
}

/* Records */

static void write_fields(Buffer *out, SchemaId schema, const void *record, const Body *body);

static void write_record(Buffer *out, SchemaId schema, const void *record, const Body *body)
{
    open_with(out, '{');
    write_fields(out, schema, record, body);
    buffer_append_byte(out, '}');
}

static void write_words(Buffer *out, Vocabulary vocabulary, uint32_t number)
{
    bool is_set = vocabulary < FIRST_ENUMERATION;

    if (is_set)
        open_with(out, '[');
    if (number || !is_set) {
        open_with(out, '"');
        vocabulary_print(out, vocabulary, number, "\",\"");
        buffer_append_byte(out, '"');
    }
    if (is_set)
        buffer_append_byte(out, ']');
}

static void write_number(Buffer *out, const Field *field, uint32_t number)
{
    if (field->words != WORDS_NONE)
        write_words(out, field->words, number);
    else
        write_integer(out, field->style == STYLE_SIGNED ? (int32_t)number : (int64_t)number);
}

static void write_item(Buffer *out, const Field *field, const void *item, const Body *body)
{
    const uint32_t *number = item;
    Buffer text = {0};

    switch ((FieldKind)field->kind) {
    case FIELD_BOOL: write_word(out, *(const bool *)item ? "true" : "false"); break;
    case FIELD_NUMBER: write_number(out, field, *number); break;
    case FIELD_POSITION: write_integer(out, body_offset(body, *number)); break;
    case FIELD_NAME:
    case FIELD_STRING: write_string(out, string_slice(*(String *const *)item)); break;
    case FIELD_VALUE: write_value(out, *(const Value *)item); break;
    case FIELD_RECORD: write_record(out, field->schema, item, body); break;
    case FIELD_WIDE:
        buffer_format(&text, "0x%" PRIx64, *(const uint64_t *)item);
        write_text_take(out, &text);
        break;
    case FIELD_TYPE:
        print_type(&text, *(const InferredType *)item);
        write_text_take(out, &text);
        break;
    default: write_integer(out, *number); break;
    }
}

static void write_list(Buffer *out, const Field *field, const void *record, const Body *body)
{
    open_with(out, '[');
    for (uint32_t i = 0; i < field_count(field, record); i++) {
        const void *item = field_item(field, record, i);
        if (field->kind == FIELD_POSITION && *(const uint32_t *)item == NO_INDEX)
            write_word(out, "null");
        else
            write_item(out, field, item, body);
    }
    buffer_append_byte(out, ']');
}

static bool is_null(const Field *field, const void *record)
{
    return field->kind != FIELD_BOOL && field->kind != FIELD_NUMBER && field->kind != FIELD_WIDE &&
           field_is_empty(field, record);
}

static void write_fields(Buffer *out, SchemaId schema, const void *record, const Body *body)
{
    SCHEMA_EACH (field, schema) {
        member(out, field->is_list ? field->name : field_keyword(field));
        if (field->is_list)
            write_list(out, field, record, body);
        else if (is_null(field, record))
            write_word(out, "null");
        else
            write_item(out, field, field_item(field, record, 0), body);
    }
}

/* Functions */

static void write_immediates(Buffer *out, const CodeNames *names, const Instruction *instruction)
{
    const uint8_t *kinds = op_info[instruction->op].immediates;

    open_with(out, '[');
    for (uint32_t i = 0; kinds[i] != IMM_NONE; i++) {
        Buffer text = {0};
        if (immediate_is_absent(kinds[i], instruction->imm[i])) {
            write_word(out, "null");
            continue;
        }
        print_immediate(&text, names, kinds[i], instruction->imm[i]);
        write_text_take(out, &text);
    }
    buffer_append_byte(out, ']');
}

static void write_instruction(Buffer *out, const FunctionView *function, uint32_t at)
{
    const Body *body = function->body;
    const Instruction *instruction = &body->code.items[at];
    const uint32_t *target;

    open_with(out, '{');
    write_integer(member(out, "offset"), body->states[at].offset);
    write_string(member(out, "op"), slice_of(op_info[instruction->op].name));
    write_immediates(member(out, "immediates"), &function->names, instruction);
    open_with(member(out, "targets"), '[');
    for (uint32_t which = 0; (target = instruction_target(instruction, which)); which++)
        write_integer(out, body_offset(body, *target));
    buffer_append_byte(out, ']');
    write_integer(member(out, "depth"), body->states[at].depth);
    write_index(member(out, "fpi"), body->states[at].fpi);
    write_index(member(out, "eh"), body->states[at].eh);
    write_integer(member(out, "line"), instruction->range.line);
    write_integer(member(out, "column"), instruction->range.column);
    write_integer(member(out, "end_line"), instruction->range.end_line);
    write_integer(member(out, "end_column"), instruction->range.end_column);
    buffer_append_byte(out, '}');
}

static void write_frame(Buffer *out, const FrameLayout *frame, uint32_t local_count)
{
    open_with(out, '{');
    write_integer(member(out, "size"), frame->starts[AREA_COUNT]);
    open_with(member(out, "areas"), '{');
    for (FrameArea area = 0; area < AREA_COUNT; area++) {
        open_with(member(out, frame_area_name(area)), '{');
        write_integer(member(out, "offset"), frame->starts[area]);
        write_integer(member(out, "cells"), (frame->starts[area + 1] - frame->starts[area]) / (uint32_t)sizeof(Value));
        buffer_append_byte(out, '}');
    }
    buffer_append_byte(out, '}');
    open_with(member(out, "locals"), '[');
    for (uint32_t i = 0; i < local_count; i++)
        write_integer(out, frame->locals[i]);
    buffer_append(out, SLICE("]}"));
}

static void write_body(Buffer *out, const FunctionView *function)
{
    const Body *body = function->body;

    open_with(out, '{');
    write_integer(member(out, "size"), body->size);
    write_fields(out, SCHEMA_TABLES, body, body);
    if (function->frame)
        write_frame(member(out, "frame"), function->frame, body->locals.count);
    else
        write_word(member(out, "frame"), "null");
    open_with(member(out, "code"), '[');
    for (uint32_t at = 0; at < body->code.count; at++)
        write_instruction(out, function, at);
    buffer_append(out, SLICE("]}"));
}

/* The output may have been drained since the last function or unit, so these write their own commas. */
static void begin_line(Buffer *out, uint32_t lines_before)
{
    buffer_append(out, lines_before ? SLICE(",\n{") : SLICE("\n{"));
}

static void write_function(Dump *dump, const FunctionView *function)
{
    Buffer *out = dump->out;
    const ClassInfo *owner = function->unit->owners[function->index];

    begin_line(out, dump->functions_shown);
    write_integer(member(out, "index"), function->index);
    if (owner)
        write_string(member(out, "class"), string_slice(owner->name));
    else
        write_word(member(out, "class"), "null");
    write_fields(out, SCHEMA_FUNCTION, function->info, NULL);
    if (function->body)
        write_body(member(out, "body"), function);
    else
        write_word(member(out, "body"), "null");
    buffer_append_byte(out, '}');
}

/* Units and the repo */

static void write_literals(Buffer *out, const UnitView *unit)
{
    open_with(out, '[');
    VEC_EACH (literal, unit->literals) {
        if (literal->kind == LITERAL_STRING)
            write_value(out, value_string(literal->block));
        else if (literal->kind == LITERAL_ARRAY)
            write_value(out, value_array(literal->block));
    }
    buffer_append_byte(out, ']');
}

static void begin_unit(Dump *dump, const UnitView *unit)
{
    Buffer *out = dump->out;

    begin_line(out, dump->units_shown);
    write_fields(out, SCHEMA_UNIT, &unit->stored->info, NULL);
    write_word(member(out, "entry"), unit->is_entry ? "true" : "false");
    open_with(member(out, "constants"), '[');
    VEC_EACH (constant, unit->constants)
        write_record(out, SCHEMA_CONSTANT, *constant, NULL);
    buffer_append_byte(out, ']');
    open_with(member(out, "classes"), '[');
    for (uint32_t i = 0; !unit->is_excerpt && i < unit->classes.count; i++)
        write_record(out, SCHEMA_CLASS, unit->classes.items[i], NULL);
    buffer_append_byte(out, ']');
    write_literals(member(out, "literals"), unit);
    open_with(member(out, "functions"), '[');
}

static void end_unit(Dump *dump, UNUSED const UnitView *unit)
{
    buffer_append(dump->out, SLICE("]}"));
}

static void write_sizes(Buffer *out, const SizeBreakdown *sizes)
{
    open_with(out, '{');
    write_integer(member(out, "total"), (int64_t)sizes->total);
    write_integer(member(out, "declarations"), (int64_t)sizes->declarations);
    write_integer(member(out, "bodies"), (int64_t)sizes->bodies);
    open_with(member(out, "sections"), '{');
    for (SectionId id = 0; id < SECTION_COUNT; id++)
        write_integer(member(out, section_name(id)), sizes->sections[id].size);
    buffer_append(out, SLICE("}}"));
}

static void begin(Dump *dump, const SizeBreakdown *sizes)
{
    Buffer *out = dump->out;

    buffer_append_byte(out, '{');
    write_integer(member(out, "schema"), JSON_SCHEMA_VERSION);
    write_string(member(out, "build"), slice_of(kasm_build_stamp(dump->scratch)));
    if (sizes)
        write_sizes(member(out, "sizes"), sizes);
    else
        write_word(member(out, "sizes"), "null");
    open_with(member(out, "units"), '[');
}

static void end(Dump *dump, const RepoFileList *files)
{
    Buffer *out = dump->out;

    buffer_append_byte(out, ']');
    open_with(member(out, "files"), '[');
    VEC_EACH (file, *files) {
        open_with(out, '{');
        write_string(member(out, "path"), slice_of(file->path));
        write_words(member(out, "kind"), WORDS_FILE_KINDS, file->kind);
        write_integer(member(out, "size"), (int64_t)file->contents.length);
        buffer_append_byte(out, '}');
    }
    buffer_append(out, SLICE("]}\n"));
}

const DumpWriter json_writer = {begin, begin_unit, write_function, end_unit, end};
