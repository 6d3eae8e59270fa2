/* bytecode/attribute_target.h: the kinds of declaration that an attribute can be on. */
#pragma once

#include <stdio.h>

#include "bytecode/metadata.h"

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

/* What the class is, such as "readonly class", if that keeps this builtin attribute off it; or else NULL. */
static inline const char *attribute_refused_kind(Slice attribute, const ClassInfo *class)
{
    static const char nouns[][10] = {
        [CLASS_PLAIN] = "class", [CLASS_INTERFACE] = "interface", [CLASS_TRAIT] = "trait", [CLASS_ENUM] = "enum"};
    const char *noun = nouns[class->kind], *other_kind = class->kind == CLASS_PLAIN ? NULL : noun;

    if (slice_equal_folded(attribute, SLICE("Attribute")))
        return !other_kind && (class->modifiers & MOD_ABSTRACT) ? "abstract class" : other_kind;
    if (slice_equal_folded(attribute, SLICE("AllowDynamicProperties")))
        return !other_kind && (class->modifiers & MOD_READONLY) ? "readonly class" : other_kind;
    return slice_equal_folded(attribute, SLICE("Deprecated")) && class->kind != CLASS_TRAIT ? noun : NULL;
}
