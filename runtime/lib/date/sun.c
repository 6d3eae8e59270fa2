/* runtime/lib/date/sun.c: sunrise, sunset and twilight, after Paul Schlyter's "How to compute rise/set times and
 * altitude above horizon". Angles are in degrees.
 */
#include <math.h>

#include "runtime/lib/date/moment.h"
#include "runtime/vm/native.h"
#include "runtime/vm/settings.h"
#include "value/convert.h"

enum {
    AS_TIMESTAMP,
    AS_STRING,
    AS_HOURS,
    NOON_OF_2000 = 946728000
};

static const double radians_per_degree = M_PI / 180, degrees_per_radian = 180 / M_PI;

/* The sun on one day at one place. */
typedef struct Sun {
    double midnight; /* the timestamp at which that date starts in UTC */
    double transit;  /* hours from then until the sun is in the south */
    double latitude, declination, radius;
} Sun;

static double sine(double angle)
{
    return sin(angle * radians_per_degree);
}

static double cosine(double angle)
{
    return cos(angle * radians_per_degree);
}

static double angle_of(double y, double x)
{
    return degrees_per_radian * atan2(y, x);
}

/* Into the full turn that starts at `turns` of one below zero. */
static double reduce(double angle, double turns)
{
    return angle - 360 * floor(angle * (1.0 / 360) + turns);
}

static Sun sun_on(Vm *vm, int64_t timestamp, double latitude, double longitude)
{
    Fields date = moment_fields(&(Moment){timestamp, 0, default_zone(vm)});
    double midnight = (double)fields_days(&date) * SECONDS_PER_DAY;
    double day = (midnight - NOON_OF_2000) / SECONDS_PER_DAY + 2 - longitude / 360;

    /* Its place in its orbit. */
    double anomaly = reduce(356.0470 + 0.9856002585 * day, 0), perihelion = 282.9404 + 4.70935E-5 * day;
    double eccentricity = 0.016709 - 1.151E-9 * day, obliquity = 23.4393 - 3.563E-7 * day;
    double eccentric =
        anomaly + eccentricity * degrees_per_radian * sine(anomaly) * (1 + eccentricity * cosine(anomaly));
    double along = cosine(eccentric) - eccentricity, across = sqrt(1 - eccentricity * eccentricity) * sine(eccentric);
    double distance = sqrt(along * along + across * across), ecliptic = reduce(angle_of(across, along) + perihelion, 0);

    /* Its place in the sky. */
    double x = distance * cosine(ecliptic), y = distance * sine(ecliptic) * cosine(obliquity);
    double z = distance * sine(ecliptic) * sine(obliquity);
    double greenwich = reduce((180 + 356.0470 + 282.9404) + (0.9856002585 + 4.70935E-5) * day, 0);
    double hour_angle = reduce(reduce(greenwich + 180 + longitude, 0) - angle_of(y, x), 0.5);
    return (Sun){midnight, 12 - hour_angle / 15, latitude, angle_of(z, sqrt(x * x + y * y)), 0.2666 / distance};
}

/* The hours between its transit and its crossing of an altitude; false if it stays below, and true if above. */
static Value half_arc(const Sun *sun, double altitude)
{
    double ratio = (sine(altitude) - sine(sun->latitude) * sine(sun->declination)) /
                   (cosine(sun->latitude) * cosine(sun->declination));
    return fabs(ratio) >= 1 ? value_bool(ratio < 0) : value_double(degrees_per_radian * acos(ratio) / 15);
}

static Value timestamp_at(const Sun *sun, double hours)
{
    return value_int(double_to_int(hours * SECONDS_PER_HOUR + sun->midnight));
}

static void list_crossings(Vm *vm, Array *listing, const Sun *sun, double altitude, const char *up, const char *down)
{
    Value arc = half_arc(sun, altitude);
    bool crosses = arc.tag == KIND_DOUBLE;

    array_set_field_take(vm->cx, listing, up, crosses ? timestamp_at(sun, sun->transit - arc.number) : arc);
    array_set_field_take(vm->cx, listing, down, crosses ? timestamp_at(sun, sun->transit + arc.number) : arc);
}

NATIVE(date_sun_info)
{
    for (uint32_t i = 1; i <= 2; i++) {
        if (!isfinite(args[i].number))
            return throw_argument_error(vm, "ValueError", i, "must be finite");
    }

    Sun sun = sun_on(vm, args[0].integer, args[1].number, args[2].number);
    Array *listing = array_new_map(vm->cx, 9);
    list_crossings(vm, listing, &sun, -35.0 / 60 - sun.radius, "sunrise", "sunset");
    array_set_field_take(vm->cx, listing, "transit", timestamp_at(&sun, sun.transit));
    list_crossings(vm, listing, &sun, -6, "civil_twilight_begin", "civil_twilight_end");
    list_crossings(vm, listing, &sun, -12, "nautical_twilight_begin", "nautical_twilight_end");
    list_crossings(vm, listing, &sun, -18, "astronomical_twilight_begin", "astronomical_twilight_end");
    return value_array(listing);
}

static double argument_or_setting(Vm *vm, Value argument, const char *setting)
{
    return value_to_double(vm->cx, argument.tag == KIND_NULL ? value_string(setting_peek(vm, setting)) : argument);
}

/* `side` is -1 for the morning. By default PHP shows it at the offset that the zone had in 1970. */
static Value crossing(Vm *vm, const Value *args, int side, const char *zenith_setting)
{
    int64_t form = args[1].integer;
    double latitude = argument_or_setting(vm, args[2], "date.default_latitude");
    double longitude = argument_or_setting(vm, args[3], "date.default_longitude");

    if (form < AS_TIMESTAMP || form > AS_HOURS) {
        return throw_argument_error(
            vm, "ValueError", 1, "must be one of SUNFUNCS_RET_TIMESTAMP, SUNFUNCS_RET_STRING, or SUNFUNCS_RET_DOUBLE");
    }

    Sun sun = sun_on(vm, args[0].integer, latitude, longitude);
    Value arc = half_arc(&sun, 90 - argument_or_setting(vm, args[4], zenith_setting) - sun.radius);
    if (arc.tag != KIND_DOUBLE || isnan(arc.number))
        return VALUE_FALSE;
    if (form == AS_TIMESTAMP)
        return timestamp_at(&sun, sun.transit + side * arc.number);

    double usual_offset = (double)history_period_at(default_zone(vm).history, 0).time->offset / SECONDS_PER_HOUR;
    double hours = sun.transit + side * arc.number + (args[5].tag == KIND_NULL ? usual_offset : args[5].number);
    if (hours > 24 || hours < 0)
        hours -= floor(hours / 24) * 24;
    if (!(hours >= 0 && hours <= 24))
        return VALUE_FALSE;
    if (form == AS_HOURS)
        return value_double(hours);
    return value_string(string_format(vm->cx, "%02d:%02d", (int)hours, (int)(60 * (hours - floor(hours)))));
}

NATIVE(date_sunrise)
{
    return crossing(vm, args, -1, "date.sunrise_zenith");
}

NATIVE(date_sunset)
{
    return crossing(vm, args, 1, "date.sunset_zenith");
}
