/* runtime/lib/date/tzif.c: reading TZif files of version 2 and later, and finding periods in them. */
#include "runtime/lib/date/tzif.h"

#include "runtime/lib/date/calendar.h"
#include "runtime/lib/date/cursor.h"

enum {
    HEADER_SIZE = 44,
    TIME_RECORD_SIZE = 6,
    RULE_CHANGE_COUNT = 6
};

/* The footer: a POSIX TZ string such as "CET-1CEST,M3.5.0,M10.5.0/3" */

static bool read_rule_name(Cursor *in, LocalTime *time)
{
    bool is_quoted = cursor_accept(in, '<');
    size_t length = 0;

    for (; is_quoted ? cursor_peek(in) && cursor_peek(in) != '>' : byte_is_letter(cursor_peek(in)); in->at++) {
        if (length + 1 < sizeof(time->abbreviation))
            time->abbreviation[length++] = *in->at;
    }
    return length && (!is_quoted || cursor_accept(in, '>'));
}

static int32_t read_rule_clock(Cursor *in)
{
    int sign = cursor_accept_sign(in);
    int64_t seconds = cursor_digits(in, 3) * SECONDS_PER_HOUR;

    if (cursor_accept(in, ':'))
        seconds += cursor_digits(in, 2) * SECONDS_PER_MINUTE;
    if (cursor_accept(in, ':'))
        seconds += cursor_digits(in, 2);
    return (int32_t)(sign * seconds);
}

static bool read_change(Cursor *in, YearlyChange *change)
{
    if (!cursor_accept(in, ','))
        return false;
    if (cursor_accept(in, 'M')) {
        change->form = 'M';
        change->month = (int)cursor_digits(in, 2);
        change->week = cursor_accept(in, '.') ? (int)cursor_digits(in, 1) : 0;
        if (change->month < 1 || change->month > 12 || !change->week || !cursor_accept(in, '.'))
            return false;
    } else {
        change->form = cursor_accept(in, 'J') ? 'J' : 'N';
    }
    change->day = (int)cursor_digits(in, 3);
    change->clock = cursor_accept(in, '/') ? read_rule_clock(in) : 2 * SECONDS_PER_HOUR;
    return true;
}

/* POSIX counts offsets westwards. */
static bool read_rule(Cursor *in, ZoneHistory *history)
{
    if (!cursor_accept(in, '\n') || !read_rule_name(in, &history->standard))
        return false;
    history->standard.offset = -read_rule_clock(in);
    if (!read_rule_name(in, &history->daylight))
        return false;
    history->daylight.is_dst = true;
    history->daylight.offset =
        cursor_peek(in) == ',' ? history->standard.offset + SECONDS_PER_HOUR : -read_rule_clock(in);
    return read_change(in, &history->to_daylight) && read_change(in, &history->to_standard);
}

/* The tables */

typedef struct Counts {
    size_t utc_flags, standard_flags, leaps, periods, times, letters;
} Counts;

static uint64_t big_endian(const char *bytes, size_t size)
{
    uint64_t number = 0;

    for (size_t i = 0; i < size; i++)
        number = number << 8 | (uint8_t)bytes[i];
    return number;
}

/* The size of a header and its tables, with timestamps of that width; zero if they are not all there. */
static size_t read_header(Slice block, size_t width, Counts *counts)
{
    if (block.length < HEADER_SIZE || !slice_starts_with(block, SLICE("TZif")) || block.data[4] < '2')
        return 0;

    const char *at = block.data + 20;
    *counts = (Counts){big_endian(at, 4),      big_endian(at + 4, 4),  big_endian(at + 8, 4),
                       big_endian(at + 12, 4), big_endian(at + 16, 4), big_endian(at + 20, 4)};
    size_t size = HEADER_SIZE + counts->periods * (width + 1) + counts->times * TIME_RECORD_SIZE + counts->letters +
                  counts->leaps * (width + 4) + counts->standard_flags + counts->utc_flags;
    return size <= block.length ? size : 0;
}

static const LocalTime *read_times(Arena *arena, const char *records, const Counts *counts)
{
    LocalTime *times = ARENA_ARRAY(arena, LocalTime, counts->times);
    const char *letters = records + counts->times * TIME_RECORD_SIZE;

    for (size_t i = 0; i < counts->times; i++, records += TIME_RECORD_SIZE) {
        size_t first = MIN((uint8_t)records[5], counts->letters);
        size_t room = MIN(counts->letters - first, sizeof(times[i].abbreviation) - 1);
        times[i].offset = (int32_t)big_endian(records, 4);
        times[i].is_dst = records[4];
        memcpy(times[i].abbreviation, letters + first, strnlen(letters + first, room));
    }
    return times;
}

bool tzif_read(Arena *arena, Slice file, ZoneHistory *history)
{
    Counts counts;
    size_t narrow_size = read_header(file, 4, &counts);
    Slice block = slice_from(file, narrow_size);
    size_t size = narrow_size ? read_header(block, 8, &counts) : 0;

    if (!size || !counts.times)
        return false;

    const char *stamps = block.data + HEADER_SIZE, *kinds = stamps + counts.periods * 8;
    int64_t *starts = ARENA_ARRAY(arena, int64_t, counts.periods);
    for (size_t i = 0; i < counts.periods; i++) {
        starts[i] = (int64_t)big_endian(stamps + i * 8, 8);
        if ((uint8_t)kinds[i] >= counts.times || (i && starts[i] <= starts[i - 1]))
            return false;
    }

    Cursor footer = cursor_over(slice_from(block, size));
    history->count = (uint32_t)counts.periods;
    history->starts = starts;
    history->kinds = arena_copy(arena, kinds, counts.periods);
    history->time_count = (uint32_t)counts.times;
    history->times = read_times(arena, kinds + counts.periods, &counts);
    history->has_rule = read_rule(&footer, history);
    return true;
}

/* Periods */

static int64_t change_timestamp(const YearlyChange *change, int64_t year, const LocalTime *before)
{
    int64_t days;

    if (change->form == 'M') {
        int64_t first = days_from_date(year, change->month, 1);
        int64_t day = floor_modulo(change->day - weekday_of(first), 7) + (int64_t)(change->week - 1) * 7;
        days = first + (day < days_in_month(year, change->month) ? day : day - 7);
    } else if (change->form == 'J') {
        days = days_from_date(year, 1, change->day + (change->day >= 60 && is_leap_year(year)));
    } else {
        days = days_from_date(year, 1, change->day + 1);
    }
    return wrapping_add(wrapping_multiply(days, SECONDS_PER_DAY), change->clock - before->offset);
}

/* Those that the rule starts in the year of `timestamp` and in its two neighbours, in order. */
static void rule_periods(const ZoneHistory *history, int64_t timestamp, ZonePeriod periods[RULE_CHANGE_COUNT])
{
    int64_t year = fields_at(timestamp, 0).year - 1;

    for (int i = 0; i < RULE_CHANGE_COUNT; i += 2, year++) {
        ZonePeriod summer = {change_timestamp(&history->to_daylight, year, &history->standard), &history->daylight};
        ZonePeriod winter = {change_timestamp(&history->to_standard, year, &history->daylight), &history->standard};
        periods[i + (summer.start > winter.start)] = summer;
        periods[i + (summer.start <= winter.start)] = winter;
    }
}

static uint32_t count_started(const ZoneHistory *history, int64_t timestamp)
{
    uint32_t low = 0, high = history->count;

    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (history->starts[middle] <= timestamp)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static ZonePeriod listed_period(const ZoneHistory *history, uint32_t index)
{
    return (ZonePeriod){history->starts[index], &history->times[history->kinds[index]]};
}

ZonePeriod history_period_at(const ZoneHistory *history, int64_t timestamp)
{
    uint32_t started = count_started(history, timestamp);
    ZonePeriod period = started ? listed_period(history, started - 1) : (ZonePeriod){INT64_MIN, history->times};

    if (started == history->count && history->has_rule) {
        ZonePeriod ruled[RULE_CHANGE_COUNT];
        rule_periods(history, timestamp, ruled);
        for (int i = 0; i < RULE_CHANGE_COUNT; i++) {
            if (ruled[i].start <= timestamp && ruled[i].start > period.start)
                period = ruled[i];
        }
    }
    return period;
}

bool history_period_after(const ZoneHistory *history, int64_t timestamp, ZonePeriod *period)
{
    uint32_t started = count_started(history, timestamp);
    ZonePeriod ruled[RULE_CHANGE_COUNT];

    if (started < history->count) {
        *period = listed_period(history, started);
        return true;
    }
    if (!history->has_rule)
        return false;
    rule_periods(history, timestamp, ruled);
    for (int i = 0; i < RULE_CHANGE_COUNT; i++) {
        *period = ruled[i];
        if (period->start > timestamp)
            return true;
    }
    return false;
}
