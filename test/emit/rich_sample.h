/* test/emit/rich_sample.h: a unit that uses every field of every record, and every kind of literal. */
#pragma once

#include "test/emit/sample.h"

/* Function 1 is a native "Helper", class 0 is "Point", and the unit's one constant, "LIMIT", is a nested array. */
Sample rich_sample_new(void);
