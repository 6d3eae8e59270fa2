/* profile/profile.h: a profile, and its file (docs/profiling.md).
 *
 * The file is a version line, sections that each start with a line "[NAME]", and the line "[end]". A reader skips the
 * sections that it does not know.
 */
#pragma once

#include "base/diagnostic.h"
#include "base/name_map.h"

/* Its texts have no control characters. */
typedef struct ProfileFunction {
    const char *name;
    const char *path; /* empty for a builtin */
    uint32_t line;
} ProfileFunction;

/* A function at a line, called along one path. */
typedef struct ProfileNode {
    uint32_t parent; /* an earlier node, or NO_INDEX */
    uint32_t function, line;
    uint32_t milliseconds; /* that were spent there, and not in a callee */
} ProfileNode;

/* A zeroed Profile is empty. Free its arena. */
typedef struct Profile {
    Arena arena;
    VEC(ProfileFunction) functions;
    VEC(ProfileNode) nodes;
    NameMap indexes; /* of the functions that were added */
} Profile;

/* Returns its index, which is the same for the same arguments. */
uint32_t profile_add_function(Profile *profile, Slice name, Slice path, uint32_t line);

/* Writes all but the last line. More sections may follow, none of whose lines starts with a bracket. */
void profile_write(Buffer *out, const Profile *profile);
void profile_write_heading(Buffer *out, const char *section);
void profile_write_end(Buffer *out);

/* Fills a zeroed profile. The range of an error has its line. */
bool profile_read(Slice text, Profile *profile, Diagnostic *error);
