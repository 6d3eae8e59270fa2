/* runtime/lib/date/iso_interval.c: reading the parts of an ISO 8601 interval, which may come in any order. */
#include "runtime/lib/date/iso_interval.h"

#include <limits.h>

enum {
    MOST_DIGITS = 12
};

/* Each 9 in the pattern is a digit. The cursor moves only if it matches. */
static bool read_pattern(Cursor *in, const char *pattern, Fields *fields)
{
    Slice text = cursor_rest(in);
    size_t length = strlen(pattern);

    for (size_t i = 0; i < length; i++) {
        if (i >= text.length || (pattern[i] == '9' ? !byte_is_digit(text.data[i]) : text.data[i] != pattern[i]))
            return false;
    }

    Cursor digits = {in->at, in->at + length};
    Fields read = {0};
    int64_t *parts[] = {&read.year, &read.month, &read.day, &read.hour, &read.minute, &read.second};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        cursor_skip(&digits, "P-T:");
        *parts[i] = cursor_digits(&digits, i ? 2 : 4);
    }
    if (read.month > 12 || read.day > 31 || read.hour > 24 || read.minute > 59 || read.second > 59)
        return false;
    *fields = read;
    in->at += length;
    return true;
}

/* Any of the units, in order. Returns how many there were. */
static int read_amounts(Cursor *in, const char *units, int64_t *const *amounts)
{
    int count = 0;

    for (size_t i = 0; units[i]; i++) {
        Cursor ahead = *in;
        int64_t amount = cursor_digits(&ahead, MOST_DIGITS);
        if (ahead.at > in->at && cursor_accept(&ahead, units[i])) {
            *amounts[i] = amount;
            *in = ahead;
            count++;
        }
    }
    return count;
}

static bool read_duration(Cursor *in, Fields *duration)
{
    int64_t weeks = 0, days = 0;

    if (read_pattern(in, "P9999-99-99T99:99:99", duration))
        return true;
    in->at++;

    int count = read_amounts(in, "YMWD", (int64_t *[]){&duration->year, &duration->month, &weeks, &days});
    duration->day += weeks * 7 + days;
    if (cursor_accept(in, 'T'))
        count = read_amounts(in, "HMS", (int64_t *[]){&duration->hour, &duration->minute, &duration->second});
    return count > 0;
}

static bool read_part(Cursor *in, IsoInterval *interval)
{
    Fields fields;

    if (cursor_accept(in, 'R')) {
        bool has_digits = byte_is_digit(cursor_peek(in));
        interval->recurrences = cursor_digits(in, 9);
        cursor_digits(in, INT_MAX);
        return has_digits;
    }
    if (cursor_peek(in) == 'P') {
        interval->has_duration = true;
        return read_duration(in, &interval->duration);
    }
    if (!read_pattern(in, "9999-99-99T99:99:99Z", &fields) && !read_pattern(in, "99999999T999999Z", &fields))
        return false;
    *(interval->start.zone.kind ? &interval->end : &interval->start) =
        (Moment){fields_seconds(&fields), 0, {.kind = ZONE_OFFSET}};
    return fields.month && fields.day;
}

bool parse_iso_interval(Slice text, IsoInterval *interval)
{
    static const char separators[] = " .,\t\n\r/";
    Cursor in = cursor_over(text);

    *interval = (IsoInterval){0};
    for (cursor_skip(&in, separators); in.at < in.end; cursor_skip(&in, separators)) {
        if (!read_part(&in, interval))
            return false;
    }
    return text.length > 0;
}
