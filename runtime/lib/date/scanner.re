/* runtime/lib/date/scanner.re: the formats that strtotime knows. Input for re2c.
 *
 * One automaton for them all would be huge, as formats overlap. So each family has a small one, and phrases that are
 * made of words are put together by hand. Each offers its longest match.
 */
#include "runtime/lib/date/scanner.h"

#include "runtime/lib/date/cursor.h"

/*!re2c
    re2c:yyfill:enable = 0;
    re2c:define:YYCTYPE = uint8_t;
    re2c:define:YYCURSOR = at;
    re2c:define:YYMARKER = marker;

    digit = [0-9];
    space = [ \t]+ | ("\xc2\xa0" | "\xe2\x80\xaf")+;
    gap = [ \t.-]*;

    hour = [01]? digit | "2" [0-4];
    hour12 = "0"? [1-9] | "1" [0-2];
    minute = [0-5]? digit;
    second = minute | "60";
    HH = [01] digit | "2" [0-4];
    II = [0-5] digit;
    SS = II | "60";
    fraction = "." digit+;
    meridian = [AaPp] "."? [Mm] "."? [\x00\t ];
    offset = "GMT"? [+-] (hour (":"? minute)? | HH II SS | HH ":" II ":" SS);
    zone = offset | "("? [A-Za-z]{1,6} ")"? | [A-Z] [a-z]+ ([_/-] [A-Za-z]+)+;
    clock12 = hour12 [:.] (II | minute [:.] SS) space? meridian;
    clock24 = 't'? hour [:.] minute ([:.] second)?;

    year = digit{1,4};
    month = "0"? digit | "1" [0-2];
    day = ([0-2]? digit | "3" [01]) ("st" | "nd" | "rd" | "th")?;
    YYYY = digit{4};
    MM = "0" digit | "1" [0-2];
    DD = [0-2] digit | "3" [01];
    ordinal_day = "00" [1-9] | "0" [1-9] digit | [12] digit digit | "3" [0-5] digit | "36" [0-6];
    week = "0" [1-9] | [1-4] digit | "5" [0-3];
    after_day = [,.stndrh\t ]+;
*/

#define START const uint8_t *at = (const uint8_t *)text, *marker UNUSED = at
#define LENGTH ((uint32_t)(at - (const uint8_t *)text))
#define PHRASE(kind) ((Phrase){kind, LENGTH})
#define NO_PHRASE ((Phrase){PHRASE_UNEXPECTED, 0})
#define WORD(value, kind) ((Word){LENGTH, value, kind})

typedef enum MonthSpelling {
    MONTH_SHORT,
    MONTH_LONG,
    MONTH_ROMAN
} MonthSpelling;

/* Words */

Word scan_month(const char *text)
{
    START;
    /*!re2c
        'jan' { return WORD(1, MONTH_SHORT); }
        'feb' { return WORD(2, MONTH_SHORT); }
        'mar' { return WORD(3, MONTH_SHORT); }
        'apr' { return WORD(4, MONTH_SHORT); }
        'may' { return WORD(5, MONTH_SHORT); }
        'jun' { return WORD(6, MONTH_SHORT); }
        'jul' { return WORD(7, MONTH_SHORT); }
        'aug' { return WORD(8, MONTH_SHORT); }
        'sep' 't'? { return WORD(9, MONTH_SHORT); }
        'oct' { return WORD(10, MONTH_SHORT); }
        'nov' { return WORD(11, MONTH_SHORT); }
        'dec' { return WORD(12, MONTH_SHORT); }
        'january' { return WORD(1, MONTH_LONG); }
        'february' { return WORD(2, MONTH_LONG); }
        'march' { return WORD(3, MONTH_LONG); }
        'april' { return WORD(4, MONTH_LONG); }
        'june' { return WORD(6, MONTH_LONG); }
        'july' { return WORD(7, MONTH_LONG); }
        'august' { return WORD(8, MONTH_LONG); }
        'september' { return WORD(9, MONTH_LONG); }
        'october' { return WORD(10, MONTH_LONG); }
        'november' { return WORD(11, MONTH_LONG); }
        'december' { return WORD(12, MONTH_LONG); }
        "I"{1,3} { return WORD((int)LENGTH, MONTH_ROMAN); }
        "IV" { return WORD(4, MONTH_ROMAN); }
        "V" "I"{0,3} { return WORD(4 + (int)LENGTH, MONTH_ROMAN); }
        "IX" { return WORD(9, MONTH_ROMAN); }
        "X" "I"{0,2} { return WORD(9 + (int)LENGTH, MONTH_ROMAN); }
        * { return (Word){0}; }
    */
}

Word scan_unit(const char *text)
{
    START;
    /*!re2c
        "\xc2\xb5" 's' | ("\xc2\xb5" 'sec' | 'usec' | 'microsecond') 's'? { return WORD(1, UNIT_MICROSECOND); }
        'ms' | ('msec' | 'millisecond') 's'? { return WORD(1000, UNIT_MICROSECOND); }
        'sec' 'ond'? 's'? { return WORD(1, UNIT_SECOND); }
        'min' 'ute'? 's'? { return WORD(1, UNIT_MINUTE); }
        'hour' 's'? { return WORD(1, UNIT_HOUR); }
        'day' 's'? { return WORD(1, UNIT_DAY); }
        'week' { return WORD(7, UNIT_WEEK); }
        'weeks' { return WORD(7, UNIT_DAY); }
        'fort' 'h'? 'night' 's'? { return WORD(14, UNIT_DAY); }
        'month' 's'? { return WORD(1, UNIT_MONTH); }
        'year' 's'? { return WORD(1, UNIT_YEAR); }
        'weekday' 's'? { return WORD(1, UNIT_WORKDAY); }
        'sun' ('day' 's'?)? { return WORD(0, UNIT_WEEKDAY); }
        'mon' ('day' 's'?)? { return WORD(1, UNIT_WEEKDAY); }
        'tue' ('sday' 's'?)? { return WORD(2, UNIT_WEEKDAY); }
        'wed' ('nesday' 's'?)? { return WORD(3, UNIT_WEEKDAY); }
        'thu' ('rsday' 's'?)? { return WORD(4, UNIT_WEEKDAY); }
        'fri' ('day' 's'?)? { return WORD(5, UNIT_WEEKDAY); }
        'sat' ('urday' 's'?)? { return WORD(6, UNIT_WEEKDAY); }
        * { return (Word){0}; }
    */
}

Word scan_ordinal(const char *text)
{
    START;
    /*!re2c
        'first' { return WORD(1, ORDINAL_COUNTING); }
        'second' { return WORD(2, ORDINAL_COUNTING); }
        'third' { return WORD(3, ORDINAL_COUNTING); }
        'fourth' { return WORD(4, ORDINAL_COUNTING); }
        'fifth' { return WORD(5, ORDINAL_COUNTING); }
        'sixth' { return WORD(6, ORDINAL_COUNTING); }
        'seventh' { return WORD(7, ORDINAL_COUNTING); }
        'eight' 'h'? { return WORD(8, ORDINAL_COUNTING); }
        'ninth' { return WORD(9, ORDINAL_COUNTING); }
        'tenth' { return WORD(10, ORDINAL_COUNTING); }
        'eleventh' { return WORD(11, ORDINAL_COUNTING); }
        'twelfth' { return WORD(12, ORDINAL_COUNTING); }
        'last' | 'previous' { return WORD(-1, ORDINAL_NEIGHBOUR); }
        'this' { return WORD(0, ORDINAL_NEIGHBOUR); }
        'next' { return WORD(1, ORDINAL_NEIGHBOUR); }
        * { return (Word){0}; }
    */
}

size_t scan_space(const char *text)
{
    START;
    /*!re2c
        space { return LENGTH; }
        * { return 0; }
    */
}

bool scan_meridian(const char *text)
{
    START;
    /*!re2c
        meridian { return true; }
        * { return false; }
    */
}

/* Phrases that one automaton knows */

static Phrase scan_keyword(const char *text)
{
    START;
    /*!re2c
        'yesterday' { return PHRASE(PHRASE_YESTERDAY); }
        'now' { return PHRASE(PHRASE_NOW); }
        'noon' { return PHRASE(PHRASE_NOON); }
        'today' | 'midnight' { return PHRASE(PHRASE_TODAY); }
        'tomorrow' { return PHRASE(PHRASE_TOMORROW); }
        'ago' { return PHRASE(PHRASE_AGO); }
        ('first' | 'last') ' day of' { return PHRASE(PHRASE_MONTH_EDGE); }
        ('back' | 'front') ' of ' hour (space? meridian)? { return PHRASE(PHRASE_QUARTER_HOUR); }
        "@" "-"? digit+ ("." digit{0,6})? { return PHRASE(PHRASE_TIMESTAMP); }
        space | [\x00\n.,] { return PHRASE(PHRASE_SEPARATOR); }
        * { return PHRASE(PHRASE_UNEXPECTED); }
    */
}

static Phrase scan_zone(const char *text)
{
    START;
    /*!re2c
        zone { return PHRASE(PHRASE_ZONE); }
        * { return NO_PHRASE; }
    */
}

static Phrase scan_clock(const char *text)
{
    START;
    /*!re2c
        hour12 space? meridian | clock12 | hour12 ":" II ":" SS [:.] digit+ meridian { return PHRASE(PHRASE_CLOCK); }
        't' hour | clock24 | 't'? hour [:.] minute [:.] second fraction { return PHRASE(PHRASE_CLOCK); }
        't'? HH II { return PHRASE(PHRASE_HHMM); }
        't'? HH II SS { return PHRASE(PHRASE_HHMMSS); }
        * { return NO_PHRASE; }
    */
}

static Phrase scan_year_first(const char *text)
{
    START;
    /*!re2c
        [+-] digit{4,19} "-" MM "-" DD | YYYY ("-" MM "-" DD | "/" (MM "/" DD "/" | month "/" day)) {
            return PHRASE(PHRASE_SIGNED_YMD);
        }
        YYYY "-" month { return PHRASE(PHRASE_YEAR_MONTH); }
        year "-" month "-" day { return PHRASE(PHRASE_YMD); }
        YYYY "-"? "W" week ("-"? [0-7])? { return PHRASE(PHRASE_ISO_WEEK); }
        YYYY { return PHRASE(PHRASE_YEAR); }
        * { return NO_PHRASE; }
    */
}

static Phrase scan_year_last(const char *text)
{
    START;
    /*!re2c
        month "/" day ("/" year)? { return PHRASE(PHRASE_AMERICAN); }
        day ([.\t-] month [.-] YYYY | [.\t] month "." digit{2}) { return PHRASE(PHRASE_DMY); }
        * { return NO_PHRASE; }
    */
}

static Phrase scan_date_and_clock(const char *text)
{
    START;
    /*!re2c
        YYYY MM DD { return PHRASE(PHRASE_YYYYMMDD); }
        YYYY "-" MM "-" DD "T" HH ":" II ":" SS fraction offset? | YYYY "-" month "-" day "T" hour ":" minute ":" second |
        YYYY MM DD ("T" hour ":" II ":" SS | 't' hour II SS) | YYYY ":" MM ":" DD " " HH ":" II ":" SS {
            return PHRASE(PHRASE_DATE_AND_CLOCK);
        }
        YYYY [.-]? ordinal_day { return PHRASE(PHRASE_DAY_OF_YEAR); }
        * { return NO_PHRASE; }
    */
}

/* Phrases with the name of a month. Each of these scanners gives what the phrase is if it ends there. */

static Phrase scan_before_name(const char *text)
{
    START;
    /*!re2c
        day gap { return PHRASE(PHRASE_DAY_NAME); }
        YYYY gap { return PHRASE(PHRASE_YEAR_NAME); }
        day "/" { return PHRASE(PHRASE_LOG); }
        year "-" { return PHRASE(PHRASE_YEAR_NAME_DAY); }
        * { return NO_PHRASE; }
    */
}

static Phrase scan_after_name(const char *text, PhraseKind start)
{
    START;
    if (start == PHRASE_DAY_NAME) {
        /*!re2c
            [ .-]* year { return PHRASE(PHRASE_DAY_NAME_YEAR); }
            * { return (Phrase){start, 0}; }
        */
    } else if (start == PHRASE_LOG) {
        /*!re2c
            "/" YYYY ":" HH ":" II ":" SS space offset { return PHRASE(PHRASE_LOG); }
            * { return NO_PHRASE; }
        */
    } else if (start == PHRASE_YEAR_NAME_DAY) {
        /*!re2c
            "-" DD { return PHRASE(PHRASE_YEAR_NAME_DAY); }
            * { return NO_PHRASE; }
        */
    } else if (start == PHRASE_NAME_DAY_CLOCK) {
        /*!re2c
            gap day (after_day | [\x00]) (clock12 | clock24 | 't'? hour [:.] minute [:.] SS space? zone) {
                return PHRASE(PHRASE_NAME_DAY_CLOCK);
            }
            * { return NO_PHRASE; }
        */
    } else if (start == PHRASE_NAME_DAY_YEAR) {
        /*!re2c
            "-" DD "-" year { return PHRASE(PHRASE_NAME_DAY_YEAR); }
            * { return NO_PHRASE; }
        */
    } else {
        /*!re2c
            gap YYYY { return PHRASE(PHRASE_NAME_YEAR); }
            gap day (after_day year? | [\x00]) { return PHRASE(PHRASE_NAME_DAY_YEAR); }
            * { return NO_PHRASE; }
        */
    }
}

/* `skipped` is the length of what came before the part that was scanned. */
static void offer(Phrase *best, size_t skipped, Phrase phrase)
{
    size_t length = skipped + phrase.length;

    if (phrase.kind != PHRASE_UNEXPECTED && (length > best->length || (length == best->length && phrase.kind < best->kind)))
        *best = (Phrase){phrase.kind, length};
}

static void offer_name_second(Phrase *best, const char *text)
{
    Phrase before = scan_before_name(text);
    Word month = before.length ? scan_month(text + before.length) : (Word){0};
    size_t length = before.length + month.length;

    if (!month.length)
        return;
    if (before.kind == PHRASE_YEAR_NAME)
        offer(best, length, (Phrase){PHRASE_YEAR_NAME, 0});
    else if (before.kind == PHRASE_DAY_NAME || month.kind == MONTH_SHORT)
        offer(best, length, scan_after_name(text + length, before.kind));
    if (month.kind == MONTH_SHORT && strspn(text, "0123456789") + 1 == before.length && text[before.length - 1] == '-')
        offer(best, length, scan_after_name(text + length, PHRASE_YEAR_NAME_DAY));
}

static void offer_name_first(Phrase *best, const char *text)
{
    Word month = scan_month(text);

    if (!month.length)
        return;
    if (month.kind != MONTH_ROMAN)
        offer(best, month.length, (Phrase){PHRASE_MONTH, 0});
    if (month.kind == MONTH_SHORT)
        offer(best, month.length, scan_after_name(text + month.length, PHRASE_NAME_DAY_YEAR));
    offer(best, month.length, scan_after_name(text + month.length, PHRASE_MONTH));
    offer(best, month.length, scan_after_name(text + month.length, PHRASE_NAME_DAY_CLOCK));
}

/* Relative phrases */

static void offer_counted_unit(Phrase *best, const char *text)
{
    size_t length = strspn(text, "+-");

    length += strspn(text + length, " \t");

    size_t digits = strspn(text + length, "0123456789");
    if (!digits || digits > 13)
        return;
    length += digits;
    length += scan_space(text + length);

    Word unit = scan_unit(text + length);
    if (unit.length)
        offer(best, length, (Phrase){PHRASE_NUMBER_UNIT, unit.length});
}

static void offer_worded_unit(Phrase *best, const char *text)
{
    Word ordinal = scan_ordinal(text);
    size_t space = ordinal.length ? scan_space(text + ordinal.length) : 0;
    Word unit = scan_unit(text + (space ? ordinal.length + space : 0));

    if (!unit.length)
        return;
    if (!space) {
        if (unit.kind >= UNIT_WEEKDAY)
            offer(best, 0, (Phrase){PHRASE_WEEKDAY, unit.length});
        return;
    }

    size_t length = ordinal.length + space + unit.length;
    if (unit.kind != UNIT_WEEK || ordinal.kind == ORDINAL_NEIGHBOUR)
        offer(best, 0, (Phrase){unit.kind == UNIT_WEEK ? PHRASE_WEEK : PHRASE_ORDINAL_UNIT, length});
    space = unit.kind == UNIT_WEEKDAY ? scan_space(text + length) : 0;
    if (space && slice_equal_folded((Slice){text + length + space, 2}, SLICE("of")))
        offer(best, length + space, (Phrase){PHRASE_WEEKDAY_OF, 2});
}

Phrase scan_phrase(const char *text)
{
    Phrase best = scan_keyword(text);

    if (byte_is_letter(*text)) {
        offer(&best, 0, scan_zone(text));
        offer(&best, 0, scan_clock(text));
        offer_name_first(&best, text);
        offer_worded_unit(&best, text);
    } else if (byte_is_digit(*text)) {
        offer(&best, 0, scan_clock(text));
        offer(&best, 0, scan_year_first(text));
        offer(&best, 0, scan_year_last(text));
        offer(&best, 0, scan_date_and_clock(text));
        offer_name_second(&best, text);
        offer_counted_unit(&best, text);
    } else {
        offer(&best, 0, scan_zone(text));
        offer(&best, 0, scan_year_first(text));
        offer_counted_unit(&best, text);
    }
    return best;
}
