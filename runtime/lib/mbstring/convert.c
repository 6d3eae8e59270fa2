/* Converting, checking and detecting encodings. */
#include <math.h>
#include <unictype.h>

#include "runtime/lib/mbstring/options.h"
#include "runtime/vm/property.h"
#include "runtime/vm/settings.h"

/* Detection gives each character a penalty for how unlikely it is, and picks the encoding with the least. */
enum {
    PENALTY_COMMON = 1,
    PENALTY_PUNCTUATION = 6,
    PENALTY_RARE = 30,
    PENALTY_ASTRAL = 40,
    PENALTY_MALFORMED = 1000
};

static bool is_common(uint32_t character)
{
    if (character < 0x80)
        return character >= ' ' ? character < 0x7f : character == '\t' || character == '\n' || character == '\r';
    if (character < 0x180)
        return character >= 0xa1 && character != 0xad;
    if (character - 0x370 < 0x90 || character - 0x400 < 0x60 || character - 0x5d0 < 0x90)
        return uc_is_alpha(character);
    return character - 0x2010 < 0x28 || character == 0x20ac || character - 0x3000 < 0x100 ||
           character - 0x4e00 < 0x5200 || character - 0xac00 < 0x2ba4 || character - 0xff01 < 0x5e;
}

static uint64_t penalty_of(const String *decoded)
{
    uint64_t penalty = 0;

    for (const char *at = decoded->data, *end = at + decoded->length; at < end;) {
        uint32_t character = decoded_read(&at);
        if (character > UINT16_MAX)
            penalty += character == BAD_CHARACTER ? PENALTY_MALFORMED : PENALTY_ASTRAL;
        else if (character >= '!' && character <= '/')
            penalty += PENALTY_PUNCTUATION;
        else
            penalty += is_common(character) ? PENALTY_COMMON : PENALTY_RARE;
    }
    return penalty;
}

static bool is_valid_text(Vm *vm, const Encoding *encoding, String *text)
{
    if (encoding == ENCODING_UTF8)
        return string_is_utf8(text);

    String *decoded = encoding_decode(vm, encoding, text);
    bool is_valid = decoded_is_valid(decoded);
    string_release(vm->cx, decoded);
    return is_valid;
}

/* The penalty of a string, or of all those in an array. Infinite if a strict search finds one malformed. */
static double total_penalty(Vm *vm, const Encoding *encoding, Value texts, bool is_strict)
{
    double total = 0;

    if (value_kind(texts) == KIND_ARRAY) {
        ARRAY_EACH (at, texts.array)
            total += total_penalty(vm, encoding, texts.array->values[at], is_strict);
        return total;
    }
    String *decoded = encoding_decode(vm, encoding, texts.string);
    total = is_strict && !decoded_is_valid(decoded) ? INFINITY : (double)penalty_of(decoded);
    string_release(vm->cx, decoded);
    return total;
}

/* NULL if a strict search finds the texts malformed in all. Later candidates are handicapped by up to 30%. */
static const Encoding *detect(Vm *vm, const EncodingList *list, Value texts, bool is_strict)
{
    const Encoding *best = NULL;
    double least = INFINITY;

    /* In the default order, valid UTF-8 needs no scores. */
    bool is_usual = list->count == 2 && list->items[0] == ENCODING_ASCII && list->items[1] == ENCODING_UTF8;
    if (is_usual && value_kind(texts) == KIND_STRING && string_is_utf8(texts.string))
        return list->items[text_ascii_span(string_slice(texts.string)) < texts.string->length];
    if (list->count == 1 && value_kind(texts) == KIND_STRING)
        return !is_strict || is_valid_text(vm, list->items[0], texts.string) ? list->items[0] : NULL;
    for (size_t i = 0; i < list->count; i++) {
        double penalty =
            total_penalty(vm, list->items[i], texts, is_strict) * (1 + 0.3 * (double)i / (double)list->count);
        if (penalty < least) {
            best = list->items[i];
            least = penalty;
        }
    }
    return best;
}

static bool detects_strictly(Vm *vm)
{
    return setting_bool(vm, "mbstring.strict_detection");
}

NATIVE(mb_detect_encoding)
{
    EncodingList list;

    if (!encoding_list_argument(vm, args, 1, &list))
        return VALUE_NULL;

    /* The encodings that are only bytes, and no text, are never detected. */
    size_t count = 0;
    for (size_t i = 0; i < list.count; i++) {
        if (!byte_is_digit(list.items[i]->name[0]))
            list.items[count++] = list.items[i];
    }
    list.count = count;

    bool is_strict = native_argc(args) > 2 ? args[2].tag == KIND_TRUE : detects_strictly(vm);
    const Encoding *found = detect(vm, &list, args[0], is_strict);
    return found ? value_text(vm->cx, slice_of(found->name)) : VALUE_FALSE;
}

static Value convert_text(Vm *vm, String *text, const Encoding *to, const Encoding *from)
{
    return value_string(encoding_encode_take(vm, to, encoding_decode(vm, from, text), current_substitution(vm)));
}

static Value convert_detected(Vm *vm, String *text, const Encoding *to, const EncodingList *from)
{
    const Encoding *source =
        from->count == 1 ? from->items[0] : detect(vm, from, value_string(text), detects_strictly(vm));
    return source ? convert_text(vm, text, to, source)
                  : native_diagnose(vm, E_WARNING, "Unable to detect character encoding");
}

/* Marks an array or object as being walked. False if it already is, or if the C stack has run out. */
static bool enter_container(Vm *vm, Header *header)
{
    if (header->flags & HEADER_VISITING || !context_has_stack(vm->cx))
        return false;
    if (!(header->flags & HEADER_STATIC))
        header->flags |= HEADER_VISITING;
    return true;
}

static void leave_container(Header *header)
{
    if (header->flags & HEADER_VISITING)
        header->flags &= (uint8_t)~HEADER_VISITING;
}

static Value convert_array(Vm *vm, Array *array, const Encoding *to, const EncodingList *from);

/* KIND_UNINIT for an element that is left out. */
static Value convert_element(Vm *vm, Value element, const Encoding *to, const EncodingList *from)
{
    if (value_kind(element) == KIND_ARRAY)
        return convert_array(vm, element.array, to, from);
    if (value_is(element, MAY_BE_OBJECT | MAY_BE_RESOURCE)) {
        native_diagnose(vm, E_WARNING, "Object is not supported");
        return VALUE_UNINIT;
    }
    if (value_kind(element) != KIND_STRING)
        return element;

    Value text = convert_detected(vm, element.string, to, from);
    return text.tag == KIND_FALSE ? VALUE_UNINIT : text;
}

static Value convert_array(Vm *vm, Array *array, const Encoding *to, const EncodingList *from)
{
    if (!enter_container(vm, &array->header)) {
        if (!vm_threw(vm))
            native_diagnose(vm, E_WARNING, "Cannot convert recursively referenced values");
        return value_array(array_empty());
    }
    Array *converted = array_new(vm->cx, array->count);
    ARRAY_EACH (at, array) {
        Value key = convert_element(vm, key_value(array_key_at(array, at)), to, from);
        Value element = value_dup(value_deref(array->values[at]));
        Value value = key.tag == KIND_UNINIT ? key : convert_element(vm, element, to, from);

        if (value.tag != KIND_UNINIT)
            array_set_take(vm->cx, converted, key.tag == KIND_INT ? key_index(key.integer) : key_text(key.string),
                           value);
        value_release(vm->cx, key);
        value_release(vm->cx, element);
    }
    leave_container(&array->header);
    return value_array(converted);
}

NATIVE(mb_convert_encoding)
{
    const Encoding *to = encoding_argument(vm, args, 1);
    EncodingList from = {.count = 1};

    if (args[2].tag == KIND_NULL)
        from.items[0] = internal_encoding(vm);
    if (!to || (args[2].tag != KIND_NULL && !encoding_list_argument(vm, args, 2, &from)))
        return VALUE_NULL;
    return value_kind(args[0]) == KIND_ARRAY ? convert_array(vm, args[0].array, to, &from)
                                             : convert_detected(vm, args[0].string, to, &from);
}

/* Gathers the strings in a variable, its elements and its properties. False at a loop. */
static bool gather_texts(Vm *vm, Value value, Array *texts)
{
    value = value_deref(value);
    if (value_kind(value) == KIND_STRING)
        array_append_take(vm->cx, texts, value_dup(value));
    if (!value_is(value, MAY_BE_ARRAY | MAY_BE_OBJECT))
        return true;
    if (!enter_container(vm, value.header))
        return false;

    Array *items = value.tag == TAG_OBJECT ? object_stored_properties(vm, value.object) : array_dup(value.array);
    bool is_finite = true;
    ARRAY_EACH (at, items)
        is_finite = is_finite && gather_texts(vm, items->values[at], texts);
    array_release(vm->cx, items);
    leave_container(value.header);
    return is_finite;
}

/* For a value that gather_texts has found finite. References within it are replaced, not written through. */
static void convert_in_place(Vm *vm, Value *place, const Encoding *to, const Encoding *from)
{
    Value value = value_deref(*place);
    Array *items = NULL;

    if (value_kind(value) == KIND_STRING) {
        value_replace_take(vm->cx, place, convert_text(vm, value.string, to, from));
    } else if (value_kind(value) == KIND_ARRAY) {
        items = place_writable_array(vm->cx, place_deref(place));
    } else if (value.tag == TAG_OBJECT) {
        items = value.object->dynamic;
        for (uint32_t i = 0; i < value.object->class->slot_count; i++)
            convert_in_place(vm, &value.object->slots[i], to, from);
    }
    for (uint32_t at = 0; items && at < items->used; at++)
        convert_in_place(vm, &items->values[at], to, from);
}

NATIVE(mb_convert_variables)
{
    const Encoding *to = encoding_argument(vm, args, 0), *from = NULL;
    EncodingList list;
    bool is_finite = true;

    if (!to || !encoding_list_argument(vm, args, 1, &list))
        return VALUE_NULL;

    Array *texts = array_new(vm->cx, 0);
    for (uint32_t i = 2; i < native_argc(args); i++)
        is_finite = is_finite && gather_texts(vm, args[i], texts);
    if (is_finite)
        from = list.count == 1 ? list.items[0] : detect(vm, &list, value_array(texts), detects_strictly(vm));
    array_release(vm->cx, texts);
    if (!from)
        return vm_threw(vm)
                   ? VALUE_NULL
                   : native_diagnose(vm, E_WARNING,
                                     is_finite ? "Unable to detect encoding" : "Cannot handle recursive references");
    for (uint32_t i = 2; i < native_argc(args); i++)
        convert_in_place(vm, place_deref(&args[i]), to, from);
    return value_text(vm->cx, slice_of(from->name));
}

NATIVE(mb_scrub)
{
    const Encoding *encoding = encoding_argument(vm, args, 1);
    return encoding ? convert_text(vm, args[0].string, encoding, encoding) : VALUE_NULL;
}

static bool is_valid_value(Vm *vm, const Encoding *encoding, Value value)
{
    if (value_kind(value) == KIND_STRING)
        return is_valid_text(vm, encoding, value.string);
    if (value_kind(value) != KIND_ARRAY)
        return !value_is(value, MAY_BE_OBJECT | MAY_BE_RESOURCE);
    if (!enter_container(vm, value.header)) {
        if (!vm_threw(vm))
            native_diagnose(vm, E_WARNING, "Cannot not check circular references");
        return false;
    }
    bool is_valid = true;
    ARRAY_EACH (at, value.array) {
        is_valid = is_valid_value(vm, encoding, key_value(array_key_at(value.array, at))) &&
                   is_valid_value(vm, encoding, value_deref(value.array->values[at]));
        if (!is_valid)
            break;
    }
    leave_container(value.header);
    return is_valid;
}

NATIVE(mb_check_encoding)
{
    const Encoding *encoding = encoding_argument(vm, args, 1);

    if (!encoding)
        return VALUE_NULL;
    if (args[0].tag != KIND_NULL)
        return value_bool(is_valid_value(vm, encoding, args[0]));
    native_diagnose(vm, E_DEPRECATED, "Calling mb_check_encoding() without argument is deprecated");
    return value_bool(!current_substitution(vm)->count);
}

/* For mb_ord and mb_chr, which refuse the encodings whose characters depend on those before. */
static const Encoding *stateless_encoding_argument(Vm *vm, const Value *args, const char *function)
{
    const Encoding *encoding = encoding_argument(vm, args, 1);

    if (!encoding || encoding->form < FORM_UTF7)
        return encoding;
    throw_error(vm->cx, "ValueError", "%s() does not support the \"%s\" encoding", function, encoding->name);
    return NULL;
}

NATIVE(mb_ord)
{
    String *text = args[0].string;

    if (!text->length)
        return throw_argument_error(vm, "ValueError", 0, "must not be empty");

    const Encoding *encoding = stateless_encoding_argument(vm, args, "mb_ord");
    const char *at = text->data;
    uint32_t character = BAD_CHARACTER;

    if (encoding == ENCODING_UTF8) {
        character = utf8_read(&at, at + text->length);
    } else if (encoding) {
        String *decoded = encoding_decode(vm, encoding, text);
        at = decoded->data;
        character = decoded->length ? decoded_read(&at) : BAD_CHARACTER;
        string_release(vm->cx, decoded);
    }
    return character == BAD_CHARACTER ? VALUE_FALSE : value_int(character);
}

NATIVE(mb_chr)
{
    const Encoding *encoding = stateless_encoding_argument(vm, args, "mb_chr");
    uint32_t character = (uint32_t)args[0].integer;

    if (!encoding || (uint64_t)args[0].integer > UNICODE_LAST ||
        (encoding == ENCODING_UTF8 && unicode_is_surrogate(character)))
        return VALUE_FALSE;

    StringBuilder out = {.cx = vm->cx};
    Substitution substitution = {.mode = SUBSTITUTE_NONE};
    utf8_append(&out, character);

    String *text = encoding_encode_take(vm, encoding, builder_finish(&out), &substitution);
    if (!substitution.count)
        return value_string(text);
    string_release(vm->cx, text);
    return VALUE_FALSE;
}
