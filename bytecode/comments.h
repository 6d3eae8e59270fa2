/* bytecode/comments.h: leaving doc comments unread until reflection asks, as they are about half of a library's
 * strings. */
#pragma once

#include "bytecode/repo.h"

/* The `doc_comment` of what is read from now on is unchecked, and only for passing to repo_read_comment. */
void unit_skip_comments(StoredUnit *unit);

/* The comment once it is checked, or NULL for damage. One from another repo is returned as it is. */
const String *repo_read_comment(Repo *repo, const String *comment, Diagnostic *error);
