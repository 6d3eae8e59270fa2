#include "preeval/blocks.h"

#include "bytecode/mapping.h"
#include "runtime/vm/evaluation.h"
#include "value/static_value.h"

/* Returns zeroed room for a block, and sets its offset. */
static void *add_block(Blocks *blocks, size_t size, uint32_t *offset)
{
    size_t start = blocks->repo->sections[SECTION_STARTUP].offset + blocks->section->length;

    if (start + size > MAX_REPO_SIZE / 2)
        evaluation_refuse(blocks->walk->vm, OBSTACLE_BUDGET, "finds more strings and arrays than a repo can hold");
    *offset = (uint32_t)start;
    size = align_up(size, REPO_ALIGNMENT);
    return memset(buffer_extend(blocks->section, size), 0, size);
}

/* Where the map keeps the offset for these bytes, which is 0 at first. */
static uint32_t *offset_place(Blocks *blocks, NameMap *map, Slice bytes)
{
    Arena *arena = &blocks->walk->arena;
    void **place = name_map_place(arena, map, bytes);

    if (!*place)
        *place = ARENA_NEW(arena, uint32_t);
    return *place;
}

uint32_t blocks_text(Blocks *blocks, Slice text)
{
    uint32_t *offset = offset_place(blocks, &blocks->strings, text);

    if (!*offset)
        static_string_init(add_block(blocks, static_string_size(text.length), offset), text);
    return *offset;
}

/* Names compare fastest with the very literal that code uses. */
uint32_t blocks_string(Blocks *blocks, const String *string)
{
    uintptr_t in_repo = (uintptr_t)string - (uintptr_t)blocks->repo->bytes;

    if (in_repo >= blocks->repo->size)
        return blocks_text(blocks, string_slice(string));

    uint32_t *offset = offset_place(blocks, &blocks->strings, string_slice(string));
    if (!*offset) {
        *offset = (uint32_t)in_repo;
        VEC_PUSH(&blocks->walk->arena, blocks->borrowed, *offset);
    }
    return *offset;
}

bool blocks_hold(const Blocks *blocks, Value value)
{
    if (value_kind(value) == KIND_ARRAY)
        return blocks->is_plain[heap_walk_find(blocks->walk, value)];
    return !value_is(value, MAY_BE_OBJECT | MAY_BE_RESOURCE | MAY_BE_REF);
}

static void resolve_links(Blocks *blocks, Array *draft)
{
    for (size_t which = 0; which < literal_link_count(LITERAL_ARRAY, draft); which++) {
        LiteralKind kind;
        LiteralLink *link = literal_link(LITERAL_ARRAY, draft, which, &kind);
        if (link && kind == LITERAL_STRING)
            link->number = REPO_PREFERRED_ADDRESS + blocks_string(blocks, link->pointer);
        else if (link)
            link->number =
                REPO_PREFERRED_ADDRESS + blocks->offsets[heap_walk_find(blocks->walk, value_array(link->pointer))];
    }
}

/* The arrays in it have been written. Equal models are written once; other arrays keep their identity, which shows
 * when one with a NAN is compared with itself. */
static void write_array(Blocks *blocks, uint32_t node)
{
    const Array *array = blocks->walk->nodes.items[node].value.array;
    size_t size = static_array_size(array);
    Array *draft = static_array_init(arena_alloc(&blocks->walk->arena, size), array);
    /* A static array has no holes, which array_rand can tell. */
    bool is_plain = array->used == array->count;

    for (Value *value = draft->values; value < draft->values + draft->used; value++) {
        bool is_held = blocks_hold(blocks, *value);
        *value = is_held ? (Value){.integer = value->integer, .tag = value_kind(*value)} : VALUE_NULL;
        is_plain &= is_held;
    }
    resolve_links(blocks, draft);
    literal_set_address(LITERAL_ARRAY, draft, 0);

    uint32_t unshared = 0;
    uint32_t *offset = is_plain ? &unshared : offset_place(blocks, &blocks->models, (Slice){(char *)draft, size});
    if (!*offset) {
        void *block = memcpy(add_block(blocks, size, offset), draft, size);
        literal_set_address(LITERAL_ARRAY, block, REPO_PREFERRED_ADDRESS + *offset);
    }
    blocks->offsets[node] = *offset;
    blocks->is_plain[node] = is_plain;
}

/* False if there was none. */
static bool push_unwritten_elements(Blocks *blocks, const Array *array, IndexList *pending)
{
    uint32_t before = pending->count;

    ARRAY_EACH (position, array) {
        Value element = array->values[position];
        uint32_t node = value_kind(element) == KIND_ARRAY ? heap_walk_find(blocks->walk, element) : NO_INDEX;
        if (node != NO_INDEX && !blocks->offsets[node])
            VEC_PUSH(&blocks->walk->arena, *pending, node);
    }
    return pending->count > before;
}

/* Arrays form no cycle but through an object or a reference, so each can follow those that it holds. */
void blocks_write_arrays(Blocks *blocks)
{
    HeapWalk *walk = blocks->walk;
    IndexList pending = {0};

    blocks->offsets = ARENA_ARRAY(&walk->arena, uint32_t, walk->nodes.count);
    blocks->is_plain = ARENA_ARRAY(&walk->arena, bool, walk->nodes.count);
    for (uint32_t first = walk->nodes.count; first-- > 0;) {
        if (value_kind(walk->nodes.items[first].value) == KIND_ARRAY)
            VEC_PUSH(&walk->arena, pending, first);
        while (pending.count) {
            uint32_t node = VEC_LAST(pending);
            if (blocks->offsets[node])
                pending.count--;
            else if (!push_unwritten_elements(blocks, walk->nodes.items[node].value.array, &pending))
                write_array(blocks, node);
        }
    }
}
