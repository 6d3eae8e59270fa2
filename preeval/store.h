/* preeval/store.h: writing the stored heap, which runtime/startup/restore.c reads. */
#pragma once

#include "runtime/startup/restore.h"

/* Appends the state of a Vm that is at a resume point to the start-up section of its repo, which has its header and
 * names. State that cannot be stored ends the evaluation. */
void heap_store(Vm *vm, Restored position, Buffer *section);
