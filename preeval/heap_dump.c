#include "preeval/heap_dump.h"

#include "base/spelling.h"
#include "runtime/startup/restore.h"
#include "runtime/startup/state.h"

typedef struct Inspection {
    const char *root;
    const GraphOptions *options; /* NULL to restore only */
    Buffer *out;
    Diagnostic *error;
    Buffer printed; /* the report of a fatal error */
} Inspection;

static void keep_output(void *inspection, Slice text)
{
    buffer_append(&((Inspection *)inspection)->printed, text);
}

/* Keeps the roots of that name, which are several only if they are locals of several frames. */
static bool select_root(Vm *vm, GraphRoots *roots, const Inspection *inspection)
{
    Suggestions suggestions = {.wanted = slice_of(inspection->root)};
    uint32_t kept = 0;

    VEC_EACH (root, *roots) {
        suggestions_offer(&suggestions, &vm->arena, root->name);
        if (slice_equal(root->name, suggestions.wanted))
            roots->items[kept++] = *root;
    }
    roots->count = kept;
    return kept || fail(inspection->error, "the stored heap has no root '%s'%s", inspection->root,
                        suggestions_text(&suggestions, &vm->arena));
}

static void inspect(Vm *vm, void *context)
{
    const Inspection *inspection = context;
    Restored restored;
    bool has_heap = stored_heap_restore(vm, false, &restored);

    if (inspection->options && !has_heap)
        fail(inspection->error, "the repo has no stored heap; 'kiln build' says why when it makes one without");
    if (!inspection->options || !has_heap)
        return;

    GraphRoots roots = state_roots(vm, &vm->arena);
    if (!inspection->root || select_root(vm, &roots, inspection))
        heap_graph_write(vm, inspection->out, roots.items, roots.count, inspection->options);
}

static bool run_inspection(Repo *repo, Inspection *inspection)
{
    Vm *vm = vm_new(&(VmOptions){.repo = repo, .host = inspection, .write = keep_output});

    if (!vm_protect(vm, inspect, inspection)) {
        const char *report = buffer_text(&inspection->printed);
        report += strspn(report, "\n");
        fail(inspection->error, "cannot restore the stored heap: %.*s", (int)strcspn(report, "\n"), report);
    }
    vm->frame = NULL;
    vm_free(vm);
    buffer_free(&inspection->printed);
    return !inspection->error->message;
}

bool heap_dump(Repo *repo, const char *root, const GraphOptions *options, Buffer *out)
{
    return run_inspection(repo, &(Inspection){root, options, out, options->error, {0}});
}

bool heap_verify(Repo *repo, Diagnostic *error)
{
    return run_inspection(repo, &(Inspection){.error = error});
}
