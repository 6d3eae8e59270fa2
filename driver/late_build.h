/* driver/late_build.h: builds one source that a running program evaluates or includes, into a repo of its own. */
#pragma once

#include "base/buffer.h"
#include "driver/options.h"
#include "model/late_source.h"

/* A LateCompiler (runtime/vm/vm.h), whose context is the BuildOptions. */
bool build_late_code(void *context, const LateSource *source, Buffer *repo, Diagnostic *error);
