/* value/context.c: the life of a context, and the formatting of messages on their way to its hooks. */
#include "value/context.h"

#include <stdlib.h>

#include "value/string.h"

enum {
    DEFAULT_PRECISION = 14
};

static void report_exhaustion(Heap *heap, size_t requested)
{
    size_t limit = heap->limit;
    heap->limit = SIZE_MAX; /* the report needs memory too */
    if (limit == SIZE_MAX)
        fatal_error((Context *)heap, "Out of memory (allocated %zu bytes) (tried to allocate %zu bytes)", heap->used,
                    requested);
    fatal_error((Context *)heap, "Allowed memory size of %zu bytes exhausted (tried to allocate %zu bytes)", limit,
                requested);
}

void context_init(Context *cx, const ContextHooks *hooks)
{
    *cx = (Context){.hooks = hooks, .precision = DEFAULT_PRECISION};
    heap_init(&cx->heap);
    cx->heap.exhausted = report_exhaustion;
    cx->refs.previous = cx->refs.next = &cx->refs;
}

void context_destroy(Context *cx)
{
    heap_destroy(&cx->heap);
}

void diagnose(Context *cx, ErrorLevel level, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    String *message = string_vformat(cx, format, arguments);
    va_end(arguments);
    cx->hooks->diagnose(cx, level, message);
    string_release(cx, message);
}

_Noreturn void fatal_error(Context *cx, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    String *message = string_vformat(cx, format, arguments);
    va_end(arguments);
    cx->hooks->diagnose(cx, E_ERROR, message);
    abort();
}

Value throw_error(Context *cx, const char *class_name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    String *message = string_vformat(cx, format, arguments);
    va_end(arguments);
    cx->hooks->throw_error(cx, class_name, message);
    string_release(cx, message);
    return VALUE_NULL;
}

bool context_has_stack(Context *cx)
{
    if (LIKELY((uintptr_t)__builtin_frame_address(0) > (uintptr_t)cx->stack_floor))
        return true;
    throw_error(cx, "Error", "Maximum call stack size reached. Infinite recursion?");
    return false;
}
