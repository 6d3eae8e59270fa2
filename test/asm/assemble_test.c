#include <stdlib.h>

#include "bytecode/schema.h"
#include "driver/assembly.h"
#include "test/asm/text.h"
#include "test/emit/rich_sample.h"

#define TERSE ((DumpOptions){.is_terse = true})

static void expect_code(const char *code, const char *expected)
{
    Buffer text = {0}, printed = {0};
    Diagnostic error = {0};

    buffer_format(&text, "main { local $a, $b, %%t; %s }", code);
    Unit *unit = unit_of_text(buffer_text(&text));
    cr_assert(dump_code(&printed, unit, 0, &error), "%s", error.message);
    cr_expect_str_eq(buffer_text(&printed), expected, "got %s\nnot %s", buffer_text(&printed), expected);
    expect_round_trip(unit);
    unit_free(unit);
    buffer_free(&printed);
    buffer_free(&text);
}

static void expect_same_code(const char *code)
{
    expect_code(code, code);
}

Test(assemble, scalars_keep_their_bits)
{
    expect_same_code("Throw [null, true, false, 0, -9223372036854775808, 9223372036854775807]");
    expect_same_code("Throw [0.0, -0.0, 0.1, 1.0E+25, 5.0E-324, INF, -INF, NAN, NAN(0xfff8000000000001)]");
    expect_code("Throw [0xff, -0x10, 1e3, 2.5e-1, \"\\r\\x41\xc3\xa9\"]",
                "Throw [255, -16, 1000.0, 0.25, \"\\x0dA\\xc3\\xa9\"]");
}

Test(assemble, arrays_keep_their_keys_and_hidden_state)
{
    expect_same_code("Throw [\"a\" => [[], [1]], -3 => [5 => \"x\"]]");
    expect_same_code("Throw [[0 => 1, next 7], [1, 2, position 1], [next 3], [9223372036854775807 => 0]]");
    expect_code("Throw [\n\"0\" => 1,\n\"1\" => 2,\n]", "Throw [1, 2]");
}

Test(assemble, paths_of_every_base_and_access)
{
    expect_same_code("Set $a[1][]->\"p\"->$b, [1]; Throw _");
    expect_same_code("Get [1, 2][0]; Get global _; Get variable _[\"k\"]; Get \"A\"::_; Get static::\"p\"[_]; Throw _");
    expect_code("SetLocal %t, 1; Throw move %t", "SetLocal %2, 1; Throw move %2");
}

Test(assemble, optional_immediates_and_words)
{
    expect_code("PushFunction \"f\", -; Pass 0, \"n\", 1; Call 1, -, (\"n\"); Throw _",
                "PushFunction \"f\"; Pass 0, \"n\", 1; Call 1, -, (\"n\"); Throw _");
    expect_same_code("PushFunction \"f\"; Call 0, keeps_ref|unused; Pop; IsKind null|int, $a; Cast bool, _; Throw _");
    expect_same_code("IncDec $a, post_decrement; SetOp $a, shift_left, _; Include require_once, _; Throw _");
}

Test(assemble, labels_and_switches)
{
    expect_code("SwitchString $a, (default: @d, \"x\": @x); Throw 0; @x: Throw 1; @d: Throw 2",
                "SwitchString $a, (\"x\": @1, default: @2); Throw 0; @1: Throw 1; @2: Throw 2");
    expect_code("JumpIf $a, @z; @rare cold: Echo 1; @z: Throw 2",
                "JumpUnless $a, @2; @1: Throw 2; @2: Echo 1; Jump @1");
}

Test(assemble, code_goes_on_past_a_funclet)
{
    expect_code("try catch \"E\" @e catch @all { fault @f { Echo 1 }; funclet @f { Echo 2; Unwind }; Echo 3 }\n"
                "Throw 4; @e: Throw _; @all: Return",
                "try #r0 catch \"E\" @2 catch @1 { fault @3 { Echo 1 }; Echo 3 }; Throw 4; @1: Return; @2: Throw _; "
                "funclet @3 { within #r0 { Echo 2; Unwind } }");
}

Test(assemble, inferred_types)
{
    expect_same_code(
        "local $a: uninit|static_string; AssertLocal $b, array:map<int|string, array:list<object<=\"A\">>; "
        "AssertLocal $b, array|object=\"B\":record<\"k\": never, 0: any|ref>; Throw 1");
}

Test(assemble, a_verbatim_unit_keeps_its_order_and_its_jumps)
{
    expect_in_dump("unit verbatim; main { Jump @b; @a: Throw 1; @b: Jump @c; @c: Jump @a }", TERSE,
                   "    Jump @2\n  @1:\n    Throw 1\n  @2:\n    Jump @3\n  @3:\n    Jump @1\n", NULL);
}

/* Text cannot say that a method is also a function, or that a function without locals captures one. */
static Sample sample_with_every_field(void)
{
    Sample sample = rich_sample_new();

    sample.unit->functions.items[1]->class = 0;
    sample.unit->functions.items[1]->info.captures.count = 0;
    return sample;
}

Test(assemble, every_field_of_every_record_survives)
{
    Sample sample = sample_with_every_field();
    Buffer again = {0};

    /* The repos differ, as the sample's shape takes its keys from an array that has values too. */
    cr_assert(dump_unit(&sample.text, sample.unit, (DumpOptions){0}, &sample.error));
    Unit *copy = unit_of_text(buffer_text(&sample.text));
    cr_assert(dump_unit(&again, copy, (DumpOptions){0}, &sample.error));
    *strstr(buffer_text(&sample.text), "// literals") = *strstr(buffer_text(&again), "// literals") = '\0';
    cr_expect_str_eq(again.data, sample.text.data);
    expect_round_trip(copy);
    unit_free(copy);
    buffer_free(&again);
    sample_free(&sample);
}

Test(assemble, locals_may_have_any_names)
{
    expect_in_dump(
        "function \"f\" { param \"a b\"; param \"a b\"; local %x named \"a b\", $\"1\"; Join (%1, %x, $\"1\")\n"
        "Throw $\"a b\" }",
        TERSE, "local %2 named \"a b\"", "Join (%1, %2, $\"1\")", "Throw $\"a b\"", NULL);
}

Test(assemble, fills_in_what_follows_from_the_text)
{
    expect_in_dump(
        "function \"f\" { param \"a\"; param \"b\" type \"?int\" default 3; Generator; Closure #c, (); Return }\n"
        "function #c \"c\" { Throw this }\n"
        "function #later \"later\" native\n"
        "function #i \"i\" { Push 1; Return }\n"
        "class \"A\" { property \"p\"; constant \"C\" value #i; method \"m\" abstract }\n"
        "class #b \"B\" extends \"A\"\n"
        "main { DefineClass #b; DefineFunction #later; Push 1; Return }",
        TERSE, "\"f\" hoisted generator required 1 {", "SetLocal $b, 3\n    CheckParameter $b\n",
        "\"c\" closure uses_this {", "\"later\" native effects undeclared {", "\"i\" initializer {",
        "\"A\" hoisting always {", "property \"p\" public default null", "\"m\" public abstract {",
        "\"B\" extends \"A\"\n", NULL);
    expect_in_dump("constant \"C\" value 1", TERSE, "verbatim merge_only", "Push 1\n    Return", NULL);
}

Test(assemble, types_are_read_from_their_spelling)
{
    Unit *unit = unit_of_text("alias \"T\" type \"(A&B)|iterable|false\"");
    const Constraint *type = &unit->info.aliases.items[0].constraint;

    cr_expect(type->kinds == (MAY_BE_ARRAY | MAY_BE_FALSE) && type->flags == CONSTRAINT_ITERABLE);
    cr_assert(type->classes.count == 2 && type->classes.items[0].count == 2);
    cr_expect_str_eq(type->classes.items[1].items[0]->data, "Traversable");
    unit_free(unit);
    expect_in_dump("alias \"T\" type { spelling \"self\" intersection { class \"A\" } }", TERSE,
                   "type { spelling \"self\" intersection { class \"A\" } }", NULL);
}

Test(assemble, positions_come_from_the_text_until_it_gives_one)
{
    Unit *unit = unit_of_text("main {\n  Echo 1\n  Echo 2 at 7:3..8:1\n  Throw 3\n}");
    const Instruction *code = unit->functions.items[0]->blocks.items[0]->code.items;

    cr_expect_arr_eq(&code[0].range, &((SourceRange){2, 3, 2, 8}), sizeof(SourceRange));
    cr_expect_arr_eq(&code[2].range, &((SourceRange){7, 3, 8, 1}), sizeof(SourceRange));
    unit_free(unit);
}

Test(assemble, one_text_holds_many_units)
{
    Assembly assembly;
    Diagnostic error = {0};

    cr_assert(assemble(SLICE("/d/a.kasm"),
                       SLICE("kasm 1; function #f \"f\" native; unit \"x/../b.x\" entry; unit \"/c\""), (AsmOptions){0},
                       &assembly, &error));
    cr_assert(assembly.units.count == 3 && assembly.entry == 1);
    cr_expect_str_eq(assembly.units.items[0].path, "/d/a.kasm");
    cr_expect_str_eq(assembly.units.items[1].path, "/d/b.x");
    cr_expect_str_eq(assembly.units.items[2].path, "/c");
    assembly_free(&assembly);
}

Test(assemble, nesting_has_no_limit)
{
    enum {
        DEPTH = 20000
    };
    Buffer text = {0};

    buffer_append(&text, SLICE("main {"));
    for (int i = 0; i < DEPTH; i++)
        buffer_append(&text, SLICE("try {"));
    buffer_append(&text, SLICE("Throw "));
    memset(buffer_extend(&text, DEPTH), '[', DEPTH);
    memset(buffer_extend(&text, DEPTH), ']', DEPTH);
    memset(buffer_extend(&text, DEPTH + 1), '}', DEPTH + 1);

    Unit *unit = unit_of_text(buffer_text(&text));
    expect_round_trip(unit);
    unit_free(unit);
    buffer_free(&text);
}

static bool has_keyword_or_flag(const Field *field, const char *text)
{
    return strcmp(field_keyword(field), text) == 0 ||
           (field->style == STYLE_BARE && vocabulary_find(field->words, slice_of(text)));
}

/* A new field or flag that shadowed another would change what stored text means. */
Test(assemble, no_two_fields_of_a_record_share_a_word)
{
    for (SchemaId schema = 0; schema < SCHEMA_COUNT; schema++) {
        cr_expect_leq(schemas[schema].count, 64);
        SCHEMA_EACH (field, schema) {
            SCHEMA_EACH (other, schema) {
                cr_expect(other == field || !has_keyword_or_flag(other, field_keyword(field)), "%s", field->name);
                for (const Word *word = vocabulary_words(field->words); field->style == STYLE_BARE && *word->text;
                     word++)
                    cr_expect(other == field || !has_keyword_or_flag(other, word->text), "%s", word->text);
            }
        }
    }
}

/* Errors */

Test(assemble_errors, versions)
{
    expect_text_refused("<?php // kasm", "1:1", "expected the version line 'kasm 1', found '<'");
    expect_text_refused("\nkasm 2", "2:6", "version 2, and this Kiln reads version 1");
    expect_text_refused("kasm 1\nmain { AddInt 1, 2 }", "2:8", "AddInt belongs to the optimizer");
    expect_text_refused("kasm 1 build \"0\"\nmain { local $a: int }", "2:18", "another build");
}

Test(assemble_errors, tokens)
{
    expect_text_refused("main { Echo \"a\nb\" }", "1:13", "does not end on its line");
    expect_text_refused("main { Echo \"a\\q\" }", "1:15", "unknown escape");
    expect_text_refused("/* one\ntwo */ /* three", "2:8", "the comment has no end");
    expect_text_refused("main { Echo \x01 }", "1:13", "byte 0x01");
    expect_text_refused("main { Echo $ }", "1:13", "a name must follow '$'");
    expect_text_refused("main { Echo 9223372036854775808 }", "1:13", "fits in 64 bits");
    expect_text_refused("main { Echo 1.5.2 }", "1:13", "expected a number");
    expect_text_refused("main {\n try {\n Throw 1", "2:6", "never closed");
}

Test(assemble_errors, instructions)
{
    expect_text_refused("main { Ehco 1 }", "1:8", "no instruction 'Ehco'; did you mean 'Echo'?");
    expect_text_refused("main { Add 1\n}", "1:13", "too few immediates: write Add value, value");
    expect_text_refused("main { Add 1 2 }", "1:14", "expected ',', found '2'");
    expect_text_refused("main { Pop 1 }", "1:12", "expected the end of Pop");
    expect_text_refused("main { Echo hello }", "1:13", "expected an operand");
    expect_text_refused("main { Cast float, 1 }", "1:13", "expected bool, int, double, string, array or object");
    expect_text_refused("main { SwitchInt 1, (1: @a) }", "1:27", "need a 'default");
    expect_text_refused("main { Echo [1 => 1, \"1\" => 2] }", "1:13", "a key is here twice");
    expect_text_refused("main { Echo [1, 2 => 2] }", "1:13", "or to none");
    expect_text_refused("main { Echo [1.5 => 2] }", "1:14", "a key must be");
    expect_text_refused("Echo 1", "1:1", "must be inside");
}

Test(assemble_errors, names)
{
    expect_text_refused("main { local $count; Echo $cuont }", "1:27", "declares $cuont; did you mean 'count'?");
    expect_text_refused("main { @loop: Jump @lop }", "1:20", "no label @lop; did you mean '@loop'?");
    expect_text_refused("main { @a: @a: }", "1:12", "@a is defined twice");
    expect_text_refused("main { Closure #f, () }", "1:16", "no function #f");
    expect_text_refused("main { within #r { } }", "1:15", "no earlier 'try' or 'fault'");
    expect_text_refused("unit \"/a\"\nunit \"/a\"", "2:1", "the same path");
    expect_text_refused("unit \"/a\" entry\nunit \"/b\" entry", "2:11", "the entry already");
}

Test(assemble_errors, declarations)
{
    expect_text_refused("class \"A\" finall", "1:11", "no keyword or flag 'finall'; did you mean 'final'?");
    expect_text_refused("class \"A\" line 1 line 2", "1:18", "'line' is given twice");
    expect_text_refused("function \"f\" param \"x\" {}", "1:14", "put 'param' between the braces");
    expect_text_refused("function \"f\" { local $a; param \"b\" }", "1:26", "parameters come before");
    expect_text_refused("function \"f\" returns \"int|\"", "1:22", "not a type");
    expect_text_refused("function \"f\" {}", "1:1", "has no code");
    expect_text_refused("function \"f\" native { Throw 1 }", "1:1", "cannot have code");
    expect_text_refused("main { local $a; default $a: }", "1:26", "only a parameter");
    expect_text_refused("main { param \"a\" default #f; Throw 1 }", "1:1", "a 'default $a:' entry");
    expect_text_refused("main { param \"a\"; param \"b\" default 1; default $a: Throw 1 }", "1:1",
                        "a 'default $b:' entry");
    expect_text_refused("class \"B\" extends \"a\"\nclass \"A\"", "1:1",
                        "class B: it is hoisted, so it must come after A");
    expect_text_refused("file \"/a/../b\" data \"\"", "1:6", "must be absolute");
    expect_text_refused("message level warning", "1:1", "needs a 'text'");
    expect_text_refused("function #m \"m\" native\nclass \"A\" method #m\nclass \"B\" method #m", "3:1",
                        "of two classes");
}

Test(assemble_errors, the_verifier_points_into_the_text)
{
    expect_text_refused("main {\n Echo 1 at 90\n Pop\n Throw 1 }", "3:2", "it pops 1 cells");
    expect_text_refused("main { iterators 1; IterInit 1, []; Throw 1 }", "1:21", "no iterator 1");
    expect_text_refused("\nfunction \"f\" native required 1", "2:1", "function f: 1 of 0 parameters");
}

/* Returns whether the text was accepted. */
static bool assemble_exactly(Slice text)
{
    Diagnostic error = {0};
    Assembly assembly;
    char *copy = memcpy(malloc(text.length + 1), text.data, text.length); /* a sanitizer guards its end */
    bool accepted = assemble_and_verify(SLICE("/a"), (Slice){copy, text.length}, (AsmOptions){0}, &assembly, &error);

    if (!accepted && !error.range.line)
        cr_assert_fail("no place for \"%s\" in %.*s", error.message, SLICE_ARGS(text));
    assembly_free(&assembly);
    diagnostic_free(&error);
    free(copy);
    return accepted;
}

Test(assemble_errors, every_cut_and_every_typo_is_accepted_or_placed)
{
    static const char typos[] = "{}[(\"#@$,;\\0 _";
    Sample sample = sample_with_every_field();
    Unit *code =
        unit_of_text("function \"f\" { param \"p\" default [1 => [2]]; IterInit 0, $p; fault @f iterator 0 {\n"
                     "@n: IterNext 0, $p, -, @n }; funclet @f { IterFree (0); Unwind }\n"
                     "try catch @c { SwitchInt $p, (1: @s, default: @s); @s: Get $p[1]->\"a\" }; @c: Return }");
    Buffer *text = &sample.text;
    uint32_t refused = 0;

    for (int which = 0; which < 2; which++) {
        text->length = 0;
        cr_assert(dump_unit(text, which ? code : sample.unit, TERSE, &sample.error), "%s", sample.error.message);
        cr_assert(assemble_exactly(buffer_slice(text)));
        for (size_t at = 0; at < text->length; at++) {
            char original = text->data[at];
            refused += !assemble_exactly((Slice){text->data, at});
            for (size_t i = at % 3; i < sizeof typos; i += 3) {
                text->data[at] = typos[i];
                refused += !assemble_exactly(buffer_slice(text));
            }
            text->data[at] = original;
        }
    }
    cr_expect_gt(refused, 0);
    unit_free(code);
    sample_free(&sample);
}
