/* runtime/lib/spl/support.c: the hidden functions that the SPL's PHP parts call. */
#include "runtime/lib/spl/common.h"

NATIVE(spl_refuse_argument)
{
    return throw_argument_error(vm, args[2].string->data, (uint32_t)args[0].integer, "%s", args[1].string->data);
}

NATIVE(spl_string_argument)
{
    return spl_coerce_argument(vm, native_frame(args)->caller, 0, &args[0], MAY_BE_STRING, "string")
               ? value_dup(args[0])
               : VALUE_NULL;
}

NATIVE(spl_warn_undefined_key)
{
    warn_undefined_key(vm, key_name(args[0].string));
    return VALUE_NULL;
}

NATIVE(spl_overrides)
{
    const Function *method = class_find_method(args[0].object->class, string_slice(args[1].string));
    return value_bool(method && !method->is_builtin);
}

NATIVE(spl_deprecate)
{
    native_diagnose(vm, E_DEPRECATED, "%s", args[0].string->data);
    return VALUE_NULL;
}
