/* profile/probe.h: looking at a Vm's frames from a signal handler, which may find them half written.
 *
 * Nothing here allocates or locks, and no pointer that came from a frame or a register is followed unchecked.
 */
#pragma once

#include "runtime/vm/frame.h"

enum {
    PROBE_SLOTS = 1 << 16
};

typedef struct Probe {
    const Vm *vm;
    Stack main_stack;
    int pipe[2]; /* the kernel refuses to write memory to it that cannot be read */
    uint32_t function_count;
    const Function *functions[PROBE_SLOTS]; /* a hash set of those that have been found to be real */
} Probe;

/* For a zeroed Probe. After a failure errno says why. */
bool probe_start(Probe *probe, const Vm *vm);
void probe_stop(Probe *probe);

/* Whether the pointer lies among the frames of the main program or of the running fiber. */
bool probe_is_on_stack(const Probe *probe, const void *pointer);

/* Copies the record. Its function is NULL unless it is a real one of some unit. False if it cannot be read. */
bool probe_frame(Probe *probe, const Frame *frame, Frame *copy);

/* Whether the pointer is to an Op of the function's latest register code. */
bool is_op_of(const Function *function, const void *pointer);

/* The line that a copied frame is at, or else that of its function. */
uint32_t probe_line(const Probe *probe, const Frame *copy);
