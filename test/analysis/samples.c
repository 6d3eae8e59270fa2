#include "test/analysis/samples.h"

#include <math.h>

#include "analysis/index.h"

enum {
    POOL_SIZE = 400,
    CLASS_COUNT = 5
};

int trial;
Fixture sample_fixture;
Constants sample_constants;

static uint64_t seed;
static Arena arena;
static Sample pool[POOL_SIZE];
static ClassInfo class_infos[CLASS_COUNT];
static IndexedClass classes[CLASS_COUNT];

void law_is_broken(const char *law)
{
    cr_assert_fail("trial %d breaks %s", trial, law);
}

uint32_t random_below(uint32_t limit)
{
    return (uint32_t)(fixture_random(&seed) % limit);
}

int64_t random_int(void)
{
    uint64_t near = (uint64_t)random_below(5) - 2;

    switch (random_below(5)) {
    case 0: return (int64_t)((UINT64_C(1) << 63) + near);
    case 1: return (int64_t)((UINT64_C(1) << random_below(63)) + near);
    case 2: return (int64_t)(near - (UINT64_C(1) << random_below(63)));
    case 3: return random_below(70);
    default: return (int64_t)near;
    }
}

Range random_range_around(int64_t member)
{
    int64_t low = random_int(), high = random_int();

    return (Range){MIN(low, member), MAX(high, member)};
}

static Value random_scalar(void)
{
    static const double doubles[] = {0.0, -0.0, 1.0, -1.0, 0.5, 3.0, 1e308, 0x1p63, NAN, INFINITY, -INFINITY};
    static const char *const texts[] = {
        "", "0", "1", "-1", "1.5", "1e3", "a", "b", "7 up", "Az", "9223372036854775807"};

    switch (random_below(7)) {
    case 0: return VALUE_NULL;
    case 1: return value_bool(random_below(2));
    case 2: return value_double(doubles[random_below(COUNT_OF(doubles))]);
    case 3:
    case 4: return value_text(&sample_fixture.cx, slice_of(texts[random_below(COUNT_OF(texts))]));
    default: return value_int(random_int());
    }
}

static Value random_array(void)
{
    Context *cx = &sample_fixture.cx;
    Array *array = array_new(cx, 0);

    for (uint32_t count = random_below(3); count; count--)
        array_append_take(cx, array, random_below(6) ? random_scalar() : value_array(array_empty()));
    if (!random_below(3))
        array_set_field_take(cx, array, "a", random_scalar());
    return value_array(array);
}

/* The type is the least that the analysis could give it. */
static Sample exact_sample(void)
{
    if (!random_below(30))
        return (Sample){fixture_object_take(&sample_fixture.cx, 1, VALUE_NULL), type_of_kinds(MAY_BE_OBJECT)};

    Value counted = random_below(6) ? random_scalar() : random_array();
    Value literal = literal_value(&sample_constants.literals, counted);
    Type type = type_of_literal(literal);
    return random_below(2) ? (Sample){literal, type} : (Sample){counted, type_maybe_counted(type)};
}

/* A has the children B and C, D extends B, and E stands alone. */
static void make_classes(void)
{
    static const int parents[CLASS_COUNT] = {-1, 0, 0, 1, -1};

    for (int i = 0; i < CLASS_COUNT; i++) {
        IndexedClass *parent = parents[i] < 0 ? NULL : &classes[parents[i]];
        class_infos[i].name = static_string(&arena, (Slice){&"ABCDE"[i], 1});
        classes[i] = (IndexedClass){.info = &class_infos[i], .parent = parent, .depth = parent ? parent->depth + 1 : 0};
    }
}

void samples_start(void)
{
    seed = 1;
    fixture_init(&sample_fixture);
    sample_constants = (Constants){.literals.arena = &arena};
    make_classes();
    for (size_t i = 0; i < POOL_SIZE; i++)
        pool[i] = exact_sample();
}

void samples_end(void)
{
    folder_free(&sample_constants.folder);
    fixture_destroy(&sample_fixture);
    arena_free(&arena);
}

Sample random_sample(void)
{
    Sample sample = pool[random_below(POOL_SIZE)];

    if (sample.value.tag == KIND_INT && random_below(2))
        sample.type = type_of_range(random_range_around(sample.value.integer));
    if (!random_below(8))
        sample.type = type_of_kinds(kinds_of(sample.type));
    while (!random_below(4))
        sample.type = type_join(sample.type, pool[random_below(POOL_SIZE)].type);
    return sample;
}

Type random_type(void)
{
    const IndexedClass *class = &classes[random_below(CLASS_COUNT)];

    switch (random_below(8)) {
    case 0: return type_of_kinds(random_below(TYPE_KINDS + 1) & TYPE_KINDS);
    case 1:
    case 2: return type_of_class(class->info->name, class, random_below(2));
    default: return random_sample().type;
    }
}

static bool is_same_literal(Value a, Value b)
{
    LiteralPool *literals = &sample_constants.literals;

    return value_kind(a) == value_kind(b) && literal_value(literals, a).integer == literal_value(literals, b).integer;
}

static bool shape_holds(Shape shape, const Array *array)
{
    int64_t count = 0;

    ARRAY_EACH (position, array) {
        Key key = array_key_at(array, position);
        if (!(shape.keys & (key.string ? MAY_BE_STRING : MAY_BE_INT)) ||
            !value_is(array->values[position], shape.values) || (shape.is_list && (key.string || key.index != count)) ||
            (shape.model && !array_find(shape.model, key)))
            return false;
        count++;
    }
    return !shape.model || (shape.model->count == count &&
                            (!shape.is_model || is_same_literal(value_array(array), value_array(shape.model))));
}

bool type_holds(Type type, Value value)
{
    KindMask kind = 1U << value_kind(value);

    if (!type_may_be(type, kind) || (value_is_counted(value) && !type_is_counted(type_only(type, kind))))
        return false;
    if (!type_has_detail(type, kind & DETAILED_KINDS))
        return true;
    switch (value_kind(value)) {
    case KIND_INT: return type.range.low <= value.integer && value.integer <= type.range.high;
    case KIND_DOUBLE: return value_double(type.number).integer == value.integer;
    case KIND_STRING: return string_equal(type.string, value.string);
    case KIND_ARRAY: return shape_holds(type.shape, value.array);
    default: return false; /* the samples' objects are of none of the classes */
    }
}
