/* runtime/lib/date/format.h: moments as text. */
#pragma once

#include "runtime/lib/date/moment.h"

/* As date() does. A moment without a zone is in gmdate's. */
String *moment_format(Context *cx, const Moment *moment, Slice format);

/* The number that a letter of that format stands for. False if it stands for none. */
bool moment_number(const Moment *moment, char letter, int64_t *number);

/* With zeros in front, up to `width` characters, a minus sign included. */
void append_padded(StringBuilder *out, int64_t number, int width);
