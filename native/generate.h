/* native/generate.h: the C function for one specimen. */
#pragma once

#include "native/frameless.h"
#include "native/inlining.h"

typedef enum CopyKind {
    COPY_ORDINARY,
    COPY_INLINED, /* that others inline */
    COPY_FRAMELESS,
    COPY_BODY /* of the frameless copy, behind its entry */
} CopyKind;

/* What has been decided for all the functions. */
typedef struct ImagePlan {
    Inlining inlining;
    const FramelessRole *frameless; /* parallel to `inlining.specimens` */
} ImagePlan;

typedef struct Generation {
    const ImagePlan *image;
    CopyKind copy;
    uint32_t file; /* the assembler's number for its source, or 0 for no lines */
} Generation;

static inline const FramelessRole *frameless_role(const ImagePlan *image, const Specimen *specimen)
{
    return &image->frameless[specimen - image->inlining.specimens->items];
}

/* Its name in C, which has only the letters and digits of its own. */
void append_symbol(Buffer *out, const Specimen *specimen, CopyKind copy);

void generate_function(Buffer *out, const Specimen *specimen, const Generation *generation);
