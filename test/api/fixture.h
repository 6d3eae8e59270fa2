/* test/api/fixture.h: one unit, built and run through the public API. */
#pragma once

#include <criterion/criterion.h>

#include "base/buffer.h"
#include "kiln/compiler.h"
#include "kiln/runtime.h"

/* End each with fixture_free. */
typedef struct Fixture {
    KilnProgram *program;
    KilnUnit *unit; /* "/main.x", the entry */
    KilnOptions options;
    Slice bytes; /* of the repo */
    Buffer compiled;
    KilnRepo *repo;
    KilnVm *vm;
    Buffer output;
    KilnError error;
} Fixture;

void fixture_begin(Fixture *fixture);

/* Emits the program and opens its repo. */
bool fixture_try_link(Fixture *fixture, bool analyzes);
void fixture_link(Fixture *fixture, bool analyzes);

/* In place of those two: a repo of the PHP source, as "main.php". */
void fixture_compile(Fixture *fixture, const char *source);

/* Makes a VM whose output goes to `output`. fixture_run also runs the entry. */
void fixture_start(Fixture *fixture);
void fixture_run(Fixture *fixture);
void fixture_free(Fixture *fixture);

/* A function whose arguments, however many, go to the host. */
KilnFunction *add_native(KilnUnit *unit, const char *name);

/* Ends the block by returning the operand. */
void append_return(KilnBlock *block, KilnValue operand);

static inline void append_bare(KilnBlock *block, const char *opcode)
{
    kiln_append(block, opcode, NULL, 0);
}

/* Writes a value as the tests compare it: 1, 1.5, "text", [0 => true], null, nothing or object. */
void describe_value(Buffer *out, KilnValue value);

#define EXPECT_VALUE(value, expected)                                                                                  \
    do {                                                                                                               \
        Buffer described = {0};                                                                                        \
        describe_value(&described, value);                                                                             \
        cr_expect_str_eq(buffer_text(&described), expected, "%s is %s, not %s", #value, described.data, expected);     \
        buffer_free(&described);                                                                                       \
    } while (0)

#define EXPECT_TEXT(actual, expected) cr_expect_str_eq(actual, expected, "got:\n%s\nexpected:\n%s", actual, expected)
