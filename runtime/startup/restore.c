/* runtime/startup/restore.c: see the header. preeval/store.c writes what each function here reads.
 *
 * Values are rebuilt in two passes, since they form cycles: the first allocates each with a count of zero, and the
 * second fills them in. Every stored mention of one then takes a count.
 */
#include "runtime/startup/restore.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/varint.h"
#include "bytecode/mapping.h"
#include "runtime/lib/streams/context.h"
#include "runtime/loader/tables.h"
#include "runtime/startup/format.h"
#include "runtime/startup/state.h"
#include "runtime/vm/closure.h"
#include "runtime/vm/collector.h"
#include "runtime/vm/errors.h"
#include "runtime/vm/member/typed_ref.h"
#include "runtime/vm/settings.h"

typedef struct Reader {
    Vm *vm;
    Repo *repo;
    const uint8_t *at, *end;
    VEC(Class *) classes;
    Header **nodes;
    uint32_t node_count;
} Reader;

static void require(const Reader *in, bool is_sound)
{
    Diagnostic error = {0};

    if (LIKELY(is_sound))
        return;
    repo_fail(&error, SECTION_STARTUP, (uint64_t)(in->at - in->repo->bytes),
              "the stored heap does not fit the program");
    fatal_damage(in->vm, &error);
}

static const void *checked_span(Vm *vm, uint64_t offset, uint64_t size)
{
    Diagnostic error = {0};
    const void *bytes = repo_span(vm->options.repo, SECTION_STARTUP, offset, size, &error);

    if (!bytes)
        fatal_damage(vm, &error);
    return bytes;
}

/* NULL for an empty section. */
static const StartupHeader *read_header(Vm *vm)
{
    const SectionHeader *section = &vm->options.repo->sections[SECTION_STARTUP];
    return section->size ? checked_span(vm, section->offset, sizeof(StartupHeader)) : NULL;
}

Slice stored_initializers(Vm *vm)
{
    const StartupHeader *header = read_header(vm);
    uint64_t offset = vm->options.repo->sections[SECTION_STARTUP].offset + sizeof *header;

    return header ? (Slice){checked_span(vm, offset, header->names_size), header->names_size} : SLICE("");
}

ALWAYS_INLINE uint64_t read_number(Reader *in)
{
    uint64_t number;

    if (LIKELY(in->at < in->end && *in->at < 0x80))
        return *in->at++;
    const uint8_t *next = varint_read(in->at, in->end, &number);
    require(in, next);
    in->at = next;
    return number;
}

ALWAYS_INLINE uint32_t read_below(Reader *in, uint64_t limit)
{
    uint64_t number = read_number(in);

    require(in, number < limit);
    return (uint32_t)number;
}

/* Of things that take at least a byte each. */
static uint32_t read_count(Reader *in)
{
    return read_below(in, (uint64_t)(in->end - in->at));
}

/* A static string or array, or NULL. */
static void *read_block(Reader *in, Kind kind)
{
    uint32_t offset = read_below(in, in->repo->size - sizeof(Header));
    const Header *header = (const Header *)(in->repo->bytes + offset);

    require(in, !offset || (offset % REPO_ALIGNMENT == 0 && header->kind == kind && (header->flags & HEADER_STATIC)));
    return offset ? (void *)header : NULL;
}

static String *read_name(Reader *in)
{
    String *name = read_block(in, KIND_STRING);

    require(in, name);
    return name;
}

static Class *read_optional_class(Reader *in)
{
    uint32_t number = read_below(in, in->classes.count + 1);
    return number ? in->classes.items[number - 1] : NULL;
}

static Class *read_class(Reader *in)
{
    Class *class = read_optional_class(in);

    require(in, class);
    return class;
}

static SourceUnit *read_unit(Reader *in)
{
    uint32_t number = read_below(in, (uint64_t)repo_unit_count(in->repo) + 1);
    return number ? shelf_unit(in->vm, &in->vm->declarations->program, number - 1) : NULL;
}

static Function *read_function(Reader *in)
{
    StoredFunction form = read_below(in, FUNCTION_OF_UNIT + 1);
    Class *scope = form == FUNCTION_NONE ? NULL : read_optional_class(in);
    Function *function = NULL;

    if (form == FUNCTION_METHOD && scope) {
        function = class_find_method(scope, string_slice(read_name(in)));
    } else if (form == FUNCTION_BUILTIN) {
        function = function_find(in->vm, string_slice(read_name(in)), true);
    } else if (form == FUNCTION_OF_UNIT) {
        SourceUnit *unit = read_unit(in);
        function = unit ? unit_function(in->vm, unit, read_below(in, unit->stored->function_count), scope) : NULL;
    }
    require(in, function || form == FUNCTION_NONE);
    return function;
}

static Value read_value(Reader *in)
{
    uint64_t tag = read_number(in);

    if (tag == STORED_NODE) {
        Header *node = in->nodes[read_below(in, in->node_count)];
        node->count++;
        return (Value){.header = node, .tag = node->kind | (uint64_t)COUNTED};
    }
    switch (tag) {
    case KIND_NULL:
    case KIND_FALSE:
    case KIND_TRUE: return (Value){.tag = tag};
    case KIND_STRING:
    case KIND_ARRAY: return (Value){.header = read_block(in, (Kind)tag), .tag = tag};
    case KIND_CLASS: return value_class(read_class(in));
    default:
        require(in, tag == KIND_UNINIT || tag == KIND_INT || tag == KIND_DOUBLE || tag == KIND_LOCAL);
        return (Value){.integer = unzigzag(read_number(in)), .tag = tag};
    }
}

/* The heap points to literals of the units, whose pages are checked before it uses them. */
static void check_borrowed_strings(Reader *in)
{
    Diagnostic error = {0};

    for (uint32_t count = read_count(in); count; count--) {
        if (!repo_literal(in->repo, LITERAL_STRING, read_below(in, in->repo->size), &error))
            fatal_damage(in->vm, &error);
    }
}

static bool settings_agree(Reader *in)
{
    bool agree = true;

    for (uint32_t count = read_count(in); count; count--) {
        const String *name = read_name(in), *recorded = read_block(in, KIND_STRING);
        const String *current = setting_peek(in->vm, name->data);
        agree &= recorded && current ? string_equal(recorded, current) : recorded == current;
    }
    return agree;
}

static Class *restore_class(Reader *in)
{
    StoredClass form = read_below(in, CLASS_BUILTIN + 1);
    String *name = read_name(in);

    if (form == CLASS_BUILTIN)
        return builtin_class_find(in->vm, string_slice(name));
    if (form == CLASS_ALIAS) {
        Class *class = class_find(in->vm, string_slice(read_name(in)));
        return class && class_register(in->vm, name, class) ? class : NULL;
    }
    SourceUnit *unit = read_unit(in);
    return unit ? class_declare_again(in->vm, unit, read_below(in, unit->stored->class_count), name) : NULL;
}

static void restore_classes(Reader *in)
{
    for (uint32_t count = read_count(in); count; count--) {
        Class *class = restore_class(in);
        require(in, class);
        VEC_PUSH(&in->vm->arena, in->classes, class);
    }
}

/* Every id starts free, and those that stay so are chained in their stored order. */
static void restore_object_table(Reader *in)
{
    ObjectTable *table = &in->vm->objects;

    table->count = table->capacity = read_count(in);
    if (!table->count)
        return;
    table->items = heap_alloc(&in->vm->cx->heap, table->capacity * sizeof(Object *));
    for (uint32_t id = 0; id < table->count; id++)
        table->items[id] = free_entry(0);
    table->free_id = read_below(in, table->count);
    for (uint32_t id = table->free_id, next; id; id = next) {
        next = read_below(in, table->count);
        table->items[id] = free_entry(next);
    }
}

/* An object takes the first of the free ids, so its own is put there. */
static Object *allocate_object(Reader *in, StoredNode form)
{
    Vm *vm = in->vm;
    uint32_t id = read_below(in, vm->objects.count);

    require(in, id && !object_with_id(vm, id));
    object_id_release(vm, id);
    if (form == NODE_CLOSURE) {
        Function *function = read_function(in);
        require(in, function);
        return closure_new(vm, function, VALUE_UNINIT);
    }
    Class *class = read_class(in);
    require(in, class_is_storable(class));
    return object_allocate(vm, class, heap_class(sizeof(Object) + class->slot_count * sizeof(Value)));
}

static Header *allocate_node(Reader *in)
{
    Context *cx = in->vm->cx;
    StoredNode form = read_below(in, NODE_CLOSURE + 1);

    if (form == NODE_REFERENCE)
        return &ref_new_take(cx, VALUE_NULL)->header;
    if (form != NODE_ARRAY)
        return &allocate_object(in, form)->header;

    const Array *model = read_block(in, KIND_ARRAY);
    require(in, model);
    return &array_copy(cx, model)->header;
}

static void fill_closure(Reader *in, Object *object)
{
    Closure *closure = closure_of(object);
    const FuncInfo *info = closure->function->info;

    closure->self = read_value(in);
    for (uint32_t i = 0; i < info->captures.count; i++)
        object->slots[i] = read_value(in);
    if (!read_number(in))
        return;
    closure->statics = heap_alloc(&in->vm->cx->heap, info->statics.count * sizeof(Value));
    for (uint32_t i = 0; i < info->statics.count; i++)
        closure->statics[i] = read_value(in);
}

static void fill_object(Reader *in, Object *object)
{
    const Class *class = object->class;

    object->flags = read_below(in, OBJECT_DESTRUCTED + 1);
    if (object_is_closure(in->vm, object)) {
        fill_closure(in, object);
        return;
    }
    for (uint32_t slot = 0; slot < class->slot_count; slot++) {
        value_store(&object->slots[slot], read_value(in));
        if (UNLIKELY(object->slots[slot].tag == TAG_REF) && class->slots[slot])
            typed_ref_attach(in->vm, object->slots[slot].ref, class->slots[slot]);
    }
    Value dynamic = read_value(in);
    if (value_kind(dynamic) == KIND_ARRAY)
        object->dynamic = value_is_counted(dynamic) ? dynamic.array : array_copy(in->vm->cx, dynamic.array);
}

static void restore_holes(Reader *in, Array *array)
{
    StoredHoles holes = read_below(in, HOLES_IN_MAP + 1);
    Heap *heap = &in->vm->cx->heap;

    if (holes == HOLES_NONE)
        return;
    require(in, array->count);
    uint32_t *positions = heap_alloc(heap, array->count * sizeof *positions);
    for (uint32_t i = 0; i < array->count; i++) {
        positions[i] = read_below(in, ARRAY_MAX_COUNT);
        require(in, !i || positions[i] > positions[i - 1]);
    }
    array_open_holes(in->vm->cx, array, positions, holes == HOLES_IN_LIST);
    heap_free(heap, positions, array->count * sizeof *positions);
}

static void fill_node(Reader *in, Header *node)
{
    if (node->kind == KIND_OBJECT) {
        fill_object(in, (Object *)node);
    } else if (node->kind == KIND_REF) {
        ((Ref *)node)->value = read_value(in);
    } else {
        Array *array = (Array *)node;
        for (uint32_t after; (after = read_below(in, array->used + 1));)
            array->values[after - 1] = read_value(in);
        restore_holes(in, array);
    }
}

static void restore_values(Reader *in)
{
    restore_object_table(in);
    in->node_count = read_count(in);
    in->nodes = (Header **)must_calloc(in->node_count + 1, sizeof(Header *));
    for (uint32_t i = 0; i < in->node_count; i++) {
        in->nodes[i] = allocate_node(in);
        in->nodes[i]->count = 0;
    }
    for (uint32_t i = 0; i < in->node_count; i++)
        fill_node(in, in->nodes[i]);
}

static void restore_items(Reader *in)
{
    for (uint32_t count = read_count(in); count; count--) {
        StateItem item = {.kind = read_below(in, ITEM_KIND_COUNT)};
        item.index = (uint32_t)read_number(in);
        item.name = read_block(in, KIND_STRING);
        item.unit = read_unit(in);
        item.class = read_optional_class(in);
        item.function = read_function(in);
        item.value = read_value(in);
        item.self = read_value(in);
        require(in, state_install_take(in->vm, &item));
    }
    require(in, in->vm->frame);
    state_finish(in->vm);
}

static void restore_counters(Reader *in, Restored *restored)
{
    Vm *vm = in->vm;
    int64_t last_resource_id = (int64_t)read_number(in);

    /* Nothing else that makes a resource can be evaluated, and whatever makes one makes this first. */
    if (last_resource_id)
        default_stream_context(vm);
    vm->cx->last_resource_id = last_resource_id;
    vm->declarations->anonymous_count = (uint32_t)read_number(in);
    vm->error_reporting = (int)unzigzag(read_number(in));
    restored->stage = (uint32_t)read_number(in);
    restored->has_arguments = read_number(in);
}

bool stored_heap_restore(Vm *vm, bool minds_settings, Restored *restored)
{
    Repo *repo = vm->options.repo;
    const SectionHeader *section = &repo->sections[SECTION_STARTUP];
    const StartupHeader *header = read_header(vm);

    if (!header || !header->numbers || (uintptr_t)repo->bytes != REPO_PREFERRED_ADDRESS)
        return false;
    checked_span(vm, section->offset, section->size);

    Reader in = {.vm = vm, .repo = repo, .at = checked_span(vm, header->numbers, 0)};
    in.end = repo->bytes + section->offset + section->size;
    check_borrowed_strings(&in);
    if (!settings_agree(&in) && minds_settings)
        return false;

    /* The program may have raised its limit before it made these values, and its setting comes after them. */
    size_t limit = vm->cx->heap.limit;
    vm->cx->heap.limit = SIZE_MAX;
    restore_classes(&in);
    restore_values(&in);
    vm->cx->heap.limit = MAX(limit, 2 * vm->cx->heap.used);
    restore_items(&in);
    restore_counters(&in, restored);
    free((void *)in.nodes);
    collector_postpone(vm);
    return true;
}
