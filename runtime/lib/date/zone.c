/* runtime/lib/date/zone.c: reading and naming time zones, and the default one. */
#include "runtime/lib/date/zone.h"

#include <stdlib.h>

#include "runtime/vm/native.h"

const Abbreviation abbreviations[] = {
#define ABBREVIATION(name, is_dst, offset, place) {name, is_dst, offset, place},
#include "runtime/lib/date/abbreviations.def"
#undef ABBREVIATION
};
const size_t abbreviation_count = COUNT_OF(abbreviations);

static int compare_abbreviation(const void *name, const void *entry)
{
    return strcmp(name, ((const Abbreviation *)entry)->name);
}

const Abbreviation *abbreviation_find(Slice name)
{
    char capitals[sizeof(abbreviations[0].name)] = "";

    if (name.length >= sizeof(capitals))
        return NULL;
    for (size_t i = 0; i < name.length; i++)
        capitals[i] = ascii_upper(name.data[i]);
    return bsearch(capitals, abbreviations, abbreviation_count, sizeof(Abbreviation), compare_abbreviation);
}

/* The length of the run of digits and colons tells the forms apart: H, HH, HMM, H:M, HHMM, HH:MM, HHMMSS and so on. */
static bool read_offset(Cursor *in, int32_t *offset)
{
    int sign = cursor_accept_sign(in);
    Cursor digits = *in;

    cursor_skip(in, "0123456789:");
    digits.end = in->at;

    Slice text = cursor_rest(&digits);
    size_t length = text.length;
    if (length == 0 || length == 7 || length > 8 || ((length == 5 || length == 8) && text.data[2] != ':') ||
        (length == 8 && text.data[5] != ':'))
        return false;

    bool has_colon = length > 1 && (text.data[1] == ':' || (length > 2 && text.data[2] == ':'));
    int64_t seconds, number = cursor_digits(&digits, (int)length);
    if (length <= 2) {
        seconds = number * SECONDS_PER_HOUR;
    } else if (has_colon) {
        seconds = number * SECONDS_PER_HOUR;
        for (int64_t unit = SECONDS_PER_MINUTE; cursor_accept(&digits, ':'); unit /= 60)
            seconds += cursor_digits(&digits, 2) * unit;
    } else {
        number *= length == 6 ? 1 : 100;
        seconds = number / 10000 * SECONDS_PER_HOUR + number / 100 % 100 * SECONDS_PER_MINUTE + number % 100;
    }
    *offset = (int32_t)(sign * seconds);
    return true;
}

/* An abbreviation wins over a place of the same name, except for "UTC" in capitals. */
static bool read_name(Vm *vm, Cursor *in, Zone *zone)
{
    const char *start = in->at;

    while (is_zone_name_byte(cursor_peek(in)))
        in->at++;

    Slice name = cursor_since(in, start);
    const Abbreviation *known = slice_equal(name, SLICE("UTC")) ? NULL : abbreviation_find(name);
    if (known) {
        *zone = (Zone){.kind = ZONE_ABBREVIATION, .fixed = {known->offset, known->is_dst, ""}};
        memcpy(zone->fixed.abbreviation, known->name, sizeof(known->name));
        return true;
    }

    const ZoneHistory *history = tzdata_find(vm, name);
    if (history)
        *zone = zone_of_place(history);
    return history;
}

bool zone_read(Vm *vm, Cursor *in, Zone *zone)
{
    bool is_known;

    cursor_skip(in, " \t(");
    if (slice_starts_with(cursor_rest(in), SLICE("GMT+")) || slice_starts_with(cursor_rest(in), SLICE("GMT-")))
        in->at += strlen("GMT");
    if (cursor_peek(in) == '+' || cursor_peek(in) == '-') {
        *zone = (Zone){.kind = ZONE_OFFSET};
        is_known = read_offset(in, &zone->fixed.offset);
    } else {
        is_known = read_name(vm, in, zone);
    }
    cursor_skip(in, ")");
    return is_known;
}

static void append_pair(StringBuilder *out, int64_t number)
{
    if (number < 10)
        builder_append_byte(out, '0');
    builder_append_int(out, number);
}

void append_offset(StringBuilder *out, int32_t offset, bool with_colon)
{
    builder_append_byte(out, offset < 0 ? '-' : '+');
    append_pair(out, llabs(offset) / SECONDS_PER_HOUR);
    if (with_colon)
        builder_append_byte(out, ':');
    append_pair(out, llabs(offset) / SECONDS_PER_MINUTE % 60);
}

void append_zone_name(StringBuilder *out, const Zone *zone)
{
    if (zone->kind != ZONE_OFFSET) {
        builder_append(out, slice_of(zone->kind == ZONE_PLACE ? zone->history->name : zone->fixed.abbreviation));
        return;
    }
    append_offset(out, zone->fixed.offset, true);
    if (zone->fixed.offset % SECONDS_PER_MINUTE) {
        builder_append_byte(out, ':');
        append_pair(out, llabs(zone->fixed.offset) % SECONDS_PER_MINUTE);
    }
}

String *zone_name(Vm *vm, const Zone *zone)
{
    StringBuilder out = {.cx = vm->cx};

    append_zone_name(&out, zone);
    return builder_finish(&out);
}

/* The default zone */

typedef struct DefaultZone {
    const ZoneHistory *chosen, *configured; /* or NULL */
} DefaultZone;

static const Module default_module = {.size = sizeof(DefaultZone)};

Zone default_zone(Vm *vm)
{
    const DefaultZone *state = vm_module(vm, &default_module);
    return zone_of_place(state->chosen ?: state->configured ?: &utc_history);
}

bool default_zone_configure(Vm *vm, Slice name)
{
    const ZoneHistory *history = tzdata_find(vm, name);

    if (history)
        ((DefaultZone *)vm_module(vm, &default_module))->configured = history;
    return history;
}

NATIVE(date_default_timezone_set)
{
    const ZoneHistory *history = tzdata_find(vm, slice_of(args[0].string->data));

    if (!history)
        return native_diagnose(vm, E_NOTICE, "Timezone ID '%s' is invalid", args[0].string->data);
    ((DefaultZone *)vm_module(vm, &default_module))->chosen = history;
    return VALUE_TRUE;
}

NATIVE(date_default_timezone_get)
{
    return value_text(vm->cx, slice_of(default_zone(vm).history->name));
}
