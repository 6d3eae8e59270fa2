/* test/fuzz/compiler_targets.c: source through the optimizer to a verified repo, and damaged repos and profiles. */
#include <stdlib.h>

#include "analysis/optimize.h"
#include "base/memory.h"
#include "bytecode/format.h"
#include "driver/assembly.h"
#include "emit/emit.h"
#include "frontend/php/compile.h"
#include "inspect/dump.h"
#include "inspect/verify_repo.h"
#include "model/system.h"
#include "native/choose.h"
#include "native/read_specimens.h"
#include "native/source_file.h"
#include "profile/report.h"
#include "runtime/lib/fold.h"
#include "runtime/vm/compiled/record.h"
#include "test/fuzz/targets.h"

#define PATH SLICE("/fuzz/input")

static void expect_sound_repo(const Unit *unit, const char *stage)
{
    Diagnostic error = {0};
    Buffer bytes = {0};
    EmittedUnit *emitted = emit_unit(unit, &error);
    RepoContents contents = {.units = &emitted, .unit_count = 1, .entry = emitted};
    Repo *repo =
        emitted && emit_repo(&contents, &bytes, &error) ? repo_open_bytes(bytes.data, bytes.length, &error) : NULL;

    if (!repo || !verify_repo(repo, &error))
        fuzz_fail(stage, error.message);
    repo_close(repo);
    emitted_unit_free(emitted);
    buffer_free(&bytes);
}

static void check_unit_take(Unit *unit)
{
    BuiltinRunner runner = {.lock = PTHREAD_MUTEX_INITIALIZER};
    OptimizeOptions options = {.level = OPTIMIZE_PROGRAM,
                               .jobs = 1,
                               .system = system_repo(),
                               .fold_builtin = builtin_runner_fold,
                               .fold_context = &runner};
    Program program = {.entry = unit};

    expect_sound_repo(unit, "as compiled");
    program_add_unit(&program, unit);
    Index *index = index_new(&program, &options);
    index_analyze(index);
    optimize_unit(index, unit);
    expect_sound_repo(unit, "as optimized");
    index_free(index);
    program_free(&program);
    builtin_runner_free(&runner);
}

void fuzz_php(Slice input)
{
    Diagnostic error = {0};
    Buffer text = {0};

    buffer_append(&text, input);
    check_unit_take(php_compile(PATH, buffer_slice(&text), &(PhpOptions){.marks_statements = true}, &error));
    diagnostic_free(&error);
    buffer_free(&text);
}

void fuzz_kasm(Slice input)
{
    Diagnostic error = {0};
    Assembly assembly = {0};

    if (assemble_and_verify(PATH, input, (AsmOptions){.frees_layout = true}, &assembly, &error)) {
        VEC_EACH (each, assembly.units) {
            check_unit_take(each->unit);
            each->unit = NULL;
        }
        assembly_free(&assembly);
    }
    diagnostic_free(&error);
}

/* Almost no change would get past the checksums, so they are made right. They are the last section. */
static void mend_checksums(char *bytes, size_t size)
{
    const RepoHeader *header = (const RepoHeader *)bytes;

    if (size < sizeof *header || !header->section_count ||
        header->section_count > (size - sizeof *header) / sizeof(SectionHeader))
        return;
    size_t covered = header->sections[header->section_count - 1].offset;
    if (covered % REPO_ALIGNMENT == 0 && covered + page_count(covered) * sizeof(uint32_t) <= size)
        fill_checksums(bytes, covered);
}

void fuzz_repo(Slice input)
{
    char *bytes = memcpy(must_malloc(input.length), input.data, input.length);
    Diagnostic error = {0};
    Buffer text = {0};

    mend_checksums(bytes, input.length);
    Repo *repo = repo_open_bytes(bytes, input.length, &error);
    if (repo) {
        DumpOptions options = {.format = hash_content(bytes, input.length) % (DUMP_DOT + 1)};
        Diagnostic of_dump = {0};
        bool is_dumped = dump_repo(&text, repo, options, &of_dump);

        if (verify_repo(repo, &error) && !is_dumped && repo_unit_count(repo))
            fuzz_fail("dumping a sound repo", of_dump.message);
        diagnostic_free(&of_dump);
        repo_close(repo);
    }
    diagnostic_free(&error);
    buffer_free(&text);
    free(bytes);
}

void fuzz_profile(Slice input)
{
    Profile profile = {0};
    Diagnostic error = {0};
    Buffer text = {0};

    if (profile_read(input, &profile, &error)) {
        report_tables(&text, &profile, 10);
        report_folded(&text, &profile);
    }
    arena_free(&profile.arena);
    diagnostic_free(&error);
    buffer_free(&text);
}

/* The input is the data of one line, so that its checksum and its Base64 do not stand in the fuzzer's way. */
void fuzz_specimen(Slice input)
{
    Arena arena = {0};
    SpecimenList specimens = {0};
    Diagnostic error = {0};
    Buffer line = {0};

    specimen_line_write(input, &line);
    if (read_specimens(buffer_slice(&line), &arena, &specimens, &error)) {
        SpecimenList chosen = choose_specimens(&specimens, NATIVE_ALL, &arena);
        SourceFiles files = write_source_files(&chosen, 1, true, &arena);
        VEC_EACH (file, files)
            buffer_free(file);
    }
    arena_free(&arena);
    diagnostic_free(&error);
    buffer_free(&line);
}
