#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <stdlib.h>

#include "base/memory.h"
#include "bytecode/mapping.h"
#include "inspect/dump.h"
#include "inspect/verify_repo.h"
#include "runtime/vm/vm.h"
#include "test/asm/text.h"
#include "test/emit/rich_sample.h"

/* A block of just the right size, so that a sanitizer sees any read past it. */
static char *copy_repo(const Sample *sample, size_t size)
{
    return memcpy(must_malloc(size ? size : 1), sample->bytes.data, size);
}

static void expect_place(Diagnostic *error)
{
    if (error->message && !strstr(error->message, ", offset ") && !strstr(error->message, "rebuild"))
        cr_assert_fail("%s", error->message);
    diagnostic_free(error);
}

/* Frees the bytes. A refusal must say where, and what is accepted must be usable to the last literal. A dump reads
 * without verifying first, so it sees the damage too. The formats take turns. */
static bool is_accepted(char *bytes, size_t size, size_t turn)
{
    Diagnostic error = {0};
    Buffer text = {0};
    Repo *repo = repo_open_bytes(bytes, size, &error);
    bool is_dumped = repo && dump_repo(&text, repo, (DumpOptions){.format = turn % (DUMP_DOT + 1)}, &error);

    expect_place(&error);
    bool accepted = repo && verify_repo(repo, &error);
    expect_place(&error);
    if (accepted && !is_dumped)
        cr_assert_fail("a sound repo cannot be dumped");
    repo_close(repo);
    buffer_free(&text);
    free(bytes);
    return accepted;
}

Test(damage, every_truncation_and_every_changed_byte_is_refused)
{
    Sample sample = rich_sample_new();
    uint32_t accepted = 0;

    sample_load(&sample);
    for (size_t at = 0; at < sample.bytes.length; at++) {
        char *changed = copy_repo(&sample, sample.bytes.length);
        changed[at] = (char)(changed[at] ^ 1 << at % 8);
        accepted += is_accepted(changed, sample.bytes.length, at) + is_accepted(copy_repo(&sample, at), at, at);
    }
    cr_expect_eq(accepted, 0);
    sample_free(&sample);
}

Test(damage, a_changed_byte_under_a_right_checksum_is_refused_or_harmless)
{
    static const uint8_t changes[] = {1, 8, 0x80, 0xff};
    Sample sample = rich_sample_new();
    uint32_t accepted = 0, tried = 0;

    sample_load(&sample);
    size_t covered = sample.repo->sections[SECTION_CHECKSUMS].offset;
    for (size_t at = 0; at < covered; at++) {
        for (size_t i = 0; i < COUNT_OF(changes); i++, tried++) {
            char *changed = copy_repo(&sample, sample.bytes.length);
            changed[at] = (char)(changed[at] + changes[i]);
            fill_checksums(changed, covered);
            accepted += is_accepted(changed, sample.bytes.length, tried);
        }
    }
    cr_expect(accepted > 0 && accepted < tried);
    sample_free(&sample);
}

static void collect_output(void *output, Slice text)
{
    buffer_append(output, text);
}

/* Frees the bytes. Whether the program printed "sound" and succeeded; if not, it must have ended with status 1. */
static bool runs_unharmed(char *bytes, size_t size)
{
    Diagnostic error = {0};
    Buffer output = {0};
    Repo *repo = repo_open_bytes(bytes, size, &error);
    int status = 1;

    expect_place(&error);
    if (repo) {
        Vm *vm = vm_new(&(VmOptions){.repo = repo, .host = &output, .write = collect_output});
        status = vm_run_main(vm, 1, (char *[]){"program", NULL});
        vm_free(vm);
    }
    if (status == 0 ? !slice_equal(buffer_slice(&output), SLICE("sound"))
                    : status != 1 || !slice_starts_with(SLICE("sound"), buffer_slice(&output)))
        cr_assert_fail("status %d after \"%s\"", status, buffer_text(&output));
    repo_close(repo);
    buffer_free(&output);
    free(bytes);
    return status == 0;
}

/* The padding spreads the pieces over several pages, so that some damage is met only while the program runs. */
Test(damage, a_run_is_refused_or_unharmed, .init = cr_redirect_stderr)
{
    Buffer text = {0};

    buffer_format(
        &text,
        "main { Echo \"so\"; PushNew \"A\"; Call 0; Pop; PushMethod _, \"end\"; Call 0; Echo _; Push 1; Return }\n"
        "function \"unused\" { Throw \"%*s\" }\n"
        "class \"A\" { method \"end\" { Get [\"k\" => [\"und\"]][\"k\"][0]; Return } }",
        2 * CHECKSUM_PAGE_SIZE, "");
    Unit *unit = unit_of_text(buffer_text(&text));
    Sample sample = {.bytes = repo_of_unit(unit)};
    size_t size = sample.bytes.length, unharmed = 0;

    cr_assert(runs_unharmed(copy_repo(&sample, size), size));
    for (size_t at = 0; at < size; at++) {
        char *changed = copy_repo(&sample, size);
        changed[at] = (char)(changed[at] ^ 1 << at % 8);
        unharmed += runs_unharmed(changed, size);
        cr_assert_not(runs_unharmed(copy_repo(&sample, at), at));
    }
    cr_expect_lt(unharmed, size / 2);
    buffer_free(&sample.bytes);
    unit_free(unit);
    buffer_free(&text);
}

Test(damage, another_version_asks_for_a_rebuild)
{
    Sample sample = sample_of("Throw 1");

    ((RepoHeader *)sample.bytes.data)->version++;
    cr_assert_null(repo_open_bytes(sample.bytes.data, sample.bytes.length, &sample.error));
    cr_expect(strstr(sample.error.message, "rebuild"));
    sample_free(&sample);
}

Test(damage, is_found_only_when_its_piece_is_read)
{
    Sample sample = sample_new();
    Diagnostic *error = &sample.error;

    sample_write(sample.main, "Throw 1");
    for (int i = 0; i < 500; i++)
        sample_write(unit_add_function(sample.unit, sample_string(&sample, "twin")), "Throw 2");
    sample_load(&sample);
    sample.bytes.data[sample.repo->sections[SECTION_DIRECTORY].offset - 2 * CHECKSUM_PAGE_SIZE] ^= 1;

    Repo *repo = repo_open_bytes(sample.bytes.data, sample.bytes.length, error);
    StoredUnit *unit = repo_read_unit(repo, 0, &sample.arena, error);
    cr_expect(unit_read_function(unit, 500, error) && unit_read_body(unit, 250, &sample.arena, error));
    cr_assert_not(verify_repo(repo, error));
    cr_expect(strstr(error->message, "units section") && strstr(error->message, "checksum"), "%s", error->message);
    repo_close(repo);
    sample_free(&sample);
}
