/* runtime/lib/date/timezone.c: DateTimeZone. */
#include <stdlib.h>

#include "runtime/lib/date/format.h"
#include "runtime/lib/date/objects.h"
#include "runtime/loader/declarations.h"

enum {
    OFFSET_LIMIT = 100 * SECONDS_PER_HOUR
};

static Zone *zone_of(Vm *vm, Object *timezone)
{
    Zone *zone = OBJECT_DATA(Zone, timezone);

    if (LIKELY(zone->kind))
        return zone;
    throw_date_unconstructed(vm, timezone->class);
    return NULL;
}

Value timezone_new(Vm *vm, const Zone *zone)
{
    Object *timezone = object_new_unchecked(vm, builtin_class(vm, "DateTimeZone"), 0);

    *OBJECT_DATA(Zone, timezone) = *zone;
    return value_object(timezone);
}

static void clone_timezone(UNUSED Vm *vm, Object *copy, Object *original)
{
    *OBJECT_DATA(Zone, copy) = *OBJECT_DATA(Zone, original);
}

static int compare_timezones(Vm *vm, Object *left, Object *right)
{
    const Zone *a = OBJECT_DATA(Zone, left), *b = OBJECT_DATA(Zone, right);

    if (!a->kind || !b->kind)
        throw_error(vm->cx, "DateObjectError", "Trying to compare uninitialized DateTimeZone objects");
    else if (a->kind != b->kind)
        throw_error(vm->cx, "DateException", "Cannot compare two different kinds of DateTimeZone objects");
    return a->history != b->history || a->fixed.offset != b->fixed.offset ||
           strcmp(a->fixed.abbreviation, b->fixed.abbreviation) != 0;
}

NATIVE_CLASS(DateTimeZone) = {
    .size = sizeof(Zone), .clone = clone_timezone, .compare = compare_timezones, .list = list_date_object};

/* Returns what is wrong with the name, or NULL. */
static const char *read_whole_zone(Vm *vm, const String *name, Zone *result)
{
    Cursor in = cursor_over(string_slice(name));
    Zone zone = {0};
    bool is_known = zone_read(vm, &in, &zone);

    if (abs(zone.fixed.offset) >= OFFSET_LIMIT)
        return "Timezone offset is out of range";
    if (!is_known || in.at < in.end)
        return "Unknown or bad timezone";
    *result = zone;
    return NULL;
}

NATIVE(timezone_open)
{
    Object *self = frame_this(native_frame(args));
    const String *name = args[0].string;
    Zone zone;

    if (strlen(name->data) != name->length)
        return throw_argument_error(vm, "ValueError", 0, "must not contain any null bytes");

    const char *problem = read_whole_zone(vm, name, self ? OBJECT_DATA(Zone, self) : &zone);
    if (!self)
        return problem ? native_diagnose(vm, E_WARNING, "%s (%s)", problem, name->data) : timezone_new(vm, &zone);
    if (problem)
        throw_error(vm->cx, "DateInvalidTimeZoneException", "%s(): %s (%s)", native_name(vm), problem, name->data);
    return VALUE_NULL;
}

NATIVE(timezone_name_get)
{
    const Zone *zone = zone_of(vm, invocation_of(args).object);
    return zone ? value_string(zone_name(vm, zone)) : VALUE_NULL;
}

NATIVE(timezone_offset_get)
{
    Invocation call = invocation_of(args);
    const Zone *zone = zone_of(vm, call.object);
    const Moment *moment = zone ? moment_of(vm, call.args[0].object) : NULL;

    return moment ? value_int(zone_time_at(zone, moment->timestamp)->offset) : VALUE_NULL;
}

static void append_transition(Context *cx, Array *transitions, ZonePeriod period)
{
    Array *entry = array_new_map(cx, 5);

    array_set_field_take(cx, entry, "ts", value_int(period.start));
    array_set_field_take(
        cx, entry, "time",
        value_string(moment_format(cx, &(Moment){.timestamp = period.start}, SLICE("x-m-d\\TH:i:sP"))));
    array_set_field_take(cx, entry, "offset", value_int(period.time->offset));
    array_set_field_take(cx, entry, "isdst", value_bool(period.time->is_dst));
    array_set_field_take(cx, entry, "abbr", value_text(cx, slice_of(period.time->abbreviation)));
    array_append_take(cx, transitions, value_array(entry));
}

NATIVE(timezone_transitions_get)
{
    Invocation call = invocation_of(args);
    const Zone *zone = zone_of(vm, call.object);

    if (!zone || zone->kind != ZONE_PLACE)
        return VALUE_FALSE;

    Array *transitions = array_new(vm->cx, 1);
    ZonePeriod period = {call.args[0].integer, zone_time_at(zone, call.args[0].integer)};
    append_transition(vm->cx, transitions, period);
    for (const LocalTime *last = period.time;
         history_period_after(zone->history, period.start, &period) && period.start < call.args[1].integer;
         last = period.time) {
        /* Some files end with an entry that changes nothing, for the sake of 32-bit readers. */
        if (period.start != INT32_MAX || last != period.time)
            append_transition(vm->cx, transitions, period);
    }
    return value_array(transitions);
}

NATIVE(timezone_location_get)
{
    static const ZoneLocation nowhere = {"??", -90, -180, {"", 0}};
    const Zone *zone = zone_of(vm, invocation_of(args).object);

    if (!zone || zone->kind != ZONE_PLACE)
        return VALUE_FALSE;

    const ZoneLocation *location = tzdata_location(vm, slice_of(zone->history->name)) ?: &nowhere;
    Array *listing = array_new_map(vm->cx, 4);
    array_set_field_take(vm->cx, listing, "country_code", value_text(vm->cx, slice_of(location->country)));
    array_set_field_take(vm->cx, listing, "latitude", value_double(location->latitude));
    array_set_field_take(vm->cx, listing, "longitude", value_double(location->longitude));
    array_set_field_take(vm->cx, listing, "comments", value_text(vm->cx, location->comment));
    return value_array(listing);
}

/* Serializing */

void list_zone_fields(Vm *vm, const Zone *zone, Array *listing)
{
    array_set_field_take(vm->cx, listing, "timezone_type", value_int(zone->kind));
    array_set_field_take(vm->cx, listing, "timezone", value_string(zone_name(vm, zone)));
}

static bool is_constructed(const Object *timezone)
{
    return OBJECT_DATA(Zone, timezone)->kind;
}

static void list_timezone(Vm *vm, Object *timezone, Array *listing)
{
    list_zone_fields(vm, OBJECT_DATA(Zone, timezone), listing);
}

static bool restore_timezone(Vm *vm, Object *timezone, const Array *data)
{
    Value kind = field_peek(data, "timezone_type"), name = field_peek(data, "timezone");

    return kind.tag == KIND_INT && kind.integer >= ZONE_OFFSET && kind.integer <= ZONE_PLACE &&
           value_kind(name) == KIND_STRING && !read_whole_zone(vm, name.string, OBJECT_DATA(Zone, timezone));
}

static const char *const keys[] = {"timezone_type", "timezone", NULL};

const Representation timezone_representation = {"DateTimeZone", keys, is_constructed, list_timezone, restore_timezone};
