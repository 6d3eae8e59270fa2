/* runtime/lib/serialize/reader_object.c: reading objects and enum cases from serialized text. */
#include <inttypes.h>

#include "runtime/lib/serialize/reader.h"
#include "runtime/loader/declarations.h"
#include "runtime/vm/callable.h"
#include "runtime/vm/member/lookup.h"
#include "runtime/vm/member/typed_ref.h"
#include "runtime/vm/native.h"
#include "runtime/vm/settings.h"

static Class *load_unnested(Vm *vm, String *name)
{
    Nesting *nesting = nesting_of(vm);

    nesting->locks++;
    Class *class = class_load(vm, name);
    nesting->locks--;
    return class;
}

static Class *load_by_callback(Vm *vm, String *name)
{
    String *setting = setting_peek(vm, "unserialize_callback_func"), *why = NULL;
    Class *class = NULL;
    Callable callback;

    if (!setting || !setting->length)
        return NULL;

    Value function = value_dup(value_string(setting)), argument = value_string(name);
    if (callable_resolve(vm, function, &callback, &why)) {
        nesting_of(vm)->locks++;
        value_release(vm->cx, vm_call(vm, &callback, &argument, 1));
        nesting_of(vm)->locks--;
        callable_release(vm, &callback);
        if (!vm_threw(vm) && !(class = load_unnested(vm, name)))
            native_diagnose(vm, E_WARNING, "Function %s() hasn't defined the class it was called for", setting->data);
    } else if (!vm_threw(vm)) {
        throw_error(vm->cx, "Error", "Invalid callback %s, %s", setting->data, why->data);
    }
    if (why)
        string_release(vm->cx, why);
    value_release(vm->cx, function);
    return class;
}

static bool is_allowed(const Reader *reader, const String *name)
{
    const Array *allowed = reader->state->limits.allowed_classes;

    if (!allowed)
        return true;

    String *folded = string_lower(reader->vm->cx, name);
    bool found = array_find_name(allowed, folded);
    string_release(reader->vm->cx, folded);
    return found;
}

/* NULL for one that is unknown or not allowed, or after throwing. */
static Class *find_class(const Reader *reader, String *name)
{
    if (!is_allowed(reader, name))
        return NULL;

    Class *class = load_unnested(reader->vm, name);
    return class || vm_threw(reader->vm) ? class : load_by_callback(reader->vm, name);
}

/* Splits "\0Scope\0name". An anonymous class's name has a NUL byte of its own. False after a notice. */
static bool unmangle(Vm *vm, Slice mangled, Slice *scope, Slice *name)
{
    if (mangled.length < 3 || !mangled.data[1]) {
        diagnose(vm->cx, E_NOTICE, "Illegal member variable name");
        return false;
    }

    const char *end = memchr(mangled.data + 1, '\0', mangled.length - 2);
    if (!end) {
        diagnose(vm->cx, E_NOTICE, "Corrupt member variable name");
        return false;
    }
    *scope = (Slice){mangled.data + 1, (size_t)(end - mangled.data - 1)};
    *name = slice_from(mangled, scope->length + 2);
    return true;
}

/* The declared property that a key means, even if its visibility has changed since; or NULL. False if it is malformed.
 */
static bool find_property(Vm *vm, const Class *class, const String *key, const Property **found)
{
    Slice scope, name = string_slice(key);

    *found = NULL;
    if (!class->properties.entries.count)
        return true;
    if (name.length && !name.data[0]) {
        if (!unmangle(vm, name, &scope, &name))
            return false;
        if (!slice_equal(scope, SLICE("*")) && !slice_equal_folded(scope, string_slice(class->name))) {
            for (uint32_t slot = 0; slot < class->slot_count && !*found; slot++) {
                if (class->slots[slot] && string_equal(property_mangled_name(vm, class->slots[slot]), key))
                    *found = class->slots[slot];
            }
            name = (Slice){"", 0};
        }
    }
    if (!*found)
        *found = name_map_find(&class->properties, name);
    if (*found && ((*found)->modifiers & (MOD_STATIC | MOD_HIDDEN)))
        *found = NULL;
    return true;
}

static bool admit_dynamic_property(Vm *vm, const Object *object, const String *key)
{
    const Class *class = object->class;

    if ((class->traits & ALLOWS_DYNAMIC_PROPERTIES) || (object->dynamic && array_find_name(object->dynamic, key)))
        return true;

    const char *last_nul = memrchr(key->data, '\0', key->length),
               *name = !key->data[0] && last_nul ? last_nul + 1 : key->data;
    if (class->traits & FORBIDS_DYNAMIC_PROPERTIES)
        throw_error(vm->cx, "Error", "Cannot create dynamic property %s::$%s", class->name->data, name);
    else
        diagnose(vm->cx, E_DEPRECATED, "Creation of dynamic property %s::$%s is deprecated", class->name->data, name);
    return !vm_threw(vm);
}

static bool find_home(Vm *vm, Object *object, const String *key, Home *home)
{
    *home = (Home){value_object(object), key_name(key), NULL};
    if (!find_property(vm, object->class, key, &home->property))
        return false;
    if (!home->property)
        return admit_dynamic_property(vm, object, key);
    if (home->property->slot != NO_INDEX)
        return true;
    native_diagnose(vm, E_WARNING, "Cannot unserialize value for virtual property %s::$%s",
                    PROPERTY_ARGS(home->property));
    return false;
}

/* Exchanges `*value` with what the property had, with no hooks and whatever its visibility. False after throwing. */
static bool exchange_property(Vm *vm, Home home, Value *value)
{
    const Property *property = home.property;
    Object *object = home.holder.object;

    if (property && property_is_typed(property) &&
        !(value->tag == TAG_REF ? typed_ref_admit(vm, value->ref, property, true)
                                : property_coerce(vm, property, value, true)))
        return false;

    Value *place = property ? &object->slots[property->slot]
                            : array_place(vm->cx, object_dynamic_properties(vm, object), home.key);
    Value old = value_load(place);
    if (property && value->tag == TAG_REF)
        typed_ref_attach(vm, value->ref, property);
    if (property && old.tag == TAG_REF)
        typed_ref_detach(vm, old.ref, property);
    value_store(place, *value);
    *value = old;
    return true;
}

bool object_restore_properties(Vm *vm, Object *object, const Array *properties)
{
    Home home;

    ARRAY_EACH (position, properties) {
        String *name = value_to_string(vm->cx, key_value(array_key_at(properties, position)));
        Value value = value_dup_element(properties->values[position]);
        if (find_home(vm, object, name, &home))
            exchange_property(vm, home, &value);
        value_release(vm->cx, value);
        string_release(vm->cx, name);
        if (vm_threw(vm))
            return false;
    }
    return true;
}

/* Properties mostly come in the order of their slots. `*slot` is the one after that of the last. */
static bool find_next_home(Vm *vm, Object *object, const String *key, uint32_t *slot, Home *home)
{
    const Property *next = *slot < object->class->slot_count ? object->class->slots[*slot] : NULL;

    if (next && !(next->modifiers & MOD_HIDDEN) && string_equal(property_mangled_name(vm, next), key))
        *home = (Home){value_object(object), key_name(key), next};
    else if (!find_home(vm, object, key, home))
        return false;
    *slot = home->property ? home->property->slot + 1 : *slot;
    return true;
}

static bool read_property(Reader *reader, Object *object, uint32_t *slot)
{
    Vm *vm = reader->vm;
    Value key = reader_key(reader), value = VALUE_UNINIT;
    Home home;

    if (key.tag == KIND_UNINIT)
        return false;
    if (key.tag == KIND_INT)
        key = value_string(string_from_int(vm->cx, key.integer));
    if (find_next_home(vm, object, key.string, slot, &home))
        value = reader_value(reader, home);

    bool is_stored = value.tag != KIND_UNINIT && exchange_property(vm, home, &value);
    unserializer_keep_take(reader->state, value);
    value_release(vm->cx, key);
    return is_stored;
}

static void delay_take(Reader *reader, Object *object, Value data)
{
    Context *cx = reader->vm->cx;
    Unserializer *state = reader->state;

    if (!state->delayed)
        state->delayed = array_new(cx, 0);
    array_append_take(cx, state->delayed, value_dup(value_object(object)));
    array_append_take(cx, state->delayed, data);
}

/* An object that was to be woken and never is does not have its destructor run either. */
static bool read_properties(Reader *reader, Object *object, int64_t count)
{
    bool wakes = class_find_method(object->class, SLICE("__wakeup")), is_complete = reader_descend(reader);

    if (is_complete) {
        for (uint32_t slot = 0; count && read_property(reader, object, &slot);)
            count--;
        reader->state->limits.depth--;
        is_complete = !count;
    }
    if (wakes && is_complete)
        delay_take(reader, object, VALUE_NULL);
    else if (wakes)
        object->flags |= OBJECT_DESTRUCTED;
    return is_complete && reader_skip(reader, &reader->at, '}');
}

static bool read_data(Reader *reader, Object *object, int64_t count)
{
    Array *data = array_new(reader->vm->cx, 0);

    if (!reader_elements(reader, data, count)) {
        object->flags |= OBJECT_DESTRUCTED;
        unserializer_keep_take(reader->state, value_array(data));
        return false;
    }
    delay_take(reader, object, value_array(data));
    return true;
}

/* What it contains can refer to it from now on. */
static Object *instantiate(Reader *reader, Class *class, String *name)
{
    Object *object = class ? object_new(reader->vm, class) : incomplete_new(reader->vm, name);

    if (object && reader->numbers_values)
        reader->state->numbered[reader->state->innermost - 1].opening = value_object(object);
    return object;
}

static Value finish_object_take(Reader *reader, Object *object, bool is_complete)
{
    if (object && !is_complete)
        unserializer_keep_take(reader->state, value_object(object));
    return object && is_complete ? value_object(object) : VALUE_UNINIT;
}

static bool scan_opening_brace(Reader *reader)
{
    return reader_skip(reader, &reader->at, ':') && reader_skip(reader, &reader->at, '{');
}

/* This and the next start at the quote after the class's name. */
static Value read_custom_object(Reader *reader, Class *class, String *name)
{
    Vm *vm = reader->vm;

    reader->at += 2;
    int64_t length = reader_integer(reader, &reader->at);
    if (reader->end - reader->at < 2 || !scan_opening_brace(reader))
        return VALUE_UNINIT;
    if (length < 0 || length >= reader->end - reader->at) {
        diagnose(vm->cx, E_WARNING, "Insufficient data for unserializing - %" PRId64 " required, %td present", length,
                 reader->end - reader->at);
        return VALUE_UNINIT;
    }
    if (reader->at[length] != '}') {
        reader->at += length;
        return VALUE_UNINIT;
    }

    bool has_method = class && class_is_serializable_itself(vm, class);
    if (!has_method)
        diagnose(vm->cx, E_WARNING, "Class %s has no unserializer",
                 class ? class->name->data : "__PHP_Incomplete_Class");

    Object *object = instantiate(reader, class, name);
    if (object && has_method) {
        Value data = value_text(vm->cx, (Slice){reader->at, (size_t)length});
        value_release(vm->cx, vm_call_method(vm, object, "unserialize", &data, 1));
        value_release(vm->cx, data);
    }
    reader->at += length + 1;
    return finish_object_take(reader, object, !vm_threw(vm));
}

static Value read_plain_object(Reader *reader, Class *class, String *name)
{
    Vm *vm = reader->vm;
    const char *quote = reader->at;

    if (reader->end - quote <= 2) {
        diagnose(vm->cx, E_WARNING, "Bad unserialize data");
        return VALUE_UNINIT;
    }
    reader->at += 2;

    int64_t count = reader_integer(reader, &reader->at);
    if (count < 0 || count > (reader->end - quote) / 2 || !scan_opening_brace(reader))
        return VALUE_UNINIT;

    bool takes_data = class && class_find_method(class, SLICE("__unserialize"));
    if (class && !takes_data && class_is_serializable_itself(vm, class)) {
        diagnose(vm->cx, E_WARNING, "Erroneous data format for unserializing '%s'", class->name->data);
        return VALUE_UNINIT;
    }

    Object *object = instantiate(reader, class, name);
    return finish_object_take(reader, object,
                              object && (takes_data ? read_data : read_properties)(reader, object, count));
}

Value reader_object(Reader *reader)
{
    Vm *vm = reader->vm;
    bool is_custom = *reader->at == 'C';
    Value object = VALUE_UNINIT;
    Slice text;

    if (!reader_quoted(reader, ':', false, &text))
        return VALUE_UNINIT;
    if (text.data[0] == '\0' || text.data[0] == '\\') {
        reader->at += 2;
        return VALUE_UNINIT;
    }
    if (!is_class_name(text))
        return VALUE_UNINIT;

    String *name = string_new(vm->cx, text);
    Class *class = find_class(reader, name);
    reader->at = text.data + text.length;
    if (class && (class->traits & IS_NOT_SERIALIZABLE))
        throw_error(vm->cx, "Exception", "Unserialization of '%s' is not allowed", class->name->data);
    if (!vm_threw(vm))
        object = (is_custom ? read_custom_object : read_plain_object)(reader, class, name);
    string_release(vm->cx, name);
    return object;
}

static Value find_enum_case(Reader *reader, String *enum_name, Slice case_name)
{
    Vm *vm = reader->vm;
    Class *class = class_load(vm, enum_name);

    if (!class || class->kind != CLASS_ENUM) {
        if (!vm_threw(vm))
            native_diagnose(vm, E_WARNING, "Class '%s' %s", enum_name->data, class ? "is not an enum" : "not found");
        return VALUE_UNINIT;
    }
    reader->at = case_name.data + case_name.length + 2;

    ClassConstant *constant = name_map_find(&class->constants, case_name);
    const Value *value = NULL;
    if (!constant)
        native_diagnose(vm, E_WARNING, "Undefined constant %s::%.*s", enum_name->data, (int)case_name.length,
                        case_name.data);
    else if (!(constant->modifiers & MOD_ENUM_CASE))
        native_diagnose(vm, E_WARNING, "%s::%s is not an enum case", enum_name->data, constant->name->data);
    else
        value = class_constant_value(vm, constant);
    return value ? value_dup(*value) : VALUE_UNINIT;
}

Value reader_enum_case(Reader *reader)
{
    Slice text;

    if (!reader_quoted(reader, ';', false, &text))
        return VALUE_UNINIT;

    const char *colon = memchr(text.data, ':', text.length);
    if (!colon) {
        native_diagnose(reader->vm, E_WARNING, "Invalid enum name '%.*s' (missing colon)", (int)text.length, text.data);
        return VALUE_UNINIT;
    }

    Slice enum_text = {text.data, (size_t)(colon - text.data)};
    if (!is_class_name(enum_text))
        return VALUE_UNINIT;

    String *enum_name = string_new(reader->vm->cx, enum_text);
    Value found = find_enum_case(reader, enum_name, slice_from(text, enum_text.length + 1));
    string_release(reader->vm->cx, enum_name);
    return found;
}
