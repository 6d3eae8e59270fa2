#include "runtime/loader/held_files.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/name_map.h"
#include "runtime/vm/errors.h"

enum {
    BLOCK_SIZE = 512,
    PREFERRED_READ = 4096
};

typedef struct HeldState {
    Buffer given, real;
    NameMap changed;     /* the paths of units whose file the program has written or removed */
    String *latest_path; /* that was looked for, as a template is included over and over; or NULL */
    uint32_t latest_unit;
    Buffer directory; /* the working one, while only the repo has it */
} HeldState;

static void stop_held(UNUSED Vm *vm, void *opaque)
{
    HeldState *state = opaque;

    buffer_free(&state->given);
    buffer_free(&state->real);
    buffer_free(&state->directory);
}

static const Module held_module = {.size = sizeof(HeldState), .stop = stop_held, .is_at_rest = module_always_rests};

static bool append_working_directory(const HeldState *state, Buffer *out)
{
    char path[PATH_MAX];

    if (!state->directory.length && !getcwd(path, sizeof path))
        return false;
    buffer_append(out, state->directory.length ? buffer_slice(&state->directory) : slice_of(path));
    return true;
}

/* Valid until the next call. Empty if the path is relative and the working directory has gone. */
static Slice anchor(HeldState *state, const char *path)
{
    state->given.length = 0;
    if (*path != '/' && !append_working_directory(state, &state->given))
        return SLICE("");
    if (*path != '/')
        buffer_append_byte(&state->given, '/');
    buffer_append(&state->given, slice_of(path));
    return buffer_slice(&state->given);
}

HeldFile held_find(Vm *vm, const char *path)
{
    HeldFile file = {.disk_path = path};
    Diagnostic error = {0};

    if (!vm->options.repo || !repo_has_files(vm->options.repo) || !*path)
        return file;
    HeldState *state = vm_module(vm, &held_module);
    Slice absolute = anchor(state, path);
    if (!absolute.length)
        return file;
    if (!repo_find_file(vm->options.repo, absolute, &file.stored, &state->real, &error))
        fatal_damage(vm, &error);
    if (state->directory.length || strstr(path, ".."))
        file.disk_path = buffer_text(&state->real);
    if (file.stored.index != NO_INDEX) {
        file.kind = file.stored.row.kind == FILE_DIRECTORY ? HELD_DIRECTORY : HELD_FILE;
        file.has_contents = file.stored.row.kind == FILE_DATA;
        file.path = buffer_slice(&state->real);
    }
    return file;
}

String *held_contents(Vm *vm, HeldFile file)
{
    Diagnostic error = {0};
    Slice contents;

    if (!repo_read_contents(vm->options.repo, &file.stored, &contents, &error))
        fatal_damage(vm, &error);
    return string_new(vm->cx, contents);
}

/* Everything is as old as the repo, so that a cache which was made from an earlier build is stale. */
void held_status(Vm *vm, HeldFile file, struct stat *status)
{
    struct timespec time = {.tv_sec = repo_modified_time(vm->options.repo)};
    size_t size = file.kind == HELD_FILE ? file.stored.row.size : PREFERRED_READ;

    *status = (struct stat){.st_mode = file.kind == HELD_FILE ? S_IFREG | 0444 : S_IFDIR | 0555,
                            .st_ino = (ino_t)file.stored.index + 1,
                            .st_nlink = 1,
                            .st_size = (off_t)size,
                            .st_blksize = PREFERRED_READ,
                            .st_blocks = (blkcnt_t)(align_up(size, BLOCK_SIZE) / BLOCK_SIZE),
                            .st_atim = time,
                            .st_mtim = time,
                            .st_ctim = time};
}

Array *held_names(Vm *vm, HeldFile directory)
{
    Array *names = array_new_map(vm->cx, 0);
    Diagnostic error = {0};
    StoredFile child;

    array_set_field_take(vm->cx, names, ".", VALUE_NULL);
    array_set_field_take(vm->cx, names, "..", VALUE_NULL);
    for (uint32_t i = 0; i < directory.stored.row.size; i++) {
        if (!repo_read_file(vm->options.repo, directory.stored.row.start + i, &child, &error))
            fatal_damage(vm, &error);
        String *name = string_new(vm->cx, child.name);
        array_set_take(vm->cx, names, key_name(name),
                       value_bool(child.row.kind != FILE_DIRECTORY && child.row.kind != FILE_LINK));
        string_release(vm->cx, name);
    }
    return names;
}

String *held_working_directory(Vm *vm)
{
    Slice path = anchor(vm_module(vm, &held_module), "");
    return path.length ? string_new(vm->cx, (Slice){path.data, path.length - 1}) : NULL;
}

/* Relative paths that the repo lacks must not reach the directory that the program has left. */
static bool enter_nowhere(void)
{
    char path[] = "/tmp/kiln-XXXXXX";

    if (!mkdtemp(path))
        return false;
    bool succeeded = chdir(path) == 0;
    return rmdir(path) == 0 && succeeded;
}

bool held_change_directory(Vm *vm, const char *path)
{
    HeldState *state = vm_module(vm, &held_module);
    HeldFile held = held_find(vm, path);
    bool is_on_disk = chdir(held.disk_path) == 0;

    if (!is_on_disk && (held.kind != HELD_DIRECTORY || !enter_nowhere()))
        return false;
    state->directory.length = 0;
    if (!is_on_disk)
        buffer_append(&state->directory, buffer_slice(&state->real));
    return true;
}

String *held_absolute_path(Vm *vm, const char *path)
{
    Slice rest = anchor(vm_module(vm, &held_module), path);
    String *out = string_alloc(vm->cx, rest.length + 1);
    size_t length = 0;

    while (rest.length) {
        const char *slash = memchr(rest.data, '/', rest.length);
        Slice segment = {rest.data, slash ? (size_t)(slash - rest.data) : rest.length};
        if (slice_equal(segment, SLICE(".."))) {
            while (length && out->data[--length] != '/')
                continue;
        } else if (segment.length && !slice_equal(segment, SLICE("."))) {
            out->data[length++] = '/';
            memcpy(out->data + length, segment.data, segment.length);
            length += segment.length;
        }
        rest = slice_from(rest, segment.length + (slash != NULL));
    }
    if (!length && out->length > 1)
        out->data[length++] = '/';
    return string_resize_take(vm->cx, out, length);
}

static uint32_t find_unit(Vm *vm, const String *path)
{
    Diagnostic error = {0};
    uint32_t unit = NO_INDEX;

    if (vm->options.repo && !repo_find_path(vm->options.repo, string_slice(path), &unit, &error))
        fatal_damage(vm, &error);
    return unit;
}

uint32_t held_unit(Vm *vm, const String *path)
{
    HeldState *state = vm_module(vm, &held_module);

    if (state->changed.entries.count && name_map_find(&state->changed, string_slice(path)))
        return NO_INDEX;
    if (!state->latest_path || !string_equal(state->latest_path, path)) {
        state->latest_unit = find_unit(vm, path);
        if (state->latest_path)
            string_release(vm->cx, state->latest_path);
        state->latest_path = string_new(vm->cx, string_slice(path));
    }
    return state->latest_unit;
}

bool held_allow_change(Vm *vm, const char *path)
{
    HeldState *state = vm_module(vm, &held_module);

    if (held_find(vm, path).kind == HELD_FILE)
        return false;
    String *absolute = held_absolute_path(vm, path);
    if (held_unit(vm, absolute) != NO_INDEX)
        *name_map_place(&vm->arena, &state->changed, slice_of(arena_text(&vm->arena, string_slice(absolute)))) = state;
    string_release(vm->cx, absolute);
    return true;
}
