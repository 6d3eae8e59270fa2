/* runtime/lib/strings/path.c: basename, dirname and pathinfo, which look only at the text of a path. */
#include "runtime/lib/strings/path.h"

#include "runtime/lib/strings/bytes.h"

static Slice without_last_slashes(Slice path)
{
    while (path.length && path.data[path.length - 1] == '/')
        path.length--;
    return path;
}

Slice path_base(Slice path)
{
    path = without_last_slashes(path);
    const char *slash = memrchr(path.data, '/', path.length);
    return slash ? slice_between(slash + 1, path.data + path.length) : path;
}

/* A start of the path, or a static ".". */
static Slice path_directory(Slice path)
{
    if (!path.length)
        return path;
    Slice base = path_base(path);
    if (base.length && base.data == path.data)
        return SLICE(".");
    Slice directory = without_last_slashes(slice_between(path.data, base.data));
    return directory.length ? directory : (Slice){path.data, 1};
}

NATIVE(basename)
{
    Slice base = path_base(string_slice(args[0].string)), suffix = string_slice(args[1].string);

    if (suffix.length < base.length && slice_ends_with(base, suffix))
        base.length -= suffix.length;
    return value_part(vm->cx, args[0].string, base);
}

NATIVE(dirname)
{
    Slice path = string_slice(args[0].string);
    int64_t levels = args[1].integer;

    if (levels < 1)
        return throw_argument_error(vm, "ValueError", 1, "must be greater than or equal to 1");
    do
        path = path_directory(path);
    while (--levels && path.length > 1);
    return value_text(vm->cx, path);
}

NATIVE(pathinfo)
{
    enum {
        PATHINFO_ALL = 15
    };
    static const char names[][10] = {"dirname", "basename", "extension", "filename"};
    Slice path = string_slice(args[0].string), directory = path_directory(path), base = path_base(path);
    const char *dot = memrchr(base.data, '.', base.length);
    Slice parts[] = {{0}, base, {0}, dot ? slice_between(base.data, dot) : base};
    Array *all = args[1].integer == PATHINFO_ALL ? array_new_map(vm->cx, COUNT_OF(parts)) : NULL;

    if (directory.data[0])
        parts[0] = (Slice){directory.data, strnlen(directory.data, directory.length)};
    if (dot)
        parts[2] = slice_between(dot + 1, base.data + base.length);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (!parts[i].data || !(args[1].integer >> i & 1))
            continue;
        if (!all)
            return value_text(vm->cx, parts[i]);
        array_set_field_take(vm->cx, all, names[i], value_text(vm->cx, parts[i]));
    }
    return all ? value_array(all) : value_string(string_empty());
}
