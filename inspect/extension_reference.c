#include "inspect/extension_reference.h"

#include <stdlib.h>

#include "model/extensions.h"
#include "model/system.h"

enum {
    LINE_WIDTH = 120
};

static const char introduction[] =
    "# Extensions\n"
    "\n"
    "`kiln extensions > docs/extensions.md` makes this page from the declarations in `runtime/systemlib/`. What is "
    "not\n"
    "listed does not exist: `function_exists`, `class_exists` and `extension_loaded` say so, and `kiln build` reports\n"
    "its uses. [compatibility.md](compatibility.md) lists where the rest differs from PHP.\n";

typedef struct Builtin {
    const char *extension;
    SymbolKind kind;
    const String *name;
} Builtin;

typedef struct Catalog {
    Arena arena;
    VEC(Builtin) builtins;
} Catalog;

static bool list_unit(Catalog *catalog, StoredUnit *unit, Diagnostic *error)
{
    const String *path = unit->info.path;

    for (uint32_t i = 0; i < unit->function_count; i++) {
        const FuncInfo *info = unit_read_function(unit, i, error);
        if (info && (info->flags & FUNC_HOISTED) && !(info->modifiers & MOD_HIDDEN))
            VEC_PUSH(&catalog->arena, catalog->builtins,
                     (Builtin){extension_of_function(info->name, path), SYMBOL_FUNCTION, info->name});
    }
    for (uint32_t i = 0; i < unit->class_count; i++) {
        const ClassInfo *info = unit_read_class(unit, i, error);
        if (info && !(info->flags & CLASS_ANONYMOUS) && !(info->modifiers & MOD_HIDDEN))
            VEC_PUSH(&catalog->arena, catalog->builtins, (Builtin){extension_of_file(path), SYMBOL_CLASS, info->name});
    }
    return !error->message;
}

static int compare_builtins(const void *left, const void *right)
{
    const Builtin *a = left, *b = right;
    int order = strcasecmp(a->extension, b->extension);

    if (order)
        return order;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : strcasecmp(a->name->data, b->name->data);
}

static void write_catalog(const Catalog *catalog, Buffer *out)
{
    const Builtin *previous = NULL;
    size_t line_start = 0;

    buffer_append(out, slice_of(introduction));
    VEC_EACH (builtin, catalog->builtins) {
        bool begins_extension = !previous || strcmp(previous->extension, builtin->extension) != 0;
        if (begins_extension)
            buffer_format(out, "%s\n## %s", previous ? "\n" : "", builtin->extension);
        if (begins_extension || previous->kind != builtin->kind) {
            buffer_format(out, "\n\n%s:\n", builtin->kind == SYMBOL_CLASS ? "Classes and interfaces" : "Functions");
            line_start = out->length;
        } else if (out->length - line_start + builtin->name->length + strlen(" ``") > LINE_WIDTH) {
            buffer_append_byte(out, '\n');
            line_start = out->length;
        }
        buffer_format(out, "%s`%s`", out->length > line_start ? " " : "", builtin->name->data);
        previous = builtin;
    }
    buffer_append_byte(out, '\n');
}

bool write_extension_reference(Buffer *out, Diagnostic *error)
{
    Catalog catalog = {0};
    bool succeeded = true;

    for (uint32_t i = 0; succeeded && i < repo_unit_count(system_repo()); i++) {
        StoredUnit *unit = repo_read_unit(system_repo(), i, &catalog.arena, error);
        succeeded = unit && list_unit(&catalog, unit, error);
    }
    if (succeeded && catalog.builtins.count) {
        qsort(catalog.builtins.items, catalog.builtins.count, sizeof(Builtin), compare_builtins);
        write_catalog(&catalog, out);
    }
    arena_free(&catalog.arena);
    return succeeded;
}
