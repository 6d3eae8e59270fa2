#include "native/source_file.h"

#include <inttypes.h>

#include "native/choose.h"
#include "native/generate.h"
#include "runtime/vm/compiled/load.h"

enum {
    OPS_PER_FILE = 1000,
    MOST_FILES = 32
};

/* runtime/vm/compiled/operations.h, with all that it includes. */
__asm__(".pushsection .rodata\n"
        "prelude_text:\n"
        ".incbin \"prelude.txt\"\n"
        ".byte 0\n"
        ".popsection\n");
extern const char prelude_text[] __attribute__((visibility("hidden")));

static const char import_names[] =
#define IMPORT(name) #name "\0"
#include "imports.def"
#undef IMPORT
    ;

#define EACH_IMPORT(name) for (const char *(name) = import_names; *(name); (name) += strlen(name) + 1)

/* The macros turn the runtime's declarations into those of pointers, which the image's `link` sets. */
static void start_file(Buffer *out)
{
    buffer_format(out, "#define _GNU_SOURCE\n#define NDEBUG\n#define MAKES_NATIVE_CODE\n#define _Noreturn "
                       "__attribute__((noreturn))\n");
#ifdef KILN_PLAIN_MALLOC
    buffer_format(out, "#define KILN_PLAIN_MALLOC 1\n");
#endif
    EACH_IMPORT(name)
    buffer_format(out, "#define %s (*imported_%s)\n", name, name);
    buffer_append(out, slice_of(prelude_text));
}

/* Tells the assembler of a source file. Each byte is escaped for it, and the escape again for C. */
static void name_source(Buffer *out, uint32_t number, const char *path)
{
    buffer_format(out, "__asm__(\".file %u \\\"", number);
    for (; *path; path++)
        buffer_format(out, "\\\\%03o", (uint8_t)*path);
    buffer_format(out, "\\\"\");\n");
}

static uint32_t files_for_ops(uint64_t op_count)
{
    uint32_t count = 1;

    while (count < MOST_FILES && (uint64_t)count * OPS_PER_FILE < op_count)
        count *= 2;
    return count;
}

static uint32_t file_count_for(const SpecimenList *specimens)
{
    uint64_t op_count = 0;

    VEC_EACH (specimen, *specimens)
        op_count += specimen->code.ops.count;
    return files_for_ops(op_count);
}

typedef struct FileWriter {
    Buffer *out;
    const ImagePlan *image;
    bool has_lines;
    Arena arena;
    NameMap numbers; /* of the sources that have been named */
    bool *is_inlined;
} FileWriter;

static uint32_t source_number(FileWriter *file, const char *path)
{
    if (!file->has_lines || !*path)
        return 0;

    uint32_t **number = (uint32_t **)name_map_place(&file->arena, &file->numbers, slice_of(path));
    if (!*number) {
        *number = ARENA_NEW(&file->arena, uint32_t);
        **number = file->numbers.entries.count;
        name_source(file->out, **number, path);
    }
    return **number;
}

static void declare_function(Buffer *out, const Specimen *specimen, CopyKind copy)
{
    buffer_format(out, "__attribute__((visibility(\"hidden\"))) %s ",
                  copy == COPY_FRAMELESS ? "FramelessCode" : "CompiledCode");
    append_symbol(out, specimen, copy);
    buffer_format(out, ";\n");
}

static void write_copy(FileWriter *file, const Specimen *specimen, CopyKind copy)
{
    VEC_EACH (seen, specimen->observations) {
        Callees callees = expected_callees(file->image->inlining.specimens, seen);
        for (uint32_t i = 0; seen->callee == MANY_CALLEES && i < callees.count; i++)
            declare_function(file->out, callees.items[i], COPY_ORDINARY);
    }
    if (copy != COPY_FRAMELESS && frameless_role(file->image, specimen)->is_root)
        declare_function(file->out, specimen, COPY_FRAMELESS);
    generate_function(file->out, specimen, &(Generation){file->image, copy, source_number(file, specimen->path)});
}

static void write_function(FileWriter *file, const Specimen *specimen)
{
    const Inlining *inlining = &file->image->inlining;

    if (!file->out->length)
        start_file(file->out);
    for (uint32_t index = 0; index < specimen->code.ops.count; index++) {
        const Specimen *callee = inlined_callee(inlining, specimen, index);
        if (!callee || file->is_inlined[callee - inlining->specimens->items])
            continue;
        file->is_inlined[callee - inlining->specimens->items] = true;
        declare_function(file->out, callee, COPY_ORDINARY);
        write_copy(file, callee, COPY_INLINED);
    }
    write_copy(file, specimen, COPY_ORDINARY);
}

/* An edit moves the lines of many functions of its source, so those share a file, or a few if they are large. */
static uint32_t *assign_files(const SpecimenList *specimens, uint32_t count, Arena *arena)
{
    uint32_t *files = ARENA_ARRAY(arena, uint32_t, specimens->count + 1), *file = files;
    NameMap sizes = {0};

    VEC_EACH (specimen, *specimens) {
        uint64_t **size = (uint64_t **)name_map_place(arena, &sizes, slice_of(specimen->path));
        *size = *size ?: ARENA_NEW(arena, uint64_t);
        **size += specimen->code.ops.count;
    }
    VEC_EACH (specimen, *specimens) {
        const uint64_t *size = name_map_find(&sizes, slice_of(specimen->path));
        *file++ = (uint32_t)((hash_text(slice_of(specimen->path)) + specimen->key % files_for_ops(*size)) % count);
    }
    return files;
}

static void write_functions(Buffer *out, const ImagePlan *image, const uint32_t *files, uint32_t which, bool has_lines)
{
    const SpecimenList *specimens = image->inlining.specimens;
    FileWriter file = {out, image, has_lines, .arena = {0}};

    file.is_inlined = ARENA_ARRAY(&file.arena, bool, specimens->count + 1);
    VEC_EACH (specimen, *specimens) {
        if (files[specimen - specimens->items] == which)
            write_function(&file, specimen);
    }
    arena_free(&file.arena);
}

static void declare_frameless(Buffer *out, const ImagePlan *image)
{
    VEC_EACH (specimen, *image->inlining.specimens) {
        if (frameless_role(image, specimen)->copy)
            declare_function(out, specimen, COPY_FRAMELESS);
    }
}

/* They have a file to themselves, as the operations are compiled otherwise for them. It stays empty if there are none.
 */
static void write_frameless_functions(Buffer *out, const ImagePlan *image, bool has_lines)
{
    FileWriter file = {out, image, has_lines, .arena = {0}};

    VEC_EACH (specimen, *image->inlining.specimens) {
        const Specimen *copy = frameless_role(image, specimen)->copy;
        if (copy && !out->length) {
            buffer_format(out, "#define MAKES_FRAMELESS_CODE\n");
            start_file(out);
            declare_frameless(out, image);
        }
        if (copy)
            write_copy(&file, copy, COPY_FRAMELESS);
    }
    arena_free(&file.arena);
}

static void write_link(Buffer *out)
{
    EACH_IMPORT(name)
    buffer_format(out, "__typeof__(imported_%s) imported_%s;\n", name, name);
    buffer_format(out, "static void link_imports(const void *const *imports)\n{\n");
    EACH_IMPORT(name)
    buffer_format(out, "imported_%s = (void *)*imports++;\n", name);
    buffer_format(out, "}\n");
}

static void write_tables(Buffer *out, const ImagePlan *image, uint32_t first_wait)
{
    const SpecimenList *specimens = image->inlining.specimens;
    uint32_t first_hint = 0;

    if (!out->length)
        start_file(out);
    write_link(out);
    VEC_EACH (specimen, *specimens)
        declare_function(out, specimen, COPY_ORDINARY);
    declare_frameless(out, image);
    buffer_format(out, "static const CompiledFunction functions[] = {\n");
    VEC_EACH (specimen, *specimens) {
        buffer_format(out, "{%" PRIu64 "U, %" PRIu64 "U, %u, %u, ", specimen->key, portable_hash(&specimen->code),
                      first_hint, specimen->hints.count);
        append_symbol(out, specimen, COPY_ORDINARY);
        buffer_format(out, ", ");
        if (frameless_role(image, specimen)->copy)
            append_symbol(out, specimen, COPY_FRAMELESS);
        buffer_format(out, "},\n");
        first_hint += specimen->hints.count;
    }
    buffer_format(out, "};\nstatic const uint8_t hints[] = \"\"\n");
    VEC_EACH (specimen, *specimens) {
        buffer_append_byte(out, '"');
        VEC_EACH (hint, specimen->hints)
            buffer_format(out, "\\%o", *hint);
        buffer_format(out, "\"\n");
    }
    buffer_format(out,
                  ";\n__attribute__((visibility(\"default\"))) const CompiledImage %s = {%" PRIu64
                  "U, %u, %u, functions, hints, link_imports};\n",
                  COMPILED_IMAGE_SYMBOL, compiled_build(), first_wait, specimens->count);
}

SourceFiles write_source_files(const SpecimenList *specimens, uint32_t first_wait, bool has_lines, Arena *arena)
{
    SourceFiles files = {0};
    uint32_t count = file_count_for(specimens);
    const ImagePlan image = {plan_inlining(specimens, arena), plan_frameless(specimens, arena)};
    const uint32_t *assigned = assign_files(specimens, count, arena);
    Buffer text = {0}, frameless = {0};

    for (uint32_t which = 0; which < count; which++) {
        write_functions(&text, &image, assigned, which, has_lines);
        /* The tables change with any function, so they only share a file with all of them. */
        if (text.length && count > 1) {
            VEC_PUSH(arena, files, text);
            text = (Buffer){0};
        }
    }
    write_tables(&text, &image, first_wait);
    VEC_PUSH(arena, files, text);
    write_frameless_functions(&frameless, &image, has_lines);
    if (frameless.length)
        VEC_PUSH(arena, files, frameless);
    return files;
}
