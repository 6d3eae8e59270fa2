/* frontend/asm/assemble.c: the file as a whole: its version line, its units, and what they declare. */
#include "base/split.h"
#include "frontend/asm/assembler.h"
#include "repr/complete.h"

static void read_version(Assembler *as)
{
    Scanner *in = &as->in;

    scan_skip_breaks(in);
    if (as->options.is_fragment && !scan_sees(in, "kasm"))
        return;
    if (!scan_accept(in, "kasm"))
        scan_fail_expecting(in, arena_format(&as->arena, "the version line 'kasm %d'", KASM_VERSION));

    uint32_t version = scan_count(in);
    if (version != KASM_VERSION)
        scan_fail(in, in->previous, "this is kasm version %u, and this Kiln reads version %d", version, KASM_VERSION);
    if (scan_accept(in, "build")) {
        Slice stamp = scan_kind(in, ASM_STRING, "a string").value;
        as->names_build = true;
        as->allows_internal |= slice_equal(stamp, slice_of(kasm_build_stamp(&as->arena)));
    }
}

/* Units */

static void drop_last_name(Buffer *path)
{
    while (path->length && path->data[--path->length] != '/')
        continue;
}

/* A relative path starts from the directory of the text. Includes look units up by paths without "." and "..". */
static String *resolve_path(Assembler *as, Slice text_path, String *written)
{
    if (as->is_verbatim || written->data[0] == '/')
        return written;

    Buffer path = {0};
    buffer_append(&path, text_path);
    drop_last_name(&path);
    for (Slice rest = string_slice(written); rest.data;) {
        Slice name = slice_take_part(&rest, '/');
        if (slice_equal(name, SLICE("..")))
            drop_last_name(&path);
        else if (name.length && !slice_equal(name, SLICE(".")))
            buffer_format(&path, "/%.*s", SLICE_ARGS(name));
    }
    String *resolved = unit_string(as->unit, buffer_slice(&path));
    buffer_free(&path);
    return resolved;
}

static void mark_entry(Assembler *as, Assembly *assembly)
{
    if (assembly->entry != NO_INDEX)
        scan_fail(&as->in, as->in.previous, "an earlier unit is the entry already");
    assembly->entry = assembly->units.count - 1;
}

static void read_unit_line(Assembler *as, Assembly *assembly, OpenRecord *record)
{
    Scanner *in = &as->in;
    UnitInfo *info = &as->unit->info;
    String *path = in->token.kind == ASM_STRING ? read_string(as) : NULL;

    while (!scan_sees_statement_end(in)) {
        if (scan_accept(in, "entry"))
            mark_entry(as, assembly);
        else if (scan_accept(in, "verbatim"))
            as->is_verbatim = VEC_LAST(assembly->units).is_verbatim = true;
        else
            read_entry(as, record);
    }
    if (path)
        info->path = resolve_path(as, string_slice(info->path), path);
}

static void read_class(Assembler *as)
{
    OpenRecord record = {SCHEMA_CLASS, unit_add_class(as->unit, NULL), "class", .start = as->in.previous};

    VEC_PUSH(&as->arena, as->class_notes, (ClassNote){.start = record.start});
    read_definition(as, &as->classes, as->unit->classes.count - 1);
    as->is_in_class = true;
    read_record(as, &record);
    as->is_in_class = false;
}

static void read_constant(Assembler *as)
{
    UnitInfo *info = &as->unit->info;

    VEC_PUSH(&as->unit->arena, info->constants, (ConstantInfo){0});
    read_record(as, &(OpenRecord){SCHEMA_CONSTANT, &VEC_LAST(info->constants), "constant", .start = as->in.previous});
}

static bool is_real_path(Slice path)
{
    if (!slice_starts_with(path, SLICE("/")) || memchr(path.data, '\0', path.length))
        return false;
    for (Slice rest = slice_from(path, 1); rest.data;) {
        if (slice_starts_with(SLICE(".."), slice_take_part(&rest, '/')))
            return false;
    }
    return true;
}

static void read_file(Assembler *as, Assembly *assembly)
{
    Scanner *in = &as->in;
    AsmToken path = scan_kind(in, ASM_STRING, "a path");

    if (!is_real_path(path.value))
        scan_fail(in, path.range, "a file's path must be absolute, with no empty name, '.' or '..' in it");

    RepoFile file = {arena_text(&assembly->arena, path.value), read_words(as, WORDS_FILE_KINDS), SLICE("")};
    if (file.kind == FILE_CODE) {
        file.contents.length = scan_count(in);
    } else if (file.kind == FILE_DATA || file.kind == FILE_LINK) {
        Slice contents = scan_kind(in, ASM_STRING, "a string").value;
        file.contents = (Slice){arena_text(&assembly->arena, contents), contents.length};
    } else {
        scan_fail(in, in->previous, "there is no such kind of file");
    }
    VEC_PUSH(&assembly->arena, assembly->files, file);
}

static void read_declarations(Assembler *as, Assembly *assembly, OpenRecord *record)
{
    Scanner *in = &as->in;

    for (scan_skip_breaks(in); in->token.kind != ASM_END && !scan_sees(in, "unit"); scan_skip_breaks(in)) {
        if (scan_accept(in, "function"))
            read_function(as, "function");
        else if (scan_accept(in, "main"))
            read_main(as);
        else if (scan_accept(in, "class"))
            read_class(as);
        else if (scan_accept(in, "constant"))
            read_constant(as);
        else if (scan_accept(in, "file"))
            read_file(as, assembly);
        else if (name_map_find(&as->opcodes, in->token.text))
            scan_fail(in, in->token.range, "an instruction must be inside 'main { }' or a function");
        else
            read_entry(as, record);
    }
}

/* A unit that only declares. */
static void begin_unit(Assembler *as, Slice path)
{
    as->unit = unit_new(path);
    as->is_verbatim = as->has_main = false;
    as->functions = as->classes = (References){0};
    as->class_notes.count = 0;
    VEC_PUSH(&as->arena, as->functions.slots, 0);
}

static void read_unit(Assembler *as, Assembly *assembly, Slice path)
{
    begin_unit(as, path);

    OpenRecord record = {SCHEMA_UNIT, &as->unit->info, "unit", .start = as->in.token.range};
    VEC_PUSH(&assembly->arena, assembly->units, (AssembledUnit){.unit = as->unit, .range = record.start});
    if (scan_accept(&as->in, "unit"))
        read_unit_line(as, assembly, &record);

    void **earlier = name_map_place(&as->arena, &as->paths, string_slice(as->unit->info.path));
    if (*earlier)
        scan_fail(&as->in, record.start, "an earlier unit has the same path");
    *earlier = as->unit;
    VEC_LAST(assembly->units).path = arena_text(&assembly->arena, string_slice(as->unit->info.path));

    read_declarations(as, assembly, &record);
    link_unit(as);
    if (as->in.failed)
        return;
    if (!as->has_main)
        unit_add_empty_main(as->unit);
    if (!as->is_verbatim)
        unit_complete(as->unit);
}

bool assemble(Slice path, Slice text, AsmOptions options, Assembly *assembly, Diagnostic *error)
{
    Assembler as = {.options = options, .allows_internal = options.is_fragment};

    *assembly = (Assembly){.entry = NO_INDEX};
    scanner_init(&as.in, text, &as.arena, error);
    list_opcodes(&as);
    read_version(&as);
    scan_skip_breaks(&as.in);
    do
        read_unit(&as, assembly, path);
    while (as.in.token.kind != ASM_END);
    arena_free(&as.arena);

    if (assembly->entry == NO_INDEX)
        assembly->entry = 0;
    if (as.in.failed)
        assembly_free(assembly);
    return !as.in.failed;
}

void assembly_free(Assembly *assembly)
{
    VEC_EACH (each, assembly->units) {
        if (each->unit)
            unit_free(each->unit);
    }
    arena_free(&assembly->arena);
    *assembly = (Assembly){0};
}

Unit *assemble_unit(Slice path, Slice text, AsmOptions options, Diagnostic *error)
{
    Assembly assembly;
    Unit *unit = NULL;

    if (!assemble(path, text, options, &assembly, error))
        return NULL;
    if (assembly.units.count > 1) {
        fail_at(error, assembly.units.items[1].range, "only one unit may be here");
    } else {
        unit = assembly.units.items[0].unit;
        assembly.units.items[0].unit = NULL;
    }
    assembly_free(&assembly);
    return unit;
}
