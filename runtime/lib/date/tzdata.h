/* runtime/lib/date/tzdata.h: the system's time zone database. What is read lasts as long as the Vm. */
#pragma once

#include "base/name_map.h"
#include "runtime/lib/date/tzif.h"
#include "runtime/vm/vm.h"

/* A row of zone.tab. */
typedef struct ZoneLocation {
    char country[3];
    double latitude, longitude;
    Slice comment;
} ZoneLocation;

typedef VEC(Slice) ZoneNames;

/* It needs no database. */
extern const ZoneHistory utc_history;

/* In any letter case, which its name then keeps. NULL for an unknown name. */
const ZoneHistory *tzdata_find(Vm *vm, Slice name);

/* Every name, obsolete ones too, in order. */
const ZoneNames *tzdata_names(Vm *vm);

/* NULL for a name that is obsolete, or not that of a place. */
const ZoneLocation *tzdata_location(Vm *vm, Slice name);

/* As PHP writes it: "2025.2" for 2025b. */
const char *tzdata_version(Vm *vm);
