/* runtime/lib/date/datetime.c: DateTime and DateTimeImmutable, which differ only in whether a change is made to a copy.
 */
#include <inttypes.h>
#include <math.h>

#include "runtime/lib/date/format.h"
#include "runtime/lib/date/objects.h"
#include "runtime/loader/declarations.h"
#include "value/convert.h"
#include "value/number_text.h"

Moment *moment_of(Vm *vm, Object *date)
{
    Moment *moment = OBJECT_DATA(Moment, date);

    if (LIKELY(moment->zone.kind))
        return moment;
    throw_date_unconstructed(vm, date->class);
    return NULL;
}

Value date_new(Vm *vm, Class *class, const Moment *moment)
{
    Object *date = object_new(vm, class);

    if (!date)
        return VALUE_NULL;
    *OBJECT_DATA(Moment, date) = *moment;
    return value_object(date);
}

static void clone_date(UNUSED Vm *vm, Object *copy, Object *original)
{
    *OBJECT_DATA(Moment, copy) = *OBJECT_DATA(Moment, original);
}

static bool is_constructed(const Object *date)
{
    return OBJECT_DATA(Moment, date)->zone.kind;
}

static int compare_dates(Vm *vm, Object *a, Object *b)
{
    if (is_constructed(a) && is_constructed(b))
        return moment_compare(OBJECT_DATA(Moment, a), OBJECT_DATA(Moment, b));
    throw_error(vm->cx, "DateObjectError", "Trying to compare an incomplete DateTime or DateTimeImmutable object");
    return 1;
}

NATIVE_CLASS(DateTime) = {
    .size = sizeof(Moment), .clone = clone_date, .compare = compare_dates, .list = list_date_object};
NATIVE_CLASS(DateTimeImmutable) = {
    .size = sizeof(Moment), .clone = clone_date, .compare = compare_dates, .list = list_date_object};

/* The last errors */

typedef struct LastErrors {
    Array *listing; /* or NULL */
} LastErrors;

static const Module errors_module = {.size = sizeof(LastErrors)};

static void remember_issues(Vm *vm, const Parsed *parsed)
{
    LastErrors *last = vm_module(vm, &errors_module);

    if (last->listing)
        array_release(vm->cx, last->listing);
    last->listing = parsed->errors.count || parsed->warnings.count ? array_new_map(vm->cx, 4) : NULL;
    if (last->listing)
        parsed_list_issues(vm, parsed, last->listing);
}

NATIVE(date_get_last_errors)
{
    const LastErrors *last = vm_module(vm, &errors_module);
    return last->listing ? value_array(array_dup(last->listing)) : VALUE_FALSE;
}

/* Making */

static const Zone *zone_argument(Value timezone)
{
    return timezone.tag == TAG_OBJECT ? OBJECT_DATA(Zone, timezone.object) : NULL;
}

/* `given` may be NULL. Without it, a place that the text names also decides what day it is. */
static bool resolve_take(Vm *vm, Parsed *parsed, const Zone *given, bool keeps_clock, Moment *moment)
{
    Zone zone = given ? *given : parsed->zone.kind == ZONE_PLACE ? parsed->zone : default_zone(vm);

    remember_issues(vm, parsed);
    parsed_release(vm, parsed);
    if (parsed->errors.count)
        return false;
    if (!zone.kind) {
        throw_error(vm->cx, "Error", "The DateTimeZone object has not been correctly initialized by its constructor");
        return false;
    }

    Moment now = moment_now(zone);
    bool says_nothing =
        !parsed->has_shift && !parsed->zone.kind && memcmp(&parsed->fields, &UNSET_FIELDS, sizeof(Fields)) == 0;
    *moment = says_nothing ? now : parsed_resolve(parsed, &now, keeps_clock);
    return true;
}

static bool read_moment(Vm *vm, const Value *args, Parsed *parsed, Moment *moment)
{
    parse_date(vm, args[0].string->length ? string_slice(args[0].string) : SLICE("now"), parsed);
    return resolve_take(vm, parsed, zone_argument(args[1]), false, moment);
}

NATIVE_METHOD(DateTime, __construct)
{
    Parsed parsed;

    if (!read_moment(vm, args, &parsed, OBJECT_DATA(Moment, native_this(args))) && parsed.errors.count) {
        String *message = describe_parse_error(vm, "Failed to parse time string", args[0].string, &parsed, "");
        throw_error(vm->cx, "DateMalformedStringException", "%s", message->data);
        string_release(vm->cx, message);
    }
    return VALUE_NULL;
}

static Value create(Vm *vm, const Value *args, const char *class_name)
{
    Parsed parsed;
    Moment moment;

    return read_moment(vm, args, &parsed, &moment) ? date_new(vm, builtin_class(vm, class_name), &moment) : VALUE_FALSE;
}

NATIVE(date_create)
{
    return create(vm, args, "DateTime");
}

NATIVE(date_create_immutable)
{
    return create(vm, args, "DateTimeImmutable");
}

static Value create_from_format(Vm *vm, const Value *args, const char *class_name)
{
    Parsed parsed;
    Moment moment;

    if (strlen(args[1].string->data) != args[1].string->length)
        return throw_argument_error(vm, "ValueError", 1, "must not contain any null bytes");
    parse_date_by_format(vm, args[0].string, args[1].string, &parsed);
    if (!resolve_take(vm, &parsed, zone_argument(args[2]), true, &moment))
        return VALUE_FALSE;
    return date_new(vm, called_class_or(vm, args, class_name), &moment);
}

NATIVE(date_create_from_format)
{
    return create_from_format(vm, args, "DateTime");
}

NATIVE(date_create_immutable_from_format)
{
    return create_from_format(vm, args, "DateTimeImmutable");
}

NATIVE_METHOD(DateTime, createFromInterface)
{
    const Moment *moment = moment_of(vm, args[0].object);
    return moment ? date_new(vm, frame_static_class(native_frame(args)), moment) : VALUE_NULL;
}

NATIVE_METHOD(DateTime, createFromTimestamp)
{
    Moment moment = {args[0].integer, 0, {.kind = ZONE_OFFSET}};

    if (args[0].tag == KIND_DOUBLE) {
        double seconds = trunc(args[0].number);
        if (!double_fits_int(seconds)) {
            char buffer[DOUBLE_TEXT_SIZE];
            Slice text = double_to_text(buffer, args[0].number, 6);
            for (size_t i = 0; i < text.length && isfinite(seconds); i++)
                ((char *)text.data)[i] = ascii_lower(text.data[i]);
            return throw_argument_error(vm, "DateRangeError", 0,
                                        "must be a finite number between %" PRId64 " and %" PRId64
                                        ".999999, %.*s given",
                                        INT64_MIN, INT64_MAX, SLICE_ARGS(text));
        }

        int64_t microsecond = llround((args[0].number - seconds) * MICROSECONDS_PER_SECOND);
        moment.timestamp = (int64_t)seconds;
        carry(&microsecond, &moment.timestamp, MICROSECONDS_PER_SECOND);
        moment.microsecond = (int32_t)microsecond;
    }
    return date_new(vm, frame_static_class(native_frame(args)), &moment);
}

/* Reading */

NATIVE(date_format)
{
    Invocation call = invocation_of(args);
    const Moment *moment = moment_of(vm, call.object);

    return moment ? value_string(moment_format(vm->cx, moment, string_slice(call.args[0].string))) : VALUE_NULL;
}

NATIVE(date_timezone_get)
{
    const Moment *moment = moment_of(vm, invocation_of(args).object);
    return moment ? timezone_new(vm, &moment->zone) : VALUE_NULL;
}

NATIVE(date_offset_get)
{
    const Moment *moment = moment_of(vm, invocation_of(args).object);
    return moment ? value_int(moment_time(moment)->offset) : VALUE_NULL;
}

NATIVE(date_timestamp_get)
{
    const Moment *moment = moment_of(vm, invocation_of(args).object);
    return moment ? value_int(moment->timestamp) : VALUE_NULL;
}

NATIVE_METHOD(DateTime, getMicrosecond)
{
    const Moment *moment = moment_of(vm, native_this(args));
    return moment ? value_int(moment->microsecond) : VALUE_NULL;
}

NATIVE(date_diff)
{
    Invocation call = invocation_of(args);
    const Moment *from = moment_of(vm, call.object), *to = from ? moment_of(vm, call.args[0].object) : NULL;

    if (!to)
        return VALUE_NULL;

    Interval interval = moment_difference(from, to);
    if (call.args[1].tag == KIND_TRUE)
        interval.invert = 0;
    return interval_new(vm, &interval, NULL);
}

/* Changing */

/* Changes `moment` as the arguments say. False if it cannot, after saying why. */
typedef bool Change(Vm *vm, Invocation call, Moment *moment);

/* An immutable date is copied first, and its __clone runs whatever its visibility. */
static Object *date_to_change(Vm *vm, Object *date)
{
    if (date->class->native != &native_class_DateTimeImmutable)
        return object_dup(date);

    Object *copy = object_copy(vm, date);
    if (UNLIKELY(date->class->magic[MAGIC_CLONE]))
        value_release(vm->cx, object_call(vm, copy, date->class->magic[MAGIC_CLONE], NULL, 0));
    return copy;
}

ALWAYS_INLINE Value change(Vm *vm, Value *args, Change *apply)
{
    Invocation call = invocation_of(args);
    Object *date = date_to_change(vm, call.object);
    Moment *moment = vm_threw(vm) ? NULL : moment_of(vm, date);

    if (moment && apply(vm, call, moment))
        return value_object(date);
    object_release(vm, date);
    return VALUE_FALSE;
}

static void refuse(Vm *vm, Invocation call, const char *exception, const char *message)
{
    if (call.is_method)
        throw_error(vm->cx, exception, "%s(): %s", native_name(vm), message);
    else
        native_diagnose(vm, E_WARNING, "%s", message);
}

static bool modify(Vm *vm, Invocation call, Moment *moment)
{
    Parsed parsed;

    parse_date(vm, string_slice(call.args[0].string), &parsed);
    remember_issues(vm, &parsed);
    parsed_release(vm, &parsed);
    if (parsed.errors.count) {
        String *message = describe_parse_error(vm, "Failed to parse time string", call.args[0].string, &parsed, "");
        refuse(vm, call, "DateMalformedStringException", message->data);
        string_release(vm->cx, message);
        return false;
    }
    parsed_modify(&parsed, moment);
    return true;
}

NATIVE(date_modify)
{
    return change(vm, args, modify);
}

static bool add(Vm *vm, Invocation call, Moment *moment)
{
    const IntervalData *data = interval_of(vm, call.args[0].object);

    if (data)
        moment_add(moment, &data->interval, 1);
    return data;
}

NATIVE(date_add)
{
    return change(vm, args, add);
}

static bool subtract(Vm *vm, Invocation call, Moment *moment)
{
    const IntervalData *data = interval_of(vm, call.args[0].object);

    if (data && (data->interval.shift.special || data->interval.shift.has_weekday))
        refuse(vm, call, "DateInvalidOperationException",
               "Only non-special relative time specifications are supported for subtraction");
    else if (data)
        moment_add(moment, &data->interval, -1);
    return !vm_threw(vm);
}

NATIVE(date_sub)
{
    return change(vm, args, subtract);
}

static bool set_timezone(UNUSED Vm *vm, Invocation call, Moment *moment)
{
    const Zone *zone = OBJECT_DATA(Zone, call.args[0].object);

    if (zone->kind)
        moment->zone = *zone;
    return true;
}

NATIVE(date_timezone_set)
{
    return change(vm, args, set_timezone);
}

static bool set_time(UNUSED Vm *vm, Invocation call, Moment *moment)
{
    Fields fields = moment_fields(moment);

    fields.hour = call.args[0].integer;
    fields.minute = call.args[1].integer;
    fields.second = call.args[2].integer;
    fields.microsecond = call.args[3].integer;
    moment_set_fields(moment, &fields);
    return true;
}

NATIVE(date_time_set)
{
    return change(vm, args, set_time);
}

static bool set_date(UNUSED Vm *vm, Invocation call, Moment *moment)
{
    Fields fields = moment_fields(moment);

    fields.year = call.args[0].integer;
    fields.month = call.args[1].integer;
    fields.day = call.args[2].integer;
    moment_set_fields(moment, &fields);
    return true;
}

NATIVE(date_date_set)
{
    return change(vm, args, set_date);
}

static bool set_iso_date(UNUSED Vm *vm, Invocation call, Moment *moment)
{
    Fields fields = moment_fields(moment);

    fields.year = call.args[0].integer;
    fields.month = 1;
    fields.day = wrapping_add(iso_day_offset(fields.year, call.args[1].integer, call.args[2].integer), 1);
    moment_set_fields(moment, &fields);
    return true;
}

NATIVE(date_isodate_set)
{
    return change(vm, args, set_iso_date);
}

static bool set_timestamp(UNUSED Vm *vm, Invocation call, Moment *moment)
{
    moment->timestamp = call.args[0].integer;
    moment->microsecond = 0;
    return true;
}

NATIVE(date_timestamp_set)
{
    return change(vm, args, set_timestamp);
}

static bool set_microsecond(UNUSED Vm *vm, Invocation call, Moment *moment)
{
    moment->microsecond = (int32_t)call.args[0].integer;
    return true;
}

NATIVE_METHOD(DateTime, setMicrosecond)
{
    int64_t microsecond = args[0].integer;

    if (microsecond < 0 || microsecond >= MICROSECONDS_PER_SECOND)
        return throw_argument_error(vm, "DateRangeError", 0, "must be between 0 and 999999, %" PRId64 " given",
                                    microsecond);
    return change(vm, args, set_microsecond);
}

/* Serializing */

static void list_date(Vm *vm, Object *date, Array *listing)
{
    const Moment *moment = OBJECT_DATA(Moment, date);

    array_set_field_take(vm->cx, listing, "date", value_string(moment_format(vm->cx, moment, SLICE("x-m-d H:i:s.u"))));
    list_zone_fields(vm, &moment->zone, listing);
}

static bool restore_date(Vm *vm, Object *date, const Array *data)
{
    Value text = field_peek(data, "date"), kind = field_peek(data, "timezone_type"),
          name = field_peek(data, "timezone");

    if (value_kind(text) != KIND_STRING || kind.tag != KIND_INT || value_kind(name) != KIND_STRING ||
        kind.integer < ZONE_OFFSET || kind.integer > ZONE_PLACE)
        return false;

    const ZoneHistory *place = kind.integer == ZONE_PLACE ? tzdata_find(vm, string_slice(name.string)) : NULL;
    if (kind.integer == ZONE_PLACE && !place)
        return false;

    Parsed parsed;
    String *whole = string_format(vm->cx, "%s %s", text.string->data, place ? "" : name.string->data);
    parse_date(vm, string_slice(whole), &parsed);
    string_release(vm->cx, whole);

    Zone zone = zone_of_place(place);
    return resolve_take(vm, &parsed, place ? &zone : NULL, false, OBJECT_DATA(Moment, date));
}

static const char *const keys[] = {"date", "timezone_type", "timezone", NULL};

const Representation date_representation = {"DateTime", keys, is_constructed, list_date, restore_date};
const Representation immutable_representation = {"DateTimeImmutable", keys, is_constructed, list_date, restore_date};
