/* runtime/lib/declarations.c: declaring constants and aliases by name, and listing what a program has declared. */
#include "runtime/loader/include_path.h"
#include "runtime/loader/tables.h"
#include "runtime/vm/errors.h"
#include "runtime/vm/native.h"
#include "runtime/vm/register/caches.h"

/* Constants */

/* A constant's value has no references in it. Null after throwing. */
static Value without_references(Vm *vm, Value value)
{
    if (value.tag != TAG_ARRAY)
        return value_dup(value);
    if (value.header->flags & HEADER_VISITING)
        return throw_argument_error(vm, "ValueError", 1, "cannot be a recursive array");
    if (!context_has_stack(vm->cx))
        return VALUE_NULL;

    Array *copy = array_copy(vm->cx, value.array);
    value.header->flags |= HEADER_VISITING;
    ARRAY_EACH (position, copy) {
        Value *element = &copy->values[position];
        if (!vm_threw(vm))
            value_replace_take(vm->cx, element, without_references(vm, value_deref(*element)));
    }
    value.header->flags &= (uint8_t)~HEADER_VISITING;
    return value_array(copy);
}

NATIVE(define)
{
    if (memmem(args[0].string->data, args[0].string->length, "::", 2))
        return throw_argument_error(vm, "ValueError", 0, "cannot be a class constant");
    if (args[2].tag == KIND_TRUE)
        native_diagnose(vm, E_WARNING,
                        "Argument #3 ($case_insensitive) is ignored since declaration of case-insensitive constants is "
                        "no longer supported");

    Value value = without_references(vm, args[1]);
    bool is_declared = !vm_threw(vm) && constant_declare(vm, NULL, args[0].string, value);
    value_release(vm->cx, value);
    return value_bool(is_declared);
}

/* The class before the "::" of a constant's name. NULL if there is none, after throwing unless `is_quiet`. */
static Class *constant_class(Vm *vm, String *name, bool is_quiet)
{
    const Frame *user = frame_find_user(vm->frame);
    Class *scope = vm_scope(vm), *class;
    bool is_parent = slice_equal_folded(string_slice(name), SLICE("parent"));

    if (slice_equal_folded(string_slice(name), SLICE("static")))
        class = user ? frame_static_class(user) : NULL;
    else if (is_parent || slice_equal_folded(string_slice(name), SLICE("self")))
        class = scope && is_parent ? scope->parent : scope;
    else
        return is_quiet ? class_load(vm, name) : class_require(vm, name);

    if (!class) {
        String *word = string_lower(vm->cx, name);
        throw_error(vm->cx, "Error", "Cannot access \"%s\" when %s", word->data,
                    scope && is_parent ? "current class scope has no parent" : "no class scope is active");
        string_release(vm->cx, word);
    }
    return class;
}

static const Value *class_constant_named(Vm *vm, Slice owner, Slice member, bool is_quiet)
{
    String *class_name = string_new(vm->cx, owner), *name = string_new(vm->cx, member);
    Class *class = constant_class(vm, class_name, is_quiet);
    const Value *value =
        class ? class_constant_read_as(vm, class, class_name->data, name, vm_scope(vm), is_quiet) : NULL;

    string_release(vm->cx, class_name);
    string_release(vm->cx, name);
    return value;
}

static const Value *constant_named(Vm *vm, const String *given, bool is_quiet)
{
    Slice text = slice_from(string_slice(given), given->data[0] == '\\');
    const char *colon = memrchr(text.data, ':', text.length);
    const Frame *user = frame_find_user(vm->frame);

    if (colon && colon > text.data && colon[-1] == ':') {
        size_t length = (size_t)(colon - text.data) - 1;
        return class_constant_named(vm, (Slice){text.data, length}, slice_from(text, length + 2), is_quiet);
    }
    String *name = text.length == given->length ? string_dup(given) : string_new(vm->cx, text);
    SourceUnit *unit = user ? user->function->unit : NULL;
    const Value *value = is_quiet ? constant_read_quietly(vm, unit, name) : constant_read(vm, unit, name, NULL);
    string_release(vm->cx, name);
    return value;
}

NATIVE(defined)
{
    return value_bool(constant_named(vm, args[0].string, true));
}

NATIVE(constant)
{
    const Value *value = constant_named(vm, args[0].string, false);
    return value ? value_dup(*value) : VALUE_NULL;
}

static void list_constant(Vm *vm, Array *list, Constant *constant)
{
    const Value *value = constant_value(vm, constant);

    if (value)
        array_set_take(vm->cx, list, key_text(constant->name), value_dup(*value));
}

NATIVE(get_defined_constants)
{
    static const char keywords[][6] = {"TRUE", "FALSE", "NULL"};
    Array *names = system_names(vm, SYMBOL_CONSTANT), *builtin = array_new_map(vm->cx, names->count);
    Array *user = args[0].tag == KIND_TRUE ? array_new_map(vm->cx, 0) : builtin;

    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        list_constant(vm, builtin, constant_lookup(vm, slice_of(keywords[i])));
    ARRAY_EACH (position, names)
        list_constant(vm, builtin, constant_lookup(vm, string_slice(names->values[position].string)));
    array_release(vm->cx, names);
    VEC_EACH (entry, vm->declarations->constants.entries)
        list_constant(vm, user, entry->value);
    if (user == builtin)
        return value_array(user);

    Array *categories = array_new_map(vm->cx, 2);
    array_set_field_take(vm->cx, categories, "Core", value_array(builtin));
    if (user->count)
        array_set_field_take(vm->cx, categories, "user", value_array(user));
    else
        array_release(vm->cx, user);
    return value_array(categories);
}

/* Classes */

static bool is_reserved_class_name(Slice name)
{
    static const char words[][9] = {"bool",     "false",  "float",  "int",   "null",    "parent",
                                    "self",     "static", "string", "true",  "void",    "never",
                                    "iterable", "object", "mixed",  "array", "callable"};
    const char *last = memrchr(name.data, '\\', name.length);

    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (slice_equal_folded(slice_from(name, last ? (size_t)(last - name.data) + 1 : 0), slice_of(words[i])))
            return true;
    }
    return false;
}

static bool declare_alias(Vm *vm, String *alias, Class *class)
{
    if (is_reserved_class_name(string_slice(alias)))
        fatal_error(vm->cx, "Cannot use \"%s\" as a class alias as it is reserved", alias->data);
    if (slice_equal(string_slice(alias), SLICE("_")))
        diagnose(vm->cx, E_DEPRECATED, "Using \"_\" as a class alias is deprecated since 8.4");
    member_cache_clear(vm);
    return class_register(vm, alias, class);
}

NATIVE(class_alias)
{
    String *name = args[0].string, *given = args[1].string;
    Class *class = args[2].tag == KIND_TRUE ? class_load(vm, name)
                                            : class_find(vm, slice_from(string_slice(name), name->data[0] == '\\'));
    if (!class) {
        if (!vm_threw(vm))
            diagnose(vm->cx, E_WARNING, "Class \"%s\" not found", name->data);
        return VALUE_FALSE;
    }

    String *alias = string_new(vm->cx, slice_from(string_slice(given), given->data[0] == '\\'));
    bool is_declared = declare_alias(vm, alias, class);
    if (!is_declared && (class->traits & IS_BUILTIN))
        diagnose(vm->cx, E_WARNING, "Cannot redeclare %s %s", class_kind_word(class, false), given->data);
    else if (!is_declared)
        diagnose(vm->cx, E_WARNING, "Cannot redeclare %s %s (previously declared in %s:%u)",
                 class_kind_word(class, false), given->data, class->unit->path->data, class->info->line);
    string_release(vm->cx, alias);
    return value_bool(is_declared);
}

/* An alias is listed under its own name, in lower case. */
static Value list_classes(Vm *vm, unsigned kinds)
{
    Array *builtins = system_names(vm, SYMBOL_CLASS), *list = array_new(vm->cx, 0);

    ARRAY_EACH (position, builtins) {
        uint32_t index;
        SourceUnit *unit = system_symbol(vm, SYMBOL_CLASS, string_slice(builtins->values[position].string), &index);
        if (kinds >> unit_class_info(vm, unit, index)->kind & 1)
            array_append_take(vm->cx, list, value_dup(builtins->values[position]));
    }
    array_release(vm->cx, builtins);
    VEC_EACH (entry, vm->declarations->classes.entries) {
        const Class *class = entry->value;
        if (!class || !(kinds >> class->kind & 1))
            continue;
        String *name = string_new(vm->cx, (Slice){entry->name, entry->length});
        array_append_take(
            vm->cx, list,
            value_string(string_equal(name, class->name) ? string_dup(name) : string_lower(vm->cx, name)));
        string_release(vm->cx, name);
    }
    return value_array(list);
}

NATIVE(get_declared_classes)
{
    return list_classes(vm, 1U << CLASS_PLAIN | 1U << CLASS_ENUM);
}

NATIVE(get_declared_traits)
{
    return list_classes(vm, 1U << CLASS_TRAIT);
}

NATIVE(get_declared_interfaces)
{
    return list_classes(vm, 1U << CLASS_INTERFACE);
}

/* Functions and files */

NATIVE(get_defined_functions)
{
    Array *result = array_new_map(vm->cx, 2), *user = array_new(vm->cx, 0);

    if (native_argc(args))
        native_diagnose(vm, E_DEPRECATED, "The $exclude_disabled parameter has no effect since PHP 8.0");
    VEC_EACH (entry, vm->declarations->functions.entries)
        array_append_take(vm->cx, user, value_string(string_lower(vm->cx, ((const Function *)entry->value)->name)));
    array_set_field_take(vm->cx, result, "internal", value_array(system_names(vm, SYMBOL_FUNCTION)));
    array_set_field_take(vm->cx, result, "user", value_array(user));
    return value_array(result);
}

NATIVE(get_included_files)
{
    Array *paths = array_new(vm->cx, vm->declarations->included.entries.count);

    VEC_EACH (entry, vm->declarations->included.entries)
        array_append_take(vm->cx, paths, value_text(vm->cx, (Slice){entry->name, entry->length}));
    return value_array(paths);
}

NATIVE(stream_resolve_include_path)
{
    if (strlen(args[0].string->data) != args[0].string->length)
        return throw_argument_error(vm, "ValueError", 0, "must not contain any null bytes");

    String *path = include_resolve(vm, args[0].string->length ? args[0].string : string_of_byte('.')).path;
    return path ? value_string(path) : VALUE_FALSE;
}
