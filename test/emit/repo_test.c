#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "bytecode/mapping.h"
#include "bytecode/trailer.h"
#include "test/emit/rich_sample.h"
#include "test/value/fixture.h"

#define ATTRIBUTES "attributes=[{name=\"Tag\" line=3 arguments=[{name=\"key\" value={function=1} text=\"X\"}]}]"
#define CONSTRAINT "{spelling=\"?A\" kinds=2 flags=4 classes=[{classes=[\"A\"]}]}"
#define RECORD_TYPE "null|array|object<=\"Shape\":record<\"list\": array:list<object=\"Point\">, 7: static_string>"

static void expect_record(Sample *sample, SchemaId schema, const void *record, const char *expected)
{
    const char *actual = sample_record(sample, schema, record);
    cr_expect_str_eq(actual, expected, "got %s\nnot %s", actual, expected);
}

Test(repo, reads_back_every_field)
{
    Sample sample = rich_sample_new();

    sample_load(&sample);
    expect_record(&sample, SCHEMA_HEAD, sample.stored,
                  "{info={path=\"/sample.php\" content_hash=0xffffffffffffffff priority=-2 flags=1 halt_offset=0xb "
                  "messages=[{level=8192 line=12 text=\"Old\"}] aliases=[{name=\"Alias\" constraint=" CONSTRAINT
                  " " ATTRIBUTES "}]} hoisted_functions=[1] hoisted_classes=[0]}");
    expect_record(&sample, SCHEMA_CONSTANT, &sample.stored->info.constants.items[0],
                  "{name=\"LIMIT\" modifiers=32 line=4 constraint=" CONSTRAINT
                  " value={value=[\"list\" => [-0.0, \"a\\x00\\\"b\"], 7 => true]} "
                  "doc_comment=\"/** Doc. */\" " ATTRIBUTES "}");
    expect_record(&sample, SCHEMA_FUNCTION, unit_read_function(sample.stored, 1, &sample.error),
                  "{name=\"Helper\" flags=514 modifiers=16 effects=16 line=5 end_line=6 doc_comment=\"/** Helps. */\" "
                  "original_file=\"/origin.php\" native_name=\"help\" " ATTRIBUTES " params=[{name=\"p\" flags=1 "
                  "line=7 constraint=" CONSTRAINT " default_value={value=-9223372036854775808} "
                  "default_text=\"MIN\" " ATTRIBUTES "}] required_count=1 returns=" CONSTRAINT
                  " captures=[{local=2 by_ref=true implicit=true}] statics=[{name=\"s\" literal=1.5}]}");
    expect_record(&sample, SCHEMA_CLASS, unit_read_class(sample.stored, 0, &sample.error),
                  "{name=\"Point\" kind=3 flags=4 modifiers=32 hoisting=2 line=8 end_line=9 "
                  "doc_comment=\"/** A point. */\" " ATTRIBUTES " parent=\"Shape\" interfaces=[\"I\"] traits=[\"T\"] "
                  "trait_rules=[{trait=\"T\" method=\"m\" alias=\"n\" modifiers=2 excluded=[\"U\"]}] "
                  "requirements=[{name=\"R\" implements=true}] enum_base=64 constants=[{name=\"C\" modifiers=32 "
                  "line=4 constraint=" CONSTRAINT " value={value=false} doc_comment=\"/** Doc. */\" " ATTRIBUTES
                  "}] properties=[{name=\"x\" modifiers=4096 line=10 constraint=" CONSTRAINT
                  " default_value={value=null} default_text=\"NULL\" hooks[HOOK_GET]=1 hooks[HOOK_SET]=1 "
                  "doc_comment=\"/** X. */\" " ATTRIBUTES " inferred=" RECORD_TYPE
                  "}] methods=[1] defining_function=0 defining_offset=3}");
    expect_record(&sample, SCHEMA_LOCAL, &sample.body->locals.items[1], "{name=\"item\" type=" RECORD_TYPE "}");
    sample_free(&sample);
}

Test(repo, reads_the_declarations_of_a_system_unit_only_on_demand)
{
    Sample sample = rich_sample_new();

    sample.unit->info.flags = UNIT_SYSTEM;
    sample_load(&sample);
    cr_expect_eq(sample.stored->info.constants.count + sample.stored->hoisted_functions.count, 0);
    cr_expect_str_eq(unit_read_constant(sample.stored, 0, &sample.error)->name->data, "LIMIT");
    cr_expect_null(unit_read_constant(sample.stored, 1, &sample.error));
    sample_free(&sample);
}

Test(repo, reads_back_paths_and_source_ranges)
{
    Sample sample = sample_new();
    const SourceRange range = {70000, 300, 70002, 4};

    sample_write(sample.main, "Push 1; Set $0 $1; Return");
    Instruction *set = &sample.main->blocks.items[0]->code.items[1];
    Path *path = set->imm[0].path = path_new(&sample.unit->arena, BASE_STATIC, 3);
    path->class = operand_of_kind(OPERAND_PARENT);
    path->base = STACK_OPERAND;
    path->accesses[0] = (Access){ACCESS_ELEMENT, move_operand(3)};
    path->accesses[1].kind = ACCESS_APPEND;
    path->accesses[2] = (Access){ACCESS_PROPERTY, literal_operand(&sample.unit->arena, value_double(2))};
    set->range = range;
    sample_load(&sample);
    cr_expect_str_eq(sample_code(&sample), "Push 1; Set parent::_[move %3][]->2.0, %1; Return");
    cr_expect_arr_eq(&sample.body->code.items[1].range, &range, sizeof range);
    cr_expect_eq(sample.body->code.items[2].range.line, 3);
    sample_free(&sample);
}

Test(repo, stores_equal_literals_once_and_unequal_ones_apart)
{
    Fixture fixture;
    Context *cx = fixture_init(&fixture);
    Sample sample = sample_new();
    const Value elements[] = {value_double(0.0), value_double(-0.0), value_int(1), value_double(1.0),
                              value_text(cx, SLICE("1"))};
    const uint32_t count = COUNT_OF(elements);

    sample_write(sample.main, "NewList 0 0 0 0 0 0 0 0 0 0; Return");
    for (uint32_t i = 0; i < 2 * count; i++) {
        Array *array = array_new(cx, 1);
        array_append_take(cx, array, value_dup(elements[i % count]));
        sample.main->blocks.items[0]->code.items[0].imm[0].operands->items[i] =
            literal_operand(&sample.unit->arena, value_array(array));
    }
    sample_load(&sample);
    cr_expect_str_eq(sample_code(&sample),
                     "NewList ([0.0], [-0.0], [1], [1.0], [\"1\"], [0.0], [-0.0], [1], [1.0], [\"1\"]); Return");
    cr_expect_eq(sample.repo->sections[SECTION_ARRAYS].size, count * (sizeof(Array) + sizeof(Value)));
    sample_free(&sample);
    fixture_destroy(&fixture);
}

static EmittedUnit *emit_rich_unit(const char *path, int32_t priority)
{
    Sample sample = rich_sample_new();

    sample.unit->info.path = sample_string(&sample, path);
    sample.unit->info.priority = priority;
    EmittedUnit *emitted = emit_unit(sample.unit, &sample.error);
    cr_assert(emitted, "%s", sample.error.message);
    sample_free(&sample);
    return emitted;
}

/* To memory where `path` is NULL. The entry is /low.php. */
static void link_two_units(Buffer *out, const char *path)
{
    EmittedUnit *units[] = {emit_rich_unit("/low.php", -1), emit_rich_unit("/high.php", 1)};
    RepoContents contents = {.units = units, .unit_count = 2, .entry = units[0]};
    Diagnostic error = {0};

    cr_assert(path ? emit_repo_file(&contents, path, &error) : emit_repo(&contents, out, &error));
    emitted_unit_free(units[0]);
    emitted_unit_free(units[1]);
}

Test(repo, gives_the_same_bytes_twice)
{
    Buffer first = {0}, second = {0};

    link_two_units(&first, NULL);
    link_two_units(&second, NULL);
    cr_expect(slice_equal(buffer_slice(&first), buffer_slice(&second)));
    buffer_free(&first);
    buffer_free(&second);
}

static Symbol find_symbol(Repo *repo, SymbolKind kind, const char *name)
{
    Symbol symbol;

    cr_assert(repo_find_symbol(repo, kind, slice_of(name), &symbol, &(Diagnostic){0}));
    return symbol;
}

Test(repo, orders_units_by_priority_and_finds_the_first_declaration)
{
    Buffer bytes = {0};
    Diagnostic error = {0};
    uint32_t unit;

    link_two_units(&bytes, NULL);
    Repo *repo = repo_open_bytes(bytes.data, bytes.length, &error);
    cr_expect_eq(repo_entry_unit(repo), 1);
    cr_expect(repo_find_path(repo, SLICE("/high.php"), &unit, &error) && unit == 0);
    cr_expect(repo_find_path(repo, SLICE("/HIGH.php"), &unit, &error) && unit == NO_INDEX);
    cr_expect_eq(find_symbol(repo, SYMBOL_FUNCTION, "hELPER").index, 1);
    cr_expect_eq(find_symbol(repo, SYMBOL_FUNCTION, "{main}").unit, NO_INDEX);
    cr_expect_eq(find_symbol(repo, SYMBOL_CLASS, "point").unit, 0);
    cr_expect_eq(find_symbol(repo, SYMBOL_CONSTANT, "LIMIT").unit, 0);
    cr_expect_eq(find_symbol(repo, SYMBOL_CONSTANT, "limit").unit, NO_INDEX);
    repo_close(repo);
    buffer_free(&bytes);
}

/* Checks that both units have one array and one shape between them, and returns the array. */
static const Array *shared_array(Repo *repo, Arena *arena)
{
    Diagnostic error = {0};
    StoredUnit *first = repo_read_unit(repo, 0, arena, &error), *second = repo_read_unit(repo, 1, arena, &error);
    const Array *array = unit_read_constant(first, 0, &error)->value.value.array;

    cr_expect_eq(array, unit_read_constant(second, 0, &error)->value.value.array);
    cr_expect_eq(unit_read_class(first, 0, &error)->properties.items[0].inferred.shape,
                 unit_read_body(second, 0, arena, &error)->locals.items[1].type.shape);
    cr_expect_eq(array_find_slice(array, SLICE("list"))->array->values[1].string->length, 4);
    return array;
}

Test(repo, shares_literals_among_units_in_place_or_relocated)
{
    char directory[] = "/tmp/kiln-test-XXXXXX";
    Arena arena = {0};
    Diagnostic error = {0};

    cr_assert(mkdtemp(directory));
    const char *path = arena_format(&arena, "%s/app.kiln", directory);
    link_two_units(NULL, path);
    Repo *preferred = repo_open(path, &error);
    link_two_units(NULL, path);
    Repo *elsewhere = repo_open(path, &error);

    cr_expect_lt((uintptr_t)shared_array(preferred, &arena) - REPO_PREFERRED_ADDRESS, preferred->size);
    cr_expect_geq((uintptr_t)shared_array(elsewhere, &arena) - (uintptr_t)elsewhere->bytes, elsewhere->size);
    cr_expect(unlink(path) == 0 && rmdir(directory) == 0, "a temporary file was left");
    repo_close(preferred);
    repo_close(elsewhere);
    arena_free(&arena);
}

Test(repo, follows_other_bytes_in_a_file)
{
    char directory[] = "/tmp/kiln-test-XXXXXX";
    Arena arena = {0};
    Buffer bytes = {0}, whole = {0};
    Diagnostic error = {0};

    cr_assert(mkdtemp(directory));
    const char *path = arena_format(&arena, "%s/app", directory);
    link_two_units(NULL, path);
    cr_assert(file_read(path, &bytes));
    cr_assert(emit_prefixed_repo(path, SLICE("what comes first"), buffer_slice(&bytes), 0700, &error));
    cr_expect_eq(access(path, X_OK), 0);

    Repo *repo = repo_open(path, &error);
    cr_assert(repo, "%s", error.message);
    cr_expect(repo_prefix(repo).length && repo_check_prefix(repo, &error));
    cr_expect_lt((uintptr_t)shared_array(repo, &arena) - REPO_PREFERRED_ADDRESS, repo->size);
    repo_close(repo);

    cr_assert(file_read(path, &whole));
    whole.data[whole.length - sizeof(RepoTrailer) + 3] = 1;
    cr_assert(emit_replace_file(path, buffer_slice(&whole), &error));
    cr_expect_null(repo_open(path, &error));
    cr_expect(strstr(error.message, "damaged repo: trailer"), "%s", error.message);
    cr_expect(unlink(path) == 0 && rmdir(directory) == 0, "a temporary file was left");
    diagnostic_free(&error);
    buffer_free(&whole);
    buffer_free(&bytes);
    arena_free(&arena);
}

Test(repo, refuses_two_units_of_one_path)
{
    EmittedUnit *unit = emit_rich_unit("/twice.php", 0);
    Buffer bytes = {0};
    Diagnostic error = {0};

    cr_expect_not(emit_repo(&(RepoContents){.units = (EmittedUnit *[]){unit, unit}, .unit_count = 2}, &bytes, &error));
    cr_expect_str_eq(error.message, "two units have the path /twice.php");
    diagnostic_free(&error);
    buffer_free(&bytes);
    emitted_unit_free(unit);
}

Test(repo, refuses_a_declaration_that_would_not_load)
{
    Sample sample = rich_sample_new();

    sample.unit->classes.items[0]->methods.items[0] = 9;
    sample_expect_refusal(&sample, "class Point: the field \"methods\" cannot hold 9");
}
