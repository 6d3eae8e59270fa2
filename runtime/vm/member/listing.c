/* runtime/vm/member/listing.c: all the properties of an object, in PHP's order: declared ones, then dynamic ones.
 *
 * A *stored* listing shows what the slots hold. A *computed* one runs get hooks, and so has virtual properties too.
 */
#include "runtime/vm/closure.h"
#include "runtime/vm/member/access.h"
#include "value/static_value.h"

String *property_mangled_name(Vm *vm, const Property *property)
{
    if (!(property->modifiers & (MOD_PRIVATE | MOD_PROTECTED)))
        return property->name;
    if (property->mangled_name)
        return property->mangled_name;

    Slice owner = property->modifiers & MOD_PRIVATE ? string_slice(property->owner->name) : SLICE("*");
    String *text = string_alloc(vm->cx, owner.length + property->name->length + 2);
    text->data[0] = text->data[owner.length + 1] = '\0';
    memcpy(text->data + 1, owner.data, owner.length);
    memcpy(text->data + owner.length + 2, property->name->data, property->name->length);

    LiteralPool pool = {.arena = &vm->arena};
    ((Property *)property)->mangled_name = literal_string(&pool, string_slice(text));
    string_release(vm->cx, text);
    return property->mangled_name;
}

/* The positions of declared properties. Without hooks they are the slots. With hooks, they run through the properties
 * of each ancestor in turn, and a property stands where it was first declared. */

uint32_t class_declared_positions(const Class *class)
{
    if (!(class->traits & HAS_HOOKS))
        return class->slot_count;

    uint32_t count = 0;
    for (uint32_t depth = 0; depth <= class->depth; depth++)
        count += class->ancestors[depth]->properties.entries.count;
    return count;
}

static const Property *first_declared_at(const Class *class, uint32_t position)
{
    Class *const *ancestor = class->ancestors;
    for (; position >= (*ancestor)->properties.entries.count; ancestor++)
        position -= (*ancestor)->properties.entries.count;

    const Property *property = (*ancestor)->properties.entries.items[position].value;
    if (property->owner != *ancestor || (property->modifiers & MOD_STATIC))
        return NULL;
    if (property->modifiers & MOD_PRIVATE)
        return property;

    const Property *inherited = (*ancestor)->parent ? class_find_property((*ancestor)->parent, property->name) : NULL;
    return inherited && !(inherited->modifiers & MOD_PRIVATE) ? NULL : class_find_property(class, property->name);
}

/* NULL where nothing is listed. */
ALWAYS_INLINE const Property *declared_at(const Class *class, uint32_t position)
{
    const Property *property = class->traits & HAS_HOOKS ? first_declared_at(class, position) : class->slots[position];
    return property && !(property->modifiers & MOD_HIDDEN) ? property : NULL;
}

ALWAYS_INLINE bool is_listed_for(const Class *class, const Property *property, const Class *scope)
{
    if (!scope && (property->modifiers & MOD_PUBLIC))
        return true;
    if (!property_is_visible(property, scope))
        return false;
    return !scope || property_find_accessible(class, property->name, scope) == property;
}

/* A dynamic property may have the name of a private one of an ancestor, which hides it from that ancestor. */
static bool dynamic_is_listed_for(const Class *class, const String *name, const Class *scope)
{
    const Property *property = property_lookup(class, name, scope).property;
    return !property || (property->modifiers & MOD_STATIC);
}

/* KIND_UNINIT if it has no value, or its hook threw. A reference stays. */
ALWAYS_INLINE Value computed_value(Vm *vm, Object *object, const Property *property)
{
    if (property->hooks[HOOK_GET]) {
        Value value = object_call(vm, object, property->hooks[HOOK_GET], NULL, 0);
        return vm_threw(vm) ? VALUE_UNINIT : value;
    }
    return property->slot == NO_INDEX ? VALUE_UNINIT : value_dup_element(value_load(&object->slots[property->slot]));
}

static Array *new_listing(Vm *vm, const Object *object)
{
    return array_new_map(vm->cx, object->class->slot_count + (object->dynamic ? object->dynamic->count : 0));
}

static void add_dynamic(Vm *vm, Array *listing, const Array *dynamic)
{
    ARRAY_EACH (position, dynamic)
        array_set_take(vm->cx, listing, array_key_at(dynamic, position), value_dup_element(dynamic->values[position]));
}

static bool is_listed(const Property *property)
{
    return property && !(property->modifiers & MOD_HIDDEN);
}

static NOINLINE const Array *make_listed_names(Vm *vm, Class *class)
{
    Array *names = array_new_map(vm->cx, class->slot_count);

    for (uint32_t i = 0; i < class->slot_count; i++) {
        if (is_listed(class->slots[i]))
            array_set_take(vm->cx, names, key_name(property_mangled_name(vm, class->slots[i])),
                           value_int(class->slots[i]->slot));
    }
    class->listed_names = static_array_init(arena_alloc(&vm->arena, static_array_size(names)), names);
    array_release(vm->cx, names);
    return class->listed_names;
}

/* All such listings of a class share their keys. NULL unless every slot has a value. */
static Array *list_slots(Vm *vm, const Object *object)
{
    const Array *names = object->class->listed_names ?: make_listed_names(vm, object->class);
    const Value *slots = names->values;
    uint32_t count = names->count;

    for (uint32_t i = 0; i < count; i++) {
        if (object->slots[slots[i].integer].tag == KIND_UNINIT)
            return NULL;
    }
    if (!count)
        return NULL;

    Array *listing = array_new_like(vm->cx, names);
    Value *values = listing->values;
    for (uint32_t i = 0; i < count; i++)
        value_store(&values[i], value_dup_element(value_load(&object->slots[slots[i].integer])));
    return listing;
}

Array *object_stored_properties(Vm *vm, Object *object)
{
    object = lazy_target_peek(vm, object);

    const Class *class = object->class;

    if (class->slot_count == 0 && object->dynamic)
        return array_copy(vm->cx, object->dynamic);

    Array *listing = object->dynamic ? NULL : list_slots(vm, object);
    if (listing)
        return listing;

    listing = new_listing(vm, object);
    for (uint32_t i = 0; i < class->slot_count; i++) {
        const Property *property = class->slots[i];
        if (!is_listed(property) || object->slots[property->slot].tag == KIND_UNINIT)
            continue;
        value_store(array_add(vm->cx, listing, key_name(property_mangled_name(vm, property))),
                    value_dup_element(value_load(&object->slots[property->slot])));
    }
    if (object->dynamic)
        add_dynamic(vm, listing, object->dynamic);
    return listing;
}

static Array *computed_properties(Vm *vm, Object *object, bool only_public)
{
    Array *listing = new_listing(vm, object);

    for (uint32_t i = 0, count = class_declared_positions(object->class); i < count && !vm_threw(vm); i++) {
        const Property *property = declared_at(object->class, i);
        if (!property || (only_public && !property_is_visible(property, NULL)))
            continue;

        Value value = computed_value(vm, object, property);
        if (value.tag != KIND_UNINIT)
            array_set_take(vm->cx, listing, key_name(property_mangled_name(vm, property)), value);
    }
    if (object->dynamic)
        add_dynamic(vm, listing, object->dynamic);
    return listing;
}

static Array *call_debug_info(Vm *vm, Object *object, Function *method)
{
    Value info = object_call(vm, object, method, NULL, 0);

    if (value_kind(info) == KIND_ARRAY)
        return info.array;
    if (info.tag != KIND_NULL)
        fatal_error(vm->cx, "__debuginfo() must return an array");
    if (!vm_threw(vm)) {
        diagnose(vm->cx, E_DEPRECATED,
                 "Returning null from %s::__debugInfo() is deprecated, return an empty array instead",
                 object->class->name->data);
    }
    return array_empty();
}

static Array *list_lazy(Vm *vm, Object *object, ListingPurpose purpose)
{
    if (purpose == LIST_FOR_DEBUG && lazy_state(vm, object) == LAZY_FORWARDING) {
        Array *listing = array_new_map(vm->cx, 1);
        array_set_field_take(vm->cx, listing, "instance", value_object(object_dup(lazy_of(vm, object)->instance)));
        return listing;
    }
    if (purpose == LIST_FOR_DEBUG || purpose == LIST_FOR_CAST)
        return object_stored_properties(vm, object);

    object_dup(object);
    Object *real = object_dup(purpose == LIST_FOR_SERIALIZE ? lazy_serialized_peek(vm, object)
                                                            : lazy_initialized_peek(vm, object));
    Array *listing = vm_threw(vm)               ? array_empty()
                     : object_is_lazy(vm, real) ? object_stored_properties(vm, real)
                                                : object_list_properties(vm, real, purpose);
    object_release(vm, real);
    object_release(vm, object);
    return listing;
}

Array *object_list_properties(Vm *vm, Object *object, ListingPurpose purpose)
{
    const Class *class = object->class;
    Function *debug_info = purpose == LIST_FOR_DEBUG ? class_find_method(class, SLICE("__debugInfo")) : NULL;

    if (debug_info)
        return call_debug_info(vm, object, debug_info);
    if (object_is_lazy(vm, object))
        return list_lazy(vm, object, purpose);

    Array *own = class->native && class->native->list ? class->native->list(vm, object, purpose) : NULL;
    if (own)
        return own;
    if ((class->traits & HAS_HOOKS) && (purpose == LIST_FOR_EXPORT || purpose == LIST_FOR_JSON))
        return computed_properties(vm, object, purpose == LIST_FOR_JSON);
    return object_stored_properties(vm, object);
}

ALWAYS_INLINE Key array_key_of(Key key)
{
    return key.string ? key_text(key.string) : key;
}

static bool has_numeric_name(const Array *listing)
{
    ARRAY_EACH (position, listing) {
        Key key = array_key_at(listing, position);
        if (key.string && !array_key_of(key).string)
            return true;
    }
    return false;
}

Array *listing_to_array_take(Vm *vm, Array *listing)
{
    if (!has_numeric_name(listing))
        return listing;

    Array *array = array_new_map(vm->cx, listing->count);
    ARRAY_EACH (position, listing) {
        array_set_take(vm->cx, array, array_key_of(array_key_at(listing, position)),
                       value_dup(listing->values[position]));
    }
    array_release(vm->cx, listing);
    return array;
}

Array *object_to_array(Context *cx, Object *object)
{
    Vm *vm = vm_of(cx);

    if (!object_is_closure(vm, object))
        return listing_to_array_take(vm, object_list_properties(vm, object, LIST_FOR_CAST));

    /* A closure is wrapped, as a scalar is. */
    Array *wrapped = array_new(cx, 1);
    array_append_take(cx, wrapped, value_object(object_dup(object)));
    return wrapped;
}

/* Visiting */

/* KIND_UNINIT if it has no value, or after throwing. */
static Value shared_value(Vm *vm, Object *object, const Property *property)
{
    Function *hook = property->hooks[HOOK_GET];

    if (hook && (hook->info->flags & FUNC_RETURNS_REF)) {
        Value value = vm_call_keeping_ref(vm, hook, value_object(object), NULL, 0);
        return vm_threw(vm) ? VALUE_UNINIT : value_ref(place_box(vm->cx, &value));
    }
    if (!hook && (property->slot == NO_INDEX || object->slots[property->slot].tag == KIND_UNINIT))
        return VALUE_UNINIT;

    if (property_is_hooked(property)) {
        throw_error(vm->cx, "Error", "Cannot create reference to property %s::$%s", object->class->name->data,
                    property->name->data);
    } else if (property->modifiers & MOD_READONLY) {
        throw_error(vm->cx, "Error", "Cannot acquire reference to readonly property %s::$%s", PROPERTY_ARGS(property));
    } else {
        /* PHP ignores the set-visibility here. */
        return value_ref(place_share(vm, property_place_at(&object->slots[property->slot], property)));
    }
    return VALUE_UNINIT;
}

/* As object_next_property, but the name is borrowed and a reference stays one. */
ALWAYS_INLINE bool next_visible(Vm *vm, Object *object, const Class *scope, uint32_t *position, bool by_ref,
                                String **name, Value *value)
{
    const Class *class = object->class;
    uint32_t declared = class_declared_positions(class);

    while (*position < declared) {
        const Property *property = declared_at(class, (*position)++);
        if (!property || !is_listed_for(class, property, scope))
            continue;
        *name = property->name;
        *value = by_ref ? shared_value(vm, object, property) : computed_value(vm, object, property);
        if (value->tag != KIND_UNINIT || vm_threw(vm))
            return value->tag != KIND_UNINIT;
    }
    for (Array *dynamic = object->dynamic; dynamic && *position - declared < dynamic->used;) {
        uint32_t at = (*position)++ - declared;
        Value *stored = &dynamic->values[at];
        if (stored->tag == KIND_UNINIT)
            continue;
        *name = array_key_at(dynamic, at).string;
        if (!dynamic_is_listed_for(class, *name, scope))
            continue;
        *value = by_ref ? value_dup(value_ref(place_box(vm->cx, stored))) : value_dup_element(value_load(stored));
        return true;
    }
    return false;
}

/* A cast from an array can leave a mangled name among the dynamic properties. */
static String *unmangled_name(Vm *vm, const String *name)
{
    const char *end = name->length && name->data[0] == '\0' ? memrchr(name->data + 1, '\0', name->length - 1) : NULL;
    return end ? string_new(vm->cx, slice_from(string_slice(name), (size_t)(end + 1 - name->data))) : string_dup(name);
}

/* Native properties come after the others, and are visited by value. */
static COLD bool next_listed(Vm *vm, Object *object, Class *scope, uint32_t *position, bool by_ref, Value *key,
                             Value *value)
{
    Array *listing = object_visible_properties(vm, object, scope);
    bool is_found = *position < listing->used;

    if (is_found) {
        if (key)
            *key = value_dup(key_value(array_key_at(listing, *position)));
        *value = value_dup(value_deref(listing->values[(*position)++]));
        if (by_ref)
            place_box(vm->cx, value);
    }
    array_release(vm->cx, listing);
    return is_found;
}

bool object_next_property(Vm *vm, Object *object, Class *scope, uint32_t *position, bool by_ref, Value *key,
                          Value *value)
{
    String *name;

    if (native_properties(object))
        return next_listed(vm, object, scope, position, by_ref, key, value);
    if (!next_visible(vm, object, scope, position, by_ref, &name, value))
        return false;
    if (key)
        *key = value_string(unmangled_name(vm, name));
    if (!by_ref)
        *value = value_unbox_take(vm->cx, *value);
    return true;
}

Array *object_visible_properties(Vm *vm, Object *object, Class *scope)
{
    object = lazy_initialized_peek(vm, object);
    if (object->class->properties.entries.count == 0 && !native_properties(object))
        return listing_to_array_take(vm, object_stored_properties(vm, object));

    Array *visible = new_listing(vm, object);
    String *name;
    Value value;
    object_dup(object);
    for (uint32_t position = 0; next_visible(vm, object, scope, &position, false, &name, &value);)
        array_set_take(vm->cx, visible, key_text(name), value);
    if (native_properties(object))
        native_properties(object)->list(vm, object, visible);
    object_release(vm, object);
    return visible;
}
