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
    CALLS_PER_GRAPH = 4
};

typedef struct Sample {
    uint64_t seed;
    Arena arena;
    Random random;
    Graph *graphs[GRAPHS_PER_SEED];
} Sample;

/* The host's side */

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

static KilnValue call_method(KilnVm *vm, KilnValue object, const char *name)
{
    KilnValue result;

    kiln_vm_call(vm, kiln_list((KilnValue[]){object, kiln_string(name)}, 2), NULL, 0, &result, NULL);
    return result;
}

/* The caller holds the first exception, which holds its causes. */
static void log_chain(KilnVm *vm, Buffer *log, KilnValue exception)
{
    int64_t digest = 0;
    KilnValue class_name;

    for (KilnValue each = exception; each.kind == KILN_OBJECT; each = call_method(vm, each, "getPrevious"))
        digest += call_method(vm, each, "getCode").integer + 1;
    kiln_vm_call(vm, kiln_string("get_class"), &exception, 1, &class_name, NULL);
    log_exception(log, class_name.kind == KILN_STRING ? class_name.bytes : "no exception", digest);
}

static void host_caught(KilnVm *vm, void *log, const KilnValue *arguments, UNUSED size_t count)
{
    log_chain(vm, log, arguments[0]);
}

static void run_in_vm(Fixture *fixture, const Graph *graph, const int64_t *numbers, uint32_t count)
{
    KilnValue arguments[MAX_PARAMS], result;

    for (uint32_t i = 0; i < count; i++)
        arguments[i] = kiln_int(numbers[i]);
    fixture->output.length = 0;
    KilnStatus status = kiln_vm_call(fixture->vm, kiln_string(graph->name), arguments, count, &result, &fixture->error);
    if (status == KILN_THREW) {
        kiln_vm_keep(fixture->vm, result, NULL);
        log_chain(fixture->vm, &fixture->output, result);
        kiln_vm_drop(fixture->vm, result, NULL);
    } else if (status == KILN_OK) {
        buffer_append_byte(&fixture->output, '=');
        describe_value(&fixture->output, result);
    } else {
        buffer_append(&fixture->output, slice_of(fixture->error.message));
    }
}

/* The property */

static void compare_runs(Sample *sample, Fixture *fixture, const Graph *graph)
{
    for (uint32_t call = 0; call < CALLS_PER_GRAPH; call++) {
        uint32_t count = graph->required_count + call % (graph->param_count - graph->required_count + 1);
        int64_t arguments[MAX_PARAMS];
        Buffer expected = {0};

        for (uint32_t i = 0; i < count; i++)
            arguments[i] = random_below(&sample->random, 8);
        graph_evaluate(graph, arguments, count, &expected);
        run_in_vm(fixture, graph, arguments, count);
        if (!slice_equal(buffer_slice(&fixture->output), buffer_slice(&expected)))
            cr_assert_fail("seed %" PRIu64 ", %s with %u arguments:\n%s\nbut it should be:\n%s", sample->seed,
                           graph->name, count, buffer_text(&fixture->output), buffer_text(&expected));
        buffer_free(&expected);
    }
}

static void build_sample(Sample *sample, Fixture *fixture)
{
    fixture_begin(fixture);
    graph_build_support(fixture->unit);
    for (uint32_t i = 0; i < GRAPHS_PER_SEED; i++) {
        Graph *graph = graph_generate(&sample->arena, &sample->random, i % 2 ? sample->graphs[i - 1] : NULL);
        snprintf(graph->name, sizeof graph->name, "graph%u", i);
        graph_build(graph, fixture->unit);
        sample->graphs[i] = graph;
    }
    if (!kiln_check_unit(fixture->unit, &fixture->error))
        cr_assert_fail("seed %" PRIu64 ": %s", sample->seed, fixture->error.message);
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
    bool is_done = emitted && emit_repo(&(RepoContents){.units = &emitted, .unit_count = 1, .entry = emitted}, again, error);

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

static void check_seed(uint64_t seed, bool analyzes)
{
    Sample sample = {.seed = seed, .random = {seed * 0x9e3779b97f4a7c15U}};
    Fixture fixture;

    build_sample(&sample, &fixture);
    fixture_link(&fixture, analyzes);
    verify_stored(&sample, &fixture);
    round_trip(&sample, fixture.bytes);
    fixture_run(&fixture);
    kiln_vm_bind(fixture.vm, "mix", host_mix, NULL);
    kiln_vm_bind(fixture.vm, "caught", host_caught, &fixture.output);
    for (uint32_t i = 0; i < GRAPHS_PER_SEED; i++)
        compare_runs(&sample, &fixture, sample.graphs[i]);
    fixture_free(&fixture);
    arena_free(&sample.arena);
}

static void check_seeds(bool analyzes)
{
    char *chosen = getenv("KILN_SEEDS");
    uint64_t first = chosen ? strtoull(chosen, &chosen, 10) : 1;
    uint64_t count = !chosen ? SEED_COUNT : *chosen ? strtoull(chosen + 1, NULL, 10) : 1;

    for (uint64_t seed = first; seed < first + count; seed++)
        check_seed(seed, analyzes);
}

Test(random_graphs, run_as_they_are_built)
{
    check_seeds(false);
}

Test(random_graphs, run_the_same_after_analysis)
{
    check_seeds(true);
}
