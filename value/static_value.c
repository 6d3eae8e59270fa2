/* value/static_value.c: laying out and interning static values.
 *
 * Invariant: apart from pointers, the bytes of a static array depend on what PHP code can see of it, and not on how it
 * was built.
 */
#include "value/static_value.h"

#include <stdlib.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "value/array_storage.h"
#include "value/keys.h"

size_t static_string_size(size_t length)
{
    return align_up(sizeof(String) + length + 1, 8);
}

static String *init_string(String *string, Slice text, uint32_t hash)
{
    string->header = (Header){STATIC_COUNT, KIND_STRING, HEADER_STATIC, 0};
    string->length = (uint32_t)text.length;
    string->hash = hash;
    if (text.length)
        memcpy(string->data, text.data, text.length);
    return string;
}

String *static_string_init(void *memory, Slice text)
{
    return init_string(memory, text, hash_text(text));
}

/* A map that lost its highest integer key stays one, as a list would forget that key at the next write. */
static bool needs_keys(const Array *array)
{
    return !array_is_list(array) || (array->keys && array->next_index != (array->count ? array->count : INT64_MIN));
}

/* The payload of null or a boolean may be anything. */
static Value without_stray_bits(Value value)
{
    return value_kind(value) <= KIND_TRUE ? (Value){.tag = value.tag} : value;
}

static uint32_t values_before_pointer(const Array *array)
{
    uint32_t count = 0;
    for (uint32_t at = 0; at < array->position && at < array->used; at++)
        count += array->values[at].tag != KIND_UNINIT;
    return count;
}

size_t static_array_size(const Array *array)
{
    return sizeof(Array) + array->count * sizeof(Value) + (needs_keys(array) ? keys_size(array->count) : 0);
}

Array *static_array_init(void *memory, const Array *array)
{
    Array *copy = memory;
    *copy = (Array){
        .header = {STATIC_COUNT, KIND_ARRAY, HEADER_STATIC, 0},
        .values = (Value *)(copy + 1),
        .count = array->count,
        .capacity = array->count,
        .position = values_before_pointer(array),
        .next_index = array_next_index(array),
    };
    if (needs_keys(array))
        copy->keys = keys_init(copy->values + array->count, array->count);
    ARRAY_EACH (position, array) {
        copy->values[copy->used++] = without_stray_bits(array->values[position]);
        if (copy->keys)
            keys_append_take(copy->keys, entry_of(array_key_at(array, position)));
    }
    return copy;
}

String *literal_string(LiteralPool *pool, Slice text)
{
    if (text.length <= 1)
        return text.length ? string_of_byte((uint8_t)text.data[0]) : string_empty();
    NameEntry *entry = name_map_enter(pool->arena, &pool->strings, text, hash_text(text));
    if (!entry->value) {
        String *string = init_string(arena_alloc(pool->arena, static_string_size(text.length)), text, entry->hash);
        entry->name = string->data;
        entry->value = string;
    }
    return entry->value;
}

/* All of a static array's block but its pointers to itself: equal where keys and values are, pointer for pointer. */
static Slice signature_of(const Array *array)
{
    const char *start = (const char *)&array->used, *end = (const char *)(array->values + array->count);
    return (Slice){start, (size_t)(end - start) + (array->keys ? keys_size(array->count) : 0)};
}

static Array *copy_block(Arena *arena, const Array *array, size_t size)
{
    Array *copy = arena_copy(arena, array, size);

    copy->values = (Value *)(copy + 1);
    if (array->keys)
        copy->keys = (Keys *)((char *)copy + ((const char *)array->keys - (const char *)array));
    return copy;
}

static void intern_elements(LiteralPool *pool, Array *draft)
{
    for (uint32_t at = 0; at < draft->used; at++) {
        draft->values[at] = literal_value(pool, draft->values[at]);
        Key key = array_key_at(draft, at);
        if (key.string)
            draft->keys->entries[at].string = literal_string(pool, string_slice(key.string));
    }
}

static Array *intern_array(LiteralPool *pool, const Array *array, bool has_new_elements)
{
    if (!array->count && array->next_index == INT64_MIN)
        return array_empty();

    size_t size = static_array_size(array);
    Array *draft = static_array_init(must_calloc(1, size), array);
    if (has_new_elements)
        intern_elements(pool, draft);

    Slice signature = signature_of(draft);
    NameEntry *entry = name_map_enter(pool->arena, &pool->arrays, signature, hash_text(signature));
    if (!entry->value) {
        entry->value = copy_block(pool->arena, draft, size);
        entry->name = signature_of(entry->value).data;
    }
    free(draft);
    return entry->value;
}

Array *literal_array_of_literals(LiteralPool *pool, const Array *array)
{
    return intern_array(pool, array, false);
}

/* One of the pool's own arrays is found without looking into its elements. So this recurses only through the levels
 * that are new to the pool, whose depth the maker of the array limits. */
static Array *literal_array(LiteralPool *pool, const Array *array)
{
    bool may_be_own = array->header.flags & HEADER_STATIC && array->values == (const Value *)(array + 1);
    Array *found = may_be_own ? name_map_find(&pool->arrays, signature_of(array)) : NULL;
    return found ? found : intern_array(pool, array, true);
}

Value literal_value(LiteralPool *pool, Value value)
{
    switch (value_kind(value)) {
    case KIND_STRING: return value_string(literal_string(pool, string_slice(value.string)));
    case KIND_ARRAY: return value_array(literal_array(pool, value.array));
    default: assert(!value_is_counted(value)); return without_stray_bits(value);
    }
}

int64_t array_natural_next_index(const Array *array)
{
    int64_t next = INT64_MIN;

    ARRAY_EACH (position, array) {
        Key key = array_key_at(array, position);
        if (!key.string && key.index >= next)
            next = key.index == INT64_MAX ? INT64_MAX : key.index + 1;
    }
    return next;
}

static bool add_keys(Array *draft, const Key *keys)
{
    for (uint32_t at = 0; at < draft->count; at++) {
        if (array_find(draft, keys[at]))
            return false;
        keys_append_take(draft->keys, entry_of(keys[at]));
    }
    return true;
}

Array *literal_array_of(LiteralPool *pool, ArrayParts parts)
{
    Buffer memory = {0};
    Array *array = NULL;
    Array draft = {
        .values = (Value *)parts.values, .used = parts.count, .count = parts.count, .position = parts.position};

    if (parts.keys)
        draft.keys = keys_init(buffer_extend(&memory, keys_size(parts.count)), parts.count);
    if (!parts.keys || add_keys(&draft, parts.keys)) {
        int64_t natural = array_natural_next_index(&draft);
        draft.next_index = MAX(parts.next_index, natural);
        array = literal_array(pool, &draft);
    }
    buffer_free(&memory);
    return array;
}
