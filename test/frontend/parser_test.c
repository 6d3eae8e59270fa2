/* test/frontend/parser_test.c: the shape of trees, decoded literals, PHP's errors, and inputs of great size. */
#include <criterion/criterion.h>

#include "frontend/php/parser.h"

static Arena arena;
static ParsedFile file;
static Diagnostic error;

static void release(void)
{
    diagnostic_free(&error);
    arena_free(&arena);
}

TestSuite(parser, .fini = release);

static bool parse(const char *code)
{
    diagnostic_free(&error);
    return php_parse(&arena, slice_of(code), (SourceOptions){.starts_in_code = true}, &file, &error);
}

static const Ast *statement(const char *code)
{
    cr_assert(parse(code), "%s", error.message);
    return file.root->list.items[0];
}

static const Ast *expression(const char *code)
{
    return statement(code)->operand;
}

static void expect_error(const char *code, uint32_t line, const char *message)
{
    cr_assert_not(parse(code));
    cr_expect_str_eq(error.message, message);
    cr_expect_eq(error.range.line, line);
}

static const char *repeat(const char *head, const char *part, int count, const char *tail)
{
    Buffer text = {0};

    buffer_append(&text, slice_of(head));
    while (count--)
        buffer_append(&text, slice_of(part));
    buffer_append(&text, slice_of(tail));
    const char *copy = arena_text(&arena, buffer_slice(&text));
    buffer_free(&text);
    return copy;
}

static bool count_integers(const Ast *node, void *count)
{
    *(int *)count += node->kind == AST_INT;
    return true;
}

Test(parser, binds_operators_as_php_does)
{
    cr_expect_eq(expression("1 . 2 + 3;")->binary.op, BINARY_CONCAT);
    cr_expect_eq(expression("-2 ** 2;")->kind, AST_UNARY);
    cr_expect_eq(expression("$a ?? $b ?? $c;")->binary.right->kind, AST_BINARY);
    cr_expect_eq(expression("!$a = 1;")->unary.operand->kind, AST_ASSIGN);
    cr_expect_eq(expression("$a = 1 and 2;")->binary.op, BINARY_AND);
    cr_expect_eq(expression("clone ($a)->b;")->operand->kind, AST_PROPERTY);
    cr_expect_eq(expression("clone($a, []);")->kind, AST_CALL);
}

Test(parser, decodes_literals)
{
    cr_expect_eq(expression("0x1_F;")->integer, 31);
    cr_expect_eq(expression("0o17;")->integer, 15);
    cr_expect_eq(expression("1_0.5e1;")->number, 105.0);
    cr_expect(slice_equal(expression("\"\\x41\\101\\u{20AC}\\q\\0\";")->text, SLICE("AA\xE2\x82\xAC\\q\0")));
    cr_expect(slice_equal(expression("'\\n\\'\\\\';")->text, SLICE("\\n'\\")));
    cr_expect(slice_equal(expression("<<<A\n   x\\t\n\n  y\r\n  A;")->text, SLICE(" x\t\n\ny")));
}

Test(parser, keeps_what_reflection_and_the_runtime_need)
{
    const Ast *function = statement("/** doc */\nfunction f() {\n fn() => yield;\n}");

    cr_expect(slice_equal(function->function->doc_comment, SLICE("/** doc */")));
    cr_expect(function->line == 2 && function->range.end_line == 4);
    cr_expect_not(function->flags & AST_GENERATOR);
    cr_expect_eq(statement("__halt_compiler(); /* (")->integer, 18);
    statement("(INTEGER) 1;");
    cr_expect_str_eq(file.warnings->message, "Non-canonical cast (integer) is deprecated, use the (int) cast instead");
}

Test(parser, reports_errors_in_the_words_of_php)
{
    expect_error("return 1\nx;", 2, "syntax error, unexpected identifier \"x\", expecting \";\"");
    expect_error("1 < 2 < 3;", 1, "syntax error, unexpected token \"<\"");
    expect_error("{\nf(1];", 2, "Unclosed '(' does not match ']'");
    expect_error("{\n", 2, "Unclosed '{' on line 1");
    expect_error("1);", 1, "Unmatched ')'");
    expect_error("019;", 1, "Invalid numeric literal");
    cr_expect_not(file.is_compile_error);
    expect_error("class A { public private $a; }", 1, "Multiple access type modifiers are not allowed");
    cr_expect(file.is_compile_error);
}

Test(parser, takes_chains_of_any_length)
{
    int count = 0;

    ast_walk(expression(repeat("1", " . 1", 100000, ";")), count_integers, &count);
    cr_expect_eq(count, 100001);
    cr_expect_eq(statement(repeat("if (1);", "else if (1);", 20000, ""))->conditional.branches.count, 20001);
}

Test(parser, limits_nesting)
{
    static const char *const parts[] = {"(",      "[",     "{",      "f(",    "$",           "!",
                                        "A::",    "list(", "fn($a=", "if(1)", "function(){", "new class{const A=",
                                        "\"{$a[", "#[A("};

    for (size_t i = 0; i < COUNT_OF(parts); i++)
        expect_error(repeat("", parts[i], 2 * AST_DEPTH_LIMIT, ""), 1, "Code is nested more than 3000 levels deep");
}
