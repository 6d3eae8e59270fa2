/* runtime/lib/date/difference.c: the interval between two moments, as DateTime::diff gives it.
 *
 * It subtracts what the two clocks show, unit by unit, and then allows for their offsets. Within one place, a whole
 * day counts as a day however long it was, so only a change of offset in the last part of a day is allowed for.
 */
#include <stdlib.h>

#include "runtime/lib/date/moment.h"

static bool are_in_one_place(const Moment *a, const Moment *b)
{
    return a->zone.kind == ZONE_PLACE && b->zone.kind == ZONE_PLACE && a->zone.history == b->zone.history;
}

static int64_t microseconds_of_day(const Shown *end)
{
    return fields_clock_seconds(&end->fields) * MICROSECONDS_PER_SECOND + end->fields.microsecond;
}

static bool shows_later(const Shown *a, const Shown *b)
{
    int64_t days = fields_days(&a->fields) - fields_days(&b->fields);
    return days ? days > 0 : microseconds_of_day(a) > microseconds_of_day(b);
}

static int64_t seconds_between(const Shown *first, const Shown *last)
{
    return wrapping_subtract(last->moment->timestamp, first->moment->timestamp);
}

static int64_t whole_days(const Shown *first, const Shown *last)
{
    bool are_fixed = first->moment->zone.kind != ZONE_PLACE && last->moment->zone.kind != ZONE_PLACE;

    if (are_fixed ? first->time->offset != last->time->offset : !are_in_one_place(first->moment, last->moment))
        return llabs(seconds_between(first, last) / SECONDS_PER_DAY);

    int64_t days = llabs(fields_days(&last->fields) - fields_days(&first->fields));
    return days - (days > 0 && microseconds_of_day(first) > microseconds_of_day(last));
}

/* Days are borrowed from the months before the later date, or, for an inverted interval, from the earlier one on. */
static void borrow(Fields *amounts, const Shown *first, const Shown *last, bool is_inverted)
{
    const Fields *base = is_inverted ? &first->fields : &last->fields;
    int64_t year = base->year, month = base->month - (is_inverted ? 1 : 2);

    carry(&amounts->microsecond, &amounts->second, MICROSECONDS_PER_SECOND);
    carry(&amounts->second, &amounts->minute, 60);
    carry(&amounts->minute, &amounts->hour, 60);
    carry(&amounts->hour, &amounts->day, 24);
    for (; amounts->day < 0; amounts->month--, month += is_inverted ? 1 : -1) {
        carry(&month, &year, 12);
        amounts->day += days_in_month(year, month + 1);
    }
    carry(&amounts->month, &amounts->year, 12);
}

static bool last_day_has_skip(const Shown *first, const Shown *last, int64_t change)
{
    int64_t skip = history_period_at(last->moment->zone.history, last->moment->timestamp).start;
    int64_t past_skip = wrapping_subtract(wrapping_add(first->moment->timestamp, SECONDS_PER_DAY), skip);

    if (past_skip > 0 && past_skip <= change)
        return false;
    return wrapping_add(seconds_between(first, last), change) % SECONDS_PER_DAY >
           wrapping_subtract(last->moment->timestamp, skip);
}

/* Where clocks are about to go back, a day is not over until they have. */
static bool ends_in_overlap(const Shown *first, const Shown *last)
{
    int64_t end = last->moment->timestamp;
    ZonePeriod next = history_period_at(last->moment->zone.history, wrapping_subtract(end, last->time->offset));

    return end < next.start && wrapping_subtract(next.start, end) <= (int64_t)first->time->offset - next.time->offset;
}

static void allow_for_change(Fields *amounts, const Shown *first, const Shown *last)
{
    int64_t change = (int64_t)last->time->offset - first->time->offset, elapsed = seconds_between(first, last);

    if (first->time->is_dst == last->time->is_dst) {
        if (elapsed >= SECONDS_PER_DAY && ends_in_overlap(first, last)) {
            amounts->day--;
            amounts->hour = 24;
        }
    } else if (first->time->is_dst ? elapsed < SECONDS_PER_DAY - change : last_day_has_skip(first, last, change)) {
        amounts->hour -= change / SECONDS_PER_HOUR;
        amounts->minute -= change % SECONDS_PER_HOUR / SECONDS_PER_MINUTE;
    }
}

Interval moment_difference(const Moment *from, const Moment *to)
{
    Shown ends[] = {moment_show(from), moment_show(to)};
    bool is_one_place = are_in_one_place(from, to);
    bool is_inverted = is_one_place ? shows_later(&ends[0], &ends[1]) : moment_compare(from, to) > 0;
    const Shown *first = &ends[is_inverted], *last = &ends[!is_inverted];
    const Fields *a = &first->fields, *b = &last->fields;
    Fields amounts = {b->year - a->year,
                      b->month - a->month,
                      b->day - a->day,
                      b->hour - a->hour,
                      b->minute - a->minute,
                      b->second - a->second,
                      b->microsecond - a->microsecond};
    int64_t change = (int64_t)last->time->offset - first->time->offset;

    if (!is_one_place) {
        amounts.second -= change;
    } else if (first->moment->timestamp > last->moment->timestamp) {
        /* Clocks went back in between, so the one that shows less is the later. */
        amounts.second = llabs(amounts.minute * SECONDS_PER_MINUTE + amounts.second - change);
        amounts.hour = amounts.minute = 0;
        is_inverted = !is_inverted;
    }
    borrow(&amounts, first, last, is_inverted);
    if (is_one_place)
        allow_for_change(&amounts, first, last);
    return (Interval){
        .shift.amounts = amounts, .invert = is_inverted, .has_days = true, .days = whole_days(first, last)};
}
