/* runtime/lib/spl/support.c: the hidden functions that the SPL's PHP parts call. */
#include "runtime/lib/spl/common.h"

NATIVE(spl_refuse_argument)
{
    return throw_argument_error(vm, args[2].string->data, (uint32_t)args[0].integer, "%s", args[1].string->data);
}

NATIVE(spl_string_argument)
{
    return spl_coerce_argument(vm, native_frame(args)->caller, 0, &args[0], MAY_BE_STRING, "string") ? value_dup(args[0]) : VALUE_NULL;
}

NATIVE(spl_warn_undefined_key)
{
    warn_undefined_key(vm, key_name(args[0].string));
    return VALUE_NULL;
}

NATIVE(spl_keeps_current)
{
    return value_bool(!args[0].object->class->magic[MAGIC_CURRENT]->is_builtin);
}
