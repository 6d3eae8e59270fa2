/* runtime/lib/date/zone.h: PHP's three kinds of time zone. */
#pragma once

#include "runtime/lib/date/cursor.h"
#include "runtime/lib/date/tzdata.h"
#include "value/string_builder.h"

/* The numbers are PHP's `timezone_type`. */
typedef enum ZoneKind {
    ZONE_NONE,
    ZONE_OFFSET,       /* +02:00 */
    ZONE_ABBREVIATION, /* CEST */
    ZONE_PLACE         /* Europe/Oslo */
} ZoneKind;

typedef struct Zone {
    ZoneKind kind;
    LocalTime fixed;            /* for the first two kinds */
    const ZoneHistory *history; /* for a place */
} Zone;

typedef struct Abbreviation {
    char name[6];
    bool is_dst;
    int32_t offset;
    char place[32];
} Abbreviation;

extern const Abbreviation abbreviations[];
extern const size_t abbreviation_count;

/* In any letter case. NULL for an unknown one. */
const Abbreviation *abbreviation_find(Slice name);

static inline Zone zone_of_place(const ZoneHistory *history)
{
    return (Zone){.kind = ZONE_PLACE, .history = history};
}

static inline const LocalTime *zone_time_at(const Zone *zone, int64_t timestamp)
{
    return zone->kind == ZONE_PLACE ? history_period_at(zone->history, timestamp).time : &zone->fixed;
}

/* Reads a zone of any kind, perhaps in parentheses. False for an unknown one, which is skipped all the same. */
bool zone_read(Vm *vm, Cursor *in, Zone *zone);

/* "+02:00" or "+0200", without any seconds. */
void append_offset(StringBuilder *out, int32_t offset, bool with_colon);
void append_zone_name(StringBuilder *out, const Zone *zone);
String *zone_name(Vm *vm, const Zone *zone);

/* That of date_default_timezone_set, or else of the date.timezone setting. */
Zone default_zone(Vm *vm);

/* Applies the setting. False for a name that is not that of a place. */
bool default_zone_configure(Vm *vm, Slice name);
