#include "bytecode/mapping.h"

#include "base/memory.h"
#include "bytecode/partial_reads.h"

const char *section_name(SectionId section)
{
    static const char names[SECTION_COUNT][12] = {
        [SECTION_STRINGS] = "strings",     [SECTION_ARRAYS] = "arrays",       [SECTION_SHAPES] = "shapes",
        [SECTION_UNITS] = "units",         [SECTION_DIRECTORY] = "directory", [SECTION_PATHS] = "paths",
        [SECTION_FUNCTIONS] = "functions", [SECTION_CLASSES] = "classes",     [SECTION_CONSTANTS] = "constants",
        [SECTION_FILES] = "files",         [SECTION_SETTINGS] = "settings",   [SECTION_DEBUG_ID] = "debug-id",
        [SECTION_STARTUP] = "start-up",    [SECTION_CHECKSUMS] = "checksums",
    };
    return section < SECTION_COUNT ? names[section] : "optional";
}

bool repo_locate_failure(Diagnostic *error, SectionId section, uint64_t offset)
{
    return fail_within(error, "damaged repo: %s section, offset %zu", section_name(section), (size_t)offset);
}

bool repo_fail(Diagnostic *error, SectionId section, uint64_t offset, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfail_at(error, (SourceRange){0}, format, arguments);
    va_end(arguments);
    return repo_locate_failure(error, section, offset);
}

static bool page_is_sound(const Repo *repo, size_t page)
{
    size_t covered = repo->sections[SECTION_CHECKSUMS].offset;
    return page_checksum(repo->bytes, covered, page) == ((const uint32_t *)(repo->bytes + covered))[page];
}

/* Threads may check a page at the same time, as they come to the same result and the flag guards no other data. */
bool repo_check_page(Repo *repo, SectionId section, size_t page, Diagnostic *error)
{
    if (!page_is_sound(repo, page))
        return repo_fail(error, section, MAX(page * CHECKSUM_PAGE_SIZE, repo->sections[section].offset),
                         "the checksum does not match");
    atomic_store_explicit(&repo->checked_pages[page], true, memory_order_relaxed);
    return true;
}

static bool fail_in_header(Diagnostic *error, size_t offset, const char *what)
{
    return fail(error, "damaged repo: header, offset %zu: %s", offset, what);
}

static size_t header_size(const RepoHeader *header)
{
    return sizeof *header + header->section_count * sizeof(SectionHeader);
}

static bool read_section_table(Repo *repo, const RepoHeader *header, Diagnostic *error)
{
    size_t end = header_size(header);
    uint32_t known = 0;

    for (uint32_t i = 0; i < header->section_count; i++) {
        const SectionHeader *section = &header->sections[i];
        size_t place = (size_t)((const uint8_t *)section - repo->bytes);

        if (known == SECTION_COUNT || (section->id != known && section->id < FIRST_OPTIONAL_SECTION))
            return fail_in_header(error, place, "a section is unknown or out of order");
        if (section->offset != align_up(end, REPO_ALIGNMENT))
            return fail_in_header(error, place, "a section does not start where the one before it ends");
        end = (size_t)section->offset + section->size;
        if (end > repo->size)
            return repo_fail(error, section->id, repo->size, "the file ends before the section does");
        if (section->id == known)
            repo->sections[known++] = *section;
    }
    if (known < SECTION_COUNT)
        return fail_in_header(error, offsetof(RepoHeader, section_count), "a section is missing");
    return end == repo->size || repo_fail(error, SECTION_CHECKSUMS, end, "the file goes on after its last section");
}

static bool section_size_is_valid(const SectionHeader *section)
{
    switch (section->id) {
    case SECTION_DIRECTORY: return section->size % sizeof(UnitRow) == 0;
    case SECTION_PATHS:
    case SECTION_FUNCTIONS:
    case SECTION_CLASSES:
    case SECTION_CONSTANTS: return section->size % sizeof(IndexSlot) == 0 && !(section->size & (section->size - 1));
    case SECTION_CHECKSUMS: return section->size == page_count(section->offset) * sizeof(uint32_t);
    default: return true;
    }
}

bool repo_read_header(Repo *repo, Diagnostic *error)
{
    const RepoHeader *header = (const RepoHeader *)repo->bytes;

    if (!repo_has_magic((Slice){(const char *)repo->bytes, repo->size}))
        return fail(error, "not a repo: header, offset 0: the magic number is missing");
    if (repo->size < sizeof *header)
        return fail_in_header(error, repo->size, "the file ends before the header does");
    if (header->version != REPO_VERSION)
        return fail(error, "the repo has format version %u, and this Kiln reads version %d: rebuild it",
                    header->version, REPO_VERSION);
    if (header->section_count > MAX_SECTIONS)
        return fail_in_header(error, offsetof(RepoHeader, section_count), "there are too many sections");
    if (repo->size < header_size(header))
        return fail_in_header(error, repo->size, "the file ends before the header does");
    if (!read_section_table(repo, header, error))
        return false;

    for (SectionId id = 0; !repo->is_trusted && id < SECTION_COUNT; id++) {
        if (!section_size_is_valid(&repo->sections[id]))
            return repo_fail(error, id, repo->sections[id].offset, "the section cannot have this size");
    }
    for (size_t page = 0; !repo->is_trusted && page < page_count(header_size(header)); page++) {
        if (!page_is_sound(repo, page))
            return fail_in_header(error, page * CHECKSUM_PAGE_SIZE, "the checksum does not match");
    }
    if (header->entry_unit != NO_INDEX && header->entry_unit >= repo_unit_count(repo))
        return fail_in_header(error, offsetof(RepoHeader, entry_unit), "there is no such entry unit");
    repo->entry_unit = header->entry_unit;
    repo->checked_pages = must_calloc(page_count(repo->size), sizeof *repo->checked_pages);
    for (size_t page = 0; repo->is_trusted && page < page_count(repo->size); page++)
        atomic_init(&repo->checked_pages[page], true);
    return true;
}

const void *repo_check_span(Repo *repo, SectionId section, uint64_t offset, uint64_t size, Diagnostic *error)
{
    const SectionHeader *bounds = &repo->sections[section];

    if (offset < bounds->offset || offset + size > (uint64_t)bounds->offset + bounds->size) {
        repo_fail(error, section, offset, "%zu bytes here would lie outside the section", (size_t)size);
        return NULL;
    }
    for (size_t page = offset / CHECKSUM_PAGE_SIZE; page * CHECKSUM_PAGE_SIZE < offset + size; page++) {
        if (!atomic_load_explicit(&repo->checked_pages[page], memory_order_relaxed) &&
            !repo_check_page(repo, section, page, error))
            return NULL;
    }
    return repo->bytes + offset;
}
