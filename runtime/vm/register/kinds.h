/* runtime/vm/register/kinds.h: the register operations and the constants that vary them. */
#pragma once

#include "base/common.h"

typedef enum RegisterOp {
#define REGISTER_OP(name, ...) R_##name,
#include "runtime/vm/register/ops.def"
#undef REGISTER_OP
    REGISTER_OP_COUNT
} RegisterOp;

typedef enum OpForm {
    FORM_VALUE,
    FORM_EFFECT,
    FORM_TEST,
    FORM_BRANCH,
    FORM_CALL,
    FORM_RETURN,
    FORM_YIELD,
    FORM_SWITCH,
    FORM_OWN /* the interpreter and the stitcher each write it themselves */
} OpForm;

static inline OpForm register_op_form(RegisterOp kind)
{
    static const unsigned char forms[] = {
#define REGISTER_OP(name, form, ...) FORM_##form,
#include "runtime/vm/register/ops.def"
#undef REGISTER_OP
    };
    return forms[kind];
}

typedef enum Field {
    FIELD_B,
    FIELD_C,
    FIELD_D,
    FIELD_COUNT
} Field;

/* Those with one value are for different operations. */
typedef enum OpOptions {
    OPTION_QUIET = 1,     /* what is missing reads as null */
    OPTION_CANDIDATE = 1, /* of a Heat: the function may get compiled code, and `x` points to its wait */
    OPTION_KEEPS = 2,     /* a store also leaves the value in the cell `a` */
    OPTION_HAS_KEY = 2,   /* of a yield */
    OPTION_HAS_SELF = 2,  /* a returning frame may own its `self` */
    OPTION_BY_REF = 2,    /* of a foreach */
    OPTION_LOOSE = 2,     /* a comparison is `==` */
    OPTION_DISCARDS = 4,  /* the result is released */
    OPTION_READONLY = 4,  /* of a property */
    OPTION_CHECKED = 8,   /* a call's arguments, or a stored value, are known to have the declared types */
    OPTION_CAUTIOUS = 16, /* the callee may take references */
    OPTION_NO_POLL = 32,
    OPTION_POSTFIX = 64,
    OPTION_PROLOGUE = 64, /* a check that gives up has the frame entered in full */
    OPTION_NEGATES = 128  /* a test gives the opposite of its outcome */
} OpOptions;

/* What a TEST does with its outcome. A BRANCH is never plain, and the other forms always are. */
typedef enum Variant {
    VARIANT_PLAIN,
    VARIANT_IF,
    VARIANT_UNLESS
} Variant;

/* What a stencil knows of an input when it is compiled. ops.def lists these by their letters. */
typedef enum InputForm {
    INPUT_NONE = '-',
    INPUT_ANY = '*',      /* the Op says, as it always does for the interpreter */
    INPUT_IN_FRAME = 'r', /* any cell: the Op says whether it is a temporary */
    INPUT_CELL = 'c',     /* borrowed, and not $this */
    INPUT_VALUE = 'v',    /* the same, with a Proof */
    INPUT_UNCOUNTED = 'u',
    INPUT_INT = 'n',
    INPUT_SELF = 'o', /* $this */
    INPUT_TEMP = 't', /* on the stack */
    INPUT_MOVE = 'm', /* a local that is consumed, and so has to be unset */
    INPUT_SLOT = 's', /* of $this */
    INPUT_PLACE = 'p',
    INPUT_LITERAL = 'l',
    INPUT_INT_LITERAL = 'i'
} InputForm;

/* The cases that ops.def lists for an operation. */
typedef struct StencilCases {
    char inputs[23];
    uint8_t options, choices;
} StencilCases;

static inline const StencilCases *stencil_cases(RegisterOp kind)
{
    static const StencilCases cases[] = {
#define REGISTER_OP(name, form, function, inputs, options, choices) {inputs, options, choices},
#include "runtime/vm/register/ops.def"
#undef REGISTER_OP
    };
    return &cases[kind];
}

/* The letters of one field's InputForms, up to a space or the end. */
static inline const char *listed_forms(const StencilCases *cases, Field field)
{
    const char *forms = cases->inputs;

    for (Field earlier = 0; earlier < field; earlier++)
        forms = strchr(forms, ' ') + 1;
    return forms;
}

static inline bool field_is_input(RegisterOp kind, Field field)
{
    return register_op_form(kind) != FORM_OWN && *listed_forms(stencil_cases(kind), field) != INPUT_NONE;
}

/* Whether the operation changes what the field names. Such an input is never a literal. */
static inline bool field_is_written(RegisterOp kind, Field field)
{
    const char *forms = listed_forms(stencil_cases(kind), field);
    return memchr(forms, INPUT_PLACE, strcspn(forms, " "));
}
