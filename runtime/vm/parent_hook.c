/* runtime/vm/parent_hook.c: what `parent::$name::get()` and `parent::$name::set()` call. */
#include "runtime/loader/declarations.h"
#include "runtime/vm/callable.h"
#include "runtime/vm/native.h"
#include "runtime/vm/property.h"
#include "value/static_value.h"
#include "value/string_builder.h"

/* The stand-ins that have been made, by "Class::$name::get". */
static const Module stand_ins_module = {.size = sizeof(NameMap), .is_at_rest = module_always_rests};

/* A copy of one of the two builtins below, under the name that the hook would have. */
static Function *storage_stand_in(Vm *vm, const Property *property, HookKind kind)
{
    NameMap *known = vm_module(vm, &stand_ins_module);
    StringBuilder key = {.cx = vm->cx};

    builder_append_string(&key, property->owner->name);
    builder_format(&key, "::$%s::%s", property->name->data, kind == HOOK_GET ? "get" : "set");

    Function *stand_in = name_map_find(known, builder_slice(&key));
    if (!stand_in) {
        Slice name = string_slice(static_string(&vm->arena, builder_slice(&key)));
        const Function *model =
            function_find(vm, kind == HOOK_GET ? SLICE("read_stored_property") : SLICE("write_stored_property"), true);
        stand_in = arena_copy(&vm->arena, model, sizeof(Function));
        stand_in->name = static_string(&vm->arena, slice_from(name, property->owner->name->length + 2));
        stand_in->scope = property->owner;
        stand_in->modifiers = MOD_PUBLIC;
        *name_map_place(&vm->arena, known, name) = stand_in;
    }
    builder_discard(&key);
    return stand_in;
}

Function *parent_hook_resolve(Vm *vm, Class *scope, String *name, HookKind kind)
{
    if (!scope || !scope->parent) {
        throw_error(vm->cx, "Error", "Cannot use \"parent\" when current class scope has no parent");
        return NULL;
    }

    const Property *property = class_find_property(scope->parent, name);
    if (!property || (property->modifiers & MOD_PRIVATE)) {
        throw_error(vm->cx, "Error", "%s property %s::$%s", property ? "Cannot access private" : "Undefined",
                    scope->parent->name->data, name->data);
        return NULL;
    }
    return property->hooks[kind] ? property->hooks[kind] : storage_stand_in(vm, property, kind);
}

/* The property that the running stand-in is named after, as the object's own class has it. */
static const Property *served_property(const Value *args)
{
    const String *hook = native_frame(args)->function->name;
    Slice name = {hook->data + 1, hook->length - strlen("$::get")};

    return name_map_find(&native_this(args)->class->properties, name);
}

NATIVE(read_stored_property)
{
    return property_get_stored(vm, native_this(args), served_property(args));
}

NATIVE(write_stored_property)
{
    property_set_stored(vm, native_this(args), served_property(args), args[0]);
    return value_dup(args[0]);
}
