#include "frontend/php/compile.h"

#include "frontend/php/lowering.h"
#include "frontend/php/parser.h"

static void add_message(Unit *unit, ErrorLevel level, uint32_t line, const char *text)
{
    VEC_PUSH(&unit->arena, unit->info.messages, (UnitMessage){level, line, unit_string(unit, slice_of(text))});
}

static void lower_pseudomain(Compilation *file, Ast *root)
{
    Func *main = file->unit->functions.items[0];
    Lowering lower = begin_function(file, main, (Scope){0});

    builder_init(&lower.code, main);
    if (root)
        lower_file(&lower, root);
    if (main->blocks.count == 1 && !main->blocks.items[0]->code.count && !file->options->is_eval && root)
        file->unit->info.flags |= UNIT_MERGE_ONLY;
    else if (root && is_system(&lower))
        refuse(&lower, "A file of the system library may hold only declarations");

    main->info.line = 1;
    main->info.end_line = root ? MAX(root->range.end_line, 1) : 1;
    move_to_line(&lower, main->info.end_line);
    if (builder_is_flowing(&lower.code))
        emit_return(&lower, literal(&lower, file->options->is_eval ? VALUE_NULL : value_int(1)));
    finish_jumps(&lower);
}

/* Replaces the unit with one that has its warnings, then the error, and no code. */
static void keep_only_messages(Compilation *file, ErrorLevel level)
{
    Unit *failed = file->unit;

    file->unit = unit_new(string_slice(failed->info.path));
    VEC_EACH (message, failed->info.messages)
        add_message(file->unit, message->level, message->line, message->text->data);
    add_message(file->unit, level, file->error->range.line, file->error->message);
    unit_free(failed);
    lower_pseudomain(file, NULL);
}

Unit *php_compile(Slice path, Slice source, const PhpOptions *options, Diagnostic *error)
{
    ARENA_ON_STACK(scratch, 4 << 10);
    Compilation file = {
        .unit = unit_new(path), .scratch = &scratch, .options = options, .error = error, .source = source};
    SourceOptions reading = {.short_open_tag = options->short_open_tag,
                             .skip_shebang = options->skips_shebang,
                             .starts_in_code = options->is_eval,
                             .declares_builtins = options->is_system};
    ParsedFile parsed = {0};
    bool has_parsed = php_parse(&scratch, source, reading, &parsed, error);

    for (const SourceWarning *warning = parsed.warnings; warning; warning = warning->next) {
        add_message(file.unit, warning->level == SOURCE_DEPRECATED ? E_DEPRECATED : E_COMPILE_WARNING,
                    warning->range.line, warning->message);
    }
    if (has_parsed) {
        file.root = parsed.root;
        file.hoisted_functions.folds_case = file.hoisted_classes.folds_case = true;
        reset_imports(&file);
        lower_pseudomain(&file, parsed.root);
    }
    if (!has_parsed)
        keep_only_messages(&file, parsed.is_compile_error ? E_ERROR : E_PARSE);
    else if (error->message)
        keep_only_messages(&file, file.throws_error ? E_ERROR : E_COMPILE_ERROR);
    if (options->is_system)
        file.unit->info.flags |= UNIT_SYSTEM;
    file.unit->info.content_hash = hash_content(source.data, source.length);
    folder_free(&file.folder);
    arena_free(&scratch);
    return file.unit;
}
