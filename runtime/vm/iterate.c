#include "runtime/vm/iterate.h"

#include "runtime/vm/call.h"
#include "runtime/vm/constraint.h"
#include "runtime/vm/generator.h"
#include "runtime/vm/lazy.h"
#include "runtime/vm/member/native_properties.h"
#include "runtime/vm/property.h"
#include "runtime/vm/register/caches.h"
#include "value/array_cursor.h"

/* A method that only returns a property need not be called. */
ALWAYS_INLINE Value call_magic(Vm *vm, Value object, Magic which)
{
    Function *method = object.object->class->magic[which];
    int32_t offset = getter_slot(method);
    const Value *slot = (const Value *)((const char *)object.object + offset);

    if (offset && slot->tag != KIND_UNINIT && !vm_threw(vm))
        return value_dup(value_deref(value_load(slot)));
    return vm_call_on_held(vm, method, object.object);
}

static bool is_traversable(Value value)
{
    return value_kind(value) == KIND_OBJECT && (value.object->class->traits & IS_TRAVERSABLE);
}

/* A builtin iterator allows foreach by reference with a hidden method that returns the current element by reference. */
static Function *iterator_current_by_ref(const Class *class)
{
    Function *method = class_find_method(class, SLICE("currentByReference"));
    return method && method->is_builtin && class->magic[MAGIC_CURRENT]->is_builtin ? method : NULL;
}

static bool is_walked_natively(const Class *class)
{
    if (!class->native || !class->native->traversal)
        return false;
    for (Magic which = MAGIC_GET_ITERATOR; which <= MAGIC_NEXT; which++) {
        if (class->magic[which] && !class->magic[which]->is_builtin)
            return false;
    }
    return true;
}

static const TraversalHooks *traversal_hooks(const Iterator *iterator)
{
    return iterator->source.object->class->native->traversal;
}

/* Follows getIterator until it gives an Iterator. */
static Value innermost_iterator(Vm *vm, Value source)
{
    const Class *class = source.object->class;
    if (!class->magic[MAGIC_GET_ITERATOR] || is_walked_natively(class) || !context_has_stack(vm->cx))
        return value_dup(source);

    Value inner = vm_call_function(vm, class->magic[MAGIC_GET_ITERATOR], source, NULL, 0);
    if (!vm_threw(vm) && (!is_traversable(inner) || inner.object == source.object))
        throw_error(vm->cx, "Exception",
                    "Objects returned by %s::getIterator() must be traversable or implement interface Iterator",
                    class->name->data);

    Value innermost = vm_threw(vm) ? VALUE_NULL : innermost_iterator(vm, inner);
    value_release(vm->cx, inner);
    return innermost;
}

static void start_traversable(Vm *vm, Iterator *iterator, Value source)
{
    iterator->source = innermost_iterator(vm, source);
    iterator->kind = ITERATOR_OBJECT;
    if (vm_threw(vm))
        return;

    Object *object = iterator->source.object;
    iterator->id = object_id_reserve(vm);
    if (object->class == vm->known_classes[KNOWN_Generator]) {
        iterator->kind = ITERATOR_GENERATOR;
        generator_begin_traversal(vm, object, iterator->by_ref);
    } else if (is_walked_natively(object->class)) {
        iterator->kind = ITERATOR_NATIVE;
        iterator->state = NULL;
    } else if (!object->class->magic[MAGIC_REWIND]) {
        throw_error(vm->cx, "Error", "Object of type %s did not create an Iterator", object->class->name->data);
    } else if (iterator->by_ref && !iterator_current_by_ref(object->class)) {
        throw_error(vm->cx, "Error", "An iterator cannot be used with foreach by reference");
    } else {
        value_release(vm->cx, call_magic(vm, iterator->source, MAGIC_REWIND));
    }
}

void iterator_start(Vm *vm, Iterator *iterator, Value source, bool by_ref)
{
    Value *subject = place_deref(&source);

    *iterator = (Iterator){.by_ref = by_ref};
    if (is_traversable(*subject)) {
        start_traversable(vm, iterator, *subject);
    } else if (value_kind(*subject) == KIND_ARRAY && by_ref) {
        iterator->kind = ITERATOR_ARRAY_REF;
        iterator->source = value_dup(source);
        iterator->cursor = array_cursor_new(vm->cx, place_writable_array(vm->cx, subject));
        iterator->cursor->position = 0;
    } else {
        iterator->kind = value_kind(*subject) == KIND_ARRAY ? ITERATOR_ARRAY : ITERATOR_PROPERTIES;
        iterator->source = value_dup(*subject);
        if (iterator->kind == ITERATOR_PROPERTIES && object_is_lazy(vm, iterator->source.object))
            value_replace_take(vm->cx, &iterator->source,
                               value_object(object_dup(lazy_initialized_peek(vm, iterator->source.object))));
    }
    if (vm_threw(vm))
        iterator_end(vm, iterator);
}

ALWAYS_INLINE Value *next_element(const Array *array, uint32_t *position, Value *key)
{
    uint32_t at = array_skip_holes(array, *position);

    if (at >= array->used)
        return NULL;
    *position = at + 1;
    if (key)
        *key = value_dup(key_value(array_key_at(array, at)));
    return &array->values[at];
}

ALWAYS_INLINE bool next_by_ref(Vm *vm, Iterator *iterator, Value *key, Value *value)
{
    Value *subject = place_deref(&iterator->source);

    if (value_kind(*subject) != KIND_ARRAY) {
        diagnose(vm->cx, E_WARNING, "foreach() argument must be of type array|object, %s given",
                 value_name(vm->cx, *subject));
        return false;
    }
    Value *element =
        next_element(array_cursor_follow(vm->cx, iterator->cursor, subject), &iterator->cursor->position, key);
    if (element)
        *value = value_dup(value_ref(place_box(vm->cx, element)));
    return element;
}

static bool next_dynamic_property(Vm *vm, Iterator *iterator, Value *key, Value *value)
{
    Object *object = iterator->source.object;
    const Array *dynamic = object->dynamic;
    uint32_t at = iterator->cursor->position;

    /* Where nothing is declared all is visible, and only a name that starts with a NUL may need unmangling. */
    if (!object->class->properties.entries.count && !iterator->by_ref && dynamic && array_has_position(dynamic, at) &&
        array_key_at(dynamic, at).string->data[0]) {
        *value = value_dup(value_deref(value_load(next_element(dynamic, &iterator->cursor->position, key))));
        return true;
    }

    uint32_t declared = class_declared_positions(object->class), position = declared + iterator->cursor->position;
    bool found = object_next_property(vm, object, vm_scope(vm), &position, iterator->by_ref, key, value);

    iterator->cursor->position = position - declared;
    return found;
}

static bool next_property(Vm *vm, Iterator *iterator, Value *key, Value *value)
{
    Object *object = iterator->source.object;
    uint32_t declared = class_declared_positions(object->class), position = iterator->position;
    bool found = object_next_property(vm, object, vm_scope(vm), &position, iterator->by_ref, key, value);

    iterator->position = position;
    if (found && position > declared && !native_properties(object)) {
        iterator->kind = ITERATOR_DYNAMIC_PROPERTIES;
        iterator->cursor = array_cursor_new(vm->cx, object->dynamic);
        iterator->cursor->position = position - declared;
    }
    return found;
}

static bool next_from_object(Vm *vm, Iterator *iterator, Value *key, Value *value)
{
    Value object = iterator->source;

    if (iterator->position)
        value_release(vm->cx, call_magic(vm, object, MAGIC_NEXT));
    iterator->position = 1;

    Value valid = call_magic(vm, object, MAGIC_VALID);
    bool has_more = valid.tag == KIND_TRUE || value_to_bool(vm->cx, valid);
    value_release(vm->cx, valid);
    if (!has_more || vm_threw(vm))
        return false;
    if (!value)
        return true;

    if (iterator->by_ref)
        *value = vm_call_keeping_ref(vm, iterator_current_by_ref(object.object->class), object, NULL, 0);
    else
        *value = call_magic(vm, object, MAGIC_CURRENT);
    if (key)
        *key = call_magic(vm, object, MAGIC_KEY);
    if (vm_threw(vm))
        value_release(vm->cx, *value);
    return !vm_threw(vm);
}

ALWAYS_INLINE bool advance(Vm *vm, Iterator *iterator, Value *key, Value *value)
{
    const Value *element;

    switch (iterator->kind) {
    case ITERATOR_ARRAY:
        element = next_element(iterator->source.array, &iterator->position, key);
        if (element)
            *value = value_dup(value_deref(*element));
        return element;
    case ITERATOR_ARRAY_REF: return next_by_ref(vm, iterator, key, value);
    case ITERATOR_PROPERTIES: return next_property(vm, iterator, key, value);
    case ITERATOR_DYNAMIC_PROPERTIES: return next_dynamic_property(vm, iterator, key, value);
    case ITERATOR_OBJECT: return next_from_object(vm, iterator, key, value);
    case ITERATOR_NATIVE: return traversal_hooks(iterator)->next(vm, iterator, key, value);
    case ITERATOR_GENERATOR: return generator_next(vm, iterator, key, value);
    default: return false;
    }
}

bool iterator_next(Vm *vm, Iterator *iterator, Value *key, Value *value)
{
    return advance(vm, iterator, key, value);
}

bool iterator_advance(Vm *vm, Iterator *iterator, Value *key_local, Value *value_local)
{
    Value key = VALUE_NULL, value;

    if (!advance(vm, iterator, key_local ? &key : NULL, &value))
        return iterator_run_out(vm, iterator);
    return iterator_assign_take(vm, key_local, value_load(&key), value_local, value_load(&value));
}

void iterator_end(Vm *vm, Iterator *iterator)
{
    if (iterator->kind == ITERATOR_ENDED)
        return;
    if (iterator->kind == ITERATOR_ARRAY_REF || iterator->kind == ITERATOR_DYNAMIC_PROPERTIES)
        array_cursor_free(vm->cx, iterator->cursor);
    else if (iterator->kind == ITERATOR_NATIVE && traversal_hooks(iterator)->end)
        traversal_hooks(iterator)->end(vm, iterator);
    uint32_t id = iterator->kind >= ITERATOR_OBJECT ? iterator->id : 0;
    iterator->kind = ITERATOR_ENDED;
    value_replace_take(vm->cx, &iterator->source, VALUE_NULL);
    if (id)
        object_id_release(vm, id);
}
