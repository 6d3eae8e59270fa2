/* test/api/property_test.c: random graphs do what a direct evaluation of them does.
 *
 * A failure names its seed. KILN_SEEDS=FIRST,COUNT chooses other seeds, or just that one.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "emit/emit.h"
#include "frontend/asm/assemble.h"
#include "inspect/dump.h"
#include "test/api/fixture.h"
#include "test/api/graph.h"

enum {
    SEED_COUNT = 300,
    GRAPHS_PER_SEED = 10, /* every other one may call the one before */
    TRIALS_PER_GRAPH = 4,
    TRIAL_COUNT = GRAPHS_PER_SEED * TRIALS_PER_GRAPH
};

typedef enum Treatment {
    AS_BUILT,
    ANALYZED_FOR_A_HOST,
    ANALYZED_ALONE /* the optimizer sees every call, and so the values of parameters */
} Treatment;

typedef struct Sample {
    uint64_t seed;
    Arena arena;
    Trial trials[TRIAL_COUNT];
} Sample;

static void host_mix(KilnVm *vm, UNUSED void *context, const KilnValue *arguments, size_t count)
{
    int64_t mixed = 0;

    for (size_t i = 0; i < count; i++)
        mixed = mix_in(mixed, arguments[i].integer);
    if (mix_is_unlucky(mixed))
        kiln_vm_throw(vm, exception_names[RUNTIME_EXCEPTION], "unlucky");
    else
        kiln_vm_return(vm, kiln_int(mixed));
}

static void choose_trials(Trial *trials, const Graph *graph, Random *random)
{
    for (uint32_t i = 0; i < TRIALS_PER_GRAPH; i++) {
        trials[i].graph = graph;
        trials[i].count = graph->required_count + i % (graph->param_count - graph->required_count + 1);
        for (uint32_t j = 0; j < trials[i].count; j++)
            trials[i].arguments[j] = random_below(random, 8);
    }
}

static void build_sample(Sample *sample, Fixture *fixture)
{
    Random random = {sample->seed * 0x9e3779b97f4a7c15U};
    Graph *graph = NULL;

    graph_build_support(fixture->unit);
    for (size_t i = 0; i < GRAPHS_PER_SEED; i++) {
        graph = graph_generate(&sample->arena, &random, i % 2 ? graph : NULL);
        snprintf(graph->name, sizeof graph->name, "graph%zu", i);
        graph_build(graph, fixture->unit);
        choose_trials(&sample->trials[i * TRIALS_PER_GRAPH], graph, &random);
    }
    graph_build_trials(fixture->unit, sample->trials, TRIAL_COUNT);
}

static void compare_logs(const Sample *sample, const char *log)
{
    for (const Trial *trial = sample->trials; trial < sample->trials + TRIAL_COUNT; trial++) {
        Buffer line = {0};

        graph_evaluate(trial, &line);
        if (strncmp(log, buffer_text(&line), line.length) != 0)
            cr_assert_fail("seed %" PRIu64 ", %s with %u arguments:\n%.*s\nbut it should be:\n%s", sample->seed,
                           trial->graph->name, trial->count, (int)strcspn(log, "\n"), log, line.data);
        log += line.length;
        buffer_free(&line);
    }
}

/* Reading a unit verifies its bytes afresh. */
static void verify_stored(const Sample *sample, Fixture *fixture)
{
    KilnReader *reader = kiln_reader_new(fixture->repo, 0, &fixture->error);

    if (!reader)
        cr_assert_fail("seed %" PRIu64 ": %s", sample->seed, fixture->error.message);
    kiln_reader_free(reader);
}

static bool reassemble(Slice repo_bytes, Buffer *again, Diagnostic *error)
{
    Repo *repo = repo_open_bytes(repo_bytes.data, repo_bytes.length, error);
    Buffer text = {0};
    Unit *unit = dump_repo(&text, repo, (DumpOptions){0}, error)
                     ? assemble_unit(SLICE("dump.kasm"), buffer_slice(&text), (AsmOptions){0}, error)
                     : NULL;
    EmittedUnit *emitted = unit ? emit_unit(unit, error) : NULL;
    bool is_done =
        emitted && emit_repo(&(RepoContents){.units = &emitted, .unit_count = 1, .entry = emitted}, again, error);

    emitted_unit_free(emitted);
    if (unit)
        unit_free(unit);
    buffer_free(&text);
    repo_close(repo);
    return is_done;
}

static void round_trip(const Sample *sample, Slice repo_bytes)
{
    Diagnostic error = {0};
    Buffer again = {0};

    if (!reassemble(repo_bytes, &again, &error))
        cr_assert_fail("seed %" PRIu64 ": line %u of the dump: %s", sample->seed, error.range.line, error.message);
    if (!slice_equal(repo_bytes, buffer_slice(&again)))
        cr_assert_fail("seed %" PRIu64 ": the dump assembles to other bytes", sample->seed);
    buffer_free(&again);
}

static void check_seed(uint64_t seed, Treatment treatment)
{
    Sample sample = {.seed = seed};
    Fixture fixture;

    fixture_begin(&fixture);
    fixture.options.standalone = treatment == ANALYZED_ALONE;
    build_sample(&sample, &fixture);
    if (!fixture_try_link(&fixture, treatment != AS_BUILT))
        cr_assert_fail("seed %" PRIu64 ": %s", seed, fixture.error.message);
    verify_stored(&sample, &fixture);
    round_trip(&sample, fixture.bytes);
    fixture_start(&fixture);
    kiln_vm_bind(fixture.vm, "mix", host_mix, NULL);
    if (kiln_vm_run(fixture.vm, NULL, NULL, &fixture.error) != KILN_OK)
        cr_assert_fail("seed %" PRIu64 ": %s", seed, fixture.error.message);
    compare_logs(&sample, buffer_text(&fixture.output));
    fixture_free(&fixture);
    arena_free(&sample.arena);
}

static void check_seeds(Treatment treatment)
{
    char *chosen = getenv("KILN_SEEDS");
    uint64_t first = chosen ? strtoull(chosen, &chosen, 10) : 1;
    uint64_t count = !chosen ? SEED_COUNT : *chosen ? strtoull(chosen + 1, NULL, 10) : 1;

    for (uint64_t seed = first; seed < first + count; seed++)
        check_seed(seed, treatment);
}

Test(random_graphs, run_as_they_are_built)
{
    check_seeds(AS_BUILT);
}

Test(random_graphs, run_the_same_after_analysis)
{
    check_seeds(ANALYZED_FOR_A_HOST);
}

Test(random_graphs, and_after_analysis_that_sees_every_call)
{
    check_seeds(ANALYZED_ALONE);
}
