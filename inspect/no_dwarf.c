/* inspect/no_dwarf.c: takes the place of dwarf.c where configure has found no libdwarf that fits. */
#include "inspect/dwarf.h"

static bool refuse(Diagnostic *error)
{
    return fail(error, "this Kiln was built without libdwarf, which debug files need");
}

bool debug_file_write(UNUSED const DebugInfo *info, UNUSED Buffer *file, Diagnostic *error)
{
    return refuse(error);
}

bool debug_file_read(UNUSED const char *path, UNUSED Slice id, UNUSED DebugInfo *info, Diagnostic *error)
{
    return refuse(error);
}
