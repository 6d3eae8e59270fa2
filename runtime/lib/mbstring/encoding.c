/* The table of encodings, and their names. */
#include "runtime/lib/mbstring/encoding.h"

const Encoding encodings[] = {
    {"UTF-8", FORM_UTF8, .aliases = "utf8 "},
    {"ASCII", FORM_ASCII,
     .aliases = "ANSI_X3.4-1968 iso-ir-6 ANSI_X3.4-1986 ISO_646.irv:1991 US-ASCII ISO646-US us IBM367 IBM-367 cp367 "
                "csASCII "},
    {"8bit", FORM_LATIN1, .aliases = "binary "},
    {"ISO-8859-1", FORM_LATIN1, .aliases = "ISO8859-1 latin1 "},
    {"7bit", .form = FORM_ASCII},
    {"UCS-4", FORM_UCS4, ORDER_MARKED, "ISO-10646-UCS-4 UCS4 "},
    {"UCS-4BE", FORM_UCS4, ORDER_BIG, "byte4be "},
    {"UCS-4LE", FORM_UCS4, ORDER_LITTLE, "byte4le "},
    {"UCS-2", FORM_UCS2, ORDER_MARKED, "ISO-10646-UCS-2 UCS2 UNICODE "},
    {"UCS-2BE", FORM_UCS2, ORDER_BIG, "byte2be "},
    {"UCS-2LE", FORM_UCS2, ORDER_LITTLE, "byte2le "},
    {"UTF-32", FORM_UTF32, ORDER_MARKED, "utf32 "},
    {"UTF-32BE", FORM_UTF32, ORDER_BIG, ""},
    {"UTF-32LE", FORM_UTF32, ORDER_LITTLE, ""},
    {"UTF-16", FORM_UTF16, ORDER_MARKED, "utf16 "},
    {"UTF-16BE", FORM_UTF16, ORDER_BIG, ""},
    {"UTF-16LE", FORM_UTF16, ORDER_LITTLE, ""},
    {"UTF-7", FORM_UTF7, .aliases = "utf7 "},
    {"UTF7-IMAP", FORM_UTF7_IMAP, .aliases = "mUTF-7 "},
    {"Windows-1252", FORM_TABLE, .aliases = "cp1252 "},
    {"Windows-1254", FORM_TABLE, .aliases = "CP1254 CP-1254 WINDOWS-1254 "},
    {"ISO-8859-2", FORM_TABLE, .aliases = "ISO8859-2 latin2 "},
    {"ISO-8859-3", FORM_TABLE, .aliases = "ISO8859-3 latin3 "},
    {"ISO-8859-4", FORM_TABLE, .aliases = "ISO8859-4 latin4 "},
    {"ISO-8859-5", FORM_TABLE, .aliases = "ISO8859-5 cyrillic "},
    {"ISO-8859-6", FORM_TABLE, .aliases = "ISO8859-6 arabic "},
    {"ISO-8859-7", FORM_TABLE, .aliases = "ISO8859-7 greek "},
    {"ISO-8859-8", FORM_TABLE, .aliases = "ISO8859-8 hebrew "},
    {"ISO-8859-9", FORM_TABLE, .aliases = "ISO8859-9 latin5 "},
    {"ISO-8859-10", FORM_TABLE, .aliases = "ISO8859-10 latin6 "},
    {"ISO-8859-13", FORM_TABLE, .aliases = "ISO8859-13 "},
    {"ISO-8859-14", FORM_TABLE, .aliases = "ISO8859-14 latin8 "},
    {"ISO-8859-15", FORM_TABLE, .aliases = "ISO8859-15 "},
    {"ISO-8859-16", FORM_TABLE, .aliases = "ISO8859-16 "},
    {"Windows-1251", FORM_TABLE, .aliases = "CP1251 CP-1251 WINDOWS-1251 "},
    {"CP866", FORM_TABLE, .aliases = "CP-866 IBM866 IBM-866 "},
    {"KOI8-R", FORM_TABLE, .aliases = "KOI8R "},
    {"KOI8-U", FORM_TABLE, .aliases = "KOI8U "},
    {"CP850", FORM_TABLE, .aliases = "CP-850 IBM850 IBM-850 "},
};

static bool has_alias(const Encoding *encoding, Slice name)
{
    for (const char *at = encoding->aliases, *end; (end = strchr(at, ' ')); at = end + 1) {
        if (slice_equal_folded(name, slice_between(at, end)))
            return true;
    }
    return false;
}

const Encoding *encoding_named(Slice name)
{
    if (!name.length || !name.data[name.length - 1])
        return NULL;
    for (const Encoding *encoding = encodings; encoding < encodings + ENCODING_COUNT; encoding++) {
        if (name.length < sizeof encoding->name && !encoding->name[name.length] &&
            slice_equal_folded(name, (Slice){encoding->name, name.length}))
            return encoding;
    }
    for (const Encoding *encoding = encodings; encoding < encodings + ENCODING_COUNT; encoding++) {
        if (has_alias(encoding, name))
            return encoding;
    }
    return NULL;
}

const char *encoding_mime_name(const Encoding *encoding)
{
    if (encoding == ENCODING_ASCII)
        return "US-ASCII";
    return encoding->form == FORM_UTF7_IMAP ? NULL : encoding->name;
}

NATIVE(mb_list_encodings)
{
    Array *names = array_new(vm->cx, ENCODING_COUNT);

    for (size_t i = 0; i < ENCODING_COUNT; i++)
        array_append_take(vm->cx, names, value_text(vm->cx, slice_of(encodings[i].name)));
    return value_array(names);
}
