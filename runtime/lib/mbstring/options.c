/* The builtins that choose encodings and substitutions. What a builtin has chosen overrides php.ini. */
#include "runtime/lib/mbstring/options.h"

#include <stdlib.h>

#include "runtime/vm/settings.h"

typedef struct Options {
    const Encoding *internal, *output;
    EncodingList detection_order;
    Substitution substitution;
    String *substitution_setting; /* the text that `substitution` last followed */
} Options;

static const char substitution_names[][7] = {
    [SUBSTITUTE_NONE] = "none", [SUBSTITUTE_LONG] = "long", [SUBSTITUTE_ENTITY] = "entity"};

static void start_options(UNUSED Vm *vm, void *state)
{
    ((Options *)state)->substitution.character = '?';
}

static bool has_no_choices(const void *state)
{
    const Options *options = state;
    const Substitution *substitution = &options->substitution;

    return !options->internal && !options->output && !options->detection_order.count && !substitution->count &&
           substitution->mode == SUBSTITUTE_CHARACTER && substitution->character == '?' &&
           !options->substitution_setting;
}

static const Module options_module = {.size = sizeof(Options), .start = start_options, .is_at_rest = has_no_choices};

static Options *options_of(Vm *vm)
{
    return vm_module(vm, &options_module);
}

static const Encoding *encoding_of_settings(Vm *vm, const char *specific, const char *general)
{
    const char *names[] = {specific, general, "default_charset"};

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const String *name = setting_peek(vm, names[i]);
        if (name && name->length)
            return encoding_named(string_slice(name)) ?: ENCODING_UTF8;
    }
    return ENCODING_UTF8;
}

const Encoding *internal_encoding(Vm *vm)
{
    return options_of(vm)->internal ?: encoding_of_settings(vm, "mbstring.internal_encoding", "internal_encoding");
}

const Encoding *encoding_argument_slowly(Vm *vm, const Value *args, uint32_t index)
{
    if (args[index].tag == KIND_NULL)
        return internal_encoding(vm);

    const Encoding *encoding = encoding_named(slice_of(args[index].string->data));
    if (!encoding)
        throw_argument_error(vm, "ValueError", index, "must be a valid encoding, \"%s\" given",
                             args[index].string->data);
    return encoding;
}

static void list_add(EncodingList *list, const Encoding *encoding)
{
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i] == encoding)
            return;
    }
    list->items[list->count++] = encoding;
}

static void list_add_defaults(EncodingList *list)
{
    list_add(list, ENCODING_ASCII);
    list_add(list, ENCODING_UTF8);
}

static bool list_add_named(EncodingList *list, Slice name)
{
    const Encoding *encoding = encoding_named(name);

    if (encoding)
        list_add(list, encoding);
    else if (slice_equal_folded(name, SLICE("auto")))
        list_add_defaults(list);
    else
        return false;
    return true;
}

/* Adds the names between commas. On failure `*name` is the unknown one. */
static bool list_add_text(EncodingList *list, Slice text, Slice *name)
{
    if (text.length > 2 && text.data[0] == '"' && text.data[text.length - 1] == '"')
        text = (Slice){text.data + 1, text.length - 2};
    for (bool has_more = text.length; has_more;) {
        size_t length = text_span(text, SLICE(","), false);
        *name = text_skip_spaces((Slice){text.data, length});
        while (name->length && byte_is_space(name->data[name->length - 1]))
            name->length--;
        if (!list_add_named(list, *name))
            return false;
        has_more = length < text.length;
        text = slice_from(text, length + has_more);
    }
    return true;
}

static void read_detection_order(Vm *vm, EncodingList *list)
{
    const String *setting = setting_peek(vm, "mbstring.detect_order");
    Slice unknown;

    *list = options_of(vm)->detection_order;
    if (!list->count && setting && !list_add_text(list, string_slice(setting), &unknown))
        list->count = 0;
    if (!list->count)
        list_add_defaults(list);
}

static void refuse_name(Vm *vm, uint32_t index, Slice name)
{
    throw_argument_error(vm, "ValueError", index, "contains invalid encoding \"%.*s\"", SLICE_ARGS(name));
}

static void list_add_array(Vm *vm, EncodingList *list, const Array *names, uint32_t index)
{
    ARRAY_EACH (at, names) {
        String *name = element_to_string(vm, names->values[at]);
        if (!vm_threw(vm) && !list_add_named(list, string_slice(name)))
            refuse_name(vm, index, string_slice(name));
        string_release(vm->cx, name);
        if (vm_threw(vm))
            return;
    }
}

bool encoding_list_argument(Vm *vm, const Value *args, uint32_t index, EncodingList *list)
{
    Slice unknown;

    list->count = 0;
    if (args[index].tag == KIND_NULL)
        read_detection_order(vm, list);
    else if (value_kind(args[index]) == KIND_ARRAY)
        list_add_array(vm, list, args[index].array, index);
    else if (!list_add_text(list, string_slice(args[index].string), &unknown))
        refuse_name(vm, index, unknown);
    if (!list->count && !vm_threw(vm))
        throw_argument_error(vm, "ValueError", index, "must specify at least one encoding");
    return !vm_threw(vm);
}

static SubstitutionMode substitution_mode_named(const String *name)
{
    for (SubstitutionMode mode = SUBSTITUTE_NONE; mode <= SUBSTITUTE_ENTITY; mode++) {
        if (slice_equal_folded(string_slice(name), slice_of(substitution_names[mode])))
            return mode;
    }
    return SUBSTITUTE_CHARACTER;
}

Substitution *current_substitution(Vm *vm)
{
    Options *options = options_of(vm);
    String *setting = setting_peek(vm, "mbstring.substitute_character");

    if (setting != options->substitution_setting) {
        char *end;
        unsigned long character = setting ? strtoul(setting->data, &end, 0) : 0;
        bool is_number = setting && setting->length && !*end && character <= UNICODE_LAST;

        options->substitution.mode = setting ? substitution_mode_named(setting) : SUBSTITUTE_CHARACTER;
        options->substitution.character = is_number ? (uint32_t)character : '?';
        if (options->substitution_setting)
            string_release(vm->cx, options->substitution_setting);
        options->substitution_setting = setting ? string_dup(setting) : NULL;
    }
    return &options->substitution;
}

Value encoded_value_take(Vm *vm, const Encoding *encoding, String *decoded)
{
    if (encoding == ENCODING_UTF8 && decoded_is_valid(decoded))
        return value_string(decoded);

    Substitution substitution = *current_substitution(vm);
    return value_string(encoding_encode_take(vm, encoding, decoded, &substitution));
}

Value encoded_part(Vm *vm, const Encoding *encoding, const String *decoded, Slice part)
{
    Value result = value_part(vm->cx, decoded, part);

    if (encoding != ENCODING_UTF8 || !(decoded->header.flags & STRING_VALID_UTF8))
        return encoded_value_take(vm, encoding, result.string);
    string_mark_utf8(result.string);
    return result;
}

static Value name_value(Vm *vm, const char *name)
{
    return value_text(vm->cx, slice_of(name));
}

NATIVE(mb_internal_encoding)
{
    const Encoding *encoding = encoding_argument(vm, args, 0);

    if (args[0].tag == KIND_NULL)
        return name_value(vm, encoding->name);
    if (encoding)
        options_of(vm)->internal = encoding;
    vm->has_charset_setting |= encoding != ENCODING_UTF8;
    return VALUE_TRUE;
}

NATIVE(mb_http_output)
{
    Options *options = options_of(vm);

    if (args[0].tag == KIND_NULL)
        return name_value(
            vm, (options->output ?: encoding_of_settings(vm, "mbstring.http_output", "output_encoding"))->name);

    static const Encoding pass = {"pass", .form = FORM_LATIN1};
    bool passes = slice_equal(string_slice(args[0].string), slice_of(pass.name));
    options->output = passes ? &pass : encoding_argument(vm, args, 0) ?: options->output;
    return VALUE_TRUE;
}

NATIVE(mb_detect_order)
{
    EncodingList list;

    if (!encoding_list_argument(vm, args, 0, &list))
        return VALUE_NULL;
    if (args[0].tag != KIND_NULL) {
        options_of(vm)->detection_order = list;
        return VALUE_TRUE;
    }
    Array *names = array_new(vm->cx, list.count);
    for (size_t i = 0; i < list.count; i++)
        array_append_take(vm->cx, names, name_value(vm, list.items[i]->name));
    return value_array(names);
}

NATIVE(mb_substitute_character)
{
    Substitution *substitution = current_substitution(vm);

    if (args[0].tag == KIND_NULL)
        return substitution->mode == SUBSTITUTE_CHARACTER ? value_int(substitution->character)
                                                          : name_value(vm, substitution_names[substitution->mode]);
    if (args[0].tag == KIND_INT) {
        if ((uint64_t)args[0].integer > UNICODE_LAST || unicode_is_surrogate((uint32_t)args[0].integer))
            return throw_argument_error(vm, "ValueError", 0, "is not a valid codepoint");
        *substitution = (Substitution){SUBSTITUTE_CHARACTER, (uint32_t)args[0].integer, substitution->count};
        return VALUE_TRUE;
    }
    SubstitutionMode mode = substitution_mode_named(args[0].string);
    if (mode == SUBSTITUTE_CHARACTER)
        return throw_argument_error(vm, "ValueError", 0, "must be \"none\", \"long\", \"entity\" or a valid codepoint");
    substitution->mode = mode;
    return VALUE_TRUE;
}

NATIVE(mb_substitution_count)
{
    return value_int(options_of(vm)->substitution.count);
}

NATIVE(mb_preferred_mime_name)
{
    const Encoding *encoding = encoding_argument(vm, args, 0);

    if (!encoding)
        return VALUE_NULL;
    if (!encoding_mime_name(encoding))
        return native_diagnose(vm, E_WARNING, "No MIME preferred name corresponding to \"%s\"", args[0].string->data);
    return name_value(vm, encoding_mime_name(encoding));
}

NATIVE(mb_encoding_aliases)
{
    const Encoding *encoding = encoding_argument(vm, args, 0);

    if (!encoding)
        return VALUE_NULL;

    Array *names = array_new(vm->cx, 0);
    for (const char *at = encoding->aliases, *end; (end = strchr(at, ' ')); at = end + 1)
        array_append_take(vm->cx, names, value_text(vm->cx, slice_between(at, end)));
    return value_array(names);
}

NATIVE(mb_canonical_name)
{
    const Encoding *encoding = encoding_named(string_slice(args[0].string));
    return encoding ? name_value(vm, encoding->name) : VALUE_NULL;
}
