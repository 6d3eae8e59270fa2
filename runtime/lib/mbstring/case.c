/* Case mapping, a character at a time, from libunistring's tables. */
#include "runtime/lib/mbstring/case.h"

#include <unicase.h>
#include <unictype.h>

#include "runtime/lib/mbstring/options.h"

enum {
    SHARP_S = 0xdf,
    DOTTED_CAPITAL_I = 0x130,
    DOTLESS_SMALL_I = 0x131,
    CAPITAL_SIGMA = 0x3a3,
    FINAL_SIGMA = 0x3c2,
    LONGEST_MAPPING = 4,
    LONGEST_LOOK_BACK = 64
};

/* Whether some full mapping of the character may differ from the simple one. The rest skip the slow look-up. */
static bool may_expand(uint32_t character)
{
    return character == SHARP_S || character == DOTTED_CAPITAL_I || character == 0x149 || character == 0x1f0 ||
           character == 0x390 || character == 0x3b0 || character == 0x587 || character - 0x1e96 <= 8 ||
           character - 0x1f50 < 0xb0 || character - 0xfb00 < 0x18;
}

static uint32_t fold_simply(uint32_t character)
{
    if (character == DOTTED_CAPITAL_I || character == DOTLESS_SMALL_I)
        return character;

    /* Cherokee alone folds to its capitals. */
    uint32_t upper = uc_toupper(character);
    return upper - 0x13a0 < 0x60 ? upper : uc_tolower(upper);
}

static uint32_t map_simply(uint32_t character, CaseMode mode)
{
    switch (mode) {
    case CASE_UPPER: return uc_toupper(character);
    case CASE_LOWER: return uc_tolower(character);
    case CASE_TITLE: return uc_totitle(character);
    default: return fold_simply(character);
    }
}

static void append_expansion(StringBuilder *out, uint32_t character, CaseMode mode)
{
    uint32_t mapped[LONGEST_MAPPING];
    size_t count = COUNT_OF(mapped);
    __auto_type map = mode == CASE_UPPER   ? u32_toupper
                      : mode == CASE_LOWER ? u32_tolower
                      : mode == CASE_TITLE ? u32_totitle
                                           : u32_casefold;

    if (map(&character, 1, NULL, NULL, mapped, &count) != mapped)
        return;
    for (size_t i = 0; i < count; i++)
        utf8_append(out, mapped[i]);
}

/* The mapping of the letters I that Turkish has and others lack, or zero. */
static uint32_t map_turkish(uint32_t character, CaseMode mode)
{
    if (mode == CASE_UPPER || mode == CASE_TITLE)
        return character == 'i' ? DOTTED_CAPITAL_I : 0;
    return character == 'I' ? DOTLESS_SMALL_I : character == DOTTED_CAPITAL_I ? 'i' : 0;
}

static bool cased_letter_follows(const char *at, const char *end)
{
    while (at < end) {
        uint32_t character = decoded_read(&at);
        if (!uc_is_property_case_ignorable(character))
            return uc_is_property_cased(character);
    }
    return false;
}

/* PHP looks back only so far. */
static bool cased_letter_precedes(const char *start, const char *at)
{
    for (int count = 0; at > start && count < LONGEST_LOOK_BACK; count++) {
        const char *next = at = decoded_previous(at);
        uint32_t character = decoded_read(&next);
        if (!uc_is_property_case_ignorable(character))
            return uc_is_property_cased(character);
    }
    return false;
}

/* Returns the end of the run of ASCII at `at`. */
static const char *append_ascii_run(StringBuilder *out, const char *at, const char *end, CaseMode mode)
{
    size_t length = text_ascii_span(slice_between(at, end));
    char *bytes = builder_extend(out, length), first = mode == CASE_UPPER ? 'a' : 'A';

    for (size_t i = 0; i < length; i++)
        bytes[i] = (char)(at[i] ^ ((uint8_t)(at[i] - first) < 26) << 5);
    return at + length;
}

static String *change_each_case(Vm *vm, Slice text, CaseMode wanted, bool is_simple, bool is_turkish)
{
    StringBuilder out = {.cx = vm->cx};
    bool is_in_word = false;

    builder_reserve(&out, text.length);
    for (const char *at = text.data, *end = at + text.length; at < end;) {
        const char *start = at;
        uint32_t character = decoded_read(&at);
        CaseMode mode = is_in_word ? CASE_LOWER : wanted;

        if (is_turkish && map_turkish(character, mode))
            utf8_append(&out, map_turkish(character, mode));
        else if (character < 0x80 && wanted != CASE_TITLE && !is_turkish)
            at = append_ascii_run(&out, start, end, mode);
        else if (character < 0x80)
            builder_append_byte(&out,
                                mode == CASE_LOWER || mode == CASE_FOLD ? ascii_lower(*start) : ascii_upper(*start));
        else if (!is_simple && may_expand(character))
            append_expansion(&out, character, mode);
        else if (!is_simple && character == CAPITAL_SIGMA && mode == CASE_LOWER &&
                 cased_letter_precedes(text.data, start) && !cased_letter_follows(at, end))
            utf8_append(&out, FINAL_SIGMA);
        else
            decoded_append(&out, map_simply(character, mode));
        if (wanted == CASE_TITLE && character != BAD_CHARACTER && !uc_is_property_case_ignorable(character))
            is_in_word = uc_is_property_cased(character);
    }
    return builder_finish(&out);
}

String *decoded_change_case(Vm *vm, const Encoding *encoding, const String *decoded, unsigned mode)
{
    CaseMode wanted = mode % CASE_SIMPLE;
    bool is_turkish = encoding->form == FORM_TABLE && strcmp(encoding->name, "ISO-8859-9") == 0;

    if (wanted != CASE_TITLE && !is_turkish && text_ascii_span(string_slice(decoded)) == decoded->length)
        return wanted == CASE_UPPER ? string_upper(vm->cx, decoded) : string_lower(vm->cx, decoded);
    return change_each_case(vm, string_slice(decoded), wanted, mode >= CASE_SIMPLE, is_turkish);
}

static Value convert_case(Vm *vm, String *text, const Encoding *encoding, unsigned mode)
{
    if (!encoding)
        return VALUE_NULL;

    String *decoded = encoding_decode(vm, encoding, text);
    String *changed = decoded_change_case(vm, encoding, decoded, mode);
    string_release(vm->cx, decoded);
    return encoded_value_take(vm, encoding, changed);
}

NATIVE(mb_convert_case)
{
    const Encoding *encoding = encoding_argument(vm, args, 2);

    if (encoding && (uint64_t)args[1].integer > CASE_SIMPLE + CASE_FOLD)
        return throw_argument_error(vm, "ValueError", 1, "must be one of the MB_CASE_* constants");
    return convert_case(vm, args[0].string, encoding, (unsigned)args[1].integer);
}

NATIVE(mb_strtoupper)
{
    return convert_case(vm, args[0].string, encoding_argument(vm, args, 1), CASE_UPPER);
}

NATIVE(mb_strtolower)
{
    return convert_case(vm, args[0].string, encoding_argument(vm, args, 1), CASE_LOWER);
}

static Value convert_first(Vm *vm, const Value *args, CaseMode mode)
{
    const Encoding *encoding = encoding_argument(vm, args, 1);

    if (!encoding)
        return VALUE_NULL;

    String *text = encoding_decode(vm, encoding, args[0].string);
    String *first = string_substring(vm->cx, text, 0, utf8_span(string_slice(text), 1));
    String *changed = decoded_change_case(vm, encoding, first, mode);
    bool is_same = string_equal(first, changed);

    if (!is_same)
        changed = string_append_take(vm->cx, changed, slice_from(string_slice(text), first->length));
    string_release(vm->cx, text);
    string_release(vm->cx, first);
    if (!is_same)
        return encoded_value_take(vm, encoding, changed);
    string_release(vm->cx, changed);
    return value_dup(args[0]);
}

NATIVE(mb_ucfirst)
{
    return convert_first(vm, args, CASE_TITLE);
}

NATIVE(mb_lcfirst)
{
    return convert_first(vm, args, CASE_LOWER);
}
