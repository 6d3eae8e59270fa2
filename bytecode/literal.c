#include "bytecode/literal.h"

#include "value/keys.h"

static size_t values_end(const Array *array)
{
    return sizeof(Array) + array->count * sizeof(Value);
}

static size_t keys_offset(const Array *array)
{
    return values_end(array) + keys_buckets_size(array->count);
}

size_t literal_size(LiteralKind kind, const void *block)
{
    if (kind == LITERAL_SHAPE)
        return sizeof(ArrayShape) + ((const ArrayShape *)block)->type_count * sizeof(InferredType);

    const Array *array = block;
    return values_end(array) + (array->keys && array->count <= ARRAY_MAX_COUNT ? keys_size(array->count) : 0);
}

size_t literal_link_count(LiteralKind kind, const void *block)
{
    if (kind == LITERAL_SHAPE)
        return 1 + 2 * (size_t)((const ArrayShape *)block)->type_count;

    const Array *array = block;
    return (size_t)array->count * (array->keys ? 2 : 1);
}

/* The values, and then the keys. */
static LiteralLink *array_link(const Array *array, size_t which, LiteralKind *target)
{
    if (which < array->count) {
        Value *value = (Value *)(array + 1) + which;
        *target = value_kind(*value) == KIND_ARRAY ? LITERAL_ARRAY : LITERAL_STRING;
        return value_is(*value, MAY_BE_STRING | MAY_BE_ARRAY) ? (LiteralLink *)&value->header : NULL;
    }
    KeyEntry *entry = &((Keys *)((char *)array + keys_offset(array)))->entries[which - array->count];
    *target = LITERAL_STRING;
    return entry->hash & HASH_TEXT_BIT ? (LiteralLink *)&entry->string : NULL;
}

/* The class name and the shape of each type, and then the keys. Any of them may be absent. */
static LiteralLink *shape_link(const ArrayShape *shape, size_t which, LiteralKind *target)
{
    LiteralLink *link;

    if (which / 2 == shape->type_count) {
        *target = LITERAL_ARRAY;
        link = (LiteralLink *)&shape->keys;
    } else if (which % 2) {
        *target = LITERAL_SHAPE;
        link = (LiteralLink *)&shape->types[which / 2].shape;
    } else {
        *target = LITERAL_STRING;
        link = (LiteralLink *)&shape->types[which / 2].class_name;
    }
    return link->pointer ? link : NULL;
}

LiteralLink *literal_link(LiteralKind kind, const void *block, size_t which, LiteralKind *target)
{
    return kind == LITERAL_ARRAY ? array_link(block, which, target) : shape_link(block, which, target);
}

void literal_set_address(LiteralKind kind, void *block, uintptr_t address)
{
    if (kind != LITERAL_ARRAY)
        return;
    Array *array = block;
    ((LiteralLink *)&array->values)->number = address + sizeof(Array);
    if (array->keys)
        ((LiteralLink *)&array->keys)->number = address + keys_offset(array);
}

bool literal_has_address(LiteralKind kind, const void *block, uintptr_t address)
{
    const Array *array = block;

    return kind != LITERAL_ARRAY || ((uintptr_t)array->values == address + sizeof(Array) &&
                                     (!array->keys || (uintptr_t)array->keys == address + keys_offset(array)));
}

/* Chains lead only to older entries, so every search ends. */
static bool chains_are_valid(const Keys *keys, uint32_t count)
{
    if (keys->sharers || keys->count != count || keys->capacity != count || !keys_buckets_are_valid(keys))
        return false;
    for (uint32_t at = 0; at < count; at++) {
        if (keys->entries[at].next != NO_INDEX && keys->entries[at].next >= at)
            return false;
    }
    return true;
}

/* Finding each key at its own position proves the hashes right and the keys distinct. */
static bool keys_are_valid(const Array *array)
{
    if (!chains_are_valid(array->keys, array->count))
        return false;
    for (uint32_t at = 0; at < array->count; at++) {
        Key key = array_key_at(array, at);
        if (array_find(array, key) != &array->values[at])
            return false;
        if (!key.string && key.index >= array->next_index && array->next_index != INT64_MAX)
            return false;
    }
    return true;
}

static bool array_is_valid(const Array *array)
{
    const Header expected = {STATIC_COUNT, KIND_ARRAY, HEADER_STATIC, 0};

    if (memcmp(&array->header, &expected, sizeof expected) != 0 || array->used != array->count ||
        array->capacity != array->count || array->position > array->count)
        return false;
    for (uint32_t at = 0; at < array->count; at++) {
        if (array->values[at].tag > UINT8_MAX || !value_can_be_literal(array->values[at]))
            return false;
    }
    return !array->keys || keys_are_valid(array);
}

static bool shape_is_valid(const ArrayShape *shape)
{
    for (uint32_t i = 0; i < shape->type_count; i++) {
        if (!type_bits_are_valid(shape->types[i].bits))
            return false;
    }
    switch (shape->kind) {
    case SHAPE_LIST: return shape->type_count == 1;
    case SHAPE_RECORD: return shape->keys && shape->type_count == shape->keys->count;
    case SHAPE_MAP: return shape->type_count == 2;
    default: return false;
    }
}

bool literal_is_valid(LiteralKind kind, const void *block)
{
    return kind == LITERAL_ARRAY ? array_is_valid(block) : shape_is_valid(block);
}
