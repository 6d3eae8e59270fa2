/* tools/split_debug.h: kiln build --split-debug. */
#pragma once

#include "inspect/debug_info.h"
#include "tools/product.h"

#define DEBUG_FILE_ENDING ".debug"

/* As product_write, but the source ranges go to a debug file beside the output. */
bool product_write_split(const Arguments *arguments, const Build *build, RepoContents contents, Diagnostic *error);

/* Prints notes on standard error, with lines in the place of their addresses unless `positions` is NULL. */
void print_with_lines(const DebugInfo *positions, Slice notes);
