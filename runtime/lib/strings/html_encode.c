/* runtime/lib/strings/html_encode.c: htmlspecialchars, htmlentities and the table that describes them. */
#include "runtime/lib/strings/html.h"

typedef struct Encoder {
    int64_t flags;
    Doctype doctype;
    Charset charset;
    bool names_all; /* every character that has an entity, not only those of markup */
    bool keeps_references;

    StringBuilder out;
    const char *copied; /* the input before this is in `out` */
    const char *end;
} Encoder;

ALWAYS_INLINE Encoder encoder_new(Vm *vm, int64_t flags, Value encoding, bool names_all)
{
    Charset charset = charset_choose(vm, encoding);
    Doctype doctype = (Doctype)(flags & ENT_DOCTYPE_BITS);
    return (Encoder){flags, doctype, charset, names_all && charset <= CHARSET_UTF8 && doctype != DOCTYPE_XML1,
                     .out = {.cx = vm->cx}};
}

ALWAYS_INLINE Slice markup_reference(const Encoder *encoder, char byte)
{
    switch (byte) {
    case '&': return SLICE("&amp;");
    case '<': return SLICE("&lt;");
    case '>': return SLICE("&gt;");
    case '"': return SLICE("&quot;");
    default:
        return encoder->doctype == DOCTYPE_HTML401 || (encoder->doctype == DOCTYPE_XHTML && encoder->names_all)
                   ? SLICE("&#039;")
                   : SLICE("&apos;");
    }
}

static Slice entity_reference(char buffer[sizeof(Entity)], const Entity *entity)
{
    *buffer = '&';
    char *end = stpcpy(buffer + 1, entity->name);
    *end++ = ';';
    return slice_between(buffer, end);
}

/* Puts `text` in place of `length` bytes, and returns their end. */
ALWAYS_INLINE const char *substitute(Encoder *encoder, const char *at, size_t length, Slice text)
{
    Slice kept = slice_between(encoder->copied, at);

    if (!encoder->out.string) {
        size_t rest = (size_t)(encoder->end - at);
        builder_reserve(&encoder->out, kept.length + rest + rest / 8 + text.length);
    }
    write_slice(write_slice(builder_extend(&encoder->out, kept.length + text.length), kept), text);
    return encoder->copied = at + length;
}

static const char *substitute_invalid(Encoder *encoder, const char *at, size_t length)
{
    return substitute(encoder, at, length,
                      encoder->charset == CHARSET_UTF8 ? SLICE("\xef\xbf\xbd") : SLICE("&#xFFFD;"));
}

/* HTML 4 lets a number name any code point, and HTML 5 also the surrogates. */
static bool allows_number(Doctype doctype, uint32_t code)
{
    if (doctype == DOCTYPE_HTML5)
        return (code >= 0xd800 && code <= 0xdfff) || (code != '\r' && doctype_allows(doctype, code));
    return doctype == DOCTYPE_HTML401 || doctype_allows(doctype, code);
}

/* These return where to go on. */
ALWAYS_INLINE const char *encode_markup(Encoder *encoder, const char *at)
{
    if (*at == '&' && encoder->keeps_references) {
        Reference reference = reference_read(at, encoder->doctype);
        if (reference.length && (!reference.is_numeric || !(encoder->flags & ENT_DISALLOWED) ||
                                 allows_number(encoder->doctype, reference.code)))
            return at + reference.length;
    }
    return flags_exempt_quote(encoder->flags, (uint8_t)*at)
               ? at + 1
               : substitute(encoder, at, 1, markup_reference(encoder, *at));
}

/* Prefers an entity that also covers the next character, and then adds that to `*length`. */
static const Entity *find_entity(const Encoder *encoder, uint32_t code, const char *at, size_t *length)
{
    if (encoder->doctype == DOCTYPE_HTML5 && at + *length < encoder->end) {
        Character next = charset_read(encoder->charset, slice_between(at + *length, encoder->end));
        bool may_combine = next.code == 'j' || next.code > UINT8_MAX;
        const Entity *pair = may_combine ? entity_for(DOCTYPE_HTML5, code, next.code) : NULL;
        if (pair) {
            *length += next.length;
            return pair;
        }
    }
    return code < 0x80 && byte_is_alphanumeric((char)code) ? NULL : entity_for(encoder->doctype, code, 0);
}

/* NULL if the whole text is to be refused. */
static const char *encode_character(Encoder *encoder, const char *at)
{
    Character character = charset_read(encoder->charset, slice_between(at, encoder->end));
    uint32_t code = character.code;
    size_t length = character.length;

    if (code == NO_INDEX) {
        if (encoder->flags & ENT_IGNORE)
            return substitute(encoder, at, length, SLICE(""));
        return encoder->flags & ENT_SUBSTITUTE ? substitute_invalid(encoder, at, length) : NULL;
    }
    if (encoder->names_all) {
        if (encoder->charset != CHARSET_UTF8 &&
            (code = charset_to_unicode(encoder->charset, (uint8_t)code)) == NO_INDEX)
            return at + length;
        char buffer[sizeof(Entity)];
        const Entity *entity = find_entity(encoder, code, at, &length);
        if (entity)
            return substitute(encoder, at, length, entity_reference(buffer, entity));
    }
    if (!(encoder->flags & ENT_DISALLOWED))
        return at + length;
    bool is_unicode =
        encoder->names_all || encoder->charset == CHARSET_UTF8 || encoder->charset == CHARSET_LATIN1 || code <= '}';
    return is_unicode && !doctype_allows(encoder->doctype, code) ? substitute_invalid(encoder, at, length)
                                                                 : at + length;
}

/* Passes the ASCII that is not markup. */
ALWAYS_INLINE const char *skip_plain(const char *at, const char *end)
{
    static const ByteSet stops = {{['"'] = 1, ['&'] = 1, ['\''] = 1, ['<'] = 1, ['>'] = 1, [0x80 ... 0xff] = 1}};

    for (; (size_t)(end - at) >= sizeof(Chunk); at += sizeof(Chunk)) {
        Chunk chunk = chunk_load(at);
        size_t first =
            chunk_first((Chunk)((chunk == '"') | ((chunk | 1) == '\'') | ((chunk | 2) == '>')) | (chunk & 0x80));
        if (first < sizeof(Chunk))
            return at + first;
    }
    while (at < end && !byte_set_has(&stops, *at))
        at++;
    return at;
}

ALWAYS_INLINE Value encode(Vm *vm, const Value *args, bool names_all)
{
    const String *string = args[0].string;
    Encoder encoder = encoder_new(vm, args[1].integer, args[2], names_all);
    const char *at = encoder.copied = string->data, *end = encoder.end = at + string->length;
    bool is_html5 = encoder.names_all && encoder.doctype == DOCTYPE_HTML5;
    bool skips_ascii = !is_html5 && !(encoder.flags & ENT_DISALLOWED);

    if (names_all && encoder.charset > CHARSET_UTF8)
        native_diagnose(vm, E_NOTICE,
                        "Only basic entities substitution is supported for multi-byte encodings other than UTF-8; "
                        "functionality is equivalent to htmlspecialchars");
    encoder.keeps_references = args[3].tag == KIND_FALSE;
    while ((at = skips_ascii ? skip_plain(at, end) : at) < end) {
        /* In HTML 5, an angle bracket may be the start of an entity of two characters. */
        bool is_markup = is_markup_character((uint8_t)*at) && !(is_html5 && (*at == '<' || *at == '>'));
        at = is_markup ? encode_markup(&encoder, at) : encode_character(&encoder, at);
        if (!at) {
            builder_discard(&encoder.out);
            return value_string(string_empty());
        }
    }
    if (!encoder.out.string)
        return value_dup(args[0]);
    substitute(&encoder, end, 0, SLICE(""));
    return value_string(builder_finish(&encoder.out));
}

NATIVE(htmlspecialchars)
{
    return encode(vm, args, false);
}

NATIVE(htmlentities)
{
    return encode(vm, args, true);
}

static void add_row(Vm *vm, Array *table, Slice text, Slice reference)
{
    String *key = string_new(vm->cx, text);
    array_set_take(vm->cx, table, key_name(key), value_text(vm->cx, reference));
    string_release(vm->cx, key);
}

static void add_rows_of_byte(Vm *vm, Array *table, const Encoder *encoder, char byte)
{
    char buffer[sizeof(Entity)];

    if (is_markup_character((uint8_t)byte) && !flags_exempt_quote(encoder->flags, (uint8_t)byte))
        add_row(vm, table, (Slice){&byte, 1}, markup_reference(encoder, byte));
    if (!encoder->names_all)
        return;
    bool is_utf8 = encoder->charset == CHARSET_UTF8;
    uint32_t code = is_utf8 ? (uint8_t)byte : charset_to_unicode(encoder->charset, (uint8_t)byte);
    const Entity *entity;
    for (size_t position = 0; (entity = entity_at(encoder->doctype, position)) && entity->code <= code; position++) {
        if (entity->code != code || (is_markup_character(code) && !entity->second))
            continue;
        char text[8] = {byte};
        int extra = 0;
        if (entity->second && is_utf8) {
            extra = (int)(write_code_points(text + 1, entity->second, 0) - text) - 1;
        } else if (entity->second) {
            int second = charset_from_unicode(encoder->charset, entity->second);
            if (second < 0)
                continue;
            text[++extra] = (char)second;
        }
        add_row(vm, table, (Slice){text, 1 + (size_t)extra}, entity_reference(buffer, entity));
    }
}

NATIVE(get_html_translation_table)
{
    Encoder encoder = encoder_new(vm, args[1].integer, args[2], args[0].integer == 1);
    Array *table = array_new_map(vm->cx, 0);
    const Entity *entity;

    for (int byte = 0; byte < (encoder.charset < CHARSET_UTF8 ? 0x100 : 0x80); byte++)
        add_rows_of_byte(vm, table, &encoder, (char)byte);
    if (!encoder.names_all || encoder.charset != CHARSET_UTF8)
        return value_array(table);
    for (size_t position = 0; (entity = entity_at(encoder.doctype, position)); position++) {
        char text[8], buffer[sizeof(Entity)];
        if (entity->code >= 0x80)
            add_row(vm, table, slice_between(text, write_code_points(text, entity->code, entity->second)),
                    entity_reference(buffer, entity));
    }
    return value_array(table);
}
