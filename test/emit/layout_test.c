#include "test/emit/sample.h"

Test(layout, follows_reverse_postorder_and_not_the_order_of_writing)
{
    expect_layout("goto a; c: Push 3; Return; b: Echo 2; goto c; a: Echo 1; goto b", "Echo 1; Echo 2; Push 3; Return");
}

Test(layout, drops_no_ops_and_unreachable_blocks)
{
    expect_layout("Nop; Push 1; Nop; Return; Echo 2; Pop", "Push 1; Return");
}

Test(layout, jumps_only_where_the_target_is_not_next)
{
    expect_layout("JumpUnless $0 e; Echo 1; goto z; e: Echo 2; z: Push 1; Return",
                  "JumpUnless %0, @3; Echo 1; Jump @4; Echo 2; Push 1; Return");
    expect_layout("Jump a; a: Push 1; Return", "Push 1; Return");
}

Test(layout, inverts_a_branch_to_fall_through)
{
    expect_layout("JumpIf $0 a; goto z; a: Echo 1; z: Push 1; Return", "JumpUnless %0, @2; Echo 1; Push 1; Return");
}

Test(layout, keeps_whether_a_loop_polls)
{
    expect_layout("a: goto a", "Jump @0");
    expect_layout("a: Echo 1; JumpNoPoll a", "Echo 1; JumpNoPoll @0");
}

Test(layout, resolves_switch_tables)
{
    expect_layout("SwitchInt $0 c -7 a 9 b; Throw 0; a: Throw 1; b: Throw 2; c: Throw 3",
                  "SwitchInt %0, (-7: @3, 9: @2, default: @4); Throw 0; Throw 2; Throw 1; Throw 3");
}

Test(layout, puts_cold_blocks_then_default_entries_then_funclets_last)
{
    expect_layout(
        "default d; m: try; JumpIf $0 z; c: cold; Echo 1; z: Echo 2; end; Push 0; Return;"
        "d: SetLocal $0 3; goto m; fault 0; Echo 4; Unwind",
        "JumpUnless %0, @4; Echo 2; Push 0; Return; Echo 1; Jump @1; SetLocal %0, 3; Jump @0; Echo 4; Unwind");
}

Test(layout, sinks_what_only_cold_blocks_reach)
{
    expect_layout("JumpIf $0 z; c: cold; PushFunction f; w: Call 0; Return; z: Throw 1",
                  "JumpUnless %0, @2; Throw 1; PushFunction \"f\"; Call 0; Return");
}

Test(layout, keeps_a_funclet_contiguous_around_a_nested_one)
{
    expect_layout("try; Throw 1; end; fault 0; try; Echo 2; end; Echo 3; Unwind; fault 1; Echo 4; Unwind",
                  "Throw 1; Echo 2; Echo 3; Unwind; Echo 4; Unwind");
}

Test(layout, chains_default_entries)
{
    Sample sample = sample_of("default a; default b; default c; m: Push $2; Return;"
                              "c: SetLocal $2 3; goto m; b: SetLocal $1 2; goto c; a: SetLocal $0 1; goto b");

    cr_expect_str_eq(sample_code(&sample), "Push %2; Return; SetLocal %0, 1; SetLocal %1, 2; SetLocal %2, 3; Jump @0");
    cr_expect_arr_eq(sample.body->default_entries.items, ((uint32_t[]){2, 3, 4}), 3 * sizeof(uint32_t));
    sample_free(&sample);
}

/* Each Echo takes two bytes, so these loops lie on both sides of what a short branch can span. */
Test(layout, encodes_long_backward_jumps)
{
    for (uint32_t echoes = 16380; echoes <= 16386; echoes++) {
        Buffer code = {0};

        buffer_append(&code, SLICE("a:"));
        for (uint32_t i = 0; i < echoes; i++)
            buffer_append(&code, SLICE(" Echo $0;"));
        buffer_append(&code, SLICE("goto a"));

        Sample sample = sample_of(buffer_text(&code));
        cr_expect_eq(VEC_LAST(sample.body->code).op, OP_Jump);
        cr_expect_eq(VEC_LAST(sample.body->code).imm[0].index, 0);
        cr_expect_eq(sample.body->size, 2 * echoes + (2 * echoes + 3 <= INT16_MAX ? 3 : 5));
        sample_free(&sample);
        buffer_free(&code);
    }
}

Test(layout, needs_no_c_stack_for_a_deep_graph)
{
    enum {
        DEPTH = 100000
    };
    Sample sample = sample_new();
    Builder builder;

    builder_init(&builder, sample.main);
    for (uint32_t i = 0; i < DEPTH; i++) {
        builder_open_node(&builder);
        builder_append(&builder, OP_Echo)->imm[0].operand = operand_of_kind(OPERAND_THIS);
        Builder funclet = builder_begin_funclet(&builder, builder.node);
        builder_append(&funclet, OP_Unwind);
    }
    builder_append(&builder, OP_MissingReturn);
    sample_load(&sample);
    cr_expect_eq(sample.body->first_funclet, DEPTH + 1);
    cr_expect_eq(sample.body->states[DEPTH].eh, DEPTH - 1);
    sample_free(&sample);
}
