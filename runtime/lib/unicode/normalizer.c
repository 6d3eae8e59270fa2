/* runtime/lib/unicode/normalizer.c: the normalization forms of Unicode. */
#include <stdlib.h>
#include <unicase.h>
#include <unictype.h>
#include <uninorm.h>
#include <unistr.h>

#include "runtime/vm/native.h"

enum {
    FORM_D = 4,
    FORM_KD = 8,
    FORM_C = 16,
    FORM_KC = 32,
    FORM_KC_CF = 48,
    MAX_CHARACTER_SIZE = 4
};

static uninorm_t normalization_of(int64_t form)
{
    switch (form) {
    case FORM_D: return UNINORM_NFD;
    case FORM_KD: return UNINORM_NFKD;
    case FORM_C: return UNINORM_NFC;
    case FORM_KC:
    case FORM_KC_CF: return UNINORM_NFKC;
    default: return NULL;
    }
}

static bool is_ascii(const String *text)
{
    uint8_t bits = 0;

    for (size_t i = 0; i < text->length; i++)
        bits |= (uint8_t)text->data[i];
    return bits < 0x80;
}

/* Folds case and drops the characters that are never shown. The result is from malloc, or NULL. */
static uint8_t *fold(const uint8_t *text, size_t length, size_t *folded_length)
{
    size_t size, kept = 0;
    uint8_t *folded = u8_casefold(text, length, NULL, UNINORM_NFKD, NULL, &size);

    if (!folded)
        return NULL;
    for (size_t at = 0, width; at < size; at += width) {
        ucs4_t character;
        width = (size_t)u8_mbtouc(&character, folded + at, size - at);
        if (uc_is_property_default_ignorable_code_point(character))
            continue;
        memmove(folded + kept, folded + at, width);
        kept += width;
    }

    uint8_t *composed = u8_normalize(UNINORM_NFKC, folded, kept, NULL, folded_length);
    free(folded);
    return composed;
}

NATIVE(normalizer_normalize)
{
    const uint8_t *text = (const uint8_t *)args[0].string->data;
    size_t length = args[0].string->length;
    uninorm_t normalization = normalization_of(args[1].integer);
    bool folds = args[1].integer == FORM_KC_CF;

    if (!normalization)
        return throw_argument_error(vm, "ValueError", 1, "must be a a valid normalization form");
    if (!length || (!folds && is_ascii(args[0].string)))
        return value_dup(args[0]);
    if (u8_check(text, length))
        return VALUE_FALSE;

    uint8_t *normal = folds ? fold(text, length, &length) : u8_normalize(normalization, text, length, NULL, &length);
    Value result = normal ? value_text(vm->cx, (Slice){(const char *)normal, length}) : VALUE_FALSE;
    free(normal);
    return result;
}

NATIVE(normalizer_is_normalized)
{
    Value normal = native_normalizer_normalize(vm, args);
    bool is_same =
        value_kind(normal) == KIND_STRING && slice_equal(string_slice(normal.string), string_slice(args[0].string));

    value_release(vm->cx, normal);
    return value_bool(is_same);
}

NATIVE(normalizer_get_raw_decomposition)
{
    const String *text = args[0].string;
    uninorm_t normalization = normalization_of(args[1].integer);
    ucs4_t character, parts[UC_DECOMPOSITION_MAX_LENGTH];
    uint8_t bytes[UC_DECOMPOSITION_MAX_LENGTH * MAX_CHARACTER_SIZE];
    size_t length = 0;
    int tag;

    if (!normalization || !text->length ||
        u8_mbtoucr(&character, (const uint8_t *)text->data, text->length) != (ssize_t)text->length)
        return VALUE_NULL;
    if (args[1].integer == FORM_KC_CF) {
        Value folded = native_normalizer_normalize(vm, args);
        if (value_kind(folded) == KIND_STRING && !slice_equal(string_slice(folded.string), string_slice(text)))
            return folded;
        value_release(vm->cx, folded);
    }

    int count = uninorm_is_compat_decomposing(normalization) ? uc_decomposition(character, &tag, parts)
                                                             : uc_canonical_decomposition(character, parts);
    for (int i = 0; i < count; i++)
        length += (size_t)u8_uctomb(bytes + length, parts[i], MAX_CHARACTER_SIZE);
    return count < 0 ? VALUE_NULL : value_text(vm->cx, (Slice){(const char *)bytes, length});
}
