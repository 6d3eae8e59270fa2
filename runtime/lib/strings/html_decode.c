/* runtime/lib/strings/html_decode.c: references back to characters; and between Latin-1 and UTF-8. */
#include "runtime/lib/strings/html.h"

/* Writes what a reference stands for and returns the end, or NULL if it stays as it is. */
static char *write_meaning(char *out, Reference reference, int64_t flags, Charset charset, bool decodes_all)
{
    Doctype doctype = (Doctype)(flags & ENT_DOCTYPE_BITS);
    uint32_t code = reference.code;

    if (!reference.length || flags_exempt_quote(flags, code) || (!decodes_all && !is_markup_character(code)))
        return NULL;
    if (reference.is_numeric && (!doctype_allows(doctype, code) || (doctype == DOCTYPE_HTML5 && code == '\r')))
        return NULL;
    if (charset == CHARSET_UTF8)
        return write_code_points(out, code, reference.second);
    int byte = reference.second ? -1 : charset_from_unicode(charset, code);
    *out = (char)byte;
    return byte < 0 ? NULL : out + 1;
}

static Value decode(Vm *vm, const Value *args, bool decodes_all)
{
    const String *string = args[0].string;
    const char *copied = string->data, *end = copied + string->length, *at = memchr(copied, '&', string->length);
    int64_t flags = args[1].integer;

    if (!at)
        return value_dup(args[0]);
    Charset charset = decodes_all ? charset_choose(vm, args[2]) : CHARSET_LATIN1;
    Doctype names = (Doctype)(flags & ENT_DOCTYPE_BITS);
    if (!decodes_all && names != DOCTYPE_HTML401)
        names = DOCTYPE_XML1;
    /* The worst case is "&nGt;", which becomes six bytes. */
    String *result = string_alloc(vm->cx, string->length + (names == DOCTYPE_HTML5 ? string->length / 5 : 0));
    char *out = result->data;
    for (; at; at = memchr(at + 1, '&', (size_t)(end - at - 1))) {
        out = write_slice(out, slice_between(copied, at));
        copied = at;
        Reference reference = reference_read(at, names);
        char *written = write_meaning(out, reference, flags, charset, decodes_all);
        if (written) {
            out = written;
            copied += reference.length;
        }
    }
    return value_written_take(vm, result, write_slice(out, slice_between(copied, end)));
}

NATIVE(htmlspecialchars_decode)
{
    return decode(vm, args, false);
}

NATIVE(html_entity_decode)
{
    return decode(vm, args, true);
}

NATIVE(utf8_encode)
{
    Slice text = string_slice(args[0].string);
    String *result = string_alloc(vm->cx, 2 * text.length);
    char *out = result->data;

    for (size_t i = 0; i < text.length; i++) {
        if ((uint8_t)text.data[i] < 0x80)
            *out++ = text.data[i];
        else
            out = write_code_points(out, (uint8_t)text.data[i], 0);
    }
    return value_written_take(vm, result, out);
}

NATIVE(utf8_decode)
{
    Slice text = string_slice(args[0].string);
    String *result = string_alloc(vm->cx, text.length);
    char *out = result->data;

    while (text.length) {
        Character character = charset_read(CHARSET_UTF8, text);
        *out++ = (char)(character.code <= UINT8_MAX ? character.code : '?');
        text = slice_from(text, character.length);
    }
    return value_written_take(vm, result, out);
}
