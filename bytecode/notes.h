/* bytecode/notes.h: what a repo says about its build: the settings of an executable, and the id of its debug file.
 *
 * A repo that has a debug file has no source ranges. The line of each instruction is then its *address*, which is
 * FIRST_ADDRESS plus its offset in the repo. Declarations keep their lines.
 */
#pragma once

#include "bytecode/repo.h"

/* So high that no line is taken for an address. */
#define FIRST_ADDRESS ((uint32_t)1 << 30)

/* The -d options, each ended by a NUL byte. */
bool repo_read_settings(Repo *repo, Slice *settings, Diagnostic *error);

/* Takes the first of those. NULL at their end. */
const char *settings_take_first(Slice *settings);

/* Empty if the repo has its source ranges. */
bool repo_read_debug_id(Repo *repo, Slice *id, Diagnostic *error);

/* Whether this, as the line of an instruction, is an address in the repo. */
bool repo_has_address(const Repo *repo, int64_t line);

typedef struct LineText {
    char text[24];
} LineText;

/* A line in decimal, or an address in hexadecimal. `repo` may be NULL. */
LineText repo_line_text(const Repo *repo, int64_t line);
