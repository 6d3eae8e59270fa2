/* runtime/lib/date/zone_lists.c: the lists of time zones and of their abbreviations. */
#include "runtime/lib/date/scanner.h"
#include "runtime/lib/date/zone.h"
#include "runtime/vm/native.h"

enum {
    GROUP_ALL_WITH_OBSOLETE = 4095,
    GROUP_PER_COUNTRY = 4096
};

/* In the order of the bits of DateTimeZone's constants. */
static const char group_prefixes[][12] = {"Africa/",    "America/", "Antarctica/", "Arctic/",  "Asia/", "Atlantic/",
                                          "Australia/", "Europe/",  "Indian/",     "Pacific/", "UTC"};

/* What PHP answers for an offset, in minutes, that comes with no known abbreviation. */
static const struct {
    int16_t minutes;
    bool is_dst;
    char place[21];
} typical_places[] = {
    {-660, false, "Pacific/Apia"},        {-600, false, "Pacific/Honolulu"},   {-540, false, "America/Anchorage"},
    {-480, false, "America/Los_Angeles"}, {-480, true, "America/Anchorage"},   {-420, false, "America/Denver"},
    {-420, true, "America/Los_Angeles"},  {-360, false, "America/Chicago"},    {-360, true, "America/Denver"},
    {-300, false, "America/New_York"},    {-300, true, "America/Chicago"},     {-270, false, "America/Caracas"},
    {-240, false, "America/Halifax"},     {-240, true, "America/New_York"},    {-180, false, "America/Sao_Paulo"},
    {-180, true, "America/Halifax"},      {-120, true, "America/Sao_Paulo"},   {-60, false, "Atlantic/Azores"},
    {0, false, "Europe/London"},          {0, true, "Atlantic/Azores"},        {60, false, "Europe/Paris"},
    {60, true, "Europe/London"},          {120, false, "Europe/Helsinki"},     {120, true, "Europe/Paris"},
    {180, false, "Europe/Moscow"},        {180, true, "Europe/Helsinki"},      {240, false, "Asia/Dubai"},
    {240, true, "Europe/Moscow"},         {300, false, "Asia/Karachi"},        {330, false, "Asia/Kolkata"},
    {345, false, "Asia/Katmandu"},        {360, true, "Asia/Yekaterinburg"},   {420, false, "Asia/Krasnoyarsk"},
    {420, true, "Asia/Novosibirsk"},      {480, false, "Asia/Shanghai"},       {480, true, "Asia/Krasnoyarsk"},
    {540, false, "Asia/Tokyo"},           {600, false, "Australia/Melbourne"}, {630, true, "Australia/Adelaide"},
    {660, true, "Australia/Melbourne"},   {720, false, "Pacific/Auckland"},    {780, true, "Pacific/Auckland"},
};

static bool is_in_group(Vm *vm, Slice name, int64_t group, Value country)
{
    if (group == GROUP_ALL_WITH_OBSOLETE)
        return true;

    const ZoneLocation *location = tzdata_location(vm, name);
    if (group == GROUP_PER_COUNTRY)
        return slice_equal(slice_of(location ? location->country : "??"), string_slice(country.string));
    for (size_t i = 0; i < COUNT_OF(group_prefixes); i++) {
        if ((group >> i & 1) && slice_starts_with(name, slice_of(group_prefixes[i])))
            return location || slice_equal(name, SLICE("UTC"));
    }
    return false;
}

NATIVE(timezone_identifiers_list)
{
    if (args[0].integer == GROUP_PER_COUNTRY && (args[1].tag == KIND_NULL || args[1].string->length != 2)) {
        return throw_argument_error(vm, "ValueError", 1,
                                    "must be a two-letter ISO 3166-1 compatible country code when argument #1 "
                                    "($timezoneGroup) is DateTimeZone::PER_COUNTRY");
    }

    const ZoneNames *known = tzdata_names(vm);
    Array *names = array_new(vm->cx, 0);
    VEC_EACH (name, *known) {
        if (is_in_group(vm, *name, args[0].integer, args[1]))
            array_append_take(vm->cx, names, value_text(vm->cx, *name));
    }
    return value_array(names);
}

NATIVE(timezone_version_get)
{
    return value_text(vm->cx, slice_of(tzdata_version(vm)));
}

/* Abbreviations */

typedef void UseVisitor(Vm *vm, void *context, const Abbreviation *abbreviation, const LocalTime *time,
                        const char *place);

static bool repeats_earlier_time(const ZoneHistory *history, const LocalTime *time)
{
    const LocalTime *first = history->times;

    while (memcmp(first, time, sizeof(*time)) != 0)
        first++;
    return first < time;
}

/* Only names that a date string can spell, and that it does not take for abbreviations. */
static bool is_listed_with_abbreviations(Slice name)
{
    return slice_equal(name, SLICE("UTC")) || (strchr(name.data, '/') && scan_phrase(name.data).length == name.length);
}

/* Shows each use of a known abbreviation in the database, but for the one that it usually stands for. */
static void each_other_use(Vm *vm, UseVisitor *visit, void *context)
{
    const ZoneNames *known = tzdata_names(vm);

    VEC_EACH (name, *known) {
        const ZoneHistory *history = is_listed_with_abbreviations(*name) ? tzdata_find(vm, *name) : NULL;
        for (uint32_t i = 0; history && i < history->time_count; i++) {
            const LocalTime *time = &history->times[i];
            const Abbreviation *usual = abbreviation_find(slice_of(time->abbreviation));
            if (usual && !repeats_earlier_time(history, time) &&
                (usual->offset != time->offset || strcmp(usual->place, name->data) != 0))
                visit(vm, context, usual, time, name->data);
        }
    }
}

static void list_use(Vm *vm, void *context, const Abbreviation *abbreviation, const LocalTime *time, const char *place)
{
    Array **lists = context, *entry = array_new_map(vm->cx, 3);

    array_set_field_take(vm->cx, entry, "dst", value_bool(time->is_dst));
    array_set_field_take(vm->cx, entry, "offset", value_int(time->offset));
    array_set_field_take(vm->cx, entry, "timezone_id", *place ? value_text(vm->cx, slice_of(place)) : VALUE_NULL);
    array_append_take(vm->cx, lists[abbreviation - abbreviations], value_array(entry));
}

static void start_list(Vm *vm, Array *listing, Array **lists, const Abbreviation *usual)
{
    char name[sizeof(usual->name)];

    for (size_t i = 0; i < sizeof(name); i++)
        name[i] = ascii_lower(usual->name[i]);
    lists[usual - abbreviations] = array_new(vm->cx, 1);
    array_set_field_take(vm->cx, listing, name, value_array(lists[usual - abbreviations]));
    list_use(vm, lists, usual, &(LocalTime){usual->offset, usual->is_dst, ""}, usual->place);
}

/* The military letters come last. */
NATIVE(timezone_abbreviations_list)
{
    Array *listing = array_new_map(vm->cx, abbreviation_count);
    Array **lists = heap_alloc(&vm->cx->heap, abbreviation_count * sizeof(Array *));

    for (int wants_letters = 0; wants_letters <= 1; wants_letters++) {
        for (size_t i = 0; i < abbreviation_count; i++) {
            if ((abbreviations[i].name[1] == '\0') == wants_letters)
                start_list(vm, listing, lists, &abbreviations[i]);
        }
    }
    each_other_use(vm, list_use, lists);
    heap_free(&vm->cx->heap, lists, abbreviation_count * sizeof(Array *));
    return value_array(listing);
}

typedef struct Search {
    const Abbreviation *abbreviation;
    int64_t offset;
    const char *place;
} Search;

static void match_use(UNUSED Vm *vm, void *context, const Abbreviation *abbreviation, const LocalTime *time,
                      const char *place)
{
    Search *search = context;

    if (!search->place && abbreviation == search->abbreviation && time->offset == search->offset)
        search->place = place;
}

NATIVE(timezone_name_from_abbr)
{
    Slice name = slice_of(args[0].string->data);
    Search search = {abbreviation_find(name), args[1].integer, NULL};

    if (slice_equal_folded(name, SLICE("UTC")) || slice_equal_folded(name, SLICE("GMT")))
        return value_text(vm->cx, SLICE("UTC"));
    if (search.abbreviation) {
        if (search.offset != -1 && search.offset != search.abbreviation->offset)
            each_other_use(vm, match_use, &search);
        search.place = search.place ?: search.abbreviation->place;
        return *search.place ? value_text(vm->cx, slice_of(search.place)) : VALUE_FALSE;
    }
    for (size_t i = 0; i < COUNT_OF(typical_places); i++) {
        if (search.offset == (int64_t)typical_places[i].minutes * SECONDS_PER_MINUTE &&
            args[2].integer == typical_places[i].is_dst)
            return value_text(vm->cx, slice_of(typical_places[i].place));
    }
    return VALUE_FALSE;
}
