/* bytecode/attribute_target.h: the kinds of declaration that an attribute can be on. */
#pragma once

#include <stdio.h>

#include "base/common.h"

/* The values are those of PHP's Attribute class. */
typedef enum AttributeTarget {
    TARGET_CLASS = 1,
    TARGET_FUNCTION = 2,
    TARGET_METHOD = 4,
    TARGET_PROPERTY = 8,
    TARGET_CLASS_CONSTANT = 16,
    TARGET_PARAMETER = 32,
    TARGET_CONSTANT = 64
} AttributeTarget;

typedef struct TargetNames {
    char text[80];
} TargetNames;

/* As PHP's messages list them. */
static inline TargetNames attribute_target_names(uint32_t targets)
{
    static const char names[][16] = {"class",          "function",  "method",  "property",
                                     "class constant", "parameter", "constant"};
    TargetNames list = {""};

    for (size_t i = 0, length = 0; i < COUNT_OF(names); i++) {
        if (targets >> i & 1)
            length +=
                (size_t)snprintf(list.text + length, sizeof list.text - length, "%s%s", length ? ", " : "", names[i]);
    }
    return list;
}
