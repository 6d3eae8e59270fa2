/* base/huge_pages.h: having malloc take its memory from huge pages.
 *
 * The first touch of a page costs a fault, and those add up to a third of a short program's time. A huge page takes one
 * fault for every 512. All of this changes the whole process, so it is for commands and not for libraries. It does
 * nothing where the system has no huge pages, or malloc is not glibc's.
 */
#pragma once

#include "base/common.h"

/* Lengthens malloc's heap by about `size` bytes of them, which cost nothing until they are used, unless it still ends
 * at `known_end`. Returns its end, for the next call. From then on all threads share that heap, and it never shrinks.
 */
const void *huge_pages_provide(size_t size, const void *known_end);
