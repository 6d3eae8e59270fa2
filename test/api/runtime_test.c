/* test/api/runtime_test.c: a host runs programs, calls them, and survives however they end. */
#include <pthread.h>
#include <stdio.h>

#include "base/common.h"
#include "test/api/fixture.h"

static Fixture fixture;
static KilnValue result;

static void end(void)
{
    fixture_free(&fixture);
}

TestSuite(embedding, .fini = end);

static void run_php(const char *source)
{
    fixture_compile(&fixture, source);
    fixture_run(&fixture);
}

static KilnStatus call(const char *name, const KilnValue *arguments, size_t count)
{
    return kiln_vm_call(fixture.vm, kiln_string(name), arguments, count, &result, &fixture.error);
}

static KilnValue global(KilnVm *vm, const char *name)
{
    cr_assert_eq(kiln_vm_get_global(vm, name, &result, NULL), KILN_OK);
    return result;
}

Test(embedding, values_go_in_and_come_out)
{
    const KilnValue pairs[] = {kiln_string("k"), kiln_bool(true)};
    const KilnValue arguments[] = {kiln_null(),           kiln_int(-1),       kiln_double(2.5),
                                   kiln_bytes("a\0b", 3), kiln_map(pairs, 1), kiln_int(5),
                                   kiln_int(6),           kiln_int(7),        kiln_int(8)};

    run_php("<?php function all(...$values) { return $values; }");
    cr_assert_eq(call("all", arguments, 5), KILN_OK);
    EXPECT_VALUE(result, "[0 => null, 1 => -1, 2 => 2.5, 3 => \"a\\x00b\", 4 => [\"k\" => true]]");
    cr_assert_eq(call("count", &result, 1), KILN_OK, "a result may be the next argument");
    EXPECT_VALUE(result, "5");
    cr_assert_eq(call("all", arguments, COUNT_OF(arguments)), KILN_OK);
    cr_expect_eq(kiln_array_count(result), COUNT_OF(arguments));
}

Test(embedding, every_kind_of_callee)
{
    run_php("<?php class A { static function make() { return new A; } function name() { return 'a'; } }"
            "function twice($x) { return 2 * $x; } $closure = fn() => 'closure';");
    KilnValue argument = kiln_int(21);
    cr_assert_eq(kiln_vm_call(fixture.vm, kiln_vm_function(fixture.vm, "TWICE"), &argument, 1, &result, NULL), KILN_OK);
    EXPECT_VALUE(result, "42");
    kiln_vm_call(fixture.vm, global(fixture.vm, "closure"), NULL, 0, &result, NULL);
    EXPECT_VALUE(result, "\"closure\"");
    call("A::make", NULL, 0);
    kiln_vm_call(fixture.vm, kiln_list((KilnValue[]){result, kiln_string("name")}, 2), NULL, 0, &result, NULL);
    EXPECT_VALUE(result, "\"a\"");
    EXPECT_VALUE(kiln_vm_function(fixture.vm, "missing"), "nothing");
    cr_expect_eq(call("missing", NULL, 0), KILN_THREW);
    EXPECT_TEXT(fixture.error.message, "Error: Call to undefined function missing()");
}

Test(embedding, globals_and_output)
{
    fixture_compile(&fixture, "<?php echo $in, '!'; $out = [$in]; $alias = &$out; return 7;");
    fixture_start(&fixture);
    kiln_vm_set_global(fixture.vm, "in", kiln_string("hello"), NULL);
    cr_assert_eq(kiln_vm_run(fixture.vm, "main.php", &result, NULL), KILN_OK);
    EXPECT_VALUE(result, "7");
    EXPECT_TEXT(buffer_text(&fixture.output), "hello!");
    EXPECT_VALUE(global(fixture.vm, "out"), "[0 => \"hello\"]");
    kiln_vm_set_global(fixture.vm, "out", kiln_int(1), NULL);
    EXPECT_VALUE(global(fixture.vm, "alias"), "1");
    kiln_vm_set_global(fixture.vm, "out", kiln_nothing(), NULL);
    EXPECT_VALUE(global(fixture.vm, "out"), "nothing");
}

Test(embedding, an_exception_leaves_the_vm_usable)
{
    run_php("<?php\nfunction f($x) { return intdiv(1, $x); }");
    cr_expect_eq(call("f", (KilnValue[]){kiln_int(0)}, 1), KILN_THREW);
    EXPECT_VALUE(result, "object");
    EXPECT_TEXT(fixture.error.message, "main.php:2: DivisionByZeroError: Division by zero");
    cr_expect_eq(fixture.error.line, 2);
    cr_expect_eq(call("f", (KilnValue[]){kiln_int(1)}, 1), KILN_OK);
    EXPECT_TEXT(buffer_text(&fixture.output), "");
}

Test(embedding, exit_ends_the_program_and_not_the_host)
{
    run_php("<?php function leave() { exit(3); } register_shutdown_function(function () { echo 'bye'; });");
    cr_expect_eq(call("leave", NULL, 0), KILN_EXITED);
    EXPECT_VALUE(result, "3");
    cr_expect_eq(call("strlen", NULL, 0), KILN_EXITED);
    kiln_vm_free(fixture.vm);
    fixture.vm = NULL;
    EXPECT_TEXT(buffer_text(&fixture.output), "bye");
}

Test(embedding, so_does_a_fatal_error)
{
    fixture_compile(&fixture, "<?php for ($all = [];;) $all[] = str_repeat('x', 1000);");
    fixture_start(&fixture);
    kiln_vm_configure(fixture.vm, "memory_limit=4M", NULL);
    cr_expect_eq(kiln_vm_run(fixture.vm, NULL, &result, &fixture.error), KILN_FATAL);
    cr_expect(strstr(fixture.error.message, "main.php:1: Allowed memory size of 4194304 bytes"), "%s",
              fixture.error.message);
    cr_expect_eq(call("strlen", NULL, 0), KILN_FATAL);
}

Test(embedding, values_in_one_graph_share_their_nodes)
{
    run_php("<?php function make() { $ring = new stdClass; return $ring->next = $ring; }");
    call("make", NULL, 0);

    KilnValue values[] = {result, result};
    cr_assert_eq(kiln_vm_heap_graph(fixture.vm, values, 2, KILN_GRAPH_TEXT, &result, NULL), KILN_OK);
    cr_expect(strstr(result.bytes, "  #1 = @0\n  #2 = @0\n@0 stdClass#1"), "%s", result.bytes);
    cr_expect(strstr(result.bytes, "held 3 times\n  ->next = @0\n"), "%s", result.bytes);
    cr_expect_eq(kiln_vm_heap_graph(fixture.vm, NULL, 1, KILN_GRAPH_DOT, NULL, NULL), KILN_REFUSED);
}

Test(embedding, a_handle_lives_while_it_is_kept)
{
    run_php("<?php function make() { return new class { function __destruct() { echo 'gone'; } }; }");
    call("make", NULL, 0);
    KilnValue object = result;
    cr_expect_eq(kiln_vm_drop(fixture.vm, object, &fixture.error), KILN_REFUSED);
    EXPECT_TEXT(fixture.error.message, "the handle is not kept");
    kiln_vm_keep(fixture.vm, object, NULL);
    call("is_object", &object, 1);
    EXPECT_TEXT(buffer_text(&fixture.output), "");
    cr_expect_eq(kiln_vm_drop(fixture.vm, object, NULL), KILN_OK);
    EXPECT_TEXT(buffer_text(&fixture.output), "gone");
}

Test(embedding, an_unwanted_result_goes_at_once_and_spares_the_last)
{
    run_php("<?php class A { function __construct(public $name) {} function __destruct() { echo $this->name; } }"
            "function make($name) { return new A($name); }");
    call("make", (KilnValue[]){kiln_string("wanted")}, 1);
    kiln_vm_call(fixture.vm, kiln_string("make"), (KilnValue[]){kiln_string("unwanted")}, 1, NULL, NULL);
    EXPECT_TEXT(buffer_text(&fixture.output), "unwanted");
}

Test(embedding, wrong_arguments_are_refused)
{
    run_php("<?php");
    cr_expect_eq(call("strlen", (KilnValue[]){kiln_local(0)}, 1), KILN_REFUSED);
    EXPECT_TEXT(fixture.error.message, "argument 1: expected a value, not a local");
    cr_expect_eq(kiln_vm_run(fixture.vm, "other.php", NULL, &fixture.error), KILN_REFUSED);
    EXPECT_TEXT(fixture.error.message, "the repo has no unit other.php");
    cr_expect_eq(call(NULL, NULL, 0), KILN_REFUSED);
    cr_expect_eq(kiln_vm_get_global(fixture.vm, NULL, NULL, NULL), KILN_REFUSED);
    cr_expect_eq(kiln_vm_return(fixture.vm, kiln_int(1)), KILN_REFUSED);
    cr_expect_eq(kiln_vm_run(NULL, NULL, NULL, NULL), KILN_REFUSED);
    cr_expect_null(kiln_repo_open("missing.kiln", &fixture.error));
    cr_expect(strstr(fixture.error.message, "missing.kiln: "), "%s", fixture.error.message);
}

static const char counter_source[] = "<?php class C { static $n = 0; } $own = new C; $global = 0;"
                                     "function count_up() { static $n = 0; global $global;"
                                     "    return ++$n + ++C::$n + ++$global + preg_match('/x/', 'y'); }";

Test(embedding, two_vms_do_not_see_each_other)
{
    run_php(counter_source);
    KilnVm *other = kiln_vm_new(fixture.repo);
    EXPECT_VALUE(kiln_vm_function(other, "count_up"), "nothing");
    kiln_vm_run(other, NULL, NULL, NULL);
    call("count_up", NULL, 0);
    call("count_up", NULL, 0);
    kiln_vm_call(other, kiln_string("count_up"), NULL, 0, &result, NULL);
    EXPECT_VALUE(result, "3");
    EXPECT_VALUE(global(fixture.vm, "global"), "2");

    cr_expect_eq(kiln_vm_set_global(other, "stolen", global(fixture.vm, "own"), &fixture.error), KILN_REFUSED);
    EXPECT_TEXT(fixture.error.message, "the handle of an object has another owner");
    cr_expect_eq(kiln_vm_call(other, kiln_vm_function(fixture.vm, "count_up"), NULL, 0, NULL, NULL), KILN_REFUSED);
    kiln_vm_free(other);
}

static void *count_in_thread(void *vm)
{
    KilnValue total = kiln_nothing();

    kiln_vm_run(vm, NULL, NULL, NULL);
    for (int i = 0; i < 10000; i++)
        kiln_vm_call(vm, kiln_string("count_up"), NULL, 0, &total, NULL);
    return total.integer == 30000 ? vm : NULL;
}

Test(embedding, vms_run_on_other_threads_than_made_them)
{
    pthread_t threads[4];

    fixture_compile(&fixture, counter_source);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_create(&threads[i], NULL, count_in_thread, kiln_vm_new(fixture.repo));
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *vm;
        pthread_join(threads[i], &vm);
        cr_expect(vm);
        kiln_vm_free(vm);
    }
}

static void churn_vms(int count)
{
    for (int i = 0; i < count; i++) {
        fixture_run(&fixture);
        call("count_up", NULL, 0);
        kiln_vm_free(fixture.vm);
    }
    fixture.vm = NULL;
}

#ifdef KILN_PLAIN_MALLOC
/* The sanitizer holds freed memory back, and finds leaks itself. */
Test(embedding, vms_leak_nothing)
{
    fixture_compile(&fixture, counter_source);
    churn_vms(100);
}
#else
typedef struct Footprint {
    long mapped, resident; /* in pages */
} Footprint;

static Footprint footprint(void)
{
    Footprint pages = {0};
    FILE *file = fopen("/proc/self/statm", "r");

    cr_assert(file && fscanf(file, "%ld %ld", &pages.mapped, &pages.resident) == 2); /* NOLINT(cert-err34-c) */
    fclose(file);
    return pages;
}

Test(embedding, ten_thousand_vms_do_not_grow_the_process)
{
    const long slack = 64; /* under 32 bytes for each VM */

    fixture_compile(&fixture, counter_source);
    churn_vms(500);
    Footprint before = footprint();
    churn_vms(10000);
    Footprint after = footprint();
    cr_expect_leq(after.mapped, before.mapped + slack, "%ld pages became %ld", before.mapped, after.mapped);
    cr_expect_leq(after.resident, before.resident + slack, "%ld pages became %ld", before.resident, after.resident);
}
#endif
