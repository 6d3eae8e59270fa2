/* runtime/lib/files/ini_parser.c: parse_ini_string and parse_ini_file. */
#include <stdlib.h>

#include "runtime/lib/files/ini_lexer.h"
#include "runtime/lib/streams/context.h"
#include "runtime/lib/streams/stream.h"
#include "runtime/loader/tables.h"
#include "value/convert.h"
#include "value/number_text.h"

typedef enum ScannerMode {
    SCANNER_NORMAL,
    SCANNER_RAW,
    SCANNER_TYPED
} ScannerMode;

/* After a failure `token` stays INI_END, so that every loop ends. */
typedef struct IniParser {
    Vm *vm;
    IniLexer lexer;
    IniToken token;
    const char *file;
    ScannerMode mode;
    bool has_sections, has_failed;
    Array *result, *entries; /* `entries` is the result or its current section */
} IniParser;

static void advance(IniParser *in, IniPlace place)
{
    in->has_failed |= vm_threw(in->vm);
    in->token = in->has_failed ? (IniToken){INI_END, SLICE("")} : ini_next_token(&in->lexer, place);
}

static void reject(IniParser *in, const char *expected)
{
    const char *name = ini_token_name(in->token.kind);
    char quoted[] = {'\'', (char)in->token.kind, '\'', '\0'};

    if (!in->has_failed && !vm_threw(in->vm))
        diagnose(in->vm->cx, E_WARNING, "syntax error, unexpected %s%s%s in %s on line %u\n", name ? name : quoted,
                 expected ? ", expecting " : "", expected ? expected : "", in->file, in->lexer.line);
    in->has_failed = true;
    in->token.kind = INI_END;
}

static bool read_text(IniParser *in, IniPlace place, StringBuilder *out);

static void append_variable(IniParser *in, StringBuilder *out)
{
    Context *cx = in->vm->cx;
    const char *start = in->lexer.at;
    String *name = string_new(cx, ini_read_variable_name(&in->lexer));
    StringBuilder fallback = {.cx = cx};
    const char *expected = in->lexer.at == start ? "TC_VARNAME" : "TC_FALLBACK or '}'";

    in->has_failed |= !context_has_stack(cx);
    if (in->lexer.at > start && slice_starts_with((Slice){in->lexer.at, 2}, SLICE(":-"))) {
        in->lexer.at += 2;
        advance(in, INI_IN_FALLBACK);
        read_text(in, INI_IN_FALLBACK, &fallback);
        expected = "'}'";
    } else {
        in->token.kind = *in->lexer.at == '}' ? *in->lexer.at++ : INI_END;
    }
    if (in->token.kind != '}' || in->lexer.at == start + 1)
        reject(in, expected);

    const char *value = getenv(name->data);
    builder_append(out, value ? slice_of(value) : builder_slice(&fallback));
    builder_discard(&fallback);
    string_release(cx, name);
}

static void append_quoted(IniParser *in, StringBuilder *out)
{
    for (advance(in, INI_IN_QUOTES); in->token.kind != '"' && in->token.kind != INI_END; advance(in, INI_IN_QUOTES)) {
        Slice text = in->token.text;
        if (in->token.kind == INI_VARIABLE) {
            append_variable(in, out);
            continue;
        }
        for (size_t i = 0; i < text.length; i++) {
            i += text.data[i] == '\\' && i + 1 < text.length && strchr("\\\"$", text.data[i + 1]);
            builder_append_byte(out, text.data[i]);
        }
    }
    if (in->token.kind != '"')
        reject(in, "TC_DOLLAR_CURLY or TC_QUOTED_STRING or '\"'");
}

static void append_constant(IniParser *in, Slice name, StringBuilder *out)
{
    Constant *constant = constant_lookup(in->vm, name);
    const Value *value = constant ? constant_value(in->vm, constant) : NULL;
    String *text = value ? value_to_string(out->cx, *value) : string_new(out->cx, name);

    builder_append_string(out, text);
    string_release(out->cx, text);
}

/* Joins the pieces from the current token on. False if there are none. */
static bool read_text(IniParser *in, IniPlace place, StringBuilder *out)
{
    bool has_pieces = false;

    for (; in->token.kind == '"' || in->token.kind >= INI_VARIABLE; advance(in, place), has_pieces = true) {
        if (in->token.kind == '"')
            append_quoted(in, out);
        else if (in->token.kind == INI_VARIABLE)
            append_variable(in, out);
        else if (in->token.kind == INI_NAME && place != INI_IN_SECTION)
            append_constant(in, in->token.text, out);
        else
            builder_append(out, in->token.text);
    }
    return has_pieces;
}

/* The typed mode reads a number that stands alone, unless it is too large. */
static Value read_plain_operand(IniParser *in)
{
    StringBuilder text = {.cx = in->vm->cx};
    IniToken first = in->token;
    bool overflowed = false;
    Value number;

    if (!read_text(in, INI_IN_VALUE, &text))
        reject(in, NULL);
    if (in->mode != SCANNER_TYPED || first.kind != INI_NUMBER || text.length != first.text.length ||
        text_to_number(first.text, &number, &overflowed) != NUMERIC_YES || overflowed)
        return value_string(builder_finish(&text));
    builder_discard(&text);
    return number;
}

static int number_take(IniParser *in, Value value)
{
    int64_t number =
        value_kind(value) == KIND_STRING ? strtol(value.string->data, NULL, 10) : value_to_int(in->vm->cx, value);

    value_release(in->vm->cx, value);
    return (int)number;
}

static Value result_of(const IniParser *in, int number)
{
    return in->mode == SCANNER_TYPED ? value_int(number) : value_string(string_from_int(in->vm->cx, number));
}

static Value read_expression(IniParser *in);

static Value read_operand(IniParser *in)
{
    int kind = in->token.kind;

    if ((kind != '~' && kind != '!' && kind != '(') || !context_has_stack(in->vm->cx))
        return read_plain_operand(in);
    advance(in, INI_IN_VALUE);
    if (kind != '(') {
        int operand = number_take(in, read_operand(in));
        return result_of(in, kind == '~' ? ~operand : !operand);
    }
    Value inner = read_expression(in);
    if (in->token.kind != ')')
        reject(in, "'^' or '|' or '&' or ')'");
    advance(in, INI_IN_VALUE);
    return inner;
}

/* The three binary operators have one precedence. */
static Value read_expression(IniParser *in)
{
    Value value = read_operand(in);

    for (int sign; (sign = in->token.kind) == '|' || sign == '&' || sign == '^';) {
        int left = number_take(in, value);
        advance(in, INI_IN_VALUE);
        int right = number_take(in, read_operand(in));
        int either = sign == '|' ? left | right : left ^ right;
        value = result_of(in, sign == '&' ? left & right : either);
    }
    return value;
}

static Value read_value(IniParser *in)
{
    if (in->mode == SCANNER_RAW) {
        bool is_comment = *in->lexer.at == ';';
        Value value = value_text(in->vm->cx, ini_read_raw(&in->lexer, false));
        advance(in, INI_IN_LINE);
        if (is_comment && in->token.kind == INI_END)
            reject(in, NULL);
        return value;
    }
    advance(in, INI_IN_VALUE);
    int kind = in->token.kind;
    if (kind == INI_LINE_END)
        return value_string(string_empty());
    if (kind < INI_TRUE || kind > INI_NULL)
        return read_expression(in);
    advance(in, INI_IN_VALUE);
    if (in->mode == SCANNER_TYPED)
        return kind == INI_NULL ? VALUE_NULL : value_bool(kind == INI_TRUE);
    return value_string(kind == INI_TRUE ? string_of_byte('1') : string_empty());
}

/* Leaves the closing bracket as the current token. */
static String *read_bracketed(IniParser *in, IniPlace place)
{
    StringBuilder text = {.cx = in->vm->cx};

    if (in->mode == SCANNER_RAW && place == INI_IN_SECTION)
        builder_append(&text, ini_read_raw(&in->lexer, true));
    advance(in, place);
    read_text(in, place, &text);
    if (in->token.kind != ']')
        reject(in, "']'");
    return builder_finish(&text);
}

static void read_section(IniParser *in)
{
    Context *cx = in->vm->cx;
    String *name = read_bracketed(in, INI_IN_SECTION);

    if (in->has_sections) {
        in->entries = array_new(cx, 0);
        array_set_take(cx, in->result, key_text(name), value_array(in->entries));
    }
    string_release(cx, name);
    advance(in, INI_IN_LINE);
}

static void store_element_take(Context *cx, Value *place, const String *offset, Value value)
{
    if (value_kind(*place) != KIND_ARRAY)
        value_replace_take(cx, place, value_array(array_empty()));
    if (offset->length)
        array_set_take(cx, place_writable_array(cx, place), key_text(offset), value);
    else
        array_append_take(cx, place_writable_array(cx, place), value);
}

/* A key with no value is dropped. */
static void read_entry(IniParser *in)
{
    Context *cx = in->vm->cx;
    String *key = string_new(cx, in->token.text);
    String *offset = in->token.kind == INI_KEY_WITH_OFFSET ? read_bracketed(in, INI_IN_OFFSET) : NULL;

    advance(in, INI_IN_LINE);
    if (in->token.kind == '=') {
        Value value = read_value(in);
        if (offset)
            store_element_take(cx, array_place(cx, in->entries, key_text(key)), offset, value);
        else
            array_set_take(cx, in->entries, key_text(key), value);
    } else if (offset) {
        reject(in, "'='");
    }
    if (offset)
        string_release(cx, offset);
    string_release(cx, key);
}

static Value parse(Vm *vm, const Value *args, const String *text, const char *file)
{
    IniParser in = {.vm = vm,
                    .lexer = {text->data + (slice_starts_with(string_slice(text), SLICE("\xef\xbb\xbf")) ? 3 : 0), 1},
                    .file = file,
                    .mode = (ScannerMode)args[2].integer,
                    .has_sections = args[1].tag == KIND_TRUE};

    in.entries = in.result = array_new(vm->cx, 0);
    for (advance(&in, INI_IN_LINE); in.token.kind != INI_END;) {
        if (in.token.kind == INI_LINE_END)
            advance(&in, INI_IN_LINE);
        else if (in.token.kind == INI_SECTION)
            read_section(&in);
        else if (in.token.kind == INI_KEY || in.token.kind == INI_KEY_WITH_OFFSET)
            read_entry(&in);
        else
            reject(&in, NULL);
    }
    if (!in.has_failed)
        return value_array(in.result);
    array_release(vm->cx, in.result);
    return VALUE_FALSE;
}

static bool check_mode(Vm *vm, const Value *args)
{
    if (args[2].integer < SCANNER_NORMAL || args[2].integer > SCANNER_TYPED)
        throw_argument_error(vm, "ValueError", 2,
                             "must be one of INI_SCANNER_NORMAL, INI_SCANNER_RAW, or INI_SCANNER_TYPED");
    return !vm_threw(vm);
}

NATIVE(parse_ini_string)
{
    return check_mode(vm, args) ? parse(vm, args, args[0].string, "Unknown") : VALUE_NULL;
}

NATIVE(parse_ini_file)
{
    if (!args[0].string->length)
        return throw_argument_error(vm, "ValueError", 0, "must not be empty");
    if (!path_argument(vm, args, 0) || !check_mode(vm, args))
        return VALUE_NULL;

    Stream *stream =
        stream_open(vm, args[0].string, "rb", OPEN_USE_PATH | OPEN_REPORT_ERRORS, default_stream_context(vm));
    if (!stream)
        return VALUE_FALSE;
    String *text = stream_read_all(stream, STREAM_ALL);
    stream_release(stream);
    Value result = parse(vm, args, text, args[0].string->data);
    string_release(vm->cx, text);
    return result;
}
