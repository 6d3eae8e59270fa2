/* runtime/lib/date/moment.c: from what clocks show to an instant, and shifting that. */
#include "runtime/lib/date/moment.h"

#include <stdlib.h>
#include <time.h>

enum {
    LONGEST_OVERLAP = 2 * SECONDS_PER_HOUR
};

Moment moment_now(Zone zone)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    return (Moment){now.tv_sec, (int32_t)(now.tv_nsec / 1000), zone};
}

int moment_compare(const Moment *a, const Moment *b)
{
    if (a->timestamp != b->timestamp)
        return a->timestamp < b->timestamp ? -1 : 1;
    return (a->microsecond > b->microsecond) - (a->microsecond < b->microsecond);
}

/* From the wall to an instant */

/* The other period that shows the same time, if that is on the side of daylight saving that `wants_dst` asks for. */
static ZonePeriod preferred_period(const ZoneHistory *history, int64_t wall, const LocalTime *guess, ZonePeriod found,
                                   bool wants_dst)
{
    int64_t instant = wrapping_subtract(wall, guess->offset);

    if (guess->offset >= 0 && wants_dst && !guess->is_dst) {
        ZonePeriod earlier = history_period_at(history, wrapping_subtract(instant, LONGEST_OVERLAP));
        if (earlier.time->offset != guess->offset && wrapping_subtract(wall, earlier.time->offset) < found.start)
            return earlier;
    } else if (guess->offset < 0 && !wants_dst && guess->is_dst) {
        ZonePeriod later = history_period_at(history, wrapping_add(instant, LONGEST_OVERLAP));
        if (later.time->offset != guess->offset && wrapping_subtract(wall, later.time->offset) >= later.start)
            return (ZonePeriod){found.start, later.time};
    }
    return found;
}

/* A time that clocks skip is read with the offset from before the skip. */
static int32_t offset_for_wall(const Zone *zone, int64_t wall, Overlap overlap)
{
    const LocalTime *guess = zone_time_at(zone, wall);

    if (zone->kind != ZONE_PLACE || zone->history == &utc_history)
        return guess->offset;

    ZonePeriod period = history_period_at(zone->history, wrapping_subtract(wall, guess->offset));
    if (overlap != OVERLAP_BY_LONGITUDE && period.time->offset == guess->offset)
        period = preferred_period(zone->history, wall, guess, period, overlap == OVERLAP_DAYLIGHT);

    int32_t offset = period.time->offset;
    int64_t instant = wrapping_subtract(wall, offset);
    bool is_skipped = instant < period.start && instant >= wrapping_add(period.start, (int64_t)guess->offset - offset);
    return is_skipped ? guess->offset : offset;
}

Moment moment_from_fields(const Zone *zone, const Fields *fields, Overlap overlap)
{
    int64_t wall = fields_seconds(fields), microsecond = fields->microsecond;

    carry(&microsecond, &wall, MICROSECONDS_PER_SECOND);
    return (Moment){wrapping_subtract(wall, offset_for_wall(zone, wall, overlap)), (int32_t)microsecond, *zone};
}

void moment_set_fields(Moment *moment, const Fields *fields)
{
    *moment =
        moment_from_fields(&moment->zone, fields, moment_time(moment)->is_dst ? OVERLAP_DAYLIGHT : OVERLAP_STANDARD);
}

/* Shifts */

static void move_to_edge(Fields *fields, MonthEdge edge)
{
    if (edge == EDGE_FIRST_DAY) {
        fields->day = 1;
    } else if (edge == EDGE_LAST_DAY) {
        fields->day = 0;
        fields->month = wrapping_add(fields->month, 1);
    }
    fields_normalize(fields);
}

static int days_to_weekday(int today, const Shift *shift)
{
    int weekday = shift->weekday, distance = weekday - today;

    if (shift->search == SEARCH_IN_WEEK)
        return (weekday ? weekday : 7) - (today ? today : 7);
    if (weekday < 0)
        return -weekday - today - 7;
    if (shift->amounts.day < 0 || shift->search == SEARCH_FROM_TODAY)
        return distance < 0 ? distance + 7 : distance;
    return distance <= 0 ? distance + 7 : distance;
}

/* From a weekend, counting forwards starts as on Friday, and counting backwards or by none as on Monday. */
static int64_t days_for_workdays(int today, int64_t count)
{
    int from_monday = (today + 6) % 7;
    int start = from_monday < 5 ? from_monday : count > 0 ? 4 : 5;
    int64_t target = wrapping_add(start, count), weeks = 0;

    carry(&target, &weeks, 5);
    return wrapping_add(wrapping_multiply(weeks, 7), target - from_monday);
}

void fields_shift(Fields *fields, const Shift *shift)
{
    Fields amounts = shift->amounts;

    if (shift->special == SPECIAL_NTH_WEEKDAY || shift->special == SPECIAL_LAST_WEEKDAY) {
        fields->day = 1;
        fields->month =
            wrapping_add(fields->month, wrapping_add(amounts.month, shift->special == SPECIAL_LAST_WEEKDAY));
        amounts.month = 0;
    }
    move_to_edge(fields, shift->edge);
    if (shift->has_weekday) {
        fields->day += days_to_weekday(weekday_of(fields_days(fields)), shift);
        fields_normalize(fields);
    }
    fields_add(fields, &amounts);
    move_to_edge(fields, shift->edge);
    if (shift->special == SPECIAL_WORKDAYS)
        fields->day = wrapping_add(fields->day, days_for_workdays(weekday_of(fields_days(fields)), shift->workdays));
}

static void let_time_pass(Moment *moment, const Fields *amounts)
{
    int64_t microsecond = wrapping_add(moment->microsecond, amounts->microsecond);

    moment->timestamp = wrapping_add(moment->timestamp, fields_clock_seconds(amounts));
    carry(&microsecond, &moment->timestamp, MICROSECONDS_PER_SECOND);
    moment->microsecond = (int32_t)microsecond;
}

void moment_shift(Moment *moment, const Shift *shift)
{
    Fields fields = moment_fields(moment);

    fields_shift(&fields, shift);
    moment_set_fields(moment, &fields);
}

/* "first day of" and the like count only together with a weekday, and `invert` only without one. */
void moment_add(Moment *moment, const Interval *interval, int sign)
{
    Fields amounts = interval->shift.amounts;

    if (interval->shift.has_weekday || interval->shift.special) {
        moment_shift(moment, &interval->shift);
        return;
    }
    fields_scale(&amounts, interval->invert ? -sign : sign);
    if (!interval->counts_elapsed_time) {
        moment_shift(moment, &(Shift){.amounts = amounts});
        return;
    }
    if (amounts.year || amounts.month || amounts.day)
        moment_shift(moment, &(Shift){.amounts = {.year = amounts.year, .month = amounts.month, .day = amounts.day}});
    let_time_pass(moment, &amounts);
}
