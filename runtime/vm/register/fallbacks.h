/* runtime/vm/register/fallbacks.h: cases that are too rare for an operation's own code, and too common for the steps.
 *
 * Unlike an operation's own code, these may run PHP code. So each decides first whether it applies, and then commits.
 */
#pragma once

#include "runtime/vm/register/op.h"

/* For an Op that has given up. Gives the Op to go on with, which is `op` itself if the steps have to run after all, and
 * NULL if it threw. */
const Op *op_fall_back(Vm *vm, Frame *frame, const Op *op);

/* Releases the arguments that a frame has past its parameters, if nothing could tell that this is early. */
bool frame_shed_arguments(Vm *vm, Frame *frame);

/* Whether an Op that has given up can now be run again. */
ALWAYS_INLINE bool op_prepare_retry(Vm *vm, Frame *frame, const Op *op)
{
    return op->kind == R_Return &&
           (op_source(op, FIELD_B) == SOURCE_LITERAL || op_source(op, FIELD_B) == SOURCE_TEMP ||
            op_proof(op, FIELD_B)) &&
           frame_shed_arguments(vm, frame);
}

/* What a Routine may call. */
Routine routine_get_variable;   /* the one that `b` names */
Routine routine_argument_count; /* of the frame */
Routine routine_class_name;     /* of the object `b` */
Routine routine_bind_local;     /* `b`, to the reference `c`. It gives null */
Routine routine_set_global;     /* the one that `b` names, to `d` */
Routine routine_unset_property; /* of `b`, by the literal name `d`. It gives null */
Routine routine_get_by_name;    /* the property of `b` that `c` names */
Routine routine_set_by_name;    /* the same, to `d` */
Routine routine_isset_by_name;
Routine routine_box_by_name;
Routine routine_returned_reference; /* `b`, or its value if the caller wants no reference. A Return follows */
Routine routine_cast_to_array;      /* `b` */
Routine routine_cast_to_object;
Routine routine_begin_silence;   /* it gives the error level to restore */
Routine routine_end_silence;     /* restores the one in `b`, and gives null */
Routine routine_spread_elements; /* the array `b`, followed by the elements of the list `c` */
