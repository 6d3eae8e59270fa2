/* Builds values from JSON, without recursion.
 *
 * The items of all open containers wait on one stack, so each array is made once, at its final size. Documents repeat
 * their keys, so equal names share one string, and objects with the same names share one set of Keys.
 */
#include "runtime/lib/json/scanner.h"
#include "runtime/loader/declarations.h"
#include "runtime/vm/object.h"

enum {
    NAME_CACHE_SIZE = 256,
    MODEL_CACHE_SIZE = 32,
    SMALLEST_CACHED_TEXT = 256 /* below this, clearing the caches costs more than they save */
};

/* An open container. On the stack, its items follow the Level of the one around it. */
typedef struct Level {
    Object *object; /* PHP makes it after its first member, which decides its id */
    uint32_t start; /* of its items */
    char closer;    /* zero outside all containers */
} Level;

/* Both hold counts. */
typedef struct Caches {
    String *names[NAME_CACHE_SIZE];
    Array *models[MODEL_CACHE_SIZE];
} Caches;

typedef union Cell {
    Value value;
    Level level;
} Cell;

typedef struct Reader {
    Vm *vm;
    JsonScanner scanner;
    StringBuilder stack; /* of Cells */
    Level level;
    int64_t depth_left;
    bool builds, makes_objects;
    Caches *caches; /* or NULL */
} Reader;

static Cell *cells_of(const Reader *reader)
{
    return (Cell *)reader->stack.string->data;
}

static uint32_t cell_count(const Reader *reader)
{
    return (uint32_t)(reader->stack.length / sizeof(Cell));
}

ALWAYS_INLINE Cell *push_cell(Reader *reader)
{
    return (Cell *)builder_extend(&reader->stack, sizeof(Cell));
}

static bool set_error(Reader *reader, JsonError error)
{
    reader->scanner.error = error;
    return false;
}

static String *shared_name(Reader *reader, Slice text)
{
    if (!reader->caches || text.length < 2)
        return string_new(reader->vm->cx, text);

    const uint8_t *bytes = (const uint8_t *)text.data;
    size_t hash = text.length * 97 + bytes[0] * 31UL + bytes[text.length / 2] * 7UL + bytes[text.length - 1];
    String **name = &reader->caches->names[hash % NAME_CACHE_SIZE];

    if (!*name || !slice_equal(string_slice(*name), text)) {
        if (*name)
            string_release(reader->vm->cx, *name);
        *name = string_new(reader->vm->cx, text);
    }
    return string_dup(*name);
}

static bool read_name(Reader *reader)
{
    JsonScanner *scanner = &reader->scanner;
    Slice text;

    if (json_peek(scanner) != '"')
        return json_refuse_token(scanner);
    if (!json_scan_string(scanner, &text))
        return false;
    if (reader->builds)
        value_store(&push_cell(reader)->value, value_string(shared_name(reader, text)));
    if (json_peek(scanner) != ':')
        return json_refuse_token(scanner);
    scanner->at++;
    return true;
}

static Array *make_list(Context *cx, const Cell *items, uint32_t count)
{
    if (!count)
        return array_empty();

    Array *list = array_new(cx, count);
    for (uint32_t i = 0; i < count; i++)
        array_append_take(cx, list, value_load(&items[i].value));
    return list;
}

static bool has_names(const Array *model, const Cell *pairs, size_t count)
{
    if (!model || model->count != count)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const String *name = array_key_at(model, i).string;
        if (!name || !string_equal(name, pairs[2 * (size_t)i].value.string))
            return false;
    }
    return true;
}

/* `pairs` has a name and then a value for each of at least one member. */
static Array *make_map(Reader *reader, const Cell *pairs, size_t count)
{
    Context *cx = reader->vm->cx;
    Array **model =
        reader->caches ? &reader->caches->models[(string_hash(pairs->value.string) + count) % MODEL_CACHE_SIZE] : NULL;
    bool is_like_model = model && has_names(*model, pairs, count);
    Array *map = is_like_model ? array_new_like(cx, *model) : array_new_map(cx, count);

    for (size_t i = 0; i < count; i++) {
        String *name = pairs[2 * i].value.string;
        Value value = value_load(&pairs[2 * i + 1].value);
        if (is_like_model)
            value_store(&map->values[i], value);
        else
            array_set_take(cx, map, reader->makes_objects ? key_name(name) : key_text(name), value);
        string_release(cx, name);
    }
    if (model && !is_like_model) {
        if (*model)
            array_release(cx, *model);
        *model = array_dup(map);
    }
    return map;
}

static Object *new_object(Vm *vm)
{
    return object_new(vm, known_class(vm, KNOWN_stdClass));
}

static Value make_container(Reader *reader, const Cell *items, uint32_t count)
{
    if (reader->level.closer == ']' || (!count && !reader->makes_objects))
        return value_array(make_list(reader->vm->cx, items, count));
    if (!count)
        return value_object(new_object(reader->vm));

    Array *map = make_map(reader, items, count / 2);
    if (!reader->makes_objects)
        return value_array(map);
    reader->level.object->dynamic = map;
    return value_object(reader->level.object);
}

static bool open_level(Reader *reader, char closer)
{
    if (!reader->depth_left--)
        return set_error(reader, JSON_ERROR_DEPTH);
    push_cell(reader)->level = reader->level;
    reader->level = (Level){.start = cell_count(reader), .closer = closer};
    reader->scanner.at++;
    return true;
}

static void drop_level(Reader *reader)
{
    uint32_t outer = reader->level.start - 1;

    reader->stack.length = outer * sizeof(Cell);
    reader->level = cells_of(reader)[outer].level;
    reader->depth_left++;
}

/* At what should be the closing bracket. */
static bool close_level(Reader *reader, Value *container)
{
    char byte = *reader->scanner.at;
    uint32_t start = reader->level.start;

    if (byte != reader->level.closer)
        return byte == ']' || byte == '}' ? set_error(reader, JSON_ERROR_STATE_MISMATCH)
                                          : json_refuse_token(&reader->scanner);
    reader->scanner.at++;
    *container =
        reader->builds ? make_container(reader, cells_of(reader) + start, cell_count(reader) - start) : VALUE_NULL;
    drop_level(reader);
    return true;
}

/* Opens containers until it has a whole value, which is a scalar or is empty. */
static bool read_innermost(Reader *reader, Value *value)
{
    for (;;) {
        char opener = json_peek(&reader->scanner);
        if (opener != '[' && opener != '{')
            return json_scan_scalar(&reader->scanner, value);
        if (!open_level(reader, opener == '[' ? ']' : '}'))
            return false;

        char first = json_peek(&reader->scanner);
        if (first == ']' || first == '}')
            return close_level(reader, value);
        if (opener == '{' && !read_name(reader))
            return false;
    }
}

static bool add_item_take(Reader *reader, Value value)
{
    if (!reader->builds) {
        value_release(reader->vm->cx, value);
        return true;
    }
    Cell *cell = push_cell(reader);
    value_store(&cell->value, value);
    if (reader->level.closer != '}' || !reader->makes_objects)
        return true;
    if (!reader->level.object)
        reader->level.object = new_object(reader->vm);

    const String *name = cell[-1].value.string;
    return name->data[0] || !name->length || set_error(reader, JSON_ERROR_INVALID_PROPERTY_NAME);
}

static bool read_document(Reader *reader, Value *value)
{
    JsonScanner *scanner = &reader->scanner;

    if (!read_innermost(reader, value))
        return false;
    while (reader->level.closer) {
        if (!add_item_take(reader, *value))
            return false;
        if (json_peek(scanner) != ',') {
            if (!close_level(reader, value))
                return false;
            continue;
        }
        scanner->at++;
        if ((reader->level.closer == '}' && !read_name(reader)) || !read_innermost(reader, value))
            return false;
    }
    json_peek(scanner);
    if (scanner->at == scanner->end)
        return true;
    value_release(reader->vm->cx, *value);
    return json_refuse_token(scanner);
}

static void release_reader(Reader *reader)
{
    Context *cx = reader->vm->cx;

    for (; reader->level.closer; drop_level(reader)) {
        for (uint32_t i = reader->level.start; i < cell_count(reader); i++)
            value_release(cx, cells_of(reader)[i].value);
        if (reader->level.object)
            object_release(reader->vm, reader->level.object);
    }
    for (size_t i = 0; reader->caches && i < NAME_CACHE_SIZE; i++) {
        if (reader->caches->names[i])
            string_release(cx, reader->caches->names[i]);
        if (i < MODEL_CACHE_SIZE && reader->caches->models[i])
            array_release(cx, reader->caches->models[i]);
    }
    builder_discard(&reader->stack);
    builder_discard(&reader->scanner.unescaped);
}

JsonError json_read(Vm *vm, const String *text, int64_t flags, int64_t depth, Value *result)
{
    Reader reader = {vm,
                     {text->data, text->data + text->length, flags, .unescaped.cx = vm->cx},
                     .stack.cx = vm->cx,
                     .depth_left = depth - 1, /* PHP counts the scalars in the innermost array as a level */
                     .builds = result != NULL,
                     .makes_objects = !(flags & JSON_OBJECT_AS_ARRAY)};
    Caches caches;
    Value value;

    if (result && text->length >= SMALLEST_CACHED_TEXT)
        reader.caches = memset(&caches, 0, sizeof caches);
    if (!read_document(&reader, &value))
        value = VALUE_NULL;
    if (result)
        *result = value;
    else
        value_release(vm->cx, value);
    release_reader(&reader);
    return reader.scanner.error;
}
