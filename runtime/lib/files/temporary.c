#include "runtime/lib/files/temporary.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "runtime/lib/streams/kinds.h"
#include "runtime/lib/strings/path.h"
#include "runtime/vm/settings.h"

enum {
    LONGEST_PREFIX = 63
};

static String *find_system_directory(Vm *vm)
{
    const String *setting = setting_peek(vm, "sys_temp_dir");
    const char *path = setting && setting->length ? setting->data : getenv("TMPDIR");
    Slice text = slice_of(path && *path ? path : "/tmp");

    text.length -= slice_ends_with(text, SLICE("/"));
    return string_new(vm->cx, text);
}

/* PHP decides once, so a later change to the environment makes no difference. */
static String *system_directory(Vm *vm)
{
    static const Module directory_module = {.size = sizeof(String *)};
    String **directory = vm_module(vm, &directory_module);

    if (!*directory)
        *directory = find_system_directory(vm);
    return string_dup(*directory);
}

static int create_in(Vm *vm, const char *directory, const char *prefix, String **path)
{
    char real[PATH_MAX];

    if (!realpath(directory, real))
        return -1;
    /* As long a name as PHP makes; only the last six letters vary. */
    *path = string_format(vm->cx, "%s/%s%013xXXXXXX", real[1] ? real : "", prefix, (unsigned)getpid());
    int descriptor = mkstemp((*path)->data);
    if (descriptor < 0)
        string_release(vm->cx, *path);
    return descriptor;
}

int temporary_file_create(Vm *vm, const char *directory, const char *prefix, String **path)
{
    if (*directory)
        return create_in(vm, directory, prefix, path);

    String *fallback = system_directory(vm);
    int descriptor = create_in(vm, fallback->length ? fallback->data : "/", prefix, path);
    string_release(vm->cx, fallback);
    return descriptor;
}

NATIVE(sys_get_temp_dir)
{
    return value_string(system_directory(vm));
}

NATIVE(tempnam)
{
    char prefix[LONGEST_PREFIX + 1];
    const char *directory = args[0].string->data;
    String *path;

    if (!path_argument(vm, args, 0) || !path_argument(vm, args, 1))
        return VALUE_NULL;
    snprintf(prefix, sizeof prefix, "%.*s", SLICE_ARGS(path_base(string_slice(args[1].string))));
    int descriptor = temporary_file_create(vm, directory, prefix, &path);
    if (descriptor < 0 && *directory) {
        native_diagnose(vm, E_NOTICE, "file created in the system's temporary directory");
        descriptor = temporary_file_create(vm, "", prefix, &path);
    }
    if (descriptor < 0)
        return VALUE_FALSE;
    close(descriptor);
    return value_string(path);
}

NATIVE(tmpfile)
{
    String *path;
    int descriptor = temporary_file_create(vm, "", "php", &path);

    if (descriptor < 0)
        return VALUE_FALSE;
    Stream *stream = descriptor_stream_new(vm, descriptor, "r+b");
    stream->uri = path;
    stream->wrapper_name = "plainfile";
    stream->reads_fully = stream->is_temporary = true;
    stream->is_shared = false;
    return stream_value_take(stream);
}
