/* test/analysis/passes_test.c: each pass by itself, from text to text, with the cases in which it must do nothing. */
#include "analysis/optimize.h"
#include "model/system.h"
#include "test/asm/text.h"

#define ONLY(pass) (1U << PASS_##pass)

/* The code of the text's first function after those passes. Callers are unknown, as with a host. */
static Buffer code_after(uint32_t passes, const char *text)
{
    OptimizeOptions options = {
        .level = OPTIMIZE_PROGRAM, .jobs = 1, .disabled_passes = ~passes, .has_host = true, .system = system_repo()};
    Program program = {0};
    Diagnostic error = {0};
    Buffer code = {0};
    Unit *unit = unit_of_text(text);

    program_add_unit(&program, unit);
    Index *index = index_new(&program, &options);
    index_analyze(index);
    optimize_unit(index, unit);
    cr_assert(dump_code(&code, unit, 1, &error), "%s\nfor %s", error.message, text);
    index_free(index);
    program_free(&program);
    return code;
}

/* `body` may use the parameters $any, $int and $float and the locals $a and $b, and call the functions below. */
static Buffer body_after(uint32_t passes, const char *body)
{
    Buffer text = {0};

    buffer_format(&text,
                  "function \"f\" { param \"any\"; param \"int\" type \"int\"; param \"float\" type \"float\"\n"
                  "    local $a, $b; %s }\n"
                  "function \"half\" { param \"n\" type \"int\"; ShiftRight $n, 1; Return }\n"
                  "function \"noisy\" { param \"n\" type \"int\"; Echo $n; Push null; Return }\n"
                  "function \"noisy_if\" { param \"n\" type \"int\"; JumpIf $n, @echo; Push 0; Return\n"
                  "    @echo: Echo $n; Push 1; Return }\n"
                  "function #later \"later\" { param \"n\" type \"int\"; BitNot $n; Return }\n"
                  "main { DefineFunction #later; Push 1; Return }\n"
                  "function \"changes\" { param \"n\" by_ref; Push null; Return }\n",
                  body);
    Buffer code = code_after(passes, buffer_text(&text));
    buffer_free(&text);
    return code;
}

static void expect_code_take(Buffer code, const char *expected)
{
    cr_expect(strcmp(buffer_text(&code), expected) == 0, "expected: %s\n     got: %s", expected, buffer_text(&code));
    buffer_free(&code);
}

static void expect_pass(uint32_t passes, const char *body, const char *expected)
{
    expect_code_take(body_after(passes, body), expected);
}

static void expect_no_change(uint32_t passes, const char *body)
{
    Buffer before = body_after(0, body);

    expect_pass(passes, body, buffer_text(&before));
    buffer_free(&before);
}

Test(passes, fold_computes_constants)
{
    expect_pass(ONLY(FOLD), "Add 2, 3; Multiply _, 4; Return", "Push 20; Return");
    expect_pass(ONLY(FOLD), "SetLocal $a, 7; Add $any, $a; Return", "SetLocal $a, 7; Add $any, 7; Return");
}

Test(passes, fold_keeps_what_raises_or_depends_on_a_setting)
{
    expect_no_change(ONLY(FOLD), "Modulo 1, 0; Return");
    expect_no_change(ONLY(FOLD), "Add \"7 up\", 1; Return");
    expect_no_change(ONLY(FOLD), "Concat 0.1, \"\"; Return");
    expect_no_change(ONLY(FOLD), "Push $a; Return");
}

Test(passes, fold_forgets_a_local_that_may_be_a_reference)
{
    expect_no_change(ONLY(FOLD), "SetLocal $a, 7; PushCallable $any; Pass 0, -, $a; Call 1; Pop; Push $a; Return");
}

Test(passes, fold_removes_a_branch_that_ranges_decide)
{
    expect_pass(ONLY(FOLD), "BitAnd $int, 7; Less _, 8; JumpIf _, @yes; Push 0; Return; @yes: Push 1; Return",
                "Push 1; Return");
    expect_no_change(ONLY(FOLD), "BitAnd $int, 7; Less _, 7; JumpIf _, @yes; Push 0; Return; @yes: Push 1; Return");
    expect_no_change(ONLY(FOLD), "Same $float, $float; JumpIf _, @yes; Push 0; Return; @yes: Push 1; Return");
}

Test(passes, checks_go_where_they_are_proved)
{
    expect_pass(ONLY(CHECKS), "Cast int, $int; Return", "Push $int; Return");
    expect_no_change(ONLY(CHECKS), "Cast int, $float; Return");
    expect_code_take(code_after(ONLY(CHECKS), "function \"f\" returns \"int\" { param \"n\" type \"int\"\n"
                                              "BitNot $n; CheckReturn; Return }"),
                     "BitNot $n; Return");
    expect_code_take(code_after(ONLY(CHECKS), "function \"f\" returns \"int\" { param \"n\" type \"int\"\n"
                                              "Add $n, 1; CheckReturn; Return }"),
                     "Add $n, 1; CheckReturn; Return");
}

Test(passes, a_return_check_that_was_left_out_is_added)
{
    expect_code_take(code_after(0, "function \"f\" returns \"int\" { Push \"text\"; Return }"),
                     "Push \"text\"; CheckReturn; Return");
}

Test(passes, reduce_turns_an_update_of_a_number_into_an_operator)
{
    expect_pass(ONLY(REDUCE), "SetOp $int, add, 2; Return", "Add $int, 2; SetLocal $int, _; Push $int; Return");
    expect_no_change(ONLY(REDUCE), "IncDec $any, pre_increment; Return");
}

Test(passes, reduce_masks_only_what_is_not_negative)
{
    expect_pass(ONLY(REDUCE), "BitAnd $int, 255; Modulo _, 8; Return", "BitAnd $int, 255; BitAnd _, 7; Return");
    expect_no_change(ONLY(REDUCE), "Modulo $int, 8; Return");
    expect_no_change(ONLY(REDUCE), "BitAnd $int, 255; Modulo _, 6; Return");
}

Test(passes, specialize_needs_proof_that_nothing_overflows)
{
    expect_pass(ONLY(SPECIALIZE), "ShiftRight $int, 1; Add _, 1; Return", "ShiftRight $int, 1; AddInt _, 1; Return");
    expect_pass(ONLY(SPECIALIZE), "Multiply $float, 2; Return", "MultiplyDouble $float, 2.0; Return");
    expect_no_change(ONLY(SPECIALIZE), "Add $int, 1; Return");
}

Test(passes, specialize_releases_what_may_be_counted)
{
    expect_pass(ONLY(SPECIALIZE), "SetLocal $a, $any; SetLocal $a, 1; Push $a; Return",
                "InitLocal $a, $any; SetLocal $a, 1; Push $a; Return");
}

Test(passes, dead_code_goes_unless_it_has_an_effect)
{
    expect_pass(ONLY(DEAD_CODE), "Add $int, 1; Multiply _, $float; Pop; Push 0; Return", "Push 0; Return");
    expect_no_change(ONLY(DEAD_CODE), "Add $any, 1; Pop; Push 0; Return");
    expect_no_change(ONLY(DEAD_CODE), "Divide 1, $int; Pop; Push 0; Return");
    expect_no_change(ONLY(DEAD_CODE), "PushFunction \"noisy\"; Push 1; Call 1; Pop; Push 0; Return");
}

Test(passes, bind_passes_values_to_a_known_callee)
{
    expect_pass(ONLY(BIND), "PushFunction \"noisy\"; Pass 0, -, $any; Call 1; Return",
                "PushFunction \"noisy\"; Push $any; Call 1; Return");
    expect_no_change(ONLY(BIND), "PushFunction \"changes\"; Pass 0, -, $any; Call 1; Return");
    expect_no_change(ONLY(BIND), "PushFunction \"unknown\"; Pass 0, -, $any; Call 1; Return");
}

Test(passes, bind_keeps_a_fallback_that_late_code_may_override)
{
    expect_no_change(ONLY(BIND), "PushFunction \"N\\\\strlen\", \"strlen\"; Pass 0, -, $any; Call 1; Return");
}

Test(passes, inline_takes_only_paths_without_impact)
{
    expect_pass(ONLY(INLINE), "PushFunction \"half\"; BitNot $int; Call 1; Return",
                "BitNot $int; SetLocal %5, _; ShiftRight %5, 1; Return");
    expect_pass(ONLY(INLINE), "PushFunction \"noisy_if\"; Push $int; Call 1; Return",
                "JumpIf $int, @1; Push 0; Jump @2; @1: PushFunction \"noisy_if\"; Push $int; Call 1; @2: Return");
    expect_no_change(ONLY(INLINE), "PushFunction \"noisy\"; Push $int; Call 1; Return");
}

Test(passes, inline_reads_a_variable_in_place_unless_it_changes)
{
    expect_pass(ONLY(INLINE), "PushFunction \"half\"; Push $int; Call 1; Return", "ShiftRight $int, 1; Return");
    expect_pass(ONLY(INLINE), "PushFunction \"half\"; Push $int; SetLocal $int, 0; Call 1; Return",
                "Push $int; SetLocal $int, 0; SetLocal %5, _; ShiftRight %5, 1; Return");
}

Test(passes, inline_tests_an_argument_that_may_not_fit)
{
    expect_pass(ONLY(INLINE), "PushFunction \"half\"; Push $any; Call 1; Return",
                "IsKind int, $any; JumpUnless _, @1; ShiftRight $any, 1; Jump @2; "
                "@1: PushFunction \"half\"; Push $any; Call 1; @2: Return");
    expect_no_change(ONLY(INLINE), "PushFunction \"half\"; Push $float; Call 1; Return");
}

Test(passes, guard_stays_only_where_the_call_goes)
{
    expect_pass(ONLY(GUARD) | ONLY(INLINE), "PushFunction \"later\"; Push $int; Call 1; Return",
                "GuardFunction \"later\", @2; BitNot $int; @1: Return; "
                "@2: PushFunction \"later\"; Push $int; Call 1; Jump @1");
    expect_no_change(ONLY(GUARD) | ONLY(INLINE), "PushFunction \"later\"; Push $float; Call 1; Return");
    expect_no_change(ONLY(GUARD) | ONLY(INLINE), "PushFunction \"later\", \"other\"; Push $int; Call 1; Return");
}

Test(passes, assert_states_what_locals_hold_and_which_arguments_fit)
{
    const uint32_t passes = ONLY(ASSERT) | ONLY(REDUCE) | ONLY(SPECIALIZE);

    expect_pass(passes, "SetLocal $a, $int; PushFunction \"noisy\"; Push $a; Call 1; Return",
                "local $any: any; local $int: int; local $float: double; local $a: int; local $b: never; "
                "InitLocal $a, $int; PushFunction \"noisy\"; Push $a; AssertArguments; Call 1; Return");
    expect_pass(passes, "PushFunction \"noisy\"; Push $a; Call 1; Return",
                "local $any: any; local $int: int; local $float: double; local $a: uninit; local $b: never; "
                "PushFunction \"noisy\"; Push $a; Call 1; Return");
}

Test(passes, returns_are_copied_into_each_arm)
{
    expect_pass(ONLY(TAILS), "JumpIf $any, @yes; Push 0; Jump @end; @yes: Push 1; @end: Return",
                "JumpIf $any, @1; Push 0; Return; @1: Push 1; Return");
    expect_no_change(ONLY(TAILS), "JumpIf $any, @yes; Push 0; Jump @end; @yes: Push 1; @end: Not _; Return");
}

Test(passes, thread_takes_a_constant_straight_to_its_outcome)
{
    expect_pass(ONLY(THREAD),
                "JumpIf $any, @short; Not $int; Jump @test; @short: Push true\n"
                "@test: JumpIf _, @yes; Push 0; Return; @yes: Push 1; Return",
                "JumpIf $any, @1; Not $int; JumpIf _, @1; Push 0; Return; @1: Push 1; Return");
    expect_no_change(ONLY(THREAD), "JumpIf $any, @short; Not $int; Jump @test; @short: Push $float\n"
                                   "@test: JumpIf _, @yes; Push 0; Return; @yes: Push 1; Return");
}

Test(passes, regions_go_where_nothing_throws)
{
    expect_pass(ONLY(REGIONS), "try catch @caught { Add $int, 1; SetLocal $a, _ }; Push $a; Return; @caught: Return",
                "Add $int, 1; SetLocal $a, _; Push $a; Return");
    expect_no_change(ONLY(REGIONS),
                     "try catch @caught { Add $any, 1; SetLocal $a, _ }; Push $a; Return; @caught: Return");
}

Test(passes, last_use_removes_a_dead_store_unless_a_destructor_could_tell)
{
    const uint32_t passes = ONLY(LAST_USE) | ONLY(SPECIALIZE);

    expect_pass(passes, "SetLocal $a, 1; SetLocal $a, $int; Push $a; Return", "InitLocal $a, $int; Push $a; Return");
    expect_pass(passes, "SetLocal $a, $any; Push 0; Return", "InitLocal $a, $any; Push 0; Return");
}

Test(passes, last_use_moves_what_is_not_read_again)
{
    expect_pass(ONLY(LAST_USE), "NewList ($int); SetLocal $a, _; Push $a; Return",
                "NewList ($int); SetLocal $a, _; Push move $a; Return");
    expect_no_change(ONLY(LAST_USE), "NewList ($int); SetLocal $a, _; SetLocal $any, $a; Get $a[0]; Return");
}

Test(passes, locals_that_are_never_live_together_share_a_slot)
{
    expect_pass(ONLY(LOCALS), "SetLocal $a, $int; Echo $a; SetLocal $b, $int; Push $b; Return",
                "SetLocal %3, $int; Echo %3; SetLocal %3, $int; Push %3; Return");
    expect_no_change(ONLY(LOCALS), "SetLocal $a, $int; SetLocal $b, 1; Echo $a; Push $b; Return");
    expect_no_change(ONLY(LOCALS),
                     "SetLocal $a, 1; @loop: Echo $a; SetLocal $b, 2; JumpIf $any, @loop; Push $b; Return");
}

Test(passes, locals_keep_their_slots_for_warnings_and_destructors)
{
    expect_no_change(ONLY(LOCALS), "SetLocal $a, 1; Echo $a; JumpIf $any, @end; SetLocal $b, 2; @end: Push $b; Return");
    expect_no_change(ONLY(LOCALS), "SetLocal $a, $any; Echo $a; SetLocal $b, $any; Push $b; Return");
}

Test(passes, locals_that_nothing_names_go)
{
    expect_pass(ONLY(LOCALS), "local %x; SetLocal %x, 1; Push %x; Return", "SetLocal %3, 1; Push %3; Return");
    expect_no_change(ONLY(LOCALS), "local %x; SetLocal %x, \"a\"; Get variable %x; Return");
}
