/* bytecode/repo.c: opening a repo, and searching its indexes. */
#include "bytecode/repo.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "bytecode/mapping.h"
#include "bytecode/partial_reads.h"
#include "bytecode/trailer.h"

bool repo_has_magic(Slice bytes)
{
    return slice_starts_with(bytes, SLICE(REPO_MAGIC));
}

static Repo *repo_new(const Repo *start, Diagnostic *error)
{
    Repo *repo = must_malloc(sizeof *repo);

    assert((uintptr_t)start->bytes % REPO_ALIGNMENT == 0);
    *repo = *start;
    repo->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    if (repo_read_header(repo, error))
        return repo;
    repo_close(repo);
    return NULL;
}

Repo *repo_open_bytes(const void *bytes, size_t size, Diagnostic *error)
{
    return repo_new(&(Repo){.bytes = bytes, .size = size}, error);
}

Repo *repo_open_trusted(Slice bytes, Diagnostic *error)
{
    return repo_new(&(Repo){.bytes = (const uint8_t *)bytes.data, .size = bytes.length, .is_trusted = true}, error);
}

static bool fail_to_open(Diagnostic *error)
{
    return fail(error, "cannot open the repo: %s", strerror(errno));
}

/* Narrows the whole file down to the repo, if a trailer says where that starts. Otherwise `*trailer` stays zero. */
static bool follow_trailer(int file, RepoTrailer *trailer, size_t *size, Diagnostic *error)
{
    RepoTrailer last;
    size_t end = *size - sizeof last;

    if (*size < sizeof last || pread(file, &last, sizeof last, (off_t)end) != sizeof last ||
        memcmp(last.magic, TRAILER_MAGIC, sizeof last.magic) != 0)
        return true;
    if (last.prefix_size >= end || align_up(last.prefix_size, PREFIX_ALIGNMENT) >= end)
        return fail(error, "damaged repo: trailer, offset %zu: a repo cannot start where it says", end);
    *trailer = last;
    *size = end - align_up(last.prefix_size, PREFIX_ALIGNMENT);
    return true;
}

static Repo *map_prefix(Repo *repo, int file, const RepoTrailer *trailer, Diagnostic *error)
{
    const char *bytes = mmap(NULL, trailer->prefix_size, PROT_READ, MAP_PRIVATE, file, 0);

    if (bytes == MAP_FAILED) {
        fail_to_open(error);
        repo_close(repo);
        return NULL;
    }
    repo->prefix = (Slice){bytes, trailer->prefix_size};
    repo->prefix_hash = trailer->prefix_hash;
    return repo;
}

/* An empty file has no mapping. The address is only a hint: see repo_literal.c for a repo that lands elsewhere. */
static Repo *map_file(int file, Diagnostic *error)
{
    struct stat status;
    if (fstat(file, &status) != 0) {
        fail_to_open(error);
        return NULL;
    }
    if (!S_ISREG(status.st_mode)) {
        fail(error, "cannot open the repo: it is not a regular file");
        return NULL;
    }
    RepoTrailer trailer = {0};
    size_t size = (size_t)status.st_size;
    if (!follow_trailer(file, &trailer, &size, error))
        return NULL;

    size_t offset = align_up(trailer.prefix_size, PREFIX_ALIGNMENT);
    void *bytes = size ? mmap((void *)REPO_PREFERRED_ADDRESS, size, PROT_READ, MAP_PRIVATE, file, (off_t)offset) : NULL;
    if (bytes == MAP_FAILED) {
        fail_to_open(error);
        return NULL;
    }
    Repo *repo = repo_new(&(Repo){.bytes = bytes, .size = size, .is_mapped = size > 0}, error);
    if (repo)
        repo->modified = status.st_mtime;
    return repo && offset ? map_prefix(repo, file, &trailer, error) : repo;
}

Repo *repo_open(const char *path, Diagnostic *error)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) {
        fail_to_open(error);
        return NULL;
    }
    Repo *repo = map_file(file, error);
    close(file);
    return repo;
}

const struct CompiledImage **repo_image(Repo *repo)
{
    return &repo->image;
}

Slice repo_prefix(const Repo *repo)
{
    return repo->prefix;
}

bool repo_check_prefix(const Repo *repo, Diagnostic *error)
{
    if (!repo->prefix.length)
        return true;

    bool is_whole = hash_content(repo->prefix.data, repo->prefix.length) == repo->prefix_hash;
    madvise((void *)repo->prefix.data, repo->prefix.length, MADV_DONTNEED);
    return is_whole || fail(error, "damaged repo: the machine code at its start does not match its checksum");
}

void repo_shed_pages(const Repo *repo)
{
    if (repo->is_mapped)
        madvise((void *)repo->bytes, repo->size, MADV_DONTNEED);
}

void repo_close(Repo *repo)
{
    if (!repo)
        return;
    if (repo->is_mapped)
        munmap((void *)repo->bytes, repo->size);
    if (repo->prefix.length)
        munmap((void *)repo->prefix.data, repo->prefix.length);
    pthread_mutex_destroy(&repo->lock);
    arena_free(&repo->arena);
    free(repo->checked_pages);
    free(repo);
}

uint32_t repo_unit_count(const Repo *repo)
{
    return repo->sections[SECTION_DIRECTORY].size / sizeof(UnitRow);
}

uint32_t repo_entry_unit(const Repo *repo)
{
    return repo->entry_unit;
}

bool repo_search_index(Repo *repo, SectionId section, Slice name, const IndexSlot **found, Diagnostic *error)
{
    bool folds_case = index_folds_case(section);
    uint32_t hash = folds_case ? hash_text_folded(name) : hash_text(name);
    uint32_t slot_count = repo->sections[section].size / sizeof(IndexSlot);

    *found = NULL;
    for (uint32_t probe = 0; probe < slot_count; probe++) {
        size_t offset = repo->sections[section].offset + ((hash + probe) & (slot_count - 1)) * sizeof(IndexSlot);
        const IndexSlot *slot = repo_span(repo, section, offset, sizeof *slot, error);
        if (!slot || !slot->hash)
            return slot;
        if (slot->hash != hash)
            continue;

        const String *stored = repo_literal(repo, LITERAL_STRING, slot->name, error);
        if (!stored)
            return false;
        if (!slice_equal(string_slice(stored), name) && !(folds_case && slice_equal_folded(string_slice(stored), name)))
            continue;
        if (slot->unit >= repo_unit_count(repo))
            return repo_fail(error, section, offset, "there is no unit %u", slot->unit);
        *found = slot;
        break;
    }
    return true;
}

bool repo_find_path(Repo *repo, Slice path, uint32_t *unit, Diagnostic *error)
{
    const IndexSlot *slot;
    bool sound = repo_search_index(repo, SECTION_PATHS, path, &slot, error);

    *unit = slot ? slot->unit : NO_INDEX;
    return sound;
}

bool repo_find_symbol(Repo *repo, SymbolKind kind, Slice name, Symbol *symbol, Diagnostic *error)
{
    const IndexSlot *slot;
    bool sound = repo_search_index(repo, SECTION_FUNCTIONS + kind, name, &slot, error);

    *symbol = slot ? (Symbol){slot->unit, slot->index} : (Symbol){NO_INDEX, NO_INDEX};
    return sound;
}
