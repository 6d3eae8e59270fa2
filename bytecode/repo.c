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

bool repo_has_magic(Slice bytes)
{
    return slice_starts_with(bytes, SLICE(REPO_MAGIC));
}

static Repo *repo_new(const void *bytes, size_t size, bool is_mapped, Diagnostic *error)
{
    Repo *repo = must_malloc(sizeof *repo);

    *repo = (Repo){.bytes = bytes, .size = size, .is_mapped = is_mapped, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (repo_read_header(repo, error))
        return repo;
    repo_close(repo);
    return NULL;
}

Repo *repo_open_bytes(const void *bytes, size_t size, Diagnostic *error)
{
    assert((uintptr_t)bytes % REPO_ALIGNMENT == 0);
    return repo_new(bytes, size, false, error);
}

static bool fail_to_open(Diagnostic *error)
{
    return fail(error, "cannot open the repo: %s", strerror(errno));
}

/* An empty file has no mapping. The address is only a hint: see repo_literal.c for a repo that lands elsewhere. */
static bool map_file(int file, void **bytes, struct stat *status, Diagnostic *error)
{
    if (fstat(file, status) != 0)
        return fail_to_open(error);
    if (!S_ISREG(status->st_mode))
        return fail(error, "cannot open the repo: it is not a regular file");
    if (status->st_size)
        *bytes = mmap((void *)REPO_PREFERRED_ADDRESS, (size_t)status->st_size, PROT_READ, MAP_PRIVATE, file, 0);
    return *bytes != MAP_FAILED || fail_to_open(error);
}

Repo *repo_open(const char *path, Diagnostic *error)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) {
        fail_to_open(error);
        return NULL;
    }
    void *bytes = NULL;
    struct stat status;
    bool mapped = map_file(file, &bytes, &status, error);
    close(file);

    Repo *repo = mapped ? repo_new(bytes, (size_t)status.st_size, status.st_size > 0, error) : NULL;
    if (repo)
        repo->modified = status.st_mtime;
    return repo;
}

void repo_close(Repo *repo)
{
    if (!repo)
        return;
    if (repo->is_mapped)
        munmap((void *)repo->bytes, repo->size);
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
