/* profile/sampler.h: sampling a running Vm by the processor time of its thread. A process has one sampler at a time. */
#pragma once

#include "profile/profile.h"
#include "runtime/vm/vm.h"

typedef struct Sampler Sampler;

/* On the Vm's thread, before any code runs. NULL after a failure. */
Sampler *sampler_start(Vm *vm, Diagnostic *error);

/* Stops and frees the sampler, and fills a zeroed profile. The Vm must still exist. */
void sampler_finish(Sampler *sampler, Profile *profile);
