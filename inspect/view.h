/* inspect/view.h: what the walk over a repo hands to each format of dump. It is private to this folder.
 *
 * Everything in a view has been read and verified, so a format cannot fail.
 */
#pragma once

#include "bytecode/frame_layout.h"
#include "bytecode/mapping.h"
#include "bytecode/repo_files.h"
#include "inspect/dump.h"
#include "inspect/print_instruction.h"

typedef struct UnitView {
    StoredUnit *stored;
    bool is_entry;
    bool is_excerpt; /* only some functions are wanted, so it has no constants or literals, and shows no classes */
    VEC(const FuncInfo *) functions;
    VEC(const ClassInfo *) classes;
    VEC(const ConstantInfo *) constants;
    StoredLiteralList literals;
    const ClassInfo **owners; /* for each function: the class that it is a method or hook of, or NULL */
    CodeNames names;          /* of its functions and classes */
} UnitView;

typedef struct FunctionView {
    const UnitView *unit;
    uint32_t index;
    const FuncInfo *info;
    Slice full_name; /* with its class */

    /* The rest is for a function that has a body. */
    const Body *body;
    const FrameLayout *frame; /* NULL if it is too large to run */
    const bool *is_target;    /* for each instruction: a branch, a catch or a fault leads to it */
    CodeNames names;
} FunctionView;

/* Where the bytes of a repo go. */
typedef struct SizeBreakdown {
    size_t total;
    const SectionHeader *sections;
    size_t declarations, bodies; /* parts of the units section; its tables are the rest */
} SizeBreakdown;

typedef struct Dump {
    Buffer *out;
    DumpOptions options;
    Arena *scratch;                        /* lasts until the end of the function that is being written */
    uint32_t units_shown, functions_shown; /* so far; the second within the unit */
} Dump;

/* Any step but `function` may be NULL. `sizes` is NULL and `files` is empty where a filter is set. */
typedef struct DumpWriter {
    void (*begin)(Dump *dump, const SizeBreakdown *sizes);
    void (*begin_unit)(Dump *dump, const UnitView *unit);
    void (*function)(Dump *dump, const FunctionView *function);
    void (*end_unit)(Dump *dump, const UnitView *unit);
    void (*end)(Dump *dump, const RepoFileList *files);
} DumpWriter;

extern const DumpWriter text_writer, code_writer, json_writer, dot_writer;

/* These return false on damage. */
bool view_sizes(SizeBreakdown *sizes, Repo *repo, Diagnostic *error);
bool view_unit(UnitView *view, StoredUnit *unit, bool is_excerpt, Diagnostic *error);
bool view_body(FunctionView *view, bool numbers_labels, Arena *arena, Diagnostic *error);

/* Without its body. */
FunctionView view_function(const UnitView *unit, uint32_t index, Arena *arena);

/* The area of the frame that a byte offset lies in, and what dumps call it. */
FrameArea frame_area_at(const FrameLayout *frame, uint32_t offset);
const char *frame_area_name(FrameArea area);
