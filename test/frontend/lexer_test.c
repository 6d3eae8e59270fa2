/* test/frontend/lexer_test.c: the lexer gives the tokens of token_get_all. */
#include <criterion/criterion.h>

#include "frontend/php/lexer.h"

/* `expected` lists kinds without "T_". A line number follows "@" wherever it changes. */
static void expect_tokens(Slice source, SourceOptions options, const char *expected)
{
    Arena arena = {0};
    Buffer out = {0};
    Lexer lexer;
    Token token;
    uint32_t line = 1;

    lexer_init(&lexer, &arena, source, options);
    for (lexer_next(&lexer, &token); token.kind != T_END; lexer_next(&lexer, &token)) {
        const TokenInfo *info = token_info(token.kind);
        buffer_format(&out, "%s%s", out.length ? " " : "", info ? info->name + 2 : (char[]){(char)token.kind, '\0'});
        if (token.range.line != line)
            buffer_format(&out, "@%u", token.range.line);
        line = token.range.line;
    }
    cr_expect_str_eq(buffer_text(&out), expected);
    buffer_free(&out);
    arena_free(&arena);
}

static const SourceOptions in_code = {.starts_in_code = true};

Test(lexer, obeys_its_options)
{
    expect_tokens(SLICE("<?x"), (SourceOptions){0}, "INLINE_HTML");
    expect_tokens(SLICE("<?x"), (SourceOptions){.short_open_tag = true}, "OPEN_TAG STRING");
    expect_tokens(SLICE("#!php\n<?PHP"), (SourceOptions){.skip_shebang = true}, "OPEN_TAG@2");
}

Test(lexer, counts_every_kind_of_line_break)
{
    expect_tokens(SLICE("1\r2\r\n3?>\r\nx"), in_code,
                  "LNUMBER WHITESPACE LNUMBER@2 WHITESPACE LNUMBER@3 CLOSE_TAG INLINE_HTML@4");
}

Test(lexer, reads_keywords_by_their_context)
{
    expect_tokens(SLICE("LIST->list"), in_code, "LIST OBJECT_OPERATOR STRING");
    expect_tokens(SLICE("enum A;enum("), in_code, "ENUM WHITESPACE STRING ; STRING (");
    expect_tokens(SLICE("yield/**/from;"), in_code, "YIELD_FROM ;");
    expect_tokens(SLICE("__halt_compiler();\"a"), in_code, "HALT_COMPILER ( ) ; INLINE_HTML");
}

Test(lexer, splits_strings_and_keeps_binary_bytes)
{
    expect_tokens(SLICE("\"a$b[0]{$c}\""), in_code,
                  "\" ENCAPSED_AND_WHITESPACE VARIABLE [ NUM_STRING ] CURLY_OPEN VARIABLE } \"");
    expect_tokens(SLICE("'\0'\0#\0"), in_code, "CONSTANT_ENCAPSED_STRING BAD_CHARACTER COMMENT");
    expect_tokens(SLICE("9223372036854775807+9223372036854775808"), in_code, "LNUMBER + DNUMBER");
}
