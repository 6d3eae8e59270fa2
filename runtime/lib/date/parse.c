/* runtime/lib/date/parse.c: what each phrase of a date string means. The scanner has checked its form. */
#include <limits.h>

#include "runtime/lib/date/parsed.h"
#include "runtime/lib/date/scanner.h"

typedef struct Parser {
    Vm *vm;
    Parsed *parsed;
    const char *text, *phrase;
    Cursor in; /* over the phrase */
} Parser;

static bool report(Parser *parser, Issues *issues, const char *message)
{
    issues_add(parser->vm, issues, (size_t)(parser->phrase - parser->text), *parser->phrase, message);
    return false;
}

static bool report_error(Parser *parser, const char *message)
{
    return report(parser, &parser->parsed->errors, message);
}

/* A date, a time and a zone may each be given once. */

static void forget_clock(Parsed *parsed)
{
    parsed->fields.hour = parsed->fields.minute = parsed->fields.second = parsed->fields.microsecond = 0;
    parsed->clock_count = 0;
}

static bool claim_clock(Parser *parser)
{
    if (parser->parsed->clock_count)
        return report_error(parser, "Double time specification");
    forget_clock(parser->parsed);
    parser->parsed->clock_count = 1;
    return true;
}

static bool claim_date(Parser *parser)
{
    if (parser->parsed->has_date)
        return report_error(parser, "Double date specification");
    parser->parsed->has_date = true;
    return true;
}

static bool claim_zone(Parser *parser)
{
    Parsed *parsed = parser->parsed;
    uint32_t earlier = parsed->zone_count++;

    return !earlier ||
           report(parser, earlier > 1 ? &parsed->errors : &parsed->warnings, "Double timezone specification");
}

/* Pieces */

static bool skip_to_digit(Cursor *in)
{
    while (in->at < in->end && !byte_is_digit(*in->at))
        in->at++;
    return in->at < in->end;
}

static int64_t next_number(Cursor *in, int most)
{
    return skip_to_digit(in) ? cursor_digits(in, most) : UNSET;
}

static int64_t read_signed(Parser *parser)
{
    Cursor *in = &parser->in;
    int sign = 1;
    int64_t number = 0;

    for (; in->at < in->end && !byte_is_digit(*in->at); in->at++)
        sign = *in->at == '-' ? -sign : sign;
    if (!read_checked_number(in, sign, &number))
        report_error(parser, "Number out of range");
    return number;
}

static int64_t read_year(Cursor *in)
{
    if (!skip_to_digit(in))
        return UNSET;

    const char *start = in->at;
    int64_t year = cursor_digits(in, 4);
    return in->at - start < 4 ? widen_year(year) : year;
}

static Word read_word(Cursor *in, Word (*scan)(const char *text))
{
    in->at += scan_space(in->at);

    Word word = scan(in->at);
    in->at += word.length;
    return word;
}

static void read_zone(Parser *parser)
{
    parser->parsed->has_zone = true;
    if (!zone_read(parser->vm, &parser->in, &parser->parsed->zone))
        report_error(parser, "The timezone could not be found in the database");
}

/* The hour, and whatever follows it. */
static void read_clock(Parser *parser)
{
    Cursor *in = &parser->in;
    Fields *fields = &parser->parsed->fields;

    fields->hour = next_number(in, 2);
    if (cursor_is_at(in, ":.0123456789"))
        fields->minute = next_number(in, 2);
    if (cursor_is_at(in, ":.0123456789"))
        fields->second = next_number(in, 2);
    if (cursor_accept(in, '.') || cursor_accept(in, ':'))
        fields->microsecond = read_microseconds(in, INT_MAX);
    if (in->at < in->end)
        in->at += scan_space(in->at);
    if (in->at < in->end && scan_meridian(in->at))
        fields->hour = hour_of_day(fields->hour, ascii_lower(*in->at) == 'p');
    else if (in->at < in->end)
        read_zone(parser);
}

/* Dates */

/* The order of the parts of each phrase that is a date. Y is a year as it is written, and y one that may be short.
 * M is the name of a month, 1 stands for its first day, and c for a time of day. */
static const char layouts[PHRASE_UNEXPECTED][5] = {
    [PHRASE_AMERICAN] = "md?",   [PHRASE_SIGNED_YMD] = "+md",    [PHRASE_YEAR_MONTH] = "ym1",
    [PHRASE_YMD] = "ymd",        [PHRASE_DAY_NAME_YEAR] = "dMy", [PHRASE_DMY] = "dmy",
    [PHRASE_NAME_YEAR] = "My1",  [PHRASE_YEAR_NAME] = "yM1",     [PHRASE_NAME_DAY_YEAR] = "Mdy",
    [PHRASE_DAY_NAME] = "dM",    [PHRASE_YYYYMMDD] = "Ymd",      [PHRASE_DATE_AND_CLOCK] = "Ymdc",
    [PHRASE_DAY_OF_YEAR] = "Yz", [PHRASE_ISO_WEEK] = "YW",       [PHRASE_YEAR_NAME_DAY] = "yMd",
    [PHRASE_LOG] = "dMYc",       [PHRASE_MONTH] = "M",           [PHRASE_NAME_DAY_CLOCK] = "MdC"};

static void read_iso_week(Parser *parser)
{
    Parsed *parsed = parser->parsed;
    int64_t week = next_number(&parser->in, 2), weekday = next_number(&parser->in, 1);

    parsed->fields.month = parsed->fields.day = 1;
    parsed->has_shift = true;
    parsed->shift.amounts.day = iso_day_offset(parsed->fields.year, week, weekday == UNSET ? 1 : weekday);
}

static void read_date_part(Parser *parser, char part)
{
    Cursor *in = &parser->in;
    Fields *fields = &parser->parsed->fields;

    switch (part) {
    case 'Y': fields->year = next_number(in, 4); break;
    case 'y': fields->year = read_year(in); break;
    case '+': fields->year = read_signed(parser); break;
    case '?': fields->year = cursor_peek(in) == '/' ? read_year(in) : fields->year; break;
    case 'm': fields->month = next_number(in, 2); break;
    case 'M':
        cursor_skip(in, " \t-./");
        fields->month = read_word(in, scan_month).value;
        break;
    case 'd':
        fields->day = next_number(in, 2);
        skip_ordinal_suffix(in);
        break;
    case '1': fields->day = 1; break;
    case 'z':
        fields->month = 1;
        fields->day = next_number(in, 3);
        break;
    case 'W': read_iso_week(parser); break;
    default:
        if (part == 'c' || claim_clock(parser))
            read_clock(parser);
        break;
    }
}

static void read_date(Parser *parser, const char *layout)
{
    if ((layout[3] == 'c' && !claim_clock(parser)) || !claim_date(parser))
        return;
    for (; *layout; layout++)
        read_date_part(parser, *layout);
}

static void read_timestamp(Parser *parser)
{
    Parsed *parsed = parser->parsed;
    Fields *amounts = &parsed->shift.amounts;

    parsed->has_shift = true;
    parsed->has_date = false;
    parsed->fields = (Fields){0};
    forget_clock(parsed);
    if (!claim_zone(parser))
        return;
    parsed->fields = (Fields){.year = 1970, .month = 1, .day = 1};
    parsed->zone = (Zone){.kind = ZONE_OFFSET};
    parsed->has_zone = true;
    amounts->second = wrapping_add(amounts->second, read_signed(parser));
    if (!cursor_accept(&parser->in, '.'))
        return;
    if (parser->in.at == parser->in.end)
        report_error(parser, "Found unexpected data");
    amounts->microsecond = read_microseconds(&parser->in, 6) * (parser->phrase[1] == '-' ? -1 : 1);
}

/* Times */

/* After a time, four digits are a year. */
static void read_four_digits(Parser *parser)
{
    Parsed *parsed = parser->parsed;
    int64_t microsecond = parsed->fields.microsecond;

    if (parsed->clock_count == 1) {
        parsed->fields.year = next_number(&parser->in, 4);
        parsed->clock_count++;
    } else if (claim_clock(parser)) {
        read_clock(parser);
        parsed->fields.microsecond = microsecond;
    }
}

static void read_quarter_hour(Parser *parser)
{
    Fields *fields = &parser->parsed->fields;
    bool is_past = *parser->phrase == 'b';

    forget_clock(parser->parsed);
    claim_clock(parser);
    fields->hour = next_number(&parser->in, 2) - !is_past;
    fields->minute = is_past ? 15 : 45;
    if (parser->in.at < parser->in.end)
        fields->hour = hour_of_day(fields->hour, ascii_lower(parser->in.at[scan_space(parser->in.at)]) == 'p');
}

/* Shifts */

static void add_amount(Parser *parser, int64_t *total, int64_t amount)
{
    if (__builtin_add_overflow(*total, amount, total))
        report_error(parser, "Number out of range");
}

static void add_units(Parser *parser, int64_t count, Word unit, WeekdaySearch search)
{
    Shift *shift = &parser->parsed->shift;
    Fields *amounts = &shift->amounts;

    parser->parsed->has_shift = true;
    switch ((UnitKind)unit.kind) {
    case UNIT_MICROSECOND: add_amount(parser, &amounts->microsecond, count * unit.value); break;
    case UNIT_SECOND: add_amount(parser, &amounts->second, count); break;
    case UNIT_MINUTE: add_amount(parser, &amounts->minute, count); break;
    case UNIT_HOUR: add_amount(parser, &amounts->hour, count); break;
    case UNIT_DAY:
    case UNIT_WEEK: add_amount(parser, &amounts->day, count * unit.value); break;
    case UNIT_MONTH: add_amount(parser, &amounts->month, count); break;
    case UNIT_YEAR: add_amount(parser, &amounts->year, count); break;
    case UNIT_WEEKDAY:
        add_amount(parser, &amounts->day, (count > 0 ? count - 1 : count) * 7);
        shift->has_weekday = true;
        shift->weekday = unit.value;
        shift->search = search;
        break;
    case UNIT_WORKDAY:
        shift->special = SPECIAL_WORKDAYS;
        shift->workdays = count;
        break;
    }
}

static void read_worded_unit(Parser *parser, PhraseKind kind)
{
    Shift *shift = &parser->parsed->shift;
    int count = read_word(&parser->in, scan_ordinal).value;
    Word unit = read_word(&parser->in, scan_unit);
    bool includes_today = count == 0 || (count > 0 && kind == PHRASE_WEEKDAY_OF);

    if (unit.kind >= UNIT_WEEKDAY)
        forget_clock(parser->parsed);
    add_units(parser, count, unit, includes_today ? SEARCH_FROM_TODAY : SEARCH_AFTER_TODAY);
    if (kind == PHRASE_WEEKDAY_OF) {
        shift->special = count > 0 ? SPECIAL_NTH_WEEKDAY : SPECIAL_LAST_WEEKDAY;
    } else if (kind == PHRASE_WEEK) {
        shift->search = SEARCH_IN_WEEK;
        shift->weekday = shift->has_weekday ? shift->weekday : 1;
        shift->has_weekday = true;
    }
}

static void read_weekday(Parser *parser)
{
    Parsed *parsed = parser->parsed;

    forget_clock(parsed);
    parsed->has_shift = parsed->shift.has_weekday = true;
    parsed->shift.weekday = read_word(&parser->in, scan_unit).value;
    if (parsed->shift.search != SEARCH_IN_WEEK)
        parsed->shift.search = SEARCH_FROM_TODAY;
}

/* PHP leaves the fraction of a second as it is. */
static void reverse(Shift *shift)
{
    int64_t microsecond = shift->amounts.microsecond;

    fields_scale(&shift->amounts, -1);
    shift->amounts.microsecond = microsecond;
    shift->weekday = shift->weekday ? -shift->weekday : -7;
    shift->workdays = -shift->workdays;
}

static void read_phrase(Parser *parser, PhraseKind kind)
{
    Parsed *parsed = parser->parsed;

    switch (kind) {
    case PHRASE_NOW:
    case PHRASE_SEPARATOR: break;
    case PHRASE_YESTERDAY:
    case PHRASE_TOMORROW:
        parsed->has_shift = true;
        parsed->shift.amounts.day = kind == PHRASE_TOMORROW ? 1 : -1;
        FALLTHROUGH;
    case PHRASE_TODAY: forget_clock(parsed); break;
    case PHRASE_NOON:
        forget_clock(parsed);
        claim_clock(parser);
        parsed->fields.hour = 12;
        break;
    case PHRASE_TIMESTAMP: read_timestamp(parser); break;
    case PHRASE_MONTH_EDGE:
        parsed->has_shift = true;
        parsed->shift.edge = ascii_lower(*parser->phrase) == 'l' ? EDGE_LAST_DAY : EDGE_FIRST_DAY;
        break;
    case PHRASE_QUARTER_HOUR: read_quarter_hour(parser); break;
    case PHRASE_CLOCK:
    case PHRASE_HHMMSS:
        if (claim_clock(parser))
            read_clock(parser);
        break;
    case PHRASE_HHMM: read_four_digits(parser); break;
    case PHRASE_YEAR: parsed->fields.year = next_number(&parser->in, 4); break;
    case PHRASE_AGO: reverse(&parsed->shift); break;
    case PHRASE_WEEKDAY: read_weekday(parser); break;
    case PHRASE_WEEKDAY_OF:
    case PHRASE_WEEK:
    case PHRASE_ORDINAL_UNIT: read_worded_unit(parser, kind); break;
    case PHRASE_NUMBER_UNIT: {
        int64_t count = read_signed(parser);
        add_units(parser, count, read_word(&parser->in, scan_unit), SEARCH_FROM_TODAY);
        break;
    }
    case PHRASE_ZONE:
        if (claim_zone(parser))
            read_zone(parser);
        break;
    case PHRASE_UNEXPECTED: report_error(parser, "Unexpected character"); break;
    default: read_date(parser, layouts[kind]); break;
    }
}

static void check_ranges(Parser *parser)
{
    Parsed *parsed = parser->parsed;
    const Fields *fields = &parsed->fields;

    if (parsed->clock_count && (fields->hour < 0 || fields->hour > 23 || fields->second > 59))
        report(parser, &parsed->warnings, "The parsed time was invalid");
    if (parsed->has_date && !date_is_valid(fields->year == UNSET ? 2000 : fields->year, fields->month, fields->day))
        report(parser, &parsed->warnings, "The parsed date was invalid");
}

static Slice trim(Slice text)
{
    while (text.length > 1 && byte_is_space(text.data[0]))
        text = slice_from(text, 1);
    while (text.length > 1 && byte_is_space(text.data[text.length - 1]))
        text.length--;
    return text;
}

void parse_date(Vm *vm, Slice text, Parsed *parsed)
{
    enum {
        PADDING = 4
    };

    *parsed = (Parsed){.fields = UNSET_FIELDS};
    if (!text.length) {
        issues_add(vm, &parsed->errors, 0, '\0', "Empty string");
        return;
    }
    text = trim(text);

    String *padded = string_alloc(vm->cx, text.length + PADDING);
    copy_bytes(padded->data, text.data, text.length);
    memset(padded->data + text.length, 0, PADDING);

    Parser parser = {vm, parsed, padded->data, padded->data, {0}};
    while (parser.phrase < parser.text + text.length) {
        Phrase phrase = scan_phrase(parser.phrase);
        parser.in = cursor_over((Slice){parser.phrase, phrase.length});
        read_phrase(&parser, phrase.kind);
        parser.phrase += phrase.length;
    }
    parser.phrase = parser.text + text.length + 1;
    check_ranges(&parser);
    string_release(vm->cx, padded);
}
