#include "runtime/vm/lazy.h"

#include "runtime/vm/member/lookup.h"
#include "runtime/vm/member/typed_ref.h"

#define VALUE_LAZY ((Value){.integer = SLOT_INTERCEPTED, .tag = KIND_UNINIT})

typedef struct LazyTable {
    Lazy **by_id;
    size_t capacity;
} LazyTable;

/* It has entries only for objects with OBJECT_LAZY, which are never stored. */
static const Module table_module = {.size = sizeof(LazyTable), .is_at_rest = module_always_rests};

Lazy *lazy_of(Vm *vm, const Object *object)
{
    return ((LazyTable *)vm_module(vm, &table_module))->by_id[object->id];
}

/* Only what it stands for is ever destructed. */
static void enter(Vm *vm, Object *object, Lazy lazy)
{
    LazyTable *table = vm_module(vm, &table_module);
    Heap *heap = &vm->cx->heap;

    if (object->id >= table->capacity) {
        table->by_id =
            heap_resize(heap, table->by_id, table->capacity * sizeof(Lazy *), vm->objects.capacity * sizeof(Lazy *));
        table->capacity = vm->objects.capacity;
    }
    table->by_id[object->id] = memcpy(heap_alloc(heap, sizeof lazy), &lazy, sizeof lazy);
    object->flags |= OBJECT_LAZY | OBJECT_DESTRUCTED;
}

static void release_parts(Vm *vm, Lazy lazy)
{
    callable_release(vm, &lazy.initializer);
    value_release(vm->cx, lazy.callback);
    if (lazy.instance)
        object_release(vm, lazy.instance);
}

void lazy_forget(Vm *vm, Object *object)
{
    Lazy *entry = lazy_of(vm, object), lazy = *entry;

    object->flags &= ~(uint32_t)OBJECT_LAZY;
    heap_free(&vm->cx->heap, entry, sizeof lazy);
    release_parts(vm, lazy);
}

static void make_ordinary(Vm *vm, Object *object)
{
    object->flags &= ~(uint32_t)OBJECT_DESTRUCTED;
    lazy_forget(vm, object);
}

void lazy_visit(Vm *vm, const Object *object, ValueVisitor *visit, void *context)
{
    const Lazy *lazy = lazy_of(vm, object);

    visit(context, lazy->initializer.self);
    visit(context, lazy->callback);
    if (lazy->instance)
        visit(context, value_object(lazy->instance));
}

/* Slots. Values that are dropped go to a list, as their destructors must not see a half-changed object. */

static void discard_take(Vm *vm, Array **dropped, Value value)
{
    if (!value_is_counted(value))
        return;
    if (!*dropped)
        *dropped = array_new(vm->cx, 0);
    array_append_take(vm->cx, *dropped, value);
}

static void release_dropped(Vm *vm, Array *dropped)
{
    if (dropped)
        array_release(vm->cx, dropped);
}

static void replace_slot_take(Vm *vm, Object *object, const Property *property, Value value, Array **dropped)
{
    Value *slot = &object->slots[property->slot];

    if (value.tag == TAG_REF)
        typed_ref_attach(vm, value.ref, property);
    if (slot->tag == TAG_REF)
        typed_ref_detach(vm, slot->ref, property);
    discard_take(vm, dropped, *slot);
    *slot = value;
}

static void replace_dynamic_take(Vm *vm, Object *object, Array *dynamic, Array **dropped)
{
    if (object->dynamic)
        discard_take(vm, dropped, value_array(object->dynamic));
    object->dynamic = dynamic;
}

static void fill_with_defaults(Object *object)
{
    for (uint32_t i = 0; i < object->class->slot_count; i++) {
        if (slot_is_lazy(object->slots[i]))
            object->slots[i] = value_dup(object->class->defaults[i]);
    }
}

/* From the end, because properties tend to be set from the start. */
static bool has_lazy_slot(const Object *object)
{
    for (uint32_t i = object->class->slot_count; i--;) {
        const Property *property = object->class->slots[i];
        if (property && slot_is_lazy(object->slots[property->slot]))
            return true;
    }
    return false;
}

/* Beginning and ending */

static bool is_fixed_for_good(const Object *object, const Property *property)
{
    return (property->modifiers & MOD_READONLY) && object->slots[property->slot].tag != KIND_UNINIT &&
           ((property->modifiers | property->owner->modifiers) & MOD_FINAL);
}

void lazy_begin_take(Vm *vm, Object *object, const Class *class, Lazy lazy)
{
    Array *dropped = NULL;

    replace_dynamic_take(vm, object, NULL, &dropped);
    for (uint32_t i = 0; i < class->slot_count; i++) {
        const Property *property = object->class->slots[i];
        if (property && !is_fixed_for_good(object, property))
            replace_slot_take(vm, object, property, VALUE_LAZY, &dropped);
    }
    enter(vm, object, lazy);
    lazy_settle(vm, object);
    release_dropped(vm, dropped);
}

void lazy_disconnect(Vm *vm, Object *proxy)
{
    for (uint32_t i = 0; i < proxy->class->slot_count; i++) {
        if (proxy->class->slots[i])
            proxy->slots[proxy->class->slots[i]->slot].integer = SLOT_UNINITIALIZED;
    }
    lazy_forget(vm, proxy);
}

void lazy_mark_initialized(Vm *vm, Object *object)
{
    fill_with_defaults(object);
    make_ordinary(vm, object);
}

void lazy_settle(Vm *vm, Object *object)
{
    if (lazy_state(vm, object) == LAZY_WAITING && !has_lazy_slot(object))
        make_ordinary(vm, object);
}

Object *lazy_forwarder_new(Vm *vm, Class *class, Object *instance)
{
    Object *proxy = object_allocate(vm, class, class->size_class);

    for (uint32_t i = 0; i < class->slot_count; i++)
        proxy->slots[i] = VALUE_LAZY;
    enter(vm, proxy, (Lazy){.state = LAZY_FORWARDING, .is_proxy = true, .instance = object_dup(instance)});
    return proxy;
}

/* Initializing. Each returns what has been dropped. */

static Value call_initializer(Vm *vm, Object *object, Lazy *lazy)
{
    Value argument = value_object(object);

    lazy->state = LAZY_INITIALIZING;
    Value result = vm_call(vm, &lazy->initializer, &argument, 1);
    lazy->state = LAZY_WAITING;
    return result;
}

/* A ghost whose initializer fails is put back as it was. */
static Array *initialize_ghost(Vm *vm, Object *object, Lazy *lazy)
{
    const Class *class = object->class;
    Value *before = heap_alloc(&vm->cx->heap, class->slot_count * sizeof(Value));
    Array *dynamic = object->dynamic ? array_copy(vm->cx, object->dynamic) : NULL, *dropped = NULL;

    for (uint32_t i = 0; i < class->slot_count; i++)
        before[i] = value_dup(object->slots[i]);
    fill_with_defaults(object);

    Value result = call_initializer(vm, object, lazy);
    if (result.tag != KIND_NULL)
        throw_error(vm->cx, "TypeError", "Lazy object initializer must return NULL or no value");
    discard_take(vm, &dropped, result);
    for (uint32_t i = 0; i < class->slot_count; i++) {
        const Property *property = class->slots[i];
        if (property && vm_threw(vm))
            replace_slot_take(vm, object, property, before[property->slot], &dropped);
        else if (property)
            discard_take(vm, &dropped, before[property->slot]);
    }
    if (vm_threw(vm))
        replace_dynamic_take(vm, object, dynamic, &dropped);
    else if (dynamic)
        discard_take(vm, &dropped, value_array(dynamic));
    heap_free(&vm->cx->heap, before, class->slot_count * sizeof(Value));
    return dropped;
}

static uint32_t stored_count(const Class *class)
{
    uint32_t count = 0;

    for (uint32_t i = 0; i < class->slot_count; i++)
        count += class->slots[i] != NULL;
    return count;
}

static bool may_stand_for(const Class *proxy, const Class *real)
{
    return proxy == real || (class_is_a(proxy, real) && stored_count(proxy) == stored_count(real) &&
                             proxy->magic[MAGIC_DESTRUCT] == real->magic[MAGIC_DESTRUCT] &&
                             proxy->magic[MAGIC_CLONE] == real->magic[MAGIC_CLONE]);
}

static void check_instance(Vm *vm, const Object *proxy, Value instance)
{
    const char *name = proxy->class->name->data;

    if (value_kind(instance) != KIND_OBJECT)
        throw_error(vm->cx, "TypeError",
                    "Lazy proxy factory must return an instance of a class compatible with %s, %s returned", name,
                    value_name(vm->cx, instance));
    else if (!may_stand_for(proxy->class, instance.object->class))
        throw_error(vm->cx, "TypeError",
                    "The real instance class %s is not compatible with the proxy class %s. The proxy must be a "
                    "instance of the same class as the real instance, or a sub-class with no additional properties, "
                    "and no overrides of the __destructor or __clone methods.",
                    instance.object->class->name->data, name);
    else if (object_is_lazy(vm, instance.object))
        throw_error(vm->cx, "Error", "Lazy proxy factory must return a non-lazy object");
}

static Array *initialize_proxy(Vm *vm, Object *object, Lazy *lazy)
{
    Value instance = call_initializer(vm, object, lazy);
    Array *dropped = NULL;

    if (!vm_threw(vm))
        check_instance(vm, object, instance);
    if (vm_threw(vm)) {
        discard_take(vm, &dropped, instance);
        return dropped;
    }
    replace_dynamic_take(vm, object, NULL, &dropped);
    for (uint32_t i = 0; i < object->class->slot_count; i++) {
        if (object->class->slots[i])
            replace_slot_take(vm, object, object->class->slots[i], VALUE_LAZY, &dropped);
    }
    lazy->instance = instance.object;
    return dropped;
}

void lazy_initialize(Vm *vm, Object *object, bool is_held)
{
    Lazy *lazy = lazy_of(vm, object);
    uint32_t own_counts = 1 + (is_held && object->header.count > 1);

    object_dup(object);
    Array *dropped = lazy->is_proxy ? initialize_proxy(vm, object, lazy) : initialize_ghost(vm, object, lazy);
    bool was_released = object->header.count <= own_counts;
    if (lazy->instance) {
        Lazy spent = {.initializer = lazy->initializer, .callback = lazy->callback};
        *lazy = (Lazy){.state = LAZY_FORWARDING, .is_proxy = true, .instance = lazy->instance};
        release_parts(vm, spent);
    } else if (!vm_threw(vm)) {
        make_ordinary(vm, object);
    }
    release_dropped(vm, dropped);
    if (was_released)
        throw_error(vm->cx, "Error", "Lazy object was released during initialization");
    object_release(vm, object);
}

Object *lazy_initialize_all(Vm *vm, Object *object)
{
    while (lazy_state(vm, lazy_target_peek(vm, object)) == LAZY_WAITING && !vm_threw(vm))
        lazy_initialize(vm, lazy_target_peek(vm, object), false);
    return lazy_target_peek(vm, object);
}

Object *lazy_serialized_peek(Vm *vm, Object *object)
{
    bool stays = lazy_state(vm, object) == LAZY_WAITING && lazy_of(vm, object)->stays_lazy_when_serialized;
    return stays ? object : lazy_initialized_peek(vm, object);
}
