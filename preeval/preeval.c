/* preeval/preeval.c: see the header.
 *
 * A statement counts whole or not at all. So a first trial only finds the last checkpoint before the obstacle, and a
 * second runs up to that one and stores the heap.
 */
#include "preeval/preeval.h"

#include "emit/emit.h"
#include "preeval/trial.h"
#include "runtime/startup/format.h"

/* Nothing has run at the first checkpoint. */
enum {
    FIRST_USEFUL_CHECKPOINT = 2
};

typedef struct Evaluator {
    Repo *repo;
    const PreevalOptions *options;
    Diagnostic *error;
    Slice names;        /* the section without a heap */
    Buffer best;        /* the section with the latest heap that could be stored, or empty */
    TrialResult stored; /* the trial that made it */
    TrialResult stopped;
} Evaluator;

static bool check_initializer(Repo *repo, const char *name, Diagnostic *error)
{
    Arena arena = {0};
    Symbol symbol;

    if (!repo_find_symbol(repo, SYMBOL_FUNCTION, slice_of(name), &symbol, error))
        return false;
    if (symbol.unit == NO_INDEX)
        return fail(error, "--init: the program declares no function %s()", name);

    StoredUnit *unit = repo_read_unit(repo, symbol.unit, &arena, error);
    const FuncInfo *info = unit ? unit_read_function(unit, symbol.index, error) : NULL;
    bool is_callable = info && (!info->required_count || fail(error, "--init: %s() needs arguments", name));
    arena_free(&arena);
    return is_callable;
}

static void write_names(Buffer *section, const PreevalOptions *options)
{
    buffer_append_bytes(section, &(StartupHeader){0}, sizeof(StartupHeader));
    for (uint32_t i = 0; i < options->initializer_count; i++)
        buffer_append_bytes(section, options->initializers[i], strlen(options->initializers[i]) + 1);
    ((StartupHeader *)section->data)->names_size = (uint32_t)(section->length - sizeof(StartupHeader));
    while (section->length % REPO_ALIGNMENT)
        buffer_append_byte(section, 0);
}

/* False if the heap at that checkpoint was not stored. */
static bool try_to_store(Evaluator *evaluator, uint32_t checkpoint)
{
    Buffer section = {0};
    TrialResult result = {0};

    buffer_append(&section, evaluator->names);
    trial_run(evaluator->repo, evaluator->options, checkpoint, &section, &result, evaluator->error);
    *(result.is_stored ? &evaluator->stored : &evaluator->stopped) = result;
    buffer_free(result.is_stored ? &evaluator->best : &section);
    if (result.is_stored)
        evaluator->best = section;
    return result.is_stored;
}

/* Only storing tells whether a heap can be stored. Halving finds one that can, just before one that cannot. */
static void store_latest(Evaluator *evaluator)
{
    uint32_t good = FIRST_USEFUL_CHECKPOINT - 1, bad = evaluator->stopped.checkpoints;

    if (bad <= good || try_to_store(evaluator, bad))
        return;
    while (bad - good > 1 && !evaluator->error->message) {
        uint32_t middle = good + (bad - good) / 2;
        *(try_to_store(evaluator, middle) ? &good : &bad) = middle;
    }
}

static const char *advice(Obstacle obstacle)
{
    switch (obstacle) {
    case OBSTACLE_INPUT: return "move it after the set-up, or use --ignore-external-input if no run has any";
    case OBSTACLE_FILE: return "use an absolute path, and add the file to the build or --embed it";
    case OBSTACLE_ERROR: return "each run will do the same";
    default: return "set-up that moves before it can be stored";
    }
}

static void begin_note(Buffer *notes, const TrialPlace *place)
{
    if (place->file[0])
        buffer_format(notes, "%s:%u: ", place->file, place->line);
    buffer_append(notes, SLICE("note: "));
}

static void write_notes(const Evaluator *evaluator, Buffer *notes)
{
    const TrialResult *stopped = &evaluator->stopped;

    if (evaluator->best.length) {
        begin_note(notes, &evaluator->stored.last_checkpoint);
        buffer_format(notes, "build-time evaluation got %s, and stored a heap of %zu bytes\n",
                      stopped->obstacle ? "up to here" : "to the end", evaluator->best.length);
    }
    if (!stopped->obstacle)
        return;
    begin_note(notes, stopped->stopped_at.file[0] ? &stopped->stopped_at : &stopped->last_checkpoint);
    buffer_format(notes, "build-time evaluation %s, as this ", evaluator->best.length ? "stopped" : "stored nothing");
    /* The program chose some of the text, and it goes to a terminal. */
    for (const char *at = stopped->what; *at; at++)
        buffer_append_byte(notes, (uint8_t)*at < ' ' ? '?' : (uint8_t)*at);
    buffer_format(notes, "; %s\n", advice(stopped->obstacle));
}

static void evaluate(Evaluator *evaluator, Buffer *notes)
{
    const PreevalOptions *options = evaluator->options;

    for (uint32_t i = 0; i < options->initializer_count; i++) {
        if (!check_initializer(evaluator->repo, options->initializers[i], evaluator->error))
            return;
    }
    if (!options->evaluates || repo_entry_unit(evaluator->repo) == NO_INDEX ||
        !trial_run(evaluator->repo, options, 0, NULL, &evaluator->stopped, evaluator->error))
        return;
    store_latest(evaluator);
    write_notes(evaluator, notes);
}

bool preeval_repo(Buffer *repo, const PreevalOptions *options, Buffer *notes, Diagnostic *error)
{
    Buffer names = {0};

    if (!options->evaluates && !options->initializer_count)
        return true;
    write_names(&names, options);

    Evaluator evaluator = {.options = options, .error = error, .names = buffer_slice(&names)};
    if (!options->initializer_count || emit_startup(repo, evaluator.names, error))
        evaluator.repo = repo_open_bytes(repo->data, repo->length, error);
    if (evaluator.repo) {
        evaluate(&evaluator, notes);
        repo_close(evaluator.repo);
    }
    if (!error->message && evaluator.best.length)
        emit_startup(repo, buffer_slice(&evaluator.best), error);
    buffer_free(&evaluator.best);
    buffer_free(&names);
    return !error->message;
}
