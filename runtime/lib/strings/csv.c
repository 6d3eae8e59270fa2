/* runtime/lib/strings/csv.c: comma-separated values. An escape only hides the next byte's meaning: both stay. */
#include "runtime/lib/strings/csv.h"

#include "runtime/lib/strings/bytes.h"

bool csv_dialect_from_arguments(Vm *vm, const Value *args, uint32_t first, CsvDialect *dialect)
{
    const String *separator = args[first].string, *enclosure = args[first + 1].string, *escape = args[first + 2].string;

    if (separator->length != 1 || enclosure->length != 1)
        throw_argument_error(vm, "ValueError", first + (separator->length == 1), "must be a single character");
    else if (escape->length > 1)
        throw_argument_error(vm, "ValueError", first + 2, "must be empty or a single character");
    else if (native_argc(args) <= first + 2)
        native_diagnose(vm, E_DEPRECATED, "the $escape parameter must be provided as its default value will change");
    *dialect =
        (CsvDialect){separator->data[0], enclosure->data[0], escape->length ? (uint8_t)escape->data[0] : CSV_NO_ESCAPE};
    return !vm_threw(vm);
}

typedef struct CsvReader {
    Vm *vm;
    CsvDialect dialect;
    CsvLineSource *source;
    void *context;
    String *line; /* the last that came from the source */
    const char *at, *end;
    Slice ending; /* follows `end` */
} CsvReader;

static Slice without_ending(Slice text)
{
    text.length -= slice_ends_with(text, SLICE("\n"));
    text.length -= slice_ends_with(text, SLICE("\r"));
    return text;
}

static void start_line(CsvReader *reader, Slice line)
{
    size_t length = without_ending(line).length;

    reader->at = line.data;
    reader->end = line.data + length;
    reader->ending = slice_from(line, length);
}

static bool fetch_line(CsvReader *reader)
{
    String *line = reader->source ? reader->source(reader->vm, reader->context) : NULL;

    if (!line)
        return false;
    string_release(reader->vm->cx, reader->line);
    reader->line = line;
    start_line(reader, string_slice(line));
    return true;
}

static Slice take_until_separator(CsvReader *reader)
{
    const char *found = memchr(reader->at, reader->dialect.separator, (size_t)(reader->end - reader->at));
    Slice text = slice_between(reader->at, found ? found : reader->end);

    reader->at += text.length;
    return text;
}

/* From just after the opening enclosure to just after the closing one. */
static void read_enclosed(CsvReader *reader, StringBuilder *field)
{
    char enclosure = reader->dialect.enclosure;

    for (;;) {
        const char *at = reader->at, *end = reader->end;
        while (at < end && *at != enclosure)
            at += (uint8_t)*at == reader->dialect.escape && at + 1 < end ? 2 : 1;
        builder_append(field, slice_between(reader->at, at));
        reader->at = at;
        if (at == end) {
            builder_append(field, reader->ending);
            if (!fetch_line(reader))
                return;
        } else if (++reader->at < end && *reader->at == enclosure) {
            builder_append_byte(field, *reader->at++);
        } else {
            return;
        }
    }
}

static Value read_field(CsvReader *reader)
{
    const char *start = reader->at;

    while (start < reader->end && *start != reader->dialect.separator && byte_is_space(*start))
        start++;
    if (start == reader->end || *start != reader->dialect.enclosure)
        start = reader->at;
    if (start == reader->end || *start != reader->dialect.enclosure)
        return value_text(reader->vm->cx, without_ending(take_until_separator(reader)));

    StringBuilder field = {.cx = reader->vm->cx};
    reader->at = start + 1;
    read_enclosed(reader, &field);
    builder_append(&field, take_until_separator(reader));
    return value_string(builder_finish(&field));
}

Array *csv_read(Vm *vm, Slice line, CsvDialect dialect, CsvLineSource *source, void *context)
{
    CsvReader reader = {vm, dialect, source, context, .line = string_empty()};
    Array *fields = array_new(vm->cx, 8);

    start_line(&reader, line);
    array_append_take(vm->cx, fields, reader.at == reader.end ? VALUE_NULL : read_field(&reader));
    while (reader.at < reader.end) {
        reader.at++;
        array_append_take(vm->cx, fields, read_field(&reader));
    }
    string_release(vm->cx, reader.line);
    return fields;
}

static void append_enclosed(StringBuilder *out, Slice text, CsvDialect dialect)
{
    bool is_escaped = false;

    builder_append_byte(out, dialect.enclosure);
    for (size_t i = 0; i < text.length; i++) {
        bool is_escape = (uint8_t)text.data[i] == dialect.escape;
        if (text.data[i] == dialect.enclosure && !is_escape && !is_escaped)
            builder_append_byte(out, dialect.enclosure);
        is_escaped = is_escape;
        builder_append_byte(out, text.data[i]);
    }
    builder_append_byte(out, dialect.enclosure);
}

String *csv_write(Vm *vm, const Array *fields, CsvDialect dialect, Slice ending)
{
    const char special[] = {dialect.separator, dialect.enclosure, '\n', '\r', '\t', ' ', (char)dialect.escape};
    Slice needs_enclosure = {special, sizeof special - (dialect.escape == CSV_NO_ESCAPE)};
    StringBuilder out = {.cx = vm->cx};

    ARRAY_EACH (position, fields) {
        String *field = element_to_string(vm, fields->values[position]);
        if (text_span(string_slice(field), needs_enclosure, false) < field->length)
            append_enclosed(&out, string_slice(field), dialect);
        else
            builder_append_string(&out, field);
        string_release(vm->cx, field);
        if (position + 1 < fields->used)
            builder_append_byte(&out, dialect.separator);
    }
    builder_append(&out, ending);
    return builder_finish(&out);
}

NATIVE(str_getcsv)
{
    CsvDialect dialect;

    if (!csv_dialect_from_arguments(vm, args, 1, &dialect))
        return VALUE_NULL;
    return value_array(csv_read(vm, string_slice(args[0].string), dialect, NULL, NULL));
}
