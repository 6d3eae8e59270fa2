/* runtime/lib/streams/context.h: stream contexts, which carry options to wrappers. */
#pragma once

#include "runtime/vm/native.h"

/* Borrowed. */
Resource *default_stream_context(Vm *vm);

/* The running builtin's optional context, or else the default one. Borrowed; NULL after throwing. */
Resource *stream_context_argument(Vm *vm, const Value *args, uint32_t index);
