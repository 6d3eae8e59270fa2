/* runtime/loader/autoload.h: the queue of autoloaders. It may change while they run. */
#pragma once

#include "runtime/vm/call.h"

/* One that has been removed keeps its `next`, for a walk that has reached it. */
typedef struct Autoloader {
    Callable callable; /* its function is NULL once it has been removed */
    Value listed;      /* as spl_autoload_functions shows it */
    struct Autoloader *next;
} Autoloader;

/* Does nothing but release the two if the callable is there already. */
void autoload_add_take(Vm *vm, Callable callable, Value listed, bool goes_first);
bool autoload_remove(Vm *vm, const Callable *callable);

/* Calls each until the class exists. */
Class *autoload_call_all(Vm *vm, String *name);

/* The same, unless no class can have the name or it is being loaded already. */
Class *autoload_class(Vm *vm, String *name);

/* Between these two, autoload_class asks no autoloader for the name, which must stay alive. */
void autoload_block(Vm *vm, String *name);
void autoload_unblock(Vm *vm, const String *name);
