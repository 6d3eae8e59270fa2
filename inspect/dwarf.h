/* inspect/dwarf.h: debug files, which are ELF files of DWARF 4. Only this module knows libdwarf.
 *
 * There is one compilation unit, whose name is the id of the build. Each function is a subprogram, and a sequence of
 * the line table.
 */
#pragma once

#include "inspect/debug_info.h"

/* Fills an empty buffer. */
bool debug_file_write(const DebugInfo *info, Buffer *file, Diagnostic *error);

/* Fills a zeroed DebugInfo, but for the paths and lines of its functions. A file with another id is refused. */
bool debug_file_read(const char *path, Slice id, DebugInfo *info, Diagnostic *error);
