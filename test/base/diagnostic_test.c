#include <criterion/criterion.h>

#include "base/diagnostic.h"

static void expect_rendering(const char *source, uint32_t line, uint32_t column, const char *expected)
{
    Diagnostic diagnostic = {0};
    Buffer out = {0};

    fail_at(&diagnostic, (SourceRange){line, column, line, column}, "bad %s", "thing");
    fail(&diagnostic, "a consequence");
    diagnostic_render(&out, &diagnostic, "error", SLICE("a.php"), slice_of(source));
    cr_expect_str_eq(buffer_text(&out), expected);
    buffer_free(&out);
    diagnostic_free(&diagnostic);
}

Test(diagnostic, points_at_the_column_whatever_the_line_ends)
{
    expect_rendering("one\r\ntwo\rthree four\n", 3, 7, "a.php:3:7: error: bad thing\nthree four\n      ^\n");
}

Test(diagnostic, keeps_the_caret_aligned_after_tabs_and_accents)
{
    expect_rendering("\t\xc3\xa9 x", 1, 5, "a.php:1:5: error: bad thing\n\t\xc3\xa9 x\n\t  ^\n");
}

Test(diagnostic, survives_a_position_past_the_end)
{
    expect_rendering("one\n", 2, 1, "a.php:2:1: error: bad thing\n\n^\n");
}
