/* api/runtime/repo.c: opening repos, finding their units, and walking the arrays that they and VMs give out. */
#include "api/runtime/repo.h"

#include "api/shared/errors.h"
#include "api/shared/values.h"
#include "runtime/vm/compiled/load.h"

static KilnRepo *opened(Repo *repo, Diagnostic *fault, const char *path, KilnError *error)
{
    if (!repo)
        error_export_take(error, fault, path);
    return (KilnRepo *)repo;
}

KilnRepo *kiln_repo_open(const char *path, KilnError *error)
{
    Diagnostic fault = {0};
    Repo *repo = path || fail(&fault, "the repo's path is NULL") ? repo_open(path, &fault) : NULL;

    if (repo && !compiled_image_attach(repo, path, &fault)) {
        repo_close(repo);
        repo = NULL;
    }
    return opened(repo, &fault, path, error);
}

KilnRepo *kiln_repo_open_bytes(const void *bytes, size_t size, KilnError *error)
{
    Diagnostic fault = {0};
    bool is_usable = (bytes && (uintptr_t)bytes % sizeof(void *) == 0) ||
                     fail(&fault, "the repo's bytes are NULL or not aligned to 8");

    return opened(is_usable ? repo_open_bytes(bytes, size, &fault) : NULL, &fault, NULL, error);
}

void kiln_repo_close(KilnRepo *repo)
{
    if (repo)
        repo_close(repo_of(repo));
}

uint32_t kiln_repo_unit_count(const KilnRepo *repo)
{
    return repo ? repo_unit_count(repo_of(repo)) : 0;
}

bool repo_require_unit(Repo *repo, const char *path, uint32_t *unit, Diagnostic *error)
{
    if (!repo)
        return fail(error, "the repo is NULL");
    if (!path)
        return (*unit = repo_entry_unit(repo)) != NO_INDEX || fail(error, "the repo has no entry");
    return repo_find_path(repo, slice_of(path), unit, error) &&
           (*unit != NO_INDEX || fail(error, "the repo has no unit %s", path));
}

uint32_t kiln_repo_find_unit(KilnRepo *repo, const char *path, KilnError *error)
{
    Diagnostic fault = {0};
    uint32_t unit = NO_INDEX;

    if (repo_require_unit(repo_of(repo), path, &unit, &fault))
        return unit;
    error_export_take(error, &fault, NULL);
    return KILN_NO_INDEX;
}

static const Array *array_or_empty(const KilnValue *value)
{
    return value->kind == KILN_ARRAY ? value->handle : array_empty();
}

size_t kiln_array_count(KilnValue array)
{
    return array_or_empty(&array)->count;
}

bool kiln_array_next(KilnValue array, size_t *cursor, KilnValue *key, KilnValue *value)
{
    const Array *walked = array_or_empty(&array);
    uint32_t position = cursor && *cursor < walked->used ? array_skip_holes(walked, (uint32_t)*cursor) : walked->used;

    if (position >= walked->used)
        return false;
    *cursor = (size_t)position + 1;
    if (key)
        *key = value_export(key_value(array_key_at(walked, position)), array.owner);
    if (value)
        *value = value_export(walked->values[position], array.owner);
    return true;
}
