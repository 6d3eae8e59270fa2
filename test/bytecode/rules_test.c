/* The verifier's rules that verify_test.c does not reach: first those that text can break, then those that only a
 * faulty front end can, and last those that only a faulty writer of repos can. */
#include "bytecode/verify.h"
#include "test/asm/text.h"
#include "test/emit/sample.h"

Test(rules, signatures)
{
    expect_text_refused("function \"f\" native required 1", "1:1", "1 of 0 parameters cannot be required");
    expect_text_refused("function \"f\" native { param \"a\" variadic; param \"b\" }", "1:1",
                        "variadic but not the last");
    expect_text_refused("main { param \"a\"; capture $a; Throw 1 }", "1:1", "local 0 cannot be captured");
}

Test(rules, sub_operations)
{
    expect_text_refused("main { IsKind 0x100000, 1 }", "1:8", "no set of kinds");
    expect_text_refused("main { SetOp 1, 12, 1 }", "1:8", "no compound assignment 12");
    expect_text_refused("main { IncDec 1, 4 }", "1:8", "no kind of increment 4");
    expect_text_refused("main { Include 5, 1 }", "1:8", "no kind of include 5");
    expect_text_refused("main { PushParentHook \"p\", 2 }", "1:8", "no kind of hook 2");
    expect_text_refused("main { Call 0, 0x100000 }", "1:8", "no set of call flags");
}

Test(rules, immediates_that_must_agree)
{
    expect_text_refused("main { Get this[] }", "1:8", "only read cannot append");
    expect_text_refused("main { NewRecord (\"a\", \"b\"), (1) }", "1:8", "2 keys have 1 values");
    expect_text_refused("main { Call 1, -, (7) }", "1:8", "name of an argument must be a string");
    expect_text_refused("main { AssertStack 0, int; Throw 1 }", "1:8", "the stack has no such cell");
}

Test(rules, flow)
{
    expect_text_refused("main { JumpIf 1, @a; Generator; @a: Throw 1 }", "1:37", "both before and after Generator");
    expect_text_refused("main { iterators 0x8000001; Throw 1 }", "1:1", "more than the limit");
    expect_text_refused("main { try #r { Echo 1 }; fault @f { Throw 1 }; funclet @f { within #r { Unwind } } }", "1:74",
                        "enters its region from two sections");
    expect_text_refused("main { fault @f { Throw 1 }; @f: Unwind }", "1:1", "does not begin a funclet");
    expect_text_refused("main { try catch @c { Throw 1 }; funclet @c { Unwind } }", "1:47", "that no fault runs");
    expect_text_refused("main { iterators 1; fault @f iterator 1 { Throw 1 }; funclet @f { Unwind } }", "1:1",
                        "cannot free its iterator");
    expect_text_refused("main { param \"a\"; Throw 1; funclet @f { default $a: Unwind } }", "1:1",
                        "not a block of the primary body");
}

/* Changes a sound graph by running the statements, in which `func`, `block`, `node` and `first` are parts of it. */
#define EXPECT_GRAPH_REFUSED(words, ...)                                                                               \
    do {                                                                                                               \
        Sample sample = sample_new();                                                                                  \
        sample_write(sample.main, "Get $0; Pop; try; Throw 1; end; catch 0 - h; h: Throw _");                          \
        Func *func = sample.main;                                                                                      \
        Block *block = func->blocks.items[0];                                                                          \
        UNUSED ExceptionNode *node = func->nodes.items;                                                                \
        UNUSED Instruction *first = block->code.items;                                                                 \
        __VA_ARGS__;                                                                                                   \
        sample_expect_refusal(&sample, words);                                                                         \
    } while (0)

Test(rules, instructions_of_a_graph)
{
    EXPECT_GRAPH_REFUSED("no opcode", first->op = OPCODE_COUNT);
    EXPECT_GRAPH_REFUSED("no kind of base", first->imm[0].path->base_kind = BASE_STATIC + 1);
    EXPECT_GRAPH_REFUSED("no kind of access", first->imm[0].path = path_new(&sample.arena, BASE_VALUE, 1),
                         first->imm[0].path->base = STACK_OPERAND, first->imm[0].path->accesses[0].kind = 3);
    EXPECT_GRAPH_REFUSED("cannot be a literal",
                         first->imm[0].path->base = literal_operand(&sample.arena, VALUE_UNINIT));
    EXPECT_GRAPH_REFUSED("no target 9", *first = (Instruction){.op = OP_Jump, .imm = {{.index = 9}}});
    EXPECT_GRAPH_REFUSED("no function 9", *first = (Instruction){.op = OP_DefineFunction, .imm = {{.index = 9}}});
    EXPECT_GRAPH_REFUSED("must be the last in its block", first->op = OP_Return);
}

Test(rules, blocks_and_nodes_of_a_graph)
{
    EXPECT_GRAPH_REFUSED("exception node does not exist", block->fallthrough = 9);
    EXPECT_GRAPH_REFUSED("exception node does not exist", block->node = 9);
    EXPECT_GRAPH_REFUSED("fallthrough that control cannot take", first[1].op = OP_Return);
    EXPECT_GRAPH_REFUSED("is not an earlier node", node->parent = 0);
    EXPECT_GRAPH_REFUSED("the funclet of exception node 0 does not exist", node->funclet = 9);
    EXPECT_GRAPH_REFUSED("exception node 0 is both a try and a fault", node->funclet = 1);
    EXPECT_GRAPH_REFUSED("a handler of exception node 0 does not exist", node->catches.items[0].handler = 9);
    EXPECT_GRAPH_REFUSED("a place for its DV entry", VEC_PUSH(&sample.arena, func->default_entries, NO_INDEX));
}

/* Likewise for a decoded `body`, whose EH entries are `fault` and `try`. */
#define EXPECT_BODY_REFUSED(words, ...)                                                                                \
    do {                                                                                                               \
        Sample sample =                                                                                                \
            sample_of("default d; m: try; Echo 1; end; try; Echo 2; end; Throw 3; catch 1 - h; h: Throw _;"            \
                      "d: Echo 4; goto m; fault 0; Unwind");                                                           \
        Body *body = sample.body;                                                                                      \
        UNUSED EhEntry *fault = &body->eh.items[0], *try = &body->eh.items[1];                                         \
        __VA_ARGS__;                                                                                                   \
        expect_body_refused(&sample, words);                                                                           \
    } while (0)

static void expect_body_refused(Sample *sample, const char *words)
{
    Verifier verifier = {
        .info = &sample->main->info, .body = sample->body, .scratch = &sample->arena, .error = &sample->error};

    cr_assert_not(verify_stored_body(&verifier), "accepted: %s", words);
    cr_expect(strstr(sample->error.message, words), "%s", sample->error.message);
    sample_free(sample);
}

Test(rules, stored_code)
{
    EXPECT_BODY_REFUSED("the function has no code", body->code.count = 0);
    EXPECT_BODY_REFUSED("the flag for calls", body->has_calls = true);
    EXPECT_BODY_REFUSED("a DV entry lies outside the code", body->default_entries.items[0] = body->code.count);
    EXPECT_BODY_REFUSED("nothing reaches the instruction", body->default_entries.items[0] = NO_INDEX);
    EXPECT_BODY_REFUSED("runs off the end of the code", VEC_LAST(body->code).op = OP_Pop);
    EXPECT_BODY_REFUSED("into or out of a funclet", body->default_entries.items[0] = body->first_funclet);
}

Test(rules, stored_eh_entries)
{
    EXPECT_BODY_REFUSED("EH entry 1 is both a try and a fault", try->funclet = fault->funclet);
    EXPECT_BODY_REFUSED("EH entry 0 has no funclet at its offset", fault->funclet = 0);
    EXPECT_BODY_REFUSED("EH entry 1 cannot free its iterator", try->iterator = 0);
    EXPECT_BODY_REFUSED("EH entry 1 has a handler outside the code", try->catches.items[0].handler = body->code.count);
}
