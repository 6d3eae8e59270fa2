/* runtime/vm/member/walk.h: following a path in order to write at its end.
 *
 * A walk alternates two moves. It *aims* at a member of the value where it stands, and then *enters* that member. It
 * stops after the last aim, because assigning, unsetting and binding each treat their target in their own way.
 *
 * Invariant: no PHP code runs between entering a place and aiming from it. An object on the way is held. An array is
 * held only while a diagnostic runs, and if the handler shares or drops it, the rest of the write goes nowhere.
 */
#pragma once

#include "runtime/vm/member/access.h"
#include "runtime/vm/step.h"

typedef enum TargetKind {
    TARGET_PLACE,    /* `place` itself */
    TARGET_VARIABLE, /* the one that `key` names, in the table of the path's base */
    TARGET_STATIC,   /* `property` */
    TARGET_ELEMENT,  /* `key` of `array`, which is unshared */
    TARGET_BYTE,     /* `key` of the string in `place` */
    TARGET_OFFSET,   /* `key` of the object in `held` */
    TARGET_PROPERTY  /* the one that `key` names, of the object in `held` */
} TargetKind;

/* What is done to a target. Messages depend on it. */
typedef enum Purpose {
    PURPOSE_ELEMENT, /* the path goes on, to an element or to a property */
    PURPOSE_PROPERTY,
    PURPOSE_ASSIGN,
    PURPOSE_OPERATE,
    PURPOSE_STEP,
    PURPOSE_REFER,
    PURPOSE_UNSET
} Purpose;

/* An operand, owned. An unset local is KIND_UNINIT until input_settle has given its warning, at PHP's moment. */
typedef struct Input {
    Value value;
    Operand operand;
} Input;

typedef struct Walk {
    Vm *vm;
    Execution *run;
    const Path *path;
    WriteMode mode;
    TargetKind target;
    Place place;
    Array *array;
    Property *property;
    Input key;
    bool appends;
    Value held; /* owned: the last object on the way, or what stands in for a member that has no place */
} Walk;

/* The instruction's last operand. */
Input last_input(Execution *run, Operand operand);

/* False if that threw. */
bool input_settle(Execution *run, Input *input);

/* Starts a walk and aims at the end of the path. False if that threw. Every walk is ended. */
bool walk_path(Walk *walk, Execution *run, const Path *path, Purpose purpose);
void walk_end(Walk *walk);

/* Turns the target into a place. False if that threw. */
bool walk_enter(Walk *walk, Purpose purpose);

/* For TARGET_ELEMENT. False if that threw, or the array has gone. */
bool walk_convert_key(Walk *walk, KeyUse use, Key *key);

/* For TARGET_PROPERTY. False if that threw. */
bool walk_open_member(Walk *walk, Member *member, Magic accessor);

/* Whether the place is only a stand-in. */
static inline bool walk_is_adrift(const Walk *walk)
{
    return walk->place.value == &walk->held;
}
