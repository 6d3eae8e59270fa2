/* runtime/vm/object.c: making, converting and destroying objects.
 *
 * Invariant: the object table lists exactly the objects that PHP code may still reach. An id becomes free only after
 * everything that its object held has gone, so the id of a container is reused before those of its contents.
 */
#include "runtime/vm/object.h"

#include "runtime/loader/declarations.h"
#include "runtime/vm/call.h"
#include "runtime/vm/collector.h"
#include "runtime/vm/errors.h"
#include "runtime/vm/lazy.h"
#include "runtime/vm/member/lookup.h"
#include "runtime/vm/member/typed_ref.h"
#include "runtime/vm/register/caches.h"
#include "runtime/vm/weak.h"
#include "value/array_splice.h"

enum {
    FIRST_TABLE_CAPACITY = 256,
    IDS_BETWEEN_NOTES = 1024,
    MAX_TABLE_CAPACITY = 1 << 30
};

static void grow_table(Vm *vm)
{
    ObjectTable *table = &vm->objects;
    uint32_t capacity = table->capacity ? table->capacity * 2 : FIRST_TABLE_CAPACITY;

    if (table->capacity == MAX_TABLE_CAPACITY)
        fatal_error(vm->cx, "Cannot have more than %d objects at once", MAX_TABLE_CAPACITY - 1);
    table->items =
        heap_resize(&vm->cx->heap, table->items, table->capacity * sizeof(Object *), capacity * sizeof(Object *));
    table->capacity = capacity;
}

uint32_t object_table_extend(Vm *vm)
{
    ObjectTable *table = &vm->objects;

    if (table->count == table->capacity)
        grow_table(vm);
    if (table->count == 0)
        table->items[table->count++] = free_entry(0);
    if (table->count % IDS_BETWEEN_NOTES == 0)
        collector_note_objects(vm);
    return table->count++;
}

static size_t native_data_size(const Class *class)
{
    return class->native ? align_up(class->native->size, HEAP_GRANULE) : 0;
}

Object *object_allocate(Vm *vm, Class *class, SizeClass size_class)
{
    size_t data_size = native_data_size(class);
    char *block = heap_alloc_class(&vm->cx->heap, size_class);
    Object *object = (Object *)(block + data_size);

    memset(block, 0, data_size);
    object_register(vm, object, class, size_class);
    return object;
}

Object *object_new_unchecked(Vm *vm, Class *class, uint32_t extra)
{
    size_t size = native_data_size(class) + sizeof(Object) + ((size_t) class->slot_count + extra) * sizeof(Value);
    Object *object = object_allocate(vm, class, heap_class(size));

    for (uint32_t i = 0; i < class->slot_count; i++)
        value_store(&object->slots[i], value_dup(value_load(&class->defaults[i])));
    for (uint32_t i = 0; i < extra; i++)
        value_store(&object->slots[class->slot_count + i], VALUE_UNINIT);
    if (class->native && class->native->init)
        class->native->init(vm, object);
    return object;
}

/* What kind of thing the class is, if that kind has no instances. */
static const char *uninstantiable_kind(const Class *class)
{
    switch (class->kind) {
    case CLASS_INTERFACE: return "interface";
    case CLASS_TRAIT: return "trait";
    case CLASS_ENUM: return "enum";
    default: return class->modifiers & MOD_ABSTRACT ? "abstract class" : NULL;
    }
}

Object *object_new(Vm *vm, Class *class)
{
    if (LIKELY(class->is_plain))
        return object_new_plain(vm, class);

    const char *kind = uninstantiable_kind(class);
    if (kind) {
        throw_error(vm->cx, "Error", "Cannot instantiate %s %s", kind, class->name->data);
        return NULL;
    }
    if (class->native && class->native->refusal) {
        throw_error(vm->cx, "Error", "%s", class->native->refusal);
        return NULL;
    }
    return class_prepare(vm, class) ? object_new_unchecked(vm, class, 0) : NULL;
}

Object *object_construct(Vm *vm, Class *class, const Value *args, uint32_t argc)
{
    Object *object = object_new(vm, class);
    Function *constructor = class->magic[MAGIC_CONSTRUCT];

    if (!object || !constructor)
        return object;
    value_release(vm->cx, vm_call_function(vm, constructor, value_object(object), args, argc));
    if (!vm_threw(vm))
        return object;
    object->flags |= OBJECT_DESTRUCTED;
    object_release(vm, object);
    return NULL;
}

/* Conversions */

static bool has_integer_key(const Array *array)
{
    if (!array->keys)
        return array->count;
    if (array_has_only_names(array))
        return false;
    for (uint32_t position = 0, used = array->used; position < used; position++) {
        if (UNLIKELY(!(array->keys->entries[position].hash & HASH_TEXT_BIT)) && array_has_position(array, position))
            return true;
    }
    return false;
}

static Array *array_to_properties(Context *cx, const Array *array)
{
    if (!has_integer_key(array))
        return array_copy(cx, array);

    Array *properties = array_new_map(cx, array->count);
    ARRAY_EACH (position, array) {
        String *name = value_to_string(cx, key_value(array_key_at(array, position)));
        array_set_take(cx, properties, key_name(name), value_dup_element(array->values[position]));
        string_release(cx, name);
    }
    return properties;
}

Object *value_to_object(Vm *vm, Value value)
{
    if (value.tag == TAG_OBJECT)
        return object_dup(value.object);
    if (value.tag == KIND_DOUBLE && __builtin_isnan(value.number))
        diagnose(vm->cx, E_WARNING, "unexpected NAN value was coerced to object");

    Object *object = object_new(vm, known_class(vm, KNOWN_stdClass));
    if (value_kind(value) == KIND_ARRAY) {
        if (value.array->count)
            object->dynamic = array_to_properties(vm->cx, value.array);
    } else if (value_kind(value) > KIND_NULL) {
        array_set_field_take(vm->cx, object_dynamic_properties(vm, object), "scalar", value_dup(value));
    }
    return object;
}

String *object_to_string(Context *cx, Object *object)
{
    Function *method = object->class->magic[MAGIC_TO_STRING];
    if (!method)
        return NULL;

    /* A method that only returns a property need not be called. */
    int32_t offset = getter_slot(method);
    const Value *slot = (const Value *)((const char *)object + offset);
    if (offset && value_kind(*slot) == KIND_STRING)
        return string_dup(slot->string);

    Value text = object_call(vm_of(cx), object, method, NULL, 0);
    if (value_kind(text) == KIND_STRING)
        return text.string;
    value_release(cx, text);
    return cx->exception ? string_empty() : NULL;
}

Value object_call(Vm *vm, Object *object, Function *method, const Value *args, uint32_t argc)
{
    Value result = vm_call_function(vm, method, value_object(object_dup(object)), args, argc);

    object_release(vm, object);
    return result;
}

/* Destruction */

static bool may_call_destructor(Vm *vm, const Object *object, const Function *destructor)
{
    if (LIKELY(!(destructor->modifiers & (MOD_PRIVATE | MOD_PROTECTED))))
        return true;

    const char *visibility = visibility_word(destructor->modifiers), *name = object->class->name->data;
    if (!vm->frame) {
        diagnose(vm->cx, E_WARNING, "Call to %s %s::__destruct() from global scope during shutdown ignored", visibility,
                 name);
        return false;
    }

    /* Unlike any other private method, this one belongs to the object's own class, wherever it is declared. */
    const Class *scope = vm_scope(vm);
    if (destructor->modifiers & MOD_PRIVATE ? scope == object->class : method_is_visible(destructor, scope))
        return true;
    throw_error(vm->cx, "Error", "Call to %s %s::__destruct() from %s%s", visibility, name, SCOPE_ARGS(scope));
    return false;
}

void object_destruct(Vm *vm, Object *object)
{
    const NativeClass *native = object->class->native;
    Function *destructor = object->class->magic[MAGIC_DESTRUCT];

    if (object->flags & OBJECT_DESTRUCTED)
        return;
    object->flags |= OBJECT_DESTRUCTED;

    /* What a destructor frees goes at once, so that an endless chain of destructors runs out of stack. */
    bool puts_off = vm->cx->destroy_puts_off;
    Object *pending = vm_take_exception(vm);
    vm->cx->destroy_puts_off = false;
    object_dup(object);
    if (native && native->destruct)
        native->destruct(vm, object);
    if (destructor && may_call_destructor(vm, object, destructor))
        value_release(vm->cx, vm_call_function(vm, destructor, value_object(object), NULL, 0));

    Object *thrown = vm_take_exception(vm);
    vm->cx->destroy_puts_off = puts_off;
    vm->cx->exception = pending;
    if (thrown)
        throw_object_take(vm, thrown);
    object_release(vm, object);
}

ALWAYS_INLINE void release_slots(Vm *vm, Object *object)
{
    for (uint32_t i = 0, count = object->class->slot_count; i < count; i++) {
        Value value = value_load(&object->slots[i]);
        if (!value_is_counted(value))
            continue;
        if (UNLIKELY(value.tag == TAG_REF) && value.ref->sources)
            typed_ref_detach(vm, value.ref, property_stored_at(object->class, i));
        object->slots[i].tag = KIND_NULL;
        value_release(vm->cx, value);
    }
}

ALWAYS_INLINE void clear(Vm *vm, Object *object)
{
    const NativeClass *native = object->class->native;

    if (object->flags & OBJECT_WEAKLY_HELD)
        weak_forget(vm, object);
    if (object->dynamic) {
        Array *dynamic = object->dynamic;
        object->dynamic = NULL;
        array_release(vm->cx, dynamic);
    }
    if (object->flags & OBJECT_LAZY)
        lazy_forget(vm, object);
    release_slots(vm, object);
    if (native && native->free)
        native->free(vm, object);
}

void object_clear(Vm *vm, Object *object)
{
    clear(vm, object);
}

ALWAYS_INLINE void free_block(Vm *vm, Object *object, size_t data_size)
{
    object_id_release(vm, object->id);
    heap_free_class(&vm->cx->heap, (char *)object - data_size, object->header.size_class);
}

void object_free(Vm *vm, Object *object)
{
    free_block(vm, object, native_data_size(object->class));
}

static NOINLINE void destroy_slowly(Vm *vm, Object *object)
{
    const Class *class = object->class;

    if (class->magic[MAGIC_DESTRUCT] || (class->native && class->native->destruct)) {
        object->header.count = 1;
        object_destruct(vm, object);
        if (--object->header.count)
            return;
    }
    vm->objects.items[object->id] = free_entry(0);
    clear(vm, object);
    free_block(vm, object, native_data_size(class));
}

ALWAYS_INLINE bool is_plain_to_destroy(const Object *object)
{
    const Class *class = object->class;
    return LIKELY(!(object->flags | (uintptr_t)object->dynamic | (uintptr_t) class->native |
                    (uintptr_t) class->magic[MAGIC_DESTRUCT]));
}

/* With no count it is out of the sight of whatever its contents' destructors do, so its slots may dangle. */
static void destroy_plainly(Vm *vm, Object *object)
{
    for (const Value *slot = object->slots, *end = slot + object->class->slot_count; slot < end; slot++) {
        if (!value_is_counted(*slot))
            continue;
        if (UNLIKELY(slot->tag == TAG_REF) && slot->ref->sources)
            typed_ref_detach(vm, slot->ref, property_stored_at(object->class, (uint32_t)(slot - object->slots)));
        if (--slot->header->count)
            continue;
        if (slot->tag == TAG_STRING)
            heap_free_class(&vm->cx->heap, slot->header, slot->header->size_class);
        else if (slot->tag == TAG_OBJECT && is_plain_to_destroy(slot->object) && has_stack_to_destroy(vm->cx))
            destroy_plainly(vm, slot->object);
        else
            value_destroy(vm->cx, slot->header);
    }
    free_block(vm, object, 0);
}

void object_destroy(Context *cx, Object *object)
{
    if (is_plain_to_destroy(object))
        destroy_plainly(vm_of(cx), object);
    else
        destroy_slowly(vm_of(cx), object);
}
