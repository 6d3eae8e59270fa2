/* analysis/range.h: interval arithmetic on PHP's ints. */
#pragma once

#include "analysis/type.h"

/* Holds every result that the operator gives without throwing. False, with `*result` unchanged, where one may not be an
 * int, or nothing is known. */
bool range_operate(Operator kind, Range left, Range right, Range *result);

/* The part of `subject` for which the comparison with some int of `other` holds. It may be empty. */
Range range_compared(Range subject, Operator kind, Range other);
