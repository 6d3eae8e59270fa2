/* test/analysis/index_test.c: what the index resolves and infers in open, closed and sealed worlds. */
#include <criterion/criterion.h>

#include "analysis/index.h"
#include "frontend/php/compile.h"
#include "model/system.h"

#define OPEN "eval('');"

static Program program;
static Index *known;
static Arena arena;

static void forget(void)
{
    if (known)
        index_free(known);
    program_free(&program);
    arena_free(&arena);
    program = (Program){0};
    arena = (Arena){0};
    known = NULL;
}

TestSuite(index, .fini = forget);

static Unit *add_unit(const char *path, const char *code)
{
    Diagnostic error = {0};
    Unit *unit = php_compile(slice_of(path), slice_of(code), &(PhpOptions){.is_eval = true}, &error);

    cr_assert_null(error.message, "%s", error.message);
    program_add_unit(&program, unit);
    return unit;
}

static void analyze_with(OptimizeOptions options, const char *entry, const char *library)
{
    forget();
    program.entry = add_unit("/app/entry.php", entry);
    add_unit("/app/library.php", library);
    options.level = OPTIMIZE_PROGRAM;
    options.jobs = 1;
    options.system = system_repo();
    known = index_new(&program, &options);
    index_analyze(known);
}

static void analyze(const char *entry, const char *library)
{
    analyze_with((OptimizeOptions){0}, entry, library);
}

static String *name(const char *text)
{
    return static_string(&arena, slice_of(text));
}

/* These ask from the entry. */

static FoundFunction function(const char *text)
{
    return index_find_function(known, known->units.items, name(text));
}

static const IndexedClass *class(const char *text)
{
    return index_find_class(known, known->units.items, name(text));
}

static FoundMember method(const char *class_name, const char *text, Scope scope)
{
    return index_find_method(known, type_of_class(name(class_name), class(class_name), false), name(text), scope);
}

static KindMask property_kinds(const char *text)
{
    const Fact *fact = find_exactly(&known->properties, name(text));

    return fact ? kinds_of(fact->type) : MAY_BE_ANY;
}

Test(index, late_code_opens_the_world)
{
    static const char *const openings[] = {OPEN, "include $argv[1];", "include '/elsewhere.php';",
                                           "spl_autoload_register();"};

    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        analyze("", openings[i]);
        cr_expect(!known->is_closed && known->opening.unit == program.units.items[1], "%s", openings[i]);
    }
    analyze("include '/app/library.php';", "");
    cr_expect(known->is_closed);
    analyze_with((OptimizeOptions){.closed_world = true}, OPEN, "");
    cr_expect(known->is_closed);
    analyze_with((OptimizeOptions){.has_host = true}, "", "");
    cr_expect_not(known->is_closed);
}

Test(index, a_computed_name_breaks_the_seal)
{
    static const char *const breaches[] = {"$f();",
                                           "$o->$p = 1;",
                                           "new $c;",
                                           "array_map('f', []);",
                                           "unserialize('');",
                                           "new ReflectionClass('A');",
                                           "foreach ($o as &$v);",
                                           "$closure->fromCallable('f');"};

    for (size_t i = 0; i < COUNT_OF(breaches); i++) {
        analyze(breaches[i], "");
        cr_expect(known->is_closed && !known->is_sealed, "%s", breaches[i]);
    }
    analyze("$o->m($o->p, count($argv), strlen('a'));", "");
    cr_expect(known->is_sealed);
}

Test(index, an_open_world_resolves_only_what_is_hoisted_first)
{
    analyze(OPEN "function first() {} if ($argc) { function maybe() {} } class A {} strlen('');",
            "function other() {} class B {}");
    cr_expect(function("FIRST").func && function("first").is_declared && function("strlen").builtin && class("a"));
    cr_expect(!function("maybe").func && !function("other").func && !class("B"));
    cr_expect_not(function("missing").is_absent);
}

Test(index, a_closed_world_resolves_what_is_declared_once)
{
    analyze("if ($argc) { function twice() {} class Twice {} function once() {} }",
            "function twice() {} class Twice {} class Once {}");
    cr_expect(function("once").func && !function("once").is_declared);
    cr_expect(class("Once") && !index_class_is_declared(known, known->units.items, class("Once")));
    cr_expect(!function("twice").func && !function("twice").is_absent && !class("Twice"));
    cr_expect(function("missing").is_absent);
}

Test(index, a_polyfill_does_not_take_a_builtins_name)
{
    analyze("strlen(''); if (!$argc) { function strlen($text) {} class ArrayObject {} }", "");
    cr_expect(function("strlen").builtin && !function("strlen").func && !class("ArrayObject"));
}

Test(index, a_class_is_a_leaf_only_if_nothing_can_extend_it)
{
    analyze("class A {} class B extends A {}", "");
    cr_expect(!index_class_is_leaf(known, class("A")) && index_class_is_leaf(known, class("B")));
    analyze(OPEN "class A {} final class B {}", "");
    cr_expect(!index_class_is_leaf(known, class("A")) && index_class_is_leaf(known, class("B")));
    analyze("class A {} new class extends A {};", "");
    cr_expect_not(index_class_is_leaf(known, class("A")));
    analyze("class A {} class_alias('A', 'B');", "");
    cr_expect_not(index_class_is_leaf(known, class("A")));
    analyze("class A {} $argv[1]('A', 'Alias');", "class B extends Alias {}");
    cr_expect_not(index_class_is_leaf(known, class("A")));
}

Test(index, lists_overriders)
{
    analyze("class A { function m() {} function n() {} } class B extends A {}",
            "class C extends B { function M() {} }");
    const IndexedFunc *overridden = method("B", "m", (Scope){0}).member, *alone = method("B", "n", (Scope){0}).member;

    cr_assert(overridden && alone);
    cr_expect(overridden->overriders.count == 1 && overridden->overriders.items[0]->class == class("C"));
    cr_expect(!alone->overriders.count && !class("A")->has_opaque_heirs);
    cr_expect(method("B", "missing", (Scope){0}).is_absent);
}

Test(index, traits_are_flattened_unless_rules_rename_them)
{
    analyze("trait T { function m() {} } class A {} class B extends A { use T; } class C { use T { m as private; } }",
            "");
    FoundMember found = method("B", "m", (Scope){0}), renamed = method("C", "m", (Scope){0});

    cr_expect(found.member && found.owner == class("B") && class("A")->has_opaque_heirs);
    cr_expect(!renamed.member && !renamed.is_absent);
}

Test(index, a_private_method_wins_in_its_own_scope)
{
    analyze("class A { private function m() {} } class B extends A { function m() {} }", "");
    cr_expect(method("B", "m", (Scope){.class = class("A")}).owner == class("A"));
    cr_expect(method("B", "m", (Scope){0}).owner == class("B"));
    cr_expect_null(method("B", "m", (Scope){.is_unknown = true}).member);
    cr_expect_null(method("A", "m", (Scope){0}).member);
}

Test(index, infers_results_and_impacts_through_calls)
{
    analyze(OPEN "function a() { return b() + 1; } function b() { return 2; } function c() { return c(); }", "");
    const Fact *sum = &function("a").func->returns;

    cr_expect(type_equal(sum->type, type_of_literal(value_int(3))) && !sum->impact);
    cr_expect(function("c").func->returns.impact & IMPACT_LASTS);
}

Test(index, infers_parameters_only_where_all_callers_are_known)
{
    analyze("function f($n) {} f(1);", "f(5);");
    cr_expect(type_equal(function("f").func->params[0].type, type_of_range((Range){1, 5})));
    analyze("function f($n) {} f(1); f(...$argv);", "");
    cr_expect(type_equal(function("f").func->params[0].type, ANY_VALUE));
    analyze("function f($n) {} f(1); $argv[1]();", "");
    cr_expect_null(function("f").func->params);
}

static Type parameter_of_private_method(const char *callers)
{
    analyze("class A { private static function m($n) {} function call() { $this->m(1); self::m(2); } }", callers);
    const IndexedFunc *func = name_map_find(&class("A")->methods, SLICE("m"));

    return func->params ? func->params[0].type : ANY_VALUE;
}

Test(index, infers_the_parameters_of_a_private_method_that_no_other_call_may_mean)
{
    cr_expect(type_equal(parameter_of_private_method("$o->other(0.5);"), type_of_range((Range){1, 2})));
    cr_expect(type_equal(parameter_of_private_method("$f = fn () => $this->M(0.5);"), ANY_VALUE));
    cr_expect(type_equal(parameter_of_private_method("$f = fn () => self::$name(0.5);"), ANY_VALUE));
}

Test(index, infers_private_properties_from_every_write)
{
    analyze("class A { private $set = 1, $bound = 1, $removed = 1, $passed; function m() {"
            "    $this->set = 0.5; $r = &$this->bound; unset($this->removed); $this->passed[0]->other = 1; } }",
            "");
    cr_expect_eq(property_kinds("set"), MAY_BE_NUMBER);
    cr_expect_eq(property_kinds("bound"), MAY_BE_ANY);
    cr_expect_eq(property_kinds("removed"), MAY_BE_ANY);
    cr_expect_eq(property_kinds("passed"), MAY_BE_NULL | MAY_BE_ARRAY);
}

Test(index, a_release_runs_no_code_where_nothing_has_a_finalizer)
{
    static const char *const finalizers[] = {"class B { function __destruct() {} }",
                                             "trait T { function m() {} } class B { use T { m as __destruct; } }",
                                             "function g() { try { yield; } finally { echo 1; } }", "new WeakMap();"};
    const char *dropping = "class A {} function drop(A $a) {} drop(new A());";

    analyze(dropping, "");
    cr_expect_eq(function("drop").func->returns.impact, IMPACT_LASTS);
    for (size_t i = 0; i < COUNT_OF(finalizers); i++) {
        analyze(dropping, finalizers[i]);
        cr_expect_eq(function("drop").func->returns.impact, IMPACT_ANY, "%s", finalizers[i]);
    }
}

Test(index, a_name_that_is_declared_once_is_likely_in_an_open_world)
{
    analyze(OPEN "function first() {} if ($argc) { class Twice {} }",
            "function other() {} class Once {} class Twice {}");
    const IndexedUnit *entry = known->units.items;

    cr_expect(index_likely_function(known, entry, name("other")) && index_likely_class(known, entry, name("once")));
    cr_expect(!index_likely_function(known, entry, name("first")) && !index_likely_class(known, entry, name("Twice")));
}
