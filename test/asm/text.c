#include "test/asm/text.h"

#include "driver/assembly.h"
#include "emit/emit.h"

#define TEXT_PATH SLICE("/test/text.kasm")

static Unit *assemble_or_fail(Slice text, AsmOptions options)
{
    Diagnostic error = {0};
    Unit *unit = assemble_unit(TEXT_PATH, text, options, &error);

    cr_assert(unit, "%u:%u: %s in\n%.*s", error.range.line, error.range.column, error.message, SLICE_ARGS(text));
    return unit;
}

Unit *unit_of_text(const char *text)
{
    return assemble_or_fail(slice_of(text), (AsmOptions){.is_fragment = true});
}

Buffer repo_of_unit(const Unit *unit)
{
    Diagnostic error = {0};
    Buffer bytes = {0};
    EmittedUnit *emitted = emit_unit(unit, &error);

    cr_assert(emitted &&
                  emit_repo(&(RepoContents){.units = &emitted, .unit_count = 1, .entry = emitted}, &bytes, &error),
              "%s", error.message);
    emitted_unit_free(emitted);
    return bytes;
}

static Buffer dump_of(const Unit *unit, DumpOptions options)
{
    Diagnostic error = {0};
    Buffer dump = {0};

    cr_assert(dump_unit(&dump, unit, options, &error), "%s", error.message);
    return dump;
}

void expect_in_dump(const char *text, DumpOptions options, ...)
{
    Unit *unit = unit_of_text(text);
    Buffer dump = dump_of(unit, options);
    va_list passages;

    va_start(passages, options);
    for (const char *passage; (passage = va_arg(passages, const char *));)
        cr_expect(strstr(buffer_text(&dump), passage), "no\n%s\nin\n%s", passage, buffer_text(&dump));
    va_end(passages);
    expect_round_trip(unit);
    buffer_free(&dump);
    unit_free(unit);
}

void expect_round_trip(const Unit *unit)
{
    Buffer dump = dump_of(unit, (DumpOptions){0});
    Unit *copy = assemble_or_fail(buffer_slice(&dump), (AsmOptions){0});
    Buffer before = repo_of_unit(unit), after = repo_of_unit(copy);

    cr_expect(slice_equal(buffer_slice(&before), buffer_slice(&after)), "the repo changed:\n%s", buffer_text(&dump));
    buffer_free(&after);
    buffer_free(&before);
    unit_free(copy);
    buffer_free(&dump);
}

void expect_text_refused(const char *text, const char *place, const char *words)
{
    Diagnostic error = {0};
    Assembly assembly;
    Buffer found = {0};
    AsmOptions options = {.is_fragment = !strstr(text, "kasm")};

    cr_assert_not(assemble_and_verify(TEXT_PATH, slice_of(text), options, &assembly, &error), "accepted: %s", text);
    buffer_format(&found, "%u:%u", error.range.line, error.range.column);
    cr_expect(strcmp(buffer_text(&found), place) == 0 && strstr(error.message, words), "%s: %s\nfor %s",
              buffer_text(&found), error.message, text);
    buffer_free(&found);
    diagnostic_free(&error);
}
