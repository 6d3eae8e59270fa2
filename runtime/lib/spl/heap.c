/* runtime/lib/spl/heap.c: SplHeap and SplPriorityQueue, as binary heaps with the greatest entry on top.
 *
 * Programs see the order of equal entries and the calls of compare(), so both ways of sifting are the textbook's, as
 * PHP's are. Invariant: whenever PHP code runs, the first `count` entries hold each value exactly once.
 */
#include "runtime/lib/spl/common.h"

enum {
    EXTRACT_DATA = 1,
    EXTRACT_PRIORITY = 2,
    EXTRACT_BOTH = 3,
    FIRST_CAPACITY = 16
};

/* An entry is what it is ordered by, followed in a queue by its data. */
typedef struct BinaryHeap {
    Value *cells;
    size_t count, capacity; /* of entries */
    Function *compare;      /* a user's, or NULL */
    uint8_t width;          /* of an entry, in cells */
    uint8_t extract_flags;
    bool is_reversed, is_corrupted, is_busy;
} BinaryHeap;

static BinaryHeap *heap_of(const Object *object)
{
    return OBJECT_DATA(BinaryHeap, object);
}

static size_t bytes_for(const BinaryHeap *heap, size_t count)
{
    return count * heap->width * sizeof(Value);
}

static NOINLINE int order_slowly(Vm *vm, Object *object, Value a, Value b)
{
    const BinaryHeap *heap = heap_of(object);

    if (vm_threw(vm))
        return 0;
    if (!heap->compare)
        return heap->is_reversed ? value_compare(vm->cx, b, a) : value_compare(vm->cx, a, b);

    Value result = vm_call_function(vm, heap->compare, value_object(object), (Value[]){a, b}, 2);
    int64_t answer = result.tag == KIND_INT ? result.integer : value_to_int(vm->cx, result);
    value_release(vm->cx, result);
    return (answer > 0) - (answer < 0);
}

/* Above zero if `a` belongs nearer the top. */
ALWAYS_INLINE int order(Vm *vm, Object *object, const Value *a, const Value *b)
{
    const BinaryHeap *heap = heap_of(object);

    if (LIKELY(!heap->compare && a->tag == b->tag)) {
        const Value *left = heap->is_reversed ? b : a, *right = heap->is_reversed ? a : b;
        if (a->tag == KIND_INT)
            return (left->integer > right->integer) - (left->integer < right->integer);
        if (a->tag == KIND_DOUBLE)
            return left->number < right->number ? -1 : left->number != right->number;
    }
    return order_slowly(vm, object, value_load(a), value_load(b));
}

ALWAYS_INLINE void swap_entries(Value *a, Value *b, size_t width)
{
    for (size_t i = 0; i < width; i++) {
        Value held = value_load(&a[i]);
        value_store(&a[i], value_load(&b[i]));
        value_store(&b[i], held);
    }
}

static bool check_intact(Vm *vm, const BinaryHeap *heap)
{
    if (UNLIKELY(heap->is_corrupted))
        throw_error(vm->cx, "RuntimeException", "Heap is corrupted, heap properties are no longer ensured.");
    return !heap->is_corrupted;
}

static bool check_writable(Vm *vm, const BinaryHeap *heap)
{
    if (!check_intact(vm, heap))
        return false;
    if (UNLIKELY(heap->is_busy))
        throw_error(vm->cx, "RuntimeException", "Heap cannot be changed when it is already being modified.");
    return !heap->is_busy;
}

static void end_sifting(const Vm *vm, BinaryHeap *heap)
{
    heap->is_busy = false;
    heap->is_corrupted |= vm_threw(vm);
}

ALWAYS_INLINE Value insert(Vm *vm, Object *object, const Value *entry, size_t width)
{
    BinaryHeap *heap = heap_of(object);

    if (!check_writable(vm, heap))
        return VALUE_NULL;
    if (UNLIKELY(heap->count == heap->capacity)) {
        size_t capacity = MAX(heap->capacity * 2, (size_t)FIRST_CAPACITY);
        heap->cells =
            heap_resize(&vm->cx->heap, heap->cells, bytes_for(heap, heap->capacity), bytes_for(heap, capacity));
        heap->capacity = capacity;
    }

    Value *cells = heap->cells;
    size_t at = heap->count;
    for (size_t i = 0; i < width; i++)
        value_store(&cells[at * width + i], value_dup(value_load(&entry[i])));
    heap->count++;
    heap->is_busy = true;
    for (; at && order(vm, object, &cells[(at - 1) / 2 * width], &cells[at * width]) < 0; at = (at - 1) / 2)
        swap_entries(&cells[(at - 1) / 2 * width], &cells[at * width], width);
    end_sifting(vm, heap);
    return VALUE_TRUE;
}

/* Moves the top entry of a heap that has one to `top`. The last entry takes its place, and leaves a borrowed copy. */
ALWAYS_INLINE void remove_top_of_width(Vm *vm, Object *object, Value *top, size_t width)
{
    BinaryHeap *heap = heap_of(object);
    Value *cells = heap->cells;
    size_t count = --heap->count;
    const Value *last = &cells[count * width];

    for (size_t i = 0; i < width; i++) {
        value_store(&top[i], value_load(&cells[i]));
        value_store(&cells[i], value_load(&last[i]));
    }
    heap->is_busy = true;
    for (size_t at = 0, child; at < count / 2; at = child) {
        child = 2 * at + 1;
        child += order(vm, object, &cells[(child + 1) * width], &cells[child * width]) > 0;
        if (order(vm, object, last, &cells[child * width]) >= 0 || child == count)
            break;
        swap_entries(&cells[at * width], &cells[child * width], width);
    }
    end_sifting(vm, heap);
}

static Value entry_as(Vm *vm, const Value *entry, int flags)
{
    if (flags == EXTRACT_BOTH)
        return spl_pair(vm, "data", entry[1], "priority", entry[0]);
    return value_dup(value_load(&entry[flags == EXTRACT_DATA]));
}

/* Gives the entry as `flags` say. */
static Value remove_top(Vm *vm, Object *object, int flags)
{
    Value top[2] = {VALUE_NULL, VALUE_NULL};

    if (heap_of(object)->width == 1)
        remove_top_of_width(vm, object, top, 1);
    else
        remove_top_of_width(vm, object, top, 2);

    Value result = entry_as(vm, top, flags);
    value_release(vm->cx, top[1]);
    value_release(vm->cx, top[0]);
    return result;
}

static void drop_top(Vm *vm, Object *object)
{
    if (check_writable(vm, heap_of(object)) && heap_of(object)->count)
        value_release(vm->cx, remove_top(vm, object, EXTRACT_PRIORITY));
}

static bool traverse(Vm *vm, Iterator *iterator, Value *key, Value *value)
{
    const BinaryHeap *heap = heap_of(iterator->source.object);

    if (spl_refuses_references(vm, iterator))
        return false;
    if (iterator->position)
        drop_top(vm, iterator->source.object);
    iterator->position = 1;
    if (vm_threw(vm) || !heap->count || !check_intact(vm, heap))
        return false;
    if (key)
        *key = value_int((int64_t)heap->count - 1);
    if (value)
        *value = entry_as(vm, heap->cells, heap->extract_flags);
    return true;
}

/* The objects */

static void init_heap(UNUSED Vm *vm, Object *object)
{
    BinaryHeap *heap = heap_of(object);
    Function *compare = class_find_method(object->class, SLICE("compare"));

    heap->width = 1;
    heap->compare = compare->is_builtin ? NULL : compare;
    heap->is_reversed = compare->is_builtin && slice_equal(string_slice(compare->scope->name), SLICE("SplMinHeap"));
}

static void init_queue(Vm *vm, Object *object)
{
    init_heap(vm, object);
    heap_of(object)->width = 2;
    heap_of(object)->extract_flags = EXTRACT_DATA;
}

static void free_heap(Vm *vm, Object *object)
{
    BinaryHeap *heap = heap_of(object), old = *heap;

    heap->cells = NULL;
    heap->count = heap->capacity = 0;
    for (size_t i = 0; i < old.count * old.width; i++)
        value_release(vm->cx, old.cells[i]);
    if (old.cells)
        heap_free(&vm->cx->heap, old.cells, bytes_for(&old, old.capacity));
}

static void clone_heap(Vm *vm, Object *copy, Object *original)
{
    const BinaryHeap *source = heap_of(original);
    BinaryHeap *heap = heap_of(copy);
    Value *cells = source->cells ? heap_alloc(&vm->cx->heap, bytes_for(source, source->capacity)) : NULL;

    for (size_t i = 0; cells && i < source->count * source->width; i++)
        cells[i] = value_dup(source->cells[i]);
    *heap = *source;
    heap->cells = cells;
    heap->is_busy = false;
}

static void visit_heap(Object *object, ValueVisitor *visit, void *context)
{
    const BinaryHeap *heap = heap_of(object);

    for (size_t i = 0; i < heap->count * heap->width; i++)
        visit(context, heap->cells[i]);
}

static const TraversalHooks traversal = {.next = traverse};

#define HEAP_HOOKS .size = sizeof(BinaryHeap), .free = free_heap, .clone = clone_heap, .visit = visit_heap

NATIVE_CLASS(SplHeap) = {HEAP_HOOKS, .init = init_heap, .traversal = &traversal};
NATIVE_CLASS(SplPriorityQueue) = {HEAP_HOOKS, .init = init_queue, .traversal = &traversal};

/* The methods. The queue shares those of the heap that it does not have here. */

static BinaryHeap *this_heap(const Value *args)
{
    return heap_of(native_this(args));
}

NATIVE_METHOD(SplHeap, insert)
{
    return insert(vm, native_this(args), args, 1);
}

NATIVE_METHOD(SplPriorityQueue, insert)
{
    return insert(vm, native_this(args), (Value[]){value_load(&args[1]), value_load(&args[0])}, 2);
}

NATIVE_METHOD(SplHeap, extract)
{
    const BinaryHeap *heap = this_heap(args);

    if (!check_writable(vm, heap))
        return VALUE_NULL;
    if (!heap->count)
        return throw_error(vm->cx, "RuntimeException", "Can't extract from an empty heap");
    return remove_top(vm, native_this(args), heap->extract_flags);
}

NATIVE_METHOD(SplHeap, current)
{
    const BinaryHeap *heap = this_heap(args);
    return heap->count ? entry_as(vm, heap->cells, heap->extract_flags) : VALUE_NULL;
}

NATIVE_METHOD(SplHeap, top)
{
    const BinaryHeap *heap = this_heap(args);

    if (!check_intact(vm, heap))
        return VALUE_NULL;
    if (!heap->count)
        return throw_error(vm->cx, "RuntimeException", "Can't peek at an empty heap");
    return entry_as(vm, heap->cells, heap->extract_flags);
}

NATIVE_METHOD(SplHeap, count)
{
    return value_int((int64_t)this_heap(args)->count);
}

NATIVE_METHOD(SplHeap, isEmpty)
{
    return value_bool(!this_heap(args)->count);
}

NATIVE_METHOD(SplHeap, key)
{
    return value_int((int64_t)this_heap(args)->count - 1);
}

NATIVE_METHOD(SplHeap, next)
{
    drop_top(vm, native_this(args));
    return VALUE_NULL;
}

NATIVE_METHOD(SplHeap, valid)
{
    return value_bool(this_heap(args)->count);
}

NATIVE_METHOD(SplHeap, recoverFromCorruption)
{
    this_heap(args)->is_corrupted = false;
    return VALUE_TRUE;
}

NATIVE_METHOD(SplHeap, isCorrupted)
{
    return value_bool(this_heap(args)->is_corrupted);
}

NATIVE_METHOD(SplMinHeap, compare)
{
    return value_int(value_compare(vm->cx, args[1], args[0]));
}

NATIVE_METHOD(SplMaxHeap, compare)
{
    return value_int(value_compare(vm->cx, args[0], args[1]));
}

NATIVE_METHOD(SplPriorityQueue, setExtractFlags)
{
    if (!(args[0].integer & EXTRACT_BOTH))
        return throw_error(vm->cx, "RuntimeException", "Must specify at least one extract flag");
    this_heap(args)->extract_flags = args[0].integer & EXTRACT_BOTH;
    return value_int(this_heap(args)->extract_flags);
}

NATIVE_METHOD(SplPriorityQueue, getExtractFlags)
{
    return value_int(this_heap(args)->extract_flags);
}

static Value list_entries(Vm *vm, const BinaryHeap *heap)
{
    Array *entries = array_new(vm->cx, heap->count);

    for (size_t i = 0; i < heap->count; i++)
        array_append_take(vm->cx, entries,
                          entry_as(vm, &heap->cells[i * heap->width], heap->width == 2 ? EXTRACT_BOTH : 0));
    return value_array(entries);
}

NATIVE_METHOD(SplHeap, __debugInfo)
{
    const BinaryHeap *heap = this_heap(args);
    Array *listing = object_stored_properties(vm, native_this(args));

    spl_show_private_take(vm, listing, args, "flags", value_int(heap->extract_flags));
    spl_show_private_take(vm, listing, args, "isCorrupted", value_bool(heap->is_corrupted));
    spl_show_private_take(vm, listing, args, "heap", list_entries(vm, heap));
    return value_array(listing);
}

NATIVE_METHOD(SplHeap, __serialize)
{
    const BinaryHeap *heap = this_heap(args);

    if (!check_intact(vm, heap))
        return VALUE_NULL;
    if (heap->is_busy)
        return throw_error(vm->cx, "RuntimeException", "Cannot serialize heap while it is being modified.");

    Value entries = list_entries(vm, heap);
    Value parts[] = {spl_members(vm, native_this(args)),
                     spl_pair(vm, "flags", value_int(heap->extract_flags), "heap_elements", entries)};
    value_release(vm->cx, entries);
    return spl_list_take(vm, parts, COUNT_OF(parts));
}

static Value field_peek(Value record, const char *name)
{
    const Value *field = value_kind(record) == KIND_ARRAY ? array_find_slice(record.array, slice_of(name)) : NULL;
    return field ? *field : VALUE_UNINIT;
}

static bool restore_entry(Vm *vm, Object *object, Value stored)
{
    if (heap_of(object)->width == 1)
        return insert(vm, object, &stored, 1).tag == KIND_TRUE;

    Value entry[] = {value_deref(field_peek(stored, "priority")), value_deref(field_peek(stored, "data"))};
    return entry[0].tag != KIND_UNINIT && entry[1].tag != KIND_UNINIT && stored.array->count == 2 &&
           insert(vm, object, entry, 2).tag == KIND_TRUE;
}

static bool restore(Vm *vm, Object *object, const Array *data)
{
    BinaryHeap *heap = heap_of(object);
    Value members = spl_part_peek(data, 0), state = spl_part_peek(data, 1);
    Value flags = field_peek(state, "flags"), entries = field_peek(state, "heap_elements");

    if (data->count != 2 || value_kind(members) != KIND_ARRAY || flags.tag != KIND_INT ||
        value_kind(entries) != KIND_ARRAY || (heap->width == 2 ? !(flags.integer & EXTRACT_BOTH) : flags.integer != 0))
        return false;

    heap->extract_flags = flags.integer & EXTRACT_BOTH;
    bool is_valid = object_restore_properties(vm, object, members.array);
    ARRAY_EACH (position, entries.array)
        is_valid = is_valid && !vm_threw(vm) && restore_entry(vm, object, value_deref(entries.array->values[position]));
    return is_valid;
}

NATIVE_METHOD(SplHeap, __unserialize)
{
    Object *object = native_this(args);

    if (check_writable(vm, heap_of(object)) && !restore(vm, object, args[0].array))
        throw_error(vm->cx, "Exception", "Invalid serialization data for %s object", object->class->name->data);
    return VALUE_NULL;
}
