/* runtime/lib/spl/array_object.c: ArrayObject and ArrayIterator as a whole: making, sorting and serializing them. */
#include "runtime/lib/spl/array_object.h"

#include "runtime/loader/declarations.h"
#include "runtime/vm/callable.h"
#include "runtime/vm/lazy.h"

static Wrapper *this_wrapper(const Value *args)
{
    return wrapper_of(native_this(args));
}

/* All the elements. Those of an object have mangled names. */
static Array *wrapper_array(Vm *vm, Object *object)
{
    Object *root = wrapper_root(object), *subject = root_subject(root);
    return subject ? object_stored_properties(vm, subject) : array_dup(wrapper_of(root)->storage.array);
}

/* The same with the keys of an array. */
static Array *copy_elements(Vm *vm, Object *object)
{
    Array *array = wrapper_array(vm, object);
    return root_subject(wrapper_root(object)) ? listing_to_array_take(vm, array) : array;
}

static void forget_position(Vm *vm, Wrapper *wrapper)
{
    if (wrapper->cursor)
        array_cursor_free(vm->cx, wrapper->cursor);
    wrapper->cursor = NULL;
    wrapper->position = 0;
}

static void stop_viewing(Wrapper *wrapper)
{
    if (!wrapper->viewer_link)
        return;
    *wrapper->viewer_link = wrapper->next_viewer;
    if (wrapper->next_viewer)
        wrapper_of(wrapper->next_viewer)->viewer_link = wrapper->viewer_link;
    wrapper->viewer_link = NULL;
}

static void start_viewing(Object *object, Wrapper *viewed)
{
    Wrapper *wrapper = wrapper_of(object);

    wrapper->viewer_link = &viewed->first_viewer;
    wrapper->next_viewer = viewed->first_viewer;
    if (wrapper->next_viewer)
        wrapper_of(wrapper->next_viewer)->viewer_link = &wrapper->next_viewer;
    viewed->first_viewer = object;
}

/* Iterators over the old array keep their positions in the new one. */
static void replace_storage_take(Vm *vm, Object *object, Value storage)
{
    Wrapper *wrapper = wrapper_of(object);
    const Array *old = value_kind(wrapper->storage) == KIND_ARRAY ? wrapper->storage.array : NULL;

    if (old && (old->header.flags & ARRAY_HAS_CURSORS) && value_kind(storage) == KIND_ARRAY)
        array_cursors_copy(vm->cx, old, place_writable_array(vm->cx, &storage));
    stop_viewing(wrapper);
    if (value_is_wrapper(storage))
        start_viewing(object, wrapper_of(storage.object));
    value_replace_take(vm->cx, &wrapper->storage, storage);
}

static bool check_wrappable(Vm *vm, const Object *object, Object *subject)
{
    const Class *class = subject->class;
    const char *kind = object->class->ancestors[0]->name->data;

    native_diagnose(vm, E_DEPRECATED,
                    "Using an object as a backing array for %s is deprecated, as it allows violating class constraints "
                    "and invariants",
                    kind);
    if (vm_threw(vm))
        return false;
    if (class->kind == CLASS_ENUM) {
        throw_error(vm->cx, "InvalidArgumentException", "Enums are not compatible with %s", object->class->name->data);
    } else if (!value_is_wrapper(value_object(subject)) && class->native && class->native->list) {
        throw_error(vm->cx, "InvalidArgumentException", "Overloaded object of type %s is not compatible with %s",
                    class->name->data, object->class->name->data);
    }
    for (Value link = value_object(subject); subject != object && value_is_wrapper(link);
         link = wrapper_of(link.object)->storage) {
        if (link.object == object) {
            throw_error(vm->cx, "InvalidArgumentException", "Cannot wrap an object that wraps this %s", kind);
            break;
        }
    }
    return !vm_threw(vm);
}

/* With `inherits`, it takes the flags of a wrapper. False if that threw. */
static bool wrap(Vm *vm, Object *object, Value storage, bool inherits)
{
    Wrapper *wrapper = wrapper_of(object);

    if (storage.tag == TAG_OBJECT)
        storage.object = lazy_initialized_peek(vm, storage.object);
    if (vm_threw(vm) || (storage.tag == TAG_OBJECT && !check_wrappable(vm, object, storage.object)) ||
        !wrapper_check_writable(vm, object))
        return false;
    if (inherits && value_is_wrapper(storage))
        wrapper->flags |= wrapper_of(storage.object)->flags;
    forget_position(vm, wrapper);
    replace_storage_take(vm, object,
                         storage.tag == TAG_OBJECT && storage.object == object ? VALUE_NULL : value_dup(storage));
    return true;
}

/* The objects */

static void init_wrapper(UNUSED Vm *vm, Object *object)
{
    wrapper_of(object)->storage = value_array(array_empty());
    wrapper_of(object)->is_iterator = object->class->native == &native_class_ArrayIterator;
}

static void free_wrapper(Vm *vm, Object *object)
{
    forget_position(vm, wrapper_of(object));
    stop_viewing(wrapper_of(object));
    value_replace_take(vm->cx, &wrapper_of(object)->storage, value_array(array_empty()));
}

/* The clone of an iterator is a view of the original. */
static void clone_wrapper(Vm *vm, Object *copy, Object *original)
{
    const Wrapper *source = wrapper_of(original);
    Wrapper *wrapper = wrapper_of(copy);

    *wrapper = (Wrapper){.storage = VALUE_NULL,
                         .iterator_class = source->iterator_class,
                         .flags = source->flags,
                         .is_iterator = source->is_iterator};
    if (source->storage.tag == KIND_NULL)
        return;
    if (source->is_iterator)
        replace_storage_take(vm, copy, value_object(object_dup(original)));
    else
        wrapper->storage = value_array(copy_elements(vm, original));
}

static void visit_wrapper(Object *object, ValueVisitor *visit, void *context)
{
    visit(context, wrapper_of(object)->storage);
}

static int compare_wrappers(Vm *vm, Object *a, Object *b)
{
    if (!context_has_stack(vm->cx))
        return 1;

    Array *left = wrapper_array(vm, a), *right = wrapper_array(vm, b);
    int order = value_compare(vm->cx, value_array(left), value_array(right));
    array_release(vm->cx, left);
    array_release(vm->cx, right);
    return order ? order : object_compare_properties(vm, a, b);
}

static Array *list_wrapper(Vm *vm, Object *object, ListingPurpose purpose)
{
    if ((wrapper_of(object)->flags & STD_PROP_LIST) || purpose == LIST_FOR_DEBUG || purpose == LIST_FOR_SERIALIZE)
        return NULL;
    return wrapper_array(vm, object);
}

#define WRAPPER_HOOKS                                                                                                  \
    .size = sizeof(Wrapper), .init = init_wrapper, .free = free_wrapper, .clone = clone_wrapper,                       \
    .visit = visit_wrapper, .compare = compare_wrappers, .list = list_wrapper, .elements = &wrapper_elements

NATIVE_CLASS(ArrayObject) = {WRAPPER_HOOKS};
NATIVE_CLASS(ArrayIterator) = {WRAPPER_HOOKS, .traversal = &wrapper_traversal};

/* The methods. ArrayIterator shares those of ArrayObject that it does not have elsewhere. */

static bool check_storage_argument(Vm *vm, const Value *args)
{
    if (!value_is(args[0], MAY_BE_ARRAY | MAY_BE_OBJECT))
        throw_argument_error(vm, "TypeError", 0, "must be of type array, %s given", value_name(vm->cx, args[0]));
    return !vm_threw(vm);
}

static bool set_iterator_class(Vm *vm, const Value *args, uint32_t index)
{
    String *name = value_to_string(vm->cx, args[index]);
    Class *class = vm_threw(vm) ? NULL : class_load(vm, name);

    if (class && class->native == &native_class_ArrayIterator)
        this_wrapper(args)->iterator_class = class;
    else if (!vm_threw(vm))
        throw_argument_error(vm, "TypeError", index, "must be a class name derived from ArrayIterator, %s given",
                             name->data);
    string_release(vm->cx, name);
    return !vm_threw(vm);
}

NATIVE_METHOD(ArrayObject, __construct)
{
    uint32_t argc = native_argc(args);

    if (argc && check_storage_argument(vm, args) && (argc < 3 || set_iterator_class(vm, args, 2)) &&
        wrap(vm, native_this(args), args[0], argc == 1))
        this_wrapper(args)->flags |= args[1].integer & PUBLIC_FLAGS;
    return VALUE_NULL;
}

NATIVE_METHOD(ArrayObject, getArrayCopy)
{
    return value_array(copy_elements(vm, native_this(args)));
}

NATIVE_METHOD(ArrayObject, exchangeArray)
{
    if (!check_storage_argument(vm, args))
        return VALUE_NULL;

    Value old = value_array(copy_elements(vm, native_this(args)));
    wrap(vm, native_this(args), args[0], true);
    return old;
}

NATIVE_METHOD(ArrayObject, getFlags)
{
    return value_int(this_wrapper(args)->flags);
}

NATIVE_METHOD(ArrayObject, setFlags)
{
    this_wrapper(args)->flags = args[0].integer & PUBLIC_FLAGS;
    return VALUE_NULL;
}

static Class *iterator_class(Vm *vm, Wrapper *wrapper)
{
    if (!wrapper->iterator_class)
        wrapper->iterator_class = builtin_class(vm, "ArrayIterator");
    return wrapper->iterator_class;
}

NATIVE_METHOD(ArrayObject, setIteratorClass)
{
    set_iterator_class(vm, args, 0);
    return VALUE_NULL;
}

NATIVE_METHOD(ArrayObject, getIteratorClass)
{
    return value_string(string_dup(iterator_class(vm, this_wrapper(args))->name));
}

NATIVE_METHOD(ArrayObject, getIterator)
{
    Object *iterator = object_new(vm, iterator_class(vm, this_wrapper(args)));

    if (!iterator)
        return VALUE_NULL;
    replace_storage_take(vm, iterator, value_object(object_dup(native_this(args))));
    wrapper_of(iterator)->flags = this_wrapper(args)->flags;
    return value_object(iterator);
}

/* Sorting */

/* Only dynamic properties can change their order. */
static void reorder_properties(Vm *vm, Object *subject, const Array *sorted)
{
    ARRAY_EACH (position, sorted) {
        Key key = array_key_at(sorted, position);
        Array *dynamic = subject->dynamic;
        const Value *found = dynamic ? array_find(dynamic, key) : NULL;
        if (found)
            array_set_take(vm->cx, dynamic, key,
                           array_extract_at(vm->cx, dynamic, (uint32_t)(found - dynamic->values)));
    }
}

/* Each sorting method calls the function of its own name. */
NATIVE_METHOD(ArrayObject, asort)
{
    const Function *method = native_frame(args)->function;
    Function *function = function_find(vm, string_slice(method->name), false);
    Object *root = wrapper_root(native_this(args));

    if (!function)
        return throw_error(vm->cx, "Error", "Cannot call method %s when function %s is disabled", method->name->data,
                           method->name->data);

    uint32_t extra = method->info->params.count;
    Value arguments[] = {value_ref(ref_new_take(vm->cx, value_array(wrapper_array(vm, root)))),
                         extra ? args[0] : VALUE_NULL};
    wrapper_of(object_dup(root))->sorts++;
    vm_call_function(vm, function, VALUE_UNINIT, arguments, 1 + extra);
    wrapper_of(root)->sorts--;

    Value sorted = value_unbox_take(vm->cx, arguments[0]);
    if (value_kind(sorted) == KIND_ARRAY && root_subject(root))
        reorder_properties(vm, root_subject(root), sorted.array);
    else if (value_kind(sorted) == KIND_ARRAY)
        replace_storage_take(vm, root, value_dup(sorted));
    value_release(vm->cx, sorted);
    object_release(vm, root);
    return VALUE_TRUE;
}

/* Showing and serializing */

NATIVE_METHOD(ArrayObject, __debugInfo)
{
    Array *listing = object_stored_properties(vm, native_this(args));

    if (this_wrapper(args)->storage.tag != KIND_NULL)
        spl_show_private_take(vm, listing, args, "storage", value_dup(this_wrapper(args)->storage));
    return value_array(listing);
}

static Value serialized_flags(const Wrapper *wrapper)
{
    return value_int(wrapper->flags | (wrapper->storage.tag == KIND_NULL ? WRAPS_ITSELF : 0));
}

NATIVE_METHOD(ArrayObject, __serialize)
{
    Wrapper *wrapper = this_wrapper(args);
    const Class *class = iterator_class(vm, wrapper);
    Value parts[] = {serialized_flags(wrapper), value_dup(wrapper->storage), spl_members(vm, native_this(args)),
                     class->depth ? value_string(string_dup(class->name)) : VALUE_NULL};

    return spl_list_take(vm, parts, COUNT_OF(parts));
}

static void restore_iterator_class(Vm *vm, Wrapper *wrapper, String *name)
{
    Class *class = class_load(vm, name);

    if (class && class->native == &native_class_ArrayIterator) {
        wrapper->iterator_class = class;
    } else if (!vm_threw(vm)) {
        throw_error(vm->cx, "UnexpectedValueException", "Cannot deserialize ArrayObject with iterator class '%s'; %s",
                    name->data,
                    class ? "this class does not implement the Iterator interface" : "no such class exists");
    }
}

/* False if that threw. */
static bool restore_storage(Vm *vm, Object *object, int64_t flags, Value storage)
{
    if (!wrapper_check_writable(vm, object))
        return false;
    wrapper_of(object)->flags = flags & PUBLIC_FLAGS;
    if (flags & WRAPS_ITSELF)
        return wrap(vm, object, VALUE_NULL, false);
    if (value_is(storage, MAY_BE_ARRAY | MAY_BE_OBJECT))
        return wrap(vm, object, storage, true);
    throw_error(vm->cx, "InvalidArgumentException", "Passed variable is not an array or object");
    return false;
}

NATIVE_METHOD(ArrayObject, __unserialize)
{
    static const KindMask kinds[] = {MAY_BE_INT, MAY_BE_ANY | MAY_BE_REF, MAY_BE_ARRAY,
                                     MAY_BE_UNINIT | MAY_BE_NULL | MAY_BE_STRING};
    Object *object = native_this(args);
    const Array *data = args[0].array;

    if (spl_check_parts(vm, data, kinds, COUNT_OF(kinds)) &&
        restore_storage(vm, object, spl_part_peek(data, 0).integer, spl_part_peek(data, 1)) &&
        object_restore_properties(vm, object, spl_part_peek(data, 2).array) &&
        value_kind(spl_part_peek(data, 3)) == KIND_STRING)
        restore_iterator_class(vm, wrapper_of(object), spl_part_peek(data, 3).string);
    return VALUE_NULL;
}
