#include "inspect/verify_repo.h"

#include "bytecode/mapping.h"
#include "bytecode/repo_files.h"

typedef struct RepoCheck {
    Repo *repo;
    Diagnostic *error;
    Arena arena; /* of all the units' declarations, which the indexes are compared with */
    Arena body_arena;
    StoredUnit **units;
} RepoCheck;

static bool verify_pages(Repo *repo, Diagnostic *error)
{
    SectionId section = 0;

    for (size_t page = 0; page < page_count(repo->sections[SECTION_CHECKSUMS].offset); page++) {
        while (repo->sections[section + 1].offset <= page * CHECKSUM_PAGE_SIZE)
            section++;
        if (!repo_check_page(repo, section, page, error))
            return false;
    }
    return true;
}

static bool verify_unit(RepoCheck *check, uint32_t index)
{
    StoredUnit *unit = check->units[index] = repo_read_unit(check->repo, index, &check->arena, check->error);
    if (!unit || !unit_read_literals(unit, &(StoredLiteralList){0}, check->error))
        return false;

    for (uint32_t i = 0; i < unit->constant_count; i++) {
        if (!unit_read_constant(unit, i, check->error))
            return false;
    }
    for (uint32_t i = 0; i < unit->class_count; i++) {
        if (!unit_read_class(unit, i, check->error))
            return false;
    }
    for (uint32_t i = 0; i < unit->function_count; i++) {
        const FuncInfo *info = unit_read_function(unit, i, check->error);
        if (!info || (function_has_body(info) && !unit_read_body(unit, i, &check->body_arena, check->error)))
            return false;
        arena_reset(&check->body_arena);
    }
    return true;
}

/* The name of the declaration that a slot points to, or NULL if there is none. */
static const String *declared_name(RepoCheck *check, SectionId section, const IndexSlot *slot)
{
    if (slot->unit >= repo_unit_count(check->repo))
        return NULL;

    StoredUnit *unit = check->units[slot->unit];
    uint32_t index = slot->index;
    switch (section) {
    case SECTION_PATHS: return unit->info.path;
    case SECTION_FUNCTIONS:
        return index < unit->function_count ? unit_read_function(unit, index, check->error)->name : NULL;
    case SECTION_CLASSES: return index < unit->class_count ? unit_read_class(unit, index, check->error)->name : NULL;
    default: return index < unit->constant_count ? unit_read_constant(unit, index, check->error)->name : NULL;
    }
}

/* A search for each slot's name must end at that slot, so no key is there twice. */
static bool verify_index(RepoCheck *check, SectionId section)
{
    const SectionHeader *bounds = &check->repo->sections[section];

    for (size_t offset = bounds->offset; offset < (size_t)bounds->offset + bounds->size; offset += sizeof(IndexSlot)) {
        const IndexSlot *slot = repo_span(check->repo, section, offset, sizeof *slot, check->error), *found = NULL;
        if (!slot)
            return false;
        if (!slot->hash)
            continue;

        const String *name = declared_name(check, section, slot);
        if (name && !repo_search_index(check->repo, section, string_slice(name), &found, check->error))
            return false;
        if (found != slot)
            return repo_fail(check->error, section, offset, "the entry is a duplicate, or matches no declaration");
    }
    return true;
}

bool verify_repo(Repo *repo, Diagnostic *error)
{
    RepoCheck check = {.repo = repo, .error = error};
    bool sound = verify_pages(repo, error) && repo_check_files(repo, error);

    check.units = ARENA_ARRAY(&check.arena, StoredUnit *, repo_unit_count(repo));
    for (uint32_t i = 0; sound && i < repo_unit_count(repo); i++)
        sound = verify_unit(&check, i);
    for (SectionId section = SECTION_PATHS; sound && section <= SECTION_CONSTANTS; section++)
        sound = verify_index(&check, section);
    arena_free(&check.body_arena);
    arena_free(&check.arena);
    return sound;
}
