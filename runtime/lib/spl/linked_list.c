/* runtime/lib/spl/linked_list.c: SplDoublyLinkedList, SplQueue and SplStack.
 *
 * Invariant: the list and each iteration hold one count of a node. A node that has left the list has no value and no
 * neighbours, so an iteration that stands on it ends at its next step.
 */
#include <stdlib.h>

#include "runtime/lib/spl/common.h"

enum {
    MODE_DELETE = 1,
    MODE_LIFO = 2,
    MODE_FROZEN = 4 /* the direction cannot be changed */
};

typedef struct Node {
    Value value;
    struct Node *previous, *next;
    size_t holders;
} Node;

typedef struct ListWalk {
    Node *node; /* or NULL */
    int64_t index;
    int64_t mode; /* of a foreach, which keeps the one that it started with */
} ListWalk;

typedef struct List {
    Node *head, *tail;
    int64_t count, mode;
    ListWalk walk;
    /* The last node found by index, so that a loop over indexes is linear. Any change of the links forgets it. */
    Node *found;
    int64_t found_index;
} List;

static List *this_list(const Value *args)
{
    return OBJECT_DATA(List, native_this(args));
}

static void node_release(Vm *vm, Node *node)
{
    if (node && --node->holders == 0)
        heap_free(&vm->cx->heap, node, sizeof *node);
}

/* `next` is NULL for the end. */
static void insert_before(Vm *vm, List *list, Node *next, Value value)
{
    Node *node = heap_alloc(&vm->cx->heap, sizeof *node);

    *node = (Node){value_dup(value), next ? next->previous : list->tail, next, 1};
    *(node->previous ? &node->previous->next : &list->head) = node;
    *(next ? &next->previous : &list->tail) = node;
    list->count++;
    list->found = NULL;
}

static Value extract(Vm *vm, List *list, Node *node)
{
    Value value = value_load(&node->value);

    *(node->previous ? &node->previous->next : &list->head) = node->next;
    *(node->next ? &node->next->previous : &list->tail) = node->previous;
    node->previous = node->next = NULL;
    node->value = VALUE_NULL;
    list->count--;
    list->found = NULL;
    node_release(vm, node);
    return value;
}

/* Indexes count in the direction of iteration. NULL if it is out of range. */
static Node *node_at(List *list, int64_t index)
{
    if (index < 0 || index >= list->count)
        return NULL;
    if (list->mode & MODE_LIFO)
        index = list->count - 1 - index;

    int64_t at = index < list->count / 2 ? 0 : list->count - 1;
    Node *node = at ? list->tail : list->head;
    if (list->found && llabs(list->found_index - index) < llabs(at - index)) {
        at = list->found_index;
        node = list->found;
    }
    for (; at < index; at++)
        node = node->next;
    for (; at > index; at--)
        node = node->previous;
    list->found_index = index;
    return list->found = node;
}

/* Iteration */

static void walk_move(Vm *vm, ListWalk *walk, Node *node)
{
    if (node)
        node->holders++;
    node_release(vm, walk->node);
    walk->node = node;
}

static void walk_rewind(Vm *vm, const List *list, ListWalk *walk, int64_t mode)
{
    walk->index = mode & MODE_LIFO ? list->count - 1 : 0;
    walk_move(vm, walk, mode & MODE_LIFO ? list->tail : list->head);
}

static void walk_step(Vm *vm, List *list, ListWalk *walk, int64_t mode)
{
    if (!walk->node)
        return;
    walk_move(vm, walk, mode & MODE_LIFO ? walk->node->previous : walk->node->next);
    walk->index += mode & MODE_LIFO ? -1 : !(mode & MODE_DELETE);
    if ((mode & MODE_DELETE) && list->count)
        value_release(vm->cx, extract(vm, list, mode & MODE_LIFO ? list->tail : list->head));
}

static bool traverse(Vm *vm, Iterator *iterator, Value *key, Value *value)
{
    List *list = OBJECT_DATA(List, iterator->source.object);
    ListWalk *walk = iterator->state;

    if (walk) {
        walk_step(vm, list, walk, walk->mode);
    } else {
        if (spl_refuses_references(vm, iterator))
            return false;
        iterator->state = walk = heap_alloc(&vm->cx->heap, sizeof *walk);
        *walk = (ListWalk){.mode = list->mode};
        walk_rewind(vm, list, walk, walk->mode);
    }
    return walk->node && !vm_threw(vm) && spl_give(key, value_int(walk->index), value, walk->node->value);
}

static void end_traversal(Vm *vm, Iterator *iterator)
{
    if (!iterator->state)
        return;
    walk_move(vm, iterator->state, NULL);
    heap_free(&vm->cx->heap, iterator->state, sizeof(ListWalk));
}

/* The object */

static void init_list(UNUSED Vm *vm, Object *object)
{
    const Class *kind = object->class->depth ? object->class->ancestors[1] : object->class;

    if (kind->depth && (kind->traits & IS_BUILTIN)) {
        bool is_stack = slice_equal(string_slice(kind->name), SLICE("SplStack"));
        OBJECT_DATA(List, object)->mode = MODE_FROZEN | (is_stack ? MODE_LIFO : 0);
    }
}

void spl_list_clear(Vm *vm, Object *object)
{
    List *list = OBJECT_DATA(List, object);

    while (list->tail)
        value_release(vm->cx, extract(vm, list, list->tail));
}

static void free_list(Vm *vm, Object *object)
{
    spl_list_clear(vm, object);
    walk_move(vm, &OBJECT_DATA(List, object)->walk, NULL);
}

static void clone_list(Vm *vm, Object *copy, Object *original)
{
    List *list = OBJECT_DATA(List, copy);

    list->mode = OBJECT_DATA(List, original)->mode;
    for (const Node *node = OBJECT_DATA(List, original)->head; node; node = node->next)
        insert_before(vm, list, NULL, node->value);
    walk_move(vm, &list->walk, list->head);
}

static void visit_list(Object *object, ValueVisitor *visit, void *context)
{
    for (const Node *node = OBJECT_DATA(List, object)->head; node; node = node->next)
        visit(context, node->value);
}

static const TraversalHooks traversal = {traverse, end_traversal};

NATIVE_CLASS(SplDoublyLinkedList) = {.size = sizeof(List),
                                     .init = init_list,
                                     .free = free_list,
                                     .clone = clone_list,
                                     .visit = visit_list,
                                     .traversal = &traversal};

/* The ends */

static Value refuse_empty(Vm *vm, const char *action)
{
    return throw_error(vm->cx, "RuntimeException", "Can't %s an empty datastructure", action);
}

NATIVE_METHOD(SplDoublyLinkedList, push)
{
    insert_before(vm, this_list(args), NULL, args[0]);
    return VALUE_NULL;
}

NATIVE_METHOD(SplDoublyLinkedList, unshift)
{
    insert_before(vm, this_list(args), this_list(args)->head, args[0]);
    return VALUE_NULL;
}

NATIVE_METHOD(SplDoublyLinkedList, pop)
{
    List *list = this_list(args);
    return list->tail ? extract(vm, list, list->tail) : refuse_empty(vm, "pop from");
}

NATIVE_METHOD(SplDoublyLinkedList, shift)
{
    List *list = this_list(args);
    return list->head ? extract(vm, list, list->head) : refuse_empty(vm, "shift from");
}

NATIVE_METHOD(SplDoublyLinkedList, top)
{
    const Node *node = this_list(args)->tail;
    return node ? value_dup(node->value) : refuse_empty(vm, "peek at");
}

NATIVE_METHOD(SplDoublyLinkedList, bottom)
{
    const Node *node = this_list(args)->head;
    return node ? value_dup(node->value) : refuse_empty(vm, "peek at");
}

NATIVE_METHOD(SplDoublyLinkedList, count)
{
    return value_int(this_list(args)->count);
}

NATIVE_METHOD(SplDoublyLinkedList, isEmpty)
{
    Object *object = native_this(args);
    Function *count = object->class->magic[MAGIC_COUNT];

    if (LIKELY(count->is_builtin))
        return value_bool(!this_list(args)->count);

    Value result = object_call(vm, object, count, NULL, 0);
    bool is_empty = value_to_int(vm->cx, result) == 0;
    value_release(vm->cx, result);
    return value_bool(is_empty);
}

/* By index */

/* NULL if that threw. */
static Node *indexed_node(Vm *vm, Value *args)
{
    if (!spl_check_argument(vm, args, 0, MAY_BE_INT, "int"))
        return NULL;

    Node *node = node_at(this_list(args), args[0].integer);
    if (!node)
        throw_argument_error(vm, "OutOfRangeException", 0, "is out of range");
    return node;
}

NATIVE_METHOD(SplDoublyLinkedList, add)
{
    List *list = this_list(args);
    Node *next = args[0].integer == list->count ? NULL : indexed_node(vm, args);

    if (!vm_threw(vm))
        insert_before(vm, list, next, args[1]);
    return VALUE_NULL;
}

NATIVE_METHOD(SplDoublyLinkedList, offsetExists)
{
    return value_bool(spl_check_argument(vm, args, 0, MAY_BE_INT, "int") && args[0].integer >= 0 &&
                      args[0].integer < this_list(args)->count);
}

NATIVE_METHOD(SplDoublyLinkedList, offsetGet)
{
    const Node *node = indexed_node(vm, args);
    return node ? value_dup(node->value) : VALUE_NULL;
}

NATIVE_METHOD(SplDoublyLinkedList, offsetSet)
{
    if (args[0].tag == KIND_NULL) {
        insert_before(vm, this_list(args), NULL, args[1]);
        return VALUE_NULL;
    }

    Node *node = spl_check_argument(vm, args, 0, MAY_BE_INT | MAY_BE_NULL, "?int") ? indexed_node(vm, args) : NULL;
    if (node)
        value_replace_take(vm->cx, &node->value, value_dup(args[1]));
    return VALUE_NULL;
}

NATIVE_METHOD(SplDoublyLinkedList, offsetUnset)
{
    List *list = this_list(args);
    Node *node = indexed_node(vm, args);

    if (!node)
        return VALUE_NULL;
    if (node == list->walk.node)
        walk_move(vm, &list->walk, NULL);
    value_release(vm->cx, extract(vm, list, node));
    return VALUE_NULL;
}

/* As an Iterator */

NATIVE_METHOD(SplDoublyLinkedList, setIteratorMode)
{
    List *list = this_list(args);

    if ((list->mode & MODE_FROZEN) && ((list->mode ^ args[0].integer) & MODE_LIFO)) {
        return throw_error(vm->cx, "RuntimeException",
                           "Iterators' LIFO/FIFO modes for SplStack/SplQueue objects are frozen");
    }
    list->mode = (list->mode & MODE_FROZEN) | (args[0].integer & (MODE_DELETE | MODE_LIFO));
    return value_int(list->mode);
}

NATIVE_METHOD(SplDoublyLinkedList, getIteratorMode)
{
    return value_int(this_list(args)->mode);
}

NATIVE_METHOD(SplDoublyLinkedList, rewind)
{
    List *list = this_list(args);

    walk_rewind(vm, list, &list->walk, list->mode);
    return VALUE_NULL;
}

NATIVE_METHOD(SplDoublyLinkedList, valid)
{
    return value_bool(this_list(args)->walk.node);
}

NATIVE_METHOD(SplDoublyLinkedList, current)
{
    const Node *node = this_list(args)->walk.node;
    return node ? value_dup(node->value) : VALUE_NULL;
}

NATIVE_METHOD(SplDoublyLinkedList, key)
{
    return value_int(this_list(args)->walk.index);
}

NATIVE_METHOD(SplDoublyLinkedList, next)
{
    List *list = this_list(args);

    walk_step(vm, list, &list->walk, list->mode);
    return VALUE_NULL;
}

NATIVE_METHOD(SplDoublyLinkedList, prev)
{
    List *list = this_list(args);

    walk_step(vm, list, &list->walk, list->mode ^ MODE_LIFO);
    return VALUE_NULL;
}

/* Showing and serializing */

static Value list_elements(Vm *vm, const List *list)
{
    Array *elements = array_new(vm->cx, (size_t)list->count);

    for (const Node *node = list->head; node; node = node->next)
        array_append_take(vm->cx, elements, value_dup(node->value));
    return value_array(elements);
}

NATIVE_METHOD(SplDoublyLinkedList, __debugInfo)
{
    Array *listing = object_stored_properties(vm, native_this(args));

    spl_show_private_take(vm, listing, args, "flags", value_int(this_list(args)->mode));
    spl_show_private_take(vm, listing, args, "dllist", list_elements(vm, this_list(args)));
    return value_array(listing);
}

NATIVE_METHOD(SplDoublyLinkedList, __serialize)
{
    const List *list = this_list(args);
    Value parts[] = {value_int(list->mode), list_elements(vm, list), spl_members(vm, native_this(args))};

    return spl_list_take(vm, parts, COUNT_OF(parts));
}

NATIVE_METHOD(SplDoublyLinkedList, __unserialize)
{
    const Array *data = args[0].array;

    if (!spl_check_parts(vm, data, (KindMask[]){MAY_BE_INT, MAY_BE_ARRAY, MAY_BE_ARRAY}, 3))
        return VALUE_NULL;

    const Array *elements = spl_part_peek(data, 1).array;
    this_list(args)->mode = spl_part_peek(data, 0).integer;
    ARRAY_EACH (position, elements)
        insert_before(vm, this_list(args), NULL, value_deref(elements->values[position]));
    object_restore_properties(vm, native_this(args), spl_part_peek(data, 2).array);
    return VALUE_NULL;
}
