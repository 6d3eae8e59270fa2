#include "preeval/guard.h"

#include "runtime/lib/streams/context.h"
#include "runtime/loader/held_files.h"
#include "runtime/loader/unit.h"
#include "runtime/vm/evaluation.h"
#include "runtime/vm/native.h"

/* `names` has a space on each side of each. */
static bool is_among(const Function *builtin, const char *names)
{
    Slice name = string_slice(builtin->name);

    for (const char *at = names; builtin->is_builtin && (at = strstr(at, name.data)); at++) {
        if (at[-1] == ' ' && at[name.length] == ' ')
            return true;
    }
    return false;
}

static Value refuse(Vm *vm, Value *args, Obstacle obstacle)
{
    evaluation_refuse(vm, obstacle, "calls %s()", function_display_name(vm, native_frame(args)->function));
    return VALUE_NULL;
}

static Value refuse_world(Vm *vm, Value *args)
{
    return refuse(vm, args, OBSTACLE_WORLD);
}

static Value refuse_input(Vm *vm, Value *args)
{
    return refuse(vm, args, OBSTACLE_INPUT);
}

static Value refuse_state(Vm *vm, Value *args)
{
    return refuse(vm, args, OBSTACLE_STATE);
}

static HeldFile require_held(Vm *vm, const String *path)
{
    HeldFile file =
        path->data[0] == '/' && strlen(path->data) == path->length ? held_find(vm, path->data) : (HeldFile){0};

    if (file.kind == HELD_NOTHING)
        evaluation_refuse(vm, OBSTACLE_FILE, "looks for %s%s", path->data,
                          path->data[0] == '/' ? ", which is not in the repo" : " outside the repo");
    return file;
}

static Value ask_about_held_file(Vm *vm, Value *args)
{
    const Function *builtin = native_frame(args)->function;

    require_held(vm, args[0].string);
    return system_native_function(builtin->unit->stored->index, builtin->index)(vm, args);
}

/* Streams cannot be stored, so this does what opening one shows in the ids of later resources. */
static Value contents_without_stream_take(Vm *vm, String *contents)
{
    default_stream_context(vm);
    vm->cx->last_resource_id++;
    return value_string(contents);
}

static bool reads_standard_input(const Value *args)
{
    return native_argc(args) == 1 && slice_equal(string_slice(args[0].string), SLICE("php://stdin"));
}

static Value read_held_file(Vm *vm, Value *args)
{
    if (reads_standard_input(args))
        return refuse_input(vm, args);

    HeldFile file = require_held(vm, args[0].string);
    if (native_argc(args) != 1 || !file.has_contents)
        return refuse_world(vm, args);
    return contents_without_stream_take(vm, held_contents(vm, file));
}

static Value read_held_file_or_nothing(Vm *vm, Value *args)
{
    return reads_standard_input(args) ? contents_without_stream_take(vm, string_empty()) : read_held_file(vm, args);
}

/* A method is guarded before it has its class. None has the name of a function that gets more than its effects allow.
 */
NativeFunction *guard_builtin(const Function *builtin)
{
    /* They touch the world only by printing or by searching for a file, and those are watched. */
    if (is_among(builtin, " print_r var_export stream_resolve_include_path "))
        return builtin->native;
    /* So is the one source of seeds. */
    if (is_among(builtin, " mt_srand srand mt_rand rand shuffle str_shuffle array_rand "))
        return builtin->native;
    if (is_among(builtin, " file_exists is_file is_dir is_readable realpath "))
        return ask_about_held_file;
    if (is_among(builtin, " file_get_contents "))
        return read_held_file;
    if (is_among(builtin, " getenv program_arguments "))
        return refuse_input;
    /* What they leave behind is neither a value nor a module's state. */
    if (is_among(builtin, " assert_options gc_collect_cycles gc_mem_caches memory_reset_peak_usage "))
        return refuse_state;
    if (!builtin->is_builtin || (builtin->info->effects & (EFFECT_READS_EXTERNAL | EFFECT_WRITES_EXTERNAL)))
        return refuse_world;
    return builtin->native;
}

/* The evaluating process has no environment and no arguments. */
NativeFunction *guard_builtin_without_input(const Function *builtin)
{
    if (is_among(builtin, " getenv program_arguments "))
        return builtin->native;
    return is_among(builtin, " file_get_contents ") ? read_held_file_or_nothing : guard_builtin(builtin);
}
