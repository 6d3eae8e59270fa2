/* runtime/lib/autoload.c: the list of autoloaders. */
#include "runtime/loader/tables.h"
#include "runtime/vm/callable.h"
#include "runtime/vm/native.h"

static uint32_t find_autoloader(const Declarations *tables, const Callable *callable)
{
    for (uint32_t i = 0; i < tables->autoloaders.count; i++) {
        const Callable *each = &tables->autoloaders.items[i].callable;
        if (each->function == callable->function && each->self.tag == callable->self.tag &&
            (each->self.tag == KIND_UNINIT || each->self.integer == callable->self.integer))
            return i;
    }
    return NO_INDEX;
}

NATIVE(spl_autoload_register)
{
    Declarations *tables = vm->declarations;
    Autoloader added = {.given =
                            args[0].tag == KIND_NULL ? value_text(vm->cx, SLICE("spl_autoload")) : value_dup(args[0])};

    if (args[1].tag == KIND_FALSE)
        native_diagnose(vm, E_NOTICE,
                        "Argument #2 ($do_throw) has been ignored, spl_autoload_register() will always throw");
    if (!callable_resolve(vm, added.given, &added.callable, NULL)) {
        value_release(vm->cx, added.given);
        return VALUE_FALSE;
    }
    if (find_autoloader(tables, &added.callable) != NO_INDEX) {
        value_release(vm->cx, added.given);
        callable_release(vm, &added.callable);
        return VALUE_TRUE;
    }
    VEC_PUSH(&vm->arena, tables->autoloaders, added);
    if (args[2].tag == KIND_TRUE) {
        memmove(tables->autoloaders.items + 1, tables->autoloaders.items,
                (tables->autoloaders.count - 1) * sizeof added);
        tables->autoloaders.items[0] = added;
    }
    return VALUE_TRUE;
}
