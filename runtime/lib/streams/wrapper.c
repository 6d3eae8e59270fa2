/* runtime/lib/streams/wrapper.c: the table of wrappers, and opening a path through it. */
#include "runtime/lib/streams/wrapper.h"

#include <errno.h>

#include "runtime/lib/streams/kinds.h"
#include "runtime/loader/declarations.h"
#include "runtime/loader/include_path.h"
#include "runtime/vm/settings.h"

enum {
    STREAM_IS_URL = 1
};

typedef struct Registration {
    Slice scheme;
    const Wrapper *wrapper;
} Registration;

typedef struct Wrappers {
    VEC(Registration) table;
    const char *includer;
} Wrappers;

static const Registration builtin_wrappers[] = {{{"php", 3}, &php_wrapper},
                                                {{"file", 4}, &file_wrapper},
                                                {{"glob", 4}, &glob_wrapper},
                                                {{"data", 4}, &data_wrapper}};

static void start_wrappers(Vm *vm, void *state)
{
    Wrappers *wrappers = state;

    for (size_t i = 0; i < COUNT_OF(builtin_wrappers); i++)
        VEC_PUSH(&vm->arena, wrappers->table, builtin_wrappers[i]);
}

static const Module wrappers_module = {
    .size = sizeof(Wrappers), .start = start_wrappers, .is_at_rest = module_always_rests};

static Registration *find_registration(Vm *vm, Slice scheme, bool in_any_case)
{
    Wrappers *wrappers = vm_module(vm, &wrappers_module);

    VEC_EACH (entry, wrappers->table) {
        if (in_any_case ? slice_equal_folded(entry->scheme, scheme) : slice_equal(entry->scheme, scheme))
            return entry;
    }
    return NULL;
}

const char *wrapper_set_includer(Vm *vm, const char *word)
{
    Wrappers *wrappers = vm_module(vm, &wrappers_module);
    const char *previous = wrappers->includer;

    wrappers->includer = word;
    return previous;
}

const char *operation_name(Vm *vm)
{
    const Wrappers *wrappers = vm_module(vm, &wrappers_module);

    if (vm->frame && vm->frame->function->is_builtin)
        return native_name(vm);
    if (wrappers->includer && !vm_threw(vm))
        return wrappers->includer;
    return vm->frame && !vm->frame->caller ? "main" : native_name(vm);
}

bool warn_about_path(Vm *vm, const char *detail, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    String *message = string_vformat(vm->cx, format, arguments);
    va_end(arguments);
    if (!vm_threw(vm))
        diagnose(vm->cx, E_WARNING, "%s(%s): %s", operation_name(vm), detail, message->data);
    string_release(vm->cx, message);
    return false;
}

static size_t scheme_prefix_length(const char *text)
{
    size_t length = 0;

    for (char byte; (byte = ascii_lower(text[length])); length++) {
        if (!(byte >= 'a' && byte <= 'z') && !(byte >= '0' && byte <= '9') && !strchr("+-.", byte))
            break;
    }
    return length;
}

size_t url_scheme_length(const char *path)
{
    size_t length = scheme_prefix_length(path);
    return length > 1 && (strncmp(path + length, "://", 3) == 0 || strncmp(path, "data:", 5) == 0) ? length : 0;
}

bool file_wrapper_is_replaced(Vm *vm)
{
    const Registration *entry = find_registration(vm, SLICE("file"), false);
    return !entry || entry->wrapper != &file_wrapper;
}

static void locate_file(Request *request, bool has_scheme, int flags)
{
    const Registration *entry = find_registration(request->vm, SLICE("file"), false);
    const char *path = request->path;

    if (has_scheme) {
        path += strncasecmp(path, "file://localhost/", 17) == 0 ? strlen("file://localhost") : strlen("file://");
        if (*path && *path != '/') {
            if (flags & OPEN_REPORT_ERRORS)
                warn_about_path(request->vm, "", "Remote host file access not supported, %s", request->path);
            return;
        }
        request->path = *path ? path : "/";
    }
    if (entry)
        request->wrapper = entry->wrapper;
    else if (flags & OPEN_REPORT_ERRORS)
        warn_about_path(request->vm, "", "file:// wrapper is disabled in the server configuration");
}

static bool allows_url(Vm *vm, Slice scheme, int flags)
{
    const Wrappers *wrappers = vm_module(vm, &wrappers_module);
    const char *setting =
        wrappers->includer && setting_bool(vm, "allow_url_fopen") ? "allow_url_include" : "allow_url_fopen";

    if (setting_bool(vm, setting))
        return true;
    if (flags & OPEN_REPORT_ERRORS)
        warn_about_path(vm, "", "%.*s:// wrapper is disabled in the server configuration by %s=0", SLICE_ARGS(scheme),
                        setting);
    return false;
}

Request request_for(Vm *vm, const char *path, Resource *context, int flags)
{
    Request request = {.vm = vm, .path = path, .context = context};
    Slice scheme = {path, url_scheme_length(path)};
    const Registration *entry = scheme.length ? find_registration(vm, scheme, false) : NULL;

    if (scheme.length && !entry && !(entry = find_registration(vm, scheme, true)))
        warn_about_path(vm, "",
                        "Unable to find the wrapper \"%.*s\" - did you forget to enable it when you "
                        "configured PHP?",
                        (int)MIN(scheme.length, 31), path);
    if (!entry || slice_equal_folded(scheme, SLICE("file")))
        locate_file(&request, entry != NULL, flags);
    else if (!entry->wrapper->is_url || allows_url(vm, scheme, flags))
        request.wrapper = entry->wrapper;
    return request;
}

Stream *request_fail(Request *request, const char *format, ...)
{
    va_list arguments;

    if (request->problem)
        string_release(request->vm->cx, request->problem);
    va_start(arguments, format);
    request->problem = string_vformat(request->vm->cx, format, arguments);
    va_end(arguments);
    return NULL;
}

static Stream *finish_opening(Request *request, Stream *stream, const String *path, const char *what, int flags)
{
    int reason = errno;

    if (stream) {
        stream->wrapper_name = request->wrapper->name;
        stream->is_url = request->wrapper->is_url;
    } else if (flags & OPEN_REPORT_ERRORS) {
        const char *problem = request->wrapper == &file_wrapper ? strerror(reason) : "operation failed";
        problem = request->wrapper ? problem : "no suitable wrapper could be found";
        warn_about_path(request->vm, path->data, "Failed to open %s: %s", what,
                        request->problem ? request->problem->data : problem);
    }
    if (request->problem)
        string_release(request->vm->cx, request->problem);
    errno = reason;
    return stream;
}

Stream *stream_open(Vm *vm, const String *path, const char *mode, int flags, Resource *context)
{
    if (!path->length) {
        throw_error(vm->cx, "ValueError", "Path must not be empty");
        return NULL;
    }
    /* An include has searched already. */
    String *found =
        (flags & (OPEN_USE_PATH | OPEN_FOR_INCLUDE)) == OPEN_USE_PATH ? include_resolve(vm, path).path : NULL;
    String *uri = found ? found : string_dup(path);
    Request request = request_for(vm, uri->data, context, flags);
    Stream *stream = NULL;

    if (request.wrapper && !request.wrapper->ops->open)
        request_fail(&request, "wrapper does not support stream open");
    else if (request.wrapper && !vm_threw(vm))
        stream = request.wrapper->ops->open(&request, mode, flags & ~OPEN_REPORT_ERRORS & ~(found ? OPEN_USE_PATH : 0));
    stream = finish_opening(&request, stream, uri, "stream", flags);
    if (stream && stream->uri)
        string_release(vm->cx, stream->uri);
    if (stream)
        stream->uri = uri;
    else
        string_release(vm->cx, uri);
    return stream;
}

Stream *stream_open_directory(Vm *vm, const String *path, int flags, Resource *context)
{
    if (!path->length)
        return NULL;

    Request request = request_for(vm, path->data, context, flags);
    Stream *stream = NULL;
    if (request.wrapper && request.wrapper->ops->open_directory)
        stream = request.wrapper->ops->open_directory(&request);
    else if (request.wrapper)
        request_fail(&request, "not implemented");
    return finish_opening(&request, stream, path, "directory", flags);
}

static void add_registration(Vm *vm, Slice scheme, const Wrapper *wrapper)
{
    Wrappers *wrappers = vm_module(vm, &wrappers_module);
    VEC_PUSH(&vm->arena, wrappers->table, (Registration){{arena_text(&vm->arena, scheme), scheme.length}, wrapper});
}

static void remove_registration(Vm *vm, Registration *entry)
{
    Wrappers *wrappers = vm_module(vm, &wrappers_module);

    wrappers->table.count--;
    memmove(entry, entry + 1, (size_t)(wrappers->table.items + wrappers->table.count - entry) * sizeof *entry);
}

NATIVE(stream_wrapper_register)
{
    const String *scheme = args[0].string;
    Class *class = class_load(vm, args[1].string);

    if (!class)
        return vm_threw(vm) ? VALUE_NULL
                            : throw_argument_error(vm, "TypeError", 1, "must be a valid class name, %s given",
                                                   args[1].string->data);
    /* PHP makes a resource of it. */
    value_release(vm->cx, value_resource(stream_resource_new(vm, NULL, NULL)));
    if (find_registration(vm, string_slice(scheme), false))
        return native_diagnose(vm, E_WARNING, "Protocol %s:// is already defined.", scheme->data);
    if (scheme_prefix_length(scheme->data) != scheme->length)
        return native_diagnose(vm, E_WARNING,
                               "Invalid protocol scheme specified. Unable to register wrapper class %s to %s://",
                               class->name->data, scheme->data);

    Wrapper *wrapper = ARENA_NEW(&vm->arena, Wrapper);
    *wrapper = (Wrapper){"user-space", &user_wrapper_ops, args[2].integer & STREAM_IS_URL, class};
    add_registration(vm, string_slice(scheme), wrapper);
    return VALUE_TRUE;
}

NATIVE(stream_wrapper_unregister)
{
    Registration *entry = find_registration(vm, string_slice(args[0].string), false);

    if (!entry)
        return native_diagnose(vm, E_WARNING, "Unable to unregister URL wrapper for %s://", args[0].string->data);
    remove_registration(vm, entry);
    return VALUE_TRUE;
}

NATIVE(stream_wrapper_restore)
{
    Slice scheme = string_slice(args[0].string);
    Registration *entry = find_registration(vm, scheme, false);

    for (const Registration *builtin = builtin_wrappers; builtin < builtin_wrappers + COUNT_OF(builtin_wrappers);
         builtin++) {
        if (!slice_equal(builtin->scheme, scheme))
            continue;
        if (entry && entry->wrapper == builtin->wrapper) {
            native_diagnose(vm, E_NOTICE, "%s:// was never changed, nothing to restore", scheme.data);
            return VALUE_TRUE;
        }
        if (entry)
            remove_registration(vm, entry);
        add_registration(vm, scheme, builtin->wrapper);
        return VALUE_TRUE;
    }
    return native_diagnose(vm, E_WARNING, "%s:// never existed, nothing to restore", scheme.data);
}

NATIVE(stream_get_wrappers)
{
    const Wrappers *wrappers = vm_module(vm, &wrappers_module);
    Array *schemes = array_new(vm->cx, wrappers->table.count);

    VEC_EACH (entry, wrappers->table)
        array_append_take(vm->cx, schemes, value_text(vm->cx, entry->scheme));
    return value_array(schemes);
}
