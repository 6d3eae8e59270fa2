/* inspect/highlight.h: colour for a text dump on a terminal. */
#pragma once

#include "base/buffer.h"

/* Copies whole lines of a dump, and adds ANSI escapes around their comments, strings, labels and instructions. */
void highlight_dump(Buffer *out, Slice text);
