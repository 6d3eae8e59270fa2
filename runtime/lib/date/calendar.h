/* runtime/lib/date/calendar.h: the proleptic Gregorian calendar. Days count from 1970-01-01, and weekdays from Sunday.
 *
 * Programs may give any integer for any field. What does not fit in 64 bits wraps around, as it does in PHP.
 */
#pragma once

#include "base/common.h"

enum {
    SECONDS_PER_MINUTE = 60,
    SECONDS_PER_HOUR = 3600,
    SECONDS_PER_DAY = 86400,
    MICROSECONDS_PER_SECOND = 1000000
};

/* A date and a time of day, or an amount of each unit. */
typedef struct Fields {
    int64_t year, month, day, hour, minute, second, microsecond;
} Fields;

typedef struct IsoWeek {
    int64_t year;
    int week;
} IsoWeek;

extern const char month_names[12][10], weekday_names[7][10];

static inline int64_t wrapping_add(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a + (uint64_t)b);
}

static inline int64_t wrapping_subtract(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a - (uint64_t)b);
}

static inline int64_t wrapping_multiply(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a * (uint64_t)b);
}

/* Both need a positive divisor. */
static inline int64_t floor_divide(int64_t number, int64_t divisor)
{
    return number / divisor - (number % divisor < 0);
}

static inline int64_t floor_modulo(int64_t number, int64_t divisor)
{
    return number % divisor + (number % divisor < 0 ? divisor : 0);
}

/* Brings `*low` into the range from 0 to `base` - 1, and moves the excess to `*high`. */
static inline void carry(int64_t *low, int64_t *high, int64_t base)
{
    *high = wrapping_add(*high, floor_divide(*low, base));
    *low = floor_modulo(*low, base);
}

static inline bool is_leap_year(int64_t year)
{
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

static inline int weekday_of(int64_t days)
{
    return (int)floor_modulo(wrapping_add(days, 4), 7);
}

int days_in_month(int64_t year, int64_t month);
bool date_is_valid(int64_t year, int64_t month, int64_t day);

/* A month or a day that is out of range runs over into the next unit. */
int64_t days_from_date(int64_t year, int64_t month, int64_t day);
int64_t fields_days(const Fields *fields);
int64_t fields_clock_seconds(const Fields *fields);
int64_t fields_seconds(const Fields *fields);

void fields_set_days(Fields *fields, int64_t days);

/* What a clock shows that is `offset` seconds ahead of UTC. */
Fields fields_at(int64_t timestamp, int32_t offset);
void fields_normalize(Fields *fields);
void fields_add(Fields *fields, const Fields *amounts);
void fields_scale(Fields *fields, int64_t factor);

/* From 0. */
int day_of_year(const Fields *fields);
IsoWeek iso_week_of(const Fields *fields);

/* How many days after 1 January that day of an ISO week is. Monday is 1. */
int64_t iso_day_offset(int64_t year, int64_t week, int64_t weekday);
