/* runtime/lib/strings/tags.c: strip_tags. Each kind of markup has a function that reads one byte inside it. */
#include "runtime/lib/strings/bytes.h"

typedef enum Region {
    IN_TEXT,
    IN_TAG,
    IN_CODE,        /* after "<?" */
    IN_DECLARATION, /* after "<!" */
    IN_COMMENT
} Region;

typedef struct Stripper {
    Vm *vm;
    const char *start, *at;
    Slice allowed; /* such as "<a><b>", in lower case */
    char *out;     /* the text so far ends here; the tag being read follows it */
    char *tag_end;
    Region region;
    size_t depth; /* of angle brackets that were opened inside a tag */
    char quote;   /* the open one, or NUL */
    bool is_xml;

    /* Code only ends outside parentheses and double quotes, which are tracked by a second and cruder rule. */
    char last_mark;
    int64_t parentheses;
} Stripper;

/* Whether the current byte follows these, in either case. */
static bool follows(const Stripper *stripper, Slice text)
{
    return (size_t)(stripper->at - stripper->start) >= text.length &&
           slice_equal_folded((Slice){stripper->at - text.length, text.length}, text);
}

static void toggle_quote(Stripper *stripper, char quote)
{
    if (!stripper->quote || stripper->quote == quote)
        stripper->quote ^= quote;
}

/* Whether a closing angle bracket counts. */
static bool closes(Stripper *stripper)
{
    if (!stripper->depth)
        return !stripper->quote;
    stripper->depth--;
    return false;
}

static void leave(Stripper *stripper)
{
    stripper->region = IN_TEXT;
    stripper->quote = '\0';
}

/* Compares the tag's name, without its attributes and the slash that closes it. */
static bool is_allowed(const Stripper *stripper, Slice tag)
{
    StringBuilder name = {.cx = stripper->vm->cx};
    bool has_begun = false;

    for (const char *at = tag.data; *at != '>' && !(has_begun && byte_is_space(*at)); at++) {
        if (byte_is_space(*at))
            continue;
        has_begun |= *at != '<';
        if (*at != '/' || (at[-1] != '<' && at[1] != '>'))
            builder_append_byte(&name, ascii_lower(*at));
    }
    builder_append_byte(&name, '>');
    bool found = text_find(stripper->allowed, builder_slice(&name)) != NULL;
    builder_discard(&name);
    return found;
}

static void read_text(Stripper *stripper, char byte)
{
    if (byte == '<' && !byte_is_space(stripper->at[1])) {
        stripper->region = IN_TAG;
        stripper->last_mark = *stripper->out = byte;
        stripper->tag_end = stripper->out + 1;
    } else if (byte && (byte != '>' || closes(stripper))) {
        *stripper->out++ = byte;
    }
}

static void read_tag(Stripper *stripper, char byte)
{
    if (byte == '>') {
        if (!closes(stripper) || (stripper->is_xml && stripper->at[-1] == '-'))
            return;
        leave(stripper);
        stripper->is_xml = false;
        *stripper->tag_end++ = byte;
        if (stripper->allowed.length && is_allowed(stripper, slice_between(stripper->out, stripper->tag_end)))
            stripper->out = stripper->tag_end;
    } else if (byte == '<' && (stripper->quote || !byte_is_space(stripper->at[1]))) {
        stripper->depth += !stripper->quote;
    } else if ((byte == '!' || byte == '?') && stripper->at[-1] == '<') {
        stripper->region = byte == '!' ? IN_DECLARATION : IN_CODE;
        stripper->parentheses = 0;
    } else if (byte) {
        if (byte == '"' || byte == '\'')
            toggle_quote(stripper, byte);
        *stripper->tag_end++ = byte;
    }
}

static void read_code(Stripper *stripper, char byte)
{
    char mark = stripper->last_mark;

    if ((byte == '(' || byte == ')') && mark != '"' && mark != '\'') {
        stripper->parentheses += byte == '(' ? 1 : -1;
    } else if (byte == '>') {
        if (closes(stripper) && !stripper->parentheses && mark != '"' && stripper->at[-1] == '?')
            leave(stripper);
    } else if ((byte == '"' || byte == '\'') && stripper->at[-1] != '\\') {
        stripper->last_mark = (char)(mark == byte ? '\0' : byte);
        toggle_quote(stripper, byte);
    } else if (ascii_lower(byte) == 'l' && follows(stripper, SLICE("<?xm")) && stripper->at - stripper->start > 4) {
        stripper->region = IN_TAG;
        stripper->is_xml = true;
    }
}

static void read_declaration(Stripper *stripper, char byte)
{
    if (byte == '>' && closes(stripper))
        leave(stripper);
    else if ((byte == '"' || byte == '\'') && stripper->at[-1] != '\\')
        toggle_quote(stripper, byte);
    else if (byte == '-' && follows(stripper, SLICE("!-")))
        stripper->region = IN_COMMENT;
    else if (ascii_lower(byte) == 'e' && follows(stripper, SLICE("doctyp")))
        stripper->region = IN_TAG;
}

/* The NUL byte that ends the text is among the stops. */
ALWAYS_INLINE char *copy_until(Stripper *stripper, char *out, const ByteSet *stops)
{
    const char *at = stripper->at;

    while (!byte_set_has(stops, *at))
        *out++ = *at++;
    stripper->at = at;
    return out;
}

static Value strip(Vm *vm, Slice text, Slice allowed)
{
    static const ByteSet text_stops = {{['\0'] = 1, ['<'] = 1, ['>'] = 1}};
    static const ByteSet tag_stops = {{['\0'] = 1, ['<'] = 1, ['>'] = 1, ['!'] = 1, ['?'] = 1, ['"'] = 1, ['\''] = 1}};
    String *result = string_alloc(vm->cx, text.length);
    Stripper stripper = {vm, text.data, text.data, allowed, .out = result->data};

    for (const char *end = text.data + text.length; stripper.at < end; stripper.at++) {
        switch (stripper.region) {
        case IN_TEXT:
            stripper.out = copy_until(&stripper, stripper.out, &text_stops);
            read_text(&stripper, *stripper.at);
            break;
        case IN_TAG:
            stripper.tag_end = copy_until(&stripper, stripper.tag_end, &tag_stops);
            read_tag(&stripper, *stripper.at);
            break;
        case IN_CODE: read_code(&stripper, *stripper.at); break;
        case IN_DECLARATION: read_declaration(&stripper, *stripper.at); break;
        case IN_COMMENT:
            if (*stripper.at == '>' && !stripper.quote && follows(&stripper, SLICE("--")))
                leave(&stripper);
            break;
        }
    }
    return value_written_take(vm, result, stripper.out);
}

NATIVE(strip_tags)
{
    Slice text = string_slice(args[0].string);
    StringBuilder allowed = {.cx = vm->cx};

    if (value_kind(args[1]) == KIND_STRING) {
        builder_append_string(&allowed, args[1].string);
    } else if (value_kind(args[1]) == KIND_ARRAY) {
        ARRAY_EACH (position, args[1].array) {
            String *name = element_to_string(vm, args[1].array->values[position]);
            builder_format(&allowed, "<%s>", name->data);
            string_release(vm->cx, name);
        }
    }
    for (size_t i = 0; i < allowed.length; i++)
        allowed.string->data[i] = ascii_lower(allowed.string->data[i]);
    Value result =
        strcspn(text.data, "<") == text.length ? value_dup(args[0]) : strip(vm, text, builder_slice(&allowed));
    builder_discard(&allowed);
    return result;
}
