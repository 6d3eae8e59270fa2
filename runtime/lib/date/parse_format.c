/* runtime/lib/date/parse_format.c: reading a date by a format, as DateTime::createFromFormat does.
 *
 * After an error it goes on with the next letter, and so may report several.
 */
#include "runtime/lib/date/parsed.h"
#include "runtime/lib/date/scanner.h"

typedef struct Reader {
    Vm *vm;
    Parsed *parsed;
    const char *text, *start; /* of all of it, and of the part for the current letter */
    Cursor in, format;
    bool allows_trailing;
} Reader;

static bool report(Reader *reader, Issues *issues, const char *message)
{
    issues_add(reader->vm, issues, (size_t)(reader->start - reader->text), *reader->start, message);
    return false;
}

static bool report_error(Reader *reader, const char *message)
{
    return report(reader, &reader->parsed->errors, message);
}

static void expect_one_of(Reader *reader, const char *bytes)
{
    if (!cursor_is_at(&reader->in, bytes))
        report_error(reader, "Unexpected data found.");
}

/* It skips to the digits, wherever they are. `*field` is UNSET where there are none. */
static bool read_number(Reader *reader, int64_t *field, int least, int most, const char *complaint)
{
    Cursor *in = &reader->in;

    expect_one_of(reader, "0123456789");
    in->at += strcspn(in->at, "0123456789");

    const char *first = in->at;
    int64_t number = cursor_digits(in, most);
    *field = in->at > first ? number : UNSET;
    return in->at - first >= least || report_error(reader, complaint);
}

static int64_t read_signed(Reader *reader)
{
    Cursor *in = &reader->in;
    int sign = 1;
    int64_t number = 0;

    expect_one_of(reader, "+-0123456789");
    for (in->at += strcspn(in->at, "+-0123456789"); cursor_is_at(in, "+-");)
        sign *= cursor_accept_sign(in);
    in->at += strcspn(in->at, "0123456789");
    if (in->at == in->end) {
        issues_add(reader->vm, &reader->parsed->errors, 0, '\0', "Found unexpected data");
        return 0;
    }
    if (!read_checked_number(in, sign, &number))
        issues_add(reader->vm, &reader->parsed->errors, 0, '\0', "Number out of range");
    return number;
}

/* Dates */

static void read_weekday(Reader *reader)
{
    Parsed *parsed = reader->parsed;
    size_t length = strcspn(reader->in.at, " ,\t;:/.-()");
    Word unit = scan_unit(reader->in.at);

    reader->in.at += length;
    if (!length || unit.length != length) {
        report_error(reader, "A textual day could not be found");
        return;
    }
    parsed->has_shift = parsed->shift.has_weekday = true;
    parsed->shift.weekday = unit.value;
    parsed->shift.search = SEARCH_FROM_TODAY;
}

static bool read_month_name(Reader *reader)
{
    Slice word = cursor_letters(&reader->in);
    char capitals[sizeof(month_names[0])] = "";

    for (size_t i = 0; i < word.length && i + 1 < sizeof(capitals); i++)
        capitals[i] = ascii_upper(word.data[i]);

    Word month = scan_month(capitals);
    if (!month.length || month.length != word.length)
        return report_error(reader, "A textual month could not be found");
    reader->parsed->fields.month = month.value;
    return true;
}

static void read_day_of_year(Reader *reader)
{
    Fields *fields = &reader->parsed->fields;
    int64_t day;

    if (fields->year == UNSET)
        report_error(reader, "A 'day of year' can only come after a year has been found");
    if (read_number(reader, &day, 1, 3, "A three digit day-of-year could not be found") && fields->year != UNSET)
        fields_set_days(fields, days_from_date(fields->year, 1, day + 1));
}

static bool read_date_letter(Reader *reader, char letter)
{
    Fields *fields = &reader->parsed->fields;

    switch (letter) {
    case 'D':
    case 'l': read_weekday(reader); break;
    case 'd':
    case 'j': read_number(reader, &fields->day, 1, 2, "A two digit day could not be found"); break;
    case 'S': skip_ordinal_suffix(&reader->in); break;
    case 'z': read_day_of_year(reader); break;
    case 'm':
    case 'n': read_number(reader, &fields->month, 1, 2, "A two digit month could not be found"); break;
    case 'M':
    case 'F': read_month_name(reader); break;
    case 'y':
        if (read_number(reader, &fields->year, 1, 2, "A two digit year could not be found"))
            fields->year = widen_year(fields->year);
        break;
    case 'Y': read_number(reader, &fields->year, 1, 4, "A four digit year could not be found"); break;
    case 'x':
    case 'X': fields->year = read_signed(reader); break;
    default: return false;
    }
    return true;
}

/* Times */

static void read_meridian(Reader *reader)
{
    Cursor *in = &reader->in;
    int64_t *hour = &reader->parsed->fields.hour;

    if (*hour == UNSET)
        report_error(reader, "Meridian can only come after an hour has been found");
    in->at += strcspn(in->at, "AaPp");

    bool is_afternoon = cursor_is_at(in, "Pp");
    in->at += in->at < in->end;

    bool is_dotted = cursor_accept(in, '.');
    if (!(cursor_accept(in, 'm') || cursor_accept(in, 'M')) || (is_dotted && !cursor_accept(in, '.')))
        report_error(reader, "A meridian could not be found");
    else if (*hour != UNSET)
        *hour = hour_of_day(*hour, is_afternoon);
}

static void read_fraction(Reader *reader, int most, const char *complaint)
{
    int64_t digits;

    if (!read_number(reader, &digits, 1, most, complaint))
        return;
    for (ptrdiff_t length = reader->in.at - reader->start; length != 6; length += length < 6 ? 1 : -1)
        digits = length < 6 ? digits * 10 : digits / 10;
    reader->parsed->fields.microsecond = digits;
}

static void read_timestamp(Reader *reader)
{
    Parsed *parsed = reader->parsed;
    int64_t microsecond = parsed->fields.microsecond;

    parsed->fields = fields_at(read_signed(reader), 0);
    parsed->fields.microsecond = microsecond;
    parsed->zone = (Zone){.kind = ZONE_OFFSET};
    parsed->has_zone = true;
}

static bool read_clock_letter(Reader *reader, char letter)
{
    Parsed *parsed = reader->parsed;
    Fields *fields = &parsed->fields;
    int64_t number;

    switch (letter) {
    case 'g':
    case 'h':
    case 'G':
    case 'H':
        if (read_number(reader, &fields->hour, 1, 2, "A two digit hour could not be found") && letter >= 'a' &&
            fields->hour > 12)
            report_error(reader, "Hour cannot be higher than 12");
        break;
    case 'a':
    case 'A': read_meridian(reader); break;
    case 'i':
        if (read_number(reader, &number, 2, 2, "A two digit minute could not be found"))
            fields->minute = number;
        break;
    case 's':
        if (read_number(reader, &number, 2, 2, "A two digit second could not be found"))
            fields->second = number;
        break;
    case 'u': read_fraction(reader, 6, "A six digit microsecond could not be found"); break;
    case 'v': read_fraction(reader, 3, "A three digit millisecond could not be found"); break;
    case 'U': read_timestamp(reader); break;
    case 'e':
    case 'T':
    case 'O':
    case 'P':
    case 'p':
        parsed->has_zone = true;
        if (!zone_read(reader->vm, &reader->in, &parsed->zone))
            report_error(reader, "The timezone could not be found in the database");
        break;
    default: return false;
    }
    return true;
}

/* The rest */

static void zero_unset_clock(Fields *fields)
{
    int64_t *parts[] = {&fields->hour, &fields->minute, &fields->second, &fields->microsecond};

    for (size_t i = 0; i < COUNT_OF(parts); i++)
        *parts[i] = *parts[i] == UNSET ? 0 : *parts[i];
}

static void reset_unset(Fields *fields)
{
    fields->year = fields->year == UNSET ? 1970 : fields->year;
    fields->month = fields->month == UNSET ? 1 : fields->month;
    fields->day = fields->day == UNSET ? 1 : fields->day;
    zero_unset_clock(fields);
}

/* Those that need no text. */
static bool obey_directive(Reader *reader, char letter)
{
    Parsed *parsed = reader->parsed;

    if (letter == '!') {
        parsed->fields = UNSET_FIELDS;
        if (parsed->zone.kind == ZONE_PLACE)
            parsed->zone = (Zone){0};
        reset_unset(&parsed->fields);
    } else if (letter == '|') {
        reset_unset(&parsed->fields);
    } else if (letter == '+') {
        reader->allows_trailing = true;
    }
    return letter == '!' || letter == '|' || letter == '+';
}

static void read_literal(Reader *reader, char letter)
{
    Cursor *in = &reader->in;

    if (letter == ' ') {
        while (scan_space(in->at))
            in->at += scan_space(in->at);
    } else if (letter == '#') {
        if (cursor_is_at(in, ";:/.,-()"))
            in->at++;
        else
            report_error(reader, "The separation symbol ([;:/.,-]) could not be found");
    } else if (strchr(";:/.,-()", letter)) {
        if (!cursor_accept(in, letter))
            report_error(reader, "The separation symbol could not be found");
    } else if (letter == '\\') {
        if (!cursor_peek(&reader->format))
            report_error(reader, "Escaped character expected");
        else if (!cursor_accept(in, *reader->format.at++))
            report_error(reader, "The escaped character could not be found");
    } else if (letter == '*') {
        in->at += 1 + strcspn(in->at + 1, " \t.,:;/-0123456789");
    } else if (*in->at++ != letter && letter != '?') {
        report_error(reader, "The format separator does not match");
    }
}

static void finish(Reader *reader)
{
    Parsed *parsed = reader->parsed;
    Fields *fields = &parsed->fields;

    reader->start = reader->in.at;
    if (reader->in.at < reader->in.end)
        report(reader, reader->allows_trailing ? &parsed->warnings : &parsed->errors, "Trailing data");
    for (Cursor *format = &reader->format; format->at < format->end; format->at++) {
        if (*format->at != '*' && !obey_directive(reader, *format->at)) {
            report_error(reader, "Not enough data available to satisfy format");
            break;
        }
    }
    if (fields->hour != UNSET || fields->minute != UNSET || fields->second != UNSET || fields->microsecond != UNSET)
        zero_unset_clock(fields);
    if (fields->hour > 23 || fields->minute > 59 || fields->second > 59)
        report(reader, &parsed->warnings, "The parsed time was invalid");
    if (fields->year != UNSET && fields->month != UNSET && fields->day != UNSET &&
        !date_is_valid(fields->year, fields->month, fields->day))
        report(reader, &parsed->warnings, "The parsed date was invalid");
}

void parse_date_by_format(Vm *vm, const String *format, const String *text, Parsed *parsed)
{
    Reader reader = {vm, parsed, text->data, .in = cursor_over(slice_of(text->data)),
                     .format = cursor_over(slice_of(format->data))};

    *parsed = (Parsed){.fields = UNSET_FIELDS};
    while (reader.format.at < reader.format.end && reader.in.at < reader.in.end) {
        char letter = *reader.format.at++;
        reader.start = reader.in.at;
        if (!read_date_letter(&reader, letter) && !read_clock_letter(&reader, letter) &&
            !obey_directive(&reader, letter))
            read_literal(&reader, letter);
    }
    finish(&reader);
}
