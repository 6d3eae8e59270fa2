/* test/value/fixture.h: a context for tests, with plain objects and a log of what its hooks were told. */
#pragma once

#include <setjmp.h>

#include "base/buffer.h"
#include "value/array.h"

typedef struct Fixture {
    Context cx;
    Buffer log;    /* "[level message]" for each diagnostic, "[class message]" for each throw */
    Buffer freed;  /* the ids of the destroyed objects, as uint32_t */
    jmp_buf fatal; /* where a fatal error goes */
    Object thrown;
} Fixture;

Context *fixture_init(Fixture *fixture);
void fixture_destroy(Fixture *fixture);

/* A stdClass that holds one value, and releases it when it is destroyed. */
Value fixture_object_take(Context *cx, uint32_t id, Value property);

/* SplitMix64. */
uint64_t fixture_random(uint64_t *state);
