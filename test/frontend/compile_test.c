/* test/frontend/compile_test.c: the code and declarations that PHP source becomes, PHP's messages, and large inputs.
 *
 * Every unit is also emitted, which applies the verifier's rules. What the code does is tested in test/php/language.
 */
#include <criterion/criterion.h>

#include "emit/emit.h"
#include "frontend/php/compile.h"

static Unit *unit;
static Diagnostic error;
static Buffer text;

static void forget_unit(void)
{
    if (unit)
        unit_free(unit);
    unit = NULL;
    diagnostic_free(&error);
}

static void release(void)
{
    forget_unit();
    buffer_free(&text);
}

TestSuite(compile, .fini = release);

static void compile_with(const char *code, PhpOptions options)
{
    Diagnostic fault = {0};

    forget_unit();
    options.is_eval = !options.is_system;
    unit = php_compile(SLICE("/app/test.php"), slice_of(code), &options, &error);
    EmittedUnit *emitted = emit_unit(unit, &fault);
    cr_assert(emitted, "%s", fault.message);
    emitted_unit_free(emitted);
}

static void compile(const char *code)
{
    compile_with(code, (PhpOptions){0});
    cr_assert_null(error.message, "%s", error.message);
}

static const Func *function(uint32_t index)
{
    cr_assert_lt(index, unit->functions.count);
    return unit->functions.items[index];
}

static uint32_t count_op(const Func *func, Opcode op)
{
    uint32_t count = 0;

    VEC_EACH (block, func->blocks) {
        VEC_EACH (instruction, (*block)->code)
            count += instruction->op == op;
    }
    return count;
}

/* For code without branches. Each instruction is followed by its line if that is not the first. */
static void expect_code(const char *code, const char *expected)
{
    compile(code);
    text.length = 0;
    VEC_EACH (instruction, function(0)->blocks.items[0]->code) {
        buffer_format(&text, "%s%s", text.length ? " " : "", op_info[instruction->op].name);
        if (instruction->range.line > 1)
            buffer_format(&text, ":%u", instruction->range.line);
    }
    cr_expect_str_eq(buffer_text(&text), expected, "%s gives %s", code, buffer_text(&text));
}

static void expect_error(const char *code, uint32_t line, const char *message)
{
    compile_with(code, (PhpOptions){0});
    cr_assert_not_null(error.message, "%s", code);
    cr_expect_str_eq(error.message, message);
    cr_expect_eq(error.range.line, line, "%s", code);
    cr_expect_str_eq(VEC_LAST(unit->info.messages).text->data, message);
    cr_expect_eq(unit->functions.count + unit->classes.count, 1);
}

Test(compile, names_variables_as_operands_only_where_php_reads_them_late)
{
    expect_code("return $a + ($a = 5);", "Set Add Return");
    expect_code("return [$a, $b];", "NewList Return");
    expect_code("return [$a, $b++, $c];", "Push IncDec NewList Return");
    expect_code("return \"$a-$b-$c\";", "Join Return");
    expect_code("return \"$a-{$b[0]}-$c\";", "Cast Get Join Return");
    expect_code("$a[0] = $a; return;", "Push Set Pop Push Return");
}

Test(compile, makes_one_path_of_a_chain_unless_it_spans_lines)
{
    expect_code("return $a->b[$c]->d;", "Get Return");
    expect_code("return $a->b\n->c\n->d;", "Get Get:2 Get:3 Return:3");
    expect_code("return $a\n->b(\n$c);", "PushMethod:2 Pass:3 Call:2 Return:3");
}

Test(compile, folds_only_what_is_silent_and_needs_no_setting)
{
    expect_code("return ['a' => 1 + 2, ...[4], 'b' . 1 => !null][0];", "Push Return");
    expect_code("return 1 % 0;", "Modulo Return");
    expect_code("return '1x' + 1;", "Add Return");
    expect_code("return 0.1 . '';", "Concat Return");
}

Test(compile, uses_tables_only_for_cases_that_compare_by_identity)
{
    compile("switch ($a) { case 'x': case 'y': case 'x': f(); }");
    cr_expect_eq(count_op(function(0), OP_SwitchString), 1);
    compile("switch ($a) { case 'x': case '1': f(); }");
    cr_expect_eq(count_op(function(0), OP_SwitchString), 0);
    compile("echo match ($a) { 1, '1' => 2 };");
    cr_expect_eq(count_op(function(0), OP_SwitchString) + count_op(function(0), OP_SwitchInt), 2);
}

Test(compile, numbers_variables_as_php_does_and_reuses_temporaries)
{
    compile("function f($p) { while ($test) { $body = @$a; } $z = @$b; }");
    text.length = 0;
    VEC_EACH (local, function(1)->locals)
        buffer_format(&text, "%s ", local->name ? local->name->data : "-");
    cr_expect_str_eq(buffer_text(&text), "p body - a test z b ");
}

Test(compile, keeps_the_stack_and_iterators_in_order_through_any_jump)
{
    compile("function &f(&$a) { foreach ($a as $k => [&$x, $y[g()]]) { switch (g()) { case 1:"
            " try { try { if ($x) return $x; if ($y) continue 2; goto out; } catch (E) { break 2; } }"
            " finally { try { if ($k) return $y; } finally { g($a?->b(throw $k), match (g()) { 1 => @$k }); } } } }"
            " out: return $a[g()] ?\?= $a |> g(...); }");
    cr_expect_eq(function(1)->iterator_count, 1);
}

Test(compile, describes_parameters)
{
    compile(
        "namespace N; use X\\Y; function f(null|iterable|Y $a, float $b = 1, $c = Y::Z, $d = [1 + 1, E], ...$e) {}");
    const FuncInfo *info = &function(1)->info;
    cr_expect_eq(info->required_count, 1);
    cr_expect_str_eq(info->params.items[0].constraint.spelling->data, "Traversable|X\\Y|array|null");
    cr_expect_eq(info->params.items[1].default_value.value.tag, KIND_DOUBLE);
    cr_expect_str_eq(info->params.items[2].default_text->data, "\\X\\Y::Z");
    cr_expect(info->params.items[2].flags & PARAM_NAMES_CONSTANT);
    cr_expect_str_eq(info->params.items[3].default_text->data, "[2, N\\E]");
    cr_expect(function(info->params.items[3].default_value.function)->info.flags & FUNC_INITIALIZER);
    cr_expect_eq(function(1)->default_entries.items[4], NO_INDEX);
}

Test(compile, hoists_classes_as_php_does)
{
    static const Hoisting expected[] = {HOIST_ALWAYS, HOIST_IF_LINKABLE, HOIST_NEVER, HOIST_NEVER, HOIST_NEVER};

    compile("class A {} class B extends A {} class C implements I {} enum D {} if ($a) { class E {} }");
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        cr_expect_eq(unit->classes.items[i]->hoisting, expected[i]);
}

Test(compile, reports_errors_with_the_text_and_line_of_php)
{
    expect_error("\n$a = $b[];", 2, "Cannot use [] for reading");
    expect_error("while (1) {\nbreak 3; }", 2, "Cannot 'break' 3 levels");
    expect_error("\ngoto in;\ntry {} finally { in: }", 2, "jump into a finally block is disallowed");
    expect_error("function f(\nint|INT $a) {}", 2, "Duplicate type int is redundant");
    expect_error("class K {\nconst A = $b; }", 2, "Constant expression contains invalid operations");
    expect_error("class K {\nstatic function __get($a) {} }", 2, "Method K::__get() cannot be static");
    expect_error("class K {\nreadonly $p; }", 2, "Readonly property K::$p must have type");
    expect_error("#[Override]\nfunction f() {}", 2,
                 "Attribute \"Override\" cannot target function (allowed targets: method, property)");
}

Test(compile, warns_once_about_code_that_is_lowered_twice)
{
    compile("while (`a`) {} function f($a = static function (int $b = null) {}) {}");
    cr_assert_eq(unit->info.messages.count, 2);
    cr_expect_eq(unit->info.messages.items[0].level, E_DEPRECATED);
}

Test(compile, turns_steering_attributes_into_flags)
{
    compile_with(
        "<?php const A = 1; #[Native('reads_vm', as: 'b')] function exit(#[NoDefault] $a = null, $b = \"\\n\") {}",
        (PhpOptions){.is_system = true});
    cr_assert_null(error.message, "%s", error.message);
    const FuncInfo *info = &function(1)->info;
    cr_expect_eq(unit->info.flags, UNIT_SYSTEM | UNIT_MERGE_ONLY);
    cr_expect_eq(unit->info.constants.items[0].value.value.integer, 1);
    cr_expect_eq(info->effects, EFFECT_READS_VM);
    cr_expect_str_eq(info->native_name->data, "b");
    cr_expect_eq(info->params.items[0].flags, PARAM_NO_DEFAULT);
    cr_expect_str_eq(info->params.items[1].default_text->data, "\"\\n\"");
    cr_expect_eq(info->attributes.count + function(1)->blocks.count, 0);
}

/* `piece` is repeated with its number after it. */
static void compile_repeated(const char *start, const char *piece, const char *end)
{
    text.length = 0;
    buffer_append(&text, slice_of(start));
    for (int i = 0; i < 100000; i++)
        buffer_format(&text, "%s%d", piece, i);
    buffer_append(&text, slice_of(end));
    compile(buffer_text(&text));
}

Test(compile, follows_long_chains_without_recursion)
{
    compile_repeated("return 'a'", " . ", ";");
    cr_expect_eq(count_op(function(0), OP_Push), 1);
    compile_repeated("return $a", " . $a", ";");
    compile_repeated("return $a", " + ", ";");
    compile_repeated("assert($a", " || $a > ", ");");
    compile_repeated("return [$a", ", ", "];");
    compile_repeated("switch ($a) { default", ": f(); case ", ": }");
    cr_expect_eq(count_op(function(0), OP_SwitchInt), 1);
}
