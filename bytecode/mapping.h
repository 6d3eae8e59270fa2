/* bytecode/mapping.h: checked access to the bytes of an open repo. It is for the reader and for dumps.
 *
 * Invariant: nothing reads a byte beyond the header but through repo_span, and nothing writes one.
 */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "base/name_map.h"
#include "bytecode/format.h"
#include "bytecode/literal.h"
#include "bytecode/repo.h"

struct Repo {
    const uint8_t *bytes;
    size_t size;
    bool is_mapped; /* by repo_open, so closing unmaps it */
    bool is_trusted;
    int64_t modified; /* its file's time, or 0 */
    Slice prefix;     /* mapped */
    uint64_t prefix_hash;
    const struct CompiledImage *image;
    uint32_t entry_unit;
    SectionHeader sections[SECTION_COUNT];
    atomic_bool *checked_pages;
    struct LiteralPool *pool;   /* or NULL */
    const void **kept_literals; /* after repo_keep_unit: what the unit's table names */

    pthread_mutex_t lock; /* guards the rest */
    Arena arena;
    NameMap literals; /* the arrays and shapes that are ready for use, by the bytes of their offset */
};

/* Checks the header and the table of sections, and fills in the Repo from them. */
bool repo_read_header(Repo *repo, Diagnostic *error);

const char *section_name(SectionId section);

/* Describes damage. Both return false. */
bool repo_fail(Diagnostic *error, SectionId section, uint64_t offset, const char *format, ...) PRINTF_LIKE(4, 5) COLD;
bool repo_locate_failure(Diagnostic *error, SectionId section, uint64_t offset) COLD;

bool repo_check_page(Repo *repo, SectionId section, size_t page, Diagnostic *error);

/* What repo_span does for bytes that it cannot pass at a glance. */
const void *repo_check_span(Repo *repo, SectionId section, uint64_t offset, uint64_t size, Diagnostic *error);

/* The bytes, if they lie in the section and the checksums of their pages are right. Both numbers are below 2^63. */
static inline const void *repo_span(Repo *repo, SectionId section, uint64_t offset, uint64_t size, Diagnostic *error)
{
    const SectionHeader *bounds = &repo->sections[section];
    uint64_t end = offset + size, page = offset / CHECKSUM_PAGE_SIZE;

    if (LIKELY(offset >= bounds->offset && end < (uint64_t)bounds->offset + bounds->size &&
               end / CHECKSUM_PAGE_SIZE == page &&
               atomic_load_explicit(&repo->checked_pages[page], memory_order_relaxed)))
        return repo->bytes + offset;
    return repo_check_span(repo, section, offset, size, error);
}

/* Sets `*found` to the name's slot, whose unit exists, or to NULL. */
bool repo_search_index(Repo *repo, SectionId section, Slice name, const IndexSlot **found, Diagnostic *error);

/* The literal at an offset, checked and ready for the runtime along with all that it links to. */
const void *repo_literal(Repo *repo, LiteralKind kind, uint32_t offset, Diagnostic *error);

/* A row whose tables fit in their section, so that its counts are safe to allocate for. */
const UnitRow *repo_unit_row(Repo *repo, uint32_t index, Diagnostic *error);

typedef struct StoredLiteral {
    LiteralKind kind;
    const void *block;
} StoredLiteral;

typedef VEC(StoredLiteral) StoredLiteralList;

/* Appends all that the row's table names. The second does it for a unit, in the unit's arena. */
bool repo_read_literals(Repo *repo, const UnitRow *row, Arena *arena, StoredLiteralList *literals, Diagnostic *error);
bool unit_read_literals(StoredUnit *unit, StoredLiteralList *literals, Diagnostic *error);

/* The declaration of a function if it has been read, and otherwise NULL. A signal handler may ask. */
const FuncInfo *unit_peek_function(const StoredUnit *unit, uint32_t index);
