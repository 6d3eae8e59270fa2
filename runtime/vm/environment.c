#include "runtime/vm/environment.h"

#include <unistd.h>

Array *environment_to_array(Vm *vm)
{
    Array *variables = array_new_map(vm->cx, 0);

    for (char **entry = environ; *entry; entry++) {
        const char *equals = strchr(*entry, '=');
        if (!equals || equals == *entry)
            continue;
        String *name = string_new(vm->cx, (Slice){*entry, (size_t)(equals - *entry)});
        array_set_take(vm->cx, variables, key_text(name), value_text(vm->cx, slice_of(equals + 1)));
        string_release(vm->cx, name);
    }
    return variables;
}
