/* test/asm/text.h: for tests that are written as .kasm text. A text needs no version line. */
#pragma once

#include <criterion/criterion.h>

#include "inspect/dump.h"
#include "repr/repr.h"

/* The caller frees the unit. */
Unit *unit_of_text(const char *text);

/* A repo whose entry is the unit. The caller frees the bytes. */
Buffer repo_of_unit(const Unit *unit);

/* The dump of the text's unit holds each of the passages, which end with NULL. */
void expect_in_dump(const char *text, DumpOptions options, ...);

/* Dumping the unit and assembling the dump gives a repo of the same bytes. */
void expect_round_trip(const Unit *unit);

/* The assembler or the verifier refuses the text at "LINE:COLUMN", with a message that holds `words`. */
void expect_text_refused(const char *text, const char *place, const char *words);
