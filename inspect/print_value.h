/* inspect/print_value.h: literals as text. Whatever bytes they hold, the text is printable ASCII on one line. */
#pragma once

#include "base/buffer.h"
#include "value/array.h"

/* In double quotes, with \", \\, \n, \t, and \xHH for any other byte that is not printable. */
void print_quoted(Buffer *out, Slice text);

/* A double always has a point or an exponent, or is INF, -INF or NAN. An array is [1, 2] or ["key" => 1]. */
void print_value(Buffer *out, Value value);
