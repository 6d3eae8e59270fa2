/* test/api/misuse_test.c: a front end's mistakes are errors that say where they are. */
#include "test/api/fixture.h"

static Fixture fixture;
static KilnFunction *function; /* "f" */
static KilnBlock *entry;

static void begin(void)
{
    fixture_begin(&fixture);
    function = kiln_add_function(fixture.unit, "f");
    entry = kiln_add_block(function, NULL);
}

static void end(void)
{
    fixture_free(&fixture);
}

TestSuite(misuse, .init = begin, .fini = end);

/* It leaves a fresh program, for the next mistake. */
static void expect_refusal(const char *message)
{
    cr_expect_null(kiln_index_new(fixture.program, NULL, &fixture.error), "not refused: %s", message);
    EXPECT_TEXT(fixture.error.message, message);
    end();
    begin();
}

static KilnBlock *returning_block(KilnRegion *region)
{
    KilnBlock *block = kiln_add_block(function, region);

    append_return(block, kiln_null());
    return block;
}

/* Leaves `entry` inside a fault, and returns the funclet's entry. */
static KilnBlock *enter_fault(void)
{
    KilnRegion *fault = kiln_add_fault(function, NULL, KILN_NO_INDEX, false);
    KilnBlock *inside = kiln_add_block(function, fault);

    kiln_set_fallthrough(entry, inside);
    entry = inside;
    KILN_APPEND(entry, "Echo", kiln_int(1));
    return kiln_add_funclet_block(fault, NULL);
}

Test(misuse, unequal_depths_at_a_join)
{
    KilnBlock *longer = kiln_add_block(function, NULL), *join = returning_block(NULL);

    KILN_APPEND(entry, "JumpIf", kiln_bool(true), kiln_target(join));
    kiln_set_fallthrough(entry, longer);
    KILN_APPEND(longer, "Push", kiln_int(1));
    kiln_set_fallthrough(longer, join);
    expect_refusal("/main.x: function f: block 2, instruction 0 (Push): control enters it at depth 0 and at depth 1");
}

Test(misuse, underflow_has_the_source_position)
{
    KILN_APPEND(entry, "Push", kiln_int(1));
    kiln_set_position(function, 7, 3, 7, 9);
    KILN_APPEND(entry, "Add", kiln_stack(), kiln_stack());
    append_bare(entry, "Return");
    cr_assert_not(kiln_check_unit(fixture.unit, &fixture.error));
    cr_expect(fixture.error.line == 7 && fixture.error.column == 3);
    expect_refusal("/main.x:7:3: function f: block 0, instruction 1 (Add): it pops 2 cells, but the stack has 1");
}

Test(misuse, a_call_with_no_push)
{
    KILN_APPEND(entry, "Call", kiln_int(0));
    append_bare(entry, "Return");
    expect_refusal("/main.x: function f: block 0, instruction 0 (Call): no call is pending");
}

Test(misuse, a_block_that_runs_off_its_end)
{
    KILN_APPEND(entry, "Echo", kiln_int(1));
    expect_refusal("/main.x: function f: block 0, instruction 0 (Echo): control runs off the end of the block");
}

Test(misuse, a_jump_into_or_out_of_a_funclet)
{
    KilnBlock *funclet = enter_fault();
    append_bare(funclet, "Unwind");
    KILN_APPEND(entry, "Jump", kiln_target(funclet));
    expect_refusal("/main.x: function f: block 1, instruction 1 (Jump): control goes into or out of a funclet");

    funclet = enter_fault();
    append_return(entry, kiln_null());
    KILN_APPEND(funclet, "Jump", kiln_target(entry));
    expect_refusal("/main.x: function f: block 2, instruction 0 (Jump): control goes into or out of a funclet");
}

Test(misuse, undeclared_locals_and_iterators)
{
    append_return(entry, kiln_local(0));
    expect_refusal("/main.x: function f: block 0, instruction 0 (Push): there is no local 0");
    KILN_APPEND(entry, "IterFree", kiln_int(2));
    expect_refusal("/main.x: function f: block 0, instruction 0 (IterFree): there is no iterator 2");
    kiln_add_fault(function, NULL, 0, false);
    expect_refusal("/main.x: function f: exception node 0: there is no iterator 0");
}

Test(misuse, things_defined_twice)
{
    KilnClass *class = kiln_add_class(fixture.unit, "Shape");
    KILN_APPEND(entry, "DefineClass", kiln_int(kiln_class_index(class)));
    KILN_APPEND(entry, "DefineClass", kiln_int(kiln_class_index(class)));
    append_return(entry, kiln_null());
    expect_refusal("/main.x: function f: block 0, instruction 1 (DefineClass): class 0 is defined twice");

    kiln_add_class(fixture.unit, "Shape");
    kiln_add_class(fixture.unit, "SHAPE");
    expect_refusal("/main.x: class SHAPE is defined twice");

    append_return(entry, kiln_null());
    add_native(fixture.unit, "F");
    expect_refusal("/main.x: function F is defined twice");

    kiln_add_local(function, "x");
    kiln_add_local(function, "x");
    expect_refusal("/main.x: function f: local x is defined twice");

    kiln_add_unit(fixture.program, "/main.x");
    expect_refusal("/main.x: two units have this path");

    kiln_set_entry(kiln_add_unit(fixture.program, "/a.x"));
    expect_refusal("/a.x: /main.x is the program's entry already");
}

static void expect_bad_instruction(const char *opcode, const char *reason)
{
    Buffer message = {0};

    buffer_format(&message, "/main.x: function f: block 0, instruction 0 (%s): %s", opcode, reason);
    expect_refusal(buffer_text(&message));
    buffer_free(&message);
}

Test(misuse, arguments_that_do_not_fit_the_opcode)
{
    append_bare(entry, "Frobnicate");
    expect_bad_instruction("Frobnicate", "front ends have no such opcode");
    KILN_APPEND(entry, "AddInt", kiln_int(1), kiln_int(1));
    expect_bad_instruction("AddInt", "front ends have no such opcode");
    KILN_APPEND(entry, "Add", kiln_int(1));
    expect_bad_instruction("Add", "immediate 1 (value): expected a value, not nothing");
    KILN_APPEND(entry, "Pop", kiln_int(1));
    expect_bad_instruction("Pop", "it has too many arguments");
    KILN_APPEND(entry, "UnsetLocal", kiln_int(0));
    expect_bad_instruction("UnsetLocal", "immediate 0 (local): expected a local, not an int");
    KILN_APPEND(entry, "Call", kiln_int(-1));
    expect_bad_instruction("Call", "immediate 0 (count): -1 is out of range");
    KILN_APPEND(entry, "Cast", kiln_string("float"), kiln_int(1));
    expect_bad_instruction("Cast",
                           "immediate 0 (cast): \"float\" is not one of: bool, int, double, string, array, object");
    KILN_APPEND(entry, "Get", kiln_stack(), kiln_int(1), kiln_word(KILN_ELEMENT), kiln_int(1));
    expect_bad_instruction("Get", "immediate 0 (path): expected a step of the path, not an int");
    KILN_APPEND(entry, "NewRecord", kiln_list((KilnValue[]){kiln_int(1), kiln_string("1")}, 2));
    expect_bad_instruction("NewRecord", "immediate 0 (keys): a key is repeated");
    KILN_APPEND(entry, "SwitchInt", kiln_int(1), kiln_target(entry), kiln_int(1));
    expect_bad_instruction("SwitchInt", "immediate 1 (cases): expected a target, not nothing");
    kiln_append(entry, "Push", NULL, 1);
    expect_bad_instruction("Push", "there cannot be 1 arguments there");
}

Test(misuse, literals_that_cannot_be_stored)
{
    KilnValue itself = {0};

    itself = kiln_list(&itself, 1);
    KILN_APPEND(entry, "Push", itself);
    expect_bad_instruction("Push", "immediate 0 (value): arrays are nested more than 256 deep");
    KILN_APPEND(entry, "Push", kiln_map((KilnValue[]){kiln_null(), kiln_null()}, 1));
    expect_bad_instruction("Push", "immediate 0 (value): null cannot be a key");
    KILN_APPEND(entry, "Push", kiln_bytes(NULL, 3));
    expect_bad_instruction("Push", "immediate 0 (value): a string has a length but no bytes");
}

Test(misuse, handles_of_another_function)
{
    KILN_APPEND(entry, "Jump", kiln_target(kiln_add_block(kiln_unit_main(fixture.unit), NULL)));
    expect_bad_instruction("Jump", "immediate 0 (@label): the block that it refers to is another function's");
    kiln_set_fallthrough(entry, NULL);
    expect_refusal("/main.x: function f: the fallthrough of block 0: the block that it refers to is NULL");
    cr_expect_null(kiln_add_block(function, kiln_add_try(kiln_unit_main(fixture.unit), NULL)));
    expect_refusal("/main.x: function f: the region is another function's");
}

Test(misuse, incomplete_exception_trees)
{
    kiln_add_fault(function, NULL, KILN_NO_INDEX, false);
    expect_refusal("/main.x: function f: exception node 0 is a fault that has no funclet");
    kiln_add_funclet_block(kiln_add_try(function, NULL), NULL);
    expect_refusal("/main.x: function f: exception node 0 is a try, which has no funclet");
}

static void expect_bad_field(const char *field, KilnValue value, const char *message)
{
    append_return(entry, kiln_null());
    kiln_function_set(function, field, value);
    expect_refusal(message);
}

Test(misuse, fields_that_do_not_exist_or_fit)
{
    expect_bad_field("colour", kiln_int(1), "/main.x: function f: field colour: there is no field \"colour\"");
    expect_bad_field("line", kiln_string("1"), "/main.x: function f: field line: expected an int, not a string");
    expect_bad_field("line", kiln_int(-1), "/main.x: function f: field line: -1 is out of range");
    expect_bad_field("line.x", kiln_int(1), "/main.x: function f: field line.x: \".x\" cannot follow \"line\"");
    expect_bad_field("param[0].line", kiln_int(1),
                     "/main.x: function f: field param[0].line: \"param\" has no item [0]");
    expect_bad_field("param[+].line", kiln_int(1), "/main.x: function f: field param[+].line: kiln_add_param adds one");
    expect_bad_field("returns", kiln_int(1),
                     "/main.x: function f: field returns: \"returns\" is a record: name one of its fields");
}

Test(misuse, declarations_at_odds_with_themselves)
{
    expect_bad_field("attribute[+].line", kiln_int(1), "/main.x: function f: attribute[0]: name: it is not set");
    expect_bad_field("returns.kinds", kiln_string("int"), "/main.x: function f: returns: it has no spelling");
    expect_bad_field("flags", kiln_string("native"), "/main.x: function f: it is native or abstract, but has blocks");
    expect_bad_field("capture[+].local", kiln_local(0), "/main.x: function f: only a closure has captures");

    kiln_add_param(function, "x");
    expect_bad_field("param[0].default.function", kiln_int(kiln_function_index(function)),
                     "/main.x: function f: param[0]: default: function f is not an initializer without parameters");
    KilnFunction *initializer = kiln_add_function(fixture.unit, "{initializer}");
    kiln_function_set(initializer, "flags", kiln_string("initializer"));
    kiln_add_param(function, "x");
    expect_bad_field("param[0].default.function", kiln_int(kiln_function_index(initializer)),
                     "/main.x: function f: the optional parameter x has no DV entry");
    kiln_add_local(function, "x");
    cr_expect_eq(kiln_add_param(function, "y"), KILN_NO_INDEX);
    expect_refusal("/main.x: function f: the parameter y comes after another local");
    kiln_unit_set(fixture.unit, "flags", kiln_string("system"));
    expect_refusal("/main.x: a program's unit cannot be a part of the system library");
}

Test(misuse, a_unit_is_finished_once_it_is_checked)
{
    append_return(entry, kiln_null());
    KilnIndex *index = kiln_index_new(fixture.program, NULL, NULL);
    cr_assert(index);
    cr_expect_null(kiln_add_unit(fixture.program, "late.x"));
    append_bare(entry, "Nop");
    cr_expect_not(kiln_emit_unit(index, fixture.unit, &fixture.error));
    EXPECT_TEXT(fixture.error.message, "/main.x: the unit was changed after it had been checked");
    cr_expect_null(kiln_repo_bytes(index, NULL, NULL));
}

Test(misuse, calls_on_null_handles_do_nothing)
{
    KilnUnit *unit = kiln_add_unit(NULL, "a.x");
    KilnFunction *method = kiln_add_method(kiln_add_class(unit, "A"), "m");
    KilnRegion *fault = kiln_add_fault(method, kiln_add_try(method, NULL), kiln_add_iterator(method), false);
    KilnBlock *block = kiln_add_funclet_block(fault, NULL);

    kiln_set_entry(unit);
    kiln_function_set(method, "line", kiln_int(1));
    kiln_add_catch(fault, NULL, block);
    kiln_set_default_entry(block, kiln_add_param(method, "x"));
    append_return(block, kiln_null());
    kiln_analyze(NULL);
    cr_expect_null(block);
    cr_expect_not(kiln_check_unit(unit, NULL) || kiln_emit_unit(NULL, unit, NULL) || kiln_write_repo(NULL, "a", NULL));
}
