/* test/api/host_function_test.c: a program calls its host, which may call back. */
#include "test/api/fixture.h"

static Fixture fixture;
static KilnFunction *native; /* "host" */
static KilnValue result;
static KilnStatus inner_status;

/* "outer" passes its argument to "host", and then echoes. */
static void begin(void)
{
    fixture_begin(&fixture);
    native = add_native(fixture.unit, "host");

    KilnFunction *outer = kiln_add_function(fixture.unit, "outer");
    KilnBlock *block = kiln_add_block(outer, NULL);
    KILN_APPEND(block, "PushFunction", kiln_string("host"));
    KILN_APPEND(block, "Pass", kiln_int(0), kiln_nothing(), kiln_local(kiln_add_param(outer, "x")));
    KILN_APPEND(block, "Call", kiln_int(1));
    KILN_APPEND(block, "Echo", kiln_string("after"));
    append_bare(block, "Return");
}

static void end(void)
{
    fixture_free(&fixture);
}

TestSuite(host_function, .init = begin, .fini = end);

static void start(KilnHostFunction *function)
{
    fixture_link(&fixture, true);
    fixture_run(&fixture);
    kiln_vm_bind(fixture.vm, "host", function, NULL);
}

static KilnStatus call_outer(KilnValue argument)
{
    return kiln_vm_call(fixture.vm, kiln_string("outer"), &argument, 1, &result, &fixture.error);
}

static void return_all(KilnVm *vm, UNUSED void *context, const KilnValue *arguments, size_t count)
{
    kiln_vm_return(vm, kiln_list(arguments, count));
}

static void return_first(KilnVm *vm, UNUSED void *context, const KilnValue *arguments, UNUSED size_t count)
{
    kiln_vm_return(vm, kiln_string("replaced"));
    kiln_vm_return(vm, arguments[0]);
}

Test(host_function, is_bound_and_rebound_by_name)
{
    start(NULL);
    cr_expect_eq(call_outer(kiln_int(1)), KILN_THREW);
    cr_expect(strstr(fixture.error.message, "Call to native function host(), which no host has bound"));
    kiln_vm_bind(fixture.vm, "host", return_all, NULL);
    call_outer(kiln_string("text"));
    EXPECT_VALUE(result, "[0 => \"text\"]");
    kiln_vm_bind(fixture.vm, "HOST", return_first, NULL);
    call_outer(kiln_int(1));
    EXPECT_VALUE(result, "1");
}

Test(host_function, cannot_be_called_in_a_program_that_was_promised_no_host)
{
    fixture.options.standalone = true;
    start(return_all);
    cr_expect_eq(call_outer(kiln_int(1)), KILN_REFUSED);
    cr_expect_eq(kiln_vm_set_global(fixture.vm, "x", kiln_int(1), NULL), KILN_REFUSED);
}

Test(host_function, gets_checked_arguments_and_defaults)
{
    KilnFunction *typed = kiln_add_function(fixture.unit, "typed");
    KilnValue arguments[20] = {kiln_string("12")};

    kiln_function_set(typed, "flags", kiln_string("native"));
    kiln_function_set(typed, "native_name", kiln_string("host"));
    kiln_add_param(typed, "a");
    kiln_add_param(typed, "b");
    kiln_function_set(typed, "param[0].type.spelling", kiln_string("int"));
    kiln_function_set(typed, "param[0].type.kinds", kiln_string("int"));
    kiln_function_set(typed, "param[1].default.value", kiln_string("omitted"));
    start(return_all);
    kiln_vm_call(fixture.vm, kiln_string("typed"), arguments, 1, &result, NULL);
    EXPECT_VALUE(result, "[0 => 12, 1 => \"omitted\"]");
    cr_expect_eq(kiln_vm_call(fixture.vm, kiln_string("typed"), NULL, 0, NULL, NULL), KILN_THREW);

    for (size_t i = 0; i < COUNT_OF(arguments); i++)
        arguments[i] = kiln_int((int64_t)i);
    kiln_vm_call(fixture.vm, kiln_string("host"), arguments, COUNT_OF(arguments), &result, NULL);
    cr_expect_eq(kiln_array_count(result), COUNT_OF(arguments));
}

Test(host_function, is_held_to_its_return_type)
{
    kiln_function_set(native, "returns.spelling", kiln_string("int"));
    kiln_function_set(native, "returns.kinds", kiln_string("int"));
    start(return_all);
    cr_expect_eq(call_outer(kiln_int(1)), KILN_THREW);
    cr_expect(strstr(fixture.error.message, "TypeError: host(): Return value must be of type int, array returned"));
}

static void return_this(KilnVm *vm, UNUSED void *context, UNUSED const KilnValue *arguments, UNUSED size_t count)
{
    kiln_vm_return(vm, kiln_vm_this(vm));
}

Test(host_function, may_be_a_method)
{
    KilnBlock *top = kiln_add_block(kiln_unit_main(fixture.unit), NULL);

    kiln_function_set(kiln_add_method(kiln_add_class(fixture.unit, "Shape"), "self"), "flags", kiln_string("native"));
    KILN_APPEND(top, "PushNew", kiln_string("Shape"));
    KILN_APPEND(top, "Call", kiln_int(0));
    append_bare(top, "Pop");
    append_bare(top, "Return");
    start(NULL);
    kiln_vm_free(fixture.vm);
    fixture_start(&fixture);
    kiln_vm_bind(fixture.vm, "Shape::self", return_this, NULL);

    KilnValue shape;
    kiln_vm_run(fixture.vm, NULL, &shape, NULL);
    kiln_vm_call(fixture.vm, kiln_list((KilnValue[]){shape, kiln_string("self")}, 2), NULL, 0, &result, NULL);
    cr_expect(result.kind == KILN_OBJECT && result.handle == shape.handle);
}

static void throw_named(KilnVm *vm, UNUSED void *context, const KilnValue *arguments, UNUSED size_t count)
{
    kiln_vm_throw(vm, arguments[0].bytes, "from the host");
    inner_status = kiln_vm_call(vm, kiln_string("strlen"), arguments, 1, NULL, NULL);
}

Test(host_function, throws)
{
    start(throw_named);
    cr_expect_eq(call_outer(kiln_string("RangeException")), KILN_THREW);
    EXPECT_TEXT(fixture.error.message, "RangeException: from the host");
    cr_expect_eq(inner_status, KILN_REFUSED);
    cr_expect_eq(call_outer(kiln_string("stdClass")), KILN_THREW);
    EXPECT_TEXT(fixture.error.message,
                "Error: The host function host() failed: \"stdClass\" is not a class of exception");
    EXPECT_TEXT(buffer_text(&fixture.output), "");
}

/* The argument is a list: a callee and its one argument. */
static void call_back(KilnVm *vm, UNUSED void *context, const KilnValue *arguments, UNUSED size_t count)
{
    KilnValue callee, argument, outcome;
    size_t cursor = 0;

    kiln_array_next(arguments[0], &cursor, NULL, &callee);
    if (!kiln_array_next(arguments[0], &cursor, NULL, &argument))
        argument = arguments[0];
    inner_status = kiln_vm_call(vm, callee, &argument, 1, &outcome, NULL);
    kiln_vm_free(vm);
    (inner_status == KILN_THREW ? kiln_vm_rethrow : kiln_vm_return)(vm, outcome);
}

static KilnStatus call_through_host(const char *name, KilnValue argument)
{
    return call_outer(kiln_list((KilnValue[]){kiln_string(name), argument}, argument.kind == KILN_NOTHING ? 1 : 2));
}

Test(host_function, calls_back_and_passes_exceptions_on)
{
    start(call_back);
    cr_expect_eq(call_through_host("strrev", kiln_string("abc")), KILN_OK);
    EXPECT_VALUE(result, "\"cba\"");
    cr_expect_eq(call_through_host("strrev", kiln_list(NULL, 0)), KILN_THREW);
    cr_expect(strstr(fixture.error.message, "TypeError: strrev()"), "%s", fixture.error.message);
    EXPECT_TEXT(buffer_text(&fixture.output), "after");
}

static KilnStatus call_method(KilnValue object, const char *name, KilnValue argument)
{
    KilnValue callee[] = {object, kiln_string(name)};

    return kiln_vm_call(fixture.vm, kiln_list(callee, 2), &argument, 1, &result, &fixture.error);
}

static KilnValue suspend_fiber_in_host(void)
{
    KilnValue fiber, suspension[] = {kiln_string("Fiber::suspend"), kiln_string("paused")};

    kiln_vm_call(fixture.vm, kiln_string("new_fiber"), NULL, 0, &fiber, NULL);
    kiln_vm_keep(fixture.vm, fiber, NULL);
    cr_assert_eq(call_method(fiber, "start", kiln_list(suspension, 2)), KILN_OK, "%s", fixture.error.message);
    EXPECT_VALUE(result, "\"paused\"");
    return fiber;
}

Test(host_function, may_be_suspended_with_its_fiber)
{
    KilnBlock *block = kiln_add_block(kiln_add_function(fixture.unit, "new_fiber"), NULL);

    KILN_APPEND(block, "PushNew", kiln_string("Fiber"));
    KILN_APPEND(block, "Pass", kiln_int(0), kiln_nothing(), kiln_string("outer"));
    KILN_APPEND(block, "Call", kiln_int(1));
    append_bare(block, "Pop");
    append_bare(block, "Return");
    start(call_back);

    KilnValue resumed = suspend_fiber_in_host(), discarded = suspend_fiber_in_host();
    cr_expect_eq(kiln_vm_drop(fixture.vm, discarded, NULL), KILN_OK);
    cr_expect_eq(inner_status, KILN_EXITED);
    cr_expect_eq(call_method(resumed, "resume", kiln_null()), KILN_OK);
    cr_expect_eq(inner_status, KILN_OK);
    EXPECT_TEXT(buffer_text(&fixture.output), "after");
}

Test(host_function, cannot_exhaust_the_c_stack)
{
    start(call_back);
    cr_expect_eq(call_through_host("outer", kiln_nothing()), KILN_THREW);
    cr_expect(strstr(fixture.error.message, "Maximum call stack size"), "%s", fixture.error.message);
}

Test(host_function, returns_normally_from_an_exit_which_then_goes_on)
{
    start(call_back);
    cr_expect_eq(call_through_host("exit", kiln_int(4)), KILN_EXITED);
    cr_expect_eq(inner_status, KILN_EXITED);
    EXPECT_VALUE(result, "4");
    EXPECT_TEXT(buffer_text(&fixture.output), "");
}

static void exhaust_memory(KilnVm *vm, UNUSED void *context, UNUSED const KilnValue *arguments, UNUSED size_t count)
{
    const KilnValue too_much[] = {kiln_string("x"), kiln_int(1 << 30)};

    inner_status = kiln_vm_call(vm, kiln_string("str_repeat"), too_much, 2, NULL, NULL);
}

Test(host_function, and_from_a_fatal_error)
{
    start(exhaust_memory);
    cr_expect_eq(call_outer(kiln_null()), KILN_FATAL);
    cr_expect_eq(inner_status, KILN_FATAL);
    cr_expect(strstr(fixture.error.message, "Allowed memory size"), "%s", fixture.error.message);
    cr_expect_null(strstr(buffer_text(&fixture.output), "after"));
}
