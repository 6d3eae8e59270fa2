/* value/context.h: what operations on values need from their user: memory, diagnostics and the meaning of objects.
 *
 * The runtime and the constant folder each supply one, so both run the same operators. An operation that throws sets
 * `exception` and returns some harmless value, which the caller still releases. Any diagnostic may run PHP code.
 */
#pragma once

#include "value/heap.h"
#include "value/value.h"

/* PHP's E_* constants. */
typedef enum ErrorLevel {
    E_ERROR = 1,
    E_WARNING = 2,
    E_PARSE = 4,
    E_NOTICE = 8,
    E_CORE_ERROR = 16,
    E_CORE_WARNING = 32,
    E_COMPILE_ERROR = 64,
    E_COMPILE_WARNING = 128,
    E_USER_ERROR = 256,
    E_USER_WARNING = 512,
    E_USER_NOTICE = 1024,
    E_RECOVERABLE_ERROR = 4096,
    E_DEPRECATED = 8192,
    E_USER_DEPRECATED = 16384,
    E_ALL = 30719
} ErrorLevel;

typedef struct ContextHooks {
    /* Both borrow `message`. `diagnose` does not return from a fatal level. */
    void (*diagnose)(Context *cx, ErrorLevel level, String *message);
    void (*throw_error)(Context *cx, const char *class_name, String *message);

    /* Called when the count reaches zero. A destructor may bring the object back to life. */
    void (*destroy_object)(Context *cx, Object *object);
    /* Stops at the first NUL byte for an anonymous class, as PHP's messages do. */
    const char *(*class_name)(Context *cx, const Object *object);
    /* NULL, with no exception, for an object that has no conversion to string. */
    String *(*object_to_string)(Context *cx, Object *object);
    Array *(*object_to_array)(Context *cx, Object *object);
    bool (*object_is_enum_case)(Context *cx, const Object *object);
    /* For two different objects: below, at or above zero; 1 where they have no order. */
    int (*compare_objects)(Context *cx, Object *a, Object *b);
} ContextHooks;

struct Context {
    Heap heap; /* first, so that the heap's callbacks can find the context */
    Object *exception;
    const ContextHooks *hooks;
    int precision;           /* the `precision` setting: significant digits in a double's text, or -1 for shortest */
    const char *stack_floor; /* recursive operations throw before the C stack grows below this; NULL for no limit */
    int64_t last_resource_id;
    Ref refs; /* the head of the ring of references, not itself one */
    struct ArrayCursor *cursors;

    /* value_destroy's own: how deep it is, and what it has put off because that was too deep. */
    uint32_t destroy_depth;
    bool destroy_puts_off;
    struct {
        Header **items;
        size_t count, capacity;
    } doomed;

    struct KeyTransition *key_transitions; /* a cache of value/keys.c, or NULL before its first use */
};

/* A context must not move once it is initialized. Destroying it frees all its values and runs no destructor. */
void context_init(Context *cx, const ContextHooks *hooks);
void context_destroy(Context *cx);

void diagnose(Context *cx, ErrorLevel level, const char *format, ...) PRINTF_LIKE(3, 4) COLD;
_Noreturn void fatal_error(Context *cx, const char *format, ...) PRINTF_LIKE(2, 3) COLD;

/* `class_name` is a builtin class, such as "TypeError". Returns null, for `return throw_error(...)`. */
Value throw_error(Context *cx, const char *class_name, const char *format, ...) PRINTF_LIKE(3, 4) COLD;

/* Call it in any recursion that input controls. When the C stack is nearly used up it throws and returns false. */
bool context_has_stack(Context *cx);

/* Whether freeing a container may recurse. It leaves room for the code that a destructor runs. */
ALWAYS_INLINE bool has_stack_to_destroy(const Context *cx)
{
    enum {
        DESTRUCTOR_STACK_SIZE = 64 * 1024
    };
    return LIKELY(cx->stack_floor) &&
           LIKELY((uintptr_t)__builtin_frame_address(0) - DESTRUCTOR_STACK_SIZE > (uintptr_t)cx->stack_floor);
}
