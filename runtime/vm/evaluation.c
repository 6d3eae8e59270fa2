#include "runtime/vm/evaluation.h"

void evaluation_refuse(Vm *vm, Obstacle obstacle, const char *format, ...)
{
    if (!vm->options.evaluation)
        return;

    va_list arguments;
    va_start(arguments, format);
    const char *what = arena_vformat(&vm->arena, format, arguments);
    va_end(arguments);
    vm->options.evaluation->stop(vm, obstacle, what);
}
