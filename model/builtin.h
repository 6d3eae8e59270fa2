/* model/builtin.h: the meaning of builtins that both the analysis and the runtime look into. */
#pragma once

#include "value/string.h"

/* For is_int and its kin: the kinds for which it is true. Zero for any other builtin. */
static inline KindMask builtin_tested_kinds(const String *name)
{
    static const struct {
        char suffix[8];
        KindMask kinds;
    } tests[] = {
        {"null", MAY_BE_NULL},   {"bool", MAY_BE_BOOL},     {"int", MAY_BE_INT},
        {"integer", MAY_BE_INT}, {"float", MAY_BE_DOUBLE},  {"string", MAY_BE_STRING},
        {"array", MAY_BE_ARRAY}, {"object", MAY_BE_OBJECT}, {"scalar", MAY_BE_BOOL | MAY_BE_NUMBER | MAY_BE_STRING},
    };

    for (size_t i = 0; i < COUNT_OF(tests) && slice_starts_with(string_slice(name), SLICE("is_")); i++) {
        if (strcmp(tests[i].suffix, name->data + strlen("is_")) == 0)
            return tests[i].kinds;
    }
    return 0;
}
