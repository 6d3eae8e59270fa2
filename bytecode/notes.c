#include "bytecode/notes.h"

#include <inttypes.h>
#include <stdio.h>

#include "bytecode/mapping.h"

static bool read_section(Repo *repo, SectionId id, Slice *bytes, Diagnostic *error)
{
    const SectionHeader *section = &repo->sections[id];

    *bytes = (Slice){section->size ? repo_span(repo, id, section->offset, section->size, error) : "", section->size};
    return bytes->data;
}

bool repo_read_settings(Repo *repo, Slice *settings, Diagnostic *error)
{
    if (!read_section(repo, SECTION_SETTINGS, settings, error))
        return false;
    return !settings->length || !settings->data[settings->length - 1] ||
           repo_fail(error, SECTION_SETTINGS, repo->sections[SECTION_SETTINGS].offset, "the last setting has no end");
}

const char *settings_take_first(Slice *settings)
{
    const char *first = settings->data;

    if (!settings->length)
        return NULL;
    *settings = slice_from(*settings, strlen(first) + 1);
    return first;
}

bool repo_read_debug_id(Repo *repo, Slice *id, Diagnostic *error)
{
    return read_section(repo, SECTION_DEBUG_ID, id, error);
}

bool repo_has_address(const Repo *repo, int64_t line)
{
    const SectionHeader *units = &repo->sections[SECTION_UNITS];

    return repo->sections[SECTION_DEBUG_ID].size && (uint64_t)line - FIRST_ADDRESS - units->offset < units->size;
}

LineText repo_line_text(const Repo *repo, int64_t line)
{
    LineText result;

    if (repo && repo_has_address(repo, line))
        snprintf(result.text, sizeof result.text, "0x%" PRIx64, (uint64_t)line);
    else
        snprintf(result.text, sizeof result.text, "%" PRId64, line);
    return result;
}
