/* preeval/store.c: see the header.
 *
 * Only what is known to be storable is stored. The walk starts from every object and reference, garbage included, and
 * each must have exactly the count that the stored state accounts for; so no holder that this file does not know of
 * can be lost.
 */
#include "preeval/store.h"

#include "base/varint.h"
#include "bytecode/mapping.h"
#include "preeval/blocks.h"
#include "runtime/loader/tables.h"
#include "runtime/startup/format.h"
#include "runtime/startup/state.h"
#include "runtime/vm/closure.h"
#include "runtime/vm/evaluation.h"
#include "runtime/vm/member/typed_ref.h"
#include "runtime/vm/settings.h"

typedef struct Writer {
    Vm *vm;
    HeapWalk walk;
    Blocks blocks;
    Buffer *out;
    Buffer classes;
    NameMap class_numbers; /* of uint32_t, by name */
    uint32_t class_count, last_index_in_unit;
    uint32_t *numbers; /* of each node among those that are rebuilt */
    uint32_t *counts;  /* of each node: the stored values that name it */
    IndexList rebuilt;
} Writer;

static void write_number(Writer *writer, uint64_t number)
{
    varint_append(writer->out, number);
}

static void write_string(Writer *writer, const String *string)
{
    write_number(writer, string ? blocks_string(&writer->blocks, string) : 0);
}

static void write_unit(Writer *writer, const SourceUnit *unit)
{
    if (unit && unit->stored->repo != writer->vm->options.repo)
        evaluation_refuse(writer->vm, OBSTACLE_STATE, "finds something that a builtin declared");
    write_number(writer, unit ? unit->stored->index + 1 : 0);
}

/* Classes and functions */

/* Classes are mostly declared in order, so the search goes on from the last one. */
static uint32_t index_in_unit(Writer *writer, const Class *class)
{
    uint32_t count = class->unit->stored->class_count;

    for (uint32_t tried = 0; tried < count; tried++) {
        uint32_t index = (writer->last_index_in_unit + tried) % count;
        if (class->unit->classes[index] == class)
            return writer->last_index_in_unit = index;
    }
    evaluation_refuse(writer->vm, OBSTACLE_STATE, "finds the class %s declared twice", class->name->data);
    return NO_INDEX;
}

/* Adds a row to the table of classes, and returns its number. */
static uint32_t add_class(Writer *writer, const Class *class, Slice name)
{
    Buffer *out = writer->out;
    bool is_alias = !slice_equal(name, string_slice(class->name));
    StoredClass form = is_alias ? CLASS_ALIAS : class->traits & IS_BUILTIN ? CLASS_BUILTIN : CLASS_OF_UNIT;

    writer->out = &writer->classes;
    write_number(writer, form);
    if (is_alias)
        write_number(writer, blocks_text(&writer->blocks, name));
    write_string(writer, class->name);
    if (form == CLASS_OF_UNIT) {
        write_unit(writer, class->unit);
        write_number(writer, index_in_unit(writer, class));
    }
    writer->out = out;
    writer->class_count++;
    *name_map_place(&writer->walk.arena, &writer->class_numbers, name) =
        arena_copy(&writer->walk.arena, &writer->class_count, sizeof(uint32_t));
    return writer->class_count;
}

/* The program's classes are all in the table. A builtin one joins it when it is first named. */
static void write_class(Writer *writer, const Class *class)
{
    const uint32_t *known = class ? name_map_find(&writer->class_numbers, string_slice(class->name)) : NULL;

    if (class && (class->traits & IS_BUILTIN) &&
        name_map_find(&writer->vm->declarations->classes, string_slice(class->name)))
        evaluation_refuse(writer->vm, OBSTACLE_STATE, "finds two classes called %s", class->name->data);
    write_number(writer, known ? *known : class ? add_class(writer, class, string_slice(class->name)) : 0);
}

static bool is_variant_in_unit(const Function *function)
{
    const Function *variant = function->unit->functions ? function->unit->functions[function->index] : NULL;

    while (variant && variant != function)
        variant = variant->next_variant;
    return variant;
}

static StoredFunction form_of_function(const Writer *writer, const Function *function)
{
    Slice name = string_slice(function->name);

    if (function->scope && class_find_method(function->scope, name) == function)
        return FUNCTION_METHOD;
    if (name_map_find(&writer->vm->declarations->builtin_functions, name) == function)
        return FUNCTION_BUILTIN;
    if (!is_variant_in_unit(function))
        evaluation_refuse(writer->vm, OBSTACLE_STATE, "finds a callable for %s(), which is not declared as such",
                          function_display_name(writer->vm, function));
    return FUNCTION_OF_UNIT;
}

static void write_function(Writer *writer, const Function *function)
{
    StoredFunction form = function ? form_of_function(writer, function) : FUNCTION_NONE;

    write_number(writer, form);
    if (!function)
        return;
    write_class(writer, function->scope);
    if (form == FUNCTION_OF_UNIT) {
        write_unit(writer, function->unit);
        write_number(writer, function->index);
    } else {
        write_string(writer, function->name);
    }
}

/* Values */

static void write_node_number(Writer *writer, Value value)
{
    uint32_t node = heap_walk_find(&writer->walk, value);

    if (node == NO_INDEX || !value_is_counted(value))
        evaluation_refuse(writer->vm, OBSTACLE_STATE, "finds a value that is only borrowed");
    writer->counts[node]++;
    write_number(writer, STORED_NODE);
    write_number(writer, writer->numbers[node]);
}

static void write_value(Writer *writer, Value value)
{
    if (!blocks_hold(&writer->blocks, value)) {
        write_node_number(writer, value);
        return;
    }
    write_number(writer, value_kind(value));
    switch (value_kind(value)) {
    case KIND_UNINIT: write_number(writer, 0); break;
    case KIND_STRING: write_string(writer, value.string); break;
    case KIND_ARRAY: write_number(writer, writer->blocks.offsets[heap_walk_find(&writer->walk, value)]); break;
    case KIND_CLASS: write_class(writer, value.class); break;
    case KIND_INT:
    case KIND_DOUBLE:
    case KIND_LOCAL: write_number(writer, zigzag(value.integer)); break;
    default: break;
    }
}

/* Only in a property's slot does the payload of KIND_UNINIT mean something. */
static void write_slot(Writer *writer, Value value)
{
    if (value.tag != KIND_UNINIT) {
        write_value(writer, value);
        return;
    }
    write_number(writer, KIND_UNINIT);
    write_number(writer, zigzag(value.integer));
}

static void write_object_shell(Writer *writer, const Object *object)
{
    bool is_closure = object_is_closure(writer->vm, object) && closure_of(object)->function;

    if ((!class_is_storable(object->class) && !is_closure) || (object->flags & ~(uint32_t)OBJECT_DESTRUCTED))
        evaluation_refuse(writer->vm, OBSTACLE_STATE, "finds an object of the class %s, which cannot be stored",
                          object->class->name->data);
    write_number(writer, is_closure ? NODE_CLOSURE : NODE_OBJECT);
    write_number(writer, object->id);
    if (is_closure)
        write_function(writer, closure_of(object)->function);
    else
        write_class(writer, object->class);
}

/* What it takes to allocate the node. */
static void write_shell(Writer *writer, uint32_t node)
{
    Value value = writer->walk.nodes.items[node].value;

    if (value.tag == TAG_OBJECT) {
        write_object_shell(writer, value.object);
    } else if (value.tag == TAG_ARRAY) {
        write_number(writer, NODE_ARRAY);
        write_number(writer, writer->blocks.offsets[node]);
    } else if (value.tag == TAG_REF && (!value.ref->sources || value.ref->sources->count == 1)) {
        write_number(writer, NODE_REFERENCE);
    } else {
        evaluation_refuse(writer->vm, OBSTACLE_STATE, "finds %s, which cannot be stored",
                          value.tag == TAG_REF ? "a reference that several typed properties share" : "a resource");
    }
}

static void write_object(Writer *writer, const Object *object)
{
    write_number(writer, object->flags);
    if (!object_is_closure(writer->vm, object)) {
        for (uint32_t slot = 0; slot < object->class->slot_count; slot++)
            write_slot(writer, object->slots[slot]);
        write_value(writer, object->dynamic ? value_array(object->dynamic) : VALUE_NULL);
        return;
    }
    const Closure *closure = closure_of(object);
    write_value(writer, closure->self);
    for (uint32_t i = 0; i < closure->function->info->captures.count; i++)
        write_value(writer, object->slots[i]);
    write_number(writer, closure->statics != NULL);
    for (uint32_t i = 0; closure->statics && i < closure->function->info->statics.count; i++)
        write_value(writer, closure->statics[i]);
}

/* Each value's position, if there are holes. */
static void write_holes(Writer *writer, const Array *array)
{
    write_number(writer, array->used == array->count ? HOLES_NONE : array->keys ? HOLES_IN_MAP : HOLES_IN_LIST);
    if (array->used == array->count)
        return;
    ARRAY_EACH (position, array)
        write_number(writer, position);
}

/* Each element that the model lacks, after its position plus one. */
static void write_elements(Writer *writer, const Array *array)
{
    uint32_t after = 0;

    ARRAY_EACH (position, array) {
        after++;
        if (!blocks_hold(&writer->blocks, array->values[position])) {
            write_number(writer, after);
            write_value(writer, array->values[position]);
        }
    }
    write_number(writer, 0);
    write_holes(writer, array);
}

static void write_object_table(Writer *writer)
{
    const ObjectTable *table = &writer->vm->objects;

    write_number(writer, table->count);
    for (uint32_t id = table->free_id; id; id = (uint32_t)((uintptr_t)table->items[id] >> 1))
        write_number(writer, id);
    if (table->count)
        write_number(writer, 0);
}

static void write_values(Writer *writer)
{
    HeapWalk *walk = &writer->walk;

    writer->numbers = ARENA_ARRAY(&walk->arena, uint32_t, walk->nodes.count);
    writer->counts = ARENA_ARRAY(&walk->arena, uint32_t, walk->nodes.count);
    for (uint32_t node = 0; node < walk->nodes.count; node++) {
        writer->numbers[node] = writer->rebuilt.count;
        if (!blocks_hold(&writer->blocks, walk->nodes.items[node].value))
            VEC_PUSH(&walk->arena, writer->rebuilt, node);
    }
    write_object_table(writer);
    write_number(writer, writer->rebuilt.count);
    VEC_EACH (node, writer->rebuilt)
        write_shell(writer, *node);
    VEC_EACH (node, writer->rebuilt) {
        Value value = walk->nodes.items[*node].value;
        if (value.tag == TAG_OBJECT)
            write_object(writer, value.object);
        else if (value.tag == TAG_ARRAY)
            write_elements(writer, value.array);
        else
            write_value(writer, value.ref->value);
    }
}

/* An enum case has holders that preparing its class makes again, and it is never freed. */
static void check_counts(const Writer *writer)
{
    VEC_EACH (node, writer->rebuilt) {
        Value value = writer->walk.nodes.items[*node].value;
        bool is_case = value.tag == TAG_OBJECT && value.object->class->kind == CLASS_ENUM;
        if (is_case || value.tag == TAG_ARRAY ? !writer->counts[*node] : writer->counts[*node] != value.header->count)
            evaluation_refuse(writer->vm, OBSTACLE_STATE, "finds a value of type %s whose holder cannot be stored",
                              value_type_name(writer->vm->cx, value_deref(value)));
    }
}

/* The whole */

/* References come oldest first, so that restoring them gives the cycle collector the same ring. */
static void find_values(Writer *writer, const StateItems *items)
{
    Vm *vm = writer->vm;

    for (Ref *ref = vm->cx->refs.previous; ref != &vm->cx->refs; ref = ref->previous)
        heap_walk_add_root(&writer->walk, value_ref(ref));
    for (uint32_t id = 1; id < vm->objects.count; id++) {
        Object *object = object_with_id(vm, id);
        if (object)
            heap_walk_add_root(&writer->walk, value_object(object));
        if (object && object->dynamic)
            heap_walk_add_root(&writer->walk, value_array(object->dynamic));
    }
    VEC_EACH (item, *items)
        heap_walk_add_root(&writer->walk, item->value);
    heap_walk_run(&writer->walk);
}

static void write_items(Writer *writer, const StateItems *items)
{
    write_number(writer, items->count);
    VEC_EACH (item, *items) {
        write_number(writer, item->kind);
        write_number(writer, item->index);
        write_string(writer, item->name);
        write_unit(writer, item->unit);
        write_class(writer, item->class);
        write_function(writer, item->function);
        write_value(writer, item->value);
        write_value(writer, item->self);
    }
}

static void write_counters(Writer *writer, Restored position)
{
    const Vm *vm = writer->vm;

    write_number(writer, (uint64_t)vm->cx->last_resource_id);
    write_number(writer, vm->declarations->anonymous_count);
    write_number(writer, zigzag(vm->error_reporting));
    write_number(writer, position.stage);
    write_number(writer, position.has_arguments);
}

static void write_settings(Writer *writer)
{
    SettingState setting;
    uint32_t count = 0;

    for (uint32_t i = 0; setting_state_at(writer->vm, i, &setting); i++)
        count += setting.has_mattered;
    write_number(writer, count);
    for (uint32_t i = 0; setting_state_at(writer->vm, i, &setting); i++) {
        if (setting.has_mattered) {
            write_number(writer, blocks_text(&writer->blocks, slice_of(setting.name)));
            write_string(writer, setting.initial);
        }
    }
}

/* The process ends after this, so nothing is freed. */
void heap_store(Vm *vm, Restored position, Buffer *section)
{
    Buffer settings = {0}, body = {0};
    Writer writer = {.vm = vm,
                     .walk.vm = vm,
                     .blocks = {.walk = &writer.walk, .repo = vm->options.repo, .section = section},
                     .out = &settings};
    StateItems items = state_list(vm, &writer.walk.arena);

    find_values(&writer, &items);
    blocks_write_arrays(&writer.blocks);
    write_settings(&writer);
    VEC_EACH (entry, vm->declarations->classes.entries)
        add_class(&writer, entry->value, (Slice){entry->name, entry->length});
    writer.out = &body;
    write_values(&writer);
    write_items(&writer, &items);
    write_counters(&writer, position);
    check_counts(&writer);

    ((StartupHeader *)section->data)->numbers =
        vm->options.repo->sections[SECTION_STARTUP].offset + (uint32_t)section->length;
    writer.out = section;
    write_number(&writer, writer.blocks.borrowed.count);
    VEC_EACH (offset, writer.blocks.borrowed)
        write_number(&writer, *offset);
    buffer_append(section, buffer_slice(&settings));
    write_number(&writer, writer.class_count);
    buffer_append(section, buffer_slice(&writer.classes));
    buffer_append(section, buffer_slice(&body));
}
