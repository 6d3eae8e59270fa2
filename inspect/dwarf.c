#include "inspect/dwarf.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <libdwarf/dwarf.h>
#include <libdwarf/libdwarf.h>
#include <unistd.h>

#include "base/name_map.h"
#include "bytecode/notes.h"

/* The tools want a machine that they know, although the code is bytecode. */
#ifdef __aarch64__
#define MACHINE EM_AARCH64
#else
#define MACHINE EM_X86_64
#endif

#define OK(call) ((call) == DW_DLV_OK)

/* The ELF file */

enum {
    TEXT_SECTION = 1,
    NAMES_SECTION,
    FIRST_DWARF_SECTION,
    MOST_SECTIONS = 16
};

typedef struct ElfSections {
    Elf64_Shdr headers[MOST_SECTIONS];
    Buffer contents[MOST_SECTIONS];
    uint16_t count;
} ElfSections;

static int add_section(ElfSections *sections, const char *name, Elf64_Shdr header)
{
    Buffer *names = &sections->contents[NAMES_SECTION];

    header.sh_name = (uint32_t)names->length;
    header.sh_addralign = 1;
    buffer_append_bytes(names, name, strlen(name) + 1);
    sections->headers[sections->count] = header;
    return sections->count++;
}

/* addr2line only looks up addresses that an allocated section covers, even one without contents. */
static void start_sections(ElfSections *sections, uint64_t end)
{
    add_section(sections, "", (Elf64_Shdr){0});
    sections->headers[0] = (Elf64_Shdr){0};
    add_section(sections, ".text",
                (Elf64_Shdr){.sh_type = SHT_NOBITS,
                             .sh_flags = SHF_ALLOC | SHF_EXECINSTR,
                             .sh_addr = FIRST_ADDRESS,
                             .sh_size = end - FIRST_ADDRESS});
    add_section(sections, ".shstrtab", (Elf64_Shdr){.sh_type = SHT_STRTAB});
}

static void write_elf(ElfSections *sections, Buffer *file)
{
    Elf64_Ehdr header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
                         .e_type = ET_EXEC,
                         .e_machine = MACHINE,
                         .e_version = EV_CURRENT,
                         .e_shoff = sizeof header,
                         .e_ehsize = sizeof header,
                         .e_shentsize = sizeof(Elf64_Shdr),
                         .e_shnum = sections->count,
                         .e_shstrndx = NAMES_SECTION};
    size_t offset = sizeof header + sections->count * sizeof(Elf64_Shdr);

    for (size_t i = NAMES_SECTION; i < sections->count; i++) {
        sections->headers[i].sh_offset = offset;
        sections->headers[i].sh_size = sections->contents[i].length;
        offset += sections->contents[i].length;
    }
    buffer_append_bytes(file, &header, sizeof header);
    buffer_append_bytes(file, sections->headers, sections->count * sizeof(Elf64_Shdr));
    for (size_t i = NAMES_SECTION; i < sections->count; i++)
        buffer_append(file, buffer_slice(&sections->contents[i]));
}

/* Writing */

typedef struct Producer {
    Dwarf_P_Debug debug;
    Dwarf_Error fault;
    Dwarf_P_Die unit;
    ElfSections sections;
    Arena arena;
    NameMap files; /* from a path to its number */
} Producer;

/* Every address is final, so the relocations are dropped. */
static int on_new_section(const char *name, UNUSED int size, UNUSED Dwarf_Unsigned type, UNUSED Dwarf_Unsigned flags,
                          UNUSED Dwarf_Unsigned link, UNUSED Dwarf_Unsigned info, Dwarf_Unsigned *symbol,
                          void *sections, UNUSED int *fault)
{
    *symbol = 0;
    if (slice_starts_with(slice_of(name), SLICE(".rel")))
        return 0;
    if (((ElfSections *)sections)->count == MOST_SECTIONS)
        return -1;
    return add_section(sections, name, (Elf64_Shdr){.sh_type = SHT_PROGBITS});
}

static bool number_file(Producer *out, const char *path, Dwarf_Unsigned *number)
{
    void **known = name_map_place(&out->arena, &out->files, slice_of(path));

    if (!*known) {
        *known = ARENA_NEW(&out->arena, Dwarf_Unsigned);
        if (!OK(dwarf_add_file_decl_a(out->debug, (char *)path, 0, 0, 0, *known, &out->fault)))
            return false;
    }
    *number = *(Dwarf_Unsigned *)*known;
    return true;
}

static bool describe(Producer *out, Dwarf_P_Die entry, const char *name, uint64_t start, uint64_t end)
{
    Dwarf_P_Attribute added;

    return OK(dwarf_add_AT_name_a(entry, (char *)name, &added, &out->fault)) &&
           OK(dwarf_add_AT_targ_address_c(out->debug, entry, DW_AT_low_pc, start, 0, &added, &out->fault)) &&
           OK(dwarf_add_AT_targ_address_c(out->debug, entry, DW_AT_high_pc, end, 0, &added, &out->fault));
}

/* Takes the function's rows from the start of `*row`. */
static bool write_function(Producer *out, const DebugFunction *function, const DebugRow **row, const DebugRow *end)
{
    Dwarf_P_Debug debug = out->debug;
    Dwarf_P_Attribute added;
    Dwarf_P_Die entry;
    Dwarf_Unsigned file;

    if (!number_file(out, function->path, &file) ||
        !OK(dwarf_new_die_a(debug, DW_TAG_subprogram, out->unit, NULL, NULL, NULL, &entry, &out->fault)) ||
        !describe(out, entry, function->name, function->start, function->end) ||
        !OK(dwarf_add_AT_unsigned_const_a(debug, entry, DW_AT_decl_file, file, &added, &out->fault)) ||
        !OK(dwarf_add_AT_unsigned_const_a(debug, entry, DW_AT_decl_line, function->line, &added, &out->fault)) ||
        !OK(dwarf_lne_set_address_a(debug, function->start, 0, &out->fault)))
        return false;
    for (; *row < end && (*row)->address < function->end; ++*row) {
        if (!OK(dwarf_add_line_entry_c(debug, file, (*row)->address, (*row)->line, (*row)->column, true, false, false,
                                       false, 0, 0, &out->fault)))
            return false;
    }
    return OK(dwarf_lne_end_sequence_a(debug, function->end, &out->fault));
}

static bool write_unit(Producer *out, const DebugInfo *info, uint64_t end)
{
    const DebugRow *row = info->rows.items;
    Dwarf_P_Attribute added;

    if (!OK(dwarf_new_die_a(out->debug, DW_TAG_compile_unit, NULL, NULL, NULL, NULL, &out->unit, &out->fault)) ||
        !describe(out, out->unit, info->id, FIRST_ADDRESS, end) ||
        !OK(dwarf_add_AT_producer_a(out->unit, (char *)PACKAGE_STRING, &added, &out->fault)))
        return false;
    VEC_EACH (function, info->functions) {
        if (!write_function(out, function, &row, info->rows.items + info->rows.count))
            return false;
    }
    return OK(dwarf_add_die_to_debug_a(out->debug, out->unit, &out->fault));
}

/* A section may arrive in many pieces. */
static bool collect_sections(Producer *out)
{
    Dwarf_Signed piece_count, section;
    Dwarf_Unsigned size;
    Dwarf_Ptr bytes;

    if (!OK(dwarf_transform_to_disk_form_a(out->debug, &piece_count, &out->fault)))
        return false;
    for (Dwarf_Signed i = 0; i < piece_count; i++) {
        if (!OK(dwarf_get_section_bytes_a(out->debug, i, &section, &size, &bytes, &out->fault)))
            return false;
        if (section >= FIRST_DWARF_SECTION)
            buffer_append_bytes(&out->sections.contents[section], bytes, size);
    }
    return true;
}

bool debug_file_write(const DebugInfo *info, Buffer *file, Diagnostic *error)
{
    Dwarf_Unsigned flags =
        DW_DLC_POINTER64 | DW_DLC_OFFSET32 | DW_DLC_TARGET_LITTLEENDIAN | DW_DLC_SYMBOLIC_RELOCATIONS;
    uint64_t end = info->functions.count ? VEC_LAST(info->functions).end : FIRST_ADDRESS;
    Producer out = {0};

    start_sections(&out.sections, end);
    /* For "V5" libdwarf writes no line table. */
    bool succeeded = OK(dwarf_producer_init(flags, on_new_section, NULL, NULL, &out.sections, "x86_64", "V4", NULL,
                                            &out.debug, &out.fault)) &&
                     write_unit(&out, info, end) && collect_sections(&out);
    if (succeeded)
        write_elf(&out.sections, file);
    else
        fail(error, "cannot make the debug file: %s", out.fault ? dwarf_errmsg(out.fault) : "libdwarf has failed");
    if (out.debug)
        dwarf_producer_finish_a(out.debug, &out.fault);
    for (size_t i = 0; i < out.sections.count; i++)
        buffer_free(&out.sections.contents[i]);
    arena_free(&out.arena);
    return succeeded;
}

/* Reading */

typedef struct Consumer {
    Dwarf_Debug debug;
    Dwarf_Error fault;
    DebugInfo *info;
} Consumer;

static bool read_function(Consumer *in, Dwarf_Die entry)
{
    DebugInfo *info = in->info;
    Dwarf_Addr start, end;
    Dwarf_Half form;
    enum Dwarf_Form_Class form_class;
    char *name;

    if (!OK(dwarf_diename(entry, &name, &in->fault)) || !OK(dwarf_lowpc(entry, &start, &in->fault)) ||
        !OK(dwarf_highpc_b(entry, &end, &form, &form_class, &in->fault)))
        return false;
    VEC_PUSH(&info->arena, info->functions,
             (DebugFunction){.start = start, .end = end, .name = arena_text(&info->arena, slice_of(name))});
    return true;
}

static bool read_functions(Consumer *in, Dwarf_Die unit)
{
    Dwarf_Die entry, next = NULL;
    int status = dwarf_child(unit, &entry, &in->fault);

    for (; status == DW_DLV_OK; entry = next) {
        status = read_function(in, entry) ? dwarf_siblingof_b(in->debug, entry, true, &next, &in->fault) : DW_DLV_ERROR;
        dwarf_dealloc_die(entry);
    }
    return status == DW_DLV_NO_ENTRY;
}

/* `*file` is the number of the last row's file, whose path serves again. */
static bool read_row(Consumer *in, Dwarf_Line row, Dwarf_Unsigned *file)
{
    DebugInfo *info = in->info;
    Dwarf_Unsigned last_file = *file, line, column;
    Dwarf_Addr address;
    Dwarf_Bool is_end;
    char *path = NULL;

    if (!OK(dwarf_lineendsequence(row, &is_end, &in->fault)))
        return false;
    if (is_end)
        return true;
    if (!OK(dwarf_lineaddr(row, &address, &in->fault)) || !OK(dwarf_lineno(row, &line, &in->fault)) ||
        !OK(dwarf_lineoff_b(row, &column, &in->fault)) || !OK(dwarf_line_srcfileno(row, file, &in->fault)) ||
        ((!info->rows.count || *file != last_file) && !OK(dwarf_linesrc(row, &path, &in->fault))))
        return false;
    VEC_PUSH(&info->arena, info->rows,
             (DebugRow){address, path ? arena_text(&info->arena, slice_of(path)) : VEC_LAST(info->rows).path,
                        (uint32_t)line, (uint32_t)column});
    if (path)
        dwarf_dealloc(in->debug, path, DW_DLA_STRING);
    return true;
}

static bool read_rows(Consumer *in, Dwarf_Die unit)
{
    Dwarf_Line_Context table;
    Dwarf_Unsigned version, file = 0;
    Dwarf_Small table_count;
    Dwarf_Line *rows;
    Dwarf_Signed count;

    if (!OK(dwarf_srclines_b(unit, &version, &table_count, &table, &in->fault)))
        return false;
    bool succeeded = OK(dwarf_srclines_from_linecontext(table, &rows, &count, &in->fault));
    for (Dwarf_Signed i = 0; succeeded && i < count; i++)
        succeeded = read_row(in, rows[i], &file);
    dwarf_srclines_dealloc_b(table);
    return succeeded;
}

/* NULL after the last. */
static Dwarf_Die next_unit(Consumer *in)
{
    Dwarf_Unsigned next;
    Dwarf_Half type;
    Dwarf_Die unit;

    if (OK(dwarf_next_cu_header_d(in->debug, true, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, &next, &type,
                                  &in->fault)) &&
        OK(dwarf_siblingof_b(in->debug, NULL, true, &unit, &in->fault)))
        return unit;
    return NULL;
}

static bool fail_to_read(const Consumer *in, Diagnostic *error)
{
    return fail(error, "not a sound debug file: %s", in->fault ? dwarf_errmsg(in->fault) : "a part is missing");
}

static bool read_unit(Consumer *in, Slice id, Diagnostic *error)
{
    Dwarf_Die unit = next_unit(in);
    char *name;

    if (!unit || !OK(dwarf_diename(unit, &name, &in->fault)))
        return fail_to_read(in, error);
    if (!slice_equal(slice_of(name), id))
        return fail(error, "it is from another build: the repo's debug file has the id %.*s", SLICE_ARGS(id));
    in->info->id = arena_text(&in->info->arena, id);
    return (read_functions(in, unit) && read_rows(in, unit)) || fail_to_read(in, error);
}

bool debug_file_read(const char *path, Slice id, DebugInfo *info, Diagnostic *error)
{
    Consumer in = {.info = info};
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

    if (file < 0)
        return fail(error, "cannot open the debug file: %s", strerror(errno));

    bool succeeded = OK(dwarf_init_b(file, DW_DLC_READ, DW_GROUPNUMBER_ANY, NULL, NULL, &in.debug, &in.fault))
                         ? read_unit(&in, id, error)
                         : fail_to_read(&in, error);
    if (in.fault)
        dwarf_dealloc(in.debug, in.fault, DW_DLA_ERROR);
    if (in.debug)
        dwarf_finish(in.debug, &in.fault);
    close(file);
    return succeeded;
}
