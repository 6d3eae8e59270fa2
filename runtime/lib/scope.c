/* runtime/lib/scope.c: the builtins that reach their caller's variables by name. */
#include <inttypes.h>

#include "runtime/vm/code.h"
#include "runtime/vm/constraint.h"
#include "runtime/vm/native.h"
#include "runtime/vm/variables.h"

enum {
    EXTRACT_OVERWRITE,
    EXTRACT_SKIP,
    EXTRACT_PREFIX_SAME,
    EXTRACT_PREFIX_ALL,
    EXTRACT_PREFIX_INVALID,
    EXTRACT_PREFIX_IF_EXISTS,
    EXTRACT_IF_EXISTS,
    EXTRACT_REFS = 256
};

static VariableTable *caller_variables(Vm *vm, const Value *args)
{
    Frame *caller = native_frame(args)->caller;
    return LIKELY(caller->flags & FRAME_VARIABLES) ? frame_extras(caller)->variables : frame_variables(vm, caller);
}

static bool is_this(const String *name)
{
    return slice_equal(string_slice(name), SLICE("this"));
}

NATIVE(get_defined_vars)
{
    return value_array(variables_to_array(vm, caller_variables(vm, args)));
}

static void compact_name(Vm *vm, const Value *args, Array *result, String *name)
{
    const Value *variable = variable_find(vm, caller_variables(vm, args), name);
    Object *self = frame_this(native_frame(args)->caller);

    if (variable)
        array_set_take(vm->cx, result, key_name(name), value_dup(value_deref(value_load(variable))));
    else if (!is_this(name))
        native_diagnose(vm, E_WARNING, "Undefined variable $%s", name->data);
    else if (self)
        array_set_take(vm->cx, result, key_name(name), value_dup(value_object(self)));
}

static void compact_names(Vm *vm, const Value *args, Array *result, Value names, uint32_t argument)
{
    if (value_kind(names) == KIND_STRING) {
        compact_name(vm, args, result, names.string);
    } else if (value_kind(names) != KIND_ARRAY) {
        native_diagnose(vm, E_WARNING, "Argument #%u must be string or array of strings, %s given", argument + 1,
                        value_name(vm->cx, names));
    } else if (names.header->flags & HEADER_VISITING) {
        throw_error(vm->cx, "Error", "Recursion detected");
    } else if (context_has_stack(vm->cx)) {
        uint8_t mark = value_is_counted(value_dup(names)) ? HEADER_VISITING : 0;
        if (mark)
            names.header->flags |= mark;
        ARRAY_EACH (position, names.array)
            compact_names(vm, args, result, value_deref(names.array->values[position]), argument);
        if (mark)
            names.header->flags &= (uint8_t)~mark;
        value_release(vm->cx, names);
    }
}

NATIVE(compact)
{
    Array *result = array_new_map(vm->cx, native_argc(args));

    for (uint32_t i = 0; i < native_argc(args); i++)
        compact_names(vm, args, result, args[i], i);
    return value_array(result);
}

static bool is_identifier(const String *name)
{
    for (uint32_t i = 0; i < name->length; i++) {
        uint8_t byte = (uint8_t)ascii_lower(name->data[i]);
        if (byte < 0x80 && byte != '_' && !(byte >= 'a' && byte <= 'z') && !(i && byte >= '0' && byte <= '9'))
            return false;
    }
    return name->length;
}

typedef struct Extraction {
    VariableTable *table;
    int64_t mode;
    const String *prefix;
} Extraction;

static String *prefixed_name(Vm *vm, const String *prefix, Key key)
{
    if (!key.string)
        return string_format(vm->cx, "%s_%" PRId64, prefix->data, key.index);
    return string_append_take(vm->cx, string_concat(vm->cx, prefix, string_of_byte('_')), string_slice(key.string));
}

/* The variable that an element goes to, or NULL if it is left out. The name may still prove invalid. */
static String *extracted_name(Vm *vm, const Extraction *how, Key key)
{
    if (!key.string)
        return how->mode == EXTRACT_PREFIX_ALL || how->mode == EXTRACT_PREFIX_INVALID
                   ? prefixed_name(vm, how->prefix, key)
                   : NULL;

    String *name = key.string;
    bool is_globals = slice_equal(string_slice(name), SLICE("GLOBALS"));
    if (how->mode == EXTRACT_OVERWRITE && !is_globals)
        return string_dup(name);

    bool exists = variable_find(vm, how->table, name), has_place = array_find_name(how->table->variables, name);
    switch (how->mode) {
    case EXTRACT_SKIP: return exists || is_this(name) ? NULL : string_dup(name);
    case EXTRACT_PREFIX_SAME:
        if (!name->length)
            return NULL;
        return exists || is_this(name) ? prefixed_name(vm, how->prefix, key) : string_dup(name);
    case EXTRACT_PREFIX_ALL: return name->length ? prefixed_name(vm, how->prefix, key) : NULL;
    case EXTRACT_PREFIX_INVALID:
        return !is_identifier(name) || is_this(name) ? prefixed_name(vm, how->prefix, key) : string_dup(name);
    case EXTRACT_PREFIX_IF_EXISTS:
        /* PHP sets, without a prefix, a variable that the code names but that has no value. */
        return exists ? prefixed_name(vm, how->prefix, key) : has_place ? string_dup(name) : NULL;
    case EXTRACT_IF_EXISTS: return exists && !is_globals ? string_dup(name) : NULL;
    default: return exists && is_globals ? NULL : string_dup(name);
    }
}

static bool check_extract_arguments(Vm *vm, const Value *args, int64_t mode)
{
    if (mode < EXTRACT_OVERWRITE || mode > EXTRACT_IF_EXISTS)
        throw_argument_error(vm, "ValueError", 1, "must be a valid extract type");
    else if (mode > EXTRACT_SKIP && mode <= EXTRACT_PREFIX_IF_EXISTS && native_argc(args) < 3)
        throw_argument_error(vm, "ValueError", 2, "is required when using this extract type");
    else if (args[2].string->length && !is_identifier(args[2].string))
        throw_argument_error(vm, "ValueError", 2, "must be a valid identifier");
    return !vm_threw(vm);
}

NATIVE(extract)
{
    Extraction how = {caller_variables(vm, args), args[1].integer & ~(int64_t)EXTRACT_REFS, args[2].string};
    bool binds = args[1].integer & EXTRACT_REFS;
    int64_t count = 0;

    if (!check_extract_arguments(vm, args, how.mode))
        return VALUE_NULL;

    /* Held, since one of the variables may be the array itself. */
    Array *array = array_dup(binds ? place_writable_array(vm->cx, place_deref(&args[0])) : value_deref(args[0]).array);
    ARRAY_EACH (position, array) {
        String *name = vm_threw(vm) ? NULL : extracted_name(vm, &how, array_key_at(array, position));
        if (!name)
            continue;
        if (is_this(name)) {
            throw_error(vm->cx, "Error", "Cannot re-assign $this");
        } else if (is_identifier(name)) {
            Value *element = &array->values[position],
                  *place = variable_find_plainly(vm, how.table, name) ?: variable_place(vm, how.table, name);
            if (binds)
                value_replace_take(vm->cx, place, value_dup(value_ref(place_box(vm->cx, element))));
            else
                place_assign_take(vm, place, value_dup(value_deref(*element)));
            count++;
        }
        string_release(vm->cx, name);
    }
    array_release(vm->cx, array);
    return value_int(count);
}
