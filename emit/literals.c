#include "emit/literals.h"

#include <Judy.h>

#include "base/memory.h"
#include "value/static_value.h"

/* An array or a shape whose links are being replaced with ids. */
typedef struct Draft {
    LiteralKind kind;
    const void *source;
    void *block;
    size_t next_link;
} Draft;

typedef VEC(Draft) DraftStack;

enum {
    NOT_SEEN = 0
};
#define BEING_DRAFTED ((Word_t)NO_INDEX)

/* The bytes of a string are copied, as they are the unit's. */
static uint32_t add_literal(LiteralTable *table, Literal literal)
{
    NameEntry *entry = name_map_enter(table->scratch, &table->ids[literal.kind], literal.bytes, literal.hash);

    if (!entry->value) {
        if (literal.kind == LITERAL_STRING)
            entry->name = literal.bytes.data = arena_copy(table->arena, literal.bytes.data, literal.bytes.length);
        VEC_PUSH(table->arena, table->list, literal);
        entry->value = arena_copy(table->scratch, &table->list.count, sizeof table->list.count);
    }
    return *(const uint32_t *)entry->value;
}

static uint32_t add_string(LiteralTable *table, const String *string)
{
    return add_literal(table, (Literal){LITERAL_STRING, string_hash(string), string_slice(string)});
}

/* Valid until the next call. */
static Word_t *id_place(LiteralTable *table, const void *source)
{
    PPvoid_t place = JudyLIns(&table->ids_by_address, (Word_t)source, PJE0);

    if (place == PPJERR)
        out_of_memory();
    return (Word_t *)place;
}

/* Field by field, so that the padding is zero. */
static ArrayShape *copy_shape(Arena *arena, const ArrayShape *shape)
{
    ArrayShape *copy = arena_alloc(arena, literal_size(LITERAL_SHAPE, shape));

    copy->kind = shape->kind;
    copy->keys = shape->keys;
    copy->type_count = shape->type_count;
    for (uint32_t i = 0; i < shape->type_count; i++) {
        copy->types[i].bits = shape->types[i].bits;
        copy->types[i].class_name = shape->types[i].class_name;
        copy->types[i].shape = shape->types[i].shape;
    }
    return copy;
}

static Array *copy_array(Arena *arena, const Array *array)
{
    Array *copy = static_array_init(arena_alloc(arena, static_array_size(array)), array);

    for (uint32_t i = 0; i < copy->count; i++)
        copy->values[i].tag = value_kind(copy->values[i]);
    return copy;
}

static bool begin_draft(LiteralTable *table, DraftStack *stack, LiteralKind kind, const void *source, Diagnostic *error)
{
    void *block =
        kind == LITERAL_ARRAY ? (void *)copy_array(table->arena, source) : (void *)copy_shape(table->arena, source);

    if (!literal_is_valid(kind, block))
        return fail(error, kind == LITERAL_ARRAY ? "a literal array holds an object, a resource or a reference"
                                                 : "an array shape is malformed");
    *id_place(table, source) = BEING_DRAFTED;
    VEC_PUSH(table->scratch, *stack, (Draft){kind, source, block, 0});
    return true;
}

static void end_draft(LiteralTable *table, Draft draft)
{
    literal_set_address(draft.kind, draft.block, 0);
    Slice bytes = {draft.block, literal_size(draft.kind, draft.block)};
    uint32_t id = add_literal(table, (Literal){draft.kind, hash_text(bytes), bytes});
    *id_place(table, draft.source) = id;
}

/* Replaces the top draft's next link, or else begins a draft of its target, after which this link comes up again. */
static bool replace_link(LiteralTable *table, DraftStack *stack, Diagnostic *error)
{
    Draft *draft = &VEC_LAST(*stack);
    LiteralKind kind;
    LiteralLink *link = literal_link(draft->kind, draft->block, draft->next_link, &kind);

    if (link) {
        Word_t id = kind == LITERAL_STRING ? add_string(table, link->pointer) : *id_place(table, link->pointer);
        if (id == BEING_DRAFTED)
            return fail(error, "an array shape contains itself");
        if (id == NOT_SEEN)
            return begin_draft(table, stack, kind, link->pointer, error);
        link->number = id;
    }
    draft->next_link++;
    return true;
}

uint32_t literals_add(LiteralTable *table, LiteralKind kind, const void *source, Diagnostic *error)
{
    if (kind == LITERAL_STRING)
        return add_string(table, source);

    DraftStack stack = {0};
    if (*id_place(table, source) == NOT_SEEN && !begin_draft(table, &stack, kind, source, error))
        return 0;
    while (stack.count) {
        const Draft *draft = &VEC_LAST(stack);
        if (draft->next_link == literal_link_count(draft->kind, draft->block))
            end_draft(table, VEC_POP(stack));
        else if (!replace_link(table, &stack, error))
            return 0;
    }
    return (uint32_t)*id_place(table, source);
}

void literals_finish(LiteralTable *table)
{
    if (table->ids_by_address)
        JudyLFreeArray(&table->ids_by_address, PJE0);
}
