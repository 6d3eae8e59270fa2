#include "test/emit/sample.h"

/* `expected` is the FPI or the EH table, in which a field that is zero or absent does not show. */
static void expect_table(const char *code, SchemaId schema, const char *expected)
{
    Sample sample = sample_of(code);
    const Body *body = sample.body;
    Buffer table = {0};

    for (uint32_t i = 0; i < (schema == SCHEMA_FPI ? body->fpi.count : body->eh.count); i++)
        print_record(&table, schema, schema == SCHEMA_FPI ? (void *)&body->fpi.items[i] : &body->eh.items[i], NULL);
    cr_expect_str_eq(buffer_text(&table), expected, "%s\nfor %s", buffer_text(&table), sample_code(&sample));
    buffer_free(&table);
    sample_free(&sample);
}

Test(frame, counts_stack_locals_iterators_and_calls)
{
    Sample sample = sample_of("Push 1; PushFunction f; Pass 0 - 2; PushFunction g; Pass 0 - 3; Call 1; PassResult 1;"
                              "Call 2; Add _ _; Return");
    const uint32_t depths[] = {0, 1, 1, 2, 2, 3, 3, 3, 2, 1};

    for (uint32_t i = 0; i < COUNT_OF(depths); i++)
        cr_expect_eq(sample.body->states[i].depth, depths[i]);
    cr_expect_eq(sample.body->max_stack_cells, 3 + 4 + 2 * CELLS_PER_ITERATOR + 2 * CELLS_PER_ACTIVATION);
    cr_expect(sample.body->has_calls);
    cr_expect_eq(sample.body->states[4].fpi, 1);
    cr_expect_eq(sample.body->states[8].fpi, NO_INDEX);
    sample_free(&sample);
}

Test(frame, counts_the_exception_at_a_funclet)
{
    Sample sample = sample_of("try; Throw 1; end; fault 0; Unwind");

    cr_expect_eq(sample.body->max_stack_cells, 1 + 4 + 2 * CELLS_PER_ITERATOR);
    cr_expect_not(sample.body->has_calls);
    sample_free(&sample);
}

Test(fpi, nests_and_lies_above_a_new_object)
{
    expect_table("PushFunction f; PushNew Point; Call 0; Pop; Pass 0 - _; Call 1; Return", SCHEMA_FPI,
                 "{start=@1 end=@6 push=@0 call=@5}{start=@2 end=@3 push=@1 call=@2 depth=1 parent=0}");
}

Test(fpi, has_no_call_when_an_argument_always_throws)
{
    expect_table("PushFunction f; Throw $0; Pass 0 - _; Call 1; Return", SCHEMA_FPI, "{start=@1 end=@2 push=@0}");
}

Test(fpi, has_several_ranges_for_a_match_in_an_argument)
{
    expect_table("PushFunction f; JumpUnless $0 e; Pass 0 - 1; Call 1; Return; e: MatchError $0", SCHEMA_FPI,
                 "{start=@1 end=@4 push=@0 call=@3}{start=@5 end=@6 push=@0 call=@3}");
}

Test(eh, keeps_the_calls_that_were_pending_at_a_region_inside_nested_arguments)
{
    const char *code = "PushFunction f; Pass 0 - 1; PushFunction g; try; PushFunction h; Call 0; end;"
                       "PassResult 0; Call 1; PassResult 1; Call 2; Return; fault 0; Unwind";

    expect_table(code, SCHEMA_EH, "{start=@3 end=@5 depth=1 calls=2 funclet=@10}");
    expect_table(code, SCHEMA_FPI,
                 "{start=@1 end=@9 push=@0 call=@8}{start=@3 end=@7 push=@2 call=@6 depth=1 parent=0}"
                 "{start=@4 end=@5 push=@3 call=@4 depth=1 parent=1}"
                 "{start=@10 end=@11 push=@0 call=@8}{start=@10 end=@11 push=@2 call=@6 depth=1 parent=3}");
}

Test(eh, drops_the_calls_that_began_inside_a_try)
{
    expect_table("try; PushFunction f; PushFunction g; Throw $0; end; catch 0 - h; h: Return", SCHEMA_EH,
                 "{start=@0 end=@3 catches=[{handler=@3}]}");
}

Test(eh, shares_one_entry_among_neighbours_and_keeps_the_order_of_catches)
{
    expect_table("try; Echo 1; a: Echo 2; b: Throw 3; end; catch 0 Zebra z; catch 0 Ant y; y: Return; z: Throw _",
                 SCHEMA_EH,
                 "{start=@0 end=@3 catches=[{class_name=\"Zebra\" handler=@4} {class_name=\"Ant\" handler=@3}]}");
}

Test(eh, splits_a_try_that_the_layout_splits)
{
    expect_table("Echo 0; try; JumpUnless $0 c; goto z; c: Throw 1; end; catch 0 - h; z: Push 2; Return; h: Return",
                 SCHEMA_EH, "{start=@1 end=@2 catches=[{handler=@5}]}{start=@4 end=@5 catches=[{handler=@5}]}");
}

Test(eh, puts_the_parent_first_where_extents_are_equal)
{
    expect_table("try; try; Throw 1; end; end; catch 0 - a; catch 1 - b; a: Return; b: Throw _", SCHEMA_EH,
                 "{start=@0 end=@1 catches=[{handler=@2}]}{start=@0 end=@1 parent=0 region=1 catches=[{handler=@1}]}");
}

Test(eh, puts_the_longer_first_where_starts_are_equal)
{
    expect_table("try; try; Echo 1; end; Throw 2; end; fault 0; Unwind; fault 1; Unwind", SCHEMA_EH,
                 "{start=@0 end=@3 funclet=@3}{start=@0 end=@1 parent=0 region=1 funclet=@2}");
}

Test(eh, drops_an_empty_range_and_its_handler)
{
    expect_table("try; Nop; end; Push 1; Return; catch 0 - h; h: Throw _", SCHEMA_EH, "");
    expect_layout("a: Echo 1; try; goto a; end; catch 0 - h; h: Throw _", "Echo 1; Jump @0");
}

Test(eh, records_the_iterator_of_a_fault)
{
    Sample sample = sample_new();

    sample_write(sample.main, "IterInitRef 1 $0; try; a: IterNext 1 $1 - a; end; Throw 0; fault 0; IterFree 1; Unwind");
    sample.main->nodes.items[0].iterator = 1;
    sample.main->nodes.items[0].iterator_by_ref = true;
    sample_load(&sample);
    cr_expect_str_eq(sample_record(&sample, SCHEMA_EH, &sample.body->eh.items[0]),
                     "{start=@1 end=@2 funclet=@3 iterator=1 iterator_by_ref=true}");
    sample_free(&sample);
}
