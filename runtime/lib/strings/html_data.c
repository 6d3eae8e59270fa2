/* runtime/lib/strings/html_data.c: looks things up in the tables of character sets and entities.
 *
 * Each `by_name` table is sorted by name. Its `by_code` table has the positions of the preferred names, sorted by their
 * code points. `upper_halves` has the code points of the bytes from 128 on, in the order of Charset.
 */
#include <stdlib.h>
#include <unistr.h>

#include "runtime/lib/strings/html.h"
#include "runtime/lib/strings/html_tables.def"
#include "runtime/vm/settings.h"

enum {
    UNDEFINED_CODE = 0xffff,
    LAST_CODE = 0x10ffff
};

static const struct {
    char name[15];
    uint8_t charset;
} charset_names[] = {
    {"UTF-8", CHARSET_UTF8},
    {"ISO-8859-1", CHARSET_LATIN1},
    {"ISO8859-1", CHARSET_LATIN1},
    {"ISO-8859-15", CHARSET_LATIN9},
    {"ISO8859-15", CHARSET_LATIN9},
    {"cp1252", CHARSET_CP1252},
    {"Windows-1252", CHARSET_CP1252},
    {"1252", CHARSET_CP1252},
    {"cp1251", CHARSET_CP1251},
    {"Windows-1251", CHARSET_CP1251},
    {"win-1251", CHARSET_CP1251},
    {"ISO-8859-5", CHARSET_CYRILLIC},
    {"ISO8859-5", CHARSET_CYRILLIC},
    {"cp866", CHARSET_CP866},
    {"866", CHARSET_CP866},
    {"ibm866", CHARSET_CP866},
    {"KOI8-R", CHARSET_KOI8R},
    {"koi8-ru", CHARSET_KOI8R},
    {"koi8r", CHARSET_KOI8R},
    {"MacRoman", CHARSET_MAC_ROMAN},
    {"BIG5", CHARSET_BIG5},
    {"950", CHARSET_BIG5},
    {"BIG5-HKSCS", CHARSET_BIG5_HKSCS},
    {"GB2312", CHARSET_GB2312},
    {"936", CHARSET_GB2312},
    {"Shift_JIS", CHARSET_SHIFT_JIS},
    {"SJIS", CHARSET_SHIFT_JIS},
    {"SJIS-win", CHARSET_SHIFT_JIS},
    {"CP932", CHARSET_SHIFT_JIS},
    {"932", CHARSET_SHIFT_JIS},
    {"EUC-JP", CHARSET_EUC_JP},
    {"EUCJP", CHARSET_EUC_JP},
    {"eucJP-win", CHARSET_EUC_JP},
};

static bool is_named(const String *name)
{
    return name && name->data[0];
}

Charset charset_choose(Vm *vm, Value encoding)
{
    const String *name = value_kind(encoding) == KIND_STRING ? encoding.string : NULL;

    if (!is_named(name) && vm->has_charset_setting) {
        name = setting_peek(vm, "internal_encoding");
        if (!is_named(name))
            name = setting_peek(vm, "default_charset");
    }
    if (!name || !name->data[0] || slice_equal(string_slice(name), SLICE("UTF-8")))
        return CHARSET_UTF8;
    for (size_t i = 0; i < COUNT_OF(charset_names); i++) {
        if (slice_equal_folded(slice_of(name->data), slice_of(charset_names[i].name)))
            return charset_names[i].charset;
    }
    native_diagnose(vm, E_WARNING, "Charset \"%s\" is not supported, assuming UTF-8", name->data);
    return CHARSET_UTF8;
}

static bool within(uint32_t code, uint32_t low, uint32_t high)
{
    return code >= low && code <= high;
}

static Character invalid(uint32_t length)
{
    return (Character){NO_INDEX, length};
}

static bool can_start(Charset charset, uint8_t byte)
{
    switch (charset) {
    case CHARSET_UTF8: return byte < 0x7f || within(byte, 0xc2, 0xf4);
    case CHARSET_BIG5_HKSCS: return byte != 0x80 && byte != 0xff;
    case CHARSET_GB2312: return byte != 0x8e && byte != 0x8f && byte != 0xa0 && byte != 0xff;
    case CHARSET_SHIFT_JIS: return byte != 0x80 && byte != 0xa0 && byte < 0xfd;
    case CHARSET_EUC_JP: return byte != 0xa0 && byte != 0xff;
    default: return true;
    }
}

static uint32_t length_from_lead(Charset charset, uint8_t lead)
{
    switch (charset) {
    case CHARSET_UTF8: return lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    case CHARSET_GB2312: return 1 + (lead >= 0xa1);
    case CHARSET_SHIFT_JIS: return 1 + !within(lead, 0xa1, 0xdf);
    case CHARSET_EUC_JP: return lead == 0x8f ? 3 : 1 + (lead == 0x8e || lead >= 0xa1);
    default: return 1 + within(lead, 0x81, 0xfe);
    }
}

static bool can_continue(Charset charset, uint8_t byte)
{
    switch (charset) {
    case CHARSET_UTF8: return within(byte, 0x80, 0xbf);
    case CHARSET_GB2312:
    case CHARSET_EUC_JP: return within(byte, 0xa1, 0xfe);
    case CHARSET_SHIFT_JIS: return within(byte, 0x40, 0xfc) && byte != 0x7f;
    default: return within(byte, 0x40, 0x7e) || within(byte, 0xa1, 0xfe);
    }
}

/* A broken sequence ends before the first byte that could start a character. */
static Character read_broken(Charset charset, Slice text, uint32_t expected)
{
    uint32_t length = 1;

    while (charset != CHARSET_BIG5_HKSCS && length < MIN(expected, text.length) &&
           !can_start(charset, (uint8_t)text.data[length]))
        length++;
    return invalid(length);
}

ALWAYS_INLINE Character read_sequence(Charset charset, Slice text)
{
    static const uint32_t lowest[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)text.data;

    if (!can_start(charset, bytes[0]))
        return invalid(1);
    uint32_t length = length_from_lead(charset, bytes[0]), code = bytes[0] & 0x7fU >> length;
    if (charset == CHARSET_EUC_JP && bytes[0] == 0x8e && text.length > 1 && within(bytes[1], 0xe0, 0xfe))
        return invalid(1); /* past the last half-width kana */
    for (uint32_t i = 1; i < length; i++) {
        if (i == text.length || !can_continue(charset, bytes[i]))
            return read_broken(charset, text, length);
        code = code << 6 | (bytes[i] & 0x3f);
    }
    if (charset != CHARSET_UTF8)
        return (Character){bytes[0], length};
    return within(code, lowest[length], LAST_CODE) && !within(code, 0xd800, 0xdfff) ? (Character){code, length}
                                                                                    : invalid(length);
}

Character charset_read(Charset charset, Slice text)
{
    if ((uint8_t)text.data[0] < 0x80 || charset < CHARSET_UTF8)
        return (Character){(uint8_t)text.data[0], 1};
    return charset == CHARSET_UTF8 ? read_sequence(CHARSET_UTF8, text) : read_sequence(charset, text);
}

uint32_t charset_to_unicode(Charset charset, uint8_t byte)
{
    uint32_t code = byte < 0x80 ? byte : upper_halves[charset][byte - 0x80];
    return code == UNDEFINED_CODE || (charset == CHARSET_MAC_ROMAN && byte == 0x7f) ? NO_INDEX : code;
}

int charset_from_unicode(Charset charset, uint32_t code)
{
    /* The Japanese sets have a yen sign in place of the backslash. */
    if (charset > CHARSET_UTF8)
        return within(code, ' ', '}') && (code != '\\' || charset < CHARSET_SHIFT_JIS) ? (int)code : -1;
    for (int byte = (int)MIN(code, 0x80); byte <= UINT8_MAX; byte++) {
        if (charset_to_unicode(charset, (uint8_t)byte) == code)
            return byte;
    }
    return -1;
}

bool doctype_allows(Doctype doctype, uint32_t code)
{
    if (code < ' ')
        return code == '\t' || code == '\n' || code == '\r' || (code == '\f' && doctype == DOCTYPE_HTML5);
    if (code > LAST_CODE || within(code, 0xd800, 0xdfff))
        return false;
    if (doctype == DOCTYPE_XML1 || doctype == DOCTYPE_XHTML)
        return !within(code, 0xfffe, 0xffff);
    return !within(code, 0x7f, 0x9f) &&
           (doctype == DOCTYPE_HTML401 || ((code & 0xffff) < 0xfffe && !within(code, 0xfdd0, 0xfdef)));
}

const Entity *entity_at(Doctype doctype, size_t position)
{
    if (doctype == DOCTYPE_HTML5)
        return position < COUNT_OF(html5_by_code) ? &html5_by_name[html5_by_code[position]] : NULL;
    return position < COUNT_OF(html4_by_code) ? &html4_by_name[html4_by_code[position]] : NULL;
}

const Entity *entity_for(Doctype doctype, uint32_t code, uint32_t second)
{
    size_t low = 0, high = doctype == DOCTYPE_HTML5 ? COUNT_OF(html5_by_code) : COUNT_OF(html4_by_code);

    while (low < high) {
        size_t middle = (low + high) / 2;
        const Entity *entity = entity_at(doctype, middle);
        if (entity->code == code && entity->second == second)
            return entity;
        if (entity->code < code || (entity->code == code && entity->second < second))
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

static int compare_name(const void *name, const void *entity)
{
    const char *left = name, *right = ((const Entity *)entity)->name;
    return *left != *right ? *left - *right : strcmp(left, right);
}

static const Entity *entity_named(Slice name, Doctype doctype)
{
    static const Entity markup[] = {
        {"amp", '&', 0}, {"lt", '<', 0}, {"gt", '>', 0}, {"quot", '"', 0}, {"apos", '\'', 0}};
    char padded[sizeof markup[0].name] = {0};

    if (name.length >= sizeof padded)
        return NULL;
    write_slice(padded, name);
    for (size_t i = 0; i < COUNT_OF(markup) - (doctype == DOCTYPE_HTML401); i++) {
        if (memcmp(padded, markup[i].name, sizeof(uint64_t)) == 0)
            return &markup[i];
    }
    if (doctype == DOCTYPE_HTML5)
        return bsearch(padded, html5_by_name, COUNT_OF(html5_by_name), sizeof(Entity), compare_name);
    return doctype == DOCTYPE_XML1
               ? NULL
               : bsearch(padded, html4_by_name, COUNT_OF(html4_by_name), sizeof(Entity), compare_name);
}

Reference reference_read(const char *ampersand, Doctype doctype)
{
    const char *at = ampersand + 1;

    if (*at == '#') {
        bool is_hex = ascii_lower(*++at) == 'x';
        at += is_hex;
        if (is_hex ? byte_hex_value(*at) < 0 : !byte_is_digit(*at))
            return (Reference){0};
        char *end;
        long code = strtol(at, &end, is_hex ? 16 : 10);
        return *end == ';' && code <= LAST_CODE ? (Reference){(size_t)(end + 1 - ampersand), (uint32_t)code, 0, true}
                                                : (Reference){0};
    }
    while (byte_is_alphanumeric(*at))
        at++;
    const Entity *entity = *at == ';' ? entity_named(slice_between(ampersand + 1, at), doctype) : NULL;
    return entity ? (Reference){(size_t)(at + 1 - ampersand), entity->code, entity->second, false} : (Reference){0};
}

char *write_code_points(char *out, uint32_t code, uint32_t second)
{
    enum {
        LONGEST_SEQUENCE = 4
    };

    out += u8_uctomb((uint8_t *)out, code, LONGEST_SEQUENCE);
    return second ? out + u8_uctomb((uint8_t *)out, second, LONGEST_SEQUENCE) : out;
}
