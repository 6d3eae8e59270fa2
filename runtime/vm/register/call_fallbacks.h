/* runtime/vm/register/call_fallbacks.h: as runtime/vm/register/fallbacks.h, for calls whose callee or arguments are
 * values. The routines that begin a call give null. */
#pragma once

#include "runtime/vm/register/op.h"

/* For a PushClosure that has met any other callable. It gives what op_fall_back does. */
const Op *push_callable_at(Vm *vm, Frame *frame, const Op *op);

typedef struct StaticCall {
    String *name;
    uint32_t record; /* its offset */
    OperandKind class_kind;
    const Class *class; /* for which `method` holds; NULL at first */
    Function *method;
} StaticCall;

/* Begins the StaticCall `y`, on the class in `b` unless a keyword names it. */
Routine routine_push_static;

/* The arguments so far, `b`, followed by the elements of `c`. */
Routine routine_spread_arguments;

/* What `new` calls, if the scope may simply make an instance and pass it values. Otherwise NULL. */
Function *plain_constructor(Vm *vm, const Class *class, const Class *scope);

/* These begin the StaticCall `y` of a constructor, on a new instance, which is the result. */
Routine routine_push_new;    /* of its class */
Routine routine_push_new_of; /* of the class in `b` */

/* The unit's class `c`, once that is declared. */
Routine routine_anonymous_class;

typedef struct StaticMember {
    String *name;
    bool is_late;       /* its class is `static` */
    const Class *class; /* for which `value` holds; NULL at first */
    const Value *value;
} StaticMember;

/* These read the StaticMember `y`, of the class in `b`. */
Routine routine_class_constant, routine_get_static, routine_isset_static;
