/* runtime/lib/date/iso_interval.h: ISO 8601's durations and repeating intervals, such as R4/2012-07-01T00:00:00Z/P7D.
 */
#pragma once

#include "runtime/lib/date/moment.h"

typedef struct IsoInterval {
    Moment start, end; /* without a zone where they are not given */
    bool has_duration;
    Fields duration;
    int64_t recurrences;
} IsoInterval;

bool parse_iso_interval(Slice text, IsoInterval *interval);
