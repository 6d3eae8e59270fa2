/* runtime/vm/object.h: the life of objects, and the C data and behaviour of native classes. */
#pragma once

#include "runtime/vm/vm.h"

typedef enum ObjectFlags {
    OBJECT_DESTRUCTED = 1, /* its destructor has run, or must not */
    OBJECT_WEAKLY_HELD = 2,
    OBJECT_GUARDED = 4, /* a magic accessor is running on it */
    OBJECT_LAZY = 8,
    OBJECT_CLONING = 16, /* __clone is running on it, and may write readonly properties */
    OBJECT_COMPARING = 32,
    OBJECT_DUMPING = 64, /* var_dump or print_r is inside it */
    OBJECT_EXPORTING = 128,
    OBJECT_ENCODING = 256 /* json_encode is inside it */
} ObjectFlags;

typedef enum ListingPurpose {
    LIST_FOR_CAST,
    LIST_FOR_DEBUG, /* var_dump and print_r: __debugInfo applies */
    LIST_FOR_EXPORT,
    LIST_FOR_JSON,
    LIST_FOR_SERIALIZE
} ListingPurpose;

typedef void ValueVisitor(void *context, Value value);

/* Every hook may be NULL. */
typedef struct NativeClass {
    size_t size;                   /* of its data, which lies just before the Object and starts zeroed */
    const char *refusal;           /* the error for `new`, if users may not instantiate it */
    bool hides_dynamic_properties; /* they are listed, but any access goes to the magic accessors */
    void (*init)(Vm *vm, Object *object);
    void (*destruct)(Vm *vm, Object *object); /* at the moment of __destruct; may run PHP code */
    void (*free)(Vm *vm, Object *object);     /* releases the data, and leaves it safe to visit */
    void (*clone)(Vm *vm, Object *copy, Object *original);
    /* Shows the cycle collector each counted value that the data owns, once for each count. */
    void (*visit)(Object *object, ValueVisitor *visit, void *context);
    int (*compare)(Vm *vm, Object *a, Object *b);
    /* In place of the ordinary properties; NULL for those. */
    Array *(*list)(Vm *vm, Object *object, ListingPurpose purpose);
    /* Throws, in place of any assignment to a property that a builtin class declares. */
    void (*refuse_write)(Vm *vm, Object *object, const Property *property);
    const struct ElementHooks *elements;       /* see runtime/vm/member/element.h */
    const struct TraversalHooks *traversal;    /* see runtime/vm/iterate.h */
    const struct NativeProperties *properties; /* see runtime/vm/member/native_properties.h */
} NativeClass;

static inline bool property_refuses_writes(const Property *property)
{
    const Class *owner = property->owner;
    return UNLIKELY(owner->native) && owner->native->refuse_write && (owner->traits & IS_BUILTIN);
}

#define OBJECT_DATA(Type, object) ((Type *)((char *)(object)-align_up(sizeof(Type), HEAP_GRANULE)))

/* Takes a never-used id, growing the table and telling the cycle collector as needed. */
uint32_t object_table_extend(Vm *vm);

ALWAYS_INLINE Object *free_entry(uint32_t next_id)
{
    return (Object *)((uintptr_t)next_id << 1 | 1); // NOLINT(performance-no-int-to-ptr)
}

/* Takes an id that names no object yet. */
ALWAYS_INLINE uint32_t object_id_reserve(Vm *vm)
{
    ObjectTable *table = &vm->objects;
    uint32_t id = table->free_id;

    if (LIKELY(id))
        table->free_id = (uint32_t)((uintptr_t)table->items[id] >> 1);
    else
        id = object_table_extend(vm);
    table->items[id] = free_entry(0);
    return id;
}

ALWAYS_INLINE void object_id_release(Vm *vm, uint32_t id)
{
    vm->objects.items[id] = free_entry(vm->objects.free_id);
    vm->objects.free_id = id;
}

/* Makes `object`, in a block of that size class, a live object whose slots the caller fills in. */
ALWAYS_INLINE void object_register(Vm *vm, Object *object, Class *class, SizeClass size_class)
{
    uint32_t id = object_id_reserve(vm);

    vm->objects.items[id] = object;
    *object = (Object){.header = {1, KIND_OBJECT, 0, size_class}, .id = id, .class = class};
}

/* These two are for a class with `is_plain`, and run no PHP code. */
ALWAYS_INLINE Object *object_new_sized(Vm *vm, Class *class, uint32_t slot_count, bool has_counted_defaults)
{
    const SizeClass size_class = heap_class(sizeof(Object) + slot_count * sizeof(Value));
    const Value *defaults = class->defaults;
    Object *object = heap_alloc_class(&vm->cx->heap, size_class);

    object_register(vm, object, class, size_class);
    UNROLLED_IF_NATIVE
    for (uint32_t i = 0; i < slot_count; i++)
        value_store(&object->slots[i],
                    has_counted_defaults ? value_dup(value_load(&defaults[i])) : value_load(&defaults[i]));
    return object;
}

ALWAYS_INLINE Object *object_new_plain(Vm *vm, Class *class)
{
    return object_new_sized(vm, class, class->slot_count, true);
}

/* A live object with zeroed native data, in a block of that size class. The caller fills in the slots. */
Object *object_allocate(Vm *vm, Class *class, SizeClass size_class);

/* An instance with its default properties, not constructed. NULL if that threw, as for an abstract class. */
Object *object_new(Vm *vm, Class *class);

/* The same for a prepared class, with no check that users may instantiate it, and with room for `extra` more slots,
 * which are its NativeClass's to fill, visit and release. */
Object *object_new_unchecked(Vm *vm, Class *class, uint32_t extra);

/* `new Class(...args)`, whatever the constructor's visibility. NULL if that threw. */
Object *object_construct(Vm *vm, Class *class, const Value *args, uint32_t argc);

/* `clone`, from a scope; `changes` may be NULL. NULL if that threw. */
Object *object_clone(Vm *vm, Object *object, Class *scope, const Array *changes);

/* The same with no checks, and without __clone. */
Object *object_copy(Vm *vm, Object *original);

/* `(object) $value`. */
Object *value_to_object(Vm *vm, Value value);

/* Runs the destructor if it has not run. An exception that was pending becomes the cause of one that it throws. */
void object_destruct(Vm *vm, Object *object);

/* The two halves of freeing, for the cycle collector: release all that it holds, and then its id and its memory. */
void object_clear(Vm *vm, Object *object);
void object_free(Vm *vm, Object *object);

/* Calls one of its methods, and keeps it alive meanwhile. */
Value object_call(Vm *vm, Object *object, Function *method, const Value *args, uint32_t argc);

/* What object_compare does where no NativeClass decides. */
int object_compare_properties(Vm *vm, Object *a, Object *b);

/* Made on first use. The array is never shared, and all its keys are strings, even "0". */
static inline Array *object_dynamic_properties(Vm *vm, Object *object)
{
    if (!object->dynamic)
        object->dynamic = array_new_map(vm->cx, 0);
    return object->dynamic;
}

static inline Object *object_dup(Object *object)
{
    object->header.count++;
    return object;
}

static inline void object_release(Vm *vm, Object *object)
{
    value_release(vm->cx, value_object(object));
}

/* ContextHooks. */
void object_destroy(Context *cx, Object *object);
String *object_to_string(Context *cx, Object *object);
Array *object_to_array(Context *cx, Object *object);
int object_compare(Context *cx, Object *a, Object *b);
