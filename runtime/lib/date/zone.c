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

    int64_t seconds = cursor_digits(&digits, length == 3 ? 1 : 2) * SECONDS_PER_HOUR;
    cursor_accept(&digits, ':');
    seconds += cursor_digits(&digits, 2) * SECONDS_PER_MINUTE;
    cursor_accept(&digits, ':');
    *offset = (int32_t)(sign * (seconds + (length > 5 ? cursor_digits(&digits, 2) : 0)));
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
    const ZoneHistory *history; /* NULL until one is chosen */
} DefaultZone;

static const Module default_module = {.size = sizeof(DefaultZone)};

Zone default_zone(Vm *vm)
{
    return zone_of_place(((const DefaultZone *)vm_module(vm, &default_module))->history ?: &utc_history);
}

bool default_zone_choose(Vm *vm, Slice name)
{
    const ZoneHistory *history = tzdata_find(vm, name);

    if (history)
        ((DefaultZone *)vm_module(vm, &default_module))->history = history;
    return history;
}

NATIVE(date_default_timezone_set)
{
    if (default_zone_choose(vm, slice_of(args[0].string->data)))
        return VALUE_TRUE;
    return native_diagnose(vm, E_NOTICE, "Timezone ID '%s' is invalid", args[0].string->data);
}

NATIVE(date_default_timezone_get)
{
    return value_text(vm->cx, slice_of(default_zone(vm).history->name));
}
