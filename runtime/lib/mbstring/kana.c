/* mb_convert_kana: between the half-width and full-width forms of Japanese text. Unicode's decompositions pair them. */
#include <uninorm.h>

#include "runtime/lib/mbstring/options.h"

enum {
    FULL_WIDTH_SHIFT = 0xfee0, /* from ASCII */
    KATAKANA_SHIFT = 0x60,     /* from hiragana */
    WIDE_SPACE = 0x3000,
    FIRST_HALF_KANA = 0xff61,
    HALF_VOICED_MARK = 0xff9e, /* and the semi-voiced one follows, as in the next two */
    COMBINING_VOICED_MARK = 0x3099,
    VOICED_MARK = 0x309b,
    HALF_KANA_COUNT = 63
};

static bool within(uint32_t character, uint32_t first, uint32_t last)
{
    return character >= first && character <= last;
}

/* Whether the mode asks for this ASCII character to change. `flags` are those for all, letters and digits. */
static bool selects_ascii(const ByteSet *mode, uint32_t character, const char flags[3])
{
    char byte = (char)character;

    if (!within(character, '!', '}'))
        return false;
    return (byte_set_has(mode, flags[0]) && !strchr("\"'\\", byte)) ||
           (byte_set_has(mode, flags[1]) && byte_is_letter(byte)) ||
           (byte_set_has(mode, flags[2]) && byte_is_digit(byte));
}

static uint32_t widen_kana(uint32_t half)
{
    uint32_t parts[UC_DECOMPOSITION_MAX_LENGTH];
    int tag;

    if (half >= HALF_VOICED_MARK)
        return half - HALF_VOICED_MARK + VOICED_MARK;
    uc_decomposition(half, &tag, parts);
    return parts[0];
}

/* Joins a following voiced mark to it, where the mode says so. */
static uint32_t read_half_kana(const ByteSet *mode, uint32_t half, const char **at)
{
    const char *next = *at;
    uint32_t wide = widen_kana(half), mark = decoded_read(&next) - HALF_VOICED_MARK;
    uint32_t joined = byte_set_has(mode, 'V') && mark < 2 ? uc_composition(wide, COMBINING_VOICED_MARK + mark) : 0;
    bool makes_hiragana = !byte_set_has(mode, 'K');

    if (joined && joined <= (makes_hiragana ? 0x30f3U : 0x30f4U)) {
        wide = joined;
        *at = next;
    }
    return makes_hiragana && within(wide, 0x30a1, 0x30f3) ? wide - KATAKANA_SHIFT : wide;
}

/* False if it has no half-width form. */
static bool append_half_kana(StringBuilder *out, uint32_t wide)
{
    uint32_t parts[UC_DECOMPOSITION_MAX_LENGTH] = {wide};
    bool is_voiced = uc_canonical_decomposition(wide, parts) == 2;

    /* The small wa, wi and we have none of their own, and borrow those of wa, i and e. */
    wide = wide == 0x30ee ? 0x30ef : wide == 0x30f0 ? 0x30a4 : wide == 0x30f1 ? 0x30a8 : parts[0];
    for (uint32_t half = FIRST_HALF_KANA; half < FIRST_HALF_KANA + HALF_KANA_COUNT; half++) {
        if (widen_kana(half) != wide)
            continue;
        utf8_append(out, half);
        if (is_voiced)
            utf8_append(out, HALF_VOICED_MARK + parts[1] - COMBINING_VOICED_MARK);
        return true;
    }
    return false;
}

static bool narrow_kana(StringBuilder *out, const ByteSet *mode, uint32_t character)
{
    if (within(character, 0x30a1, 0x30f4))
        return byte_set_has(mode, 'k') && append_half_kana(out, character);
    if (within(character, 0x3041, 0x3093))
        return byte_set_has(mode, 'h') && append_half_kana(out, character + KATAKANA_SHIFT);
    return (byte_set_has(mode, 'k') || byte_set_has(mode, 'h')) &&
           (within(character, 0x3001, 0x300d) || within(character, VOICED_MARK, VOICED_MARK + 1) ||
            within(character, 0x30fb, 0x30fc)) &&
           append_half_kana(out, character);
}

static uint32_t convert_symbol(const ByteSet *mode, uint32_t character)
{
    /* The first of each narrow form is the one that it widens to. */
    static const uint16_t pairs[][2] = {{'\\', 0xffe5}, {'\\', 0xff3c}, {'~', 0xffe3}, {'~', 0x203e},
                                        {'\'', 0x2019}, {'\'', 0x2018}, {'"', 0x201d}, {'"', 0x201c}};

    if (byte_set_has(mode, 'M') && (character == 0xa5 || character == 0x203e))
        return character == 0xa5 ? 0xffe5 : 0xffe3;
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        if (character == pairs[i][0] ? byte_set_has(mode, 'M') : character == pairs[i][1] && byte_set_has(mode, 'm'))
            return pairs[i][character == pairs[i][0]];
    }
    return character;
}

static uint32_t convert_alone(const ByteSet *mode, uint32_t character)
{
    uint32_t hiragana = character - KATAKANA_SHIFT;

    if (selects_ascii(mode, character, "ARN"))
        return character + FULL_WIDTH_SHIFT;
    if (selects_ascii(mode, character - FULL_WIDTH_SHIFT, "arn"))
        return character - FULL_WIDTH_SHIFT;
    if (character == ' ' ? byte_set_has(mode, 'S') : character == WIDE_SPACE && byte_set_has(mode, 's'))
        return character == ' ' ? WIDE_SPACE : ' ';
    if (character == 0x2212 && byte_set_has(mode, 'a'))
        return '-';
    if (byte_set_has(mode, 'C') && (within(character, 0x3041, 0x3093) || within(character, 0x309d, 0x309e)))
        return character + KATAKANA_SHIFT;
    if (byte_set_has(mode, 'c') && (within(hiragana, 0x3041, 0x3093) || within(hiragana, 0x309d, 0x309e)))
        return hiragana;
    return convert_symbol(mode, character);
}

static bool check_mode(Vm *vm, const ByteSet *mode, Slice letters)
{
    static const char conflicts[][3] = {"Aa", "Ar", "An", "Ra", "Na", "Rr", "Nn", "Ss", "Kk",
                                        "Hh", "Mm", "Cc", "HK", "hC", "hc", "kC", "kc"};
    size_t known = text_span(letters, SLICE("AaRrNnSsKkHhMmCcV"), true);

    if (known < letters.length)
        throw_argument_error(vm, "ValueError", 1, "contains invalid flag: '%c'", letters.data[known]);
    for (size_t i = 0; i < COUNT_OF(conflicts) && !vm_threw(vm); i++) {
        if (byte_set_has(mode, conflicts[i][0]) && byte_set_has(mode, conflicts[i][1]))
            throw_argument_error(vm, "ValueError", 1, "must not combine '%c' and '%c' flags", conflicts[i][0],
                                 conflicts[i][1]);
    }
    return !vm_threw(vm);
}

NATIVE(mb_convert_kana)
{
    ByteSet mode;

    byte_set_init(&mode, string_slice(args[1].string));

    const Encoding *encoding =
        check_mode(vm, &mode, string_slice(args[1].string)) ? encoding_argument(vm, args, 2) : NULL;
    if (!encoding)
        return VALUE_NULL;

    String *text = encoding_decode(vm, encoding, args[0].string);
    StringBuilder out = {.cx = vm->cx};
    for (const char *at = text->data, *end = at + text->length; at < end;) {
        uint32_t character = decoded_read(&at);
        if (character - FIRST_HALF_KANA < HALF_KANA_COUNT && (byte_set_has(&mode, 'K') || byte_set_has(&mode, 'H')))
            utf8_append(&out, read_half_kana(&mode, character, &at));
        else if (!narrow_kana(&out, &mode, character))
            decoded_append(&out, convert_alone(&mode, character));
    }
    string_release(vm->cx, text);
    return encoded_value_take(vm, encoding, builder_finish(&out));
}
