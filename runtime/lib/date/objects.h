/* runtime/lib/date/objects.h: what the date classes share. */
#pragma once

#include "runtime/lib/date/parsed.h"
#include "runtime/vm/native.h"
#include "runtime/vm/object.h"

/* The data of DateTime and DateTimeImmutable is a Moment, and that of DateTimeZone a Zone. Either has no zone until it
 * is constructed. */
extern const NativeClass native_class_DateTime, native_class_DateTimeImmutable, native_class_DateInterval;

typedef struct IntervalData {
    Interval interval;
    String *date_string; /* what it was made from, or NULL */
    bool is_constructed;
} IntervalData;

static inline bool value_is_date(Value value)
{
    const NativeClass *native = value.tag == TAG_OBJECT ? value.object->class->native : NULL;
    return native == &native_class_DateTime || native == &native_class_DateTimeImmutable;
}

static inline bool value_is_interval(Value value)
{
    return value.tag == TAG_OBJECT && value.object->class->native == &native_class_DateInterval;
}

/* Most methods are also functions that take the object first, and share their C. */
typedef struct Invocation {
    Object *object;
    Value *args; /* after the object */
    bool is_method;
} Invocation;

static inline Invocation invocation_of(Value *args)
{
    Object *self = frame_this(native_frame(args));
    return self ? (Invocation){self, args, true} : (Invocation){args[0].object, args + 1, false};
}

/* The class that a static method was called on, or for a function the one of that name. */
Class *called_class_or(Vm *vm, const Value *args, const char *name);

/* Each throws, and returns NULL, for an object that was not constructed. */
Moment *moment_of(Vm *vm, Object *date);
IntervalData *interval_of(Vm *vm, Object *interval);
void throw_date_unconstructed(Vm *vm, const Class *class) COLD;

/* These call no constructor. They return null if the class is abstract, which throws. */
Value date_new(Vm *vm, Class *class, const Moment *moment);
Value timezone_new(Vm *vm, const Zone *zone);
Value interval_new(Vm *vm, const Interval *interval, const String *date_string);

void list_zone_fields(Vm *vm, const Zone *zone, Array *listing);

/* "WHAT (TEXT) at position 3 (x)WHEN: MESSAGE", for the first error. */
String *describe_parse_error(Vm *vm, const char *what, const String *text, const Parsed *parsed, const char *when);

/* How a class appears in dumps and serialized data. */
typedef struct Representation {
    const char *class_name;
    const char *const *keys; /* that `restore` reads; NULL follows the last */
    bool (*is_constructed)(const Object *object);
    void (*list)(Vm *vm, Object *object, Array *listing);
    bool (*restore)(Vm *vm, Object *object, const Array *data);
} Representation;

extern const Representation date_representation, immutable_representation, timezone_representation,
    interval_representation, period_representation;

/* NativeClass.list. */
Array *list_date_object(Vm *vm, Object *object, ListingPurpose purpose);

/* KIND_UNINIT where it is missing. */
Value field_peek(const Array *data, const char *name);
