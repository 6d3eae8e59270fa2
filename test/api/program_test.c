/* test/api/program_test.c: each form of argument makes the instruction that it should, and threads make one repo. */
#include <stdio.h>

#include "base/parallel.h"
#include "test/api/fixture.h"
#include "test/api/graph.h"

static Fixture fixture;

static void begin(void)
{
    fixture_begin(&fixture);
}

static void end(void)
{
    fixture_free(&fixture);
}

TestSuite(program, .init = begin, .fini = end);

/* `block` ends the top-level code, and leaves its result on the stack. */
static KilnValue run_top_level(KilnBlock *block)
{
    KilnValue result;

    append_bare(block, "Return");
    fixture_link(&fixture, true);
    fixture_start(&fixture);
    cr_assert_eq(kiln_vm_run(fixture.vm, NULL, &result, &fixture.error), KILN_OK, "%s", fixture.error.message);
    return result;
}

Test(program, member_paths)
{
    KilnClass *class = kiln_add_class(fixture.unit, "Store");
    KilnFunction *top_level = kiln_unit_main(fixture.unit);
    KilnBlock *block = kiln_add_block(top_level, NULL);
    KilnValue table = kiln_local(kiln_add_local(top_level, "table")), key = kiln_string("k");

    kiln_class_set(class, "property[+].name", kiln_string("total"));
    kiln_class_set(class, "property[last].modifiers", kiln_string("static"));
    kiln_class_set(class, "property[last].default.value", kiln_int(40));
    KILN_APPEND(block, "SetOp", kiln_word(KILN_STATIC_PROPERTY), kiln_string("Store"), kiln_string("total"),
                kiln_string("add"), kiln_int(1));
    KILN_APPEND(block, "Set", table, kiln_word(KILN_ELEMENT), key, kiln_word(KILN_NEW_ELEMENT), kiln_stack());
    KILN_APPEND(block, "IncDec", kiln_word(KILN_GLOBAL), kiln_string("table"), kiln_word(KILN_ELEMENT), key,
                kiln_word(KILN_ELEMENT), kiln_int(0), kiln_string("pre_increment"));
    KILN_APPEND(block, "Get", kiln_word(KILN_VARIABLE), kiln_string("table"));
    KILN_APPEND(block, "NewList", kiln_stack(), kiln_stack(), kiln_stack());
    EXPECT_VALUE(run_top_level(block), "[0 => 41, 1 => 42, 2 => [\"k\" => [0 => 42]]]");
}

Test(program, keys_flags_and_closures)
{
    KilnFunction *closure = kiln_add_function(fixture.unit, "{closure}");
    KilnBlock *body = kiln_add_block(closure, NULL), *block = kiln_add_block(kiln_unit_main(fixture.unit), NULL);
    KilnValue names[] = {kiln_string("given"), kiln_string("captured")};
    KilnValue given = kiln_local(kiln_add_param(closure, "given")), captured = kiln_local(kiln_add_local(closure, "c"));

    kiln_function_set(closure, "flags", kiln_string("closure"));
    kiln_function_set(closure, "capture[+].local", captured);
    KILN_APPEND(body, "NewRecord", kiln_list(names, 2), given, captured);
    append_bare(body, "Return");
    KILN_APPEND(block, "IsKind", kiln_string("int|double"), kiln_double(0.5));
    KILN_APPEND(block, "Closure", kiln_int(kiln_function_index(closure)), kiln_stack());
    KILN_APPEND(block, "PushCallable", kiln_stack());
    KILN_APPEND(block, "Pass", kiln_int(0), names[0], kiln_int(1));
    KILN_APPEND(block, "Call", kiln_int(1), kiln_string("unused"), kiln_list(names, 1));
    EXPECT_VALUE(run_top_level(block), "[\"given\" => 1, \"captured\" => true]");
}

Test(program, a_function_that_code_defines_is_not_hoisted)
{
    KilnFunction *late = add_native(fixture.unit, "late");
    KilnBlock *block = kiln_add_block(kiln_unit_main(fixture.unit), NULL);

    for (int i = 0; i < 2; i++) {
        KILN_APPEND(block, "PushFunction", kiln_string("function_exists"));
        KILN_APPEND(block, "Pass", kiln_int(0), kiln_nothing(), kiln_string("late"));
        KILN_APPEND(block, "Call", kiln_int(1));
        if (i == 0)
            KILN_APPEND(block, "DefineFunction", kiln_int(kiln_function_index(late)));
    }
    KILN_APPEND(block, "NewList", kiln_stack(), kiln_stack());
    EXPECT_VALUE(run_top_level(block), "[0 => false, 1 => true]");
}

Test(program, a_literal_default_needs_no_entry)
{
    KilnFunction *function = kiln_add_function(fixture.unit, "f");
    KilnBlock *block = kiln_add_block(kiln_unit_main(fixture.unit), NULL);

    append_return(kiln_add_block(function, NULL), kiln_local(kiln_add_param(function, "x")));
    kiln_function_set(function, "param[0].default.value", kiln_int(5));
    KILN_APPEND(block, "PushFunction", kiln_string("f"));
    KILN_APPEND(block, "Call", kiln_int(0));
    EXPECT_VALUE(run_top_level(block), "5");
}

enum {
    UNIT_COUNT = 32
};

typedef struct Workshop {
    KilnProgram *program;
    KilnUnit *units[UNIT_COUNT];
    KilnIndex *index;
} Workshop;

static void build_unit(void *context, size_t number)
{
    Workshop *workshop = context;
    Arena arena = {0};
    Graph *graph = graph_generate(&arena, &(Random){number}, NULL);

    snprintf(graph->name, sizeof graph->name, "unit%zu", number);
    workshop->units[number] = kiln_add_unit(workshop->program, graph->name);
    graph_build(graph, workshop->units[number]);
    arena_free(&arena);
}

static void emit_one_unit(void *context, size_t number)
{
    Workshop *workshop = context;

    cr_expect(kiln_emit_unit(workshop->index, workshop->units[number], NULL));
}

static Slice build_on_threads(Workshop *workshop, unsigned threads)
{
    Slice repo = {0};

    workshop->program = kiln_program_new();
    parallel_for(UNIT_COUNT, threads, build_unit, workshop);
    workshop->index = kiln_index_new(workshop->program, &(KilnOptions){.jobs = threads}, NULL);
    kiln_analyze(workshop->index);
    parallel_for(UNIT_COUNT, threads, emit_one_unit, workshop);
    repo.data = kiln_repo_bytes(workshop->index, &repo.length, NULL);
    cr_assert(repo.data);
    return repo;
}

Test(program, threads_make_the_same_bytes)
{
    Workshop alone, together;

    cr_expect(slice_equal(build_on_threads(&alone, 1), build_on_threads(&together, 8)));
    kiln_program_free(alone.program);
    kiln_program_free(together.program);
}
