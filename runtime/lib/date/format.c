/* runtime/lib/date/format.c: the letters of date()'s format. */
#include "runtime/lib/date/format.h"

#include <stdlib.h>

void append_padded(StringBuilder *out, int64_t number, int width)
{
    static const uint32_t limits[] = {1, 10, 100, 1000, 10000, 100000, 1000000};

    if (UNLIKELY((uint64_t)number >= limits[width])) {
        builder_format(out, "%0*lld", width, (long long)number);
        return;
    }

    char *digits = builder_extend(out, (size_t)width);
    for (uint32_t rest = (uint32_t)number; width-- > 0; rest /= 10)
        digits[width] = (char)('0' + rest % 10);
}

static int shown_weekday(const Shown *shown)
{
    return weekday_of(floor_divide(wrapping_add(shown->moment->timestamp, shown->time->offset), SECONDS_PER_DAY));
}

/* Swatch's thousandths of a day, which starts at midnight in UTC+1. */
static int64_t beats(int64_t timestamp)
{
    return (floor_modulo(timestamp, SECONDS_PER_DAY) + SECONDS_PER_HOUR) * 10 / 864 % 1000;
}

/* Returns how many digits it is padded to, or 0 if the letter is not a number. */
ALWAYS_INLINE int find_number(const Shown *shown, char letter, int64_t *number)
{
    const Fields *fields = &shown->fields;

    switch (letter) {
    case 'd':
    case 'j': *number = fields->day; return letter == 'd' ? 2 : 1;
    case 'm':
    case 'n': *number = fields->month; return letter == 'm' ? 2 : 1;
    case 'H':
    case 'G': *number = fields->hour; return letter == 'H' ? 2 : 1;
    case 'h':
    case 'g': *number = (fields->hour + 11) % 12 + 1; return letter == 'h' ? 2 : 1;
    case 'i': *number = fields->minute; return 2;
    case 's': *number = fields->second; return 2;
    case 'u': *number = shown->moment->microsecond; return 6;
    case 'v': *number = shown->moment->microsecond / 1000; return 3;
    case 'y': *number = fields->year % 100; return 2;
    case 'w': *number = shown_weekday(shown); return 1;
    case 'N': *number = (shown_weekday(shown) + 6) % 7 + 1; return 1;
    case 'z': *number = day_of_year(fields); return 1;
    case 'W': *number = iso_week_of(fields).week; return 2;
    case 'o': *number = iso_week_of(fields).year; return 1;
    case 't': *number = days_in_month(fields->year, fields->month); return 1;
    case 'L': *number = is_leap_year(fields->year); return 1;
    case 'B': *number = beats(shown->moment->timestamp); return 3;
    case 'I': *number = shown->time->is_dst; return 1;
    case 'Z': *number = shown->time->offset; return 1;
    case 'U': *number = shown->moment->timestamp; return 1;
    default: return 0;
    }
}

bool moment_number(const Moment *moment, char letter, int64_t *number)
{
    Shown shown = moment_show(moment);

    *number = shown.fields.year;
    return letter == 'Y' || find_number(&shown, letter, number);
}

static void append_year(StringBuilder *out, int64_t year, bool with_plus)
{
    if (year < 0 || with_plus)
        builder_append_byte(out, year < 0 ? '-' : '+');
    append_padded(out, llabs(year), 4);
}

static const char *ordinal_suffix(int64_t day)
{
    static const char suffixes[][3] = {"th", "st", "nd", "rd"};
    return suffixes[day / 10 != 1 && day % 10 < 4 ? day % 10 : 0];
}

static bool is_called_utc(const Shown *shown)
{
    if (shown->moment->zone.kind <= ZONE_OFFSET)
        return shown->time->offset >= 0 && shown->time->offset < SECONDS_PER_MINUTE;
    return strcmp(shown->time->abbreviation, "UTC") == 0 || strcmp(shown->time->abbreviation, "Z") == 0;
}

static void append_zone(StringBuilder *out, const Shown *shown, char letter)
{
    const Zone *zone = &shown->moment->zone;

    if (letter == 'T' && zone->kind == ZONE_OFFSET)
        builder_append(out, SLICE("GMT"));
    if (letter == 'p' && is_called_utc(shown))
        builder_append_byte(out, 'Z');
    else if (zone->kind == ZONE_NONE && (letter == 'e' || letter == 'T'))
        builder_append(out, letter == 'e' ? SLICE("UTC") : SLICE("GMT"));
    else if (letter == 'e')
        append_zone_name(out, zone);
    else if (letter == 'T' && zone->kind != ZONE_OFFSET)
        builder_append(out, slice_of(shown->time->abbreviation));
    else
        append_offset(out, shown->time->offset, letter == 'P' || letter == 'p');
}

static void append_format(StringBuilder *out, const Shown *shown, Slice format);

/* In these two a minus sign takes the place of one of the year's digits. */
static void append_standard(StringBuilder *out, const Shown *shown, Slice before_year, Slice after_year)
{
    append_format(out, shown, before_year);
    append_padded(out, shown->fields.year, 4);
    append_format(out, shown, after_year);
}

static void append_text(StringBuilder *out, const Shown *shown, char letter)
{
    const Fields *fields = &shown->fields;

    switch (letter) {
    case 'Y': append_year(out, fields->year, false); break;
    case 'x': append_year(out, fields->year, fields->year >= 10000); break;
    case 'X': append_year(out, fields->year, true); break;
    case 'D': builder_append(out, (Slice){weekday_names[shown_weekday(shown)], 3}); break;
    case 'l': builder_append(out, slice_of(weekday_names[shown_weekday(shown)])); break;
    case 'M': builder_append(out, (Slice){month_names[fields->month - 1], 3}); break;
    case 'F': builder_append(out, slice_of(month_names[fields->month - 1])); break;
    case 'S': builder_append(out, (Slice){ordinal_suffix(fields->day), 2}); break;
    case 'a': builder_append(out, fields->hour < 12 ? SLICE("am") : SLICE("pm")); break;
    case 'A': builder_append(out, fields->hour < 12 ? SLICE("AM") : SLICE("PM")); break;
    case 'e':
    case 'T':
    case 'O':
    case 'P':
    case 'p': append_zone(out, shown, letter); break;
    case 'c': append_standard(out, shown, SLICE(""), SLICE("-m-d\\TH:i:sP")); break;
    case 'r': append_standard(out, shown, SLICE("D, d M "), SLICE(" H:i:s O")); break;
    default: builder_append_byte(out, letter); break;
    }
}

static void append_format(StringBuilder *out, const Shown *shown, Slice format)
{
    for (size_t i = 0; i < format.length; i++) {
        char letter = format.data[i];
        int64_t number;
        int width;

        if (letter < 'A')
            builder_append_byte(out, letter);
        else if (letter == '\\') /* At the end of the format, it escapes the NUL that follows. */
            builder_append_byte(out, (char)(++i < format.length ? format.data[i] : '\0'));
        else if ((width = find_number(shown, letter, &number)) == 0)
            append_text(out, shown, letter);
        else if (width == 1)
            builder_append_int(out, number);
        else
            append_padded(out, number, width);
    }
}

String *moment_format(Context *cx, const Moment *moment, Slice format)
{
    StringBuilder out = {.cx = cx};
    Shown shown = moment_show(moment);

    append_format(&out, &shown, format);
    return builder_finish(&out);
}
