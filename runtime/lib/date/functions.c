/* runtime/lib/date/functions.c: the date functions that work on timestamps. */
#include <time.h>

#include "runtime/lib/date/format.h"
#include "runtime/lib/date/parsed.h"
#include "runtime/lib/strings/locale.h"
#include "runtime/vm/native.h"

/* `timestamp` is an argument, and null means now. */
static Moment moment_at(Value timestamp, Zone zone)
{
    return (Moment){timestamp.tag == KIND_INT ? timestamp.integer : moment_now(zone).timestamp, 0, zone};
}

NATIVE(date)
{
    Moment moment = moment_at(args[1], default_zone(vm));
    return value_string(moment_format(vm->cx, &moment, string_slice(args[0].string)));
}

NATIVE(gmdate)
{
    Moment moment = moment_at(args[1], (Zone){0});
    return value_string(moment_format(vm->cx, &moment, string_slice(args[0].string)));
}

/* PHP cuts the result to 32 bits, and takes -1 for a failure. */
NATIVE(idate)
{
    Moment moment = moment_at(args[1], default_zone(vm));
    char letter = args[0].string->data[0];
    int64_t number;

    if (args[0].string->length != 1)
        return native_diagnose(vm, E_WARNING, "idate format is one char");
    if (letter == 'u' || letter == 'v' || !moment_number(&moment, letter, &number) || (int32_t)number == -1)
        return native_diagnose(vm, E_WARNING, "Unrecognized date format token");
    return value_int((int32_t)number);
}

NATIVE(strtotime)
{
    Parsed parsed;

    parse_date(vm, string_slice(args[0].string), &parsed);
    parsed_release(vm, &parsed);
    if (parsed.errors.count)
        return VALUE_FALSE;

    Moment base = moment_at(args[1], default_zone(vm));
    return value_int(parsed_resolve(&parsed, &base, false).timestamp);
}

static Value make_timestamp(const Value *args, Zone zone)
{
    Moment moment = moment_now(zone);
    Fields fields = moment_fields(&moment);
    int64_t *parts[] = {&fields.hour, &fields.minute, &fields.second, &fields.month, &fields.day, &fields.year};

    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (args[i].tag == KIND_INT)
            *parts[i] = args[i].integer;
    }
    if (fields.year >= 0)
        fields.year = fields.year == 100 ? 2000 : widen_year(fields.year);
    moment_set_fields(&moment, &fields);
    return value_int(moment.timestamp);
}

NATIVE(mktime)
{
    return make_timestamp(args, default_zone(vm));
}

NATIVE(gmmktime)
{
    return make_timestamp(args, (Zone){0});
}

NATIVE(checkdate)
{
    int64_t year = args[2].integer;
    return value_bool(year >= 1 && year <= INT16_MAX && date_is_valid(year, args[0].integer, args[1].integer));
}

NATIVE(localtime)
{
    static const char names[][9] = {"tm_sec",  "tm_min",  "tm_hour", "tm_mday", "tm_mon",
                                    "tm_year", "tm_wday", "tm_yday", "tm_isdst"};
    Moment moment = moment_at(args[0], default_zone(vm));
    Fields fields = moment_fields(&moment);
    int64_t numbers[] = {fields.second,
                         fields.minute,
                         fields.hour,
                         fields.day,
                         fields.month - 1,
                         fields.year - 1900,
                         weekday_of(fields_days(&fields)),
                         day_of_year(&fields),
                         moment_time(&moment)->is_dst};
    Array *listing = array_new(vm->cx, COUNT_OF(names));

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (args[1].tag == KIND_TRUE)
            array_set_field_take(vm->cx, listing, names[i], value_int(numbers[i]));
        else
            array_append_take(vm->cx, listing, value_int(numbers[i]));
    }
    return value_array(listing);
}

NATIVE(getdate)
{
    static const char names[][8] = {"seconds", "minutes", "hours", "mday", "wday", "mon", "year", "yday"};
    Moment moment = moment_at(args[0], default_zone(vm));
    Fields fields = moment_fields(&moment);
    int weekday = weekday_of(fields_days(&fields));
    int64_t numbers[] = {fields.second, fields.minute, fields.hour, fields.day,
                         weekday,       fields.month,  fields.year, day_of_year(&fields)};
    Array *listing = array_new_map(vm->cx, COUNT_OF(names) + 3);

    for (size_t i = 0; i < COUNT_OF(names); i++)
        array_set_field_take(vm->cx, listing, names[i], value_int(numbers[i]));
    array_set_field_take(vm->cx, listing, "weekday", value_text(vm->cx, slice_of(weekday_names[weekday])));
    array_set_field_take(vm->cx, listing, "month", value_text(vm->cx, slice_of(month_names[fields.month - 1])));
    array_set_take(vm->cx, listing, key_index(0), value_int(moment.timestamp));
    return value_array(listing);
}

/* An empty result counts as a failure, and so does one longer than PHP's largest buffer. */
static Value format_by_locale(Vm *vm, const Value *args, Zone zone)
{
    enum {
        LONGEST_RESULT = 4096
    };
    Moment moment = moment_at(args[1], zone);
    Fields fields = moment_fields(&moment);
    const LocalTime *time = moment_time(&moment);
    struct tm parts = {.tm_sec = (int)fields.second,
                       .tm_min = (int)fields.minute,
                       .tm_hour = (int)fields.hour,
                       .tm_mday = (int)fields.day,
                       .tm_mon = (int)fields.month - 1,
                       .tm_year = (int)(fields.year - 1900),
                       .tm_wday = weekday_of(fields_days(&fields)),
                       .tm_yday = day_of_year(&fields),
                       .tm_isdst = time->is_dst,
                       .tm_gmtoff = time->offset,
                       .tm_zone = zone.kind ? time->abbreviation : "GMT"};
    char text[LONGEST_RESULT];
    size_t length = strftime_l(text, sizeof(text), args[0].string->data, &parts, locale_peek(vm));

    return length ? value_text(vm->cx, (Slice){text, length}) : VALUE_FALSE;
}

NATIVE(strftime)
{
    return format_by_locale(vm, args, default_zone(vm));
}

NATIVE(gmstrftime)
{
    return format_by_locale(vm, args, (Zone){0});
}

NATIVE(gettimeofday)
{
    Moment now = moment_now(default_zone(vm));

    if (args[0].tag == KIND_TRUE)
        return value_double((double)now.timestamp + (double)now.microsecond / MICROSECONDS_PER_SECOND);

    Array *listing = array_new_map(vm->cx, 4);
    array_set_field_take(vm->cx, listing, "sec", value_int(now.timestamp));
    array_set_field_take(vm->cx, listing, "usec", value_int(now.microsecond));
    array_set_field_take(vm->cx, listing, "minuteswest", value_int(-moment_time(&now)->offset / SECONDS_PER_MINUTE));
    array_set_field_take(vm->cx, listing, "dsttime", value_int(moment_time(&now)->is_dst));
    return value_array(listing);
}
