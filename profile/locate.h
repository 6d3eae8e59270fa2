/* profile/locate.h: finding the frame that a signal has interrupted.
 *
 * Running code keeps its frame and its place in registers, and stores them only before something that may look. So
 * Vm.frame alone would charge a leaf function's time to whatever stored last. Instead the C stack is unwound to the
 * innermost code of the program's, and its registers are read.
 */
#pragma once

#include "profile/probe.h"
#include "runtime/vm/stitch/stitch.h"

typedef struct Whereabouts {
    const Frame *frame;   /* or NULL; it has yet to be probed */
    const void *position; /* or NULL for the frame's own */
} Whereabouts;

/* For a signal handler, on the thread that runs the Vm. `map` is NULL if nothing is stitched. */
Whereabouts locate_interrupted(Probe *probe, const StitchMap *map);

/* Call it before the first signal: the unwinder sets itself up on its first use, which a handler must not be. */
void locate_prepare(void);
