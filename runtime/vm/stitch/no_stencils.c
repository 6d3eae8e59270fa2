/* runtime/vm/stitch/no_stencils.c: the table of stencils, in a build that cannot make any. */
#include "runtime/vm/stitch/stencil.h"

const Stencil stencils[1];
const uint32_t stencil_count;
const Patch stencil_patches[1];
const uint8_t stencil_bytes[1];
const void *const stencil_symbols[1];
const uint32_t stencil_symbol_count;
