/* tools/bootstrap.c: kiln-bootstrap, which compiles the system library while Kiln is built.
 *
 *     kiln-bootstrap REPO NATIVES.c FILE.php...
 *
 * NATIVES.c binds declarations to C by switches: a table of pointers would be relocated at every start. An output
 * that would not change is left alone, so that what depends on it is not built again.
 */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "analysis/optimize.h"
#include "base/file.h"
#include "bytecode/repo.h"
#include "emit/emit.h"
#include "frontend/php/compile.h"

typedef struct Bootstrap {
    Arena arena;
    VEC(EmittedUnit *) units;
    NameMap declared[SYMBOL_CONSTANT + 1]; /* the path that declares each name */
    Buffer prototypes, function_cases, class_cases;
} Bootstrap;

static void declare(Bootstrap *state, SymbolKind kind, const String *name, const char *path, Diagnostic *error)
{
    Slice kept = {arena_text(&state->arena, string_slice(name)), name->length};
    void **first = name_map_place(&state->arena, &state->declared[kind], kept);

    if (*first)
        fail(error, "%s is already declared in %s", name->data, (const char *)*first);
    else
        *first = (void *)path;
}

static bool declare_all(Bootstrap *state, const Unit *unit, const char *path, Diagnostic *error)
{
    VEC_EACH (function, unit->functions) {
        if ((*function)->info.flags & FUNC_HOISTED)
            declare(state, SYMBOL_FUNCTION, (*function)->info.name, path, error);
    }
    VEC_EACH (class, unit->classes) {
        if (!((*class)->flags & CLASS_ANONYMOUS))
            declare(state, SYMBOL_CLASS, (*class)->name, path, error);
    }
    VEC_EACH (constant, unit->info.constants)
        declare(state, SYMBOL_CONSTANT, constant->name, path, error);
    VEC_EACH (message, unit->info.messages)
        fail_at(error, (SourceRange){.line = message->line}, "%s", message->text->data);
    return !error->message;
}

/* "Random\Engine::next" gives "Random_Engine__next". */
static const char *c_name(Arena *arena, const String *class, const String *name)
{
    char *text = class ? arena_format(arena, "%s::%s", class->data, name->data) : arena_text(arena, string_slice(name));

    for (char *at = strpbrk(text, "\\:"); at; at = strpbrk(at, "\\:"))
        *at = '_';
    return text;
}

static void bind_natives(Bootstrap *state, const Unit *unit, uint32_t unit_index)
{
    VEC_EACH (each, unit->functions) {
        const Func *function = *each;
        const FuncInfo *info = &function->info;
        if (!(info->flags & FUNC_NATIVE))
            continue;
        const String *class = function->class == NO_INDEX ? NULL : unit->classes.items[function->class]->name;
        const char *name = info->native_name ? c_name(&state->arena, NULL, info->native_name)
                                             : c_name(&state->arena, class, info->name);
        buffer_format(&state->prototypes, "NativeFunction native_%s;\n", name);
        buffer_format(&state->function_cases, "    case KEY(%u, %u): return native_%s;\n", unit_index, function->index,
                      name);
    }
    for (uint32_t i = 0; i < unit->classes.count; i++) {
        if (!(unit->classes.items[i]->flags & CLASS_NATIVE))
            continue;
        const char *name = c_name(&state->arena, NULL, unit->classes.items[i]->name);
        buffer_format(&state->prototypes, "extern const NativeClass native_class_%s;\n", name);
        buffer_format(&state->class_cases, "    case KEY(%u, %u): return &native_class_%s;\n", unit_index, i, name);
    }
}

/* Each function alone, and knowing no builtins, as these are they. */
static EmittedUnit *optimize_and_emit(Unit *unit, Diagnostic *error)
{
    Program program = {.units = {&unit, 1, 1}};
    Index *index = index_new(&program, &(OptimizeOptions){.level = OPTIMIZE_FUNCTIONS, .has_host = true});

    optimize_unit(index, unit);
    index_free(index);
    return emit_unit(unit, error);
}

static bool add_unit(Bootstrap *state, const char *path, Slice source, Diagnostic *error)
{
    const char *folder = strstr(path, "runtime/systemlib/");
    const char *stored_path = folder ? folder + strlen("runtime/") : basename(path);
    Unit *unit = php_compile(slice_of(stored_path), source, &(PhpOptions){.is_system = true}, error);
    EmittedUnit *emitted =
        !error->message && declare_all(state, unit, path, error) ? optimize_and_emit(unit, error) : NULL;

    if (emitted) {
        /* All have one priority, so the repo keeps them in this order. */
        bind_natives(state, unit, state->units.count);
        VEC_PUSH(&state->arena, state->units, emitted);
    }
    unit_free(unit);
    return emitted != NULL;
}

static bool add_file(Bootstrap *state, const char *path)
{
    Buffer source = {0};
    Diagnostic error = {0};
    bool succeeded = file_read(path, &source) ? add_unit(state, path, buffer_slice(&source), &error)
                                              : fail(&error, "%s", strerror(errno));

    if (!succeeded) {
        Buffer report = {0};
        diagnostic_render(&report, &error, "error", slice_of(path), buffer_slice(&source));
        fputs(buffer_text(&report), stderr);
        buffer_free(&report);
    }
    diagnostic_free(&error);
    buffer_free(&source);
    return succeeded;
}

static void append_lookup(Buffer *out, const char *head, Buffer *cases)
{
    buffer_format(out, "\n%s(uint32_t unit, uint32_t index)\n{\n    switch (KEY(unit, index)) {\n%s", head,
                  buffer_text(cases));
    buffer_append(out, SLICE("    default: return NULL;\n    }\n}\n"));
}

static void write_natives(Bootstrap *state, Buffer *out)
{
    buffer_append(out, SLICE("/* Generated by kiln-bootstrap from runtime/systemlib. */\n"
                             "#include \"runtime/vm/native.h\"\n"
                             "#include \"runtime/vm/object.h\"\n\n"
                             "#define KEY(unit, index) ((uint64_t)(unit) << 32 | (index))\n\n"));
    buffer_append(out, buffer_slice(&state->prototypes));
    append_lookup(out, "NativeFunction *system_native_function", &state->function_cases);
    append_lookup(out, "const NativeClass *system_native_class", &state->class_cases);
}

static bool update_file(const char *path, Slice contents, Diagnostic *error)
{
    Buffer old = {0};
    bool is_current = file_read(path, &old) && slice_equal(buffer_slice(&old), contents);

    buffer_free(&old);
    if (is_current)
        return true;
    FILE *file = fopen(path, "wb");
    bool written = file && file_write_all(fileno(file), contents);
    if (file && fclose(file) != 0)
        written = false;
    return written || fail(error, "cannot write %s: %s", path, strerror(errno));
}

static bool write_outputs(Bootstrap *state, const char *repo_path, const char *natives_path)
{
    RepoContents contents = {.units = state->units.items, .unit_count = state->units.count};
    Buffer repo = {0};
    Buffer natives = {0};
    Diagnostic error = {0};

    write_natives(state, &natives);
    bool succeeded = emit_repo(&contents, &repo, &error) && update_file(repo_path, buffer_slice(&repo), &error) &&
                     update_file(natives_path, buffer_slice(&natives), &error);
    if (!succeeded)
        fprintf(stderr, "kiln-bootstrap: %s\n", error.message);
    diagnostic_free(&error);
    buffer_free(&natives);
    buffer_free(&repo);
    return succeeded;
}

int main(int argc, char **argv)
{
    Bootstrap state = {.declared = {[SYMBOL_FUNCTION].folds_case = true, [SYMBOL_CLASS].folds_case = true}};
    bool succeeded = true;

    if (argc < 3) {
        fputs("usage: kiln-bootstrap REPO NATIVES.c FILE.php...\n", stderr);
        return 2;
    }
    for (int i = 3; i < argc; i++)
        succeeded &= add_file(&state, argv[i]);
    succeeded = succeeded && write_outputs(&state, argv[1], argv[2]);

    VEC_EACH (unit, state.units)
        emitted_unit_free(*unit);
    buffer_free(&state.prototypes);
    buffer_free(&state.function_cases);
    buffer_free(&state.class_cases);
    arena_free(&state.arena);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
