/* bytecode/kept_unit.c: cutting a repo down to its one unit. Generated code repeats most of its literals from unit to
 * unit, and they are half of its size. */
#include "bytecode/mapping.h"
#include "bytecode/partial_reads.h"

_Static_assert(SECTION_UNITS + 1 == SECTION_DIRECTORY, "one copy takes both");

static bool keep_literals(Repo *repo, const UnitRow *row, Diagnostic *error)
{
    Arena scratch = {0};
    StoredLiteralList literals = {0};
    bool is_sound = repo_read_literals(repo, row, &scratch, &literals, error);

    repo->kept_literals = ARENA_ARRAY(repo->pool->arena, const void *, literals.count);
    for (uint32_t i = 0; i < literals.count; i++)
        repo->kept_literals[i] = literals.items[i].block;
    arena_free(&scratch);
    repo->literals = (NameMap){0};
    /* Pools have no shapes, so those stay where they were relocated to. */
    if (!repo->sections[SECTION_SHAPES].size)
        arena_free(&repo->arena);
    return is_sound;
}

static void keep_sections(Repo *repo, Arena *arena)
{
    SectionHeader units = repo->sections[SECTION_UNITS], directory = repo->sections[SECTION_DIRECTORY];
    uint32_t left_out = units.offset;

    units.offset -= left_out;
    directory.offset -= left_out;
    repo->size = directory.offset + directory.size;

    uint8_t *bytes = arena_copy(arena, repo->bytes + left_out, repo->size);
    ((UnitRow *)(bytes + directory.offset))->offset -= left_out;
    repo->bytes = bytes;
    memset(repo->sections, 0, sizeof repo->sections);
    repo->sections[SECTION_UNITS] = units;
    repo->sections[SECTION_DIRECTORY] = directory;
}

bool repo_keep_unit(Repo *repo, LiteralPool *pool, Diagnostic *error)
{
    assert(repo->is_trusted && repo_unit_count(repo) == 1);
    const UnitRow *row = repo_unit_row(repo, 0, error);

    repo_pool_literals(repo, pool);
    if (!row || !keep_literals(repo, row, error))
        return false;
    keep_sections(repo, pool->arena);
    return true;
}
