/* runtime/lib/ticks.c: the functions that run after every few statements under declare(ticks). */
#include "runtime/vm/callable.h"
#include "runtime/vm/native.h"

typedef struct TickFunction {
    Callable callable; /* its function is NULL once it has been unregistered */
    Array *arguments;
    bool is_running;
} TickFunction;

typedef struct Ticks {
    VEC(TickFunction) functions;
    int64_t count;
} Ticks;

static const Module ticks_module = {.size = sizeof(Ticks)};

NATIVE(register_tick_function)
{
    Ticks *ticks = vm_module(vm, &ticks_module);
    TickFunction added = {0};

    if (!callable_from_argument(vm, args, 0, &added.callable))
        return VALUE_NULL;
    added.arguments = array_new(vm->cx, native_argc(args) - 1);
    for (uint32_t i = 1; i < native_argc(args); i++)
        array_append_take(vm->cx, added.arguments, value_dup(args[i]));
    VEC_PUSH(&vm->arena, ticks->functions, added);
    return VALUE_TRUE;
}

NATIVE(unregister_tick_function)
{
    Ticks *ticks = vm_module(vm, &ticks_module);
    Callable callable;

    if (!callable_from_argument(vm, args, 0, &callable))
        return VALUE_NULL;
    VEC_EACH (entry, ticks->functions) {
        TickFunction found = *entry;
        if (!callable_is_same(&found.callable, &callable))
            continue;
        if (found.is_running) {
            throw_error(vm->cx, "Error", "Registered tick function cannot be unregistered while it is being executed");
            break;
        }
        entry->callable.function = NULL;
        callable_release(vm, &found.callable);
        array_release(vm->cx, found.arguments);
        break;
    }
    callable_release(vm, &callable);
    return VALUE_NULL;
}

NATIVE(Kiln_tick)
{
    Ticks *ticks = vm_module(vm, &ticks_module);

    if (++ticks->count < args[0].integer)
        return VALUE_NULL;
    ticks->count = 0;
    for (uint32_t i = 0; i < ticks->functions.count; i++) {
        TickFunction each = ticks->functions.items[i];
        if (!each.callable.function || each.is_running)
            continue;
        ticks->functions.items[i].is_running = true;
        value_release(vm->cx, vm_call_with_array(vm, &each.callable, NULL, 0, each.arguments));
        ticks->functions.items[i].is_running = false;
    }
    return VALUE_NULL;
}
