/* test/analysis/samples.h: seeded random values and types, and a test of membership that does not use the lattice. */
#pragma once

#include <criterion/criterion.h>

#include "analysis/operators.h"
#include "test/value/fixture.h"

/* A value, and some type that holds it. Both last until samples_end. */
typedef struct Sample {
    Value value;
    Type type;
} Sample;

enum {
    TRIALS = 30000
};

/* The number of the current trial, by which a failure can be found again. */
extern int trial;

/* Only a failure goes through Criterion, as its assertions are slow. */
#define LAW(condition) ((condition) ? (void)0 : law_is_broken(#condition))
void law_is_broken(const char *law);

/* For a suite's .init and .fini. */
void samples_start(void);
void samples_end(void);

/* Where the values live, and where the real operators run. */
extern Fixture sample_fixture;
extern Constants sample_constants;

uint32_t random_below(uint32_t limit);

/* Mostly small, or next to a power of two or an end of the range. */
int64_t random_int(void);
Range random_range_around(int64_t member);
Sample random_sample(void);

/* Also instances of a few related classes, and types of variables. */
Type random_type(void);

bool type_holds(Type type, Value value);
