/* runtime/lib/reflection/extension.c: ReflectionExtension, and which extension a builtin belongs to. */
#include "model/extensions.h"
#include "runtime/lib/reflection/reflector.h"

const char *reflected_extension(const Reflector *reflector)
{
    bool is_function = reflector->subject & (SUBJECT_FUNCTION | SUBJECT_METHOD);

    /* The methods of enums, and those that stand for others, are in none. */
    if (!reflector->is_builtin || reflector->is_invoker || (is_function && reflector->function->forwards_to) ||
        (reflector->owner && !(reflector->owner->traits & IS_BUILTIN)))
        return NULL;
    if (reflector->subject == SUBJECT_FUNCTION)
        return extension_of_function(reflector->name, reflector->unit->path);
    return reflector->unit ? extension_of_file(reflector->unit->path) : "Core";
}

static Reflector reflect_extension(Vm *vm, const char *name)
{
    String *text = string_new(vm->cx, slice_of(name));
    return (Reflector){.subject = SUBJECT_OTHER, .name = text, .held = value_string(text)};
}

REFLECTOR_METHOD(Reflector, getExtensionName)
{
    const char *name = reflected_extension(self);
    return name ? value_text(vm->cx, slice_of(name)) : VALUE_FALSE;
}

REFLECTOR_METHOD(Reflector, getExtension)
{
    const char *name = reflected_extension(self);

    if (!name)
        return VALUE_NULL;

    Reflector extension = reflect_extension(vm, name);
    Value object = reflector_new(vm, REFLECTION_Extension, &extension);
    value_release(vm->cx, extension.held);
    return object;
}

NATIVE_METHOD(ReflectionExtension, __construct)
{
    const char *name = extension_named(string_slice(args[0].string));

    if (!name)
        return throw_reflection(vm, "Extension \"%s\" does not exist", args[0].string->data);

    Reflector extension = reflect_extension(vm, name);
    reflector_assign(vm, native_this(args), &extension);
    value_release(vm->cx, extension.held);
    return VALUE_NULL;
}

static Value reflect_symbol(Vm *vm, SymbolKind kind, Slice name)
{
    if (kind == SYMBOL_FUNCTION)
        return function_reflector_new(vm, function_find(vm, name, true), VALUE_UNINIT);
    if (kind == SYMBOL_CLASS)
        return class_reflector_new(vm, class_find(vm, name));

    const Value *value = constant_value(vm, constant_lookup(vm, name));
    return value ? value_dup(*value) : VALUE_NULL;
}

static Value list_symbols(Vm *vm, const Reflector *self, SymbolKind kind)
{
    Array *names = system_names(vm, kind), *symbols = array_new_map(vm->cx, 0);
    uint32_t index;

    ARRAY_EACH (position, names) {
        const String *name = names->values[position].string;
        const SourceUnit *unit = system_symbol(vm, kind, string_slice(name), &index);
        const char *extension =
            kind == SYMBOL_FUNCTION ? extension_of_function(name, unit->path) : extension_of_file(unit->path);
        if (strcmp(extension, self->name->data) == 0)
            array_set_take(vm->cx, symbols, key_name(name), reflect_symbol(vm, kind, string_slice(name)));
    }
    array_release(vm->cx, names);
    return value_array(symbols);
}

REFLECTOR_METHOD(ReflectionExtension, getFunctions)
{
    return list_symbols(vm, self, SYMBOL_FUNCTION);
}

REFLECTOR_METHOD(ReflectionExtension, getConstants)
{
    return list_symbols(vm, self, SYMBOL_CONSTANT);
}

REFLECTOR_METHOD(ReflectionExtension, getClasses)
{
    return list_symbols(vm, self, SYMBOL_CLASS);
}
