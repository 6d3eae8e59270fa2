/* runtime/lib/date/tzif.h: the history of a time zone, from a TZif file (RFC 8536). */
#pragma once

#include "base/arena.h"

/* What the clocks of a place are set to. */
typedef struct LocalTime {
    int32_t offset; /* seconds ahead of UTC, daylight saving included */
    bool is_dst;
    char abbreviation[11];
} LocalTime;

/* A change that comes every year. */
typedef struct YearlyChange {
    char form; /* 'M' for a weekday of a month, 'J' for a day from 1 that skips 29 February, 'N' for a day from 0 */
    int month, week, day;
    int32_t clock; /* local seconds after midnight */
} YearlyChange;

typedef struct ZoneHistory {
    const char *name;
    uint32_t count;
    const int64_t *starts; /* of each period, in order */
    const uint8_t *kinds;  /* for each period, an index into `times` */
    uint32_t time_count;
    const LocalTime *times; /* the first applies before any period */
    /* The POSIX rule for the years after the last listed period, where there is daylight saving in them. */
    bool has_rule;
    LocalTime standard, daylight;
    YearlyChange to_daylight, to_standard;
} ZoneHistory;

typedef struct ZonePeriod {
    int64_t start; /* INT64_MIN for the first */
    const LocalTime *time;
} ZonePeriod;

/* False if the file is damaged. */
bool tzif_read(Arena *arena, Slice file, ZoneHistory *history);

ZonePeriod history_period_at(const ZoneHistory *history, int64_t timestamp);

/* The first period that starts after `timestamp`. False if there is none. */
bool history_period_after(const ZoneHistory *history, int64_t timestamp, ZonePeriod *period);
