/* runtime/lib/date/tzdata.c: finding zones, their names and their places under $TZDIR or /usr/share/zoneinfo. */
#include "runtime/lib/date/tzdata.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "base/file.h"
#include "runtime/lib/date/cursor.h"

typedef struct Database {
    NameMap histories, locations;
    ZoneNames names;
    NameMap spellings; /* each name, under itself in any case */
    const char *version;
} Database;

const ZoneHistory utc_history = {.name = "UTC", .time_count = 1, .times = &(const LocalTime){.abbreviation = "UTC"}};

static void start_database(UNUSED Vm *vm, void *state)
{
    Database *database = state;
    database->locations.folds_case = database->spellings.folds_case = true;
}

static const Module database_module = {.size = sizeof(Database), .start = start_database};

static bool read_database_file(Slice name, Buffer *contents)
{
    const char *directory = getenv("TZDIR");
    Buffer path = {0};

    buffer_format(&path, "%s/%.*s", directory && *directory ? directory : "/usr/share/zoneinfo", SLICE_ARGS(name));
    bool is_read = file_read(buffer_text(&path), contents);
    buffer_free(&path);
    return is_read;
}

/* The text up to the separator, which is skipped. */
static Slice next_part(Cursor *in, char separator)
{
    const char *start = in->at, *end = memchr(start, separator, cursor_rest(in).length);

    in->at = end ? end + 1 : in->end;
    return (Slice){start, (size_t)((end ? end : in->end) - start)};
}

/* Names */

static void add_name(Vm *vm, Database *database, Slice name)
{
    if (!name.length || name_map_find(&database->spellings, name))
        return;

    char *copy = arena_text(&vm->arena, name);
    *name_map_place(&vm->arena, &database->spellings, slice_of(copy)) = copy;
    VEC_PUSH(&vm->arena, database->names, slice_of(copy));
}

/* "Z NAME ..." starts a zone, and "L TARGET NAME" is a link. */
static void read_source_line(Vm *vm, Database *database, Cursor line)
{
    Slice kind = next_part(&line, ' '), first = next_part(&line, ' ');

    if (slice_equal(kind, SLICE("Z"))) {
        add_name(vm, database, first);
    } else if (slice_equal(kind, SLICE("L"))) {
        add_name(vm, database, next_part(&line, ' '));
    } else if (slice_equal(kind, SLICE("#")) && slice_equal(first, SLICE("version"))) {
        int year = (int)cursor_digits(&line, 4);
        database->version = arena_format(&vm->arena, "%d.%d", year, MAX(cursor_peek(&line) - 'a' + 1, 0));
    }
}

static int compare_names(const void *a, const void *b)
{
    return strcasecmp(((const Slice *)a)->data, ((const Slice *)b)->data);
}

static Database *database_with_names(Vm *vm)
{
    Database *database = vm_module(vm, &database_module);
    Buffer source = {0};

    if (database->names.count)
        return database;
    database->version = "0.system";
    add_name(vm, database, SLICE("UTC"));
    read_database_file(SLICE("tzdata.zi"), &source);
    for (Cursor in = cursor_over(buffer_slice(&source)); in.at < in.end;)
        read_source_line(vm, database, cursor_over(next_part(&in, '\n')));
    buffer_free(&source);
    qsort(database->names.items, database->names.count, sizeof(Slice), compare_names);
    return database;
}

const ZoneNames *tzdata_names(Vm *vm)
{
    return &database_with_names(vm)->names;
}

const char *tzdata_version(Vm *vm)
{
    return database_with_names(vm)->version;
}

/* Histories */

/* Each part starts with a capital, which keeps out "..", "posix/" and the files that are not zones. */
static bool may_name_zone(Slice name)
{
    for (size_t i = 0; i < name.length; i++) {
        char byte = name.data[i];
        if (i == 0 || name.data[i - 1] == '/' ? byte < 'A' || byte > 'Z' : !is_zone_name_byte(byte))
            return false;
    }
    return name.length > 0;
}

static const ZoneHistory *remember(Vm *vm, Database *database, Slice name, const ZoneHistory *history)
{
    ZoneHistory *copy = arena_copy(&vm->arena, history, sizeof(*history));

    copy->name = arena_text(&vm->arena, name);
    *name_map_place(&vm->arena, &database->histories, slice_of(copy->name)) = copy;
    return copy;
}

static const ZoneHistory *find_as_spelled(Vm *vm, Database *database, Slice name)
{
    const ZoneHistory *known =
        slice_equal(name, SLICE("UTC")) ? &utc_history : name_map_find(&database->histories, name);

    if (known || !may_name_zone(name))
        return known;

    Buffer file = {0};
    ZoneHistory history = {0};
    bool is_read = read_database_file(name, &file) && tzif_read(&vm->arena, buffer_slice(&file), &history);
    buffer_free(&file);
    return is_read ? remember(vm, database, name, &history) : NULL;
}

/* The list of names is read only for a name that is not spelled as its file is. */
const ZoneHistory *tzdata_find(Vm *vm, Slice name)
{
    Database *database = vm_module(vm, &database_module);
    const ZoneHistory *history = find_as_spelled(vm, database, name);

    if (history)
        return history;

    const char *spelling = name_map_find(&database_with_names(vm)->spellings, name);
    history = spelling ? find_as_spelled(vm, database, slice_of(spelling)) : NULL;
    return history ? remember(vm, database, name, history) : NULL;
}

/* Locations */

/* ISO 6709: a sign, degrees, minutes and perhaps seconds. PHP keeps five decimals, counted from `-origin`. */
static double read_angle(Cursor *in, int degree_digits, double origin)
{
    int sign = cursor_accept_sign(in);
    double angle = (double)cursor_digits(in, degree_digits);

    angle += (double)cursor_digits(in, 2) / 60;
    angle += (double)cursor_digits(in, 2) / 3600;
    return floor((sign * angle + origin) * 100000) / 100000 - origin;
}

static void read_location(Vm *vm, Database *database, Cursor line)
{
    Slice country = next_part(&line, '\t');
    Cursor angles = cursor_over(next_part(&line, '\t'));

    if (country.length != 2 || country.data[0] == '#')
        return;

    ZoneLocation *location = ARENA_NEW(&vm->arena, ZoneLocation);
    memcpy(location->country, country.data, 2);
    location->latitude = read_angle(&angles, 2, 90);
    location->longitude = read_angle(&angles, 3, 180);
    *name_map_place(&vm->arena, &database->locations, slice_of(arena_text(&vm->arena, next_part(&line, '\t')))) =
        location;
    location->comment = slice_of(arena_text(&vm->arena, cursor_rest(&line)));
}

const ZoneLocation *tzdata_location(Vm *vm, Slice name)
{
    Database *database = vm_module(vm, &database_module);

    if (!database->locations.entries.count) {
        Buffer table = {0};
        read_database_file(SLICE("zone.tab"), &table);
        for (Cursor in = cursor_over(buffer_slice(&table)); in.at < in.end;)
            read_location(vm, database, cursor_over(next_part(&in, '\n')));
        buffer_free(&table);
    }
    return name_map_find(&database->locations, name);
}
