/* runtime/lib/date/parsed.c: applying what a date string says, and the functions that list it. */
#include "runtime/lib/date/parsed.h"

#include "runtime/vm/native.h"

void issues_add(Vm *vm, Issues *issues, size_t position, char byte, const char *message)
{
    if (!issues->count++)
        *issues = (Issues){1, array_new_map(vm->cx, 1), message, position, byte};
    array_set_take(vm->cx, issues->messages, key_index((int64_t)position), value_text(vm->cx, slice_of(message)));
}

void parsed_release(Vm *vm, Parsed *parsed)
{
    if (parsed->warnings.messages)
        array_release(vm->cx, parsed->warnings.messages);
    if (parsed->errors.messages)
        array_release(vm->cx, parsed->errors.messages);
}

bool read_checked_number(Cursor *in, int sign, int64_t *number)
{
    bool overflows = false;

    for (*number = 0; byte_is_digit(cursor_peek(in)); in->at++) {
        overflows |= __builtin_mul_overflow(*number, 10, number);
        overflows |= __builtin_add_overflow(*number, sign * (*in->at - '0'), number);
    }
    if (overflows)
        *number = 0;
    return !overflows;
}

void skip_ordinal_suffix(Cursor *in)
{
    static const char suffixes[][3] = {"st", "nd", "rd", "th"};
    Slice next = {in->at, MIN(cursor_rest(in).length, 2)};

    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        in->at += slice_equal_folded(next, slice_of(suffixes[i])) ? 2 : 0;
}

int64_t read_microseconds(Cursor *in, int most)
{
    const char *start = in->at;
    int64_t microseconds = cursor_digits(in, MIN(most, 6));

    for (ptrdiff_t digits = in->at - start; digits < 6; digits++)
        microseconds *= 10;
    cursor_digits(in, most - 6);
    return microseconds;
}

static int64_t given_or(int64_t given, int64_t otherwise)
{
    return given == UNSET ? otherwise : given;
}

static Fields fill_in(const Fields *given, Fields base)
{
    return (Fields){given_or(given->year, base.year),
                    given_or(given->month, base.month),
                    given_or(given->day, base.day),
                    given_or(given->hour, base.hour),
                    given_or(given->minute, base.minute),
                    given_or(given->second, base.second),
                    given_or(given->microsecond, base.microsecond)};
}

static bool gives_a_field(const Fields *given)
{
    return given->year != UNSET || given->month != UNSET || given->day != UNSET || given->hour != UNSET ||
           given->minute != UNSET || given->second != UNSET;
}

Moment parsed_resolve(const Parsed *parsed, const Moment *base, bool keeps_clock)
{
    Fields fields = moment_fields(base), given = parsed->fields;

    if (parsed->has_date && !parsed->clock_count && !keeps_clock)
        given.hour = given.minute = given.second = given.microsecond = 0;
    if (gives_a_field(&given))
        fields.microsecond = 0;
    fields = fill_in(&given, fields);
    if (parsed->has_shift)
        fields_shift(&fields, &parsed->shift);
    return parsed->zone.kind ? moment_from_fields(&parsed->zone, &fields, OVERLAP_DAYLIGHT)
                             : moment_from_fields(&base->zone, &fields, OVERLAP_BY_LONGITUDE);
}

/* A zone in the text is ignored, except that a timestamp, or anything else that reads the same, moves it to UTC. */
void parsed_modify(const Parsed *parsed, Moment *moment)
{
    static const Fields epoch = {.year = 1970, .month = 1, .day = 1};
    Fields fields = moment_fields(moment);

    if (parsed->fields.hour != UNSET)
        fields.minute = fields.second = 0;
    fields = fill_in(&parsed->fields, fields);
    if (parsed->zone.kind && !parsed->zone.fixed.offset && memcmp(&parsed->fields, &epoch, sizeof(epoch)) == 0)
        moment->zone = (Zone){.kind = ZONE_OFFSET};
    if (parsed->has_shift)
        fields_shift(&fields, &parsed->shift);
    moment_set_fields(moment, &fields);
}

/* Listing */

static Value messages_of(const Issues *issues)
{
    return value_array(issues->messages ? array_dup(issues->messages) : array_empty());
}

void parsed_list_issues(Vm *vm, const Parsed *parsed, Array *listing)
{
    array_set_field_take(vm->cx, listing, "warning_count", value_int(parsed->warnings.count));
    array_set_field_take(vm->cx, listing, "warnings", messages_of(&parsed->warnings));
    array_set_field_take(vm->cx, listing, "error_count", value_int(parsed->errors.count));
    array_set_field_take(vm->cx, listing, "errors", messages_of(&parsed->errors));
}

static Array *list_fields(Context *cx, const Fields *fields)
{
    static const char names[][8] = {"year", "month", "day", "hour", "minute", "second"};
    int64_t numbers[] = {fields->year, fields->month, fields->day, fields->hour, fields->minute, fields->second};
    Array *listing = array_new_map(cx, 16);

    for (size_t i = 0; i < COUNT_OF(names); i++)
        array_set_field_take(cx, listing, names[i], numbers[i] == UNSET ? VALUE_FALSE : value_int(numbers[i]));
    return listing;
}

static void list_zone(Vm *vm, const Zone *zone, Array *listing)
{
    Context *cx = vm->cx;

    array_set_field_take(cx, listing, "zone_type", value_int(zone->kind));
    if (zone->kind == ZONE_OFFSET || zone->kind == ZONE_ABBREVIATION) {
        array_set_field_take(cx, listing, "zone",
                             value_int(zone->fixed.offset - zone->fixed.is_dst * SECONDS_PER_HOUR));
        array_set_field_take(cx, listing, "is_dst", value_bool(zone->fixed.is_dst));
    }
    if (zone->kind == ZONE_ABBREVIATION || zone->history == &utc_history)
        array_set_field_take(cx, listing, "tz_abbr", value_string(zone_name(vm, zone)));
    if (zone->kind == ZONE_PLACE)
        array_set_field_take(cx, listing, "tz_id", value_string(zone_name(vm, zone)));
}

static Array *list_shift(Context *cx, const Shift *shift)
{
    Array *listing = list_fields(cx, &shift->amounts);

    if (shift->has_weekday)
        array_set_field_take(cx, listing, "weekday", value_int(shift->weekday));
    if (shift->special == SPECIAL_WORKDAYS)
        array_set_field_take(cx, listing, "weekdays", value_int(shift->workdays));
    if (shift->edge)
        array_set_field_take(cx, listing, shift->edge == EDGE_FIRST_DAY ? "first_day_of_month" : "last_day_of_month",
                             VALUE_TRUE);
    return listing;
}

static Value list_parsed_take(Vm *vm, Parsed *parsed)
{
    Array *listing = list_fields(vm->cx, &parsed->fields);
    int64_t microsecond = parsed->fields.microsecond;

    array_set_field_take(vm->cx, listing, "fraction",
                         microsecond == UNSET ? VALUE_FALSE
                                              : value_double((double)microsecond / MICROSECONDS_PER_SECOND));
    parsed_list_issues(vm, parsed, listing);
    array_set_field_take(vm->cx, listing, "is_localtime", value_bool(parsed->has_zone));
    if (parsed->has_zone)
        list_zone(vm, &parsed->zone, listing);
    if (parsed->has_shift)
        array_set_field_take(vm->cx, listing, "relative", value_array(list_shift(vm->cx, &parsed->shift)));
    parsed_release(vm, parsed);
    return value_array(listing);
}

NATIVE(date_parse)
{
    Parsed parsed;

    parse_date(vm, string_slice(args[0].string), &parsed);
    return list_parsed_take(vm, &parsed);
}

NATIVE(date_parse_from_format)
{
    Parsed parsed;

    if (strlen(args[1].string->data) != args[1].string->length)
        return throw_argument_error(vm, "ValueError", 1, "must not contain any null bytes");
    parse_date_by_format(vm, args[0].string, args[1].string, &parsed);
    return list_parsed_take(vm, &parsed);
}
