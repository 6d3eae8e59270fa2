/* api/compiler/index.c: the way from built units to a repo: check, index, analyze, emit, link.
 *
 * Checking a unit is emitting it, which applies every rule of the verifier. So the optimizer sees only sound units, and
 * a program that is not analyzed is emitted only once.
 */
#include <stdlib.h>

#include "analysis/optimize.h"
#include "api/compiler/handles.h"
#include "api/shared/errors.h"
#include "base/parallel.h"
#include "model/system.h"

struct KilnIndex {
    KilnProgram *program;
    Program units; /* it borrows them */
    Index *facts;
    bool is_analyzed;
    VEC(Buffer) repos; /* that have been given out */
};

static const String *path_of(const KilnUnit *unit)
{
    return unit->unit->info.path;
}

static bool unit_is_sound(const KilnUnit *unit, KilnError *error)
{
    return !unit->mistake.message || error_export(error, &unit->mistake, path_of(unit)->data);
}

static bool units_are_sound(const KilnProgram *program, KilnError *error)
{
    VEC_EACH (unit, program->units) {
        if (!unit_is_sound(*unit, error))
            return false;
    }
    return true;
}

bool kiln_check_unit(KilnUnit *unit, KilnError *error)
{
    if (!unit)
        return error_format(error, "the unit is NULL");
    if (unit->stage == UNIT_BUILDING && !unit->mistake.message && unit_finish(unit))
        unit->emitted = emit_unit(unit->unit, &unit->mistake);
    unit->stage = MAX(unit->stage, UNIT_CHECKED);
    return unit_is_sound(unit, error);
}

static void check_task(void *program, size_t unit)
{
    kiln_check_unit(((KilnProgram *)program)->units.items[unit], NULL);
}

static int compare_paths(const void *a, const void *b)
{
    return slice_compare(string_slice(path_of(*(KilnUnit *const *)a)), string_slice(path_of(*(KilnUnit *const *)b)));
}

/* Threads add units in any order, which must not show in the repo. */
static bool sort_units(KilnProgram *program, KilnError *error)
{
    KilnUnit **units = program->units.items;

    if (!program->units.count)
        return error_format(error, "the program has no unit");
    qsort(units, program->units.count, sizeof(KilnUnit *), compare_paths);
    for (uint32_t i = 1; i < program->units.count; i++) {
        if (compare_paths(&units[i - 1], &units[i]) == 0)
            return error_format(error, "%s: two units have this path", path_of(units[i])->data);
    }
    return true;
}

static KilnIndex *make_index(KilnProgram *program, KilnOptions chosen)
{
    KilnIndex *index = ARENA_NEW(&program->arena, KilnIndex);
    OptimizeOptions options = {
        .level = chosen.per_function ? OPTIMIZE_FUNCTIONS : OPTIMIZE_PROGRAM,
        .jobs = chosen.jobs,
        .closed_world = chosen.closed_world,
        .has_host = !chosen.standalone,
        .system = system_repo(),
    };

    index->program = program;
    index->units.entry = program->entry ? program->entry->unit : NULL;
    VEC_EACH (unit, program->units)
        program_add_unit(&index->units, (*unit)->unit);
    index->facts = index_new(&index->units, &options);
    return index;
}

KilnIndex *kiln_index_new(KilnProgram *program, const KilnOptions *options, KilnError *error)
{
    KilnOptions chosen = options ? *options : (KilnOptions){0};

    if (!program || program->index) {
        error_format(error, program ? "the program has an index already" : "the program is NULL");
        return NULL;
    }
    if (!sort_units(program, error))
        return NULL;
    parallel_for(program->units.count, chosen.jobs, check_task, program);
    if (units_are_sound(program, error))
        program->index = make_index(program, chosen);
    return program->index;
}

void program_index_free(KilnIndex *index)
{
    if (!index)
        return;
    VEC_EACH (repo, index->repos)
        buffer_free(repo);
    index_free(index->facts);
    arena_free(&index->units.arena);
}

void kiln_analyze(KilnIndex *index)
{
    if (!index || index->is_analyzed)
        return;
    index_analyze(index->facts);
    index->is_analyzed = true;
}

bool kiln_emit_unit(const KilnIndex *index, KilnUnit *unit, KilnError *error)
{
    if (!index || !unit || unit->program != index->program)
        return error_format(error, "the unit is not one of the index's");
    if (index->is_analyzed && unit->stage == UNIT_CHECKED && !unit->mistake.message) {
        unit->stage = UNIT_OPTIMIZED;
        emitted_unit_free(unit->emitted);
        optimize_unit(index->facts, unit->unit);
        unit->emitted = emit_unit(unit->unit, &unit->mistake);
        if (!unit->emitted)
            fail_within(&unit->mistake, "Kiln's optimizer broke a rule");
    }
    return unit_is_sound(unit, error);
}

static void emit_task(void *context, size_t unit)
{
    const KilnIndex *index = context;

    kiln_emit_unit(index, index->program->units.items[unit], NULL);
}

static bool emit_units(KilnIndex *index, RepoContents *contents, KilnError *error)
{
    if (!index)
        return error_format(error, "the index is NULL");

    KilnProgram *program = index->program;
    parallel_for(program->units.count, index->facts->options.jobs, emit_task, index);
    if (!units_are_sound(program, error))
        return false;

    EmittedUnit **emitted = ARENA_ARRAY(&program->arena, EmittedUnit *, program->units.count);
    for (uint32_t i = 0; i < program->units.count; i++)
        emitted[i] = program->units.items[i]->emitted;
    *contents = (RepoContents){
        .units = emitted, .unit_count = program->units.count, .entry = program->entry ? program->entry->emitted : NULL};
    return true;
}

bool kiln_write_repo(KilnIndex *index, const char *path, KilnError *error)
{
    RepoContents contents;
    Diagnostic fault = {0};

    if (!path)
        return error_format(error, "the repo's path is NULL");
    return emit_units(index, &contents, error) &&
           (emit_repo_file(&contents, path, &fault) || error_export_take(error, &fault, NULL));
}

const void *kiln_repo_bytes(KilnIndex *index, size_t *size, KilnError *error)
{
    RepoContents contents;
    Diagnostic fault = {0};
    Buffer repo = {0};

    if (!emit_units(index, &contents, error))
        return NULL;
    if (!emit_repo(&contents, &repo, &fault)) {
        buffer_free(&repo);
        error_export_take(error, &fault, NULL);
        return NULL;
    }
    VEC_PUSH(&index->program->arena, index->repos, repo);
    if (size)
        *size = repo.length;
    return repo.data;
}
