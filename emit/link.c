/* emit/link.c: joining emitted units into a repo: their literals merged, their bytes copied, and indexes over them. */
#include <stdlib.h>

#include "bytecode/notes.h"
#include "emit/emitted_unit.h"
#include "emit/file_tree.h"
#include "value/static_value.h"

typedef struct LinkedUnit {
    const EmittedUnit *emitted;
    uint32_t given_place;
    uint32_t offset;
    uint32_t *literal_offsets;
} LinkedUnit;

typedef struct Linker {
    const RepoContents *contents;
    Buffer *out;
    Diagnostic *error;
    Arena scratch;
    VEC(LinkedUnit) units; /* in the order of the repo */
    uint32_t literal_counts[LITERAL_KIND_COUNT];
} Linker;

static void *append_zeros(Linker *linker, size_t size)
{
    return memset(buffer_extend(linker->out, size), 0, size);
}

static void align_output(Linker *linker)
{
    if (linker->out->length % REPO_ALIGNMENT)
        append_zeros(linker, REPO_ALIGNMENT - linker->out->length % REPO_ALIGNMENT);
}

/* It wraps in a repo that is too large, which is refused before anything reads it. */
static uint32_t next_offset(const Linker *linker)
{
    return (uint32_t)linker->out->length;
}

static int compare_units(const void *left, const void *right)
{
    const LinkedUnit *a = left, *b = right;

    if (a->emitted->priority != b->emitted->priority)
        return a->emitted->priority > b->emitted->priority ? -1 : 1;
    return a->given_place < b->given_place ? -1 : a->given_place > b->given_place;
}

static void order_units(Linker *linker, const RepoContents *contents)
{
    VEC_ALLOCATE(&linker->scratch, linker->units, contents->unit_count);
    for (uint32_t i = 0; i < contents->unit_count; i++) {
        const EmittedUnit *emitted = contents->units[i];
        linker->units.items[i] = (LinkedUnit){
            .emitted = emitted,
            .given_place = i,
            .literal_offsets = ARENA_ARRAY(&linker->scratch, uint32_t, emitted->literals.count),
        };
    }
    if (linker->units.count > 1)
        qsort(linker->units.items, linker->units.count, sizeof(LinkedUnit), compare_units);
}

/* Makes room for all but the indexes and the files, so that the output is seldom moved. */
static void measure_units(Linker *linker)
{
    size_t size = sizeof(RepoHeader) + SECTION_COUNT * sizeof(SectionHeader);

    VEC_EACH (unit, linker->units) {
        size += unit->emitted->pieces.length + unit->emitted->piece_bounds.count * sizeof(uint32_t);
        VEC_EACH (literal, unit->emitted->literals) {
            linker->literal_counts[literal->kind]++;
            size += static_string_size(literal->bytes.length) + sizeof(uint32_t);
        }
    }
    buffer_grow(linker->out, size + size / 4);
}

/* Literals */

/* Replaces ids with addresses. What a literal links to has been merged already, so equal literals get equal bytes. */
static void *resolve_links(const LinkedUnit *unit, LiteralKind kind, void *block)
{
    for (size_t which = 0; which < literal_link_count(kind, block); which++) {
        LiteralKind target;
        LiteralLink *link = literal_link(kind, block, which, &target);
        if (link)
            link->number = REPO_PREFERRED_ADDRESS + unit->literal_offsets[link->number - 1];
    }
    return block;
}

static uint32_t write_literal(Linker *linker, const LinkedUnit *unit, const Literal *literal)
{
    align_output(linker);
    uint32_t offset = next_offset(linker);
    Slice bytes = literal->bytes;

    if (literal->kind == LITERAL_STRING) {
        static_string_init(append_zeros(linker, static_string_size(bytes.length)), bytes);
    } else {
        void *block = memcpy(buffer_extend(linker->out, bytes.length), bytes.data, bytes.length);
        literal_set_address(literal->kind, resolve_links(unit, literal->kind, block), REPO_PREFERRED_ADDRESS + offset);
    }
    return offset;
}

/* `written` leads from the bytes of a literal to its offset in the first unit that has it. */
static void merge_literal(Linker *linker, NameMap *written, const LinkedUnit *unit, uint32_t index)
{
    const Literal *literal = &unit->emitted->literals.items[index];
    Slice bytes = literal->bytes;

    if (literal->kind != LITERAL_STRING)
        bytes.data = resolve_links(unit, literal->kind, arena_copy(&linker->scratch, bytes.data, bytes.length));

    uint32_t hash = literal->kind == LITERAL_STRING ? literal->hash : hash_text(bytes);
    void **first = &name_map_enter(&linker->scratch, written, bytes, hash)->value;
    unit->literal_offsets[index] = *first ? *(uint32_t *)*first : write_literal(linker, unit, literal);
    if (!*first)
        *first = &unit->literal_offsets[index];
}

static bool looks_like_comment(const Literal *literal)
{
    return literal->kind == LITERAL_STRING && slice_starts_with(literal->bytes, SLICE("/**"));
}

static void write_some_literals(Linker *linker, NameMap *written, LiteralKind kind, bool are_comments)
{
    VEC_EACH (unit, linker->units) {
        for (uint32_t i = 0; i < unit->emitted->literals.count; i++) {
            const Literal *literal = &unit->emitted->literals.items[i];
            if (literal->kind != kind || looks_like_comment(literal) != are_comments)
                continue;
            if (written)
                merge_literal(linker, written, unit, i);
            else
                unit->literal_offsets[i] = write_literal(linker, unit, literal);
        }
    }
}

/* Doc comments come last, so that the pages which a run reads have none. */
static void write_literals(Linker *linker, LiteralKind kind)
{
    if (!linker->literal_counts[kind])
        return;

    NameMap map = {0};
    NameMap *written = linker->units.count > 1 ? &map : NULL; /* those of one unit are distinct already */

    if (written)
        name_map_reserve(&linker->scratch, written, linker->literal_counts[kind]);
    write_some_literals(linker, written, kind, false);
    if (kind == LITERAL_STRING)
        write_some_literals(linker, written, kind, true);
}

/* Units */

/* The bodies come last, so only their bounds move. */
static void write_pieces_without_ranges(Linker *linker, const EmittedUnit *emitted)
{
    size_t bounds = linker->out->length - emitted->piece_bounds.count * sizeof(uint32_t);
    uint32_t copied = 0, left_out = 0;

    for (uint32_t function = 0; function < emitted->row.function_count; function++) {
        uint64_t piece = piece_of_body(&emitted->row, function);
        uint32_t start = emitted->piece_bounds.items[piece] + emitted->ranges[function].start;

        buffer_append_bytes(linker->out, emitted->pieces.data + copied, start - copied);
        copied = start + emitted->ranges[function].size;
        left_out += emitted->ranges[function].size;
        ((uint32_t *)(linker->out->data + bounds))[piece + 1] -= left_out;
    }
    buffer_append(linker->out, slice_from(buffer_slice(&emitted->pieces), copied));
}

static void write_units(Linker *linker)
{
    VEC_EACH (unit, linker->units) {
        const EmittedUnit *emitted = unit->emitted;

        align_output(linker);
        unit->offset = next_offset(linker);
        buffer_append_bytes(linker->out, unit->literal_offsets, emitted->literals.count * sizeof(uint32_t));
        buffer_append_bytes(linker->out, emitted->piece_bounds.items, emitted->piece_bounds.count * sizeof(uint32_t));
        if (linker->contents->debug_id.length)
            write_pieces_without_ranges(linker, emitted);
        else
            buffer_append(linker->out, buffer_slice(&emitted->pieces));
    }
}

static void write_directory(Linker *linker)
{
    VEC_EACH (unit, linker->units) {
        UnitRow row = unit->emitted->row;
        row.offset = unit->offset;
        buffer_append_bytes(linker->out, &row, sizeof row);
    }
}

/* Indexes */

/* Maps each name to the slot of its first declaration. */
static bool collect_names(Linker *linker, SectionId section, NameMap *names)
{
    for (uint32_t i = 0; i < linker->units.count; i++) {
        const LinkedUnit *unit = &linker->units.items[i];

        VEC_EACH (export, unit->emitted->exports) {
            if (export->section != section)
                continue;

            Slice name = unit->emitted->literals.items[export->name - 1].bytes;
            IndexSlot slot = {.name = unit->literal_offsets[export->name - 1], .unit = i, .index = export->index};
            void **first = name_map_place(&linker->scratch, names, name);
            if (!*first)
                *first = arena_copy(&linker->scratch, &slot, sizeof slot);
            else if (section == SECTION_PATHS)
                return fail(linker->error, "two units have the path %.*s", SLICE_ARGS(name));
        }
    }
    return true;
}

static bool write_index(Linker *linker, SectionId section)
{
    NameMap names = {.folds_case = index_folds_case(section)};
    if (!collect_names(linker, section, &names))
        return false;
    if (!names.entries.count)
        return true;

    size_t slot_count = 2;
    while (slot_count < 2 * (size_t)names.entries.count)
        slot_count *= 2;
    IndexSlot *slots = append_zeros(linker, slot_count * sizeof *slots);
    VEC_EACH (name, names.entries) {
        size_t at = name->hash & (slot_count - 1);
        while (slots[at].hash)
            at = (at + 1) & (slot_count - 1);
        slots[at] = *(const IndexSlot *)name->value;
        slots[at].hash = name->hash;
    }
    return true;
}

/* The file */

static void write_settings(Linker *linker)
{
    for (uint32_t i = 0; i < linker->contents->setting_count; i++)
        buffer_append_bytes(linker->out, linker->contents->settings[i], strlen(linker->contents->settings[i]) + 1);
}

static bool write_debug_id(Linker *linker)
{
    const SectionHeader *directory = &((const RepoHeader *)linker->out->data)->sections[SECTION_DIRECTORY];

    buffer_append(linker->out, linker->contents->debug_id);
    return !linker->contents->debug_id.length || directory->offset <= UINT32_MAX - FIRST_ADDRESS ||
           fail(linker->error, "a repo with a debug file cannot have more than 3 GiB of code");
}

static bool write_section(Linker *linker, SectionId section)
{
    switch (section) {
    case SECTION_STRINGS: write_literals(linker, LITERAL_STRING); return true;
    case SECTION_ARRAYS: write_literals(linker, LITERAL_ARRAY); return true;
    case SECTION_SHAPES: write_literals(linker, LITERAL_SHAPE); return true;
    case SECTION_UNITS: write_units(linker); return true;
    case SECTION_DIRECTORY: write_directory(linker); return true;
    case SECTION_FILES: return file_tree_write(linker->contents, linker->out, linker->error);
    case SECTION_SETTINGS: write_settings(linker); return true;
    case SECTION_DEBUG_ID: return write_debug_id(linker);
    case SECTION_STARTUP: return true;
    /* The checksums cover the header, so they are filled in last. */
    case SECTION_CHECKSUMS: append_zeros(linker, page_count(linker->out->length) * sizeof(uint32_t)); return true;
    default: return write_index(linker, section);
    }
}

static bool write_header(Linker *linker, const EmittedUnit *entry)
{
    RepoHeader *header = append_zeros(linker, sizeof *header + SECTION_COUNT * sizeof(SectionHeader));

    memcpy(header->magic, REPO_MAGIC, sizeof header->magic);
    header->version = REPO_VERSION;
    header->section_count = SECTION_COUNT;
    header->entry_unit = NO_INDEX;
    for (uint32_t i = 0; i < linker->units.count; i++) {
        if (linker->units.items[i].emitted == entry)
            header->entry_unit = i;
    }
    return !entry || header->entry_unit != NO_INDEX || fail(linker->error, "the entry is not one of the repo's units");
}

static bool write_sections(Linker *linker, SectionId first)
{
    for (SectionId id = first; id < SECTION_COUNT; id++) {
        align_output(linker);
        uint32_t offset = next_offset(linker);
        if (!write_section(linker, id))
            return false;
        if (linker->out->length > MAX_REPO_SIZE)
            return fail(linker->error, "the repo would be larger than the limit of 4 GiB");
        ((RepoHeader *)linker->out->data)->sections[id] = (SectionHeader){id, offset, next_offset(linker) - offset};
    }
    if (!linker->contents || !linker->contents->lacks_checksums)
        fill_checksums(linker->out->data, ((const RepoHeader *)linker->out->data)->sections[SECTION_CHECKSUMS].offset);
    return true;
}

bool emit_repo(const RepoContents *contents, Buffer *out, Diagnostic *error)
{
    ARENA_ON_STACK(scratch, 2 << 10);
    Linker linker = {.contents = contents, .out = out, .error = error, .scratch = scratch};

    out->length = 0;
    order_units(&linker, contents);
    measure_units(&linker);
    bool done = write_header(&linker, contents->entry) && write_sections(&linker, SECTION_STRINGS);
    arena_free(&linker.scratch);
    return done;
}

_Static_assert(SECTION_STARTUP + 1 == SECTION_CHECKSUMS, "replacing the start-up section moves only the checksums");

bool emit_startup(Buffer *repo, Slice section, Diagnostic *error)
{
    Linker linker = {.out = repo, .error = error};

    repo->length = ((const RepoHeader *)repo->data)->sections[SECTION_STARTUP].offset;
    buffer_append(repo, section);
    ((RepoHeader *)repo->data)->sections[SECTION_STARTUP].size = (uint32_t)section.length;
    return write_sections(&linker, SECTION_CHECKSUMS);
}
