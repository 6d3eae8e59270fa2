/* runtime/vm/stitch/choose.h: which stencil serves an Op. Each of these gives NULL for one that the build left out. */
#pragma once

#include "runtime/vm/register/op.h"
#include "runtime/vm/stitch/stencil.h"

const Stencil *stencil_with_key(uint64_t key);

/* The one that knows most about the Op's inputs. */
const Stencil *stencil_for(const Code *code, const Op *op, Variant variant);
