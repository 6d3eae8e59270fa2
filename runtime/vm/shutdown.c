#include "runtime/vm/shutdown.h"

#include "runtime/loader/unit.h"
#include "runtime/startup/startup.h"
#include "runtime/vm/evaluation.h"
#include "runtime/vm/exception.h"
#include "runtime/vm/object.h"
#include "runtime/vm/output_buffer.h"
#include "runtime/vm/output_start.h"
#include "runtime/vm/settings.h"
#include "runtime/vm/variables.h"

static const Module shutdown_module = {.size = sizeof(ShutdownCalls), .is_at_rest = module_always_rests};

const ShutdownCalls *shutdown_calls(Vm *vm)
{
    return vm_module(vm, &shutdown_module);
}

void shutdown_register_take(Vm *vm, Callable callable, Array *arguments)
{
    ShutdownCalls *calls = vm_module(vm, &shutdown_module);
    VEC_PUSH(&vm->arena, *calls, (ShutdownCall){callable, arguments});
}

/* A function may register more. */
static void call_shutdown_functions(Vm *vm, UNUSED void *context)
{
    const ShutdownCalls *calls = vm_module(vm, &shutdown_module);

    for (uint32_t i = 0; i < calls->count; i++) {
        ShutdownCall call = calls->items[i];
        value_release(vm->cx, vm_call_with_array(vm, &call.callable, NULL, 0, call.arguments));
        if (!exception_settle(vm))
            return;
    }
}

static void settle_or_abandon(Vm *vm)
{
    if (!exception_settle(vm))
        vm_abandon(vm);
}

/* Unsets, last first, each global that is the only holder of an object. */
static void release_lone_globals(Vm *vm)
{
    for (uint32_t position = vm->globals.variables->used; position-- > 0;) {
        Array *globals = vm->globals.variables;
        if (array_has_position(globals, position) && globals->values[position].tag == TAG_OBJECT &&
            globals->values[position].header->count == 1) {
            value_release(vm->cx, array_extract_at(vm->cx, globals, position));
            settle_or_abandon(vm);
        }
    }
}

static bool awaits_destructor(const Object *object)
{
    const Class *class = object->class;
    return !(object->flags & OBJECT_DESTRUCTED) &&
           (class->magic[MAGIC_DESTRUCT] || (class->native && class->native->destruct));
}

static bool any_awaits_destructor(const Vm *vm)
{
    for (uint32_t id = 1; id < vm->objects.count; id++) {
        const Object *object = object_with_id(vm, id);
        if (object && awaits_destructor(object))
            return true;
    }
    return false;
}

static void call_destructors(Vm *vm, UNUSED void *context)
{
    uint32_t count;

    /* Nothing else can see objects being freed, and freeing a large heap takes long. */
    if (!any_awaits_destructor(vm))
        return;
    do {
        count = vm->globals.variables->count;
        release_lone_globals(vm);
    } while (count != vm->globals.variables->count);

    for (uint32_t id = 1; id < vm->objects.count; id++) {
        Object *object = object_with_id(vm, id);
        if (!object || !awaits_destructor(object))
            continue;
        /* Objects that the destructor makes must come later in the table, and the object is never freed. */
        vm->objects.free_id = 0;
        object_destruct(vm, object_dup(object));
        settle_or_abandon(vm);
    }
}

static void end_output_buffers(Vm *vm, UNUSED void *context)
{
    while (output_buffer_top(vm)) {
        output_buffer_end(vm, false);
        settle_or_abandon(vm);
    }
    output_announce_start(vm);
    settle_or_abandon(vm);
}

static void finish_module(Vm *vm, void *context)
{
    const ModuleState *entry = context;

    entry->module->finish(vm, entry->state);
    exception_settle(vm);
}

void shutdown_run(Vm *vm)
{
    vm_protect(vm, call_shutdown_functions, NULL);
    vm_protect(vm, call_destructors, NULL);
    if (!vm_protect(vm, end_output_buffers, NULL))
        output_buffers_drop(vm);
    vm_cancel_destructors(vm);
    for (uint32_t i = 0; i < vm->modules.count; i++) {
        ModuleState entry = vm->modules.items[i];
        if (entry.module->finish)
            vm_protect(vm, finish_module, &entry);
    }
    output_sync(vm);
}

static void require_named_by(Vm *vm, const char *setting)
{
    const String *path = setting_peek(vm, setting);

    if (path && path->length && !vm_threw(vm))
        value_release(vm->cx, unit_include(vm, NULL, REQUIRE, value_string(path)));
}

static void start_afresh(Vm *vm)
{
    static const char request_inputs[][8] = {"_GET", "_POST", "_COOKIE", "_FILES"};

    startup_set_arguments(vm);
    for (size_t i = 0; i < COUNT_OF(request_inputs); i++)
        array_set_field_take(vm->cx, vm->globals.variables, request_inputs[i], value_array(array_empty()));
    /* It keeps the place of $_SERVER, which is filled in when it is first needed. */
    array_set_field_take(vm->cx, vm->globals.variables, "_SERVER", VALUE_NULL);
    uint32_t entry = unit_read_entry(vm);
    require_named_by(vm, "auto_prepend_file");
    if (!vm_threw(vm))
        value_release(vm->cx, unit_run_entry(vm, entry));
}

static void run_entry(Vm *vm, UNUSED void *context)
{
    if (!startup_resume(vm))
        start_afresh(vm);
    if (!vm_threw(vm))
        evaluation_refuse(vm, OBSTACLE_NONE, "ends the script");
    require_named_by(vm, "auto_append_file");
    if (vm_threw(vm))
        evaluation_refuse(vm, OBSTACLE_ERROR, "throws an uncaught %s", vm->cx->exception->class->name->data);
    exception_settle(vm);
}

int vm_run_main(Vm *vm, int argc, char *const *argv)
{
    vm->argc = argc;
    vm->argv = argv;
    vm_protect(vm, run_entry, NULL);
    shutdown_run(vm);
    return vm->exit_status;
}
