/* bytecode/repo_literal.c: checking stored literals before the runtime uses them.
 *
 * Strings are always used in place. So are arrays and shapes where the repo lies at its preferred address; anywhere
 * else, the walk that first checks one also makes a relocated copy. A link leads only to a lower offset, so walks end.
 * A repo that has a pool gives out the pool's equal of each string and array instead.
 */
#include "bytecode/mapping.h"
#include "bytecode/partial_reads.h"

/* A block whose links are being followed. */
typedef struct Visit {
    LiteralKind kind;
    uint32_t offset;
    const void *block;
    size_t next_link;
} Visit;

typedef struct Walk {
    Repo *repo;
    Diagnostic *error;
    bool relocates;
    Arena scratch;
    VEC(Visit) path;
} Walk;

static SectionId section_of(LiteralKind kind)
{
    return SECTION_STRINGS + kind;
}

static inline const void *literal_span(Repo *repo, LiteralKind kind, uint32_t offset, size_t size, Diagnostic *error)
{
    if (offset % REPO_ALIGNMENT == 0)
        return repo_span(repo, section_of(kind), offset, size, error);
    repo_fail(error, section_of(kind), offset, "a literal is not aligned");
    return NULL;
}

/* It takes constant time, so the repo does not remember it. */
static const String *check_string(Repo *repo, uint32_t offset, Diagnostic *error)
{
    const Header expected = {STATIC_COUNT, KIND_STRING, HEADER_STATIC, 0};
    const String *string = literal_span(repo, LITERAL_STRING, offset, sizeof(String), error);

    if (!string || !repo_span(repo, SECTION_STRINGS, offset, sizeof(String) + string->length + 1, error))
        return NULL;
    if (memcmp(&string->header, &expected, sizeof expected) == 0 && string->length <= STRING_MAX_LENGTH &&
        (string->hash & HASH_TEXT_BIT) && string->data[string->length] == '\0')
        return string;
    repo_fail(error, SECTION_STRINGS, offset, "this is not a string");
    return NULL;
}

static inline const String *find_string(Repo *repo, uint32_t offset, Diagnostic *error)
{
    const String *string = check_string(repo, offset, error);
    return UNLIKELY(repo->pool) && string ? literal_string(repo->pool, string_slice(string)) : string;
}

static const void *find_ready(const Repo *repo, uint32_t offset)
{
    return name_map_find(&repo->literals, (Slice){(const char *)&offset, sizeof offset});
}

static bool fail_in_block(const Walk *walk, LiteralKind kind, uint32_t offset)
{
    return repo_fail(walk->error, section_of(kind), offset, "this is not %s",
                     kind == LITERAL_ARRAY ? "an array" : "a shape");
}

static bool begin_visit(Walk *walk, LiteralKind kind, uint32_t offset)
{
    const void *block = literal_span(walk->repo, kind, offset, literal_header_size(kind), walk->error);
    if (!block)
        return false;
    size_t size = literal_size(kind, block);
    if (!repo_span(walk->repo, section_of(kind), offset, size, walk->error))
        return false;
    if (!literal_has_address(kind, block, REPO_PREFERRED_ADDRESS + offset))
        return fail_in_block(walk, kind, offset);

    if (walk->relocates) {
        void *copy = arena_copy(&walk->repo->arena, block, size);
        literal_set_address(kind, copy, (uintptr_t)copy);
        block = copy;
    }
    VEC_PUSH(&walk->scratch, walk->path, (Visit){kind, offset, block, 0});
    return true;
}

static bool end_visit(Walk *walk)
{
    Visit visit = VEC_POP(walk->path);
    Repo *repo = walk->repo;

    if (!literal_is_valid(visit.kind, visit.block))
        return fail_in_block(walk, visit.kind, visit.offset);
    if (repo->pool && visit.kind == LITERAL_ARRAY)
        visit.block = literal_array_of_literals(repo->pool, visit.block);

    Slice key = {arena_copy(&repo->arena, &visit.offset, sizeof visit.offset), sizeof visit.offset};
    *name_map_place(&repo->arena, &repo->literals, key) = (void *)visit.block;
    return true;
}

/* Whether a link of the kind may lead to the offset. This keeps a ready array from passing for a shape. */
static bool lies_in_section(const Repo *repo, LiteralKind kind, uintptr_t offset)
{
    return offset - repo->sections[section_of(kind)].offset < repo->sections[section_of(kind)].size;
}

/* Settles the visit's next link, or else begins to visit its target, after which this link comes up again. */
static bool follow_link(Walk *walk, Visit *visit)
{
    LiteralKind kind;
    LiteralLink *link = literal_link(visit->kind, visit->block, visit->next_link, &kind);

    if (link) {
        uintptr_t offset = link->number - REPO_PREFERRED_ADDRESS;
        if (offset >= visit->offset || !lies_in_section(walk->repo, kind, offset))
            return fail_in_block(walk, visit->kind, visit->offset);

        const void *target = kind == LITERAL_STRING ? find_string(walk->repo, (uint32_t)offset, walk->error)
                                                    : find_ready(walk->repo, (uint32_t)offset);
        if (!target)
            return kind != LITERAL_STRING && begin_visit(walk, kind, (uint32_t)offset);
        if (walk->relocates)
            link->pointer = target;
    }
    visit->next_link++;
    return true;
}

static const void *make_ready(Repo *repo, LiteralKind kind, uint32_t offset, Diagnostic *error)
{
    Walk walk = {
        .repo = repo, .error = error, .relocates = repo->pool || (uintptr_t)repo->bytes != REPO_PREFERRED_ADDRESS};
    bool sound = begin_visit(&walk, kind, offset);

    while (sound && walk.path.count) {
        Visit *visit = &VEC_LAST(walk.path);
        bool has_more = visit->next_link < literal_link_count(visit->kind, visit->block);
        sound = has_more ? follow_link(&walk, visit) : end_visit(&walk);
    }
    arena_free(&walk.scratch);
    return sound ? find_ready(repo, offset) : NULL;
}

const void *repo_literal(Repo *repo, LiteralKind kind, uint32_t offset, Diagnostic *error)
{
    if (kind == LITERAL_STRING)
        return find_string(repo, offset, error);

    pthread_mutex_lock(&repo->lock);
    const void *block = lies_in_section(repo, kind, offset) ? find_ready(repo, offset) : NULL;
    if (!block)
        block = make_ready(repo, kind, offset, error);
    pthread_mutex_unlock(&repo->lock);
    return block;
}

void repo_pool_literals(Repo *repo, LiteralPool *pool)
{
    repo->pool = pool;
}
