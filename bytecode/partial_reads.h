/* bytecode/partial_reads.h: ways for the runtime to read less of a unit than all of it. */
#pragma once

#include "bytecode/repo.h"
#include "value/static_value.h"

/* The `doc_comment` of what is read from now on is unchecked, and only for passing to repo_read_comment. Comments
 * are about half of the strings of a library. */
void unit_skip_comments(StoredUnit *unit);

/* The comment once it is checked, or NULL for damage. One from another repo is returned as it is. */
const String *repo_read_comment(Repo *repo, const String *comment, Diagnostic *error);

/* Of a function that has a body, without decoding that. 0 for damage, which unit_read_body will describe. */
uint32_t unit_count_instructions(const StoredUnit *unit, uint32_t function);

/* As repo_open_bytes, without a look at the checksums: for a repo that is part of the program's own image, or that it
 * has just made. */
Repo *repo_open_trusted(Slice bytes, Diagnostic *error);

/* Whether its first unit has no function but the pseudomain, no class and no constant. */
bool repo_declares_nothing(Repo *repo);

/* Strings and arrays that are read from now on are the pool's, and so outlive the repo. It then has one user. */
void repo_pool_literals(Repo *repo, LiteralPool *pool);

/* For a trusted repo of one unit. Moves its literals to the pool and the unit to the pool's arena, so that the bytes
 * which it was opened on may be freed. It then has no indexes and no files. */
bool repo_keep_unit(Repo *repo, LiteralPool *pool, Diagnostic *error);

/* Gives the pages of a mapped repo back to the system's cache. Those that are read again come back. */
void repo_shed_pages(const Repo *repo);
