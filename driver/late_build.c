#include "driver/late_build.h"

#include "analysis/optimize.h"
#include "emit/emit.h"
#include "repr/cfg.h"

/* Blocks are in the order of the source, so any loop leads back. */
static bool runs_straight_through(const Unit *unit)
{
    const Func *pseudomain = unit->functions.items[0];

    for (uint32_t index = 0; index < pseudomain->blocks.count; index++) {
        uint32_t next;
        for (uint32_t which = 0; (next = block_successor(pseudomain->blocks.items[index], which)) != NO_INDEX;
             which++) {
            if (next <= index)
                return false;
        }
    }
    return unit->functions.count == 1;
}

static void optimize_late_code(Program *program, OptimizeOptions options)
{
    options.is_late = true;

    Index *index = index_new(program, &options);
    index_analyze(index);
    optimize_unit(index, program->units.items[0]);
    index_free(index);
}

bool build_late_code(void *context, const LateSource *source, Buffer *repo, Diagnostic *error)
{
    const BuildOptions *options = context;
    PhpOptions php = build_php_options(options);
    Diagnostic in_unit = {0};
    Program program = {0};

    php.short_open_tag = source->short_open_tag;
    php.is_eval = source->is_eval;
    php.skips_shebang = !source->is_eval;
    Unit *unit = php_compile(source->path, source->text, &php, &in_unit);
    program_add_unit(&program, unit);
    /* Optimizing an instruction costs more than running it once. */
    if (source->comes_again || !runs_straight_through(unit))
        optimize_late_code(&program, options->optimize);
    EmittedUnit *emitted = emit_unit(unit, error);
    program_free(&program);
    diagnostic_free(&in_unit);
    if (!emitted)
        return false;

    RepoContents contents = {
        .units = &emitted, .unit_count = 1, .entry = emitted, .lacks_checksums = source->lacks_checksums};
    bool succeeded = emit_repo(&contents, repo, error);
    emitted_unit_free(emitted);
    return succeeded;
}
