/* inspect/dump.c: the walk over a repo that all formats share, and its filters. */
#include "base/spelling.h"
#include "base/split.h"
#include "emit/emit.h"
#include "inspect/view.h"

typedef struct Walk {
    Dump dump;
    const DumpWriter *writer;
    Repo *repo;
    uint32_t only_function; /* an index, or NO_INDEX */
    Diagnostic *error;
    Arena arena, unit_arena, function_arena;
    bool has_begun, found_unit;
    Suggestions near_units, near_functions;
} Walk;

/* Filters */

static bool selects_unit(Walk *walk, Slice path)
{
    if (!walk->dump.options.unit_path)
        return true;

    Slice wanted = slice_of(walk->dump.options.unit_path);
    if (slice_ends_with(path, wanted) &&
        (path.length == wanted.length || path.data[path.length - wanted.length - 1] == '/'))
        return true;
    suggestions_offer_as(&walk->near_units, &walk->arena, path, slice_after_last(path, '/'));
    return false;
}

/* A name matches with or without its class, and with or without its namespace. */
static bool selects_function(Walk *walk, const FunctionView *function)
{
    if (!walk->dump.options.function_name)
        return walk->only_function == NO_INDEX || walk->only_function == function->index;

    Slice forms[] = {function->full_name, slice_after_last(function->full_name, '\\'),
                     string_slice(function->info->name)};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (slice_equal_folded(forms[i], walk->near_functions.wanted))
            return true;
        suggestions_offer_as(&walk->near_functions, &walk->arena, function->full_name, forms[i]);
    }
    return false;
}

static bool refuse_filter(Walk *walk)
{
    const DumpOptions *options = &walk->dump.options;

    if (!walk->found_unit)
        return fail(walk->error, "there is no unit '%s'%s", options->unit_path,
                    suggestions_text(&walk->near_units, &walk->arena));
    return fail(walk->error, "there is no function '%s'%s", options->function_name,
                suggestions_text(&walk->near_functions, &walk->arena));
}

/* The walk */

static bool drain(Walk *walk)
{
    return !walk->dump.options.drain || walk->dump.options.drain(walk->dump.out, walk->error);
}

static void begin_dump(Walk *walk, const SizeBreakdown *sizes)
{
    if (!walk->has_begun && walk->writer->begin)
        walk->writer->begin(&walk->dump, sizes);
    walk->has_begun = true;
}

/* Nothing is written before something is selected, so a filter that misses gives only its error. */
static void begin_unit(Walk *walk, const UnitView *unit)
{
    begin_dump(walk, NULL);
    if (walk->writer->begin_unit)
        walk->writer->begin_unit(&walk->dump, unit);
}

static bool walk_function(Walk *walk, const UnitView *unit, uint32_t index)
{
    Dump *dump = &walk->dump;
    FunctionView function = view_function(unit, index, dump->scratch);
    bool is_terse_text = dump->options.is_terse && dump->options.format == DUMP_TEXT;

    if (!selects_function(walk, &function))
        return true;
    if (function_has_body(function.info) && !view_body(&function, is_terse_text, dump->scratch, walk->error))
        return false;
    if (unit->is_excerpt && !dump->functions_shown)
        begin_unit(walk, unit);
    walk->writer->function(dump, &function);
    dump->functions_shown++;
    return drain(walk);
}

static bool walk_unit(Walk *walk, uint32_t index)
{
    Dump *dump = &walk->dump;
    StoredUnit *stored = repo_read_unit(walk->repo, index, &walk->unit_arena, walk->error);
    UnitView unit;

    if (!stored || !selects_unit(walk, string_slice(stored->info.path)))
        return stored;
    walk->found_unit = true;
    if (!view_unit(&unit, stored, dump->options.function_name, walk->error))
        return false;

    dump->functions_shown = 0;
    if (!unit.is_excerpt)
        begin_unit(walk, &unit);
    for (uint32_t i = 0; i < stored->function_count; i++) {
        if (!walk_function(walk, &unit, i))
            return false;
        arena_reset(dump->scratch);
    }
    if (dump->functions_shown && walk->writer->end_unit)
        walk->writer->end_unit(dump, &unit);
    dump->units_shown += dump->functions_shown > 0;
    return true;
}

static bool walk_units(Walk *walk)
{
    const DumpOptions *options = &walk->dump.options;
    SizeBreakdown sizes;
    RepoFileList files = {0};

    if (!options->unit_path && !options->function_name) {
        if (!view_sizes(&sizes, walk->repo, walk->error) ||
            !repo_list_files(walk->repo, &files, &walk->arena, walk->error))
            return false;
        begin_dump(walk, &sizes);
    }
    for (uint32_t i = 0; i < repo_unit_count(walk->repo); i++) {
        if (!walk_unit(walk, i))
            return false;
        arena_reset(&walk->unit_arena);
    }
    if (!walk->has_begun)
        return refuse_filter(walk);
    if (walk->writer->end)
        walk->writer->end(&walk->dump, &files);
    return true;
}

static bool walk_repo(Walk *walk)
{
    const DumpOptions *options = &walk->dump.options;

    walk->dump.scratch = &walk->function_arena;
    walk->found_unit = !options->unit_path;
    if (options->unit_path)
        walk->near_units.wanted = slice_after_last(slice_of(options->unit_path), '/');
    if (options->function_name)
        walk->near_functions.wanted = slice_of(options->function_name + (*options->function_name == '\\'));

    bool succeeded = walk_units(walk);
    arena_free(&walk->function_arena);
    arena_free(&walk->unit_arena);
    arena_free(&walk->arena);
    return succeeded;
}

static Walk walk_new(Buffer *out, DumpOptions options, Diagnostic *error)
{
    static const DumpWriter *const writers[] = {
        [DUMP_TEXT] = &text_writer, [DUMP_JSON] = &json_writer, [DUMP_DOT] = &dot_writer};

    return (Walk){.dump = {.out = out, .options = options},
                  .writer = writers[options.format],
                  .only_function = NO_INDEX,
                  .error = error};
}

bool dump_repo(Buffer *out, Repo *repo, DumpOptions options, Diagnostic *error)
{
    Walk walk = walk_new(out, options, error);

    walk.repo = repo;
    return walk_repo(&walk);
}

static bool emit_and_walk(Walk *walk, const Unit *unit)
{
    EmittedUnit *emitted = emit_unit(unit, walk->error);
    Buffer bytes = {0};

    if (emitted && emit_repo(&(RepoContents){.units = &emitted, .unit_count = 1}, &bytes, walk->error))
        walk->repo = repo_open_bytes(bytes.data, bytes.length, walk->error);

    bool succeeded = walk->repo && walk_repo(walk);
    repo_close(walk->repo);
    buffer_free(&bytes);
    emitted_unit_free(emitted);
    return succeeded;
}

/* Selecting the unit by its path leaves out the sizes, which are those of a repo that nobody asked for. */
bool dump_unit(Buffer *out, const Unit *unit, DumpOptions options, Diagnostic *error)
{
    options.unit_path = unit->info.path->data;

    Walk walk = walk_new(out, options, error);
    return emit_and_walk(&walk, unit);
}

bool dump_code(Buffer *out, const Unit *unit, uint32_t function, Diagnostic *error)
{
    Walk walk = walk_new(out, (DumpOptions){.is_terse = true}, error);

    walk.writer = &code_writer;
    walk.only_function = function;
    return emit_and_walk(&walk, unit);
}
