/* runtime/lib/core/loaded_extensions.c: the builtins that tell a program which extensions it has. */
#include "model/extensions.h"
#include "runtime/vm/native.h"

NATIVE(extension_loaded)
{
    return value_bool(extension_is_loaded(string_slice(args[0].string)));
}

NATIVE(get_loaded_extensions)
{
    Array *names = array_new(vm->cx, 0);
    const char *name;

    for (size_t next = 0; args[0].tag == KIND_FALSE && (name = extension_next(&next));)
        array_append_take(vm->cx, names, value_text(vm->cx, slice_of(name)));
    return value_array(names);
}
