/* runtime/lib/spl/object_storage.c: SplObjectStorage.
 *
 * Invariant: `objects` and `infos` are unshared maps, and each key of `infos` is one of `objects`. A key is an object's
 * id, or what a user's getHash gives for it. The internal pointer of `objects` is the iterator's position.
 */
#include <inttypes.h>

#include "runtime/lib/spl/common.h"

typedef struct Storage {
    Array *objects;
    Array *infos;   /* may lack a key whose info is null */
    Function *hash; /* a user's getHash, or NULL */
    int64_t index;
} Storage;

static Storage *storage_of(const Object *object)
{
    return OBJECT_DATA(Storage, object);
}

static Storage *this_storage(const Value *args)
{
    return storage_of(native_this(args));
}

static NOINLINE bool hash_by_call(Vm *vm, Object *self, Object *member, Key *key)
{
    Value argument = value_object(member), hash = object_call(vm, self, storage_of(self)->hash, &argument, 1);

    if (value_kind(hash) == KIND_STRING) {
        *key = key_name(hash.string);
        return true;
    }
    if (!vm_threw(vm)) {
        throw_error(vm->cx, "TypeError", "%s::getHash(): Return value must be of type string, %s returned",
                    self->class->name->data, value_name(vm->cx, hash));
    }
    value_release(vm->cx, hash);
    return false;
}

/* The key is owned. False if that threw. */
ALWAYS_INLINE bool key_for(Vm *vm, Object *self, Object *member, Key *key)
{
    *key = key_index(member->id);
    return LIKELY(!storage_of(self)->hash) || hash_by_call(vm, self, member, key);
}

static void key_release(Vm *vm, Key key)
{
    if (key.string)
        string_release(vm->cx, key.string);
}

/* NO_INDEX if it is missing, or if that threw. */
static uint32_t position_of(Vm *vm, Object *self, Object *member)
{
    Key key;

    if (!key_for(vm, self, member, &key))
        return NO_INDEX;

    const Array *objects = storage_of(self)->objects;
    const Value *found = key.string ? array_find(objects, key) : array_find_index(objects, key.index);
    key_release(vm, key);
    return found ? (uint32_t)(found - objects->values) : NO_INDEX;
}

static Value info_peek(const Storage *storage, uint32_t position)
{
    const Value *info = array_find(storage->infos, array_key_at(storage->objects, position));
    return info ? value_deref(*info) : VALUE_NULL;
}

static void set_info(Vm *vm, const Storage *storage, Key key, Value info)
{
    if (info.tag != KIND_NULL || array_find(storage->infos, key))
        array_set_take(vm->cx, storage->infos, key, value_dup(info));
}

static void attach(Vm *vm, Object *self, Object *member, Value info)
{
    const Storage *storage = storage_of(self);
    Key key;

    if (!key_for(vm, self, member, &key))
        return;

    Value *place = array_place(vm->cx, storage->objects, key);
    if (place->tag == KIND_NULL)
        value_store(place, value_object(object_dup(member)));
    set_info(vm, storage, key, info);
    key_release(vm, key);
}

static void detach(Vm *vm, Object *self, Object *member)
{
    const Storage *storage = storage_of(self);
    uint32_t position = position_of(vm, self, member);

    if (position == NO_INDEX)
        return;

    const Value *found = array_find(storage->infos, array_key_at(storage->objects, position));
    Value info =
        found ? array_extract_at(vm->cx, storage->infos, (uint32_t)(found - storage->infos->values)) : VALUE_NULL;
    value_release(vm->cx, array_extract_at(vm->cx, storage->objects, position));
    value_release(vm->cx, info);
}

static void restart(Storage *storage)
{
    storage->objects->position = 0;
    storage->index = 0;
}

/* NO_INDEX at the end. */
static uint32_t current_position(const Storage *storage)
{
    uint32_t position = array_skip_holes(storage->objects, storage->objects->position);
    return position < storage->objects->used ? position : NO_INDEX;
}

static void advance(Storage *storage)
{
    uint32_t position = current_position(storage);

    if (position != NO_INDEX)
        storage->objects->position = position + 1;
    storage->index++;
}

/* Each object followed by its info, for loops that run PHP code. */
static Array *snapshot(Vm *vm, const Storage *storage)
{
    Array *flat = array_new(vm->cx, 2 * (size_t)storage->objects->count);

    ARRAY_EACH (position, storage->objects) {
        array_append_take(vm->cx, flat, value_dup(storage->objects->values[position]));
        array_append_take(vm->cx, flat, value_dup(info_peek(storage, position)));
    }
    return flat;
}

static void attach_all(Vm *vm, Object *self, const Object *source)
{
    Array *flat = snapshot(vm, storage_of(source));

    for (uint32_t i = 0; i < flat->count && !vm_threw(vm); i += 2)
        attach(vm, self, flat->values[i].object, flat->values[i + 1]);
    array_release(vm->cx, flat);
    storage_of(self)->index = 0;
}

/* `$storage[$object]`. Anything unusual goes to the method, which words the error. */

static Value call_accessor(Vm *vm, Object *self, Magic method, Value key, const Value *info)
{
    Value args[] = {key.tag == KIND_UNINIT ? VALUE_NULL : key, info ? *info : VALUE_NULL};
    return object_call(vm, self, self->class->magic[method], args, info ? 2 : 1);
}

static Value read_element(Vm *vm, Object *self, Value key)
{
    if (key.tag != TAG_OBJECT)
        return call_accessor(vm, self, MAGIC_OFFSET_GET, key, NULL);

    uint32_t position = position_of(vm, self, key.object);
    if (position != NO_INDEX)
        return value_dup(info_peek(storage_of(self), position));
    return vm_threw(vm) ? VALUE_NULL : throw_error(vm->cx, "UnexpectedValueException", "Object not found");
}

static void write_element(Vm *vm, Object *self, Value key, Value info)
{
    if (key.tag == TAG_OBJECT)
        attach(vm, self, key.object, info);
    else
        call_accessor(vm, self, MAGIC_OFFSET_SET, key, &info);
}

static Value *peek_element(Vm *vm, Object *self, Value key, bool for_write)
{
    const Storage *storage = storage_of(self);

    if (key.tag != TAG_OBJECT || storage->hash)
        return NULL;

    Value *info = array_find_index(storage->infos, key.object->id);
    if (info || !for_write)
        return info;
    attach(vm, self, key.object, VALUE_NULL);
    return array_add(vm->cx, storage->infos, key_index(key.object->id));
}

/* Unlike the method, `unset` leaves the iterator where it is. */
static void unset_element(Vm *vm, Object *self, Value key)
{
    if (key.tag == TAG_OBJECT && !storage_of(self)->hash)
        detach(vm, self, key.object);
    else
        call_accessor(vm, self, MAGIC_OFFSET_UNSET, key, NULL);
}

static bool test_element(Vm *vm, Object *self, Value key, bool needs_truth)
{
    bool exists = key.tag == TAG_OBJECT && element_hooks_for(self, MAGIC_OFFSET_EXISTS)
                      ? position_of(vm, self, key.object) != NO_INDEX
                      : offset_ask(vm, self, MAGIC_OFFSET_EXISTS, key);
    return exists && (!needs_truth || offset_ask(vm, self, MAGIC_OFFSET_GET, key));
}

static bool traverse(Vm *vm, Iterator *iterator, Value *key, Value *value)
{
    Storage *storage = storage_of(iterator->source.object);

    if (spl_refuses_references(vm, iterator))
        return false;
    if (iterator->position)
        advance(storage);
    else
        restart(storage);
    iterator->position = 1;

    uint32_t position = current_position(storage);
    return position != NO_INDEX && spl_give(key, value_int(storage->index), value, storage->objects->values[position]);
}

/* The object */

static void init_storage(Vm *vm, Object *object)
{
    Function *hash = object->class->depth ? class_find_method(object->class, SLICE("getHash")) : NULL;

    *storage_of(object) = (Storage){.objects = array_new_map(vm->cx, 0),
                                    .infos = array_new_map(vm->cx, 0),
                                    .hash = hash && !hash->is_builtin ? hash : NULL};
}

static void free_storage(Vm *vm, Object *object)
{
    Storage old = *storage_of(object);

    *storage_of(object) = (Storage){.objects = array_empty(), .infos = array_empty()};
    array_release(vm->cx, old.objects);
    array_release(vm->cx, old.infos);
}

static void clone_storage(Vm *vm, Object *copy, Object *original)
{
    init_storage(vm, copy);
    attach_all(vm, copy, original);
}

static void visit_storage(Object *object, ValueVisitor *visit, void *context)
{
    const Storage *storage = storage_of(object);

    ARRAY_EACH (position, storage->objects)
        visit(context, storage->objects->values[position]);
    ARRAY_EACH (position, storage->infos)
        visit(context, storage->infos->values[position]);
}

static int compare_storages(Vm *vm, Object *a, Object *b)
{
    const Storage *left = storage_of(a), *right = storage_of(b);

    if (left->objects->count != right->objects->count || !context_has_stack(vm->cx))
        return 1;
    ARRAY_EACH (position, left->objects) {
        const Value *match = array_find(right->objects, array_key_at(left->objects, position));
        if (!match)
            return 1;

        Value mine = value_dup(info_peek(left, position));
        Value theirs = value_dup(info_peek(right, (uint32_t)(match - right->objects->values)));
        bool is_equal = value_equal(vm->cx, mine, theirs);
        value_release(vm->cx, mine);
        value_release(vm->cx, theirs);
        if (!is_equal)
            return 1;
    }
    return object_compare_properties(vm, a, b);
}

static const ElementHooks element_access = {
    .read = read_element, .write = write_element, .unset = unset_element, .test = test_element, .peek = peek_element};
static const TraversalHooks traversal = {.next = traverse};

NATIVE_CLASS(SplObjectStorage) = {.size = sizeof(Storage),
                                  .init = init_storage,
                                  .free = free_storage,
                                  .clone = clone_storage,
                                  .visit = visit_storage,
                                  .compare = compare_storages,
                                  .elements = &element_access,
                                  .traversal = &traversal};

/* As a map */

static bool check_object(Vm *vm, Value *args)
{
    return spl_check_argument(vm, args, 0, MAY_BE_OBJECT, "object");
}

NATIVE_METHOD(SplObjectStorage, offsetExists)
{
    return value_bool(check_object(vm, args) && position_of(vm, native_this(args), args[0].object) != NO_INDEX);
}

NATIVE_METHOD(SplObjectStorage, offsetGet)
{
    return check_object(vm, args) ? read_element(vm, native_this(args), args[0]) : VALUE_NULL;
}

NATIVE_METHOD(SplObjectStorage, offsetSet)
{
    if (check_object(vm, args))
        attach(vm, native_this(args), args[0].object, args[1]);
    return VALUE_NULL;
}

NATIVE_METHOD(SplObjectStorage, offsetUnset)
{
    if (check_object(vm, args)) {
        detach(vm, native_this(args), args[0].object);
        restart(this_storage(args));
    }
    return VALUE_NULL;
}

NATIVE_METHOD(SplObjectStorage, count)
{
    return value_int(this_storage(args)->objects->count);
}

NATIVE_METHOD(SplObjectStorage, addAll)
{
    attach_all(vm, native_this(args), args[0].object);
    return value_int(this_storage(args)->objects->count);
}

/* Detaches the objects of `source`, but for those that `kept`, which may be NULL, has. */
static Value detach_all(Vm *vm, Object *self, const Object *source, Object *kept)
{
    Array *members = array_copy(vm->cx, storage_of(source)->objects);

    ARRAY_EACH (position, members) {
        Object *member = members->values[position].object;
        if ((!kept || position_of(vm, kept, member) == NO_INDEX) && !vm_threw(vm))
            detach(vm, self, member);
    }
    array_release(vm->cx, members);
    restart(storage_of(self));
    return value_int(storage_of(self)->objects->count);
}

NATIVE_METHOD(SplObjectStorage, removeAll)
{
    return detach_all(vm, native_this(args), args[0].object, NULL);
}

NATIVE_METHOD(SplObjectStorage, removeAllExcept)
{
    return detach_all(vm, native_this(args), native_this(args), args[0].object);
}

/* As an Iterator */

NATIVE_METHOD(SplObjectStorage, rewind)
{
    restart(this_storage(args));
    return VALUE_NULL;
}

NATIVE_METHOD(SplObjectStorage, valid)
{
    return value_bool(current_position(this_storage(args)) != NO_INDEX);
}

NATIVE_METHOD(SplObjectStorage, key)
{
    return value_int(this_storage(args)->index);
}

NATIVE_METHOD(SplObjectStorage, current)
{
    uint32_t position = current_position(this_storage(args));

    if (position == NO_INDEX)
        return throw_error(vm->cx, "RuntimeException", "Called current() on invalid iterator");
    return value_dup(this_storage(args)->objects->values[position]);
}

NATIVE_METHOD(SplObjectStorage, next)
{
    advance(this_storage(args));
    return VALUE_NULL;
}

NATIVE_METHOD(SplObjectStorage, seek)
{
    Storage *storage = this_storage(args);
    int64_t index = args[0].integer;

    if (index < 0 || index >= storage->objects->count)
        return throw_error(vm->cx, "OutOfBoundsException", "Seek position %" PRId64 " is out of range", index);
    if (index < storage->index || index == 0)
        restart(storage);
    while (storage->index < index)
        advance(storage);
    return VALUE_NULL;
}

NATIVE_METHOD(SplObjectStorage, getInfo)
{
    uint32_t position = current_position(this_storage(args));
    return position == NO_INDEX ? VALUE_NULL : value_dup(info_peek(this_storage(args), position));
}

NATIVE_METHOD(SplObjectStorage, setInfo)
{
    const Storage *storage = this_storage(args);
    uint32_t position = current_position(storage);

    if (position != NO_INDEX)
        set_info(vm, storage, array_key_at(storage->objects, position), args[0]);
    return VALUE_NULL;
}

/* Showing and serializing */

NATIVE_METHOD(SplObjectStorage, __debugInfo)
{
    const Storage *storage = this_storage(args);
    Array *listing = object_stored_properties(vm, native_this(args)),
          *pairs = array_new(vm->cx, storage->objects->count);

    ARRAY_EACH (position, storage->objects)
        array_append_take(vm->cx, pairs,
                          spl_pair(vm, "obj", storage->objects->values[position], "inf", info_peek(storage, position)));
    spl_show_private_take(vm, listing, args, "storage", value_array(pairs));
    return value_array(listing);
}

NATIVE_METHOD(SplObjectStorage, __serialize)
{
    Value parts[] = {value_array(snapshot(vm, this_storage(args))), spl_members(vm, native_this(args))};
    return spl_list_take(vm, parts, COUNT_OF(parts));
}

NATIVE_METHOD(SplObjectStorage, __unserialize)
{
    if (!spl_check_parts(vm, args[0].array, (KindMask[]){MAY_BE_ARRAY, MAY_BE_ARRAY}, 2))
        return VALUE_NULL;

    const Array *flat = spl_part_peek(args[0].array, 0).array;
    if (flat->count % 2)
        return throw_error(vm->cx, "UnexpectedValueException", "Odd number of elements");
    ARRAY_EACH (position, flat) {
        Value member = flat->values[position];
        if (member.tag != TAG_OBJECT)
            return throw_error(vm->cx, "UnexpectedValueException", "Non-object key");
        position = array_skip_holes(flat, position + 1);

        Value info = value_dup(value_deref(flat->values[position]));
        attach(vm, native_this(args), member.object, info);
        value_release(vm->cx, info);
        if (vm_threw(vm))
            return VALUE_NULL;
    }
    object_restore_properties(vm, native_this(args), spl_part_peek(args[0].array, 1).array);
    return VALUE_NULL;
}
