/* base/quote.h: text inside the syntax of other formats. */
#pragma once

#include "base/buffer.h"

/* A whole JSON string, in ASCII. Each byte stands for the code point of its value. */
void quote_json(Buffer *out, Slice text);

/* Printable ASCII, for the inside of a quoted Graphviz label. Graphviz reads entities there too. */
void quote_for_dot(Buffer *out, Slice text);
