/* The emitter runs the verifier, so these rules are reached through it. damage_test.c reaches them through bytes. */
#include "bytecode/verify.h"
#include "test/emit/sample.h"

static Sample sample_with_flags(uint32_t flags, const char *code)
{
    Sample sample = sample_new();

    sample.main->info.flags |= flags;
    sample_write(sample.main, code);
    return sample;
}

static void expect_flagged_refusal(uint32_t flags, const char *code, const char *words)
{
    Sample sample = sample_with_flags(flags, code);
    sample_expect_refusal(&sample, words);
}

static void expect_flagged_accepted(uint32_t flags, const char *code)
{
    Sample sample = sample_with_flags(flags, code);

    sample_load(&sample);
    sample_free(&sample);
}

Test(verify, names_the_function_block_instruction_and_line)
{
    Sample sample = sample_with_flags(0, "Echo 1; a: Nop; Pop; Throw 1");

    cr_assert_null(emit_unit(sample.unit, &sample.error));
    cr_expect_str_eq(sample.error.message,
                     "function {main}: block 1, instruction 1 (Pop): it pops 1 cells, but the stack has 0");
    cr_expect_eq(sample.error.range.line, 3);
    sample_free(&sample);
}

Test(verify, depths)
{
    expect_refusal("JumpIf $0 a; Push 1; a: Throw 1", "at depth 0 and at depth 1");
    expect_refusal("a: Push 1; goto a", "at depth 0 and at depth 1");
    expect_refusal("Push 1; Push 2; Return", "returns with 2 cells");
    expect_refusal("Echo 1", "runs off the end");
    expect_refusal("JumpIf $0 a; Throw 1", "runs off the end");
}

Test(verify, operands)
{
    expect_refusal("Throw $4", "no local 4");
    expect_refusal("IterFree 0 2; Throw 1", "no iterator 2");
    expect_refusal("Throw self", "are not values");
    expect_refusal("ResolveClass 1; Throw 1", "must be a string");
    expect_refusal("PushFunction -; Throw 1", "an immediate is missing");
    expect_refusal("Cast 6 1; Return", "no cast 6");
    expect_refusal("BindStatic 0 $0; Throw 1", "no static variable 0");
    expect_refusal("DefineClass 0; Throw 1", "no class 0");
    expect_refusal("DefineFunction 0; Throw 1", "has no name");
    expect_refusal("CheckParameter $0; Throw 1", "no parameter 0");
    expect_refusal("SwitchInt $0 a 1 a 1 a; a: Throw 1", "repeats a key");
    expect_refusal("SwitchString $0 a one a 2 a; a: Throw 1", "wrong kind of key");
}

Test(verify, flavours_of_cells)
{
    expect_refusal("Box $0; Echo _; Throw 1", "may be a reference");
    expect_refusal("Box $0; Dup; Echo _; Throw 1", "may be a reference");
    expect_refusal("PushFunction f; Call 0 1; Throw _", "may be a reference");
    expect_refusal("Box $0; Push 1; Bind _ _; Box $0; Push 1; AddElement _ _; Return", "may be a reference");
    expect_refusal("ResolveClass Point; Throw _", "may be a class");
    expect_refusal("PushFunction f; ResolveClass Point; Call 1; Return", "may be a class");
    expect_accepted("Push 1; ResolveClass Point; InstanceOf _ _; Push 2; Box $0; AddElement _ _; Return");
}

Test(verify, a_value_joined_with_a_reference_may_be_one)
{
    expect_refusal("JumpIf $0 b; Push 1; goto z; b: Box $0; z: Throw _", "may be a reference");
    expect_refusal("Push 1; a: Dup; Echo _; Pop; Box $0; goto a", "may be a reference");
    expect_accepted("JumpIf $0 b; Push 1; goto z; b: Box $0; z: Bind $1 _; Return");
}

Test(verify, only_functions_that_return_references_do)
{
    expect_refusal("Box $0; CheckReturn; Return", "may be a reference");
    expect_flagged_refusal(FUNC_GENERATOR, "Generator; Box $0; Yield _; Return", "may be a reference");
    expect_flagged_accepted(FUNC_RETURNS_REF, "Box $0; CheckReturn; Return");
}

Test(verify, calls)
{
    expect_refusal("Call 0; Return", "no call is pending");
    expect_refusal("Pass 0 - 1; Throw 1", "no call is pending");
    expect_refusal("PushFunction f; Pass 1 - 1; Throw 1", "argument 1 in the place of argument 0");
    expect_refusal("PushFunction f; Pass 0 - 1; Call 0; Throw 1", "leaves 1 of its cells");
    expect_refusal("PushFunction f; Call 0 2; Return", "too few");
    expect_refusal("Push 1; PushFunction f; Pop; Throw 1", "beneath a pending call");
    expect_refusal("PushFunction f; Push 1; Return", "while a call is pending");
    expect_refusal("JumpIf $0 a; PushFunction f; a: Throw 1", "different pending calls");
    expect_refusal("PushFunction f; JumpIf $0 a; Call 0; Return; a: Call 0; Return", "ends the same call");
}

Test(verify, iterators)
{
    expect_refusal("a: IterNext 0 $0 - a; Throw 1", "iterator 0 may be dead");
    expect_refusal("IterInit 0 $0; a: IterNext 0 $0 - a; goto a", "iterator 0 may be dead");
    expect_refusal("a: IterInit 1 $0; goto a", "iterator 1 may be live already");
    expect_refusal("JumpIf $0 a; IterInit 1 $0; a: Push 1; Return", "iterator 1 may be live");
    expect_refusal("IterInit 0 $0; try; IterFree 0; end; Throw 1; catch 0 - h; h: Return", "iterator 0 may be live");
    expect_accepted("JumpIf $0 a; IterInit 1 $0; IterInit 0 $0; a: IterFree 1 0; Push 1; Return");
    expect_accepted("try; IterInit 0 $0; Throw 1; end; catch 0 - h; h: Return");
}

Test(verify, regions)
{
    expect_refusal("Push 1; try; Throw _; end; fault 0; Unwind", "was there when its region was entered");
    expect_refusal("PushFunction f; try; Call 0; end; Return; fault 0; Unwind", "pending when its region was entered");
    expect_refusal("JumpIf $0 a; Push 1; try; Throw 1; a: Throw 2; end; fault 0; Unwind", "enters its region at depth");
    expect_refusal("try; Throw 1; h: Throw _; end; catch 0 - h", "inside the region that it handles");
    expect_accepted("Push 1; try; Return; end; fault 0; Unwind");
}

Test(verify, funclets)
{
    expect_refusal("try; Throw 1; end; z: Return; fault 0; goto z", "into or out of a funclet");
    expect_refusal("try; Push 1; goto f; end; fault 0; f: Unwind", "into or out of a funclet");
    expect_refusal("try; Throw 1; end; fault 0; Return", "a funclet cannot return");
    expect_refusal("Push 1; Unwind", "only a funclet can unwind");
    expect_refusal("try; Throw 1; end; fault 0; Push 1; Unwind", "another stack");
    expect_refusal("try; Throw 1; end; fault 0; Pop; PushFunction f; Call 0; Unwind", "its funclet's exception");
}

Test(verify, generators)
{
    expect_refusal("Yield 1; Return", "not a generator");
    expect_flagged_refusal(FUNC_GENERATOR, "Yield 1; Return", "has not run yet");
    expect_flagged_refusal(FUNC_GENERATOR, "Generator; Generator; Throw 1", "must run once");
    expect_flagged_accepted(FUNC_GENERATOR, "default d; m: Generator; Yield 1; Return; d: SetLocal $0 1; goto m");
}

Test(verify, closures_get_one_operand_for_each_capture)
{
    Sample sample = sample_with_flags(0, "Closure 1 $0 $1; Return");
    Func *closure = unit_add_function(sample.unit, sample_string(&sample, "{closure}"));

    closure->info.flags = FUNC_CLOSURE;
    VEC_PUSH(&sample.unit->arena, closure->info.captures, (Capture){0});
    sample_expect_refusal(&sample, "has 1 captures, but gets 2");
    expect_refusal("Closure 0; Return", "is not a closure");
}

Test(verify, a_class_is_defined_once)
{
    Sample sample = sample_with_flags(0, "DefineClass 0; DefineClass 0; Throw 1");

    unit_add_class(sample.unit, sample_string(&sample, "Point"));
    sample_expect_refusal(&sample, "instruction 1 (DefineClass): class 0 is defined twice");
}

/* Adds `change` to one number of a sound body's tables, as a faulty writer might. */
static void expect_mismatch(uint32_t *(*pick)(Body *body), uint32_t change, const char *words)
{
    Sample sample = sample_of("try; try; PushFunction f; Call 0; end; end; Return; fault 0; Unwind; fault 1; Unwind");
    Verifier verifier = {.info = &sample.main->info, .body = sample.body, .scratch = &sample.arena};

    verifier.error = &sample.error;
    *pick(sample.body) += change;
    cr_assert_not(verify_stored_body(&verifier));
    cr_expect(strstr(sample.error.message, words), "%s", sample.error.message);
    sample_free(&sample);
}

static uint32_t *frame_size(Body *body)
{
    return &body->max_stack_cells;
}

static uint32_t *fpi_depth(Body *body)
{
    return &body->fpi.items[0].depth;
}

static uint32_t *eh_calls(Body *body)
{
    return &body->eh.items[1].calls;
}

static uint32_t *inner_eh_end(Body *body)
{
    return &body->eh.items[1].end;
}

static uint32_t *split_eh_funclet(Body *body)
{
    return &body->eh.items[2].funclet;
}

static uint32_t *last_eh_start(Body *body)
{
    return &body->eh.items[2].start;
}

Test(verify, stored_tables_must_be_the_derived_ones)
{
    expect_mismatch(frame_size, 1, "max_stack_cells");
    expect_mismatch(fpi_depth, 1, "FPI table");
    expect_mismatch(eh_calls, 1, "pending calls of EH entry 1");
    expect_mismatch(inner_eh_end, 2, "does not nest");
    expect_mismatch(inner_eh_end, -2U, "is empty");
    expect_mismatch(split_eh_funclet, 1, "differs from the first entry");
    expect_mismatch(last_eh_start, 9, "out of order");
}
