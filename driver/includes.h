/* driver/includes.h: finds the files that a unit includes by a path that is known before it runs. */
#pragma once

#include "repr/repr.h"

/* Appends each path, with a NUL byte after it. */
void unit_list_includes(const Unit *unit, Buffer *paths);
