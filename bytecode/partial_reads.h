/* bytecode/partial_reads.h: ways for the runtime to read less of a unit than all of it. */
#pragma once

#include "bytecode/repo.h"

/* The `doc_comment` of what is read from now on is unchecked, and only for passing to repo_read_comment. Comments
 * are about half of the strings of a library. */
void unit_skip_comments(StoredUnit *unit);

/* The comment once it is checked, or NULL for damage. One from another repo is returned as it is. */
const String *repo_read_comment(Repo *repo, const String *comment, Diagnostic *error);

/* Of a function that has a body, without decoding that. 0 for damage, which unit_read_body will describe. */
uint32_t unit_count_instructions(const StoredUnit *unit, uint32_t function);

/* For a repo that is part of the program's own image, or that it has just made. */
void repo_skip_checksums(Repo *repo);
