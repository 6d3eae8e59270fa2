/* runtime/lib/math/round.h: rounding to decimal places. */
#pragma once

/* As `round` does by default. `places` is not INT_MIN. */
double round_half_away(double number, int places);
