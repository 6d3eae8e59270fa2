/* frontend/php/compile.h: PHP source to a unit of the representation. */
#pragma once

#include "repr/repr.h"

typedef struct PhpOptions {
    bool short_open_tag;
    bool strips_assertions; /* zend.assertions=-1 */
    bool is_eval;           /* the source starts as code, and the pseudomain returns null rather than 1 */
    bool skips_shebang;
    bool is_system; /* a part of the system library: see runtime/systemlib/README.md */
    /* For build-time evaluation: a Checkpoint goes between the top-level statements of the file and of these functions.
     */
    bool marks_statements;
    const char *const *initializers;
    uint32_t initializer_count;
} PhpOptions;

/* Always returns a unit. If PHP would refuse the source, `error` says why and where, and the unit does nothing but
 * raise that error when it is included. `path` is what __FILE__ gives. */
Unit *php_compile(Slice path, Slice source, const PhpOptions *options, Diagnostic *error);
