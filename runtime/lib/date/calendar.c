/* runtime/lib/date/calendar.c: dates to days and back, after Howard Hinnant's "chrono-Compatible Low-Level Date
 * Algorithms". Years start in March there, so that the leap day comes last, and repeat in eras of 400.
 */
#include "runtime/lib/date/calendar.h"

enum {
    DAYS_PER_ERA = 146097,
    DAYS_BEFORE_EPOCH = 719468 /* from 0000-03-01 */
};

const char month_names[12][10] = {"January", "February", "March",     "April",   "May",      "June",
                                  "July",    "August",   "September", "October", "November", "December"};
const char weekday_names[7][10] = {"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"};

int days_in_month(int64_t year, int64_t month)
{
    static const uint8_t lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return lengths[month - 1] + (month == 2 && is_leap_year(year));
}

bool date_is_valid(int64_t year, int64_t month, int64_t day)
{
    return month >= 1 && month <= 12 && day >= 1 && day <= days_in_month(year, month);
}

int64_t days_from_date(int64_t year, int64_t month, int64_t day)
{
    int64_t era = 0;

    month = wrapping_subtract(month, 3);
    carry(&month, &year, 12);
    carry(&year, &era, 400);

    int64_t in_era = year * 365 + year / 4 - year / 100 + (153 * month + 2) / 5;
    return wrapping_add(wrapping_multiply(era, DAYS_PER_ERA), wrapping_add(day, in_era - 1 - DAYS_BEFORE_EPOCH));
}

int64_t fields_days(const Fields *fields)
{
    return days_from_date(fields->year, fields->month, fields->day);
}

int64_t fields_clock_seconds(const Fields *fields)
{
    int64_t minutes = wrapping_add(wrapping_multiply(fields->hour, 60), fields->minute);
    return wrapping_add(wrapping_multiply(minutes, SECONDS_PER_MINUTE), fields->second);
}

int64_t fields_seconds(const Fields *fields)
{
    return wrapping_add(wrapping_multiply(fields_days(fields), SECONDS_PER_DAY), fields_clock_seconds(fields));
}

void fields_set_days(Fields *fields, int64_t days)
{
    int64_t era = 0;

    days = wrapping_add(days, DAYS_BEFORE_EPOCH);
    carry(&days, &era, DAYS_PER_ERA);

    uint32_t in_era = (uint32_t)days;
    uint32_t year = (in_era - in_era / 1460 + in_era / 36524 - in_era / 146096) / 365;
    uint32_t in_year = in_era - (365 * year + year / 4 - year / 100);
    uint32_t month = (5 * in_year + 2) / 153;
    fields->day = in_year - (153 * month + 2) / 5 + 1;
    fields->month = month < 10 ? month + 3 : month - 9;
    fields->year = era * 400 + year + (month >= 10);
}

Fields fields_at(int64_t timestamp, int32_t offset)
{
    int64_t seconds = wrapping_add(timestamp, offset), days = 0;

    carry(&seconds, &days, SECONDS_PER_DAY);

    uint32_t clock = (uint32_t)seconds;
    Fields fields = {.hour = clock / SECONDS_PER_HOUR, .minute = clock / 60 % 60, .second = clock % 60};
    fields_set_days(&fields, days);
    return fields;
}

void fields_normalize(Fields *fields)
{
    carry(&fields->microsecond, &fields->second, MICROSECONDS_PER_SECOND);
    carry(&fields->second, &fields->minute, 60);
    carry(&fields->minute, &fields->hour, 60);
    carry(&fields->hour, &fields->day, 24);
    if (!date_is_valid(fields->year, fields->month, fields->day))
        fields_set_days(fields, fields_days(fields));
}

void fields_add(Fields *fields, const Fields *amounts)
{
    *fields = (Fields){wrapping_add(fields->year, amounts->year),
                       wrapping_add(fields->month, amounts->month),
                       wrapping_add(fields->day, amounts->day),
                       wrapping_add(fields->hour, amounts->hour),
                       wrapping_add(fields->minute, amounts->minute),
                       wrapping_add(fields->second, amounts->second),
                       wrapping_add(fields->microsecond, amounts->microsecond)};
}

void fields_scale(Fields *fields, int64_t factor)
{
    *fields = (Fields){wrapping_multiply(fields->year, factor),       wrapping_multiply(fields->month, factor),
                       wrapping_multiply(fields->day, factor),        wrapping_multiply(fields->hour, factor),
                       wrapping_multiply(fields->minute, factor),     wrapping_multiply(fields->second, factor),
                       wrapping_multiply(fields->microsecond, factor)};
}

int day_of_year(const Fields *fields)
{
    return (int)wrapping_subtract(fields_days(fields), days_from_date(fields->year, 1, 1));
}

/* A week belongs to the year that has its Thursday. */
IsoWeek iso_week_of(const Fields *fields)
{
    int64_t days = fields_days(fields);
    Fields thursday;

    fields_set_days(&thursday, wrapping_add(days, 3 - (weekday_of(days) + 6) % 7));
    return (IsoWeek){thursday.year, day_of_year(&thursday) / 7 + 1};
}

int64_t iso_day_offset(int64_t year, int64_t week, int64_t weekday)
{
    int first = weekday_of(days_from_date(year, 1, 1));
    return wrapping_add(wrapping_multiply(week, 7), wrapping_add(weekday, (first > 4 ? 7 - first : -first) - 7));
}
