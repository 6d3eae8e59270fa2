/* analysis/operators.h: what PHP's operators give for operands of known types. No operand is unset or a reference. */
#pragma once

#include "analysis/type.h"
#include "value/folder.h"
#include "value/static_value.h"

typedef struct Transfer {
    Type result;
    bool is_quiet; /* it cannot raise a diagnostic, throw or run user code */
} Transfer;

/* Where constants are computed, and where those that are strings or arrays are kept. */
typedef struct Constants {
    Folder folder;
    LiteralPool literals;
} Constants;

/* Interns a computed value. A large one only gives its kind, as it would grow the repo. */
Type constant_type_take(Constants *constants, Value value);

Transfer transfer_binary(Constants *constants, Operator kind, Type left, Type right);
Transfer transfer_cast(Constants *constants, Cast cast, Type operand);
Transfer transfer_bit_not(Type operand);

/* The value after ++ or --. */
Transfer transfer_increment(Constants *constants, Type operand, bool adds);

/* Reading `container[key]`. A quiet read gives null for what is missing. */
Transfer transfer_element(Type container, Type key, bool is_quiet_read);

/* The kinds of array key that such a value turns into. */
KindMask key_kinds(Type key);

/* Narrows `subject` to the values for which `subject KIND other` has that outcome. It may be unset or a reference. */
Type type_compared(Type subject, Operator kind, Type other, bool outcome);

static inline Type type_of_truth(bool may_be_true, bool may_be_false)
{
    return type_of_kinds((may_be_true ? MAY_BE_TRUE : 0) | (may_be_false ? MAY_BE_FALSE : 0));
}

/* For a boolean. */
static inline Type type_negated(Type truth)
{
    return type_of_truth(type_may_be(truth, MAY_BE_FALSE), type_may_be(truth, MAY_BE_TRUE));
}
