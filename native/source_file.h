/* native/source_file.h: the C files of an image: some that share out its functions, and one with its tables. */
#pragma once

#include "runtime/vm/compiled/observe.h"

typedef VEC(Buffer) SourceFiles;

/* The specimens are sorted by key, and no key is there twice. A function stays in its file while the program changes a
 * little, so that the other files' objects can be used again. Free each Buffer. */
SourceFiles write_source_files(const SpecimenList *specimens, uint32_t first_wait, bool has_lines, Arena *arena);
