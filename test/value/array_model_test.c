/* Random operations on a few arrays that are copies of each other, checked against plain lists of pairs. */
#include <criterion/criterion.h>

#include "test/value/fixture.h"
#include "value/array_cursor.h"
#include "value/static_value.h"

enum {
    ARRAY_COUNT = 4,
    NAME_COUNT = 48,
    MOST_ELEMENTS = 200
};

typedef struct Model {
    int64_t keys[MOST_ELEMENTS]; /* a name's number, or NAME_COUNT more than an index */
    int64_t values[MOST_ELEMENTS];
    uint32_t count, pointer, cursor;
} Model;

typedef struct Subject {
    Value place;
    ArrayCursor *cursor;
    Model model;
} Subject;

typedef struct World {
    Context *cx;
    LiteralPool *pool;
    uint64_t seed;
    String *names[NAME_COUNT];
    Subject subjects[ARRAY_COUNT];
} World;

static uint32_t pick(World *world, uint32_t limit)
{
    return (uint32_t)(fixture_random(&world->seed) % limit);
}

static Key key_of(const World *world, int64_t code)
{
    return code < NAME_COUNT ? key_name(world->names[code]) : key_index(code - NAME_COUNT);
}

static uint32_t model_find(const Model *model, int64_t code)
{
    uint32_t at = 0;
    while (at < model->count && model->keys[at] != code)
        at++;
    return at;
}

static void model_set(Model *model, int64_t code, int64_t value)
{
    uint32_t at = model_find(model, code);
    model->keys[at] = code;
    model->values[at] = value;
    model->count += at == model->count;
}

static void remove_element(World *world, Subject *subject, uint32_t at)
{
    Model *model = &subject->model;
    cr_assert(array_remove(world->cx, subject->place.array, key_of(world, model->keys[at])));
    model->count--;
    memmove(&model->keys[at], &model->keys[at + 1], (model->count - at) * sizeof(int64_t));
    memmove(&model->values[at], &model->values[at + 1], (model->count - at) * sizeof(int64_t));
    model->pointer -= model->pointer > at;
    model->cursor -= model->cursor > at;
}

static bool agrees(const World *world, const Subject *subject)
{
    const Array *array = subject->place.array;
    const Model *model = &subject->model;
    uint32_t at = 0, pointer = 0, cursor = 0;

    ARRAY_EACH (position, array) {
        Key key = array_key_at(array, position), expected = key_of(world, model->keys[at]);
        if (key.string ? !expected.string || !string_equal(key.string, expected.string) : key.index != expected.index)
            return false;
        if (array_find(array, expected) != &array->values[position] ||
            array->values[position].integer != model->values[at++])
            return false;
        pointer += position < array->position;
        cursor += position < subject->cursor->position;
    }
    return at == model->count && array->count == at && pointer == model->pointer && cursor == model->cursor &&
           (!array->used || array_has_position(array, array->used - 1));
}

static void start_over(World *world, Subject *subject, Value array, Model model)
{
    if (subject->cursor)
        array_cursor_free(world->cx, subject->cursor);
    value_replace_take(world->cx, &subject->place, array);
    subject->cursor = array_cursor_new(world->cx, array.array);
    subject->model = model;
    subject->model.cursor = 0;
}

static void step_over(const Array *array, uint32_t *position, uint32_t *rank)
{
    if (array_skip_holes(array, *position) < array->used) {
        *position = array_skip_holes(array, *position) + 1;
        ++*rank;
    }
}

static void change(World *world, Subject *subject, uint32_t first_code, uint32_t code_count)
{
    Context *cx = world->cx;
    Model *model = &subject->model;
    Array *array = array_cursor_follow(cx, subject->cursor, &subject->place);
    uint32_t choice = pick(world, 16);
    int64_t value = pick(world, 1000), code = first_code + pick(world, code_count);

    if (model->count == MOST_ELEMENTS - 1 || (choice < 4 && model->count)) {
        remove_element(world, subject, choice == 0 ? 0 : choice == 1 ? model->count - 1 : pick(world, model->count));
    } else if (choice == 4) {
        step_over(array, &array->position, &model->pointer);
    } else if (choice == 5) {
        step_over(array, &subject->cursor->position, &model->cursor);
    } else if (choice == 6) {
        array_reserve(cx, array, pick(world, 40));
    } else if (choice < 14 && first_code) {
        array_append_take(cx, array, value_int(value));
        model_set(model, NAME_COUNT + array_key_at(array, array->used - 1).index, value);
    } else {
        cr_assert_eq(array_find(array, key_of(world, code)) != NULL, model_find(model, code) < model->count);
        array_set_take(cx, array, key_of(world, code), value_int(value));
        model_set(model, code, value);
    }
}

static void play_round(World *world, uint32_t round)
{
    uint32_t first_code = round % 4 == 0 ? NAME_COUNT : 0, code_count = 2U << pick(world, 7);
    uint32_t lifetime = 8U << pick(world, 6);

    for (int step = 0; step < 400; step++) {
        Subject *subject = &world->subjects[pick(world, ARRAY_COUNT)];
        const Subject *other = &world->subjects[pick(world, ARRAY_COUNT)];
        switch (pick(world, lifetime)) {
        case 0: start_over(world, subject, value_array(array_empty()), (Model){0}); break;
        case 1:
        case 2: start_over(world, subject, value_dup(other->place), other->model); break;
        case 3: start_over(world, subject, literal_value(world->pool, other->place), other->model); break;
        default: change(world, subject, first_code, code_count); break;
        }
        bool all_agree = true;
        for (int i = 0; i < ARRAY_COUNT; i++)
            all_agree &= agrees(world, &world->subjects[i]);
        if (!all_agree)
            cr_assert_fail("round %u, step %d", round, step);
    }
}

Test(array_model, agrees_with_a_list_of_pairs)
{
    Fixture fixture;
    Arena arena = {0};
    LiteralPool pool = {.arena = &arena};
    World world = {.cx = fixture_init(&fixture), .pool = &pool, .seed = 1};

    for (int i = 0; i < NAME_COUNT; i++) {
        Slice name = slice_of(arena_format(&arena, "name%d", i));
        world.names[i] = i % 8 == 7 ? string_new(world.cx, name) : literal_string(&pool, name);
    }
    for (uint32_t round = 0; round <= 120; round++) {
        for (int i = 0; i < ARRAY_COUNT; i++)
            start_over(&world, &world.subjects[i], value_array(array_empty()), (Model){0});
        if (round < 120)
            play_round(&world, round);
    }
    for (int i = 7; i < NAME_COUNT; i += 8)
        cr_expect_eq(world.names[i]->header.count, 1, "no array is left, so nothing else may hold a key");
    fixture_destroy(&fixture);
    arena_free(&arena);
}
