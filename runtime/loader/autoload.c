#include "runtime/loader/autoload.h"

#include "runtime/loader/tables.h"
#include "runtime/vm/callable.h"

/* The link that leads to the callable, or else the last one. */
static Autoloader **find_link(Vm *vm, const Callable *callable)
{
    Autoloader **link = &vm->declarations->autoloaders;

    while (*link && !callable_is_same(&(*link)->callable, callable))
        link = &(*link)->next;
    return link;
}

void autoload_add_take(Vm *vm, Callable callable, Value listed, bool goes_first)
{
    Autoloader **link = find_link(vm, &callable);

    if (*link) {
        callable_release(vm, &callable);
        value_release(vm->cx, listed);
        return;
    }
    if (goes_first)
        link = &vm->declarations->autoloaders;
    Autoloader *added = heap_alloc(&vm->cx->heap, sizeof *added);
    *added = (Autoloader){callable, listed, *link};
    *link = added;
}

bool autoload_remove(Vm *vm, const Callable *callable)
{
    Autoloader **link = find_link(vm, callable), *removed = *link;

    if (!removed)
        return false;
    *link = removed->next;
    removed->callable.function = NULL;

    Autoloader held = *removed;
    if (!vm->declarations->autoload_walks)
        heap_free(&vm->cx->heap, removed, sizeof *removed);
    callable_release(vm, &held.callable);
    value_release(vm->cx, held.listed);
    return true;
}

static Class *walk_autoloaders(Vm *vm, String *name)
{
    Value argument = value_string(name);
    bool skips_next = false;

    for (const Autoloader *loader = vm->declarations->autoloaders; loader; loader = loader->next) {
        if (!loader->callable.function)
            continue;
        if (skips_next) {
            skips_next = false;
            continue;
        }
        value_release(vm->cx, vm_call(vm, &loader->callable, &argument, 1));
        /* PHP passes over the one after a loader that has unregistered itself. */
        skips_next = !loader->callable.function;
        Class *class = vm_threw(vm) ? NULL : class_find(vm, string_slice(name));
        if (class || vm_threw(vm))
            return class;
    }
    return NULL;
}

Class *autoload_call_all(Vm *vm, String *name)
{
    vm->declarations->autoload_walks++;
    Class *class = walk_autoloaders(vm, name);
    vm->declarations->autoload_walks--;
    return class;
}

Class *autoload_class(Vm *vm, String *name)
{
    Declarations *tables = vm->declarations;

    if (!name->length || !is_class_name(string_slice(name)))
        return NULL;
    VEC_EACH (loading, tables->autoloading) {
        if (slice_equal_folded(string_slice(*loading), string_slice(name)))
            return NULL;
    }
    autoload_block(vm, name);
    Class *class = autoload_call_all(vm, name);
    autoload_unblock(vm, name);
    return class;
}

void autoload_block(Vm *vm, String *name)
{
    VEC_PUSH(&vm->arena, vm->declarations->autoloading, name);
}

void autoload_unblock(Vm *vm, const String *name)
{
    Declarations *tables = vm->declarations;
    uint32_t at = tables->autoloading.count - 1;

    /* Not simply the last: fibers may take turns. */
    while (tables->autoloading.items[at] != name)
        at--;
    String *last = VEC_POP(tables->autoloading);
    tables->autoloading.items[at] = last;
}
