/* runtime/lib/date/scanner.h: the phrases and words of date strings. The text must end in two NUL bytes for
 * scan_phrase, and in one for the others.
 */
#pragma once

#include "base/common.h"

/* The longest phrase wins, and of two that are as long, the one that comes first here. */
typedef enum PhraseKind {
    PHRASE_YESTERDAY,
    PHRASE_NOW,
    PHRASE_NOON,
    PHRASE_TODAY,
    PHRASE_TOMORROW,
    PHRASE_TIMESTAMP,
    PHRASE_MONTH_EDGE,
    PHRASE_QUARTER_HOUR,
    PHRASE_WEEKDAY_OF,
    PHRASE_CLOCK,
    PHRASE_HHMM,
    PHRASE_HHMMSS,
    PHRASE_AMERICAN,
    PHRASE_SIGNED_YMD,
    PHRASE_YEAR_MONTH,
    PHRASE_YMD,
    PHRASE_DAY_NAME_YEAR,
    PHRASE_DMY,
    PHRASE_NAME_YEAR,
    PHRASE_YEAR_NAME,
    PHRASE_NAME_DAY_YEAR,
    PHRASE_DAY_NAME,
    PHRASE_YYYYMMDD,
    PHRASE_DATE_AND_CLOCK,
    PHRASE_DAY_OF_YEAR,
    PHRASE_ISO_WEEK,
    PHRASE_YEAR_NAME_DAY,
    PHRASE_LOG,
    PHRASE_YEAR,
    PHRASE_AGO,
    PHRASE_WEEKDAY,
    PHRASE_WEEK,
    PHRASE_ORDINAL_UNIT,
    PHRASE_MONTH,
    PHRASE_ZONE,
    PHRASE_NAME_DAY_CLOCK,
    PHRASE_NUMBER_UNIT,
    PHRASE_SEPARATOR,
    PHRASE_UNEXPECTED
} PhraseKind;

typedef struct Phrase {
    PhraseKind kind;
    size_t length;
} Phrase;

typedef enum UnitKind {
    UNIT_MICROSECOND,
    UNIT_SECOND,
    UNIT_MINUTE,
    UNIT_HOUR,
    UNIT_DAY,
    UNIT_WEEK, /* only in the singular, which "first" and the like do not take */
    UNIT_MONTH,
    UNIT_YEAR,
    UNIT_WEEKDAY,
    UNIT_WORKDAY
} UnitKind;

typedef struct Word {
    uint32_t length; /* zero if there is no such word */
    int value;
    int kind;
} Word;

typedef enum OrdinalKind {
    ORDINAL_COUNTING, /* "first" to "twelfth" */
    ORDINAL_NEIGHBOUR /* "previous", "last", "this", "next" */
} OrdinalKind;

Phrase scan_phrase(const char *text);

/* `value` counts from 1. */
Word scan_month(const char *text);

/* `value` is how many of a UnitKind it is, or which weekday. */
Word scan_unit(const char *text);
Word scan_ordinal(const char *text);
size_t scan_space(const char *text);
bool scan_meridian(const char *text);
