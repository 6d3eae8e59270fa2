/* test/fuzz/targets.h: the readers of untrusted bytes that scripts/fuzz exercises.
 *
 * A target may refuse its input. It aborts if what it accepted then breaks a later stage.
 */
#pragma once

#include "base/slice.h"

typedef void FuzzTarget(Slice input);

/* Ends the process if there is no such target. */
FuzzTarget *fuzz_target_named(const char *name);

FuzzTarget fuzz_php, fuzz_kasm, fuzz_repo, fuzz_profile, fuzz_specimen, fuzz_unserialize, fuzz_json, fuzz_date;

/* Prints the message, and aborts. */
_Noreturn void fuzz_fail(const char *stage, const char *message);
