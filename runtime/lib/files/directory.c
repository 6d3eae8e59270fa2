/* runtime/lib/files/directory.c: reading directories, and the working directory. */
#include <errno.h>
#include <stdlib.h>

#include "runtime/lib/files/status.h"
#include "runtime/lib/streams/context.h"
#include "runtime/lib/streams/stream.h"
#include "runtime/loader/declarations.h"
#include "runtime/loader/held_files.h"
#include "runtime/vm/property.h"

enum {
    SCANDIR_SORT_ASCENDING = 0,
    SCANDIR_SORT_NONE = 2
};

/* The directory that was opened last, which the builtins fall back on. */
static const Module last_opened_module = {.size = sizeof(Value)};

static Stream *open_argument(Vm *vm, const Value *args, uint32_t context_index)
{
    Resource *context = path_argument(vm, args, 0) ? stream_context_argument(vm, args, context_index) : NULL;
    return context ? stream_open_directory(vm, args[0].string, OPEN_REPORT_ERRORS, context) : NULL;
}

NATIVE(opendir)
{
    Value handle = stream_value_take(open_argument(vm, args, 1));

    if (handle.tag == TAG_RESOURCE)
        value_replace_take(vm->cx, vm_module(vm, &last_opened_module), value_dup(handle));
    return handle;
}

NATIVE(dir)
{
    Value handle = native_opendir(vm, args);
    if (handle.tag != TAG_RESOURCE)
        return handle;

    Class *class = builtin_class(vm, "Directory");
    Object *directory = object_new_unchecked(vm, class, 0);
    *object_slot(directory, class, "path") = value_dup(args[0]);
    *object_slot(directory, class, "handle") = handle;
    return value_object(directory);
}

/* NULL after throwing. */
static Stream *handle_argument(Vm *vm, const Value *args)
{
    const Value *last = vm_module(vm, &last_opened_module);

    if (args[0].tag == KIND_NULL) {
        native_diagnose(vm, E_DEPRECATED,
                        "Passing null is deprecated, instead the last opened directory stream should be provided");
        if (!stream_of(*last) && !vm_threw(vm))
            throw_error(vm->cx, "TypeError", "No resource supplied");
        return vm_threw(vm) ? NULL : stream_of(*last);
    }
    if (args[0].tag != TAG_RESOURCE) {
        throw_argument_error(vm, "TypeError", 0, "must be of type resource or null, %s given",
                             value_name(vm->cx, args[0]));
        return NULL;
    }
    Stream *stream = stream_argument(vm, args, 0);
    if (stream && !stream->ops->next_entry)
        throw_argument_error(vm, "TypeError", 0, "must be a valid Directory resource");
    return vm_threw(vm) ? NULL : stream;
}

static Stream *handle_property(Vm *vm, const Value *args)
{
    Object *directory = native_this(args);
    Value handle = *object_slot(directory, directory->class, "handle");
    Stream *stream = stream_of(handle);

    if (handle.tag == KIND_UNINIT)
        throw_error(vm->cx, "Error", "Internal directory stream has been altered");
    else if (!stream || !stream->ops->next_entry)
        throw_error(vm->cx, "TypeError", "%s(): cannot use Directory resource after it has been closed",
                    native_name(vm));
    return vm_threw(vm) ? NULL : stream;
}

static Value read_entry(Stream *stream)
{
    String *name = stream ? stream_next_entry(stream) : NULL;
    return name ? value_string(name) : VALUE_FALSE;
}

static Value rewind_directory(Stream *stream)
{
    if (stream)
        stream_seek(stream, 0, SEEK_SET);
    return VALUE_NULL;
}

static Value close_directory(Vm *vm, Stream *stream)
{
    Value *last = vm_module(vm, &last_opened_module);
    bool is_last = stream_of(*last) == stream;

    if (!stream || stream->busy)
        return VALUE_NULL;
    stream_close(stream);
    if (is_last)
        value_replace_take(vm->cx, last, VALUE_NULL);
    return VALUE_NULL;
}

NATIVE(readdir)
{
    return read_entry(handle_argument(vm, args));
}

NATIVE(rewinddir)
{
    return rewind_directory(handle_argument(vm, args));
}

NATIVE(closedir)
{
    return close_directory(vm, handle_argument(vm, args));
}

NATIVE_METHOD(Directory, read)
{
    return read_entry(handle_property(vm, args));
}

NATIVE_METHOD(Directory, rewind)
{
    return rewind_directory(handle_property(vm, args));
}

NATIVE_METHOD(Directory, close)
{
    return close_directory(vm, handle_property(vm, args));
}

NATIVE_CLASS(Directory) = {.refusal = "Cannot directly construct Directory, use dir() instead"};

static int ascending(const void *a, const void *b)
{
    return strcmp(((const Value *)a)->string->data, ((const Value *)b)->string->data);
}

static int descending(const void *a, const void *b)
{
    return ascending(b, a);
}

NATIVE(scandir)
{
    if (!args[0].string->length)
        return throw_argument_error(vm, "ValueError", 0, "must not be empty");

    errno = 0;
    Stream *stream = open_argument(vm, args, 2);
    if (!stream)
        return vm_threw(vm) ? VALUE_NULL : native_diagnose(vm, E_WARNING, "(errno %d): %s", errno, strerror(errno));
    Array *names = array_new(vm->cx, 0);
    for (String *name; (name = stream_next_entry(stream));)
        array_append_take(vm->cx, names, value_string(name));
    stream_release(stream);
    if (args[1].integer != SCANDIR_SORT_NONE && names->count)
        qsort(names->values, names->count, sizeof(Value),
              args[1].integer == SCANDIR_SORT_ASCENDING ? ascending : descending);
    return value_array(names);
}

NATIVE(chdir)
{
    if (!path_argument(vm, args, 0))
        return VALUE_NULL;
    if (!held_change_directory(vm, args[0].string->data))
        return native_diagnose(vm, E_WARNING, "%s (errno %d)", strerror(errno), errno);
    status_cache_clear(vm);
    return VALUE_TRUE;
}

NATIVE(getcwd)
{
    String *path = held_working_directory(vm);
    return path ? value_string(path) : VALUE_FALSE;
}
