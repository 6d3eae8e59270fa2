/* runtime/lib/core/process.c: the running process: its end, its memory, its environment and its clocks. */
#include <inttypes.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "runtime/vm/callable.h"
#include "runtime/vm/environment.h"
#include "runtime/vm/errors.h"
#include "runtime/vm/native.h"
#include "runtime/vm/output.h"
#include "runtime/vm/shutdown.h"

enum {
    PHP_CHUNK_SIZE = 2 << 20, /* PHP takes memory from the system in these */
    MICROSECONDS = 1000000,
    NANOSECONDS = 1000000000
};

NATIVE(exit)
{
    if (args[0].tag == KIND_INT)
        vm->exit_status = (int)args[0].integer;
    else
        output_write(vm, string_slice(args[0].string));
    if (!vm_threw(vm))
        throw_unwinding(vm, UNWINDING_EXIT);
    return VALUE_NULL;
}

NATIVE(register_shutdown_function)
{
    Callable callable;
    if (!callable_resolve(vm, args[0], &callable, NULL))
        return VALUE_NULL;

    Array *arguments = array_new(vm->cx, native_argc(args) - 1);
    for (uint32_t i = 1; i < native_argc(args); i++)
        array_append_take(vm->cx, arguments, value_dup(args[i]));
    const Array *named = native_named_extras(args);
    for (uint32_t i = 0; named && i < named->used; i++)
        array_set_take(vm->cx, arguments, array_key_at(named, i), value_dup(named->values[i]));
    shutdown_register_take(vm, callable, arguments);
    return VALUE_NULL;
}

NATIVE(memory_get_usage)
{
    const Heap *heap = &vm->cx->heap;
    return value_int(
        (int64_t)(args[0].tag == KIND_TRUE ? align_up(heap->used, PHP_CHUNK_SIZE) : heap_live_bytes(heap)));
}

NATIVE(memory_get_peak_usage)
{
    return value_int((int64_t)align_up(vm->cx->heap.peak, args[0].tag == KIND_TRUE ? PHP_CHUNK_SIZE : 1));
}

NATIVE(memory_reset_peak_usage)
{
    vm->cx->heap.peak = vm->cx->heap.used;
    return VALUE_NULL;
}

NATIVE(getenv)
{
    if (args[0].tag == KIND_NULL)
        return value_array(environment_to_array(vm));

    const char *value = getenv(args[0].string->data);
    return value ? value_text(vm->cx, slice_of(value)) : VALUE_FALSE;
}

NATIVE(putenv)
{
    const char *text = args[0].string->data;
    const char *equals = strchr(text, '=');

    if (!args[0].string->length || equals == text)
        return throw_argument_error(vm, "ValueError", 0, "must have a valid syntax");
    if (!equals)
        return value_bool(unsetenv(text) == 0);

    String *name = string_new(vm->cx, (Slice){text, (size_t)(equals - text)});
    bool succeeded = setenv(name->data, equals + 1, true) == 0;
    string_release(vm->cx, name);
    return value_bool(succeeded);
}

NATIVE(getmypid)
{
    return value_int(getpid());
}

NATIVE(php_uname)
{
    struct utsname system;

    if (args[0].string->length != 1)
        return throw_argument_error(vm, "ValueError", 0, "must be a single character");
    uname(&system);
    switch (args[0].string->data[0]) {
    case 's': return value_text(vm->cx, slice_of(system.sysname));
    case 'n': return value_text(vm->cx, slice_of(system.nodename));
    case 'r': return value_text(vm->cx, slice_of(system.release));
    case 'v': return value_text(vm->cx, slice_of(system.version));
    case 'm': return value_text(vm->cx, slice_of(system.machine));
    case 'a':
        return value_string(string_format(vm->cx, "%s %s %s %s %s", system.sysname, system.nodename, system.release,
                                          system.version, system.machine));
    default:
        return throw_argument_error(vm, "ValueError", 0, "must be one of \"a\", \"m\", \"n\", \"r\", \"s\", or \"v\"");
    }
}

static struct timespec read_clock(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return now;
}

NATIVE(microtime)
{
    struct timespec now = read_clock(CLOCK_REALTIME);
    long microseconds = now.tv_nsec / (NANOSECONDS / MICROSECONDS);

    if (args[0].tag == KIND_TRUE)
        return value_double((double)now.tv_sec + (double)microseconds / MICROSECONDS);
    return value_string(string_format(vm->cx, "0.%06ld00 %" PRId64, microseconds, (int64_t)now.tv_sec));
}

NATIVE(hrtime)
{
    struct timespec now = read_clock(CLOCK_MONOTONIC);

    if (args[0].tag == KIND_TRUE)
        return value_int((int64_t)now.tv_sec * NANOSECONDS + now.tv_nsec);
    Array *parts = array_new(vm->cx, 2);
    array_append_take(vm->cx, parts, value_int(now.tv_sec));
    array_append_take(vm->cx, parts, value_int(now.tv_nsec));
    return value_array(parts);
}

NATIVE(time)
{
    return value_int(read_clock(CLOCK_REALTIME).tv_sec);
}

/* Returns the seconds that are left when a signal ends the wait. */
static Value pause_for(Vm *vm, int64_t amount, int64_t per_second)
{
    struct timespec wait = {.tv_sec = amount / per_second, .tv_nsec = amount % per_second * (NANOSECONDS / per_second)};

    if (amount < 0)
        return throw_argument_error(vm, "ValueError", 0, "must be greater than or equal to 0");
    output_sync(vm);
    return value_int(nanosleep(&wait, &wait) == 0 ? 0 : wait.tv_sec);
}

NATIVE(sleep)
{
    return pause_for(vm, args[0].integer, 1);
}

NATIVE(usleep)
{
    pause_for(vm, args[0].integer, MICROSECONDS);
    return VALUE_NULL;
}

NATIVE(time_nanosleep)
{
    struct timespec wait = {.tv_sec = args[0].integer, .tv_nsec = args[1].integer};

    if (wait.tv_sec < 0 || wait.tv_nsec < 0)
        return throw_argument_error(vm, "ValueError", wait.tv_sec >= 0, "must be greater than or equal to 0");
    if (wait.tv_nsec >= NANOSECONDS)
        return throw_error(vm->cx, "ValueError",
                           "Nanoseconds was not in the range 0 to 999 999 999 or seconds was negative");
    output_sync(vm);
    if (nanosleep(&wait, &wait) == 0)
        return VALUE_TRUE;

    Array *left = array_new_map(vm->cx, 2);
    array_set_field_take(vm->cx, left, "seconds", value_int(wait.tv_sec));
    array_set_field_take(vm->cx, left, "nanoseconds", value_int(wait.tv_nsec));
    return value_array(left);
}

NATIVE(getrusage)
{
    struct rusage usage;

    if (getrusage(args[0].integer == 1 ? RUSAGE_CHILDREN : RUSAGE_SELF, &usage) != 0)
        return VALUE_FALSE;

    Array *fields = array_new_map(vm->cx, 0);
#define FIELD(name)                                                                                                    \
    {                                                                                                                  \
#name, usage.name                                                                                              \
    }
    const struct {
        const char *name;
        int64_t value;
    } table[] = {FIELD(ru_oublock),     FIELD(ru_inblock),       FIELD(ru_msgsnd),       FIELD(ru_msgrcv),
                 FIELD(ru_maxrss),      FIELD(ru_ixrss),         FIELD(ru_idrss),        FIELD(ru_minflt),
                 FIELD(ru_majflt),      FIELD(ru_nsignals),      FIELD(ru_nvcsw),        FIELD(ru_nivcsw),
                 FIELD(ru_nswap),       FIELD(ru_utime.tv_usec), FIELD(ru_utime.tv_sec), FIELD(ru_stime.tv_usec),
                 FIELD(ru_stime.tv_sec)};
#undef FIELD
    for (size_t i = 0; i < COUNT_OF(table); i++)
        array_set_field_take(vm->cx, fields, table[i].name, value_int(table[i].value));
    return value_array(fields);
}

NATIVE(sys_getloadavg)
{
    double loads[3];

    if (getloadavg(loads, COUNT_OF(loads)) != COUNT_OF(loads))
        return VALUE_FALSE;

    Array *list = array_new(vm->cx, COUNT_OF(loads));
    for (size_t i = 0; i < COUNT_OF(loads); i++)
        array_append_take(vm->cx, list, value_double(loads[i]));
    return value_array(list);
}

NATIVE(program_arguments)
{
    Array *arguments = array_new(vm->cx, (size_t)vm->argc);

    for (int i = 0; i < vm->argc; i++)
        array_append_take(vm->cx, arguments, value_text(vm->cx, slice_of(vm->argv[i])));
    return value_array(arguments);
}
