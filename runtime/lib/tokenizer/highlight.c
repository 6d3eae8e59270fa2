/* Source in colour, and source without its comments. */
#include "runtime/lib/streams/stream.h"
#include "runtime/lib/strings/bytes.h"
#include "runtime/lib/tokenizer/stream.h"
#include "runtime/vm/output.h"
#include "runtime/vm/settings.h"

static const char html_colour[] = "highlight.html";

/* The setting that has the colour. Callers compare the pointers. */
static const char *colour_of(TokenKind kind)
{
    static const char comment[] = "highlight.comment", string[] = "highlight.string", keyword[] = "highlight.keyword",
                      other[] = "highlight.default";

    if (kind == T_INLINE_HTML)
        return html_colour;
    if (kind == T_COMMENT || kind == T_DOC_COMMENT)
        return comment;
    if (kind == '"' || kind == T_ENCAPSED_AND_WHITESPACE || kind == T_CONSTANT_ENCAPSED_STRING)
        return string;

    bool has_value = kind >= T_LNUMBER && kind <= T_NUM_STRING, is_magic = kind >= T_LINE && kind <= T_NS_C;
    return has_value || is_magic || (kind >= T_OPEN_TAG && kind <= T_CLOSE_TAG) ? other : keyword;
}

static void append_as_html(StringBuilder *out, Slice text)
{
    for (size_t i = 0; i < text.length; i++) {
        switch (text.data[i]) {
        case '<': builder_append(out, SLICE("&lt;")); break;
        case '>': builder_append(out, SLICE("&gt;")); break;
        case '&': builder_append(out, SLICE("&amp;")); break;
        case '\t': builder_append(out, SLICE("    ")); break;
        default: builder_append_byte(out, text.data[i]);
        }
    }
}

static void change_colour(Vm *vm, StringBuilder *out, const char *from, const char *to)
{
    if (from != to && from != html_colour)
        builder_append(out, SLICE("</span>"));
    if (from != to && to != html_colour)
        builder_format(out, "<span style=\"color: %s\">", setting_peek(vm, to)->data);
}

/* Returns the HTML, or prints it and returns true. */
static Value highlight(Vm *vm, const String *source, Value returns)
{
    StringBuilder out = {.cx = vm->cx};
    const char *colour = html_colour;
    TokenStream stream;
    Token token;

    builder_format(&out, "<pre><code style=\"color: %s\">", setting_peek(vm, html_colour)->data);
    token_stream_open(vm, &stream, source, false);
    while (token_stream_next(&stream, &token)) {
        stream.lexer.halting = false; /* what follows __halt_compiler is coloured as code too */
        const char *next = token.kind == T_WHITESPACE ? colour : colour_of(token.kind);
        change_colour(vm, &out, colour, next);
        colour = next;
        append_as_html(&out, token.text);
    }
    token_stream_close(&stream);
    change_colour(vm, &out, colour, html_colour);
    builder_append(&out, SLICE("</code></pre>"));
    if (returns.tag == KIND_TRUE)
        return value_string(builder_finish(&out));
    output_write(vm, builder_slice(&out));
    builder_discard(&out);
    return VALUE_TRUE;
}

static Value strip(Vm *vm, const String *source)
{
    StringBuilder out = {.cx = vm->cx};
    bool follows_space = false;
    TokenStream stream;
    Token token;

    token_stream_open(vm, &stream, source, false);
    while (token_stream_next(&stream, &token)) {
        if (token.kind == T_COMMENT || token.kind == T_DOC_COMMENT || (token.kind == T_WHITESPACE && follows_space))
            continue;
        builder_append(&out, token.kind == T_WHITESPACE ? SLICE(" ") : token.text);
        follows_space = token.kind == T_WHITESPACE || token.kind == T_END_HEREDOC;
        if (token.kind != T_END_HEREDOC)
            continue;
        /* The line of a heredoc's end is broken after one more token. */
        if (token_stream_next(&stream, &token) && token.kind != T_WHITESPACE)
            builder_append(&out, token.text);
        builder_append_byte(&out, '\n');
    }
    token_stream_close(&stream);
    return value_string(builder_finish(&out));
}

/* NULL if the file in the first argument cannot be opened. */
static String *read_source(Vm *vm, const Value *args)
{
    int flags = OPEN_USE_PATH | OPEN_REPORT_ERRORS | OPEN_FOR_INCLUDE;
    Stream *stream = path_argument(vm, args, 0) ? stream_open(vm, args[0].string, "rb", flags, NULL) : NULL;

    if (!stream)
        return NULL;

    String *source = stream_read_all(stream, STREAM_ALL);
    stream_release(stream);
    return source;
}

NATIVE(highlight_string)
{
    return highlight(vm, args[0].string, args[1]);
}

NATIVE(highlight_file)
{
    String *source = read_source(vm, args);

    if (!source)
        return vm_threw(vm)
                   ? VALUE_NULL
                   : native_diagnose(vm, E_WARNING, "Failed opening '%s' for highlighting", args[0].string->data);

    Value result = highlight(vm, source, args[1]);
    string_release(vm->cx, source);
    return result;
}

NATIVE(php_strip_whitespace)
{
    String *source = read_source(vm, args) ?: string_empty();
    Value result = strip(vm, source);

    string_release(vm->cx, source);
    return result;
}
