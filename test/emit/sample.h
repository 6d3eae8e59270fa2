/* test/emit/sample.h: a unit that a test writes in a terse notation, emits, and reads back.
 *
 * Statements end at a semicolon, and their words at a space. An instruction is its name and immediates: `_` is the
 * stack, `$0` a local, `-` an absent immediate, one letter a label, and a list takes all the remaining words.
 *
 *     a:                 start the block of label a      try               open the next node (0, 1, ...)
 *     goto a             fall through to it              end               close the current node
 *     cold               mark the current block          catch 0 Name a    add a catch to node 0
 *     default a          add a parameter with that DV    fault 0           go on in node 0's funclet
 *
 * A function has four locals and two iterators.
 */
#pragma once

#include <criterion/criterion.h>

#include "bytecode/repo.h"
#include "emit/emit.h"
#include "inspect/print_record.h"
#include "repr/builder.h"

typedef struct Sample {
    Unit *unit;
    Func *main;
    Arena arena;
    Diagnostic error;
    Buffer bytes, text;
    Repo *repo;
    StoredUnit *stored;
    Body *body; /* of the pseudomain */
} Sample;

Sample sample_new(void);
void sample_free(Sample *sample);
String *sample_string(Sample *sample, const char *text);
void sample_write(Func *func, const char *code);

/* Emits the unit to `bytes`, opens that, verifies all of it, and reads the pseudomain. */
void sample_load(Sample *sample);

/* The text is valid until the next call. */
const char *sample_record(Sample *sample, SchemaId schema, const void *record);

/* "Name immediates; ...", with instruction indexes for targets. */
const char *sample_code(Sample *sample);

/* A loaded sample whose pseudomain is `code`. */
Sample sample_of(const char *code);

/* The emitter refuses the unit with a message that contains `words`. Frees the sample. */
void sample_expect_refusal(Sample *sample, const char *words);

void expect_layout(const char *code, const char *expected);
void expect_refusal(const char *code, const char *words);
void expect_accepted(const char *code);
