/* runtime/vm/compiled/load.h: finding the compiled code that goes with a repo, and linking it to the runtime. */
#pragma once

#include "runtime/vm/compiled/image.h"

/* Differs between any two builds of Kiln whose compiled code or profiles would not fit each other. */
uint64_t compiled_build(void);

/* Gives the repo the native code in the shared object at `path`, unless that has none or the system will not run code
 * from it. It is never unloaded. False if another build of Kiln made it. */
bool compiled_image_open(Repo *repo, const char *path, Diagnostic *error);

/* The same for the file that the repo was opened from. */
bool compiled_image_attach(Repo *repo, const char *path, Diagnostic *error);

/* The same for an image that is part of the executable. */
bool compiled_image_link(Repo *repo, const CompiledImage *image, Diagnostic *error);
