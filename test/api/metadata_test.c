/* test/api/metadata_test.c: all that a front end can declare reads back through the loader. */
#include "test/api/fixture.h"

static Fixture fixture;
static KilnReader *reader;

static void begin(void)
{
    fixture_begin(&fixture);
}

static void end(void)
{
    kiln_reader_free(reader);
    fixture_free(&fixture);
}

TestSuite(metadata, .init = begin, .fini = end);

static void read_back(void)
{
    fixture_link(&fixture, false);
    reader = kiln_reader_new(fixture.repo, kiln_repo_find_unit(fixture.repo, "/main.x", NULL), &fixture.error);
    cr_assert(reader, "%s", fixture.error.message);
}

typedef struct Setting {
    const char *field;
    KilnValue value;
} Setting;

/* Each list gets just one item, so the item that was added or is last is item 0. */
static void expect_settings(const char *owner, const Setting *settings, size_t count)
{
    for (const Setting *setting = settings; setting < settings + count; setting++) {
        Buffer path = {0}, expected = {0}, found = {0};
        for (const char *at = setting->field; *at; at++) {
            buffer_append_byte(&path, *at);
            if (*at == '[' && (at[1] == '+' || at[1] == 'l')) {
                buffer_append_byte(&path, '0');
                at = strchr(at, ']') - 1;
            }
        }
        describe_value(&expected, setting->value);
        describe_value(&found, kiln_read(reader, "%s%s", owner, buffer_text(&path)));
        cr_expect_str_eq(buffer_text(&found), buffer_text(&expected), "%s is %s", path.data, found.data);
        buffer_free(&path);
        buffer_free(&expected);
        buffer_free(&found);
    }
}

static KilnFunction *with_body(KilnFunction *function)
{
    append_return(kiln_add_block(function, NULL), kiln_int(1));
    return function;
}

static KilnValue add_initializer(void)
{
    KilnFunction *function = with_body(kiln_add_function(fixture.unit, "{initializer}"));

    kiln_function_set(function, "flags", kiln_string("initializer"));
    return kiln_int(kiln_function_index(function));
}

Test(metadata, of_a_function_and_its_parameters)
{
    KilnFunction *function = kiln_add_function(fixture.unit, "{closure}");
    const Setting settings[] = {
        {"flags", kiln_string("closure|generator|pair_generator|async|returns_ref|strict_types")},
        {"line", kiln_int(3)},
        {"end_line", kiln_int(9)},
        {"doc", kiln_bytes("any\0bytes\xff", 10)},
        {"original_file", kiln_string("macro.x")},
        {"attribute[+].name", kiln_string("Route")},
        {"attribute[last].argument[+].name", kiln_string("weight")},
        {"attribute[last].argument[last].value.value", kiln_double(-0.0)},
        {"returns.spelling", kiln_string("Maybe<A & B>")},
        {"returns.kinds", kiln_string("null")},
        {"returns.intersection[+].class[+]", kiln_string("A")},
        {"static_variable[+].name", kiln_string("calls")},
        {"static_variable[last].literal", kiln_int(0)},
        {"param[0].flags", kiln_string("by_ref|promoted")},
        {"param[0].type.spelling", kiln_string("number")},
        {"param[0].type.kinds", kiln_string("int|double")},
        {"param[0].default.function", add_initializer()},
        {"param[0].default_text", kiln_string("0 + 1")},
        {"param[0].attribute[+].name", kiln_string("Sensitive")},
        {"param[1].flags", kiln_string("variadic")},
    };

    kiln_add_param(function, "first");
    kiln_add_param(function, "rest");
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        kiln_function_set(function, settings[i].field, settings[i].value);
    kiln_function_set(function, "capture[+].local", kiln_local(kiln_add_local(function, "outer")));
    kiln_function_set(function, "capture[last].by_ref", kiln_bool(true));
    KilnBlock *block = kiln_add_block(function, NULL);
    append_bare(block, "Generator");
    append_return(block, kiln_null());
    kiln_set_default_entry(block, 0);
    read_back();

    expect_settings("function[1].", settings, COUNT_OF(settings));
    EXPECT_VALUE(kiln_read(reader, "function[1].param[1].name"), "\"rest\"");
    EXPECT_VALUE(kiln_read(reader, "function[1].capture[0].local"), "2");
    EXPECT_VALUE(kiln_read(reader, "function[1].capture[0].by_ref"), "true");
}

Test(metadata, of_a_body)
{
    KilnFunction *function = kiln_add_function(fixture.unit, "f");
    uint32_t param = kiln_add_param(function, "x");
    KilnBlock *entry = kiln_add_block(function, NULL), *fallback = kiln_add_block(function, NULL);

    kiln_add_local(function, NULL);
    kiln_add_iterator(function);
    kiln_set_position(function, 4, 2, 5, 7);
    append_return(entry, kiln_local(param));
    KILN_APPEND(fallback, "SetLocal", kiln_local(param), kiln_int(1));
    kiln_set_fallthrough(fallback, entry);
    kiln_set_default_entry(fallback, param);
    read_back();

    const Setting derived[] = {
        {"flags", kiln_string("hoisted")},
        {"required", kiln_int(0)},
        {"locals", kiln_int(2)},
        {"locals[0].name", kiln_string("x")},
        {"locals[1].name", kiln_nothing()},
        {"iterator_count", kiln_int(1)},
        {"max_stack_cells", kiln_int(5)},
        {"default_entries[0]", kiln_int(2)},
        {"code[2].opcode", kiln_string("SetLocal")},
        {"code[2].offset", kiln_int(3)},
        {"code[1].depth", kiln_int(1)},
        {"code[1].line", kiln_int(4)},
        {"code[1].column", kiln_int(2)},
        {"code[1].end_line", kiln_int(5)},
        {"code[1].end_column", kiln_int(7)},
    };
    expect_settings("function[1].", derived, COUNT_OF(derived));
}

Test(metadata, of_a_class_and_its_members)
{
    KilnClass *class = kiln_add_class(fixture.unit, "Cart");
    KilnFunction *method = kiln_add_method(class, "total");
    KilnFunction *hook = with_body(kiln_add_function(fixture.unit, "$count::get"));
    const Setting settings[] = {
        {"modifiers", kiln_string("abstract")},
        {"hoisting", kiln_string("if_linkable")},
        {"extends", kiln_string("Base")},
        {"implements[+]", kiln_string("Countable")},
        {"uses[+]", kiln_string("Logs")},
        {"trait_rule[+].method", kiln_string("log")},
        {"trait_rule[last].trait", kiln_string("Logs")},
        {"trait_rule[last].alias", kiln_string("note")},
        {"trait_rule[last].instead_of[+]", kiln_string("Prints")},
        {"requires[+].name", kiln_string("Stringable")},
        {"requires[last].implements", kiln_bool(true)},
        {"attribute[+].name", kiln_string("Entity")},
        {"constant[+].name", kiln_string("Item")},
        {"constant[last].modifiers", kiln_string("protected|abstract|type_constant")},
        {"constant[last].type.spelling", kiln_string("object")},
        {"constant[last].type.kinds", kiln_string("object")},
        {"constant[last].value.function", add_initializer()},
        {"property[+].name", kiln_string("count")},
        {"property[last].modifiers", kiln_string("private|private_set")},
        {"property[last].get", kiln_int(kiln_function_index(hook))},
        {"property[last].set", kiln_nothing()},
        {"property[last].default.value", kiln_string("none")},
        {"property[last].doc", kiln_string("How many.")},
        {"property[last].attribute[+].name", kiln_string("Column")},
        {"property[last].inferred.kinds", kiln_string("string|object")},
        {"property[last].inferred.class", kiln_string("Count")},
    };

    for (size_t i = 0; i < COUNT_OF(settings); i++)
        kiln_class_set(class, settings[i].field, settings[i].value);
    kiln_function_set(method, "modifiers", kiln_string("abstract"));
    KilnBlock *top = kiln_add_block(kiln_unit_main(fixture.unit), NULL);
    KILN_APPEND(top, "Push", kiln_bool(true));
    KILN_APPEND(top, "DefineClass", kiln_int(kiln_class_index(class)));
    append_bare(top, "Return");
    read_back();

    expect_settings("class[0].", settings, COUNT_OF(settings));
    EXPECT_VALUE(kiln_read(reader, "class[0].method[0]"), "1");
    EXPECT_VALUE(kiln_read(reader, "function[1].modifiers"), "\"public|abstract\"");
    EXPECT_VALUE(kiln_read(reader, "function[2].flags"), "\"\"");
    EXPECT_VALUE(kiln_read(reader, "class[0].defining_function"), "0");
    EXPECT_VALUE(kiln_read(reader, "class[0].defining_offset"), "2");
}

Test(metadata, of_an_enum)
{
    KilnClass *class = kiln_add_class(fixture.unit, "Suit");
    const Setting settings[] = {
        {"kind", kiln_string("enum")},
        {"enum_base", kiln_string("string")},
        {"constant[+].name", kiln_string("Hearts")},
        {"constant[last].modifiers", kiln_string("public|enum_case")},
        {"constant[last].value.value", kiln_string("H")},
    };

    for (size_t i = 0; i < COUNT_OF(settings); i++)
        kiln_class_set(class, settings[i].field, settings[i].value);
    read_back();
    expect_settings("class[0].", settings, COUNT_OF(settings));
    EXPECT_VALUE(kiln_read(reader, "class[0].defining_offset"), "nothing");
}

Test(metadata, of_a_unit)
{
    const KilnValue inner[] = {kiln_int(1), kiln_double(1), kiln_string("1")};
    const Setting settings[] = {
        {"content_hash", kiln_int(INT64_MIN)},          {"priority", kiln_int(-5)},
        {"alias[+].name", kiln_string("Id")},           {"alias[last].type.spelling", kiln_string("int")},
        {"alias[last].type.kinds", kiln_string("int")}, {"constant[+].name", kiln_string("TABLE")},
    };

    for (size_t i = 0; i < COUNT_OF(settings); i++)
        kiln_unit_set(fixture.unit, settings[i].field, settings[i].value);
    kiln_unit_set(fixture.unit, "constant[0].value.value",
                  kiln_map((KilnValue[]){kiln_string("7"), kiln_list(inner, 3), kiln_string("k"), kiln_null()}, 2));
    add_native(fixture.unit, "host");
    kiln_add_unit(fixture.program, "other.x");
    read_back();

    expect_settings("", settings, COUNT_OF(settings));
    EXPECT_VALUE(kiln_read(reader, "constant[0].value.value"), "[7 => [0 => 1, 1 => 1.0, 2 => \"1\"], \"k\" => null]");
    EXPECT_VALUE(kiln_read(reader, "flags"), "\"merge_only\"");
    EXPECT_VALUE(kiln_read(reader, "function[0].flags"), "\"pseudomain\"");
    EXPECT_VALUE(kiln_read(reader, "function[1].effects"), "\"undeclared\"");
    EXPECT_VALUE(kiln_read(reader, "function[1].code"), "0");
    cr_expect_eq(kiln_repo_unit_count(fixture.repo), 2);
    cr_expect_eq(kiln_repo_find_unit(fixture.repo, NULL, NULL), 1, "a lower priority comes later");
}

Test(metadata, what_is_not_there_reads_as_nothing)
{
    static const char *const paths[] = {"",
                                        "colour",
                                        "function[1].name",
                                        "function[+].name",
                                        "function[-1]",
                                        "function[0",
                                        "function[0]",
                                        "path[0]",
                                        "function[99999999999999999999].name"};

    read_back();
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        EXPECT_VALUE(kiln_read(reader, "%s", paths[i]), "nothing");
    cr_expect_eq(kiln_repo_find_unit(fixture.repo, "missing.x", &fixture.error), KILN_NO_INDEX);
    EXPECT_TEXT(fixture.error.message, "the repo has no unit missing.x");
    cr_expect_null(kiln_reader_new(fixture.repo, 1, NULL));
}
