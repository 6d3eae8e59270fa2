#include "test/emit/rich_sample.h"

#include "test/value/fixture.h"

/* Makes a list of one item. */
#define SET_ONE(sample, list, ...) VEC_PUSH(&(sample)->unit->arena, list, __VA_ARGS__)

static Value nested_array(Sample *sample)
{
    Fixture fixture;
    Context *cx = fixture_init(&fixture);
    Array *list = array_new(cx, 0), *map = array_new_map(cx, 0);

    array_append_take(cx, list, value_double(-0.0));
    array_append_take(cx, list, value_text(cx, SLICE("a\0\"b")));
    array_set_field_take(cx, map, "list", value_array(list));
    array_set_take(cx, map, key_index(7), VALUE_TRUE);
    Value literal = literal_value(&sample->unit->literals, value_array(map));
    fixture_destroy(&fixture);
    return literal;
}

static InferredType record_type(Sample *sample)
{
    ArrayShape *list = arena_alloc(&sample->unit->arena, sizeof *list + sizeof(InferredType));
    ArrayShape *record = arena_alloc(&sample->unit->arena, sizeof *record + 2 * sizeof(InferredType));

    *list = (ArrayShape){SHAPE_LIST, NULL, 1};
    list->types[0] = (InferredType){MAY_BE_OBJECT | TYPE_EXACT_CLASS, sample_string(sample, "Point"), NULL};
    *record = (ArrayShape){SHAPE_RECORD, nested_array(sample).array, 2};
    record->types[0] = (InferredType){MAY_BE_ARRAY, NULL, list};
    record->types[1] = (InferredType){MAY_BE_STRING | TYPE_STATIC_STRINGS, NULL, NULL};
    return (InferredType){MAY_BE_NULL | MAY_BE_ARRAY | MAY_BE_OBJECT, sample_string(sample, "Shape"), record};
}

static Constraint constraint(Sample *sample)
{
    Constraint result = {.spelling = sample_string(sample, "?A"), .kinds = MAY_BE_NULL, .flags = CONSTRAINT_STATIC};
    StringList names = {0};

    SET_ONE(sample, names, sample_string(sample, "A"));
    SET_ONE(sample, result.classes, names);
    return result;
}

static AttributeList attributes(Sample *sample)
{
    Attribute attribute = {.name = sample_string(sample, "Tag"), .line = 3};
    AttributeList result = {0};

    SET_ONE(sample, attribute.arguments,
            (AttributeArgument){sample_string(sample, "key"), {.function = 1}, sample_string(sample, "X")});
    SET_ONE(sample, result, attribute);
    return result;
}

static ConstantInfo constant(Sample *sample, const char *name, Value value)
{
    return (ConstantInfo){sample_string(sample, name),          MOD_FINAL,         4, constraint(sample), {value, 0},
                          sample_string(sample, "/** Doc. */"), attributes(sample)};
}

static void add_function(Sample *sample)
{
    FuncInfo *info = &unit_add_function(sample->unit, sample_string(sample, "Helper"))->info;

    info->flags = FUNC_NATIVE | FUNC_HOISTED;
    info->modifiers = MOD_STATIC;
    info->effects = EFFECT_CALLS_BACK;
    info->line = 5;
    info->end_line = 6;
    info->doc_comment = sample_string(sample, "/** Helps. */");
    info->original_file = sample_string(sample, "/origin.php");
    info->native_name = sample_string(sample, "help");
    info->attributes = attributes(sample);
    info->required_count = 1;
    info->returns = constraint(sample);
    SET_ONE(sample, info->params,
            (ParamInfo){sample_string(sample, "p"),
                        PARAM_BY_REF,
                        7,
                        constraint(sample),
                        {value_int(INT64_MIN), 0},
                        sample_string(sample, "MIN"),
                        attributes(sample)});
    SET_ONE(sample, info->captures, (Capture){2, true, true});
    SET_ONE(sample, info->statics, (StaticInfo){sample_string(sample, "s"), value_double(1.5)});
}

static void add_class(Sample *sample)
{
    ClassInfo *class = unit_add_class(sample->unit, sample_string(sample, "Point"));
    TraitRule rule = {sample_string(sample, "T"), sample_string(sample, "m"), sample_string(sample, "n"), 2, {0}};

    class->kind = CLASS_ENUM;
    class->flags = CLASS_NOT_CLONEABLE;
    class->modifiers = MOD_FINAL;
    class->hoisting = HOIST_ALWAYS;
    class->line = 8;
    class->end_line = 9;
    class->doc_comment = sample_string(sample, "/** A point. */");
    class->attributes = attributes(sample);
    class->parent = sample_string(sample, "Shape");
    class->enum_base = MAY_BE_STRING;
    SET_ONE(sample, class->interfaces, sample_string(sample, "I"));
    SET_ONE(sample, class->traits, sample_string(sample, "T"));
    SET_ONE(sample, rule.excluded, sample_string(sample, "U"));
    SET_ONE(sample, class->trait_rules, rule);
    SET_ONE(sample, class->requirements, (Requirement){sample_string(sample, "R"), true});
    SET_ONE(sample, class->constants, constant(sample, "C", VALUE_FALSE));
    SET_ONE(sample, class->methods, 1);
    SET_ONE(sample, class->properties,
            (PropertyInfo){sample_string(sample, "x"),
                           MOD_PRIVATE_SET,
                           10,
                           constraint(sample),
                           {VALUE_NULL, 0},
                           sample_string(sample, "NULL"),
                           {1, 1},
                           sample_string(sample, "/** X. */"),
                           attributes(sample),
                           record_type(sample)});
}

Sample rich_sample_new(void)
{
    Sample sample = sample_new();
    UnitInfo *info = &sample.unit->info;

    sample_write(sample.main, "default d; m: Echo hello; DefineClass 0; try; IterInit 0 $0; try; a: PushFunction f;"
                              "SwitchString $1 b one b two c; b: Pass 0 - $1; Call 1; Pop; IterNext 0 $1 $2 a; end;"
                              "Push 1; Return; c: MatchError $1; end; catch 0 Error h; h: Throw _;"
                              "d: SetLocal $0 -5; goto m; fault 1; IterFree 0; Unwind");
    sample.main->locals.items[1] = (LocalInfo){sample_string(&sample, "item"), record_type(&sample)};
    add_function(&sample);
    add_class(&sample);
    info->content_hash = UINT64_MAX;
    info->priority = -2;
    info->flags = UNIT_MERGE_ONLY;
    info->halt_offset = 11;
    SET_ONE(&sample, info->messages, (UnitMessage){E_DEPRECATED, 12, sample_string(&sample, "Old")});
    SET_ONE(&sample, info->constants, constant(&sample, "LIMIT", nested_array(&sample)));
    SET_ONE(&sample, info->aliases,
            (TypeAlias){sample_string(&sample, "Alias"), constraint(&sample), attributes(&sample)});
    return sample;
}
