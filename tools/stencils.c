/* tools/stencils.c: kiln-stencils, which the build runs twice (runtime/vm/stitch/stencil.h).
 *
 *     kiln-stencils list PART PARTS     prints one part of the list of cases for stencils.c to compile
 *     kiln-stencils pack OBJECT...      prints the C table of the stencils in the objects
 */
#include <elf.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/name_map.h"
#include "runtime/vm/stitch/stencil.h"

/* Listing */

typedef struct Listing {
    unsigned part, parts, count;
} Listing;

static void list_variants(Listing *listing, StencilCase which)
{
    static const char *const names[][2] = {
#define REGISTER_OP(name, form, function, ...) {#form, #function},
#include "runtime/vm/register/ops.def"
#undef REGISTER_OP
    };
    OpForm form = register_op_form(which.kind);
    Variant last = form == FORM_TEST || form == FORM_BRANCH ? VARIANT_UNLESS : VARIANT_PLAIN;

    for (which.variant = form == FORM_BRANCH ? VARIANT_IF : VARIANT_PLAIN; which.variant <= last; which.variant++) {
        if (listing->count++ % listing->parts == listing->part)
            printf("STENCIL(%" PRIu64 ", %s, %s, '%c', '%c', '%c', %d, %d, %d)\n", stencil_key(which),
                   names[which.kind][0], names[which.kind][1], which.forms[FIELD_B], which.forms[FIELD_C],
                   which.forms[FIELD_D], which.variant, which.options, which.choice);
    }
}

static void list_options(Listing *listing, StencilCase which)
{
    const StencilCases *cases = stencil_cases(which.kind);

    for (unsigned options = 0; options <= cases->options; options++) {
        which.options = (uint8_t)options;
        for (which.choice = 0; !(options & ~cases->options) && which.choice < cases->choices; which.choice++)
            list_variants(listing, which);
    }
}

static void list_forms(Listing *listing, StencilCase which, Field field)
{
    if (field == FIELD_COUNT) {
        list_options(listing, which);
        return;
    }
    for (const char *form = listed_forms(stencil_cases(which.kind), field); *form && *form != ' '; form++) {
        which.forms[field] = (InputForm)*form;
        list_forms(listing, which, field + 1);
    }
}

static void list(Listing listing)
{
    for (RegisterOp kind = 0; kind < REGISTER_OP_COUNT; kind++) {
        if (register_op_form(kind) == FORM_OWN)
            continue;
        list_forms(&listing, (StencilCase){.kind = kind}, FIELD_B);
        if (strcmp(stencil_cases(kind)->inputs, "- - -") != 0)
            list_options(&listing, (StencilCase){.kind = kind, .forms = {INPUT_ANY, INPUT_ANY, INPUT_ANY}});
    }
}

/* Packing */

typedef struct Table {
    Arena arena;
    VEC(Stencil) stencils;
    VEC(Patch) patches;
    Buffer bytes;
    NameMap symbols; /* each to its Hole */
} Table;

/* An object file that the assembler has just written, and so is trusted. */
typedef struct Object {
    const char *bytes;
    const Elf64_Shdr *sections;
    uint32_t section_count;
    const char *section_names;
} Object;

_Noreturn static void refuse(const char *problem, const char *name)
{
    fprintf(stderr, "kiln-stencils: %s: %s\n", problem, name);
    exit(EXIT_FAILURE);
}

static const char *section_name(const Object *object, uint32_t section)
{
    return section < object->section_count ? object->section_names + object->sections[section].sh_name : "";
}

static Hole symbol_hole(Table *table, const char *name)
{
    static const char *const holes[] = {
#define HOLE(name) "hole_" #name,
        HOLES(HOLE)
#undef HOLE
    };
    for (Hole hole = 0; hole < COUNT_OF(holes); hole++) {
        if (strcmp(name, holes[hole]) == 0)
            return hole;
    }
    Hole **place = (Hole **)name_map_place(&table->arena, &table->symbols, slice_of(name));
    if (!*place) {
        *place = ARENA_NEW(&table->arena, Hole);
        **place = HOLE_FIRST_SYMBOL + table->symbols.entries.count - 1;
    }
    if (**place > UINT8_MAX)
        refuse("too many symbols", name);
    return **place;
}

static Patch read_patch(Table *table, const Object *object, const Elf64_Shdr *symbols, const Elf64_Rela *relocation)
{
    const Elf64_Sym *symbol = (const Elf64_Sym *)(object->bytes + symbols->sh_offset) + ELF64_R_SYM(relocation->r_info);
    const char *name = object->bytes + object->sections[symbols->sh_link].sh_offset + symbol->st_name;
    uint32_t type = ELF64_R_TYPE(relocation->r_info);
    Patch patch = {.offset = (uint16_t)relocation->r_offset, .addend = (int32_t)relocation->r_addend};

    if (ELF64_ST_TYPE(symbol->st_info) == STT_SECTION)
        patch.hole =
            strncmp(section_name(object, symbol->st_shndx), ".hot.", strlen(".hot.")) ? HOLE_OWN_COLD : HOLE_OWN_HOT;
    else
        patch.hole = symbol_hole(table, name);

    /* Only code can be reached by a veneer, and only a number fits a narrow hole. */
    if (type == R_X86_64_64)
        patch.kind = PATCH_64;
    else if ((type == R_X86_64_32 || type == R_X86_64_32S) && patch.hole < HOLE_base)
        patch.kind = PATCH_32;
    else if (type == R_X86_64_PLT32 ||
             (type == R_X86_64_PC32 && patch.hole >= HOLE_next && patch.hole < HOLE_FIRST_SYMBOL))
        patch.kind = PATCH_RELATIVE;
    else
        patch.hole = UINT8_MAX;
    return patch;
}

/* Appends a section's code, which starts at `offset` in its stencil, and its patches, whose section follows it if it
 * has any. Returns the section after those, or 0 for code that refers to anything in a way that cannot be patched. */
static uint32_t add_part(Table *table, const Object *object, uint32_t section, uint16_t offset)
{
    const Elf64_Shdr *code = &object->sections[section], *relocations = code + 1;

    buffer_append_bytes(&table->bytes, object->bytes + code->sh_offset, code->sh_size);
    if (relocations->sh_type != SHT_RELA)
        return section + 1;
    const Elf64_Rela *first = (const Elf64_Rela *)(object->bytes + relocations->sh_offset);
    for (size_t i = 0; i < relocations->sh_size / sizeof *first; i++) {
        Patch patch = read_patch(table, object, &object->sections[relocations->sh_link], &first[i]);
        if (patch.hole == UINT8_MAX)
            return 0;
        patch.offset += offset;
        VEC_PUSH(&table->arena, table->patches, patch);
    }
    return section + 2;
}

/* The next stencil follows anyway. */
static void drop_final_jump(Table *table, const Stencil *stencil)
{
    const uint8_t jump_opcode = 0xe9;
    const size_t jump_size = 5;
    size_t size = table->bytes.length - stencil->first_byte;

    for (uint32_t i = stencil->first_patch; i < table->patches.count; i++) {
        const Patch *patch = &table->patches.items[i];
        if (patch->hole == HOLE_next && patch->offset + sizeof(int32_t) == size &&
            (uint8_t)table->bytes.data[table->bytes.length - jump_size] == jump_opcode) {
            table->patches.items[i] = VEC_POP(table->patches);
            table->bytes.length -= jump_size;
            return;
        }
    }
}

static void add_stencil(Table *table, const Object *object, uint32_t hot)
{
    Stencil stencil = {.key = strtoull(section_name(object, hot) + strlen(".hot."), NULL, 10),
                       .first_byte = (uint32_t)table->bytes.length,
                       .first_patch = table->patches.count};
    uint32_t cold = add_part(table, object, hot, 0);

    drop_final_jump(table, &stencil);
    stencil.hot_size = (uint16_t)(table->bytes.length - stencil.first_byte);
    if (!cold || !add_part(table, object, cold, stencil.hot_size)) {
        fprintf(stderr, "stencil %" PRIu64 " is left out, because of a relocation\n", stencil.key);
        return;
    }
    stencil.cold_size = (uint16_t)(table->bytes.length - stencil.first_byte - stencil.hot_size);
    stencil.patch_count = (uint16_t)(table->patches.count - stencil.first_patch);
    VEC_PUSH(&table->arena, table->stencils, stencil);
}

static void add_object(Table *table, const char *path)
{
    Buffer file = {0};

    if (!file_read(path, &file) || file.length < sizeof(Elf64_Ehdr))
        refuse("cannot read", path);
    const char *bytes = arena_copy(&table->arena, file.data, file.length);
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)bytes;
    Object object = {bytes, (const Elf64_Shdr *)(bytes + header->e_shoff), header->e_shnum, NULL};

    buffer_free(&file);
    object.section_names = bytes + object.sections[header->e_shstrndx].sh_offset;
    for (uint32_t section = 0; section < object.section_count; section++) {
        if (slice_starts_with(slice_of(section_name(&object, section)), SLICE(".hot.")))
            add_stencil(table, &object, section);
    }
}

static int compare_keys(const void *a, const void *b)
{
    return ((const Stencil *)a)->key < ((const Stencil *)b)->key ? -1 : 1;
}

static void print_table(const Table *table)
{
    printf(
        "#include \"runtime/vm/stitch/stencil.h\"\n\nconst uint32_t stencil_count = %u, stencil_symbol_count = %u;\n",
        table->stencils.count, table->symbols.entries.count);
    printf("const Stencil stencils[] = {\n");
    VEC_EACH (each, table->stencils)
        printf("{%" PRIu64 "U, %u, %u, %u, %u, %u},\n", each->key, each->first_byte, each->first_patch, each->hot_size,
               each->cold_size, each->patch_count);
    printf("};\nconst Patch stencil_patches[] = {\n");
    VEC_EACH (each, table->patches)
        printf("{%u, %u, %u, %d},\n", each->offset, each->kind, each->hole, each->addend);
    printf("};\nconst uint8_t stencil_bytes[] = {");
    for (size_t i = 0; i < table->bytes.length; i++)
        printf(i % 32 ? "%u," : "\n%u,", (uint8_t)table->bytes.data[i]);
    printf("};\n");
    VEC_EACH (each, table->symbols.entries)
        printf("extern const char symbol_%s[] __asm__(\"%s\");\n", each->name, each->name);
    printf("const void *const stencil_symbols[] = {\n");
    VEC_EACH (each, table->symbols.entries)
        printf("symbol_%s,\n", each->name);
    printf("};\n");
}

static void pack(char *const *paths)
{
    Table table = {0};

    for (; *paths; paths++)
        add_object(&table, *paths);
    if (!table.stencils.count)
        refuse("no stencil in", paths[-1]);
    qsort(table.stencils.items, table.stencils.count, sizeof(Stencil), compare_keys);
    print_table(&table);
    buffer_free(&table.bytes);
    arena_free(&table.arena);
}

int main(int argc, char **argv)
{
    if (argc == 4 && strcmp(argv[1], "list") == 0)
        list((Listing){(unsigned)strtoul(argv[2], NULL, 10), (unsigned)MAX(strtoul(argv[3], NULL, 10), 1), 0});
    else if (argc > 2 && strcmp(argv[1], "pack") == 0)
        pack(argv + 2);
    else
        refuse("usage", "list PART PARTS, or pack OBJECT...");
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
