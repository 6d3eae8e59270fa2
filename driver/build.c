#include "driver/build.h"

#include "analysis/passes/shake.h"
#include "base/file.h"
#include "base/parallel.h"
#include "driver/assembly.h"
#include "driver/includes.h"

static void report(Source *source, Diagnostic *error, Slice text)
{
    diagnostic_render(&source->report, error, "error", slice_of(source->given_path ? source->given_path : source->path),
                      text);
    diagnostic_free(error);
}

/* The source's unit, which the caller owns. NULL for assembly that has an error. */
static Unit *take_unit(const BuildOptions *options, Source *source, Slice text, Diagnostic *error)
{
    if (!source->assembled) {
        Assembly *assembly = &source->assembly;
        AsmOptions reading = {.frees_layout = options->optimize.level != OPTIMIZE_NOTHING};
        PhpOptions php = build_php_options(options);

        if (!is_assembly_path(source->path))
            return php_compile(slice_of(source->stored_path), text, &php, error);
        if (!assemble_and_verify(slice_of(source->stored_path), text, reading, assembly, error))
            return NULL;
        source->assembled = &assembly->units.items[assembly->entry];
    }
    Unit *unit = source->assembled->unit;
    source->assembled->unit = NULL;
    return unit;
}

static void emit_source(Source *source, Slice text)
{
    Diagnostic error = {0};

    source->emitted = emit_unit(source->unit, &error);
    if (!source->emitted)
        report(source, &error, text);
}

static void compile_text(const Build *build, Source *source, Slice text)
{
    const BuildOptions *options = build->options;
    Diagnostic error = {0};
    Unit *unit = take_unit(options, source, text, &error);

    if (error.message)
        report(source, &error, text);
    if (!unit)
        return;
    source->size = text.length;
    source->function_count = unit->functions.count;
    source->class_count = unit->classes.count;
    if (!source->assembled || !source->assembled->is_verbatim)
        unit_list_includes(unit, &source->includes);
    if (build->lists_needs)
        unit_list_needs(unit, source->given_path ? source->given_path : source->path, &source->needs);
    /* Assembly is not warned about, but PHP may use what it declares. */
    if (source->assembled)
        source->needs.needed.count = 0;
    source->unit = unit;
    /* With no analysis to wait for, its memory serves the next unit. */
    if (options->optimize.level == OPTIMIZE_NOTHING) {
        emit_source(source, text);
        unit_free(unit);
        source->unit = NULL;
    }
}

/* The sources that were found since the last round. */
typedef struct Round {
    Build *build;
    Source *const *sources;
} Round;

static void compile_source(void *context, size_t index)
{
    const Round *round = context;
    Source *source = round->sources[index];
    Buffer text = {0};

    if (source->assembled || file_read_limited(source->path, MAX_FILE_SIZE, &text)) {
        compile_text(round->build, source, buffer_slice(&text));
    } else {
        Diagnostic error = {0};
        fail(&error, "cannot read it: %s", why_unreadable());
        source->is_unreadable = true;
        report(source, &error, SLICE(""));
    }
    buffer_free(&text);
    progress_advance(&round->build->progress);
}

static bool compile_all(Build *build, const char *entry, char *const *inputs, size_t input_count, Diagnostic *error)
{
    SourceSet *files = &build->files;

    files->options = build->options;
    if (!sources_add_input(files, entry, false, error))
        return false;
    for (size_t i = 0; i < input_count; i++) {
        if (!sources_add_input(files, inputs[i], true, error))
            return false;
    }
    for (uint32_t done = 0; done < files->sources.count;) {
        uint32_t end = files->sources.count;
        progress_begin(&build->progress, "compiling", done, end);
        parallel_for(end - done, build->options->optimize.jobs, compile_source,
                     &(Round){build, files->sources.items + done});
        for (uint32_t i = done; i < end; i++) {
            if (!sources_add_assembled(files, files->sources.items[i], error))
                return false;
        }
        for (; done < end; done++)
            sources_add_includes(files, files->sources.items[done]);
    }
    return true;
}

typedef struct Emission {
    const Index *index;
    Progress *progress;
    Source *const *sources;
} Emission;

static void optimize_and_emit(void *context, size_t at)
{
    const Emission *emission = context;
    Source *source = emission->sources[at];

    if (!source->unit)
        return;
    source->stats = optimize_unit(emission->index, source->unit);
    emit_source(source, SLICE(""));
    progress_advance(emission->progress);
}

/* The tokenizer's TOKEN_PARSE goes to the compiler, even in a closed world. */
static bool may_call_compiler(const Index *index)
{
    VEC_EACH (unit, index->units) {
        if (name_map_find(&unit->called_names, SLICE("token_get_all")) ||
            name_map_find(&unit->class_names, SLICE("PhpToken")))
            return true;
    }
    return !index->options.closed_world && (index->opening.unit || index->options.has_host);
}

static void optimize_all(Build *build)
{
    SourceSet *files = &build->files;
    Program program = {.entry = files->sources.items[0]->unit};

    VEC_EACH (source, files->sources) {
        if ((*source)->unit)
            program_add_unit(&program, (*source)->unit);
    }
    build->stats.optimizer.changes[PASS_SHAKE] = shake_program(&program, &build->options->optimize);
    Index *index = index_new(&program, &build->options->optimize);
    stats_end_phase(&build->stats, PHASE_INDEX);
    index_analyze(index);
    stats_end_phase(&build->stats, PHASE_ANALYZE);
    progress_begin(&build->progress, "optimizing", 0, files->sources.count);
    parallel_for(files->sources.count, build->options->optimize.jobs, optimize_and_emit,
                 &(Emission){index, &build->progress, files->sources.items});

    build->needs_compiler = may_call_compiler(index);
    build->stats.rounds = index->rounds;
    if (index->opening.unit && !index->is_closed && index->options.level == OPTIMIZE_PROGRAM)
        build->opening = arena_format(&files->arena, "%s:%u: note: %s keeps the program open to late code",
                                      index->opening.unit->info.path->data, index->opening.line, index->opening.what);
    VEC_EACH (source, files->sources)
        (*source)->unit = NULL;
    index_free(index);
    program_free(&program);
    stats_end_phase(&build->stats, PHASE_EMIT);
}

bool build_compile(Build *build, const char *entry, char *const *inputs, size_t input_count, Diagnostic *error)
{
    BuildStats *stats = &build->stats;

    stats_start(stats);
    bool found_all = compile_all(build, entry, inputs, input_count, error);
    stats_end_phase(stats, PHASE_COMPILE);
    build->needs_compiler = true; /* until the index says otherwise */
    if (found_all && build->options->optimize.level != OPTIMIZE_NOTHING)
        optimize_all(build);
    progress_end(&build->progress);
    VEC_EACH (source, build->files.sources) {
        stats->units++;
        stats->classes += (*source)->class_count;
        stats->functions += (*source)->function_count;
        stats->source_size += (*source)->size;
        optimize_stats_add(&stats->optimizer, &(*source)->stats);
    }
    return found_all;
}

RepoContents build_contents(Build *build)
{
    SourceSet *files = &build->files;
    VEC(EmittedUnit *) units = {0};

    VEC_EACH (source, files->sources) {
        if ((*source)->emitted)
            VEC_PUSH(&files->arena, units, (*source)->emitted);
    }
    return (RepoContents){.units = units.items, .unit_count = units.count, .entry = files->sources.items[0]->emitted};
}

void build_report_gaps(Build *build, Buffer *out)
{
    VEC(const UnitNeeds *) units = {0};

    VEC_EACH (source, build->files.sources)
        VEC_PUSH(&build->files.arena, units, &(*source)->needs);
    gaps_report(units.items, units.count, out);
}

void build_free(Build *build)
{
    sources_free(&build->files);
}
