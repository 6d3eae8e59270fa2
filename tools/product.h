/* tools/product.h: writing what kiln build has compiled: a repo or an executable, and its debug file. */
#pragma once

#include "driver/build.h"
#include "tools/arguments.h"

/* Links the repo into an empty buffer, and runs its start-up if that is wanted. */
bool product_link(const Arguments *arguments, const RepoContents *contents, Buffer *repo, Diagnostic *error);

bool product_write(const Arguments *arguments, const Build *build, RepoContents contents, Diagnostic *error);

/* Compiles native code for a repo that is run from memory. */
bool product_load_native(const Arguments *arguments, Slice bytes, Repo *repo, Diagnostic *error);
