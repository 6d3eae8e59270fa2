/* runtime/lib/date/interval.c: DateInterval. */
#include <inttypes.h>

#include "runtime/lib/date/format.h"
#include "runtime/lib/date/iso_interval.h"
#include "runtime/lib/date/objects.h"
#include "runtime/loader/declarations.h"
#include "runtime/vm/member/native_properties.h"
#include "value/convert.h"

static const char malformed[] = "DateMalformedIntervalStringException";

/* The names of its whole amounts, from years to seconds. */
static const char unit_letters[] = "ymdhis";

static IntervalData *data_of(const Object *interval)
{
    return OBJECT_DATA(IntervalData, interval);
}

IntervalData *interval_of(Vm *vm, Object *interval)
{
    if (LIKELY(data_of(interval)->is_constructed))
        return data_of(interval);
    throw_date_unconstructed(vm, interval->class);
    return NULL;
}

static void free_interval(Vm *vm, Object *object)
{
    if (data_of(object)->date_string)
        string_release(vm->cx, data_of(object)->date_string);
    data_of(object)->date_string = NULL;
}

static void construct(Vm *vm, Object *object, const Interval *interval, const String *date_string)
{
    IntervalData data = {*interval, date_string ? string_dup(date_string) : NULL, true};

    free_interval(vm, object);
    *data_of(object) = data;
}

Value interval_new(Vm *vm, const Interval *interval, const String *date_string)
{
    Object *object = object_new_unchecked(vm, builtin_class(vm, "DateInterval"), 0);

    construct(vm, object, interval, date_string);
    return value_object(object);
}

NATIVE_METHOD(DateInterval, __construct)
{
    IsoInterval iso;

    if (!parse_iso_interval(string_slice(args[0].string), &iso))
        return throw_error(vm->cx, malformed, "Unknown or bad format (%s)", args[0].string->data);
    if (!iso.has_duration && !iso.end.zone.kind)
        return throw_error(vm->cx, malformed, "Failed to parse interval (%s)", args[0].string->data);

    Interval interval =
        iso.has_duration ? (Interval){.shift.amounts = iso.duration} : moment_difference(&iso.start, &iso.end);
    interval.counts_elapsed_time = true;
    construct(vm, native_this(args), &interval, NULL);
    return VALUE_NULL;
}

NATIVE(date_interval_create_from_date_string)
{
    const String *text = args[0].string;
    Parsed parsed;

    parse_date(vm, string_slice(text), &parsed);
    parsed_release(vm, &parsed);
    if (!parsed.errors.count && !parsed.has_date && !parsed.clock_count && !parsed.zone_count)
        return interval_new(vm, &(Interval){.shift = parsed.shift}, text);

    String *message = parsed.errors.count
                          ? describe_parse_error(vm, "Unknown or bad format", text, &parsed, "")
                          : string_format(vm->cx, "String '%s' contains non-relative elements", text->data);
    if (frame_static_class(native_frame(args)))
        throw_error(vm->cx, malformed, "%s", message->data);
    else
        native_diagnose(vm, E_WARNING, "%s", message->data);
    string_release(vm->cx, message);
    return VALUE_FALSE;
}

/* NULL for a letter that names none. */
static int64_t *amount_named(Interval *interval, char letter)
{
    Fields *amounts = &interval->shift.amounts;

    switch (letter) {
    case 'y': return &amounts->year;
    case 'm': return &amounts->month;
    case 'd': return &amounts->day;
    case 'h': return &amounts->hour;
    case 'i': return &amounts->minute;
    case 's': return &amounts->second;
    case 'f': return &amounts->microsecond;
    default: return NULL;
    }
}

static void append_directive(StringBuilder *out, Interval *interval, char letter)
{
    const int64_t *amount = amount_named(interval, ascii_lower(letter));

    if (amount) {
        /* PHP cuts all but the seconds and their fraction to 32 bits. */
        int64_t number = strchr("sSfF", letter) ? *amount : (int32_t)*amount;
        append_padded(out, number, letter == 'F' ? 6 : letter < 'a' ? 2 : 1);
    } else if (letter == 'a' && interval->has_days) {
        builder_append_int(out, (int32_t)interval->days);
    } else if (letter == 'a') {
        builder_append(out, SLICE("(unknown)"));
    } else if (letter == 'r' || letter == 'R') {
        builder_append(out, interval->invert ? SLICE("-") : letter == 'R' ? SLICE("+") : SLICE(""));
    } else {
        builder_append(out, (Slice){(char[]){'%', letter}, letter == '%' ? 1 : 2});
    }
}

NATIVE(date_interval_format)
{
    Invocation call = invocation_of(args);
    IntervalData *data = interval_of(vm, call.object);
    const String *format = call.args[0].string;
    StringBuilder out = {.cx = vm->cx};

    if (!data)
        return VALUE_NULL;
    for (size_t i = 0; i < format->length; i++) {
        if (format->data[i] != '%')
            builder_append_byte(&out, format->data[i]);
        else if (++i < format->length)
            append_directive(&out, &data->interval, format->data[i]);
    }
    return value_string(builder_finish(&out));
}

/* Properties */

static bool is_named(const String *name, const char *text)
{
    return slice_equal(string_slice(name), slice_of(text));
}

static int64_t *number_named(const Object *object, const String *name)
{
    Interval *interval = &data_of(object)->interval;
    return name->length == 1          ? amount_named(interval, name->data[0])
           : is_named(name, "invert") ? &interval->invert
                                      : NULL;
}

static bool serves_property(const Object *object, const String *name)
{
    return data_of(object)->is_constructed && (number_named(object, name) || is_named(name, "days"));
}

static Value days_of(const Interval *interval)
{
    return interval->has_days ? value_int(interval->days) : VALUE_FALSE;
}

static Value fraction_value(int64_t microseconds)
{
    return value_double((double)microseconds / MICROSECONDS_PER_SECOND);
}

static Value read_property(UNUSED Vm *vm, Object *object, const String *name)
{
    const int64_t *number = number_named(object, name);

    if (!number)
        return days_of(&data_of(object)->interval);
    return name->data[0] == 'f' ? fraction_value(*number) : value_int(*number);
}

static int64_t to_microseconds(Vm *vm, Value seconds)
{
    return value_to_int(vm->cx, value_double(value_to_double(vm->cx, seconds) * MICROSECONDS_PER_SECOND));
}

static void write_property(Vm *vm, Object *object, const String *name, Value value)
{
    int64_t *number = number_named(object, name);

    if (number)
        *number = name->data[0] == 'f' ? to_microseconds(vm, value) : value_to_int(vm->cx, value);
}

static void list_interval(Vm *vm, Object *object, Array *listing)
{
    Context *cx = vm->cx;
    IntervalData *data = data_of(object);

    if (!data->is_constructed)
        return;
    if (data->date_string) {
        array_set_field_take(cx, listing, "from_string", VALUE_TRUE);
        array_set_field_take(cx, listing, "date_string", value_string(string_dup(data->date_string)));
        return;
    }
    for (const char *letter = unit_letters; *letter; letter++)
        array_set_take(cx, listing, key_name(string_of_byte((uint8_t)*letter)),
                       value_int(*amount_named(&data->interval, *letter)));
    array_set_field_take(cx, listing, "f", fraction_value(data->interval.shift.amounts.microsecond));
    array_set_field_take(cx, listing, "invert", value_int(data->interval.invert));
    array_set_field_take(cx, listing, "days", days_of(&data->interval));
    array_set_field_take(cx, listing, "from_string", VALUE_FALSE);
}

static void clone_interval(Vm *vm, Object *copy, Object *original)
{
    if (data_of(original)->is_constructed)
        construct(vm, copy, &data_of(original)->interval, data_of(original)->date_string);
}

static int compare_intervals(Vm *vm, UNUSED Object *a, UNUSED Object *b)
{
    diagnose(vm->cx, E_WARNING, "Cannot compare DateInterval objects");
    return 1;
}

static const NativeProperties properties = {
    .serves = serves_property, .read = read_property, .write = write_property, .list = list_interval};

NATIVE_CLASS(DateInterval) = {.size = sizeof(IntervalData),
                              .free = free_interval,
                              .clone = clone_interval,
                              .compare = compare_intervals,
                              .list = list_date_object,
                              .properties = &properties};

/* Serializing */

static bool is_constructed(const Object *object)
{
    return data_of(object)->is_constructed;
}

/* Any scalar is read by way of its text. */
static int64_t restored_number(Vm *vm, const Array *data, const char *name, int64_t otherwise)
{
    Value value = field_peek(data, name);

    if (!value_is(value, MAY_BE_NULL | MAY_BE_BOOL | MAY_BE_NUMBER | MAY_BE_STRING))
        return otherwise;

    String *text = value_to_string(vm->cx, value);
    int64_t number = strtoimax(text->data, NULL, 10);
    string_release(vm->cx, text);
    return number;
}

/* Older versions of PHP wrote these. */
static void restore_special_shift(Vm *vm, const Array *data, Shift *shift)
{
    shift->has_weekday = restored_number(vm, data, "have_weekday_relative", 0);
    shift->weekday = (int)(restored_number(vm, data, "weekday", 0) % 8);
    shift->search = (WeekdaySearch)restored_number(vm, data, "weekday_behavior", 0);
    shift->edge = (MonthEdge)restored_number(vm, data, "first_last_day_of", 0);
    if (restored_number(vm, data, "have_special_relative", 0))
        shift->special = (SpecialShift)restored_number(vm, data, "special_type", 0);
    shift->workdays = restored_number(vm, data, "special_amount", -1);
}

static bool restore_from_text(Vm *vm, Object *object, const String *text)
{
    Parsed parsed;

    parse_date(vm, string_slice(text), &parsed);
    parsed_release(vm, &parsed);
    if (parsed.errors.count) {
        String *message = describe_parse_error(vm, "Unknown or bad format", text, &parsed, " while unserializing");
        throw_error(vm->cx, "Error", "%s", message->data);
        string_release(vm->cx, message);
        return false;
    }
    construct(vm, object, &(Interval){.shift = parsed.shift}, text);
    return true;
}

static bool restore_interval(Vm *vm, Object *object, const Array *data)
{
    Value text = field_peek(data, "date_string"), fraction = field_peek(data, "f");
    Interval interval = {0};

    if (value_kind(text) == KIND_STRING)
        return restore_from_text(vm, object, text.string);
    for (const char *letter = unit_letters; *letter; letter++)
        *amount_named(&interval, *letter) = restored_number(vm, data, (char[]){*letter, '\0'}, -1);
    if (fraction.tag != KIND_UNINIT)
        interval.shift.amounts.microsecond = to_microseconds(vm, value_deref(fraction));
    interval.invert = (int32_t)restored_number(vm, data, "invert", 0);
    interval.has_days = field_peek(data, "days").tag != KIND_FALSE;
    interval.days = restored_number(vm, data, "days", -1);
    restore_special_shift(vm, data, &interval.shift);
    construct(vm, object, &interval, NULL);
    return true;
}

static const char *const keys[] = {"y", "m",      "d",    "h",           "i",           "s",
                                   "f", "invert", "days", "from_string", "date_string", NULL};

const Representation interval_representation = {"DateInterval", keys, is_constructed, list_interval, restore_interval};
