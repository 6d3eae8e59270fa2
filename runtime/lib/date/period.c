/* runtime/lib/date/period.c: DatePeriod. Its properties are made afresh at each read, and cannot be changed. */
#include "runtime/lib/date/iso_interval.h"
#include "runtime/lib/date/objects.h"
#include "runtime/loader/declarations.h"
#include "runtime/vm/constraint.h"
#include "runtime/vm/internal_iterator.h"
#include "runtime/vm/member/native_properties.h"
#include "value/convert.h"

enum {
    EXCLUDE_START_DATE = 1,
    INCLUDE_END_DATE = 2,
    RECURRENCE_LIMIT = INT32_MAX - 7
};

/* In the order of `keys`. */
typedef enum PeriodProperty {
    PERIOD_START,
    PERIOD_CURRENT,
    PERIOD_END,
    PERIOD_INTERVAL,
    PERIOD_RECURRENCES,
    PERIOD_INCLUDES_START,
    PERIOD_INCLUDES_END,
    PERIOD_PROPERTY_COUNT
} PeriodProperty;

static const char *const keys[] = {
    "start", "current", "end", "interval", "recurrences", "include_start_date", "include_end_date", NULL};

static const char malformed[] = "DateMalformedPeriodStringException";

typedef struct Period {
    Moment dates[PERIOD_END + 1]; /* without a zone where there is none. All its iterators share the current one */
    Class *date_class;
    Interval interval;
    int64_t recurrences; /* counts each end that is included too */
    bool includes_start, includes_end, has_interval;
} Period;

static Period *period_of(const Object *object)
{
    return OBJECT_DATA(Period, object);
}

/* Constructing */

static bool finish(Vm *vm, Object *object, Period *period, int64_t options)
{
    if (!period->dates[PERIOD_END].zone.kind && (period->recurrences < 1 || period->recurrences >= RECURRENCE_LIMIT)) {
        throw_error(vm->cx, malformed, "%s(): Recurrence count must be greater or equal to 1 and lower than %d",
                    native_name(vm), RECURRENCE_LIMIT);
        return false;
    }
    period->includes_start = !(options & EXCLUDE_START_DATE);
    period->includes_end = options & INCLUDE_END_DATE;
    period->recurrences += period->includes_start + period->includes_end;
    if (period->recurrences >= RECURRENCE_LIMIT) {
        throw_error(vm->cx, "DateMalformedStringException",
                    "%s(): Recurrence count must be greater or equal to 1 and lower than %d (including options)",
                    native_name(vm), RECURRENCE_LIMIT);
        return false;
    }
    period->has_interval = true;
    *period_of(object) = *period;
    return true;
}

static void construct_from_text(Vm *vm, Object *object, const String *text, int64_t options, const char *date_class)
{
    IsoInterval iso;

    if (!parse_iso_interval(string_slice(text), &iso)) {
        throw_error(vm->cx, malformed, "Unknown or bad format (%s)", text->data);
        return;
    }

    const char *missing = !iso.start.zone.kind                        ? "a start date"
                          : !iso.has_duration                         ? "an interval"
                          : !iso.end.zone.kind && iso.recurrences < 1 ? "an end date or a recurrence count"
                                                                      : NULL;
    if (missing) {
        throw_error(vm->cx, malformed, "%s(): ISO interval must contain %s, \"%s\" given", native_name(vm), missing,
                    text->data);
        return;
    }
    finish(vm, object,
           &(Period){{[PERIOD_START] = iso.start, [PERIOD_END] = iso.end},
                     builtin_class(vm, date_class),
                     {.shift.amounts = iso.duration},
                     .recurrences = iso.recurrences},
           options);
}

static void construct_from_objects(Vm *vm, Object *object, const Value *args)
{
    Period period = {.dates[PERIOD_START] = *OBJECT_DATA(Moment, args[0].object), .date_class = args[0].object->class};
    bool has_end = value_is_date(args[2]);

    if (has_end)
        period.dates[PERIOD_END] = *OBJECT_DATA(Moment, args[2].object);
    else
        period.recurrences = args[2].integer;
    if (!period.dates[PERIOD_START].zone.kind || (has_end && !period.dates[PERIOD_END].zone.kind)) {
        throw_date_unconstructed(vm, builtin_class(vm, "DateTimeInterface"));
        return;
    }

    const IntervalData *step = interval_of(vm, args[1].object);
    if (step) {
        period.interval = step->interval;
        finish(vm, object, &period, args[3].integer);
    }
}

static bool coerce(Vm *vm, Value *argument, KindMask kind)
{
    return value_is(*argument, kind) || value_coerce(vm->cx, argument, kind, vm_is_strict(vm));
}

static bool coerce_options(Vm *vm, Value *options)
{
    if (value_is(*options, MAY_BE_UNINIT | MAY_BE_NULL))
        *options = value_int(0);
    return coerce(vm, options, MAY_BE_INT);
}

NATIVE_METHOD(DatePeriod, __construct)
{
    uint32_t count = native_argc(args);

    if (count >= 3 && count <= 4 && value_is_date(args[0]) && value_is_interval(args[1]) &&
        (value_is_date(args[2]) || coerce(vm, &args[2], MAY_BE_INT)) && coerce_options(vm, &args[3])) {
        construct_from_objects(vm, native_this(args), args);
    } else if (count >= 1 && count <= 2 && coerce(vm, &args[0], MAY_BE_STRING) && coerce_options(vm, &args[1])) {
        diagnose(vm->cx, E_DEPRECATED,
                 "Calling DatePeriod::__construct(string $isostr, int $options = 0) is deprecated, use "
                 "DatePeriod::createFromISO8601String() instead");
        if (!vm_threw(vm))
            construct_from_text(vm, native_this(args), args[0].string, args[1].integer, "DateTime");
    } else if (!vm_threw(vm)) {
        throw_error(vm->cx, "TypeError",
                    "DatePeriod::__construct() accepts (DateTimeInterface, DateInterval, int [, int]), or "
                    "(DateTimeInterface, DateInterval, DateTime [, int]), or (string [, int]) as arguments");
    }
    return VALUE_NULL;
}

NATIVE_METHOD(DatePeriod, createFromISO8601String)
{
    Object *object = object_new(vm, frame_static_class(native_frame(args)));

    if (!object)
        return VALUE_NULL;
    construct_from_text(vm, object, args[0].string, args[1].integer, "DateTimeImmutable");
    return value_object(object);
}

/* Properties */

static Value property_value(Vm *vm, const Period *period, PeriodProperty property)
{
    switch (property) {
    case PERIOD_INTERVAL: return period->has_interval ? interval_new(vm, &period->interval, NULL) : VALUE_NULL;
    case PERIOD_RECURRENCES: return value_int(period->recurrences);
    case PERIOD_INCLUDES_START: return value_bool(period->includes_start);
    case PERIOD_INCLUDES_END: return value_bool(period->includes_end);
    default:
        return period->dates[property].zone.kind ? date_new(vm, period->date_class, &period->dates[property])
                                                 : VALUE_NULL;
    }
}

static PeriodProperty property_named(const String *name)
{
    PeriodProperty property = PERIOD_START;

    while (keys[property] && !slice_equal(slice_of(keys[property]), string_slice(name)))
        property++;
    return property;
}

static bool serves_property(UNUSED const Object *object, const String *name)
{
    return property_named(name) != PERIOD_PROPERTY_COUNT;
}

static Value read_property(Vm *vm, Object *object, const String *name)
{
    return property_value(vm, period_of(object), property_named(name));
}

static void refuse_unset(Vm *vm, Object *object, const String *name)
{
    throw_error(vm->cx, "Error", "Cannot unset %s::$%s", object->class->name->data, name->data);
}

static bool has_start(const Object *object)
{
    return period_of(object)->dates[PERIOD_START].zone.kind;
}

static void list_period(Vm *vm, Object *object, Array *listing)
{
    for (PeriodProperty property = PERIOD_START; keys[property] && has_start(object); property++)
        array_set_field_take(vm->cx, listing, keys[property], property_value(vm, period_of(object), property));
}

static void clone_period(UNUSED Vm *vm, Object *copy, Object *original)
{
    *period_of(copy) = *period_of(original);
}

static const NativeProperties properties = {
    .serves = serves_property, .read = read_property, .unset = refuse_unset, .list = list_period};

NATIVE_CLASS(DatePeriod) = {
    .size = sizeof(Period), .clone = clone_period, .list = list_date_object, .properties = &properties};

static Value require_property(Vm *vm, const Object *object, PeriodProperty property)
{
    Value value = property_value(vm, period_of(object), property);

    if (value.tag == KIND_NULL && !vm_threw(vm))
        throw_date_unconstructed(vm, object->class);
    return value;
}

NATIVE_METHOD(DatePeriod, getStartDate)
{
    return require_property(vm, native_this(args), PERIOD_START);
}

NATIVE_METHOD(DatePeriod, getEndDate)
{
    return property_value(vm, period_of(native_this(args)), PERIOD_END);
}

NATIVE_METHOD(DatePeriod, getDateInterval)
{
    return require_property(vm, native_this(args), PERIOD_INTERVAL);
}

NATIVE_METHOD(DatePeriod, getRecurrences)
{
    const Period *period = period_of(native_this(args));
    int64_t count = period->recurrences - period->includes_start - period->includes_end;

    return count ? value_int(count) : VALUE_NULL;
}

/* Iterating */

/* PHP ignores `invert` here. */
static void step_next(UNUSED Vm *vm, InternalIterator *iterator)
{
    Period *period = period_of(iterator->source);

    iterator->index++;
    moment_shift(&period->dates[PERIOD_CURRENT], &period->interval.shift);
}

static void step_rewind(Vm *vm, InternalIterator *iterator)
{
    Period *period = period_of(iterator->source);

    iterator->index = 0;
    period->dates[PERIOD_CURRENT] = period->dates[PERIOD_START];
    if (!has_start(iterator->source))
        throw_date_unconstructed(vm, iterator->source->class->ancestors[0]);
    else if (!period->includes_start)
        moment_shift(&period->dates[PERIOD_CURRENT], &period->interval.shift);
}

static bool step_is_valid(UNUSED Vm *vm, const InternalIterator *iterator)
{
    const Period *period = period_of(iterator->source);

    if (!period->dates[PERIOD_END].zone.kind)
        return iterator->index < period->recurrences;
    return moment_compare(&period->dates[PERIOD_CURRENT], &period->dates[PERIOD_END]) < period->includes_end;
}

static Value step_key(UNUSED Vm *vm, const InternalIterator *iterator)
{
    return value_int(iterator->index);
}

/* It is of the builtin class, as no constructor runs. */
static Value step_current(Vm *vm, const InternalIterator *iterator, UNUSED bool by_ref)
{
    const Period *period = period_of(iterator->source);
    return has_start(iterator->source) ? date_new(vm, period->date_class->ancestors[0], &period->dates[PERIOD_CURRENT])
                                       : VALUE_NULL;
}

static const IteratorSteps steps = {step_rewind, step_is_valid, step_next, step_key, step_current, false};

NATIVE_METHOD(DatePeriod, getIterator)
{
    return value_object(internal_iterator_new(vm, native_this(args), &steps));
}

/* Serializing */

static bool restore_date(Vm *vm, Period *period, PeriodProperty property, Value date)
{
    if (!value_is_date(date))
        return date.tag == KIND_NULL;
    if (property != PERIOD_START && !period->dates[PERIOD_START].zone.kind)
        return false;

    const Moment *moment = OBJECT_DATA(Moment, date.object);
    if (!moment->zone.kind) {
        throw_date_unconstructed(vm, builtin_class(vm, "DateTimeInterface"));
        return false;
    }
    period->dates[property] = *moment;
    if (property == PERIOD_START)
        period->date_class = date.object->class;
    return true;
}

static bool restore_property(Vm *vm, Period *period, PeriodProperty property, Value value)
{
    switch (property) {
    case PERIOD_INTERVAL:
        if (!value_is_interval(value) || value.object->class->parent || !interval_of(vm, value.object))
            return false;
        period->interval = interval_of(vm, value.object)->interval;
        period->has_interval = true;
        return true;
    case PERIOD_RECURRENCES:
        if (value.tag != KIND_INT || value.integer < 0 || value.integer > INT32_MAX)
            return false;
        period->recurrences = value.integer;
        return true;
    case PERIOD_INCLUDES_START:
    case PERIOD_INCLUDES_END:
        if (!value_is(value, MAY_BE_BOOL))
            return false;
        *(property == PERIOD_INCLUDES_START ? &period->includes_start : &period->includes_end) = value.tag == KIND_TRUE;
        return true;
    default: return restore_date(vm, period, property, value);
    }
}

/* What comes before a bad property stays changed. */
static bool restore_period(Vm *vm, Object *object, const Array *data)
{
    for (PeriodProperty property = PERIOD_START; keys[property]; property++) {
        if (!restore_property(vm, period_of(object), property, field_peek(data, keys[property])))
            return false;
    }
    return true;
}

const Representation period_representation = {"DatePeriod", keys, has_start, list_period, restore_period};
