/* runtime/lib/core/settings.c: reading and changing php.ini settings. */
#include "runtime/vm/settings.h"

#include "model/extensions.h"
#include "runtime/vm/native.h"

static Value get(Vm *vm, Slice name)
{
    const String *text = setting_text_peek(vm, name);
    return text ? value_string(string_dup(text)) : VALUE_FALSE;
}

/* The old value, or false if the new one is refused. */
static Value exchange(Vm *vm, Slice name, Value value)
{
    Value old = get(vm, name);
    String *text = value_to_string(vm->cx, value);

    if (!setting_change(vm, name, text))
        value_replace_take(vm->cx, &old, VALUE_FALSE);
    string_release(vm->cx, text);
    return old;
}

NATIVE(ini_get)
{
    return get(vm, string_slice(args[0].string));
}

NATIVE(ini_set)
{
    if (value_is(args[1], MAY_BE_ARRAY | MAY_BE_OBJECT | MAY_BE_RESOURCE))
        return throw_argument_error(vm, "TypeError", 1, "must be of type string|int|float|bool|null");
    return exchange(vm, string_slice(args[0].string), args[1]);
}

NATIVE(ini_restore)
{
    setting_restore(vm, string_slice(args[0].string));
    return VALUE_NULL;
}

/* As on PHP, "core" gives every setting. */
NATIVE(ini_get_all)
{
    const String *extension = args[0].tag == KIND_NULL ? NULL : args[0].string;

    if (extension && !extension_is_loaded(string_slice(extension)))
        return native_diagnose(vm, E_WARNING, "Extension \"%s\" cannot be found", extension->data);
    if (extension && slice_equal(string_slice(extension), SLICE("core")))
        extension = NULL;
    return value_array(settings_list(vm, extension, args[1].tag == KIND_TRUE));
}

NATIVE(ini_parse_quantity)
{
    return value_int(setting_parse_quantity(vm, NULL, args[0].string));
}

NATIVE(set_time_limit)
{
    value_release(vm->cx, exchange(vm, SLICE("max_execution_time"), args[0]));
    return VALUE_TRUE;
}

NATIVE(set_include_path)
{
    if (strlen(args[0].string->data) != args[0].string->length)
        return throw_argument_error(vm, "ValueError", 0, "must not contain any null bytes");
    return exchange(vm, SLICE("include_path"), args[0]);
}

NATIVE(startup_settings)
{
    return value_array(array_dup(settings_defined_peek(vm)));
}
