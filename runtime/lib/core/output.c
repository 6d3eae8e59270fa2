/* runtime/lib/core/output.c: the ob_ functions. */
#include "runtime/vm/callable.h"
#include "runtime/vm/native.h"
#include "runtime/vm/output_buffer.h"
#include "runtime/vm/output_start.h"

enum {
    /* The lowest four bits of a buffer's flags give its type, and these four its state. */
    FLAGS_NOT_FOR_USERS = 0xf00f,
    TYPE_USER = 1
};

NATIVE(flush)
{
    output_sync(vm);
    return VALUE_NULL;
}

NATIVE(ob_start)
{
    Callable handler = {0};
    String *why = NULL;
    bool has_handler = args[0].tag != KIND_NULL;
    uint32_t flags = ((uint32_t)args[2].integer & ~(uint32_t)FLAGS_NOT_FOR_USERS) | (has_handler ? TYPE_USER : 0);

    if (has_handler && !callable_resolve(vm, args[0], &handler, &why)) {
        if (why) {
            native_diagnose(vm, E_WARNING, "%s", why->data);
            string_release(vm->cx, why);
        }
        return native_diagnose(vm, E_NOTICE, "Failed to create buffer");
    }
    output_buffer_push_take(vm, handler, has_handler ? callable_name(vm, args[0]) : NULL,
                            (size_t)MAX(args[1].integer, 0), flags);
    return VALUE_TRUE;
}

/* Whether there is a buffer. If not, it raises PHP's notice about the failure `to` do something. */
static bool has_buffer(Vm *vm, const char *to, const char *purpose)
{
    if (output_buffer_top(vm))
        return true;
    native_diagnose(vm, E_NOTICE, "Failed to %s buffer. No buffer to %s", to, purpose);
    return false;
}

/* A notice's handler may have ended the buffer. */
static bool top_allows(Vm *vm, BufferFlags ability, const char *to)
{
    const OutputBuffer *top = output_buffer_top(vm);

    if (!top || (top->flags & ability))
        return top != NULL;
    native_diagnose(vm, E_NOTICE, "Failed to %s buffer of %s (%u)", to, output_buffer_name(top), top->level);
    return false;
}

NATIVE(ob_flush)
{
    if (!has_buffer(vm, "flush", "flush") || !top_allows(vm, BUFFER_FLUSHABLE, "flush"))
        return VALUE_FALSE;
    output_buffer_flush(vm);
    return VALUE_TRUE;
}

NATIVE(ob_clean)
{
    if (!has_buffer(vm, "delete", "delete") || !top_allows(vm, BUFFER_CLEANABLE, "delete"))
        return VALUE_FALSE;
    output_buffer_clean(vm);
    return VALUE_TRUE;
}

static bool end_top(Vm *vm, bool discards)
{
    if (!top_allows(vm, BUFFER_REMOVABLE, discards ? "discard" : "send"))
        return false;
    output_buffer_end(vm, discards);
    return true;
}

NATIVE(ob_end_flush)
{
    return value_bool(has_buffer(vm, "delete and flush", "delete or flush") && end_top(vm, false));
}

NATIVE(ob_end_clean)
{
    return value_bool(has_buffer(vm, "delete", "delete") && end_top(vm, true));
}

NATIVE(ob_get_contents)
{
    const OutputBuffer *top = output_buffer_top(vm);
    return top ? value_text(vm->cx, builder_slice(&top->text)) : VALUE_FALSE;
}

/* PHP complains twice of a buffer that may not be removed. */
static Value get_and_end(Vm *vm, bool discards)
{
    Value contents = value_text(vm->cx, builder_slice(&output_buffer_top(vm)->text));

    if (!end_top(vm, discards))
        top_allows(vm, BUFFER_REMOVABLE, "delete");
    return contents;
}

NATIVE(ob_get_flush)
{
    return has_buffer(vm, "delete and flush", "delete or flush") ? get_and_end(vm, false) : VALUE_FALSE;
}

NATIVE(ob_get_clean)
{
    const OutputBuffer *top = output_buffer_top(vm);

    if (!top)
        return VALUE_FALSE;
    return top->flags & BUFFER_REMOVABLE ? value_string(output_buffer_extract(vm)) : get_and_end(vm, true);
}

NATIVE(ob_get_level)
{
    const OutputBuffer *top = output_buffer_top(vm);
    return value_int(top ? top->level + 1 : 0);
}

NATIVE(ob_get_length)
{
    const OutputBuffer *top = output_buffer_top(vm);
    return top ? value_int((int64_t)top->text.length) : VALUE_FALSE;
}

static Value name_of(Vm *vm, const OutputBuffer *buffer)
{
    return value_text(vm->cx, slice_of(output_buffer_name(buffer)));
}

static Value status_of(Vm *vm, const OutputBuffer *buffer)
{
    Array *status = array_new_map(vm->cx, 7);

    array_set_field_take(vm->cx, status, "name", name_of(vm, buffer));
    array_set_field_take(vm->cx, status, "type", value_int(buffer->flags & TYPE_USER));
    array_set_field_take(vm->cx, status, "flags", value_int(buffer->flags));
    array_set_field_take(vm->cx, status, "level", value_int(buffer->level));
    array_set_field_take(vm->cx, status, "chunk_size", value_int((int64_t)buffer->chunk_size));
    array_set_field_take(vm->cx, status, "buffer_size", value_int((int64_t)buffer->reported_size));
    array_set_field_take(vm->cx, status, "buffer_used", value_int((int64_t)buffer->text.length));
    return value_array(status);
}

/* Outermost first. */
static Value describe_all(Vm *vm, Value (*describe)(Vm *vm, const OutputBuffer *buffer))
{
    Array *list = array_new(vm->cx, 0);

    for (const OutputBuffer *buffer = output_buffer_top(vm); buffer; buffer = buffer->below)
        array_append_take(vm->cx, list, VALUE_NULL);
    for (const OutputBuffer *buffer = output_buffer_top(vm); buffer; buffer = buffer->below)
        list->values[buffer->level] = describe(vm, buffer);
    return value_array(list);
}

NATIVE(ob_list_handlers)
{
    return describe_all(vm, name_of);
}

NATIVE(ob_get_status)
{
    const OutputBuffer *top = output_buffer_top(vm);
    return args[0].tag == KIND_TRUE || !top ? describe_all(vm, status_of) : status_of(vm, top);
}

NATIVE(headers_sent)
{
    CodePlace origin;
    bool has_started = output_has_started(vm, &origin);

    native_assign_take(vm, args[0], value_dup(value_string(origin.file ?: string_empty())));
    native_assign_take(vm, args[1], value_int(origin.line));
    return value_bool(has_started);
}

NATIVE(header_register_callback)
{
    Callable callback;
    CodePlace origin;

    if (!callable_from_argument(vm, args, 0, &callback))
        return VALUE_NULL;
    if (output_has_started(vm, &origin))
        callable_release(vm, &callback);
    else
        output_before_start_take(vm, callback);
    return VALUE_TRUE;
}

NATIVE(connection_status)
{
    return value_int(output_is_closed(vm));
}
