#include "base/spelling.h"
#include "inspect/highlight.h"
#include "test/asm/text.h"

static const char guarded_call[] = "function \"f\" {\n"
                                   "    param \"p\" default 1\n"
                                   "    local %n: int\n"
                                   "    try catch \"E\" @caught { PushFunction \"g\"; Call 0 }\n"
                                   "  @caught:\n"
                                   "    Return\n"
                                   "}";

/* The name and the literal would each end a comment, a JSON string or a DOT label if they were copied. */
static const char awkward[] = "class \"*/\\n\\\"\" { method \"\\\\\\xff\\x00\" { Throw \"\\\"];&lt;\\n\" } }";

Test(dump, text_shows_offsets_depths_positions_and_tables)
{
    expect_in_dump(guarded_call, (DumpOptions){.function_name = "f"},
                   "/*      0     0 */        PushFunction \"g\"                                      at 4:29..44\n",
                   "/*      7     1 */    Return ", "max_stack_cells 6, has calls\n",
                   "// FPI 0 {start=@3 end=@7 push=@0 call=@3}\n",
                   "// EH 0 {start=@0 end=@7 catches=[{class_name=\"E\" handler=@7}]}\n", "// DV entry of $p @8\n",
                   "parameters (1) $p\n", "ints (1) %1\n", NULL);
}

Test(dump, json_has_every_field)
{
    expect_in_dump(
        guarded_call, (DumpOptions){.format = DUMP_JSON}, "\"name\":\"f\",\"flags\":[\"hoisted\"]",
        "\"type\":null,\"default\":{\"value\":\"1\",\"function\":null}", "\"default_entries\":[8]",
        "{\"name\":null,\"type\":\"int\"}", "\"catches\":[{\"class_name\":\"E\",\"handler\":7}]",
        "{\"offset\":3,\"op\":\"Call\",\"immediates\":[\"0\",null,null],\"targets\":[],\"depth\":0,\"fpi\":0,",
        "\"ints\":{\"offset\":64,\"cells\":1}", NULL);
}

Test(dump, dot_has_regions_as_clusters_and_dashed_edges_to_handlers)
{
    expect_in_dump(guarded_call, (DumpOptions){.format = DUMP_DOT}, "subgraph cluster_u0_f1_r0 {\nlabel=\"try\"",
                   "u0_f1_0 -> u0_f1_7 [label=\" E \" style=dashed", "label=\"default $p\"", "u0_f1_8 -> u0_f1_0",
                   NULL);
}

Test(dump, any_bytes_stay_text)
{
    expect_in_dump(awkward, (DumpOptions){0}, "\n// \"*/\\n\\\"::\\\\\\xff\\x00\"\n", NULL);
    expect_in_dump(awkward, (DumpOptions){.format = DUMP_JSON},
                   "\"class\":\"*/\\u000a\\\"\",\"name\":\"\\\\\\u00ff\\u0000\"", NULL);
    expect_in_dump(awkward, (DumpOptions){.format = DUMP_DOT}, "label=\"*/\\\\x0a\\\"::\\\\\\\\xff\\\\x00 ",
                   "Throw \\\"\\\\\\\"];&amp;lt;\\\\n\\\"\\l", NULL);
}

static void expect_selection(const char *name, const char *expected)
{
    Unit *unit = unit_of_text("function \"Shop\\\\total\" native; class \"Shop\\\\Cart\" { method \"add\" native }");
    Buffer text = {0};
    Diagnostic error = {0};
    bool found = dump_unit(&text, unit, (DumpOptions){.function_name = name}, &error);

    cr_expect(found ? !!strstr(buffer_text(&text), expected) : strcmp(error.message, expected) == 0 && !text.length,
              "%s", found ? buffer_text(&text) : error.message);
    diagnostic_free(&error);
    buffer_free(&text);
    unit_free(unit);
}

Test(dump, finds_a_function_by_any_form_of_its_name)
{
    expect_selection("TOTAL", "#total.1");
    expect_selection("\\shop\\total", "#total.1");
    expect_selection("add", "#add.2");
    expect_selection("Cart::add", "#add.2");
    expect_selection("totl", "there is no function 'totl'; did you mean 'Shop\\total'?");
    expect_selection("Cart", "there is no function 'Cart'; did you mean 'Shop\\Cart::add'?");
    expect_selection("zebra", "there is no function 'zebra'");
}

Test(dump, suggests_only_the_nearest_names)
{
    static const char *const names[] = {"counter", "mount", "cone", "count", "Count", "count", "court"};
    Arena arena = {0};
    Suggestions near = {.wanted = SLICE("coumt")};

    for (size_t i = 0; i < COUNT_OF(names); i++)
        suggestions_offer(&near, &arena, slice_of(names[i]));
    cr_expect_str_eq(suggestions_text(&near, &arena), "; did you mean 'count', 'Count' or 'court'?");
    arena_free(&arena);
}

Test(dump, colour_leaves_what_is_in_strings_alone)
{
    Buffer out = {0};

    highlight_dump(&out, SLICE("/* 1 */ Echo \"\\\"// @a\", $b at 3\n"));
    cr_expect_str_eq(buffer_text(&out), "\033[2m/* 1 */\033[0m \033[1mEcho\033[0m \033[32m\"\\\"// @a\"\033[0m, "
                                        "\033[36m$b\033[0m \033[2mat 3\033[0m\n");
    buffer_free(&out);
}
