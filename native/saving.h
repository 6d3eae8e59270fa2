/* native/saving.h: when an unboxed cell is written to the frame.
 *
 * An int or a double may be in its C variable alone, and is then *unsaved*. The frame has an older value there, which
 * nothing looks at: the cell is saved before any Op that could, and on the way to an exit. Parameters, which traces
 * show, and variables that can be reached by name are never unsaved.
 */
#pragma once

#include "native/facts.h"

typedef struct CellSet {
    bool has[MOST_TRACKED_CELLS];
} CellSet;

typedef struct SavingPlan {
    CellSet first;  /* are saved before the Op */
    CellSet during; /* are left unsaved */
    CellSet after;
    bool defers_result;
} SavingPlan;

void plan_saving(const PortableFrame *frame, const OpPlan *plan, const CellSet *unsaved, SavingPlan *saving);
