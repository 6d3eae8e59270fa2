/* runtime/lib/date/moment.h: instants in a time zone, and the arithmetic that PHP does on them. */
#pragma once

#include "runtime/lib/date/zone.h"

typedef struct Moment {
    int64_t timestamp;
    int32_t microsecond;
    Zone zone;
} Moment;

/* The numbers of these two appear in serialized intervals. */
typedef enum SpecialShift {
    SPECIAL_NONE,
    SPECIAL_WORKDAYS,    /* "+3 weekdays" */
    SPECIAL_NTH_WEEKDAY, /* "second friday of" */
    SPECIAL_LAST_WEEKDAY /* "last friday of" */
} SpecialShift;

typedef enum WeekdaySearch {
    SEARCH_AFTER_TODAY,
    SEARCH_FROM_TODAY,
    SEARCH_IN_WEEK /* the one from Monday to Sunday */
} WeekdaySearch;

typedef enum MonthEdge {
    EDGE_NONE,
    EDGE_FIRST_DAY,
    EDGE_LAST_DAY
} MonthEdge;

/* The relative parts of a date string, or the contents of a DateInterval. */
typedef struct Shift {
    Fields amounts;
    bool has_weekday;
    int weekday; /* negative after "ago" */
    WeekdaySearch search;
    MonthEdge edge;
    SpecialShift special;
    int64_t workdays;
} Shift;

typedef struct Interval {
    Shift shift;
    int64_t invert;
    bool has_days;
    int64_t days;
    bool counts_elapsed_time; /* its hours and smaller units are time that passes, whatever clocks show */
} Interval;

static inline const LocalTime *moment_time(const Moment *moment)
{
    return zone_time_at(&moment->zone, moment->timestamp);
}

/* A moment, and what the clocks of its zone show then. */
typedef struct Shown {
    const Moment *moment;
    const LocalTime *time;
    Fields fields;
} Shown;

static inline Shown moment_show(const Moment *moment)
{
    const LocalTime *time = moment_time(moment);
    Shown shown = {moment, time, fields_at(moment->timestamp, time->offset)};

    shown.fields.microsecond = moment->microsecond;
    return shown;
}

static inline Fields moment_fields(const Moment *moment)
{
    return moment_show(moment).fields;
}

Moment moment_now(Zone zone);
int moment_compare(const Moment *a, const Moment *b);

/* Which instant is meant by a time that clocks show twice. */
typedef enum Overlap {
    OVERLAP_BY_LONGITUDE, /* the earlier one west of Greenwich, and the later one east of it */
    OVERLAP_STANDARD,
    OVERLAP_DAYLIGHT
} Overlap;

/* When the clocks of the zone show `fields`. */
Moment moment_from_fields(const Zone *zone, const Fields *fields, Overlap overlap);

/* The same in its own zone, and in an overlap on the side of daylight saving that it was on. */
void moment_set_fields(Moment *moment, const Fields *fields);

/* Every unit moves the clock on the wall, however much time that takes. */
void fields_shift(Fields *fields, const Shift *shift);
void moment_shift(Moment *moment, const Shift *shift);

/* `sign` is 1 to add, and -1 to subtract. */
void moment_add(Moment *moment, const Interval *interval, int sign);

Interval moment_difference(const Moment *from, const Moment *to);
