/* runtime/lib/date/parsed.h: what a date string says, before it is applied to a moment. */
#pragma once

#include "runtime/lib/date/moment.h"
#include "value/array.h"

/* In a field that the text does not give. */
#define UNSET INT64_MIN
#define UNSET_FIELDS ((Fields){UNSET, UNSET, UNSET, UNSET, UNSET, UNSET, UNSET})

typedef struct Issues {
    uint32_t count;
    Array *messages; /* the last for each position, or NULL */
    const char *first_message;
    size_t first_position;
    char first_byte;
} Issues;

typedef struct Parsed {
    Fields fields;
    Zone zone;
    Shift shift;
    bool has_date, has_shift, has_zone; /* the zone may be an unknown one */
    uint8_t clock_count;
    uint32_t zone_count; /* of those that are phrases of their own */
    Issues warnings, errors;
} Parsed;

/* Both fill in `parsed`, which the caller releases. */
void parse_date(Vm *vm, Slice text, Parsed *parsed);
void parse_date_by_format(Vm *vm, const String *format, const String *text, Parsed *parsed);

void issues_add(Vm *vm, Issues *issues, size_t position, char byte, const char *message);
void parsed_release(Vm *vm, Parsed *parsed);

/* The counts and messages, as date_parse gives them. */
void parsed_list_issues(Vm *vm, const Parsed *parsed, Array *listing);

/* 1970 to 2069, for a year of two digits. */
static inline int64_t widen_year(int64_t year)
{
    return year >= 100 ? year : year + (year < 70 ? 2000 : 1900);
}

static inline int64_t hour_of_day(int64_t hour, bool is_afternoon)
{
    return hour + (is_afternoon ? 12 : 0) - (hour == 12 ? 12 : 0);
}

/* Reads any number of digits. False, with a result of zero, if they do not fit. */
bool read_checked_number(Cursor *in, int sign, int64_t *number);

/* Skips "st", "nd", "rd" or "th". */
void skip_ordinal_suffix(Cursor *in);

/* Reads the digits after a decimal point. */
int64_t read_microseconds(Cursor *in, int most);

/* Takes what the text does not give from `base`, but a date without a time means midnight unless `keeps_clock`. */
Moment parsed_resolve(const Parsed *parsed, const Moment *base, bool keeps_clock);

/* As DateTime::modify does. */
void parsed_modify(const Parsed *parsed, Moment *moment);
